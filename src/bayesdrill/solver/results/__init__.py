"""Named results of Bayesian statistics, as plain functions. `docs/named-results.md` lists them."""

from bayesdrill.solver.results.approximations import normal_for_beta, normal_for_gamma
from bayesdrill.solver.results.classifiers import (
    full_bayes_parameters,
    naive_bayes_formula,
    naive_bayes_parameters,
)
from bayesdrill.solver.results.comparison import (
    MaximumLikelihoodFit,
    bic,
    bic_bayes_factor,
    compare_by_bic,
    kass_raftery,
    posterior_probability,
)
from bayesdrill.solver.results.constant_risk import constant_risk_shape
from bayesdrill.solver.results.convergence import (
    draws_kept,
    geweke_score,
    iterations_needed,
    scale_reduction,
)
from bayesdrill.solver.results.decisions import (
    admissible_rules,
    bayes_actions,
    bayes_risk,
    bayes_rules,
    break_even_bayes_factor,
    break_even_probability,
    expected_losses,
    minimax_actions,
    minimax_risk,
    minimax_rules,
    rule_risks,
    value_of_perfect_information,
    value_of_sample_information,
)
from bayesdrill.solver.results.discoveries import false_discovery_rate, null_proportion
from bayesdrill.solver.results.draws import abc_mean, shortest_width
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
from bayesdrill.solver.results.information_criteria import dic, elpd_difference, waic
from bayesdrill.solver.results.markov import (
    acceptance_probability,
    long_run_shares,
    metropolis_matrix,
    metropolis_walk,
    move_acceptance,
    neighbour_proposal,
    period,
    stationary_law,
)
from bayesdrill.solver.results.monte_carlo import (
    draws_needed,
    effective_sample_size,
    monte_carlo_error,
)
from bayesdrill.solver.results.planning import sample_size_for_sd
from bayesdrill.solver.results.regression import (
    conjugate_regression,
    nested_effects,
    quantile_of_change,
)
from bayesdrill.solver.results.response_curves import ResponseCurve
from bayesdrill.solver.results.rule_risk import bayes_risk_of
from bayesdrill.solver.results.shrinkage import blup, james_stein, shrinkage_factor
from bayesdrill.solver.results.small_areas import fay_herriot, normal_prior_by_likelihood

Fit = MaximumLikelihoodFit

__all__ = [
    "Fit",
    "ResponseCurve",
    "abc_mean",
    "acceptance_probability",
    "admissible_rules",
    "bayes_actions",
    "bayes_risk",
    "bayes_risk_of",
    "bayes_rules",
    "beta_from_moments",
    "beta_from_quantiles",
    "beta_prior_by_likelihood",
    "beta_prior_by_moments",
    "bic",
    "bic_bayes_factor",
    "blup",
    "break_even_bayes_factor",
    "break_even_probability",
    "compare_by_bic",
    "conjugate_regression",
    "constant_risk_shape",
    "dic",
    "draws_kept",
    "draws_needed",
    "effective_sample_size",
    "elpd_difference",
    "expected_losses",
    "false_discovery_rate",
    "fay_herriot",
    "full_bayes_parameters",
    "gamma_from_moments",
    "gamma_from_quantiles",
    "gamma_prior_by_likelihood",
    "gamma_prior_by_moments",
    "geweke_score",
    "iterations_needed",
    "james_stein",
    "kass_raftery",
    "long_run_shares",
    "metropolis_matrix",
    "metropolis_walk",
    "minimax_actions",
    "minimax_risk",
    "minimax_rules",
    "monte_carlo_error",
    "move_acceptance",
    "naive_bayes_formula",
    "naive_bayes_parameters",
    "neighbour_proposal",
    "nested_effects",
    "normal_for_beta",
    "normal_for_gamma",
    "normal_from_quantiles",
    "normal_prior_by_likelihood",
    "normal_prior_by_moments",
    "null_proportion",
    "period",
    "posterior_probability",
    "quantile_of_change",
    "robbins",
    "rule_risks",
    "sample_size_for_sd",
    "scale_reduction",
    "shortest_width",
    "shrinkage_factor",
    "stationary_law",
    "value_of_perfect_information",
    "value_of_sample_information",
    "waic",
]
