"""An expression tree as text that reads back to the same tree."""

from fractions import Fraction

from bayesdrill.notation.decimals import approximate, terminating
from bayesdrill.notation.tree import COMPARISONS, CONNECTIVES, Node, fold

_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)
# How tightly each operator binds, and how tightly its left and right sides must.
_OPERATORS = {
    "+": (" + ", _SUM, _SUM, _PRODUCT),
    "-": (" - ", _SUM, _SUM, _PRODUCT),
    "*": ("*", _PRODUCT, _PRODUCT, _POWER),
    "/": ("/", _PRODUCT, _PRODUCT, _POWER),
    "^": ("^", _POWER, _ATOM, _ATOM),
}

Text = tuple[str, int]


def expression_text(node: Node) -> str:
    return fold(node, _constant, lambda name: (name, _ATOM), _applied)[0]


def _constant(value: Fraction) -> Text:
    if max(abs(value.numerator), value.denominator) > 10**40:
        return approximate(value), _SIGNED
    decimal = terminating(value, 20)
    return decimal or str(value), _PRODUCT if not decimal else _SIGNED if value < 0 else _ATOM


def _applied(function: str, parts: list[Text]) -> Text:
    if function in _OPERATORS:
        sign, binding, *needs = _OPERATORS[function]
        return sign.join(map(_bracketed, parts, needs)), binding
    if function == "not":
        return f"(not {parts[0][0]})", _ATOM
    if function in (*COMPARISONS, *CONNECTIVES):
        return f"({f' {function} '.join(text for text, _ in parts)})", _ATOM
    if function == "neg":
        return f"-{_bracketed(parts[0], _POWER)}", _SIGNED
    return function + f"({', '.join(text for text, _ in parts)})" * bool(parts), _ATOM


def _bracketed(part: Text, needed: int) -> str:
    return part[0] if part[1] >= needed else f"({part[0]})"
