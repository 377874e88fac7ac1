"""Priors fitted to many groups' data. Sample variances have the divisor k - 1."""

from collections.abc import Callable
from fractions import Fraction
from statistics import mean, variance

import numpy as np
import scipy
from scipy import special

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.model import Model
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.results.elicitation import Pair, confirmed
from bayesdrill.solver.results.inputs import Vector
from bayesdrill.solver.results.maximising import maximise
from bayesdrill.solver.verified import Verified, agree, unchecked

_NORMAL = Model("theta ~ Normal(a, var=b); y ~ Normal(theta, var=within)")
_GAMMA = Model("theta ~ Gamma(a, rate=b); y ~ Poisson(exposure*theta)")
_BETA = Model("theta ~ Beta(a, b); y ~ Binomial(n, theta)")
_NO_SPREAD = "The groups vary no more than sampling alone explains, so pool them completely."


@inherits_checks
def normal_prior_by_moments(means: Vector, *, sampling_var: Numeric | Vector) -> Pair:
    """The mean, and the sample variance less the average sampling variance, but not below 0."""
    ys = inputs.vector("means", means, 2)
    variances = inputs.one_each("sampling_var", sampling_var, len(ys))
    centre, between = mean(ys), variance(ys) - mean(variances)
    if between <= 0:
        return unchecked(centre, "formula"), unchecked(Fraction(0), "formula")
    within = inputs.floats(variances).mean()
    return _with_sample_moments(_NORMAL, (centre, between), ys, within=within)


@inherits_checks
def gamma_prior_by_moments(counts: Vector, *, exposure: Numeric = 1) -> Pair:
    """The shape and rate under which Poisson counts have the sample's mean and variance."""
    ys, time = inputs.counts("counts", counts, 2), inputs.positive("exposure", exposure)
    if (excess := variance(ys) - mean(ys)) <= 0:
        raise ModelError(_NO_SPREAD)
    shape, rate = mean(ys) ** 2 / excess, time * mean(ys) / excess
    return _with_sample_moments(_GAMMA, (shape, rate), ys, exposure=as_fraction(exposure))


@inherits_checks
def beta_prior_by_moments(successes: Vector, *, trials: int) -> Pair:
    """The a and b under which binomial counts have the sample's mean and variance."""
    ys, _ = _successes(successes, trials)
    p = mean(ys) / trials
    if trials < 2 or variance(ys) <= trials * p * (1 - p):
        raise ModelError(_NO_SPREAD)
    correlation = (variance(ys) / (trials * p * (1 - p)) - 1) / (trials - 1)
    if correlation >= 1:
        raise ModelError("The counts vary more than any beta prior allows.")
    a, b = (share * (1 / correlation - 1) for share in (p, 1 - p))
    return _with_sample_moments(_BETA, (a, b), ys, n=Fraction(trials))


@inherits_checks
def gamma_prior_by_likelihood(counts: Vector, *, exposure: Numeric | Vector = 1) -> Pair:
    """The shape and rate that maximise the negative binomial marginal likelihood."""
    y = inputs.floats(inputs.counts("counts", counts, 2))
    time = inputs.floats(inputs.one_each("exposure", exposure, len(y)))
    if not y.any():
        raise ModelError(_NO_SPREAD)

    def best_rate(shape: float) -> float:
        low, high = shape * time.min() / y.mean() / 2, 2 * shape * time.max() / y.mean()
        return _root(lambda b: float((shape / b - (shape + y) / (b + time)).sum()), low, high)

    def score(shape: float) -> float:
        gains = special.digamma(shape + y) - special.digamma(shape)
        return float((gains - np.log1p(time / best_rate(shape))).sum())

    def log_likelihood(prior: Array) -> float:
        shape, rate = prior
        ways = special.gammaln(shape + y) - special.gammaln(shape)
        return float((ways - shape * np.log1p(time / rate) - y * np.log(rate + time)).sum())

    shape = _spread_root(score)
    start = np.array([1, time.sum() / y.sum()])
    return _fitted((shape, best_rate(shape)), maximise(log_likelihood, start))


@inherits_checks
def beta_prior_by_likelihood(successes: Vector, *, trials: int | Vector) -> Pair:
    """The a and b that maximise the beta-binomial marginal likelihood."""
    y, n = map(inputs.floats, _successes(successes, trials))
    if not ((y > 0) & (y < n)).any():
        raise ModelError("Every group is all successes or all failures, so no beta prior is best.")

    def gains(prior: float, seen: Array) -> float:
        return float((special.digamma(prior + seen) - special.digamma(prior)).sum())

    def best_mean(size: float) -> float:
        return _root(lambda p: gains(size * p, y) - gains(size * (1 - p), n - y), 1e-12, 1 - 1e-12)

    def log_likelihood(prior: Array) -> float:
        a, b = prior
        return float((special.betaln(a + y, b + n - y) - special.betaln(a, b)).sum())

    size = _spread_root(lambda size: gains(size * best_mean(size), y) - gains(size, n))
    derived = size * best_mean(size), size * (1 - best_mean(size))
    return _fitted(derived, maximise(log_likelihood, np.ones(2)))


def robbins(frequencies: Vector, count: int) -> Verified:
    """(x + 1) N(x + 1) / N(x), where `frequencies[x]` is N(x), the number of units with count x."""
    table = inputs.counts("frequencies", frequencies)
    if not 0 <= count < len(table) - 1 or not table[count]:
        raise ModelError(
            f"Robbins' formula needs the frequencies of the counts {count} and {count + 1}, "
            "and the first of them must be positive."
        )
    return unchecked((count + 1) * table[count + 1] / table[count], "formula")


def _with_sample_moments(
    model: Model, parameters: tuple[Fraction, Fraction], sample: list[Fraction], **known: Fraction
) -> Pair:
    """The parameters, if the fitted model gives `y` the moments that NumPy finds in the sample."""
    y = model.posterior(a=parameters[0], b=parameters[1], **known).of("y")
    values = inputs.floats(sample)
    return confirmed(parameters, (values.mean(), y.mean()), (values.var(ddof=1), y.var()))


def _successes(successes: Vector, trials: int | Vector) -> tuple[list[Fraction], list[Fraction]]:
    ys = inputs.counts("successes", successes, 2)
    ns = inputs.counts("trials", inputs.one_each("trials", trials, len(ys)))
    if any(y > n for y, n in zip(ys, ns, strict=True)):
        raise ModelError("A group has more successes than trials.")
    return ys, ns


def _root(function: Callable[[float], float], low: float, high: float) -> float:
    return float(
        scipy.optimize.brentq(function, low, high, xtol=1e-14 * low, rtol=1e-14, maxiter=300)
    )


def _spread_root(score: Callable[[float], float]) -> float:
    """The prior's size. If the likelihood rises without end, the best prior is a single point."""
    low = 1e-4
    while low < 1e5:
        if score(2 * low) < 0:
            return _root(score, low, 2 * low)
        low *= 2
    raise ModelError(_NO_SPREAD)


def _fitted(derived: tuple[float, float], second: Array) -> Pair:
    one, other = (
        agree("a fitted prior", *x, "minimisation") for x in zip(derived, second, strict=True)
    )
    return one, other
