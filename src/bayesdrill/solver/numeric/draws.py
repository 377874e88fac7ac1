"""Random draws from a law, for predictions, starting points and Gibbs steps."""

import numpy as np
from numpy.random import Generator

from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.solver.numeric.functions import Array, Values, value_of
from bayesdrill.solver.numeric.log_densities import numeric_family, within_ends
from bayesdrill.solver.problem import ModelError

_MOST_REDRAWS = 2000


def draw(law: DistributionSpec, values: Values, shape: tuple[int, ...], rng: Generator) -> Array:
    """A truncated law is drawn again until it falls inside its bounds."""
    result = _untruncated(law, values, shape, rng)
    for _ in range(_MOST_REDRAWS):
        outside = law.is_truncated and within_ends(law, result, values, np.zeros(shape)) < 0
        if not np.any(outside):
            return result
        result = np.where(outside, _untruncated(law, values, shape, rng), result)
    raise ModelError(
        f"This {law.family} has too little probability inside its bounds to draw from."
    )


def _untruncated(
    law: DistributionSpec, values: Values, shape: tuple[int, ...], rng: Generator
) -> Array:
    if law.atoms or law.components:
        weights = [w for _, w in law.atoms] + [w for w, _ in law.components]
        options = [value_of(x, values) for x, _ in law.atoms]
        options += [draw(one, values, shape, rng) for _, one in law.components]
        return pick([np.broadcast_to(value_of(w, values), shape) for w in weights], options, rng)
    family, parameters = numeric_family(law, values)
    try:
        return np.asarray(family.draw(rng, *(np.broadcast_to(x, shape) for x in parameters)), float)
    except (ValueError, OverflowError):
        raise ModelError(f"A {law.family} cannot be drawn: a parameter is out of range.") from None


def pick(weights: list[Array], options: list[Array], rng: Generator) -> Array:
    """For each entry, one of the options, in proportion to its weight."""
    totals = np.cumsum(weights, 0)
    chosen = (rng.random(totals[-1].shape) * totals[-1] >= totals).sum(0)
    stacked = np.stack([np.broadcast_to(option, chosen.shape) for option in options])
    return np.asarray(np.take_along_axis(stacked, chosen[None], 0)[0])
