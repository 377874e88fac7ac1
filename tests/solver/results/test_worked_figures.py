import pytest

from bayesdrill.solver import Model, ModelError, Summary
from bayesdrill.solver.results import (
    draws_needed,
    effective_sample_size,
    monte_carlo_error,
    shrinkage_factor,
)

BETA = Model("theta ~ Beta(a, b); x ~ Binomial(n, theta)")
NORMAL = Model("mu ~ Normal(m, sd=s); y ~ Normal(mu, sd=sigma)")


def figure(printed):
    """Equal to a printed figure, to its last place."""
    return pytest.approx(float(printed), abs=0.5001 * 10 ** -len(printed.partition(".")[2]))


def test_a_good_or_poor_lot():
    model = Model("theta ~ Discrete(0.9: 0.8, 0.7: 0.2); x ~ Binomial(10, theta); x = 7")
    lot = model.posterior()
    assert lot.probability("theta = 0.9").value == figure("0.4625")
    assert lot.evidence().value == figure("0.0993")
    assert lot.bayes_factor("theta < 0.8").value == figure("4.649")
    assert lot.mean().check.method == "enumeration"


def test_a_screening_test():
    model = Model("s ~ Discrete(1: 0.005, 0: 0.995); y ~ Bernoulli(0.99*s + 0.01*(1 - s)); y = 1")
    assert model.posterior().probability("s = 1").value == figure("0.3322")


def test_a_uniform_prior_on_a_proportion():
    theta = BETA.posterior(a=1, b=1, n=10, x=7)
    assert theta.distribution.latex == r"\operatorname{Beta}(8, 4)"
    assert (str(theta.mean().exact), str(theta.mode().exact)) == ("2/3", "7/10")
    assert theta.median().value == figure("0.6762")
    assert theta.median().check.method == "quadrature"
    assert BETA.posterior(a=1, b=1, n=80, x=42).mean().value == figure("0.5243902")


def test_nine_plots():
    mu = NORMAL.posterior(m=4, s=0.5, sigma=0.6, y=Summary(n=9, mean=4.6))
    assert mu.precision().exact == 29
    assert (mu.mean().value, mu.sd().value) == (figure("4.517"), figure("0.186"))
    assert [end.value for end in mu.interval(0.95)] == [figure("4.153"), figure("4.881")]
    assert mu.probability("mu > 4.2").value == figure("0.956")


def test_under_estimating_at_three_times_the_cost_gives_the_upper_quartile():
    mu = Model("mu ~ Normal(0, sd=1)").posterior()
    estimate = mu.estimate("max(3*(mu - d), d - mu)")
    assert (estimate.value, estimate.check.method) == (figure("0.67449"), "minimisation")


@pytest.mark.parametrize(("se", "weight", "mean"), [(0.6, "0.692", "5.369"), (0.2, "0.2", "5.96")])
def test_shrinkage(se, weight, mean):
    assert shrinkage_factor(sampling_var=se**2, between_var=0.16).value == figure(weight)
    assert NORMAL.posterior(m=5, s=0.4, sigma=se, y=6.2).mean().value == figure(mean)


def test_effective_size_and_monte_carlo_error():
    lags = [k / 10 for k in range(9, 0, -1)]
    assert effective_sample_size(10_000, lag_one=9 / 11).value == figure("1000.000")
    assert monte_carlo_error(0.5, 10_000, lag_one=9 / 11).value == figure("0.0158")
    assert effective_sample_size(10_000, autocorrelations=lags).exact == 1000
    assert effective_sample_size(1000, lag_one=-0.5).exact == 3000
    assert draws_needed(0.72, 0.01, lag_one=0.5).exact == 3 * 72**2


def test_autocorrelations_that_no_chain_has_are_refused():
    with pytest.raises(ModelError, match="No stationary chain"):
        effective_sample_size(1000, autocorrelations=[0.9])


def test_every_small_beta_has_its_textbook_mode():
    for a in range(2, 14):
        for b in range(2, 14):
            mode = Model("t ~ Beta(a, b)").posterior(a=a, b=b).mode()
            assert mode.value == pytest.approx((a - 1) / (a + b - 2))
