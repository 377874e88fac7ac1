"""Root finding. A minimum is found as the root of a slope, which locates it most precisely."""

import math
from collections.abc import Callable

import numpy as np

from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.problem import ModelError

_MOST_STEPS = 1200


def root(function: Callable[[float], float], low: float, high: float, within: float = 0) -> float:
    """The root between two ends of opposite sign, by Chandrupatla's method (1997).

    The derivation uses SciPy's root finder, which takes longer to import than a sheet to solve.
    """
    within = within or 1e-15 * min(high - low, max(abs(low), abs(high)))
    a, b, step = float(low), float(high), 0.5
    at_a, at_b = float(function(a)), float(function(b))
    for _ in range(_MOST_STEPS):
        if not (at_a <= 0 <= at_b or at_b <= 0 <= at_a):
            break
        best, at_best = (a, at_a) if abs(at_a) < abs(at_b) else (b, at_b)
        if at_best == 0 or abs(b - a) <= (tolerance := within + 1e-14 * abs(best)):
            return best
        least = tolerance / abs(b - a) / 2
        x = a + min(max(step, least), 1 - least) * (b - a)
        if ((at_x := float(function(x))) > 0) != (at_a > 0):
            a, at_a, b, at_b = b, at_b, a, at_a
        c, at_c, a, at_a = a, at_a, x, at_x
        # A parabola through the three points is trusted only if it is monotone. Otherwise, bisect.
        along, up, step = (a - b) / (c - b), (at_a - at_b) / (at_c - at_b), 0.5
        if up * up < along and (1 - up) * (1 - up) < 1 - along:
            step = at_a / (at_b - at_a) * (at_c / (at_b - at_c))
            step += (c - a) / (b - a) * (at_a / (at_c - at_a)) * (at_b / (at_c - at_b))
    raise ValueError(f"No root was found between {low} and {high}.")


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
            return root(slope, low, high, within=1e-12 * step)
        start, step = (start, step / 2) if math.isnan(there) else (end, 2 * step)
    raise ModelError("The expected loss has no minimum.")
