"""The precision of an average over a stationary chain, from its autocorrelations.

Give `autocorrelations` at lags 1, 2, ... (later ones are zero), or `lag_one` for a chain whose
autocorrelation at lag k is `lag_one ** k`. The first route is the textbook formula. The second
adds up the chain's correlation matrix, as the variance of a sum is defined.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from scipy.linalg import toeplitz

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.verified import Verified, agree, agree_on_root

_MAX_LAG_ONE = Fraction(99, 100)


def effective_sample_size(
    draws: int, *, autocorrelations: Sequence[Numeric] = (), lag_one: Numeric | None = None
) -> Verified:
    """N / (1 + 2 * sum of autocorrelations). It exceeds N if that sum is negative."""
    inputs.positive("draws", draws)
    derived, second = _inflation(autocorrelations, lag_one)
    return agree("the effective sample size", draws / derived, draws / second, "linear-algebra")


def monte_carlo_error(
    sd: Numeric,
    draws: int,
    *,
    autocorrelations: Sequence[Numeric] = (),
    lag_one: Numeric | None = None,
) -> Verified:
    """sd / sqrt(ESS): the standard error of the chain's mean."""
    spread, _ = inputs.positive("sd", sd), inputs.positive("draws", draws)
    inflation, second = _inflation(autocorrelations, lag_one)
    squared = spread**2 * inflation / draws
    variance_of_sum = float(spread) ** 2 * second * draws
    return agree_on_root("the MCSE", squared, math.sqrt(variance_of_sum) / draws, "linear-algebra")


def draws_needed(
    sd: Numeric,
    target: Numeric,
    *,
    autocorrelations: Sequence[Numeric] = (),
    lag_one: Numeric | None = None,
) -> Verified:
    """The least number of draws whose Monte Carlo standard error is at most `target`."""
    ratio = (inputs.positive("sd", sd) / inputs.positive("target", target)) ** 2
    inflation, second = _inflation(autocorrelations, lag_one)
    derived = Fraction(math.ceil(ratio * inflation))
    # Rounding error must not push an exact whole number up to the next one.
    enough = math.ceil(float(ratio) * second * (1 - 1e-10))
    return agree("the draws needed", derived, enough, "linear-algebra")


def _inflation(listed: Sequence[Numeric], lag_one: Numeric | None) -> tuple[Fraction, float]:
    """How many dependent draws are worth one independent draw, by both routes."""
    if lag_one is None:
        lags = [as_fraction(value) for value in listed]
        second = _variance_per_draw([float(value) for value in lags])
        return 1 + 2 * sum(lags, Fraction(0)), second
    rho = as_fraction(lag_one)
    if listed or abs(rho) > _MAX_LAG_ONE:
        raise ModelError(f"Give lag_one alone, at most {float(_MAX_LAG_ONE)} in size.")
    count = math.ceil(math.log(1e-14) / math.log(abs(rho))) if rho else 0
    second = _variance_per_draw([float(rho) ** lag for lag in range(1, count + 1)])
    return (1 + rho) / (1 - rho), second


def _variance_per_draw(lags: list[float]) -> float:
    """What one more draw adds to the variance of a long sum of unit-variance draws."""
    # A stationary chain has these autocorrelations only if their spectrum is nowhere negative.
    spectrum = 2 * np.fft.rfft([1.0, *lags], 16 * len(lags) + 16).real - 1
    if spectrum.min() < -1e-9 or spectrum[0] < 1e-9:
        raise ModelError("No stationary chain has these autocorrelations.")
    correlations = toeplitz([1.0, *lags, 0.0])
    return float(correlations.sum() - correlations[:-1, :-1].sum())
