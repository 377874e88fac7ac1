"""LaTeX to a MathML tree. This is the only LaTeX parser, so every output shows the same thing."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from math_core import LatexError, LatexToMathML

from bayesdrill.errors import BayesdrillError
from bayesdrill.prose.commands import math_core_latex

APPLY_FUNCTION = "\u2061"
COMBINING_ACCENTS = dict(
    zip(
        "¯ˆ˜~˙¨ˇ˘´`˚→←",
        "\u0304\u0302\u0303\u0303\u0307\u0308\u030c\u0306\u0301\u0300\u030a\u20d7\u20d6",
        strict=True,
    )
)

# These steer layout and print nothing.
_INVISIBLE = str.maketrans("", "", "\u2061\u2062\u2063\ufe00\ufe01")
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
_NOT_IN_EVERY_FORMAT = ("mmultiscripts", "merror")


class RenderError(BayesdrillError):
    """Text that cannot be typeset as it was written."""


@lru_cache(maxsize=8192)
def parse_maths(latex: str, display: bool) -> Element:
    """The `<math>` element. It is shared, so callers must not change it."""
    if re.search(r"(?<!\\)%", latex):
        raise RenderError(f"In ${latex}$, a bare % would cut the formula short. Write \\%.")
    try:
        markup = _CONVERTER.convert_with_local_state(math_core_latex(latex), displaystyle=display)
    except LatexError as error:
        reason = re.sub(r"^\d+: ", "", str(error))
        raise RenderError(f"Cannot typeset ${latex}$: {reason}") from None
    formula = fromstring(markup.replace("&ApplyFunction;", APPLY_FUNCTION))
    for element in (x for tag in _NOT_IN_EVERY_FORMAT for x in formula.iter(tag)):
        raise unsupported(element)
    return formula


def leaf_text(element: Element) -> str:
    return "".join(element.itertext()).translate(_INVISIBLE)


def unsupported(element: Element) -> RenderError:
    kind = element.get("notation", element.tag)
    return RenderError(f"This maths cannot be printed in every format: {kind}.")
