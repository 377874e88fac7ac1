"""The maximum likelihood estimate of a function of the parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import sympy
from sympy import Expr

from bayesdrill.errors import listed
from bayesdrill.notation.tree import Node, number
from bayesdrill.solver.estimation.estimates import distinct, number_text, value_of_target, verified
from bayesdrill.solver.estimation.sampling import SamplingModel
from bayesdrill.solver.estimation.working import likelihood_working
from bayesdrill.solver.numeric.functions import value_of
from bayesdrill.solver.numeric.maxima import LikelihoodSurface
from bayesdrill.solver.problem import ImpossibleError, ModelError, Problem, TooHardError
from bayesdrill.solver.symbolic.averages import integral_of
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.densities import likelihood_term, prior_terms
from bayesdrill.solver.symbolic.expressions import (
    NoClosedFormError,
    inner_point,
    substituted,
    tidied,
    to_fraction,
)
from bayesdrill.solver.symbolic.maxima import Climb, Summit, highest
from bayesdrill.solver.symbolic.scores import derivative, number_at
from bayesdrill.solver.symbolic.terms import Term, expand, multiply, sum_of, term, terms_of
from bayesdrill.solver.verifier import CheckPoint
from bayesdrill.solver.worked import Worked

MOST_VALUES = 300
_NONE = "The maximum likelihood estimate does not exist: "
_NO_PEAK = f"{_NONE}the likelihood keeps rising towards an edge of the parameters' range."


def maximum_likelihood(model: SamplingModel, target: Node) -> Worked:
    context, problem = model.context, model.problem
    _check_size(model)
    likelihood = multiply([_likelihood(part, context) for part in problem.independent_parts()])
    sets = {context.symbols[k]: list(map(context.read, x)) for k, x in model.listed.items()}
    if sets and model.known:
        raise TooHardError(
            "When a parameter has a finite set of values, its maximum likelihood estimate has no "
            "formula. Give the other symbols values."
        )
    climb = Climb(context, sets, model.observations)
    wholes = expand([[likelihood], model.range_terms()])
    summits = [(x, one) for one in wholes for x in climb.summits(one, model.symbols)]
    if not summits:
        raise _no_summit(model)
    best = highest([x for x, _ in summits])
    _check_attained(best)
    estimate = _only_value(model, target, best)
    whole = next(one for x, one in summits if x is best[0])
    result = verified(
        model,
        "the maximum likelihood estimate",
        estimate,
        _margins(best[0], whole) if model.known else [],
        partial(_by_search, model, target, _idle(best[0])),
        "minimisation",
    )
    rivals = [x for x, _ in summits]
    return Worked(result, lambda: likelihood_working(model, target, whole, best[0], rivals))


def _check_size(model: SamplingModel) -> None:
    uneven = [x for x in model.problem.data if x.law.family != "Normal" or x.law.is_truncated]
    count = sum(len({*x.data.nodes()}) for x in uneven)
    if count > MOST_VALUES:
        raise TooHardError(
            f"The solver maximises a likelihood of at most {MOST_VALUES} different values. Use "
            "Summary, if the mean is sufficient."
        )


def _likelihood(part: Problem, context: Context) -> Term:
    """The probability of linked observations. Names seen only through events are integrated out."""
    observed = multiply([likelihood_term(item, context) for item in part.data])
    hidden = [context.symbols[name] for name in part.unknowns]
    laws = [prior_terms(law, context.symbols[x], context)[0] for x, law in part.unknowns.items()]
    events = [terms_of(context.read(event), context) for event in part.events]
    terms = expand([[observed], *laws, *events])
    try:
        for x in reversed(hidden):
            terms = [y for one in terms for y in integral_of(one, x, context)]
    except NoClosedFormError:
        raise TooHardError("The solver finds no formula for this likelihood.") from None
    return terms[0] if len(terms) == 1 else term([(sum_of(terms, context), 1)])


def _surface(model: SamplingModel, point: CheckPoint) -> LikelihoodSurface:
    conditions = list(map(point, model.conditions))
    return LikelihoodSurface(model.problem.map(point), conditions, model.listed, model.whole)


def _idle(summit: Summit) -> dict[str, list[Node]]:
    """A few values for a parameter that has no effect on the profile likelihood, however large."""
    level = [x for x in summit.choices[1:] if x.place == "level" and x.value.is_number]
    return {
        x.t.name: [number(to_fraction(y)) for y in (x.value, inner_point(x.value, x.ends[1]))]
        for x in level
        if any(end.is_infinite for end in x.ends)
    }


def _by_search(
    model: SamplingModel, target: Node, idle: Mapping[str, list[Node]], point: CheckPoint
) -> tuple[float, float]:
    surface, target = _surface(model, point), point(target)
    surface = replace(surface, listed={**surface.listed, **idle})
    found = surface.maximum(model.parameters)
    if len(found) > 1 and surface.runs_away(found):
        raise ModelError(_NO_PEAK)

    def at(**moved: float) -> float:
        return float(value_of(target, {k: np.asarray(x) for k, x in {**found, **moved}.items()}))

    moves = [at(**{k: x + surface.width(found, k) / 100}) - at() for k, x in found.items()]
    return at(), float(np.nan_to_num(100 * np.abs(moves), posinf=0).max())


def _no_summit(model: SamplingModel) -> ModelError:
    known = {name: model.verifier.reference_point[name] for name in model.known}
    surface = _surface(model, CheckPoint(known))
    with np.errstate(all="ignore"):
        found = surface.maximum(model.parameters)
        height = surface.height({name: np.array([x]) for name, x in found.items()})
    if height > -np.inf:
        return ModelError(_NO_PEAK)
    names = " and ".join(model.parameters)
    return ImpossibleError(f"The data are impossible, whatever the value of {names} in its range.")


def _check_attained(best: Sequence[Summit]) -> None:
    for summit in best:
        for choice in (x for x in summit.choices if x.place == "limit"):
            end = choice.ends[0]
            towards = (
                f"{'increases' if end > 0 else 'decreases'} without limit"
                if end.is_infinite
                else f"approaches {number_text(end)}, which is outside its range"
            )
            raise ModelError(f"{_NONE}the likelihood keeps rising as {choice.t} {towards}.")
        if summit.height.is_infinite:
            where = " and ".join(f"{t} = {number_text(x)}" for t, x in summit.point.items())
            raise ModelError(f"{_NONE}the likelihood is unbounded near {where}.")


def _only_value(model: SamplingModel, target: Node, best: Sequence[Summit]) -> Expr:
    values = distinct(model, [value_of_target(model, target, x.point) for x in best])
    if len(values) == 1:
        return values[0]
    opening = "The maximum likelihood estimate is not unique:"
    if level := [x for summit in best for x in summit.choices if x.place == "level"]:
        reference = model.context.reference_point
        ends = sorted((x for one in level for x in one.ends), key=lambda x: number_at(x, reference))
        stretches = {x.ends for x in level}
        if len({*ends}) == len(stretches) + 1:
            low, high = number_text(ends[0]), number_text(ends[-1])
            raise ModelError(
                f"{opening} every {level[0].t} from {low} to {high} gives the same greatest "
                "likelihood."
            )
    points = dict.fromkeys(
        " with ".join(f"{t} = {number_text(x)}" for t, x in one.point.items()) for one in best
    )
    raise ModelError(f"{opening} the likelihood is greatest at each of {listed([*points])}.")


def _margins(summit: Summit, whole: Term) -> list[Expr]:
    """What must be positive for the maximum to lie in the same place at other data."""
    margins, point = [x.margin for x in whole.limits], summit.point
    for choice in (x for x in summit.choices if x.place in ("low", "high")):
        slope = derivative(choice.log_likelihood, choice.t)
        margins.append(slope if choice.place == "high" else -slope)
    there = (substituted(x, point) for x in margins)
    return [tidied(x) for x in there if not x.has(sympy.Max, sympy.Min)]
