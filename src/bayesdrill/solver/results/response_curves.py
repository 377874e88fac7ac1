"""Quadratic and quadratic-plateau responses to an input, such as yield to nitrogen.

The derivation uses the parabola's vertex. The second route only compares heights on the curve.
"""

from collections.abc import Callable
from fractions import Fraction

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.numeric.search import root
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.verified import Verified, agree, unchecked

_HAIR = Fraction(1, 2**40)


class ResponseCurve:
    """intercept + slope x - curvature x^2, for x >= 0. With `plateau` it is level past its peak."""

    def __init__(
        self, intercept: Numeric, slope: Numeric, curvature: Numeric, *, plateau: bool = False
    ) -> None:
        self._intercept, self._plateau = as_fraction(intercept), plateau
        self._slope = inputs.positive("slope", slope)
        self._curvature = inputs.positive("curvature", curvature)

    def optimum(self, price_ratio: Numeric = 0) -> Verified:
        """The least input that maximises the response less `price_ratio` times the input."""
        if (ratio := as_fraction(price_ratio)) < 0:
            raise ModelError("price_ratio must not be negative.")
        derived = max(self._slope - ratio, Fraction(0)) / (2 * self._curvature)
        found = _highest(lambda x: self._parabola(x) - ratio * x, self._far_end)
        return agree("the optimum", derived, float(found), "minimisation", float(self._far_end))

    def top(self) -> Verified:
        """The greatest response."""
        derived = self._intercept + self._slope**2 / (4 * self._curvature)
        found = self._parabola(_highest(self._parabola, self._far_end))
        return agree("the top response", derived, float(found), "minimisation", 1)

    def gain(self, start: Numeric, end: Numeric) -> Verified:
        """The change in the response when the input goes from `start` to `end`."""
        ends = inputs.vector("The inputs", [start, end])
        if min(ends) < 0:
            raise ModelError("An input must not be negative.")
        if not self._plateau:
            return unchecked(self._parabola(ends[1]) - self._parabola(ends[0]), "formula")
        a, b = (min(x - self._slope / (2 * self._curvature), Fraction(0)) for x in ends)
        # A plateau curve's height is the best that the parabola has reached so far.
        before, after = (self._parabola(_highest(self._parabola, x)) for x in ends)
        derived = self._curvature * (a**2 - b**2)
        return agree("a gain", derived, float(after - before), "minimisation", 1)

    @property
    def _far_end(self) -> Fraction:
        """Where the parabola is back at its starting height."""
        return self._slope / self._curvature

    def _parabola(self, x: Fraction) -> Fraction:
        return self._intercept + self._slope * x - self._curvature * x * x


def _highest(height: Callable[[Fraction], Fraction], end: Fraction) -> Fraction:
    """Of a concave function between 0 and `end`. Exact heights resolve a flat top."""

    def rise(x: float) -> float:
        return float(height(Fraction(x) + _HAIR) - height(Fraction(x) - _HAIR))

    if rise(0) <= 0 or rise(float(end)) >= 0:
        return max(Fraction(0), end, key=height)
    return Fraction(root(rise, 0, float(end)))
