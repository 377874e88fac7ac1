"""DIC, WAIC and paired comparisons of predictive scores, from figures short enough to print."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import sympy

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.results.inputs import Table, Vector
from bayesdrill.solver.verified import Verified, agree, unchecked

_MOST_ASSIGNMENTS = 100_000


@dataclass(frozen=True)
class Criterion:
    value: Verified
    """On the deviance scale, where smaller is better."""
    penalty: Verified
    """The effective number of parameters."""


@dataclass(frozen=True)
class Waic(Criterion):
    lppd: Verified


def dic(mean_deviance: Numeric, deviance_at_mean: Numeric) -> Criterion:
    """The mean deviance plus pD, which is that less the deviance at the posterior mean."""
    mean = as_fraction(mean_deviance)
    penalty = mean - as_fraction(deviance_at_mean)
    return Criterion(unchecked(mean + penalty, "formula"), unchecked(penalty, "formula"))


def waic(likelihoods: Table) -> Waic:
    """From `likelihoods[observation][draw]`, which are not logs. Variances divide by draws - 1.

    The second route takes no mean or variance of a row. It averages the joint likelihood over
    every way of giving each observation a draw, and finds the penalty from every pair of draws.
    """
    rows = [
        [inputs.positive("A likelihood", x) for x in row]
        for row in inputs.table("likelihoods", likelihoods)
    ]
    draws = len(rows[0])
    if draws < 2 or draws ** len(rows) > _MOST_ASSIGNMENTS:
        raise ModelError("This needs two or more draws, and a small table. For a run, use mcmc.")
    logs = np.log(inputs.floats(rows))
    lppd = sum(math.log(sum(row) / draws) for row in rows)
    penalty = float(logs.var(axis=1, ddof=1).sum())

    joint = [math.prod(one) for one in product(*rows)]
    second_lppd = math.log(sum(joint) / len(joint))
    squares = (math.log(a / b) ** 2 for row in rows for a, b in combinations(row, 2))
    second_penalty = sum(squares) / (draws * (draws - 1))
    return Waic(
        agree("WAIC", 2 * (penalty - lppd), 2 * (second_penalty - second_lppd), "enumeration", 1),
        agree("the penalty", penalty, second_penalty, "enumeration", 1),
        agree("lppd", lppd, second_lppd, "enumeration", 1),
    )


def elpd_difference(one: Vector, other: Vector) -> tuple[Verified, Verified]:
    """The first model's lead in total pointwise score, and the standard error of that lead.

    That is sqrt(n v), with v the variance (divisor n - 1) of the pointwise differences. The second
    route fits all the scores by least squares, with effects for the observations and the model.
    """
    first, second = inputs.table("The scores", [inputs.vector("The scores", one, 2), other])
    n, gaps = len(first), [a - b for a, b in zip(first, second, strict=True)]
    lead = sum(gaps, Fraction(0))
    variance = sum((gap - lead / n) ** 2 for gap in gaps) / (n - 1)

    design = np.column_stack([np.repeat([1 / n, 0], n), np.vstack([np.eye(n)] * 2)])
    scores, inverse = inputs.floats(first + second), np.linalg.pinv(design)
    residuals = scores - design @ inverse @ scores
    error = np.linalg.norm(residuals) * np.linalg.norm(inverse[0]) / math.sqrt(n - 1)
    size = float(np.abs(scores).sum())
    return (
        agree("a difference", lead, inverse[0] @ scores, "linear-algebra", size),
        agree("its standard error", sympy.sqrt(n * variance), error, "linear-algebra", size),
    )
