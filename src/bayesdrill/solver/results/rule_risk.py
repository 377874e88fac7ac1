"""The Bayes risk of a stated rule, in any model."""

from bayesdrill.notation.parser import parse_expression
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.risks import Experiment
from bayesdrill.solver.verified import Verified


def bayes_risk_of(posterior: Posterior, rule: str, loss: str) -> Verified:
    """The loss averaged over the data and the prior, as in the query `bayes_risk`."""
    risk, _ = Experiment(posterior).bayes_risk(parse_expression(loss), parse_expression(rule))
    return risk
