"""A key for the terminal, written as a person would write it: exp(−9θ), and not exp(-(9*theta))."""

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.outputs import key_text
from bayesdrill.prose.markdown import Line, Maths
from bayesdrill.prose.maths import parse_maths
from bayesdrill.render.answers import typeset_answer
from bayesdrill.render.text_maths import line_text, text_maths


def written_key(part: KeyPart) -> str:
    if part.kind in ("formula", "kernel"):
        return written_answer(typeset_answer(part, part.answer))
    return key_text(part).replace(";", ", ")


def written_answer(typeset: Line) -> str:
    """The answer of a solution, or of one of its slips."""
    # Only a displayed fraction keeps the spaces round its signs.
    return "".join(
        text_maths(parse_maths(span.latex, True)) if isinstance(span, Maths) else line_text((span,))
        for span in typeset
    )
