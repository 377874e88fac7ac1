"""A class list, and which of its students a typed ID or email means."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.key import plain_id
from bayesdrill.marking.roles import SUMMARY_ROW, plain_title, roles_of, tidy_identities
from bayesdrill.marking.tables import read_table_rows

_NUMBER = re.compile(r"\d{1,40}([.,]\d{0,40})?(e\+?\d{1,3})?", re.IGNORECASE)
# A spreadsheet keeps fifteen figures.
_FIGURES_KEPT = 15
_CANVAS_DUMMIES = ("Student, Test", "Test Student")


@dataclass(frozen=True, slots=True)
class Student:
    id: str
    name: str = ""
    email: str = ""


class ClassList:
    def __init__(self, students: Iterable[Student]) -> None:
        self.students = list(students)
        self._by_text: dict[str, list[Student]] = defaultdict(list)
        self._by_name: dict[str, list[Student]] = defaultdict(list)
        self._by_number: dict[Decimal, list[Student]] = defaultdict(list)
        self._long: list[tuple[Decimal, Student]] = []
        for student in self.students:
            for text in {plain_id(student.id), plain_id(student.email)} - {""}:
                self._by_text[text].append(student)
            self._by_name[plain_id(student.name)].append(student)
            if (number := as_number(student.id)) is not None:
                self._by_number[number].append(student)
                self._long += [(number, student)] * (number >= 10**10)

    def exactly(self, text: str) -> list[Student]:
        """By ID or email, in any letter case."""
        return self._by_text.get(plain_id(text), [])

    def named(self, name: str) -> list[Student]:
        return self._by_name.get(plain_id(name), []) if name else []

    def before_a_spreadsheet(self, text: str) -> list[Student]:
        """Those whose ID a spreadsheet would show so: 007 as 7, or 21E034 as 2.1E+35."""
        number = as_number(text)
        if number is None:
            return []
        is_shortened = "e+" in text.lower()
        if (text.isdigit() and text != str(number)) or not (
            is_shortened or number >= 10**_FIGURES_KEPT
        ):
            return self._by_number.get(number, []) * (not text.startswith("0"))
        figures = min(len(number.as_tuple().digits), _FIGURES_KEPT)
        unit = Decimal(10) ** (number.adjusted() + 1 - figures)
        # It is rounded when shown, and cut short when typed in.
        most = unit if figures == _FIGURES_KEPT else unit / 2
        return [student for own, student in self._long if -unit / 2 <= own - number <= most]


def as_number(text: str) -> Decimal | None:
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def was_shortened(text: str) -> bool:
    """As a spreadsheet shows a long ID: 2.1E+35."""
    return "e+" in text.lower() and bool(as_number(text))


def read_roster(path: Path) -> list[Student]:
    students: dict[str, tuple[int, Student]] = {}
    rows = dict(read_table_rows(path, _columns, "student, and any name and email"))
    for number, cells in zip(rows, tidy_identities(list(rows.values())), strict=True):
        own_id, name, email, login = (
            cells.get(role, "") for role in ("student", "name", "email", "login")
        )
        # Canvas heads its export with rows that are no one's, and ends it with a dummy.
        is_no_one = "login" in cells and (name in _CANVAS_DUMMIES or not (login or own_id))
        if is_no_one or SUMMARY_ROW.fullmatch(own_id):
            continue
        email = email or (login if "@" in login else "")
        # In Moodle, which splits names, an ID number is optional.
        may_use_email = "first" in rows[number] or "student" not in cells
        student = Student(own_id or login or (email if may_use_email else ""), name, email)
        if not student.id:
            raise BayesdrillError(f"{path}: row {number} has no student ID.")
        first, _ = students.setdefault(plain_id(student.id), (number, student))
        if first != number:
            raise BayesdrillError(f"{path}: {student.id} is in rows {first} and {number}.")
    if not students:
        raise BayesdrillError(f"{path} lists no students.")
    return [student for _, student in students.values()]


def _columns(titles: list[str]) -> dict[str, int]:
    """Of a roster, or of a class list or gradebook exported from Moodle or Canvas."""
    roles = {k: x for k, x in roles_of(titles).items() if k not in ("version", "code", "time")}
    places = {plain_title(title): k for k, title in enumerate(titles)}
    if "sisloginid" in places:
        roles.pop("roll", None)
        roles["login"] = places["sisloginid"]
        roles["student"] = places.get("sisuserid", roles["login"])
        if "student" in places:
            roles["name"] = places["student"]
    return roles if roles.keys() & {"student", "email"} else {}
