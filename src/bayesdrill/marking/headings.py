"""Finding a response sheet's header, and what each of its columns holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from bayesdrill.errors import BayesdrillError, listed
from bayesdrill.marking.key import plain_label
from bayesdrill.marking.tables import HEADER_SEARCH_ROWS, Grid, read_grids, refuse_several_sheets

SUMMARY_ROW = re.compile(r"(grand |class )?(totals?|sum|average|mean):?", re.IGNORECASE)

_LONGEST_LABEL = 60
# Headings with all but their letters removed. The first pattern of a role that fits wins.
_ROLES = {
    "student": [
        "student",
        "(your|enteryour)?(student|candidate|roll|registration|reg|enroll?ment)(id|number|no|num)",
        "idnumber|sisuserid|roll|candidate|(your)?id",
    ],
    "email": ["(student|your)?email(address|id)?", "username"],
    "name": ["(students?|full|your|candidate)?name|nameof(the)?(student|candidate)"],
    "version": ["(paper)?version", "set"],
    "code": ["(sheet|paper)(code)?"],
    "time": ["timestamp|completiontime"],
}
_FORM_COLUMNS = re.compile(
    r"(id|start time|last modified time|(total )?score|total points|quiz feedback"
    r"|grade posted time)$|(points|feedback) - |.* \[(score|feedback)\]$",
    re.IGNORECASE,
)
_LOOKS_LIKE_A_LABEL = re.compile(r"q(uestion)?\.? ?\d", re.IGNORECASE)
# Where a label may stop and its title start. A lone "A" after it is the title's first word.
_LABEL_END = re.compile(r"(?<=\))|(?<=\w)(?<! \w)(?=\s|[:)_–—-]|\.(?!\d))|(?<= \d)(?!\w|\.\d)")


@dataclass(frozen=True)
class Header:
    grid: Grid
    row: int
    """Its index in the grid."""
    answers: Mapping[str, int]
    roles: Mapping[str, int]
    unmatched: Sequence[str]


def read_header(path: Path, labels: Sequence[str]) -> Header:
    known = {plain_label(label): label for label in labels}
    grid, row = _find(path, known)
    titles = [" ".join(title[:1000].split()) for title in grid.rows[row]]
    answers: dict[str, int] = {}
    for index, title in enumerate(titles):
        if (label := _label_of(title, known)) and answers.setdefault(label, index) != index:
            raise BayesdrillError(f"{path} has two columns for {label}. Remove one.")
    roles = roles_of(["" if k in answers.values() else x for k, x in enumerate(titles)])
    used = {*answers.values(), *roles.values()}
    width = max(map(len, grid.rows[row:]))
    unmatched = [
        title or f"column {index + 1}, which has no heading"
        for index, title in enumerate(titles + [""] * (width - len(titles)))
        if index not in used and not _FORM_COLUMNS.match(title)
        if title or any("".join(one[index : index + 1]).strip() for one in grid.rows[row:])
    ]
    missing = [label for label in labels if label not in answers]
    if missing and (strays := [title for title in unmatched if _LOOKS_LIKE_A_LABEL.match(title)]):
        raise BayesdrillError(
            f"{path} does not fit this key. It has {listed(strays)}, which the key lacks, and no "
            f"column for {listed(missing)}. It may be for another paper; or mend its header."
        )
    return Header(grid, row, answers, roles, unmatched)


def roles_of(titles: Sequence[str]) -> dict[str, int]:
    """The columns that say who answered, which paper, and when."""
    plain = [re.sub(r"\(.*|[^a-z]", "", title[:100].casefold()) for title in titles]
    if "starttime" in plain:
        # Microsoft Forms numbers its rows under ID.
        plain = ["" if title == "id" else title for title in plain]
    roles: dict[str, int] = {}
    for role, patterns in _ROLES.items():
        fitting = (
            k for one in patterns for k, title in enumerate(plain) if re.fullmatch(one, title)
        )
        if (index := next(fitting, None)) is not None:
            roles[role] = index
    return roles


def _label_of(title: str, known: Mapping[str, str]) -> str | None:
    title = title.strip()[: _LONGEST_LABEL * 20]
    if _FORM_COLUMNS.match(title):
        return None
    ends = [found.end() for found in _LABEL_END.finditer(title[:_LONGEST_LABEL])]
    # "2 marks" is no label, though "2. Posterior mean" is.
    starts = [title[:end] for end in ends if not re.fullmatch(r"\d+[\s_–—-]", title[: end + 1])]
    return next(filter(None, (known.get(plain_label(x)) for x in [title, *starts[::-1]])), None)


def _find(path: Path, known: Mapping[str, str]) -> tuple[Grid, int]:
    """The row that names the most labels, among all sheets or separators."""

    def score(row: list[str]) -> int:
        # Bare numbers may be labels, but only beside a student column: they may also be answers.
        named = not roles_of(row).keys().isdisjoint({"student", "email", "name"})
        titles = [title for title in row if named or not title.strip()[:1].isdigit()]
        found = len({_label_of(title, known) for title in titles} - {None})
        return found + named if found else 0

    grids = read_grids(path)
    grids += [_turned(grid, known) for grid in grids]
    scored = [
        (score(row), grid, index)
        for grid in grids
        for index, row in enumerate(grid.rows[:HEADER_SEARCH_ROWS])
    ]
    best = max((points for points, _, _ in scored), default=0)
    headers = [(grid, index) for points, grid, index in scored if points == best]
    if not best:
        raise BayesdrillError(
            f"{path} has no header row that names this key's parts. It needs a row like "
            f"'student,{','.join(list(known.values())[:3])},...', then one row for each student."
        )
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
    columns = zip_longest(["student", *names], *rows, fillvalue="")
    return replace(grid, rows=list(map(list, columns)), separator="", fault=fault)
