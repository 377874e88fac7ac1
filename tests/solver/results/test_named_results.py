"""The library of named results, against hand working and published figures."""

import csv
import json
import math
import re
from fractions import Fraction

import numpy as np
import pytest
from conftest import ROOT
from scipy import optimize, stats

from bayesdrill.solver import Model, ModelError, Summary, results

# Pest absent or present; do nothing or spray. A trap is then empty or not.
LOSSES = [[0, 20], [100, 30]]
TRAP = [[0.9, 0.1], [0.3, 0.7]]
PRIOR = [0.8, 0.2]


def values(verified):
    return [one.value for one in verified]


def test_actions_from_a_loss_table():
    assert values(results.expected_losses(LOSSES, PRIOR)) == [20, 22]
    assert results.bayes_actions(LOSSES, PRIOR) == [0]
    assert results.bayes_actions(LOSSES, [Fraction(7, 9), Fraction(2, 9)]) == [0, 1]
    assert results.minimax_actions(LOSSES) == [1]
    assert results.value_of_perfect_information(LOSSES, PRIOR).exact == 20 - 6


def test_rules_from_a_loss_table():
    risks = {rule: values(risk) for rule, risk in results.rule_risks(LOSSES, TRAP).items()}
    assert risks == {(0, 0): [0, 100], (0, 1): [2, 51], (1, 0): [18, 79], (1, 1): [20, 30]}
    assert results.admissible_rules(LOSSES, TRAP) == [(0, 0), (0, 1), (1, 1)]
    assert results.minimax_rules(LOSSES, TRAP) == [(1, 1)]
    assert results.bayes_rules(LOSSES, TRAP, PRIOR) == [(0, 1)]
    assert results.bayes_risk(LOSSES, TRAP, PRIOR).value == pytest.approx(11.8)
    assert results.value_of_sample_information(LOSSES, TRAP, PRIOR).value == pytest.approx(8.2)


def test_randomising_lowers_the_minimax_risk():
    assert results.minimax_risk([[0, 3], [1, 0]]).value == pytest.approx(3 / 4)


def test_a_blup_is_a_posterior_mean():
    known = results.blup([6.2, 6.2], sampling_var=[0.36, 0.04], between_var=0.16, centre=5)
    assert values(known.estimates) == pytest.approx([5.369, 5.96], abs=5e-4)
    estimated = results.blup([2, 8], sampling_var=[1, 3], between_var=1)
    assert [estimated.centre.exact, *(x.exact for x in estimated.estimates)] == [4, 3, 5]


def test_james_stein():
    to_zero = results.james_stein([1, -2, 3, 4], sampling_var=3, centre=0)
    assert values(to_zero.estimates) == pytest.approx([0.8, -1.6, 2.4, 3.2])
    assert results.james_stein([1, 2, 3, 4], sampling_var=1).weights[0].value == 1 / 5
    assert values(results.james_stein([1, 2, 3, 4], sampling_var=9).estimates) == [2.5] * 4


def test_priors_by_moments():
    assert values(results.normal_prior_by_moments([2, 4, 6], sampling_var=1)) == [4, 3]
    assert values(results.normal_prior_by_moments([2, 4, 6], sampling_var=5)) == [4, 0]
    assert values(results.gamma_prior_by_moments([0, 4, 8], exposure=3)) == [4 / 3, 1]
    a, b = values(results.beta_prior_by_moments([1, 4, 7], trials=10))
    assert stats.betabinom.stats(10, a, b) == pytest.approx((4, 9))


@pytest.mark.parametrize("seed", range(5))
def test_priors_by_marginal_likelihood(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(5, 40, 30)
    counts = rng.poisson(sizes * rng.gamma(3, 0.2, 30))
    successes = rng.binomial(sizes, rng.beta(2, 5, 30))

    def best(log_pmf):
        options = {"xatol": 1e-7, "fatol": 1e-12}
        found = optimize.minimize(
            lambda x: -log_pmf(*np.exp(x)).sum(), [1, 1], method="Nelder-Mead", options=options
        )
        return pytest.approx(np.exp(found.x), rel=1e-5)

    gamma = results.gamma_prior_by_likelihood(counts, exposure=sizes)
    assert values(gamma) == best(lambda a, b: stats.nbinom.logpmf(counts, a, b / (b + sizes)))
    beta = results.beta_prior_by_likelihood(successes, trials=sizes)
    assert values(beta) == best(lambda a, b: stats.betabinom.logpmf(successes, sizes, a, b))
    means = rng.normal(5, 2, 12)
    normal = results.normal_prior_by_likelihood(means, sampling_var=0.5)
    assert values(normal) == pytest.approx([means.mean(), means.var() - 0.5])


def test_a_variance_is_never_fitted_below_zero():
    assert values(results.normal_prior_by_likelihood([4, 5, 6], sampling_var=2)) == pytest.approx(
        [5, 0]
    )


def test_robbins_and_bic():
    assert results.robbins([100, 40, 20], 1).value == 1
    assert results.bic(-50, parameters=3, observations=100).value == pytest.approx(
        113.8155, abs=1e-4
    )
    factor = results.bic_bayes_factor(100, 106)
    assert (round(factor.value), factor.check.method) == (20, "formula")
    labels = [results.kass_raftery(x) for x in (2.9, 3.1, 1 / 21, 151)]
    assert labels[1:] == ["positive", "strong", "very strong"]
    assert "bare mention" in labels[0]
    assert results.posterior_probability(6, prior=0.25).exact == Fraction(2, 3)


def test_elicitation():
    assert values(results.beta_from_moments(0.2, 0.1)) == [3, 12]
    assert values(results.gamma_from_moments(6, 2)) == [9, 1.5]
    shape, rate = values(results.gamma_from_quantiles((0.9, 50), (0.1, 2)))
    assert stats.gamma.cdf([2, 50], shape, scale=1 / rate) == pytest.approx([0.1, 0.9])
    normal = results.normal_from_quantiles((0.5, 10), (0.975, 13.92))
    assert values(normal) == pytest.approx([10, 2], abs=1e-4)


def test_a_regression_on_a_constant_is_the_normal_inverse_gamma_update():
    prior = {"prior_mean": [10], "prior_precision": [[2]]}
    fit = results.conjugate_regression([[1]] * 4, [8, 11, 12, 9], **prior, variance=(3, 4))
    assert (fit.df, fit.coefficients[0].location.exact) == (10, 10)
    assert fit.new_at([1]).scale.value == pytest.approx(math.sqrt(9 / 5 * (1 + 1 / 6)))


def test_a_regression_with_a_known_variance_is_ridge():
    fit = results.conjugate_regression([[1], [2]], [3, 4], prior_precision=[[5]], variance=2)
    (slope,) = fit.coefficients
    assert (slope.location.value, slope.scale.value**2) == pytest.approx((11 / 10, 2 / 10))


def test_metropolis_on_seven_islands():
    target, proposal = range(1, 8), results.neighbour_proposal(7)
    assert results.acceptance_probability(target, proposal, 4, 3).value == 0.8
    matrix = results.metropolis_matrix(target, proposal)
    assert values(matrix[4]) == [0, 0, 0, 0.4, 0.1, 0.5, 0]
    assert [x.exact for x in results.stationary_law(matrix)] == [Fraction(k, 28) for k in target]


def test_an_asymmetric_proposal_and_a_periodic_chain():
    assert results.acceptance_probability([1, 2], [[0.2, 0.8], [0.1, 0.9]], 0, 1).value == 0.25
    assert values(results.stationary_law([[0, 1], [1, 0]])) == [0.5, 0.5]


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: results.bayes_actions(LOSSES, [0.5, 0.4]), "sums to 0.9"),
        (lambda: results.rule_risks(LOSSES, [[0.5, 0.5]]), "needs 2 rows"),
        (lambda: results.james_stein([1, 2, 3], sampling_var=1), "at least 4"),
        (lambda: results.gamma_prior_by_moments([3, 4, 5]), "pool them"),
        (lambda: results.gamma_prior_by_likelihood([3, 4, 5]), "pool them"),
        (lambda: results.beta_prior_by_likelihood([4, 5, 6], trials=10), "pool them"),
        (lambda: results.robbins([5, 0, 1], 1), "must be positive"),
        (lambda: results.beta_from_moments(0.5, 0.6), "variance must be below"),
        (lambda: results.beta_from_quantiles((0.5, 0.3), (0.9, 0.2)), "larger probability"),
        (lambda: results.conjugate_regression([[1, 2], [2, 4], [3, 6]], [1, 2, 4]), "improper"),
        (lambda: results.stationary_law([[1, 0], [0, 1]]), "several closed classes"),
    ],
)
def test_what_has_no_answer_is_refused_with_the_reason(call, reason):
    with pytest.raises(ModelError, match=re.escape(reason)):
        call()


def test_every_function_is_documented():
    page = (ROOT / "docs" / "named-results.md").read_text("utf-8")
    assert [name for name in results.__all__ if not re.search(rf"[`(]{name}\(", page)] == []


def test_a_placenta_previa_proportion():
    """Bayesian Data Analysis, 3rd edition, section 2.4."""
    theta = Model("t ~ Beta(1, 1); y ~ Binomial(980, t); y = 437").posterior()
    found = [theta.mean(), theta.sd(), theta.median(), *theta.interval(0.95)]
    assert values(found) == pytest.approx([0.446, 0.016, 0.446, 0.415, 0.477], abs=5e-4)


def test_a_gamma_poisson_summary():
    """The reference pages of R's bayesrules package."""
    model = Model("t ~ Gamma(3, rate=4); y ~ Poisson(t)")
    rate = model.posterior(y=Summary(n=12, mean=Fraction(7, 12)))
    found = [rate.mean(), rate.mode(), rate.var(), rate.sd()]
    assert values(found) == pytest.approx([0.625, 0.5625, 0.0390625, 0.1976424], abs=5e-8)


def test_an_elicited_beta_and_its_prediction():
    """The vignette of R's LearnBayes package."""
    elicited = results.beta_from_quantiles((0.5, 0.2), (0.75, 0.28))
    assert values(elicited) == pytest.approx([2.95, 10.82], abs=0.02)
    predictive = Model("t ~ Beta(2.95, 10.82); y ~ Binomial(20, t)").posterior()
    assert predictive.probability("y <= 8").value == pytest.approx(0.9181962, abs=5e-8)


@pytest.fixture
def published(reference):
    """Returns a study's data, and a function that holds results to its published figures."""

    def load(name):
        lines = map(json.loads, (reference / "published.jsonl").read_text("utf-8").splitlines())
        study = next(line for line in lines if line["id"] == name)
        with (reference / study["inputs"]["file"]).open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))

        def check(**found):
            assert found.keys() == study["published"].keys()
            for key, value in found.items():
                gaps = np.abs(np.subtract(value, study["published"][key]))
                assert (gaps <= study["tolerance"][key]).all(), key

        return {key: [row[key] for row in rows] for key in rows[0]}, check

    return load


def test_the_ipomopsis_analysis_of_covariance(published):
    data, check = published("ipomopsis_lm")
    rows = [
        [1, float(x), int(g == "Ungrazed")]
        for x, g in zip(data["root"], data["grazing"], strict=True)
    ]
    fit = results.conjugate_regression(rows, list(map(float, data["fruit"])))
    check(
        coef=[one.location.value for one in fit.coefficients],
        se=[one.scale.value for one in fit.coefficients],
        sigma=fit.sigma.value,
    )


def test_fay_herriot_on_milk_expenditure(published):
    data, check = published("fay_herriot_milk")
    rows = [[1, *(int(area == other) for other in "234")] for area in data["MajorArea"]]
    variances = [Fraction(sd) ** 2 for sd in data["SD"]]
    fit = results.fay_herriot(list(map(float, data["yi"])), rows, sampling_var=variances)
    check(
        A=fit.between_var.value,
        beta=values(fit.coefficients),
        se=values(fit.standard_errors),
        eblup=values(fit.estimates),
        mse=values(fit.mean_squared_errors),
    )


def test_james_stein_on_batting_averages(published):
    data, check = published("efron_morris_js")
    averages = list(map(Fraction, data["avg_first45"]))
    mean = sum(averages) / len(averages)
    fit = results.james_stein(averages, sampling_var=mean * (1 - mean) / 45)
    check(grand_mean=fit.centre.value, c=1 - fit.weights[0].value)


def test_robbins_on_insurance_claims(published):
    data, check = published("robbins_claims")
    check(robbins=[results.robbins(list(map(int, data["count"])), x).value for x in range(7)])
