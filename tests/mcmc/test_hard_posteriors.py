"""Posteriors that mislead a sampler. A run gives the right answer, or says that it has not."""

import json

import numpy as np
import pytest
from conftest import CASES
from scipy import stats

from bayesdrill import mcmc
from bayesdrill.mcmc.propriety import lacks_moment

GROWTH = CASES / "mcmc" / "growth"
MIXTURE = (
    "theta ~ Mixture(0.8: Normal(-5, sd=0.3), 0.2: Normal(5, sd=0.3)); x ~ Normal(theta, sd=2);"
    "x = 1"
)


def assessed(model, data=None, **settings):
    settings = {"seed": 1, "warmup": 200, "draws": 500} | settings
    return mcmc.assess(mcmc.sample(model, data, **settings))


@pytest.mark.parametrize(("seed", "shift"), [(1, 0), (2, 0), (3, 500)])
def test_vague_priors_do_not_leave_a_hierarchy_in_burn_in(seed, shift):
    animal, day, y = np.loadtxt(GROWTH.with_suffix(".csv"), delimiter=",", skiprows=1).T
    data = mcmc.DataTable.of({"animal": animal, "day": day, "y": y + shift})
    summaries, problems = assessed(
        GROWTH.with_suffix(".txt").read_text(), data, sampler="gibbs", seed=seed, draws=1000
    )
    assert not problems
    assert [summaries["sigma"].mean, summaries["sigma"].sd] == pytest.approx([6.21, 0.48], abs=0.05)


def test_gibbs_mixes_in_a_regression_whose_predictor_is_not_centred():
    x = np.arange(100.0, 130)
    y = 3 + x / 2 + np.random.default_rng(1).normal(size=30)
    model = "a ~ Flat; b ~ Flat; y ~ Normal(a + b*x, sd=1)"
    summaries, problems = assessed(model, mcmc.DataTable.of({"x": x, "y": y}), sampler="gibbs")
    sd = 1 / (x.std() * 30**0.5)
    assert not problems
    assert summaries["b"].mean == pytest.approx(np.polyfit(x, y, 1)[0], abs=sd / 10)
    assert summaries["b"].sd == pytest.approx(sd, rel=0.06)


def test_a_product_of_normals_is_not_drawn_as_one_normal():
    model = "a ~ Normal(3, sd=1); b ~ Normal(3, sd=1); y ~ Normal(a*b, sd=0.3); y = 9"
    assert list(mcmc.sample(model, seed=1, sampler="gibbs", draws=1).conditionals) == ["a", "b"]


@pytest.mark.parametrize("seed", range(3))
def test_a_mixture_priors_modes_are_all_visited(seed):
    centres = np.array([-5, 5])
    weights = [0.8, 0.2] * stats.norm.pdf(1, centres, 4.09**0.5)
    mean = np.average(centres + (1 - centres) * 0.09 / 4.09, weights=weights)
    assert "--sampler gibbs" in assessed(MIXTURE, seed=seed, draws=100)[1][-1]
    summary = assessed(MIXTURE, seed=seed, sampler="gibbs")[0]["theta"]
    assert abs(summary.mean - mean) < 4 * summary.mcse_mean < 0.7


@pytest.mark.parametrize(
    ("model", "place"),
    [
        (MIXTURE, "theta = 4.9"),
        (
            "m ~ Normal(0, sd=100); y = 1;"
            "y ~ Mixture(0.3: Normal(m, sd=0.1), 0.7: Normal(m - 60, sd=0.1))",
            "m = 61",
        ),
        ("m ~ Normal(30, sd=20); y ~ Normal(m^2, sd=1); y = 400", "m = -20"),
    ],
)
def test_a_mode_that_no_chain_visited_is_found(model, place):
    assert f"another mode near {place}" in assessed(model, chains=1, draws=100)[1][0]


def test_a_mode_of_no_weight_is_no_reason_for_doubt():
    assert not assessed("m ~ Normal(20, sd=2); y ~ Normal(m^2, sd=1); y = 400")[1]


@pytest.mark.parametrize(
    ("model", "sampler"),
    [
        ("v ~ InverseGamma(0.5, 1); x ~ Normal(0, var=v); x = 1", "nuts"),
        ("v ~ InverseGamma(0.5, 1); x ~ Normal(0, var=v); x = 1", "metropolis"),
        ("p ~ Beta(1, 1); x ~ Binomial(5, p); x = 5; v = p/(1 - p)", "gibbs"),
    ],
)
def test_a_mean_that_does_not_exist_is_left_out(cli, model, sampler):
    found = json.loads(cli("sample", model, "--sampler", sampler, "--seed", 1, "--json").stdout)
    assert found["parameters"]["v"]["mean"] is None and not found["converged"]
    assert found["parameters"]["v"]["q2.5"] > 0


def test_an_infinite_sd_is_left_out():
    summaries, problems = assessed("t ~ Pareto(0.9, 10); x ~ Uniform(0, t); x = 3", draws=1000)
    assert summaries["t"].record()["sd"] is None and "sd" in problems[0]


def test_the_rats_model_matches_its_published_fit(cli, reference):
    model, data = (reference / "mcmc" / f"rats.{kind}" for kind in ("txt", "csv"))
    options = ["--data", data, "--sampler", "gibbs", "--seed", 1, "--json"]
    found = json.loads(cli("sample", model, *options).stdout)
    assert found["converged"]
    # As printed in the OpenBUGS examples.
    for name, (mean, sd) in {"sigma": (6.093, 0.4643), "alpha0": (106.6, 3.66)}.items():
        one = found["parameters"][name]
        assert [one["mean"], one["sd"]] == pytest.approx([mean, sd], abs=sd / 8)


@pytest.mark.parametrize(
    ("model", "has_mean"),
    [
        ("v ~ InverseGamma(0.5, 1); x ~ Normal(0, var=v); x = 1", False),
        ("v ~ InverseGamma(0.6, 1); x ~ Normal(0, var=v); x = 1", True),
        ("v ~ Cauchy(0, 1); x ~ Bernoulli(expit(v)); x = 1", False),
        ("v ~ Cauchy(0, 1); x ~ Cauchy(v, 1); x = 1", True),
        ("v ~ Normal(0, sd=9); x ~ Poisson(exp(v)); x = 0", True),
    ],
)
def test_the_density_itself_shows_whether_there_is_a_mean(model, has_mean):
    target = mcmc.sample(model, seed=1, warmup=0, draws=1).target
    with np.errstate(all="ignore"):
        assert lacks_moment(target, 0, 1) != has_mean
