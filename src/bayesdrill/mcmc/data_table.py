"""A table of data or of draws, whose faulty cells are named by row and column."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.tables import HEADER_SEARCH_ROWS, read_grids
from bayesdrill.notation.numbers import read_number
from bayesdrill.notation.tokens import NotationError
from bayesdrill.solver.numeric.functions import Array

_SUMMARY_ROWS = {"total", "totals", "grand total", "sum", "average"}
_WRITTEN_NUMBER = re.compile(r"'?[-+−–]?[\d.·,'’ ]+(?:[eE][-+−]?\d+)?%?")
_MISSING = {"", "na", "n/a", "nan", "null", "-", "."}


class DataError(BayesdrillError):
    """A table that cannot be used as it is."""


@dataclass(frozen=True)
class DataTable:
    source: str
    columns: Mapping[str, Sequence[str]]
    row_numbers: Sequence[int]
    repeated: Collection[str] = ()
    """Headings that stand over more than one column."""

    @classmethod
    def of(cls, columns: Mapping[str, Sequence[object]]) -> "DataTable":
        """From Python lists of one length."""
        lengths = {len(column) for column in columns.values()}
        if len(lengths) != 1:
            raise DataError("The columns must all be of one length.")
        text = {name: [str(cell) for cell in column] for name, column in columns.items()}
        return cls("the data", text, range(1, lengths.pop() + 1))

    def find(self, name: str) -> str | None:
        """The heading that a model's name means: `plot_yield` also finds `Plot yield`."""
        matches = (
            [name] if name in self.columns else [x for x in self.columns if plain(x) == plain(name)]
        )
        if len(matches) > 1 or set(matches) & set(self.repeated):
            raise DataError(f"{self.source} has more than one column for {name}. Rename one.")
        return next(iter(matches), None)

    def numbers(self, heading: str) -> Array:
        return np.array([self._number(heading, *cell) for cell in self._cells(heading)])

    def levels(self, heading: str) -> list[str]:
        """Its cells as labels. 1 and 1.0 are one level."""
        labels = [re.sub(r"^(\d+)\.0+$", r"\1", text) for _, text in self._cells(heading)]
        spellings: dict[str, str] = {}
        for label in labels:
            if (other := spellings.setdefault(label.casefold(), label)) != label:
                raise DataError(f"{self.source}: {heading} has both {other!r} and {label!r}.")
        return labels

    def _cells(self, heading: str) -> list[tuple[int, str]]:
        texts = (" ".join(cell.split()) for cell in self.columns[heading])
        cells = list(zip(self.row_numbers, texts, strict=True))
        for row, text in cells:
            if text.casefold() in _MISSING:
                raise DataError(
                    f"{self.source}: row {row} has no value for {heading}. Fill it in, or "
                    "remove the row."
                )
        return cells

    def _number(self, heading: str, row: int, text: str) -> float:
        try:
            readings = [float(text)] if "_" not in text else []
        except ValueError:
            readings = []
            # Not arithmetic: in a table, 3-5 is a range and (0.2) may be a negative number.
            if _WRITTEN_NUMBER.fullmatch(text):
                with suppress(NotationError, OverflowError):
                    readings = [float(value) for value in read_number(text)]
        if len(readings) == 1 and math.isfinite(readings[0]):
            return readings[0]
        fault = (
            "can be read in two ways. Write it with a point"
            if len(readings) > 1
            else "is not a number"
        )
        raise DataError(f"{self.source}: in row {row}, {heading} is {text[:40]!r}, which {fault}.")


def plain(heading: str) -> str:
    return re.sub(r"\W+", "_", heading.casefold()).strip("_")


def read_table(path: Path, expected: Collection[str]) -> DataTable:
    """Its header is the row that holds most of the expected names."""
    wanted = set(map(plain, expected))
    scored = [
        (len(wanted & set(map(plain, row))), grid, index)
        for grid in read_grids(path)
        for index, row in enumerate(grid.rows[:HEADER_SEARCH_ROWS])
        if any(row) and not row[0].startswith("#")
    ]
    if not scored:
        raise DataError(f"{path} is empty.")
    best = max(score for score, _, _ in scored)
    tied = [(grid, index) for score, grid, index in scored if score == best]
    grid, start = max(tied, key=lambda pair: sum(map(bool, pair[0].rows[pair[1]])))
    if best and len(sheets := dict.fromkeys(one.sheet for one, _ in tied)) > 1:
        raise DataError(f"{path} has these columns on several sheets ({', '.join(sheets)}).")
    if grid.fault:
        raise DataError(f"{path}: {grid.fault}.")
    header = [title.strip() for title in grid.rows[start]]
    rows = {
        number: row + [""] * (len(header) - len(row))
        for number, row in enumerate(grid.rows[start + 1 :], start + 2)
        if re.search(r"\w", "".join(row))
        and not row[0].startswith("# ")
        and row != grid.rows[start]
    }
    if not rows:
        raise DataError(f"{path} has no rows under its header.")
    for number, row in rows.items():
        if any(cell.strip() for cell in row[len(header) :]):
            raise DataError(
                f"{path}: row {number} has {len(row)} cells under {len(header)} headings."
            )
        if row[0].strip(" :").casefold() in _SUMMARY_ROWS:
            raise DataError(
                f"{path}: row {number} is a {row[0].strip()!r} row, not data. Remove it."
            )
    columns = {title: [row[k] for row in rows.values()] for k, title in enumerate(header) if title}
    return DataTable(str(path), columns, list(rows), {x for x in columns if header.count(x) > 1})
