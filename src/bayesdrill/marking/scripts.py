"""One student's answers against one paper."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from bayesdrill.marking.key import KeyPaper
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.schemes import Scheme
from bayesdrill.marking.students import Student
from bayesdrill.marking.verdicts import mark_part

_UNREAD = "The sheet has no column with this label."


@dataclass(frozen=True)
class Script:
    student: Student
    paper: KeyPaper
    marks: tuple[Mark, ...]
    doubt: str = ""
    """Why it is not certain whose script this is, or which key applies."""

    @property
    def is_provisional(self) -> bool:
        return bool(self.doubt or self.pending)

    @cached_property
    def total(self) -> Fraction:
        return sum((mark.marks for mark in self.marks if mark.marks), Fraction(0))

    @cached_property
    def out_of(self) -> Fraction:
        return Fraction(sum(mark.part.marks for mark in self.marks if not mark.is_dropped))

    @cached_property
    def lost(self) -> Fraction:
        """To negative marking."""
        wrong = (mark.marks for mark in self.marks if mark.verdict == "wrong" and mark.marks)
        return -sum(wrong, Fraction(0))

    @cached_property
    def pending(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.marks is None]

    def with_marks(self, by_place: Mapping[int, Mark]) -> "Script":
        if not by_place:
            return self
        return replace(self, marks=tuple(by_place.get(k, x) for k, x in enumerate(self.marks)))


def held_back(mark: Mark, note: str) -> Mark:
    """The same answer, awaiting the instructor."""
    return replace(mark, verdict="unclear", marks=None, slips=(), note=note)


class Marker:
    """A class gives the same few answers again and again, so each is marked once."""

    def __init__(self, scheme: Scheme, unread: Collection[str] = ()) -> None:
        self._scheme, self._unread = scheme, unread
        self._seen: dict[tuple[int, str], Mark] = {}

    def script(self, student: Student, paper: KeyPaper, answers: Mapping[str, str]) -> Script:
        marks: dict[str, Mark] = {}
        for part in paper.parts:
            typed = answers.get(part.label, "")
            if part.label in self._unread and not part.marks_to_all:
                mark = Mark(part, "", "unclear", None, note=_UNREAD)
            elif paper.student or part.follow_through:
                mark = mark_part(part, typed, self._scheme, marks)
            elif (known := self._seen.get((id(part), typed))) is None:
                mark = self._seen[id(part), typed] = mark_part(part, typed, self._scheme)
            else:
                mark = known
            marks[part.label] = mark
        return Script(student, paper, tuple(marks.values()))
