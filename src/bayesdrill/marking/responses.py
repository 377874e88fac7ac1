"""A response sheet's rows, before anyone knows whose they are."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from bayesdrill.errors import BayesdrillError, listed, one_line
from bayesdrill.marking.headings import SUMMARY_ROW, Header, read_header

_SHEET_CODE = re.compile(r"Sheet ([2-9A-HJ-NP-Z]{5})")
_LONGEST_ID = 200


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


@dataclass(frozen=True)
class ResponseSheet:
    submissions: Sequence[Submission]
    unread: Sequence[str]
    """Labels with no column, whose answers may yet exist."""
    code: str
    """The paper that the blank sheet was made for, if it still says."""
    notices: Sequence[str]


def read_responses(path: Path, labels: Sequence[str]) -> ResponseSheet:
    header = read_header(path, labels)
    titles, submissions, notices = header.grid.rows[header.row], [], []
    for number, row in enumerate(header.grid.rows[header.row + 1 :], header.row + 2):
        if not any(map(str.isalnum, "".join(row))) or row == titles:
            continue
        _refuse_shifted_cells(path, number, row, header)
        cells = row + [""] * (len(titles) - len(row))
        about = {k: one_line(cells[x][:_LONGEST_ID]).lstrip("'") for k, x in header.roles.items()}
        if about.get("email", "").casefold() == "anonymous":
            del about["email"]
        one = Submission(number, {label: cells[x] for label, x in header.answers.items()}, **about)
        if SUMMARY_ROW.fullmatch(one.who):
            notices.append(f"Row {number} ({one.who}) is not a student, so it was not marked.")
        else:
            submissions.append(one)
    if not submissions:
        raise BayesdrillError(f"{path} has no answers under its header. Fill in a row and save it.")
    missing = [label for label in labels if label not in header.answers]
    if header.unmatched:
        notices.append(f"These columns were not marked: {listed(header.unmatched, 100)}.")
    # One student may list only what they answered. A class's sheet has no such reason.
    unread = missing if header.unmatched or len(submissions) > 1 else []
    if missing:
        fate = "Add it, empty if no one answered, or mend its heading" if unread else "It is blank"
        notices.append(f"There is no column for {listed(missing)}. {fate}.")
    code = _SHEET_CODE.fullmatch(header.grid.sheet)
    return ResponseSheet(submissions, unread, code[1] if code else "", notices)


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
