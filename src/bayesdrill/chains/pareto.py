"""The generalised Pareto fit to a sample's largest values, as Pareto smoothing uses it.

See Vehtari, Simpson, Gelman, Yao and Gabry (2024). A tail of shape k has moments below 1/k only.
Each function takes one sample in each row.
"""

import math

import numpy as np

from bayesdrill.chains.mixing import Array

LARGEST_USABLE_SHAPE = 0.7
FEWEST_DRAWS = 100


def tail_shapes(samples: Array) -> Array:
    """NaN for a tail with too many equal values to fit."""
    size = _tail_size(samples)
    tails = np.sort(np.partition(samples, -size - 1)[:, -size - 1 :])
    return _fit(tails[:, 1:] - tails[:, :1])[0]


def smoothed(log_ratios: Array) -> tuple[Array, Array]:
    """Importance ratios, whose largest are replaced by the fit's quantiles; and the shapes."""
    ratios, size = np.exp(log_ratios - log_ratios.max(1, keepdims=True)), _tail_size(log_ratios)
    rows = np.arange(len(ratios))[:, None]
    places = np.argpartition(ratios, -size - 1)[:, -size - 1 :]
    places = places[rows, ratios[rows, places].argsort()]
    cut, tails = ratios[rows, places[:, :1]], ratios[rows, places[:, 1:]]
    shapes, scales = _fit(tails - cut)
    depths = -np.log1p(-np.arange(0.5, size) / size)
    fitted = cut + (scales / shapes)[:, None] * np.expm1(shapes[:, None] * depths)
    ratios[rows, places[:, 1:]] = np.where(np.isfinite(fitted), np.minimum(fitted, 1), tails)
    return ratios, shapes


def _tail_size(samples: Array) -> int:
    return math.floor(min(samples.shape[1] / 5, 3 * math.sqrt(samples.shape[1])))


def _fit(excesses: Array) -> tuple[Array, Array]:
    """Shape and scale from sorted excesses, by Zhang and Stephens's (2009) weighted grid."""
    n = excesses.shape[1]
    size = 30 + math.isqrt(n)
    quartile, largest = excesses[:, int(n / 4 + 0.5) - 1, None], excesses[:, -1:]
    grid = 1 / largest + (1 - np.sqrt(size / np.arange(0.5, size))) / (3 * quartile)
    shapes = np.log1p(-grid[..., None] * excesses[:, None]).mean(-1)
    log_likelihoods = n * (np.log(-grid / shapes) - shapes - 1)
    weights = np.exp(log_likelihoods - log_likelihoods.max(1, keepdims=True))
    theta = (grid * weights).sum(1) / weights.sum(1)
    shape = np.log1p(-theta[:, None] * excesses).mean(1)
    # A weak prior, worth ten values, draws the shape towards one half.
    return (n * shape + 5) / (n + 10), -shape / theta
