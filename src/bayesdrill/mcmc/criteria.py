"""Information criteria, all on the deviance scale, where smaller is better.

`logs` holds each observation's log likelihood, by chain, draw and observation.
"""

import math
import warnings
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from bayesdrill.mcmc.layout import MOST_NUMBERS
from bayesdrill.mcmc.runner import Fit
from bayesdrill.solver.numeric.functions import Array

MOST_PARETO_K = 0.7


@dataclass(frozen=True)
class Criterion:
    value: float
    penalty: float
    """The effective number of parameters."""
    se: float | None = None
    unreliable: int = 0
    """For LOO: the observations whose Pareto k is above 0.7."""


def dic(logs: Array, logs_at_mean: Array) -> Criterion:
    """The mean deviance plus pD, which is that less the deviance at the posterior mean."""
    mean_deviance = float(-2 * logs.sum(-1).mean())
    penalty = mean_deviance + 2 * float(logs_at_mean.sum())
    return Criterion(mean_deviance + penalty, penalty)


def waic(logs: Array) -> Criterion:
    """Its penalty sums each log likelihood's variance over the draws, with the divisor n - 1."""
    penalties = logs.var((0, 1), ddof=1)
    return _totalled(_log_mean_likelihoods(logs) - penalties, float(penalties.sum()))


def psis_loo(logs: Array) -> Criterion:
    from arviz_stats.base import array_stats

    with warnings.catch_warnings(action="ignore"):
        pointwise, shapes, penalties = array_stats.loo(logs, chain_axis=0, draw_axis=1)
    return _totalled(pointwise, float(penalties.sum()), int((shapes > MOST_PARETO_K).sum()))


def criteria_of(fit: Fit) -> dict[str, Criterion]:
    """Those that exist. None does without the separate observations, and DIC needs a mean."""
    observed = [site for site in fit.target.layout.sites if site.is_observed]
    count = sum(len(site.frame.labels) for site in observed)
    if not count or any(site.weights is not None for site in observed):
        return {}
    # Thinned where all of them would not fit in memory.
    thin = math.ceil(4 * count * fit.positions[..., 0].size / MOST_NUMBERS)
    logs = fit.log_likelihoods(fit.positions[:, ::thin])
    with np.errstate(all="ignore"):
        found = {"waic": waic(logs)}
        if not fit.target.discrete:
            found = {"dic": dic(logs, fit.log_likelihoods(fit.positions.mean((0, 1)))), **found}
        if logs[..., 0].size >= 100 and (np.ptp(logs, (0, 1)) > 0).all():
            with suppress(ValueError):
                found["loo"] = psis_loo(logs)
    return {name: one for name, one in found.items() if math.isfinite(one.value)}


def _log_mean_likelihoods(logs: Array) -> Array:
    return np.asarray(logsumexp(logs, (0, 1)) - math.log(logs[..., 0].size))


def _totalled(pointwise: Array, penalty: float, unreliable: int = 0) -> Criterion:
    se = 2 * math.sqrt(len(pointwise) * pointwise.var(ddof=1)) if len(pointwise) > 1 else None
    return Criterion(float(-2 * pointwise.sum()), penalty, se, unreliable)
