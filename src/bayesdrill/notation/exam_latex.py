"""A formula as an exam paper prints it, with fractions in place of decimals."""

import re
from fractions import Fraction

from bayesdrill.notation.latex import unworked_latex
from bayesdrill.notation.law_formulas import tidy
from bayesdrill.notation.tree import Apply, Constant, Name, Node, combine, number, subtrees

_LARGEST_DENOMINATOR, _SHORT_EXPONENT = 10_000, 6
_FRACTION_IN_EXPONENT = re.compile(r"\^\{([^{}]*)\\frac\{([\w\\ ]+)\}\{(\\?\w+)\}\}")


def fraction_latex(node: Node) -> str:
    """The formula with its easy arithmetic done, so that 3*x^(3 - 1)/6 is x^2/2."""
    # A stacked fraction in an exponent is too small to read.
    return _FRACTION_IN_EXPONENT.sub(r"^{\1\2/\3}", unworked_latex(_arranged(tidy(node))))


def _arranged(node: Node) -> Node:
    match node:
        case Name():
            return node
        case Constant() | Apply("*" | "/" | "neg", _):
            return _product(*_factors(node))
        case Apply("+", (left, right)) if _factors(left)[0] < 0 < _factors(right)[0]:
            return _arranged(Apply("+", (right, left)))
        case Apply("+" | "-" as sign, (left, right)):
            size, above, below = _factors(right)
            joined = "+" if (sign == "+") == (size >= 0) else "-"
            return Apply(joined, (_arranged(left), _product(abs(size), above, below)))
        case Apply("exp", (Constant(value),)) if value == 1:
            return Apply("e")
        case Apply("exp", (exponent,)) if len(list(subtrees(exponent))) <= _SHORT_EXPONENT:
            return Apply("^", (Apply("e"), _arranged(exponent)))
    return Apply(node.function, tuple(map(_arranged, node.arguments)))


def _factors(node: Node) -> tuple[Fraction, list[Node], list[Node]]:
    """A product's number, its other factors, and those that it is divided by."""
    match node:
        case Constant(value):
            return value, [], []
        case Apply("neg", (inner,)):
            size, above, below = _factors(inner)
            return -size, above, below
        case Apply("*" | "/" as sign, (left, right)):
            (size, above, below), (other, over, under) = _factors(left), _factors(right)
            if sign == "*":
                return size * other, above + over, below + under
            if other:
                return size / other, above + under, below + over
            return size, above, [*below, number(0)]
    return Fraction(1), [_arranged(node)], []


def _product(size: Fraction, above: list[Node], below: list[Node]) -> Node:
    top, bottom = abs(size).as_integer_ratio()
    if bottom > _LARGEST_DENOMINATOR:
        top, bottom = abs(size), 1  # type: ignore[assignment]
    # A power or a function goes after the fraction, where it is large enough to read.
    after = [x for x in above if _is_tall(x)] if below or bottom > 1 else []
    above = [x for x in above if x not in after]
    node = combine("*", *([number(top)] if top != 1 or not above else []), *above)
    if divisors := [*([number(bottom)] if bottom > 1 else []), *below]:
        node = Apply("/", (node, combine("*", *divisors)))
    node = combine("*", node, *after)
    return node if size >= 0 else Apply("neg", (node,))


def _is_tall(node: Node) -> bool:
    match node:
        case Apply("exp", _):
            return True
        case Apply("^", (_, exponent)):
            return isinstance(exponent, Apply)
        case Apply("+" | "-", terms):
            return any(map(_is_tall, terms))
    return False
