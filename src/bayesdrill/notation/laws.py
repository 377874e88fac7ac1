"""A distribution as it was written: `Gamma(3, rate=b, upper=5)`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from bayesdrill.errors import unknown_name
from bayesdrill.notation.families import FAMILIES, End
from bayesdrill.notation.parser import Parser
from bayesdrill.notation.tokens import Token
from bayesdrill.notation.tree import Apply, Name, Node, names_in, number, substitute

POINT = "the variable"
"""What a Density's formula calls its own variable. No typed name has a space."""

Arguments = tuple[tuple[str, Node], ...]

_INFINITE = {Name(word) for word in ("inf", "Inf", "infinity", "Infinity", "oo")}
_ENDS = {"lower": -1, "lo": -1, "upper": 1, "hi": 1}
_SYNONYMS = {"variance": "var", "alpha": "a", "beta": "b", "loc": "location"}
_WHOLE_ENDS: dict[End, Node] = {0: number(0), 1: number(1)}
_MAX_NESTING = 3
_VECTOR_USAGE = {
    "Dirichlet": "Dirichlet([a, b, ...])",
    "Multinomial": "Multinomial(n, p), where p is a Dirichlet or a list",
}
_PAIR_USAGE = {"Discrete": "Discrete(value: weight, ...)", "Mixture": "Mixture(weight: law, ...)"}


@dataclass(frozen=True)
class Law:
    """Arguments are under their convention's name, in the family's order. No end is infinite."""

    family: str
    arguments: Arguments = ()
    atoms: tuple[tuple[Node, Node], ...] = ()
    """A Discrete's values and weights."""
    components: tuple[tuple[Node, "Law"], ...] = ()
    """A Mixture's weights and laws."""
    vector: tuple[Node, ...] = ()
    """A Dirichlet's parameters. A Multinomial's probabilities, or the name of them all."""
    lower: Node | None = None
    upper: Node | None = None

    def nodes(self) -> list[Node]:
        nodes = [node for _, node in self.arguments] + [x for atom in self.atoms for x in atom]
        nodes += [x for weight, law in self.components for x in (weight, *law.nodes())]
        return nodes + [node for node in (*self.vector, self.lower, self.upper) if node]

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(*self.nodes()) - {POINT}

    @property
    def is_truncated(self) -> bool:
        return bool(self.lower or self.upper)

    @property
    def untruncated(self) -> "Law":
        return replace(self, lower=None, upper=None)

    @property
    def counts(self) -> bool:
        if self.components:
            return any(law.counts for _, law in self.components)
        return FAMILIES[self.family].counts

    @property
    def is_discrete(self) -> bool:
        if self.components:
            return all(law.is_discrete for _, law in self.components)
        return bool(self.atoms) or FAMILIES[self.family].counts

    @property
    def natural_ends(self) -> tuple[Node | None, Node | None]:
        """The family's, before any bounds."""
        low, high = FAMILIES[self.family].support
        ends = _WHOLE_ENDS.copy()
        ends.update(self.arguments)
        return ends.get(low), ends.get(high)

    def leaves(self) -> Iterator["Law"]:
        """Itself, or a mixture's components."""
        if not self.components:
            yield self
        for _, law in self.components:
            yield from law.leaves()

    def map(self, change: Callable[[Node], Node]) -> "Law":
        return Law(
            self.family,
            tuple([(name, change(node)) for name, node in self.arguments]),
            self.atoms and tuple([(change(value), change(weight)) for value, weight in self.atoms]),
            self.components
            and tuple([(change(weight), law.map(change)) for weight, law in self.components]),
            tuple(map(change, self.vector)),
            self.lower and change(self.lower),
            self.upper and change(self.upper),
        )


@lru_cache(maxsize=1024)
def parse_law(text: str, variable: str) -> Law:
    parser = Parser(text)
    law = read_law(parser, variable)
    parser.finish()
    return law


def read_law(parser: Parser, variable: str, nesting: int = 0) -> Law:
    start = parser.peek()
    typed = parser.name()
    family = {name.lower(): name for name in FAMILIES}.get(typed.lower().replace("_", ""))
    if family is None:
        raise parser.error(unknown_name("family", typed, FAMILIES), start)
    if nesting > _MAX_NESTING or (nesting and family in ("Flat", "Jeffreys", *_VECTOR_USAGE)):
        raise parser.error(f"{family} cannot be part of this mixture.", start)
    law, given = Law(family), []

    def item() -> None:
        nonlocal law
        if family in _VECTOR_USAGE and parser.accept("["):
            law = replace(law, vector=tuple(parser.separated(parser.expression, "]")))
        elif parser.peek(1).text == "=":
            given.append(read_argument(parser))
        elif family == "Discrete":
            value, _, weight = parser.expression(), parser.expect(":"), parser.expression()
            law = replace(law, atoms=(*law.atoms, (value, weight)))
        elif family == "Mixture":
            weight, _ = parser.expression(), parser.expect(":")
            component = read_law(parser, variable, nesting + 1)
            law = replace(law, components=(*law.components, (weight, component)))
        else:
            given.append(read_argument(parser))

    if family not in ("Flat", "Jeffreys") or parser.peek().text == "(":
        parser.expect("(")
        if not parser.accept(")"):
            parser.separated(item, ")")
    return _completed(law, given, variable, parser, start)


def read_argument(parser: Parser) -> tuple[str, Node]:
    """One given by position has an empty name."""
    if parser.peek(1).text != "=":
        return "", parser.expression()
    name, _ = parser.name(), parser.expect("=")
    return name, parser.expression()


def _completed(
    law: Law, given: list[tuple[str, Node]], variable: str, parser: Parser, start: Token
) -> Law:
    family = law.family
    ends = [(name, node) for name, node in given if name in ("lower", "upper")]
    given = [argument for argument in given if argument not in ends]
    if family == "Multinomial" and not law.vector and len(given) == 2:
        law = replace(law, vector=(given.pop()[1],))
    parameters = FAMILIES[family].parameters
    listed = ", ".join(map(_usage, parameters))
    usage = {**_VECTOR_USAGE, **_PAIR_USAGE}.get(family, f"{family}({listed})")
    lacks_list = family in _VECTOR_USAGE and len(law.vector) < 1 + (family == "Dirichlet")
    lacks_pairs = family in _PAIR_USAGE and not (law.atoms or law.components)
    if lacks_list or lacks_pairs or len(given) != len(parameters) or len(dict(ends)) < len(ends):
        raise parser.error(f"Write {usage}.", start)
    if ends and family in _VECTOR_USAGE:
        raise parser.error(f"A {family} has several values, so it takes no bounds.", start)
    arguments = []
    for name, node in [*_bind(family, given, usage, parser, start), *ends]:
        if name == "f":
            node = substitute(node, {variable: Name(POINT)})
        sign = 1 if node in _INFINITE else -(node in {Apply("neg", (x,)) for x in _INFINITE})
        if sign and sign == _ENDS.get(name) and (family == "Density" or name in dict(ends)):
            continue
        if any(Name(other) in _INFINITE for other in names_in(node)):
            hint = " For a flat prior, write Flat(lower=...)." if family == "Uniform" else ""
            raise parser.error(f"In {family}, {name} cannot be infinite.{hint}", start)
        arguments.append((name, node))
    bounds = dict(arguments)
    return replace(
        law,
        arguments=tuple(argument for argument in arguments if argument[0] not in dict(ends)),
        lower=bounds.get("lower"),
        upper=bounds.get("upper"),
    )


def _usage(names: Mapping[str, object]) -> str:
    return " or ".join(f"{name}=" for name in names) if len(names) > 1 else next(iter(names))


def _bind(
    family: str, given: list[tuple[str, Node]], usage: str, parser: Parser, start: Token
) -> Iterator[tuple[str, Node]]:
    given = [(_SYNONYMS.get(name, name), node) for name, node in given]
    for names, (name_in_place, node) in zip(FAMILIES[family].parameters, given, strict=True):
        named = [argument for argument in given if argument[0] in names]
        if len(named) == 1:
            yield named[0]
        elif named or name_in_place:
            raise parser.error(f"Write {usage}.", start)
        elif len(names) > 1:
            raise parser.error(f"Books differ on this parameter, so name it: {usage}.", start)
        else:
            yield next(iter(names)), node
