"""The precision of an average over a stationary chain, from its autocorrelations.

Give `autocorrelations` at lags 1, 2, ... (later ones are zero), or `lag_one` for a chain whose
autocorrelation at lag k is `lag_one ** k`.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from bayesdrill.chains.statistics import autocorrelation_time
from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.verified import Verified, unchecked, unchecked_root


def effective_sample_size(
    draws: int, *, autocorrelations: Sequence[Numeric] = (), lag_one: Numeric | None = None
) -> Verified:
    """N / (1 + 2 * sum of autocorrelations). It exceeds N if that sum is negative."""
    inputs.positive("draws", draws)
    return unchecked(draws / _inflation(autocorrelations, lag_one), "formula")


def monte_carlo_error(
    sd: Numeric,
    draws: int,
    *,
    autocorrelations: Sequence[Numeric] = (),
    lag_one: Numeric | None = None,
) -> Verified:
    """sd / sqrt(ESS): the standard error of the chain's mean."""
    spread, _ = inputs.positive("sd", sd), inputs.positive("draws", draws)
    return unchecked_root(spread**2 * _inflation(autocorrelations, lag_one) / draws)


def draws_needed(
    sd: Numeric,
    target: Numeric,
    *,
    autocorrelations: Sequence[Numeric] = (),
    lag_one: Numeric | None = None,
) -> Verified:
    """The least number of draws whose Monte Carlo standard error is at most `target`."""
    ratio = (inputs.positive("sd", sd) / inputs.positive("target", target)) ** 2
    return unchecked(Fraction(math.ceil(ratio * _inflation(autocorrelations, lag_one))), "formula")


def _inflation(listed: Sequence[Numeric], lag_one: Numeric | None) -> Fraction:
    """How many dependent draws are worth one independent draw."""
    if lag_one is not None:
        rho = as_fraction(lag_one)
        if listed or abs(rho) >= 1:
            raise ModelError(
                "lag_one must be between -1 and 1, and cannot be given with a list of "
                "autocorrelations."
            )
        return (1 + rho) / (1 - rho)
    lags = [as_fraction(value) for value in listed]
    # A stationary chain has these autocorrelations only if their spectrum is nowhere negative.
    spectrum = 2 * np.fft.rfft([1.0, *map(float, lags)], 16 * len(lags) + 16).real - 1
    if spectrum.min() < -1e-9 or spectrum[0] < 1e-9:
        raise ModelError("No stationary chain has these autocorrelations.")
    return Fraction(autocorrelation_time(lags))
