"""The No-U-Turn sampler: Hoffman and Gelman (2014), choosing along the path by its weights.

All chains advance together. A path's points are kept in the order that they were made, so its
d-th doubling is the points from 2^d up to 2^(d+1).
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count

import numpy as np
from numpy.random import Generator

from bayesdrill.mcmc.adaptation import Preconditioner, Tuner
from bayesdrill.mcmc.layout import Places
from bayesdrill.mcmc.steps import Step
from bayesdrill.mcmc.target import Target
from bayesdrill.solver.numeric.functions import Array

MOST_DOUBLINGS = 10
DIVERGENT_ERROR = 1000


def nuts(
    target: Target, starts: Array, rng: Generator, warmup: int, acceptance: float = 0.9
) -> Iterator[Step]:
    """`acceptance` is what warm-up aims for. A higher one means smaller steps."""
    gradient_at, chains = target.scales.freed(target.gradient), np.arange(len(starts))
    position = target.scales.free(starts)
    gradient = gradient_at(position)
    tuner = Tuner(gradient, warmup, acceptance)
    for iteration in count():
        step = tuner.step * rng.uniform(0.9, 1.1)
        positions, momenta, lengths = _path(
            gradient_at, position, gradient, step, tuner.stretch, rng
        )
        energies = np.vecdot(momenta, momenta) / 2 - target.free_log_density(positions)
        errors = np.fmin(energies - energies[0], np.inf)
        # A doubling that diverges, or turns back within itself, is dropped with all later ones.
        places = np.arange(len(errors))[:, None]
        divergence = np.where(errors > DIVERGENT_ERROR, places, len(errors)).min(0)
        ends = np.minimum(lengths, _first_inner_turn(momenta))
        choice = _choose(-errors, np.minimum(ends, divergence), rng)
        position = positions[choice, chains]
        gradient = gradient_at(position)
        yield Step(target.scales.bound(position), divergent=divergence < ends)
        if iteration < warmup:
            made = np.minimum(lengths - 1, divergence)
            chances = np.exp(-np.maximum(errors[1:], 0)) * (places[1:] <= made)
            tuner.learn(position, gradient, float((chances / made).sum()) / len(made))


def _path(
    gradient_at: Callable[[Array], Array],
    position: Array,
    gradient: Array,
    step: float,
    stretch: Preconditioner,
    rng: Generator,
) -> tuple[Array, Array, Places]:
    """Leapfrog steps that double in number, either way in time, until the two ends turn back.

    A path that has gone once round seems not to have turned, so each half is also tested with the
    nearest point of the other half, as in Stan.

    It gives the positions and momenta by point and chain, and the length of each chain's own path.
    """
    momentum = total = rng.standard_normal(position.shape)
    front = back = np.array([position, momentum, stretch.force(gradient)])
    positions, momenta = [position], [momentum]
    steps = np.full(position.shape, step)
    is_growing, doublings = np.ones(len(position), bool), np.zeros(len(position), np.intp)
    for reverses in rng.random((MOST_DOUBLINGS, len(position), 1)) < 0.5:
        front, back = np.where(reverses, back, front), np.where(reverses, front, back)
        steps = np.where(reverses, -steps, steps)
        (position, momentum, force), halves = front, steps / 2
        kick, older, joint, size = halves * force, total, momentum, len(positions)
        for _ in range(size):
            momentum = momentum + kick
            position = position + stretch.velocity(steps * momentum)
            force = stretch.force(gradient_at(position))
            kick = halves * force
            momentum += kick
            total = total + momentum
            positions.append(position)
            momenta.append(momentum)
        front = np.array([position, momentum, force])
        doublings += is_growing
        sums = np.array([total, older + momenta[size], total - older + joint])
        ends = np.array([[back[1], back[1], joint], [momentum, momenta[size], momentum]])
        is_growing &= _goes_on(sums, *ends).all(0)
        if not is_growing.any():
            break
    return np.array(positions), np.array(momenta), 2**doublings


def _goes_on(total: Array, first: Array, last: Array) -> Array:
    """Whether both ends of a stretch of path still move the way of its summed momentum."""
    return np.asarray(np.minimum(np.vecdot(total, first), np.vecdot(total, last)) > 0)


def _first_inner_turn(momenta: Array) -> Places:
    """The last point of the first subtree that turns back, or the path's length if none does."""
    firsts, lasts, ends = _subtrees(len(momenta))
    sums = momenta.cumsum(0)
    goes_on = _goes_on(sums[lasts] - sums[firsts - 1], momenta[firsts], momenta[lasts])
    return np.asarray(np.where(goes_on, len(sums), ends[:, None]).min(0, initial=len(sums)))


@cache
def _subtrees(length: int) -> Places:
    """The same tests within each doubling, its halves, its quarters and so on.

    Each test has a first and a last point, and the last point of its subtree.
    """
    tests = set()
    for size in (2**k for k in range(1, length.bit_length())):
        for first in range(size, length, size):
            middle, last = first + size // 2, first + size - 1
            tests |= {(first, last, last), (first, middle, last), (middle - 1, last, last)}
    return np.array(sorted(tests), np.intp).reshape(-1, 3).T


def _choose(log_weights: Array, ends: Places, rng: Generator) -> Places:
    """One point for each chain, from the doublings that are complete before its end.

    Each doubling is preferred to all before it in the ratio of their weights, which moves the chain
    further. Within a doubling, a point's chance is in proportion to its weight.
    """
    stops = 2 ** np.arange(len(log_weights).bit_length())
    starts = stops // 2
    totals = np.logaddexp.reduceat(log_weights, starts)
    log_ratios = totals[1:] - np.logaddexp.accumulate(totals[:-1])
    is_taken = (np.log(rng.random(log_ratios.shape)) < log_ratios) & (stops[1:, None] <= ends)
    first = (is_taken * starts[1:, None]).max(0)
    places = np.arange(len(log_weights))[:, None]
    # The largest of the log weights plus Gumbel noise is a draw in proportion to the weights.
    scores = log_weights + rng.gumbel(size=log_weights.shape)
    return np.asarray(np.where((first <= places) & (places < 2 * first), scores, -np.inf).argmax(0))
