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
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.tree import Apply, Constant
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.symbolic.expressions import evaluated, rational, to_fraction

TOLERANCE = 1e-7


class DisagreementError(BayesdrillError):
    """The two routes gave different answers. It is never a reason to try other numbers."""


@dataclass(frozen=True)
class Verified:
    """A number; or, if the model has free symbols, a formula, whose `value` is NaN."""

    value: float
    form: Fraction | sympy.Expr | partial[sympy.Expr] | None
    """The exact form, or a function that works it out when `exact` is first read."""
    check: Check
    conditions: tuple[sympy.Expr, ...] = ()
    """A formula holds where all of these are positive."""
    beyond_floats: str = ""
    """The number as text, where it is too large or small for `value`."""

    def __post_init__(self) -> None:
        if isinstance(self.form, sympy.Rational):
            object.__setattr__(self, "form", to_fraction(self.form))

    def __float__(self) -> float:
        return self.value

    @cached_property
    def exact(self) -> sympy.Expr | None:
        """The exact form, if there is one."""
        if isinstance(self.form, partial):
            return self.form()
        return rational(self.form) if isinstance(self.form, Fraction) else self.form

    @property
    def is_formula(self) -> bool:
        return math.isnan(self.value)

    @property
    def is_rational(self) -> bool:
        return isinstance(self.form, Fraction)

    @property
    def second(self) -> float:
        """What the second route found, for building the check of something else."""
        if self.check.second is None:
            raise ModelError("This value is beyond floating point, or had no second route.")
        return self.check.second

    def as_fraction(self) -> Fraction:
        if isinstance(self.form, Fraction):
            return self.form
        if self.is_formula:
            raise ModelError("This is a formula, where a number is needed.")
        return Fraction(self.beyond_floats) if self.beyond_floats else as_fraction(self.value)


def agree(
    what: str,
    derived: sympy.Expr | Fraction | float,
    second: mpmath.mpf | float,
    method: Method,
    spread: mpmath.mpf | float = 0,
) -> Verified:
    """The derived value, if the second route confirms it.

    The two must share no step, or a fault in that step would pass. Where no such route exists,
    use `unchecked`.

    `spread` is the natural size of a quantity that may be zero, where no relative error exists.
    """
    exact: Fraction | sympy.Expr | None
    if isinstance(derived, Fraction):
        one, exact = _real(derived), derived
    else:
        derived = sympy.S(derived)
        one, exact = _real_value(what, derived), None if derived.has(sympy.Float) else derived
    if not abs(one - second) <= TOLERANCE * max(abs(one), spread / 10):
        raise DisagreementError(
            f"The two routes disagree on {what}: the derivation gives {_ten_figures(one)}, "
            f"and {method} gives {_ten_figures(second)}."
        )
    if exact is None and abs(one) < 1e-12 * spread:
        return Verified(0.0, None, Check(method, 0.0, 0.0))
    if one and not 1e-300 < abs(one) < 1e300:
        return Verified(float(one), exact, Check(method), beyond_floats=_ten_figures(one))
    # Two values that differ only after the tenth figure must not be rounded apart.
    second = one if abs(one - second) < 1e-11 * max(abs(one), spread / 10) else second
    shown = float(f"{float(one):.10g}"), float(f"{float(second):.10g}")
    return Verified(float(one), exact, Check(method, *shown))


def agree_on_root(what: str, square: Fraction, second: float, method: Method) -> Verified:
    """`agree` for the square root of a fraction, which SymPy is slow to simplify."""
    return _with_root(square, lambda root: agree(what, root, second, method))


def unchecked(value: Fraction | sympy.Expr | float, method: Method) -> Verified:
    """A value with no second route, recorded as such."""
    return Verified(float(value), None if isinstance(value, float) else value, Check(method))


def unchecked_root(square: Fraction) -> Verified:
    """The root of a fraction that comes from a standard formula."""
    return _with_root(square, lambda root: unchecked(root, "formula"))


def _with_root(square: Fraction, record: Callable[[Fraction], Verified]) -> Verified:
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    if root**2 == square:
        return record(root)
    root = evaluate(Apply("sqrt", (Constant(square),)))
    return replace(record(root), form=partial(sympy.sqrt, rational(square)))


def _real_value(what: str, derived: sympy.Expr) -> mpmath.mpf | float:
    number = evaluated(derived)
    if number.is_Rational:
        return _real(to_fraction(number))
    if not (number.is_real and number.is_finite):
        raise ModelError(f"The derivation gives no finite, real value for {what}.")
    return mpmath.mpf(sympy.Float(number, 20))


def _real(number: Fraction) -> mpmath.mpf | float:
    """The number as a float if it surely fits in one, and otherwise as an mpmath number."""
    top, bottom = number.as_integer_ratio()
    fits = abs(top.bit_length() - bottom.bit_length()) < 900
    return top / bottom if fits else mpmath.fdiv(top, bottom)


def _ten_figures(number: mpmath.mpf | float) -> str:
    return str(mpmath.nstr(mpmath.mpf(number), 10))
