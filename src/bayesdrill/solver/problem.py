"""A model with its numbers put in: all that the two routes have in common."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

from bayesdrill.errors import BayesdrillError
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.statements import Data, Sample, SampleSummary
from bayesdrill.notation.tree import Node, names_in, number, substitute
from bayesdrill.notation.writing import expression_text


class ModelError(BayesdrillError):
    """A model or query with no answer, or none that the solver can vouch for."""


class InfiniteError(ModelError):
    """A sum or integral diverges. The caller explains what that means for its query."""

    def __init__(self, message: str = "The integral that this needs is infinite.") -> None:
        super().__init__(message)


class TooHardError(ModelError):
    """There may be an answer, but the solver cannot find it or cannot check it."""


class ImpossibleError(ModelError):
    """The data have no probability under the model."""


@dataclass(frozen=True)
class Observed:
    name: str
    law: DistributionSpec
    data: Data
    covariates: tuple[tuple[str, Sample], ...] = ()
    """The lists that its law names, each with one value for each observation."""
    is_event: bool = False

    @classmethod
    def of_event(cls, proposition: Node) -> "Observed":
        """An observed event, as a success of the Bernoulli variable that is its indicator."""
        law = DistributionSpec("Bernoulli", (("p", proposition),))
        return cls(expression_text(proposition)[1:-1], law, Sample((number(1),)), is_event=True)

    @property
    def event(self) -> Node | None:
        return self.law.arguments[0][1] if self.is_event else None

    def map(self, change: Callable[[Node], Node]) -> "Observed":
        lists = tuple((name, one.map(change)) for name, one in self.covariates)
        return replace(self, law=self.law.map(change), data=self.data.map(change), covariates=lists)

    def rows(self) -> list["Observed"]:
        """The item with its covariates put in: one item for each distinct law that results."""
        if not self.covariates:
            return [self]
        groups: dict[DistributionSpec, list[Node]] = {}
        for row, value in enumerate(self.data.nodes()):
            own = {name: one.values[row] for name, one in self.covariates}
            groups.setdefault(self.law.map(partial(substitute, replacements=own)), []).append(value)
        return [Observed(self.name, law, Sample(tuple(values))) for law, values in groups.items()]

    @property
    def size(self) -> Node:
        """The number of independent observations that this item stands for."""
        if isinstance(self.data, SampleSummary):
            return self.data.n
        return number(1 if self.law.vector else len(self.data.values))


@dataclass(frozen=True)
class Constraint:
    """P(event | given) = value, for named events, whichever of the `others` occur."""

    event: Node
    given: Node
    value: Node
    others: tuple[str, ...] = ()


@dataclass(frozen=True)
class Problem:
    """A model's unknowns and data. Its expressions name only unknowns and free symbols."""

    unknowns: Mapping[str, DistributionSpec]
    """Each unknown comes after those that it depends on."""
    observed: tuple[Observed, ...] = ()

    @cached_property
    def laws(self) -> list[tuple[str, DistributionSpec]]:
        return [*self.unknowns.items(), *((item.name, item.law) for item in self.observed)]

    @property
    def data(self) -> list[Observed]:
        """The observed values, without the observed events."""
        return [item for item in self.observed if not item.is_event]

    @property
    def events(self) -> list[Node]:
        return [item.event for item in self.observed if item.event]

    @property
    def free(self) -> list[str]:
        in_data = names_in(*(node for item in self.observed for node in item.data.nodes()))
        used = in_data.union(*(law.names for _, law in self.laws))
        return sorted(used - self.unknowns.keys())

    @cached_property
    def parameters(self) -> list[str]:
        """The unknowns that are not predictions: each has a dependant, or depends on none."""
        laws = [*self.unknowns.values(), *(item.law for item in self.data)]
        used = frozenset[str]().union(*(law.names for law in laws))
        return [
            name
            for name, law in self.unknowns.items()
            if name in used or law.partner or law.names.isdisjoint(self.unknowns)
        ]

    @property
    def has_covariates(self) -> bool:
        """Whether some name's observations differ in their law, once taken row by row."""
        return len({item.name for item in self.data}) < len(self.data)

    @property
    def summarised(self) -> bool:
        return any(isinstance(item.data, SampleSummary) for item in self.observed)

    def has_data_on(self, name: str) -> bool:
        """Whether anything observed depends on this unknown, directly or through others."""
        return any(name in self._ancestors_of(item) for item in self.observed)

    def map(self, change: Callable[[Node], Node]) -> "Problem":
        return Problem(
            {name: law.map(change) for name, law in self.unknowns.items()},
            tuple(item.map(change) for item in self.observed),
        )

    def given(self, values: Mapping[str, Node]) -> "Problem":
        return self.map(lambda node: substitute(node, values)) if values else self

    def row_by_row(self) -> "Problem":
        return replace(self, observed=tuple(row for item in self.observed for row in item.rows()))

    def observing(self, values: Mapping[str, Node]) -> "Problem":
        """The problem with these unknowns observed. One given as its own name becomes a symbol."""
        seen = (Observed(name, self.unknowns[name], Sample((x,))) for name, x in values.items())
        rest = {name: law for name, law in self.unknowns.items() if name not in values}
        return Problem(rest, (*self.observed, *seen)).given(values)

    def relevant_to(self, names: Iterable[str]) -> "Problem":
        """The problem without the unknowns and data that cannot affect these names' posterior."""
        kept = self._with_ancestors(names)
        while True:
            linked = [x for x in self.observed if not kept.isdisjoint(self._ancestors_of(x))]
            grown = kept.union(*map(self._ancestors_of, linked))
            if grown == kept:
                unknowns = {name: law for name, law in self.unknowns.items() if name in kept}
                return Problem(unknowns, tuple(linked))
            kept = grown

    def are_independent(self, one: str, other: str) -> bool:
        """Whether two unknowns have no ancestor and no data in common."""
        first, second = (self.relevant_to([name]).unknowns for name in (one, other))
        return first.keys().isdisjoint(second)

    def independent_parts(self) -> list["Problem"]:
        """The problem split into parts that have no unknown and no data in common."""
        parts: list[Problem] = []
        for item in self.observed:
            if not any(item in part.observed for part in parts):
                part = self.relevant_to(self._ancestors_of(item))
                parts.append(part if part.unknowns else replace(part, observed=(item,)))
        return parts

    def _ancestors_of(self, item: Observed) -> set[str]:
        return self._with_ancestors(item.law.names)

    def _with_ancestors(self, names: Iterable[str]) -> set[str]:
        kept = set(names)
        for name in reversed(list(self.unknowns)):
            if name in kept:
                kept |= self.unknowns[name].names
        kept |= {self.unknowns[name].partner for name in kept & self.unknowns.keys()}
        return kept & self.unknowns.keys()
