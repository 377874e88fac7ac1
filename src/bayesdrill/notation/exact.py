"""Evaluation in exact rationals. An irrational step is rounded to 40 significant figures."""

import decimal
import math
import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction

from bayesdrill.notation.parser import MAX_EXPONENT
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import NAMED_CONSTANTS, Constant, Node, fold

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

    def value_of(name: str) -> Fraction:
        if values and name in values:
            return values[name]
        if name in NAMED_CONSTANTS:
            return evaluate(NAMED_CONSTANTS[name])
        raise NotationError(f"{name!r} has no value.")

    try:
        return fold(node, lambda value: value, value_of, _apply)
    except ZeroDivisionError:
        raise NotationError("It divides by zero.") from None
    except (OverflowError, decimal.Overflow, decimal.Underflow):
        raise OutOfRangeError("That number is too large or too small.") from None
    except (ValueError, decimal.InvalidOperation):
        raise NotationError("It has no real value.") from None


def _apply(function: str, arguments: list[Fraction]) -> Fraction:
    found = _FUNCTIONS[function](*arguments)
    result = found if isinstance(found, Fraction) else Fraction(found)
    return result if _bits(result) < _MAX_BITS else Fraction(_decimal(result))


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _decimal(value: Fraction) -> Decimal:
    return _CONTEXT.divide(value.numerator, value.denominator)


def _power(base: Fraction, exponent: Fraction) -> Fraction | Decimal:
    if exponent.denominator == 1 and abs(exponent) * _bits(base) < _MAX_BITS:
        return base**exponent.numerator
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


_FUNCTIONS: dict[str, Callable[..., Fraction | Decimal | int | float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "exp": lambda x: _CONTEXT.exp(_decimal(x)),
    "log": lambda x: _CONTEXT.ln(_decimal(x)),
    "sqrt": lambda x: _CONTEXT.sqrt(_decimal(x)),
    "logit": lambda p: _CONTEXT.ln(_decimal(p / (1 - p))),
    "expit": lambda x: 1 / (1 + Fraction(_CONTEXT.exp(_decimal(-x)))),
    "gamma": _gamma,
    "factorial": lambda n: _gamma(n + 1),
    "binomial": _binomial,
    "pi": lambda: Decimal("3.141592653589793238462643383279502884197"),
    "e": lambda: _CONTEXT.exp(1),
}
