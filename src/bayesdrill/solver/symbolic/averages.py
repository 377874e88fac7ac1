"""Integrals over one observation, as formulas in the parameters of its distribution."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

import sympy
from sympy import Expr, S, Symbol

from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.elimination import integrate
from bayesdrill.solver.symbolic.expressions import (
    LazyGamma,
    NoClosedFormError,
    gamma,
    tidied,
)
from bayesdrill.solver.symbolic.ranges import ranges_of
from bayesdrill.solver.symbolic.terms import Limit, Term, expand, sum_of, term, terms_of


def mean_of(weighted: Sequence[Term], x: Symbol, context: Context) -> Expr:
    """The sum or integral over x, as a formula in the parameters."""
    parts = [part for one in weighted for part in integral_of(one, x, context)]
    total = sum_of((y for one in parts for y in in_force(one, x, context)), context)
    total = total.replace(LazyGamma, gamma)
    if total.has(sympy.Float):
        return total
    return sympy.factor(sympy.powsimp(sympy.factor(total), force=True))


def in_force(one: Term, x: Symbol, context: Context) -> Iterator[Term]:
    """The term, if its limits on the parameters hold at the reference point, without them."""
    if all(context.decide(y.margin) >= y.strict for y in one.limits if not y.margin.has(x)):
        yield Term(one.powers, tuple(y for y in one.limits if y.margin.has(x)), one.points)


def integral_of(one: Term, x: Symbol, context: Context) -> list[Term]:
    """The term's integral, if it is standard as it stands or after a change of variable."""
    with suppress(NoClosedFormError):
        return integrate([one], [x], context, exactly=True)
    for method in (_by_summands, _by_substitution):
        with suppress(NoClosedFormError):
            return method(one, x, context)
    return _standardised(one, x, context)


def _by_summands(one: Term, x: Symbol, context: Context) -> list[Term]:
    for base in (b for b, e in one.holding(x).items() if e == 1):
        if len(summands := terms_of(base, context)) > 1:
            parts = expand([[one * term([(base, -1)])], summands])
            return [y for part in parts for y in integral_of(part, x, context)]
    raise NoClosedFormError


def _by_substitution(one: Term, x: Symbol, context: Context) -> list[Term]:
    """An integral over positive x, if it is standard in the log or a power of x."""
    exponent, size = one.powers.get(sympy.E, S.Zero), sympy.Dummy(positive=True)
    orders = [y.exp for y in exponent.atoms(sympy.Pow) if y.base == x and not y.exp.is_number]
    if x in context.counts or not (exponent.has(sympy.log(x)) or orders):
        raise NoClosedFormError
    forward = size ** orders[0] if orders else sympy.log(size)
    back = size ** (1 / orders[0]) if orders else sympy.exp(size)
    powers = [(b.xreplace({x: back}), e.xreplace({x: back})) for b, e in one.powers.items()]
    powers += [(back, 1), (size, -1), (orders[0], -1)] if orders else [(back, 1)]
    moved = term((size, b.exp * e) if b.is_Pow and b.base == size else (b, e) for b, e in powers)
    moved = term((b, sympy.expand(e) if b == size else e) for b, e in moved.powers.items())
    u, parts = context.new_variable(S.One, counts=False), []
    for span in ranges_of(one.limits, x, context):
        if not span.low.is_nonnegative:
            raise NoClosedFormError
        limits = [Limit(u - forward.xreplace({size: span.low}))] if span.low else []
        limits += [Limit(u)] if orders and not span.low else []
        limits += [] if span.high.is_infinite else [Limit(forward.xreplace({size: span.high}) - u)]
        parts.append(moved.at({size: u}) * term((), limits) * span.provided)
    return integrate(parts, [u], context, exactly=True)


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
