"""Root finding. A minimum is found as the root of a slope, which locates it most precisely."""

import math
from collections.abc import Callable

import numpy as np
import scipy

from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.problem import ModelError


def root(function: Callable[[float], float], low: float, high: float) -> float:
    tolerance = 1e-15 * min(high - low, max(abs(low), abs(high)))
    return float(
        scipy.optimize.brentq(function, low, high, xtol=tolerance, rtol=1e-14, maxiter=500)
    )


def sign_changes(function: Callable[[Array], Array], grid: Array) -> list[float]:
    """The roots that a sorted grid brackets or hits."""
    signs = np.sign(function(grid)) + np.zeros_like(grid)

    def at(x: float) -> float:
        return float(np.clip(function(np.array([x])).item(), -1e300, 1e300))

    crossings = np.flatnonzero(signs[:-1] * signs[1:] < 0)
    hits = np.flatnonzero((signs[1:-1] == 0) & (signs[:-2] * signs[2:] < 0)) + 1
    return sorted([*(root(at, grid[k], grid[k + 1]) for k in crossings), *grid[hits].tolist()])


def rising_root(slope: Callable[[float], float], start: float, step: float) -> float:
    """The root of a rising function, found by walking from `start` in growing steps.

    Where the function is NaN, the walk takes a shorter step.
    """
    direction = -1 if slope(start) > 0 else 1
    for _ in range(60):
        end = start + direction * step
        there = direction * slope(end)
        if there >= 0:
            low, high = sorted((start, end))
            return float(
                scipy.optimize.brentq(slope, low, high, xtol=1e-12 * step, rtol=1e-13, maxiter=200)
            )
        start, step = (start, step / 2) if math.isnan(there) else (end, 2 * step)
    raise ModelError("The expected loss has no minimum.")
