"""Comparing two fits by BIC."""

import pytest

from bayesdrill.solver import Model
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import Fit, compare_by_bic


def test_a_difference_of_six_is_a_bayes_factor_of_about_twenty():
    difference, factor = compare_by_bic(Fit(-50, 2), Fit(-53, 2), observations=30)
    assert difference.exact == 6
    assert factor.value == pytest.approx(20.0855, abs=1e-4)
    assert factor.check.method == "formula"


def test_two_idle_parameters_cost_a_factor_of_the_sample_size():
    factor = compare_by_bic(Fit(-50, 1), Fit(-50, 3), observations=400).bayes_factor
    assert factor.value == pytest.approx(400)


def test_equal_fits_tie():
    difference, factor = compare_by_bic(Fit(-7, 1), Fit(-7, 1), observations=9)
    assert (difference.value, factor.value) == (0, 1)


def test_it_nears_the_exact_factor_under_a_unit_information_prior():
    # 10,000 observations with sd 1 and z = 2, so that the log-likelihoods differ by 2.
    mean = Model("mu ~ Normal(0, sd=1); x ~ Normal(mu, sd=0.01)").posterior(x=0.02)
    factor = compare_by_bic(Fit(-2, 0), Fit(0, 1), observations=10_000).bayes_factor
    assert factor.value == pytest.approx(mean.bayes_factor("mu = 0").value, rel=1e-3)


@pytest.mark.parametrize(("fit", "n"), [(Fit(-5, -1), 9), (Fit(-5, 1), 0), (Fit(-5000, 1), 9)])
def test_nonsense_is_refused(fit, n):
    with pytest.raises(ModelError):
        compare_by_bic(fit, Fit(-5, 1), observations=n)
