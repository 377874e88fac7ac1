"""DIC, WAIC and paired comparisons of predictive scores, from figures short enough to print."""

from dataclasses import dataclass
from fractions import Fraction
from statistics import variance

import numpy as np

from bayesdrill.chains import criteria
from bayesdrill.chains.statistics import dic_and_penalty
from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.results.inputs import Table, Vector
from bayesdrill.solver.verified import Verified, unchecked, unchecked_root


@dataclass(frozen=True)
class InformationCriterion:
    value: Verified
    """The criterion on the deviance scale, where smaller is better."""
    penalty: Verified
    """The effective number of parameters."""


@dataclass(frozen=True)
class Waic(InformationCriterion):
    lppd: Verified


def dic(mean_deviance: Numeric, deviance_at_mean: Numeric) -> InformationCriterion:
    """DIC: the mean deviance plus pD, which is that mean minus the deviance at the mean."""
    value, penalty = dic_and_penalty(as_fraction(mean_deviance), as_fraction(deviance_at_mean))
    return InformationCriterion(unchecked(value, "formula"), unchecked(penalty, "formula"))


def waic(likelihoods: Table) -> Waic:
    """WAIC from `likelihoods[observation][draw]`, not their logs. Variances divide by S - 1."""
    rows = [
        [inputs.positive("A likelihood", x) for x in row]
        for row in inputs.table("likelihoods", likelihoods)
    ]
    if len(rows[0]) < 2:
        raise ModelError("WAIC needs two or more draws.")
    one_chain = np.log(inputs.floats(rows)).T[np.newaxis]
    found = criteria.waic(one_chain)
    lppd = found.penalty - found.value / 2
    return Waic(*(unchecked(x, "formula") for x in (found.value, found.penalty, lppd)))


def elpd_difference(one: Vector, other: Vector) -> tuple[Verified, Verified]:
    """The first model's lead in total pointwise score, and the standard error of that lead.

    That is sqrt(n v), with v the variance (divisor n - 1) of the pointwise differences.
    """
    first, second = inputs.table(
        "The table of scores", [inputs.vector("Each list of scores", one, 2), other]
    )
    gaps = [a - b for a, b in zip(first, second, strict=True)]
    return unchecked(sum(gaps, Fraction(0)), "formula"), unchecked_root(len(gaps) * variance(gaps))
