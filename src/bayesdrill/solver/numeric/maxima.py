"""The maximum of a log-likelihood over its whole range, from its values alone."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesdrill.notation.tree import Node
from bayesdrill.solver.numeric.factors import numbers_in, observed_factor, roots_of
from bayesdrill.solver.numeric.functions import Array, Values, kinks_in, linear_root, value_of
from bayesdrill.solver.numeric.joint import Joint
from bayesdrill.solver.problem import Problem

Heights = Callable[[Array], Array]
"""Takes a row of points for each of several searches."""

_REACH = 1e12
_SIZES = np.geomspace(1 / _REACH, _REACH, 49)
_ZOOM = np.linspace(0, 1, 9)
_MOVES = np.concatenate([-_ZOOM[1:], _ZOOM[1:]])
_ROUNDS, _PEAKS, _MOST_MARKS, _WORK_PER_CALL = 19, 4, 60, 400_000


class _Hidden(Joint):
    """The probability of some observations, with their unobserved names integrated out."""

    def log_value(self, values: Values) -> Array:
        return self._sum_out(self._inner, values, self._data, None)[1]


@dataclass(frozen=True)
class LikelihoodSurface:
    problem: Problem
    """Its free names are the parameters."""
    conditions: Sequence[Node]
    listed: Mapping[str, Sequence[Node]]
    whole: Collection[str]

    def maximum(self, names: Sequence[str]) -> dict[str, float]:
        """The point of greatest height. With two parameters, one search runs inside another."""
        point: dict[str, Array] = {}
        for index, name in enumerate(names):
            point[name] = self._best(names[index:], point, 1)[0]
        return {name: x.item() for name, x in point.items()}

    def runs_away(self, point: Mapping[str, float]) -> bool:
        """Whether the search ended at its own limit, or beside a zero that is out of range."""
        values = {name: np.array([x]) for name, x in point.items()}
        return any(
            abs(x) > _REACH / 10
            or (abs(x) < 10 / _REACH and self.height({**values, name: np.zeros(1)}) == -np.inf)
            for name, x in point.items()
        )

    def width(self, point: Mapping[str, float], name: str) -> float:
        """How far one parameter can move before the height clearly falls."""
        values = {other: np.array([[x]]) for other, x in point.items()}
        moves = np.concatenate([[0], _SIZES, -_SIZES])[None]
        heights = self.height({**values, name: point[name] + moves})[0]
        near = np.abs(moves[0])[heights > heights[0] - 1]
        return float(min(near.max(initial=0), max(abs(point[name]), 1)))

    def height(self, values: Values) -> Array:
        arrays = np.broadcast_arrays(*values.values())
        flat = {name: x.ravel() for name, x in zip(values, arrays, strict=True)}
        valid = np.ones(arrays[0].size, bool)
        for condition in self.conditions:
            valid &= value_of(condition, flat) > 0
        heights, rows = np.full(valid.size, -np.inf), np.flatnonzero(valid)
        size = 1 + _WORK_PER_CALL // (1 + self._load)
        for chunk in (rows[start : start + size] for start in range(0, len(rows), size)):
            own = {name: x[chunk] for name, x in flat.items()}
            heights[chunk] = sum(factor(own) for factor in self._factors)
        return np.where(np.isnan(heights), -np.inf, heights).reshape(arrays[0].shape)

    @cached_property
    def _load(self) -> int:
        return sum(len(x.data.nodes()) for x in self.problem.data) + 80 * len(self.problem.unknowns)

    @cached_property
    def _factors(self) -> list[Callable[[Values], Array]]:
        return [
            _Hidden(part, part.free[0]).log_value
            if part.unknowns
            else observed_factor(part.observed[0], True).log_value
            for part in self.problem.independent_parts()
            if part.free
        ]

    def _best(self, names: Sequence[str], fixed: Values, rows: int) -> tuple[Array, Array]:
        """For each row of fixed values, the best value of the first name, and the height there."""
        name, *inner = names

        def heights(x: Array) -> Array:
            flat = {**{k: v.repeat(x.shape[1]) for k, v in fixed.items()}, name: x.ravel()}
            found = self._best(inner, flat, x.size)[1] if inner else self.height(flat)
            return found.reshape(x.shape)

        if name in self.listed:
            grid = np.tile([float(value_of(x, {})) for x in self.listed[name]], (rows, 1))
            return _tops(grid, heights(grid))
        edges = (linear_root(margin, name, fixed) for margin in self._margins if fixed)
        moving = [np.nan_to_num(np.broadcast_to(x[0], rows)) for x in edges if x]
        grid = np.column_stack([np.tile(self._grids[name], (rows, 1)), *moving])
        peaks = _PEAKS if len(self._grids) == 1 else 2
        if name in self.whole:
            found, height = _climbed(lambda x: heights(np.round(x)), np.round(grid), peaks, 13)
            return np.round(found), height
        found, height = _climbed(heights, grid, peaks, _ROUNDS)
        return _polished(heights, found, height) if rows == 1 else found, height

    @cached_property
    def _margins(self) -> list[Node]:
        margins = [x for item in self.problem.data for x in observed_factor(item, True).margins]
        return [*margins, *kinks_in(*self.conditions)]

    @cached_property
    def _grids(self) -> dict[str, Array]:
        """For each parameter, points of every size, with the data and the ends of its range."""
        nodes = [x for item in self.problem.data for x in item.data.nodes()]
        data = np.unique([0.0, *(float(value_of(x, {})) for x in nodes)])
        data = data[:: 1 + len(data) // _MOST_MARKS]
        stated = numbers_in([x for _, law in self.problem.laws for x in law.nodes()])
        grids = {}
        for name in self.problem.free:
            ends = np.unique([x for margin in self._margins for x in roots_of(margin, name)])
            marks = np.unique([*data, *ends, *stated])
            shares = _ZOOM if len(self.problem.free) == 1 else _ZOOM[::4]
            between = marks[:-1, None] + np.diff(marks)[:, None] * shares
            grid = np.unique(np.concatenate([_SIZES, -_SIZES, marks, between.ravel()]))
            grids[name] = grid[np.abs(grid) <= 1e9] if name in self.whole else grid
        return grids


def _tops(points: Array, heights: Array) -> tuple[Array, Array]:
    size = heights.shape[-1]
    best = heights.argmax(-1) + np.arange(0, heights.size, size).reshape(heights.shape[:-1])
    return points.take(best), heights.take(best)


def _climbed(heights: Heights, grid: Array, peaks: int, rounds: int) -> tuple[Array, Array]:
    """The highest point in each row, by closing in on the best few peaks of a scan."""
    grid = np.sort(grid, -1)
    levels = heights(grid)
    padded = np.pad(levels, ((0, 0), (1, 1)), constant_values=-np.inf)
    is_peak = (levels > padded[:, :-2]) & (levels >= padded[:, 2:])
    chosen = np.argsort(-np.where(is_peak, levels, -np.inf), -1)[:, :peaks]
    chosen = chosen[:, : max(1, is_peak.sum(-1).max())]
    best, top = (np.take_along_axis(x, chosen, -1) for x in (grid, levels))
    # The neighbours on a scan may repeat a point, or differ from it only by rounding.
    gaps = grid[:, None] - best[..., None]
    apart = np.abs(gaps) > 1e-12 * np.abs(best[..., None])
    below, above = (np.where(apart & (s * gaps > 0), s * gaps, np.inf).min(-1) for s in (-1, 1))
    below, above = (np.where(x < np.inf, x, 0) for x in (below, above))
    for _ in range(rounds):
        points = best[..., None] + np.where(_MOVES < 0, below[..., None], above[..., None]) * _MOVES
        found, height = _tops(points, heights(points.reshape(len(grid), -1)).reshape(points.shape))
        # A gain that is only rounding must not move the point off an exact end.
        is_better = height - top > 4e-16 * np.abs(height)
        left, right = is_better & (found < best), is_better & (found > best)
        below, above = np.where(right, above, below) / 8, np.where(left, below, above) / 8
        best, top = np.where(is_better, found, best), np.where(is_better, height, top)
    return _tops(best, top)


def _polished(heights: Heights, found: Array, top: Array) -> Array:
    """A smooth peak by a step of Newton's method. Its heights alone give only half the figures."""
    steps = (abs(found.item()) + 1) / 3.0 ** np.arange(32)
    sides = heights(found + np.concatenate([3 * steps, -3 * steps])[None]).reshape(2, -1)
    gentle = np.flatnonzero((top - sides < 2e-3).all(0))
    if not len(gentle):
        return found
    step = steps[gentle[0]]
    levels = heights(found + step * np.arange(-3, 4)[None])[0] - top
    slope = levels @ np.array([-1, 9, -45, 0, 45, -9, 1]) / 60
    bend, wider = levels[2] + levels[4], levels[1] + levels[5]
    if not (bend < 0 and abs(wider / bend - 4) < 0.2):
        return found
    moved = found - step * slope / bend
    return moved if heights(moved[None]) > top - 1e-9 else found
