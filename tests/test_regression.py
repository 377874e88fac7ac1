import statistics

import pytest

from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results.regression import nested_effects, quantile_of_change

SLOPES = [0.3, -0.1, 0.9, 0.4, 1.6, 0.5]


@pytest.mark.parametrize("change", [20, -20])
def test_quartiles_of_a_change_match_the_standard_library(change):
    expected = statistics.quantiles([change * x for x in SLOPES], method="inclusive")
    found = [quantile_of_change(SLOPES, change, p).value for p in (0.25, 0.5, 0.75)]
    assert found == pytest.approx(expected)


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
