"""One term integrated over two variables in floating point, where neither has a closed form.

Each variable is stretched over the whole line. The grid is centred on the peak, turned along its
axes, and refined until the trapezoid rule settles.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import scipy
import sympy
from numpy.typing import NDArray
from scipy import special
from sympy import Expr, Symbol

from bayesdrill.solver.problem import TooHardError
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import INDICATORS, NoClosedFormError
from bayesdrill.solver.symbolic.floats import log_parts, signed_factors
from bayesdrill.solver.symbolic.probabilities import (
    beta_area,
    gamma_area,
    normal_probability,
    t_area,
)
from bayesdrill.solver.symbolic.ranges import Range, ranges_of
from bayesdrill.solver.symbolic.terms import Term, term

Array = NDArray[np.float64]
Surface = Callable[[Array, Array], tuple[Array, Array]]
"""The sign and the log size of an integrand, at points of the stretched plane."""

_FUNCTIONS = {
    "log_size": lambda x: np.log(np.abs(x)),
    "log_gamma": special.gammaln,
    "exp_less_one": np.expm1,
    "LazyGamma": special.gamma,
    **INDICATORS,
}
_SCAN = np.sinh(np.linspace(-12, 12, 97))
_REACH = 6
_STEPS = (1 / 8, 1 / 16, 1 / 32, 1 / 64)
# Halving the step about squares the error, so the finer sum is far better than this.
_SETTLED = 1e-8
_NEGLIGIBLE = 1e-12


def plane_integral(one: Term, variables: Sequence[Symbol], context: Context) -> Iterator[Term]:
    outer, inner = variables
    powers = one.holding(outer, inner)
    whole = sympy.Tuple(*powers, *powers.values())
    has_areas = whole.has(beta_area, gamma_area, normal_probability, t_area)
    if one.points or has_areas or whole.free_symbols - {outer, inner}:
        raise NoClosedFormError
    constant = term(item for item in one.powers.items() if item[0] not in powers)
    for across in ranges_of(one.limits, inner, context):
        for along in ranges_of(across.provided.limits, outer, context):
            with np.errstate(all="ignore"):
                value, log_scale = _integral(_surface(powers, variables, along, across))
            if value:
                size = sympy.exp(sympy.Float(log_scale, 30)) * sympy.Float(value, 30)
                yield constant * along.provided * term([(size, 1)])


def _surface(
    powers: dict[Expr, Expr], variables: Sequence[Symbol], along: Range, across: Range
) -> Surface:
    # No name that a user typed is compiled.
    names = {x: Symbol(f"x{index}", real=True) for index, x in enumerate(variables)}

    def compiled(parts: Sequence[Expr]) -> Callable[..., list[Array]]:
        if any(part.free_symbols - names.keys() for part in parts):
            raise NoClosedFormError
        renamed = [part.xreplace(names) for part in parts]
        function: Callable[..., list[Array]] = sympy.lambdify(
            list(names.values()), renamed, [_FUNCTIONS, "numpy"], docstring_limit=0
        )
        return function

    logs = compiled([x for power in powers.items() for x in log_parts(*power)])
    factors = compiled(signed_factors(powers))
    outer_ends, inner_ends = (compiled([span.low, span.high]) for span in (along, across))

    def surface(u: Array, v: Array) -> tuple[Array, Array]:
        x, outer_slope = _stretched(u, along, *outer_ends(u, v))
        y, inner_slope = _stretched(v, across, *inner_ends(x, v))
        size = sum(logs(x, y), outer_slope + inner_slope)
        sign = np.ones(size.shape)
        for factor in factors(x, y):
            sign = np.where(factor < 0, -sign, sign)
        return sign, np.where(size < np.inf, size, -np.inf)

    return surface


def _stretched(u: Array, span: Range, low: Array, high: Array) -> tuple[Array, Array]:
    """Points of the range for points of the whole line, and the log of the map's slope."""
    if span.low.is_infinite and span.high.is_infinite:
        return u, np.zeros(u.shape)
    if span.low.is_infinite or span.high.is_infinite:
        return (high - np.exp(u) if span.low.is_infinite else low + np.exp(u)), u
    log_slope = np.log((high - low) * np.ones(u.shape)) + special.log_expit(u)
    return low + (high - low) * special.expit(u), log_slope + special.log_expit(-u)


def _integral(surface: Surface) -> tuple[float, float]:
    """The integral, as a value and the log of its scale."""
    u, v = np.meshgrid(_SCAN, _SCAN)
    scanned = surface(u, v)[1]
    if scanned.max() == -np.inf:
        return 0, 0
    start = np.array([u.flat[scanned.argmax()], v.flat[scanned.argmax()]])
    centre, axes, top = _peak(lambda point: float(surface(point[:1], point[1:])[1][0]), start)
    for step in _STEPS:
        places = np.arange(-_REACH, _REACH + step / 2, step)
        offsets = np.tensordot(axes, np.meshgrid(np.sinh(places), np.sinh(places)), 1)
        signs, logs = surface(centre[0] + offsets[0], centre[1] + offsets[1])
        sizes = np.exp(logs - top) * np.outer(np.cosh(places), np.cosh(places))
        values, total = signs * sizes, sizes.sum()
        if not max(sizes[[0, -1]].max(), sizes[:, [0, -1]].max()) < _NEGLIGIBLE * total:
            break
        if abs(values.sum() - 4 * values[::2, ::2].sum()) < _SETTLED * total:
            return float(values.sum() * step**2 * abs(np.linalg.det(axes))), top
    raise _unsettled()


def _peak(height: Callable[[Array], float], start: Array) -> tuple[Array, Array, float]:
    """The highest point, the axes of a normal approximation there, and the height."""
    simplex = start + np.array([[0, 0], [1, 0], [0, 1]]) * (0.2 + 0.2 * np.abs(start))
    centre = scipy.optimize.fmin(
        lambda point: min(-height(point), 1e300),
        start,
        xtol=np.inf,
        ftol=1e-6,
        maxfun=1000,
        disp=False,
        initial_simplex=simplex,
    )
    top = height(centre)

    def fall(step: Array) -> float:
        return 2 * top - height(centre + step) - height(centre - step)

    steps = np.diag(1 + np.abs(centre))
    for step in steps:
        while not fall(step) < 0.1 and step.any():
            step /= 2
    one, other = steps
    mixed = (fall(one + other) - fall(one - other)) / 4
    curvatures, directions = np.linalg.eigh([[fall(one), mixed], [mixed, fall(other)]])
    if not (curvatures > 0).all():
        raise _unsettled()
    return centre, steps @ directions / np.sqrt(curvatures), top


def _unsettled() -> TooHardError:
    return TooHardError(
        "Neither unknown can be integrated out in closed form, and the double integral does not "
        "settle. It may be infinite. Otherwise, `bayesdrill sample` can estimate the answer."
    )
