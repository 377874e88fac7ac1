"""Bayes estimates: by formula for the textbook losses, and otherwise from the loss's derivative."""

import math
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

import sympy
from sympy import Expr, S, Symbol

from bayesdrill.notation.queries import ACTION
from bayesdrill.notation.tree import Node
from bayesdrill.solver.problem import InfiniteError, ModelError
from bayesdrill.solver.symbolic.expressions import (
    Indicator,
    IsZero,
    NoClosedFormError,
    evaluated,
    power,
    tidied,
)
from bayesdrill.solver.symbolic.floats import compile_sum, corners_of, crossings, root
from bayesdrill.solver.symbolic.locations import TIE, quantile
from bayesdrill.solver.symbolic.marginal import SymbolicMarginal
from bayesdrill.solver.symbolic.terms import CORNERS
from bayesdrill.solver.symbolic.writing import latex

_D = Symbol(ACTION, real=True)
_MEAN = sympy.Function("E")
_GAP = sympy.Dummy("gap", positive=True)


def bayes_estimate(loss: Node, marginal: SymbolicMarginal) -> Expr:
    if level := _critical_fractile(loss, marginal):
        return _balance_costs(level, marginal)
    formula = marginal.context.read(loss, {ACTION: _D})
    if not marginal.is_discrete and _jumps(formula) and _only_compares(formula):
        raise ModelError(
            f"No action has any probability of being exactly right, since {marginal.t} is "
            "continuous. Ask for the mode, which is the limit of the estimate under 0-1 loss."
        )
    try:
        return tidied(_by_expectations(formula, marginal))
    except InfiniteError:
        return _only_finite_action(formula, marginal)
    except NoClosedFormError:
        pass
    if formula.free_symbols - {marginal.t, _D} or marginal.derivation.problem.free:
        raise NoClosedFormError("The solver finds no formula for the estimate under this loss.")
    if _jumps(formula) and marginal.table:
        if _only_compares(formula) and marginal.is_discrete:
            return _best_value(formula, marginal)
        if not _is_continuous(formula, marginal.t):
            raise ModelError(
                f"This loss jumps, and {marginal.t} has single values, so there may be no best "
                f"action. Compare the actions that you have, with E(LOSS) for each value of {_D}."
            )
    return _by_search(formula, marginal)


def textbook_rule(loss: Node, marginal: SymbolicMarginal) -> tuple[str, list[Expr]]:
    """The rule for this loss's Bayes estimate, in Markdown, and what the rule takes the mean of."""
    given = " posterior" if marginal.derivation.problem.observed else ""
    if level := _critical_fractile(loss, marginal):
        name = "median" if level == S.Half else f"${latex(tidied(level))}$ quantile"
        return (
            "This loss is linear on each side. If each unit of underestimation costs $k_1$, and "
            "each unit of overestimation costs $k_2$, the best action is the $k_1/(k_1 + k_2)$ "
            f"quantile. Here that is the{given} {name}."
        ), []

    def in_symbols(weight: Expr) -> Expr:
        size, rest = sympy.factor(weight).as_independent(*marginal.context.variables, as_Add=False)
        return size if rest == 1 else size * _MEAN(rest)

    try:
        rule, _ = _level_point(
            _weights(marginal.context.read(loss, {ACTION: _D}), marginal), in_symbols
        )
    except ModelError:
        if _jumps(marginal.context.read(loss, {ACTION: _D})):
            return "A numerical search finds the action with the least expected loss.", []
        return "A numerical search finds the action at which its derivative is zero.", []
    return (
        f"Setting its derivative to zero gives $d = {latex(rule)}$, where $E$ is the{given} mean.",
        sorted((mean.args[0] for mean in rule.atoms(_MEAN)), key=sympy.default_sort_key),
    )


def _critical_fractile(loss: Node, marginal: SymbolicMarginal) -> Expr | None:
    """The level of the best quantile under a loss that is linear on each side."""
    context = marginal.context
    under, over = (
        _off_by(context.read(loss, {ACTION: _D, marginal.t.name: _D + sign * _GAP})) / _GAP
        for sign in (1, -1)
    )
    constant = not (under + over).has(_D, _GAP, *context.variables)
    return under / (under + over) if constant and under.is_positive and over.is_positive else None


def _off_by(loss: Expr) -> Expr:
    """A loss in the positive error _GAP, with the indicators settled that depend only on that."""
    settled = {
        x: x.xreplace({_GAP: S.One}) for x in loss.atoms(Indicator) if (x.args[0] / _GAP).is_number
    }
    return loss.xreplace(settled)


def _jumps(loss: Expr) -> list[Expr]:
    """The indicators that hold the action."""
    return [x for x in loss.atoms(Indicator) if x.has(_D)]


def _only_compares(loss: Expr) -> bool:
    """Whether the loss asks of the action only whether it equals something."""
    return not loss.xreplace(dict.fromkeys(loss.atoms(IsZero), sympy.Dummy())).has(_D)


def _is_continuous(loss: Expr, t: Symbol) -> bool:
    """Whether the loss changes its form only at d = t, and has no jump there."""
    sides = (_off_by(loss.xreplace({_D: t + side * _GAP})) for side in (-1, 0, 1))
    limits = {x if x.has(Indicator) else x.xreplace({_GAP: S.Zero}) for x in sides}
    return len(limits) == 1


def _best_value(loss: Expr, marginal: SymbolicMarginal) -> Expr:
    """The best of the unknown's own values, under a loss such as 0-1 loss."""
    if any(x.xreplace({_D: marginal.t}) != 1 for x in _jumps(loss)):
        raise NoClosedFormError
    at, table = compile_sum([loss], marginal.t, _D), marginal.table
    # Choosing a value saves only what a miss would cost at that value.
    savings = {x: p * (at(float(x), math.inf) - at(float(x), float(x))) for x, p in table.items()}
    most = max(savings.values())
    best = [x for x, saving in savings.items() if saving >= most * (1 - TIE)]
    if len(best) != 1:
        raise ModelError("Several actions tie for the least expected loss.")
    return best[0]


def _balance_costs(level: Expr, marginal: SymbolicMarginal) -> Expr:
    # Every action is infinitely bad unless the mean is finite.
    with suppress(NoClosedFormError):
        marginal.derivation.expectation(marginal.t)
    estimate = quantile(marginal, level)
    if (
        marginal.is_discrete
        and abs(marginal.probability_between(-math.inf, float(estimate)) - level) < TIE
    ):
        following = next(point for point, p in marginal.table.items() if point > estimate and p)
        raise ModelError(
            f"Every action from {float(estimate):g} to {float(following):g} ties for the least "
            "expected loss."
        )
    return estimate


def _by_expectations(loss: Expr, marginal: SymbolicMarginal) -> Expr:
    weights, expectation = _weights(loss, marginal), marginal.derivation.expectation
    # The constant term does not move the minimum, but if it is infinite every action is as bad.
    with suppress(NoClosedFormError):
        expectation(weights.get(S.One, S.Zero))
    estimate, slope = _level_point(weights, expectation)
    if marginal.context.sign(slope.diff(_D).xreplace({_D: estimate})) <= 0:
        raise ModelError("The expected loss has no minimum.")
    return estimate


def _weights(loss: Expr, marginal: SymbolicMarginal) -> dict[Expr, Expr]:
    """The loss as a sum of (a function of d) × (a function of the unknowns)."""
    if loss.has(*CORNERS) or sympy.count_ops(loss) > 200:
        raise NoClosedFormError
    weights: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
    for summand in _separated(loss):
        weight, action = summand.as_independent(_D, as_Add=False)
        if marginal.context.varies(action):
            raise NoClosedFormError
        weights[action] += weight
    return weights


def _level_point(weights: dict[Expr, Expr], mean: Callable[[Expr], Expr]) -> tuple[Expr, Expr]:
    """The action at which the expected loss has zero slope, and that slope as a formula."""
    slopes: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
    for action, weight in weights.items():
        for part in sympy.Add.make_args(action.diff(_D)) if action != 1 else ():
            size, rest = part.as_independent(_D, as_Add=False)
            slopes[rest] += size * mean(weight)
    if len(slopes) < 2:
        raise ModelError("The expected loss has no minimum.")
    if len(slopes) > 2:
        raise NoClosedFormError
    (one, a), (other, b) = slopes.items()
    return _solved(sympy.powsimp(one / other), -b / a), a * one + b * other


def _only_finite_action(loss: Expr, marginal: SymbolicMarginal) -> Expr:
    """The end of the support at which the loss's weight has a pole: no other action is finite."""
    for end in (x for piece in marginal.curves for x in (piece.low, piece.high) if x.is_finite):
        at_end = loss.xreplace({_D: end})
        with suppress(InfiniteError):
            if not at_end.has(sympy.zoo, sympy.nan) and at_end.has(marginal.t):
                marginal.derivation.expectation(at_end)
                return end
    raise InfiniteError


def _separated(loss: Expr) -> tuple[Expr, ...]:
    # A weight such as 1/(theta (1 - theta)) is hidden, or expanding would mix it with the action.
    weights = {
        x: sympy.Dummy(positive=True)
        for x in loss.atoms(sympy.Pow)
        if x.exp.is_negative and not x.has(_D) and x.base.is_Add
    }
    expanded = sympy.expand(loss.xreplace(weights), force=True)
    return sympy.Add.make_args(expanded.xreplace({name: x for x, name in weights.items()}))  # type: ignore[no-any-return]


def _solved(function: Expr, value: Expr) -> Expr:
    """The d at which a power or an exponential of d takes this value."""
    base, exponent = function.as_base_exp()
    if base == _D and exponent.is_number:
        return power(value, 1 / exponent)
    if base is sympy.E and not (exponent / _D).has(_D):
        # SymPy can spend minutes on the log of an exact sum.
        value = evaluated(value) if value.is_number and value.has(sympy.Add) else value
        return sympy.expand_log(sympy.log(value), force=True) / (exponent / _D)
    raise NoClosedFormError


def _differenced(expected: Callable[[float], float], step: float) -> Callable[[float], float]:
    """The slope of the expected loss. Where a loss jumps, its own derivative misses the jump."""

    def slope(d: float) -> float:
        near, far = (expected(d + k * step) - expected(d - k * step) for k in (1, 2))
        return (8 * near - far) / (12 * step)

    return slope


def _is_trough(expected: Callable[[float], float], d: float, step: float) -> bool:
    return min(expected(d - step), expected(d + step)) > expected(d) + 1e-9 * abs(expected(d))


def _by_search(loss: Expr, marginal: SymbolicMarginal) -> Expr:
    bends = [compile_sum([bend], marginal.t, _D) for bend in corners_of(loss)]

    def mean_of(expression: Expr) -> Callable[[float], float]:
        function = compile_sum([expression], marginal.t, _D)

        def mean(d: float) -> float:
            total = sum(p * function(float(x), d) for x, p in marginal.table.items() if p)
            for piece in marginal.curves:
                grid = piece.curve.integrator.grid
                corners = [x for bend in bends for x in crossings(lambda x, f=bend: f(x, d), grid)]  # type: ignore[misc]
                total += piece.expect(lambda x: function(x, d), corners=corners)
            return total

        return mean

    loss_at = compile_sum([loss], marginal.t, _D)
    expected, slope = mean_of(loss), mean_of(loss.diff(_D))
    actions = sorted({float(quantile(marginal, sympy.Rational(k, 32))) for k in range(1, 32, 2)})
    is_broken = bool(_jumps(loss)) and not _is_continuous(loss, marginal.t)
    if is_broken:
        slope = _differenced(expected, (actions[-1] - actions[0]) / 4000)
    values = {d: value for d in actions if math.isfinite(value := expected(d))}
    if not values:
        raise ModelError("The expected loss is infinite, or not real, for every likely action.")
    start = min(values, key=values.__getitem__)
    direction, step = -1 if slope(start) > 0 else 1, (actions[-1] - actions[0] or 1) / 32
    for _ in range(80):
        end = start + direction * step
        there = math.nan if math.isnan(loss_at(actions[0], end)) else direction * slope(end)
        if there >= 0:
            best = root(slope, min(start, end), max(start, end))
            if is_broken and not _is_trough(expected, best, (actions[-1] - actions[0]) / 100):
                raise ModelError("The expected loss has no single minimum.")
            exact = (
                x
                for x in marginal.table
                if math.isclose(x, best, rel_tol=1e-11, abs_tol=1e-13 * step)
            )
            return next(exact, sympy.Float(best))
        start, step = (start, step / 2) if math.isnan(there) else (end, 2 * step)
    raise ModelError("The expected loss has no minimum.")
