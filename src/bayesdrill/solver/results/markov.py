"""Metropolis moves, and chains on finitely many states, which are numbered from 0."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from statistics import mean

import numpy as np
import scipy
import sympy

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.results.inputs import Table, Vector
from bayesdrill.solver.verified import Verified, agree

MOST_STATES = 60


@dataclass(frozen=True)
class Walk:
    """The state after each step, and the mean of those states."""

    states: list[Verified]
    mean: Verified


def neighbour_proposal(states: int) -> list[list[Fraction]]:
    """One step left or right, equally likely. A step off the grid is rejected, so it stays put."""
    targets = [(max(i - 1, 0), min(i + 1, states - 1)) for i in range(states)]
    return [[Fraction(pair.count(j), 2) for j in range(states)] for pair in targets]


@inherits_checks
def acceptance_probability(target: Vector, proposal: Table, start: int, end: int) -> Verified:
    """min(1, target ratio × reverse proposal / forward proposal). `target` need not sum to 1."""
    weights, moves = _chain(target, proposal)
    if not (0 <= start < len(moves) and 0 <= end < len(moves) and moves[start][end]):
        raise ModelError(f"State {end} is never proposed from state {start}. States count from 0.")
    derived = _accepted(weights, moves, start, end)
    second = _balanced_chance(weights, moves, start, end)
    return agree("an acceptance", derived, second, "minimisation", 10)


@inherits_checks
def move_acceptance(
    here: Numeric, there: Numeric, *, forward: Numeric = 1, reverse: Numeric = 1
) -> Verified:
    """One move's acceptance probability, from two target densities and two proposal densities.

    The second route finds the greatest chances of a move and its reverse that keep detailed
    balance, as a linear programme.
    """
    here, forward = inputs.positive("The current height", here), inputs.positive("forward", forward)
    there, reverse = as_fraction(there), as_fraction(reverse)
    if min(there, reverse) < 0:
        raise ModelError("A density cannot be negative.")
    derived = min(Fraction(1), there / here * reverse / forward)
    second = _balanced_chance([here, there], [[0, forward], [reverse, 0]], 0, 1)
    return agree("an acceptance", derived, second, "minimisation", 10)


@inherits_checks
def metropolis_walk(
    density: Callable[[Fraction], Numeric], start: Numeric, jumps: Vector, uniforms: Vector
) -> Walk:
    """A symmetric random walk, which takes each jump if its uniform is below the density ratio.

    `density` must be 0 outside the support. The second route makes a walk of its own, and takes
    its chances from detailed balance, as `move_acceptance` does.
    """
    steps, levels = inputs.vector("jumps", jumps), inputs.vector("uniforms", uniforms)
    if len(steps) != len(levels) or not all(0 < u < 1 for u in levels):
        raise ModelError("Each jump needs one uniform random number, between 0 and 1.")
    here, states = as_fraction(start), []
    for jump, u in zip(steps, levels, strict=True):
        height = inputs.positive("The density at the start", density(here))
        other = as_fraction(density(here + jump))
        if u * height == other:
            raise ModelError(
                "A uniform random number equals its acceptance ratio, and books differ on whether "
                "that move is accepted. Change the number."
            )
        if u < other / height:
            here += jump
        states.append(here)
    second, size = _balanced_walk(density, start, steps, levels), float(max(map(abs, steps)))
    return Walk(
        [agree("a state", x, y, "minimisation", size) for x, y in zip(states, second, strict=True)],
        agree("the mean state", mean(states), second.mean(), "minimisation", size),
    )


@inherits_checks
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


@inherits_checks
def stationary_law(matrix: Table) -> list[Verified]:
    """The stationary distribution, solved exactly and checked by powers of the lazy chain."""
    rows = _stochastic("The transition matrix", matrix)
    solutions = (sympy.Matrix(rows).T - sympy.eye(len(rows))).nullspace()
    if len(solutions) != 1:
        raise ModelError(
            "This chain has several closed classes, so its stationary distribution is not unique."
        )
    pairs = zip(solutions[0] / sum(solutions[0]), _lazy_limit(rows)[0], strict=True)
    return [agree("a stationary probability", *pair, "linear-algebra", 1e-20) for pair in pairs]


@inherits_checks
def long_run_shares(matrix: Table, start: int) -> list[Verified]:
    """The long-run proportion of time in each state, from a recurrent starting state.

    It is the stationary law of the start's class. The second route takes powers of the whole chain.
    """
    rows = _stochastic("The transition matrix", matrix)
    members = _closed_class(rows, start)
    law = stationary_law([[rows[i][j] for j in members] for i in members])
    shares = {state: share.as_fraction() for state, share in zip(members, law, strict=True)}
    return [
        agree("a long-run share", shares.get(state, Fraction(0)), second, "linear-algebra", 1e-20)
        for state, second in enumerate(_lazy_limit(rows)[start])
    ]


@inherits_checks
def period(matrix: Table, state: int) -> Verified:
    """The greatest common divisor of the return times, for a state that is sure to recur.

    The second route counts the eigenvalues of its class that lie on the unit circle.
    """
    rows = _stochastic("The transition matrix", matrix)
    members, depth = _closed_class(rows, state), _distances(rows, state)
    derived = math.gcd(*(depth[i] + 1 - depth[j] for i in members for j in members if rows[i][j]))
    # Only the possible moves matter, and equal chances keep a rare one from being rounded away.
    possible = np.array(rows) > 0
    reached = np.linalg.matrix_power(possible | np.eye(len(rows), dtype=bool), len(rows))[state]
    within = possible[np.ix_(reached, reached)]
    sizes = np.abs(np.linalg.eigvals(within / within.sum(1, keepdims=True)))
    return agree("the period", Fraction(derived), int((sizes > 1 - 1e-9).sum()), "linear-algebra")


def _balanced_chance(target: Vector, proposal: Table, start: int, end: int) -> float:
    """The greatest chance of accepting a move that keeps detailed balance with its reverse."""
    out, back = (
        as_fraction(target[i]) * as_fraction(proposal[i][j])
        for i, j in ((start, end), (end, start))
    )
    balance = [float(out / (out + back)), -float(back / (out + back))]
    chances = scipy.optimize.linprog([-1, -1], A_eq=[balance], b_eq=[0], bounds=(0, 1)).x
    return float(np.asarray(chances)[0])


def _balanced_walk(
    density: Callable[[Fraction], Numeric],
    start: Numeric,
    jumps: list[Fraction],
    uniforms: list[Fraction],
) -> Array:
    path = [as_fraction(start)]
    for jump, uniform in zip(jumps, uniforms, strict=True):
        stay, go = path[-1], path[-1] + jump
        chance = _balanced_chance([density(stay), density(go)], [[0, 1], [1, 0]], 0, 1)
        path.append(go if uniform < chance else stay)
    return inputs.floats(path[1:])


def _lazy_limit(rows: list[list[Fraction]]) -> Array:
    """The limit of the chain that stays put half the time, which has no periodicity."""
    limit: Array = (inputs.floats(rows) + np.eye(len(rows))) / 2
    for _ in range(200):
        before, limit = limit, limit @ limit
        limit /= limit.sum(1, keepdims=True)
        if (np.abs(limit - before) <= 1e-14 * limit).all():
            break
    return limit


def _distances(rows: list[list[Fraction]], start: int) -> dict[int, int]:
    """The fewest steps to each state that can be reached."""
    depth, queue = {start: 0}, [start]
    for i in queue:
        found = [j for j, chance in enumerate(rows[i]) if chance and j not in depth]
        depth |= dict.fromkeys(found, depth[i] + 1)
        queue += found
    return depth


def _closed_class(rows: list[list[Fraction]], state: int) -> list[int]:
    if not 0 <= state < len(rows):
        raise ModelError(f"There is no state {state}. States count from 0.")
    members = sorted(_distances(rows, state))
    if any(state not in _distances(rows, other) for other in members):
        raise ModelError(f"The chain can leave state {state} and never return.")
    return members


def _accepted(weights: list[Fraction], moves: list[list[Fraction]], i: int, j: int) -> Fraction:
    return min(Fraction(1), weights[j] / weights[i] * moves[j][i] / moves[i][j])


def _chain(target: Vector, proposal: Table) -> tuple[list[Fraction], list[list[Fraction]]]:
    moves = _stochastic("The proposal", proposal)
    return inputs.one_each("The target", target, len(moves)), moves


def _stochastic(name: str, matrix: Table) -> list[list[Fraction]]:
    if not 0 < len(matrix) <= MOST_STATES:
        raise ModelError(f"{name} needs 1 to {MOST_STATES} states.")
    return [inputs.probabilities(f"A row of {name.lower()}", row, len(matrix)) for row in matrix]
