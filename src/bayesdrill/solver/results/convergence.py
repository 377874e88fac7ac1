"""Convergence diagnostics from printed summaries of chains, and the size of a thinned run."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from statistics import mean, variance

import sympy

from bayesdrill.chains.statistics import geweke_difference, squared_scale_reduction
from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.results.inputs import Vector
from bayesdrill.solver.verified import Verified, agree, unchecked, unchecked_root

MOST_ITERATIONS = 1_000_000


@dataclass(frozen=True)
class ScaleReduction:
    """W, B and R-hat. B/n is the sample variance of the chains' means."""

    within: Verified
    between: Verified
    rhat: Verified


@dataclass(frozen=True)
class Geweke:
    """The standard error of the early mean minus the late one, and that difference over it."""

    standard_error: Verified
    score: Verified


def scale_reduction(means: Vector, variances: Vector, *, draws: int) -> ScaleReduction:
    """R-hat without splitting, sqrt(((n - 1)/n W + B/n) / W), for chains of n draws.

    The variances have the divisor n - 1.
    """
    centres = inputs.vector("The list of means", means, 2)
    spreads = inputs.one_each("The variances", variances, len(centres))
    if draws < 2:
        raise ModelError("Each chain needs at least 2 draws.")
    within, between = mean(spreads), draws * variance(centres)
    squared = squared_scale_reduction(within, between, draws)
    return ScaleReduction(
        unchecked(within, "formula"), unchecked(between, "formula"), unchecked_root(squared)
    )


def geweke_score(means: Vector, sds: Vector, effective_sizes: Vector) -> Geweke:
    """Geweke's z-score. Each list gives the early part and then the independent late part."""
    centres = inputs.vector("The list of means", means)
    if len(centres) != 2:
        raise ModelError("Give two means: the early part's, and the late part's.")
    spreads = inputs.one_each("The standard deviations", sds, 2)
    sizes = inputs.one_each("The effective sizes", effective_sizes, 2)
    difference, squared_error = geweke_difference(centres, [sd**2 for sd in spreads], sizes)
    error = sympy.sqrt(sympy.Rational(squared_error))
    score = sympy.Rational(difference) / error
    return Geweke(unchecked(error, "formula"), unchecked(score, "formula"))


def draws_kept(*, chains: int, iterations: int, warmup: int, thin: int = 1) -> Verified:
    """The number of draws kept after warm-up and thinning. `iterations` includes the warm-up."""
    _check_run(chains, warmup, thin)
    _check_length(iterations)
    if iterations < warmup:
        raise ModelError("The iterations include the warm-up, so there must be at least that many.")
    second = sum(chains for k in range(warmup + 1, iterations + 1) if (k - warmup) % thin == 0)
    derived = Fraction(chains * ((iterations - warmup) // thin))
    return agree("the draws kept", derived, second, "enumeration")


@inherits_checks
def iterations_needed(draws: int, *, chains: int, warmup: int, thin: int = 1) -> Verified:
    """The least length of each chain, with its warm-up, that keeps this many draws in all."""
    _check_run(chains, warmup, thin)
    derived = warmup + thin * math.ceil(inputs.positive("draws", draws) / chains)
    _check_length(derived)
    saves = zip(count(warmup + thin, thin), count(chains, chains))
    second = next(iteration for iteration, kept in saves if kept >= draws)
    return agree("the iterations needed", Fraction(derived), second, "enumeration")


def _check_run(chains: int, warmup: int, thin: int) -> None:
    if min(chains, thin, warmup + 1) < 1:
        raise ModelError("chains and thin must be at least 1, and warmup at least 0.")


def _check_length(iterations: int) -> None:
    if iterations > MOST_ITERATIONS:
        raise ModelError(f"A run of over {MOST_ITERATIONS} iterations is too long to check.")
