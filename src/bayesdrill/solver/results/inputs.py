"""Numbers, lists and tables as exact fractions, refused if they make no sense."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from bayesdrill.notation.decimals import Numeric, as_fraction, brief
from bayesdrill.notation.families import NON_NEGATIVE
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.problem import ModelError

Vector = Sequence[Numeric]
Table = Sequence[Vector]


def positive(name: str, value: Numeric) -> Fraction:
    if (number := as_fraction(value)) <= 0:
        raise ModelError(f"{name} must be positive.")
    return number


def vector(name: str, values: Iterable[Numeric], least: int = 1) -> list[Fraction]:
    numbers = [as_fraction(value) for value in values]
    if len(numbers) < least:
        raise ModelError(f"{name} needs at least {least} values.")
    return numbers


def one_each(name: str, values: Numeric | Vector, count: int) -> list[Fraction]:
    """`count` positive numbers. A single number stands for all of them."""
    listed = list(values) if isinstance(values, Iterable) else [values] * count
    if len(listed) != count:
        raise ModelError(f"{name} must be a single number, or a list of {count} numbers.")
    return [positive(name, value) for value in listed]


def counts(name: str, values: Iterable[Numeric], least: int = 1) -> list[Fraction]:
    numbers = vector(name, values, least)
    if any(x < 0 or x.denominator != 1 for x in numbers):
        raise ModelError(f"{name} must be whole numbers, zero or more.")
    return numbers


def table(name: str, rows: Table, height: int | None = None) -> list[list[Fraction]]:
    numbers = [vector(name, row) for row in rows]
    if len({len(row) for row in numbers}) != 1 or height not in (None, len(numbers)):
        raise ModelError(f"{name} needs {height or 'some'} rows, all of one length.")
    return numbers


def probabilities(name: str, values: Vector, count: int) -> list[Fraction]:
    numbers = vector(name, values)
    if len(numbers) != count or not all(map(NON_NEGATIVE.holds, numbers)):
        raise ModelError(f"{name} needs {count} probabilities.")
    if (total := sum(filter(None, numbers), Fraction(0))) != 1:
        raise ModelError(f"{name} sums to {brief(total)}, not 1. Write a third as Fraction(1, 3).")
    return numbers


def floats(values: Sequence[Fraction] | Sequence[Sequence[Fraction]]) -> Array:
    return np.array(values, dtype=float)
