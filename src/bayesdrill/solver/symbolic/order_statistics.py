"""The distributions of order statistics, from the distribution function of one observation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cmp_to_key
from itertools import pairwise

import sympy
from sympy import Expr, S

from bayesdrill.solver.symbolic.expressions import NoClosedFormError, inner_point, tidied
from bayesdrill.solver.symbolic.marginal import Piece, SymbolicMarginal
from bayesdrill.solver.symbolic.probabilities import beta_probability
from bayesdrill.solver.symbolic.recognition import recognise
from bayesdrill.solver.symbolic.terms import Term, ratio


@dataclass(frozen=True)
class Cell:
    """An interval on which one formula gives the density, and the probability on each side."""

    low: Expr
    high: Expr
    density: Expr
    below: Expr
    above: Expr


def cells_of(marginal: SymbolicMarginal) -> list[Cell]:
    """A continuous distribution's cells, from left to right, as formulas in its own symbol."""
    if marginal.atoms:
        raise NoClosedFormError
    context, pieces = marginal.context, marginal.pieces

    def order(one: Expr, other: Expr) -> int:
        return 0 if one == other else context.decide(one - other)

    ends = sorted({x for piece in pieces for x in (piece.low, piece.high)}, key=cmp_to_key(order))
    cells = []
    for start, (low, high) in enumerate(pairwise(ends)):
        before = [x.probability for x in pieces if ends.index(x.high) <= start]
        after = [x.probability for x in pieces if ends.index(x.low) > start]
        here = [x for x in pieces if ends.index(x.low) <= start < ends.index(x.high)]
        t = context.new_variable(inner_point(low, high).xreplace(context.reference_point), False)
        before += [_between(x, x.low, t) for x in here]
        after += [_between(x, t, x.high) for x in here]
        density = marginal.derivation.normalised([x.term for x in here])
        below, above = (tidied(sympy.Add(*x).xreplace({t: marginal.t})) for x in (before, after))
        cells += [Cell(low, high, density, below, above)] if here else []
    return cells


def _between(piece: Piece, low: Expr, high: Expr) -> Expr:
    marginal = piece.marginal
    parts = recognise(dict(piece.term.powers), marginal.t, low, high, marginal.context).integral()
    return ratio([Term(x.powers) for x in parts], marginal.derivation.mass, marginal.context)


def order_density(places: Sequence[Cell], ranks: Sequence[Expr], n: Expr) -> Expr:
    """The joint density of the observations with these ranks, each at its own place.

    The multinomial coefficient counts the ways to put the others in the gaps between them.
    """
    counts = [later - earlier - 1 for earlier, later in pairwise([S.Zero, *ranks, n + 1])]
    inner = [tidied(one.above - other.above) for one, other in pairwise(places)]
    gaps = [places[0].below, *inner, places[-1].above]
    ways = sympy.gammasimp(sympy.gamma(n + 1) / sympy.Mul(*(sympy.gamma(k + 1) for k in counts)))
    powers = (gap**count for gap, count in zip(gaps, counts, strict=True))
    return sympy.Mul(ways, *powers, *(place.density for place in places))


def order_table(table: Mapping[Expr, Expr], rank: Expr, n: Expr) -> dict[Expr, Expr]:
    """The probabilities of one order statistic of a discrete distribution."""
    if not all(x.is_number for x in table):
        raise NoClosedFormError
    result, below, (*values, last) = {}, S.Zero, sorted(table)
    for x in (*values, last):
        up_to = S.One if x == last else below + table[x]
        up_to = min(up_to, S.One) if up_to.is_number else up_to
        if up_to != below:
            result[x] = beta_probability(rank, n - rank + 1, below, up_to)
        below = up_to
    return result
