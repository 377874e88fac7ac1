"""The derivation's integrals over one variable, for many values of another variable at once.

Each value of the other variable is a row. The range is stretched over the real line, every peak
of every row is closed in on by halving, and Fejér's rule is then applied to the panels that matter.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray
from scipy import special

from bayesdrill.solver.problem import InfiniteError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
RowFunction = Callable[[Indices, Floats], Floats]
"""A function of a row's number and the variable. The two arrays broadcast together."""

_NODES = chebyshev.chebpts1(20)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_NODES, 19)).T
_WEIGHTS = _TO_SERIES @ [0 if k % 2 else 2 / (1 - k * k) for k in range(20)]
_STEPS = np.concatenate([np.arange(1.0, 12), [12, 14, 17, 21, 25, 30, 40, 60, 85, 115]])
_BEYOND = 115 * 3.0 ** np.arange(1, 9)
_SCAN = np.concatenate([-_BEYOND[::-1], -_STEPS[::-1], [0], _STEPS, _BEYOND])
_FAR, _CLOSEST = 115.0, 1e-11
_TOLERANCE, _NEGLIGIBLE = 1e-9, 1e-15
_MOST_HALVINGS, _MOST_PANELS, _MOST_PEAKS = 45, 64, 8


class Slices:
    """An unnormalised density in each row, between that row's own ends."""

    def __init__(
        self, log_density: RowFunction, low: Floats, high: Floats, landmarks: Sequence[float] = ()
    ) -> None:
        self._log_density, self.low, self.high = log_density, low, high
        self._has_low, self._has_high = bool(np.isfinite(low).any()), bool(np.isfinite(high).any())
        self._rows = rows = np.arange(len(low))[:, None]
        span = high - low if self._has_low and self._has_high else 1.0
        reach = (-np.log(_CLOSEST * np.abs(end) / span) for end in (low, high))
        first, last = (np.where(np.isfinite(u), np.clip(u, 2, _FAR), _FAR) for u in reach)
        self._limits = np.stack([-first, last], 1)
        # Beyond the limits of floating point, a power of the variable is a straight line in u.
        inner, outer = (self._resolved_height(rows, self._limits + x) for x in ([1, -1], 0))
        self._decay = np.where(inner - outer > 1e-5, inner - outer, np.inf)
        marks = self._position(rows, np.array([landmarks], float))
        scan = np.concatenate([_SCAN + 0 * rows, self._limits, marks.clip(*_SCAN[[0, -1]])], 1)
        self._edges, heights = self._closing_in(np.sort(scan))
        self._top = np.maximum(heights.max(1), -1e300)
        self._sizes = np.exp(heights - self._top[:, None])

    @cached_property
    def log_totals(self) -> Floats:
        return np.asarray(self._top + np.log(self._totals))

    @property
    def scan(self) -> Floats:
        """Points across the whole range of the first row."""
        return self._point(self._rows[0], np.clip(_SCAN, *self._limits[0]))[0]

    def means(self, function: RowFunction, cuts: Floats) -> Floats:
        """The mean of a function for each row of `cuts`, the points where it may jump or bend.

        A density with one row serves for every row of the cuts.
        """
        return self._integrals(function, cuts) / self._totals

    def landmarks(self, levels: Sequence[float]) -> Floats:
        """Rough quantiles of each row."""
        masses = np.diff(self._edges) * np.sqrt(self._sizes[:, 1:] * self._sizes[:, :-1])
        shares = np.cumsum(np.insert(masses, 0, 0, 1), 1) / masses.sum(1, keepdims=True)
        places = [np.interp(levels, *row) for row in zip(shares, self._edges, strict=True)]
        return self._point(self._rows, np.array(places))[0]

    def refuse_divergence(self, function: Callable[[Floats], Floats]) -> None:
        """Raises InfiniteError if the first row's integrand fails to shrink towards an end."""
        row, u = self._rows[0], np.append(self._limits[0], self._limits[0] + [1, -1])
        logs = self._resolved_height(row, u) - self._top[0]
        if logs.max() > -700:
            logs += np.log(np.abs(function(self._point(row, u)[0])))
            if ((logs[:2] > -300) & (logs[:2] > logs[2:] - 1e-5)).any():
                raise InfiniteError

    @cached_property
    def _totals(self) -> Floats:
        return self._integrals(lambda _, x: np.ones_like(x), np.zeros((len(self.low), 0)))

    def _integrals(self, function: RowFunction, cuts: Floats) -> Floats:
        count = len(cuts)
        own = np.arange(count) % len(self.low)
        rows, starts, stops = self._panels(function, cuts, own)
        totals, scales = np.zeros(count), np.zeros(count)
        for halving in range(_MOST_HALVINGS + 1):
            half, slices = (stops - starts)[:, None] / 2, own[rows, None]
            u = starts[:, None] + half * (1 + _NODES)
            height, x = self._height(slices, u)
            masses = half * np.exp(height - self._top[slices])
            values = masses * function(rows[:, None], x)
            # Rounding can leave a function with no value, but only far out in a tail.
            values[~np.isfinite(values) & (masses < _NEGLIGIBLE * half)] = 0
            areas, errors = values @ _WEIGHTS, np.abs(values @ _TO_SERIES[:, -2:]).sum(1)
            sizes = np.abs(values) @ _WEIGHTS
            rough = errors > _TOLERANCE * (scales + np.bincount(rows, sizes, count))[rows]
            # Noise in a row cannot be halved away, so the work on it is bounded.
            rough &= np.bincount(rows, rough, count)[rows] < _MOST_PANELS
            rough &= halving < _MOST_HALVINGS
            totals += np.bincount(rows[~rough], areas[~rough], count)
            scales += np.bincount(rows[~rough], sizes[~rough], count)
            if not rough.any():
                break
            middles = (starts + stops)[rough] / 2
            starts, stops = np.append(starts[rough], middles), np.append(middles, stops[rough])
            rows = np.tile(rows[rough], 2)
        return totals

    def _panels(
        self, function: RowFunction, cuts: Floats, own: Indices
    ) -> tuple[Indices, Floats, Floats]:
        """The row and the ends of every panel that may add to its row's integral."""
        rows, slices = np.arange(len(cuts))[:, None], own[:, None]
        alive = np.flatnonzero(self._sizes.any(0))
        used = slice(max(alive[0] - 1, 0), alive[-1] + 2) if len(alive) else slice(0, 2)
        edges, sizes = self._edges[own, used], self._sizes[own, used]
        if cuts.size:
            places = np.fmin(np.fmax(self._position(slices, cuts), edges[:, :1]), edges[:, -1:])
            more = np.exp(self._height(slices, places)[0] - self._top[slices])
            edges, sizes = _merged(edges, sizes, places, more)
        widths = np.diff(edges)
        middles = np.abs(function(rows, self._point(slices, edges[:, 1:] - widths / 2)[0]))
        least = widths * np.minimum(sizes[:, 1:], sizes[:, :-1]) * middles
        floor = _NEGLIGIBLE * np.where(np.isfinite(least), least, 0).max(1, keepdims=True)
        # A steep function may be far larger at a panel's end than at its middle.
        beside = np.pad(middles, ((0, 0), (1, 1)))
        largest = np.maximum(middles, np.fmax(beside[:, 2:], beside[:, :-2]))
        masses = widths * np.maximum(sizes[:, 1:], sizes[:, :-1])
        kept = np.where(np.isfinite(largest), masses * largest > floor, masses > 1e-30)
        return np.nonzero(kept)[0], edges[:, :-1][kept], edges[:, 1:][kept]

    def _closing_in(self, edges: Floats) -> tuple[Floats, Floats]:
        """The edges and their heights, with more edges beside each peak until it is resolved."""
        heights = self._height(self._rows, edges)[0]
        for _ in range(_MOST_HALVINGS):
            left, here, right = heights[:, :-2], heights[:, 1:-1], heights[:, 2:]
            sharp = (left <= here) & (here >= right) & (here - np.minimum(left, right) > 1)
            sharp &= edges[:, 2:] - edges[:, :-2] > 1e-12 * np.abs(edges[:, 1:-1])
            if not sharp.any():
                break
            count = min(sharp.sum(1).max(), _MOST_PEAKS)
            peaks = np.argsort(np.where(sharp, -here, np.inf))[:, :count] + 1
            centres = edges[self._rows, peaks]
            places = np.hstack([(centres + edges[self._rows, peaks + k]) / 2 for k in (-1, 1)])
            # A row with no such peak repeats its first edge.
            places = np.where(np.tile(sharp[self._rows, peaks - 1], 2), places, edges[:, :1])
            edges, heights = _merged(edges, heights, places, self._height(self._rows, places)[0])
        return edges, heights

    def _height(self, rows: Indices, u: Floats) -> tuple[Floats, Floats]:
        """The log density on the stretched scale, and the variable's value there."""
        inside = np.clip(u, self._limits[rows, 0], self._limits[rows, 1])
        height, x = self._resolved_height(rows, inside), self._point(rows, u)[0]
        if (u != inside).any():
            decay = self._decay[rows, (u > 0).astype(int)]
            height = np.where(u == inside, height, height - decay * np.abs(u - inside))
        return height, x

    def _resolved_height(self, rows: Indices, u: Floats) -> Floats:
        x, log_slope = self._point(rows, u)
        height = self._log_density(rows, x) + log_slope
        return np.where(height < np.inf, height, -np.inf)

    def _point(self, rows: Indices, u: Floats) -> tuple[Floats, Floats]:
        """The value at u, and the log of its derivative."""
        low, high, u = self.low[rows], self.high[rows], np.clip(u, -300, 300)
        if self._has_low and self._has_high:
            share = special.expit(-np.abs(u))
            gap = (high - low) * share
            x = np.where(u < 0, low + gap, np.minimum(high - gap, np.nextafter(high, low)))
            return x, np.log(gap * (1 - share))
        if self._has_low or self._has_high:
            return (low + np.exp(u), u) if self._has_low else (high - np.exp(-u), -u)
        return np.sinh(u), np.log(np.cosh(u))

    def _position(self, rows: Indices, x: Floats) -> Floats:
        low, high = self.low[rows], self.high[rows]
        if not (self._has_low or self._has_high):
            return np.arcsinh(x) + np.zeros_like(low)
        above = np.log(np.maximum(x - low, 0)) if self._has_low else 0
        return np.asarray(above - (np.log(np.maximum(high - x, 0)) if self._has_high else 0))


def _merged(edges: Floats, values: Floats, places: Floats, more: Floats) -> tuple[Floats, Floats]:
    edges = np.hstack([edges, places])
    order = np.argsort(edges, kind="stable")
    return np.take_along_axis(edges, order, 1), np.take_along_axis(
        np.hstack([values, more]), order, 1
    )
