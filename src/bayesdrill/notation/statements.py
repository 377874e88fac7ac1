"""The model notation: `theta ~ Beta(a, b); x ~ Binomial(n, theta); x = 7`."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bayesdrill.errors import unknown_name
from bayesdrill.notation.families import DISCRETE, FAMILIES
from bayesdrill.notation.parser import Parser
from bayesdrill.notation.tokens import Token
from bayesdrill.notation.tree import Node

Arguments = tuple[tuple[str, Node], ...]


@dataclass(frozen=True)
class Law:
    """A family with its arguments, each under its convention's name and in the family's order."""

    family: str
    arguments: Arguments = ()
    atoms: tuple[tuple[Node, Node], ...] = ()

    def nodes(self) -> list[Node]:
        return [node for _, node in self.arguments] + [node for atom in self.atoms for node in atom]

    def map(self, change: Callable[[Node], Node]) -> "Law":
        return Law(
            self.family,
            tuple((name, change(node)) for name, node in self.arguments),
            tuple((change(value), change(weight)) for value, weight in self.atoms),
        )


@dataclass(frozen=True)
class SampleText:
    values: tuple[Node, ...]


@dataclass(frozen=True)
class SummaryText:
    arguments: Arguments


@dataclass(frozen=True)
class Statement:
    """`name ~ law`, or `name = value`."""

    name: str
    right: Law | SampleText | SummaryText | Node


def parse_model(text: str) -> list[Statement]:
    parser = Parser(re.sub("#.*", "", text))
    statements = []
    while parser.peek().kind != "end":
        if parser.accept(";"):
            continue
        name = parser.name()
        right = _law(parser) if parser.expect("~", "=") == "~" else _value(parser)
        statements.append(Statement(name, right))
        if not parser.accept(";"):
            parser.finish()
    return statements


def _value(parser: Parser) -> SampleText | SummaryText | Node:
    start = parser.peek()
    if parser.accept("["):
        return SampleText(tuple(parser.separated(parser.expression, "]")))
    if not parser.accept("Summary"):
        return parser.expression()
    arguments = _arguments(parser)
    if sorted(name for name, _ in arguments) not in (["mean", "n"], ["mean", "n", "sd"]):
        raise parser.error("Write Summary(n=..., mean=...), with sd=... if it is known.", start)
    return SummaryText(arguments)


def _law(parser: Parser) -> Law:
    start = parser.peek()
    typed = parser.name()
    known = {name.lower(): name for name in [*FAMILIES, DISCRETE]}
    family = known.get(typed.lower())
    if family is None:
        raise parser.error(unknown_name("family", typed, known.values()), start)
    if family != DISCRETE:
        return Law(family, _bind(family, _arguments(parser), parser, start))

    def atom() -> tuple[Node, Node]:
        value = parser.expression()
        parser.expect(":")
        return value, parser.expression()

    parser.expect("(")
    return Law(family, atoms=tuple(parser.separated(atom, ")")))


def _arguments(parser: Parser) -> Arguments:
    """Arguments in brackets. One given by position has an empty name."""

    def argument() -> tuple[str, Node]:
        if parser.peek(1).text != "=":
            return "", parser.expression()
        name = parser.name()
        parser.expect("=")
        return name, parser.expression()

    parser.expect("(")
    return tuple(parser.separated(argument, ")"))


def _bind(family: str, given: Arguments, parser: Parser, start: Token) -> Arguments:
    parameters = FAMILIES[family].parameters
    usage = ", ".join(
        " or ".join(f"{name}=" for name in names) if len(names) > 1 else next(iter(names))
        for names in parameters
    )
    misuse = parser.error(f"Write {family}({usage}).", start)
    if len(given) != len(parameters):
        raise misuse
    bound = []
    for names, (name_in_place, node_in_place) in zip(parameters, given, strict=True):
        named = [(name, node) for name, node in given if name in names]
        if len(named) == 1:
            bound += named
        elif named or name_in_place:
            raise misuse
        elif len(names) > 1:
            reason = f"Books differ on this parameter, so name it: {family}({usage})."
            raise parser.error(reason, start)
        else:
            bound.append((next(iter(names)), node_in_place))
    return tuple(bound)
