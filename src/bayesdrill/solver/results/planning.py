"""How much data a study needs."""

import math
from fractions import Fraction

from bayesdrill.checks import Check
from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.model import Model, Summary
from bayesdrill.solver.results import inputs
from bayesdrill.solver.verified import DisagreementError, Verified

_NORMAL_MEAN = Model("mu ~ Normal(0, sd=prior_sd); x ~ Normal(mu, sd=sampling_sd)")
# Rounding error must not fail a sample that meets its target exactly.
_SLACK = 1e-9


@inherits_checks
def sample_size_for_sd(target: Numeric, *, prior_sd: Numeric, sampling_sd: Numeric) -> Verified:
    """The fewest normal observations that leave their mean a posterior sd of at most `target`.

    The first route adds precisions. The second integrates the posterior at that size and at one
    fewer, and finds that only the first is narrow enough.
    """
    goal, before = inputs.positive("target", target), inputs.positive("prior_sd", prior_sd)
    each = inputs.positive("sampling_sd", sampling_sd)
    size = max(0, math.ceil(each**2 * (1 / goal**2 - 1 / before**2)))

    def excess(n: int) -> float:
        data = {"x": Summary(n=n, mean=0)} if n else {}
        mu = _NORMAL_MEAN.posterior(prior_sd=before, sampling_sd=each, **data).of("mu")
        return mu.sd().second / float(as_fraction(target)) - 1

    if excess(size) > _SLACK or (size and excess(size - 1) < -_SLACK):
        raise DisagreementError(
            f"The two routes disagree on the sample size: the derivation gives {size}, "
            "and quadrature finds that this is not the least that meets the target."
        )
    return Verified(float(size), Fraction(size), Check("quadrature"))
