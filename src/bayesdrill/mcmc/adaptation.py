"""Warm-up for NUTS: a step size by dual averaging, and a stretch that makes the posterior round.

The chains share both, so that their paths are about equally long and none waits for another.
"""

import math

import numpy as np

from bayesdrill.solver.numeric.functions import Array

_FIRST_WINDOW = 10
_DRAWS_PER_UNKNOWN_FOR_MATRIX = 5


class Preconditioner:
    """A root of the inverse mass matrix: a row of scales for each chain, or one matrix for all."""

    def __init__(self, root: Array, is_matrix: bool = False) -> None:
        self.velocity = root.T.copy().__rmatmul__ if is_matrix else root.__mul__
        self.force = root.__rmatmul__ if is_matrix else root.__mul__


class Tuner:
    """The stretch is refitted after windows that double. The last sixth tunes the step alone.

    It is a scale for each unknown, or a matrix once there are draws enough to see correlations.
    """

    _count: int
    _shortfall: float
    _anchor: float
    _average: float

    def __init__(self, gradient: Array, warmup: int, acceptance: float) -> None:
        self._left, self._settling, self._wanted = warmup, warmup // 6, acceptance
        self._window, self._positions, self._gradients = _FIRST_WINDOW, list[Array](), list[Array]()
        self._scales = 1 / np.sqrt(np.clip(np.abs(gradient), 1e-6, None))
        self.stretch = Preconditioner(self._scales)
        self._restart(0.25)

    def learn(self, position: Array, gradient: Array, accepted: float) -> None:
        self._left -= 1
        self._count += 1
        self._shortfall += (self._wanted - accepted - self._shortfall) / (self._count + 10)
        log_step = self._anchor - 20 * math.sqrt(self._count) * self._shortfall
        self._average += (log_step - self._average) * self._count**-0.75
        self.step = math.exp(min(log_step if self._left else self._average, 100))
        self._positions.append(position)
        self._gradients.append(gradient)
        seen = len(self._positions)
        is_full = seen >= self._window and self._left > self._settling + self._window
        if is_full or (self._left == self._settling and seen >= _FIRST_WINDOW):
            self._refit(_within_chains(self._positions), _within_chains(self._gradients))

    def _refit(self, positions: Array, gradients: Array) -> None:
        # For a normal, the sd of the draws over that of the gradients is exactly the variance,
        # even before the chain has covered the distribution.
        fitted = np.sqrt(positions.std(0) / gradients.std(0))
        is_usable = (fitted > 1e-100) & (fitted < 1e100)
        spread = np.where(is_usable, fitted, positions.std(0))
        self._scales = np.where(spread > 0, spread, self._scales)
        self.stretch = Preconditioner(self._scales)
        if is_usable.all() and 1 < len(fitted) <= len(positions) / _DRAWS_PER_UNKNOWN_FOR_MATRIX:
            root = fitted[:, None] * _rounding(positions / fitted, gradients * fitted)
            self.stretch = Preconditioner(root, is_matrix=True)
        self._window, self._positions, self._gradients = 2 * self._window, [], []
        self._restart(max(math.exp(self._average), 0.01) if self._count > 20 else 0.25)

    def _restart(self, step: float) -> None:
        self.step, self._anchor = step, math.log(2 * step)
        self._count, self._shortfall, self._average = 0, 0.0, math.log(step)


def _within_chains(window: list[Array]) -> Array:
    """Each chain's rows less their own mean, since the chains may lie in different modes."""
    stacked = np.array(window)
    return np.asarray(stacked - stacked.mean(0)).reshape(-1, stacked.shape[-1])


def _rounding(positions: Array, gradients: Array) -> Array:
    """The same estimate for matrices: a root of the S for which S cov(gradients) S = cov(draws)."""
    root, inverse_root = (_power(np.cov(gradients.T), power) for power in (0.5, -0.5))
    middle = _power(root @ np.cov(positions.T) @ root, 0.5)
    variances, directions = np.linalg.eigh(inverse_root @ middle @ inverse_root)
    # A direction that is nearly round already is left alone, since its estimate is mostly noise.
    variances = np.where((variances > 0.5) & (variances < 2), 1, np.abs(variances))
    return np.asarray(directions * np.sqrt(variances))


def _power(matrix: Array, power: float) -> Array:
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray(vectors * np.maximum(values, 1e-10 * values[-1]) ** power @ vectors.T)
