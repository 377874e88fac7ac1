"""A quick check, which sums the joint density over fixed grids.

It does not search for a second peak, so it serves only to confirm a closed form. Where it cannot
vouch for its own accuracy, the thorough check takes over.
"""

import math
from contextlib import suppress
from functools import cached_property, partial, reduce
from itertools import pairwise, product

import mpmath
import numpy as np

from bayesdrill.notation.laws import Law
from bayesdrill.notation.tree import names_in
from bayesdrill.solver.numeric.factors import (
    log_density,
    log_likelihood,
    range_of,
    roots_of,
)
from bayesdrill.solver.numeric.functions import Array, Values, Weight, linear_root, value_of
from bayesdrill.solver.numeric.humps import Hump, UnsureError
from bayesdrill.solver.numeric.marginal import Marginal
from bayesdrill.solver.numeric.panels import Line, LogDensity, Total
from bayesdrill.solver.problem import Problem

_MOST_POINTS, _MOST_HUMPS = 5000, 8


def quick_marginal(problem: Problem, target: str) -> Marginal:
    smooth = [name for name, law in problem.unknowns.items() if not law.is_discrete]
    with suppress(UnsureError):
        if len(smooth) < 2:
            return _Humps(problem, target, *smooth) if smooth else _Table(problem, target)
    with suppress(UnsureError):
        if target in smooth and len(problem.unknowns) > 1:
            return _Nested(problem, target)
    return Marginal(problem, target)


class _Nested(Marginal):
    """The target is a hump, and the other unknowns are integrated out at each of its points."""

    def __init__(self, problem: Problem, target: str) -> None:
        super().__init__(problem, target)
        _ = self.evidence

    def _line(self, density: LogDensity, low: float, high: float, breaks: list[float]) -> Line:
        return Hump(density, low, high)

    def _expectation(self, weight: Weight) -> Total:
        with suppress(UnsureError):
            return super()._expectation(weight)
        return self._thorough.expectation(weight.source)

    @cached_property
    def _thorough(self) -> Marginal:
        return Marginal(self.problem, self.target)


class _Gridded(Marginal):
    _shift: float
    _mass: float

    def __init__(self, problem: Problem, target: str) -> None:
        super().__init__(problem, target)
        self._likelihoods = [log_likelihood(item) for item in problem.observed]

    @cached_property
    def evidence(self) -> mpmath.mpf:
        return mpmath.exp(self._shift) * self._mass

    def _expectation(self, weight: Weight) -> Total:
        with suppress(UnsureError):
            value, size = self._total(weight)
            if size < math.inf:
                return Total(value / self._mass, size / self._mass)
        return super()._expectation(weight)

    def _total(self, weight: Weight) -> tuple[float, float]:
        raise NotImplementedError

    def _log_joint(self, values: Values) -> Array:
        logs = [
            log_density(law, values[name], values) for name, law in self.problem.unknowns.items()
        ]
        return reduce(np.add, logs + [likelihood(values) for likelihood in self._likelihoods])


class _Table(_Gridded):
    def __init__(self, problem: Problem, target: str) -> None:
        super().__init__(problem, target)
        axes = [_values_of(law) for law in problem.unknowns.values()]
        if math.prod(map(len, axes)) > _MOST_POINTS:
            raise UnsureError
        self._values = {
            name: axis.reshape(-1, *[1] * place)
            for place, (name, axis) in enumerate(zip(problem.unknowns, axes, strict=True))
        }
        logs = self._log_joint(self._values)
        self._shift = float(logs.max())
        if not math.isfinite(self._shift):
            raise UnsureError
        self._cells = np.exp(logs - self._shift)
        self._mass = float(self._cells.sum())

    def _total(self, weight: Weight) -> tuple[float, float]:
        terms = self._cells * weight.at(self._values)
        return float(terms.sum()), float(np.abs(terms).sum())


class _Humps(_Gridded):
    """One hump in the smooth unknown for each choice of values for the others."""

    def __init__(self, problem: Problem, target: str, smooth: str) -> None:
        super().__init__(problem, target)
        self._smooth, law = smooth, problem.unknowns[smooth]
        axes = {name: _values_of(x) for name, x in problem.unknowns.items() if name != smooth}
        if law.components or math.prod(map(len, axes.values())) > _MOST_HUMPS:
            raise UnsureError
        self._humps: list[tuple[Values, Hump]] = []
        for choice in product(*axes.values()):
            others = dict(zip(axes, map(np.asarray, choice), strict=True))
            low, high = map(float, range_of(law, others))
            self._humps.append((others, Hump(partial(self._log_along, others), low, high)))
        self._shift = max(hump.shift for _, hump in self._humps)
        self._mass = sum(hump.mass * self._scale(hump) for _, hump in self._humps)

    @cached_property
    def table(self) -> tuple[Array, Array]:
        return (np.zeros(0), np.zeros(0)) if self._is_alone else super().table

    @cached_property
    def lines(self) -> list[tuple[Line, float]]:
        return [(self._humps[0][1], 1.0)] if self._is_alone else super().lines

    @property
    def _is_alone(self) -> bool:
        return len(self.problem.unknowns) == 1

    def _log_along(self, others: Values, x: Array) -> Array:
        return self._log_joint({**others, self._smooth: x})

    def _scale(self, hump: Hump) -> float:
        return math.exp(hump.shift - self._shift)

    def _total(self, weight: Weight) -> tuple[float, float]:
        value = size = 0.0
        for others, hump in self._humps:
            weights = weight.at({**others, self._smooth: hump.points})
            corners = sorted({x for x in self._corners(weight, others) if hump.low < x < hump.high})
            part, part_size = _stepwise(hump, weights, corners) if corners else hump.total(weights)
            value, size = value + part * self._scale(hump), size + part_size * self._scale(hump)
        return value, size

    def _corners(self, weight: Weight, others: Values) -> list[float]:
        corners: list[float] = []
        for kink in weight.kinks:
            line = linear_root(kink, self._smooth, others)
            corners += [float(line[0])] if line else roots_of(kink, self._smooth)
        return corners


def _stepwise(hump: Hump, weights: Array, corners: list[float]) -> tuple[float, float]:
    """For a weight that is level between its corners, as an event's or a linear loss's slope is."""
    points, weights = hump.points[hump.is_weighty], weights[hump.is_weighty]
    places = [0, *points.searchsorted(corners).tolist(), len(points)]
    shares = [0, *(hump.share_beyond(x, -1) for x in corners), 1]
    value = size = 0.0
    for (start, stop), (below, up_to) in zip(pairwise(places), pairwise(shares), strict=True):
        # Without the first point, which may lie on the corner itself.
        levels = weights[start + 1 : stop]
        if not len(levels) or (levels != levels[0]).any():
            raise UnsureError
        part = float(levels[0]) * (up_to - below)
        value, size = value + part, size + abs(part)
    return value * hump.mass, size * hump.mass


def _values_of(law: Law) -> Array:
    if law.atoms and not law.names:
        return np.array([value_of(value, {}) for value, _ in law.atoms])
    if law.family == "Bernoulli":
        return np.arange(2.0)
    if law.family == "Binomial" and not names_in(size := law.arguments[0][1]):
        return np.arange(min(float(value_of(size, {})), _MOST_POINTS) + 1)
    raise UnsureError
