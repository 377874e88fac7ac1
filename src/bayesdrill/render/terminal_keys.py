"""A key for the terminal, written as a person would write it: exp(−9θ), and not exp(-(9*theta))."""

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.outputs import key_text
from bayesdrill.notation.algebra import read_formula
from bayesdrill.notation.latex import expression_latex
from bayesdrill.prose.markdown import Line, Maths
from bayesdrill.prose.maths import parse_maths
from bayesdrill.render.text_maths import line_text, text_maths


def written_key(part: KeyPart) -> str:
    if part.kind in ("formula", "kernel"):
        return _formula_text(expression_latex(read_formula(part.answer, part.names)[0]))
    return key_text(part).replace(";", ", ")


def written_answer(typeset: Line) -> str:
    """The answer of a solution, or of one of its slips."""
    return "".join(
        _formula_text(span.latex) if isinstance(span, Maths) else line_text((span,))
        for span in typeset
    )


def _formula_text(latex: str) -> str:
    # Only a displayed fraction keeps the spaces round its signs.
    return text_maths(parse_maths(latex, True))
