import statistics

import pytest

from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results.regression import (
    conjugate_regression,
    nested_effects,
    quantile_of_change,
)

SLOPES = [0.3, -0.1, 0.9, 0.4, 1.6, 0.5]


@pytest.mark.parametrize("change", [20, -20])
def test_quartiles_of_a_change_match_the_standard_library(change):
    expected = statistics.quantiles([change * x for x in SLOPES], method="inclusive")
    found = [quantile_of_change(SLOPES, change, p).value for p in (0.25, 0.5, 0.75)]
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("precision", "df"),
    [([[0, 0], [0, 0]], 2), ([[1, 1], [1, 1]], 3), ([[1e-12, 0], [0, 1e6]], 4)],
)
def test_each_direction_that_the_prior_informs_adds_a_degree_of_freedom(precision, df):
    rows = [[1, x] for x in (1, 2, 3, 5)]
    assert conjugate_regression(rows, [2, 1, 4, 4], prior_precision=precision).df == df


def test_a_perfect_fit_leaves_the_variance_to_its_prior():
    fit = conjugate_regression([[1, 0], [1, 1]], [2, 5], variance=(0.001, 0.004))
    assert (float(fit.df), fit.sigma.value) == (0.002, 2)


def test_four_blocks_at_three_sites_in_two_years_have_24_effects():
    assert nested_effects(3, 2, 4).value == 24


@pytest.mark.parametrize(
    "call",
    [
        lambda: quantile_of_change(SLOPES, 2, 1),
        lambda: quantile_of_change([1], 2, 0.5),
        lambda: nested_effects(3, 0),
        lambda: nested_effects(100, 100),
    ],
)
def test_nonsense_is_refused(call):
    with pytest.raises(ModelError):
        call()
