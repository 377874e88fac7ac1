"""Evaluation in exact rationals. An irrational step is rounded to 40 significant figures."""

import decimal
import math
import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from bayesdrill.notation.parser import MAX_EXPONENT
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import NAMED_CONSTANTS, Constant, Name, Node

_MAX_BITS = 12_000
_MAX_FACTORIAL = 400
_CONTEXT = decimal.Context(
    prec=40,
    Emax=MAX_EXPONENT,
    Emin=-MAX_EXPONENT,
    traps=[decimal.Overflow, decimal.Underflow, decimal.InvalidOperation, decimal.DivisionByZero],
)


class OutOfRangeError(NotationError):
    """The value exists, but is too large or too small to hold."""


def evaluate(node: Node, values: Mapping[str, Fraction] | None = None) -> Fraction:
    if isinstance(node, Constant):
        return node.value
    if isinstance(node, Name) and values and node.name in values:
        return values[node.name]
    return value_and_roundings(node, values or {})[0]


def value_and_roundings(node: Node, values: Mapping[str, Fraction]) -> tuple[Fraction, list[str]]:
    """The value, and the operations whose results were not exact."""
    roundings: list[str] = []
    try:
        return Fraction(*_ratio(node, values, roundings)), roundings
    except ZeroDivisionError:
        raise NotationError("It divides by zero.") from None
    except (OverflowError, decimal.Overflow, decimal.Underflow):
        raise OutOfRangeError("That number is too large or too small.") from None
    except (ValueError, decimal.InvalidOperation):
        raise NotationError("It has no real value.") from None


def _ratio(node: Node, values: Mapping[str, Fraction], roundings: list[str]) -> tuple[int, int]:
    """Top and bottom, not in lowest terms: a Fraction for each step takes five times as long."""
    if isinstance(node, Constant):
        return node.value.as_integer_ratio()
    if isinstance(node, Name):
        if node.name in values:
            return values[node.name].as_integer_ratio()
        if node.name not in NAMED_CONSTANTS:
            raise NotationError(f"{node.name!r} has no value.")
        return _ratio(NAMED_CONSTANTS[node.name], values, roundings)
    function = node.function
    if function in _ARITHMETIC:
        left, right = node.arguments
        (a, b), (c, d) = _ratio(left, values, roundings), _ratio(right, values, roundings)
        top, bottom = _ARITHMETIC[function](a, b, c, d)
        if not bottom:
            raise ZeroDivisionError
    elif function == "neg":
        top, bottom = _ratio(node.arguments[0], values, roundings)
        top = -top
    else:
        parts = [Fraction(*_ratio(part, values, roundings)) for part in node.arguments]
        result = _FUNCTIONS[function](*parts)
        roundings += [function] * isinstance(result, Decimal | float)
        top, bottom = result.as_integer_ratio()
    if top.bit_length() + bottom.bit_length() < _MAX_BITS:
        return top, bottom
    if _bits(reduced := Fraction(top, bottom)) < _MAX_BITS:
        return reduced.as_integer_ratio()
    roundings.append(function)
    return _decimal(reduced).as_integer_ratio()


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _decimal(value: Fraction) -> Decimal:
    return _CONTEXT.divide(value.numerator, value.denominator)


def _power(base: Fraction, exponent: Fraction) -> Fraction | Decimal:
    if exponent.denominator == 1 and abs(exponent.numerator) * _bits(base) < _MAX_BITS:
        return base**exponent.numerator
    if exponent.denominator == 2 and abs(exponent.numerator) < 10:
        return _CONTEXT.power(_CONTEXT.sqrt(_decimal(base)), exponent.numerator)
    return _CONTEXT.power(_decimal(base), _decimal(exponent))


def _gamma(x: Fraction) -> int | float:
    if x > _MAX_FACTORIAL + 1:
        raise OverflowError
    return math.factorial(int(x) - 1) if x.denominator == 1 else math.gamma(x)


def _binomial(n: Fraction, k: Fraction) -> int:
    if n.denominator != 1 or k.denominator != 1:
        raise ValueError
    if min(k, n - k) * _bits(n) > _MAX_BITS:
        raise OverflowError
    return math.comb(int(n), int(k))


# Of a/b and c/d.
RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_ARITHMETIC: dict[str, Callable[[int, int, int, int], tuple[int, int]]] = {
    "+": lambda a, b, c, d: (a * d + c * b, b * d),
    "-": lambda a, b, c, d: (a * d - c * b, b * d),
    "*": lambda a, b, c, d: (a * c, b * d),
    "/": lambda a, b, c, d: (a * d, b * c),
}
_FUNCTIONS: dict[str, Callable[..., Fraction | Decimal | int | float]] = {
    "^": _power,
    "abs": abs,
    "min": min,
    "max": max,
    "exp": lambda x: _CONTEXT.exp(_decimal(x)),
    "log": lambda x: _CONTEXT.ln(_decimal(x)),
    "sqrt": lambda x: _CONTEXT.sqrt(_decimal(x)),
    "logit": lambda p: _CONTEXT.ln(_decimal(p / (1 - p))),
    "expit": lambda x: _decimal(1 / (1 + Fraction(_CONTEXT.exp(_decimal(-x))))),
    "Phi": lambda z: math.erfc(-z / math.sqrt(2)) / 2,
    "sin": math.sin,
    "cos": math.cos,
    "gamma": _gamma,
    "factorial": lambda n: _gamma(n + 1),
    "binomial": _binomial,
    "pi": lambda: Decimal("3.141592653589793238462643383279502884197"),
    "e": lambda: _CONTEXT.exp(1),
    **RELATIONS,
    "and": lambda *truths: all(truths),
    "or": lambda *truths: any(truths),
    "not": operator.not_,
}
