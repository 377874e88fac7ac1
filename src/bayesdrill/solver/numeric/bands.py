"""The check of a change of variable, from the probability that a function lies in a narrow band."""

from fractions import Fraction

from bayesdrill.notation.tree import Apply, Constant, Node, combine
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.problem import TooHardError

_WIDTH, _SETTLED = 2e-4, 1e-6


def band_limit(
    marginal: NumericMarginal,
    function: Node,
    value: float,
    scale: float,
    weight: Node,
    least: float,
) -> float:
    """The limit of E(weight, where value < function < value + h)/h, as h shrinks to zero.

    Where nothing lies above the value, the band is below it. A limit below `least` may be zero.
    """

    def per_width(width: float) -> float:
        low, high = (Constant(Fraction(x)) for x in sorted((value, value + width)))
        inside = combine("*", Apply(">", (function, low)), Apply("<", (function, high)), weight)
        return float(marginal.expectation(inside).value) / float(high.value - low.value)

    side = 1 if per_width(_WIDTH * scale) else -1
    # A corner inside the band spoils the extrapolation, and a narrower band leaves it out.
    for step in (side * _WIDTH * scale / 50**k for k in range(3)):
        near, middle, far = (per_width(k * step) for k in (1, 2, 4))
        limit = (8 * near - 6 * middle + far) / 3
        if abs(limit - (2 * near - middle)) <= _SETTLED * max(abs(limit), least):
            return limit
    raise TooHardError("The density changes too fast near that value for it to be checked.")
