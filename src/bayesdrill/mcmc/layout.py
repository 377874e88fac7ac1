"""A model laid over its data: where each unknown sits in one long vector, and who refers to it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from bayesdrill.chains.data_table import DataError, DataTable
from bayesdrill.errors import unknown_name
from bayesdrill.mcmc.program import Program, split_name
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.statements import Sample, SampleSummary
from bayesdrill.notation.tree import Node, names_in
from bayesdrill.solver.numeric.factors import tallies
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.problem import ModelError, Observed
from bayesdrill.solver.reading import check_lengths

Places = NDArray[np.intp]

MOST_UNKNOWNS = 2000
MOST_NUMBERS = 20_000_000
"""That a run may hold in memory."""


@dataclass(frozen=True)
class Frame:
    """The values that one statement's names take, for each of its entries."""

    labels: list[str]
    """What a message calls each entry."""
    numbers: Mapping[str, Array]
    places: Mapping[str, Places]

    def values(self, x: Array) -> dict[str, Array]:
        """`x` is one vector of unknowns, or a row for each of many."""
        return {**self.numbers, **{name: x[..., place] for name, place in self.places.items()}}


@dataclass(frozen=True)
class Site:
    """One `~` statement."""

    name: str
    law: DistributionSpec
    frame: Frame
    weights: Array | None = None
    """For a Summary: how many observations each entry stands for."""
    event: Node | None = None
    """For an observed event, whose law is that of its indicator: the proposition."""

    @property
    def is_observed(self) -> bool:
        return self.name in self.frame.numbers

    @property
    def own(self) -> Places:
        return self.frame.places[self.name]


@dataclass
class Layout:
    program: Program
    table: DataTable | None
    labels: list[str] = field(default_factory=list)
    """Of every entry of every unknown. Predictions come after all the others."""
    sites: list[Site] = field(default_factory=list)
    predictions: list[Site] = field(default_factory=list)
    derived: list[tuple[Node, Frame]] = field(default_factory=list)
    _entries: dict[str, dict[tuple[str, ...], int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if outranked := list(filter(self._outranks_constant, self.program.constants)):
            self.program = Program(self.program.text, outranked)
        program = self.program
        observed = [name for name in program.laws if name in program.data or self._is_column(name)]
        predicted = [name for name in program.predictable if name not in observed]
        if self.table and not any(map(self._is_column, program.laws)):
            raise self._missing(split_name(program.leaves[-1])[0])
        for name in [x for x in program.laws if x not in observed + predicted] + predicted:
            self._allot(name)
        for name, law in program.laws.items():
            site = self._inline_site(name, law) if name in program.data else self._site(name, law)
            (self.predictions if name in predicted else self.sites).append(site)
        self.sites += map(self._event_site, program.events)
        if all(site.is_observed for site in self.sites):
            raise ModelError("Every name with a distribution is observed, so nothing is unknown.")
        for name, node in program.derived.items():
            if split_name(name)[1] or not any(map(self._varies_by_row, names_in(node))):
                self.derived.append((node, self._frame(name, names_in(node))))

    @property
    def size(self) -> int:
        """How many entries a sampler moves."""
        return len(self.labels) - sum(len(site.own) for site in self.predictions)

    def _outranks_constant(self, name: str) -> bool:
        """Whether `e` or `pi` is a column. In `E*e^b`, the column `E` is already spoken for."""
        heading = self.table.find(name) if self.table else None
        return heading is not None and heading not in self.program.names - {name}

    def _is_column(self, name: str) -> bool:
        """Only data and names of several words match loosely, so `b` is never the column `B`."""
        stem, table = split_name(name)[0], self.table
        if table is None:
            return False
        may_differ = name in self.program.leaves or "_" in stem
        return stem in table.columns or (may_differ and bool(table.find(stem)))

    def _varies_by_row(self, name: str) -> bool:
        stem, index = split_name(name)
        return stem not in self._entries or any(self.table and self.table.find(x) for x in index)

    def _allot(self, name: str) -> None:
        stem, index = split_name(name)
        levels = list(dict.fromkeys(self._keys(index, ()))) if index else [()]
        self._entries[stem] = {level: len(self.labels) + k for k, level in enumerate(levels)}
        self.labels += [_label(stem, level) for level in levels]
        if len(self.labels) > MOST_UNKNOWNS:
            raise ModelError(f"With {name}, the model has more than {MOST_UNKNOWNS} unknowns.")

    def _site(self, name: str, law: DistributionSpec) -> Site:
        rows = len(self.table.row_numbers) if self.table else 0
        for other, covariate in self._lists_in(law).items():
            if len(covariate.values) != rows:
                check_lengths(name, None, {other: covariate})
        if name in self.program.leaves and not self._is_column(name):
            by_row = not split_name(name)[1] and any(map(self._varies_by_row, law.names))
            if by_row and self.table:
                raise self._missing(name)
        return Site(name, law, self._frame(name, law.names | {name}))

    def _inline_site(self, name: str, law: DistributionSpec) -> Site:
        data = self.program.data[name]
        if self._is_column(name):
            raise ModelError(f"{name} is given both in the model and in the table.")
        weights = None
        if isinstance(data, SampleSummary):
            self.program.check_summary(name, self._entries.keys())
            values, weights = tallies(Observed(name, law, data), compress=False)
        else:
            values = np.array([float(evaluate(node)) for node in data.values])
        lists = self._lists_in(law)
        check_lengths(name, data, lists)
        shared = self._frame("", law.names.difference(lists))
        numbers = {**shared.numbers, **{other: self._numbers(other) for other in lists}}
        places = {key: np.repeat(place, len(values)) for key, place in shared.places.items()}
        labels = [f"{name} = {value:g}" for value in values]
        return Site(name, law, Frame(labels, {**numbers, name: values}, places), weights)

    def _event_site(self, event: Node) -> Site:
        for name in sorted(filter(self._varies_by_row, names_in(event))):
            raise ModelError(
                f"An observed event is about single unknown values, and {name} is not one."
            )
        item, frame = Observed.of_event(event), self._frame("", names_in(event))
        frame = Frame([item.name], {item.name: np.ones(1)}, frame.places)
        return Site(item.name, item.law, frame, event=event)

    def _lists_in(self, law: DistributionSpec) -> dict[str, Sample]:
        return {name: one for name, one in self.program.lists.items() if name in law.names}

    def _frame(self, owner: str, names: frozenset[str]) -> Frame:
        """Every name is read row by row. An unknown then keeps one row for each of its levels."""
        stem, index = split_name(owner)
        numbers = {
            x: self._numbers(x) for x in sorted(names) if split_name(x)[0] not in self._entries
        }
        places = {x: self._places(x) for x in sorted(names) if x not in numbers}
        if self.table and owner in numbers and not index:
            return Frame([f"{stem} in row {k}" for k in self.table.row_numbers], numbers, places)
        keys = self._keys(index, ())
        first_rows = {key: row for row, key in reversed(list(enumerate(keys)))}
        leaders = np.array([first_rows[key] for key in keys])
        columns: dict[str, Array | Places] = {**numbers, **places}
        for name, column in columns.items():
            if (column != column[leaders]).any():
                within = f"one level of {', '.join(index)}" if index else "the table"
                remedy = "" if index else f" Give it an index, as in {stem}[group]."
                raise ModelError(
                    f"{owner or 'A list'} uses {name}, which varies within {within}.{remedy}"
                )
        rows = np.unique(leaders)
        return Frame(
            [_label(stem, keys[row]) for row in rows],
            {name: column[rows] for name, column in numbers.items()},
            {name: place[rows] for name, place in places.items()},
        )

    def _numbers(self, name: str) -> Array:
        stem = split_name(name)[0]
        if name in self.program.lists:
            if self.table and name in self.table.columns:
                raise ModelError(f"{name} is given both in the model and in the table.")
            return np.array([float(evaluate(node)) for node in self.program.lists[name].values])
        if not (self.table and (heading := self.table.find(stem))):
            raise self._missing(stem)
        return self.table.numbers(heading)

    def _places(self, name: str) -> Places:
        stem, index = split_name(name)
        entries = self._entries[stem]
        if len(index) != len(next(iter(entries))):
            raise ModelError(f"{name} does not match the indices of {self.program.declared[stem]}.")
        try:
            return np.array(
                [entries[key] for key in self._keys(index, {x for key in entries for x in key})]
            )
        except KeyError as error:
            raise ModelError(
                f"{name} needs {_label(stem, error.args[0])}, which does not exist."
            ) from None

    def _keys(self, index: tuple[str, ...], levels: Collection[str]) -> list[tuple[str, ...]]:
        """Each row's levels. An index is a column, or else one level by name."""
        count = len(self.table.row_numbers) if self.table else 1
        columns = []
        for word in index:
            if (
                self.table
                and (word in self.table.columns or word not in levels)
                and (heading := self.table.find(word))
            ):
                columns.append(self.table.levels(heading))
            elif word in levels:
                columns.append([word] * count)
            else:
                raise self._missing(word)
        return list(zip(*columns, strict=True)) or [()] * count

    def _missing(self, name: str) -> Exception:
        if self.table is None:
            return ModelError(f"{name} has no value. Define it, or give a table with --data.")
        return DataError(f"{self.table.source}: {unknown_name('column', name, self.table.columns)}")


def _label(stem: str, level: tuple[str, ...]) -> str:
    return f"{stem}[{','.join(level)}]" if level else stem
