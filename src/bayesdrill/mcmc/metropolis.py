"""Random-walk Metropolis-Hastings."""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.random import Generator

from bayesdrill.mcmc.steps import Move, Step
from bayesdrill.mcmc.target import Target
from bayesdrill.solver.numeric.functions import Array


def decide(log_ratio: Array | float, rng: Generator) -> tuple[Array, Array, Array]:
    """The ratio, a uniform draw, and whether to accept. A NaN ratio is rejected."""
    ratio, uniform = np.exp(log_ratio), np.asarray(rng.random(np.shape(log_ratio)))
    return ratio, uniform, np.asarray(uniform < ratio)


def metropolis(
    target: Target, start: Array, rng: Generator, warmup: int, step: float | None = None
) -> Iterator[Step]:
    """With a `step`, each unknown moves by a normal of that sd, on the model's own scale.

    Otherwise the walk is on the free scale, so the ratio includes the Hastings term for that, and
    warm-up tunes the proposal to the posterior's covariance.
    """
    scales, size = target.scales, len(start)
    log_density = target.log_density if step else target.free_log_density
    here = start if step else scales.free(start)
    height, position = log_density(here), start
    shape, log_step = np.eye(size), math.log(step or 1)
    best_rate = 0.234 + 0.206 / size
    history: list[Array] = []
    for iteration in count():
        there = here + math.exp(log_step) * shape @ rng.standard_normal(size)
        proposal, new_height = there if step else scales.bound(there)[0], log_density(there)
        ratio, uniform, accepted = decide(new_height - height, rng)
        move = Move(target.layout.labels[:size], position, proposal, ratio, uniform, accepted)
        if accepted:
            here, height, position = there, new_height, proposal
        yield Step(position, (move,))
        if not step and iteration < warmup:
            history.append(here)
            chance = float(np.nan_to_num(np.minimum(ratio, 1)))
            log_step += (chance - best_rate) / math.sqrt(1 + iteration % 100)
            if iteration % 100 == 99 and iteration < warmup - 150:
                shape = _fitted_shape(history[len(history) // 2 :], math.exp(log_step) * shape)
                log_step = math.log(2.38 / math.sqrt(size))


def _fitted_shape(draws: list[Array], last_proposal: Array) -> Array:
    """A root of their covariance, with a little of the last proposal so that it cannot collapse."""
    covariance = np.atleast_2d(np.cov(draws, rowvar=False))
    covariance += np.diag(np.diag(covariance)) * len(covariance) / len(draws)
    return np.linalg.cholesky(covariance + 0.01 * last_proposal @ last_proposal.T).astype(float)
