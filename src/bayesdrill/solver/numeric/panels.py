"""Integrals over one variable, however narrow, distant or skewed the density is.

A plain adaptive rule misses such peaks. So the support is scanned for maxima, and cut into panels
that widen geometrically away from each peak, corner and end. Gauss-Legendre rules of two orders
then refine each panel, and a power law stands for what lies beyond the last.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import mpmath
import numpy as np
from numpy.polynomial.legendre import leggauss
from scipy.special import hyp1f1

from bayesdrill.solver.numeric.functions import Array, Signed
from bayesdrill.solver.problem import InfiniteError, ModelError

LogDensity = Callable[[Array], Array]
Integrand = Callable[[Array], Signed]

_COARSE, _FINE = leggauss(10), leggauss(20)
_NODES = np.concatenate([_COARSE[0], _FINE[0]])
_EIGHTHS = np.arange(8) / 8
_TOLERANCE = 2e-10
_NEGLIGIBLE = 45
_CLOSEST = 1e-10  # how near a non-zero point, relatively, floats still resolve the gap
_MOST_PEAKS, _MOST_PANELS, _CROWD = 60, 3000, 16


@dataclass(frozen=True)
class Integral:
    """The integrals of a function and of its absolute value, which may be too large for floats."""

    value: mpmath.mpf
    size: mpmath.mpf

    def __add__(self, other: "Integral") -> "Integral":
        return Integral(self.value + other.value, self.size + other.size)


@dataclass(frozen=True)
class _Panels:
    """Panels' integrals and the two tails, all divided by exp(shift)."""

    starts: Array
    stops: Array
    masses: Array
    tails: tuple[float, float]
    shift: float


def steps_from(centre: float, first: float, last: float) -> Array:
    """Distances in a ratio of 4, from about `first` to `last`, that floats can resolve."""
    first = max(first, abs(centre) * _CLOSEST)
    return last / 4.0 ** np.arange(max(np.log(last / first) // np.log(4), 0), -1, -1)


def around(centre: float, first: float, last: float) -> Array:
    steps = steps_from(centre, first, last)
    return np.concatenate([centre - steps, [centre], centre + steps])


def power_tail(distances: Array, logs: Array, shift: float) -> tuple[float, float]:
    """The integral beyond the first of four points, and how far it may be out.

    With u shrinking to zero along the tail, the integrand is taken as u^rate exp(bend u) du/u.
    A tail that does not shrink diverges, which quadrature alone would never report.
    """
    if logs[0] + math.log(distances[0]) - shift < -300 or not np.isfinite(logs).all():
        return 0.0, 0.0
    masses = logs + np.log(distances) - shift
    u = (distances / distances[0]) ** np.sign(distances[1] - distances[0])
    steps = np.log(u[1:] / u[:-1])
    slopes, spans = (masses[1:] - masses[:-1]) / steps, (u[1:] - u[:-1]) / steps
    bends = (slopes[1:] - slopes[:-1]) / (spans[1:] - spans[:-1])
    rates = slopes[:-1] - bends * spans[:-1]
    if max(slopes[0], rates[0]) < 1e-5:
        raise InfiniteError
    rates = np.maximum(rates, 1e-5)
    near, far = np.exp(masses[0]) * hyp1f1(1, rates + 1, -bends.clip(-50, 50)) / rates
    return float(near), float(abs(near - far))


class ContinuousDensity:
    """An unnormalised density on an interval, scanned at distances from 1/`reach` to `reach`."""

    def __init__(
        self,
        log_density: LogDensity,
        low: float,
        high: float,
        landmarks: Sequence[float] = (),
        corners: Sequence[float] = (),
        reach: float = 1e100,
    ) -> None:
        self.log_density, self.low, self.high = log_density, low, high
        self.corners = [x for x in corners if low < x < high]
        ends = [end for end in (low, high) if np.isfinite(end)]
        self._frame = frame = _frame(low, high, reach)
        if len(frame) < 8:
            raise ModelError("The distribution's range is too narrow for floating point.")
        scan: list[Array | Sequence[float]]
        scan = [frame, np.linspace(low, high, 33) if len(ends) == 2 else [], self.corners]
        scan += [around(x, 1e-6 * abs(x), 2 * abs(x)) for x in landmarks if x and reach > 1e30]
        self.peaks = _peaks(log_density, self._inside(*scan, landmarks))
        self._top = log_density(np.array([x for x, _ in self.peaks])).max(initial=-np.inf)
        # Over the whole line, the grid round zero only helps the scan.
        edges: list[Array | Sequence[float]]
        edges = [frame if ends else frame[np.abs(frame) > 1e-2 * self._least_width], self.corners]
        edges += [around(x, width, 1e4 * (abs(x) + width)) for x, width in self.peaks]
        self.edges = self._inside(*edges)

    def integral(self, integrand: Integrand | None, corners: Sequence[float] = ()) -> Integral:
        """The integral of the density, or of an integrand that has the density as a factor."""
        pieces = self._integrate(integrand, corners) if integrand else self._own
        masses, scale = np.concatenate([pieces.masses, pieces.tails]), mpmath.exp(pieces.shift)
        return Integral(scale * float(masses.sum()), scale * float(np.abs(masses).sum()))

    def tail_probability(self, x: float, direction: int) -> float:
        """The probability above x, or below x if the direction is -1."""
        own = self._own
        if not self.low < x < self.high:
            return float((x <= self.low) == (direction > 0))
        beyond = own.starts >= x if direction > 0 else own.stops <= x
        mass = own.masses[beyond].sum() + own.tails[direction > 0]
        for index in np.flatnonzero((own.starts < x) & (x < own.stops)):
            half = ((own.stops if direction > 0 else own.starts)[index] - x) / 2
            heights = np.exp(self.log_density(x + half * (1 + _FINE[0])) - own.shift)
            mass += abs(half) * heights @ _FINE[1]
        return float(mass / (own.masses.sum() + sum(own.tails)))

    def troughs(self) -> list[float]:
        if len(self.peaks) < 2:
            return []
        return [
            x
            for x, _ in _peaks(
                lambda x: -100 * np.maximum(self.log_density(x), self._top - 1e3), self.edges
            )
        ]

    def landmarks(self, levels: Sequence[float]) -> list[float]:
        """Rough quantiles, which need no further evaluation of the density."""
        own = self._own
        order = np.argsort(own.starts)
        masses = own.masses[order]
        shares = np.append(0, np.cumsum(masses)) / masses.sum()
        index = np.clip(np.searchsorted(shares, levels) - 1, 0, len(masses) - 1)
        part = (levels - shares[index]) / (shares[index + 1] - shares[index])
        starts, stops = own.starts[order][index], own.stops[order][index]
        return [float(x) for x in starts + part * (stops - starts)]

    def lumps(self, total: float) -> tuple[Array, Array]:
        """The points of the quadrature rule and the two ends, each with its share of a total."""
        own = self._own
        half = (own.stops - own.starts)[:, None] / 2
        x = (own.starts[:, None] + half * (1 + _FINE[0])).ravel()
        masses = np.exp(self.log_density(x) - own.shift) * (half * _FINE[1]).ravel()
        masses = np.append(masses, own.tails)
        return np.append(x, self.edges[[0, -1]]), total * masses / masses.sum()

    @cached_property
    def width(self) -> float:
        lower, upper = self.landmarks([0.25, 0.75])
        return upper - lower

    @property
    def _least_width(self) -> float:
        return min((max(width, abs(x)) for x, width in self.peaks), default=1)

    @cached_property
    def _own(self) -> _Panels:
        return self._integrate(lambda x: (np.ones(()), self.log_density(x)), ())

    def _inside(self, *grids: Array | Sequence[float]) -> Array:
        points = np.unique(np.concatenate([np.asarray(grid, float) for grid in grids]))
        return points[
            points.searchsorted(self._frame[0]) : points.searchsorted(self._frame[-1], "right")
        ]

    def _integrate(self, integrand: Integrand, corners: Sequence[float]) -> _Panels:
        width = min((width for _, width in self.peaks), default=1)
        extra = [around(x, 1e-3 * width, abs(x) + width) for x in corners]
        edges = self._inside(self.edges, *extra) if extra else self.edges
        probes = self._probes(edges)
        signs, logs = integrand(probes)
        best = np.fmax(logs, -np.inf).argmax()
        if not corners and self.log_density(probes)[best] < self._top - 30:
            # A steep weight has moved the peak to where the panels are coarse.
            moved = _peaks(lambda x: integrand(x)[1], edges)
            edges = self._inside(edges, *(around(x, width, abs(x)) for x, width in moved if x))
            signs, logs = integrand(self._probes(edges))
        ends = signs[-8:] if signs.ndim else signs, logs[-8:]
        if np.isnan(logs).any():
            raise ModelError("The expression has no real value over part of the distribution.")
        # A pole that an edge hits exactly says nothing about the mass beside it.
        logs = np.where(logs == np.inf, -np.inf, logs)
        count = len(edges)
        sizes = np.maximum(np.maximum(logs[: count - 1], logs[1:count]), logs[count:-8])
        sizes += np.log(np.diff(edges))
        if sizes.max() == -np.inf:
            return _Panels(edges[:0], edges[:0], edges[:0], (0, 0), 0)
        kept = sizes >= sizes.max() - _NEGLIGIBLE
        self._tails(*ends, float(sizes.max()))
        starts, stops, masses, shift = _refine(integrand, edges[:-1][kept], edges[1:][kept])
        (below, doubt), (above, more_doubt) = self._tails(*ends, shift)
        if doubt + more_doubt > 2e-8 * (np.abs(masses).sum() + abs(below) + abs(above)):
            raise ModelError("A tail shrinks too slowly to tell whether this is finite.")
        return _Panels(starts, stops, masses, (below, above), shift)

    def _probes(self, edges: Array) -> Array:
        """The edges, the middles of the panels, and then four points at each end."""
        return np.concatenate([edges, (edges[:-1] + edges[1:]) / 2, self._end_points])

    @cached_property
    def _end_points(self) -> Array:
        return np.concatenate([self._frame[:4], self._frame[:-5:-1]])

    def _tails(self, signs: Array, logs: Array, shift: float) -> list[tuple[float, float]]:
        tails = []
        for end, first in ((self.low, 0), (self.high, 4)):
            distances = np.abs(
                self._end_points[first : first + 4] - (end if math.isfinite(end) else 0)
            )
            mass, doubt = power_tail(distances, logs[first : first + 4], shift)
            tails.append(
                (float((signs[first] if signs.ndim else signs) * mass) if mass else 0.0, doubt)
            )
        return tails


@lru_cache(maxsize=64)
def _frame(low: float, high: float, reach: float) -> Array:
    """Points that close in on each end, or else on zero and both infinities."""
    ends = [end for end in (low, high) if np.isfinite(end)]
    span = (high - low) / 2 if len(ends) == 2 else reach
    frame = np.unique(np.concatenate([around(end, 1 / reach, span) for end in ends or [0.0]]))
    return np.extract((low < frame) & (frame < high), frame)


def _peaks(log_density: LogDensity, scan: Array) -> list[tuple[float, float]]:
    """Each inner maximum, with a width over which the density changes little."""
    # Two points that differ only by rounding would seem to be a level top.
    scan = scan[np.append(True, np.diff(scan) > _CLOSEST / 10 * np.abs(scan[1:]))]
    heights = log_density(scan)
    middle, lower = heights[1:-1], np.minimum(heights[:-2], heights[2:])
    # The scan crowds round a landmark, so a peak there stands out only from farther points.
    padded = np.concatenate([np.full(_CROWD, np.inf), middle, np.full(_CROWD, np.inf)])
    lower = np.minimum(lower, np.maximum(padded[: -2 * _CROWD], padded[2 * _CROWD :]))
    stands_out = middle - lower > 1e-9 * (1 + np.abs(middle))
    found = np.flatnonzero((heights[:-2] <= middle) & (middle >= heights[2:]) & stands_out) + 1
    found = np.append(found, np.clip(heights.argmax(), 1, len(scan) - 2))
    found = np.unique(found[np.argsort(-heights[found])[:_MOST_PEAKS]])
    grids = np.stack([scan[found - 1], scan[found], scan[found + 1]], 1)
    peaks: list[tuple[float, float]] = []
    for _ in range(40):
        halves = grids[:, :2, None] + np.diff(grids)[..., None] * _EIGHTHS
        fine = np.concatenate([halves.reshape(-1, 16), grids[:, 2:]], 1)
        levels = log_density(fine.ravel()).reshape(fine.shape)
        near = np.clip(levels.argmax(1), 1, 15)[:, None] + np.arange(-1, 2)
        rows = np.arange(len(fine))[:, None]
        grids, levels = fine[rows, near], levels[rows, near]
        widths = grids[:, 2] - grids[:, 0]
        settled = ~(np.ptp(levels, axis=1) > 0.2) | (widths < _CLOSEST * np.abs(grids[:, 1]))
        peaks += zip(grids[settled, 1].tolist(), widths[settled].tolist(), strict=True)
        if not len(grids := grids[~settled]):
            break
    return peaks


def _refine(integrand: Integrand, starts: Array, stops: Array) -> tuple[Array, Array, Array, float]:
    done = np.zeros((3, 0))
    shift = -np.inf
    for _ in range(50):
        half = (stops - starts)[:, None] / 2
        x = starts[:, None] + half * (1 + _NODES)
        signs, logs = integrand(x.ravel())
        signs, logs = (
            signs.reshape(x.shape) if signs.ndim else signs,
            logs.reshape(x.shape) + np.log(half),
        )
        top = max(shift, float(logs.max()), -1e300)
        done[2] *= math.exp(shift - top)
        shift = top
        heights = np.where(logs > -np.inf, signs * np.exp(logs - shift), 0)
        coarse, fine = heights[:, :10] @ _COARSE[1], heights[:, 10:] @ _FINE[1]
        # A log density of a million carries rounding noise that no refinement removes.
        allowed = (_TOLERANCE + 1e-15 * abs(shift)) * (np.abs(fine).sum() + np.abs(done[2]).sum())
        rough = (np.abs(fine - coarse) > allowed) & (half[:, 0] > _CLOSEST * np.abs(starts))
        if rough.sum() + done.shape[1] > _MOST_PANELS:
            rough[:] = False
        done = np.concatenate([done, np.array([starts, stops, fine]).compress(~rough, 1)], 1)
        if not rough.any():
            return done[0], done[1], done[2], shift
        middles = (starts + stops)[rough] / 2
        starts, stops = np.append(starts[rough], middles), np.append(middles, stops[rough])
    raise InfiniteError
