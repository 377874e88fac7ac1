"""CSV text and workbooks as grids of text."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.files import decode, read_bytes

_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}


@dataclass(frozen=True)
class Grid:
    rows: list[list[str]]
    sheet: str = ""
    separator: str = ""
    fault: str = ""
    """Why the rows stop short of the file's end, if they do."""


def read_grids(path: Path) -> list[Grid]:
    """Each sheet of a workbook, or a text file split at each separator that it might use."""
    data = read_bytes(path)
    if path.suffix.lower() not in _WORKBOOKS:
        text = decode(data)
        return [_split(text, separator) for separator in ",;\t|"]
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return [
            Grid(
                [
                    [_cell_text(cell) for cell in row]
                    for row in book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                        skip_empty_area=False
                    )
                ],
                sheet=name,
            )
            for name in book.sheet_names
        ]
    except CalamineError as error:
        raise BayesdrillError(f"Cannot read {path} as a workbook: {error}.") from None


def _split(text: str, separator: str) -> Grid:
    lines = io.StringIO(text, newline="")
    rows: list[list[str]] = []
    try:
        # Strict, or one stray quotation mark would swallow every later student.
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            rows.append(row)
    except csv.Error as error:
        fault = f"row {len(rows) + 1} cannot be read ({error}). Check its quotation marks"
        return Grid(rows, separator=separator, fault=fault)
    return Grid(rows, separator=separator)


def _cell_text(cell: object) -> str:
    # Fifteen figures is what a spreadsheet shows, and hides its binary noise.
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e17 else f"{cell:.15g}"
    return str(cell)
