"""Expression trees as functions of arrays. Sizes are kept as logs, so that none overflows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from bayesdrill.notation.events import Event, event_of
from bayesdrill.notation.tree import (
    COMPARISONS,
    Apply,
    Constant,
    Name,
    Node,
    is_indicator,
    names_in,
    number,
    subtrees,
)

Array = NDArray[np.float64]
Values = Mapping[str, Array]
Signed = tuple[Array, Array]
"""A sign, and the log of a size."""

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "neg": np.negative,
    "abs": np.abs,
    "sign": np.sign,
    "min": lambda *xs: reduce(np.minimum, xs),
    "max": lambda *xs: reduce(np.maximum, xs),
    "exp": np.exp,
    "log": np.log,
    "sqrt": np.sqrt,
    "logit": special.logit,
    "expit": special.expit,
    "Phi": special.ndtr,
    "sin": np.sin,
    "cos": np.cos,
    "gamma": special.gamma,
    "factorial": lambda n: special.gamma(n + 1),
    "binomial": special.binom,
    "pi": lambda: np.pi,
    "e": lambda: np.e,
    **{sign: lambda a, b, sign=sign: holds(a, sign, b).astype(float) for sign in COMPARISONS},
    "and": lambda *truths: reduce(np.minimum, truths),
    "or": lambda *truths: reduce(np.maximum, truths),
    "not": lambda truth: 1 - truth,
}
_MOST_BRANCHES = 16
_UNDERFLOW = -700.0
# Each takes the gap between the two sides, and the most of it that may be rounding.
_TESTS: dict[str, Callable[..., Any]] = {
    "<": lambda gap, slack: gap < -slack,
    "<=": np.less_equal,
    "=": lambda gap, slack: np.abs(gap) <= slack,
    ">=": lambda gap, slack: gap >= -slack,
    ">": np.greater,
    "!=": lambda gap, slack: np.abs(gap) > slack,
}


def value_of(node: Node, values: Values) -> Array:
    if isinstance(node, Constant):
        top, bottom = node.value.as_integer_ratio()
        return np.asarray(top / bottom)
    if isinstance(node, Name):
        return np.asarray(values[node.name])
    return np.asarray(_FUNCTIONS[node.function](*[value_of(x, values) for x in node.arguments]))


def signed_log(node: Node, values: Values) -> Signed:
    match node:
        case Apply("exp", (exponent,)):
            return np.ones(()), value_of(exponent, values)
        case Apply("*" | "/" as operator, (left, right)):
            (sign, size), (other_sign, other) = signed_log(left, values), signed_log(right, values)
            return sign * other_sign, size + other if operator == "*" else size - other
        case Apply("^", (base, Constant(2))):
            return np.ones(()), 2 * signed_log(base, values)[1]
        case Apply("^", (base, exponent)):
            (sign, size), power = signed_log(base, values), value_of(exponent, values)
            with np.errstate(invalid="ignore"):
                if_negative = np.power(-1.0, power)
            return np.where(sign < 0, if_negative, 1.0), np.where(power == 0, 0.0, size * power)
        case Apply("gamma" | "factorial" as function, (argument,)):
            x = value_of(argument, values) + (function == "factorial")
            return special.gammasgn(x), special.gammaln(x)
    plain = value_of(node, values)
    sign, size = np.sign(plain), np.log(np.abs(plain))
    if isinstance(node, Apply) and node.function in "+-" and not np.isfinite(size).all():
        (a, log_a), (b, log_b) = (signed_log(part, values) for part in node.arguments)
        *signs, log_a, log_b = np.broadcast_arrays(
            a, b if node.function == "+" else -b, log_a, log_b
        )
        rescued = signed_sum(np.array(signs), np.array([log_a, log_b]), axis=0)
        lost = ~np.isfinite(size)
        return np.where(lost, rescued[0], sign), np.where(lost, rescued[1], size)
    return sign, size


def signed_sum(signs: Array, logs: Array, axis: int = -1) -> Signed:
    """The sum along an axis of numbers held as signs and logs, in the same form."""
    terms, shift = scaled_terms(signs, logs, axis)
    total = terms.sum(axis)
    return np.sign(total), np.log(np.abs(total)) + shift


def scaled_terms(signs: Array, logs: Array, axis: int = -1) -> tuple[Array, Array]:
    """The numbers divided by the largest along an axis, and the log of that divisor."""
    top = logs.max(axis, keepdims=True)
    top = np.where(np.isfinite(top), top, 0)
    gaps = logs - top
    # An exponential that underflows takes several times as long.
    sizes = np.exp(np.maximum(gaps, _UNDERFLOW))
    return np.where(gaps < _UNDERFLOW, 0, signs * sizes), top.squeeze(axis)


def holds(left: Array, sign: str, right: Array) -> NDArray[np.bool_]:
    """Where a comparison is true, allowing for the rounding that makes 3 × 0.1 miss 0.3."""
    return np.asarray(_TESTS[sign](left - right, 1e-14 * np.abs(right)))


def kinks_in(*nodes: Node) -> list[Node]:
    """Expressions that are zero wherever one of these has a corner or a jump."""
    kinks: list[Node] = []
    for part in (part for node in nodes for part in subtrees(node) if isinstance(part, Apply)):
        if part.function in ("abs", "sign"):
            kinks += part.arguments
        elif part.function in ("min", "max", *COMPARISONS):
            pairs = enumerate(part.arguments)
            kinks += [Apply("-", (a, b)) for index, a in pairs for b in part.arguments[:index]]
    return [branch for kink in dict.fromkeys(kinks) for branch in _branches(kink)]


def margins_within(proposition: Node) -> list[Node]:
    """Expressions that are never negative where a proposition holds."""
    margins: list[Node] = []
    for one in event_of(proposition).comparisons:
        if one.sign in (">", ">=", "="):
            margins.append(one.gap)
        if one.sign in ("<", "<=", "="):
            margins.append(Apply("-", (one.right, one.left)))
    return [margin for margin in margins if not kinks_in(margin)]


def _branches(node: Node) -> list[Node]:
    """The smooth expressions that an expression follows between its corners."""
    if not isinstance(node, Apply):
        return [node]
    if is_indicator(node):
        return [number(0), number(1)]
    options = [_branches(argument) for argument in node.arguments]
    if node.function in ("min", "max"):
        return [branch for option in options for branch in option]
    if node.function == "abs":
        return [*options[0], *(Apply("neg", (branch,)) for branch in options[0])]
    return [Apply(node.function, choice) for choice in islice(product(*options), _MOST_BRANCHES)]


def linear_root(node: Node, name: str, values: Values) -> tuple[Array, Array] | None:
    """The root and slope of an expression that is linear in this name, the others being known."""
    if not {name} <= names_in(node) <= {name, *values} or not _is_linear(node, name):
        return None
    at_zero = value_of(node, {**values, name: np.zeros(())})
    step = np.maximum(np.abs(at_zero), 1)
    slope = (value_of(node, {**values, name: step}) - at_zero) / step
    return -at_zero / slope, slope


def _is_linear(node: Node, name: str) -> bool:
    if not isinstance(node, Apply) or name not in names_in(node):
        return True
    holding = [index for index, part in enumerate(node.arguments) if name in names_in(part)]
    keeps = node.function in ("+", "-", "neg") or holding in {"*": [[0], [1]], "/": [[0]]}.get(
        node.function, []
    )
    return keeps and all(_is_linear(part, name) for part in node.arguments)


@dataclass(frozen=True)
class Weight:
    """What the joint density is multiplied by: an expression, or an event's indicator."""

    source: Node | Event

    @property
    def names(self) -> frozenset[str]:
        source = self.source
        return names_in(*source.nodes()) if isinstance(source, Event) else names_in(source)

    @property
    def kinks(self) -> list[Node]:
        if not isinstance(self.source, Event):
            return kinks_in(self.source)
        gaps = [branch for one in self.source.comparisons for branch in _branches(one.gap)]
        return gaps + kinks_in(*self.source.nodes())

    def at(self, values: Values) -> Array:
        if not isinstance(self.source, Event):
            return value_of(self.source, values)
        truths = (
            holds(value_of(one.left, values), one.sign, value_of(one.right, values))
            for one in self.source.comparisons
        )
        return np.asarray(reduce(np.logical_and, truths))

    def times(self, density: Signed, values: Values) -> Signed:
        if isinstance(self.source, Event):
            return density[0], np.where(self.at(values), density[1], -np.inf)
        sign, size = signed_log(self.source, values)
        possible = density[1] > -np.inf
        size = np.where(np.isnan(sign), np.nan, size)
        return density[0] * sign, np.where(possible, density[1] + size, -np.inf)
