import json
import warnings

import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy import signal, stats

from bayesdrill import mcmc


def published(reference, name):
    lines = map(json.loads, (reference / "published.jsonl").read_text().splitlines())
    return next(line for line in lines if line["id"] == name)


def autoregression(rho, size):
    return signal.lfilter([1], [1, -rho], np.random.default_rng(1).standard_normal(size))


def test_diagnose_matches_the_posterior_package(cli, reference):
    line = published(reference, "rhat_ess_mcse_blocker")
    found = json.loads(cli("diagnose", reference / "blocker_draws.csv", "--json").stdout)
    assert list(found["parameters"]) == line["inputs"]["variables"]
    for ours in ["rhat", "ess_bulk", "ess_tail", "mcse_mean"]:
        expected = line["published"]["rhat_rank" if ours == "rhat" else ours]
        assert [x[ours] for x in found["parameters"].values()] == pytest.approx(expected, abs=1e-8)


def test_gelman_rubin_matches_the_posterior_package(reference):
    table = np.loadtxt(reference / "blocker_draws.csv", delimiter=",", skiprows=1)
    columns = table[:, 1:].T.reshape(5, 2, -1)
    found = [mcmc.gelman_rubin(x.mean(1), x.var(1, ddof=1), x.shape[1]) for x in columns]
    expected = published(reference, "rhat_ess_mcse_blocker")["published"]["rhat_raw"]
    assert found == pytest.approx(expected, abs=1e-8)


def test_waic_matches_the_loo_package(reference):
    table = np.loadtxt(reference / "loo_example_loglik.csv", delimiter=",", skiprows=1)
    found = mcmc.waic(table[:, 1:].reshape(2, -1, 32))
    expected = published(reference, "waic_loo_example")["published"]
    assert [found.penalty, found.value] == pytest.approx(expected["estimate"][1:], abs=1e-7)
    assert found.se == pytest.approx(expected["se"][2], abs=1e-7)


def test_the_deviance_matches_winbugs_at_its_draws(reference):
    line = published(reference, "ipomopsis_dic")
    model = mcmc.Program(
        "a[grazing] ~ Flat; b ~ Flat; s ~ Flat(lower=0); fruit ~ Normal(a[grazing] + b*root, sd=s)"
    )
    table = mcmc.read_table(reference / "ipomopsis.csv", model.names)
    fit = mcmc.sample(model, table, seed=1, chains=2, warmup=300, draws=600)
    points = [[b0 + b2, b0, b1, s] for b0, b1, b2, s in line["inputs"]["draws_b0_b1_b2_sigma"]]
    deviances = -2 * fit.log_likelihoods(np.array(points)).sum(-1)
    assert deviances == pytest.approx(line["published"]["deviance_at_draws"], abs=0.15)
    assert mcmc.criteria_of(fit)["dic"].value == pytest.approx(271.38, abs=0.8)


def test_dic_and_loo_match_the_exact_values_for_a_normal_mean():
    y = np.random.default_rng(2).normal(size=12)
    mu = np.random.default_rng(3).normal(y.mean(), 12**-0.5, (4, 2000, 1))
    logs, at_mean = stats.norm.logpdf(y, mu), stats.norm.logpdf(y, y.mean())
    assert mcmc.dic(logs, at_mean).value == pytest.approx(-2 * at_mean.sum() + 2, abs=0.1)
    left_out = stats.norm.logpdf(y, (y.sum() - y) / 11, (1 + 1 / 11) ** 0.5)
    assert mcmc.psis_loo(logs).value == pytest.approx(-2 * left_out.sum(), abs=0.2)


@pytest.mark.parametrize("rho", [0.8, 0, -0.3])
def test_hand_formulas_match_an_autoregression(rho):
    chain = autoregression(rho, 100_000)
    assert mcmc.autocorrelations(chain, 3) == pytest.approx([rho, rho**2, rho**3], abs=0.015)
    assert mcmc.effective_size(chain) == pytest.approx(100_000 * (1 - rho) / (1 + rho), rel=0.06)


def test_geweke_is_standard_normal_for_a_settled_chain_and_sees_a_drift():
    chains = autoregression(0.6, (300, 2000))
    assert np.std([mcmc.geweke(chain) for chain in chains]) == pytest.approx(1, abs=0.15)
    assert mcmc.geweke(chains[0] + np.linspace(2, 0, 2000)) > 4


def test_intervals_from_draws():
    draws = stats.expon.ppf(np.arange(0.5, 10_000) / 10_000)
    assert mcmc.shortest_interval(draws, 0.9) == pytest.approx((0, np.log(10)), abs=0.002)
    assert mcmc.equal_tailed_interval(draws, 0.9) == pytest.approx(-np.log([0.95, 0.05]), abs=0.002)


def test_each_fault_is_named_with_its_remedy():
    def told(chains, share=0):
        return " ".join(mcmc.problems({"x": mcmc.summarise(chains)}, share))

    good = autoregression(0, (4, 1000))
    assert told(good) == told(good * 1e-20) == ""
    assert "chains disagree" in told(good + np.array([[0], [0], [0], [3]]))
    assert "chains disagree" in told(good[:1] + np.linspace(0, 3, 1000))
    assert "chains disagree" in told(np.arange(4.0)[:, None] + 0 * good)
    assert "Take more draws" in told(good[:, :50])
    assert "Nothing ever moved" in told(0 * good)
    assert "non-centred" in told(good, 0.02)


def awkward_chains():
    smooth = autoregression(0.7, (4, 501))
    yield from (smooth, autoregression(-0.6, (2, 300)), autoregression(0.995, (3, 120)))
    yield from (np.round(smooth), np.exp(smooth), 1.0 * (smooth > 1), smooth[:, :11])


@pytest.mark.parametrize("chains", list(awkward_chains()))
def test_summaries_match_arviz(chains):
    one = mcmc.summarise(chains)
    expected = [
        array_stats.rhat(chains),
        array_stats.ess(chains),
        array_stats.ess(chains, method="tail", prob=(0.05, 0.95)),
        array_stats.mcse(chains),
    ]
    found = [one.rhat, one.ess_bulk, one.ess_tail, one.mcse_mean]
    assert found == pytest.approx(np.array(expected))


def test_loo_matches_arviz():
    rng = np.random.default_rng(4)
    y = np.append(rng.normal(size=30), [4, 12])
    logs = stats.norm.logpdf(y, rng.normal(0, 0.3, (4, 500, 1)), 1)
    with warnings.catch_warnings(action="ignore"):
        pointwise, shapes, penalties = array_stats.loo(logs, chain_axis=0, draw_axis=1)
    found = mcmc.psis_loo(logs)
    assert [found.value, found.penalty] == pytest.approx([-2 * pointwise.sum(), penalties.sum()])
    assert found.unreliable == (shapes > 0.7).sum() > 0


def test_a_short_burn_in_that_ranks_hide_is_seen():
    chains = autoregression(0, (4, 1000))
    chains[2, :6] += np.geomspace(200, 3, 6)
    summary = mcmc.summarise(chains)
    assert summary.rhat < 1.01 and "burn-in" in mcmc.problems({"x": summary})[0]


@pytest.mark.parametrize(
    ("law", "has_mean", "is_trusted"),
    [
        (stats.cauchy, False, False),
        (stats.invgamma(1), False, False),
        (stats.t(2), True, False),
        (stats.t(8), True, True),
        (stats.expon, True, True),
        (stats.bernoulli(0.02), True, True),
    ],
)
def test_a_moment_that_does_not_exist_is_not_reported_as_known(law, has_mean, is_trusted):
    summary = mcmc.summarise(law.rvs(size=(4, 1000), random_state=1))
    assert (summary.record()["mean"] is not None) == has_mean
    assert (not mcmc.problems({"x": summary})) == is_trusted
