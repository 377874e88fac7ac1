"""Screens of many hypotheses, in which a true null's p-value is uniform."""

from fractions import Fraction

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.model import Model
from bayesdrill.solver.numeric.search import root
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.verified import Verified, agree, unchecked

_NULL_P_VALUE = Model("p ~ Uniform(0, 1)")
_TWO_GROUPS = Model("""
    null ~ Bernoulli(share)
    listed ~ Bernoulli(null*size + (1 - null)*power)
    listed = 1
""")


@inherits_checks
def null_proportion(above: int, *, tests: int, cut: Numeric) -> Verified:
    """Storey's estimate: the p-values `above` the cut, over tests (1 - cut), but at most 1.

    The second route maximises the binomial likelihood of that count, if only nulls pass the cut.
    """
    share, width = _share(above, tests), 1 - as_fraction(cut)
    if not 0 < width < 1:
        raise ModelError("The cut must lie between 0 and 1.")
    derived = min(share / width, Fraction(1))
    if not above or derived == 1:
        return unchecked(derived, "formula")
    passing = _NULL_P_VALUE.posterior().probability("p > cut", cut=as_fraction(cut)).second

    def slope(nulls: float) -> float:
        return above / nulls - (tests - above) * passing / (1 - nulls * passing)

    second = root(slope, 0.5 / tests, 1) if slope(1) < 0 else 1
    return agree("the null proportion", derived, second, "minimisation")


@inherits_checks
def false_discovery_rate(
    found: int, *, tests: int, nulls: Numeric, up_to: Numeric, over: Numeric = 0
) -> Verified:
    """The expected proportion of true nulls among the p-values `found` in (over, up_to].

    `nulls` is the null proportion. A narrow range gives the local rate. The second route integrates
    a null p-value's density over the range, and applies Bayes' rule to two groups, with the power
    that makes them give the count that was found. If no power does, there is no second route.
    """
    share, prior = _share(found, tests), as_fraction(nulls)
    if not (share and 0 < prior <= 1 and 0 <= as_fraction(over) < as_fraction(up_to) <= 1):
        raise ModelError(
            "A false discovery rate needs at least one p-value in the range, a null proportion "
            "in (0, 1], and 0 <= over < up_to <= 1."
        )
    derived = min(prior * (as_fraction(up_to) - as_fraction(over)) / share, Fraction(1))

    ends = {"a": as_fraction(over), "b": as_fraction(up_to)}
    size = _NULL_P_VALUE.posterior().probability("a < p <= b", **ends).second
    false, real = float(tests * prior) * size, float(tests * (1 - prior))
    if not 0 < found - false < real:
        return unchecked(derived, "formula")
    groups = _TWO_GROUPS.posterior(share=prior, size=size, power=(found - false) / real)
    return agree("the false discovery rate", derived, groups.mean().second, "enumeration")


def _share(count: int, tests: int) -> Fraction:
    part, whole = inputs.counts("The counts", [count, tests])
    if part > whole or not whole:
        raise ModelError("There must be at least one test, and no more p-values than tests.")
    return part / whole
