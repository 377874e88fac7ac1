"""Sums over a count, where the summand is a standard kernel times a polynomial."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import mpmath
import sympy
from sympy import E, Expr, S, oo
from sympy.functions.combinatorial.numbers import stirling

from bayesdrill.solver.problem import InfiniteError
from bayesdrill.solver.symbolic.continuous_forms import Named
from bayesdrill.solver.symbolic.expressions import (
    LazyGamma,
    NoClosedFormError,
    factored,
    power,
    slope_in,
)
from bayesdrill.solver.symbolic.kernels import FactoredKernel, is_whole
from bayesdrill.solver.symbolic.terms import Limit, Power, Term, term

MOST_LISTED = 300
"""A sum of no more terms than this is written out, and so stays exact."""
# A steeper power law is quickly summed term by term.
_STEEPEST = 50


@dataclass(frozen=True)
class CountForm:
    """With j = t - start: ratio^j Gamma(j + a) Gamma(size - j + b) / (j! (size - j)!).

    Each of a, size and b may be absent, and its factor with it.
    """

    kernel: FactoredKernel
    start: Expr
    ratio: Expr
    a: Expr | None
    size: Expr | None
    b: Expr | None

    @property
    def stop(self) -> Expr:
        return oo if self.size is None else self.start + self.size

    def total(self) -> list[Term]:
        """The sum of the whole kernel, with its constants and polynomial, from start to stop."""
        kernel = self.kernel
        shift = [(base, size * self.start) for base, size in kernel.growth[S.One]]
        constant = term([*kernel.constants, *shift])
        sizes = _in_falling_factorials(kernel, self.start)
        return [constant * self._falling(k) * term([(size, 1)]) for k, size in sizes.items()]

    def named(self) -> Named | None:
        """The law of t - start."""
        kernel = self.kernel
        if self.b is not None or kernel.polynomial or kernel.below or kernel.above:
            return None
        if self.size is not None:
            return "Binomial", {"n": self.size, "p": self.ratio / (1 + self.ratio)}
        if self.a is None:
            return "Poisson", {"mean": self.ratio}
        if kernel.context.sign(1 - self.ratio) <= 0:
            return None
        return "NegativeBinomial", {"r": self.a, "p": 1 - self.ratio}

    def _falling(self, k: int) -> Term:
        a, size, b, ratio = self.a, self.size, self.b, self.ratio
        raised = self._raised
        if size is None:
            if a is None:
                return term([(E, ratio), *raised(ratio, k)])
            if self.kernel.context.decide(1 - ratio) <= 0:
                raise InfiniteError
            return term([(LazyGamma(a + k), 1), *raised(ratio, k), *raised(1 - ratio, -a - k)])
        # For a free size, the formula is zero of itself wherever the size is below k.
        room = [Limit(size - k)] if size.is_number or self.kernel.context.varies(size) else []
        ways = term([(LazyGamma(size - k + 1), -1)], room)
        if a is None:
            return ways * term([*raised(ratio, k), *raised(1 + ratio, size - k)])
        above = (LazyGamma(x) for x in (a + k, b, a + b + size))
        return ways * term([*((x, 1) for x in above), (LazyGamma(a + b + k), -1)])

    def _raised(self, base: Expr, exponent: Expr | int) -> Iterator[Power]:
        """A positive base's factors, each made positive, so that they cancel with the model's."""
        for factor in sympy.Mul.make_args(factored(base)):
            inner, own = factor.as_base_exp()
            yield (-inner if self.kernel.context.sign(inner) < 0 else inner), own * exponent


def _in_falling_factorials(kernel: FactoredKernel, start: Expr) -> dict[int, Expr]:
    """The kernel's polynomial in j = t - start, as multiples of j (j - 1) ... (j - k + 1)."""
    monomials = kernel.monomials(start, 1, kernel.lines)
    sizes = {
        k: sympy.Add(*(size * stirling(degree, k) for degree, size in monomials.items()))
        for k in range(max(monomials) + 1)
    }
    return {k: size for k, size in sizes.items() if size}


def special_sum(kernel: FactoredKernel) -> list[Term]:
    """The sum of a polynomial, a power law, a telescoping series or a hypergeometric kernel."""
    if kernel.quadratics or kernel.under_exp:
        raise NoClosedFormError
    if kernel.gammas:
        parts = _hypergeometric_sum(kernel)
    elif kernel.high == oo and len(kernel.below) > 1:
        parts = [_telescoping_sum(kernel)]
    elif kernel.high == oo or not all(map(is_whole, kernel.below.values())):
        parts = [_power_sum(kernel)]
    else:
        parts = _polynomial_sum(kernel)
    return [term(kernel.constants) * part for part in parts]


def _polynomial_sum(kernel: FactoredKernel) -> list[Term]:
    count, sizes = kernel.high - kernel.low + 1, _in_falling_factorials(kernel, kernel.low)
    total = sympy.Add(*(size * sympy.ff(count, k + 1) / (k + 1) for k, size in sizes.items()))
    return [term([(sympy.factor(total), 1)])]


def _power_sum(kernel: FactoredKernel) -> Term:
    """The sum of one power of t - root, by Hurwitz's zeta function."""
    if len(kernel.below) != 1 or kernel.above or kernel.polynomial:
        raise NoClosedFormError
    ((root, exponent),) = kernel.below.items()
    first, stop = kernel.low - root, kernel.high - root + 1
    if not (all(x.is_number for x in (exponent, first, stop)) and first > 0):
        raise NoClosedFormError
    if stop == oo and exponent >= -1:
        raise InfiniteError
    if (first, stop) == (1, oo) and exponent.is_even:
        return term([(sympy.zeta(-exponent), 1)])
    if not -_STEEPEST < exponent < 1 or stop - first <= MOST_LISTED:
        raise NoClosedFormError

    def tail(start: Expr) -> mpmath.mpf:
        s, a = mpmath.mpf((-exponent).evalf(30)), mpmath.mpf(start.evalf(30))
        return -mpmath.digamma(a) if s == 1 else mpmath.zeta(s, a)

    # The error in mpmath's result is absolute, so a small sum needs more digits.
    with mpmath.workdps(30 + int(abs(exponent) * math.log10(first + 1))):
        return term([(sympy.Float(tail(first) - (0 if stop == oo else tail(stop)), 30), 1)])


def _telescoping_sum(kernel: FactoredKernel) -> Term:
    """The endless sum of a ratio of polynomials, whose simple poles are whole numbers apart."""
    t, poles = kernel.t, [root for root, x in kernel.below.items() if x == -1]
    above = [(t - root, x) for root, x in kernel.below.items() if x != -1] + kernel.polynomial
    if not (poles and all(x.is_Rational for x in (kernel.low, *poles))):
        raise NoClosedFormError
    gaps, first = [max(poles) - pole for pole in poles], kernel.low - max(poles)
    steps = [*gaps, *(exponent for _, exponent in above)]
    if first <= 0 or not all(x.is_Integer and 0 <= x <= _STEEPEST for x in steps):
        raise NoClosedFormError
    top = sympy.Mul(*(base**exponent for base, exponent in above))
    if sympy.degree(top, t) > len(poles) - 2:
        raise InfiniteError
    # The partial fractions' coefficients sum to zero, so all but their first terms cancel.
    total = S.Zero
    for pole, gap in zip(poles, gaps, strict=True):
        size = top.xreplace({t: pole}) / sympy.prod(pole - x for x in poles if x != pole)
        total -= size * sum(1 / (first + k) for k in range(gap))
    return term([(total, 1)])


def _hypergeometric_sum(kernel: FactoredKernel) -> list[Term]:
    """Vandermonde's identity, for 1/(j! (a - j)! (b - j)! (c + j)!)."""
    t, ends = kernel.t, dict[Expr, list[Expr]]({1: [], -1: []})
    for argument, exponent in kernel.gammas.items():
        if (slope := slope_in(argument, t)) not in ends or exponent not in (-1, -2):
            raise NoClosedFormError
        ends[slope] += [slope * (1 - argument.xreplace({t: S.Zero}))] * int(-exponent)
    starts, stops = ends.values()
    if len(starts) != 2 or len(stops) != 2:
        raise NoClosedFormError
    if kernel.low not in (*starts, sympy.Max(*starts)) or kernel.high not in (
        *stops,
        sympy.Min(*stops),
    ):
        raise NoClosedFormError
    start, other = sorted(starts, key=lambda x: x != 0)
    parts = []
    for k, size in _in_falling_factorials(kernel, start).items():
        a, b, c = stops[0] - start - k, stops[1] - start - k, start - other + k
        below = [(LazyGamma(x + 1), -1) for x in (a, b, a + c, b + c)]
        room = [Limit(x) for x in (a, b) if x.is_number or kernel.context.varies(x)]
        parts.append(term([(size, 1), (LazyGamma(a + b + c + 1), 1), *below], room))
    return parts


def recognise_count(kernel: FactoredKernel) -> CountForm:
    t = kernel.t
    found: dict[tuple[Expr, Expr], Expr] = {}
    for argument, exponent in kernel.gammas.items():
        place = slope_in(argument, t), exponent
        if place in found or not set(place) <= {1, -1}:
            raise NoClosedFormError
        found[place] = argument.xreplace({t: S.Zero})
    if kernel.quadratics or not kernel.under_exp.keys() <= {1}:
        raise NoClosedFormError
    ratio = factored(sympy.Mul(*(power(base, size) for base, size in kernel.growth[S.One])))
    if not found:
        return CountForm(kernel, kernel.low, ratio, S.One, None, None)
    shapes = [{(1, -1)}, {(1, -1), (1, 1)}, {(1, -1), (-1, -1)}]
    if found.keys() not in shapes and not (len(found) == 4 and ratio == 1):
        raise NoClosedFormError
    start = 1 - found[1, -1]
    a = found[1, 1] + start if (1, 1) in found else None
    size = found[-1, -1] - start - 1 if (-1, -1) in found else None
    b = found[-1, 1] - start - size if (-1, 1) in found else None
    if any(kernel.context.sign(shape) <= 0 for shape in (a, b) if shape is not None):
        raise NoClosedFormError
    return CountForm(kernel, start, ratio, a, size, b)
