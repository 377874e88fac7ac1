"""Null proportions and false discovery rates, and the second routes of their neighbours."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from bayesdrill.solver import results
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results.discoveries import false_discovery_rate, null_proportion


def test_a_simulated_screen_gives_back_its_truth():
    tests, nulls = 200_000, 160_000
    scores = np.random.default_rng(1).normal(size=tests) + 3.5 * (np.arange(tests) >= nulls)
    p = stats.norm.sf(scores)
    share = null_proportion(int((p > 0.6).sum()), tests=tests, cut=0.6)
    assert (share.value, share.check.method) == (pytest.approx(0.8, abs=0.01), "minimisation")
    for over, up_to in [(0, 0.05), (0.01, 0.05)]:
        listed = (p > over) & (p <= up_to)
        rate = false_discovery_rate(
            int(listed.sum()), tests=tests, nulls=share, over=over, up_to=up_to
        )
        assert rate.value == pytest.approx(listed[:nulls].sum() / listed.sum(), rel=0.04)
        assert rate.check.method == "enumeration"


def test_with_every_hypothesis_null_it_is_the_benjamini_hochberg_adjustment():
    p = [0.001, 0.008, 0.039, 0.2, 0.9]
    rates = [false_discovery_rate(k, tests=5, nulls=1, up_to=x) for k, x in enumerate(p, 1)]
    assert [x.value for x in rates] == pytest.approx(stats.false_discovery_control(p))


def test_estimates_stay_between_0_and_1():
    assert null_proportion(60, tests=100, cut=0.5).exact == 1
    assert null_proportion(0, tests=100, cut=0.5).exact == 0
    assert false_discovery_rate(2, tests=100, nulls=0.9, up_to=0.05).exact == 1


@pytest.mark.parametrize(("up_to", "expected"), [(5e-8, 0.00125), (1e-5, 0.25)])
def test_a_genome_wide_threshold_is_still_verified(up_to, expected):
    rate = false_discovery_rate(36, tests=10**6, nulls=0.9, up_to=up_to)
    assert (rate.value, rate.check.is_verified) == (expected, True)


@pytest.mark.parametrize(
    "call",
    [
        lambda: null_proportion(101, tests=100, cut=0.5),
        lambda: null_proportion(10, tests=100, cut=1),
        lambda: false_discovery_rate(0, tests=100, nulls=0.9, up_to=0.05),
        lambda: false_discovery_rate(9, tests=100, nulls=1.1, up_to=0.05),
        lambda: false_discovery_rate(9, tests=100, nulls=0.9, over=0.1, up_to=0.05),
    ],
)
def test_nonsense_is_refused(call):
    with pytest.raises(ModelError):
        call()


@pytest.mark.parametrize("count", [0, 1, 5])
def test_robbins_recovers_the_posterior_mean_under_an_exponential_prior(count):
    """With rate 1 the frequencies halve, and the posterior is Gamma(x + 1, rate=2)."""
    found = results.robbins([2 ** (8 - x) for x in range(8)], count)
    assert (found.exact, found.check.method) == (Fraction(count + 1, 2), "formula")


def test_robbins_and_james_stein_at_their_edges():
    assert results.robbins([5, 0], 0).exact == 0
    assert results.james_stein([2, 2, 2, 2], sampling_var=1).weights[0].exact == 1
    beyond = results.james_stein([1, 0, -1], sampling_var=4, centre=0, positive_part=False)
    assert [x.exact for x in beyond.estimates] == [-1, 0, 1]
    assert beyond.weights[0].check.method == "quadrature"
    assert results.james_stein(range(500), sampling_var=9).weights[0].check.method == "quadrature"
