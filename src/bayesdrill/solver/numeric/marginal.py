"""One unknown's posterior, as sums and integrals of likelihood times prior."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import mpmath
import numpy as np

from bayesdrill.notation.events import Event
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.tree import Apply, Constant, Node
from bayesdrill.solver.numeric.factors import Factor, roots_of
from bayesdrill.solver.numeric.functions import Array, Signed, Weight, signed_sum, value_of
from bayesdrill.solver.numeric.joint import Joint
from bayesdrill.solver.numeric.panels import ContinuousDensity, Integral, LogDensity
from bayesdrill.solver.numeric.point_masses import CountMasses, PointMasses
from bayesdrill.solver.problem import ModelError, Problem, TooHardError

# By the depth of nesting, since each level multiplies the cost of a point by about a hundred.
_REACH = {1: 1e100, 2: 1e24, 3: 1e15}
_LONGEST_REMEMBERED = 5000
_MOST_COUNTS = {1: 10**6, 2: 20_000, 3: 500}


@dataclass(frozen=True)
class _Component:
    """The posterior under one component of the target's prior, not yet normalised."""

    factor: Factor
    spread: ContinuousDensity | PointMasses


class NumericMarginal:
    """The second route's marginal posterior of one unknown, the `target`."""

    def __init__(self, problem: Problem, target: str) -> None:
        self.problem, self.target = problem, target
        self._expectations: dict[Node | Event, Integral] = {}

    @cached_property
    def evidence(self) -> mpmath.mpf:
        total = mpmath.fsum(self._masses)
        if not total > 0 and not self.problem.observed:
            raise TooHardError("The check cannot find where this distribution has its probability.")
        if not total > 0:
            raise ModelError("The check finds the data impossible under this model.")
        return total

    def expectation(self, source: Node | Event) -> Integral:
        """The mean of an expression and of its absolute value, or an event's probability."""
        if source not in self._expectations:
            self._expectations[source] = self._expectation(Weight(source))
        return self._expectations[source]

    def _expectation(self, weight: Weight) -> Integral:
        if not isinstance(weight.source, Event) and (size := self._size_if_cancelling(weight)):
            shifted = self._integral(Weight(Apply("+", (weight.source, Constant(Fraction(size))))))
            return Integral(shifted.value - size, shifted.size)
        return self._integral(weight)

    def _size_if_cancelling(self, weight: Weight) -> float:
        """A weight's typical size if its inner integrals are zero, which would leave only noise."""
        source = weight.source
        if self.problem.data or self._joint.depth != 2 or isinstance(source, Event):
            return 0
        if weight.names <= {self.target} or not isinstance(
            self._parts[0].spread, ContinuousDensity
        ):
            return 0
        part = self._parts[0]
        x = np.array(part.spread.landmarks([0.07, 0.43, 0.94]))  # type: ignore[union-attr]
        means, sizes = (
            np.exp(
                self._joint.marginal(part.factor, x, Weight(node))[1] - part.spread.log_density(x)
            )
            for node in (source, Apply("abs", (source,)))
        )
        return float(sizes.max()) if (means < 1e-5 * sizes).all() else 0

    def _integral(self, weight: Weight) -> Integral:
        corners = [x for kink in weight.kinks for x in roots_of(kink, self.target, self._places)]
        total = Integral(mpmath.mpf(0), mpmath.mpf(0))
        for part in self._parts:
            total += part.spread.integral(self._weighted(part, weight), corners)
        return Integral(total.value / self.evidence, total.size / self.evidence)

    @cached_property
    def table(self) -> tuple[Array, Array]:
        """The values that have a probability of their own, in order, and those probabilities."""
        spreads = [part.spread for part in self._parts if isinstance(part.spread, PointMasses)]
        values = np.concatenate([[], *(spread.values for spread in spreads)])
        logs = np.concatenate([[], *(spread.logs for spread in spreads)])
        points, places = np.unique(values, return_inverse=True)
        masses = np.bincount(places, np.exp(logs - self._log_evidence), len(points))
        return points, masses.astype(float)

    @cached_property
    def lines(self) -> list[tuple[ContinuousDensity, float]]:
        """The continuous parts, each with its probability."""
        return [
            (part.spread, float(mass / self.evidence))
            for part, mass in zip(self._parts, self._masses, strict=True)
            if isinstance(part.spread, ContinuousDensity) and mass
        ]

    @cached_property
    def curve(self) -> ContinuousDensity:
        """The sum of the continuous parts, as one density."""
        lines = [line for line, _ in self.lines]
        if len(lines) == 1:
            return lines[0]
        return ContinuousDensity(
            self.log_density,
            min(line.low for line in lines),
            max(line.high for line in lines),
            [x + k * width for line in lines for x, width in line.peaks for k in (-8, 0, 8)],
            [x for line in lines for x in (line.low, line.high, *line.corners)],
        )

    def log_density(self, x: Array) -> Array:
        logs = np.array([line.log_density(x) for line, _ in self.lines])
        return signed_sum(np.ones(()), logs, axis=0)[1] - self._log_evidence

    @cached_property
    def _joint(self) -> Joint:
        return Joint(self.problem, self.target)

    @cached_property
    def _parts(self) -> list[_Component]:
        return [
            _Component(factor, spread)
            for factor, law in self._joint.choices(self.target)
            if (spread := self._spread(factor, law))
        ]

    @cached_property
    def _places(self) -> list[float]:
        """Points spread through the posterior, to bracket roots that lie close together."""
        return [
            x for line, _ in self.lines for x in line.landmarks(np.linspace(0, 1, 200).tolist())
        ]

    @cached_property
    def _masses(self) -> list[mpmath.mpf]:
        return [part.spread.integral(None).value for part in self._parts]

    @cached_property
    def _log_evidence(self) -> float:
        return float(mpmath.log(self.evidence))

    def _weighted(self, part: _Component, weight: Weight) -> Callable[[Array], Signed]:
        if weight.names <= {self.target}:
            density = part.spread.log_density
            return lambda x: weight.times((np.ones(()), density(x)), {self.target: x})
        return lambda x: self._joint.marginal(part.factor, x, weight)

    def _spread(
        self, factor: Factor, law: DistributionSpec
    ) -> ContinuousDensity | PointMasses | None:
        joint = self._joint

        def log_density(x: Array) -> Array:
            return joint.marginal(factor, x)[1]

        density = _remembering_grids(_remembering(log_density) if joint.depth > 1 else log_density)
        if law.atoms:
            if law.names and any(Weight(value).names for value, _ in law.atoms):
                raise ModelError(f"The values of {self.target} must not depend on an unknown.")
            return PointMasses(density, np.array([float(value_of(x, {})) for x, _ in law.atoms]))
        support = joint.support(factor)
        if support is None or (support[0] == support[1] and not law.counts):
            return None
        low, high, breaks = support
        if law.counts:
            return CountMasses(density, low, high, _MOST_COUNTS[joint.depth])
        corners = breaks + joint.corners()
        return ContinuousDensity(
            density, low, high, joint.landmarks(), corners, _REACH[joint.depth]
        )


def _remembering(log_density: LogDensity) -> LogDensity:
    """The log density with a cache of points, since they recur and each costs an integral."""
    known: dict[float, float] = {}

    def remembered(x: Array) -> Array:
        new = [point for point in dict.fromkeys(x.tolist()) if point not in known]
        if new:
            known.update(zip(new, log_density(np.array(new)).tolist(), strict=True))
        return np.array([known[point] for point in x.tolist()])

    return remembered


def _remembering_grids(log_density: LogDensity) -> LogDensity:
    """The log density with a cache of grids, since most queries use the same grids."""
    known: dict[bytes, Array] = {}

    def remembered(x: Array) -> Array:
        if x.ndim != 1 or len(x) > _LONGEST_REMEMBERED:
            return log_density(x)
        if (grid := x.tobytes()) not in known:
            known[grid] = log_density(x)
            known[grid].flags.writeable = False
        return known[grid]

    return remembered
