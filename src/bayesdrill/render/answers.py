"""A key's answer, or a slip's, as it is printed."""

from bayesdrill.marking.key import KeyPart
from bayesdrill.notation.algebra import read_formula
from bayesdrill.notation.latex import expression_latex
from bayesdrill.prose.markdown import Line, Maths
from bayesdrill.prose.maths import parse_maths


def typeset_answer(part: KeyPart, answer: str) -> Line:
    if part.kind not in ("formula", "kernel"):
        return (answer_text(answer),)
    latex = expression_latex(read_formula(answer, part.names)[0])
    return (Maths(parse_maths(latex, False), latex),)


def answer_text(answer: str) -> str:
    return with_minus_signs(answer.replace(";", ", ")) or "see the working"


def with_minus_signs(text: str) -> str:
    return text.replace("-", "−")
