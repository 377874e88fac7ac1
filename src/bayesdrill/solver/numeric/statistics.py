"""Statistics of a sample from their definitions, and their moments by repeated addition."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import product

import numpy as np

from bayesdrill.notation.statistics import is_statistic
from bayesdrill.notation.tree import Apply, Name, Node
from bayesdrill.solver.numeric.functions import Array, Values, value_of

_DEFINITIONS: Mapping[str, Callable[..., object]] = {
    "sum": np.sum,
    "prod": np.prod,
    "mean": np.mean,
    "sample_var": lambda x: np.var(x, ddof=1),
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "order": lambda x, k: np.sort(x)[round(float(k)) - 1],
}

Powers = tuple[int, ...]


def value_on(node: Node, values: Values) -> Array:
    """An expression's value, where each sample's name has an array of observations."""
    if not isinstance(node, Apply):
        return value_of(node, values)
    parts = {str(k): value_on(part, values) for k, part in enumerate(node.arguments)}
    if is_statistic(node):
        return np.asarray(_DEFINITIONS[node.function](*parts.values()), float)
    return value_of(Apply(node.function, tuple(map(Name, parts))), parts)


def moment_of_totals(powers: Sequence[int], n: int, moment: Callable[[Powers], float]) -> float:
    """The mean of a product of powers of several totals over one sample of size n.

    `moment` gives the same for a sample of one. The binomial theorem joins two samples.
    """
    lower = list(product(*(range(power + 1) for power in powers)))

    def joined(one: dict[Powers, float], other: dict[Powers, float]) -> dict[Powers, float]:
        return {
            whole: math.fsum(
                math.prod(map(math.comb, whole, part))
                * one[part]
                * other[tuple(a - b for a, b in zip(whole, part, strict=True))]
                for part in product(*(range(power + 1) for power in whole))
            )
            for whole in lower
        }

    total, doubled = {x: float(not any(x)) for x in lower}, {x: moment(x) for x in lower}
    for digit in reversed(f"{n:b}"):
        total = joined(total, doubled) if digit == "1" else total
        doubled = joined(doubled, doubled)
    return total[tuple(powers)]
