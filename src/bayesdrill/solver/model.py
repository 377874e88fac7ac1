"""A model's text, parsed and validated, and the step that gives it its numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from graphlib import CycleError, TopologicalSorter

from bayesdrill.errors import unknown_name
from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.joints import JointDistribution
from bayesdrill.notation.latex import law_latex
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.statements import Data, Sample, SampleSummary
from bayesdrill.notation.tree import (
    NAMED_CONSTANTS,
    Constant,
    Name,
    Node,
    names_in,
    substitute,
    subtrees,
)
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.event_posterior import EventPosterior
from bayesdrill.solver.inheritance import built_on
from bayesdrill.solver.joint_laws import check_bivariate_normal, settled_laws
from bayesdrill.solver.named_distributions import NamedDistribution
from bayesdrill.solver.named_events import NamedEvents
from bayesdrill.solver.parameters import ParameterSpace
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import ModelError, Observed, Problem, TooHardError
from bayesdrill.solver.reading import check_event, check_lengths, read_statements
from bayesdrill.solver.restating import check_event_of
from bayesdrill.solver.supports import ordinary_point

MOST_OBSERVATIONS = 5000
MOST_STATEMENTS = 100
MOST_ROWS = 200
_LARGEST_EXPRESSION = 2000


@dataclass(frozen=True, kw_only=True)
class Summary:
    """A summary of an independent sample. `sd` has divisor n - 1, and is for normal data."""

    n: Numeric
    mean: Numeric
    sd: Numeric | None = None


Given = Numeric | Sequence[Numeric] | Summary


class Model:
    """Statements in the model notation. Nothing is derived until a posterior is asked for.

    `also_used` are names that queries will use, so that defining one is not taken for a slip.
    """

    def __init__(self, text: str, also_used: Iterable[str] = ()) -> None:
        reading = read_statements(text, MOST_STATEMENTS)
        laws, definitions = reading.laws, reading.definitions
        for name in (*laws, *definitions, *reading.lists):
            if "[" in name:
                raise ModelError(f"{name} has an index, which needs `bayesdrill sample --data`.")
        _refuse_unused(definitions, {*names_in(*reading.nodes()), *also_used}, laws)
        own = {*laws, *reading.lists}
        constants = {name: node for name, node in NAMED_CONSTANTS.items() if name not in own}
        self._meanings = _inline({**constants, **definitions})
        laws = {name: law.map(self._expand) for name, law in laws.items()}
        order = dependency_order({name: law.names for name, law in laws.items()})
        self._laws = {name: laws[name] for name in order}
        self._joints = [joint.map(self._expand) for joint in reading.joints]
        self._transformed = reading.transformed
        stated = {**reading.data, **reading.lists}
        self._data = {name: one.map(self._expand) for name, one in stated.items()}
        self._events = list(map(self._expand, reading.events))
        self._samples = {name: self._expand(size) for name, size in reading.samples.items()}
        ranges = tuple(map(self._expand, reading.ranges))
        self._space = ParameterSpace(ranges, tuple(self._samples.values()))
        self._named_events = NamedEvents.of(
            (replace(one, value=self._expand(one.value)) for one in reading.probabilities),
            (one.names for one in reading.independent),
        )
        used = names_in(*self._events, *(x for one in self._data.values() for x in one.nodes()))
        used = used.union(self._named_events.free, *(law.names for law in laws.values()))
        self._free = (used | self._space.names) - own
        self._optional = names_in(*self._meanings.values()) - own - {"s2"}
        """The symbols of the definitions, which need no value unless a query uses them."""
        self._optional -= {x for x in self._optional if _stem(x) in laws}

    @property
    def open_names(self) -> list[str]:
        """The names that may be given values: the free ones, and those that may be observed."""
        return sorted((self._free | self._optional | self._laws.keys()) - self._data.keys())

    @property
    def names(self) -> set[str]:
        """The names that have a distribution or a definition, and those of named events."""
        defined = self._meanings.keys() - NAMED_CONSTANTS.keys()
        return {*self._laws, *defined, *self._named_events.names}

    def posterior(self, **given: Given) -> Posterior:
        """Give each free name a number, and each observed name a number, a list or a `Summary`.

        Observing all unknowns but one gives that one's full conditional.
        """
        if missing := sorted(self._free - given.keys()):
            raise ModelError(f"The model needs a value for {', '.join(missing)}.")
        return self.symbolic_posterior(**given)

    def symbolic_posterior(self, **given: Given) -> Posterior:
        """The posterior in which a name with no value stays a symbol, so answers are formulas."""
        supplied = {name: _given_data(value) for name, value in given.items()}
        open_names = self.open_names
        for name in sorted(supplied.keys() - open_names):
            raise ModelError(unknown_name("open name in the model called", name, open_names))
        if self._laws:
            posterior = Posterior(self._bound(supplied))
        else:
            values = {name: _one_value(name, x) for name, x in supplied.items()}
            posterior = EventPosterior(events=self._named_events.given(values))
        return built_on(posterior, *map(_numbers_in, given.values()))

    def law(self, name: str) -> NamedDistribution:
        """A name's distribution as the model states it, with no values put in."""
        if name not in self._laws:
            raise ModelError(unknown_name("distribution for", name, self._laws))
        return NamedDistribution(law_latex(self._laws[name], name))

    def _bound(self, supplied: Mapping[str, Data]) -> BoundModel:
        values = {
            name: _one_value(name, x)
            for name, x in supplied.items()
            if name in self._free | self._optional and not _is_list(x)
        }
        put_in = partial(substitute, replacements=values)
        given = {name: x.map(put_in) for name, x in {**self._data, **supplied}.items()}
        given = {name: x for name, x in given.items() if name not in values}
        data = {name: x for name, x in given.items() if name in self._laws}
        joints = tuple(joint.map(put_in) for joint in self._joints)
        laws = dict(self._laws)
        for joint in (joint for joint in joints if joint.family in ("Density", "Mass")):
            laws |= self._settled(joint, self._space.given(values), bool(data))
        unknowns = {name: law for name, law in laws.items() if name not in data}
        if not unknowns and not self._free - values.keys():
            raise ModelError("Every name with a distribution is observed, so nothing is unknown.")
        for name, one in given.items():
            _check_observation(name, one, {*self._laws, *given} - {name})
        used = frozenset[str]().union(*(law.names for law in self._laws.values()))
        lists = {
            name: x
            for name, x in given.items()
            if name in used and isinstance(x, Sample) and _is_list(x)
        }
        single = {
            name: _one_value(name, x)
            for name, x in given.items()
            if name not in lists and (name in used or len(x.nodes()) == 1)
        }
        observed = _with_covariates(laws, data, lists)
        known = {**values, **single}
        problem = Problem(unknowns, observed).given(known)
        for event in self._events:
            check_event(event, unknowns, data)
            check_event_of(problem, substitute(event, known))
        events = (Observed.of_event(substitute(event, known)) for event in self._events)
        problem = replace(problem, observed=(*problem.observed, *events)).map(_in_range)
        transformed = {
            name: replace(x, law=x.law.map(lambda node: substitute(self._expand(node), known)))
            for name, x in self._transformed.items()
        }
        constants = {name: put_in(node) for name, node in self._meanings.items()}
        sizes = {name: put_in(size) for name, size in self._samples.items()}
        for item in (item for item in observed if item.name in sizes):
            _check_size(item, sizes.pop(item.name))
        space = replace(self._space.given(values), sizes=tuple(sizes.values()))
        for name in sorted(space.names - {*problem.free} - names_in(*space.sizes)):
            hint = unknown_name("distribution for", name, self._laws)
            raise ModelError(f"{name} is in a range, but it has no value and no other use. {hint}")
        model = BoundModel.of(problem, {**constants, **values}, single, transformed, space, sizes)
        for joint in (joint for joint in joints if joint.family == "BivariateNormal"):
            laws = {name: law.map(put_in) for name, law in laws.items()}
            point = ordinary_point(laws, model.verifier().reference_point)
            check_bivariate_normal(joint, laws, point)
        return replace(model, joints=joints)

    def _settled(
        self, joint: JointDistribution, space: ParameterSpace, has_data: bool
    ) -> dict[str, DistributionSpec]:
        held = names_in(*dict(joint.arguments).values()) - {*joint.names}
        for name in sorted(held & self._laws.keys()):
            raise TooHardError(
                f"A joint {joint.family} may hold parameters, but not {name}, which has a "
                "distribution. State one name's distribution, and then the other's given it."
            )
        return settled_laws(joint, space, has_data)

    def _expand(self, node: Node) -> Node:
        return substitute(node, self._meanings)


def _is_list(data: Data) -> bool:
    return isinstance(data, Sample) and len(data.values) > 1


def _with_covariates(
    laws: Mapping[str, DistributionSpec], data: Mapping[str, Data], lists: Mapping[str, Sample]
) -> tuple[Observed, ...]:
    """The observed names, each with the lists that its distribution uses."""
    used = {name: {x: lists[x] for x in lists if x in law.names} for name, law in laws.items()}
    for name, covariates in used.items():
        check_lengths(name, data.get(name), covariates)
        if covariates and laws[name].vector:
            raise ModelError(f"Write the list of {name}'s probabilities inside its distribution.")
        if any(len(one.values) > MOST_ROWS for one in covariates.values()):
            raise TooHardError(f"A list of covariates has at most {MOST_ROWS} values.")
    return tuple(Observed(x, laws[x], one, tuple(used[x].items())) for x, one in data.items())


def _check_size(item: Observed, size: Node) -> None:
    if not names_in(size, item.size) and evaluate(size) != evaluate(item.size):
        raise ModelError(
            f"{item.name} is a sample of {evaluate(size)} values, but its data have "
            f"{evaluate(item.size)}."
        )


def _numbers_in(value: Given) -> list[Numeric]:
    if isinstance(value, Summary):
        return [x for x in (value.n, value.mean, value.sd) if x is not None]
    return list(value) if isinstance(value, Sequence) else [value]


def _given_data(value: Given) -> Data:
    numbers = tuple(Constant(as_fraction(x)) for x in _numbers_in(value))
    return SampleSummary(*numbers) if isinstance(value, Summary) else Sample(numbers)


def _one_value(name: str, data: Data) -> Node:
    if not isinstance(data, Sample) or len(data.values) != 1:
        raise ModelError(f"{name} is used as a parameter, so it must be one number.")
    return data.values[0]


def _check_observation(name: str, data: Data, others: Iterable[str]) -> None:
    if not 0 < len(data.nodes()) <= MOST_OBSERVATIONS:
        raise ModelError(
            f"{name} must list 1 to {MOST_OBSERVATIONS} values. For more, use Summary."
        )
    for other in sorted(names_in(*data.nodes()) & set(others)):
        raise ModelError(f"{name} is observed, so its value cannot depend on {other}.")


def _in_range(node: Node) -> Node:
    """Raises an error for a number like 9^9^9, before anything tries to write it out."""
    if not names_in(node):
        evaluate(node)
    elif not isinstance(node, Name | Constant):
        for part in node.arguments:
            _in_range(part)
    return node


def _stem(name: str) -> str:
    """The x of x[1] or xbar."""
    return name.partition("[")[0].removesuffix("bar")


def _refuse_unused(definitions: Mapping[str, Node], used: set[str], laws: Iterable[str]) -> None:
    """Refuses an unused definition, since `X = 7` for `x = 7` would silently give the prior."""
    random = {*laws, "s2"}
    for name, node in definitions.items():
        # A function of random variables cannot be a misspelt observation.
        stems = set(map(_stem, names_in(node)))
        if name not in used and stems.isdisjoint(random):
            hint = unknown_name("distribution for", name, laws)
            raise ModelError(f"{name} is defined, but nothing uses it. {hint}")


def _inline(definitions: Mapping[str, Node]) -> dict[str, Node]:
    """Each definition with the others written out inside it."""
    inlined: dict[str, Node] = {}
    for name in dependency_order({name: names_in(node) for name, node in definitions.items()}):
        inlined[name] = substitute(definitions[name], inlined)
        if sum(1 for _ in subtrees(inlined[name])) > _LARGEST_EXPRESSION:
            raise ModelError(f"Written out, {name} has more than {_LARGEST_EXPRESSION} parts.")
    return inlined


def dependency_order(needs: Mapping[str, frozenset[str]]) -> list[str]:
    """The names in their written order, except that each comes after those that it needs."""
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        raise ModelError(f"{error.args[1][0]} depends on itself.") from None
    order: list[str] = []
    while waiting := [name for name in needs if name not in order]:
        order.append(next(name for name in waiting if needs[name].isdisjoint(waiting)))
    return order
