"""Drawing correlated normal unknowns jointly, as the coefficients of a regression need."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.random import Generator

from bayesdrill.mcmc.conditionals import Conditional
from bayesdrill.mcmc.layout import Site
from bayesdrill.mcmc.steps import Update
from bayesdrill.mcmc.target import Target
from bayesdrill.solver.numeric.functions import Array

TRIAL_ITERATIONS = 100

_SLOW_AUTOCORRELATION = 0.6
_LARGEST_BLOCK = 100


class NormalBlock:
    """A normal's log density has the gradient precision × (mean − x), which gives both away."""

    def __init__(self, sites: Sequence[Site], target: Target, spreads: Array) -> None:
        self.sites, self._target = sites, target
        self._names = [label for site in sites for label in site.frame.labels]
        self._places = np.concatenate([site.own for site in sites])
        self._spreads = spreads[self._places]
        self._shifts = np.vstack([0 * spreads, np.diag(spreads)[self._places]])

    def __str__(self) -> str:
        return "also drawn jointly, from their multivariate normal, since they are correlated"

    def move(self, x: Array, rng: Generator) -> Update:
        """Changes `x` in place."""
        slopes, precision = self._slopes_and_precision(x)
        noise = np.linalg.cholesky(precision) @ rng.standard_normal(slopes.shape)
        changes = self._spreads[:, None] * np.linalg.solve(precision, np.dstack([slopes, noise]))
        mean = x[:, self._places] + changes[..., 0]
        x[:, self._places] = drawn = mean + changes[..., 1]
        return Update(self._names, "JointNormal", {"mean": mean}, drawn)

    def is_normal(self, x: Array) -> bool:
        """Whether the precision is the same elsewhere. For a product a*b it is not."""
        moved = x.copy()
        moved[:, self._places] += self._spreads * np.linspace(1, 2, len(self._places))
        here, there = (self._slopes_and_precision(point)[1] for point in (x, moved))
        is_constant = np.abs(here - there).max() < 1e-7 * np.abs(here).max()
        return bool(is_constant and np.linalg.eigvalsh(here).min() > 1e-10 * np.abs(here).max())

    def _slopes_and_precision(self, x: Array) -> tuple[Array, Array]:
        """In units of the spreads."""
        points = (x[:, None] + self._shifts).reshape(-1, x.shape[1])
        batches = [self._target.gradient(points[k]) for k in self._target.batches(len(points))]
        slopes = np.concatenate(batches)[:, self._places] * self._spreads
        slopes = slopes.reshape(len(x), len(self._shifts), -1)
        return slopes[:, 0, :, None], slopes[:, :1] - slopes[:, 1:]


def slow_block(
    target: Target, conditionals: Iterable[Conditional], trial: Array
) -> NormalBlock | None:
    """The unknowns that are jointly normal, slowest first, if one moved slowly in these draws."""
    if target.discrete or not any(site.is_observed for site in target.layout.sites):
        return None
    recent = trial[len(trial) // 2 :]
    jumps = np.square(np.diff(recent, axis=0)).mean((0, 1))
    autocorrelations = 1 - jumps / (2 * recent.var((0, 1)))
    normals = [x.site for x in conditionals if x.family == "Normal" and not x.is_truncated]
    normals.sort(key=lambda site: -autocorrelations[site.own].max())
    if not normals or not autocorrelations[normals[0].own].max() > _SLOW_AUTOCORRELATION:
        return None
    block, sites = None, list[Site]()
    for site in normals:
        if sum(len(x.own) for x in [*sites, site]) <= _LARGEST_BLOCK:
            larger = sorted([*sites, site], key=lambda x: x.own[0])
            if (candidate := NormalBlock(larger, target, np.sqrt(jumps))).is_normal(trial[-1]):
                block, sites = candidate, larger
    return block if len(sites) > 1 else None
