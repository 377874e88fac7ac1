"""Whose each submission is, and who handed in nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from bayesdrill.errors import BayesdrillError, listed, unknown_name
from bayesdrill.marking.closing import Closing, late_rows, on_time
from bayesdrill.marking.key import plain_id, plain_version
from bayesdrill.marking.responses import Submission
from bayesdrill.marking.resubmissions import Timeline
from bayesdrill.marking.students import ClassList, Student, as_number, was_shortened


@dataclass(frozen=True)
class Counted:
    student: Student
    submission: Submission
    carried: Mapping[str, int]
    """The answers that the student's last row leaves out, each with the row that it is from."""
    doubt: str
    """Why it is not certain whose script this is, or which of their rows counts."""


@dataclass
class Attendance:
    counted: list[Counted] = field(default_factory=list)
    absent: list[Student] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def take_attendance(
    submissions: Sequence[Submission], class_list: ClassList, closing: Closing
) -> Attendance:
    register = _Register(submissions, class_list)
    rows: dict[Student, list[Submission]] = defaultdict(list)
    for one in submissions:
        rows[register.owner_of(one)].append(one)
    rows = {
        x: theirs for student, own in rows.items() for x, theirs in register.split(student, own)
    }
    found = Attendance([], [x for x in class_list.students if x not in rows], register.notices)
    timeline, late = Timeline(submissions, closing.day_first), late_rows(submissions, closing)
    excused = _excused(closing.excused, list(rows))
    for student, every in rows.items():
        own, notice, lateness = on_time(student.id, every, {} if student in excused else late)
        found.notices += [notice] * bool(notice)
        latest = timeline.latest(own)
        doubt = next((register.doubts[x.row] for x in own if x.row in register.doubts), lateness)
        if len(own) > 1:
            repeat = f"{student.id} is in rows {_numbers(own)}. Row {latest.submission.row} counts"
            if not latest.is_certain:
                doubt = doubt or (
                    f"{repeat} for now, but the sheet has no times that show which row came last. "
                    "Delete the row that should not count, or correct its ID."
                )
            elif lookalike := _absent_lookalike(student, own, found.absent):
                doubt = doubt or (
                    f"{repeat} for now, but one of them may be a mistyped {lookalike.id}, who has "
                    "no row. Correct that ID, or delete the row that should not count."
                )
            else:
                found.notices.append(f"{repeat}.")
        found.counted.append(Counted(student, latest.submission, latest.carried, doubt))
    if found.absent:
        found.notices.append(f"Absent: {listed([x.id for x in found.absent], 100)}.")
    return found


def _excused(ids: Sequence[str], students: Sequence[Student]) -> set[Student]:
    by_id = {plain_id(student.id): student for student in students} if ids else {}
    if unknown := [one for one in ids if plain_id(one) not in by_id]:
        known = (student.id for student in students)
        raise BayesdrillError(f"--accept-late: {unknown_name('script for', unknown[0], known)}")
    return {by_id[plain_id(one)] for one in ids}


class _Register:
    """Finds whose each row is. Two people's rows are never merged on a guess."""

    def __init__(self, submissions: Sequence[Submission], class_list: ClassList) -> None:
        self.notices: list[str] = []
        self.doubts: dict[int, str] = {}
        """By row number."""
        self._class_list, self._listed = class_list, set(class_list.students)
        self._is_a_class = len(submissions) > 1
        self._strangers: dict[str, Student] = {}
        self._typed_ids = {plain_id(one.student) for one in submissions}
        # One row for each ID that comes with an email, and for each way of typing a number.
        self._sharing: dict[object, dict[str, Submission]] = defaultdict(dict)
        for one in (one for one in submissions if one.student):
            for shared in filter(None, (plain_id(one.email), as_number(one.student))):
                self._sharing[shared][plain_id(one.student)] = one

    def owner_of(self, one: Submission) -> Student:
        fitting = self._listed_owners(one)
        if len(fitting) == 1:
            return fitting[0]
        if not fitting:
            return self._stranger(one)
        ids = listed([student.id for student in fitting])
        self.doubts[one.row] = f"Row {one.row}: {one.who} could be any of {ids}. Retype the ID."
        return Student(f"{one.who} (row {one.row})")

    def split(
        self, student: Student, own: list[Submission]
    ) -> Iterator[tuple[Student, list[Submission]]]:
        """When two people give one ID, it stays only with one whom the class list vouches for."""
        difference = _difference(own)
        if student not in self._listed and not any(x.student or x.email for x in own):
            difference = "no ID, and two students may share a name" if len(own) > 1 else ""
        if not difference:
            yield student, own
            return
        vouched = [x for x in own if student in self._listed and _is_same_person(x, student)]
        if vouched and not _difference(vouched):
            yield student, vouched
            own_rows = {one.row for one in vouched}
        else:
            own_rows = set()
        doubt = (
            f"Rows {_numbers(own)} all name {student.id}, but they have {difference}, so they are "
            "kept apart. Give each student's row its own ID, or delete a row."
        )
        tagged: dict[str, list[Submission]] = defaultdict(list)
        for one in (one for one in own if one.row not in own_rows):
            self.doubts[one.row] = doubt
            tagged[one.email or one.name].append(one)
        for tag, theirs in tagged.items():
            if tag and len(tagged) + bool(own_rows) > 1 and not _difference(theirs):
                yield Student(f"{student.id} ({tag})", theirs[0].name, theirs[0].email), theirs
            else:
                for x in theirs:
                    yield Student(f"{student.id} (row {x.row})", x.name, x.email), [x]

    def _listed_owners(self, one: Submission) -> list[Student]:
        class_list = self._class_list
        by_id = class_list.exactly(one.student)
        # Beside a listed 7, a 7 may still be 007, unless 007 has a row of its own.
        by_id = by_id + [
            student
            for student in class_list.before_a_spreadsheet(one.student)
            if student not in by_id and not (by_id and plain_id(student.id) in self._typed_ids)
        ]
        named = class_list.named(one.name or one.student)
        if len(by_email := class_list.exactly(one.email)) == 1:
            (owner,) = by_email
            if one.student and owner not in by_id:
                text = (
                    f"Row {one.row} has the ID {one.student}, but counts for {owner.id}, whose "
                    "email it has."
                )
                if by_id and owner not in named:
                    self.doubts[one.row] = f"{text} Correct whichever of the two is wrong."
                else:
                    self.notices.append(text)
            return by_email
        if len(by_id) == 1 and named and by_id[0] not in named:
            is_another = _is_same_person(one, by_id[0]) is False
            return by_id + named if is_another else by_id
        if len(by_id) > 1:
            by_id = [student for student in by_id if student in named] or by_id
        by_login = class_list.exactly((one.email or one.student).partition("@")[0])
        fitting = by_id or by_login or ([] if one.student and one.name else named)
        if len(fitting) == 1 and plain_id(one.who) != plain_id(fitting[0].id):
            self.notices.append(f"Row {one.row}: {one.who} is taken as {fitting[0].id}.")
        return fitting

    def _stranger(self, one: Submission) -> Student:
        """A student who is known only from the sheet."""
        same_email = list(self._sharing.get(plain_id(one.email), {}).values())
        same_number = list(self._sharing.get(as_number(one.student), {}).values())
        who = same_email[0].student if not one.student and len(same_email) == 1 else one.who
        doubt = ""
        if was_shortened(who):
            doubt = (
                f"Row {one.row}: a spreadsheet has shortened the ID {who}. Retype it, or give the "
                "class list as --roster."
            )
            who = f"{who} (row {one.row})"
        elif not (one.student or one.email or one.name):
            # Only someone who marks their own sheet has no need of an ID.
            if self._is_a_class or self._listed or one.version or one.code:
                doubt = f"Row {one.row} names no student. Add the student's ID to it."
        elif self._listed:
            doubt = f"Not on the class list: {who}, in row {one.row}. Correct the ID or the list."
        elif twin := next((x for x in same_email + same_number if _may_be_one(one, x)), None):
            ids = " and ".join(sorted([who, twin.student]))
            doubt = f"{ids} may be one student. Correct an ID, or give the class list as --roster."
        if doubt:
            self.doubts[one.row] = doubt
        return self._strangers.setdefault(plain_id(who), Student(who, one.name, one.email))


def _difference(rows: Sequence[Submission]) -> str:
    """What shows that these rows are not all one person's, if anything does."""
    if len(rows) < 2:
        return ""
    signed = {(one.email, one.name): one for one in rows}.values()
    if any(_is_same_person(*pair) is False for pair in combinations(signed, 2)):
        return "different emails or names"
    answered = [one for one in rows if not one.is_empty]
    versions = {plain_version(one.version) for one in answered if one.version}
    codes = {plain_id(one.code) for one in answered if one.code}
    return "different versions of the paper" if len(versions) > 1 or len(codes) > 1 else ""


def _is_same_person(one: Submission, other: Submission | Student) -> bool | None:
    """None if nothing says. Under one email, the name may be typed in any way."""
    if one.email and other.email:
        return plain_id(one.email) == plain_id(other.email)
    return _is_same_name(one.name, other.name)


def _is_same_name(one: str, other: str) -> bool | None:
    """None if either is missing. A name may be shortened, or in another order."""
    first, second = (set(re.findall(r"[^\s.,]+", plain_id(name))) for name in (one, other))
    return (first <= second or second <= first) if first and second else None


def _may_be_one(one: Submission, other: Submission) -> bool:
    """Of two rows that share an email or a number, as 7 and 007 do."""
    has_two_ids = bool(one.student) and plain_id(one.student) != plain_id(other.student)
    return has_two_ids and _is_same_name(one.name, other.name) is not False


def _absent_lookalike(
    student: Student, own: Sequence[Submission], absent: Sequence[Student]
) -> Student | None:
    """An absent student whose ID is one slip of the finger away, if only IDs join these rows."""
    if all(one.name or one.email for one in own) or all(x.answers == own[0].answers for x in own):
        return None
    typed = plain_id(student.id)
    for other in (x for x in absent if len(plain_id(x.id)) == len(typed)):
        slips = [(a, b) for a, b in zip(typed, plain_id(other.id), strict=True) if a != b]
        if len(slips) == 1 or (len(slips) == 2 and slips[0] == slips[1][::-1]):
            return other
    return None


def _numbers(rows: Sequence[Submission]) -> str:
    return f"{listed([str(one.row) for one in rows[:-1]])} and {rows[-1].row}"
