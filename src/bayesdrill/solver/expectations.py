"""Means, variances, covariances and the least expected loss, by both routes."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

import mpmath
import sympy

from bayesdrill.notation.queries import ACTION
from bayesdrill.notation.tree import Apply, Constant, Name, Node, names_in, subtrees
from bayesdrill.solver import quantiles
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.numeric import summaries
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.problem import InfiniteError, ModelError
from bayesdrill.solver.symbolic.expressions import power, rational, tidied
from bayesdrill.solver.symbolic.losses import bayes_estimate
from bayesdrill.solver.verified import Verified
from bayesdrill.solver.verifier import CheckPoint, Number

_SMALL = Constant(Fraction(1, 5))


def expectation(model: BoundModel, node: Node, noun: str) -> Verified:
    context = _near_zero(model, node).context_for(names_in(node))
    with _finite(f"The {noun} is infinite or undefined: its integral diverges."):
        derived = context.routes.derivation.expectation(context.read(node))

    def second(marginal: NumericMarginal, check_point: CheckPoint) -> tuple[Number, Number]:
        total = marginal.expectation(check_point(context.node(node)))
        return total.value, total.size

    return context.verify(f"the {noun}", derived, second)


def variance_power(model: BoundModel, node: Node, noun: str, exponent: Fraction) -> Verified:
    """A power of the variance: 1/2 gives the standard deviation, and -1 the precision."""
    context = model.context_for(names_in(node))
    with _finite(f"The {'variance' if exponent < 0 else noun} is infinite: its integral diverges."):
        variance = context.routes.derivation.variance(context.read(node))
    if variance == 0 and exponent < 0:
        raise ModelError("The posterior is certain, so its precision is infinite.")

    def second(marginal: NumericMarginal, check_point: CheckPoint) -> tuple[Number, Number]:
        mean, var = summaries.mean_and_variance(marginal, check_point(context.node(node)))
        return mpmath.mpf(var) ** float(exponent), abs(mean) if variance == 0 else 0

    return context.verify(f"the {noun}", tidied(power(variance, rational(exponent))), second)


def covariance(model: BoundModel, nodes: tuple[Node, Node], is_scaled: bool) -> Verified:
    """The covariance or, if `is_scaled`, the correlation."""
    context = model.context_for(names_in(*nodes))
    derivation, expressions = context.routes.derivation, list(map(context.read, nodes))
    with _finite("The covariance needs finite variances, and an integral for them diverges."):
        variances = sympy.Mul(*map(derivation.variance, expressions))
        derived = derivation.covariance(*expressions)
    if is_scaled:
        if variances == 0:
            raise ModelError("One of the two is constant, so they have no correlation.")
        derived = tidied(derived / sympy.sqrt(variances))

    def second(marginal: NumericMarginal, check_point: CheckPoint) -> tuple[Number, Number]:
        value, scale = summaries.covariance(
            marginal, *(check_point(context.node(node)) for node in nodes)
        )
        return (value / scale, 1) if is_scaled else (value, scale)

    return context.verify("the correlation" if is_scaled else "the covariance", derived, second)


def estimate(model: BoundModel, loss: Node) -> Verified:
    """The action with the least expected loss."""
    context = model.context_for(names_in(loss) - {ACTION})
    node = context.node(loss)
    with _finite("The expected loss is infinite, so no action is best."):
        derived = bayes_estimate(node, context.routes.symbolic)
    return quantiles.verify_location(
        context,
        "the estimate",
        derived,
        lambda x, t: summaries.estimate(x, t(node)),
        "minimisation",
    )


def _near_zero(model: BoundModel, node: Node) -> BoundModel:
    """A generating function, such as E(exp(t*X)) or E(t^X), is checked where it is finite."""
    for part in subtrees(node):
        match part:
            case Apply("exp" | "^", (*_, exponent)) if names_in(exponent) & {*model.names}:
                for name in map(Name, sorted(names_in(part) - {*model.names, *model.free})):
                    model = model.within(
                        Apply(">", (name, Constant(Fraction(0)))), Apply("<", (name, _SMALL))
                    )
    return model


@contextmanager
def _finite(message: str) -> Iterator[None]:
    try:
        yield
    except InfiniteError:
        raise ModelError(message) from None
