"""Sums over one discrete variable."""

from collections.abc import Sequence

import mpmath
import numpy as np

from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.numeric.panels import Integral, Integrand, LogDensity, power_tail
from bayesdrill.solver.problem import ModelError, TooHardError

_ALL_UP_TO = 2000


class PointMasses:
    """Unnormalised masses at given values. If `endless`, a thin tail follows the last value."""

    def __init__(self, log_density: LogDensity, values: Array, endless: bool = False) -> None:
        self.log_density, self.values, self._endless = log_density, values, endless
        self.logs = log_density(values)

    def integral(self, integrand: Integrand | None, corners: Sequence[float] = ()) -> Integral:
        # An event may lie wholly in a tail that is negligible for the density itself.
        values = self._with_neighbours(corners)
        signed = integrand(values) if integrand else (np.ones(()), self.logs)
        signs, logs = np.broadcast_arrays(*signed)
        if not (logs < np.inf).all():
            raise ModelError("The expression has no finite value at one of the possible values.")
        shift = float(logs.max(initial=-1e300))
        terms = np.where(logs > -np.inf, signs * np.exp(logs - shift), 0)
        if self._endless:
            last = np.searchsorted(values, self.values[-1] // np.array([1, 2, 4, 8]))
            tail, doubt = power_tail(values[last], logs[last], shift)
            if doubt > 2e-8 * np.abs(terms).sum():
                raise TooHardError("The tail of this count is too long for the check to sum.")
            terms = np.append(terms, signs[last[0]] * tail - terms[last[0]] / 2 if tail else 0)
        scale = mpmath.exp(shift)
        return Integral(scale * float(terms.sum()), scale * float(np.abs(terms).sum()))

    def _with_neighbours(self, corners: Sequence[float]) -> Array:
        return self.values


class CountMasses(PointMasses):
    """The masses at those whole numbers from low to high where they are not negligible."""

    def __init__(self, log_density: LogDensity, low: float, high: float, most: int) -> None:
        self._low, self._high = low, high = np.ceil(low - 1e-9), np.floor(high + 1e-9)
        start, stop, endless = low, high, False
        if high - low > _ALL_UP_TO:
            peak, width = _peak(log_density, low, high), 64
            while True:
                start, stop = max(low, peak - width), min(high, peak + width)
                top, *edges = log_density(np.array([peak, start, stop]))
                open_below = start > low and edges[0] > top - 90
                endless = stop < high and edges[1] > top - 90
                if not (open_below or endless) or width > most:
                    break
                width *= 2
            if open_below or (endless and (np.isfinite(high) or start > stop / 8)):
                raise TooHardError("This count has too many likely values for the check to sum.")
        super().__init__(log_density, np.arange(start + 0.0, stop + 1), bool(endless))

    def _with_neighbours(self, corners: Sequence[float]) -> Array:
        outside = [x for x in corners if not self.values[0] + 200 < x < self.values[-1] - 200]
        if self._endless or not outside:
            return self.values
        near = [np.round(x) + np.arange(-_ALL_UP_TO, _ALL_UP_TO) for x in outside]
        values = np.unique(np.concatenate([self.values, *near]))
        return np.extract((self._low <= values) & (values <= self._high), values)


def _peak(log_density: LogDensity, low: float, high: float) -> float:
    grid = np.unique(np.round(low - 1 + np.geomspace(1, min(high - low + 1, 1e12), 120)))
    while True:
        best = int(log_density(grid).argmax())
        left, right = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
        if right - left <= 2:
            return float(grid[best])
        grid = np.unique(np.round(np.linspace(left, right, 17)))
