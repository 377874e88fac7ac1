"""Derivatives of expression trees, by the chain rule and without SymPy."""

from bayesdrill.notation.tree import Apply, Name, Node, combine, is_indicator, names_in, number
from bayesdrill.solver.problem import TooHardError

_ONE, _TWO = number(1), number(2)


def slope_of(node: Node, name: str) -> Node:
    if not isinstance(node, Apply) or name not in names_in(node):
        return number(node == Name(name))
    if is_indicator(node):
        return number(0)
    if node.function in ("min", "max") and len(node.arguments) > 2:
        return slope_of(combine(node.function, *node.arguments), name)
    terms = [
        Apply("*", (_partial(node, place), slope_of(argument, name)))
        for place, argument in enumerate(node.arguments)
        if name in names_in(argument)
    ]
    return combine("+", *terms)


def _partial(node: Apply, place: int) -> Node:
    """The derivative in one argument."""
    this, other = node.arguments[place], node.arguments[-1 - place]
    match node.function, place:
        case ("+", _) | ("-", 0):
            return _ONE
        case ("neg", _) | ("-", _):
            return number(-1)
        case "*", _:
            return other
        case "/", 0:
            return Apply("/", (_ONE, other))
        case "/", _:
            return Apply("neg", (Apply("/", (node, this)),))
        case "^", 0:
            return Apply("*", (other, Apply("^", (this, Apply("-", (other, _ONE))))))
        case "^", _:
            return Apply("*", (node, Apply("log", (other,))))
        case "exp", _:
            return node
        case "log", _:
            return Apply("/", (_ONE, this))
        case "sqrt", _:
            return combine("/", _ONE, _TWO, node)
        case "logit", _:
            return combine("/", _ONE, this, Apply("-", (_ONE, this)))
        case "expit", _:
            return Apply("*", (node, Apply("-", (_ONE, node))))
        case "abs", _:
            return Apply("sign", (this,))
        case "min" | "max" as function, _:
            lead = Apply("-", (this, other) if function == "max" else (other, this))
            return Apply("/", (Apply("+", (_ONE, Apply("sign", (lead,)))), _TWO))
    raise TooHardError(f"The check cannot minimise a loss with the action under {node.function}.")
