"""Moments by quadrature, and Fisher information as the mean squared score, by differences."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations_with_replacement

import numpy as np

from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.tree import number, substitute
from bayesdrill.solver.numeric.factors import choices_of, log_density, spread_of
from bayesdrill.solver.numeric.functions import Array, Signed
from bayesdrill.solver.numeric.log_densities import log_formula
from bayesdrill.solver.numeric.panels import Integral
from bayesdrill.solver.problem import TooHardError
from bayesdrill.solver.supports import Values, trial_points

_MOVES = np.arange(-4.0, 5.0)[:, None]
_SLOPE, _ROUGHNESS = np.array([48, -36, 16, -3]) / 12, np.array([-4, 6, -4, 1])
_MOST_STEPS, _SMALL = 8, 0.1

Averager = Callable[[Callable[[Array], Array]], Integral]


def averager(law: DistributionSpec) -> Averager:
    """A function that gives the mean of any function under a law with no unknowns."""
    parts = [
        (float(log_weight({})), plain, spread_of(plain, lambda x, y=plain: log_formula(y, x, {})))  # type: ignore[misc]
        for log_weight, plain in choices_of(law)
    ]

    def mean(function: Callable[[Array], Array]) -> Integral:
        total = Integral(0, 0)
        for log_weight, plain, spread in parts:

            def weighted(
                x: Array, y: DistributionSpec = plain, shift: float = log_weight
            ) -> Signed:
                values = function(x)
                logs = shift + log_formula(y, x, {}) + np.log(np.abs(values))
                return np.sign(np.nan_to_num(values)), np.where(logs < np.inf, logs, -np.inf)

            if spread and log_weight > -np.inf:
                total += spread.integral(weighted)
        return total

    return mean


def information(law: DistributionSpec, point: Values, names: Sequence[str]) -> Array:
    """The information matrix of one observation. The step shrinks until it makes no difference."""
    constants = {name: number(x) for name, x in point.items()}
    mean = averager(law.map(lambda node: substitute(node, constants)))
    values = {name: float(point[name]) for name in law.names}
    sizes = {name: _size(law, point, name) for name in law.names & {*names}}
    last = np.full((len(names), len(names)), np.nan)
    for share in 1e-3 / 6.0 ** np.arange(_MOST_STEPS):
        matrix = np.zeros_like(last)
        for (i, one), (j, other) in combinations_with_replacement(enumerate(names), 2):

            def product(x: Array, pair: tuple[str, str] = (one, other), by: float = share) -> Array:
                scores = {name: _score(law, x, values, name, by * sizes[name]) for name in {*pair}}
                return scores[pair[0]] * scores[pair[1]]

            if {one, other} <= law.names:
                matrix[i, j] = matrix[j, i] = float(mean(product).value)
        scale = np.sqrt(np.outer(matrix.diagonal(), matrix.diagonal()))
        if (np.abs(matrix - last) <= 1e-6 * scale + 1e-20).all():
            return matrix
        last = matrix
    raise TooHardError("The check finds no steady value for the Fisher information here.")


def _size(law: DistributionSpec, point: Values, name: str) -> float:
    """What the step is a share of. A parameter that can pass through zero is not a scale."""
    if not 0 < abs(point[name]) < _SMALL:
        return float(abs(point[name])) or 1
    values = {other: np.asarray(float(value)) for other, value in point.items()}
    x = np.array(trial_points(law, point)[:1], float)
    logs = log_density(law, x, {**values, name: np.array([[-_SMALL], [0]])})
    return _SMALL if np.isfinite(logs).all() else float(abs(point[name]))


def _score(
    law: DistributionSpec, x: Array, point: Mapping[str, float], name: str, step: float
) -> Array:
    """The slope of the log density, on whichever side is smoother, since one may hold a corner."""
    values = {other: np.asarray(value) for other, value in point.items()}
    logs = log_density(law, x, {**values, name: point[name] + step * _MOVES})
    above, below = logs[5:] - logs[4], logs[3::-1] - logs[4]
    rough_above, rough_below = (
        np.nan_to_num(np.abs(_ROUGHNESS @ side), nan=np.inf) for side in (above, below)
    )
    return np.asarray(np.where(rough_above <= rough_below, _SLOPE @ above, -_SLOPE @ below) / step)
