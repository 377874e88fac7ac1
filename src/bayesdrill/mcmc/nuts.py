"""The No-U-Turn sampler: Hoffman and Gelman (2014), choosing along the path by its weights."""

import math
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from numpy.random import Generator

from bayesdrill.mcmc.adaptation import Tuner
from bayesdrill.mcmc.steps import Step
from bayesdrill.mcmc.target import Target
from bayesdrill.solver.numeric.functions import Array

MOST_DOUBLINGS = 10
DIVERGENT_ERROR = 1000


class Point(NamedTuple):
    position: Array
    height: float
    gradient: Array
    momentum: Array
    force: Array
    """The gradient after the stretch, which is what changes the momentum."""


class Path(NamedTuple):
    first: Point
    last: Point
    choice: Point
    log_weight: float
    momentum: Array
    """Summed along it."""


def nuts(
    target: Target, start: Array, rng: Generator, warmup: int, acceptance: float = 0.9
) -> Iterator[Step]:
    """`acceptance` is what warm-up aims for. A higher one means smaller steps."""
    function, position = target.gradient_function(), target.scales.free(start)
    height, gradient = function(position)
    tuner = Tuner(gradient, warmup, acceptance)
    for iteration in count():
        trajectory = Trajectory(function, tuner.stretch, rng)
        step = tuner.step * rng.uniform(0.9, 1.1)
        position, height, gradient, *_ = trajectory.explore(position, height, gradient, step)
        yield Step(target.scales.bound(position)[0], divergent=trajectory.divergent)
        if iteration < warmup:
            tuner.learn(position, gradient, trajectory.accepted / trajectory.length)


class Trajectory:
    """One iteration: a path that doubles in length, either way in time, until it turns back."""

    def __init__(
        self, function: Callable[[Array], tuple[float, Array]], stretch: Array, rng: Generator
    ) -> None:
        self._function, self._rng = function, rng
        self._velocity, self._force = (
            x.dot if x.ndim == 2 else x.__mul__ for x in (stretch, stretch.T)
        )
        self.divergent, self.length, self.accepted = False, 0, 0.0

    def explore(self, position: Array, height: float, gradient: Array, step: float) -> Point:
        momentum = self._rng.standard_normal(len(position))
        start = Point(position, height, gradient, momentum, self._force(gradient))
        self._energy = momentum.dot(momentum) / 2 - height
        path = Path(start, start, start, 0, momentum)
        for depth in range(MOST_DOUBLINGS):
            if self._rng.random() < 0.5:
                path, step = Path(path.last, path.first, *path[2:]), -step
            more = self._extend(path.last, step, depth)
            if more is None:
                break
            # The newer half is favoured, which moves the chain further.
            path = self._join(path, more, more.log_weight - path.log_weight)
            if _has_turned(path):
                break
        return path.choice

    def _extend(self, edge: Point, step: float, depth: int) -> Path | None:
        """2^depth leapfrog steps. None if they diverge or turn back, so that none may be chosen."""
        if depth == 0:
            return self._leapfrog(edge, step)
        near = self._extend(edge, step, depth - 1)
        far = near and self._extend(near.last, step, depth - 1)
        if not (near and far):
            return None
        path = self._join(near, far, far.log_weight - _log_sum(near.log_weight, far.log_weight))
        return None if _has_turned(path) else path

    def _leapfrog(self, edge: Point, step: float) -> Path | None:
        momentum = edge.momentum + step / 2 * edge.force
        position = edge.position + step * self._velocity(momentum)
        height, gradient = self._function(position)
        force = self._force(gradient)
        momentum += step / 2 * force
        error = float(momentum.dot(momentum) / 2 - height - self._energy)
        self.length += 1
        if not -math.inf < error < DIVERGENT_ERROR:
            self.divergent = True
            return None
        self.accepted += math.exp(min(0, -error))
        point = Point(position, height, gradient, momentum, force)
        return Path(point, point, point, -error, momentum)

    def _join(self, near: Path, far: Path, log_chance_of_far: float) -> Path:
        choice = (
            far.choice if self._rng.random() < math.exp(min(0, log_chance_of_far)) else near.choice
        )
        weight = _log_sum(near.log_weight, far.log_weight)
        return Path(near.first, far.last, choice, weight, near.momentum + far.momentum)


def _has_turned(path: Path) -> bool:
    return bool(
        min(path.momentum.dot(path.first.momentum), path.momentum.dot(path.last.momentum)) <= 0
    )


def _log_sum(a: float, b: float) -> float:
    return max(a, b) + math.log1p(math.exp(-abs(a - b)))
