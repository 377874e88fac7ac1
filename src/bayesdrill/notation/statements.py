"""The model notation: `theta ~ Beta(a, b); x ~ Binomial(n, theta); x = 7`."""

from collections.abc import Callable
from dataclasses import dataclass

from bayesdrill.notation.events import ModelParser, require_comparisons
from bayesdrill.notation.joints import JointDistribution, read_joint
from bayesdrill.notation.law_parser import read_argument, read_law
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.tree import NAMED_CONSTANTS, Apply, Name, Node, is_indicator, names_in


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
class DistributionStatement:
    """`name ~ law`, `log(name) ~ law`, or `name | z = 1 ~ law`."""

    name: str
    law: DistributionSpec
    function: Node
    """What has the law: the name itself, or a function of it."""
    given: Node | None = None
    size: Node | None = None
    """The n of an independent sample, `name[1..n] ~ law`."""


@dataclass(frozen=True)
class Equation:
    """`name = value`: an observation, a definition, or a list of covariates."""

    name: str
    right: Data | Node


@dataclass(frozen=True)
class Condition:
    """A comparison that stands as a statement, such as `y < 3`."""

    proposition: Node


@dataclass(frozen=True)
class EventProbability:
    """`P(event) = value`, or `P(event | given) = value`."""

    event: Node
    given: Node | None
    value: Node


@dataclass(frozen=True)
class Independence:
    """`independent(A, B, ...)`, of named events."""

    names: tuple[str, ...]


Statement = (
    DistributionStatement
    | JointDistribution
    | Equation
    | Condition
    | EventProbability
    | Independence
)

_SUMMARY_KEYS = [
    {"n", centre, *spread} for centre in ("mean", "sum") for spread in ((), ("sd",), ("var",))
]


def parse_model(text: str) -> list[Statement]:
    parser = ModelParser("\n".join(line.partition("#")[0] for line in text.splitlines()))
    statements = []
    while parser.peek().kind != "end":
        if not parser.accept(";"):
            statements.append(_statement(parser))
            if not parser.accept(";"):
                parser.finish()
    return statements


def _statement(parser: ModelParser) -> Statement:
    start = parser.peek()
    if parser.peek(1).text == "(" and parser.accept("P", "Pr", "p"):
        return _event_probability(parser)
    if parser.peek(1).text == "(" and parser.accept("independent"):
        parser.expect("(")
        return Independence(tuple(parser.separated(parser.name, ")")))
    if start.text == "(" and parser.peek(2).text == ",":
        return read_joint(parser)
    if _is_equation(parser):
        name, _ = parser.indexed_name(), parser.expect("=")
        return Equation(name, _value(parser))
    size = None
    if parser.peek(1).text == "[" and parser.peek(3).text == "..":
        left: Node = Name(parser.name())
        size = _sample_size(parser)
    else:
        left = parser.proposition()
    if is_indicator(left):
        return Condition(require_comparisons(left))
    given = parser.conditions() if parser.accept("|") else None
    parser.expect("~", "=")
    names = names_in(left) - NAMED_CONSTANTS.keys() or names_in(left)
    if len(names) != 1:
        raise parser.error("Before ~, write one name, or a function of one name.", start)
    (name,) = names
    law = read_law(parser, name if left == Name(name) else POINT)
    for node in law.nodes():
        require_comparisons(node)
    return DistributionStatement(name, law, left, given, size)


def _sample_size(parser: ModelParser) -> Node:
    parser.expect("[")
    if not parser.accept("1"):
        raise parser.error("A sample is numbered from 1, as in x[1..n].")
    _, size, _ = parser.expect(".."), parser.expression(), parser.expect("]")
    return size


def _is_equation(parser: ModelParser) -> bool:
    """Whether a name, with any index, and then `=` come next."""
    ahead = 1
    if parser.peek(ahead).text == "[":
        while parser.peek(ahead - 1).text not in ("]", ""):
            ahead += 1
    return parser.peek().kind == "name" and parser.peek(ahead).text == "="


def _event_probability(parser: ModelParser) -> EventProbability:
    parser.expect("(")
    event = parser.conditions()
    given = parser.conditions() if parser.accept("|") else None
    parser.expect(")")
    if not parser.accept("="):
        raise parser.error("Write P(A) = 0.4 for an event, or theta ~ ... for a distribution.")
    return EventProbability(event, given, require_comparisons(parser.expression()))


def _value(parser: ModelParser) -> Data | Node:
    start = parser.peek()
    if parser.accept("["):
        return Sample(tuple(parser.separated(parser.expression, "]"))).map(require_comparisons)
    if not parser.accept("Summary", "summary"):
        return require_comparisons(parser.expression())
    parser.expect("(")
    arguments = parser.separated(lambda: read_argument(parser), ")")
    given = dict(arguments)
    if len(given) < len(arguments) or set(given) not in _SUMMARY_KEYS:
        raise parser.error(
            "Write Summary(n=..., mean=...) or Summary(n=..., sum=...), with any sd=...",
            start,
        )
    mean = given.get("mean") or Apply("/", (given["sum"], given["n"]))
    sd = Apply("sqrt", (given["var"],)) if "var" in given else given.get("sd")
    return SampleSummary(given["n"], mean, sd)
