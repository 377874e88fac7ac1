"""Metropolis chains on finitely many states, which are numbered from 0."""

from fractions import Fraction

import numpy as np
import sympy

from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.results.inputs import Table, Vector
from bayesdrill.solver.verified import Verified, agree, unchecked

MOST_STATES = 60


def neighbour_proposal(states: int) -> list[list[Fraction]]:
    """One step left or right, equally likely. A step off the grid is rejected, so it stays put."""
    targets = [(max(i - 1, 0), min(i + 1, states - 1)) for i in range(states)]
    return [[Fraction(pair.count(j), 2) for j in range(states)] for pair in targets]


def acceptance_probability(target: Vector, proposal: Table, start: int, end: int) -> Verified:
    """min(1, target ratio × reverse proposal / forward proposal). `target` need not sum to 1."""
    weights, moves = _chain(target, proposal)
    if not (0 <= start < len(moves) and 0 <= end < len(moves) and moves[start][end]):
        raise ModelError(f"State {end} is never proposed from state {start}. States count from 0.")
    return unchecked(_accepted(weights, moves, start, end), "formula")


def metropolis_matrix(target: Vector, proposal: Table) -> list[list[Verified]]:
    """The transition probabilities, with each rejection staying where it is.

    The second route uses no acceptance ratio. It gives each pair of states the greatest flow that
    both directions can carry, which is what detailed balance asks.
    """
    weights, moves = _chain(target, proposal)
    pi = inputs.floats(weights)[:, None]
    flows = pi * inputs.floats(moves)
    second = np.minimum(flows, flows.T) / pi
    second += np.diag(1 - second.sum(1))
    matrix = []
    for i, row in enumerate(moves):
        derived = [q and q * _accepted(weights, moves, i, j) for j, q in enumerate(row)]
        derived[i] += 1 - sum(derived)
        pairs = zip(derived, second[i], strict=True)
        matrix.append([agree("a transition", *pair, "linear-algebra", 1e-6) for pair in pairs])
    return matrix


def stationary_law(matrix: Table) -> list[Verified]:
    """Solved exactly. The second route takes the limit of the powers of the lazy chain."""
    rows = _stochastic("The transition matrix", matrix)
    solutions = (sympy.Matrix(rows).T - sympy.eye(len(rows))).nullspace()
    if len(solutions) != 1:
        raise ModelError("This chain has several closed classes, so no one law is stationary.")
    # Staying put half the time keeps the stationary law, and removes any periodicity.
    limit = (inputs.floats(rows) + np.eye(len(rows))) / 2
    for _ in range(200):
        limit = limit @ limit
        limit /= limit.sum(1, keepdims=True)
    pairs = zip(solutions[0] / sum(solutions[0]), limit[0], strict=True)
    return [agree("a stationary probability", *pair, "linear-algebra", 1e-20) for pair in pairs]


def _accepted(weights: list[Fraction], moves: list[list[Fraction]], i: int, j: int) -> Fraction:
    return min(Fraction(1), weights[j] / weights[i] * moves[j][i] / moves[i][j])


def _chain(target: Vector, proposal: Table) -> tuple[list[Fraction], list[list[Fraction]]]:
    moves = _stochastic("The proposal", proposal)
    return inputs.one_each("The target", target, len(moves)), moves


def _stochastic(name: str, matrix: Table) -> list[list[Fraction]]:
    if not 0 < len(matrix) <= MOST_STATES:
        raise ModelError(f"{name} needs 1 to {MOST_STATES} states.")
    return [inputs.probabilities(f"A row of {name.lower()}", row, len(matrix)) for row in matrix]
