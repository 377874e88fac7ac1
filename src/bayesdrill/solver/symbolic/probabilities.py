"""The probability between two points under a standard beta, gamma, normal or t distribution."""

import math
from collections.abc import Callable
from typing import Any, ClassVar

import mpmath
import sympy
from scipy import special
from sympy import Expr, S, oo

from bayesdrill.solver.symbolic.expressions import NoClosedFormError, power

_MOST_ELEMENTARY = 150


class _IntervalProbability(sympy.Function):  # type: ignore[misc]
    """A function of the parameters and two points. Subclasses are named as formulas print them."""

    is_nonnegative = True
    tails: ClassVar[Callable[..., tuple[Any, Any]]]

    @classmethod
    def eval(cls, *arguments: Expr) -> Expr | None:
        if not all(argument.is_number for argument in arguments):
            return None
        area = cls._imp_(*map(float, arguments))
        if not area > 1e-280:
            raise NoClosedFormError
        return sympy.Float(area)

    @classmethod
    def _imp_(cls, *arguments: float) -> float:
        *parameters, low, high = arguments
        (below_low, above_low), (below, above) = (cls.tails(*parameters, x) for x in (low, high))
        # Subtract in whichever tail is smaller, where floats are finest.
        return float(below - below_low if below < above_low else above_low - above)


class beta_area(_IntervalProbability):  # noqa: N801
    tails = staticmethod(lambda a, b, x: (special.betainc(a, b, x), special.betaincc(a, b, x)))


class gamma_area(_IntervalProbability):  # noqa: N801
    tails = staticmethod(lambda a, x: (special.gammainc(a, x), special.gammaincc(a, x)))


class t_area(_IntervalProbability):  # noqa: N801
    tails = staticmethod(lambda df, x: (special.stdtr(df, x), special.stdtr(df, -x)))


class normal_probability(sympy.Function):  # type: ignore[misc]  # noqa: N801
    """Phi(high) - Phi(low). SymPy's erfc would rewrite a far tail as 1 minus nearly 1."""

    is_positive = True

    @classmethod
    def eval(cls, low: Expr, high: Expr) -> Expr | None:
        return {(-oo, oo): S.One, (-oo, S.Zero): S.Half, (S.Zero, oo): S.Half}.get((low, high))

    @staticmethod
    def _imp_(low: float, high: float) -> float:
        return math.exp(log_normal_probability(low, high))

    def _eval_evalf(self, precision: int) -> Expr | None:
        if not self.is_number:
            return None
        with mpmath.workprec(precision + 60):
            low, high = (
                mpmath.mpf(end.evalf(mpmath.mp.dps)._mpf_)
                if end.is_finite and end
                else mpmath.mpf(float(end))
                for end in self.args
            )
            low, high = (-high, -low) if low > 0 else (low, high)
            return sympy.Float(mpmath.ncdf(high) - mpmath.ncdf(low), precision=precision)


def log_normal_probability(low: float, high: float) -> float:
    low, high = (-high, -low) if low > 0 else (low, high)
    below, up_to = float(special.log_ndtr(low)), float(special.log_ndtr(high))
    return up_to + math.log1p(-math.exp(below - up_to))


def beta_probability(a: Expr, b: Expr, low: Expr, high: Expr) -> Expr:
    if (low, high) == (0, 1):
        return S.One
    if b == 1:
        return power(high, a) - power(low, a)
    if a == 1:
        return power(1 - low, b) - power(1 - high, b)
    if not (a.is_Integer and b.is_Integer and a + b <= _MOST_ELEMENTARY):
        return beta_area(a, b, low, high)
    n = int(a + b - 1)

    def binomial_sum(x: Expr, counts: range) -> Expr:
        return sympy.Add(*(math.comb(n, k) * x**k * (1 - x) ** (n - k) for k in counts))

    if high == 1:
        return binomial_sum(low, range(a))
    return binomial_sum(high, range(a, n + 1)) - binomial_sum(low, range(a, n + 1))


def gamma_probability(shape: Expr, low: Expr, high: Expr) -> Expr:
    if (low, high) == (0, oo):
        return S.One
    if not (shape.is_Integer and shape <= _MOST_ELEMENTARY):
        return gamma_area(shape, low, high)

    def above(x: Expr) -> Expr:
        if x == oo:
            return S.Zero
        return sympy.exp(-x) * sympy.Add(*(x**k / math.factorial(k) for k in range(shape)))

    return above(low) - above(high)


def student_probability(df: Expr, low: Expr, high: Expr) -> Expr:
    if df == 1:
        return (sympy.atan(high) - sympy.atan(low)) / sympy.pi
    return t_area(df, low, high)
