"""One sample call of every named result, and the worked value of each `formula` that it gives."""

from dataclasses import is_dataclass
from fractions import Fraction
from math import exp, log, sqrt

from bayesdrill.solver import Model, Verified
from bayesdrill.solver import results as r

LOSSES, TRAP, PRIOR = [[3, 20], [100, 30]], [[0.9, 0.1], [0.3, 0.7]], [0.8, 0.2]
CROSSED = [[1, 40], [60, 5]]
TARGET, PROPOSAL = [5, 2, 3], [[0.1, 0.6, 0.3], [0.2, 0.3, 0.5], [0.4, 0.4, 0.2]]
# States 0 to 2 form a class of period 2, and states 3 to 5 form a class of period 3.
TWO_CLASSES = [
    [0, 1, 0, 0, 0, 0],
    [0.3, 0, 0.7, 0, 0, 0],
    [0, 1, 0, 0, 0, 0],
    [0, 0, 0, 0, 1, 0],
    [0, 0, 0, 0, 0, 1],
    [0, 0, 0, 1, 0, 0],
]
MEANS, VARIANCES = [2, 5, 6, 13, 9], [1, 3, 2, 4, 2]
COUNTS = [0, 4, 9, 2, 7]
ROWS = [[1, x] for x in (1, 2, 4, 7, 8)]


def regression(variance):
    prior = {"prior_mean": [1, 2], "prior_precision": [[2, 1], [1, 3]]}
    fit = r.conjugate_regression(ROWS, MEANS, variance=variance, **prior)
    return fit.sigma, fit.coefficients, fit.expected_at([1, 3]), fit.new_at([1, 3])


def curve(plateau):
    response = r.ResponseCurve(2000, 40, 0.2, plateau=plateau)
    return response.optimum(3), response.top(), response.gain(30, 160)


def fay_herriot(fit):
    return r.fay_herriot([2, 4, 6, 8], [[1]] * 4, sampling_var=1, between_var=fit)


def normal_risk(data, rule):
    model = Model(f"theta ~ Normal(0, var=3); y ~ Normal(theta, sd=2); {data}")
    return r.bayes_risk_of(model.posterior(), rule, "(theta - d)^2")


CALLS = {
    "Fit": lambda: r.Fit(-50, 2),
    "ResponseCurve": lambda: (curve(True), curve(False)),
    "abc_mean": lambda: r.abc_mean([1, 3, 8, 9], [2, 4, 6, 7], observed=5, tolerance=1),
    "acceptance_probability": lambda: r.acceptance_probability(TARGET, PROPOSAL, 0, 1),
    "admissible_rules": lambda: r.admissible_rules(LOSSES, TRAP),
    "bayes_actions": lambda: r.bayes_actions(LOSSES, PRIOR),
    "bayes_risk": lambda: r.bayes_risk(LOSSES, TRAP, PRIOR),
    "bayes_risk_of": lambda: (normal_risk("", "y/2"), normal_risk("y = [1, 2, 4, 5]", "ybar/2")),
    "bayes_rules": lambda: r.bayes_rules(LOSSES, TRAP, PRIOR),
    "beta_from_moments": lambda: r.beta_from_moments(0.2, 0.1),
    "beta_from_quantiles": lambda: r.beta_from_quantiles((0.4, 0.2), (0.75, 0.28)),
    "beta_prior_by_likelihood": lambda: r.beta_prior_by_likelihood(COUNTS, trials=12),
    "beta_prior_by_moments": lambda: r.beta_prior_by_moments(COUNTS, trials=12),
    "bic": lambda: r.bic(-50, parameters=3, observations=100),
    "bic_bayes_factor": lambda: r.bic_bayes_factor(100, 106),
    "blup": lambda: [
        r.blup(MEANS, sampling_var=VARIANCES, between_var=5, centre=x) for x in (None, 4)
    ],
    "break_even_bayes_factor": lambda: r.break_even_bayes_factor(LOSSES, PRIOR),
    "break_even_probability": lambda: r.break_even_probability(LOSSES),
    "compare_by_bic": lambda: r.compare_by_bic(r.Fit(-50, 1), r.Fit(-49, 3), observations=40),
    "conjugate_regression": lambda: [regression(x) for x in (None, (3, 5), 9)],
    "constant_risk_shape": lambda: r.constant_risk_shape(20),
    "dic": lambda: r.dic(110, 107),
    "draws_kept": lambda: r.draws_kept(chains=3, iterations=104, warmup=20, thin=5),
    "draws_needed": lambda: r.draws_needed(0.5, 0.07, lag_one=0.6),
    "effective_sample_size": lambda: r.effective_sample_size(1200, autocorrelations=[0.5, 0.25]),
    "elpd_difference": lambda: r.elpd_difference([-1, -2, -1], [-2, -4, -7]),
    "expected_losses": lambda: r.expected_losses(LOSSES, PRIOR),
    "false_discovery_rate": lambda: [
        r.false_discovery_rate(found, tests=1000, nulls=0.8, over=0.01, up_to=0.05)
        for found in (90, 20, 400)
    ],
    "fay_herriot": lambda: [fay_herriot(x) for x in ("reml", "ml", 3)],
    "full_bayes_parameters": lambda: r.full_bayes_parameters(3, [2, 4, 5]),
    "gamma_from_moments": lambda: r.gamma_from_moments(7, 3),
    "gamma_from_quantiles": lambda: r.gamma_from_quantiles((0.2, 2), (0.9, 11)),
    "gamma_prior_by_likelihood": lambda: r.gamma_prior_by_likelihood(COUNTS, exposure=VARIANCES),
    "gamma_prior_by_moments": lambda: r.gamma_prior_by_moments(COUNTS, exposure=3),
    "geweke_score": lambda: r.geweke_score([7, 4], [3, 2], [100, 25]),
    "iterations_needed": lambda: r.iterations_needed(100, chains=3, warmup=20, thin=5),
    "james_stein": lambda: [r.james_stein(MEANS, sampling_var=3, centre=x) for x in (None, 4)],
    "kass_raftery": lambda: r.kass_raftery(25),
    "long_run_shares": lambda: r.long_run_shares(TWO_CLASSES, 2),
    "metropolis_matrix": lambda: r.metropolis_matrix(TARGET, PROPOSAL),
    "metropolis_walk": lambda: r.metropolis_walk(
        lambda k: max(k * k * (9 - k), 0), 4, [1, -3, 2, -1], [0.9, 0.5, 0.3, 0.2]
    ),
    "minimax_actions": lambda: r.minimax_actions(LOSSES),
    "minimax_risk": lambda: (r.minimax_risk(CROSSED, TRAP), r.minimax_risk(CROSSED)),
    "minimax_rules": lambda: r.minimax_rules(LOSSES, TRAP),
    "monte_carlo_error": lambda: r.monte_carlo_error(3, 900, lag_one=0.6),
    "move_acceptance": lambda: r.move_acceptance(10, 3, forward=0.4, reverse=0.7),
    "naive_bayes_formula": lambda: r.naive_bayes_formula(3, 4),
    "naive_bayes_parameters": lambda: r.naive_bayes_parameters(3, [2, 4, 5]),
    "neighbour_proposal": lambda: r.neighbour_proposal(4),
    "nested_effects": lambda: r.nested_effects(3, 2, 4),
    "normal_for_beta": lambda: r.normal_for_beta(5, 12),
    "normal_for_gamma": lambda: r.normal_for_gamma(7, 3),
    "normal_from_quantiles": lambda: r.normal_from_quantiles((0.2, 10), (0.9, 14)),
    "normal_prior_by_likelihood": lambda: r.normal_prior_by_likelihood(
        MEANS, sampling_var=VARIANCES
    ),
    "normal_prior_by_moments": lambda: [
        r.normal_prior_by_moments(MEANS, sampling_var=x) for x in (VARIANCES, 50)
    ],
    "null_proportion": lambda: [r.null_proportion(x, tests=1000, cut=0.6) for x in (300, 450)],
    "period": lambda: r.period(TWO_CLASSES, 4),
    "posterior_probability": lambda: r.posterior_probability(6, prior=Fraction(1, 4)),
    "quantile_of_change": lambda: r.quantile_of_change(MEANS, -3, 0.2),
    "robbins": lambda: r.robbins([100, 40, 30, 7], 2),
    "rule_risks": lambda: r.rule_risks(LOSSES, TRAP),
    "sample_size_for_sd": lambda: r.sample_size_for_sd(0.15, prior_sd=0.5, sampling_sd=0.6),
    "scale_reduction": lambda: r.scale_reduction([1, 2, 6], [2, 3, 7], draws=10),
    "shortest_width": lambda: r.shortest_width(MEANS, 3),
    "shrinkage_factor": lambda: r.shrinkage_factor(sampling_var=2, between_var=5),
    "stationary_law": lambda: r.stationary_law(PROPOSAL),
    "value_of_perfect_information": lambda: r.value_of_perfect_information(LOSSES, PRIOR),
    "value_of_sample_information": lambda: r.value_of_sample_information(LOSSES, TRAP, PRIOR),
    "waic": lambda: r.waic([[0.1, 0.2, 0.4], [0.25, 0.25, 0.25]]),
}

# Each is worked from the textbook formula, in the order in which the call returns it.
WORKED = {
    "abc_mean": [(3 + 8) / 2],
    "bic": [100 + 3 * log(100)],
    "bic_bayes_factor": [exp(3)],
    "blup": [4],
    "compare_by_bic": [2 * log(40) - 2, 40 / exp(1)],
    "conjugate_regression": [3],
    "dic": [113, 3],
    "draws_needed": [205],  # 4 (0.5/0.07)^2 is 204.08.
    "effective_sample_size": [1200 / 2.5],
    "elpd_difference": [9, sqrt(3 * 7)],  # The differences 1, 2 and 6 have variance 7.
    "expected_losses": [22.4, 22],
    "false_discovery_rate": [1, 32 / 400],
    # With equal variances and m areas, g1 = A B, g2 = B/m, g3 = 2 B/m, and the bias term is B/m.
    "fay_herriot": [
        *[sqrt(20 / 3 / 4), *[0.85 + 5 * 0.15 / 4] * 4],  # A = 17/3 and B = 0.15.
        *[sqrt(5 / 4), *[0.8 + 6 * 0.2 / 4] * 4],  # A = 4 and B = 0.2.
        *[3, 1, *[0.75 + 0.25 / 4] * 4],  # A = 3 is known, and B = 0.25.
    ],
    "geweke_score": [0.5, 6],
    "james_stein": [4],
    "monte_carlo_error": [3 / sqrt(900 / 4)],
    "normal_prior_by_moments": [7, 0],
    "null_proportion": [1],
    "robbins": [3 * 7 / 30],
    "rule_risks": [3, 100, 4.7, 51, 18.3, 79, 20, 30],
    "scale_reduction": [4, 70, sqrt((0.9 * 4 + 7) / 4)],
    "waic": [2 * (log(2) ** 2 - log(7 / 120)), log(2) ** 2, log(7 / 120)],
}


def answers_in(result):
    """Every `Verified` that a result holds, in order."""
    if isinstance(result, Verified):
        return [result]
    if is_dataclass(result):
        result = vars(result)
    if isinstance(result, dict):
        result = list(result.values())
    parts = result if isinstance(result, list | tuple) else []
    return [answer for part in parts for answer in answers_in(part)]
