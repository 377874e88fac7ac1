"""SymPy expressions as functions of floats, for what has no closed form."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import scipy
import sympy
from sympy import Expr, Symbol

from bayesdrill.solver.symbolic.expressions import (
    INDICATORS,
    Indicator,
    LazyGamma,
    NoClosedFormError,
)
from bayesdrill.solver.symbolic.probabilities import log_normal_probability, normal_probability
from bayesdrill.solver.symbolic.quadpack import SupportTransform

_LOG_SIZE, _LOG_GAMMA, _EXPM1 = sympy.symbols("log_size log_gamma exp_less_one", cls=sympy.Function)
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "log_size": lambda x: math.log(abs(x)) if x else -math.inf,
    # Past this, the rounding in a log gamma exceeds the difference between two of them.
    "log_gamma": lambda x: math.lgamma(x) if x < 1e13 else math.nan,
    "exp_less_one": math.expm1,
    "log_normal_probability": log_normal_probability,
    "LazyGamma": math.gamma,
    "Heaviside": lambda x, *_: float(x > 0) if x else 0.5,
    **INDICATORS,
}


def compile_sum(parts: Sequence[Expr], *variables: Symbol) -> Callable[..., float]:
    """The sum as a float function, NaN where undefined. No name that a user typed is compiled."""
    if any(part.free_symbols - set(variables) for part in parts):
        raise NoClosedFormError(
            "There is no formula for this in the free symbols. Give them values."
        )
    names = {variable: Symbol(f"x{index}", real=True) for index, variable in enumerate(variables)}
    function = sympy.lambdify(
        list(names.values()),
        [part.xreplace(names) for part in parts],
        [_FUNCTIONS, "math"],
        docstring_limit=0,
    )

    def total(*values: float) -> float:
        try:
            return float(sum(function(*values)))
        except (ArithmeticError, ValueError, TypeError):
            return math.nan

    return total


def compile_log(powers: dict[Expr, Expr], t: Symbol) -> Callable[[float], float]:
    """The log of a product's size. Where it has no value, the product counts as zero."""
    function = compile_sum([x for power in powers.items() for x in log_parts(*power)], t)

    def log_size(x: float) -> float:
        value = function(x)
        return value if value < math.inf else -math.inf

    return log_size


def compile_sign(powers: dict[Expr, Expr], t: Symbol) -> Callable[[float], float] | None:
    """The sign of a product as a function of t, or None if it is never negative."""
    signed = signed_factors(powers)
    if not signed:
        return None
    functions = [compile_sum([factor], t) for factor in signed]
    return lambda x: -1.0 if sum(function(x) < 0 for function in functions) % 2 else 1.0


def signed_factors(powers: dict[Expr, Expr]) -> list[Expr]:
    """The factors that may make a product negative."""
    return [
        factor
        for base, exponent in powers.items()
        for factor in sympy.Mul.make_args(base)
        if exponent.is_odd and not factor.is_nonnegative
    ]


def corners_of(expression: Expr) -> list[Expr]:
    """Expressions that are zero wherever this one jumps or bends."""
    corners = [x.args[0] for x in expression.atoms(sympy.Abs, Indicator)]
    corners += [x.lhs - x.rhs for x in expression.atoms(sympy.core.relational.Relational)]
    for x in expression.atoms(sympy.Min, sympy.Max):
        corners += [a - b for index, a in enumerate(x.args) for b in x.args[:index]]
    return sorted(corners, key=sympy.default_sort_key)


def roots_between(expression: Expr, t: Symbol, low: Expr, high: Expr) -> list[float]:
    slope = expression.diff(t)
    if slope.is_number and slope:
        root = float(-expression.xreplace({t: sympy.S.Zero}) / slope)
        return [root] if low < root < high else []
    grid = SupportTransform(float(low), float(high)).scan_points
    # Two roots may lie between neighbouring points, and then a turning point separates them.
    for derivative in (slope.diff(t), slope):
        if derivative.has(t) and not derivative.has(
            sympy.Derivative, sympy.DiracDelta, sympy.polygamma
        ):
            grid = sorted([*grid, *crossings(compile_sum([derivative], t), grid)])
    return crossings(compile_sum([expression], t), grid)


def crossings(function: Callable[[float], float], grid: Sequence[float]) -> list[float]:
    """The roots that a sorted grid brackets."""
    signs = [(x, y > 0) for x in grid if (y := function(x)) and not math.isnan(y)]
    return [root(function, a, b) for (a, above), (b, later) in pairwise(signs) if above != later]


def root(function: Callable[[float], float], low: float, high: float) -> float:
    def finite(x: float) -> float:
        return max(-1e300, min(function(x), 1e300))

    return float(
        scipy.optimize.brentq(finite, low, high, xtol=1e-15 * (high - low), rtol=1e-14, maxiter=500)
    )


def log_parts(base: Expr, exponent: Expr) -> Iterator[Expr]:
    if base is sympy.E or isinstance(base, sympy.exp):
        yield from sympy.Add.make_args(exponent * base.as_base_exp()[1])
    elif isinstance(base, LazyGamma | sympy.gamma):
        yield exponent * _LOG_GAMMA(base.args[0])
    elif isinstance(base, normal_probability):
        yield exponent * sympy.Function("log_normal_probability")(*base.args)
    elif base.is_Pow:
        yield from log_parts(base.base, base.exp * exponent)
    elif base.is_Mul:
        yield from (x for factor in base.args for x in log_parts(factor, exponent))
    elif isinstance(1 - base, sympy.exp):
        yield exponent * _LOG_SIZE(_EXPM1((1 - base).exp))
    else:
        yield exponent * _LOG_SIZE(base)
