"""The Fay-Herriot model: direct estimates with known variances, about a regression."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

from bayesdrill.notation.decimals import Numeric
from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.results.inputs import Table, Vector
from bayesdrill.solver.results.maximising import maximise
from bayesdrill.solver.results.shrinkage import mixed_model
from bayesdrill.solver.verified import Verified, agree, unchecked

Fit = Literal["reml", "ml"]


@dataclass(frozen=True)
class FayHerriot:
    between_var: Verified
    coefficients: list[Verified]
    standard_errors: list[Verified]
    estimates: list[Verified]
    mean_squared_errors: list[Verified]
    """g1 + g2, with 2 g3 for an estimated variance, and under "ml" the correction for its bias."""


@inherits_checks
def fay_herriot(
    direct: Vector,
    covariates: Table,
    *,
    sampling_var: Numeric | Vector,
    between_var: Numeric | Fit = "reml",
) -> FayHerriot:
    """The fitted model. Each area has a row of `covariates`, with a 1 for an intercept.

    The variance is a root of its score equation, and the second route maximises the likelihood.
    The estimates are weighted averages, and the second route solves Henderson's equations.
    """
    y = inputs.floats(inputs.vector("direct", direct, 2))
    x = inputs.floats(inputs.table("covariates", covariates, len(y)))
    noise = inputs.floats(inputs.one_each("sampling_var", sampling_var, len(y)))
    if np.linalg.matrix_rank(x) < x.shape[1] or len(y) <= x.shape[1]:
        raise ModelError(
            "The covariates must be linearly independent, and there must be fewer of them "
            "than areas."
        )
    if isinstance(between_var, str):
        variance = _fitted_variance(y, x, noise, between_var)
    else:
        variance = _formula(float(inputs.positive("between_var", between_var)))
    between = variance.value
    total = noise + between
    covariance = np.linalg.inv(x.T / total @ x)
    coefficients, weights = covariance @ x.T @ (y / total), noise / total
    estimates = weights * (x @ coefficients) + (1 - weights) * y
    errors = between * weights + weights**2 * np.einsum("ij,jk,ik->i", x, covariance, x)
    if isinstance(between_var, str):
        information = (total**-2).sum()
        errors += 4 * weights**2 / total / information
        if between_var == "ml":
            errors += weights**2 * np.trace(covariance @ (x.T / total**2 @ x)) / information
    second, effects = mixed_model(x, y, noise, between or 1e-14 * noise.min())
    sds = np.sqrt(np.diag(covariance))
    return FayHerriot(
        variance,
        [
            agree("a coefficient", a, b, "linear-algebra", sd)
            for a, b, sd in zip(coefficients, second, sds, strict=True)
        ],
        list(map(_formula, sds)),
        [
            agree("an estimate", a, b, "linear-algebra", np.abs(y).max())
            for a, b in zip(estimates, x @ second + effects, strict=True)
        ],
        list(map(_formula, errors)),
    )


@inherits_checks
def normal_prior_by_likelihood(
    means: Vector, *, sampling_var: Numeric | Vector
) -> tuple[Verified, Verified]:
    """The prior mean and variance that maximise the marginal likelihood of the group means."""
    fit = fay_herriot(means, [[1]] * len(means), sampling_var=sampling_var, between_var="ml")
    # The fit's own check would not notice if it had been asked for the wrong model.
    y = inputs.floats(inputs.vector("means", means))
    noise = inputs.floats(inputs.one_each("sampling_var", sampling_var, len(y)))

    def best_mean(between: Array | float) -> float:
        return float(np.average(y, weights=1 / (noise + between)))

    def log_likelihood(between: Array) -> float:
        total = noise + between
        return float(-(np.log(total) + (y - best_mean(between)) ** 2 / total).sum() / 2)

    second, size = _most_likely_variance(log_likelihood, y, noise), np.abs(y).max()
    return (
        agree("the mean", fit.coefficients[0].value, best_mean(second), "minimisation", size),
        agree("the prior variance", fit.between_var.value, second, "minimisation", noise.min()),
    )


def _fitted_variance(y: Array, x: Array, noise: Array, fit: str) -> Verified:
    if fit not in ("reml", "ml"):
        raise ModelError('between_var must be a number, "reml" or "ml".')

    def score(between: float) -> float:
        weights = np.diag(1 / (noise + between))
        residual = weights - weights @ x @ np.linalg.solve(x.T @ weights @ x, x.T @ weights)
        return float(((residual @ y) ** 2).sum() - np.trace(residual if fit == "reml" else weights))

    def log_likelihood(between: Array) -> float:
        sd = np.sqrt(noise + between[0])
        scaled = x / sd[:, None]
        squares = ((y / sd - scaled @ np.linalg.lstsq(scaled, y / sd)[0]) ** 2).sum()
        restriction = np.log(np.linalg.svd(scaled, compute_uv=False)).sum() if fit == "reml" else 0
        return float(-np.log(sd).sum() - squares / 2 - restriction)

    # Unequal variances can give several maxima, so each route looks along the whole range.
    grid = np.append(0, np.geomspace(1e-8 * noise.min(), 10 * ((y**2).sum() + noise.max()), 200))
    scores = np.array([score(between) for between in grid])
    falls = np.flatnonzero((scores[:-1] > 0) & (scores[1:] <= 0))
    roots = [
        scipy.optimize.brentq(score, grid[k], grid[k + 1], xtol=1e-14 * grid[k + 1]) for k in falls
    ]
    derived = max([*roots, *grid[:1][scores[:1] <= 0]], key=lambda a: log_likelihood(np.array([a])))
    second = _most_likely_variance(log_likelihood, y, noise)
    return agree("the variance between areas", derived, second, "minimisation", noise.min())


def _most_likely_variance(
    log_likelihood: Callable[[Array], float], y: Array, noise: Array
) -> float:
    starts = np.geomspace(1e-7 * noise.min(), 20 * (y @ y + noise.sum()), 200)
    start = max(starts[:, None], key=log_likelihood)
    return float(maximise(log_likelihood, start)[0]) if start[0] > 1e-6 * noise.min() else 0.0


def _formula(value: float) -> Verified:
    return unchecked(float(value), "formula")
