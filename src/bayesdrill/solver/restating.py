"""A model restated for one query: under a condition, before its data, or on another scale."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain

from bayesdrill.errors import unknown_name
from bayesdrill.notation.events import conjuncts, joined, require_comparisons
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.statements import Sample
from bayesdrill.notation.statistics import statistics_in
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.transforms import Transform
from bayesdrill.notation.tree import Apply, Name, Node, names_in, substitute
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.derived_variables import (
    DerivedVariable,
    is_continuous_function,
    unused_names,
)
from bayesdrill.solver.discrete_functions import tabled_law
from bayesdrill.solver.problem import ModelError, Observed, Problem
from bayesdrill.solver.reading import Transformed, check_event
from bayesdrill.solver.symbolic.expressions import NoClosedFormError

_IMPLICIT = ("Flat", "Jeffreys")


def conditioned(model: BoundModel, condition: Node) -> BoundModel:
    """The model in which the condition was observed too. It is `model` if that adds nothing."""
    parts, lists = [], defaultdict(list)
    for part in conjuncts(condition):
        match part:
            case Apply("=", (Name(name), value)) if "[" in name:
                stem = name.partition("[")[0]
                lists[stem].append(_read(model, value))
                if name != f"{stem}[{len(lists[stem])}]":
                    raise _about_a_component(stem)
            case _:
                parts.append(part)
    for name, values in lists.items():
        model = _given_list(model, name, Sample(tuple(values)))
    for part in parts:
        model = _given_name(model, part.name) if isinstance(part, Name) else _given(model, part)
    return model


def parameter_values(
    model: BoundModel, condition: Node | None
) -> tuple[dict[str, Node], Node | None]:
    """The values that a condition gives to free symbols, and the rest of the condition."""
    values, rest = dict[str, Node](), list[Node]()
    for part in conjuncts(condition) if condition else ():
        read = substitute(_read(model, part), values)
        setting = _setting(model, read) if names_in(read) & {*model.free} else None
        is_random = any(statistics_in(read)) or any("[" in name for name in names_in(read))
        if setting and setting[0] in model.free and not is_random:
            values[setting[0]] = setting[1]
        else:
            rest.append(part)
    return values, joined("and", rest) if rest else None


def before_data(model: BoundModel, subject: Node) -> BoundModel:
    """The part of the model that an expression needs, with nothing observed."""
    redrawn = {item.name: item.law for item in model.stated.data if not item.covariates}
    problem = Problem({**model.problem.unknowns, **redrawn})
    names = {name.partition("[")[0] for name in names_in(subject)}
    if names.isdisjoint(problem.unknowns):
        raise ModelError(unknown_name("unknown called", min(names, default=""), problem.unknowns))
    return replace(model.restated(problem.relevant_to(names)), observations={})


def reparameterised(model: BoundModel, function: Node) -> tuple[BoundModel, str]:
    """A model in which a function of the unknowns is itself an unknown, and that one's name."""
    new = name_for(model, function)
    if is_monotone(model, function):
        return _on_another_scale(model, function, new), new
    if not is_continuous_function(model.problem, function):
        problem = Problem({new: tabled_law(model, function)})
        return BoundModel.of(problem, {}, model.observations, None, model.space), new
    try:
        return DerivedVariable(model, function).as_unknown(new), new
    except NoClosedFormError as error:
        raise NoClosedFormError(
            f"{error} You can still ask for a probability, a quantile, or the density at a point."
        ) from None


def is_monotone(model: BoundModel, function: Node) -> bool:
    """Whether it is a function of one unknown, whose law shows that it can be inverted."""
    held = names_in(function) & model.problem.unknowns.keys()
    if len(held) != 1:
        return False
    law = model.problem.unknowns[min(held)]
    try:
        Transform.of(function, min(held)).inverted("the value").law_of_name(law)
    except NotationError:
        return False
    # An end that is a symbol may lie on either side of a turning point.
    ends = [x for one in law.leaves() for x in (*one.natural_ends, one.lower) if x]
    is_in_doubt = names_in(*ends) & {*model.free} and not model.problem.observed
    return not (law.partner or is_in_doubt)


def _on_another_scale(model: BoundModel, function: Node, new: str) -> BoundModel:
    """The model with a monotone function of one unknown in that unknown's place."""
    problem = model.problem
    (old,) = names_in(function) & problem.unknowns.keys()
    stated = model.transformed.get(old)
    back = Transform.of(function, old).inverted(new)
    law = back.law_of_name(problem.unknowns[old])
    transformed = {new: Transformed(back, problem.unknowns[old])}
    if stated and stated.transform.function == function and stated.law.family not in _IMPLICIT:
        law, transformed = stated.law, {}
    unknowns = dict((new, law) if x == old else (x, one) for x, one in problem.unknowns.items())
    moved = replace(problem, unknowns=unknowns).given({old: back.function})
    return BoundModel.of(moved, {}, model.observations, transformed, model.space)


def name_for(model: BoundModel, function: Node) -> str:
    """The name that the model defines as this function, or else one that it does not use."""
    defined = (name for name, node in model.constants.items() if node == function)
    taken = {*model.problem.free, *names_in(function)}
    return next(name for name in chain(defined, unused_names(model, "u")) if name not in taken)


def _given_name(model: BoundModel, name: str) -> BoundModel:
    """A bare name is the data, or else an unknown that is held at a symbol for its value."""
    problem = model.problem
    data = {item.name for item in problem.data} | (
        names_in(*problem.events) - {*problem.parameters}
    )
    if name in problem.unknowns and name not in data:
        return _observing(model, name, Name(name))
    if name in data or name in problem.free or (name == "data" and problem.observed):
        return model
    if name in model.constants and names_in(model.constants[name]).isdisjoint(problem.unknowns):
        return model
    raise ModelError(unknown_name("observed or unknown name", name, [*data, *problem.unknowns]))


def _given_list(model: BoundModel, name: str, sample: Sample) -> BoundModel:
    problem = model.problem
    for item in (item for item in model.stated.data if item.name == name):
        if _values(item.data.nodes()) != _values(sample.nodes()):
            raise _contradiction(name)
        return model
    if name not in problem.unknowns or name in problem.parameters:
        raise ModelError(f"Only a prediction can be given a list of values, and {name} is not one.")
    rest = {other: law for other, law in problem.unknowns.items() if other != name}
    seen = Observed(name, problem.unknowns[name], sample)
    return model.restated(Problem(rest, (*problem.observed, seen)))


def _given(model: BoundModel, typed: Node) -> BoundModel:
    problem = model.problem
    event = _read(model, require_comparisons(typed, is_event=True))
    if not names_in(event):
        if not evaluate(event):
            raise _contradiction(", ".join(sorted(names_in(typed))) or "these numbers")
        return model
    if event in (part for stated in problem.events for part in conjuncts(stated)):
        return model
    if setting := _setting(model, event):
        name, value = setting
        if name in problem.unknowns:
            return _observing(model, name, value)
        return model.with_parameters({name: value})
    if isinstance(event, Apply) and event.function == "=":
        for side, value in (event.arguments, event.arguments[::-1]):
            if is_continuous_function(problem, side) and names_in(value).isdisjoint(model.names):
                check_event_of(problem, Apply("<", (side, value)))
                return DerivedVariable(model, side, value).conditioned()
    if len(names_in(event)) == 1 and names_in(event) <= {*model.free}:
        return model.within(event)
    check_event_of(problem, event)
    return model.restated(replace(problem, observed=(*problem.observed, Observed.of_event(event))))


def check_event_of(problem: Problem, event: Node) -> None:
    """Refuses an event that the solver cannot take as observed in this problem."""
    for name in sorted({name.partition("[")[0] for name in names_in(event)}):
        if name in problem.unknowns and problem.unknowns[name].vector:
            raise _about_a_component(name)
        if any(item.name == name for item in problem.data):
            raise ModelError(
                f"{name} is an observed sample, so it cannot be part of an event. Give a further "
                f"observation a name of its own, with the same distribution as {name}."
            )
    check_event(event, problem.unknowns, ())


def _setting(model: BoundModel, event: Node) -> tuple[str, Node] | None:
    """The name and its value, if the event gives the value of one unknown or free symbol."""
    problem = model.problem
    if not (isinstance(event, Apply) and event.function == "="):
        return None
    for side, value in (event.arguments, event.arguments[::-1]):
        if len(names_in(side)) != 1 or not names_in(value).isdisjoint(model.names):
            continue
        (name,) = names_in(side)
        law = problem.unknowns.get(name)
        if law is None:
            is_settable = name in model.free
        else:
            # A value that has a probability of its own beside a density is an ordinary event.
            is_settable = not law.vector and law.is_discrete == any(
                x.is_discrete for x in law.leaves()
            )
        if is_settable and side == Name(name):
            return name, value
        if is_settable and not (law and law.is_discrete):
            try:
                transform = Transform.of(side, name)
            except NotationError:
                return None
            return (
                None if law and not is_monotone(model, side) else (name, transform.inverse(value))
            )
    return None


def _observing(model: BoundModel, name: str, value: Node) -> BoundModel:
    problem = model.problem.observing({name: value})
    return replace(model.restated(problem), observations={**model.observations, name: value})


def _read(model: BoundModel, node: Node) -> Node:
    return substitute(substitute(node, model.constants), model.observations)


def _values(nodes: list[Node]) -> list[object]:
    return [expression_text(node) if names_in(node) else evaluate(node) for node in nodes]


def _contradiction(name: str) -> ModelError:
    return ModelError(f"The condition contradicts what the model says of {name}.")


def _about_a_component(name: str) -> ModelError:
    return ModelError(f"An event or a condition can give all the values of {name}, but not some.")
