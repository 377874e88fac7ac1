"""The instructor's last word: marks given, parts dropped or keys corrected, kept beside the key."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Literal

from msgspec import structs

from bayesdrill.errors import BayesdrillError, one_line, unknown_name
from bayesdrill.marking.key import Key, KeyPaper, plain_id, plain_label
from bayesdrill.marking.marks import Mark, verdict_for
from bayesdrill.marking.places import paper_named, places_by_paper, places_on
from bayesdrill.marking.roles import roles_of
from bayesdrill.marking.scripts import Script
from bayesdrill.marking.students import ClassList, Student
from bayesdrill.marking.tables import read_table_rows
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.typed_numbers import Score, is_full_marks, read_scores

EVERYONE = "everyone"
RECOMPUTED = "recomputed"
HEADINGS = ("student", "label", "marks", "reason", "typed", "paper")

_OTHER_HEADINGS = {"part": "label", "question": "label", "mark": "marks", "comment": "reason"}
_CORRECTION = re.compile(r"(accept only|accept|only)\b:? ?(.+)", re.IGNORECASE)


@dataclass(frozen=True)
class Correction:
    """Another right answer, beside the key's or in its place."""

    answer: str
    replaces: bool

    def __str__(self) -> str:
        return f"{'only' if self.replaces else 'accept'} {self.answer}"

    @property
    def file(self) -> str:
        """The name of the file of recomputed keys, if the answers are in one."""
        return self.answer * bool(re.fullmatch(rf"{RECOMPUTED}-\w+\.json", self.answer))


@dataclass(frozen=True)
class Override:
    student: str
    label: str
    marks: Score | Correction | Literal["full", "drop"]
    reason: str
    typed: str
    """The answer that it was given for, in quotation marks; or nothing, for any answer."""
    paper: str
    """The version or the student whose label and letters these are, if that was said."""
    where: str = field(compare=False)

    @property
    def cells(self) -> list[str]:
        return [self.student, self.label, str(self.marks), self.reason, self.typed, self.paper]


@contextmanager
def located(one: Override) -> Iterator[None]:
    """Any fault is reported with the override's file and row."""
    try:
        yield
    except NotationError as error:
        raise BayesdrillError(f"{one.where}: {error.reason}") from None
    except (BayesdrillError, ValueError) as error:
        text = str(error).removeprefix(f"{one.where}: ")
        raise BayesdrillError(f"{one.where}: {text}") from None


def source_paper(key: Key, one: Override) -> KeyPaper | None:
    if not one.paper:
        return None
    # Beside a mark, the column may be a note. A label that moves is then refused in any case.
    if (paper := paper_named(key, one.paper)) or not isinstance(one.marks, Correction):
        return paper
    holders = (paper.student or paper.version or paper.code for paper in key.papers)
    raise BayesdrillError(unknown_name("paper", one.paper, holders))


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

    overrides: dict[tuple[str, ...], Override] = {}
    for number, cells in read_table_rows(path, columns, ", ".join(HEADINGS[:4])):
        texts = (one_line(cells.get(x, "")).lstrip("'") for x in HEADINGS)
        student, label, marks, reason, typed, paper = texts
        where = f"{path}, row {number}"
        if not marks:
            continue
        if not (student and label):
            raise BayesdrillError(f"{where} needs a label, and a student or the word {EVERYONE}.")
        student = EVERYONE if student.casefold() in (EVERYONE, "all", "*") else student
        one = Override(student, label, _read_marks(marks, where), reason, typed, paper, where)
        subject = [plain_id(student), plain_label(label), plain_id(paper) * (student == EVERYONE)]
        # Several answers may be accepted for one part.
        if isinstance(one.marks, Correction) and not one.marks.replaces:
            subject.append(one.marks.answer)
        first = overrides.setdefault(tuple(subject), one)
        if first.marks != one.marks:
            raise BayesdrillError(f"{where} contradicts {first.where}. Remove one.")
    return sorted(overrides.values(), key=_turn)


def _turn(one: Override) -> int:
    """One student's mark stands against everyone's, but not once the part is dropped for all."""
    if isinstance(one.marks, Correction):
        # A key is replaced first, and then added to.
        is_new_key = one.marks.replaces or one.marks.answer.startswith(RECOMPUTED)
        return (one.student != EVERYONE) + 2 * (not is_new_key)
    return 1 if one.student != EVERYONE else 2 * (one.marks == "drop")


def apply_overrides(
    key: Key, scripts: Sequence[Script], overrides: Sequence[Override]
) -> tuple[list[Script], list[Override], list[Override]]:
    """The scripts after them; those whose student has no script; and those for a changed answer."""
    class_list = ClassList(script.student for script in scripts)
    by_student = {script.student: script for script in scripts}
    changes: dict[Student, dict[int, Mark]] = defaultdict(dict)
    strays, stale = [], []
    for one in (one for one in overrides if not isinstance(one.marks, Correction)):
        students = class_list.exactly(one.student) or class_list.before_a_spreadsheet(one.student)
        if one.student == EVERYONE:
            students = class_list.students
        elif (
            not students
            and re.match("version ", one.student, re.IGNORECASE)
            and (paper := paper_named(key, one.student))
        ):
            if not (students := [x.student for x in scripts if x.paper is paper]):
                continue
        elif len(students) != 1:
            strays.append(one)
            continue
        with located(one):
            places = _places(key, one, by_student[students[0]].paper)
        for script in map(by_student.__getitem__, students):
            for place in places[id(script.paper)]:
                if _is_for(one, script.marks[place].typed):
                    changes[script.student][place] = _overridden(script.marks[place], one)
                else:
                    stale.append(one)
    return [x.with_marks(changes[x.student]) for x in scripts], strays, stale


def _is_for(one: Override, typed: str) -> bool:
    """Only by the characters that no spreadsheet or encoding changes."""
    then, now = (re.sub(r"[^a-z0-9./()+*^-]", "", text.lower()) for text in (one.typed, typed))
    return not one.typed or one.student == EVERYONE or then == now


def _places(key: Key, one: Override, own: KeyPaper) -> dict[int, list[int]]:
    """One student's label is that of their own paper. Only drop and full take a whole question."""
    source = own if one.student != EVERYONE else source_paper(key, one)
    among = key if one.student == EVERYONE else structs.replace(key, papers=(own,))
    places = places_by_paper(among, one.label, source)
    holder = source or next(paper for paper in key.papers if places[id(paper)])
    if places_on(holder, one.label)[1] and not isinstance(one.marks, str):
        raise BayesdrillError(f"{one.label} has parts. Give each its own marks.")
    return places


def _overridden(mark: Mark, one: Override) -> Mark:
    assert not isinstance(one.marks, Correction)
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


def _read_marks(text: str, where: str) -> Score | Correction | Literal["full", "drop"]:
    if found := _CORRECTION.fullmatch(text):
        answer = RECOMPUTED if found[2].casefold() == RECOMPUTED else found[2]
        return Correction(answer, "only" in found[1].casefold())
    if text.casefold() in ("drop", "dropped"):
        return "drop"
    if is_full_marks(text):
        return "full"
    try:
        (score,) = read_scores(text)
    except (NotationError, ValueError):
        raise BayesdrillError(
            f"{where}: marks must be a decimal, full or drop, not {text[:40]!r}. To correct the "
            "key, write accept or only, and then the answer."
        ) from None
    return score


def _stem(key_path: Path) -> str:
    return "overrides" if key_path.name == "key.json" else f"{key_path.stem}.overrides"
