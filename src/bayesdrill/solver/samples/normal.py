"""What only a normal sample allows: its mean with its variance, and any linear combination."""

from collections.abc import Mapping

from sympy import Expr

from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.tree import Node, combine, number
from bayesdrill.solver.numeric.sampling_distributions import mean_and_variance_transforms
from bayesdrill.solver.samples.observation import Observation
from bayesdrill.solver.samples.sums import check_pair, check_sum, standard_law
from bayesdrill.solver.symbolic.continuous_forms import Normal
from bayesdrill.solver.symbolic.expressions import NoClosedFormError

SAMPLE_MEAN = (
    "The mean of $n$ independent normal observations is normal. It has the same mean as one "
    "observation, and its variance is theirs divided by $n$."
)
SAMPLE_VARIANCE = (
    r"In a normal sample with the variance $\sigma^2$, the ratio $(n - 1)s^2/\sigma^2$ is "
    "chi-square with $n - 1$ degrees of freedom. So the sample variance $s^2$ is a gamma variable. "
    "It is independent of the sample mean."
)
LINEAR_COMBINATION = (
    "A linear combination of independent normal variables is normal. Each mean is multiplied by "
    "its coefficient, and each variance by the square of its coefficient."
)


def mean_and_variance_laws(one: Observation, size: Node) -> tuple[DistributionSpec, ...]:
    """The laws of the sample mean and the sample variance, which are independent."""
    (mean, variance), n = _parameters(one), one.read(size)
    laws = (
        standard_law(("Normal", {"mean": mean, "var": variance / n})),
        standard_law(("Gamma", {"shape": (n - 1) / 2, "scale": 2 * variance / (n - 1)})),
    )
    what = "the distribution of a normal sample's mean and variance"
    check_pair(what, one, size, laws, mean_and_variance_transforms)
    return laws


def law_of_combination(one: Observation, counts: Mapping[Node, int]) -> DistributionSpec:
    """The law of a sum of observations, which has each coefficient so many times."""
    mean, variance = _parameters(one)
    sizes = [one.read(size) for size, count in counts.items() for _ in range(count)]
    law = standard_law(
        ("Normal", {"mean": mean * sum(sizes), "var": variance * sum(x**2 for x in sizes)})
    )
    terms = [(combine("*", size, one.term), number(k)) for size, k in counts.items()]
    check_sum(one, law, lambda total: total, terms)
    return law


def _parameters(one: Observation) -> tuple[Expr, Expr]:
    form = None if one.law.is_discrete else one.marginal.form
    if not (isinstance(form, Normal) and form.is_symmetric):
        raise NoClosedFormError
    return form.anchor, 1 / form.precision
