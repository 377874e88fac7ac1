"""The second route to a conjugate regression, in floating point.

The prior joins the data as extra rows, and a QR decomposition gives their least squares. No formula
for the degrees of freedom is used: they are read from the shape of the variance's posterior.
"""

import math
from fractions import Fraction

import mpmath
import numpy as np

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.numeric.search import rising_root
from bayesdrill.solver.results import inputs

Variance = Numeric | tuple[Numeric, Numeric] | None
"""A known value, the shape and scale of an inverse gamma prior, or None for the prior 1/v."""


class LeastSquares:
    def __init__(
        self,
        covariates: list[list[Fraction]],
        responses: list[Fraction],
        prior_mean: list[Fraction],
        prior_precision: list[list[Fraction]],
        variance: Variance,
    ) -> None:
        extra = _prior_rows(inputs.floats(prior_precision))
        design = np.vstack([inputs.floats(covariates), extra])
        targets = np.append(inputs.floats(responses), extra @ inputs.floats(prior_mean))
        q, r = np.linalg.qr(design)
        self._unmixing = np.linalg.inv(r)
        self._fitted = self._unmixing @ (q.T @ targets)
        if variance is None or isinstance(variance, tuple):
            shape, scale = (float(as_fraction(x)) for x in variance or (0, 0))
            self.df, self.sigma = _noise(targets - design @ self._fitted, len(r), shape, scale)
        else:
            self.df, self.sigma = math.inf, math.sqrt(as_fraction(variance))

    def expected_at(self, row: list[Fraction]) -> tuple[float, float]:
        """The location and scale of the mean response."""
        point = inputs.floats(row)
        return float(point @ self._fitted), self.sigma * math.hypot(*point @ self._unmixing)

    def new_at(self, row: list[Fraction]) -> tuple[float, float]:
        """The location and scale of a new observation, which has an independent error."""
        location, scale = self.expected_at(row)
        return location, math.hypot(scale, self.sigma)


def _prior_rows(precision: Array) -> Array:
    """One row for each direction in which the prior is not flat."""
    # On a unit diagonal, a vague direction is not mistaken for a flat one.
    units = np.sqrt(np.where(np.diag(precision) > 0, np.diag(precision), 1))
    values, vectors = np.linalg.eigh(precision / np.outer(units, units))
    kept = values > 1e-14 * len(values)
    return np.asarray(np.sqrt(values[kept])[:, None] * vectors.T[kept] * units)


def _noise(residuals: Array, coefficients: int, shape: float, scale: float) -> tuple[float, float]:
    """The degrees of freedom and s. The density of log v peaks at log s^2, with curvature df/2."""
    squares = float(residuals @ residuals)

    def log_density(log_v: mpmath.mpf) -> mpmath.mpf:
        precision = mpmath.exp(-log_v)
        likelihood = -len(residuals) * log_v / 2 - squares * precision / 2
        # Integrating out a coefficient leaves a factor in proportion to its sd.
        volume = coefficients * log_v / 2
        return likelihood + volume - shape * log_v - scale * precision

    top = rising_root(lambda x: -float(mpmath.diff(log_density, x)), math.log(squares + scale), 1)
    return -2 * float(mpmath.diff(log_density, top, 2)), math.exp(top / 2)
