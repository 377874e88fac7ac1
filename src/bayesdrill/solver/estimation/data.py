"""Refusing data that no value of the parameters could give."""

from collections.abc import Collection
from fractions import Fraction

from bayesdrill.notation.decimals import brief
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.families import COUNT, INTEGER
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.statements import SampleSummary
from bayesdrill.notation.tree import names_in
from bayesdrill.solver.problem import ImpossibleError, ModelError, Observed, Problem
from bayesdrill.solver.supports import Values, within
from bayesdrill.solver.validation import MEAN_SUFFICES, check_summary, check_tallies


def has_sufficient_mean(item: Observed) -> bool:
    """Whether the mean is sufficient for some parameter of the item's family."""
    return item.law.family in MEAN_SUFFICES and not item.law.is_truncated


def check_observations(
    problem: Problem, parameters: Collection[str], point: Values, needs_likelihood: bool
) -> None:
    for item in problem.data:
        law = item.law
        if not law.is_discrete and any(one.atoms for one in law.leaves()):
            raise ModelError(
                f"{item.name} is observed, so its distribution cannot mix point masses with a "
                "density."
            )
        if isinstance(item.data, SampleSummary):
            if needs_likelihood or has_sufficient_mean(item):
                check_summary(item, item.data, parameters if needs_likelihood else (), point)
            continue
        values = [evaluate(node, point) for node in item.data.values]
        if law.vector:
            check_tallies(item.name, values, len(law.vector), evaluate(law.arguments[0][1], point))
            continue
        for x in (x for x in values if not _may_occur(law, x)):
            raise ImpossibleError(
                f"The data are impossible: {item.name} ~ {law.family} cannot be {brief(x)}."
            )


def _may_occur(law: DistributionSpec, x: Fraction) -> bool:
    """Whether a value is inside those ends of the support that hold no parameter."""
    if law.counts and not (INTEGER if law.takes_any_integer else COUNT).holds(x):
        return False
    if law.atoms:
        return any(names_in(value) or evaluate(value) == x for value, _ in law.atoms)
    for ends in (law.natural_ends, (law.lower, law.upper)):
        low, high = (evaluate(end) if end and not names_in(end) else None for end in ends)
        if not within(x, (low, high)):
            return False
    return True
