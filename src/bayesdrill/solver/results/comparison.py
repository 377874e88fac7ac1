"""Comparing models by BIC, and reading a Bayes factor."""

import math
from typing import NamedTuple

import scipy
import sympy

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.model import Model
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.verified import Verified, agree, unchecked

# Data whose probabilities under the two hypotheses stand in the ratio of the Bayes factor.
_TWO_MODELS = Model("h ~ Bernoulli(prior); x ~ Bernoulli((h*factor + 1 - h)/(factor + 1)); x = 1")
_LABELS = [(3, "not worth more than a bare mention"), (20, "positive"), (150, "strong")]


class Fit(NamedTuple):
    """A model's maximised log-likelihood, and its number of free parameters."""

    log_likelihood: Numeric
    parameters: int


class Comparison(NamedTuple):
    """The other model's BIC less this one's, and the Bayes factor in favour of this one."""

    difference: Verified
    bayes_factor: Verified


def bic(log_likelihood: Numeric, *, parameters: int, observations: int) -> Verified:
    """k log n - 2 log L, with L the maximised likelihood. Smaller is better."""
    n = sympy.Rational(inputs.positive("observations", observations))
    return unchecked(parameters * sympy.log(n) - 2 * as_fraction(log_likelihood), "formula")


def bic_bayes_factor(bic_for: Numeric, bic_against: Numeric) -> Verified:
    """exp((BIC against - BIC for)/2): a large-sample approximation to the Bayes factor."""
    difference = as_fraction(bic_against) - as_fraction(bic_for)
    if abs(difference) > 1300:
        raise ModelError("That Bayes factor is beyond the range of floating-point numbers.")
    return unchecked(sympy.exp(difference / 2), "formula")


def compare_by_bic(fit: Fit, against: Fit, *, observations: int) -> Comparison:
    """Checked by integrating the likelihood that BIC supposes. Both are still approximations."""
    first, other = (
        bic(x.log_likelihood, parameters=x.parameters, observations=observations)
        for x in (fit, against)
    )
    difference = sympy.S(other.exact) - sympy.S(first.exact)
    if abs(other.value - first.value) > 1300:
        raise ModelError("That Bayes factor is beyond the range of floating-point numbers.")
    log_ratio = _log_evidence(fit, observations) - _log_evidence(against, observations)
    return Comparison(
        agree("the difference in BIC", difference, 2 * log_ratio, "quadrature", spread=1),
        agree("the Bayes factor", sympy.exp(difference / 2), math.exp(log_ratio), "quadrature"),
    )


def kass_raftery(bayes_factor: Numeric) -> str:
    """The strength of evidence, for whichever model is favoured. It changes at 3, 20 and 150."""
    factor = inputs.positive("A Bayes factor", bayes_factor)
    return next((label for top, label in _LABELS if max(factor, 1 / factor) < top), "very strong")


def posterior_probability(bayes_factor: Numeric, *, prior: Numeric) -> Verified:
    """Of a hypothesis, from its prior probability and the Bayes factor in its favour."""
    factor, p = inputs.positive("A Bayes factor", bayes_factor), as_fraction(prior)
    second = _TWO_MODELS.posterior(prior=p, factor=factor).probability("h = 1").second
    return agree("a probability", factor * p / (factor * p + 1 - p), second, "enumeration")


def _log_evidence(fit: Fit, observations: int) -> float:
    """With a log-likelihood that is quadratic in each parameter, one unit of information from each
    observation, and a prior that is flat at the peak height of a unit-information prior.
    """
    if fit.parameters < 0:
        raise ModelError("parameters must be zero or more.")
    reach = 12 / math.sqrt(observations)
    area, _ = scipy.integrate.quad(
        lambda t: math.exp(-observations * t * t / 2), -reach, reach, epsabs=0, epsrel=1e-12
    )
    height = 1 / math.sqrt(2 * math.pi)
    return float(as_fraction(fit.log_likelihood)) + fit.parameters * math.log(height * area)
