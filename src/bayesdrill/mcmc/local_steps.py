"""How the Gibbs sampler moves an unknown whose full conditional is no standard family."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from bayesdrill.mcmc.fusing import group_sums
from bayesdrill.mcmc.layout import Site
from bayesdrill.mcmc.metropolis import decide
from bayesdrill.mcmc.program import can_draw
from bayesdrill.mcmc.scales import Scales
from bayesdrill.mcmc.steps import Move, Update
from bayesdrill.mcmc.target import Target, uses_of
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.tree import names_in, number
from bayesdrill.solver.numeric.draws import draw, pick
from bayesdrill.solver.numeric.factors import log_density
from bayesdrill.solver.numeric.functions import Array

# One random-walk step is worth about a fifth of an independent draw.
_WALKS = 3
_BEST_RATE = 0.44
_MOST_ENUMERATED = 200


class LocalSteps:
    def __init__(self, site: Site, target: Target) -> None:
        self._site, self._target, self._values = site, target, _few_values(site, target.scales)
        uses, size = uses_of(site, target.formulas), len(site.own)
        self._factors = [(use.formula, group_sums(use.entries, size)) for use in uses]
        # Entries can move together unless one row holds two of them.
        self._are_independent = len({use.formula for use in uses}) == len(uses)
        self._groups = (
            [slice(None)] if self._are_independent else [slice(k, k + 1) for k in range(size)]
        )
        self._log_steps = np.zeros((1, size))
        self._jumps = bool(site.law.components) and can_draw(site.law)

    def __str__(self) -> str:
        if self._values:
            return "each value, by prior times likelihood"
        return "Metropolis steps" + (", and a jump between its components" if self._jumps else "")

    def move(self, x: Array, rng: Generator, gain: float) -> Iterator[Move | Update]:
        """Changes `x` in place. `gain` is how far warm-up may adjust the random walk's steps."""
        for entries in self._groups:
            if self._values:
                yield self._enumerate(x, entries, rng)
                continue
            height = self._log_density(x, entries)
            if self._jumps:
                yield self._try(x, entries, height, *self._jump(x, entries, rng), rng)
            for _ in range(_WALKS):
                yield (move := self._try(x, entries, height, *self._walk(x, entries, rng), rng))
                if gain:
                    changes = np.zeros((len(x), len(self._site.own)))
                    changes[:, entries] = np.fmax(np.minimum(move.ratio, 1), 0) - _BEST_RATE
                    self._log_steps = self._log_steps + gain * changes

    def _enumerate(self, x: Array, entries: slice, rng: Generator) -> Update:
        own = self._site.own[entries]
        trials = np.tile(x, (len(self._values), 1))
        trials[:, own] = np.repeat(self._values, len(x))[:, None]
        logs = self._log_density(trials, entries).reshape(len(self._values), len(x), -1)
        weights = np.exp(logs - logs.max(0))
        x[:, own] = pick(list(weights), list(map(np.asarray, self._values)), rng)
        chances = zip(self._values, weights / weights.sum(0), strict=True)
        names = self._site.frame.labels[entries]
        return Update(names, "Discrete", {f"{value:g}": p for value, p in chances}, x[:, own])

    def _walk(self, x: Array, entries: slice, rng: Generator) -> tuple[Array, Array | float]:
        """A proposal, with the log of its Hastings ratio."""
        scales, own = self._target.scales, self._site.own[entries]
        jumps = np.exp(self._log_steps[:, entries]) * rng.standard_normal((len(x), len(own)))
        if self._site.law.is_discrete:
            return x[:, own] + np.sign(jumps) * np.ceil(np.abs(jumps)), 0
        here = scales.free(x)
        there = here.copy()
        there[:, own] += jumps
        log_hastings = scales.log_slopes(there)[:, own] - scales.log_slopes(here)[:, own]
        return scales.bound(there)[:, own], log_hastings

    def _jump(self, x: Array, entries: slice, rng: Generator) -> tuple[Array, Array]:
        """A proposal from the prior with its components made equally likely, which walks miss."""
        law, values = self._site.law, self._site.frame.values(x)
        even = replace(law, components=tuple((number(1), one) for _, one in law.components))
        current = values[self._site.name]
        proposal = draw(even, values, current.shape, rng)
        log_hastings = log_density(even, current, values) - log_density(even, proposal, values)
        return proposal[:, entries], log_hastings[:, entries]

    def _try(
        self,
        x: Array,
        entries: slice,
        height: Array,
        proposal: Array,
        log_hastings: Array | float,
        rng: Generator,
    ) -> Move:
        """Where the proposal is accepted, `x` and its log density `height` change in place."""
        own = self._site.own[entries]
        current, x[:, own] = x[:, own], proposal
        new_height = self._log_density(x, entries)
        ratio, uniform, accepted = decide(new_height - height + log_hastings, rng)
        x[:, own] = np.where(accepted, proposal, current)
        height[:] = np.where(accepted, new_height, height)
        return Move(self._site.frame.labels[entries], current, proposal, ratio, uniform, accepted)

    def _log_density(self, x: Array, entries: slice) -> Array:
        """For each chain and entry, the log of the factors that hold it."""
        if not self._are_independent or len(self._site.own) == 1:
            return self._target.log_density(x)[:, None]
        scales, own = self._target.scales, self._site.own
        logs = sum(add_up(formula.log_densities(x)) for formula, add_up in self._factors)
        is_inside = (scales.low[own] <= x[:, own]) & (x[:, own] <= scales.high[own])
        return np.where(is_inside, logs, -np.inf)


def _few_values(site: Site, scales: Scales) -> list[float]:
    """All the values that it can take, if those are few."""
    if site.law.family == "Bernoulli":
        return [0, 1]
    if site.law.counts and not site.law.components:
        low, high = np.ceil(scales.low[site.own].min()), np.floor(scales.high[site.own].max())
        return np.arange(low, high + 1).tolist() if high - low < _MOST_ENUMERATED else []
    return [float(evaluate(x)) for x, _ in site.law.atoms if not names_in(*dict(site.law.atoms))]
