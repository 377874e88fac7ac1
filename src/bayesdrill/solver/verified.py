"""A value together with the record of its check."""

import math
from dataclasses import dataclass
from fractions import Fraction

import mpmath
import sympy

from bayesdrill.checks import Check, Method
from bayesdrill.errors import BayesdrillError
from bayesdrill.notation.decimals import as_fraction
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.symbolic.expressions import evaluated

TOLERANCE = 1e-7


class DisagreementError(BayesdrillError):
    """The two routes gave different answers. It is never a reason to try other numbers."""


@dataclass(frozen=True)
class Verified:
    """A number; or, if the model has free symbols, a formula, whose `value` is NaN."""

    value: float
    exact: sympy.Expr | None
    check: Check
    conditions: tuple[sympy.Expr, ...] = ()
    """A formula holds where all of these are positive."""
    beyond_floats: str = ""
    """The number as text, where it is too large or small for `value`."""

    def __float__(self) -> float:
        return self.value

    @property
    def is_formula(self) -> bool:
        return math.isnan(self.value)

    def as_fraction(self) -> Fraction:
        if self.is_formula:
            raise ModelError("This is a formula, where a number is needed.")
        if self.exact is not None and self.exact.is_Rational:
            return Fraction(self.exact.p, self.exact.q)
        return Fraction(self.beyond_floats) if self.beyond_floats else as_fraction(self.value)


def agree(
    what: str,
    derived: sympy.Expr | Fraction | float,
    second: mpmath.mpf | float,
    method: Method,
    spread: mpmath.mpf | float = 0,
) -> Verified:
    """The derived value, if the second route confirms it.

    `spread` is the natural size of a quantity that may be zero, where no relative error exists.
    """
    derived = sympy.Rational(derived) if isinstance(derived, Fraction) else sympy.S(derived)
    number = evaluated(derived)
    if not (number.is_Rational or (number.is_real and number.is_finite)):
        raise ModelError(f"The derivation gives no finite, real value for {what}.")
    one = (
        mpmath.fdiv(number.p, number.q)
        if number.is_Rational
        else mpmath.mpf(sympy.Float(number, 20))
    )
    other = mpmath.mpf(second)
    if not abs(one - other) <= TOLERANCE * max(abs(one), spread / 10):
        raise DisagreementError(
            f"The two routes disagree on {what}: the derivation gives {mpmath.nstr(one, 10)}, "
            f"and {method} gives {mpmath.nstr(other, 10)}."
        )
    exact = None if derived.has(sympy.Float) else derived
    if exact is None and abs(one) < 1e-12 * spread:
        return Verified(0.0, None, Check(method, 0.0, 0.0))
    if one and not 1e-300 < abs(one) < 1e300:
        return Verified(float(one), exact, Check(method), beyond_floats=mpmath.nstr(one, 10))
    shown = (float(f"{float(x):.10g}") for x in (one, other))
    return Verified(float(number), exact, Check(method, *shown))


def unchecked(value: Fraction, method: Method) -> Verified:
    """A value with no second route, recorded as such."""
    return Verified(float(value), sympy.Rational(value), Check(method))
