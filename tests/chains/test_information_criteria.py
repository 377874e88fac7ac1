import numpy as np
import pytest
from scipy import stats

from bayesdrill import mcmc
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results.information_criteria import dic, elpd_difference, waic

LIKELIHOODS = [[0.1, 0.2, 0.4], [0.25, 0.25, 0.25], [1.5, 0.3, 0.6]]


def test_dic_of_a_normal_mean_under_a_flat_prior_is_aic():
    y = np.array([4.1, 5.2, 4.7, 3.9])

    def deviance(mu):
        return -2 * stats.norm.logpdf(y, mu).sum()

    found = dic(stats.norm(y.mean(), 0.5).expect(deviance), float(deviance(y.mean())))
    assert found.penalty.value == pytest.approx(1)
    assert found.value.value == pytest.approx(deviance(y.mean()) + 2)
    assert found.value.check.method == "formula"


def test_waic_matches_the_runner_and_a_worked_case():
    found, runner = waic(LIKELIHOODS), mcmc.waic(np.log(LIKELIHOODS).T[None])
    assert [found.value.value, found.penalty.value] == pytest.approx([runner.value, runner.penalty])
    assert found.lppd.value == pytest.approx(np.log(0.7 / 3 * 0.25 * 0.8))
    assert waic(LIKELIHOODS[:2]).penalty.value == pytest.approx(np.log(2) ** 2)


def test_a_lead_over_its_standard_error_is_the_paired_t_statistic():
    one, other = [-1.2, -0.8, -2.5, -1.1], [-1.6, -0.7, -3.4, -1.3]
    lead, error = elpd_difference(one, other)
    assert lead.value == 1.4
    assert lead.value / error.value == pytest.approx(stats.ttest_rel(one, other).statistic)
    assert [x.value for x in elpd_difference(one, one)] == [0, 0]


@pytest.mark.parametrize(
    "call",
    [
        lambda: waic([[0.1], [0.2]]),
        lambda: waic([[0.1, 0]]),
        lambda: elpd_difference([1], [2]),
        lambda: elpd_difference([1, 2], [2, 3, 4]),
    ],
)
def test_nonsense_is_refused(call):
    with pytest.raises(ModelError):
        call()
