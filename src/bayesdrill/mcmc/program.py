"""A model's statements, with its definitions written out, before it meets any table."""

import re
from collections.abc import Collection
from dataclasses import replace

from bayesdrill.errors import unknown_name
from bayesdrill.notation.laws import Law
from bayesdrill.notation.statements import Data, Sample, SampleSummary, parse_model
from bayesdrill.notation.tree import NAMED_CONSTANTS, Name, Node, names_in, number, substitute
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.model import dependency_order
from bayesdrill.solver.problem import ModelError, Observed, Problem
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
        laws: dict[str, Law] = {}
        equations: dict[str, Data | Node] = {}
        self.declared: dict[str, str] = {}
        """Each stem, with the index that it was stated with."""
        for statement in parse_model(self.text):
            name, right = statement.name, statement.right
            is_repeat = name in (laws if isinstance(right, Law) else equations)
            if is_repeat or self.declared.setdefault(split_name(name)[0], name) != name:
                raise ModelError(f"{split_name(name)[0]} is stated twice.")
            if not isinstance(right, Law):
                equations[name] = right
            elif right.vector:
                raise ModelError(f"The samplers take no {right.family}. `bayesdrill solve` does.")
            else:
                laws[name] = right
        if not laws:
            raise ModelError("A model needs a distribution, as in theta ~ Beta(2, 3).")
        self._definitions = self._read_definitions(equations, laws)
        self._fixed: dict[str, Node] = {}
        self.data = {
            name: (x if isinstance(x, Sample | SampleSummary) else Sample((x,))).map(self._expand)
            for name, x in equations.items()
            if name in laws
        }
        self._fixed = {name: x.nodes()[0] for name, x in self.data.items() if len(x.nodes()) == 1}
        laws = {name: law.map(self._expand) for name, law in laws.items()}
        needs = {name: self._owners(law.names) for name, law in laws.items()}
        self.laws = {name: laws[name] for name in dependency_order(needs)}
        used = frozenset[str]().union(*needs.values())
        self.leaves = [name for name in self.laws if name not in used]
        self.predictable = [x for x in self.leaves if needs[x] & laws.keys() and can_draw(laws[x])]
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

    def _read_definitions(
        self, equations: dict[str, Data | Node], laws: dict[str, Law]
    ) -> dict[str, Node]:
        definitions: dict[str, Node] = {}
        nodes = [node for law in laws.values() for node in law.nodes()]
        for name, right in equations.items():
            if not isinstance(right, Sample | SampleSummary):
                nodes.append(right)
                definitions |= {} if name in laws else {name: right}
            elif name in laws:
                nodes += right.nodes()
            else:
                raise ModelError(
                    f"{name} is a sample. {unknown_name('distribution for', name, laws)}"
                )
        used = self._owners(names_in(*nodes))
        for name, node in definitions.items():
            if name not in used and not self._owners(names_in(node)) & {*laws, *definitions}:
                hint = unknown_name("distribution for", name, laws)
                raise ModelError(f"{name} is defined, but nothing uses it. {hint}")
        dependency_order({name: self._owners(names_in(x)) for name, x in definitions.items()})
        return definitions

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


def can_draw(law: Law) -> bool:
    return all(one.family not in ("Density", "Mass", "Flat", "Jeffreys") for one in law.leaves())
