"""Finding a minimum as the root of a slope, which fixes it far more sharply than its height."""

from collections.abc import Callable

from scipy.optimize import brentq

from bayesdrill.solver.problem import ModelError


def root(function: Callable[[float], float], low: float, high: float) -> float:
    return float(brentq(function, low, high, xtol=1e-13 * (high - low), rtol=1e-13, maxiter=500))


def rising_root(slope: Callable[[float], float], start: float, step: float) -> float:
    """Where a rising function crosses zero, walking downhill from `start` in growing steps."""
    direction = -1 if slope(start) > 0 else 1
    for _ in range(60):
        end = start + direction * step
        if direction * slope(end) >= 0:
            return root(slope, min(start, end), max(start, end))
        start, step = end, 2 * step
    raise ModelError("The expected loss has no minimum.")
