"""Gibbs sampling: each unknown in turn, given the latest values of all the others."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.random import Generator

from bayesdrill.mcmc.conditionals import Conditional, touches_of
from bayesdrill.mcmc.layout import Site
from bayesdrill.mcmc.metropolis import decide
from bayesdrill.mcmc.simulation import pick
from bayesdrill.mcmc.steps import Move, Step, Update
from bayesdrill.mcmc.target import Target
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.tree import names_in
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.symbolic.expressions import NoClosedFormError


class Gibbs:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._sites = [site for site in target.layout.sites if not site.is_observed]
        self._touches = {site.name: touches_of(site, target) for site in self._sites}
        start = target.start(np.random.default_rng(0))
        self._conditionals: dict[str, Conditional] = {}
        for site in (site for site in self._sites if not site.law.is_discrete):
            try:
                self._conditionals[site.name] = Conditional(site, target, start)
            except NoClosedFormError:
                continue

    def describe(self) -> dict[str, str]:
        """How each unknown is updated. A sum runs over the rows that hold it."""
        return {
            site.name: str(
                self._conditionals.get(site.name)
                or (
                    "each value, by prior times likelihood"
                    if _values(site)
                    else "a Metropolis step"
                )
            )
            for site in self._sites
        }

    def __call__(self, start: Array, rng: Generator, warmup: int) -> Iterator[Step]:
        x, steps = start.copy(), np.ones(len(start))
        for iteration in count():
            log: list[Move | Update] = []
            for site in self._sites:
                if conditional := self._conditionals.get(site.name):
                    parameters = conditional.parameters(x)
                    x[site.own] = drawn = conditional.draw(parameters, rng)
                    log.append(Update(site.frame.labels, conditional.family, parameters, drawn))
                    continue
                for entries in self._independent_groups(site):
                    if _values(site):
                        log.append(self._enumerate(site, entries, x, rng))
                        continue
                    log.append(move := self._walk(site, entries, x, steps, rng))
                    if iteration < warmup:
                        gain = np.nan_to_num(np.minimum(move.ratio, 1)) - 0.44
                        steps[site.own[entries]] *= np.exp(gain / (1 + iteration / 20) ** 0.6)
            yield Step(x.copy(), tuple(log))

    def _enumerate(self, site: Site, entries: slice, x: Array, rng: Generator) -> Update:
        own, values, logs = site.own[entries], _values(site), []
        for value in values:
            x[own] = value
            logs.append(self._local_log_density(site, entries, x))
        weights = np.exp(logs - np.max(logs, 0))
        x[own] = pick(list(weights), list(map(np.asarray, values)), rng)
        chances = {
            f"{value:g}": p for value, p in zip(values, weights / weights.sum(0), strict=True)
        }
        return Update(site.frame.labels[entries], "Discrete", chances, x[own])

    def _walk(self, site: Site, entries: slice, x: Array, steps: Array, rng: Generator) -> Move:
        scales, own = self._target.scales, site.own[entries]
        current, jumps = x[own], steps[own] * rng.standard_normal(len(own))
        log_ratio = -self._local_log_density(site, entries, x)
        if site.law.is_discrete:
            proposal = current + np.sign(jumps) * np.ceil(np.abs(jumps))
        else:
            u = scales.free(x)
            log_ratio -= np.log(np.abs(scales.bound(u)[1][own]))
            u[own] += jumps
            proposal, slopes = (part[own] for part in scales.bound(u)[:2])
            log_ratio += np.log(np.abs(slopes))
        x[own] = proposal
        ratio, uniform, accepted = decide(
            log_ratio + self._local_log_density(site, entries, x), rng
        )
        x[own] = np.where(accepted, proposal, current)
        return Move(site.frame.labels[entries], current, proposal, ratio, uniform, accepted)

    def _independent_groups(self, site: Site) -> list[slice]:
        """Entries can move together unless one row holds two of them."""
        touches = self._touches[site.name]
        if len({touch.formula for touch in touches}) == len(touches):
            return [slice(None)]
        return [slice(entry, entry + 1) for entry in range(len(site.own))]

    def _local_log_density(self, site: Site, entries: slice, x: Array) -> Array:
        """For each entry, the factors that hold it."""
        if entries != slice(None):
            return np.array([self._target.log_density(x)])
        scales, own, touches = self._target.scales, site.own, self._touches[site.name]
        logs = sum(touch.by_entry(touch.formula.log_densities(x)) for touch in touches)
        return np.where((scales.low[own] <= x[own]) & (x[own] <= scales.high[own]), logs, -np.inf)


def _values(site: Site) -> list[float]:
    """All that it can take, if those are few."""
    if site.law.family == "Bernoulli":
        return [0, 1]
    return [float(evaluate(x)) for x, _ in site.law.atoms if not names_in(*dict(site.law.atoms))]
