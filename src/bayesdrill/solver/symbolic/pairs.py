"""The distribution of a function of one or two variables, where no formula gives it."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy
import sympy
from scipy import special
from sympy import Expr, Symbol

from bayesdrill.notation.exact import RELATIONS
from bayesdrill.solver.problem import InfiniteError, ModelError, TooHardError
from bayesdrill.solver.symbolic import inversion
from bayesdrill.solver.symbolic.expressions import NoClosedFormError
from bayesdrill.solver.symbolic.floats import compile_arrays
from bayesdrill.solver.symbolic.locations import TIE
from bayesdrill.solver.symbolic.planes import Atoms, Integrand, Patch
from bayesdrill.solver.symbolic.slices import Floats

Condition = tuple[Expr, str]
"""An expression, and the sign that compares it with a level."""

_LEVEL = sympy.Dummy("level", real=True)
_NOT_REAL = "The expression has no real value over part of the distribution."


@dataclass(frozen=True)
class Pair:
    """The joint distribution of an outer variable x and an inner variable y.

    A method raises NoClosedFormError if its expression cannot be solved for a continuous y.
    """

    x: Symbol
    y: Symbol
    patches: Sequence[Patch]

    def probability(self, conditions: Sequence[Condition]) -> Expr:
        """The probability that each expression compares with zero as its sign says."""
        return sympy.Float(min(self._mean(self._indicator(conditions)(0.0)), 1))

    def expectation(self, expression: Expr) -> Expr:
        self._refuse_poles(expression)
        function = compile_arrays([expression], self.x, self.y)
        inner_cuts, outer_cuts = self._cuts(lambda t: inversion.bends(expression, t))
        integrand = Integrand(
            lambda x, y: function(x, y)[0],
            lambda x: inner_cuts(x, 0.0),
            lambda y: outer_cuts(y, 0.0),
            is_bounded=False,
        )
        return sympy.Float(self._mean(integrand))

    def quantile(self, expression: Expr, level: float) -> Expr:
        """The least value at which the expression's distribution function reaches the level."""
        if all(patch.cells for patch in self.patches):
            return self._discrete_quantile(expression, level)
        # From the nearer end, where the tail's mass has full relative precision.
        sign, direction, tail = ("<=", 1, level) if level <= 0.5 else (">", -1, 1 - level)
        indicator = self._indicator([(expression, sign)])

        @cache
        def excess(z: float) -> float:
            # On the scale of normal scores, a distribution function is nearly straight.
            mass = min(max(self._mean(indicator(z)), 1e-300), 1 - 1e-16)
            gap = direction * float(special.ndtri(mass) - special.ndtri(tail))
            return gap if abs(gap) > 1e-11 else 0.0

        start, step = self._guess(expression, level)
        side = -1 if excess(start) > 0 else 1
        while side * excess(end := start + side * step) < 0:
            start, step = end, 4 * step
            if step > 1e100:
                raise TooHardError("That quantile lies too far out in the tail to be reached.")
        root = scipy.optimize.brentq(excess, start, end, xtol=1e-25 * step, rtol=1e-12, maxiter=300)
        if abs(root) < 1e-9 * step and (not excess(0.0) or abs(root) < 1e-16 * step):
            if excess(0.0) and self.probability([(expression, "=")]) < TIE:
                raise TooHardError("That quantile is too close to zero to be found.")
            root = 0
        return sympy.Float(root)

    def _mean(self, integrand: Integrand) -> float:
        mean = sum(patch.weight * patch.mean(integrand) for patch in self.patches)
        if not math.isfinite(mean):
            raise ModelError(_NOT_REAL) if math.isnan(mean) else InfiniteError
        return mean

    def _indicator(self, conditions: Sequence[Condition]) -> Callable[[float], Integrand]:
        """For each level, the function that is 1 where all the conditions hold, and else 0."""
        gaps = [expression - _LEVEL for expression, _ in conditions]
        inner_cuts, outer_cuts = self._cuts(
            lambda t: [x for gap in gaps for x in inversion.boundaries(gap, t)]
        )
        summands = [compile_arrays(gap.as_ordered_terms(), self.x, self.y, _LEVEL) for gap in gaps]
        rounding = 1e-14 if any(patch.cells for patch in self.patches) else 0

        def at(x: Floats, y: Floats, z: float) -> Floats:
            result = np.ones(())
            for compiled, (_, sign) in zip(summands, conditions, strict=True):
                parts = compiled(x, y, z)
                gap = sum(parts[1:], parts[0])
                if rounding:
                    # Single values can tie, although 3 × 0.1 misses 0.3 in floating point.
                    gap = np.where(np.abs(gap) < rounding * sum(map(np.abs, parts)), 0, gap)
                result = result * np.where(np.isnan(gap), np.nan, RELATIONS[sign](gap, 0))
            return result

        return lambda z: Integrand(
            lambda x, y: at(x, y, z),
            lambda x: inner_cuts(x, z),
            lambda y: outer_cuts(y, z),
            is_bounded=True,
        )

    def _cuts(
        self, solve: Callable[[Symbol], list[Expr]]
    ) -> tuple[Callable[[Floats, float], Floats], Callable[[Floats, float], Floats]]:
        """The solutions for y as a function of x and the level, and those for x likewise."""

        def compiled(points: list[Expr], other: Symbol) -> Callable[[Floats, float], Floats]:
            function = compile_arrays(points, other, _LEVEL)
            return lambda values, z: np.reshape(function(values, z), (len(points), len(values))).T

        inner = [] if all(isinstance(x.inner, Atoms) for x in self.patches) else solve(self.y)
        outer = []
        # These only save the outer integral from searching for its own corners.
        with suppress(NoClosedFormError):
            outer = solve(self.x)
        return compiled(inner, self.x), compiled(outer, self.y)

    def _refuse_poles(self, expression: Expr) -> None:
        """Raises InfiniteError if a denominator changes sign inside the range, however far out."""
        bases = [x.base for x in expression.atoms(sympy.Pow) if x.exp.is_number and x.exp <= -1]
        denominators = compile_arrays(bases, self.x, self.y)
        for line in (line for patch in self.patches for line in patch.crossing_lines()):
            if any((x > 0).any() and (x < 0).any() for x in denominators(*line)):
                raise InfiniteError

    def _guess(self, expression: Expr, level: float) -> tuple[float, float]:
        """A rough quantile, and a step that is small beside the distribution's spread."""
        function = compile_arrays([expression], self.x, self.y)
        values = function(*max(self.patches, key=lambda patch: patch.weight).cloud)[0]
        if not np.isfinite(values).any():
            raise ModelError(_NOT_REAL)
        start, lower, upper = np.quantile(values[np.isfinite(values)], [level, 0.25, 0.75])
        return start, (upper - lower) / 4 or abs(start) or 1.0

    def _discrete_quantile(self, expression: Expr, level: float) -> Expr:
        x, y, masses = np.hstack([patch.likely_pairs() for patch in self.patches])
        values = compile_arrays([expression], self.x, self.y)(x, y)[0]
        if np.isnan(values).any():
            raise ModelError(_NOT_REAL)
        order = np.argsort(values)
        place = order[np.argmax(np.cumsum(masses[order]) >= level - TIE)]
        if not (x[place].is_integer() and y[place].is_integer()):
            return sympy.Float(values[place])
        return expression.xreplace(
            {self.x: sympy.Integer(x[place]), self.y: sympy.Integer(y[place])}
        )
