"""Log densities in floating point, written apart from the symbolic ones."""

from collections.abc import Callable

import numpy as np
from scipy.special import betaln, gammaln, xlog1py, xlogy

from bayesdrill.notation.laws import POINT, Law
from bayesdrill.notation.tree import Node
from bayesdrill.solver.numeric.functions import Array, Values, side_of, signed_log, value_of

# These hold inside the support. `log_formula` sees to the rest.


def _binomial(x: Array, n: Array | int, p: Array) -> Array:
    return np.asarray(xlogy(x, p) + xlog1py(n - x, -p) - np.log1p(n) - betaln(x + 1, n - x + 1))


def _negative_binomial(x: Array, r: Array | int, p: Array) -> Array:
    return np.asarray(xlogy(r, p) + xlog1py(x, -p) - np.log(r + x) - betaln(r, x + 1))


def _normal(x: Array, mean: Array | int, sd: Array) -> Array:
    return np.asarray(-0.5 * ((x - mean) / sd) ** 2 - np.log(sd * np.sqrt(2 * np.pi)))


def _gamma(x: Array, shape: Array | int, scale: Array) -> Array:
    return np.asarray(xlogy(shape - 1, x / scale) - x / scale - gammaln(shape) - np.log(scale))


def _student(x: Array, df: Array | int, location: Array | int, scale: Array) -> Array:
    decay = (df + 1) / 2 * np.log1p(((x - location) / scale) ** 2 / df)
    return np.asarray(-decay - np.log(scale * np.sqrt(df)) - betaln(0.5, df / 2))


# By family and the convention of its last parameter.
_LOG_DENSITIES: dict[tuple[str, str], Callable[..., Array]] = {
    ("Bernoulli", "p"): lambda x, p: _binomial(x, 1, p),
    ("Binomial", "p"): _binomial,
    ("Poisson", "mean"): lambda x, mean: xlogy(x, mean) - mean - gammaln(x + 1),
    ("Geometric", "p"): lambda x, p: _negative_binomial(x, 1, p),
    ("NegativeBinomial", "p"): _negative_binomial,
    ("Beta", "b"): lambda x, a, b: xlogy(a - 1, x) + xlog1py(b - 1, -x) - betaln(a, b),
    ("Uniform", "hi"): lambda x, low, high: -np.log(high - low),
    ("Pareto", "min"): lambda x, shape, least: np.log(shape / x) - shape * np.log(x / least),
    ("Normal", "sd"): _normal,
    ("Normal", "var"): lambda x, mean, var: _normal(x, mean, np.sqrt(var)),
    ("Normal", "precision"): lambda x, mean, precision: _normal(x, mean, precision**-0.5),
    ("Gamma", "scale"): _gamma,
    ("Gamma", "rate"): lambda x, shape, rate: _gamma(x, shape, 1 / rate),
    ("InverseGamma", "scale"): lambda x, shape, b: _gamma(1 / x, shape, 1 / b) - 2 * np.log(x),
    ("Exponential", "mean"): lambda x, mean: _gamma(x, 1, mean),
    ("Exponential", "rate"): lambda x, rate: _gamma(x, 1, 1 / rate),
    ("StudentT", "scale"): _student,
    ("Cauchy", "scale"): lambda x, location, scale: _student(x, 1, location, scale),
    ("HalfNormal", "sd"): lambda x, sd: np.log(2) + _normal(x, 0, sd),
    ("HalfCauchy", "scale"): lambda x, scale: np.log(2) + _student(x, 1, 0, scale),
    ("HalfStudentT", "scale"): lambda x, df, scale: np.log(2) + _student(x, df, 0, scale),
}


def log_formula(law: Law, x: Array, values: Values) -> Array:
    """For any law but a mixture. Its bounds apply, but it is not renormalised for them."""
    if law.atoms:
        weights = (
            value_of(weight, values) * (side_of(x, value_of(value, values)) == 0)
            for value, weight in law.atoms
        )
        result = np.log(sum(weights, np.zeros(())))
    elif law.family == "Density":
        result = signed_log(law.arguments[0][1], {**values, POINT: x})[1]
    else:
        formula = _LOG_DENSITIES[law.family, law.arguments[-1][0]]
        result = formula(x, *[value_of(node, values) for _, node in law.arguments])
    return within_ends(law, x, values, result)


def within_ends(law: Law, x: Array, values: Values, log_density: Array) -> Array:
    inside = np.isfinite(x) & (log_density == log_density)
    for direction, end in ends_of(law):
        # With room for the rounding that makes 3 × 0.1 miss 0.3.
        edge = value_of(end, values)[()]
        slack = 1e-14 * abs(edge)
        inside = inside & (x >= edge - slack if direction > 0 else x <= edge + slack)
    return np.where(inside, log_density, -np.inf)


def ends_of(law: Law) -> list[tuple[int, Node]]:
    """Its lower ends, with direction 1, and its upper ends, with direction -1."""
    low, high = law.natural_ends
    ends = (1, low), (-1, high), (1, law.lower), (-1, law.upper)
    return [(direction, end) for direction, end in ends if end]
