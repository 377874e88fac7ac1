"""Every student's answers against their own paper."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.key import Key, KeyPaper, plain_id
from bayesdrill.marking.responses import Response
from bayesdrill.marking.schemes import Scheme, find_scheme
from bayesdrill.marking.verdicts import Mark, mark_part


@dataclass(frozen=True)
class Script:
    """One student's marked answers."""

    student: str
    marks: tuple[Mark, ...]

    @cached_property
    def total(self) -> Fraction:
        return sum((mark.marks for mark in self.marks if mark.marks), Fraction(0))

    @property
    def out_of(self) -> Fraction:
        return Fraction(sum(mark.part.marks for mark in self.marks))

    @property
    def provisional(self) -> bool:
        return any(mark.marks is None for mark in self.marks)


def mark_scripts(key: Key, responses: Iterable[Response]) -> list[Script]:
    scheme = find_scheme(key.scheme)
    personal = {plain_id(paper.student): paper for paper in key.papers if paper.student}
    shared = {plain_id(paper.version or ""): paper for paper in key.papers if not paper.student}
    scripts = []
    for response in responses:
        paper = personal.get(plain_id(response.student)) or shared.get(
            plain_id(response.version) if any(shared) else ""
        )
        if paper is None:
            holder = f"student {response.student!r}"
            if any(shared):
                holder += f" with version {response.version!r}"
            raise BayesdrillError(f"Row {response.row}: the key has no paper for {holder}.")
        scripts.append(_mark_script(paper, response, scheme))
    return scripts


def _mark_script(paper: KeyPaper, response: Response, scheme: Scheme) -> Script:
    marks: dict[str, Mark] = {}
    for part in paper.parts:
        marks[part.label] = mark_part(part, response.answers.get(part.label, ""), scheme, marks)
    return Script(response.student, tuple(marks.values()))
