"""Fisher information: minus the mean second derivative of the log density, or the mean squared
score where there is no second derivative."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import sympy
from sympy import Expr, S, Symbol

from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.solver.symbolic.averages import in_force, mean_of
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.densities import own_variable, prior_terms, unscaled_terms
from bayesdrill.solver.symbolic.elimination import integrate
from bayesdrill.solver.symbolic.expressions import (
    NoClosedFormError,
    substituted,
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
    terms = [y for one in prior_terms(law, x, context)[0] for y in in_force(one, x, context)]
    logs = [log_of(one, [theta, other], context) for one in terms]
    has_corner = any(y.margin.has(theta, other) for one in terms for y in one.limits)
    shown, curvature = logs[0] if len({*logs}) == 1 and not law.components else None, None
    if law.family == "Laplace" and not law.is_truncated:
        shown = log_of(unscaled_terms(law, x, context, in_cases=False)[0], [theta], context)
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
    value = S.NaN
    if not law.components or all(x in one.points for one in weighted):
        with suppress(NoClosedFormError):
            value = substituted(mean_of(weighted, x, context), at or {})
    if value.has(S.NaN, S.ComplexInfinity):
        there = [one.at(at) if at else one for one in weighted]
        value = sum_of(integrate([y for y in there if not y.is_zero], [x], context), context)
    return Information(value, x, shown, curvature)


def _of_mixture(
    terms: Sequence[Term], x: Symbol, theta: Symbol, other: Symbol, context: Context
) -> list[Term]:
    """The squared score times the density, for components that overlap."""
    points = [one.points[x] for one in terms if x in one.points]
    pinned = [
        [Limit(side * (x - p)) for p in one.points.values() for side in (1, -1)] for one in terms
    ]
    terms = [term(y.powers.items(), [*y.limits, *z]) for y, z in zip(terms, pinned, strict=True)]
    shared = [y for y in terms[0].limits if all(y in one.limits for one in terms)]
    density = sum_of(
        (Term(one.powers, tuple(y for y in one.limits if y not in shared)) for one in terms),
        context,
    )
    slopes = [(derivative(density, theta), 1), (derivative(density, other), 1), (density, -1)]
    if len(points) == len(terms):
        return [term(slopes, shared, {x: point}) for point in dict.fromkeys(points)]
    # A whole number to the power of a large count would be written out in full.
    floats = {
        y: sympy.Float(y.base, 30) ** y.exp
        for y in density.atoms(sympy.Pow)
        if y.base.is_Integer and y.exp.has(x)
    }
    slopes = [(base.xreplace(floats), exponent) for base, exponent in slopes]
    return [term(slopes, [*shared, *([Limit(x)] if x in context.counts else [])])]
