"""A model's text, checked for sense, and given its numbers."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter

from bayesdrill.errors import unknown_name
from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.latex import law_latex
from bayesdrill.notation.statements import Law, SampleText, SummaryText, parse_model
from bayesdrill.notation.tree import NAMED_CONSTANTS, Node, names_in, substitute
from bayesdrill.solver.posterior import NamedDistribution, Posterior
from bayesdrill.solver.problem import ModelError, Observed, Problem, Summary

Given = Numeric | Sequence[Numeric] | Summary


class Model:
    """Statements in the model notation. Nothing is derived until a posterior is asked for."""

    def __init__(self, text: str) -> None:
        laws: dict[str, Law] = {}
        equations: dict[str, SampleText | SummaryText | Node] = {}
        for statement in parse_model(text):
            name, right = statement.name, statement.right
            if name in (laws if isinstance(right, Law) else equations):
                raise ModelError(f"{name} is stated twice.")
            if isinstance(right, Law):
                laws[name] = right
            else:
                equations[name] = right
        self._observations = {name: right for name, right in equations.items() if name in laws}
        definitions = _definitions({n: r for n, r in equations.items() if n not in laws})
        nodes = [node for law in laws.values() for node in law.nodes()]
        nodes += [node for right in self._observations.values() for node in _nodes_of(right)]
        _refuse_unused(definitions, nodes, laws)
        constants = {name: node for name, node in NAMED_CONSTANTS.items() if name not in laws}
        self._meanings = _inline({**constants, **definitions})
        self._laws = {name: law.map(self._expand) for name, law in laws.items()}
        _dependency_order({name: names_in(*law.nodes()) for name, law in self._laws.items()})
        self._free = names_in(*map(self._expand, nodes)) - laws.keys()

    def posterior(self, **given: Given) -> Posterior:
        """The posterior of the one name left unobserved.

        Give each free name a number, and each observed name a number, a list or a `Summary`.
        Observing all unknowns but one gives that one's full conditional.
        """
        return Posterior(self._problem(given))

    def law(self, name: str, **values: Numeric) -> NamedDistribution:
        """A name's distribution as the model states it, with any of these values put in."""
        if name not in self._laws:
            raise ModelError(unknown_name("distribution for", name, self._laws))
        numbers = {other: as_fraction(value) for other, value in values.items()}
        return NamedDistribution(law_latex(self._laws[name], numbers))

    def _expand(self, node: Node) -> Node:
        return substitute(node, self._meanings)

    def _problem(self, given: Mapping[str, Given]) -> Problem:
        open_names = sorted((self._free | self._laws.keys()) - self._observations.keys())
        for name in given.keys() - open_names:
            raise ModelError(unknown_name("open name in the model called", name, open_names))
        if missing := sorted(self._free - given.keys()):
            raise ModelError(f"The model needs a value for {', '.join(missing)}.")
        values = {
            name: as_fraction(value)
            for name, value in given.items()
            if not isinstance(value, Sequence | Summary)
        }
        data = {**given}
        for name, right in self._observations.items():
            data[name] = observation = self._observe(right, values)
            if isinstance(observation, Fraction):
                values[name] = observation
        unknowns = [name for name in self._laws if name not in data]
        if len(unknowns) != 1:
            listed = ", ".join(unknowns) or "none"
            raise ModelError(f"Exactly one name must be left unobserved. Here: {listed}.")
        used = names_in(*(node for law in self._laws.values() for node in law.nodes()))
        for name in used - values.keys() - set(unknowns):
            raise ModelError(f"{name} is a parameter, so it must be one number.")
        observed = tuple(
            Observed(name, law, _sample(name, data[name]))
            for name, law in self._laws.items()
            if name in data
        )
        return Problem(unknowns[0], self._laws[unknowns[0]], observed, values)

    def _observe(
        self, right: SampleText | SummaryText | Node, values: Mapping[str, Fraction]
    ) -> Given:
        numbers = [evaluate(self._expand(node), values) for node in _nodes_of(right)]
        if isinstance(right, SummaryText):
            return Summary(**dict(zip(dict(right.arguments), numbers, strict=True)))
        return numbers if isinstance(right, SampleText) else numbers[0]


def _sample(name: str, data: Given) -> tuple[Fraction, ...] | Summary:
    if isinstance(data, Summary):
        return data
    if not isinstance(data, Sequence):
        return (as_fraction(data),)
    if not data:
        raise ModelError(f"The sample {name} is empty.")
    return tuple(map(as_fraction, data))


def _nodes_of(right: SampleText | SummaryText | Node) -> Sequence[Node]:
    if isinstance(right, SummaryText):
        return [node for _, node in right.arguments]
    return right.values if isinstance(right, SampleText) else [right]


def _definitions(equations: Mapping[str, SampleText | SummaryText | Node]) -> dict[str, Node]:
    definitions = {}
    for name, right in equations.items():
        if isinstance(right, SampleText | SummaryText):
            raise ModelError(f"{name} is given as a sample, but has no distribution.")
        definitions[name] = right
    return definitions


def _refuse_unused(
    definitions: Mapping[str, Node], nodes: Sequence[Node], laws: Mapping[str, Law]
) -> None:
    """`X = 7`, meant as `x = 7`, would otherwise return the prior without a word."""
    used = names_in(*nodes, *definitions.values())
    for name in definitions:
        if name not in used:
            hint = unknown_name("distribution for", name, laws)
            raise ModelError(f"{name} is defined, but nothing uses it. {hint}")


def _inline(definitions: Mapping[str, Node]) -> dict[str, Node]:
    """Each definition with the others written out inside it."""
    inlined: dict[str, Node] = {}
    for name in _dependency_order({name: names_in(node) for name, node in definitions.items()}):
        inlined[name] = substitute(definitions[name], inlined)
    return inlined


def _dependency_order(needs: Mapping[str, frozenset[str]]) -> list[str]:
    try:
        return [name for name in TopologicalSorter(needs).static_order() if name in needs]
    except CycleError as error:
        raise ModelError(f"{error.args[1][0]} depends on itself.") from None
