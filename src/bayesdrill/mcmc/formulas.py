"""The diagnostics that students work by hand. `chains` has a row for each chain."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from bayesdrill.chains.mixing import Array, autocovariances, scale_reduction
from bayesdrill.chains.statistics import autocorrelation_time, geweke_difference, shortest_window
from bayesdrill.solver.problem import ModelError


def gelman_rubin(means: Sequence[float], variances: Sequence[float], draws: int) -> float:
    """sqrt(((n - 1)/n W + B/n) / W), unsplit, from each chain's mean and variance of n draws."""
    if len(means) < 2 or len(means) != len(variances) or not sum(variances) > 0:
        raise ModelError("R-hat needs a mean and a variance for two or more chains that move.")
    return float(scale_reduction(np.array(means, float), np.array(variances, float), draws))


def autocorrelations(chain: Array, lags: int) -> Array:
    """The autocorrelations at lags 1 to `lags`, with the usual divisor n."""
    if not np.ptp(chain):
        raise ModelError("A chain that never moves has no autocorrelation.")
    covariances = autocovariances(chain)
    return np.asarray(covariances[1 : lags + 1] / covariances[0])


def effective_size(chain: Array) -> float:
    """N / (1 + 2 Σρ), summing lags in pairs until a pair's sum is negative. It may exceed N."""
    rho = np.append(1, autocorrelations(chain, len(chain)))
    pairs = rho[: len(rho) // 2 * 2].reshape(-1, 2).sum(1)
    positive_pairs = int(np.cumprod(pairs > 0).sum())
    inflation = autocorrelation_time(rho[1 : 2 * positive_pairs].tolist())
    return len(chain) / max(float(inflation), 1 / len(chain))


def geweke(chain: Array, early: float = 0.1, late: float = 0.5) -> float:
    """The z-score between the means of the first and last shares, allowing for autocorrelation."""
    parts = chain[: int(early * len(chain))], chain[len(chain) - int(late * len(chain)) :]
    if early + late > 1 or min(map(len, parts)) < 4:
        raise ModelError("Geweke's two parts must not overlap, and each needs at least 4 draws.")
    difference, variance = geweke_difference(
        [float(part.mean()) for part in parts],
        [float(part.var(ddof=1)) for part in parts],
        [effective_size(part) for part in parts],
    )
    return difference / math.sqrt(variance)


def equal_tailed_interval(draws: Array, level: float) -> tuple[float, float]:
    lower, upper = np.quantile(draws, [(1 - level) / 2, (1 + level) / 2])
    return float(lower), float(upper)


def shortest_interval(draws: Array, level: float) -> tuple[float, float]:
    """The narrowest interval that holds at least this share of the draws."""
    ordered: list[float] = np.sort(draws, axis=None).astype(float).tolist()
    return shortest_window(ordered, math.ceil(level * draws.size - 1e-9))


def predictive_p_value(
    observed: Array, replicates: Array, statistic: Callable[[Array], float]
) -> float:
    """The share of replicated data sets whose statistic is at least the observed one."""
    return float(np.mean(np.array([statistic(row) for row in replicates]) >= statistic(observed)))
