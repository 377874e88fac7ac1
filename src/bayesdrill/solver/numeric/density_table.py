"""A continuous density as a polynomial on each of many panels, so that it is cheap to reuse."""

import numpy as np
from numpy.polynomial import legendre

from bayesdrill.notation.events import Event
from bayesdrill.solver.numeric.functions import Array, Values, Weight
from bayesdrill.solver.numeric.panels import ContinuousDensity

_NODES, _WEIGHTS = legendre.leggauss(16)
_TO_SERIES = np.linalg.inv(legendre.legvander(_NODES, 15)).T
_DEEPEST, _TOLERANCE = 700, 1e-10
_MOST_HALVINGS, _MOST_PANELS = 40, 600


class DensityTable:
    """The log density is interpolated, so that a far tail keeps its relative precision."""

    def __init__(self, line: ContinuousDensity) -> None:
        self.low, self.high = line.low, line.high
        starts, stops, logs = _smooth_panels(line)
        order = np.argsort(starts)
        self._starts, self._stops, logs = starts[order], stops[order], logs[order]
        half = (self._stops - self._starts)[:, None] / 2
        ends = line.edges[[0, -1]]
        tails = [line.tail_probability(x, side) for x, side in zip(ends, (-1, 1), strict=True)]
        self._ends, self._tails = ends[np.array(tails) > 0], np.array([x for x in tails if x > 0])
        logs = logs - logs.max()
        logs -= np.log((half * np.exp(logs) @ _WEIGHTS).sum() / (1 - self._tails.sum()))
        self._series = logs @ _TO_SERIES
        self._points = self._starts[:, None] + half * (1 + _NODES)
        self._masses = half * np.exp(logs) * _WEIGHTS

    def means(self, weight: Weight, name: str, others: Values, cuts: Array) -> Array:
        """The mean of a weight that is smooth between the sorted cuts, for each row of them."""

        def at(x: Array) -> Array:
            values = {**{k: column[:, None] for k, column in others.items()}, name: x}
            return np.broadcast_to(weight.at(values), (len(cuts), x.shape[-1]))

        last = len(self._starts) - 1
        panels = np.minimum(self._stops.searchsorted(cuts), last)
        inside = (self._starts[panels] < cuts) & (cuts <= self._stops[panels])
        whole = np.ones((len(cuts), last + 1), bool)
        whole[np.nonzero(inside)[0], panels[inside]] = False
        masses, middles = self._masses.sum(1), (self._starts + self._stops) / 2
        if isinstance(weight.source, Event):
            total = (at(middles) & whole) @ masses
        else:
            sizes = np.abs(at(middles)) * masses
            sizes = np.where(np.isfinite(sizes), sizes, masses > 1e-20)
            used = (sizes > 1e-20 * sizes.max(1, keepdims=True)).any(0)
            terms = at(self._points[used].ravel()).reshape(len(cuts), -1, len(_NODES))
            total = (np.einsum("rpn,pn->rp", terms, self._masses[used]) * whole[:, used]).sum(1)
        # A panel that is cut is taken in parts: up to each cut, and onwards from the last of them.
        padded = np.pad(cuts, ((0, 0), (1, 1)), constant_values=np.nan)
        for index, (cut, panel) in enumerate(zip(cuts.T, panels.T, strict=True)):
            start, stop = self._starts[panel], self._stops[panel]
            is_last = ~(padded[:, index + 2] <= stop)
            for low, high, wanted in (
                (np.fmax(start, padded[:, index]), cut, inside[:, index]),
                (cut, stop, inside[:, index] & is_last),
            ):
                half = (high - low)[:, None] / 2
                x = low[:, None] + half * (1 + _NODES)
                scaled = (2 * x - (start + stop)[:, None]) / (stop - start)[:, None]
                logs = legendre.legval(scaled, self._series[panel].T[..., None], tensor=False)
                total = total + np.where(wanted, (half * np.exp(logs) * at(x)) @ _WEIGHTS, 0)
        return np.asarray(total + at(self._ends) @ self._tails)


def _smooth_panels(line: ContinuousDensity) -> tuple[Array, Array, Array]:
    """Panels on which a polynomial fits the log density: their ends, and its values."""
    edges = line.edges
    heights = line.log_density(edges)
    top, total = (
        heights.max(),
        (np.minimum(heights[1:], heights[:-1]) + np.log(np.diff(edges))).max(),
    )
    sizes = np.maximum(heights[1:], heights[:-1]) + np.log(np.diff(edges))
    starts, stops = edges[:-1][sizes > total - _DEEPEST], edges[1:][sizes > total - _DEEPEST]
    done: list[tuple[Array, Array, Array]] = []
    for halving in range(_MOST_HALVINGS + 1):
        half = (stops - starts)[:, None] / 2
        logs = line.log_density((starts[:, None] + half * (1 + _NODES)).ravel()).reshape(-1, 16)
        logs = np.maximum(logs, total - 2 * _DEEPEST - np.log(half))
        depth = total - logs.max(1) - np.log(2 * half[:, 0])
        errors = np.abs(logs @ _TO_SERIES[:, -2:]).sum(1)
        allowed = np.minimum(_TOLERANCE * np.exp(np.maximum(depth, 0)), 1e-7) + 1e-14 * abs(top)
        rough = ((errors > allowed) & (depth < 100)) | (np.ptp(logs, axis=1) > 24)
        rough &= (depth < _DEEPEST) & (half[:, 0] > 1e-7 * np.abs(starts))
        if halving == _MOST_HALVINGS or rough.sum() > _MOST_PANELS:
            rough[:] = False
        kept = ~rough & (depth < _DEEPEST)
        done.append((starts[kept], stops[kept], logs[kept]))
        if not rough.any():
            break
        middles = (starts + stops)[rough] / 2
        starts, stops = np.append(starts[rough], middles), np.append(middles, stops[rough])
    starts, stops, logs = (np.concatenate(column) for column in zip(*done, strict=True))
    return starts, stops, logs
