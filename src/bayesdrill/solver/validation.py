"""Refusing a problem that makes no sense, with the reason, before either route starts."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from bayesdrill.notation.decimals import brief
from bayesdrill.notation.exact import OutOfRangeError, evaluate
from bayesdrill.notation.families import COUNT, FAMILIES, INTEGER, NON_NEGATIVE
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.statements import SampleSummary
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Constant, names_in
from bayesdrill.solver.problem import ImpossibleError, ModelError, Observed, Problem
from bayesdrill.solver.supports import (
    Span,
    Values,
    allows,
    ordinary_point,
    overlap,
    points_in,
    span_of,
    trial_points,
    within,
)

# For each family, the parameters for which the sample mean is sufficient.
MEAN_SUFFICES = {
    "Bernoulli": {"p"},
    "Binomial": {"p"},
    "Poisson": {"mean"},
    "Geometric": {"p"},
    "NegativeBinomial": {"p"},
    "Normal": {"mean"},
    "Gamma": {"rate", "scale"},
    "Exponential": {"rate", "mean"},
}
_ZERO, _ONE = Fraction(0), Fraction(1)
_USUAL_SPANS: list[Span] = [(None, None), (_ZERO, None), (-_ONE, _ONE), (_ZERO, _ONE)]
# A posterior is printed to twelve figures, and must serve as the next prior.
_ROUNDING = Fraction(1, 10**10)


def validate(problem: Problem, free: Values) -> None:
    """Raises ModelError unless every law is valid at trial values across the unknowns' priors."""
    for name, law in problem.laws:
        if law.names.isdisjoint(problem.unknowns):
            _check_law(name, law, free, {})
    point = ordinary_point(problem.unknowns, free)
    for name in problem.parameters:
        for x in trial_points(problem.unknowns[name], point):
            with suppress(OutOfRangeError):
                _check_dependants(
                    problem, ordinary_point(problem.unknowns, {**free, name: x}), name
                )
    for item in problem.observed:
        _check_data(item, problem, point)


def with_natural_bounds(problem: Problem, free: Values) -> Problem:
    """The problem with flat and Jeffreys priors cut to the widest usual range that is valid."""
    open_ended = [n for n, law in problem.unknowns.items() if law.family in ("Flat", "Jeffreys")]
    for name in open_ended:
        law = problem.unknowns[name]
        stated = span_of(law, ordinary_point(problem.unknowns, free))
        # Others yet to be cut stand at a value that suits every usual range.
        others = {other: Fraction(2, 5) for other in open_ended[open_ended.index(name) + 1 :]}
        for usual in _USUAL_SPANS:
            low, high = overlap(stated, usual)
            if _makes_sense(problem, name, points_in((low, high)), {**free, **others}):
                lower = law.lower if low == stated[0] or low is None else Constant(low)
                upper = law.upper if high == stated[1] or high is None else Constant(high)
                cut = replace(law, lower=lower, upper=upper)
                problem = replace(problem, unknowns={**problem.unknowns, name: cut})
                break
    return problem


def _makes_sense(problem: Problem, name: str, points: Sequence[Fraction], fixed: Values) -> bool:
    try:
        for x in points:
            _check_dependants(problem, ordinary_point(problem.unknowns, {**fixed, name: x}), name)
    except (ModelError, NotationError):
        return False
    return True


def _check_dependants(problem: Problem, values: Values, moved: str) -> None:
    for name, law in problem.laws:
        if moved in law.names:
            # Data rule out the values of an unknown end that would leave no room for them.
            _check_law(name, law, values, {moved: values[moved]}, bool(problem.data))


def _check_law(
    name: str, law: DistributionSpec, values: Values, trial: Values, may_close: bool = False
) -> None:
    try:
        fault = next(_faults(law, values, may_close), None)
    except OutOfRangeError:
        if not trial:
            raise
        return
    except NotationError as error:
        fault = f"a parameter cannot be worked out. {error.reason.rstrip('.')}"
    if fault:
        where = "".join(
            f" That is at {other} = {brief(x)}, which its prior allows."
            for other, x in trial.items()
        )
        remedy = ""
        if "whole number" in fault and any(x.denominator != 1 for x in trial.values()):
            remedy = " Give it a prior on whole numbers, such as DiscreteUniform or Mass."
        elif trial and "sum" not in fault:
            remedy = " Narrow the prior, as with lower= and upper=."
        raise ModelError(f"In {name} ~ {law.family}, {fault}.{where}{remedy}")


def _faults(law: DistributionSpec, values: Values, may_close: bool) -> Iterator[str]:
    domains = FAMILIES[law.family].domains
    for name, node in law.arguments:
        if name != "f" and not domains[name].holds(value := evaluate(node, values)):
            yield f"{name} must be {domains[name].description}, not {brief(value)}"
    if law.atoms or law.components or law.vector:
        yield from _list_faults(law, values, may_close)
    if law.family == "Hypergeometric" and not may_close:
        population, *parts = (evaluate(node, values) for _, node in law.arguments)
        if max(parts) > population:
            yield "neither the successes nor the draws can exceed the population"
    if law.is_truncated or "lo" in domains:
        yield from _range_faults(law, values, may_close)


def _list_faults(law: DistributionSpec, values: Values, may_close: bool) -> Iterator[str]:
    nodes = [weight for _, weight in law.atoms] + [weight for weight, _ in law.components]
    weights = [evaluate(node, values) for node in [*nodes, *law.vector]]
    if not all(map(NON_NEGATIVE.holds, weights)):
        yield "a probability is negative"
    if (total := sum(weights, _ZERO)) != 1 and abs(total - 1) > _ROUNDING:
        yield f"the probabilities sum to {float(total):.12g}, not 1"
    if len({evaluate(value, values) for value, _ in law.atoms}) < len(law.atoms):
        yield "a value is listed twice"
    for _, component in law.components:
        yield from _faults(component, values, may_close)
    if law.counts and not law.is_discrete:
        yield "counts cannot be mixed with a density"


def _range_faults(law: DistributionSpec, values: Values, may_close: bool) -> Iterator[str]:
    low, high = span_of(law, values)
    closed = (
        low is not None
        and high is not None
        and (low > high or (low == high and not law.is_discrete))
    )
    if not may_close and (closed or not trial_points(law, values)):
        yield "the bounds leave no values"
    if law.has_formula and not (closed or law.partner):
        for x in trial_points(law, values)[:5]:
            with suppress(OutOfRangeError):
                if evaluate(law.arguments[0][1], {**values, POINT: x}) < 0:
                    yield f"the density is negative at {brief(x)}"


def _check_data(item: Observed, problem: Problem, point: Values) -> None:
    law, data = item.law, item.data
    if law.family in ("Flat", "Jeffreys"):
        raise ModelError(f"{item.name} is observed, and {law.family} can only be a prior.")
    if not law.is_discrete and any(one.atoms for one in law.leaves()):
        raise ModelError(f"{item.name} is observed, so it cannot mix single values and a density.")
    if isinstance(data, SampleSummary):
        check_summary(item, data, problem.unknowns, point)
        return
    observations = [evaluate(node, point) for node in data.values]
    if law.vector:
        check_tallies(
            item.name, observations, len(law.vector), evaluate(law.arguments[0][1], point)
        )
        return
    ends = [end for one in law.leaves() for end in (*one.natural_ends, one.lower, one.upper)]
    ends += [law.lower, law.upper, *(value for one in law.leaves() for value, _ in one.atoms)]
    fixed = names_in(*filter(None, ends)).isdisjoint(problem.unknowns)
    whole = INTEGER if law.takes_any_integer else COUNT
    for x in set(observations):
        if (law.counts and not whole.holds(x)) or (fixed and not allows(law, x, point)):
            if law.partner:
                raise ImpossibleError(f"Nowhere in its region is {item.name} equal to {brief(x)}.")
            raise ImpossibleError(
                f"The data are impossible: {item.name} ~ {law.family} cannot be {brief(x)}."
            )


def check_tallies(name: str, counts: Sequence[Fraction], categories: int, total: Fraction) -> None:
    if len(counts) != categories or not all(map(COUNT.holds, counts)) or sum(counts) != total:
        raise ModelError(
            f"The data are impossible: {name} must be {categories} counts "
            f"that sum to {brief(total)}."
        )


def check_summary(
    item: Observed, data: SampleSummary, unknowns: Collection[str], point: Values
) -> None:
    law = item.law
    n, mean, *sd = (evaluate(node, point) for node in data.nodes())
    if not COUNT.holds(n - 1) or any(x < 0 for x in sd):
        raise ModelError("A Summary needs a whole n of 1 or more, and an sd of 0 or more.")
    if sd and law.family != "Normal":
        raise ModelError("Only a Summary of normal data takes an sd.")
    needed = {name for name, node in law.arguments if not names_in(node).isdisjoint(unknowns)}
    suffices = law.family in MEAN_SUFFICES and (sd or needed <= MEAN_SUFFICES[law.family])
    if not suffices or law.is_truncated:
        remedy = "Add sd=" if law.family == "Normal" and not sd else "List the observations"
        raise ModelError(f"The mean of {item.name} is not sufficient here. {remedy}.")
    if not within(mean, span_of(law, point)) or (law.counts and not COUNT.holds(n * mean)):
        advice = " Give a mean of counts exactly, as total/n." if law.counts else ""
        raise ModelError(
            f"The data are impossible: {n} values of {item.name} ~ {law.family} cannot have mean "
            f"{brief(mean)}.{advice}"
        )
