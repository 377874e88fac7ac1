"""A table of data, whose faulty cells are named by row and column."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bayesdrill.chains.cells import (
    MISSING,
    CellError,
    is_number,
    read_numbers,
    readings,
    refuse_point_groups,
)
from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.tables import HEADER_SEARCH_ROWS, read_grids

Statistic = Callable[[NDArray[np.float64]], float]

_SUMMARY_TITLE = re.compile(r"(grand_|sub_?)?totals?|sum|averages?|avg|means?")
# SD, N and Max also name a state, a treatment and a person, so such a label is not proof.
_STATISTICS: Mapping[str, Statistic] = {
    "(sub)?totals?|sum|all|overall": np.sum,
    "means?|average|avg|all|overall": np.mean,
    "median": np.median,
    "min|minimum": np.min,
    "max|maximum": np.max,
    "n|count": len,
    "var|variance": lambda x: x.var(ddof=1),
    "s_?d|std|st_?dev|standard_deviation": lambda x: x.std(ddof=1),
    "s_?e|sem|std_err|standard_error": lambda x: x.std(ddof=1) / len(x) ** 0.5,
}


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

    def numbers(self, heading: str) -> NDArray[np.float64]:
        texts = [text for _, text in self._cells(heading)]
        try:
            refuse_point_groups(texts, self.columns.values())
            values = read_numbers(texts)
            for index in np.flatnonzero(~np.isfinite(values)).tolist():
                raise CellError(index, texts[index], "is not a finite number")
        except CellError as error:
            row = self.row_numbers[error.index]
            raise DataError(f"{self.source}: in row {row}, {heading} {error}.") from None
        return values

    def levels(self, heading: str) -> list[str]:
        """Its cells as labels. 1 and 1.0 are one level."""
        labels = [re.sub(r"^(\d+)\.0+$", r"\1", text) for _, text in self._cells(heading)]
        spellings: dict[str, str] = {}
        for label in labels:
            spelling = unicodedata.normalize("NFKC", label).casefold().rstrip(".\0")
            if (other := spellings.setdefault(spelling, label)) != label:
                raise DataError(
                    f"{self.source}: {heading} has both {other!r} and {label!r}. Spell them alike."
                )
        return labels

    def _cells(self, heading: str) -> list[tuple[int, str]]:
        texts = (" ".join(unicodedata.normalize("NFC", x).split()) for x in self.columns[heading])
        cells = list(zip(self.row_numbers, texts, strict=True))
        for row, text in cells:
            if text.casefold() in MISSING:
                raise DataError(
                    f"{self.source}: row {row} has no value for {heading}. Fill it in, or "
                    "remove the row."
                )
        return cells


def plain(heading: str) -> str:
    return re.sub(r"\W+", "_", heading.casefold()).strip("_")


def read_table(path: Path, expected: Collection[str]) -> DataTable:
    """Its header is the row that holds most of the expected names."""
    wanted = set(map(plain, expected))
    scored = [
        ((len(wanted & set(map(plain, row))), not row[0].startswith("#")), grid, index)
        for grid in read_grids(path)
        for index, row in enumerate(grid.rows[:HEADER_SEARCH_ROWS])
        if any(row)
    ]
    if not scored:
        raise DataError(f"{path} is empty.")
    best = max(score for score, _, _ in scored)
    tied = [(grid, index) for score, grid, index in scored if score == best]
    grid, start = max(tied, key=lambda pair: sum(map(bool, pair[0].rows[pair[1]])))
    if best[0] and len(sheets := dict.fromkeys(one.sheet for one, _ in tied)) > 1:
        raise DataError(f"{path} has these columns on several sheets ({', '.join(sheets)}).")
    if grid.fault:
        raise DataError(f"{path}: {grid.fault}.")
    header = [title.strip() for title in grid.rows[start]]
    rows = {
        number: row + [""] * (len(header) - len(row))
        for number, row in enumerate(grid.rows[start + 1 :], start + 2)
        if _holds_data(row, len(header)) and row != grid.rows[start]
    }
    if not rows:
        raise DataError(f"{path} has no rows under its header.")
    for number, row in rows.items():
        if any(cell.strip() for cell in row[len(header) :]):
            raise DataError(
                f"{path}: row {number} has {len(row)} cells under {len(header)} headings."
            )
    _refuse_summaries(path, {number: row[: len(header)] for number, row in rows.items()})
    columns = {title: [row[k] for row in rows.values()] for k, title in enumerate(header) if title}
    return DataTable(str(path), columns, list(rows), {x for x in columns if header.count(x) > 1})


def _holds_data(row: list[str], width: int) -> bool:
    """Whether a row is more than a blank, a ruled line or a comment. `# 1` may be a label."""
    if re.fullmatch(r"\s*|[-=_+:|\s]*[-=_]{3}[-=_+:|\s]*", " ".join(row)):
        return False
    if not re.match(r"#+(\s|$)" if width == 1 else "#", row[0]):
        return True
    is_full = width > 1 and len(row) == width and all(row)
    return is_full or any(is_number(cell.lstrip("#")) for cell in row)


def _refuse_summaries(path: Path, rows: Mapping[int, list[str]]) -> None:
    """A row of totals, means or the like would be fitted as one more observation."""
    numbers, table = list(rows), list(rows.values())
    for k, column in enumerate(zip(*table, strict=True)):
        for label in dict.fromkeys(column):
            if not (statistics := _statistics_named(title := plain(label))):
                continue
            index = column.index(label)
            is_title = _SUMMARY_TITLE.fullmatch(title) and not any(table[index][:k])
            is_among_numbers = index > 1 and all(map(is_number, column[:index]))
            is_computed = column.count(label) == 1 and _is_computed(table, index, statistics)
            if is_title or is_among_numbers or is_computed:
                raise DataError(
                    f"{path}: row {numbers[index]} is a {label.strip()!r} row, not data. Remove "
                    "it, or change that label if the row is an observation."
                )
    *above, last = table
    is_unlabelled = not last[0] and all(row[0] for row in above)
    if is_unlabelled and _is_computed(table, len(above), [np.sum, np.mean]):
        raise DataError(
            f"{path}: row {numbers[-1]} holds the total or the mean of the rows above it. Remove "
            "it, or fill in its first cell if the row is an observation."
        )


def _statistics_named(title: str) -> list[Statistic]:
    # N/A is a missing value, not a count.
    if title == "n_a" or not title[:1].isalpha():
        return []
    return [x for words, x in _STATISTICS.items() if re.search(f"(^|_)({words})(_|$)", title)]


def _is_computed(table: list[list[str]], index: int, statistics: Sequence[Statistic]) -> bool:
    """Whether one statistic of the rows above gives this row's numbers, to the figures shown."""
    matches = []
    for column in zip(*table[: index + 1], strict=True):
        if index > 1 and all(map(is_number, column)):
            *above, value = (readings(cell)[-1] for cell in column)
            places = len(re.sub(r"^[^.,]*[.,]?", "", column[-1].strip()))
            tolerance = 0.51 * 10.0**-places if places else 0
            with np.errstate(all="ignore"):
                misses = np.array([statistic(np.array(above)) - value for statistic in statistics])
            matches.append(np.abs(misses) <= tolerance + 1e-9 * abs(value))
    return bool(matches) and bool(np.all(matches, axis=0).any())
