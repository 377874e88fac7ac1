"""Nothing that is built on an unverified answer is called verified."""

from fractions import Fraction

import pytest
from result_samples import MEANS, ROWS, answers_in

from bayesdrill.catalogue.files import question_paths
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.questions import stated
from bayesdrill.questions.variants import make_variant
from bayesdrill.solver import DisagreementError, Model, ModelError, Summary, Verified, results
from bayesdrill.solver.solution import solve

BETA = Model("t ~ Beta(a, 2); x ~ Binomial(10, t); x = 3")
NORMAL = Model("t ~ Normal(0, sd=1); y ~ Normal(t, sd=2)")

BUILT_ON = {
    "a number": lambda x: results.posterior_probability(x, prior=0.25),
    "a pair": lambda x: results.gamma_from_moments(x, 3),
    "a named pair": lambda x: results.normal_for_gamma(x, 3).sd,
    "a list": lambda x: results.blup([x, 3], sampling_var=1, between_var=2),
    "a keyword": lambda x: results.blup([4, 3], sampling_var=1, between_var=x),
    "a table": lambda x: results.minimax_risk([[0, x], [1, 0]]),
    "a fit": lambda x: results.conjugate_regression(ROWS, [x, *MEANS[1:]]).coefficients,
    "a fit's row": lambda x: results.conjugate_regression(ROWS, MEANS).new_at([1, x]),
    "a curve": lambda x: results.ResponseCurve(1, x, 2).top(),
    "a curve's input": lambda x: results.ResponseCurve(1, 9, 2).gain(0, x),
    "a shrinkage factor": lambda x: results.shrinkage_factor(sampling_var=x, between_var=1),
    "a sample size": lambda x: results.sample_size_for_sd(1, prior_sd=x, sampling_sd=x),
    "a quantile statement": lambda x: results.gamma_from_quantiles((0.5, 3), (0.9, x)),
    "an exposure": lambda x: results.gamma_prior_by_moments([1, 9, 20], exposure=x),
    "a model's parameter": lambda x: BETA.posterior(a=x).mean(),
    "a model's list": lambda x: NORMAL.posterior(y=[1, x]).interval(0.9),
    "a model's summary": lambda x: NORMAL.posterior(y=Summary(n=4, mean=x)).at_score(1),
    "a posterior's subject": lambda x: BETA.posterior(a=x).of("2*t").sd(),
    "a subject's keyword": lambda x: BETA.posterior(a=1).of("k*t", k=x).median(),
    "a query's keyword": lambda x: NORMAL.posterior(y=9).probability("t > c/4", c=x),
    "a rule's risk": lambda x: results.bayes_risk_of(BETA.posterior(a=x), "x/10", "(t - d)^2"),
}


@pytest.mark.parametrize("build", BUILT_ON.values(), ids=BUILT_ON)
def test_a_result_takes_the_label_of_an_unverified_input(build):
    verified = answers_in(build(results.nested_effects(2, 4)))
    assert verified
    assert all(x.check.is_verified for x in verified)
    for eight in (results.robbins([1, 8], 0), stated(8)):
        found = answers_in(build(eight))
        assert [x.value for x in found] == [x.value for x in verified]
        assert {x.check for x in found} == {eight.check}


def test_a_named_posterior_takes_the_label_of_an_unverified_input():
    posterior = BETA.posterior(a=stated(8)).distribution
    assert (posterior.text, posterior.check.method) == ("Beta(11, 9)", "stated")


@pytest.mark.parametrize("query", ["risk(ybar/2, (t - d)^2)", "bayes_risk((t - d)^2)"])
def test_a_sample_has_the_risk_of_its_mean_whose_distribution_is_checked(plant, query):
    prior = "t ~ Normal(0, sd=1); "
    single = solve(prior + "ybar ~ Normal(t, sd=1); ybar = 3", [query])
    sample = solve(prior + "y ~ Normal(t, sd=2); y = [1, 2, 4, 5]", [query])
    one, many = single.results[0].value, sample.results[0].value
    assert one.exact == many.exact
    assert one.check.method == many.check.method == "quadrature"
    plant("symbolic.convolutions:_scaled", "k: n * x", "k: n * n * x")
    with pytest.raises(DisagreementError):
        solve(prior + "y ~ Normal(t, sd=2); y = [1, 2, 4, 5]", [query])


def test_a_formula_cannot_stand_in_for_a_second_route():
    with pytest.raises(ModelError, match="no second route"):
        _ = results.robbins([1, 8], 0).second


def test_no_verified_key_in_the_bank_moves_when_every_formula_is_nudged(bank, monkeypatch):
    """This also finds a formula that reaches a key through a model or through plain arithmetic."""
    paths = question_paths([])
    users = [x for x in bank.values() if "results" in paths[x.id].read_text("utf-8")]

    def verified_keys():
        parts = (part for x in users for part in make_variant(x, SCHEMES["plain"], 0).parts)
        return [(x.question, x.answer, x.check) for x in parts if x.check.is_verified]

    sound, prepare = verified_keys(), Verified.__post_init__

    def nudge(self):
        prepare(self)
        # A whole number may be the key of a count, which must stay whole.
        if self.check.method == "formula" and self.value % 1:
            value = self.value * (1 + 1e-8)
            vars(self).update(value=value, form=Fraction(value))

    monkeypatch.setattr(Verified, "__post_init__", nudge)
    assert results.robbins([2, 1], 0).as_fraction() > 0.5
    assert verified_keys() == sound
