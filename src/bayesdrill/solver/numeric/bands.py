"""The check of a change of variable, from the probability that a function lies in a narrow band."""

from fractions import Fraction

from bayesdrill.notation.tree import Apply, Constant, Node, combine
from bayesdrill.solver.numeric.marginal import NumericMarginal

_WIDTH = 2e-4
# These weights cancel the errors that are proportional to the width and to its square.
_EXTRAPOLATION = {1: 8 / 3, 2: -2, 4: 1 / 3}


def band_limit(
    marginal: NumericMarginal, function: Node, value: float, scale: float, weight: Node
) -> float:
    """The limit of E(weight, where value < function < value + h)/h, as h shrinks to zero.

    Where nothing lies above the value, the band is below it.
    """

    def per_width(width: float) -> float:
        low, high = (Constant(Fraction(x)) for x in sorted((value, value + width)))
        inside = combine("*", Apply(">", (function, low)), Apply("<", (function, high)), weight)
        return float(marginal.expectation(inside).value) / float(high.value - low.value)

    step = _WIDTH * scale if per_width(_WIDTH * scale) else -_WIDTH * scale
    return sum(share * per_width(k * step) for k, share in _EXTRAPOLATION.items())
