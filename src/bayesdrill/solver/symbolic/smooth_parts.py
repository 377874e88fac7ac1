"""A likelihood between its corners, and its stationary points in two parameters."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import scipy
import sympy
from sympy import Expr, S, Symbol

from bayesdrill.solver.symbolic.expressions import (
    Indicator,
)
from bayesdrill.solver.symbolic.floats import compile_array_log, compile_arrays
from bayesdrill.solver.symbolic.scores import (
    compiled,
    derivative,
    scan,
)
from bayesdrill.solver.symbolic.terms import Term, term


def is_smooth(log: Expr, t: Symbol) -> bool:
    corners = log.atoms(sympy.Abs, sympy.Min, sympy.Max, sympy.Piecewise, Indicator)
    return not any(x.has(t) for x in corners)


def smoothed(one: Term, t: Symbol, inside: Expr) -> Term:
    """The term with each corner and jump in the form that it takes at this value of t."""

    def smooth(x: Expr) -> Expr:
        if x.is_Atom or not x.has(t):
            return x
        if isinstance(x, Indicator | sympy.core.relational.Relational):
            return x.xreplace({t: inside})
        parts = list(map(smooth, x.args))
        if isinstance(x, sympy.Abs):
            return parts[0] * sympy.sign(parts[0].xreplace({t: inside}))
        if isinstance(x, sympy.Min | sympy.Max):
            best = min if isinstance(x, sympy.Min) else max
            return best(parts, key=lambda part: part.xreplace({t: inside}))
        return x.func(*parts)

    if is_smooth(sympy.Tuple(*one.powers, *one.powers.values()), t):
        return one
    return term([(smooth(b), smooth(e)) for b, e in one.powers.items()], one.limits)


def stationary_points(
    one: Term, log: Expr, variables: Sequence[Symbol], near: Sequence[float]
) -> Iterator[dict[Symbol, Expr]]:
    """The roots of two score equations that have no formula, from the best of many starts."""
    scores = [compiled(derivative(log, t), *variables) for t in variables]
    size = compile_array_log(one.holding(*variables), *variables)
    margins = compile_arrays([S.One, *(x.margin for x in one.limits)], *variables)

    def depth(x: Sequence[np.ndarray]) -> np.ndarray:
        heights = np.where(np.min(margins(*x), axis=0) > 0, size(*x), np.nan)
        return np.where(np.isfinite(heights), -heights, 1e300)

    def depth_at(x: np.ndarray) -> float:
        return float(depth(list(x)))

    def slopes(x: np.ndarray) -> list[float]:
        return [score(*x.tolist()) for score in scores]

    axis = [x for x in scan(-math.inf, math.inf, near) if 0 < abs(x) < 1e7]
    starts = np.array(list(product([*axis, 0.01, 0.1], repeat=2)))
    with np.errstate(all="ignore"):
        for start in starts[np.argsort(depth(list(starts.T)))[:3]]:
            rough = scipy.optimize.fmin(depth_at, start, disp=False)
            root = scipy.optimize.root(slopes, rough, tol=1e-14)
            if np.abs(root.fun * root.x).max() < 1e-8:
                yield {t: sympy.Float(x, 40) for t, x in zip(variables, root.x, strict=True)}
