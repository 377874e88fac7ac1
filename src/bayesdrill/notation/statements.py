"""The model notation: `theta ~ Beta(a, b); x ~ Binomial(n, theta); x = 7`."""

from collections.abc import Callable
from dataclasses import dataclass

from bayesdrill.notation.law_parser import read_argument, read_law
from bayesdrill.notation.laws import Law
from bayesdrill.notation.parser import Parser
from bayesdrill.notation.tree import Node


@dataclass(frozen=True)
class Sample:
    values: tuple[Node, ...]

    def nodes(self) -> list[Node]:
        return list(self.values)

    def map(self, change: Callable[[Node], Node]) -> "Sample":
        return Sample(tuple(map(change, self.values)))


@dataclass(frozen=True)
class SampleSummary:
    n: Node
    mean: Node
    sd: Node | None = None

    def nodes(self) -> list[Node]:
        return [node for node in (self.n, self.mean, self.sd) if node]

    def map(self, change: Callable[[Node], Node]) -> "SampleSummary":
        return SampleSummary(*map(change, self.nodes()))


Data = Sample | SampleSummary


@dataclass(frozen=True)
class Statement:
    """`name ~ law`, or `name = value`."""

    name: str
    right: Law | Data | Node


def parse_model(text: str) -> list[Statement]:
    parser = Parser("\n".join(line.partition("#")[0] for line in text.splitlines()))
    statements = []
    while parser.peek().kind != "end":
        if parser.accept(";"):
            continue
        name = parser.indexed_name()
        right = read_law(parser, name) if parser.expect("~", "=") == "~" else _value(parser)
        statements.append(Statement(name, right))
        if not parser.accept(";"):
            parser.finish()
    return statements


def _value(parser: Parser) -> Data | Node:
    start = parser.peek()
    if parser.accept("["):
        return Sample(tuple(parser.separated(parser.expression, "]")))
    if not parser.accept("Summary", "summary"):
        return parser.expression()
    parser.expect("(")
    arguments = parser.separated(lambda: read_argument(parser), ")")
    if sorted(name for name, _ in arguments) not in (["mean", "n"], ["mean", "n", "sd"]):
        raise parser.error("Write Summary(n=..., mean=...), with sd=... if it is known.", start)
    return SampleSummary(**dict(arguments))
