"""The expression tree, and the one walk that gives it a meaning."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Constant:
    value: Fraction


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Apply:
    """An operator (`+ - * / ^ neg`), a function, or a named constant with no arguments."""

    function: str
    arguments: tuple["Node", ...] = ()


Node = Constant | Name | Apply

# A model may use these as names of its own, as in `pi ~ Beta(1, 1)`.
NAMED_CONSTANTS: Mapping[str, Node] = {"pi": Apply("pi"), "e": Apply("e")}


def number(value: int | Fraction) -> Constant:
    return Constant(Fraction(value))


def combine(operator: str, *nodes: Node) -> Node:
    """The nodes joined by an operator, from the left."""
    return reduce(lambda left, right: Apply(operator, (left, right)), nodes)


def subtrees(node: Node) -> Iterator[Node]:
    yield node
    for part in node.arguments if isinstance(node, Apply) else ():
        yield from subtrees(part)


def fold(
    node: Node,
    constant: Callable[[Fraction], T],
    name: Callable[[str], T],
    apply: Callable[[str, list[T]], T],
) -> T:
    """Rebuild a tree from its leaves up, in whatever arithmetic the three functions give."""
    if isinstance(node, Constant):
        return constant(node.value)
    if isinstance(node, Name):
        return name(node.name)
    return apply(node.function, [fold(part, constant, name, apply) for part in node.arguments])


def names_in(*nodes: Node) -> frozenset[str]:
    return frozenset(x.name for node in nodes for x in subtrees(node) if isinstance(x, Name))


def substitute(node: Node, replacements: Mapping[str, Node]) -> Node:
    def apply(function: str, arguments: list[Node]) -> Node:
        return Apply(function, tuple(arguments))

    return fold(node, Constant, lambda name: replacements.get(name, Name(name)), apply)
