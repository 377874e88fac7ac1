"""The marginal probability of the data, and ratios of it: Bayes factors."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import mpmath
import sympy

from bayesdrill.checks import Method
from bayesdrill.notation.events import Event
from bayesdrill.notation.statements import Sample
from bayesdrill.notation.tree import Name, Node, names_in
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.problem import ImpossibleError, ModelError, Observed, Problem
from bayesdrill.solver.symbolic.expressions import tidied
from bayesdrill.solver.symbolic.terms import ONE, expand, ratio
from bayesdrill.solver.validation import validate
from bayesdrill.solver.vectors import all_components, as_scalars, with_dirichlet_priors
from bayesdrill.solver.verified import Verified
from bayesdrill.solver.verifier import CheckPoint, Routes, Verifier


def evidence(model: BoundModel) -> Verified:
    _need_data(model)
    if model.problem.summarised:
        raise ModelError("The evidence depends on each observation, which a Summary hides.")
    verifier = model.verifier()
    parts = _parts(model.problem, verifier)
    _need_proper(parts)
    return _ratio("the evidence", parts, [], verifier)


def bayes_factor(model: BoundModel, hypothesis: Event) -> Verified:
    _need_data(model)
    if point := point_of(hypothesis, model):
        return _against_the_prior(model, hypothesis, *point)
    context = model.context_for(names_in(*hypothesis.nodes()), hypothesis)
    after, event = context.routes, hypothesis.map(context.node)
    _need_proper([after])
    before = context.verifier.routes(replace(after.derivation.problem, observed=()), after.target)
    sides = [[event], event.complement()]
    (was_for, was_against), (now_for, now_against) = (
        [sympy.Add(*map(routes.derivation.probability, side)) for side in sides]
        for routes in (before, after)
    )
    if 0 in (was_for, was_against):
        raise ModelError("The prior gives one of the two hypotheses no probability.")
    if now_against == 0:
        raise ModelError("The data rule out the alternative, so the Bayes factor is infinite.")

    def odds(routes: Routes, check_point: CheckPoint) -> mpmath.mpf:
        second = routes.numeric(check_point)
        one, other = (
            sum(second.expectation(x.map(check_point)).value for x in side) for side in sides
        )
        return one / other

    derived = tidied(now_for / now_against * was_against / was_for)
    return context.verify(
        "the Bayes factor", derived, lambda _, t: odds(after, t) / odds(before, t)
    )


def point_of(hypothesis: Event, model: BoundModel) -> tuple[str, Node] | None:
    """The name and value, if the hypothesis is that an unknown has one value."""
    first, *others = hypothesis.comparisons
    for unknown, value in ((first.left, first.right), (first.right, first.left)):
        is_point = not others and first.sign == "=" and names_in(value).isdisjoint(model.names)
        if is_point and isinstance(unknown, Name) and unknown.name in model.names:
            return unknown.name, value
    return None


def probability_of_counts(model: BoundModel, name: str, counts: Sequence[Node]) -> Verified:
    """The probability of a multinomial prediction: the evidence with it over that without."""
    problem = model.problem
    unknowns = {other: law for other, law in problem.unknowns.items() if other != name}
    seen = Observed(name, problem.unknowns[name], Sample(tuple(counts)))
    with_it = with_dirichlet_priors(Problem(unknowns, (*problem.observed, seen)))
    verifier = model.moved_to(with_it).verifier()
    return _ratio("a probability", _parts(with_it, verifier), _parts(problem, verifier), verifier)


def _against_the_prior(model: BoundModel, hypothesis: Event, name: str, value: Node) -> Verified:
    context = model.context_for(names_in(*hypothesis.nodes()), hypothesis)
    verifier, whole = context.verifier, context.routes.derivation.problem
    _need_proper([context.routes])
    fixed, below = whole.observing({name: value}), [context.routes]
    if whole.unknowns[name].names.isdisjoint(whole.unknowns):
        fixed = replace(fixed, observed=fixed.observed[:-1])
    else:
        below.append(verifier.routes(replace(fixed, observed=fixed.observed[-1:])))
    try:
        validate(fixed, verifier.reference_point)
        return _ratio("the Bayes factor", [verifier.routes(fixed)], below, verifier)
    except ImpossibleError:
        raise ModelError("The data are impossible under that value, so it is ruled out.") from None


def _parts(problem: Problem, verifier: Verifier) -> list[Routes]:
    scalars, _ = as_scalars(problem, all_components(problem))
    return [verifier.routes(part) for part in scalars.independent_parts()]


def _ratio(
    what: str, above: Sequence[Routes], below: Sequence[Routes], verifier: Verifier
) -> Verified:
    bottom, top = (expand([[ONE], *(x.derivation.mass for x in side)]) for side in (below, above))
    derived = tidied(ratio(top, bottom, above[0].derivation.context))

    def product(side: Sequence[Routes]) -> Callable[[CheckPoint], mpmath.mpf]:
        return lambda check_point: mpmath.fprod(
            routes.numeric(check_point).evidence for routes in side
        )

    methods = {routes.method for routes in (*above, *below)}
    method: Method = "quadrature" if "quadrature" in methods else "enumeration"
    return verifier.verify(what, derived, lambda t: product(above)(t) / product(below)(t), method)


def _need_data(model: BoundModel) -> None:
    if not model.problem.observed:
        raise ModelError("Nothing is observed, so there is no evidence. Add data, as in x = 7.")
    used = frozenset[str]().union(*(law.names for law in model.problem.unknowns.values()))
    used = used.union(*(item.law.names for item in model.problem.data))
    for name in sorted(names_in(*model.problem.events) & used & model.problem.unknowns.keys()):
        raise ModelError(
            f"The event about {name} may be part of the data or part of the prior, and this "
            f"answer depends on which. For a prior, give {name} bounds with lower= and upper=."
        )


def _need_proper(parts: Sequence[Routes]) -> None:
    for name in (name for routes in parts for name in routes.derivation.improper):
        raise ModelError(
            f"The prior of {name} is improper. Its constant is arbitrary, so the evidence and any "
            "Bayes factor are undefined."
        )
