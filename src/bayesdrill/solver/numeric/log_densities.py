"""Each family's log density and random draws, written apart from the symbolic densities."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import betaln, gammaln, log_expit, xlog1py, xlogy

from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.tree import Apply, Name, Node, combine, number
from bayesdrill.solver.numeric.functions import (
    Array,
    Values,
    holds,
    kinks_in,
    signed_log,
    value_of,
)
from bayesdrill.solver.problem import ModelError

# These hold inside the support. `log_formula` sees to the rest.


def _log_ways(n: Array | int, k: Array) -> Array:
    return np.asarray(-np.log1p(n) - betaln(k + 1, n - k + 1))


def _binomial(x: Array, n: Array | int, p: Array) -> Array:
    return np.asarray(xlogy(x, p) + xlog1py(n - x, -p) + _log_ways(n, x))


def _negative_binomial(x: Array, r: Array, p: Array) -> Array:
    return np.asarray(xlogy(r, p) + xlog1py(x, -p) - np.log(r + x) - betaln(r, x + 1))


def _normal(x: Array, mean: Array | int, sd: Array) -> Array:
    return np.asarray(-0.5 * ((x - mean) / sd) ** 2 - np.log(sd * np.sqrt(2 * np.pi)))


def _gamma(x: Array, shape: Array, scale: Array | int) -> Array:
    return np.asarray(xlogy(shape - 1, x / scale) - x / scale - gammaln(shape) - np.log(scale))


def _student(x: Array, df: Array | int, location: Array | int, scale: Array) -> Array:
    decay = (df + 1) / 2 * np.log1p(((x - location) / scale) ** 2 / df)
    return np.asarray(-decay - np.log(scale * np.sqrt(df)) - betaln(0.5, df / 2))


def _inverse_gamma(x: Array, shape: Array, scale: Array) -> Array:
    return np.asarray(_gamma(1 / x, shape, 1 / scale) - 2 * np.log(x))


def _beta_binomial(x: Array, n: Array, a: Array, b: Array) -> Array:
    return np.asarray(_log_ways(n, x) + betaln(a + x, b + n - x) - betaln(a, b))


def _hypergeometric(x: Array, total: Array, good: Array, n: Array) -> Array:
    return np.asarray(_log_ways(good, x) + _log_ways(total - good, n - x) - _log_ways(total, n))


def _draw_hypergeometric(rng: Generator, total: Array, good: Array, n: Array) -> object:
    return rng.hypergeometric(good.astype(int), (total - good).astype(int), n.astype(int))


def _variance_ratio(x: Array, m: Array, n: Array) -> Array:
    decay = (m + n) / 2 * np.log1p(m * x / n)
    return np.asarray(xlogy(m / 2 - 1, m * x / n) + np.log(m / n) - decay - betaln(m / 2, n / 2))


def _logistic(x: Array, location: Array, scale: Array) -> Array:
    z = (x - location) / scale
    return np.asarray(log_expit(z) + log_expit(-z) - np.log(scale))


def _weibull(x: Array, shape: Array, scale: Array) -> Array:
    return np.asarray(np.log(shape / scale) + xlogy(shape - 1, x / scale) - (x / scale) ** shape)


class NumericFamily(NamedTuple):
    log_density: Callable[..., Array]
    """Takes the point and then the parameters."""
    draw: Callable[..., object]
    """Takes a generator and then the parameters, each with the shape of the result."""


_NUMERIC = {
    "Bernoulli": NumericFamily(lambda x, p: _binomial(x, 1, p), lambda rng, p: rng.binomial(1, p)),
    "Binomial": NumericFamily(_binomial, lambda rng, n, p: rng.binomial(n.astype(int), p)),
    "Poisson": NumericFamily(
        lambda x, mean: xlogy(x, mean) - mean - gammaln(x + 1), Generator.poisson),
    "Geometric": NumericFamily(
        lambda x, p: np.log(p) + xlog1py(x, -p), lambda rng, p: rng.negative_binomial(1, p)),
    "NegativeBinomial": NumericFamily(_negative_binomial, Generator.negative_binomial),
    "BetaBinomial": NumericFamily(
        _beta_binomial, lambda rng, n, a, b: rng.binomial(n.astype(int), rng.beta(a, b))),
    "DiscreteUniform": NumericFamily(
        lambda x, low, high: -np.log1p(high - low),
        lambda rng, low, high: rng.integers(low.astype(int), high.astype(int), endpoint=True)),
    "Hypergeometric": NumericFamily(_hypergeometric, _draw_hypergeometric),
    "Beta": NumericFamily(
        lambda x, a, b: xlogy(a - 1, x) + xlog1py(b - 1, -x) - betaln(a, b), Generator.beta),
    "Uniform": NumericFamily(lambda x, low, high: -np.log(high - low), Generator.uniform),
    "Pareto": NumericFamily(
        lambda x, shape, least: np.log(shape / x) - shape * np.log(x / least),
        lambda rng, shape, least: least * (1 + rng.pareto(shape))),
    "Normal": NumericFamily(_normal, Generator.normal),
    "Gamma": NumericFamily(_gamma, Generator.gamma),
    "InverseGamma": NumericFamily(_inverse_gamma, lambda rng, shape, b: b / rng.gamma(shape)),
    "Exponential": NumericFamily(lambda x, mean: -x / mean - np.log(mean), Generator.exponential),
    "ChiSquare": NumericFamily(lambda x, df: _gamma(x, df / 2, 2), Generator.chisquare),
    "InverseChiSquare": NumericFamily(
        lambda x, df, square: _inverse_gamma(x, df / 2, df * square / 2),
        lambda rng, df, square: df * square / rng.chisquare(df)),
    "StudentT": NumericFamily(_student, lambda rng, df, m, s: m + s * rng.standard_t(df)),
    "Cauchy": NumericFamily(
        lambda x, m, s: _student(x, 1, m, s),
        lambda rng, m, s: m + s * rng.standard_cauchy(s.shape)),
    "HalfNormal": NumericFamily(
        lambda x, sd: np.log(2) + _normal(x, 0, sd), lambda rng, sd: np.abs(rng.normal(0, sd))),
    "HalfCauchy": NumericFamily(
        lambda x, s: np.log(2) + _student(x, 1, 0, s),
        lambda rng, s: np.abs(s * rng.standard_cauchy(s.shape))),
    "HalfStudentT": NumericFamily(
        lambda x, df, s: np.log(2) + _student(x, df, 0, s),
        lambda rng, df, s: np.abs(s * rng.standard_t(df))),
    "F": NumericFamily(_variance_ratio, Generator.f),
    "Laplace": NumericFamily(lambda x, m, s: -np.abs(x - m) / s - np.log(2 * s), Generator.laplace),
    "Logistic": NumericFamily(_logistic, Generator.logistic),
    "LogNormal": NumericFamily(
        lambda x, mu, sd: _normal(np.log(x), mu, sd) - np.log(x), Generator.lognormal),
    "Weibull": NumericFamily(_weibull, lambda rng, shape, scale: scale * rng.weibull(shape)),
}  # fmt: skip
# Every spread above is a scale or an sd.
_TO_SCALE = {"rate": -1.0, "var": 0.5, "precision": -0.5}


def numeric_family(law: DistributionSpec, values: Values) -> tuple[NumericFamily, list[Array]]:
    """A standard family's functions, and the parameters to give them."""
    if law.family not in _NUMERIC:
        raise ModelError(f"A {law.family} cannot be drawn from directly.")
    given = ((name, value_of(node, values)) for name, node in law.arguments)
    return _NUMERIC[law.family], [x ** _TO_SCALE[k] if k in _TO_SCALE else x for k, x in given]


def log_formula(law: DistributionSpec, x: Array, values: Values) -> Array:
    """For any law but a mixture. Its bounds apply, but it is not renormalised for them."""
    if law.atoms:
        weights = (
            value_of(weight, values) * holds(x, "=", value_of(value, values))
            for value, weight in law.atoms
        )
        result = np.log(sum(weights, np.zeros(())))
    elif law.has_formula:
        result = signed_log(law.arguments[0][1], {**values, POINT: x})[1]
        if law.region:
            result = np.where(value_of(law.region, {**values, POINT: x}), result, -np.inf)
    elif log_odds := _log_odds(law):
        n, z = value_of(dict(law.arguments).get("n", number(1)), values), value_of(log_odds, values)
        result = _log_ways(n, x) + x * log_expit(z) + (n - x) * log_expit(-z)
    else:
        family, parameters = numeric_family(law, values)
        result = family.log_density(x, *parameters)
    return within_ends(law, x, values, result)


def _log_odds(law: DistributionSpec) -> Node | None:
    """The z of trials whose chance is expit(z). Far from zero, that chance rounds to 0 or 1."""
    match law.family, law.arguments[-1][1]:
        case "Bernoulli" | "Binomial", Apply("expit", (z,)):
            return z
    return None


def within_ends(law: DistributionSpec, x: Array, values: Values, log_density: Array) -> Array:
    inside = np.isfinite(x)
    for direction, end in ends_of(law):
        # With room for the rounding that makes 3 × 0.1 miss 0.3.
        edge = value_of(end, values)[()]
        slack = 1e-14 * abs(edge)
        inside = inside & (x >= edge - slack if direction > 0 else x <= edge + slack)
    return np.where(inside & (log_density == log_density), log_density, -np.inf)


def ends_of(law: DistributionSpec) -> list[tuple[int, Node]]:
    """Its lower ends, with direction 1, and its upper ends, with direction -1."""
    low, high = law.natural_ends
    ends = (1, low), (-1, high), (1, law.lower), (-1, law.upper)
    return [(side, x) for side, end in ends if end for x in _separate_ends(side, end)]


def _separate_ends(direction: int, end: Node) -> tuple[Node, ...]:
    """A lower end of max(a, b) is the two ends a and b, each of which may be linear."""
    tightest = "max" if direction > 0 else "min"
    return end.arguments if isinstance(end, Apply) and end.function == tightest else (end,)


def kinks_of(law: DistributionSpec) -> list[Node]:
    """Expressions that are zero wherever the density has a corner."""
    peaks = [one.arguments[0][1] for one in law.leaves() if one.family == "Laplace"]
    return kinks_in(*law.nodes(), *(Apply("abs", (combine("-", Name(POINT), x),)) for x in peaks))
