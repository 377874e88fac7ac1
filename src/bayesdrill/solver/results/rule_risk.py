"""The Bayes risk of a stated rule, in any model."""

from dataclasses import replace

from bayesdrill.checks import Check
from bayesdrill.notation.parser import parse_expression
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.risks import Experiment
from bayesdrill.solver.verified import Verified


def bayes_risk_of(posterior: Posterior, rule: str, loss: str) -> Verified:
    """The loss averaged over the data and the prior, as in the query `bayes_risk`."""
    experiment, problem = Experiment(posterior), posterior.model.problem
    risk, _ = experiment.bayes_risk(parse_expression(loss), parse_expression(rule))
    if {*problem.unknowns, *(item.name for item in problem.observed)}.issuperset(experiment.data):
        return risk
    # A sample was replaced by its mean or total, whose distribution both routes took on trust.
    return replace(risk, check=Check("formula"))
