"""The expression tree, and the one walk that gives it a meaning."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Constant:
    value: Fraction

    def __hash__(self) -> int:
        # A Fraction's own hash takes a modular inverse.
        return hash(self.value.as_integer_ratio())


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Apply:
    """An operator (`+ - * / ^ neg`), a function, or a named constant with no arguments."""

    function: str
    arguments: tuple["Node", ...] = ()

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(*self.arguments)


Node = Constant | Name | Apply

# A model may use these as names of its own, as in `pi ~ Beta(1, 1)`.
NAMED_CONSTANTS: Mapping[str, Node] = {"pi": Apply("pi"), "e": Apply("e")}

# These functions give 1 for true and 0 for false.
COMPARISONS = ("<", "<=", "=", "!=", ">=", ">")
CONNECTIVES = ("and", "or", "not")


def number(value: int | Fraction) -> Constant:
    return Constant(Fraction(value))


def combine(operator: str, *nodes: Node) -> Node:
    """The nodes joined by an operator, from the left."""
    return reduce(lambda left, right: Apply(operator, (left, right)), nodes)


def is_indicator(node: Node) -> bool:
    return isinstance(node, Apply) and node.function in (*COMPARISONS, *CONNECTIVES)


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


def linear_parts(node: Node, variables: set[str]) -> list[tuple[Node, Node]]:
    """Pairs of a coefficient that holds none of the variables, and what it multiplies."""
    match node:
        case Apply("+" | "-" as operator, (left, right)):
            later = right if operator == "+" else Apply("neg", (right,))
            return [*linear_parts(left, variables), *linear_parts(later, variables)]
        case Apply("neg", (inner,)):
            return linear_parts(Apply("*", (number(-1), inner)), variables)
        case Apply("*", (size, inner)) if variables.isdisjoint(names_in(size)):
            return [(Apply("*", (size, k)), x) for k, x in linear_parts(inner, variables)]
        case Apply("*" | "/" as operator, (inner, size)) if variables.isdisjoint(names_in(size)):
            return [(Apply(operator, (k, size)), x) for k, x in linear_parts(inner, variables)]
    return [(number(1), node)]


def names_in(*nodes: Node) -> frozenset[str]:
    names: frozenset[str] = frozenset()
    for node in nodes:
        if not isinstance(node, Constant):
            names |= node.names if isinstance(node, Apply) else {node.name}
    return names


def substitute(node: Node, replacements: Mapping[str, Node]) -> Node:
    if isinstance(node, Name):
        return replacements.get(node.name, node)
    if isinstance(node, Constant) or node.names.isdisjoint(replacements):
        return node
    return Apply(node.function, tuple([substitute(part, replacements) for part in node.arguments]))
