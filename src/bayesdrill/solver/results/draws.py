"""Estimates from a short list of simulated draws."""

from fractions import Fraction
from statistics import mean

from bayesdrill.chains.statistics import shortest_window
from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results import inputs
from bayesdrill.solver.results.inputs import Vector
from bayesdrill.solver.verified import Verified, agree, unchecked

MOST_DRAWS = 200


@inherits_checks
def shortest_width(draws: Vector, held: int) -> Verified:
    """The width of the shortest closed interval that holds at least `held` draws.

    The first route slides along the sorted draws. The second counts those between every two.
    """
    values = inputs.vector("The list of draws", draws)
    if not 1 <= held <= len(values) <= MOST_DRAWS:
        raise ModelError(
            "The interval must hold at least one draw, and no more draws than there are. "
            f"There may be at most {MOST_DRAWS} draws."
        )
    low, high = shortest_window(sorted(values), held)
    x = inputs.floats(values)
    second = min(b - a for a in x for b in x if ((a <= x) & (x <= b)).sum() >= held)
    return agree("the shortest width", high - low, second, "enumeration")


def abc_mean(
    parameters: Vector, statistics: Vector, *, observed: Numeric, tolerance: Numeric
) -> Verified:
    """The mean of the prior draws whose statistic is within the tolerance, ends included."""
    values = inputs.vector("The list of parameters", parameters)
    simulated = inputs.vector("The list of statistics", statistics)
    if len(values) != len(simulated):
        raise ModelError("Each parameter needs one simulated statistic.")
    centre, reach = as_fraction(observed), as_fraction(tolerance)
    kept: list[Fraction] = [
        value for value, x in zip(values, simulated, strict=True) if abs(x - centre) <= reach
    ]
    if not kept:
        raise ModelError("No simulation is within the tolerance. Give a larger tolerance.")
    return unchecked(mean(kept), "formula")
