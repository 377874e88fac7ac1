"""Short, seeded runs against posteriors that are known without sampling."""

import re

import numpy as np
import pytest
from scipy import integrate, special, stats

from bayesdrill import mcmc
from bayesdrill.errors import BayesdrillError
from bayesdrill.mcmc import DataTable, Move, Update, local_steps, metropolis

BETA = "theta ~ Beta(2, 3); x ~ Binomial(10, theta); x = 7"
CONJUGATE = [
    (BETA, stats.beta(9, 6)),
    ("theta ~ Gamma(3, rate=5); y ~ Poisson(2*theta); y = [3, 0]", stats.gamma(6, scale=1 / 9)),
    (
        "theta ~ Normal(1000, sd=3); y ~ Normal(theta, sd=12); y = Summary(n=9, mean=1010)",
        stats.norm(1003.6, 2.4),
    ),
    (
        "theta ~ InverseGamma(6, 4); y ~ Normal(0, var=theta); y = [1, -1, 2, 0]",
        stats.invgamma(8, scale=7),
    ),
    ("theta ~ Pareto(7, 2); y ~ Uniform(0, theta); y = [1, 5, 3]", stats.pareto(10, scale=5)),
    ("theta ~ Jeffreys; x ~ Binomial(10, theta); x = 0", stats.beta(0.5, 10.5)),
    ("theta ~ Flat(lower=0); y ~ Normal(theta, sd=1); y = -1", stats.truncnorm(1, np.inf, -1)),
]


def short(model, data=None, **settings):
    settings = {"seed": 1, "chains": 2, "draws": 500, "warmup": 300} | settings
    return mcmc.sample(model, data and DataTable.of(data), **settings)


def has_mean(draws, expected):
    summary = mcmc.summarise(draws)
    return (summary.ess_bulk or 0) > 50 and abs(summary.mean - expected) < 4 * summary.mcse_mean


def follows(draws, law):
    return has_mean(draws, law.mean()) and all(
        has_mean(1.0 * (draws < law.ppf(p)), p) for p in (0.2, 0.8)
    )


@pytest.mark.parametrize("sampler", ["nuts", "metropolis", "gibbs"])
@pytest.mark.parametrize(("model", "posterior"), CONJUGATE)
def test_each_sampler_recovers_known_posteriors(sampler, model, posterior):
    fit = short(model, sampler=sampler, draws=500 if sampler == "nuts" else 1200)
    assert follows(fit.draws["theta"], posterior)


@pytest.mark.parametrize("sampler", ["nuts", "metropolis", "gibbs"])
@pytest.mark.parametrize(
    ("model", "posterior"),
    [
        ("theta ~ Beta(30, 40); x ~ Binomial(3000, theta); x = 700", stats.beta(730, 2340)),
        ("theta ~ StudentT(401, 0, 1)", stats.t(401)),
    ],
)
def test_constants_may_hold_large_factorials(sampler, model, posterior):
    assert has_mean(short(model, sampler=sampler).draws["theta"], posterior.mean())


def test_a_likelihood_keeps_its_large_factorials():
    fit = short("p ~ Beta(2, 3); x ~ Binomial(30, p); x = 7", warmup=0, draws=1)
    assert fit.log_likelihoods(np.array([0.3])) == pytest.approx([stats.binom.logpmf(7, 30, 0.3)])


@pytest.mark.parametrize("settings", [{}, {"step": 0.2}])
def test_a_reversed_acceptance_rule_is_caught(monkeypatch, settings):
    def run():
        return short(BETA, sampler="metropolis", draws=1500, **settings).draws["theta"]

    assert follows(run(), stats.beta(9, 6))
    decide = metropolis.decide
    monkeypatch.setattr(metropolis, "decide", lambda log_ratio, rng: decide(-log_ratio, rng))
    assert not follows(run(), stats.beta(9, 6))


def test_a_reversed_rule_is_caught_inside_gibbs(monkeypatch):
    model, posterior = "theta ~ StudentT(5, 0, 1)", stats.t(5)
    assert follows(short(model, sampler="gibbs").draws["theta"], posterior)
    monkeypatch.setattr(
        local_steps, "decide", lambda log_ratio, rng: metropolis.decide(-log_ratio, rng)
    )
    assert not follows(short(model, sampler="gibbs").draws["theta"], posterior)


def test_the_metropolis_log_can_be_worked_by_hand():
    fit = short(BETA, sampler="metropolis", step=0.4, warmup=0)
    moves = [move for (move,) in fit.log]
    assert {bool(move.accepted) for move in moves} == {True, False}
    for move, kept in zip(moves, fit.draws["theta"][0], strict=False):
        here, there = move.current[0], move.proposal[0]
        assert move.ratio == pytest.approx(stats.beta.pdf(there, 9, 6) / stats.beta.pdf(here, 9, 6))
        assert kept == (there if move.uniform < move.ratio else here)


def test_each_gibbs_conditional_uses_the_latest_values():
    y = np.array([1.0, 2, 6])
    model = (
        "mu ~ Normal(0, precision=1/4); tau ~ Gamma(2, rate=1); s ~ HalfCauchy(1);"
        "y ~ Normal(mu, precision=tau); y = [1, 2, 6]; w ~ Normal(0, sd=s); w = 1"
    )
    fit = short(model, sampler="gibbs", draws=20)
    first, second = ({event.names[0]: event for event in events} for events in fit.log[:2])
    tau, mu = first["tau"].drawn[0], second["mu"].drawn[0]
    precision = 0.25 + 3 * tau
    assert second["mu"].parameters == pytest.approx(
        {"mean": 9 * tau / precision, "precision": precision}
    )
    assert second["tau"].parameters == pytest.approx(
        {"shape": 3.5, "rate": 1 + ((y - mu) ** 2).sum() / 2}
    )
    assert isinstance(second["mu"], Update) and isinstance(second["s"], Move)


@pytest.mark.parametrize("sampler", ["nuts", "gibbs"])
def test_a_poisson_hierarchy_matches_its_marginal_posterior(sampler):
    y, hours = np.array([5, 1, 5, 14, 3, 0]), np.array([9.0, 2, 6, 12, 1, 3])
    model = "b ~ Gamma(2, rate=1); r[pump] ~ Gamma(1.8, rate=b); y ~ Poisson(r[pump]*hours)"
    draws = short(model, {"pump": "ABCDEF", "y": y, "hours": hours}, sampler=sampler).draws

    def density(b):
        return stats.gamma.pdf(b, 2) * stats.nbinom.pmf(y, 1.8, b / (b + hours)).prod()

    def mean_of(f):
        top, bottom = (
            integrate.quad(g, 0, 40, epsabs=0)[0] for g in (lambda b: f(b) * density(b), density)
        )
        return top / bottom

    assert has_mean(draws["b"], mean_of(lambda b: b))
    assert has_mean(draws["r[E]"], mean_of(lambda b: (1.8 + 3) / (b + 1)))


@pytest.mark.parametrize("sampler", ["nuts", "gibbs"])
def test_a_binomial_hierarchy_matches_its_marginal_posterior(sampler):
    y, n = np.array([0, 2, 5, 9, 4]), np.array([10, 12, 11, 20, 9])
    model = (
        "m ~ Beta(1, 1); k ~ Gamma(4, rate=0.5); p[lot] ~ Beta(m*k + 1, (1 - m)*k + 1);"
        "y ~ Binomial(n, p[lot])"
    )
    draws = short(model, {"lot": range(5), "y": y, "n": n}, sampler=sampler).draws
    m, k = np.meshgrid(np.arange(0.005, 1, 0.01), np.arange(0.1, 50, 0.2))
    a, b = m * k + 1, (1 - m) * k + 1
    weights = stats.gamma.pdf(k, 4, scale=2)
    weights *= stats.betabinom.pmf(y, n, a[..., None], b[..., None]).prod(-1)
    assert has_mean(draws["m"], np.average(m, weights=weights))
    assert has_mean(draws["p[0]"], np.average(a / (a + b + 10), weights=weights))


def test_logistic_regression_matches_a_grid():
    dose, dead = np.array([-0.86, -0.3, -0.05, 0.73]), np.array([0, 1, 3, 5])
    model = "a ~ Normal(0, sd=5); b ~ Normal(0, sd=10); dead ~ Binomial(5, expit(a + b*dose))"
    draws = short(model, {"dose": dose, "dead": dead}).draws
    a, b = np.meshgrid(np.linspace(-6, 10, 150), np.linspace(-10, 50, 150))
    weights = stats.binom.pmf(dead, 5, special.expit(a[..., None] + b[..., None] * dose)).prod(-1)
    weights *= stats.norm.pdf(a, 0, 5) * stats.norm.pdf(b, 0, 10)
    assert has_mean(draws["a"], np.average(a, weights=weights))
    assert has_mean(draws["b"], np.average(b, weights=weights))


def test_gibbs_takes_discrete_unknowns():
    lot = "theta ~ Discrete(0.9: 0.8, 0.7: 0.2); x ~ Binomial(10, theta); x = 7"
    weights = np.array([0.8, 0.2]) * stats.binom.pmf(7, 10, [0.9, 0.7])
    assert has_mean(
        short(lot, sampler="gibbs").draws["theta"], np.average([0.9, 0.7], weights=weights)
    )
    eggs = "n ~ Poisson(10); x ~ Binomial(n, 0.3); x = 4"
    assert has_mean(short(eggs, sampler="gibbs").draws["n"], 4 + 10 * 0.7)
    with pytest.raises(BayesdrillError, match="--sampler gibbs"):
        short(eggs)


def test_predictions_and_replicates_carry_the_posterior_uncertainty():
    fit = short(f"{BETA}; y ~ Binomial(20, theta); odds = theta/(1 - theta)")
    assert has_mean((fit.draws["y"] - 12) ** 2, stats.betabinom.var(20, 9, 6))
    assert has_mean(fit.draws["odds"], 9 / 5)
    p = mcmc.predictive_p_value(*fit.replicate("x", seed=1), np.sum)
    assert p == pytest.approx(stats.betabinom.sf(6, 10, 9, 6), abs=0.06)


def test_chains_are_seeded_dispersed_and_thinned():
    whole = short(BETA, draws=60, warmup=20).draws["theta"]
    assert (short(BETA, draws=20, warmup=20, thin=3).draws["theta"] == whole[:, 2::3]).all()
    assert (short(BETA, draws=60, warmup=20, seed=2).draws["theta"] != whole).all()
    still = short(BETA, sampler="metropolis", step=1e-9, chains=8, warmup=0, draws=1)
    assert still.draws["theta"].std() > stats.beta.std(9, 6)


def test_divergences_are_counted_in_a_funnel():
    funnel = "v ~ Normal(0, sd=3); x ~ Normal(0, sd=exp(v)); w ~ Normal(x, sd=100); w = 0"
    assert short(funnel, acceptance=0.6, draws=300).divergences > 3
    assert short(BETA).divergences == 0


GROUPS = {"g": "ABCD", "y": [1, 20, 5, 40], "none": [3, 0, 2, 1], "tiny": [1e-20, 3e-20, 0, 2e-20]}
CENTRED = "mu ~ Flat; a[g] ~ Normal(mu, sd=tau); y ~ Normal(a[g], sd=1); tau ~ "
LOTS = "p[g] ~ Beta(a, b); y ~ Binomial(50, p[g]); a ~ Flat(lower=0); b ~ "


# The hierarchies are those of Gelman et al., Bayesian Data Analysis, sections 5.3 and 5.4. In the
# others, the likelihood tends to a positive constant where the prior's integral is infinite.
@pytest.mark.parametrize(
    ("model", "where"),
    [
        (CENTRED + "Density(1/tau, 0, inf)", "0 in tau"),
        (LOTS + "Flat(lower=0)", "inf in a and b"),
        ("s ~ Density(1/s, 0, inf); y ~ Normal(0, var=1 + s)", "0 in s"),
        ("m ~ Flat; y ~ Mixture(0.9: Normal(m, sd=9), 0.1: Normal(0, sd=50))", "-inf in m"),
        ("m ~ Flat(upper=3); y ~ Normal(exp(m), sd=1)", "-inf in m"),
        ("a[g] ~ Flat; none ~ Poisson(exp(a[g]))", "-inf in a[B]"),
        ("p[g] ~ Density(1/(1 - p[g]), 0, 1); none ~ Binomial(3, p[g])", "1 in p[A]"),
        ("df ~ Flat(lower=1); y ~ StudentT(df, 0, 1)", "inf in df"),
    ],
)
def test_an_improper_posterior_is_refused(model, where):
    with pytest.raises(BayesdrillError, match=f"improper.*towards {re.escape(where)}\\."):
        short(model, GROUPS)


@pytest.mark.parametrize(
    "model",
    [
        CENTRED + "Flat(lower=0)",
        "m ~ Flat; s ~ Density(1/s, 0, inf); tiny ~ Normal(m, sd=s)",
        "m ~ Flat; y ~ Cauchy(m, 1e20)",
        "a[g] ~ Flat; y ~ Poisson(exp(a[g]))",
        "r[g] ~ Density(r[g]^-0.99, 0, inf); none ~ Poisson(r[g])",
        "p[g] ~ Density(1/(p[g]*(1 - p[g])), 0, 1); y ~ Binomial(41, p[g])",
        "df ~ Density(1/df^2, 0, inf); y ~ StudentT(df, 0, 1)",
    ],
)
def test_an_improper_prior_with_a_proper_posterior_is_sampled(model):
    assert short(model, GROUPS, sampler="metropolis", warmup=0, draws=3).positions.shape[1] == 3


def test_envelope_rejection_is_exact_and_checks_its_envelope():
    def run(height):
        return mcmc.envelope_rejection(
            lambda x: x**2 * (1 - x),
            lambda x: height + 0 * x,
            lambda rng, n: rng.random(n),
            attempts=8000,
            seed=1,
        )

    draws = run(4 / 27).draws
    assert len(draws) / 8000 == pytest.approx(27 / 48, abs=0.02)
    assert stats.kstest(draws, stats.beta(3, 2).cdf).pvalue > 0.01
    with pytest.raises(BayesdrillError, match="below the density"):
        run(0.1)


def test_abc_is_exact_at_no_tolerance_and_gives_the_prior_at_a_wide_one():
    for tolerance, law in [(0, stats.beta(9, 6)), (10, stats.beta(2, 3))]:
        draws = mcmc.tolerance_abc(BETA, tolerance=tolerance, simulations=20000, seed=1)["theta"]
        assert stats.kstest(draws, law.cdf).pvalue > 0.01
