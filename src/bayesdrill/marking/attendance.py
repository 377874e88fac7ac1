"""Whose each submission is, which one counts, and who handed in nothing."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

from bayesdrill.errors import listed
from bayesdrill.marking.key import plain_id
from bayesdrill.marking.responses import Submission
from bayesdrill.marking.students import ClassList, Student, as_number, was_shortened

_TIME = re.compile(
    r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4}),? (\d\d?):(\d\d)(?::(\d\d))?\S* ?([ap]m)?", re.I
)


@dataclass
class Attendance:
    counted: list[tuple[Student, Submission]] = field(default_factory=list)
    unknown: list[Student] = field(default_factory=list)
    """Those counted who are not on the class list."""
    absent: list[Student] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def take_attendance(submissions: Sequence[Submission], class_list: ClassList) -> Attendance:
    found = Attendance()
    typed_ids = {plain_id(one.student) for one in submissions}
    strangers = _Strangers(submissions, found.notices)
    rows: dict[Student, list[Submission]] = defaultdict(list)
    for one in submissions:
        fitting = _fitting(one, class_list, typed_ids, found.notices)
        if len(fitting) == 1:
            student = fitting[0]
        elif fitting:
            student = Student(f"{one.who} (row {one.row})")
            names = listed([x.id for x in fitting])
            found.notices.append(
                f"Row {one.row}: {one.who} could be any of {names}. Retype the ID."
            )
        else:
            student = strangers.student_of(one)
        rows[student].append(one)
    on_list = set(class_list.students)
    rows = {
        person: theirs
        for student, own in rows.items()
        for person, theirs in _told_apart(student, own, student in on_list, found.notices).items()
    }
    for student, own in rows.items():
        counted = _latest(own)
        found.counted.append((student, counted))
        if len(own) > 1:
            numbers = ", ".join(str(one.row) for one in own[:-1]) + f" and {own[-1].row}"
            found.notices.append(f"{student.id} is in rows {numbers}. Row {counted.row} counts.")
        found.unknown += [student] * bool(on_list and student not in on_list)
    found.absent = [student for student in class_list.students if student not in rows]
    for title, students in {"Not on the class list": found.unknown, "Absent": found.absent}.items():
        if students:
            found.notices.append(f"{title}: {listed([x.id for x in students], 100)}.")
    return found


def _fitting(
    one: Submission, class_list: ClassList, typed_ids: set[str], notices: list[str]
) -> list[Student]:
    by_id = class_list.exactly(one.student)
    # Beside a listed 7, a 7 may still be 007, unless 007 has a row of its own.
    by_id = by_id + [
        student
        for student in class_list.before_a_spreadsheet(one.student)
        if student not in by_id and not (by_id and plain_id(student.id) in typed_ids)
    ]
    by_email = class_list.exactly(one.email)
    if len(by_email) == 1:
        if one.student and by_email[0] not in by_id:
            notices.append(
                f"Row {one.row} has the ID {one.student}, but counts for {by_email[0].id}, "
                "whose email it has."
            )
        return by_email
    named = class_list.named(one.name or one.student)
    if len(by_id) == 1 and named and _is_same_person(one, by_id[0]) is False:
        return list(dict.fromkeys(by_id + named))
    if len(by_id) > 1:
        by_id = [student for student in by_id if student in named] or by_id
    local_part = (one.email or one.student).partition("@")[0]
    fitting = by_id or class_list.exactly(local_part) or named * (not (one.student and one.name))
    if len(fitting) == 1 and plain_id(one.who) != plain_id(fitting[0].id):
        notices.append(f"Row {one.row}: {one.who} is taken as {fitting[0].id}.")
    return fitting


def _told_apart(
    student: Student, own: list[Submission], is_listed: bool, notices: list[str]
) -> dict[Student, list[Submission]]:
    """When two people give one ID, it stays only with one whom the class list vouches for."""
    if not _has_two_people(own):
        return {student: own}
    vouched = [one for one in own if is_listed and _is_same_person(one, student)]
    kept = set() if _has_two_people(vouched) else {one.row for one in vouched}
    people = defaultdict(list)
    for one in own:
        tag = one.email or one.name or f"row {one.row}"
        other = Student(f"{student.id} ({tag})", one.name, one.email)
        people[student if one.row in kept else other].append(one)
    notices.append(
        f"Rows {listed([str(one.row) for one in own])} give the ID {student.id} with different "
        "emails or names, so they are kept apart. Correct the ID, or delete a row."
    )
    return people


def _has_two_people(rows: Sequence[Submission]) -> bool:
    signed = {(one.email, one.name): one for one in rows}.values()
    return any(_is_same_person(*pair) is False for pair in combinations(signed, 2))


def _is_same_person(one: Submission, other: Submission | Student) -> bool | None:
    """None if nothing says. A name may be shortened, or in another order."""
    if one.email and other.email:
        return plain_id(one.email) == plain_id(other.email)
    first, second = (set(re.findall(r"[^\s.,]+", plain_id(x.name))) for x in (one, other))
    return (first <= second or second <= first) if first and second else None


class _Strangers:
    """Students known only from the sheet. Two people's rows are never merged on a guess."""

    def __init__(self, submissions: Sequence[Submission], notices: list[str]) -> None:
        self._notices = notices
        self._students: dict[str, Student] = {}
        self._ids: dict[str, dict[str, None]] = defaultdict(dict)
        alike: dict[object, dict[str, None]] = defaultdict(dict)
        for one in (one for one in submissions if one.student):
            self._ids[plain_id(one.email)][one.student.upper()] = None
            alike[as_number(one.student) or plain_id(one.student)][one.student.upper()] = None
        self._ids.pop("", None)
        for ids in (x for x in (*self._ids.values(), *alike.values()) if len(x) > 1):
            notices.append(f"{' and '.join(ids)} may be one student. Each is marked.")
        self._typed = {one.student.upper(): one.student for one in submissions}

    def student_of(self, one: Submission) -> Student:
        own_ids = list(self._ids.get(plain_id(one.email), ()))
        who = self._typed[own_ids[0]] if not one.student and len(own_ids) == 1 else one.who
        if not (one.student or one.email or one.name):
            self._notices.append(f"Row {one.row} names no student. It is marked as {who}.")
        if was_shortened(who):
            self._notices.append(
                f"Row {one.row}: a spreadsheet has shortened the ID {who}. Give --roster."
            )
            return Student(f"{who} (row {one.row})", one.name, one.email)
        return self._students.setdefault(plain_id(who), Student(who, one.name, one.email))


def _latest(own: Sequence[Submission]) -> Submission:
    """By time, where the times say; otherwise the lowest on the sheet. An empty row never wins."""
    own = [one for one in own if "".join(one.answers.values()).strip()] or own
    times = [found for one in own if (found := _TIME.match(one.time))]
    if len(own) == 1 or len(times) < len(own):
        return own[-1]
    winners = set()
    for day_first in (True, False):
        moments = [_moment(time, day_first) for time in times]
        if all(month <= 12 for _, month, *_ in moments):
            winners.add(max(range(len(own)), key=lambda index: (moments[index], index)))
    return own[winners.pop() if len(winners) == 1 else -1]


def _moment(time: re.Match[str], day_first: bool) -> tuple[int, ...]:
    first, second, third, hour, minute, seconds = (int(x or 0) for x in time.groups()[:6])
    if time[7]:
        hour = hour % 12 + 12 * (time[7].lower() == "pm")
    later = (third, second, first) if day_first else (third, first, second)
    return *((first, second, third) if len(time[1]) == 4 else later), hour, minute, seconds
