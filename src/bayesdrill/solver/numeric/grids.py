"""A quick check, for a few values or one smooth peak: the joint density on one fixed grid.

It does not search for other peaks, so it serves only to confirm a closed form. Where it cannot
vouch for its own accuracy, the thorough check takes over.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import mpmath
import numpy as np

from bayesdrill.notation.laws import Law
from bayesdrill.solver.numeric.factors import log_density, observed_factor, range_of, roots_of
from bayesdrill.solver.numeric.functions import Array, Values, Weight, value_of
from bayesdrill.solver.numeric.inner import stretch
from bayesdrill.solver.numeric.marginal import Marginal
from bayesdrill.solver.numeric.panels import Total
from bayesdrill.solver.problem import Problem

_SCAN = np.linspace(-24, 24, 97)
_WIDE_SCAN = np.sinh(_SCAN)
_ZOOM = np.linspace(0, 1, 65)
_STEP = 1 / 16
_STEPS = np.arange(-80, 81) * _STEP
_OFFSETS, _LOG_WIDTHS = np.sinh(_STEPS), np.log(_STEP * np.cosh(_STEPS))
_TOLERANCE = 1e-10
_MOST_POINTS = 5000


class _UnsureError(Exception):
    pass


@dataclass(frozen=True)
class _Grid:
    """Values of the unknowns, and the mass that each point stands for, over exp(shift)."""

    values: Values
    masses: Array
    shift: float
    is_smooth: bool

    def total(self, weights: Array | float = 1.0) -> tuple[float, float]:
        """The weighted sum, and the sum of its terms' sizes."""
        terms = self.masses * weights
        value, size = float(terms.sum()), float(np.abs(terms).sum())
        doubt = 0.0
        if self.is_smooth:
            doubt = abs(2 * terms[::2].sum() - value) + 100 * (abs(terms[0]) + abs(terms[-1]))
        if not doubt <= _TOLERANCE * size < math.inf:
            raise _UnsureError
        return value, size


class GridMarginal(Marginal):
    def __init__(self, problem: Problem, target: str) -> None:
        super().__init__(problem, target)
        self._data = [observed_factor(item, compress=True) for item in problem.observed]

    @cached_property
    def evidence(self) -> mpmath.mpf:
        with suppress(_UnsureError):
            return mpmath.exp(self._whole.shift) * self._mass
        return super().evidence

    def _expectation(self, weight: Weight) -> Total:
        with suppress(_UnsureError):
            value = size = 0.0
            for grid in self._grids_for(weight):
                part, part_size = grid.total(weight.at(grid.values))
                scale = math.exp(grid.shift - self._whole.shift) / self._mass
                value, size = value + part * scale, size + part_size * scale
            return Total(value, size)
        return super()._expectation(weight)

    @cached_property
    def _mass(self) -> float:
        return self._whole.total()[0]

    @cached_property
    def _whole(self) -> _Grid:
        laws = self.problem.unknowns
        if self.method == "enumeration":
            axes = [_values_of(law) for law in laws.values()]
            if math.prod(map(len, axes)) > _MOST_POINTS:
                raise _UnsureError
            values = dict(zip(laws, np.ix_(*axes) if len(axes) > 1 else axes, strict=True))
            return _grid(values, self._log_joint(values), is_smooth=False)
        if len(laws) > 1 or laws[self.target].components:
            raise _UnsureError
        return self._around_the_peak(*self._ends)

    @cached_property
    def _ends(self) -> tuple[float, float]:
        low, high = range_of(self.problem.unknowns[self.target], {})
        return float(low), float(high)

    def _grids_for(self, weight: Weight) -> list[_Grid]:
        """One for each stretch on which the weight is smooth."""
        if not self._whole.is_smooth or not (kinks := weight.kinks):
            return [self._whole]
        low, high = self._ends
        corners = {x for kink in kinks for x in roots_of(kink, self.target) if low < x < high}
        return [self._around_the_peak(a, b) for a, b in pairwise([low, *sorted(corners), high])]

    def _log_joint(self, values: Values) -> Array:
        laws = self.problem.unknowns.items()
        first, *others = [log_density(law, values[name], values) for name, law in laws]
        return sum([*others, *(factor.log_value(values) for factor in self._data)], first)

    def _around_the_peak(self, low: float, high: float) -> _Grid:
        """The trapezoid rule, on a scale that has no ends and widens away from the peak."""
        whole_line = math.isinf(low) and math.isinf(high)

        def at(u: Array) -> tuple[Values, Array]:
            x, log_slope = (u, 0.0) if whole_line else stretch(u, np.array(low), np.array(high))
            return {self.target: x}, self._log_joint({self.target: x}) + log_slope

        scan = _WIDE_SCAN if whole_line else _SCAN
        for _ in range(6):
            logs = at(scan)[1]
            best = min(max(int(logs.argmax()), 1), len(scan) - 2)
            near = slice(best - 1, best + 2)
            (a, b, c), (fa, fb, fc) = scan[near].tolist(), logs[near].tolist()
            if 0 < fb - min(fa, fc) < 4 and fb >= max(fa, fc):
                width = (2 * ((fb - fa) / (b - a) + (fb - fc) / (c - b)) / (c - a)) ** -0.5
                values, logs = at(b + width * _OFFSETS)
                return _grid(values, logs + _LOG_WIDTHS + math.log(width), is_smooth=True)
            scan = a + (c - a) * _ZOOM
        raise _UnsureError


def _grid(values: Values, logs: Array, is_smooth: bool) -> _Grid:
    shift = float(logs.max())
    if not math.isfinite(shift):
        raise _UnsureError
    return _Grid(values, np.exp(logs - shift), shift, is_smooth)


def _values_of(law: Law) -> Array:
    if law.atoms and not law.names:
        return np.array([value_of(value, {}) for value, _ in law.atoms])
    if law.family == "Bernoulli":
        return np.arange(2.0)
    raise _UnsureError
