"""A file of draws as lines of text, and its table as columns of numbers or words."""

import csv
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bayesdrill.chains.cells import CellError, is_number, read_numbers
from bayesdrill.chains.data_table import DataError, plain
from bayesdrill.chains.mixing import Array
from bayesdrill.errors import BayesdrillError
from bayesdrill.folders import csv_text
from bayesdrill.marking.files import decode, read_bytes
from bayesdrill.marking.tables import HEADER_SEARCH_ROWS, read_grids, refuse_several_sheets

Indices = NDArray[np.intp]

CHAIN_HEADING = re.compile(r"chains?(_?(id|no|num|number))?")

_SEPARATORS = ",;\t| "
_BLANK = re.compile(r'[\s,;|"]*')
_COMMENT = re.compile(r'\s*"?#')
_PLAIN_NUMBER = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?")
_HOW_TO_EXPORT = (
    "Save the draws as a CSV file. With PyMC or ArviZ, use "
    'idata.to_dataframe().to_csv("draws.csv"), where idata = arviz.from_netcdf(FILE) for a netCDF '
    'file. In R, use write.csv(posterior::as_draws_df(fit), "draws.csv").'
)


@dataclass(frozen=True)
class Column:
    heading: str
    values: Array
    """Its numbers or, in a column of words, each row's place in `words`."""
    words: Sequence[str] = ()
    fault: str = ""
    """For a column with both numbers and words, the first cell that is not a number."""

    def label(self, row: int) -> str:
        value = self.values[row]
        if self.words:
            return self.words[int(value)]
        return "" if np.isnan(value) else f"{value:.15g}"


@dataclass(frozen=True)
class DrawTable:
    path: Path
    columns: list[Column]
    rows: Indices
    """The number of each row in the file."""
    comments: dict[int, str]
    """The lines that begin with #, by their numbers."""

    def where(self, keep: NDArray[np.bool_]) -> "DrawTable":
        columns = [replace(one, values=one.values[keep]) for one in self.columns]
        return replace(self, columns=columns, rows=self.rows[keep])


def read_lines(path: Path) -> list[str]:
    """The lines of a text file, or those that a workbook would have as a CSV file."""
    data = read_bytes(path)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook_lines(path)
    if re.search(b"[\x00-\x08]", data[:2000]) and not data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise DataError(f"{path} is a binary file, not a table. {_HOW_TO_EXPORT}")
    return decode(data).splitlines()


def parse_table(path: Path, lines: list[str]) -> DrawTable:
    comments = {k: line for k, line in enumerate(lines, 1) if _COMMENT.match(line)}
    rows = [k for k, x in enumerate(lines, 1) if k not in comments and not _BLANK.fullmatch(x)]
    start, separator, headings = _find_header(path, lines, rows[:HEADER_SEARCH_ROWS])
    comments.pop(start, None)
    repeats = {k for k in rows if k > start and lines[k - 1] == lines[start - 1]}
    if repeats and not _names_chain(headings):
        raise DataError(
            f"{path} repeats its headings in row {min(repeats)}, so it holds several chains. Give "
            "each chain in its own file, or add a column called chain."
        )
    rows = [k for k in rows if k > start and k not in repeats]
    body = [lines[k - 1] for k in rows]
    # R's write.table puts no heading over the row names.
    first = _split(body[0], separator)
    if len(first) == len(headings) + 1 and body[0].startswith('"'):
        headings = ["", *headings]
    columns = parse_columns(path, body, rows, headings, separator)
    return DrawTable(path, columns, np.array(rows), comments)


def parse_columns(
    path: Path, body: list[str], rows: Sequence[int], headings: list[str], separator: str
) -> list[Column]:
    """The columns of lines that each hold one cell for each heading. `rows` numbers the lines."""
    first = _split(body[0], separator)
    worded = [k for k, cell in enumerate(first) if not _PLAIN_NUMBER.fullmatch(cell)]
    # The first row shows which columns NumPy can read. If a later row differs, all are text.
    for as_text in (worded, range(len(first))):
        codes = {k: defaultdict[str, int](count().__next__) for k in as_text}
        try:
            table = np.loadtxt(
                body,
                delimiter=separator.strip(" ") or None,
                comments=None,
                quotechar='"',
                converters={k: code.__getitem__ for k, code in codes.items()},
                ndmin=2,
            )
        except ValueError:
            continue
        if table.shape == (len(body), len(headings)):
            return [
                _column(heading, values, list(codes.get(k, ())), rows)
                for k, (heading, values) in enumerate(zip(headings, table.T, strict=True))
            ]
    for row, line in zip(rows, body, strict=True):
        if (width := len(_split(line, separator))) != len(headings):
            raise DataError(
                f"{path}: row {row} should have {len(headings)} cells, but it has {width}. If "
                "the sampler was stopped while writing, remove that row."
            )
    raise DataError(f"{path} cannot be read as a table. Check its quotation marks.")


def _column(heading: str, values: Array, texts: list[str], rows: Sequence[int]) -> Column:
    """`texts` are the column's distinct cells, if it was read as text."""
    if not texts:
        return Column(heading, values)
    texts, places = [text.strip().strip('"') for text in texts], values.astype(np.intp)
    try:
        return Column(heading, read_numbers(texts)[places])
    except CellError as error:
        fault = f"in row {rows[int(np.argmax(places == error.index))]}, {heading} {error}"
        words, merged = np.unique(texts, return_inverse=True)
        has_numbers = any(map(is_number, texts))
        return Column(
            heading, merged[places].astype(float), words.tolist(), fault if has_numbers else ""
        )


def _find_header(path: Path, lines: list[str], rows: list[int]) -> tuple[int, str, list[str]]:
    """The row of headings, which is the last before the numbers, with its separator and cells."""
    found = []
    for separator in _SEPARATORS:
        # NumPy's savetxt writes the headings as a comment.
        above = rows[0] - 1 if rows else 0
        headings = _split(lines[above - 1].lstrip("# "), separator) if above else []
        for row in rows:
            cells = _split(lines[row - 1], separator)
            if any(map(is_number, cells)) and any(headings) and not _is_numbers(headings):
                fits = len(cells) - len(headings) in (0, 1)
                score = _names_chain(headings), fits, sum(map(bool, headings))
                found.append((score, above, separator, headings))
                if score[0]:
                    break
            if _is_numbers(cells):
                break
            # A row of units under the headings is not another header.
            if _names_chain(cells) or not (_names_chain(headings) and len(cells) == len(headings)):
                above, headings = row, cells
    if not found:
        raise DataError(f"{path} needs a row of headings, with rows of draws under it.")
    return max(found, key=lambda header: header[0])[1:]


def _is_numbers(cells: list[str]) -> bool:
    return any(cells) and all(is_number(cell) for cell in cells if cell)


def _names_chain(headings: list[str]) -> bool:
    return any(CHAIN_HEADING.fullmatch(plain(heading)) for heading in headings)


def _split(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip() if separator == " " else line
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _workbook_lines(path: Path) -> list[str]:
    try:
        grids = [grid for grid in read_grids(path) if any(map(any, grid.rows))]
    except BayesdrillError as error:
        raise DataError(f"{error} {_HOW_TO_EXPORT}") from None
    grids = [x for x in grids if any(map(_names_chain, x.rows[:HEADER_SEARCH_ROWS]))] or grids
    refuse_several_sheets(path, grids)
    return csv_text(row for grid in grids for row in grid.rows).splitlines()
