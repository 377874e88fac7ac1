"""The greatest power at a level, as the least of k × level + the integral of max(f1 - k f0, 0).

No test can beat that bound at any k, and the best test attains the least. No region is needed.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, xlogy

from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.solver.numeric.factors import log_density
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.numeric.panels import around
from bayesdrill.solver.problem import Problem, TooHardError

Exceedance = Callable[[float], tuple[float, float]]
"""For each k, the probabilities of f1 > k f0 under the null and under the alternative."""

_CLOSE_ENOUGH = 1e-9
_MOST_STEPS = 200
_NEGLIGIBLE = -60
# Rounding must not split a range on which the ratio equals k.
_ABOVE_A_TIE = 1e-10
_SHARES = np.linspace(0, 1, 33)
_MOST_TURNS = 40
_SAMPLES = 16


def least_bound(exceedance: Exceedance, level: float) -> float:
    """The bound is convex in k, so each step goes to where two of its tangents meet."""
    strict, lax = exceedance(math.inf), exceedance(0)
    least = lax[1]
    if lax[0] <= level:
        return least
    for _ in range(_MOST_STEPS):
        k = max(lax[1] - strict[1], 0) / (lax[0] - strict[0])
        size, power = exceedance(k)
        least = min(least, power + k * (level - size))
        if least - strict[1] - k * (level - strict[0]) <= _CLOSE_ENOUGH * least:
            return least
        strict, lax = ((size, power), lax) if size <= level else (strict, (size, power))
    raise TooHardError("The check cannot find the power of this test precisely enough.")


def of_masses(null: Array, alternative: Array) -> Exceedance:
    def exceedance(k: float) -> tuple[float, float]:
        above = (alternative > 0) & ((null == 0) | (alternative > k * null))
        return float(null[above].sum()), float(alternative[above].sum())

    return exceedance


def of_tallies(null: Array, alternative: Array, size: int) -> Exceedance:
    """For a sample from a few classes, by the multinomial probability of every tally."""
    places = size + len(null) - 1
    bars = np.array([(-1, *x, places) for x in combinations(range(places), len(null) - 1)])
    tallies = np.diff(bars) - 1
    ways = gammaln(size + 1) - gammaln(tallies + 1).sum(1)
    return of_masses(*(np.exp(ways + xlogy(tallies, x).sum(1)) for x in (null, alternative)))


def within_support(inner: Exceedance, null: float, alternative: float) -> Exceedance:
    """For data that follow `inner` with these probabilities, and else rule one hypothesis out."""

    def exceedance(k: float) -> tuple[float, float]:
        size, power = inner(k * null / alternative) if null and alternative else (0, 0)
        return null * size, 1 - alternative * (1 - power)

    return exceedance


def no_evidence(k: float) -> tuple[float, float]:
    """For data that have the same law under both hypotheses."""
    return (1, 1) if k < 1 else (0, 0)


class NumericHypotheses:
    """The second route's two laws of one observation: the null's, and then the alternative's."""

    def __init__(self, null: DistributionSpec, alternative: DistributionSpec) -> None:
        self._laws, self.is_discrete = (null, alternative), null.is_discrete
        self._marginals = [NumericMarginal(Problem({"x": law}), "x") for law in self._laws]

    def exceedance(self, k: float) -> tuple[float, float]:
        if self.is_discrete:
            values = self._table[0]
            above = self._exceeds(self.log_ratio(values), k)
            return float(self._table[1][above].sum()), float(self._table[2][above].sum())
        grid, logs = self._scan
        above = self._exceeds(logs, k)
        changes = np.flatnonzero(above[1:] != above[:-1])
        before, after, rows = grid[changes], grid[changes + 1], np.arange(len(changes))
        for _ in range(10 if len(changes) else 0):
            fine = before[:, None] + (after - before)[:, None] * _SHARES
            passed = self._exceeds(self.log_ratio(fine), k) != above[changes, None]
            passed[:, 0], passed[:, -1] = False, True
            before, after = fine[rows, passed.argmax(1) - 1], fine[rows, passed.argmax(1)]
        cuts = [-math.inf, *after.tolist(), math.inf][int(not above[0]) :]
        return self.probabilities(zip(cuts[::2], cuts[1::2], strict=False))

    def probabilities(self, ranges: Iterable[Sequence[float]]) -> tuple[float, float]:
        ranges = list(ranges)
        null, alternative = (sum(_between(x, *ends) for ends in ranges) for x in self._marginals)
        return null, alternative

    def log_ratio(self, x: Array) -> Array:
        null, alternative = (log_density(law, x, {}) for law in self._laws)
        if self.is_discrete:
            null, alternative = (
                np.where(law.counts & (x % 1 != 0) & (not law.components), -np.inf, logs)
                for law, logs in zip(self._laws, (null, alternative), strict=True)
            )
        return alternative - null

    def samples(self, size: int) -> tuple[Array, Array]:
        """Seeded samples that both laws allow, as values and rows of how often each occurs."""
        values, generator = self.shared_values, np.random.default_rng(0)
        shares = generator.dirichlet(np.ones(len(values)), _SAMPLES)
        if self.is_discrete:
            shares *= sum(np.exp(log_density(law, values, {})) for law in self._laws)
        tallies = generator.multinomial(size, shares / shares.sum(1, keepdims=True))
        return values, tallies.astype(float)

    @cached_property
    def shared_probabilities(self) -> tuple[float, float]:
        """The probability under each law of a value that the other allows."""
        return self.exceedance(0)[0], 1 - self.exceedance(math.inf)[1]

    @cached_property
    def shared_values(self) -> Array:
        """Likely values, in order, at which both densities are positive."""
        if self.is_discrete:
            values = self._table[0][np.maximum(*self._table[1:]) > 1e-16]
        else:
            shares = np.linspace(0.003, 0.996, 150).tolist()
            lines = [line for marginal in self._marginals for line, _ in marginal.lines]
            values = np.unique([x for line in lines for x in line.landmarks(shares)])
        return np.extract(np.isfinite(self.log_ratio(values)), values)

    @cached_property
    def _table(self) -> tuple[Array, Array, Array]:
        """Every likely value, with its probability under each law."""
        tables = [dict(zip(*map(np.ndarray.tolist, x.table), strict=True)) for x in self._marginals]
        if any(sum(table.values()) < 1 - _CLOSE_ENOUGH for table in tables):
            raise TooHardError("The tail of this count is too long for the check to sum.")
        values = sorted({*tables[0], *tables[1]})
        null, alternative = (np.array([table.get(x, 0.0) for x in values]) for table in tables)
        return np.array(values), null, alternative

    @cached_property
    def _scan(self) -> tuple[Array, Array]:
        """Points between which the log of the ratio is monotone, and that log at each."""
        lines = [line for marginal in self._marginals for line, _ in marginal.lines]
        jumps = [around(x, 1e-12 * line.width, line.width) for line in lines for x in line.corners]
        edges = np.unique(np.concatenate([*(line.edges for line in lines), *jumps]))
        grid = np.unique(edges[:-1, None] + np.diff(edges)[:, None] * (_SHARES[:-1:2] + 0.01))
        heights = np.fmax(*(log_density(law, grid, {}) for law in self._laws))
        grid = grid[heights + np.log(np.gradient(grid)) > _NEGLIGIBLE]
        steps = np.diff(self.log_ratio(grid))
        sharpness = np.nan_to_num(-steps[:-1] * steps[1:], posinf=0)
        turns = np.argsort(-sharpness)[: min(_MOST_TURNS, int((sharpness > 1e-24).sum()))]
        before, after, rows = grid[turns], grid[turns + 2], np.arange(len(turns))
        for _ in range(6 if len(turns) else 0):
            fine = before[:, None] + (after - before)[:, None] * _SHARES
            best = (np.sign(steps[turns, None]) * self.log_ratio(fine)).argmax(1).clip(1, 31)
            before, after = fine[rows, best - 1], fine[rows, best + 1]
        grid = np.union1d(grid, before)
        return grid, self.log_ratio(grid)

    @staticmethod
    def _exceeds(logs: Array, k: float) -> NDArray[np.bool_]:
        return np.asarray((logs > np.log(k) + _ABOVE_A_TIE) | (logs == np.inf))


def _between(marginal: NumericMarginal, low: float, high: float) -> float:
    values, masses = marginal.table
    slack = 1e-13 * np.abs(values)
    total = float(masses[(low <= values + slack) & (values - slack <= high)].sum())
    for line, weight in marginal.lines:
        # The difference is taken in the smaller tail, where floats are finest.
        side = 1 if line.tail_probability(low, 1) < 0.5 else -1
        tails = [line.tail_probability(x, side) for x in (low, high)]
        total += weight * side * (tails[0] - tails[1])
    return total
