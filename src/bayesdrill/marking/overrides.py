"""The instructor's last word: marks given or parts dropped, kept beside the key."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Literal

from bayesdrill.errors import BayesdrillError, one_line, unknown_name
from bayesdrill.marking.key import Key, KeyPaper, item_names, plain_id, plain_label
from bayesdrill.marking.marks import Mark, verdict_for
from bayesdrill.marking.roles import roles_of
from bayesdrill.marking.scripts import Script
from bayesdrill.marking.students import ClassList, Student
from bayesdrill.marking.tables import read_table_rows
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.typed_numbers import Score, is_full_marks, read_scores

EVERYONE = "everyone"
HEADINGS = ("student", "label", "marks", "reason", "typed")

_OTHER_HEADINGS = {"part": "label", "question": "label", "mark": "marks", "comment": "reason"}


@dataclass(frozen=True)
class Override:
    student: str
    label: str
    marks: Score | Literal["full", "drop"]
    reason: str
    typed: str
    """The answer that it was given for, in quotation marks; or nothing, for any answer."""
    where: str = field(compare=False)

    @property
    def cells(self) -> list[str]:
        marks = self.marks if isinstance(self.marks, str) else str(self.marks)
        return [self.student, self.label, marks, self.reason, self.typed]


def kept_files(key_path: Path) -> list[Path]:
    """`overrides.csv`, `overrides-2.csv`, ... beside `key.json`, in the order that they apply."""
    pattern = re.compile(rf"{re.escape(_stem(key_path))}(?:-(\d+))?\.(csv|tsv|xlsx|ods)", re.I)
    found = ((pattern.fullmatch(path.name), path) for path in key_path.parent.iterdir())
    return [path for _, path in sorted((int(name[1] or 1), path) for name, path in found if name)]


def next_file(key_path: Path) -> Path:
    numbers = [re.findall(r"overrides-(\d+)$", x.stem.lower()) or [1] for x in kept_files(key_path)]
    suffix = f"-{int(numbers[-1][0]) + 1}" if numbers else ""
    return key_path.with_name(f"{_stem(key_path)}{suffix}.csv")


def read_overrides(path: Path) -> list[Override]:
    """In the order that they apply. A row with no marks is a review item not yet decided."""

    def columns(titles: list[str]) -> dict[str, int]:
        plain = (title.strip().casefold() for title in titles)
        found = {_OTHER_HEADINGS.get(title, title): index for index, title in enumerate(plain)}
        roles = roles_of(titles)
        found["student"] = roles.get("student", roles.get("email", -1))
        is_whole = found["student"] >= 0 and found.keys() >= {"label", "marks"}
        return {name: found[name] for name in HEADINGS if name in found and is_whole}

    overrides: dict[tuple[str, str], Override] = {}
    for number, cells in read_table_rows(path, columns, ", ".join(HEADINGS[:4])):
        texts = (one_line(cells.get(x, "")).lstrip("'") for x in HEADINGS)
        student, label, marks, reason, typed = texts
        where = f"{path}, row {number}"
        if not marks:
            continue
        if not (student and label):
            raise BayesdrillError(f"{where} needs a label, and a student or the word {EVERYONE}.")
        student = EVERYONE if student.casefold() in (EVERYONE, "all", "*") else student
        one = Override(student, label, _read_marks(marks, where), reason, typed, where)
        first = overrides.setdefault((plain_id(student), plain_label(label)), one)
        if first.marks != one.marks:
            raise BayesdrillError(f"{where} contradicts {first.where}. Remove one.")
    # One student's mark stands against everyone's, but not once the part is dropped for all.
    return sorted(
        overrides.values(), key=lambda x: 1 if x.student != EVERYONE else 2 * (x.marks == "drop")
    )


def apply_overrides(
    key: Key, scripts: Sequence[Script], overrides: Sequence[Override]
) -> tuple[list[Script], list[Override], list[Override]]:
    """The scripts after them; those whose student has no script; and those for a changed answer."""
    class_list = ClassList(script.student for script in scripts)
    by_student = {script.student: script for script in scripts}
    changes: dict[Student, dict[int, Mark]] = defaultdict(dict)
    strays, stale = [], []
    for one in overrides:
        students = class_list.exactly(one.student) or class_list.before_a_spreadsheet(one.student)
        if one.student == EVERYONE:
            students = class_list.students
            _refuse_a_moving_label(key, one)
        elif len(students) != 1:
            strays.append(one)
            continue
        places: dict[int, list[int]] = {}
        for script in map(by_student.__getitem__, students):
            if id(script.paper) not in places:
                places[id(script.paper)] = _places(script.paper, one)
            for place in places[id(script.paper)]:
                if _is_for(one, script.marks[place].typed):
                    changes[script.student][place] = _overridden(script.marks[place], one)
                else:
                    stale.append(one)
        if not any(places.values()):
            raise BayesdrillError(f"{one.where}: {unknown_name('part', one.label, key.labels)}")
    return [x.with_marks(changes[x.student]) for x in scripts], strays, stale


def _is_for(one: Override, typed: str) -> bool:
    """Only by the characters that no spreadsheet or encoding changes."""
    then, now = (re.sub(r"[^a-z0-9./()+*^-]", "", text.lower()) for text in (one.typed, typed))
    return not one.typed or one.student == EVERYONE or then == now


def _places(paper: KeyPaper, one: Override) -> list[int]:
    """The part of that label or item name; or, to drop or give in full, a whole question."""
    wanted = plain_label(one.label)
    names = [
        (plain_label(part.label), plain_label(item))
        for part, item in zip(paper.parts, item_names(paper), strict=True)
    ]
    if exact := [place for place, both in enumerate(names) if wanted in both]:
        return exact
    whole = [
        k for k, both in enumerate(names) if any(x[:-1] == wanted and x[-1].isalpha() for x in both)
    ]
    if whole and not isinstance(one.marks, str):
        raise BayesdrillError(f"{one.where}: {one.label} has parts. Give each its own marks.")
    return whole


def _refuse_a_moving_label(key: Key, one: Override) -> None:
    items = {tuple(item_names(x)[k] for k in _places(x, one)) for x in key.papers} - {()}
    if len(items) > 1:
        raise BayesdrillError(
            f"{one.where}: {one.label} is not the same question on every paper. "
            f"Name the question as the report does, such as {min(items)[0]}."
        )


def _overridden(mark: Mark, one: Override) -> Mark:
    reason = f": {one.reason}" if one.reason else "."
    if one.marks == "drop":
        return replace(mark, marks=Fraction(0), is_dropped=True, note=f"Dropped{reason}")
    marks, out_of = Score(mark.part.full) if one.marks == "full" else one.marks
    if abs(marks) > mark.part.full or out_of not in (None, mark.part.full):
        raise BayesdrillError(f"{one.where}: {mark.part.label} is out of {mark.part.marks}.")
    verdict = verdict_for(marks, mark.part)
    slips = mark.slips * (verdict != "right")
    return replace(
        mark, marks=marks, verdict=verdict, slips=slips, note=f"Set by the instructor{reason}"
    )


def _read_marks(text: str, where: str) -> Score | Literal["full", "drop"]:
    if text.casefold() in ("drop", "dropped"):
        return "drop"
    if is_full_marks(text):
        return "full"
    try:
        (score,) = read_scores(text)
    except (NotationError, ValueError):
        raise BayesdrillError(
            f"{where}: marks must be a decimal, full or drop, not {text[:40]!r}."
        ) from None
    return score


def _stem(key_path: Path) -> str:
    return "overrides" if key_path.name == "key.json" else f"{key_path.stem}.overrides"
