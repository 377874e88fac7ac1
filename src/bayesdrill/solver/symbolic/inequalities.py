"""A curved limit on a continuous variable, as cases whose limits are nearer to being linear."""

from functools import lru_cache
from itertools import product

import sympy
from sympy import Expr, S, Symbol

from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.terms import CORNERS, Limit

Cases = list[list[Expr]]
"""Cases that do not overlap. In each, all of its expressions are positive."""

_MOST_FACTORS, _MOST_OPERATIONS = 4, 60


def simpler_cases(limit: Limit, t: Symbol, context: Context) -> list[list[Limit]] | None:
    """The cases in which the limit holds, apart from single points, or None if none is simpler."""
    cases = _cases(limit.margin, t)
    return cases and [
        [Limit(x, limit.strict) for x in case if context.varies(x)]
        for case in cases
        if all(context.varies(x) or context.decide(x) >= 0 for x in case)
    ]


@lru_cache(maxsize=1024)
def _cases(margin: Expr, t: Symbol) -> Cases | None:
    if margin.has(*CORNERS) or sympy.count_ops(margin) > _MOST_OPERATIONS:
        return None
    found = (method(margin, t) for method in (_by_factors, _by_degree, _by_inverse))
    return next((cases for cases in found if cases is not None), None)


def _by_factors(margin: Expr, _: Symbol) -> Cases | None:
    """A product is positive where an even number of its factors are negative."""
    sign, factors = 1, []
    for factor in sympy.Mul.make_args(sympy.factor(margin)):
        base, exponent = factor.as_base_exp()
        if factor.is_nonpositive:
            sign = -sign
        elif not (factor.is_nonnegative or (factor.is_Pow and not exponent.is_odd)):
            factors.append(base if factor.is_Pow else factor)
    is_same = len(factors) == 1 and sympy.expand(sign * factors[0] - margin) == 0
    if is_same or len(factors) > _MOST_FACTORS:
        return None
    return [
        [side * x for side, x in zip(sides, factors, strict=True)]
        for sides in product((1, -1), repeat=len(factors))
        if sympy.prod(sides) == sign
    ]


def _by_degree(margin: Expr, t: Symbol) -> Cases | None:
    if not margin.is_polynomial(t):
        return None
    sizes = sympy.Poly(margin, t).all_coeffs()
    if len(sizes) == 1:
        return [[sizes[0]]]
    if len(sizes) == 2:
        gap = t + sizes[1] / sizes[0]
        return _by_sign(sizes[0], [[gap]], [[-gap]])
    if len(sizes) > 3:
        return None
    centre = -sizes[1] / (2 * sizes[0])
    square = sympy.expand(centre**2 - sizes[2] / sizes[0])
    if square.is_negative:
        return _by_sign(sizes[0], [[]], [])
    low, high = centre - sympy.sqrt(square), centre + sympy.sqrt(square)
    outside = [[-square], [square, low - t], [square, t - high]]
    return _by_sign(sizes[0], outside, [[square, t - low, high - t]])


def _by_inverse(margin: Expr, t: Symbol) -> Cases | None:
    """The cases of a*g + b > 0, where g is a log, an exponential or a power."""
    u = sympy.Dummy()
    for call in sympy.ordered(margin.atoms(sympy.log, sympy.exp, sympy.Pow)):
        plain = margin.xreplace({call: u})
        is_root = call.is_Pow and call.exp == S.Half
        if not call.has(t) or (plain.has(t) and not is_root):
            continue
        if (slope := plain.diff(u)).has(u) or slope == 0:
            continue
        level, inner = -plain.xreplace({u: S.Zero}) / slope, call.args[0]
        if isinstance(call, sympy.log):
            gap = inner - sympy.exp(level)
            return _by_sign(slope, [[gap]], [[-gap]])
        if isinstance(call, sympy.exp):
            gap = inner - sympy.log(level)
        elif call.exp.has(t) or not call.exp.is_positive:
            continue
        elif inner.is_nonnegative or not call.exp.is_Integer:
            gap = inner - level ** (1 / call.exp)
        else:
            continue
        if level.is_nonpositive:
            return _by_sign(slope, [[]], [])
        return _by_sign(slope, [[-level], [level, gap]], [[level, -gap]])
    return None


def _by_sign(size: Expr, if_positive: Cases, if_negative: Cases) -> Cases:
    cases = [[size, *x] for x in if_positive] + [[-size, *x] for x in if_negative]
    possible = (case for case in cases if not any(x.is_negative for x in case))
    return [[x for x in case if not (x.is_number and x.is_positive)] for case in possible]
