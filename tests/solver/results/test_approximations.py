"""Normal approximations at the mode, against standard errors worked by hand."""

import pytest
from scipy import stats

from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results.approximations import normal_for_beta, normal_for_gamma


@pytest.mark.parametrize(("x", "n", "error"), [(20, 100, 0.04), (200, 400, 0.025), (90, 100, 0.03)])
def test_a_flat_prior_gives_the_wald_estimate_and_error(x: int, n: int, error: float) -> None:
    mode, sd = normal_for_beta(x + 1, n - x + 1)
    assert (mode.value, sd.value) == pytest.approx((x / n, error))
    assert sd.check.method == "minimisation"


def test_a_flat_prior_gives_a_poisson_mean_its_standard_error() -> None:
    mode, sd = normal_for_gamma(101, 25)  # 100 insects in 25 traps
    assert (mode.value, sd.value) == pytest.approx((4, 0.4))


def test_it_approaches_the_true_sd_in_a_large_sample() -> None:
    assert normal_for_beta(3e5, 7e5).sd.value == pytest.approx(stats.beta(3e5, 7e5).std(), 1e-5)
    assert normal_for_gamma(1e6, 50).sd.value == pytest.approx(stats.gamma(1e6).std() / 50, 1e-5)


@pytest.mark.parametrize(("a", "b"), [(1, 5), (5, 0.5), (0.5, 0.5)])
def test_a_beta_with_no_inner_peak_is_refused(a: float, b: float) -> None:
    with pytest.raises(ModelError, match="exceed 1"):
        normal_for_beta(a, b)


@pytest.mark.parametrize(("shape", "rate"), [(1, 2), (3, 0)])
def test_a_gamma_with_no_inner_peak_is_refused(shape: float, rate: float) -> None:
    with pytest.raises(ModelError):
        normal_for_gamma(shape, rate)
