"""Named results of Bayesian statistics, as plain functions. `docs/named-results.md` lists them."""

from bayesdrill.solver.results.comparison import (
    bic,
    bic_bayes_factor,
    kass_raftery,
    posterior_probability,
)
from bayesdrill.solver.results.decisions import (
    admissible_rules,
    bayes_actions,
    bayes_risk,
    bayes_rules,
    expected_losses,
    minimax_actions,
    minimax_risk,
    minimax_rules,
    rule_risks,
    value_of_perfect_information,
    value_of_sample_information,
)
from bayesdrill.solver.results.elicitation import (
    beta_from_moments,
    beta_from_quantiles,
    gamma_from_moments,
    gamma_from_quantiles,
    normal_from_quantiles,
)
from bayesdrill.solver.results.empirical_bayes import (
    beta_prior_by_likelihood,
    beta_prior_by_moments,
    gamma_prior_by_likelihood,
    gamma_prior_by_moments,
    normal_prior_by_moments,
    robbins,
)
from bayesdrill.solver.results.markov import (
    acceptance_probability,
    metropolis_matrix,
    neighbour_proposal,
    stationary_law,
)
from bayesdrill.solver.results.monte_carlo import (
    draws_needed,
    effective_sample_size,
    monte_carlo_error,
)
from bayesdrill.solver.results.regression import conjugate_regression
from bayesdrill.solver.results.shrinkage import blup, james_stein, shrinkage_factor
from bayesdrill.solver.results.small_areas import fay_herriot, normal_prior_by_likelihood

__all__ = [
    "acceptance_probability",
    "admissible_rules",
    "bayes_actions",
    "bayes_risk",
    "bayes_rules",
    "beta_from_moments",
    "beta_from_quantiles",
    "beta_prior_by_likelihood",
    "beta_prior_by_moments",
    "bic",
    "bic_bayes_factor",
    "blup",
    "conjugate_regression",
    "draws_needed",
    "effective_sample_size",
    "expected_losses",
    "fay_herriot",
    "gamma_from_moments",
    "gamma_from_quantiles",
    "gamma_prior_by_likelihood",
    "gamma_prior_by_moments",
    "james_stein",
    "kass_raftery",
    "metropolis_matrix",
    "minimax_actions",
    "minimax_risk",
    "minimax_rules",
    "monte_carlo_error",
    "neighbour_proposal",
    "normal_from_quantiles",
    "normal_prior_by_likelihood",
    "normal_prior_by_moments",
    "posterior_probability",
    "robbins",
    "rule_risks",
    "shrinkage_factor",
    "stationary_law",
    "value_of_perfect_information",
    "value_of_sample_information",
]
