"""Decisions from a loss table.

`losses[state][action]` is the loss, and `likelihoods[state][outcome]` the probability of an
outcome. States, actions and outcomes are numbered from 0. A rule is a tuple with the action for
each outcome. Where several tie, all are returned.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import TypeVar

import numpy as np
import scipy

from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.numeric.search import root
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.results.inputs import Table, Vector
from bayesdrill.solver.verified import Verified, agree, unchecked

T = TypeVar("T")
Rule = tuple[int, ...]

MOST_RULES = 4096


def expected_losses(losses: Table, probabilities: Vector) -> list[Verified]:
    """The expected loss of each action."""
    return [unchecked(loss, "formula") for loss in _expected_losses(losses, probabilities)]


def bayes_actions(losses: Table, probabilities: Vector) -> list[int]:
    return _least(dict(enumerate(_expected_losses(losses, probabilities))))


def minimax_actions(losses: Table) -> list[int]:
    """The actions whose maximum loss is least, without randomising."""
    return _least(dict(enumerate(map(max, zip(*inputs.table("losses", losses), strict=True)))))


def rule_risks(losses: Table, likelihoods: Table) -> dict[Rule, list[Verified]]:
    """Every rule's risk in each state."""
    risks = _risks(losses, likelihoods)
    return {rule: [unchecked(x, "formula") for x in row] for rule, row in risks.items()}


def admissible_rules(losses: Table, likelihoods: Table) -> list[Rule]:
    """The rules that no other non-randomised rule dominates."""
    risks = _risks(losses, likelihoods)
    frontier: list[tuple[Fraction, ...]] = []
    # In sorted order, only an earlier risk can dominate a later one.
    for risk in sorted(set(risks.values())):
        if not any(all(a <= b for a, b in zip(x, risk, strict=True)) for x in frontier):
            frontier.append(risk)
    return [rule for rule, risk in risks.items() if risk in frontier]


def minimax_rules(losses: Table, likelihoods: Table) -> list[Rule]:
    """The non-randomised rules whose maximum risk is least."""
    return _least({rule: max(risk) for rule, risk in _risks(losses, likelihoods).items()})


@inherits_checks
def minimax_risk(losses: Table, likelihoods: Table | None = None) -> Verified:
    """The least maximum risk, when randomised rules are allowed.

    The second route lists no rules. It finds the least favourable prior, whose Bayes risk is the
    same number.
    """
    likelihoods = likelihoods or [[1]] * len(losses)
    derived = _game(inputs.floats(list(_risks(losses, likelihoods).values())))
    second = _greatest_bayes_risk(losses, likelihoods)
    return agree("the minimax risk", derived, second, "minimisation", _size(losses))


def bayes_rules(losses: Table, likelihoods: Table, prior: Vector) -> list[Rule]:
    return _least(_bayes_risks(losses, likelihoods, prior))


@inherits_checks
def bayes_risk(losses: Table, likelihoods: Table, prior: Vector) -> Verified:
    """The least average risk among all rules. The second route acts on each posterior instead."""
    derived = min(_bayes_risks(losses, likelihoods, prior).values())
    second = _loss_after_sampling(losses, likelihoods, prior)
    return agree("the Bayes risk", derived, second, "enumeration", _size(losses))


@inherits_checks
def value_of_perfect_information(losses: Table, prior: Vector) -> Verified:
    """What knowing the state would save. The second route finds the least expected regret."""
    rows = inputs.table("losses", losses)
    weights = inputs.probabilities("The prior", prior, len(rows))
    informed = sum(weight * min(row) for weight, row in zip(weights, rows, strict=True))
    regrets = inputs.floats(rows) - inputs.floats(rows).min(1, keepdims=True)
    derived, second = (
        min(_expected_losses(losses, prior)) - informed,
        inputs.floats(weights) @ regrets,
    )
    return agree("the value of information", derived, second.min(), "enumeration", _size(losses))


@inherits_checks
def value_of_sample_information(losses: Table, likelihoods: Table, prior: Vector) -> Verified:
    """What seeing the outcome saves on average, before its cost."""
    derived = min(_expected_losses(losses, prior)) - min(
        _bayes_risks(losses, likelihoods, prior).values()
    )
    before = _loss_after_sampling(losses, [[1]] * len(losses), prior)
    second = before - _loss_after_sampling(losses, likelihoods, prior)
    return agree("the value of information", derived, second, "enumeration", _size(losses))


@inherits_checks
def break_even_probability(losses: Table) -> Verified:
    """With two states and two actions, the probability of state 1 above which action 1 is better.

    The second route searches for the point at which the two expected losses cross.
    """
    false_alarm, miss = _error_costs(losses)
    derived = false_alarm / (false_alarm + miss)
    return agree("the threshold", derived, _crossing(losses, [1, 1]), "minimisation")


@inherits_checks
def break_even_bayes_factor(losses: Table, prior: Vector) -> Verified:
    """The Bayes factor for state 1 above which action 1 is better. It is checked likewise."""
    false_alarm, miss = _error_costs(losses)
    null, other = (
        inputs.positive("A prior probability", weight)
        for weight in inputs.probabilities("The prior", prior, 2)
    )
    share = _crossing(losses, prior)
    derived = false_alarm * null / (miss * other)
    return agree("the threshold", derived, share / (1 - share), "minimisation")


def _error_costs(losses: Table) -> tuple[Fraction, Fraction]:
    """What the wrong action adds to the loss, in each state."""
    rows = inputs.table("losses", losses, 2)
    if len(rows[0]) != 2 or rows[0][1] <= rows[0][0] or rows[1][0] <= rows[1][1]:
        raise ModelError(
            "A threshold needs two actions. Action 0 must have the smaller loss in state 0, "
            "and action 1 must have the smaller loss in state 1."
        )
    return rows[0][1] - rows[0][0], rows[1][0] - rows[1][1]


def _crossing(losses: Table, prior: Vector) -> float:
    """The p at which the actions tie, when the states have the likelihoods 1 - p and p."""
    rows = inputs.floats(inputs.table("losses", losses))
    weights = inputs.floats(inputs.vector("prior", prior))

    def gap(p: float) -> float:
        first, second = (weights * [1 - p, p]) @ rows
        return float(first - second)

    return root(gap, 0, 1, within=1e-300)


def _expected_losses(losses: Table, probabilities: Vector) -> list[Fraction]:
    rows = inputs.table("losses", losses)
    weights = inputs.probabilities("The list of probabilities", probabilities, len(rows))
    return [_average(column, weights) for column in zip(*rows, strict=True)]


def _risks(losses: Table, likelihoods: Table) -> dict[Rule, tuple[Fraction, ...]]:
    rows = inputs.table("losses", losses)
    chances = inputs.table("likelihoods", likelihoods, len(rows))
    for row in chances:
        inputs.probabilities("A row of likelihoods", row, len(row))
    if len(rows[0]) ** len(chances[0]) > MOST_RULES:
        raise ModelError(f"There are more than {MOST_RULES} rules to go through.")
    return {
        rule: tuple(
            _average([row[a] for a in rule], p) for row, p in zip(rows, chances, strict=True)
        )
        for rule in product(range(len(rows[0])), repeat=len(chances[0]))
    }


def _bayes_risks(losses: Table, likelihoods: Table, prior: Vector) -> dict[Rule, Fraction]:
    weights = inputs.probabilities("The prior", prior, len(losses))
    return {rule: _average(risk, weights) for rule, risk in _risks(losses, likelihoods).items()}


def _loss_after_sampling(losses: Table, likelihoods: Table, prior: Vector) -> float:
    weights = inputs.floats(inputs.vector("prior", prior))
    joint = weights[:, None] * inputs.floats(inputs.table("likelihoods", likelihoods))
    return float((joint.T @ inputs.floats(inputs.table("losses", losses))).min(1).sum())


def _greatest_bayes_risk(losses: Table, likelihoods: Table) -> float:
    """The maximum Bayes risk over all priors, by a linear programme in the prior and outcomes."""
    costs = inputs.floats(inputs.table("losses", losses))
    chances = inputs.floats(inputs.table("likelihoods", likelihoods))
    states, outcomes = chances.shape
    # No action may cost less, after an outcome, than that outcome's share.
    limits = [
        np.append(-chance * cost, share)
        for chance, share in zip(chances.T, np.eye(outcomes), strict=True)
        for cost in costs.T
    ]
    is_prior = np.append(np.ones(states), np.zeros(outcomes))
    best = scipy.optimize.linprog(
        is_prior - 1,
        A_ub=np.array(limits),
        b_ub=np.zeros(len(limits)),
        A_eq=[is_prior],
        b_eq=[1],
        bounds=[(0, None)] * states + [(None, None)] * outcomes,
    )
    return -float(best.fun or 0)


def _game(costs: np.typing.NDArray[np.float64]) -> float:
    """The least maximum cost over mixtures of the rows."""
    rows, columns = costs.shape
    return float(
        scipy.optimize.linprog(
            np.append(np.zeros(rows), 1),
            A_ub=np.column_stack([costs.T, -np.ones(columns)]),
            b_ub=np.zeros(columns),
            A_eq=[np.append(np.ones(rows), 0)],
            b_eq=[1],
            bounds=[(0, None)] * rows + [(None, None)],
        ).fun
        or 0
    )


def _average(values: Sequence[Fraction], weights: Sequence[Fraction]) -> Fraction:
    """A weighted mean, over one denominator for speed, since a table of rules needs hundreds."""
    top, bottom = 0, 1
    for x, weight in zip(values, weights, strict=True):
        (a, b), (c, d) = x.as_integer_ratio(), weight.as_integer_ratio()
        top, bottom = top * b * d + a * c * bottom, bottom * b * d
    return Fraction(top, bottom)


def _least(scores: Mapping[T, Fraction]) -> list[T]:
    best = min(scores.values())
    return [name for name, score in scores.items() if score == best]


def _size(losses: Table) -> float:
    return float(np.abs(inputs.floats(inputs.table("losses", losses))).max())
