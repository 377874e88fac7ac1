"""Random-walk Metropolis-Hastings."""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.random import Generator

from bayesdrill.mcmc.steps import Move, Step
from bayesdrill.mcmc.target import Target
from bayesdrill.solver.numeric.functions import Array


def decide(log_ratio: Array, rng: Generator) -> tuple[Array, Array, Array]:
    """The ratio, a uniform draw, and whether to accept. A NaN ratio is rejected."""
    ratio, uniform = np.exp(log_ratio), np.asarray(rng.random(np.shape(log_ratio)))
    return ratio, uniform, np.asarray(uniform < ratio)


def metropolis(
    target: Target, starts: Array, rng: Generator, warmup: int, step: float | None = None
) -> Iterator[Step]:
    """With a `step`, each unknown moves by a normal of that sd, on the model's own scale.

    Otherwise the walk is on the free scale, so the ratio includes the Hastings term for that, and
    warm-up tunes the proposal to the posterior's covariance.
    """
    scales, (chains, size) = target.scales, starts.shape
    log_density = target.log_density if step else target.free_log_density
    here = starts if step else scales.free(starts)
    height, position = log_density(here), starts
    shapes, steps = np.tile(np.eye(size), (chains, 1, 1)), np.full((chains, 1, 1), step or 1.0)
    best_rate, names = 0.234 + 0.206 / size, target.layout.labels[:size]
    history: list[Array] = []
    for iteration in count():
        jumps = steps * rng.standard_normal((chains, size, 1))
        there = here + (jumps if step else shapes @ jumps)[..., 0]
        proposal, new_height = there if step else scales.bound(there), log_density(there)
        ratio, uniform, accepted = decide(new_height - height, rng)
        move = Move(names, position, proposal, ratio, uniform, accepted)
        moved = accepted[:, None]
        here, height = np.where(moved, there, here), np.where(accepted, new_height, height)
        position = here if step else np.where(moved, proposal, position)
        yield Step(position, (move,))
        if not step and iteration < warmup:
            history.append(here)
            chances = np.fmax(np.minimum(ratio, 1), 0)[:, None, None]
            steps *= np.exp((chances - best_rate) / math.sqrt(1 + iteration % 100))
            if iteration % 100 == 99 and iteration < warmup - 150:
                recent = np.stack(history[len(history) // 2 :], 1)
                shapes = np.array(list(map(_fitted_shape, recent, steps * shapes)))
                steps[:] = 2.38 / math.sqrt(size)


def _fitted_shape(draws: Array, last_proposal: Array) -> Array:
    """A root of their covariance, with a little of the last proposal so that it cannot collapse."""
    covariance = np.atleast_2d(np.cov(draws, rowvar=False))
    covariance += np.diag(np.diag(covariance)) * len(covariance) / len(draws)
    return np.linalg.cholesky(covariance + 0.01 * last_proposal @ last_proposal.T).astype(float)
