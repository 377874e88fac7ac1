"""Points of positive density, scattered about the priors."""

from contextlib import suppress

import numpy as np
from numpy.random import Generator

from bayesdrill.mcmc.layout import Layout, Site
from bayesdrill.mcmc.scales import Scales, margins_of
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.solver.numeric.draws import draw
from bayesdrill.solver.numeric.factors import choices_of, log_density
from bayesdrill.solver.numeric.functions import Array, value_of
from bayesdrill.solver.problem import ImpossibleError, ModelError

_ATTEMPTS = 200
_PRIOR_DRAWS = 41


def scattered_starts(layout: Layout, scales: Scales, chains: int, rng: Generator) -> Array:
    """The chains take turns among a mixture's components, so that its modes are all visited."""
    return np.array([_start(layout, scales, chain, rng) for chain in range(chains)])


def numeric_log_densities(site: Site, x: Array) -> Array:
    """Of each entry, by the densities of the solver's check. They need no compiled formula."""
    values = site.frame.values(x)
    logs = log_density(site.law, values[site.name], values)
    for margin in margins_of(site):
        logs = np.where(value_of(margin, values) >= 0, logs, -np.inf)
    return np.asarray(logs if site.weights is None else logs * site.weights)


def _start(layout: Layout, scales: Scales, chain: int, rng: Generator) -> Array:
    for attempt in range(_ATTEMPTS):
        x = np.ones(layout.size)
        for site in (site for site in layout.sites if not site.is_observed):
            components = [law for _, law in choices_of(site.law)]
            law = components[(chain + attempt) % len(components)]
            x[site.own] = _scattered(site, law, scales, x, 0.7 ** (attempt // 20), rng)
        logs = [(site, numeric_log_densities(site, x)) for site in layout.sites]
        faults = [s.frame.labels[k] for s, each in logs for k in np.flatnonzero(~np.isfinite(each))]
        if not faults:
            return x
    raise ImpossibleError(
        f"No start was found: {faults[0]} has zero density at every point tried. Check that "
        "value, and that the priors keep its parameters in range."
    )


def _scattered(
    site: Site, law: DistributionSpec, scales: Scales, x: Array, width: float, rng: Generator
) -> Array:
    own, trials = site.own, np.tile(x, (_PRIOR_DRAWS, 1))
    trials[:, own] = np.nan
    with suppress(ModelError):
        trials[:, own] = draw(law, site.frame.values(x), trials[:, own].shape, rng)
    if site.law.is_discrete:
        start, low, high = trials[0, own], scales.low[own], scales.high[own]
        if np.isnan(start).any():
            # A Mass cannot be drawn from, so it starts a little way above its lowest value.
            start = np.ceil(low + np.minimum(high - low, 20) * rng.random(len(own)))
        return np.asarray(np.clip(start, low, high))
    lower, middle, upper = np.sort(scales.free(trials)[:, own], 0)[[10, 20, 30]]
    spread, is_bounded = upper - lower, scales.is_bounded[own]
    # A vague or improper prior says nothing about where to look.
    is_vague = ~(spread < np.where(is_bounded, 10, np.abs(middle) * 2 + 4))
    middle = np.where(is_vague, 0, middle)
    spread = np.where(is_vague, 2, np.where(is_bounded, np.minimum(2 * spread, 2), 2 * spread))
    u = np.zeros(len(x))
    u[own] = middle + width * spread * rng.uniform(-1, 1, len(own))
    return np.asarray(scales.bound(u)[own])
