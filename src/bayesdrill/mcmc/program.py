"""A model's statements, with its definitions written out, before it meets any table."""

import math
import re
from collections.abc import Collection
from dataclasses import replace

from bayesdrill.errors import unknown_name
from bayesdrill.notation.events import conjuncts
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.statements import Sample, SampleSummary
from bayesdrill.notation.statistics import statistics_in
from bayesdrill.notation.tree import (
    NAMED_CONSTANTS,
    Apply,
    Name,
    Node,
    names_in,
    number,
    substitute,
)
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.model import dependency_order
from bayesdrill.solver.problem import ModelError, Observed, Problem
from bayesdrill.solver.reading import ModelReading, check_event, read_statements
from bayesdrill.solver.validation import check_summary

_DOTTED_NAME = re.compile(r"(?<![\w.])[A-Za-z]\w*(\.\w+)+")


def split_name(name: str) -> tuple[str, tuple[str, ...]]:
    """`u[site,block]` as its stem and its index."""
    stem, _, index = name.partition("[")
    return stem, tuple(index[:-1].split(",")) if index else ()


class Program:
    def __init__(self, text: str, columns: Collection[str] = ()) -> None:
        """`columns` are the names that a table supplies, which outrank the constants e and pi."""
        # R and BUGS write Soil.pH. As Soil_pH it finds the same column.
        self.text = _DOTTED_NAME.sub(lambda name: name[0].replace(".", "_"), text)
        self._columns = columns
        self.constants: set[str] = set()
        """The names that were read as constants."""
        reading = read_statements(self.text)
        laws = reading.laws
        if reading.probabilities:
            raise ModelError("Named events need no sampler. `bayesdrill solve` answers exactly.")
        for name in (*reading.samples, *map(expression_text, statistics_in(*reading.nodes()))):
            raise ModelError(
                f"The samplers take no sample of the form x[1..n], and no statistic, so they "
                f"cannot use {name}. `bayesdrill solve` can."
            )
        for joint in reading.joints:
            raise ModelError(
                "The samplers take no joint distribution, such as that of "
                f"({', '.join(joint.names)}). `bayesdrill solve` does."
            )
        for condition in reading.ranges:
            raise ModelError(
                f"{expression_text(condition)[1:-1]} is about a name with no distribution. Give "
                "that name a prior, with lower= or upper= for its range."
            )
        for law in (law for law in laws.values() if law.vector):
            raise ModelError(f"The samplers take no {law.family}. `bayesdrill solve` does.")
        self.declared: dict[str, str] = {}
        """Each stem, with the index that it was stated with."""
        for name in (*laws, *reading.definitions, *reading.lists):
            if self.declared.setdefault(split_name(name)[0], name) != name:
                raise ModelError(f"{split_name(name)[0]} is stated twice.")
        self._definitions = self._checked_definitions(reading)
        self._fixed: dict[str, Node] = {}
        self.data = {name: x.map(self._expand) for name, x in reading.data.items()}
        self.lists = {name: x.map(self._expand) for name, x in reading.lists.items()}
        """Covariates that the model lists. An observed list can serve as one too."""
        self.lists |= {name: x for name, x in self.data.items() if isinstance(x, Sample)}
        self._fixed = {name: x.nodes()[0] for name, x in self.data.items() if len(x.nodes()) == 1}
        laws = {name: law.map(self._expand) for name, law in laws.items()}
        needs = {name: self._owners(law.names) for name, law in laws.items()}
        self.laws = {name: laws[name] for name in dependency_order(needs)}
        used = frozenset[str]().union(*needs.values())
        self.leaves = [name for name in self.laws if name not in used]
        self.events = [self._event(x) for event in reading.events for x in conjuncts(event)]
        """The propositions that were observed to hold."""
        # A name in an observed event is sampled with the other unknowns, inside that event.
        free = [name for name in self.leaves if name not in names_in(*self.events)]
        self.predictable = [x for x in free if needs[x] & laws.keys() and can_draw(laws[x])]
        expanded = {name: self._expand(node) for name, node in self._definitions.items()}
        self.derived = {
            k: x for k, x in expanded.items() if self._owners(names_in(x)) & laws.keys()
        }
        self._write_out_priors()

    @property
    def names(self) -> set[str]:
        """Every word that might be a column."""
        every = set(self.laws).union(self.constants, *(law.names for law in self.laws.values()))
        return {
            word for name in every for stem, index in [split_name(name)] for word in (stem, *index)
        }

    def check_summary(self, name: str, unknowns: Collection[str]) -> None:
        data, law = self.data[name], self.laws[name]
        assert isinstance(data, SampleSummary)
        check_summary(Observed(name, law, data), data, unknowns, {})

    def _checked_definitions(self, reading: ModelReading) -> dict[str, Node]:
        definitions, laws = reading.definitions, reading.laws
        used = self._owners(names_in(*reading.nodes()))
        for name, node in definitions.items():
            if name not in used and not self._owners(names_in(node)) & {*laws, *definitions}:
                hint = unknown_name("distribution for", name, laws)
                raise ModelError(f"{name} is defined, but nothing uses it. {hint}")
        dependency_order({name: self._owners(names_in(x)) for name, x in definitions.items()})
        return definitions

    def _event(self, typed: Node) -> Node:
        """An observed event. A count's strict bound moves to the first whole number inside it."""
        unknowns = {name: law for name, law in self.laws.items() if name not in self.data}
        event = self._expand(typed)
        if any(split_name(name)[1] for name in names_in(event)):
            raise ModelError("An observed event is about single values, so it takes no index.")
        check_event(event if names_in(event) else typed, unknowns, self.data)
        match event:
            case Apply("<" | ">" as sign, (left, right)):
                low, high = (left, right) if sign == "<" else (right, left)
                counts = [Name(name) for name, law in unknowns.items() if law.counts]
                if low in counts and not names_in(high):
                    return Apply("<=", (low, number(math.ceil(evaluate(high)) - 1)))
                if high in counts and not names_in(low):
                    return Apply(">=", (high, number(math.floor(evaluate(low)) + 1)))
        return event

    def _owners(self, names: Collection[str]) -> frozenset[str]:
        return frozenset(self.declared.get(split_name(name)[0], name) for name in names)

    def _expand(self, node: Node) -> Node:
        return substitute(node, {name: self._meaning(name) for name in names_in(node)})

    def _meaning(self, name: str) -> Node:
        stem, index = split_name(name)
        owner = self.declared.get(stem)
        if owner is None:
            if name not in NAMED_CONSTANTS or name in self._columns:
                return Name(name)
            self.constants.add(name)
            return NAMED_CONSTANTS[name]
        if owner not in self._definitions:
            return self._fixed.get(name, Name(name))
        if len(index) != len(declared := split_name(owner)[1]):
            raise ModelError(f"{name} does not match the indices of {owner}.")
        body, renamed = (
            self._expand(self._definitions[owner]),
            dict(zip(declared, index, strict=True)),
        )
        moved = {}
        for other in names_in(body) if index != declared else ():
            own_stem, own_index = split_name(other)
            if own_stem not in self.declared or not set(own_index) <= renamed.keys():
                raise ModelError(
                    f"{owner} uses {other}, so it can only be used with its own index."
                )
            if own_index:
                moved[other] = Name(f"{own_stem}[{','.join(renamed[x] for x in own_index)}]")
        return substitute(body, moved)

    def _write_out_priors(self) -> None:
        """The solver derives a Jeffreys prior, from one row with its cells left as symbols."""
        if any(law.family == "Jeffreys" for law in self.laws.values()):
            seen = {*self.leaves, *self.data}
            observed = (
                Observed(x, self.laws[x], self.data.get(x, Sample((Name(x),))))
                for x in self.laws
                if x in seen
            )
            problem = Problem(
                {x: law for x, law in self.laws.items() if x not in seen}, tuple(observed)
            )
            for name, law in BoundModel.of(problem, {}, {}).problem.unknowns.items():
                if self.laws[name].family == "Jeffreys":
                    if law.names - self.laws[name].names:
                        raise ModelError(
                            f"The Jeffreys prior of {name} depends on the table's values."
                        )
                    self.laws[name] = law
        for name, law in self.laws.items():
            if law.family == "Flat":
                self.laws[name] = replace(law, family="Density", arguments=(("f", number(1)),))


def can_draw(law: DistributionSpec) -> bool:
    return all(one.family not in ("Density", "Mass", "Flat", "Jeffreys") for one in law.leaves())
