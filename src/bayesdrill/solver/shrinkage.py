"""Partial pooling in the normal-normal model."""

import sympy

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.model import Model
from bayesdrill.solver.verified import Verified, agree

_UNIT_GAP = Model("theta ~ Normal(1, var=between); y ~ Normal(theta, var=within); y = 0")


def shrinkage_factor(*, sampling_var: Numeric, between_var: Numeric) -> Verified:
    """B = V / (V + tau^2): the weight on the overall mean in a group's posterior mean.

    `sampling_var` is V, the variance of the group's mean. The second route integrates a model
    whose overall mean is 1 and whose observation is 0, so that its posterior mean is the weight.
    """
    within, between = as_fraction(sampling_var), as_fraction(between_var)
    second = _UNIT_GAP.posterior(within=within, between=between).mean().check.second
    assert second is not None
    derived = sympy.Rational(within / (within + between))
    return agree("the shrinkage factor", derived, second, "quadrature")
