"""Laws that every posterior obeys, on seeded random models."""

import random

import numpy as np
import pytest
from scipy import stats

from bayesdrill.solver import Model


def random_model(seed):
    """A prior, a likelihood and a sample, at any of several scales."""
    rng = random.Random(seed)
    a, b, scale = rng.randint(25, 90) / 10, rng.randint(5, 90) / 10, 10 ** rng.randint(-3, 4)
    counts = [rng.randint(0, 12) for _ in range(4)]
    sizes = [float(f"{rng.uniform(0.2, 3) * scale:.3g}") for _ in range(4)]
    return [
        (f"Beta({a}, {b})", "Binomial(12, t)", counts),
        (f"Beta({a}, {b}, upper=0.6)", "Geometric(t)", counts),
        (f"Mixture(0.4: Beta({a}, 2), 0.6: Beta(3, {b}))", "Binomial(12, t)", counts),
        (f"Gamma({a}, rate={b})", "Poisson(t)", counts),
        (f"Gamma({a}, rate={scale})", "Exponential(rate=t)", sizes),
        (f"InverseGamma({a}, {scale**2})", "Normal(0, var=t)", sizes),
        (f"Pareto({a}, {scale})", "Uniform(0, t)", sizes),
        (f"Normal({scale}, sd={scale})", f"Normal(t, sd={scale})", sizes),
        (f"HalfCauchy({scale})", "Normal(0, sd=t)", sizes),
        (f"StudentT(4, 0, {scale})", f"Cauchy(t, {scale})", sizes),
    ][seed % 10]


def posterior_of(prior, likelihood, sample):
    return Model(f"t ~ {prior}; x ~ {likelihood}").posterior(x=sample)


@pytest.mark.parametrize("seed", range(20))
def test_updating_in_steps_equals_updating_at_once(seed):
    prior, likelihood, sample = random_model(seed)
    first = posterior_of(prior, likelihood, sample[:2])
    second = posterior_of(first.distribution.text, likelihood, sample[2:])
    whole = posterior_of(prior, likelihood, sample)
    assert second.median().value == pytest.approx(whole.median().value, rel=1e-8)
    stepwise = first.evidence().value * second.evidence().value
    assert stepwise == pytest.approx(whole.evidence().value, rel=1e-8, abs=0)


@pytest.mark.parametrize("seed", range(20, 40))
def test_a_quantile_inverts_the_distribution_function(seed):
    posterior, level = posterior_of(*random_model(seed)), random.Random(seed).randint(1, 999) / 1000
    below = posterior.probability("t < q", q=posterior.quantile(level))
    assert below.value == pytest.approx(level, rel=1e-8)


@pytest.mark.parametrize("seed", range(40, 60))
def test_a_highest_density_set_is_no_longer_than_the_equal_tailed_one(seed):
    posterior = posterior_of(*random_model(seed))
    pieces, (lower, upper) = posterior.hpd(0.8), posterior.interval(0.8)
    held = sum(posterior.probability("lo < t < hi", lo=lo, hi=hi).value for lo, hi in pieces)
    assert held == pytest.approx(0.8)
    assert sum(hi.value - lo.value for lo, hi in pieces) <= (upper.value - lower.value) * (1 + 1e-9)


@pytest.mark.parametrize("seed", range(60, 80))
def test_no_action_beats_the_bayes_estimate(seed):
    posterior = posterior_of(*random_model(seed))
    losses = ["(t - d)^2", "max(4*(t - d), d - t)", "abs(t - d)^1.5", "min(1, ((t - d)/s)^2)"]
    loss, width = random.Random(seed).choice(losses), float(f"{posterior.sd().value:.2g}")
    best = posterior.estimate(loss, s=width).value
    actions = best + width * np.array([0, -1, -0.02, 0.02, 1])
    least, *others = (posterior.expectation(loss, s=width, d=float(d)).value for d in actions)
    assert least < min(others)


@pytest.mark.parametrize("centres", [(10, 30), (-20, 20), (0, 100), (1000, 1040)])
def test_two_equal_peaks_are_both_in_the_highest_density_set(centres):
    text = "theta ~ Mixture(0.5: Normal({}, sd=2), 0.5: Normal({}, sd=2))".format(*centres)
    ends = [end.value for pair in Model(text).posterior().hpd(0.9) for end in pair]
    assert ends == pytest.approx([x for mean in centres for x in stats.norm.interval(0.9, mean, 2)])


def test_a_mode_is_found_where_two_scan_points_lie_a_rounding_apart():
    model = Model("lambda ~ Gamma(4, rate=5); y ~ Poisson(5*lambda); y = [1, 2, 2, 6, 8, 2]")
    assert model.posterior().mode().value == pytest.approx(24 / 35)


@pytest.mark.parametrize("numbers", [(230, 30, 180, 30), (277, 5, 195, 48), (110, 32, 14, 38)])
def test_one_normal_is_compared_with_another(numbers):
    model = Model("one ~ Normal(a, sd=s); other ~ Normal(b, sd=r)")
    a, s, b, r = numbers
    found = model.posterior(a=a, s=s, b=b, r=r).probability("one < other")
    assert found.value == pytest.approx(stats.norm.cdf(b - a, scale=(s**2 + r**2) ** 0.5))
