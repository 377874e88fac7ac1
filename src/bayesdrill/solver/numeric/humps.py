"""A smooth density with one peak, held as masses on a fixed grid.

The grid is even on a scale that has no ends and widens away from the peak. There the trapezoid
rule converges geometrically, and so does the sinc series for an integral up to any point.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import special

from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.numeric.panels import Line, LogDensity

_SCAN = np.linspace(-24, 24, 97)
_WIDE_SCAN = np.sinh(_SCAN)
_ZOOM = np.linspace(0, 1, 65)
_STEP = 1 / 32
_PLACES = np.arange(-160, 161)
_OFFSETS, _LOG_WIDTHS = np.sinh(_STEP * _PLACES), np.log(_STEP * np.cosh(_STEP * _PLACES))
_TOLERANCE = 1e-10


class UnsureError(Exception):
    """The grid cannot vouch for this."""


class Hump(Line):
    """`masses` are those of `points`, over exp(`shift`)."""

    def __init__(self, log_density: LogDensity, low: float, high: float) -> None:
        self.log_density, self.low, self.high, self.corners = log_density, low, high, []
        if low == -math.inf and high < math.inf:
            raise UnsureError
        self._centre, self._scale = self._summit()
        self.points, logs = self._at(self._centre + self._scale * _OFFSETS)
        logs += _LOG_WIDTHS
        if not math.isfinite(top := float(logs.max())):
            raise UnsureError
        self.masses, self.shift = np.exp(logs - top), top + math.log(self._scale)
        self.mass = self.total(1.0)[0]

    def total(self, weights: Array | float) -> tuple[float, float]:
        """The weighted sum, and the sum of its terms' sizes."""
        terms = self.masses * weights
        value, size = float(terms.sum()), float(np.abs(terms).sum())
        doubt = abs(2 * terms[::2].sum() - value) + 100 * (abs(terms[0]) + abs(terms[-1]))
        if not doubt <= _TOLERANCE * size < math.inf:
            raise UnsureError
        return value, size

    def share_beyond(self, x: float, direction: int) -> float:
        if not self.low < x < self.high:
            return float((x <= self.low) == (direction > 0))
        u = x if self.low == -math.inf else math.log(x - self.low)
        u -= math.log(self.high - x) if self.high < math.inf else 0
        place = math.asinh((u - self._centre) / self._scale) / _STEP
        sines = special.sici(math.pi * (_PLACES - place))[0]
        return 0.5 + direction * float(sines @ self.masses) / (math.pi * self.mass)

    def landmarks(self, levels: Sequence[float]) -> list[float]:
        shares = (np.cumsum(self.masses) - self.masses / 2) / self.mass
        return list(np.interp(levels, shares, self.points).tolist())

    @cached_property
    def edges(self) -> Array:  # type: ignore[override]
        return np.asarray(self.points[self.masses > 1e-20])

    @cached_property
    def peaks(self) -> list[tuple[float, float]]:  # type: ignore[override]
        return [(float(self.edges[self.log_density(self.edges).argmax()]), self.width)]

    def _at(self, u: Array) -> tuple[Array, Array]:
        """The points, and the log density of u there."""
        if self.low == -math.inf:
            return u, self.log_density(u)
        if self.high == math.inf:
            x, log_slope = self.low + np.exp(u), u
        else:
            span = self.high - self.low
            x, log_slope = self.low + span * special.expit(u), 2 * special.log_expit(u) - u
            log_slope += math.log(span)
        return x, self.log_density(x) + log_slope

    def _summit(self) -> tuple[float, float]:
        """The peak in u, and its width."""
        scan = _WIDE_SCAN if self.low == -math.inf else _SCAN
        for _ in range(6):
            logs = self._at(scan)[1]
            best = min(max(int(logs.argmax()), 1), len(scan) - 2)
            near = slice(best - 1, best + 2)
            (a, b, c), (fa, fb, fc) = scan[near].tolist(), logs[near].tolist()
            if 0 < fb - min(fa, fc) < 10 and fb >= max(fa, fc):
                rise, fall = (fb - fa) / (b - a), (fb - fc) / (c - b)
                bend = 2 * (rise + fall) / (c - a)
                return (a + b) / 2 + rise / bend, bend**-0.5
            scan = a + (c - a) * _ZOOM
        raise UnsureError
