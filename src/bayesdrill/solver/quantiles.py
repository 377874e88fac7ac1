"""Quantiles, highest-density sets and other points on an unknown's scale, by both routes."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from sympy import Expr

from bayesdrill.checks import Method
from bayesdrill.notation.tree import Name, Node, names_in
from bayesdrill.solver.bound_model import QueryContext
from bayesdrill.solver.numeric import summaries
from bayesdrill.solver.numeric.functions import value_of
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.numeric.pairs import quantile_near
from bayesdrill.solver.symbolic import locations
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, rational, tidied
from bayesdrill.solver.verified import DisagreementError, Verified
from bayesdrill.solver.verifier import CheckPoint

Interval = tuple[Verified, Verified]


def verify_location(
    context: QueryContext,
    what: str,
    derived: Expr,
    second: Callable[[NumericMarginal, CheckPoint], float],
    method: Method | None = None,
) -> Verified:
    def with_spread(marginal: NumericMarginal, check_point: CheckPoint) -> tuple[float, float]:
        # Only a value that may be zero needs the allowance, so no other gets it.
        may_be_zero = derived == 0 or not context.routes.symbolic.t.is_nonnegative
        return second(marginal, check_point), summaries.spread(marginal) if may_be_zero else 0

    return context.verify(what, derived, with_spread, method)


def quantile(context: QueryContext, subject: Node, level: Fraction) -> Verified:
    """A quantile of an unknown, or of a function of one or two unknowns."""
    node, what = context.node(subject), f"the {float(level):g} quantile"
    if names_in(node) - context.verifier.domains.keys() == {context.routes.target}:
        try:
            if found := _monotone_quantile(context, what, node, level):
                return found
        except NoClosedFormError:
            if context.verifier.domains or len(context.routes.derivation.unknowns) == 1:
                raise
    derived = context.routes.derivation.quantile(context.read(subject), float(level))
    return context.verify(
        what, derived, lambda x, _: quantile_near(x, node, float(level), float(derived))
    )


def _monotone_quantile(
    context: QueryContext, what: str, node: Node, level: Fraction
) -> Verified | None:
    """A quantile of a function of one unknown, or None if the function both rises and falls."""
    symbolic, name = context.routes.symbolic, context.routes.target
    if node == Name(name):
        derived = locations.quantile(symbolic, rational(level))
        return verify_location(
            context, what, derived, lambda x, _: summaries.quantile(x, float(level))
        )
    check_point = context.verifier.check_points(what)[0]
    with np.errstate(all="ignore"):
        direction = summaries.direction_of(context.routes.numeric(check_point), check_point(node))
    if not direction or (direction < 0 and symbolic.is_discrete):
        return None
    level = level if direction > 0 else 1 - level
    point = locations.quantile(symbolic, rational(level))

    def second(marginal: NumericMarginal, check_point: CheckPoint) -> tuple[float, float]:
        points = np.array([summaries.quantile(marginal, p) for p in (float(level), 0.1, 0.9)])
        value, *others = value_of(check_point(node), {name: points})
        return value, abs(others[1] - others[0]) if others[0] * others[1] <= 0 else 0

    return context.verify(what, tidied(context.read(node).xreplace({symbolic.t: point})), second)


def hpd(context: QueryContext, level: Fraction) -> list[Interval]:
    symbolic, what = context.routes.symbolic, "the highest-density set"
    if symbolic.is_discrete:
        points = locations.likeliest_values(symbolic, rational(level))
        values = _verify_all(
            context, what, points, lambda x, _: summaries.likeliest_values(x, float(level))
        )
        return [(value, value) for value in values]
    ends, at_cut = locations.highest_density_set(symbolic, rational(level))

    # The check takes only the height of the cut. It finds the whole set above that for itself.
    def above(marginal: NumericMarginal, check_point: CheckPoint) -> tuple[list[float], float]:
        height = marginal.log_density(np.array([float(check_point.of(at_cut))]))
        return summaries.set_above(marginal, float(height[0]))

    context.verify(f"the probability of {what}", rational(level), lambda x, t: above(x, t)[1])
    values = _verify_all(context, what, ends, lambda x, t: above(x, t)[0])
    return list(zip(values[::2], values[1::2], strict=True))


def _verify_all(
    context: QueryContext,
    what: str,
    derived: list[Expr],
    second: Callable[[NumericMarginal, CheckPoint], list[float]],
) -> list[Verified]:
    found: dict[CheckPoint, list[float]] = {}

    def at(index: int) -> Callable[[NumericMarginal, CheckPoint], float]:
        def one(marginal: NumericMarginal, check_point: CheckPoint) -> float:
            if check_point not in found:
                found[check_point] = second(marginal, check_point)
            if len(found[check_point]) != len(derived):
                raise DisagreementError(f"The two routes disagree on the shape of {what}.")
            return found[check_point][index]

        return one

    return [verify_location(context, what, tidied(x), at(index)) for index, x in enumerate(derived)]
