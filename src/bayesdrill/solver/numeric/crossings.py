"""The roots of an expression in one variable, for many values of the other variables at once."""

from contextlib import suppress

import numpy as np

from bayesdrill.notation.tree import Apply, Node, names_in, subtrees
from bayesdrill.solver.numeric.functions import Array, Values, linear_root, value_of
from bayesdrill.solver.numeric.inner_integrals import stretch
from bayesdrill.solver.numeric.slopes import slope_of
from bayesdrill.solver.problem import TooHardError

_SCAN = np.sinh(np.linspace(-5.4, 5.4, 61))
_BISECTIONS = 62
_MOST_ROOTS = 6


def roots_between(node: Node, name: str, values: Values, low: Array, high: Array) -> list[Array]:
    """Arrays with one entry for each row, which between them hold its roots. The rest are NaN."""
    if not {name} <= names_in(node) <= {name, *values}:
        return []
    if crossing := linear_root(node, name, values):
        return [crossing[0] + np.zeros_like(low)]
    whole_line = np.isinf(low).all() and np.isinf(high).all()
    grid = np.sinh(_SCAN) if whole_line else stretch(_SCAN, low[:, None], high[:, None])[0]
    grid = np.broadcast_to(grid, (len(low), len(_SCAN)))
    # Two changes of sign may lie between neighbouring points, with a turn or a pole between them.
    for separator in _separators(node, name):
        before, after = _brackets(separator, name, values, grid)
        grid = np.sort(
            np.hstack([grid, np.nextafter(before, -np.inf), np.nextafter(after, np.inf)])
        )
    return list(_brackets(node, name, values, grid)[0].T)


def _separators(node: Node, name: str) -> list[Node]:
    parts = (x for x in subtrees(node) if isinstance(x, Apply))
    separators = [x.arguments[1] for x in parts if x.function == "/"]
    with suppress(TooHardError):
        separators.append(slope_of(node, name))
    return [x for x in dict.fromkeys(separators) if name in names_in(x)]


def _brackets(node: Node, name: str, values: Values, grid: Array) -> tuple[Array, Array]:
    """The points just before and just after each change of sign along each row of the grid."""
    others = {other: values[other] for other in names_in(node) - {name}}
    heights = value_of(node, {**{k: x[:, None] for k, x in others.items()}, name: grid})
    above, known = heights > 0, ~np.isnan(heights)
    changes = (above[:, 1:] != above[:, :-1]) & known[:, 1:] & known[:, :-1]
    places = np.cumsum(changes, 1) - 1
    rows, columns = np.nonzero(changes & (places < _MOST_ROOTS))
    before, after, rising = grid[rows, columns], grid[rows, columns + 1], ~above[rows, columns]
    others = {other: x[rows] for other, x in others.items()}
    for _ in range(_BISECTIONS if len(rows) else 0):
        # A bracket may span many powers of ten, and then its ratio is halved.
        middle = np.sign(before) * np.sqrt(np.abs(before)) * np.sqrt(np.abs(after))
        is_wide = (np.sign(before) == np.sign(after)) & (after - before > np.abs(middle))
        middle = np.where(is_wide, middle, (before + after) / 2)
        passed = (value_of(node, {**others, name: middle}) > 0) == rising
        before, after = np.where(passed, before, middle), np.where(passed, middle, after)
    found = np.full((2, len(grid), places[rows, columns].max(initial=-1) + 1), np.nan)
    found[:, rows, places[rows, columns]] = before, after
    return found[0], found[1]
