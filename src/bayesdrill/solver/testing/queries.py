"""The query `power`: the power of the most powerful test, by the Neyman-Pearson lemma."""

from dataclasses import replace
from functools import partial

import numpy as np
from sympy import Expr, Rational

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.queries import Query
from bayesdrill.notation.tree import names_in
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.numeric.power_bound import least_bound
from bayesdrill.solver.problem import Problem
from bayesdrill.solver.symbolic.expressions import NoClosedFormError
from bayesdrill.solver.symbolic.neyman_pearson import BestTest, most_powerful
from bayesdrill.solver.symbolic.sample_ratio import folded
from bayesdrill.solver.testing.hypotheses import Hypotheses, read_hypotheses
from bayesdrill.solver.testing.routes import HypothesisRoutes
from bayesdrill.solver.testing.samples import SampleTest, sample_exceedance, sample_test
from bayesdrill.solver.testing.working import power_working
from bayesdrill.solver.verifier import CheckPoint, Verifier
from bayesdrill.solver.worked import Worked


@np.errstate(all="ignore")
def answer_power(query: Query, model: BoundModel) -> Worked:
    stated = read_hypotheses(query, model)
    both = Problem({f"{stated.name} under H{k}": law for k, law in enumerate(stated.laws)})
    verifier = Verifier(both, stated.space)
    routes = HypothesisRoutes(verifier, stated.name, stated.laws)
    level = routes.ratio.context.read(stated.level)
    test = _derived(stated, routes, level)
    routes.check_ratio()

    def second(point: CheckPoint) -> float:
        exceedance = (
            sample_exceedance(stated, routes, test, point)
            if isinstance(test, SampleTest)
            else routes.numeric(point).exceedance
        )
        return least_bound(exceedance, float(evaluate(point(stated.level))))

    power = verifier.verify("the power", test.power, second, "minimisation")
    conditions = tuple(x for x in power.conditions if not _holds_at_any_level(x, level))
    steps = partial(power_working, query, stated, routes, test)
    return Worked(replace(power, conditions=conditions), steps)


def _derived(stated: Hypotheses, routes: HypothesisRoutes, level: Expr) -> BestTest | SampleTest:
    if names_in(stated.size) or evaluate(stated.size) > 1:
        return sample_test(stated, routes)
    try:
        test = most_powerful(routes.ratio, level)
    except NoClosedFormError:
        if not folded(routes.ratio):
            raise
        # The ratio is not monotone in the value, but it may be in the distance from the centre.
        return sample_test(stated, routes)
    routes.check_test(test, level)
    return test


def _holds_at_any_level(condition: Expr, level: Expr) -> bool:
    """Whether a condition only repeats that the level lies between 0 and 1."""
    levels = (Rational(x) for x in ("1e-12", "0.5", "0.999999999999"))
    values = (condition.xreplace({level: x}) for x in levels)
    return condition.free_symbols == {level} and all(x.is_positive for x in values)
