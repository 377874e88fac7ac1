"""The formulas that are applied both to a sampler's draws and to figures printed in a question.

They use only arithmetic, so exact fractions give exact answers. Where a statistic is a square
root, the function returns the square, and the caller takes the root exactly or in floating point.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Scalar = TypeVar("Scalar", Fraction, float)
Quantity = TypeVar("Quantity", Fraction, NDArray[np.float64])


def squared_scale_reduction(within: Quantity, between: Quantity, draws: int) -> Quantity:
    """The square of R-hat, ((n - 1)/n W + B/n) / W, for chains of n draws."""
    return ((draws - 1) * within + between) / draws / within


def autocorrelation_time(autocorrelations: Iterable[Scalar]) -> Scalar | int:
    """1 + 2 Σρ, over the lags from 1. The effective sample size is the draws divided by this."""
    return 1 + 2 * sum(autocorrelations)


def geweke_difference(
    means: Sequence[Scalar], variances: Sequence[Scalar], effective_sizes: Sequence[Scalar]
) -> tuple[Scalar, Scalar]:
    """The early part's mean minus the late part's, and the variance of that difference."""
    early, late = (v / size for v, size in zip(variances, effective_sizes, strict=True))
    return means[0] - means[1], early + late


def dic_and_penalty(mean_deviance: Scalar, deviance_at_mean: Scalar) -> tuple[Scalar, Scalar]:
    """DIC, and its penalty pD: the mean deviance minus the deviance at the posterior mean."""
    penalty = mean_deviance - deviance_at_mean
    return mean_deviance + penalty, penalty


def shortest_window(ordered: Sequence[Scalar], held: int) -> tuple[Scalar, Scalar]:
    """The ends of the narrowest interval that holds `held` of the sorted draws."""
    windows = zip(ordered, ordered[held - 1 :], strict=False)
    return min(windows, key=lambda ends: ends[1] - ends[0])
