"""A response sheet: one row a student, one column a label."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.key import plain_id, plain_label
from bayesdrill.marking.tables import Grid, read_grids

_HEADER_SEARCH_ROWS = 30
_STUDENT, _VERSION = "student", "version"
_STUDENT_TITLES = ["student", "student id", "roll number", "roll no", "email", "name"]
_SUMMARY_ROWS = {"total", "totals", "grand total", "sum", "average", "mean"}
_LEADING_LABEL = re.compile(r"(q(?:uestion)? ?\d+(?:[a-z]| ?\([a-z]\))?)(?:[.:)]?\s|$)", re.I)


@dataclass(frozen=True)
class Response:
    student: str
    version: str
    answers: Mapping[str, str]
    row: int


@dataclass(frozen=True)
class ResponseSheet:
    responses: tuple[Response, ...]
    notices: tuple[str, ...]


def read_responses(path: Path, labels: Sequence[str]) -> ResponseSheet:
    known = {plain_label(label): label for label in labels}
    grid, start = _find_header(path, known)
    header = [title.strip() for title in grid.rows[start]]
    columns, notices = _match_columns(path, header, known)
    responses: dict[str, Response] = {}
    for number, row in enumerate(grid.rows[start + 1 :], start + 2):
        if not re.search(r"\w", "".join(row)) or row == grid.rows[start]:
            continue
        _refuse_shifted_cells(path, number, row, header, grid.separator)
        cells = {name: row[index] if index < len(row) else "" for name, index in columns.items()}
        student = cells.pop(_STUDENT, "").strip()
        if plain_id(student).rstrip(":") in _SUMMARY_ROWS:
            notices.append(f"Row {number} ({student}) is not a student, so it was not marked.")
            continue
        if not student:
            student = f"(row {number})"
            notices.append(f"Row {number} names no student. It is marked as {student}.")
        if first := responses.get(plain_id(student)):
            notices.append(f"{student} is in rows {first.row} and {number}. Row {number} counts.")
        version = cells.pop(_VERSION, "").strip()
        responses[plain_id(student)] = Response(student, version, cells, number)
    if not responses:
        raise BayesdrillError(f"{path} has no answers under its header. Fill in a row and save it.")
    return ResponseSheet(tuple(responses.values()), tuple(notices))


def _label_of(title: str, known: Mapping[str, str]) -> str | None:
    leading = _LEADING_LABEL.match(title.strip())
    return known.get(plain_label(title.strip())) or (
        known.get(plain_label(leading[1])) if leading else None
    )


def _find_header(path: Path, known: Mapping[str, str]) -> tuple[Grid, int]:
    """The row that names the most labels, among all sheets or separators."""

    def score(row: list[str]) -> int:
        # Bare numbers may be labels, but only beside a student column: they may also be answers.
        named = any(plain_id(title) in _STUDENT_TITLES for title in row)
        titles = [title for title in row if named or not title.strip().isdigit()]
        found = len({_label_of(title, known) for title in titles} - {None})
        return found + named if found else 0

    scored = [
        (score(row), grid, index)
        for grid in read_grids(path)
        for index, row in enumerate(grid.rows[:_HEADER_SEARCH_ROWS])
    ]
    best = max((points for points, _, _ in scored), default=0)
    headers = [(grid, index) for points, grid, index in scored if points == best]
    first_labels = ",".join(list(known.values())[:3])
    if not best or (best == 1 and len(known) > 1 and _is_a_column_of_labels(headers)):
        raise BayesdrillError(
            f"{path} has no header row that names this key's parts. It needs a row like "
            f"'student,{first_labels},...', then one row for each student."
        )
    filled = [(grid, index) for grid, index in headers if any(map(any, grid.rows[index + 1 :]))]
    if len(sheets := dict.fromkeys(grid.sheet for grid, _ in filled)) > 1:
        raise BayesdrillError(
            f"{path} has answers on several sheets ({', '.join(sheets)}). Keep them on one."
        )
    grid, index = (filled or headers)[0]
    if grid.fault:
        raise BayesdrillError(f"{path}: {grid.fault}.")
    return grid, index


def _is_a_column_of_labels(headers: list[tuple[Grid, int]]) -> bool:
    return len({index for _, index in headers}) > 1


def _match_columns(
    path: Path, header: list[str], known: Mapping[str, str]
) -> tuple[dict[str, int], list[str]]:
    titles = [plain_id(title).rstrip(".") for title in header]
    student_title = next((title for title in _STUDENT_TITLES if title in titles), None)
    columns: dict[str, int] = {}
    unmatched = []
    for index, (title, plain) in enumerate(zip(header, titles, strict=True)):
        name = {student_title: _STUDENT, _VERSION: _VERSION}.get(plain) or _label_of(title, known)
        if name in columns:
            raise BayesdrillError(f"{path} has two columns for {name}. Remove one.")
        if name:
            columns[name] = index
        elif title and plain not in _STUDENT_TITLES:
            unmatched.append(title)
    missing = ", ".join(label for label in known.values() if label not in columns)
    if missing and (strays := [title for title in unmatched if _LEADING_LABEL.match(title)]):
        raise BayesdrillError(
            f"{path} does not fit this key. It has {', '.join(strays)}, which the key lacks, and "
            f"no column for {missing}. Check that it is for this sheet, and mend its header."
        )
    notices = [f"These columns were not marked: {', '.join(unmatched)}."] if unmatched else []
    if missing:
        notices.append(f"There is no column for {missing}: counted as blank.")
    return columns, notices


def _refuse_shifted_cells(
    path: Path, number: int, row: list[str], header: list[str], separator: str
) -> None:
    """An unquoted `0,643` or `A,C` pushes every later answer under the wrong label."""
    if not separator or len(row) <= len(header):
        return
    could_be_split = any(
        re.fullmatch(r"-?\d+,\d+|[a-h][,;][a-h]", f"{left.strip()}{separator}{right}", re.I)
        for left, right in pairwise(row)
    )
    if could_be_split or any(cell.strip() for cell in row[len(header) :]):
        raise BayesdrillError(
            f"{path}: row {number} has {len(row)} cells under {len(header)} headings. "
            f'Put quotation marks round any answer that holds {separator!r}, as in "A{separator}C".'
        )
