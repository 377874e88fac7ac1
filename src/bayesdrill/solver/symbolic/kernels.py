"""Sorting a term's factors by how they hold one variable."""

import operator
from collections import defaultdict
from functools import lru_cache, reduce
from itertools import product

import sympy
from sympy import E, Expr, S, Symbol

from bayesdrill.solver.problem import InfiniteError
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import (
    LazyGamma,
    NoClosedFormError,
    factored,
    inner_point,
    slope_in,
)
from bayesdrill.solver.symbolic.terms import Power

_MOST_FACTORED_DEGREE = 8
_MOST_QUADRATICS = 12
_MOST_DEGREE, _MOST_SHIFTED_DEGREE = 200, 40
_Z = sympy.Dummy()


class FactoredKernel:
    """A term's factors, sorted by how they hold t. From low to high, they multiply to

    constants × Π |t - root|^exponent × polynomial × Π quadratic^exponent × exp(Σ size t^degree),
    and for a count also × Π Gamma(...)^exponent. It raises NoClosedFormError if they do not.
    """

    def __init__(
        self, powers: dict[Expr, Expr], t: Symbol, low: Expr, high: Expr, context: Context
    ) -> None:
        self.t, self.low, self.high, self.context = t, low, high, context
        self.constants: list[Power] = []
        self.below: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
        self.above: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
        self.polynomial: list[tuple[Expr, Expr]] = []
        self.quadratics: dict[tuple[Expr, Expr], Expr] = defaultdict(lambda: S.Zero)
        """The quadratic factors, by the centre and offset of (t - centre)^2 + offset."""
        self.gammas: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
        self.growth: dict[Expr, list[tuple[Expr, Expr]]] = defaultdict(list)
        """For each degree, the bases whose exponent holds that power of t, with its size."""
        self._poles: dict[Expr, Expr] = {}
        for base, exponent in powers.items():
            self._absorb(base, exponent)
            if len(self.quadratics) > _MOST_QUADRATICS:
                raise NoClosedFormError
        for root, exponent in self._poles.items():
            softened = t in context.counts or any(
                not b.xreplace({t: root}) for b, _ in self.polynomial
            )
            diverges = root.is_number and exponent.is_number and exponent <= -1 and not softened
            raise InfiniteError if diverges else NoClosedFormError
        for group in (self.below, self.above, self.quadratics, self.gammas):
            for key in [key for key, exponent in group.items() if exponent == 0]:
                del group[key]
        sums = {
            degree: sympy.Add(*(size * sympy.log(base) for base, size in pairs))
            for degree, pairs in self.growth.items()
        }
        self.under_exp = {degree: size for degree, size in sums.items() if size != 0}

    @property
    def lines(self) -> dict[Expr, Expr]:
        """Each linear factor, with its exponent."""
        lines = {self.t - root: x for root, x in self.below.items()}
        return lines | {root - self.t: x for root, x in self.above.items()}

    def monomials(self, anchor: Expr, direction: int, more: dict[Expr, Expr]) -> dict[int, Expr]:
        """The polynomial, times more factors, in powers of direction × (t - anchor)."""
        factors = [*self.polynomial, *more.items()]
        if not factors:
            return {0: S.One}
        if not all(is_whole(exponent) for _, exponent in factors):
            raise NoClosedFormError
        # About any other anchor, the coefficients of a high power run to thousands of digits.
        most = _MOST_DEGREE if anchor in (0, 1) else _MOST_SHIFTED_DEGREE
        if sum((_degree(base, self.t) or 0) * exponent for base, exponent in factors) > most:
            raise NoClosedFormError
        shift = {self.t: anchor + direction * _Z}
        return dict(_coefficients(tuple((base.xreplace(shift), int(x)) for base, x in factors)))

    def _absorb(self, base: Expr, exponent: Expr) -> None:
        t = self.t
        if not base.has(t):
            self._absorb_exponential(base, exponent)
        elif exponent.has(t):
            raise NoClosedFormError
        elif isinstance(base, sympy.exp):
            self._absorb_exponential(E, base.exp * exponent)
        elif isinstance(base, LazyGamma):
            self.gammas[base.args[0]] += exponent
        elif base.is_Pow:
            inner = base.base if exponent.is_Integer else self._made_positive(base.base, S.Half)
            self._absorb(inner, base.exp * exponent)
        elif base == -t:
            self._absorb_line(base, exponent)
        elif base.is_Mul:
            for factor in base.args:
                self._absorb(self._made_positive(factor, exponent), exponent)
        elif not base.is_rational_function(t):
            raise NoClosedFormError
        else:
            self._absorb_sum(base, exponent)

    def _absorb_exponential(self, base: Expr, exponent: Expr) -> None:
        if exponent.is_Number or not exponent.has(self.t):
            self.constants.append((base, exponent))
            return
        for summand in _summands(exponent, self.t):
            size, degree = _size_and_degree(summand, self.t)
            is_symbol = degree.is_positive and not (degree.is_number or self.context.varies(degree))
            if size.has(self.t) or not (degree.is_Rational or is_symbol):
                raise NoClosedFormError
            if degree:
                self.growth[degree].append((base, size))
            else:
                self.constants.append((base, size))

    def _absorb_sum(self, base: Expr, exponent: Expr) -> None:
        t = self.t
        degree = _degree(base, t)
        if degree == 1:
            self._absorb_line(base, exponent)
            return
        if degree is None or degree <= _MOST_FACTORED_DEGREE:
            simpler = factored(base)
            if simpler.is_Mul or simpler.is_Pow or _degree(simpler, t) != degree:
                self._absorb(simpler, exponent)
                return
        if degree and is_whole(exponent):
            self.polynomial.append((base, exponent))
        elif degree == 2:
            a, b, c = sympy.Poly(base, t).all_coeffs()
            ends = self.low, self.high
            if all(x.is_finite and sympy.expand(base.xreplace({t: x})) == 0 for x in ends):
                self.constants.append((-a, exponent))
                self.below[self.low] += exponent
                self.above[self.high] += exponent
                return
            self.constants.append((a, exponent))
            self.quadratics[factored(-b / (2 * a)), factored(c / a - (b / (2 * a)) ** 2)] += (
                exponent
            )
        else:
            raise NoClosedFormError

    def _absorb_line(self, base: Expr, exponent: Expr) -> None:
        slope = slope_in(base, self.t)
        root, sign = factored(-base.xreplace({self.t: S.Zero}) / slope), self.context.sign
        # Which side a root lies matters only for an awkward power, or at a natural end.
        natural = root in (self.low, self.high, 0, 1) or root in self.below or root in self.above
        if is_whole(exponent) and not natural:
            self.polynomial.append((base, exponent))
        elif sign(self.low - root) >= 0:
            self.below[root] += exponent
            self.constants.append((slope, exponent))
        elif sign(root - self.high) >= 0:
            self.above[root] += exponent
            self.constants.append((-slope, exponent))
        elif is_whole(exponent):
            self.polynomial.append((base, exponent))
        else:
            self._poles[root] = exponent

    def _made_positive(self, factor: Expr, exponent: Expr) -> Expr:
        """(ab)^c is a^c b^c for a whole c. Otherwise ab is positive, and it is |a|^c |b|^c."""
        if exponent.is_Integer or factor.is_Pow or factor.is_positive:
            return factor
        low, high = (end.xreplace(self.context.reference_point) for end in (self.low, self.high))
        return (
            -factor if self.context.sign(factor, {self.t: inner_point(low, high)}) < 0 else factor
        )


def is_whole(exponent: Expr) -> bool:
    return bool(exponent.is_Integer and exponent > 0)


@lru_cache(maxsize=256)
def _coefficients(factors: tuple[tuple[Expr, int], ...]) -> tuple[tuple[int, Expr], ...]:
    """Each degree and coefficient in a product of powers of polynomials in z."""
    whole = reduce(operator.mul, (sympy.Poly(base, _Z) ** count for base, count in factors))
    return tuple((degree, size) for (degree,), size in whole.terms())


def _size_and_degree(summand: Expr, t: Symbol) -> tuple[Expr, Expr]:
    """The summand as size × t^degree. SymPy's search is slow, so a plain power is read off."""
    if not summand.has(t):
        return summand, S.Zero
    size, held = summand.as_coeff_mul(t)
    base, degree = sympy.Mul(*held).as_base_exp()
    if base != t:
        size, degree = summand.as_coeff_exponent(t)
    return size, degree


def _degree(expression: Expr, t: Symbol) -> int | None:
    """The degree in t as written, without multiplying out, or None if it is not a polynomial."""
    if not expression.has(t) or expression == t:
        return int(expression == t)
    if expression.is_Pow:
        degree = _degree(expression.base, t)
        return degree * int(expression.exp) if degree and is_whole(expression.exp) else None
    degrees = [_degree(part, t) for part in expression.args]
    known = [degree for degree in degrees if degree is not None]
    if len(known) < len(degrees) or not (expression.is_Add or expression.is_Mul):
        return None
    return max(known) if expression.is_Add else sum(known)


def _summands(expression: Expr, t: Symbol) -> list[Expr]:
    """The summands, multiplied out in t. Unlike `expand`, it keeps denominators factorised."""
    if not expression.has(t):
        return [expression]
    if expression.is_Add:
        return [x for part in expression.args for x in _summands(part, t)]
    if expression.is_Mul:
        factors = expression.args
    elif expression.is_Pow and expression.exp == 2:
        factors = [expression.base] * 2
    else:
        return [expression]
    return [sympy.Mul(*choice) for choice in product(*(_summands(x, t) for x in factors))]
