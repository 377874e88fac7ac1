"""Log densities in floating point, written apart from the symbolic ones."""

import math
from collections import Counter
from collections.abc import Callable
from math import inf, lgamma, log

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.families import FAMILIES
from bayesdrill.notation.statements import Law
from bayesdrill.solver.numeric.functions import compile_node
from bayesdrill.solver.problem import Observed, Problem, Summary

LogDensity = Callable[[float], float]


def _times_log(count: float, x: float) -> float:
    return 0.0 if count == 0 else count * (log(x) if x > 0 else -inf)


def _binomial(x: float, n: float, p: float) -> float:
    if not (0 <= x <= n and 0 <= p <= 1):
        return -inf
    ways = lgamma(n + 1) - lgamma(x + 1) - lgamma(n - x + 1)
    return ways + _times_log(x, p) + _times_log(n - x, 1 - p)


def _poisson(x: float, mean: float) -> float:
    return _times_log(x, mean) - mean - lgamma(x + 1) if mean >= 0 else -inf


def _beta(x: float, a: float, b: float) -> float:
    if not 0 <= x <= 1:
        return -inf
    return _times_log(a - 1, x) + _times_log(b - 1, 1 - x) - lgamma(a) - lgamma(b) + lgamma(a + b)


def _uniform(x: float, low: float, high: float) -> float:
    return -log(high - low) if low <= x <= high else -inf


def _normal(x: float, mean: float, sd: float) -> float:
    z = (x - mean) / sd
    return -0.5 * z * z - log(sd) - 0.5 * log(math.tau)


def _gamma(x: float, shape: float, scale: float) -> float:
    if x < 0:
        return -inf
    return _times_log(shape - 1, x / scale) - x / scale - lgamma(shape) - log(scale)


# By family and the convention of its last parameter.
_LOG_DENSITIES: dict[tuple[str, str], Callable[..., float]] = {
    ("Bernoulli", "p"): lambda x, p: _binomial(x, 1, p),
    ("Binomial", "p"): _binomial,
    ("Poisson", "mean"): _poisson,
    ("Beta", "b"): _beta,
    ("Uniform", "hi"): _uniform,
    ("Normal", "sd"): _normal,
    ("Normal", "var"): lambda x, mean, var: _normal(x, mean, math.sqrt(var)),
    ("Normal", "precision"): lambda x, mean, precision: _normal(x, mean, precision**-0.5),
    ("Gamma", "scale"): _gamma,
    ("Gamma", "rate"): lambda x, shape, rate: _gamma(x, shape, 1 / rate),
    ("Exponential", "mean"): lambda x, mean: _gamma(x, 1, mean),
    ("Exponential", "rate"): lambda x, rate: _gamma(x, 1, 1 / rate),
}


def _formula(law: Law) -> Callable[..., float]:
    return _LOG_DENSITIES[law.family, law.arguments[-1][0]]


def log_prior(problem: Problem) -> LogDensity:
    formula = _formula(problem.prior)
    parameters = [float(evaluate(node, problem.values)) for _, node in problem.prior.arguments]
    return lambda theta: formula(theta, *parameters)


def prior_support(problem: Problem) -> tuple[float, float]:
    if problem.prior.family == "Uniform":
        low, high = (float(evaluate(node, problem.values)) for _, node in problem.prior.arguments)
        return low, high
    return {"Beta": (0.0, 1.0), "Normal": (-inf, inf)}.get(problem.prior.family, (0.0, inf))


def log_likelihood(problem: Problem) -> LogDensity:
    factors = [
        (
            _formula(item.law),
            [
                compile_node(node, [problem.unknown], problem.values)
                for _, node in item.law.arguments
            ],
            _weighted_sample(item),
        )
        for item in problem.observed
    ]

    def total(theta: float) -> float:
        result = 0.0
        for formula, arguments, sample in factors:
            parameters = [argument((theta,)) for argument in arguments]
            for x, weight in sample:
                result += weight * formula(x, *parameters)
        return result

    return total


def _weighted_sample(item: Observed) -> list[tuple[float, float]]:
    """The observations with their counts. For a Summary, an uneven sample that has it."""
    if not isinstance(item.data, Summary):
        return [(float(x), count) for x, count in Counter(item.data).items()]
    n, mean = item.data.n, item.data.mean
    if FAMILIES[item.law.family].counts:
        whole, extra = divmod(n * mean, n)
        pairs = [(float(whole), float(n - extra)), (float(whole + 1), float(extra))]
        return [(x, count) for x, count in pairs if count]
    if item.data.sd is None:
        gap = float(mean) / 1024 if item.law.family != "Normal" else 0.0
    else:
        gap = float(item.data.sd) * math.sqrt((n - 1) / n)
    return [(float(mean) - gap, float(n) / 2), (float(mean) + gap, float(n) / 2)]
