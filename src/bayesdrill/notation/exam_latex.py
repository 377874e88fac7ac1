"""A formula as an exam paper prints it, with fractions in place of decimals."""

from fractions import Fraction

from bayesdrill.notation.latex import unworked_latex
from bayesdrill.notation.law_formulas import tidy
from bayesdrill.notation.tree import Apply, Constant, Name, Node, fold, number

_LARGEST_DENOMINATOR = 10_000


def fraction_latex(node: Node) -> str:
    """The formula with its easy arithmetic done, so that 1*x^(3 - 1)/2 is x^2/2."""
    return unworked_latex(fold(tidy(node), _as_fraction, Name, _signed_first))


def _as_fraction(value: Fraction) -> Node:
    top, bottom = abs(value).as_integer_ratio()
    if not 1 < bottom <= _LARGEST_DENOMINATOR:
        return Constant(value)
    size = Apply("/", (number(top), number(bottom)))
    return size if value > 0 else Apply("neg", (size,))


def _signed_first(function: str, parts: list[Node]) -> Node:
    match function, parts:
        case "*", [Apply("neg", (size,)), other]:
            return Apply("neg", (Apply("*", (size, other)),))
    return Apply(function, tuple(parts))
