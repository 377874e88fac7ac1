"""Points and sets on an unknown's own scale, by both routes."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from sympy import Expr

from bayesdrill.checks import Method
from bayesdrill.notation.tree import Name, Node, names_in
from bayesdrill.solver.numeric import summaries
from bayesdrill.solver.numeric.functions import value_of
from bayesdrill.solver.numeric.marginal import Marginal
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.routes import Trial
from bayesdrill.solver.setting import Focus
from bayesdrill.solver.symbolic import locations
from bayesdrill.solver.symbolic.expressions import rational, tidied
from bayesdrill.solver.verified import DisagreementError, Verified

Interval = tuple[Verified, Verified]


def verify_location(
    focus: Focus,
    what: str,
    derived: Expr,
    second: Callable[[Marginal, Trial], float],
    method: Method | None = None,
) -> Verified:
    def with_spread(marginal: Marginal, trial: Trial) -> tuple[float, float]:
        # Only a value that may be zero needs the allowance, so no other gets it.
        may_be_zero = derived == 0 or not focus.routes.shape.t.is_nonnegative
        return second(marginal, trial), summaries.spread(marginal) * may_be_zero

    return focus.verify(what, derived, with_spread, method)


def quantile(focus: Focus, subject: Node, level: Fraction) -> Verified:
    """Of an unknown, or of an expression that only rises or only falls with it."""
    shape, name, node = focus.routes.shape, focus.routes.target, focus.node(subject)
    what = f"the {float(level):g} quantile"
    if node == Name(name):
        derived = locations.quantile(shape, rational(level))
        return verify_location(
            focus, what, derived, lambda x, _: summaries.quantile(x, float(level))
        )
    if names_in(node) - focus.bench.domains.keys() != {name}:
        raise ModelError("The solver finds quantiles of an expression in one unknown only.")
    trial = focus.bench.trials(what)[0]
    with np.errstate(all="ignore"):
        direction = summaries.direction_of(focus.routes.second(trial), trial(node))
    if not direction or (direction < 0 and shape.is_discrete):
        raise ModelError(
            "For its quantiles, an expression must only rise, or (if continuous) fall."
        )
    level = level if direction > 0 else 1 - level
    point = locations.quantile(shape, rational(level))

    def second(marginal: Marginal, trial: Trial) -> tuple[float, float]:
        points = np.array([summaries.quantile(marginal, p) for p in (float(level), 0.1, 0.9)])
        value, *others = value_of(trial(node), {name: points})
        return value, abs(others[1] - others[0]) * (others[0] * others[1] <= 0)

    return focus.verify(what, tidied(focus.read(subject).xreplace({shape.t: point})), second)


def hpd(focus: Focus, level: Fraction) -> list[Interval]:
    shape, what = focus.routes.shape, "the highest-density set"
    if shape.is_discrete:
        points = locations.likeliest_values(shape, rational(level))
        values = _verify_all(
            focus, what, points, lambda x, _: summaries.likeliest_values(x, float(level))
        )
        return [(value, value) for value in values]
    ends, at_cut = locations.densest_set(shape, rational(level))

    # The check takes only the height of the cut. It finds the whole set above that for itself.
    def above(marginal: Marginal, trial: Trial) -> tuple[list[float], float]:
        height = marginal.log_density(np.array([float(trial.of(at_cut))]))
        return summaries.set_above(marginal, float(height[0]))

    focus.verify(f"the probability of {what}", rational(level), lambda x, t: above(x, t)[1])
    values = _verify_all(focus, what, ends, lambda x, t: above(x, t)[0])
    return list(zip(values[::2], values[1::2], strict=True))


def _verify_all(
    focus: Focus, what: str, derived: list[Expr], second: Callable[[Marginal, Trial], list[float]]
) -> list[Verified]:
    found: dict[Trial, list[float]] = {}

    def at(index: int) -> Callable[[Marginal, Trial], float]:
        def one(marginal: Marginal, trial: Trial) -> float:
            if trial not in found:
                found[trial] = second(marginal, trial)
            if len(found[trial]) != len(derived):
                raise DisagreementError(f"The two routes disagree on the shape of {what}.")
            return found[trial][index]

        return one

    return [verify_location(focus, what, tidied(x), at(index)) for index, x in enumerate(derived)]
