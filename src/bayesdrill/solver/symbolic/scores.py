"""The log of a product, its derivatives, and the roots of the equations that they give."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
import sympy
from scipy import special
from sympy import Expr, S, Symbol
from sympy.utilities.lambdify import implemented_function

from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import LazyGamma, NoClosedFormError, substituted, tidied
from bayesdrill.solver.symbolic.floats import compile_sum, crossings
from bayesdrill.solver.symbolic.inversion import solutions
from bayesdrill.solver.symbolic.probabilities import gamma_area, normal_probability
from bayesdrill.solver.symbolic.quadpack import SupportTransform
from bayesdrill.solver.symbolic.terms import Term

_MOST_DENOMINATORS, _MOST_LANDMARKS = 5, 60
_UNDER_THE_AREA: dict[type, Callable[..., Expr]] = {
    normal_probability: lambda z: sympy.exp(-(z**2) / 2) / sympy.sqrt(2 * sympy.pi),
    gamma_area: lambda shape, z: z ** (shape - 1) * sympy.exp(-z) / sympy.gamma(shape),
}


_DIGAMMA = implemented_function("digamma_of", lambda x: float(special.digamma(x)))


def varying_part(one: Term, variables: Sequence[Symbol], context: Context) -> Term:
    """The factors that hold these variables, with gamma functions cancelled where they can be."""
    powers = one.holding(*variables)
    gammas = {b: powers.pop(b) for b in list(powers) if isinstance(b, LazyGamma)}
    if gammas.keys() and not any(x.has(*context.counts) for x in gammas):
        gammas = {Term(gammas).value(context): S.One}
    return Term({**powers, **gammas})


def log_of(one: Term, variables: Sequence[Symbol], context: Context) -> Expr:
    """The log of a term, without the summands that hold none of these variables."""
    powers = varying_part(one, variables, context).powers
    return sympy.Add(*(x for power in powers.items() for x in _logs(*power) if x.has(*variables)))


def _logs(base: Expr, exponent: Expr) -> Iterator[Expr]:
    if base is sympy.E:
        yield from sympy.Add.make_args(exponent)
    elif base.is_Pow or isinstance(base, sympy.exp):
        inner, power = base.as_base_exp()
        yield from _logs(inner, power * exponent)
    elif base.is_Mul and not base.could_extract_minus_sign():
        yield from (x for factor in base.args for x in _logs(factor, exponent))
    else:
        yield exponent * sympy.log(base)


def derivative(expression: Expr, t: Symbol) -> Expr:
    """The derivative, which may pass through the ends of a normal or gamma probability."""
    areas = {x: sympy.Dummy() for x in expression.atoms(*_UNDER_THE_AREA) if x.has(t)}
    plain = expression.xreplace(areas)
    total = plain.diff(t)
    for area, stand_in in areas.items():
        *shape, low, high = area.args
        height = _UNDER_THE_AREA[type(area)]
        if sympy.Tuple(*shape).has(t):
            raise NoClosedFormError
        for side, end in ((-1, low), (1, high)):
            if end.has(t):
                total += side * plain.diff(stand_in) * height(*shape, end) * end.diff(t)
    if total.has(sympy.Derivative):
        raise NoClosedFormError
    return total.xreplace({stand_in: area for area, stand_in in areas.items()})


def compiled(expression: Expr, *variables: Symbol) -> Callable[..., float]:
    calls = {x: _DIGAMMA(x.args[1]) for x in expression.atoms(sympy.polygamma) if not x.args[0]}
    return compile_sum([expression.xreplace(calls)], *variables)


def exact_roots(expression: Expr, t: Symbol) -> list[Expr]:
    """Formulas for every root, of which some may be false. Raises NoClosedFormError if unsure."""
    denominators = {x.base for x in expression.atoms(sympy.Pow) if x.exp.is_negative and x.has(t)}
    calls = [x for x in expression.atoms(sympy.Function, sympy.Pow) if x.has(t)]
    hard = [x for x in calls if not (x.is_Pow and x.exp.is_Rational)]
    if len(denominators) > _MOST_DENOMINATORS or len(hard) > 2 or expression.has(sympy.Float):
        raise NoClosedFormError
    if not all(_has_inverse(x, t) for x in hard):
        raise NoClosedFormError
    top = sympy.fraction(sympy.together(expression))[0]
    # Factorising is slow with many other logs and roots, and is needless for a line.
    if top.is_polynomial(t) and top.diff(t).has(t) and len(top.atoms(sympy.Function)) < 6:
        top = sympy.factor(top)
    factors = [x.base if x.is_Pow and x.exp.is_Integer else x for x in sympy.Mul.make_args(top)]
    found = (x for one in factors if not one.is_positive for x in solutions(one, S.Zero, t))
    return [x for x in dict.fromkeys(found) if not x.has(S.NaN, S.ComplexInfinity)]


def _has_inverse(call: Expr, t: Symbol) -> bool:
    if call.is_Pow:
        return not (call.base.has(t) and call.exp.has(t))
    return isinstance(call, sympy.exp | sympy.log | sympy.Abs)


def number_at(expression: Expr, point: Mapping[Symbol, Expr]) -> float:
    """The value at a point, or NaN if it is not real."""
    value = substituted(expression, point).evalf(20)
    return float(value) if value.is_extended_real else math.nan


def roots_within(
    expression: Expr, t: Symbol, low: Expr, high: Expr, context: Context, near: Sequence[float]
) -> list[Expr]:
    """The roots from low to high, exactly if possible. Narrow features lie `near` some points."""
    point = context.reference_point
    start, stop = number_at(low, point), number_at(high, point)
    try:
        found = {f"{number_at(x, point):.11e}": x for x in exact_roots(expression, t)[::-1]}
        inside = (x for x in found.values() if start <= number_at(x, point) <= stop)
        return [tidied(x.doit() if x.has(sympy.exp) else x) for x in inside]
    except NoClosedFormError:
        function = compiled(expression, t)
    if start == stop:
        return []
    return [_plainest(x, expression, t) for x in crossings(function, scan(start, stop, near))]


def scan(low: float, high: float, near: Sequence[float]) -> list[float]:
    """Points inside a range, which crowd towards its ends and between the given points."""
    marks = sorted({*near})[:: 1 + len({*near}) // _MOST_LANDMARKS]
    ends = [x for x in (low, high) if math.isfinite(x)]
    between = [x for a, b in pairwise(marks) for x in np.linspace(a, b, 9).tolist()]
    between += np.linspace(low, high, 41).tolist() if len(ends) == 2 else []
    points = {*SupportTransform(low, high).scan_points, *between, *marks}
    return sorted(x for x in points if low < x < high and abs(x) < 1e15)


def _plainest(root: float, expression: Expr, t: Symbol) -> Expr:
    guess = sympy.Rational(root).limit_denominator(1000)
    if abs(guess - root) < 1e-11 and substituted(expression, {t: guess}) == 0:
        return guess
    return sympy.Float(root, 40)
