"""Partial pooling in the normal-normal model."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.model import Model
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.results.inputs import Vector
from bayesdrill.solver.verified import Verified, agree, unchecked

_UNIT_GAP = Model("theta ~ Normal(1, var=between); y ~ Normal(theta, var=within); y = 0")
_CHI_SQUARE = Model("s ~ Gamma(df/2, rate=1/2)")


@inherits_checks
def shrinkage_factor(*, sampling_var: Numeric, between_var: Numeric) -> Verified:
    """B = V / (V + tau^2): the weight on the overall mean in a group's posterior mean.

    `sampling_var` is V, the variance of the group's mean. The second route integrates a model
    whose overall mean is 1 and whose observation is 0, so that its posterior mean is the weight.
    """
    within, between = as_fraction(sampling_var), as_fraction(between_var)
    second = _UNIT_GAP.posterior(within=within, between=between).mean().second
    derived = within / (within + between)
    return agree("the shrinkage factor", derived, second, "quadrature")


@dataclass(frozen=True)
class Pooled:
    centre: Verified
    """What the groups are pulled towards."""
    weights: list[Verified]
    """Each group's B: the weight on that centre."""
    estimates: list[Verified]


@inherits_checks
def blup(
    means: Vector,
    *,
    sampling_var: Numeric | Vector,
    between_var: Numeric,
    centre: Numeric | None = None,
) -> Pooled:
    """Best linear unbiased predictions of group means: their posterior means.

    With no `centre`, it is estimated by generalised least squares, as under a flat prior. The
    second route solves Henderson's mixed-model equations.
    """
    ys, between = inputs.vector("means", means), inputs.positive("between_var", between_var)
    variances = inputs.one_each("sampling_var", sampling_var, len(ys))
    precisions = [1 / (v + between) for v in variances]
    weighted = sum(y * p for y, p in zip(ys, precisions, strict=True)) / sum(precisions)
    middle = Fraction(weighted) if centre is None else as_fraction(centre)
    weights = [v / (v + between) for v in variances]
    y, noise = inputs.floats(ys), inputs.floats(variances)
    offset = 0.0 if centre is None else float(as_fraction(centre))
    fixed = np.ones((len(ys), int(centre is None)))
    coefficients, effects = mixed_model(fixed, y - offset, noise, float(between))
    second, size = offset + coefficients.sum(), float(np.abs(y).max())
    return Pooled(
        _centre(centre, middle, second, size),
        [shrinkage_factor(sampling_var=v, between_var=between) for v in variances],
        [
            agree("a BLUP", b * middle + (1 - b) * x, second + effect, "linear-algebra", size)
            for b, x, effect in zip(weights, ys, effects, strict=True)
        ],
    )


def mixed_model(fixed: Array, y: Array, noise: Array, between: float) -> tuple[Array, Array]:
    """The coefficients and one random effect a row, from Henderson's equations."""
    design = np.column_stack([fixed, np.eye(len(y))])
    penalty = np.diag(np.append(np.zeros(fixed.shape[1]), np.full(len(y), 1 / between)))
    solved = np.linalg.solve(design.T / noise @ design + penalty, design.T @ (y / noise))
    return solved[: fixed.shape[1]], solved[fixed.shape[1] :]


@inherits_checks
def james_stein(
    values: Vector,
    *,
    sampling_var: Numeric,
    centre: Numeric | None = None,
    positive_part: bool = True,
) -> Pooled:
    """B = (p - 2) V / S towards a given centre, or (p - 3) V / S towards the grand mean.

    S is the sum of squares about the centre. The positive-part form caps B at 1. The second route
    does not use those constants: it finds by quadrature the multiple of 1/S that is unbiased for
    V / (V + tau^2), since S / (V + tau^2) is chi-square on the residuals' degrees of freedom.
    """
    lost = 3 if centre is None else 2
    ys = inputs.vector("The James-Stein estimator", values, lost + 1)
    middle = sum(ys, Fraction(0)) / len(ys) if centre is None else as_fraction(centre)
    squares = sum((y - middle) ** 2 for y in ys)
    if not (squares or positive_part):
        raise ModelError("Every value is at the centre, so the shrinkage factor B is infinite.")
    within = inputs.positive("sampling_var", sampling_var)
    pull = (len(ys) - lost) * within
    weight = Fraction(1) if positive_part and pull >= squares else pull / squares
    y, fixed = inputs.floats(ys), np.ones((len(ys), int(centre is None)))
    offset = 0.0 if centre is None else float(as_fraction(centre))
    fitted = offset + np.linalg.lstsq(fixed, y - offset)[0].sum()
    inverse = _CHI_SQUARE.posterior(df=len(ys) - fixed.shape[1]).expectation("1/s").second
    scaled = inverse * float(((y - fitted) ** 2).sum()) / float(within)
    second, size = 1 / (max(scaled, 1) if positive_part else scaled), float(np.abs(y).max())
    return Pooled(
        _centre(centre, middle, fitted, size),
        [agree("the James-Stein factor", weight, second, "quadrature")] * len(ys),
        [
            agree("a James-Stein estimate", x - weight * (x - middle), other, "quadrature", size)
            for x, other in zip(ys, second * fitted + (1 - second) * y, strict=True)
        ],
    )


def _centre(given: Numeric | None, derived: Fraction, second: float, size: float) -> Verified:
    """The centre with its label. A centre that was given is only returned, and is not verified."""
    if given is not None:
        return unchecked(derived, "formula")
    return agree("the centre", derived, second, "linear-algebra", size)
