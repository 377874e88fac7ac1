"""A whole class: a key, a response sheet, and everything that the instructor should be told."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from bayesdrill.errors import BayesdrillError, unknown_name
from bayesdrill.marking.attendance import Counted, take_attendance
from bayesdrill.marking.bureau import from_string, looks_numbered, with_letters
from bayesdrill.marking.closing import Closing
from bayesdrill.marking.key import Key, KeyPaper, plain_id, plain_version
from bayesdrill.marking.mixups import hold_mixed_up
from bayesdrill.marking.overrides import Override, apply_overrides
from bayesdrill.marking.published import Change
from bayesdrill.marking.responses import ResponseSheet, Submission
from bayesdrill.marking.schemes import Scheme
from bayesdrill.marking.scripts import Marker, Script, held_back
from bayesdrill.marking.students import ClassList, Student
from bayesdrill.marking.wrong_key import doubt_about_key
from bayesdrill.notation.decimals import trimmed


@dataclass(frozen=True)
class Unmarked:
    student: str
    row: int
    why: str


@dataclass(frozen=True)
class Grading:
    key: Key
    scripts: Sequence[Script]
    absent: Sequence[Student]
    unmarked: Sequence[Unmarked]
    notices: Sequence[str]
    key_doubt: str = ""
    """Why this is probably another paper's key, if it is."""
    changes: Sequence[Change] = ()
    """The totals that differ from those last published."""

    @property
    def scheme(self) -> Scheme:
        return self.key.marked_by

    def overridden(self, kept: Sequence[Override], new: Sequence[Override] = ()) -> "Grading":
        """A kept override may be for a student on another sheet. A new one must fit this one."""
        scripts, strays, stale = apply_overrides(self.key, self.scripts, [*kept, *new])
        if one := next((x for x in strays if any(x is other for other in new)), None):
            ids = (script.student.id for script in scripts)
            raise BayesdrillError(f"{one.where}: {unknown_name('script for', one.student, ids)}")
        notices = [
            f"{x.where} was not applied: {x.student} matches no script, or more than one."
            for x in strays
        ]
        notices += [
            f"{x.where} was not applied: it was for another answer than {x.student} now has in "
            f"{x.label}."
            for x in stale
        ]
        return replace(self, scripts=scripts, notices=[*self.notices, *notices])


def grade_class(
    key: Key,
    sheet: ResponseSheet,
    roster: Sequence[Student] = (),
    key_is_right: bool = False,
    closing: Closing | None = None,
    is_numbered: bool = False,
) -> Grading:
    codes = {paper.code for paper in key.papers}
    if sheet.code and all(codes) and sheet.code not in codes:
        raise BayesdrillError(
            f"These responses were made for another paper: sheet {sheet.code}, where this key is "
            f"for sheet {min(codes)}. Give the key that came with them."
        )
    personal = {plain_id(paper.student): paper for paper in key.papers if paper.student}
    shared = {
        plain_version(paper.version or ""): paper for paper in key.papers if not paper.student
    }
    listed = {name: Student(str(x.student), x.name, x.email) for name, x in personal.items()}
    listed |= {plain_id(student.id): student for student in roster}
    multis = {x.label for paper in key.papers for x in paper.parts if x.kind == "multi"}
    handed_in, away = list[Submission](), list[Submission]()
    for one in sheet.submissions:
        (away if _shows_absence(one, multis, bool(personal)) else handed_in).append(one)
    if not handed_in:
        raise BayesdrillError("The response sheet has no answers yet. Fill in a row and save it.")
    attendance = take_attendance(handed_in, ClassList(listed.values()), closing or Closing())
    if away and not listed:
        present = {plain_id(x.student.id) for x in attendance.counted}
        attendance.absent += [Student(x.who) for x in away if plain_id(x.who) not in present]
        attendance.notices += [f"Absent: {x.id}." for x in attendance.absent]
    rows, unmarked = list[tuple[Counted, KeyPaper]](), []
    for counted in attendance.counted:
        student, one = counted.student, counted.submission
        paper = personal.get(plain_id(student.id)) or _shared_paper(shared, one)
        if paper is None:
            if not shared:
                why = "The key has no paper for this ID."
            elif one.version:
                why = f"The key has no version {one.version!r}."
            else:
                why = "The sheet gives no version."
            unmarked.append(Unmarked(student.id, one.row, why))
        elif paper.code and one.code and one.code.upper().removeprefix("SHEET ") != paper.code:
            why = f"It was made for another paper: {one.code}, not {paper.code}."
            unmarked.append(Unmarked(student.id, one.row, why))
        elif sheet.has_strings:
            try:
                rows.append((replace(counted, submission=from_string(one, paper)), paper))
            except BayesdrillError as error:
                unmarked.append(Unmarked(student.id, one.row, str(error)))
        else:
            rows.append((counted, paper))
    if is_numbered := is_numbered or looks_numbered([(x.submission, paper) for x, paper in rows]):
        rows = [(replace(x, submission=with_letters(x.submission, y)), y) for x, y in rows]
    marker = Marker(key.marked_by, sheet.unread)
    scripts = [_marked(counted, paper, marker) for counted, paper in rows]
    refusals = [f"Row {x.row} ({x.student}) was not marked. {x.why}" for x in unmarked]
    if not scripts:
        raise BayesdrillError(f"No row could be marked. {refusals[0]}")
    doubts = dict.fromkeys(x.doubt for x in attendance.counted if x.doubt)
    notices = [*sheet.notices, *attendance.notices, *doubts, *refusals]
    notices += ["The options are read as numbers: 1 is A, 2 is B, and so on."] * is_numbered
    key_is_right = key_is_right or (all(codes) and all(one.code for one in handed_in))
    key_doubt = "" if key_is_right else doubt_about_key(scripts, sheet.code in codes - {""})
    scripts = list(hold_mixed_up(key, scripts, marker, notices))
    if key_doubt:
        scripts = [replace(script, doubt=key_doubt) for script in scripts]
        notices.append(key_doubt)
    return Grading(key, scripts, attendance.absent, unmarked, notices, key_doubt)


def _marked(counted: Counted, paper: KeyPaper, marker: Marker) -> Script:
    script = marker.script(counted.student, paper, counted.submission.answers)
    # A gap in the last row may withdraw an earlier answer, or leave it standing.
    held = {
        place: held_back(
            mark,
            f"This answer is from row {counted.carried[mark.part.label]}, and a later row leaves "
            f"the part empty. If the answer still stands, it earns {trimmed(mark.marks, 2)}.",
        )
        for place, mark in enumerate(script.marks if counted.carried else ())
        if mark.marks and mark.part.label in counted.carried and not mark.part.marks_to_all
    }
    return replace(script.with_marks(held), doubt=counted.doubt)


def _shows_absence(one: Submission, multis: Container[str], is_personal: bool) -> bool:
    filled = {k: word for k, x in one.answers.items() if (word := x.strip(" .").casefold())}
    if not filled:
        # An exam's blank sheet lists everyone with their code, so an untouched row is no script.
        return is_personal and bool(one.code)
    # AB is also two options, so it must fill several cells, and not only multi-selects.
    is_ab = len(filled) > 1 and not all(label in multis for label in filled)
    return set(filled.values()) <= {"absent", "abs", *["ab"] * is_ab}


def _shared_paper(shared: dict[str, KeyPaper], one: Submission) -> KeyPaper | None:
    only = next(iter(shared.values())) if len(shared) == 1 and not one.version else None
    codes = (one.code.upper(), *one.version.upper().split())
    by_code = (paper for paper in shared.values() if paper.code and paper.code in codes)
    return shared.get(plain_version(one.version)) or shared.get("") or only or next(by_code, None)
