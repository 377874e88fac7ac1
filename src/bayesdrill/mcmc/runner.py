"""Running several seeded chains from dispersed starts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

import numpy as np
from numpy.random import Generator

from bayesdrill.chains.data_table import DataTable
from bayesdrill.errors import unknown_name
from bayesdrill.mcmc.crude_estimates import crude_estimates
from bayesdrill.mcmc.gibbs import Gibbs
from bayesdrill.mcmc.layout import MOST_NUMBERS, Layout
from bayesdrill.mcmc.metropolis import metropolis
from bayesdrill.mcmc.nuts import nuts
from bayesdrill.mcmc.program import Program
from bayesdrill.mcmc.propriety import refuse_improper
from bayesdrill.mcmc.scattering import scattered_starts
from bayesdrill.mcmc.steps import Move, Step, Update
from bayesdrill.mcmc.target import Target
from bayesdrill.solver.numeric.draws import draw
from bayesdrill.solver.numeric.functions import Array, value_of
from bayesdrill.solver.problem import ModelError

SAMPLERS = ("nuts", "metropolis", "gibbs")
LOGGED_ITERATIONS = 100
_SHORTEST_REAL_WARMUP = 100

Sampler = Callable[[Array, Generator, int], Iterator[Step]]


@dataclass(frozen=True)
class Fit:
    target: Target
    sampler: str
    positions: Array
    """The unknowns, by chain, draw and entry."""
    draws: dict[str, Array]
    """Each unknown, prediction and defined quantity, by chain and draw."""
    divergent: Array
    """How many iterations diverged, by chain and draw."""
    log: list[tuple[Move | Update, ...]]
    """The first chain's first iterations after warm-up, before thinning."""
    gibbs: Gibbs | None
    iterations: int
    """Of all the chains together, after warm-up and before thinning."""

    @cached_property
    def conditionals(self) -> dict[str, str]:
        """How a Gibbs sampler updated each unknown."""
        return self.gibbs.describe() if self.gibbs else {}

    @property
    def divergences(self) -> int:
        return int(self.divergent.sum())

    def log_likelihoods(self, x: Array | None = None) -> Array:
        """Of each observation, along the last axis: at `x`, or at every draw."""
        x = self.positions if x is None else x
        with np.errstate(all="ignore"):
            parts = [one.log_densities(x) for one in self.target.formulas if one.site.is_observed]
        return np.concatenate([np.broadcast_to(p, (*x.shape[:-1], p.shape[-1])) for p in parts], -1)

    def replicate(self, name: str, seed: int) -> tuple[Array, Array]:
        """An observed name's values, and a row of replicates of them for each draw."""
        sites = {x.name: x for x in self.target.layout.sites if x.is_observed and x.weights is None}
        if name not in sites:
            raise ModelError(unknown_name("observed list or column", name, sites))
        frame, x = sites[name].frame, self.positions.reshape(-1, self.positions.shape[-1])
        shape, rng = (len(x), len(frame.labels)), np.random.default_rng(seed)
        with np.errstate(all="ignore"):
            return frame.numbers[name], draw(sites[name].law, frame.values(x), shape, rng)


def sample(
    model: str | Program,
    data: DataTable | None = None,
    *,
    seed: int,
    sampler: str = "nuts",
    chains: int = 4,
    draws: int = 1000,
    warmup: int = 1000,
    thin: int = 1,
    step: float | None = None,
    acceptance: float = 0.9,
    progress: Callable[[], object] = lambda: None,
) -> Fit:
    """The chains run `warmup + draws × thin` iterations together, calling `progress` after each."""
    if min(chains, draws, thin, warmup + 1) < 1:
        raise ModelError("There must be at least one chain and one draw, and thin is at least 1.")
    with np.errstate(all="ignore"):
        layout = Layout(Program(model) if isinstance(model, str) else model, data)
        if chains * draws * len(layout.labels) > MOST_NUMBERS:
            raise ModelError(f"That would keep more than {MOST_NUMBERS} numbers. Use fewer draws.")
        target = Target(layout)
        refuse_improper(target)
        run = _sampler(target, sampler, step, acceptance)
        rng = np.random.default_rng(abs(seed))
        starts = scattered_starts(layout, target.scales, chains, rng)
        has_data = any(site.is_observed for site in layout.sites)
        # A short warm-up is for showing what a poor start does.
        if has_data and warmup >= _SHORTEST_REAL_WARMUP and not target.discrete:
            starts = crude_estimates(target, starts, rng)
        positions, divergent = np.zeros((chains, draws, layout.size)), np.zeros((chains, draws))
        log = []
        steps = islice(run(starts, rng, warmup), warmup + draws * thin)
        for iteration, one in enumerate(steps, -warmup):
            progress()
            if iteration >= 0:
                positions[:, iteration // thin] = one.position
                divergent[:, iteration // thin] += one.divergent
            if 0 <= iteration < LOGGED_ITERATIONS and one.log:
                log.append(tuple(event.of_first_chain() for event in one.log))
        named = _named_draws(layout, positions, rng)
    gibbs = run if isinstance(run, Gibbs) else None
    return Fit(target, sampler, positions, named, divergent, log, gibbs, chains * draws * thin)


def _sampler(target: Target, name: str, step: float | None, acceptance: float) -> Sampler:
    if name not in SAMPLERS:
        raise ModelError(unknown_name("sampler", name, SAMPLERS))
    if step is not None and (name != "metropolis" or not 0 < step < np.inf):
        raise ModelError("A fixed step must be positive, and is for --sampler metropolis.")
    if name == "gibbs":
        return Gibbs(target)
    for site in target.discrete:
        raise ModelError(f"{site.name} is a discrete unknown, so it needs --sampler gibbs.")
    if name == "nuts":
        return partial(nuts, target, acceptance=acceptance)
    return partial(metropolis, target, step=step)


def _named_draws(layout: Layout, positions: Array, rng: Generator) -> dict[str, Array]:
    size = positions.shape[:2]
    x = np.concatenate([positions, np.zeros((*size, len(layout.labels) - layout.size))], -1)
    for site in layout.predictions:
        x[..., site.own] = draw(site.law, site.frame.values(x), (*size, len(site.own)), rng)
    named = dict(zip(layout.labels, np.moveaxis(x, -1, 0), strict=True))
    for node, frame in layout.derived:
        values = np.broadcast_to(value_of(node, frame.values(x)), (*size, len(frame.labels)))
        named |= zip(frame.labels, np.moveaxis(values, -1, 0), strict=True)
    for name, values in named.items():
        if not np.isfinite(values).all():
            raise ModelError(
                f"{name} has no finite value at some draws. Is the posterior improper?"
            )
    return named
