"""The posterior that a sampler explores: its log density, gradient and starting points."""

import math
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from numpy.random import Generator

from bayesdrill.mcmc.compiling import Formula
from bayesdrill.mcmc.gradient import Gradient
from bayesdrill.mcmc.layout import Layout, Site
from bayesdrill.mcmc.scales import Scales, margins_of
from bayesdrill.mcmc.simulation import draw
from bayesdrill.notation.tree import names_in
from bayesdrill.solver.numeric.factors import log_density
from bayesdrill.solver.numeric.functions import Array, value_of
from bayesdrill.solver.problem import ImpossibleError, ModelError
from bayesdrill.solver.verified import agree

_START_ATTEMPTS = 200
_PRIOR_DRAWS = 41


class Target:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        for site in layout.sites:
            _check_data(site)
        self.scales = Scales(layout)
        self.discrete = [x for x in layout.sites if x.law.is_discrete and not x.is_observed]
        start = self.start(np.random.default_rng(0))
        self.formulas = [Formula(site, self.scales, start) for site in layout.sites]
        for formula in self.formulas:
            # The solver's two sets of densities must agree here too.
            one, other = formula.log_densities(start), numeric_log_densities(formula.site, start)
            if formula.is_proper:
                agree(
                    f"the density of {formula.site.name}", one.sum(), other.sum(), "quadrature", 100
                )

    def log_density(self, x: Array) -> float:
        """On the model's own scale."""
        if not ((self.scales.low <= x) & (x <= self.scales.high)).all():
            return -math.inf
        return float(sum(formula.log_densities(x).sum() for formula in self.formulas))

    def free_log_density(self, u: Array) -> float:
        x, _, log_slope, _ = self.scales.bound(u)
        return self.log_density(x) + log_slope

    def gradient_function(self) -> Callable[[Array], tuple[float, Array]]:
        """On the free scale: the log density, up to a constant, and its gradient."""
        function, bound = Gradient(self.formulas), self.scales.bound

        def with_gradient(u: Array) -> tuple[float, Array]:
            x, slopes, log_slope, bends = bound(u)
            height, gradient = function(x)
            return height + log_slope, gradient * slopes + bends

        return with_gradient

    def start(self, rng: Generator) -> Array:
        """A point of positive density, scattered widely about each prior's middle."""
        for attempt in range(_START_ATTEMPTS):
            x = np.ones(self.layout.size)
            for site in (site for site in self.layout.sites if not site.is_observed):
                x[site.own] = self._scattered(site, x, 0.7 ** (attempt // 20), rng)
            logs = [(site, numeric_log_densities(site, x)) for site in self.layout.sites]
            faults = [
                s.frame.labels[k] for s, each in logs for k in np.flatnonzero(~np.isfinite(each))
            ]
            if not faults:
                return x
        raise ImpossibleError(
            f"No start was found: {faults[0]} has zero density at every point tried. Check that "
            "value, and that the priors keep its parameters in range."
        )

    def _scattered(self, site: Site, x: Array, width: float, rng: Generator) -> Array:
        own, trials = site.own, np.tile(x, (_PRIOR_DRAWS, 1))
        trials[:, own] = np.nan
        with suppress(ModelError):
            trials[:, own] = draw(site.law, site.frame.values(x), trials[:, own].shape, rng)
        if site.law.is_discrete:
            return np.asarray(np.clip(trials[0, own], self.scales.low[own], self.scales.high[own]))
        lower, middle, upper = np.sort(self.scales.free(trials)[:, own], 0)[[10, 20, 30]]
        spread = upper - lower
        # A vague or improper prior says nothing about where to look.
        vague = ~(spread < np.where(self.scales.is_bounded[own], 10, np.abs(middle) * 2 + 4))
        middle = np.where(vague, 0, middle)
        spread = np.where(
            vague, 2, np.where(self.scales.is_bounded[own], np.minimum(2 * spread, 2), 2 * spread)
        )
        u = np.zeros(len(x))
        u[own] = middle + width * spread * rng.uniform(-1, 1, len(own))
        return np.asarray(self.scales.bound(u)[0][own])


def numeric_log_densities(site: Site, x: Array) -> Array:
    """Of each entry, by the densities of the solver's check. They need no compiled formula."""
    values = site.frame.values(x)
    logs = log_density(site.law, values[site.name], values)
    for margin in margins_of(site):
        logs = np.where(value_of(margin, values) >= 0, logs, -np.inf)
    return np.asarray(logs if site.weights is None else logs * site.weights)


def _check_data(site: Site) -> None:
    """Faults that no value of the unknowns could mend."""
    numbers, labels = site.frame.numbers, site.frame.labels
    faulty = np.zeros(len(labels), bool)
    for margin in margins_of(site):
        if names_in(margin) <= numbers.keys():
            faulty |= ~(value_of(margin, numbers) >= 0)
    sizes = [x for name, x in site.law.arguments if name == "n" and names_in(x) <= numbers.keys()]
    wholes = [value_of(x, numbers) for x in sizes]
    for whole in [*wholes, numbers[site.name]] if site.is_observed and site.law.counts else wholes:
        faulty |= whole % 1 != 0
    for entry in np.flatnonzero(faulty):
        given = ", ".join(
            f"{k} = {np.broadcast_to(x, len(labels))[entry]:g}" for k, x in numbers.items()
        )
        raise ImpossibleError(
            f"{labels[entry]} is impossible under its {site.law.family}{given and f' ({given})'}."
        )
