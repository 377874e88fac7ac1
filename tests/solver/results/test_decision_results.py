"""Thresholds and the constant-risk prior, against figures worked by hand."""

from fractions import Fraction

import pytest

from bayesdrill.solver import ModelError
from bayesdrill.solver.results import decisions
from bayesdrill.solver.results.constant_risk import constant_risk_shape

LOSSES = [[0, 20], [100, 30]]


def test_expected_losses_and_risks():
    gains_and_ties = decisions.expected_losses([[-4, 0], [6, 0], [6, 0]], [0.5, 0.2, 0.3])
    assert [x.value for x in gains_and_ties] == [1, 0]
    risks = decisions.rule_risks(LOSSES, [[0.9, 0.1], [0.3, 0.7]])[0, 1]
    assert [x.value for x in risks] == [2, 51]


def test_the_actions_tie_at_the_threshold():
    assert decisions.break_even_probability([[0, 19], [1, 0]]).value == 0.95
    assert decisions.break_even_probability(LOSSES).as_fraction() == Fraction(2, 9)
    # Prior odds of 1 to 4 must rise to 2 to 7.
    assert decisions.break_even_bayes_factor(LOSSES, [0.8, 0.2]).as_fraction() == Fraction(8, 7)


@pytest.mark.parametrize(("trials", "shape"), [(1, 0.5), (16, 2), (100, 5), (90_000, 150)])
def test_the_constant_risk_prior(trials, shape):
    assert constant_risk_shape(trials).value == shape


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: decisions.break_even_probability([[0, 1], [0, 1]]), "needs two actions"),
        (lambda: decisions.break_even_probability([[0, 1, 2], [2, 1, 0]]), "needs two actions"),
        (lambda: decisions.break_even_probability([[0, 1]]), "needs 2 rows"),
        (lambda: decisions.break_even_bayes_factor(LOSSES, [1, 0]), "must be positive"),
        (lambda: constant_risk_shape(0), "whole number"),
        (lambda: constant_risk_shape(2.5), "whole number"),
    ],
)
def test_nonsense_is_refused(call, message):
    with pytest.raises(ModelError, match=message):
        call()
