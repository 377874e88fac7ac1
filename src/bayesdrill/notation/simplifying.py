"""Tidying a formula after numbers have been put into it, without changing its shape."""

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.tree import Apply, Constant, Name, Node, fold, number

_ZERO, _ONE = number(0), number(1)


def simplified(node: Node) -> Node:
    """Exact arithmetic is done, and 1*x, x^1, x + 0 and x + -3 are written as a person would."""
    return fold(node, Constant, Name, simplified_call)


def simplified_call(function: str, parts: list[Node]) -> Node:
    """One step of `simplified`, whose arguments are already tidy."""
    node = Apply(function, tuple(parts))
    if parts and all(isinstance(part, Constant) for part in parts):
        value = evaluate(node)
        # Anything longer is a rounded irrational, which is better left as it was written.
        is_exact = function in ("+", "-", "*", "/", "neg") or value.denominator < 10**12
        return Constant(value) if is_exact else node
    match function, parts:
        case ("*", [Constant(1), x]) | ("+", [Constant(0), x]):
            return x
        case ("*" | "/" | "^", [x, Constant(1)]) | ("+" | "-", [x, Constant(0)]):
            return x
        case ("*" | "/", [Constant(0), _]) | ("*", [_, Constant(0)]):
            return _ZERO
        case "^", [_, Constant(0)]:
            return _ONE
        case ("*", [Constant(-1), x]) | ("-", [Constant(0), x]):
            return Apply("neg", (x,))
        case "+" | "-", [Apply("+" | "-" as inner, (x, Constant(first))), Constant(second)]:
            total = (first if inner == "+" else -first) + (second if function == "+" else -second)
            return simplified_call("+", [x, Constant(total)])
        case "*", [Constant(value), x] if value < 0:
            return Apply("neg", (simplified_call("*", [Constant(-value), x]),))
        case "+" | "-", [x, Constant(value)] if value < 0:
            return Apply("-" if function == "+" else "+", (x, Constant(-value)))
    return node
