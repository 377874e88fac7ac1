"""The least and greatest values of a probability of named events, by linear programming."""

from collections.abc import Sequence

import numpy as np
import scipy

from bayesdrill.notation.tree import Node
from bayesdrill.solver.numeric.functions import Array, value_of
from bayesdrill.solver.problem import Constraint

_TOLERANCE = 1e-10


def probability_bounds(
    names: Sequence[str], constraints: Sequence[Constraint], event: Node, given: Node
) -> tuple[float, float] | None:
    """The bounds of P(event | given), or None if the constraints allow `given` no probability."""
    codes = np.arange(2 ** len(names))
    occurs = {name: (codes >> place) & 1 for place, name in enumerate(names)}

    def truth(node: Node) -> Array:
        return value_of(node, {name: 1.0 * x for name, x in occurs.items()}) + np.zeros(len(codes))

    # The weights are scaled so that `given` has a total of 1, which makes the ratio linear.
    rows = [truth(given)]
    for one in constraints:
        excess = truth(one.given) * (truth(one.event) - value_of(one.value, {}))
        groups = codes & sum(1 << names.index(name) for name in one.others)
        rows += [excess * (groups == group) for group in np.unique(groups[excess != 0])]
    matrix, totals = np.array(rows), np.zeros(len(rows))
    totals[0] = 1
    # The solver would drop the tiny coefficients of a rare event.
    matrix[1:] /= np.sqrt(np.where(matrix[1:], np.abs(matrix[1:]), 1).min(1, keepdims=True))
    wanted, bounds = truth(event) * truth(given), []
    for direction in (1, -1):
        found = scipy.optimize.linprog(
            direction * wanted,
            A_eq=matrix,
            b_eq=totals,
            options={
                "primal_feasibility_tolerance": _TOLERANCE,
                "dual_feasibility_tolerance": _TOLERANCE,
            },
        )
        if not found.success or found.x is None:
            return None
        bounds.append(float(wanted @ found.x))
    return bounds[0], bounds[1]
