"""How many free parameters a classifier of categorical features has."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product

import sympy

from bayesdrill.checks import Check
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.verified import Verified, agree

_MOST_CELLS = 1_000_000
_CHECKED_FEATURE_COUNTS = (1, 2, 5)


def naive_bayes_parameters(classes: int, levels: Sequence[int]) -> Verified:
    """The count, including the class prior. `levels` gives each feature's number of values."""
    _check_sizes(classes, levels)
    derived = _naive_count(classes, sum(levels), len(levels))
    return agree("a count", derived, _naive_cells(classes, levels), "enumeration")


def naive_bayes_formula(classes: int, levels: int, symbol: str = "k") -> Verified:
    """The naive Bayes count as a formula in the number of features, each with `levels` values."""
    _check_sizes(classes, [levels])
    k = sympy.Symbol(symbol, positive=True)
    formula = sympy.expand(_naive_count(classes, k * levels, k))
    for count in _CHECKED_FEATURE_COUNTS:
        cells = _naive_cells(classes, [levels] * count)
        agree("a count", formula.subs(k, count), cells, "enumeration")
    return Verified(math.nan, formula, Check("enumeration"))


def full_bayes_parameters(classes: int, levels: Sequence[int]) -> Verified:
    """The count, including the class prior, when features may depend on one another freely."""
    _check_sizes(classes, levels)
    cells = _free_cells([], [classes]) + _free_cells([classes], levels)
    return agree("a count", Fraction(classes * math.prod(levels) - 1), cells, "enumeration")


def _naive_count(classes: int, values: sympy.Expr | int, features: sympy.Expr | int) -> sympy.Expr:
    return sympy.S(classes - 1 + classes * (values - features))


def _naive_cells(classes: int, levels: Iterable[int]) -> int:
    return _free_cells([], [classes]) + sum(_free_cells([classes], [size]) for size in levels)


def _free_cells(given: Sequence[int], outcomes: Sequence[int]) -> int:
    """The free cells of a conditional table. Each row sums to 1, so one cell in it is fixed."""
    if math.prod([*given, *outcomes]) > _MOST_CELLS:
        raise ModelError(f"A table of over {_MOST_CELLS:,} cells is too large to check.")
    cells = product(*map(range, [*given, *outcomes]))
    return sum(any(cell[len(given) :]) for cell in cells)


def _check_sizes(classes: int, levels: Sequence[int]) -> None:
    if not levels:
        raise ModelError("A classifier needs at least one feature.")
    if not all(isinstance(size, int) and size >= 2 for size in (classes, *levels)):
        raise ModelError("Classes and each feature's levels must be whole numbers, 2 or more.")
