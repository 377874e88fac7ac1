"""Looking for a mode that every chain has missed, which no comparison of the chains can show."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from bayesdrill.mcmc.scattering import scattered_starts
from bayesdrill.mcmc.target import Target
from bayesdrill.solver.numeric.functions import Array

_MOST_SEARCHED = 12
_LEAST_PROBABILITY = 0.002
# On each side, in units of the range that the chains covered.
_DISTANCES = np.geomspace(0.02, 1e4, 150)
_PEAKS_REFINED, _ZOOMS, _ZOOM_POINTS = 4, 3, 41


def missed_modes(target: Target, positions: Array, rng: Generator) -> Iterator[tuple[str, float]]:
    """Each unknown that has a peak beyond all its draws, with the place of that peak.

    The density is followed along one unknown at a time, with the others held at a typical draw.
    """
    draws = target.scales.free(positions.reshape(-1, positions.shape[-1]))
    some = draws[:: max(1, len(draws) // 15)]
    typical = some[target.free_log_density(some).argsort()[len(some) // 2]]
    # The model's own mixtures name places where a narrow mode may lie.
    named = max(len(list(site.law.leaves())) for site in target.unknowns)
    hints = target.scales.free(scattered_starts(target.layout, target.scales, named, rng))
    sites = sorted((x for x in target.unknowns if not x.law.is_discrete), key=lambda x: len(x.own))
    for place in [place for site in sites for place in site.own][:_MOST_SEARCHED]:
        line = _Line(target, typical, place)
        if (peak := line.missed_peak(draws[:, place], hints[:, place])) is not None:
            yield target.layout.labels[place], float(target.scales.bound(line.at(peak))[place])


class _Line:
    def __init__(self, target: Target, point: Array, place: int) -> None:
        self._target, self._point, self._place = target, point, place

    def at(self, values: Array) -> Array:
        points = np.tile(self._point, (*values.shape, 1))
        points[..., self._place] = values
        return points

    def missed_peak(self, draws: Array, hints: Array) -> Array | None:
        low, high = draws.min(), draws.max()
        outside = np.concatenate(
            [low - (high - low) * _DISTANCES, high + (high - low) * _DISTANCES]
        )
        grid = np.unique(np.concatenate([outside, hints, [low, high, self._point[self._place]]]))
        logs, inner = self._logs(grid), grid[1:-1]
        is_peak = (logs[1:-1] > logs[:-2]) & (logs[1:-1] >= logs[2:])
        peaks = np.flatnonzero(is_peak & ((inner < low) | (inner > high))) + 1
        for k in peaks[np.argsort(-logs[peaks])[:_PEAKS_REFINED]]:
            peak, log_mass = self._peak_between(grid[k - 1], grid[k + 1])
            is_missed = not low <= peak <= high
            if is_missed and log_mass - self._peak_between(low, high)[1] > np.log(
                _LEAST_PROBABILITY
            ):
                return peak
        return None

    def _peak_between(self, low: Array, high: Array) -> tuple[Array, float]:
        """The highest point, and the log of the integral, on a grid refined round that point."""
        grid = np.linspace(low, high, _ZOOM_POINTS)
        for _ in range(_ZOOMS):
            logs = self._logs(grid)
            best = int(logs.argmax())
            ends = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
            coarse, grid = grid, np.union1d(grid, np.linspace(*ends, _ZOOM_POINTS))
        return coarse[best], logs[best] + np.log(np.trapezoid(np.exp(logs - logs[best]), coarse))

    def _logs(self, values: Array) -> Array:
        return self._target.free_log_density(self.at(values))
