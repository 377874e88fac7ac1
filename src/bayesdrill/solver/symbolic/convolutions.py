"""The distribution of a sum of independent terms that all have one distribution."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import sympy
from sympy import Expr, S, Symbol, oo

from bayesdrill.solver.problem import TooHardError
from bayesdrill.solver.symbolic.continuous_forms import Gamma, Named, Normal, StudentT
from bayesdrill.solver.symbolic.expressions import NoClosedFormError
from bayesdrill.solver.symbolic.marginal import SymbolicMarginal
from bayesdrill.solver.symbolic.naming import family_of

_MOST_VALUES, _MOST_STEPS, _MOST_DEGREE = 1500, 200_000, 24
_NEGLIGIBLE = 1e-22


@dataclass(frozen=True)
class ClosedSum:
    """One term is `shift + scale*V`, where the sum of n such V stays in V's family."""

    one: Named
    total: Named
    scale: Expr = S.One
    shift: Expr = S.Zero


def closed_sum(marginal: SymbolicMarginal, n: Expr) -> ClosedSum:
    """The sum in a family that is closed under addition. Raises NoClosedFormError otherwise."""
    if marginal.counts:
        return _of_counts(marginal, n)
    match form := marginal.form:
        case Normal() if form.is_symmetric:
            return _scaled("Normal", {"mean": form.anchor, "var": 1 / form.precision}, n)
        case StudentT() if form.is_symmetric and form.df == 1:
            return _scaled("Cauchy", {"location": form.anchor, "scale": sympy.sqrt(form.offset)}, n)
        case Gamma() if form.order == 1:
            start, far = (form.low, form.high)[:: form.direction]
            # An exponential has no memory, so it may start anywhere.
            if far.is_infinite and (start == form.anchor or form.exponent == 0):
                shape, rate = sympy.expand(form.exponent + 1), form.rate
                one, total = (("Gamma", {"shape": k * shape, "rate": rate}) for k in (1, n))
                return ClosedSum(one, total, S(form.direction), start)
    raise NoClosedFormError


def _scaled(family: str, parameters: dict[str, Expr], n: Expr) -> ClosedSum:
    return ClosedSum((family, parameters), (family, {k: n * x for k, x in parameters.items()}))


def _of_counts(marginal: SymbolicMarginal, n: Expr) -> ClosedSum:
    piece, *others = marginal.pieces
    found = None if others or marginal.atoms else family_of(piece)
    if not found:
        raise NoClosedFormError
    (family, given), (start, stop) = found
    added = {"Binomial": "n", "Poisson": "mean", "NegativeBinomial": "r"}.get(family)
    if not added or (start, stop) != (piece.low, piece.high):
        raise NoClosedFormError
    return ClosedSum((family, given), (family, {**given, added: n * given[added]}), shift=start)


def table_sum(table: Mapping[Expr, Expr], n: Expr) -> dict[Expr, Expr]:
    """The probabilities of a sum of n terms, each with this table, one term at a time."""
    if not n.is_Integer:
        raise NoClosedFormError
    total, steps = {S.Zero: S.One}, 0
    for _ in range(n):
        steps += len(total) * len(table)
        if len(total) > _MOST_VALUES or steps > _MOST_STEPS:
            raise TooHardError("This sum has too many possible values to go through.")
        grown: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
        for x, p in total.items():
            for y, q in table.items():
                grown[x + y] += p * q
        total = {
            x: p if p.is_Number else sympy.expand(p)
            for x, p in grown.items()
            if not (p.is_Float and p < _NEGLIGIBLE)
        }
    return total


def polynomial_sum(marginal: SymbolicMarginal, n: Expr, u: Symbol) -> tuple[list[Expr], Expr, Expr]:
    """The density of a sum of terms whose density is a polynomial on an interval.

    It gives that interval's ends. With the interval moved to (0, 1), piece k of the result is the
    density of the sum at k + u.
    """
    piece, *others = marginal.pieces
    if others or marginal.atoms or not n.is_Integer or oo in (-piece.low, piece.high):
        raise NoClosedFormError
    width = piece.high - piece.low
    density = marginal.derivation.normalised([piece.term])
    density = sympy.cancel(width * density.xreplace({marginal.t: piece.low + width * u}))
    if not density.is_polynomial(u) or n * (sympy.degree(density, u) + 1) > _MOST_DEGREE:
        raise NoClosedFormError
    # With u for 1/s, the Laplace transform is starting - exp(-s) ending.
    starting, ending = (_transform(density.xreplace({u: u + end}), u) for end in (0, 1))
    pieces, total = [], sympy.Poly(0, u)
    for k in range(n):
        part = math.comb(n, k) * (-ending) ** k * starting ** int(n - k)
        inverse = sum(size * u ** (j - 1) / math.factorial(j - 1) for (j,), size in part.terms())
        total = total.shift(1) + sympy.Poly(inverse, u)
        pieces.append(total.as_expr())
    return pieces, piece.low, piece.high


def _transform(polynomial: Expr, u: Symbol) -> sympy.Poly:
    terms = sympy.Poly(polynomial, u).terms()
    return sympy.Poly(sum(size * math.factorial(j) * u ** (j + 1) for (j,), size in terms), u)
