"""The check for a function of two unknowns: its mean, its events and its quantiles."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property

import mpmath
import numpy as np

from bayesdrill.notation.events import Event, compare
from bayesdrill.notation.tree import Constant, Node, names_in, substitute
from bayesdrill.solver.numeric import summaries
from bayesdrill.solver.numeric.crossings import roots_between
from bayesdrill.solver.numeric.density_table import DensityTable
from bayesdrill.solver.numeric.factors import roots_of
from bayesdrill.solver.numeric.functions import Array, Signed, Weight, value_of
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.numeric.panels import ContinuousDensity, Integral
from bayesdrill.solver.numeric.search import root
from bayesdrill.solver.problem import Problem, TooHardError

_LEAST_MASS, _TIE = 1e-40, 1e-11
_CELLS_AT_ONCE, _MOST_CELLS = 200_000, 2 * 10**8
_POINTS_IN_A_ROW = 500


class PairMarginal(NumericMarginal):
    """A marginal that takes two independent unknowns one group at a time.

    `marginal_of` gives one unknown's posterior, from the part of the problem that bears on it.
    """

    def __init__(
        self, problem: Problem, target: str, marginal_of: Callable[[str], NumericMarginal]
    ) -> None:
        super().__init__(problem, target)
        self._group = cache(lambda name: _Group(marginal_of(name)))

    def _expectation(self, weight: Weight) -> Integral:
        names = sorted(weight.names)
        if len(names) != 2 or not self.problem.are_independent(*names):
            return super()._expectation(weight)
        groups = [self._group(name) for name in names]
        # With the unknown of less effect outside, the inner mean changes slowly.
        outer, inner = sorted(groups, key=lambda group: _effect(weight, group, groups))
        if not isinstance(weight.source, Event):
            # A table cannot show that a tail diverges, but the inner marginal's own integral can.
            typical = {outer.name: _constant(outer.quartiles[1])}
            inner.marginal.expectation(substitute(weight.source, typical))
        total = _over_atoms(outer, inner, weight, with_atoms=True)
        total += _over_atoms(inner, outer, weight, with_atoms=False)
        for line, share in outer.marginal.lines if inner.marginal.lines else ():
            part = _over_line(line, outer, inner, weight)
            scale = share / line.integral(None).value
            total += Integral(scale * part.value, scale * part.size)
        if isinstance(weight.source, Event):
            return total
        # Where each inner mean is zero, as for E(XY), their size would be only rounding.
        middle = {outer.name: outer.quartiles[:, None], inner.name: inner.quartiles}
        size = float(np.mean(np.nan_to_num(np.abs(weight.at(middle)), posinf=0)))
        return Integral(total.value, max(total.size, mpmath.mpf(1e-4 * size)))


class _Group:
    """One of the two unknowns."""

    def __init__(self, marginal: NumericMarginal) -> None:
        self.marginal, self.name = marginal, marginal.target
        points, masses = marginal.table
        self.points, self.masses = points[masses > _LEAST_MASS], masses[masses > _LEAST_MASS]

    @cached_property
    def quartiles(self) -> Array:
        levels = [0.25, 0.5, 0.75]
        if not self.marginal.lines:
            return np.array([summaries.quantile(self.marginal, level) for level in levels])
        return np.array(max(self.marginal.lines, key=lambda pair: pair[1])[0].landmarks(levels))

    def continuous_means(self, weight: Weight, other: str, x: Array) -> Array:
        """The continuous parts' share of the weight's mean, at each value of the other unknown."""

        def means(table: DensityTable, rows: Array) -> Array:
            ends = np.full(len(rows), table.low), np.full(len(rows), table.high)
            roots = [
                one
                for kink in weight.kinks
                for one in roots_between(kink, self.name, {other: rows}, *ends)
            ]
            cuts = np.sort(np.reshape(roots, (len(roots), len(rows))).T)
            return table.means(weight, self.name, {other: rows}, cuts)

        total = np.zeros(len(x))
        for table, share in self._tables:
            total += share * _in_chunks(lambda rows, t=table: means(t, rows), x, _POINTS_IN_A_ROW)  # type: ignore[misc]
        return total

    @cached_property
    def _tables(self) -> list[tuple[DensityTable, float]]:
        return [(DensityTable(line), share) for line, share in self.marginal.lines]


def _effect(weight: Weight, group: _Group, groups: list[_Group]) -> float:
    """How far the weight, or an event's first gap, moves between one unknown's quartiles."""
    source = weight.source
    node = source.comparisons[0].gap if isinstance(source, Event) else source
    values = {one.name: one.quartiles if one is group else one.quartiles[2] for one in groups}
    return float(np.ptp(value_of(node, values)))


def _over_atoms(outer: _Group, inner: _Group, weight: Weight, with_atoms: bool) -> Integral:
    """The part of the mean in which the outer unknown takes one of its single values."""
    if not len(outer.points):
        return Integral(mpmath.mpf(0), mpmath.mpf(0))
    means = inner.continuous_means(weight, outer.name, outer.points)
    if with_atoms and len(inner.points):
        if len(outer.points) * len(inner.points) > _MOST_CELLS:
            raise TooHardError("These two counts have too many pairs of values for the check.")

        def row_means(x: Array) -> Array:
            return weight.at({outer.name: x[:, None], inner.name: inner.points}) @ inner.masses

        means += _in_chunks(row_means, outer.points, len(inner.points))
    return Integral(mpmath.mpf(outer.masses @ means), mpmath.mpf(outer.masses @ np.abs(means)))


def _over_line(line: ContinuousDensity, outer: _Group, inner: _Group, weight: Weight) -> Integral:
    """The part of the mean in which both are continuous, not yet divided by the line's mass."""
    log_mass = float(mpmath.log(line.integral(None).value))

    def integrand(x: Array) -> Signed:
        logs, means = line.log_density(x), np.zeros(len(x))
        alive = logs + np.log1p(np.abs(x)) > log_mass - 700
        means[alive] = inner.continuous_means(weight, outer.name, x[alive])
        # Rounding can leave the weight with no value, but only far out in a tail.
        means[~np.isfinite(means) & (logs < log_mass - 100)] = 0
        return np.sign(means), logs + np.log(np.abs(means))

    # The inner mean bends where a boundary meets an end of the inner range.
    ends = {x for one, _ in inner.marginal.lines for x in (one.low, one.high) if np.isfinite(x)}
    kinks = [substitute(kink, {inner.name: _constant(x)}) for kink in weight.kinks for x in ends]
    corners = {x for kink in (*weight.kinks, *kinks) for x in roots_of(kink, outer.name)}
    return line.integral(integrand, [x for x in corners if line.low < x < line.high])


def _in_chunks(function: Callable[[Array], Array], x: Array, width: int) -> Array:
    size = _CELLS_AT_ONCE // width + 1
    return np.concatenate([[], *(function(x[k : k + size]) for k in range(0, len(x), size))])


def _constant(x: float) -> Constant:
    return Constant(Fraction(float(x)))


def quantile_near(
    marginal: NumericMarginal, node: Node, level: float, claimed: float
) -> tuple[float, float]:
    """An expression's quantile, and the distribution's scale there.

    The search starts beside the claimed value, so that two probabilities confirm a right one.
    """
    sign, direction, tail = ("<=", 1, level) if level <= 0.5 else (">", -1, 1 - level)
    is_discrete = all(marginal.problem.unknowns[name].is_discrete for name in names_in(node))

    def excess(z: float) -> float:
        mass = float(marginal.expectation(compare(node, sign, _constant(z))).value)
        return direction * (mass - tail) + (_TIE if is_discrete else 0)

    for widenings in range(12):
        step = (4e-8 * abs(claimed) or 1e-12) * 30**widenings
        low, high = claimed - step, claimed + step
        if excess(low) < 0 <= excess(high):
            rise = excess(high) - excess(low)
            if rise < 1e-3 * tail and not is_discrete:
                density = rise / (2 * step)
                return low - excess(low) / density, min(tail / density, 1e9 * step)
            # The distribution function jumps or bends here, so a straight line will not do.
            return root(excess, low, high) if widenings else claimed, 0
    return np.inf, 0
