"""A value together with the record of its check."""

import math
from dataclasses import dataclass
from fractions import Fraction

import sympy

from bayesdrill.checks import Check, Method
from bayesdrill.errors import BayesdrillError
from bayesdrill.notation.decimals import as_fraction

TOLERANCE = 1e-7


class DisagreementError(BayesdrillError):
    """The two routes gave different answers. It is never a reason to try other numbers."""


@dataclass(frozen=True)
class Verified:
    value: float
    exact: sympy.Expr | None
    check: Check

    def __float__(self) -> float:
        return self.value

    def as_fraction(self) -> Fraction:
        if self.exact is not None and self.exact.is_Rational:
            return Fraction(self.exact.p, self.exact.q)
        return as_fraction(self.value)


def agree(
    what: str, derived: sympy.Expr | float, second: float, method: Method, spread: float = 0
) -> Verified:
    """The derived value, if the second route confirms it.

    `spread` is the natural size of a quantity that may be zero, where no relative error exists.
    """
    value = float(derived)
    close = math.isclose(value, second, rel_tol=TOLERANCE, abs_tol=TOLERANCE * spread / 10)
    if not (close and math.isfinite(value)):
        raise DisagreementError(
            f"The two routes disagree on {what}: the derivation gives {value:.10g}, "
            f"and {method} gives {second:.10g}."
        )
    exact = derived if isinstance(derived, sympy.Expr) and not derived.has(sympy.Float) else None
    return Verified(value, exact, Check(method, float(f"{value:.10g}"), float(f"{second:.10g}")))


def unchecked(value: Fraction, method: Method) -> Verified:
    """A value with no second route, recorded as such."""
    return Verified(float(value), sympy.Rational(value), Check(method))
