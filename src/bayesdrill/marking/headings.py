"""Finding a response sheet's header, and what each of its columns holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from bayesdrill.errors import BayesdrillError, listed
from bayesdrill.marking import exports
from bayesdrill.marking.key import plain_label
from bayesdrill.marking.roles import plain_title, roles_of
from bayesdrill.marking.tables import (
    HEADER_SEARCH_ROWS,
    Grid,
    NoHeaderError,
    read_grids,
    refuse_several_sheets,
)

_LONGEST_LABEL = 60
_LOOKS_LIKE_A_LABEL = re.compile(r"(q|question|response)\.? ?\d", re.IGNORECASE)
# Where a label may stop and its title start. A lone "A" after it is the title's first word.
_LABEL_END = re.compile(r"(?<=\))|(?<=\w)(?<! \w)(?=\s|[:)_–—-]|\.(?!\d))|(?<= \d)(?!\w|\.\d)")
_ANSWER_COLUMN = re.compile("(my|your|given|chosen|selected|marked)?(answer|ans|response|option)s?")


@dataclass(frozen=True)
class Header:
    grid: Grid
    row: int
    """Its index in the grid."""
    answers: Mapping[int, Sequence[str]]
    """The labels that each column answers. Only a Moodle cloze has several in one column."""
    roles: Mapping[str, int]
    unmatched: Sequence[str]
    missing: Sequence[str]
    """The labels that have no column."""
    is_from_canvas: bool


def read_header(path: Path, labels: Sequence[str]) -> Header:
    known = {plain_label(label): label for label in labels}
    grid, row = _find(path, known)
    titles, body = exports.answer_titles(grid.rows[row]), grid.rows[row + 1 :]
    titles += [""] * (max(map(len, grid.rows[row:])) - len(titles))
    answers = {k: found for k, title in enumerate(titles) if (found := _labels_of(title, known))}
    answered = [label for found in answers.values() for label in found]
    if twice := [label for label in labels if answered.count(label) > 1]:
        raise BayesdrillError(f"{path} has two columns for {twice[0]}. Remove one.")
    # An anonymous form has an empty column of names, beside the one that students filled in.
    empty = {k for k in range(len(titles)) if k not in answers and _is_empty(body, k)}
    roles = roles_of(
        [
            "" if k in answers or (k in empty and titles[k]) else title
            for k, title in enumerate(grid.rows[row])
        ]
    )
    unmatched = [
        title or f"column {k + 1}, which has no heading"
        for k, title in enumerate(titles)
        if title is not None and k not in answers and k not in roles.values()
        if k not in empty or (title and not roles_of([title]))
    ]
    missing = [label for label in labels if label not in answered]
    if missing and (strays := [title for title in unmatched if _LOOKS_LIKE_A_LABEL.match(title)]):
        raise BayesdrillError(
            f"{path} does not fit this key. It has {listed(strays)}, which the key lacks, and no "
            f"column for {listed(missing)}. If it is not for another paper, correct its header."
        )
    is_from_canvas = exports.is_from_canvas(grid.rows[row])
    return Header(grid, row, answers, roles, unmatched, missing, is_from_canvas)


def _is_empty(rows: Sequence[list[str]], column: int) -> bool:
    return all(row[column].strip() in ("", "anonymous") for row in rows if column < len(row))


def _labels_of(title: str | None, known: Mapping[str, str]) -> list[str]:
    if not title:
        return []
    ends = [found.end() for found in _LABEL_END.finditer(title[:_LONGEST_LABEL])]
    # "2 marks" is no label, though "2. Posterior mean" is.
    starts = [title[:end] for end in ends if not re.fullmatch(r"\d+[\s_–—-]", title[: end + 1])]
    if label := next(filter(None, (known.get(plain_label(x)) for x in [title, *starts[::-1]])), ""):
        return [label]
    if number := exports.cloze_number(title):
        parts = [label for plain, label in known.items() if re.fullmatch(f"{number}[a-z]", plain)]
        return parts if len(parts) > 1 else []
    return []


def _find(path: Path, known: Mapping[str, str]) -> tuple[Grid, int]:
    """The row that names the most labels, among all sheets or separators."""

    def score(row: list[str]) -> int:
        # Bare numbers may be labels, but only beside a student column: they may also be answers.
        named = not roles_of(row).keys().isdisjoint({"student", "email", "name", "first"})
        titles = (x for x in exports.answer_titles(row) if x and (named or not x[0].isdigit()))
        found = len({label for title in titles for label in _labels_of(title, known)})
        return found + named if found else 0

    grids = read_grids(path)
    top_rows = [row for grid in grids for row in grid.rows[:HEADER_SEARCH_ROWS]]
    if any(map(exports.is_from_gate, top_rows)):
        raise BayesdrillError(
            f"{path} is a candidate's response sheet. The order of its questions and options may "
            "differ from the published key's, so it cannot be marked as it stands. Find each "
            "answer in the published paper, and list it with that paper's number and letter, "
            "under the headings 'question,answer'."
        )
    grids += [_turned(grid, known) for grid in grids]
    scored = [
        (score(row), grid, index)
        for grid in grids
        for index, row in enumerate(grid.rows[:HEADER_SEARCH_ROWS])
    ]
    best = max((points for points, _, _ in scored), default=0)
    headers = [(grid, index) for points, grid, index in scored if points == best]
    if not best:
        examples = list(known.values())[:3]
        remedy = (
            f"In its header, put each question's label before its text, as in '{examples[0]}. Find'"
            if any(map(exports.is_from_canvas, top_rows))
            else f"It needs a row like 'student,{','.join(examples)},...', then a row for each one"
        )
        raise NoHeaderError(f"{path} has no header row that names this key's parts. {remedy}.")
    filled = [(grid, index) for grid, index in headers if grid.has_rows_under(index)]
    refuse_several_sheets(path, (grid for grid, _ in filled))
    # Among separators that tie, the right one makes the most columns.
    grid, index = max(filled or headers, key=lambda pair: len(pair[0].rows[pair[1]]))
    if grid.fault:
        raise BayesdrillError(f"{path}: {grid.fault}.")
    return grid, index


def _turned(grid: Grid, known: Mapping[str, str]) -> Grid:
    """A sheet with the labels down its first column, turned on its side. Any other is emptied."""
    firsts = [row[0].strip() if row else "" for row in grid.rows[: len(known) + HEADER_SEARCH_ROWS]]
    labelled = [k for k, cell in enumerate(firsts) if plain_label(cell[:_LONGEST_LABEL]) in known]
    top = grid.rows[labelled[0] - 1] if labelled and labelled[0] else []
    is_upright = any(_LOOKS_LIKE_A_LABEL.match(cell.strip()) for cell in top[1:])
    is_headed = bool(top and re.match(r"\s*(q|part|label|item|no\b)", top[0], re.IGNORECASE))
    is_plain = labelled and not firsts[labelled[0]].isdigit()
    if len(labelled) < 2 or is_upright or not (is_headed or is_plain or not top):
        return Grid([])
    rows = grid.rows[labelled[0] :]
    names = top[1:] if is_headed else ["answers"]
    widest = max(len(row) for row in rows) - 1
    if not widest:
        return Grid([])
    fault = grid.fault
    if any(cell.strip() for row in rows for cell in row[len(names) + 1 :]):
        fault = "a row has too many cells. Put quotation marks round any answer with a comma"
    header, *columns = map(list, zip_longest(["student", *names], *rows, fillvalue=""))
    # Beside one student's answers, columns such as Type and Status are not other students.
    answers = [x for x in columns if _ANSWER_COLUMN.fullmatch(plain_title(x[0]))]
    return replace(grid, rows=[header, *(answers or columns)], separator="", fault=fault)
