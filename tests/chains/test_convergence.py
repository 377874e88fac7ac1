import json
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import convergence, draws, markov

HALF = Fraction(1, 2)


def test_rhat_matches_the_posterior_package_and_an_analysis_of_variance(reference):
    lines = map(json.loads, (reference / "published.jsonl").read_text().splitlines())
    (line,) = (x for x in lines if x["id"] == "rhat_ess_mcse_blocker")
    table = np.loadtxt(reference / "blocker_draws.csv", delimiter=",", skiprows=1)
    columns = table[:, 1:].T.reshape(5, 2, -1)
    for chains, expected in zip(columns, line["published"]["rhat_raw"], strict=True):
        found = convergence.scale_reduction(
            chains.mean(1), chains.var(1, ddof=1), draws=chains.shape[1]
        )
        assert found.rhat.value == pytest.approx(expected, abs=1e-8)
        ratio = found.between.value / found.within.value
        assert ratio == pytest.approx(stats.f_oneway(*chains).statistic)


def test_chains_with_equal_means_have_rhat_below_one():
    found = convergence.scale_reduction([3, 3], [1, 2], draws=100)
    assert (found.between.value, found.rhat.value) == pytest.approx((0, math.sqrt(0.99)))


def test_geweke_is_welchs_statistic_on_the_effective_sizes():
    found = convergence.geweke_score([4.1, 4.5], [0.7, 0.5], [20, 130])
    welch = stats.ttest_ind_from_stats(4.1, 0.7, 20, 4.5, 0.5, 130, equal_var=False)
    assert found.score.value == pytest.approx(welch.statistic)


def test_the_size_of_a_thinned_run():
    run = {"chains": 6, "warmup": 2000, "thin": 5}
    assert convergence.draws_kept(iterations=6000, **run).value == 4800
    assert convergence.draws_kept(iterations=6004, **run).value == 4800
    assert convergence.iterations_needed(4800, **run).value == 6000
    assert convergence.iterations_needed(4801, **run).value == 6005


def test_the_shortest_interval_of_a_falling_density_starts_at_zero():
    quantiles = stats.expon.ppf(np.arange(0.5, 100) / 100)
    assert draws.shortest_width(quantiles, 90).value == pytest.approx(math.log(10), abs=0.06)
    assert draws.shortest_width([5, 1, 9, 5, 6], 3).value == 1


def test_abc_keeps_a_simulation_at_the_edge_of_the_tolerance():
    found = draws.abc_mean([0.1, 0.3, 0.6, 0.9], [0.1, 0.3, 0.4, 0.9], observed=0.4, tolerance=0.1)
    assert found.value == pytest.approx(0.45)


@pytest.mark.parametrize("ratio", [0, 1e-12, 1e-8, 0.3, 1, 7, 1e12])
def test_a_move_is_accepted_with_its_ratio_capped_at_one(ratio):
    found = markov.move_acceptance(4, 2 * ratio, forward=0.1, reverse=0.2)
    assert found.value == pytest.approx(min(1, ratio))


def test_a_walk_on_seven_islands_repeats_its_state_after_each_rejection():
    walk = markov.metropolis_walk(
        lambda k: k if 1 <= k <= 7 else 0, 6, [1, 1, -1, -1], [0.99, 0.01, 0.9, 0.8]
    )
    assert [x.value for x in walk.states] == [7, 7, 7, 6]
    assert walk.mean.value == 6.75


def test_periods():
    assert markov.period([[0, 1, 0], [0, 0, 1], [1, 0, 0]], 0).value == 3
    assert markov.period([[0, 1, 0], [HALF, 0, HALF], [0, 1, 0]], 2).value == 2
    assert markov.period([[0, 1, 0], [HALF, 0, HALF], [1, 0, 0]], 0).value == 1


def test_a_reducible_chain_keeps_to_the_class_of_its_start():
    matrix = [[0.7, 0, 0.3], [0, 1, 0], [0.1, 0, 0.9]]
    assert [x.value for x in markov.long_run_shares(matrix, 2)] == [0.25, 0, 0.75]


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: convergence.scale_reduction([1], [1], draws=9), "at least 2 values"),
        (lambda: convergence.scale_reduction([1, 2], [1, 1], draws=1), "at least 2 draws"),
        (lambda: convergence.geweke_score([1, 2, 3], [1, 1], [9, 9]), "two means"),
        (lambda: convergence.draws_kept(chains=2, iterations=5, warmup=9), "include the warm-up"),
        (lambda: convergence.iterations_needed(9, chains=0, warmup=9), "at least 1"),
        (lambda: convergence.iterations_needed(10**9, chains=1, warmup=9), "too long"),
        (lambda: draws.shortest_width([1, 2], 3), "at least one draw"),
        (lambda: draws.abc_mean([1], [5], observed=0, tolerance=1), "No simulation"),
        (lambda: markov.move_acceptance(1, -1), "negative"),
        (
            lambda: markov.metropolis_walk(lambda k: k, 2, [-1], [0.5]),
            "equals its acceptance ratio",
        ),
        (lambda: markov.period([[0, 1], [0, 1]], 0), "never return"),
    ],
)
def test_nonsense_is_refused(call, reason):
    with pytest.raises(ModelError, match=reason):
        call()
