"""The most powerful test: values enter the critical region in order of their likelihood ratio."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import sympy
from sympy import Expr, S

from bayesdrill.solver.problem import TooHardError
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, tidied
from bayesdrill.solver.symbolic.floats import compile_array_log, root
from bayesdrill.solver.symbolic.likelihood_ratio import (
    NO_FORMULA,
    Ends,
    LikelihoodRatio,
    Stretch,
    probability,
)
from bayesdrill.solver.symbolic.locations import TIE, quantile


@dataclass(frozen=True)
class Region:
    """A set of values, with its probability under each hypothesis."""

    ranges: list[Ends]
    null: Expr
    alternative: Expr

    @classmethod
    def of(cls, ratio: LikelihoodRatio, ranges: Sequence[Ends]) -> "Region":
        whole = ratio.joined(ranges)
        return cls(whole, probability(ratio.null, whole), probability(ratio.alternative, whole))


@dataclass(frozen=True)
class BestTest:
    """It rejects in the `critical` region, and with probability `chance` where the ratio ties."""

    critical: Region
    ties: Region | None = None
    chance: Expr = S.Zero
    is_certain: bool = False
    """Whether it rejects wherever the alternative is possible, and so may not use all the level."""

    @property
    def size(self) -> Expr:
        return self.critical.null + (self.chance * self.ties.null if self.ties else S.Zero)

    @property
    def power(self) -> Expr:
        at_ties = self.chance * self.ties.alternative if self.ties else S.Zero
        return tidied(self.critical.alternative + at_ties)


def most_powerful(ratio: LikelihoodRatio, level: Expr) -> BestTest:
    common = [stretch.ends for stretch in ratio.common]
    if ratio.only_null and ratio.context.decide(level - probability(ratio.null, common)) >= 0:
        return replace(_test(ratio, level, common), is_certain=True)
    if steps := flat_steps(ratio):
        return _by_steps(ratio, level, steps)
    if ratio.is_discrete:
        return _by_counts(ratio, level)
    if len(ratio.monotone) == 1:
        return _with_one_cut(ratio, level, [], ratio.monotone[0])
    if not (ratio.is_numeric and level.is_number):
        raise NoClosedFormError(NO_FORMULA)
    return _by_search(ratio, level)


def flat_steps(ratio: LikelihoodRatio) -> list[tuple[Expr, list[Ends]]]:
    """Each value of the ratio from the greatest down, with where it is taken, if it has steps."""
    stretches = ratio.common if ratio.is_discrete else ratio.monotone
    if any(x.linear_form[0] if ratio.is_discrete else x.trend for x in stretches):
        return []
    valued = [(ratio.value(stretch), stretch.ends) for stretch in stretches]
    steps: list[tuple[Expr, list[Ends]]] = []
    for value, ends in sorted(valued, key=lambda item: -ratio.at_reference(item[0])):
        if not steps or ratio.context.decide(tidied(steps[-1][0] - value)):
            steps.append((value, []))
        steps[-1][1].append(ends)
    return steps


def _test(
    ratio: LikelihoodRatio, level: Expr, above: Sequence[Ends], tied: Sequence[Ends] = ()
) -> BestTest:
    critical = Region.of(ratio, [*ratio.only_alternative, *above])
    if not tied or not (spare := tidied(level - critical.null)):
        return BestTest(critical)
    ties = Region.of(ratio, tied)
    return BestTest(critical, ties, tidied(spare / ties.null))


def _by_steps(
    ratio: LikelihoodRatio, level: Expr, steps: Sequence[tuple[Expr, list[Ends]]]
) -> BestTest:
    above, size = list[Ends](), S.Zero
    for _, ranges in steps[:-1]:
        size += probability(ratio.null, ranges)
        if ratio.context.decide(size - level) > 0:
            return _test(ratio, level, above, ranges)
        above += ranges
    return _test(ratio, level, above, steps[-1][1])


def _by_counts(ratio: LikelihoodRatio, level: Expr) -> BestTest:
    """The counts are ranked in floats, and the probabilities of the result are then exact."""
    if ratio.null.derivation.problem.free or not level.is_number:
        raise NoClosedFormError(NO_FORMULA)
    masses = {float(x): mass for x, mass in ratio.null.table.items()}
    likely = np.union1d(
        [*masses], [*map(float, ratio.alternative.table if ratio.is_numeric else ())]
    )
    rows = [_ranks(ratio, stretch, likely) for stretch in ratio.common]
    size, cut = 0.0, math.nan
    for cut, x in sorted((pair for row in rows for pair in row), reverse=True):  # noqa: B007
        if (size := size + masses.get(x, 0)) > float(level) * (1 + TIE):
            break
    slack = TIE * (1 + abs(cut))
    sides: dict[int, list[Ends]] = {1: [], 0: [], -1: []}
    for stretch, row in zip(ratio.common, rows, strict=True):
        for side, run in groupby(row, lambda x: (x[0] > cut + slack) - (x[0] < cut - slack)):
            values = [x for _, x in run]
            # The counts beyond the likely ones go with their neighbours.
            low = stretch.low if values[0] == row[0][1] else sympy.Integer(values[0])
            high = stretch.high if values[-1] == row[-1][1] else sympy.Integer(values[-1])
            sides[side].append((low, high))
    return _test(ratio, level, sides[1], sides[0])


def _ranks(
    ratio: LikelihoodRatio, stretch: Stretch, likely: np.ndarray
) -> list[tuple[float, float]]:
    """A stretch's likely counts in order, each after a number that rises with the ratio."""
    size, statistic = stretch.linear_form
    if not ratio.is_numeric and (len(ratio.common) > 1 or statistic != ratio.t):
        raise NoClosedFormError(NO_FORMULA)
    low, high = (float(ratio.at_reference(end)) for end in stretch.ends)
    values = np.union1d([low], np.extract((low <= likely) & (likely <= high), likely))
    ranks = (
        ratio.log_heights(stretch, values)
        if ratio.is_numeric
        else ratio.context.decide(size) * values
    )
    return list(zip(ranks.tolist(), values.tolist(), strict=True))


def _with_one_cut(
    ratio: LikelihoodRatio, level: Expr, whole: Sequence[Ends], stretch: Stretch
) -> BestTest:
    """The test that takes some ranges whole and part of one stretch, whose cut is a quantile."""
    spare = level - probability(ratio.null, whole)
    try:
        if stretch.trend > 0:
            below = 1 - probability(ratio.null, [(stretch.high, S.Infinity)]) - spare
            part = quantile(ratio.null, below), stretch.high
        else:
            below = probability(ratio.null, [(S.NegativeInfinity, stretch.low)]) + spare
            part = stretch.low, quantile(ratio.null, below)
        return _test(ratio, level, [*whole, part])
    except NoClosedFormError:
        raise NoClosedFormError(NO_FORMULA) from None


class _Slope:
    """A stretch on which the ratio rises or falls, ready to be cut at any height."""

    def __init__(self, ratio: LikelihoodRatio, stretch: Stretch) -> None:
        self.stretch = stretch
        self._log_ratio = compile_array_log(dict(stretch.ratio.powers), ratio.t)
        ends = [float(end) for end in stretch.ends if end.is_finite]
        grid = np.union1d(ratio.grid(stretch), ends)[:: stretch.trend]
        logs = self._log_ratio(grid)
        self._grid, self.logs = grid[np.isfinite(logs)], logs[np.isfinite(logs)]

    def above(self, height: float, slack: float = 0) -> list[Ends]:
        """The part on which the log of the ratio exceeds this height."""
        stretch, logs = self.stretch, self.logs
        if logs[-1] <= height + slack or logs[0] >= height - slack:
            return [] if logs[-1] <= height + slack else [stretch.ends]
        first = int((logs > height).argmax())
        bracket = sorted(self._grid[first - 1 : first + 1])
        cut = sympy.Float(root(lambda x: float(self._log_ratio(x)) - height, *bracket))
        return [(cut, stretch.high) if stretch.trend > 0 else (stretch.low, cut)]


def _by_search(ratio: LikelihoodRatio, level: Expr) -> BestTest:
    """The test for a ratio that turns or is flat in places, by a search for its critical value."""
    slopes = [_Slope(ratio, x) for x in ratio.monotone if x.trend]
    flats = [(float(sympy.log(ratio.value(x))), x.ends) for x in ratio.monotone if not x.trend]

    def above(height: float, slack: float = 0) -> list[Ends]:
        parts = [ends for slope in slopes for ends in slope.above(height, slack)]
        return parts + [ends for log, ends in flats if log > height + slack]

    def size(ranges: Sequence[Ends]) -> float:
        return sum(ratio.null.probability_between(float(a), float(b)) for a, b in ranges)

    def excess(height: float) -> float:
        return size(above(height)) - float(level)

    for height, _ in flats:
        tied = [ends for log, ends in flats if abs(log - height) <= TIE]
        if 0 <= float(level) - size(above(height, TIE)) <= size(tied):
            return _test(ratio, level, above(height, TIE), tied)
    step = 1.0
    while not excess(-step) > 0 > excess(step):
        if (step := step * 4) > 1e12:
            raise TooHardError("The solver cannot find the critical value of this ratio.")
    parts = above(root(excess, -step, step))
    stretches = {stretch.ends for stretch in ratio.monotone}
    cut = [ends for ends in parts if ends not in stretches]
    if len(cut) == 1:
        stretch = next(x for x in ratio.monotone if x.low <= cut[0][0] and cut[0][1] <= x.high)
        return _with_one_cut(ratio, level, [ends for ends in parts if ends in stretches], stretch)
    return _test(ratio, level, parts)
