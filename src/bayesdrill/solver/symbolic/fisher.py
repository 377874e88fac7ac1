"""Fisher information: minus the mean second derivative of the log density, or the mean squared
score where there is no second derivative."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import sympy
from sympy import Expr, S, Symbol

from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.densities import own_variable, prior_terms
from bayesdrill.solver.symbolic.elimination import integrate
from bayesdrill.solver.symbolic.expressions import (
    LazyGamma,
    NoClosedFormError,
    gamma,
    substituted,
    tidied,
)
from bayesdrill.solver.symbolic.scores import derivative, log_of
from bayesdrill.solver.symbolic.terms import Limit, Term, expand, sum_of, term, terms_of


@dataclass(frozen=True)
class Information:
    """The information in one observation, with the steps that lead to it."""

    value: Expr
    x: Symbol
    log_density: Expr | None
    """It is None where the density has several cases."""
    curvature: Expr | None
    """Minus the second derivative. It is None where the squared score was averaged instead."""


def information(
    law: DistributionSpec,
    theta: Symbol,
    other: Symbol,
    context: Context,
    at: Mapping[Symbol, Expr] | None = None,
) -> Information:
    """One entry of the information matrix. Values `at` allow quadrature, if there is no formula."""
    x = own_variable(law, context)
    terms = [y for one in prior_terms(law, x, context)[0] for y in _in_force(one, x, context)]
    logs = [log_of(one, [theta, other], context) for one in terms]
    has_corner = any(y.margin.has(theta, other) for one in terms for y in one.limits)
    shown, curvature = logs[0] if len({*logs}) == 1 and not law.components else None, None
    if law.components:
        weighted = _of_mixture(terms, x, theta, other, context)
    else:
        weights = [
            derivative(log, theta) * derivative(log, other)
            if has_corner
            else -derivative(derivative(log, theta), other)
            for log in logs
        ]
        weights = [sympy.factor(y) if y.is_rational_function() else y for y in weights]
        curvature = None if has_corner or shown is None else weights[0]
        if len({*weights}) == 1 and not weights[0].has(x):
            return Information(weights[0].xreplace(at or {}), x, shown, curvature)
        weighted = [
            y
            for one, weight in zip(terms, weights, strict=True)
            for y in expand([[one], terms_of(weight, context)])
        ]
    try:
        value = substituted(mean_of(weighted, x, context), at or {})
    except NoClosedFormError:
        value = S.NaN
    if value.has(S.NaN, S.ComplexInfinity):
        there = [one.at(at) if at else one for one in weighted]
        value = sum_of(integrate([y for y in there if not y.is_zero], [x], context), context)
    return Information(value, x, shown, curvature)


def mean_of(weighted: Sequence[Term], x: Symbol, context: Context) -> Expr:
    """The sum or integral over x, as a formula in the parameters."""
    parts: list[Term] = []
    for one in weighted:
        try:
            parts += integrate([one], [x], context, exactly=True)
        except NoClosedFormError:
            parts += _by_substitution(one, x, context) or _standardised(one, x, context)
    total = sum_of((y for one in parts for y in _in_force(one, x, context)), context)
    total = total.replace(LazyGamma, gamma)
    if total.has(sympy.Float):
        return total
    return sympy.factor(sympy.powsimp(sympy.factor(total), force=True))


def _in_force(one: Term, x: Symbol, context: Context) -> Iterator[Term]:
    """The term, if its limits on the parameters hold at the reference point, without them."""
    if all(context.decide(y.margin) >= y.strict for y in one.limits if not y.margin.has(x)):
        yield Term(one.powers, tuple(y for y in one.limits if y.margin.has(x)), one.points)


def _of_mixture(
    terms: Sequence[Term], x: Symbol, theta: Symbol, other: Symbol, context: Context
) -> list[Term]:
    """The squared score times the density, for components that overlap."""
    points = [one.points[x] for one in terms if x in one.points]
    pinned = [[Limit(side * (x - p)) for p in one.points.values() for side in (1, -1)] for one in terms]
    terms = [term(y.powers.items(), [*y.limits, *z]) for y, z in zip(terms, pinned, strict=True)]
    shared = [y for y in terms[0].limits if all(y in one.limits for one in terms)]
    density = sum_of(
        (Term(one.powers, tuple(y for y in one.limits if y not in shared)) for one in terms), context
    )
    slopes = [(derivative(density, theta), 1), (derivative(density, other), 1), (density, -1)]
    if len(points) == len(terms):
        return [term(slopes, shared, {x: point}) for point in dict.fromkeys(points)]
    return [term(slopes, [*shared, *([Limit(x)] if x in context.counts else [])])]


def _by_substitution(one: Term, x: Symbol, context: Context) -> list[Term]:
    """An integral over positive x, if it is standard in the log or a power of x."""
    exponent = one.powers.get(sympy.E, S.Zero)
    if one.limits != (Limit(x),) or x in context.counts:
        return []
    orders = [y.exp for y in exponent.atoms(sympy.Pow) if y.base == x and not y.exp.is_number]
    u = context.new_variable(S.One, counts=False)
    with suppress(NoClosedFormError):
        if exponent.has(sympy.log(x)):
            moved = Term(one.powers).at({x: sympy.exp(u)}) * term([(sympy.E, u)])
            return integrate([moved], [u], context, exactly=True)
        if len(orders) == 1 and orders[0].is_positive:
            k, size = orders[0], sympy.Dummy(positive=True)
            powers = [_at_root(b, e, x, size, k) for b, e in one.powers.items()]
            moved = term([*powers, (k, -1), (size, 1 / k - 1)], [Limit(size)]).at({size: u})
            return integrate([moved], [u], context, exactly=True)
    return []


def _at_root(base: Expr, exponent: Expr, x: Symbol, size: Symbol, k: Expr) -> tuple[Expr, Expr]:
    base, exponent = (y.xreplace({x: size ** (1 / k)}) for y in (base, exponent))
    return (size, base.exp * exponent) if base.is_Pow and base.base == size else (base, exponent)


def _standardised(one: Term, x: Symbol, context: Context) -> list[Term]:
    """The integral, if a change of location and scale leaves no parameter inside it."""
    powers = one.holding(x)
    names = list(sympy.ordered(sympy.Tuple(*powers, *powers.values()).free_symbols - {x}))
    if x in context.counts or x in one.points or len(names) > 2:
        raise NoClosedFormError
    whole = Term(one.powers).value(context)
    for shift, scale in product([S.Zero, *names], [S.One, *names, *(1 / y for y in names)]):
        if scale.is_positive:
            moved = {x: shift + scale * x}
            outside, inside = sympy.factor_terms(whole.xreplace(moved)).as_independent(
                x, as_Add=False
            )
            limits = [Limit(sympy.expand(y.margin.xreplace(moved) / scale)) for y in one.limits]
            if sympy.Tuple(inside, *(y.margin for y in limits)).free_symbols <= {x}:
                with suppress(NoClosedFormError):
                    area = sum_of(integrate([term([(inside, 1)], limits)], [x], context), context)
                    return [term([(outside * scale * _as_simple_fraction(area), 1)])]
    raise NoClosedFormError


def _as_simple_fraction(area: Expr) -> Expr:
    guess = sympy.Rational(float(area)).limit_denominator(200)
    return guess if abs(guess - area) < 1e-12 else tidied(area)
