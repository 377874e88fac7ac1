"""The cells of one column as numbers, whichever program or person wrote them."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from bayesdrill.notation.numbers import read_number
from bayesdrill.notation.tokens import NotationError

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "-", "."}

_LOGICAL = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_WRITTEN_NUMBER = re.compile(r"'?[-+−–]?[\d.·,'’ ]+(?:[eE][-+−]?\d+)?%?")
_DECIMAL_COMMA = re.compile(r"[-+]?(0,\d+|\d+,(\d\d?|\d{4,}))([eE][-+]?\d+)?")
_POINT_GROUPS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
_AMBIGUOUS = "can be read in two ways. Use decimal points throughout, and no thousands marks"


class CellError(ValueError):
    """A cell that is not one number. The message ends a sentence that begins with its column."""

    def __init__(self, index: int, text: str, fault: str) -> None:
        super().__init__(f"is {text[:40]!r}, which {fault}")
        self.index = index


def read_numbers(cells: Sequence[str]) -> NDArray[np.float64]:
    """The column's values. A missing one is NaN, and TRUE and FALSE are 1 and 0."""
    # NumPy would take the label 1_2 for 12.
    if "_" not in "".join(cells):
        with suppress(ValueError):
            return np.array(cells, float)
    # One cell such as 0,25 settles what 1,250 means, and makes 1.250 doubtful.
    has_decimal_commas = any(map(_DECIMAL_COMMA.fullmatch, cells))
    values = np.empty(len(cells))
    for index, text in enumerate(cells):
        if has_decimal_commas and _POINT_GROUPS.fullmatch(text):
            raise CellError(index, text, _AMBIGUOUS)
        found = readings(text.replace(",", ".")) if has_decimal_commas else []
        found = found or readings(text)
        if len(found) != 1:
            raise CellError(index, text, _AMBIGUOUS if found else "is not a number")
        values[index] = found[0]
    return values


def refuse_point_groups(cells: Sequence[str], table: Iterable[Sequence[str]]) -> None:
    """Where another column has decimal commas, 1.500 may be fifteen hundred."""
    dotted = [text for text in cells if "." in text]
    if dotted and all(map(_POINT_GROUPS.fullmatch, dotted)):
        for column in table:
            if any(map(_DECIMAL_COMMA.fullmatch, column)) and all(map(readings, column)):
                raise CellError(cells.index(dotted[0]), dotted[0], _AMBIGUOUS)


def readings(text: str) -> list[float]:
    """Every value that a cell can mean: 1,250 has two, and a word has none."""
    word = text.strip().casefold()
    if word in MISSING or word in _LOGICAL:
        return [_LOGICAL.get(word, math.nan)]
    if "_" not in word:
        with suppress(ValueError):
            return [float(word)]
    # Not arithmetic: in a table, 3-5 is a range and (0.2) may be a negative number.
    if _WRITTEN_NUMBER.fullmatch(word):
        with suppress(NotationError, OverflowError):
            return [float(value) for value in read_number(word)]
    return []


def is_number(text: str) -> bool:
    return any(map(math.isfinite, readings(text)))
