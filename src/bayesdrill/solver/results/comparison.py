"""Comparing models by BIC, and reading a Bayes factor."""

from typing import NamedTuple

import sympy

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.model import Model
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.verified import Verified, agree, unchecked

# Data whose probabilities under the two hypotheses stand in the ratio of the Bayes factor.
_TWO_MODELS = Model("h ~ Bernoulli(prior); x ~ Bernoulli((h*factor + 1 - h)/(factor + 1)); x = 1")
_LABELS = [(3, "not worth more than a bare mention"), (20, "positive"), (150, "strong")]


class MaximumLikelihoodFit(NamedTuple):
    """A model's maximised log-likelihood, and its number of free parameters."""

    log_likelihood: Numeric
    parameters: int


class BicComparison(NamedTuple):
    """The other model's BIC less this one's, and the Bayes factor in favour of this one."""

    difference: Verified
    bayes_factor: Verified


def bic(log_likelihood: Numeric, *, parameters: int, observations: int) -> Verified:
    """k log n - 2 log L, with L the maximised likelihood. Smaller is better."""
    if parameters < 0:
        raise ModelError("parameters must be zero or more.")
    n = sympy.Rational(inputs.positive("observations", observations))
    return unchecked(parameters * sympy.log(n) - 2 * as_fraction(log_likelihood), "formula")


def bic_bayes_factor(bic_for: Numeric, bic_against: Numeric) -> Verified:
    """exp((BIC against - BIC for)/2): a large-sample approximation to the Bayes factor."""
    return _bayes_factor(sympy.Rational(as_fraction(bic_against) - as_fraction(bic_for)))


def compare_by_bic(
    fit: MaximumLikelihoodFit, against: MaximumLikelihoodFit, *, observations: int
) -> BicComparison:
    """The difference in BIC, and the large-sample Bayes factor that it gives."""
    first, other = (
        bic(x.log_likelihood, parameters=x.parameters, observations=observations)
        for x in (fit, against)
    )
    difference = sympy.S(other.exact) - sympy.S(first.exact)
    return BicComparison(unchecked(difference, "formula"), _bayes_factor(difference))


def kass_raftery(bayes_factor: Numeric) -> str:
    """The strength of evidence, for whichever model is favoured. It changes at 3, 20 and 150."""
    factor = inputs.positive("A Bayes factor", bayes_factor)
    return next((label for top, label in _LABELS if max(factor, 1 / factor) < top), "very strong")


@inherits_checks
def posterior_probability(bayes_factor: Numeric, *, prior: Numeric) -> Verified:
    """A hypothesis's posterior probability, from its prior and the Bayes factor in its favour."""
    factor, p = inputs.positive("A Bayes factor", bayes_factor), as_fraction(prior)
    second = _TWO_MODELS.posterior(prior=p, factor=factor).probability("h = 1").second
    return agree("a probability", factor * p / (factor * p + 1 - p), second, "enumeration")


def _bayes_factor(difference: sympy.Expr) -> Verified:
    if abs(float(difference)) > 1300:
        raise ModelError("That Bayes factor is beyond the range of floating-point numbers.")
    return unchecked(sympy.exp(difference / 2), "formula")
