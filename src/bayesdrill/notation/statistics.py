"""The statistics of a sample in an expression: `sum(x^2)`, `max(x)`, `order(x, 2)`."""

from collections.abc import Iterator, Mapping

from bayesdrill.notation.tree import Apply, Node, subtrees

STATISTICS = {"sum": 1, "prod": 1, "mean": 1, "sample_var": 1, "median": 1, "range": 1, "order": 2}
"""How many arguments each takes. `min` and `max` are statistics too, if they have just one."""


def is_statistic(node: Node) -> bool:
    return isinstance(node, Apply) and (
        node.function in STATISTICS
        or (node.function in ("min", "max") and len(node.arguments) == 1)
    )


def is_order_statistic(statistic: Apply) -> bool:
    return statistic.function in ("min", "max", "order", "median")


def statistics_in(*nodes: Node) -> Iterator[Apply]:
    for part in (part for node in nodes for part in subtrees(node)):
        if isinstance(part, Apply) and is_statistic(part):
            yield part


def outermost_statistics(*nodes: Node) -> list[Apply]:
    """The distinct statistics that lie inside no other."""
    found: list[Apply] = []
    for node in (node for node in nodes if isinstance(node, Apply)):
        found += [node] if is_statistic(node) else outermost_statistics(*node.arguments)
    return list(dict.fromkeys(found))


def replaced(node: Node, replacements: Mapping[Node, Node]) -> Node:
    """The expression with whole parts of it replaced."""
    if node in replacements or not isinstance(node, Apply):
        return replacements.get(node, node)
    return Apply(node.function, tuple(replaced(x, replacements) for x in node.arguments))
