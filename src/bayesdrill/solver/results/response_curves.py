"""Quadratic and quadratic-plateau responses to an input, such as yield to nitrogen.

The derivation uses the parabola's vertex. The second route only compares heights on the curve.
"""

from collections.abc import Callable
from fractions import Fraction

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.inheritance import built_on
from bayesdrill.solver.numeric.search import root
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.verified import Verified, agree

_HAIR = Fraction(1, 2**40)


class ResponseCurve:
    """intercept + slope x - curvature x^2, for x >= 0. With `plateau` it is level past its peak."""

    def __init__(
        self, intercept: Numeric, slope: Numeric, curvature: Numeric, *, plateau: bool = False
    ) -> None:
        self._given = intercept, slope, curvature
        self._intercept, self._plateau = as_fraction(intercept), plateau
        self._slope = inputs.positive("slope", slope)
        self._curvature = inputs.positive("curvature", curvature)

    def optimum(self, price_ratio: Numeric = 0) -> Verified:
        """The least input that maximises the response less `price_ratio` times the input."""
        if (ratio := as_fraction(price_ratio)) < 0:
            raise ModelError("price_ratio must not be negative.")
        derived = max(self._slope - ratio, Fraction(0)) / (2 * self._curvature)
        found = _highest(lambda x: self._parabola(x) - ratio * x, self._far_end)
        best = agree("the optimum", derived, float(found), "minimisation", float(self._far_end))
        return built_on(best, self._given, price_ratio)

    def top(self) -> Verified:
        """The greatest response."""
        derived = self._intercept + self._slope**2 / (4 * self._curvature)
        found = self._parabola(_highest(self._parabola, self._far_end))
        return built_on(agree("the top", derived, float(found), "minimisation", 1), self._given)

    def gain(self, start: Numeric, end: Numeric) -> Verified:
        """The change in the response when the input goes from `start` to `end`."""
        ends = inputs.vector("The inputs", [start, end])
        if min(ends) < 0:
            raise ModelError("An input must not be negative.")
        a, b = (x - self._slope / (2 * self._curvature) for x in ends)
        if self._plateau:
            a, b = min(a, Fraction(0)), min(b, Fraction(0))
        derived = self._curvature * (a**2 - b**2)
        found = self._height(as_fraction(end)) - self._height(as_fraction(start))
        gain = agree("a gain", derived, float(found), "minimisation", 1)
        return built_on(gain, self._given, start, end)

    @property
    def _far_end(self) -> Fraction:
        """The input at which the parabola returns to its starting height."""
        return self._slope / self._curvature

    def _height(self, x: Fraction) -> Fraction:
        """A plateau curve's height is the best that the parabola has reached so far."""
        return self._parabola(_highest(self._parabola, x) if self._plateau else x)

    def _parabola(self, x: Fraction) -> Fraction:
        return self._intercept + self._slope * x - self._curvature * x * x


def _highest(height: Callable[[Fraction], Fraction], end: Fraction) -> Fraction:
    """The maximum of a concave function from 0 to `end`. Exact heights resolve a flat top."""

    def rise(x: float) -> float:
        return float(height(Fraction(x) + _HAIR) - height(Fraction(x) - _HAIR))

    if rise(0) <= 0 or rise(float(end)) >= 0:
        return max(Fraction(0), end, key=height)
    return Fraction(root(rise, 0, float(end)))
