"""The check of a change of variable: its Jacobian and its range."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction

import numpy as np

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.transforms import Transform
from bayesdrill.notation.tree import Constant
from bayesdrill.solver.numeric.log_densities import log_formula
from bayesdrill.solver.problem import Problem
from bayesdrill.solver.reading import Transformed
from bayesdrill.solver.supports import Values, ordinary_point, span_of, trial_points, within
from bayesdrill.solver.verified import DisagreementError, agree

_STEP = Fraction(1, 10**14)


def check_jacobians(
    problem: Problem, transformed: Mapping[str, Transformed], reference_point: Values
) -> None:
    """Holds each density that a change of variable gave to the distribution that it came from.

    Both routes start from that density, so neither could find a fault in it.
    """
    point = ordinary_point(problem.unknowns, reference_point)
    for name, law in problem.laws:
        if stated := transformed.get(name):
            for derived, own in zip(law.leaves(), stated.law.leaves(), strict=True):
                if own.family != "Jeffreys" and not own.atoms and own.names <= point.keys():
                    _check_density(derived, own, stated.transform, point)
                    _check_range(derived, own, stated.transform, point)


def _check_density(
    derived: DistributionSpec, own: DistributionSpec, transform: Transform, point: Values
) -> None:
    """Compares the density with the function's own, times a slope that is found by differences."""
    arrays = {name: np.asarray(float(x)) for name, x in point.items()}
    ordinary, _, *others = trial_points(derived, point)
    for x in (ordinary, *others[:2]):
        with suppress(NotationError), np.errstate(all="ignore"):
            step = _STEP * (abs(x) or 1)
            below, value, above = (
                evaluate(transform.function, {transform.name: x + k * step}) for k in (-1, 0, 1)
            )
            second = np.log(float(abs(above - below) / (2 * step)))
            if own.family != "Flat":
                second += log_formula(own, np.asarray(float(value)), arrays)
            first = log_formula(derived, np.asarray(float(x)), arrays)
            what = f"the log density of {transform.name}"
            if np.isfinite(first) != np.isfinite(second):
                raise DisagreementError(f"The two routes disagree on {what} at {float(x):g}.")
            if np.isfinite(first):
                agree(what, float(first), float(second), "quadrature", 10)


def _check_range(
    derived: DistributionSpec, own: DistributionSpec, transform: Transform, point: Values
) -> None:
    """Confirms that the name's range leaves out no value of the function."""
    for value in trial_points(own, point) if own.family != "Flat" else ():
        with suppress(NotationError):
            x = evaluate(transform.inverse(Constant(value)))
            if not within(x, span_of(derived, point)):
                raise DisagreementError(
                    f"The two routes disagree on the range of {transform.name}."
                )
