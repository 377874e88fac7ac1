"""A scanning bureau's table: options as numbers, or all of a student's answers as one string."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.key import KeyPaper, KeyPart
from bayesdrill.marking.responses import ResponseSheet, Submission, is_empty, read_responses
from bayesdrill.marking.roles import SUMMARY_ROW, plain_title, roles_of, tidy_identities
from bayesdrill.marking.tables import NoHeaderError, read_table_rows

_STRING_COLUMN = re.compile(
    "(student|candidate|omr|marked)?((answer|ans|response|resp|option|choice)s?)(string|str|marked)?"
)
_BLANKS = " -_."
_FIGURES_KEPT = 15
_FEWEST_NUMBERED, _SHARE_NUMBERED = 3, 0.8


def read_sheet(path: Path, labels: Sequence[str]) -> ResponseSheet:
    """With a column for each label, or else with one column of strings."""
    try:
        return read_responses(path, labels)
    except NoHeaderError:
        with suppress(NoHeaderError):
            return _read_strings(path)
        raise


def _read_strings(path: Path) -> ResponseSheet:
    def columns(titles: list[str]) -> dict[str, int]:
        strings = [k for k, x in enumerate(titles) if _STRING_COLUMN.fullmatch(plain_title(x))]
        roles = roles_of(titles)
        # After ", " a string's first space would be taken for a blank answer.
        is_clear = len(strings) == 1 and not titles[strings[0]].startswith(" ")
        is_named = roles.keys() & {"student", "email", "name"}
        return {**roles, "string": strings[0]} if is_clear and is_named else {}

    rows = read_table_rows(path, columns, "student, answers", keep_spaces=True)
    strings = [cells.pop("string") for _, cells in rows]
    identities = tidy_identities([cells for _, cells in rows])
    submissions = [
        Submission(number, {"": string}, **about)
        for (number, _), string, about in zip(rows, strings, identities, strict=True)
    ]
    kept = [one for one in submissions if not SUMMARY_ROW.fullmatch(one.who)]
    return ResponseSheet(kept, (), "", (), has_strings=True)


def from_string(one: Submission, paper: KeyPaper) -> Submission:
    """One character for each part in turn. Raises BayesdrillError rather than guess a place."""
    string, parts = one.answers[""], [x for x in paper.parts if x.kind != "written"]
    if other := next((x for x in parts if x.kind != "choice"), None):
        raise BayesdrillError(
            f"A string of letters holds only single choices, and {other.label} is not one. Give "
            "each part a column."
        )
    is_rounded = string.isdigit() and set(string[_FIGURES_KEPT:]) & {"0", "9"}
    if is_rounded or re.fullmatch(r"\d[.,]\d+e\+\d+", string, re.IGNORECASE):
        raise BayesdrillError(
            "A spreadsheet may have rounded its answers as one long number. Use the bureau's own "
            "file, with a dash for each blank."
        )
    if set(string) & set(",;|"):
        raise BayesdrillError("Its answers have separators. Remove them, or give each a column.")
    if len(string) != len(parts) and string.strip(_BLANKS):
        raise BayesdrillError(
            f"Its string has {len(string)} characters for {len(parts)} questions. Give each "
            "question one character, with a dash for a blank."
        )
    cells = ("" if x in _BLANKS else _lettered(x, y) for x, y in zip(string, parts, strict=False))
    return replace(one, answers={x.label: y for x, y in zip(parts, cells, strict=False)})


def looks_numbered(rows: Sequence[tuple[Submission, KeyPaper]]) -> bool:
    """Whether nearly all choices are digits, where a digit could not be an option's own text."""
    telling: dict[int, list[KeyPart]] = {}
    answered = numbered = 0
    for one, paper in rows:
        if id(paper) not in telling:
            choices = (part for part in paper.parts if part.kind == "choice")
            telling[id(paper)] = [x for x in choices if not any(map(_is_digit, x.options))]
        for part in telling[id(paper)]:
            if not is_empty(cell := one.answers.get(part.label, "")):
                answered += 1
                numbered += bool(_letter(cell, part))
    return numbered >= max(_FEWEST_NUMBERED, _SHARE_NUMBERED * answered)


def with_letters(one: Submission, paper: KeyPaper) -> Submission:
    """Only a choice's 1 is its option A. In any other part, it is a number."""
    choices = (x for x in paper.parts if x.kind == "choice" and x.label in one.answers)
    letters = {part.label: _lettered(one.answers[part.label], part) for part in choices}
    return replace(one, answers={**one.answers, **letters})


def _lettered(cell: str, part: KeyPart) -> str:
    if letter := _letter(cell, part):
        return letter
    # Any other number, such as 0 or 13, must not pass for an option's own text.
    is_number = re.fullmatch(r"[\s,;.]*\d[\d\s,;.]*", cell)
    return f"no such option: {cell.strip()}" if is_number else cell


def _letter(cell: str, part: KeyPart) -> str:
    found = re.fullmatch(r"\s*(\d)(?:\.0)?\s*", cell)
    is_option = found and 0 < int(found[1]) <= part.option_count
    return ascii_uppercase[int(found[1]) - 1] if found and is_option else ""


def _is_digit(option: str) -> bool:
    return bool(re.fullmatch(r"[$\s]*\d\.?[$\s]*", option))
