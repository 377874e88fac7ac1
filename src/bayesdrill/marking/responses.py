"""A response sheet's rows, before anyone knows whose they are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from bayesdrill.errors import BayesdrillError, listed
from bayesdrill.marking.exports import cloze_answers
from bayesdrill.marking.headings import Header, read_header
from bayesdrill.marking.roles import SUMMARY_ROW, tidy_identities

_SHEET_CODE = re.compile(r"Sheet ([2-9A-HJ-NP-Z]{5})")


@dataclass(frozen=True, slots=True)
class Submission:
    row: int
    answers: Mapping[str, str]
    student: str = ""
    email: str = ""
    name: str = ""
    version: str = ""
    code: str = ""
    time: str = ""

    @property
    def who(self) -> str:
        return self.student or self.email or self.name or f"(row {self.row})"

    @property
    def is_empty(self) -> bool:
        return all(map(is_empty, self.answers.values()))


@dataclass(frozen=True)
class ResponseSheet:
    submissions: Sequence[Submission]
    unread: Sequence[str]
    """Labels with no column, whose answers may yet exist."""
    code: str
    """The paper that the blank sheet was made for, if it still says."""
    notices: Sequence[str]
    has_strings: bool = False
    """Whether each row has all its answers in one string, under an empty label."""


def read_responses(path: Path, labels: Sequence[str]) -> ResponseSheet:
    header = read_header(path, labels)
    titles, rows = header.grid.rows[header.row], {}
    for number, row in enumerate(header.grid.rows[header.row + 1 :], header.row + 2):
        if any(map(str.isalnum, "".join(row))) and row != titles:
            _refuse_shifted_cells(path, number, row, header)
            rows[number] = row + [""] * (len(titles) - len(row))
    identities = tidy_identities(
        [{k: x[at] for k, at in header.roles.items()} for x in rows.values()]
    )
    submissions, notices = [], []
    for (number, cells), about in zip(rows.items(), identities, strict=True):
        if about.get("email", "").casefold() == "anonymous":
            del about["email"]
        one = Submission(number, dict(_answers(path, number, cells, header)), **about)
        title = one.student or one.email or one.name or cells[0].strip()
        if SUMMARY_ROW.fullmatch(title):
            notices.append(f"Row {number} ({title}) is not a student, so it was not marked.")
        else:
            submissions.append(one)
    if not submissions:
        raise BayesdrillError(f"{path} has no answers under its header. Fill in a row and save it.")
    if header.unmatched:
        notices.append(f"These columns were not marked: {listed(header.unmatched, 100)}.")
    # One student may list only what they answered. A class's sheet has no such reason.
    unread = header.missing if header.unmatched or len(submissions) > 1 else []
    if header.missing:
        fate = (
            "Add the column, even if no one answered, or correct its heading"
            if unread
            else "It is marked as blank"
        )
        notices.append(f"There is no column for {listed(header.missing)}. {fate}.")
    code = _SHEET_CODE.fullmatch(header.grid.sheet)
    return ResponseSheet(submissions, unread, code[1] if code else "", notices)


def _answers(
    path: Path, number: int, cells: Sequence[str], header: Header
) -> Iterator[tuple[str, str]]:
    for column, labels in header.answers.items():
        # Canvas joins the chosen options with commas, and so escapes those within one.
        cell = cells[column].replace("\\,", ",") if header.is_from_canvas else cells[column]
        if len(labels) == 1 or is_empty(cell):
            yield from ((label, cell) for label in labels)
        elif len(parts := cloze_answers(cell)) == len(labels):
            yield from zip(labels, parts, strict=True)
        else:
            raise BayesdrillError(
                f"{path}: in row {number}, the cell for {listed(labels)} should hold "
                f"{len(labels)} answers, as in 'part 1: 0.25; part 2: 7'. It holds {cell[:60]!r}."
            )


def is_empty(answer: str) -> bool:
    """Moodle writes a dash for a question that was not answered."""
    return not answer.strip().strip("-")


def _refuse_shifted_cells(path: Path, number: int, row: list[str], header: Header) -> None:
    """An unquoted `0,643` or `A,C` pushes every later answer under the wrong label."""
    separator, width = header.grid.separator, len(header.grid.rows[header.row])
    if not separator or len(row) <= width:
        return
    could_be_split = any(
        re.fullmatch(
            r"-?\d+,\d+|[a-h][,;][a-h]|[^()]*\([^()]*,.*", f"{left.strip()}{separator}{right}", re.I
        )
        for left, right in pairwise(row)
    )
    if could_be_split or any(cell.strip() for cell in row[width:]):
        raise BayesdrillError(
            f"{path}: row {number} has {len(row)} cells under {width} headings. "
            f'Put quotation marks round any answer that holds {separator!r}, as in "A{separator}C".'
        )
