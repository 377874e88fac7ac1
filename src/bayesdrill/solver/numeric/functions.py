"""Expression trees as functions of floats."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from bayesdrill.notation.tree import Node, fold

Function = Callable[[Sequence[float]], float]

_FUNCTIONS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "exp": math.exp,
    "log": math.log,
    "sqrt": math.sqrt,
    "logit": lambda p: math.log(p) - math.log1p(-p),
    "expit": lambda x: 1 / (1 + math.exp(-x)) if x > 0 else math.exp(x) / (1 + math.exp(x)),
    "gamma": math.gamma,
    "factorial": lambda n: math.gamma(n + 1),
    "binomial": lambda n, k: float(math.comb(round(n), round(k))),
    "pi": lambda: math.pi,
    "e": lambda: math.e,
}


def compile_node(
    node: Node, variables: Sequence[str], values: Mapping[str, Fraction] | None = None
) -> Function:
    """A function of the variables' values, in order. What is constant is worked out once."""

    def name(text: str) -> Function | float:
        if text in variables:
            return operator.itemgetter(variables.index(text))
        return float((values or {})[text])

    return _as_function(fold(node, float, name, _apply))


def _apply(name: str, arguments: list[Function | float]) -> Function | float:
    function = _FUNCTIONS[name]
    if not any(map(callable, arguments)):
        return function(*arguments)
    parts = [_as_function(argument) for argument in arguments]
    return lambda point: function(*[part(point) for part in parts])


def _as_function(compiled: Function | float) -> Function:
    return compiled if callable(compiled) else lambda _: compiled
