"""Gibbs sampling: each unknown in turn, given the latest values of all the others."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

import numpy as np
from numpy.random import Generator

from bayesdrill.mcmc.blocks import TRIAL_ITERATIONS, NormalBlock, slow_block
from bayesdrill.mcmc.conditionals import Conditional
from bayesdrill.mcmc.local_steps import LocalSteps
from bayesdrill.mcmc.steps import Move, Step, Update
from bayesdrill.mcmc.target import Target, span_of
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.symbolic.expressions import NoClosedFormError


class Gibbs:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._conditionals: dict[str, Conditional] = {}
        for site in (site for site in target.unknowns if not site.law.is_discrete):
            with suppress(NoClosedFormError):
                self._conditionals[site.name] = Conditional(site, target)
        self._others = {
            site.name: LocalSteps(site, target)
            for site in target.unknowns
            if site.name not in self._conditionals
        }
        self._block: NormalBlock | None = None

    @property
    def is_conjugate(self) -> bool:
        """Whether every full conditional is a standard family."""
        return not self._others

    def describe(self) -> dict[str, str]:
        """How each unknown is updated. A sum runs over the rows that hold it."""
        ways = {**self._conditionals, **self._others}
        found = {site.name: str(ways[site.name]) for site in self._target.unknowns}
        if self._block:
            found[", ".join(site.name for site in self._block.sites)] = str(self._block)
        return found

    def __call__(self, starts: Array, rng: Generator, warmup: int) -> Iterator[Step]:
        x, trial = starts, []
        sites = [(site.name, span_of(site)) for site in self._target.unknowns]
        for iteration in count():
            x = x.copy()
            log: list[Move | Update] = []
            for name, span in sites:
                if conditional := self._conditionals.get(name):
                    log.append(update := conditional.update(x, rng))
                    x[:, span] = update.drawn
                else:
                    gain = (1 + iteration / 20) ** -0.6 if iteration < warmup else 0
                    log += self._others[name].move(x, rng, gain)
            if self._block:
                log.append(self._block.move(x, rng))
            yield Step(x, tuple(log))
            if iteration < TRIAL_ITERATIONS <= warmup:
                trial.append(x)
                if len(trial) == TRIAL_ITERATIONS:
                    conditionals = self._conditionals.values()
                    self._block = slow_block(self._target, conditionals, np.array(trial))
