"""The likelihood ratio of a sample, where every value is possible under both hypotheses."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy
from sympy import Expr, S, oo

from bayesdrill.solver.problem import TooHardError
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, rational, tidied, to_fraction
from bayesdrill.solver.symbolic.likelihood_ratio import (
    NO_FORMULA,
    Ends,
    LikelihoodRatio,
    Stretch,
    gathered,
    probability,
)
from bayesdrill.solver.symbolic.locations import TIE
from bayesdrill.solver.symbolic.neyman_pearson import BestTest, Region, flat_steps

Outcome = tuple[float, int, int]
"""The log of a likelihood ratio, and weights under the null and under the alternative."""

_MOST_TALLIES, _LARGEST_TALLY, _MOST_CLASSES = 20_000, 500, 200
_NEGLIGIBLE = 1e-13


@dataclass(frozen=True)
class Fold:
    """Two laws that are symmetric about one centre, as laws of the distance t from it."""

    centre: Expr
    stretch: Stretch
    densities: tuple[Expr, Expr]


def folded(ratio: LikelihoodRatio) -> Fold | None:
    """The laws of the distance from the centre of the common support, if both are symmetric."""
    left, right, t = ratio.common[0], ratio.common[-1], ratio.t
    if len(ratio.common) > 2 or ratio.is_discrete:
        return None
    square = right.linear_form[1]
    if left is right and not (square.is_Pow and square.exp == 2 and square.base.diff(t) == 1):
        return None
    centre = t - square.base if left is right else right.low
    if centre.has(t) or centre - left.low != right.high - centre:
        return None
    u, densities = sympy.Symbol(t.name, positive=True), []
    for law in (ratio.null, ratio.alternative):
        below, above = (ratio.density(law, *side.ends) for side in (left, right))
        assert below
        assert above
        below, above = below.at({t: centre - u}), above.at({t: centre + u})
        if tidied(gathered(above * below**-1).value(ratio.context)) != 1:
            return None
        densities.append(sympy.Mul(*(b**e for b, e in gathered(above).holding(u).items())))
    half = Stretch(S.Zero, right.high - centre, gathered(right.ratio.at({t: centre + u})), u)
    return Fold(centre, half, (densities[0], densities[1]))


def classes_of(ratio: LikelihoodRatio) -> list[Region]:
    """Sets of values on each of which the ratio is constant. There are none if it is smooth."""
    if steps := flat_steps(ratio):
        return [Region.of(ratio, ranges) for _, ranges in steps]
    if not ratio.is_discrete:
        return []
    if not ratio.is_numeric:
        raise NoClosedFormError(NO_FORMULA)
    tables = ratio.null.table, ratio.alternative.table
    likely = sorted({x for table in tables for x, p in table.items() if p > _NEGLIGIBLE})
    points: list[Ends] = [
        (x, x) for x in likely if any(one.low <= x <= one.high for one in ratio.common)
    ]
    if len(points) > _MOST_CLASSES:
        raise TooHardError("This count has too many likely values to go through its samples.")
    return [
        Region([ends], probability(ratio.null, [ends]), probability(ratio.alternative, [ends]))
        for ends in points
    ]


def by_tallies(classes: Sequence[Region], size: Expr, level: Expr) -> BestTest:
    """The test that ranks every tally of the classes. Its ranges are of the likelihood ratio."""
    sides = [x.null for x in classes], [x.alternative for x in classes]
    numbers = [level, size, *sides[0], *sides[1]]
    if not all(x.is_number for x in numbers):
        raise NoClosedFormError(NO_FORMULA)
    n, is_exact = int(size), all(x.is_Rational for x in numbers)
    if n > _LARGEST_TALLY or math.comb(n + len(classes) - 1, n) > _MOST_TALLIES:
        raise TooHardError(
            f"The solver would have to rank every kind of sample, and it can do so only for up to "
            f"{_MOST_TALLIES:,} kinds, of at most {_LARGEST_TALLY} values."
        )
    weights = [_whole_numbers(side) for side in sides]
    totals = [sum(side) ** n for side in weights]
    logs = [math.log(x.alternative / x.null) for x in classes]
    outcomes = sorted(_outcomes(list(zip(logs, *weights, strict=True)), n), reverse=True)
    allowed, used = math.floor(to_fraction(level) * totals[0]), 0
    cut, null, alternative = next(x for x in outcomes if (used := used + x[1]) > allowed)

    def number(value: Fraction) -> Expr:
        return rational(value) if is_exact else sympy.Float(rational(value), 20)

    def region(ranges: list[Ends], chosen: list[Outcome]) -> Region:
        sums = sum(x[1] for x in chosen), sum(x[2] for x in chosen)
        return Region(ranges, *(number(Fraction(*x)) for x in zip(sums, totals, strict=True)))

    k = number(Fraction(alternative * totals[0], null * totals[1]))
    critical = region([(k, oo)], [x for x in outcomes if x[0] > cut + TIE])
    ties = region([(k, k)], [x for x in outcomes if cut - TIE <= x[0] <= cut + TIE])
    return BestTest(critical, ties, tidied((level - critical.null) / ties.null))


def _whole_numbers(chances: Sequence[Expr]) -> list[int]:
    """Whole numbers in proportion to the chances."""
    # Decimals share a power of ten, where fractions near them would have a huge common multiple.
    fractions = [to_fraction(x) if x.is_Rational else Fraction(str(x.evalf(16))) for x in chances]
    scale = math.lcm(*(x.denominator for x in fractions))
    return [int(x * scale) for x in fractions]


def _outcomes(classes: Sequence[Outcome], n: int) -> Iterator[Outcome]:
    """Each tally of n values from these classes."""
    (log, null, alternative), *rest = classes
    if not rest or not n:
        yield n * log, null**n, alternative**n
        return
    for count in range(n + 1):
        one, other = (math.comb(n, count) * x**count for x in (null, alternative))
        yield from ((count * log + c, one * a, other * b) for c, a, b in _outcomes(rest, n - count))
