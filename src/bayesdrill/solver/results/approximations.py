"""The normal curve that matches a density's mode, and the curvature of its logarithm there.

The first route is the closed form. The second sees only the log density: it climbs to the top,
and differentiates numerically.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import mpmath

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.numeric.search import root
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.verified import Verified, agree, agree_on_root

_DIGITS = 40
_HAIR = 1e-12


class NormalApproximation(NamedTuple):
    mode: Verified
    sd: Verified


def normal_for_beta(a: Numeric, b: Numeric) -> NormalApproximation:
    """With a = x + 1 and b = n - x + 1, these are x/n and its Wald standard error."""
    up, down = as_fraction(a) - 1, as_fraction(b) - 1
    if min(up, down) <= 0:
        raise ModelError("A beta has a mode inside (0, 1) only if a and b exceed 1.")
    mode = up / (up + down)
    found = _from_the_top(lambda x: float(up) * mpmath.log(x) + float(down) * mpmath.log(1 - x), 1)
    return _confirmed(mode, mode * (1 - mode) / (up + down), found)


def normal_for_gamma(shape: Numeric, rate: Numeric) -> NormalApproximation:
    """On the scale of the parameter itself, not of its logarithm."""
    power, decay = as_fraction(shape) - 1, inputs.positive("rate", rate)
    if power <= 0:
        raise ModelError("A gamma has a positive mode only if its shape exceeds 1.")
    twice_the_mean = float(2 * (power + 1) / decay)
    found = _from_the_top(lambda x: float(power) * mpmath.log(x) - float(decay) * x, twice_the_mean)
    return _confirmed(power / decay, power / decay**2, found)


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
