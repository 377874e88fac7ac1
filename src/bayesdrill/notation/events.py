"""Events: `theta > 0.5`, `y = 2`, `1 < theta <= 3`, `a > b and b > 0`."""

from collections.abc import Callable
from dataclasses import dataclass

from bayesdrill.notation.parser import Parser
from bayesdrill.notation.tree import Apply, Name, Node

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}


@dataclass(frozen=True)
class Comparison:
    left: Node
    sign: str
    right: Node

    @property
    def gap(self) -> Node:
        return Apply("-", (self.left, self.right))

    @property
    def opposite(self) -> "Comparison":
        return Comparison(self.left, _OPPOSITES[self.sign], self.right)


@dataclass(frozen=True)
class Event:
    """All of these comparisons hold."""

    comparisons: tuple[Comparison, ...]

    def nodes(self) -> list[Node]:
        return [node for one in self.comparisons for node in (one.left, one.right)]

    def map(self, change: Callable[[Node], Node]) -> "Event":
        return Event(
            tuple(Comparison(change(x.left), x.sign, change(x.right)) for x in self.comparisons)
        )

    def complement(self) -> list["Event"]:
        """Events that do not overlap, one of which holds whenever this does not."""
        return [
            Event((*self.comparisons[:index], comparison.opposite))
            for index, comparison in enumerate(self.comparisons)
        ]


def compare(left: Node, sign: str, right: Node) -> Event:
    return Event((Comparison(left, sign, right),))


def parse_event(text: str) -> Event:
    parser = Parser(text)
    event = read_event(parser)
    parser.finish()
    return event


def read_event(parser: Parser) -> Event:
    comparisons: list[Comparison] = []
    while not comparisons or parser.accept("and", ","):
        left, sign = parser.expression(), parser.accept(*_OPPOSITES)
        if not sign:
            raise parser.error("Expected a comparison, as in theta > 0.5 or 1 < theta < 2.")
        if sign == "=" and isinstance(left, Name) and parser.accept("["):
            for index, entry in enumerate(parser.separated(parser.expression, "]"), 1):
                comparisons.append(Comparison(Name(f"{left.name}[{index}]"), "=", entry))
            continue
        while sign:
            comparisons.append(Comparison(left, sign, parser.expression()))
            left, sign = comparisons[-1].right, parser.accept(*_OPPOSITES)
    return Event(tuple(comparisons))
