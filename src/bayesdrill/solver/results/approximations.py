"""The normal curve that matches a density's mode, and the curvature of its logarithm there.

The first route is the closed form. The second sees only the log density: it climbs to the top,
and differentiates numerically.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import mpmath

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.numeric.search import root
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.verified import Verified, agree, agree_on_root

_DIGITS = 40
_HAIR = 1e-12


class NormalApproximation(NamedTuple):
    mode: Verified
    sd: Verified


@inherits_checks
def normal_for_beta(a: Numeric, b: Numeric) -> NormalApproximation:
    """The approximation to Beta(a, b). For Beta(x + 1, n - x + 1), x/n and its Wald error."""
    a, b = as_fraction(a), as_fraction(b)
    if min(a, b) <= 1:
        raise ModelError("A beta distribution has a mode inside (0, 1) only if a and b exceed 1.")
    mode = (a - 1) / (a + b - 2)
    found = _from_the_top(
        lambda x: float(a - 1) * mpmath.log(x) + float(b - 1) * mpmath.log(1 - x), 1
    )
    return _confirmed(mode, mode * (1 - mode) / (a + b - 2), found)


@inherits_checks
def normal_for_gamma(shape: Numeric, rate: Numeric) -> NormalApproximation:
    """The approximation to a gamma, on the parameter's own scale and not the log scale."""
    shape, rate = as_fraction(shape), inputs.positive("rate", rate)
    if shape <= 1:
        raise ModelError("A gamma distribution has a positive mode only if its shape exceeds 1.")
    mode, twice_the_mean = (shape - 1) / rate, float(2 * shape / rate)
    found = _from_the_top(
        lambda x: float(shape - 1) * mpmath.log(x) - float(rate) * x, twice_the_mean
    )
    return _confirmed(mode, mode / rate, found)


def _confirmed(
    mode: Fraction, variance: Fraction, found: tuple[float, float]
) -> NormalApproximation:
    return NormalApproximation(
        agree("the mode", mode, found[0], "minimisation"),
        agree_on_root("the approximate sd", variance, found[1], "minimisation"),
    )


def _from_the_top(
    log_density: Callable[[mpmath.mpf], mpmath.mpf], end: float
) -> tuple[float, float]:
    """The one peak between 0 and `end`, and the sd that the curvature there implies."""

    def rise(x: float) -> float:
        step = mpmath.mpf(min(x, end - x)) * _HAIR
        return float(log_density(x + step) - log_density(x - step))

    with mpmath.workdps(_DIGITS):
        top = root(rise, _HAIR * end, (1 - _HAIR) * end)
        return top, float(1 / mpmath.sqrt(-mpmath.diff(log_density, top, 2)))
