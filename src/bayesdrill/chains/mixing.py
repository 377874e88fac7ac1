"""R-hat and effective sample size, from Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).

Each function takes draws by quantity, chain and draw, and gives one value for each quantity.
"""

from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from bayesdrill.chains.statistics import squared_scale_reduction

Array = NDArray[np.float64]


def split(draws: Array) -> Array:
    """Each half of a chain as a chain of its own, so that a drift shows as a disagreement."""
    half = draws.shape[-1] // 2
    return np.concatenate([draws[..., :half], draws[..., -half:]], 1)


def normal_scores(draws: Array) -> Array:
    """Each draw as the normal quantile of its rank among all chains. Ties share their mean rank."""
    rows = draws.reshape(len(draws), -1)
    twice_ranks = np.empty(rows.shape, np.intp)
    for ranks, row, order in zip(twice_ranks, rows, rows.argsort(1), strict=True):
        edges = np.flatnonzero(np.diff(row[order], prepend=-np.inf, append=np.inf))
        ranks[order] = np.repeat(edges[:-1] + edges[1:] - 1, np.diff(edges))
    return _scores(rows.shape[1])[twice_ranks].reshape(draws.shape)


def scale_reduction(means: Array, variances: Array, draws: int) -> Array:
    """R-hat, from each chain's mean and variance along the last axis."""
    within, between = variances.mean(-1), draws * means.var(-1, ddof=1)
    return np.asarray(np.sqrt(squared_scale_reduction(within, between, draws)))


def rhat(draws: Array) -> Array:
    return scale_reduction(draws.mean(-1), draws.var(-1, ddof=1), draws.shape[-1])


def autocovariances(draws: Array) -> Array:
    """At each lag from 0, along the last axis, with the divisor n."""
    length = draws.shape[-1]
    padded = 2 << (length - 1).bit_length()
    spectrum = np.fft.rfft(draws - draws.mean(-1, keepdims=True), padded)
    return np.asarray(np.fft.irfft(spectrum.real**2 + spectrum.imag**2)[..., :length] / length)


def effective_sizes(draws: Array) -> Array:
    """N / (1 + 2 Σρ), summed in pairs of lags for as long as the pairs are positive and falling."""
    count, chains, length = draws.shape
    covariances = autocovariances(draws).mean(1)
    within = covariances[:, :1] * length / (length - 1)
    rho = 1 - (within - covariances) / (covariances[:, :1] + draws.mean(-1).var(1, ddof=1)[:, None])
    rho[:, 0] = 1
    pairs = rho[:, : (length - 1) // 2 * 2].reshape(count, -1, 2).sum(-1)
    is_summed = np.logical_and.accumulate(pairs[:, :-1] > 0, 1)
    total = (np.minimum.accumulate(pairs[:, :-1], 1) * is_summed).sum(1)
    # Half of the next pair steadies the estimate for a chain whose draws alternate.
    rows, stop = np.arange(count), is_summed.sum(1)
    last = rho[rows, 2 * stop]
    inflation = 2 * total - 1 + np.where(pairs[rows, stop] >= 0, last, np.maximum(last, 0))
    size = chains * length
    is_constant = np.ptp(draws, (1, 2)) == 0
    return np.asarray(np.where(is_constant, size, size / np.maximum(inflation, 1 / np.log10(size))))


@lru_cache(maxsize=2)
def _scores(count: int) -> Array:
    """For the ranks 1, 1.5, 2 and so on, with Blom's offset of 3/8."""
    shares = (np.arange(2, 2 * count + 1) / 2 - 3 / 8) / (count + 1 / 4)
    return np.array(list(map(NormalDist().inv_cdf, shares.tolist())))
