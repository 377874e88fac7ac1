"""A smooth density with one peak, held as masses on a fixed grid.

The grid is even on a scale that has no ends and widens away from the peak. There the trapezoid
rule converges geometrically, and so does the sinc series for an integral up to any point.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import mpmath
import numpy as np
from numpy.typing import NDArray
from scipy import special

from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.numeric.panels import Integrand, Line, LogDensity, Total
from bayesdrill.solver.problem import TooHardError

_SCAN = np.linspace(-24, 24, 97)
_WIDE_SCAN = np.sinh(_SCAN)
_ZOOM = np.linspace(0, 1, 65)
_STEP = 1 / 32
# Out to 70 widths from the peak; or, for a heavy tail, to ten million.
_REACHES = [
    (places, np.sinh(_STEP * places), np.log(_STEP * np.cosh(_STEP * places)))
    for places in (np.arange(-160.0, 161), np.arange(-540.0, 541))
]
_STENCIL = np.arange(-2, 3)
_TOLERANCE = 1e-10


class UnsureError(TooHardError):
    """The grid cannot vouch for this."""


class Hump(Line):
    """`masses` are those of `points`, over exp(`shift`)."""

    def __init__(self, log_density: LogDensity, low: float, high: float) -> None:
        self.log_density, self.low, self.high, self.corners = log_density, low, high, []
        if low == -math.inf and high < math.inf:
            raise UnsureError
        self._centre, self._scale = self._summit()
        for places, offsets, log_widths in _REACHES:
            self.points, log_slopes = self._unstretched(self._centre + self._scale * offsets)
            self._log_widths = log_widths + (log_slopes + math.log(self._scale))
            logs = log_density(self.points) + self._log_widths
            if not math.isfinite(top := float(logs.max())):
                raise UnsureError
            self._places, self.masses = places, np.exp(logs - top)
            if self.masses[0] + self.masses[-1] < 1e-22:
                break
        self.shift = top
        self.mass = self._sum(self.masses)[0]

    def total(self, weights: Array) -> tuple[float, float]:
        """The weighted sum, and the sum of its terms' sizes."""
        return self._sum(np.where(self.masses > 0, self.masses * weights, 0))

    def _sum(self, terms: Array) -> tuple[float, float]:
        value, size = float(terms.sum()), float(np.abs(terms).sum())
        doubt = abs(2 * terms[::2].sum() - value) + 100 * (abs(terms[0]) + abs(terms[-1]))
        if not doubt <= _TOLERANCE * size < math.inf:
            raise UnsureError
        return value, size

    def integral(self, integrand: Integrand | None, corners: Sequence[float] = ()) -> Total:
        if any(self.low < x < self.high for x in corners):
            raise UnsureError
        value = size = self.mass
        if integrand:
            signs, logs = integrand(self.points)
            value, size = self._sum(signs * np.exp(logs + self._log_widths - self.shift))
        scale = mpmath.exp(self.shift)
        return Total(scale * value, scale * size)

    def share_beyond(self, x: float, direction: int) -> float:
        if not self.low < x < self.high:
            return float((x <= self.low) == (direction > 0))
        u = x if self.low == -math.inf else math.log(x - self.low)
        u -= math.log(self.high - x) if self.high < math.inf else 0
        return 0.5 - direction * self._past_half(
            math.asinh((u - self._centre) / self._scale) / _STEP
        )

    def quantile(self, level: float) -> float:
        """By Newton's method, from between the two nearest points."""
        place = float(np.interp(level, self._shares, self._places))
        for _ in range(6):
            slope = float(np.interp(place, self._places, self.masses)) / self.mass
            move = (level - 0.5 - self._past_half(place)) / slope
            place += move
            if abs(move) < 1e-9:
                break
        return float(self._unstretched(self._centre + self._scale * np.sinh(_STEP * place))[0])

    def mode(self) -> float:
        """By Newton's method, from the highest point."""
        top = int(self.log_density(self.edges).argmax())
        if not 0 < top < len(self.edges) - 1:
            raise UnsureError
        x, step = float(self.edges[top]), float(self.edges[top + 1] - self.edges[top - 1]) / 50
        for _ in range(6):
            a, b, c, d, e = self.log_density(x + step * _STENCIL).tolist()
            if not (bend := 16 * (b + d) - (a + e) - 30 * c) < 0:
                raise UnsureError
            move = (a - e + 8 * (d - b)) / bend
            x -= step * move
            if abs(move) < 1e-3:
                break
        return x

    def distance_from(self, log_heights: Array) -> float:
        """The area between it and a proper density, whose logs at `points` are given."""
        others = np.exp(log_heights + self._log_widths)
        return float(np.abs(np.where(others < np.inf, others, 0) - self.masses / self.mass).sum())

    def landmarks(self, levels: Sequence[float]) -> list[float]:
        return list(np.interp(levels, self._shares, self.points).tolist())

    @cached_property
    def is_weighty(self) -> NDArray[np.bool_]:
        """For each point. The others may lie so near an end that they round to it."""
        return self.masses > 1e-10

    @cached_property
    def edges(self) -> Array:  # type: ignore[override]
        return self.points[self.is_weighty]

    @cached_property
    def peaks(self) -> list[tuple[float, float]]:  # type: ignore[override]
        return [(float(self.edges[self.log_density(self.edges).argmax()]), self.width)]

    @cached_property
    def _shares(self) -> Array:
        """Roughly, the share below each point."""
        return np.asarray((np.cumsum(self.masses) - self.masses / 2) / self.mass)

    def _past_half(self, place: float) -> float:
        """The share below a place on the grid, less a half."""
        sines = special.sici(math.pi * (place - self._places))[0]
        return float(sines @ self.masses) / (math.pi * self.mass)

    def _unstretched(self, u: Array) -> tuple[Array, Array | float]:
        if self.low == -math.inf:
            return u, 0.0
        if self.high == math.inf:
            return self.low + np.exp(u), u
        span = self.high - self.low
        return self.low + span * special.expit(u), 2 * special.log_expit(u) - u + math.log(span)

    def _summit(self) -> tuple[float, float]:
        """The peak in u, and its width."""
        scan = _WIDE_SCAN if self.low == -math.inf else _SCAN
        for _ in range(6):
            x, log_slopes = self._unstretched(scan)
            logs = self.log_density(x) + log_slopes
            best = min(max(int(logs.argmax()), 1), len(scan) - 2)
            near = slice(best - 1, best + 2)
            (a, b, c), (fa, fb, fc) = scan[near].tolist(), logs[near].tolist()
            if 0 < fb - min(fa, fc) < 10 and fb >= max(fa, fc):
                rise, fall = (fb - fa) / (b - a), (fb - fc) / (c - b)
                bend = 2 * (rise + fall) / (c - a)
                return (a + b) / 2 + rise / bend, bend**-0.5
            scan = a + (c - a) * _ZOOM
        raise UnsureError
