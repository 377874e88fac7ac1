"""SymPy expressions as functions of floats, for what has no closed form."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import scipy
import sympy
from scipy import special
from sympy import Expr, Symbol

from bayesdrill.solver.symbolic.expressions import (
    INDICATORS,
    Indicator,
    LazyGamma,
    NoClosedFormError,
)
from bayesdrill.solver.symbolic.probabilities import (
    beta_area,
    gamma_area,
    log_normal_probability,
    normal_probability,
    t_area,
)
from bayesdrill.solver.symbolic.quadpack import SupportTransform
from bayesdrill.solver.symbolic.slices import Floats

_LOG_SIZE, _LOG_GAMMA, _EXPM1 = sympy.symbols("log_size log_gamma exp_less_one", cls=sympy.Function)
_LOG_ONE_PLUS_EXP = sympy.Function("log_one_plus_exp")
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "log_one_plus_exp": lambda x: max(x, 0) + math.log1p(math.exp(-abs(x))),
    "log_size": lambda x: math.log(abs(x)) if x else -math.inf,
    # Past this, the rounding in a log gamma exceeds the difference between two of them.
    "log_gamma": lambda x: math.lgamma(x) if x < 1e13 else math.nan,
    "exp_less_one": math.expm1,
    "log_normal_probability": log_normal_probability,
    "LazyGamma": math.gamma,
    "Heaviside": lambda x, *_: float(x > 0) if x else 0.5,
    **INDICATORS,
}
_ARRAY_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "log_size": lambda x: np.log(np.abs(x)),
    "log_gamma": lambda x: np.where(x < 1e13, special.gammaln(x), np.nan),
    "exp_less_one": np.expm1,
    "log_one_plus_exp": lambda x: np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x))),
    "LazyGamma": special.gamma,
    **INDICATORS,
    **{
        function.__name__: np.vectorize(scalar, otypes=[float])
        for function, scalar in (
            (log_normal_probability, log_normal_probability),
            *((f, f._imp_) for f in (normal_probability, beta_area, gamma_area, t_area)),
        )
    },
}
# SymPy finds a polynomial's sign through all its derivatives, and runs out of stack on a long one.
_LONGEST_SIGNED_SUM = 8


def _compiled(
    parts: Sequence[Expr], variables: Sequence[Symbol], modules: list[object], **options: bool
) -> Callable[..., list[Any]]:
    """The parts as one function. No name that a user typed is compiled."""
    if any(part.free_symbols - set(variables) for part in parts):
        raise NoClosedFormError(
            "There is no formula for this in the free symbols. Give them values."
        )
    names = {variable: Symbol(f"x{index}", real=True) for index, variable in enumerate(variables)}
    renamed = [part.xreplace(names) for part in parts]
    return sympy.lambdify(list(names.values()), renamed, modules, docstring_limit=0, **options)  # type: ignore[no-any-return]


def compile_arrays(parts: Sequence[Expr], *variables: Symbol) -> Callable[..., list[Floats]]:
    """The parts as a function of arrays. Each has their common shape, and is NaN if undefined."""
    function = _compiled(parts, variables, [_ARRAY_FUNCTIONS, "numpy"], use_imps=False)

    def each(*values: Floats | float) -> list[Floats]:
        arrays = [np.asarray(x, float) for x in values]
        shape = np.broadcast_shapes(*(x.shape for x in arrays))
        return [np.broadcast_to(np.asarray(x, float), shape) for x in function(*arrays)]

    return each


def compile_array_log(powers: dict[Expr, Expr], *variables: Symbol) -> Callable[..., Floats]:
    """The log of a product's size, as a function of arrays."""
    logs = [x for power in powers.items() for x in _logs(*power)]
    function = compile_arrays(logs or [sympy.S.Zero], *variables)
    return lambda *values: reduce(np.add, function(*values))


def compile_sum(parts: Sequence[Expr], *variables: Symbol) -> Callable[..., float]:
    """The sum as a float function, which is NaN where it is undefined."""
    function = _compiled(parts, variables, [_FUNCTIONS, "math"])

    def total(*values: float) -> float:
        try:
            return float(sum(function(*values)))
        except (ArithmeticError, ValueError, TypeError):
            return math.nan

    return total


def compile_log(powers: dict[Expr, Expr], t: Symbol) -> Callable[[float], float]:
    """The log of a product's size. Where it has no value, the product counts as zero."""
    function = compile_sum([x for power in powers.items() for x in _logs(*power)], t)

    def log_size(x: float) -> float:
        value = function(x)
        return value if value < math.inf else -math.inf

    return log_size


def compile_sign(powers: dict[Expr, Expr], t: Symbol) -> Callable[[float], float] | None:
    """The sign of a product as a function of t, or None if it is never negative."""
    signed = [
        factor
        for base, exponent in powers.items()
        for factor in sympy.Mul.make_args(base)
        if exponent.is_odd and (_has_long_sum(factor) or not factor.is_nonnegative)
    ]
    if not signed:
        return None
    functions = [compile_sum([factor], t) for factor in signed]
    return lambda x: -1.0 if sum(function(x) < 0 for function in functions) % 2 else 1.0


def _has_long_sum(expression: Expr) -> bool:
    return any(len(x.args) > _LONGEST_SIGNED_SUM for x in expression.atoms(sympy.Add))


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


def _logs(base: Expr, exponent: Expr) -> Iterator[Expr]:
    if base is sympy.E or isinstance(base, sympy.exp):
        yield from sympy.Add.make_args(exponent * base.as_base_exp()[1])
    elif isinstance(base, LazyGamma | sympy.gamma):
        yield exponent * _LOG_GAMMA(base.args[0])
    elif isinstance(base, normal_probability):
        yield exponent * sympy.Function("log_normal_probability")(*base.args)
    elif base.is_Pow:
        yield from _logs(base.base, base.exp * exponent)
    elif base.is_Mul:
        yield from (x for factor in base.args for x in _logs(factor, exponent))
    elif isinstance(base - 1, sympy.exp):
        yield exponent * _LOG_ONE_PLUS_EXP((base - 1).exp)
    elif isinstance(odds := 1 / (1 - base) - 1, sympy.exp):
        # One less expit(x) is expit(-x), which does not round to zero.
        yield -exponent * _LOG_ONE_PLUS_EXP(-odds.exp)
    elif isinstance(1 - base, sympy.exp):
        yield exponent * _LOG_SIZE(_EXPM1((1 - base).exp))
    else:
        yield exponent * _LOG_SIZE(base)
