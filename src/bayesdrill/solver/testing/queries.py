"""The query `power`: the power of the most powerful test, by the Neyman-Pearson lemma."""

from functools import partial

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.queries import Query
from bayesdrill.notation.tree import names_in
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.numeric.power_bound import least_bound
from bayesdrill.solver.problem import Problem
from bayesdrill.solver.symbolic.neyman_pearson import most_powerful
from bayesdrill.solver.testing.hypotheses import read_hypotheses
from bayesdrill.solver.testing.routes import HypothesisRoutes
from bayesdrill.solver.testing.samples import SampleTest, sample_exceedance, sample_test
from bayesdrill.solver.testing.working import power_working
from bayesdrill.solver.verifier import CheckPoint, Verifier
from bayesdrill.solver.worked import Worked


def answer_power(query: Query, model: BoundModel) -> Worked:
    stated = read_hypotheses(query, model)
    both = Problem({f"{stated.name} under H{k}": law for k, law in enumerate(stated.laws)})
    verifier = Verifier(both, stated.space)
    routes = HypothesisRoutes(verifier, stated.name, stated.laws)
    if names_in(stated.size) or evaluate(stated.size) > 1:
        test = sample_test(stated, routes)
    else:
        level = routes.ratio.context.read(stated.level)
        test = most_powerful(routes.ratio, level)
        routes.check_test(test, level)
    routes.check_ratio()

    def second(point: CheckPoint) -> float:
        is_sample = isinstance(test, SampleTest)
        exceedance = (
            sample_exceedance(stated, routes, test, point)
            if is_sample
            else routes.numeric(point).exceedance
        )
        return least_bound(exceedance, float(evaluate(point(stated.level))))

    power = verifier.verify("the power", test.power, second, "minimisation")
    return Worked(power, partial(power_working, query, stated, routes, test))
