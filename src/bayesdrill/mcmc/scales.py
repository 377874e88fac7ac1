"""Each unknown's range, and the map onto it from the whole line, where the samplers move."""

import numpy as np
from scipy.special import expit, logit

from bayesdrill.mcmc.layout import Layout, Site
from bayesdrill.notation.families import CHANCE, FAMILIES, PROBABILITY, REAL
from bayesdrill.notation.tree import Apply, Name, Node, names_in, number
from bayesdrill.solver.numeric.functions import Array, linear_root
from bayesdrill.solver.numeric.log_densities import ends_of
from bayesdrill.solver.problem import ImpossibleError


def margins_of(site: Site) -> list[Node]:
    """Expressions that are never negative: for its support, and for its parameters' ranges."""
    own, leaves = Name(site.name), list(site.law.leaves())
    shared = [end for end in ends_of(leaves[0]) if all(end in ends_of(one) for one in leaves)]
    ends = dict.fromkeys([*ends_of(site.law), *shared])
    margins: list[Node] = [Apply("-", (own, end) if side > 0 else (end, own)) for side, end in ends]
    for law in leaves:
        domains = {k: x for names in FAMILIES[law.family].parameters for k, x in names.items()}
        margins += [node for name, node in law.arguments if domains[name] is not REAL]
        chances = [node for name, node in law.arguments if domains[name] in (PROBABILITY, CHANCE)]
        margins += [Apply("-", (number(1), node)) for node in chances]
    return margins + [w for _, w in site.law.atoms] + [w for w, _ in site.law.components]


class Scales:
    """An entry with one end is moved on a log scale, and one with two on a logit scale."""

    def __init__(self, layout: Layout) -> None:
        low, high = np.full(layout.size, -np.inf), np.full(layout.size, np.inf)
        for site in layout.sites:
            for margin in margins_of(site):
                for name in names_in(margin) & site.frame.places.keys():
                    if line := linear_root(margin, name, site.frame.numbers):
                        root, slope, places = np.broadcast_arrays(*line, site.frame.places[name])
                        np.maximum.at(low, places[slope > 0], root[slope > 0])
                        np.minimum.at(high, places[slope < 0], root[slope < 0])
        for place in np.flatnonzero(low > high):
            raise ImpossibleError(
                f"The data and the prior leave no value for {layout.labels[place]}."
            )
        self.low, self.high = low, high
        self._open = np.flatnonzero(np.isfinite(low) ^ np.isfinite(high))
        self._end = np.where(np.isfinite(low), low, high)[self._open]
        self._side = np.where(np.isfinite(low), 1.0, -1.0)[self._open]
        self._closed = np.flatnonzero(np.isfinite(low) & np.isfinite(high))
        self._start, self._span = low[self._closed], (high - low)[self._closed]
        self._ones, self._is_open = np.ones(len(low)), 1.0 * (np.isfinite(low) ^ np.isfinite(high))
        self.is_bounded = np.isfinite(low) | np.isfinite(high)

    def free(self, x: Array) -> Array:
        u = x.copy()
        u[..., self._open] = np.log(self._side * (x[..., self._open] - self._end))
        u[..., self._closed] = logit((x[..., self._closed] - self._start) / self._span)
        return u

    def bound(self, u: Array) -> tuple[Array, Array, float, Array]:
        """The values, their slopes in u, the log of the Jacobian, and that log's gradient."""
        x, slopes, log_jacobian, bends = (
            u.copy(),
            self._ones.copy(),
            u.dot(self._is_open),
            self._is_open,
        )
        if len(self._open):
            slopes[self._open] = gaps = self._side * np.exp(u[self._open])
            x[self._open] = self._end + gaps
        if len(self._closed):
            shares, rests, bends = expit(u[self._closed]), expit(-u[self._closed]), bends.copy()
            x[self._closed] = self._start + self._span * shares
            slopes[self._closed] = widths = self._span * shares * rests
            bends[self._closed] = rests - shares
            log_jacobian += np.log(widths).sum()
        return x, slopes, log_jacobian, bends
