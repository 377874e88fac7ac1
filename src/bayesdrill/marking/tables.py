"""CSV text and workbooks as grids of text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, CellError

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.files import decode, read_bytes
from bayesdrill.marking.number_formats import column_index, formatted_numbers

MAX_BYTES = 50_000_000
MAX_CELLS = 5_000_000
HEADER_SEARCH_ROWS = 100

_MOST_UNPACKED = 250_000_000
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')

# One student's runaway cell is judged with that answer, and must not stop the class.
csv.field_size_limit(MAX_BYTES)


@dataclass(frozen=True)
class Grid:
    rows: list[list[str]]
    sheet: str = ""
    separator: str = ""
    fault: str = ""
    """Why the rows stop short of the file's end, if they do."""

    def has_rows_under(self, index: int) -> bool:
        return any(map(any, self.rows[index + 1 :]))


class NoHeaderError(BayesdrillError):
    """No row holds the headings that were needed."""


def read_grids(path: Path, keep_spaces: bool = False, as_shown: bool = False) -> list[Grid]:
    """Each sheet of a workbook, or a text file split at each separator that it might use.

    `as_shown` gives a workbook's numbers as their formats show them, such as 0.50, 95% or 1/3.
    """
    data = read_bytes(path, MAX_BYTES)
    if not data.startswith(_WORKBOOK_SIGNATURES):
        text = decode(data)
        return [
            _split(text, separator, keep_spaces)
            for separator in ",;\t|"
            if separator in f",{text[:99_999]}"
        ]
    try:
        _refuse_vast(path, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = (book.get_sheet_by_name(x, load_merged_cells=False) for x in book.sheet_names)
        cells = {
            x.name: [list(map(_cell_text, row)) for row in x.to_python(False, preserve_errors=True)]
            for x in sheets
        }
        for sheet, row, column, text in formatted_numbers(data, as_shown):
            with suppress(LookupError):
                cells[sheet][row][column] = text
        return [Grid(rows, sheet) for sheet, rows in cells.items()]
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise BayesdrillError(f"Cannot read {path} as a workbook: {error}.") from None


def read_table_rows(
    path: Path,
    columns_of: Callable[[list[str]], Mapping[str, int]],
    needed: str,
    keep_spaces: bool = False,
) -> list[tuple[int, dict[str, str]]]:
    """Each numbered row under the header, which is where `columns_of` finds the most columns."""
    headers = [
        (columns, grid, index)
        for grid in read_grids(path, keep_spaces)
        for index, row in enumerate(grid.rows[:HEADER_SEARCH_ROWS])
        if (columns := columns_of(row))
    ]
    if not headers:
        raise NoHeaderError(f"{path} needs a row of headings: {needed}.")
    most = max(len(columns) for columns, _, _ in headers)
    best = [(columns, grid, index) for columns, grid, index in headers if len(columns) == most]
    filled = [(x, grid, index) for x, grid, index in best if grid.has_rows_under(index)]
    refuse_several_sheets(path, (grid for _, grid, _ in filled))
    columns, grid, start = (filled or best)[0]
    if grid.fault:
        raise BayesdrillError(f"{path}: {grid.fault}.")
    titles, rows = grid.rows[start], []
    for number, row in enumerate(grid.rows[start + 1 :], start + 2):
        if grid.separator and any(cell.strip() for cell in row[len(titles) :]):
            raise BayesdrillError(
                f"{path}: row {number} has {len(row)} cells under {len(titles)} headings. Put "
                f"quotation marks round any cell that holds {grid.separator!r}."
            )
        if any(map(str.isalnum, "".join(row))) and row != titles:
            rows.append((number, {name: "".join(row[k : k + 1]) for name, k in columns.items()}))
    return rows


def refuse_several_sheets(path: Path, grids: Iterable[Grid]) -> None:
    """Reading one would leave the others' rows out."""
    if len(sheets := dict.fromkeys(grid.sheet for grid in grids)) > 1:
        raise BayesdrillError(
            f"{path} has this table on several sheets ({', '.join(sheets)}). Keep it on one."
        )


def _refuse_vast(path: Path, data: bytes) -> None:
    """A workbook is read as a full rectangle, so one far cell could exhaust the memory."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED:
            raise BayesdrillError(f"{path} unpacks to over {_MOST_UNPACKED // 10**6} MB.")
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            filled = _FILLED_CELL.findall(archive.read(name))
            letters = max(
                (letters for letters, _ in filled), key=lambda x: (len(x), x), default=b"A"
            )
            columns = column_index(letters.decode()) + 1
            rows = max((int(row) for _, row in filled), default=1)
            if rows * columns > MAX_CELLS:
                raise BayesdrillError(
                    f"{path} reaches column {letters.decode()} and row {rows}, which is over "
                    f"{MAX_CELLS} cells. Delete any stray cell far from the table."
                )


def _split(text: str, separator: str, keep_spaces: bool) -> Grid:
    lines = io.StringIO(text, newline="")
    rows: list[list[str]] = []
    try:
        # Strict, or one stray quotation mark would swallow every later student.
        for row in csv.reader(
            lines, delimiter=separator, skipinitialspace=not keep_spaces, strict=True
        ):
            rows.append(row)
    except csv.Error as error:
        fault = f"row {len(rows) + 1} cannot be read ({error}). Check its quotation marks"
        return Grid(rows, separator=separator, fault=fault)
    return Grid(rows, separator=separator)


def _cell_text(cell: object) -> str:
    # Fifteen figures is what a spreadsheet shows, and hides its binary noise.
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e17 else f"{cell:.15g}"
    return "#ERROR!" if isinstance(cell, CellError) else str(cell)
