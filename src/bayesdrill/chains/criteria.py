"""Information criteria, all on the deviance scale, where smaller is better.

`logs` holds each observation's log likelihood, by chain, draw and observation.
"""

import math
from dataclasses import dataclass

import numpy as np

from bayesdrill.chains import pareto
from bayesdrill.chains.mixing import Array
from bayesdrill.chains.statistics import dic_and_penalty

_OBSERVATIONS_AT_ONCE = 16


@dataclass(frozen=True)
class Criterion:
    value: float
    penalty: float
    """The effective number of parameters."""
    se: float | None = None
    unreliable: int = 0
    """For LOO: the observations whose Pareto k is above 0.7."""


def dic(logs: Array, logs_at_mean: Array) -> Criterion:
    """The deviance information criterion. `logs_at_mean` are taken at the posterior mean."""
    deviances = float(-2 * logs.sum(-1).mean()), -2 * float(logs_at_mean.sum())
    return Criterion(*dic_and_penalty(*deviances))


def waic(logs: Array) -> Criterion:
    """Its penalty sums each log likelihood's variance over the draws, with the divisor n - 1."""
    penalties = logs.var((0, 1), ddof=1)
    return _totalled(_log_mean_likelihoods(logs) - penalties, float(penalties.sum()))


def psis_loo(logs: Array) -> Criterion:
    """Leave-one-out cross-validation, by Pareto-smoothed importance sampling."""
    by_observation = logs.reshape(-1, logs.shape[-1]).T
    pointwise, shapes = np.empty((2, len(by_observation)))
    for start in range(0, len(by_observation), _OBSERVATIONS_AT_ONCE):
        batch = slice(start, start + _OBSERVATIONS_AT_ONCE)
        own = by_observation[batch].copy()
        top = own.max(1)
        with np.errstate(all="ignore"):
            weights, shapes[batch] = pareto.smoothed(-own)
            mean = np.vecdot(weights, np.exp(own - top[:, None])) / weights.sum(1)
            pointwise[batch] = top + np.log(mean)
    penalty = float((_log_mean_likelihoods(logs) - pointwise).sum())
    return _totalled(pointwise, penalty, int((shapes > pareto.LARGEST_USABLE_SHAPE).sum()))


def _log_mean_likelihoods(logs: Array) -> Array:
    top = logs.max((0, 1))
    return np.asarray(top + np.log(np.exp(logs - top).mean((0, 1))))


def _totalled(pointwise: Array, penalty: float, unreliable: int = 0) -> Criterion:
    se = 2 * math.sqrt(len(pointwise) * pointwise.var(ddof=1)) if len(pointwise) > 1 else None
    return Criterion(float(-2 * pointwise.sum()), penalty, se, unreliable)
