"""Whether a function of the unknowns has a real value wherever they have probability."""

from collections.abc import Iterator

import numpy as np

from bayesdrill.notation.events import compare
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.tree import Apply, Node, combine, names_in, number, subtrees
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.problem import ModelError

# Less than either route can notice, as for the logarithm of a Normal(10, sd=1) variable.
_NEGLIGIBLE = 1e-9


def require_real(model: BoundModel, *functions: Node) -> None:
    """Refuses a root, a power or a logarithm of something that may be negative."""
    for part in (x for function in functions for x in subtrees(function)):
        for argument in _never_negative(part):
            if _may_be_negative(model, argument):
                is_power = isinstance(part, Apply) and part.function == "^"
                raise ModelError(
                    f"{expression_text(part)} has no real value where {expression_text(argument)} "
                    "is negative, and the model allows that."
                    + " Give the power as a whole number, or use abs()."
                    * is_power
                )


def _never_negative(node: Node) -> Iterator[Node]:
    """What must not be negative for this one operation to have a real value."""
    match node:
        case Apply("sqrt" | "log", (argument,)):
            yield argument
        case Apply("logit", (argument,)):
            yield from (argument, combine("-", number(1), argument))
        case Apply("^", (base, power)) if names_in(power) or evaluate(power).denominator != 1:
            yield base


def _may_be_negative(model: BoundModel, node: Node) -> bool:
    if names_in(node).isdisjoint(model.names):
        return False
    context = model.context_for(names_in(node))
    if context.read(node).is_nonnegative:
        return False
    event = compare(context.node(node), "<", number(0))
    with np.errstate(all="ignore"):
        return any(
            context.routes.numeric(at).expectation(event.map(at)).value > _NEGLIGIBLE
            for at in context.verifier.check_points(f"the sign of {expression_text(node)}")
        )
