"""Events: `theta > 0.5`, `1 < y <= 3`, `a > b and b > 0`, `A or not B`.

A proposition is an expression tree whose value is 1 or 0, so it is also an indicator.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from bayesdrill.notation.parser import Parser
from bayesdrill.notation.statistics import STATISTICS
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import (
    COMPARISONS,
    CONNECTIVES,
    Apply,
    Name,
    Node,
    is_indicator,
    number,
    subtrees,
)
from bayesdrill.notation.writing import expression_text

MODEL_FUNCTIONS = ("Phi", "sin", "cos")
"""The functions that a model has, beside those of a typed answer."""
_OTHER_FUNCTIONS = {
    "floor", "ceil", "ceiling", "round", "mod", "sign", "sgn", "tan", "atan", "arctan", "asin",
    "acos", "sinh", "cosh", "tanh", "erf", "log10", "log2", "pnorm", "choose", "digamma", "Gamma",
}  # fmt: skip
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
    """All of these comparisons hold. A part with `or` or `not` is its indicator compared with 1."""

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


class ModelParser(Parser):
    """Reads the expressions of models and queries, which may hold indicators and `|x|`."""

    def conditions(self) -> Node:
        """Propositions with commas between them, all of which hold."""
        return self._joined("and", self.proposition, ",")

    def proposition(self) -> Node:
        """A proposition, or a plain expression if no comparison or connective comes."""
        return self._joined("or", lambda: self._joined("and", self._negation, "and"), "or")

    def _joined(self, connective: str, read_part: Callable[[], Node], sign: str) -> Node:
        parts = [read_part()]
        while self.accept(sign):
            parts.append(read_part())
        return joined(connective, parts)

    def _negation(self) -> Node:
        is_negated = False
        while self.accept("not", "~"):
            is_negated = not is_negated
        node = self._chain()
        return Apply("not", (node,)) if is_negated != bool(self.accept("'")) else node

    def _chain(self) -> Node:
        left, links = self.expression(), list[Node]()
        if self.accept("in"):
            return self._membership(left)
        while sign := self.accept(*COMPARISONS):
            if sign == "=" and isinstance(left, Name) and self.accept("["):
                for index, entry in enumerate(self.separated(self.expression, "]"), 1):
                    links.append(Apply("=", (Name(f"{left.name}[{index}]"), entry)))
                break
            right = self.expression()
            links.append(Apply(sign, (left, right)))
            left = right
        return joined("and", links) if links else left

    def _membership(self, member: Node) -> Node:
        """What follows `in`: a set such as {1, 2}, or an interval such as (0, 1]."""
        opening = self.expect("{", "(", "[")
        if opening == "{":
            values = self.separated(self.expression, "}")
            return joined("or", [Apply("=", (member, value)) for value in values])
        low, _, high = self.expression(), self.expect(","), self.expression()
        below, above = ("<" if x in "()" else "<=" for x in (opening, self.expect(")", "]")))
        return Apply("and", (Apply(below, (low, member)), Apply(above, (member, high))))

    def _statistic(self) -> Node:
        start, function, _ = self.peek(), self.name().lower(), self.expect("(")
        arguments = self.separated(self.proposition, ")")
        if len(arguments) != STATISTICS.get(function, len(arguments)):
            usage = "order(x, 2)" if function == "order" else f"{function}(x)"
            raise self.error(f"Write {usage}, where x is a sample.", start)
        return Apply(function, tuple(arguments))

    def _atom(self) -> Node:
        word = self.peek().text
        if self.peek(1).text == "(" and (word in STATISTICS or word.lower() in ("min", "max")):
            self._deepen()
            return self._statistic()
        if word in _OTHER_FUNCTIONS and self.peek(1).text == "(":
            # As a product, it would give a formula in a symbol with that name.
            raise self.error(f"There is no function {word} here. For a product, write *.")
        if word in MODEL_FUNCTIONS and self.peek(1).text == "(":
            return Apply(self.name(), (self._atom(),))
        if self.accept("|"):
            node, _ = self.expression(), self.expect("|")
            return Apply("abs", (node,))
        if self.peek().text == "I" and self.peek(1).text == "(":
            factor, node = Name(self.name()), self._atom()
            return node if is_indicator(node) else Apply("*", (factor, node))
        if not self.accept("("):
            return super()._atom()
        # A bracket takes twice as many calls here, so it counts twice.
        self._deepen()
        node, _ = self.proposition(), self.expect(")")
        return node


def joined(connective: str, parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Apply(connective, tuple(parts))


def conjuncts(proposition: Node) -> list[Node]:
    """The parts that `and` joins."""
    if isinstance(proposition, Apply) and proposition.function == "and":
        return [x for part in proposition.arguments for x in conjuncts(part)]
    return [proposition]


def require_comparisons(node: Node, is_event: bool = False) -> Node:
    """The node, if all that `and`, `or` and `not` join in it are comparisons, and not numbers."""
    calls = (x for x in subtrees(node) if isinstance(x, Apply) and x.function in CONNECTIVES)
    parts = [part for call in calls for part in call.arguments]
    for part in [node, *parts] if is_event else parts:
        if not is_indicator(part):
            raise NotationError(
                "Expected a comparison, as in theta > 0.5 or 1 < theta < 2, but found "
                f"{expression_text(part)[:40]}."
            )
    return node


def event_of(proposition: Node) -> Event:
    comparisons = []
    for part in conjuncts(require_comparisons(proposition, is_event=True)):
        if isinstance(part, Apply) and part.function in COMPARISONS:
            comparisons.append(Comparison(part.arguments[0], part.function, part.arguments[1]))
        else:
            comparisons.append(Comparison(part, "=", number(1)))
    return Event(tuple(comparisons))


def compare(left: Node, sign: str, right: Node) -> Event:
    return Event((Comparison(left, sign, right),))


@lru_cache(maxsize=4096)
def parse_proposition(text: str) -> Node:
    """A proposition, or any other expression of the model notation."""
    parser = ModelParser(text)
    node = parser.conditions()
    parser.finish()
    return node
