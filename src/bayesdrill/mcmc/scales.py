"""Each unknown's range, and the map onto it from the whole line, where the samplers move."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.special import expit, log_expit, logit

from bayesdrill.mcmc.layout import Layout, Site
from bayesdrill.notation.families import CHANCE, FAMILIES, INTEGER, PROBABILITY, REAL
from bayesdrill.notation.tree import Apply, Name, Node, names_in, number
from bayesdrill.solver.numeric.functions import Array, linear_root, margins_within
from bayesdrill.solver.numeric.log_densities import ends_of
from bayesdrill.solver.problem import ImpossibleError


def margins_of(site: Site) -> list[Node]:
    """Expressions that are never negative: for its support, and for its parameters' ranges."""
    if site.event:
        return margins_within(site.event)
    own, leaves = Name(site.name), list(site.law.leaves())
    shared = [end for end in ends_of(leaves[0]) if all(end in ends_of(one) for one in leaves)]
    ends = dict.fromkeys([*ends_of(site.law), *shared])
    margins: list[Node] = [Apply("-", (own, end) if side > 0 else (end, own)) for side, end in ends]
    for law in leaves:
        domains = FAMILIES[law.family].domains
        margins += [node for name, node in law.arguments if domains[name] not in (REAL, INTEGER)]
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
        self.is_bounded = np.isfinite(low) | np.isfinite(high)
        self._is_open = np.isfinite(low) ^ np.isfinite(high)
        self._openness = 1.0 * self._is_open
        self._end = np.where(self._is_open, np.where(np.isfinite(low), low, high), 0)
        self._side = np.where(self._is_open & np.isfinite(high), -1.0, 1.0)
        self._closed = np.flatnonzero(np.isfinite(low) & np.isfinite(high))
        self._start, self._span = low[self._closed], (high - low)[self._closed]

    def free(self, x: Array) -> Array:
        u = np.where(self._is_open, np.log(self._side * (x - self._end)), x)
        u[..., self._closed] = logit((x[..., self._closed] - self._start) / self._span)
        return u

    def bound(self, u: Array) -> Array:
        return self._bound_with_slopes(u, self._is_open, self._openness, self._side, self._end)[0]

    def log_slopes(self, u: Array) -> Array:
        """The log of each |dx/du|. Their sum is the log of the Jacobian."""
        logs: Array = u * self._openness
        if len(self._closed):
            logits = u[..., self._closed]
            logs[..., self._closed] = np.log(self._span) + log_expit(logits) + log_expit(-logits)
        return logs

    def freed(self, gradient: Callable[[Array], Array]) -> Callable[[Array], Array]:
        """A log density's gradient on the free scale, by the chain rule and with the Jacobian."""
        if not self.is_bounded.any():
            return gradient

        @cache
        def for_chains(count: int) -> list[Array]:
            """A row for each chain, since broadcasting would take longer than the arithmetic."""
            parts = self._is_open, self._openness, self._side, self._end
            return [np.tile(part, (count, 1)) for part in parts]

        def free_gradient(u: Array) -> Array:
            is_open, openness, side, end = for_chains(len(u))
            x, slopes = self._bound_with_slopes(u, is_open, openness, side, end)
            result = gradient(x) * slopes + openness
            if len(self._closed):
                result[..., self._closed] -= np.tanh(u[..., self._closed] / 2)
            return result

        return free_gradient

    def _bound_with_slopes(
        self, u: Array, is_open: Array, openness: Array, side: Array, end: Array
    ) -> tuple[Array, Array]:
        slopes = side * np.exp(u * openness)
        x = np.where(is_open, end + slopes, u)
        if len(self._closed):
            logits = u[..., self._closed]
            shares = self._span * expit(logits)
            x[..., self._closed] = self._start + shares
            slopes[..., self._closed] = shares * expit(-logits)
        return x, slopes
