"""A value together with the record of its check."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

import mpmath
import sympy

from bayesdrill.checks import Check, Method
from bayesdrill.errors import BayesdrillError
from bayesdrill.notation.decimals import as_fraction
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.symbolic.expressions import evaluated, rational

TOLERANCE = 1e-7


class DisagreementError(BayesdrillError):
    """The two routes gave different answers. It is never a reason to try other numbers."""


@dataclass(frozen=True)
class Verified:
    """A number; or, if the model has free symbols, a formula, whose `value` is NaN."""

    value: float
    form: sympy.Expr | partial[sympy.Expr | None] | None
    """See `exact`."""
    check: Check
    conditions: tuple[sympy.Expr, ...] = ()
    """A formula holds where all of these are positive."""
    beyond_floats: str = ""
    """The number as text, where it is too large or small for `value`."""

    def __float__(self) -> float:
        return self.value

    @cached_property
    def exact(self) -> sympy.Expr | None:
        """The exact form, if there is one."""
        return self.form() if isinstance(self.form, partial) else self.form

    def irrational(self, find_form: Callable[[], sympy.Expr | None]) -> "Verified":
        """The same value, whose exact form is found only if it is asked for."""
        return replace(self, form=partial(find_form))

    @property
    def is_formula(self) -> bool:
        return math.isnan(self.value)

    @property
    def is_rational(self) -> bool:
        return isinstance(self.form, sympy.Rational)

    def as_fraction(self) -> Fraction:
        if self.is_formula:
            raise ModelError("This is a formula, where a number is needed.")
        if isinstance(self.form, sympy.Rational):
            return Fraction(self.form.p, self.form.q)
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
    derived = rational(derived) if isinstance(derived, Fraction) else sympy.S(derived)
    number = evaluated(derived)
    if not (number.is_Rational or (number.is_real and number.is_finite)):
        raise ModelError(f"The derivation gives no finite, real value for {what}.")
    one = _real(number)
    if not abs(one - second) <= TOLERANCE * max(abs(one), spread / 10):
        raise DisagreementError(
            f"The two routes disagree on {what}: the derivation gives {_ten_figures(one)}, "
            f"and {method} gives {_ten_figures(second)}."
        )
    exact = derived if derived.is_Rational or not derived.has(sympy.Float) else None
    if exact is None and abs(one) < 1e-12 * spread:
        return Verified(0.0, None, Check(method, 0.0, 0.0))
    if one and not 1e-300 < abs(one) < 1e300:
        return Verified(float(one), exact, Check(method), beyond_floats=_ten_figures(one))
    # Two values that differ only after the tenth figure must not be rounded apart.
    second = one if abs(one - second) < 1e-11 * max(abs(one), spread / 10) else second
    shown = float(f"{float(one):.10g}"), float(f"{float(second):.10g}")
    return Verified(float(one), exact, Check(method, *shown))


def unchecked(value: Fraction, method: Method) -> Verified:
    """A value with no second route, recorded as such."""
    return Verified(float(value), rational(value), Check(method))


def _real(number: sympy.Expr) -> mpmath.mpf | float:
    """A float, where it surely fits in one."""
    if not number.is_Rational:
        return mpmath.mpf(sympy.Float(number, 20))
    fits = abs(number.p.bit_length() - number.q.bit_length()) < 900
    return number.p / number.q if fits else mpmath.fdiv(number.p, number.q)


def _ten_figures(number: mpmath.mpf | float) -> str:
    return str(mpmath.nstr(mpmath.mpf(number), 10))
