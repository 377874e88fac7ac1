"""The second route to a maximum-likelihood fit: it sees the likelihood, and no score equation."""

from collections.abc import Callable

import numpy as np
import scipy

from bayesdrill.solver.numeric.functions import Array

_STEP = 2e-3
_OFFSETS, _WEIGHTS = np.array([1, 2, 3]), np.array([45, -9, 1]) / 60


def maximise(log_likelihood: Callable[[Array], float], start: Array) -> Array:
    """The positive parameters that maximise the likelihood, refined by its numerical slopes."""

    def height(logs: Array) -> float:
        return log_likelihood(np.exp(logs))

    def slopes(logs: Array) -> Array:
        moves = _STEP * _OFFSETS[:, None, None] * np.eye(len(logs))
        rises = [[height(logs + move) - height(logs - move) for move in row] for row in moves]
        return np.asarray(_WEIGHTS @ np.array(rises) / _STEP)

    def depth(logs: Array) -> float:
        return -height(logs)

    first: np.ndarray[tuple[int], np.dtype[np.float64]] = np.log(start).ravel()
    rough = scipy.optimize.minimize(depth, first, method="Nelder-Mead").x
    return np.asarray(
        np.exp(scipy.optimize.root(slopes, rough, options={"eps": 1e-8, "xtol": 1e-12}).x)
    )
