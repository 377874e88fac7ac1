"""Normal linear regression with a conjugate prior, and the reading of a fit."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
import sympy
from sympy.polys.matrices import DomainMatrix

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.inheritance import built_on, inherits_checks
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.results.inputs import Table, Vector
from bayesdrill.solver.results.least_squares import LeastSquares, Variance
from bayesdrill.solver.verified import Verified, agree, agree_on_root, unchecked_root

_MOST_EFFECTS = 500


@dataclass(frozen=True)
class Estimate:
    """A t distribution with the regression's `df`, or a normal if the variance is known."""

    location: Verified
    scale: Verified


@dataclass(frozen=True)
class Regression:
    size: int
    df: Fraction | None
    sigma: Verified
    """The known sd; or s, where the variance is InverseGamma(df/2, df s^2/2)."""
    expected_at: Callable[[Vector], Estimate]
    """The mean response, at one row of covariates."""
    new_at: Callable[[Vector], Estimate]
    """A new observation, at one row of covariates."""

    @cached_property
    def coefficients(self) -> list[Estimate]:
        return [self.expected_at(row) for row in np.eye(self.size, dtype=int).tolist()]


@inherits_checks
def conjugate_regression(
    covariates: Table,
    responses: Vector,
    *,
    prior_mean: Vector | None = None,
    prior_precision: Table | None = None,
    variance: Variance = None,
) -> Regression:
    """The posterior of a regression. Put a 1 in each row of `covariates` for an intercept.

    Given the variance v, the coefficients have this prior mean (zero by default) and the precision
    matrix `prior_precision` / v. Without one their prior is flat. `variance` is its known value,
    or the shape and scale of its inverse gamma prior. Without it, its prior is 1/v.

    The derivation solves the normal equations exactly. The second route is `LeastSquares`.
    """
    ys = inputs.vector("responses", responses)
    rows = inputs.table("covariates", covariates, len(ys))
    size = len(rows[0])
    centre = inputs.vector("prior_mean", prior_mean or [0] * size)
    precision = inputs.table("prior_precision", prior_precision or [[0] * size] * size, size)
    x, y, m, p = map(_exact, (rows, [[y] for y in ys], [[m] for m in centre], precision))
    if (len(centre), len(precision[0])) != (size, size) or not _is_a_precision(p):
        raise ModelError(
            f"The prior needs {size} means, and a precision matrix that is symmetric and "
            "positive semi-definite."
        )
    information, pull = x.transpose() * x + p, x.transpose() * y + p * m
    if not information.det():
        raise ModelError("The posterior is improper: the data do not determine every coefficient.")
    covariance = information.inv()
    beta = covariance * pull
    squares = _dot(y, y) + _dot(m, p * m) - _dot(beta, pull)
    df, spread = _noise(variance, len(ys) - size + p.rank(), squares)

    second = LeastSquares(rows, ys, centre, precision, variance)
    if df is None:
        sigma = unchecked_root(spread)
    else:
        agree("the degrees of freedom", df, second.df, "linear-algebra")
        sigma = agree_on_root("sigma", spread, second.sigma, "linear-algebra")

    def at(
        row: Vector, noise: int, find: Callable[[list[Fraction]], tuple[float, float]]
    ) -> Estimate:
        if len(point := inputs.vector("The row", row)) != size:
            raise ModelError(f"The row needs {size} values.")
        z, found = _exact([[x] for x in point]), find(point)
        square = spread * (_dot(z, covariance * z) + noise)
        scale = agree_on_root("a scale", square, found[1], "linear-algebra")
        location = agree("a location", _dot(z, beta), found[0], "linear-algebra", scale.value)
        return built_on(Estimate(location, scale), row)

    return Regression(
        size,
        df,
        sigma,
        lambda row: at(row, 0, second.expected_at),
        lambda row: at(row, 1, second.new_at),
    )


@inherits_checks
def quantile_of_change(slopes: Vector, change: Numeric, p: Numeric) -> Verified:
    """A quantile of `change` times a slope, from the slope's draws, interpolated as R's default is.

    The derivation rescales one quantile of the slope, from the other tail if `change` is negative.
    The second route rescales every draw.
    """
    draws = inputs.vector("slopes", slopes, 2)
    ordered, factor, level = sorted(draws), as_fraction(change), as_fraction(p)
    if not 0 < level < 1:
        raise ModelError("p must lie between 0 and 1.")
    below, share = divmod((level if factor > 0 else 1 - level) * (len(ordered) - 1), 1)
    derived = factor * (ordered[below] + share * (ordered[below + 1] - ordered[below]))
    changes = float(factor) * inputs.floats(draws)
    second = float(np.quantile(changes, float(level)))
    return agree("a quantile", derived, second, "enumeration", float(np.abs(changes).max()))


@inherits_checks
def nested_effects(*levels: int) -> Verified:
    """How many effects the innermost factor has, given each factor's levels within the one above.

    The second route is the rank of the design that holds every factor and interaction.
    """
    sizes = [int(inputs.positive("levels", x)) for x in inputs.counts("levels", levels)]
    if math.prod(sizes) > _MOST_EFFECTS:
        raise ModelError(f"There may be at most {_MOST_EFFECTS} effects.")
    design = np.ones((1, 1))
    for size in sizes:
        design = np.asarray(np.kron(design, np.column_stack([np.ones(size), np.eye(size)])))
    rank = float(np.linalg.matrix_rank(design))
    return agree("the number of effects", Fraction(math.prod(sizes)), rank, "linear-algebra")


def _exact(rows: list[list[Fraction]]) -> DomainMatrix:
    """The rows as an exact matrix. SymPy's own Matrix is ten times slower on fractions."""
    return DomainMatrix.from_list([[x.as_integer_ratio() for x in row] for row in rows], sympy.QQ)


def _dot(one: DomainMatrix, other: DomainMatrix) -> Fraction:
    ((product,),) = (one.transpose() * other).to_list()
    return Fraction(int(product.numerator), int(product.denominator))


def _is_a_precision(matrix: DomainMatrix) -> bool:
    if matrix.is_zero_matrix:
        return True
    return bool(matrix == matrix.transpose() and matrix.to_Matrix().is_positive_semidefinite)


def _noise(variance: Variance, df: int, squares: Fraction) -> tuple[Fraction | None, Fraction]:
    """The degrees of freedom, and the variance's scale."""
    if variance is not None and not isinstance(variance, tuple):
        return None, inputs.positive("variance", variance)
    shape, scale = (
        (inputs.positive("variance", x) for x in variance) if variance else (as_fraction(0),) * 2
    )
    total = df + 2 * shape
    if total <= 0 or not squares + scale:
        raise ModelError("The posterior is improper: nothing is left to estimate the variance.")
    return total, (squares + 2 * scale) / total
