"""What only an exponential sample allows: its minimum, and the total excess over that."""

from sympy import Symbol, exp, oo

from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.tree import Name, Node, substitute
from bayesdrill.solver.numeric.sampling_distributions import minimum_and_excess_transforms
from bayesdrill.solver.samples.observation import Observation, exact_node
from bayesdrill.solver.samples.sums import check_pair, standard_law
from bayesdrill.solver.symbolic.continuous_forms import Gamma
from bayesdrill.solver.symbolic.expressions import NoClosedFormError

MINIMUM_AND_EXCESS = (
    "The minimum of $n$ independent exponential variables is exponential, with $n$ times their "
    "rate. An exponential variable has no memory, so the other $n - 1$ exceed the minimum by "
    "independent exponential amounts. Their total is a gamma variable, independent of the minimum."
)


def minimum_and_excess_laws(one: Observation, size: Node) -> tuple[DistributionSpec, ...]:
    form, n = None if one.law.is_discrete else one.marginal.form, one.read(size)
    if not isinstance(form, Gamma) or (form.exponent, form.order, form.high) != (0, 1, oo):
        raise NoClosedFormError
    t = Symbol("the_least")
    formula = exact_node(n * form.rate * exp(-n * form.rate * (t - form.low)))
    ends = ("f", substitute(formula, {t.name: Name(POINT)})), ("lo", exact_node(form.low))
    laws = (
        DistributionSpec("Density", ends),
        standard_law(("Gamma", {"shape": n - 1, "rate": form.rate})),
    )
    what = "the distribution of an exponential sample's minimum and sum"
    check_pair(what, one, size, laws, minimum_and_excess_transforms)
    return laws
