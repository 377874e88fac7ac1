"""A distribution as it was written: `Gamma(3, rate=b, upper=5)`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bayesdrill.notation.families import FAMILIES
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tree import Node, names_in, substitute

POINT = "the variable"
"""What a Density or Mass formula calls its own variable. No typed name has a space."""
BOUNDS = ("lower", "upper")


@dataclass(frozen=True)
class Argument:
    """One parameter as it was written. One given by position has no name until it is bound."""

    name: str
    node: Node
    text: str = ""
    is_guessed: bool = False
    """Whether it has several conventions, and none was named."""
    is_named: bool = False


@dataclass(frozen=True)
class DistributionSpec:
    """Arguments are under their convention's name, in the family's order. No end is infinite."""

    family: str
    arguments: tuple[tuple[str, Node], ...] = ()
    atoms: tuple[tuple[Node, Node], ...] = ()
    """A Discrete's values and weights."""
    components: tuple[tuple[Node, "DistributionSpec"], ...] = ()
    """A Mixture's weights and laws."""
    vector: tuple[Node, ...] = ()
    """A Dirichlet's parameters. A Multinomial's probabilities, or the name of them all."""
    lower: Node | None = None
    upper: Node | None = None
    written: tuple[Argument, ...] = ()
    """In a typed answer, how each of `parameters` was written."""
    partner: str = ""
    """The other name of a joint Density or Mass. Only the product of their laws is normalised."""
    region: Node | None = None
    """Where that product is positive. The second law of the two holds it."""

    @staticmethod
    def of(family: str, written: Sequence[Argument]) -> "DistributionSpec":
        given = {x.name: x.node for x in written}
        lower, upper = given.pop("lower", None), given.pop("upper", None)
        law = DistributionSpec(
            family, tuple(given.items()), lower=lower, upper=upper, written=tuple(written)
        )
        is_list = family == "Dirichlet"
        return replace(law, arguments=(), vector=tuple(given.values())) if is_list else law

    @cached_property
    def parameters(self) -> dict[str, Node]:
        """Its arguments, a Dirichlet's a1, a2, ..., and then its bounds."""
        listed = {f"a{index}": node for index, node in enumerate(self.vector, 1)}
        bounds = zip(BOUNDS, (self.lower, self.upper), strict=True)
        return dict(self.arguments) | listed | {name: end for name, end in bounds if end}

    def nodes(self) -> list[Node]:
        nodes = [node for _, node in self.arguments] + [x for atom in self.atoms for x in atom]
        nodes += [x for weight, law in self.components for x in (weight, *law.nodes())]
        return nodes + [x for x in (*self.vector, self.lower, self.upper, self.region) if x]

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(*self.nodes()) - {POINT}

    @property
    def is_truncated(self) -> bool:
        return bool(self.lower or self.upper)

    @property
    def has_formula(self) -> bool:
        """Whether the model writes out its density or mass function, as the first argument."""
        return self.family in ("Density", "Mass")

    @property
    def untruncated(self) -> "DistributionSpec":
        return replace(self, lower=None, upper=None)

    @property
    def counts(self) -> bool:
        if self.components:
            return any(law.counts for _, law in self.components)
        return FAMILIES[self.family].counts

    @property
    def takes_any_integer(self) -> bool:
        """Whether its values are whole numbers that may be negative."""
        return any(law.family in ("DiscreteUniform", "Mass") for law in self.leaves())

    @property
    def is_discrete(self) -> bool:
        if self.components:
            return all(law.is_discrete for _, law in self.components)
        return bool(self.atoms) or FAMILIES[self.family].counts

    @cached_property
    def natural_ends(self) -> tuple[Node | None, Node | None]:
        """The family's, before any bounds."""
        given, support = dict(self.arguments), FAMILIES[self.family].support
        ends = (parse_expression(end) if end else None for end in support)
        low, high = (substitute(x, given) if x and names_in(x) <= {*given} else None for x in ends)
        return low, high

    def leaves(self) -> Iterator["DistributionSpec"]:
        """Itself, or a mixture's components."""
        if not self.components:
            yield self
        for _, law in self.components:
            yield from law.leaves()

    def map(self, change: Callable[[Node], Node]) -> "DistributionSpec":
        return DistributionSpec(
            self.family,
            tuple([(name, change(node)) for name, node in self.arguments]),
            self.atoms and tuple([(change(value), change(weight)) for value, weight in self.atoms]),
            self.components
            and tuple([(change(weight), law.map(change)) for weight, law in self.components]),
            tuple(map(change, self.vector)),
            self.lower and change(self.lower),
            self.upper and change(self.upper),
            partner=self.partner,
            region=self.region and change(self.region),
        )
