"""A prior that matches an expert's statements. Each is checked by integrating the result."""

import math
from collections.abc import Callable
from fractions import Fraction

import scipy
from scipy import special

from bayesdrill.checks import Check
from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.model import Model
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.verified import Verified, agree

Pair = tuple[Verified, Verified]
Statement = tuple[Numeric, Numeric]
"""A probability, and the value that has that much below it."""

_BETA, _GAMMA = Model("theta ~ Beta(a, b)"), Model("theta ~ Gamma(a, rate=b)")
_NORMAL = Model("theta ~ Normal(a, sd=b)")


@inherits_checks
def beta_from_moments(mean: Numeric, sd: Numeric) -> Pair:
    """The a and b of the beta distribution with this mean and sd."""
    centre, variance = as_fraction(mean), inputs.positive("sd", sd) ** 2
    size = centre * (1 - centre) / variance - 1
    if size <= 0:
        raise ModelError(
            "The mean m of a beta distribution must be between 0 and 1, and its variance must be "
            "below m (1 - m)."
        )
    return _with_moments(_BETA, (centre * size, (1 - centre) * size), mean, sd)


@inherits_checks
def gamma_from_moments(mean: Numeric, sd: Numeric) -> Pair:
    """The shape and rate of the gamma distribution with this mean and sd."""
    centre, variance = inputs.positive("mean", mean), inputs.positive("sd", sd) ** 2
    return _with_moments(_GAMMA, (centre**2 / variance, centre / variance), mean, sd)


@inherits_checks
def beta_from_quantiles(one: Statement, other: Statement) -> Pair:
    """The a and b that fit two (probability, value) pairs. (0.5, 0.2) is a median of 0.2."""
    (p, x), (q, y) = _ordered(one, other, 0, 1)

    def b_for(a: float) -> float:
        return _positive_root(lambda b: float(special.betainc(a, b, x)) - p, a * (1 - x) / x)

    a = _positive_root(lambda a: float(special.betainc(a, b_for(a), y)) - q, 1)
    return _with_quantiles(_BETA, (a, b_for(a)), one, other)


@inherits_checks
def gamma_from_quantiles(one: Statement, other: Statement) -> Pair:
    """The shape and rate of the gamma distribution with these two quantiles."""
    (p, x), (q, y) = _ordered(one, other, 0, math.inf)

    def rate_for(shape: float) -> float:
        return float(special.gammaincinv(shape, p)) / x

    shape = _positive_root(lambda a: float(special.gammainc(a, rate_for(a) * y)) - q, 1)
    return _with_quantiles(_GAMMA, (shape, rate_for(shape)), one, other)


@inherits_checks
def normal_from_quantiles(one: Statement, other: Statement) -> Pair:
    """The mean and sd of the normal distribution with these two quantiles."""
    (p, x), (q, y) = _ordered(one, other, -math.inf, math.inf)
    sd = (y - x) / float(special.ndtri(q) - special.ndtri(p))
    return _with_quantiles(_NORMAL, (x - sd * float(special.ndtri(p)), sd), one, other)


def confirmed(
    parameters: tuple[Fraction, Fraction] | tuple[float, float], *targets: tuple[Numeric, Verified]
) -> Pair:
    """The parameters, if the second route finds that they give each target value."""
    scale = max(abs(float(as_fraction(wanted))) for wanted, _ in targets)
    for wanted, found in targets:
        method = found.check.method
        agree("a fitted prior", as_fraction(wanted), found.second, method, scale)
    one, other = (
        Verified(float(x), x if isinstance(x, Fraction) else None, Check("quadrature"))
        for x in parameters
    )
    return one, other


def _with_moments(
    model: Model, parameters: tuple[Fraction, Fraction], mean: Numeric, sd: Numeric
) -> Pair:
    prior = _prior(model, parameters)
    return confirmed(parameters, (mean, prior.mean()), (sd, prior.sd()))


def _with_quantiles(model: Model, parameters: tuple[float, float], *statements: Statement) -> Pair:
    prior = _prior(model, parameters)
    targets = ((p, prior.probability("theta < x", x=as_fraction(x))) for p, x in statements)
    return confirmed(parameters, *targets)


def _prior(model: Model, parameters: tuple[Numeric, Numeric]) -> Posterior:
    return model.posterior(a=parameters[0], b=parameters[1])


def _ordered(
    one: Statement, other: Statement, low: float, high: float
) -> tuple[tuple[float, float], tuple[float, float]]:
    (p, x), (q, y) = sorted((float(as_fraction(a)), float(as_fraction(b))) for a, b in (one, other))
    if not (0 < p < q < 1 and low < x < y < high):
        raise ModelError(
            "Give two (probability, value) pairs inside the support, with the larger probability "
            "at the larger value."
        )
    return (p, x), (q, y)


def _positive_root(rising: Callable[[float], float], start: float) -> float:
    low = high = start
    for _ in range(60):
        if rising(low) <= 0 <= rising(high) and low < high:
            return float(scipy.optimize.brentq(rising, low, high, xtol=1e-14 * low, rtol=1e-14))
        low, high = (
            (low / 2 if rising(low) >= 0 else low),
            (high * 2 if rising(high) <= 0 else high),
        )
    raise ModelError("No prior of this family has those quantiles.")
