"""Two samplers that need no chain: envelope rejection, and approximate Bayesian computation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from bayesdrill.chains.data_table import DataTable
from bayesdrill.mcmc.layout import MOST_NUMBERS, Layout
from bayesdrill.mcmc.program import Program
from bayesdrill.solver.numeric.draws import draw
from bayesdrill.solver.numeric.functions import Array, value_of
from bayesdrill.solver.problem import ModelError


@dataclass(frozen=True)
class Rejections:
    """Every attempt. A proposal is kept if its uniform is below its ratio."""

    proposals: Array
    ratios: Array
    uniforms: Array

    @property
    def draws(self) -> Array:
        return np.extract(self.uniforms < self.ratios, self.proposals)


def envelope_rejection(
    density: Callable[[Array], Array],
    envelope: Callable[[Array], Array],
    propose: Callable[[Generator, int], Array],
    *,
    attempts: int,
    seed: int,
) -> Rejections:
    """Exact, independent draws from a density that may lack its constant.

    `propose` draws from a density proportional to `envelope`, which must nowhere be below it.
    """
    rng = np.random.default_rng(seed)
    proposals = propose(rng, attempts)
    ratios = density(proposals) / envelope(proposals)
    if not (ratios <= 1 + 1e-12).all():
        raise ModelError(f"The envelope is below the density at {proposals[ratios.argmax()]:g}.")
    return Rejections(proposals, ratios, rng.random(attempts))


def tolerance_abc(
    model: str,
    data: DataTable | None = None,
    *,
    tolerance: float,
    simulations: int,
    seed: int,
    statistic: Callable[[Array], Array] = lambda samples: samples.mean(-1),
) -> dict[str, Array]:
    """Prior draws whose simulated data have a statistic within the tolerance of the observed one.

    It is exact only for a sufficient statistic and a tolerance of zero.
    """
    layout, rng = Layout(Program(model), data), np.random.default_rng(seed)
    if simulations * sum(len(site.frame.labels) for site in layout.sites) > MOST_NUMBERS:
        raise ModelError(f"That would simulate more than {MOST_NUMBERS} numbers.")
    x, close = np.zeros((simulations, layout.size)), np.ones(simulations, bool)
    for site in layout.sites:
        if site.weights is not None:
            raise ModelError(f"ABC needs the values of {site.name}, not a Summary.")
        if site.event:
            close &= value_of(site.event, site.frame.values(x))[:, 0] > 0
            continue
        with np.errstate(all="ignore"):
            drawn = draw(site.law, site.frame.values(x), (simulations, len(site.frame.labels)), rng)
        if site.is_observed:
            close &= (
                np.abs(statistic(drawn) - statistic(site.frame.numbers[site.name])) <= tolerance
            )
        else:
            x[:, site.own] = drawn
    return dict(zip(layout.labels, x[close].T, strict=False))
