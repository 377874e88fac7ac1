"""Filling one column of the instructor's own Moodle or Canvas gradebook export.

Every other cell stays as it is, so that the system knows each row and column again.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from bayesdrill.errors import BayesdrillError, listed, one_line, unknown_name
from bayesdrill.folders import csv_text
from bayesdrill.marking.grading import Grading
from bayesdrill.marking.key import plain_id
from bayesdrill.marking.scripts import Script
from bayesdrill.marking.students import ClassList, Student
from bayesdrill.marking.tables import HEADER_SEARCH_ROWS, read_grids
from bayesdrill.notation.decimals import trimmed
from bayesdrill.notation.numbers import read_number
from bayesdrill.notation.tokens import NotationError

# Never Canvas's own ID, which may equal another student's roll number.
_IDENTITIES = ("id number", "sis user id", "sis login id", "email address", "username")
_CANVAS_COLUMN = re.compile(r"(.*) \(\d+\)")
_MOODLE_COLUMN = re.compile(r"(?!.* total \()(?:(?:Quiz|Assignment): )?(.*) \(Real\)", re.I)


@dataclass(frozen=True)
class Filled:
    content: bytes
    notices: Sequence[str]


def fill_gradebook(
    path: Path, grading: Grading, name: str | None, out_of: float | None, keep_negative: bool
) -> Filled:
    if grading.key_doubt:
        raise BayesdrillError(f"The gradebook was not filled. {grading.key_doubt}")
    titles, rows = _read(path)
    column = _column(path, [titles, *rows], name or grading.key.title, is_asked=bool(name))
    maximum = _maximum(path, rows, column, out_of)
    notices = [f"In the gradebook, {titles[column]} is {_scale(grading, maximum)}."]
    matched = dict(_matches(titles, rows, grading.scripts, notices))
    # One mark below the item's minimum makes Moodle reject the whole file.
    keep_negative = keep_negative or bool(_CANVAS_COLUMN.fullmatch(one_line(titles[column])))
    replaced, negative = [], []
    for row in rows:
        row[column] = "" if row[column].strip() == "-" else row[column]
    for index, script in matched.items():
        if script.is_provisional or not script.out_of:
            continue
        total = script.total if keep_negative else max(script.total, Fraction(0))
        if script.total < 0:
            negative.append(script.student.id)
        mark = trimmed(total * maximum / script.out_of, 2)
        if (old := rows[index][column].strip()) and _number(old) != Fraction(mark):
            replaced.append(f"{script.student.id} (was {old})")
        rows[index][column] = mark
    found = {script.student for script in matched.values()}
    if not found:
        raise BayesdrillError(f"No student in {path} has the ID or email of a marked script.")
    held = [script.student.id for script in grading.scripts if script.is_provisional]
    missing = [x.student.id for x in grading.scripts if x.student not in found and not x.doubt]
    floored = "" if keep_negative else ", and are entered as 0, because Moodle takes no lower mark"
    for title, ids in {
        "Not in the gradebook": missing,
        "Not entered while provisional": held,
        f"These totals are below zero{floored}": negative,
        "These had another mark, which the new file replaces": replaced,
    }.items():
        if ids:
            notices.append(f"{title}: {listed(ids, 100)}.")
    return Filled(csv_text([titles, *rows]).encode(), notices)


def _read(path: Path) -> tuple[list[str], list[list[str]]]:
    for grid in sorted(
        read_grids(path, keep_spaces=True), key=lambda x: -max(map(len, x.rows), default=0)
    ):
        for index, titles in enumerate(grid.rows[:HEADER_SEARCH_ROWS]):
            if len(titles) > 1 and any(plain_id(title) in _IDENTITIES for title in titles):
                rows = [row for row in grid.rows[index + 1 :] if "".join(row).strip()]
                if grid.fault or any("".join(row[len(titles) :]).strip() for row in rows):
                    fault = grid.fault or "a row has more cells than there are headings"
                    raise BayesdrillError(f"{path}: {fault}. Export it again.")
                return titles, [(row + [""] * len(titles))[: len(titles)] for row in rows]
    raise BayesdrillError(
        f"{path} is not a gradebook export from Moodle or Canvas. It needs a column named ID "
        "number, Email address, SIS User ID or SIS Login ID."
    )


def _column(path: Path, table: Sequence[list[str]], name: str, is_asked: bool) -> int:
    titles, *rows = table
    items = {
        index: found[1]
        for index, title in enumerate(map(one_line, titles))
        if (found := _CANVAS_COLUMN.fullmatch(title) or _MOODLE_COLUMN.fullmatch(title))
    }
    fitting = [k for k, x in items.items() if _words(name) in (_words(x), _words(titles[k]))]
    if len(fitting) == 1:
        return fitting[0]
    if not items:
        raise BayesdrillError(f"{path} has no column for marks. Add one there, and export again.")
    if is_asked and not fitting:
        raise BayesdrillError(f"{path}: {unknown_name('column', name, items.values())}")
    # Marks under another name are another test's.
    marks = (_number(row[k]) for k in items for row in rows if not _is_maximum(row))
    if len(items) == 1 and all(mark is None for mark in marks):
        return next(iter(items))
    choices = listed([f'"{titles[k]}"' for k in fitting or items], 50)
    raise BayesdrillError(f"Say which column of {path} to fill, with --column: {choices}.")


def _maximum(path: Path, rows: Sequence[list[str]], column: int, asked: float | None) -> Fraction:
    """Canvas states it. Moodle's export does not."""
    stated = next((_number(x[column]) for x in rows if _is_maximum(x)), None)
    wanted = Fraction(str(asked)) if asked else None
    if stated and wanted and stated != wanted:
        raise BayesdrillError(f"{path} has that column out of {trimmed(stated, 2)}. Drop --out-of.")
    if not (maximum := stated or wanted):
        raise BayesdrillError(
            f"{path} does not say what that column is out of. Give --out-of N, with the item's "
            "maximum grade. A new one in Moodle has 100."
        )
    return maximum


def _scale(grading: Grading, maximum: Fraction) -> str:
    own = max(script.out_of for script in grading.scripts)
    scaled = f", scaled from {trimmed(own, 2)}" * (own != maximum)
    return f"filled with marks out of {trimmed(maximum, 2)}{scaled}"


def _matches(
    titles: Sequence[str], rows: Sequence[list[str]], scripts: Sequence[Script], notices: list[str]
) -> Iterator[tuple[int, Script]]:
    """Each row that is one script's and no other's."""
    columns = [k for k, title in enumerate(titles) if plain_id(title) in _IDENTITIES]
    class_list, owners = ClassList(x.student for x in scripts), dict[int, set[Student]]()
    for index, row in enumerate(rows):
        owners[index] = {x for k in columns for x in class_list.exactly(row[k])}
    claimed = set[Student]().union(*owners.values())
    for index in (index for index, own in owners.items() if not own):
        for text in (rows[index][k].strip() for k in columns):
            for student in set(class_list.before_a_spreadsheet(text)) - claimed:
                notices.append(
                    f"The gradebook has {text}, which may be {student.id} after a spreadsheet "
                    "changed it. Export it again, and do not open it first."
                )
    places: dict[Student, list[int]] = {}
    for index, own in owners.items():
        for student in own:
            places.setdefault(student, []).append(index)
    for script in scripts:
        match places.get(script.student, []):
            case [index] if len(owners[index]) == 1:
                yield index, script
            case [_, *_]:
                notices.append(
                    f"No mark is entered for {script.student.id}, whose ID and email fit several "
                    "rows of the gradebook, or a row that also fits another student."
                )


def _is_maximum(row: Sequence[str]) -> bool:
    return plain_id(row[0]) == "points possible"


def _words(title: str) -> list[str]:
    return re.findall(r"\w+", plain_id(title))


def _number(text: str) -> Fraction | None:
    try:
        return min(read_number(text))
    except NotationError:
        return None
