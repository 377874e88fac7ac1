"""The time that an exam would allow for the parts that a student has answered."""

from collections.abc import Sequence
from dataclasses import dataclass

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.scheme_names import GATE
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.papers.patterns import PATTERNS


@dataclass
class Timing:
    """Seconds taken, and seconds allowed at one exam's pace."""

    exam: str
    taken: float = 0
    allowed: float = 0

    def add(self, part: KeyPart, seconds: float) -> None:
        """The part counts as one of that exam's items."""
        marks = SCHEMES[self.exam].marks_for(part.marks)
        self.taken += seconds
        self.allowed += 60 * PATTERNS[self.exam].minutes_a_mark * float(marks)


def pacing_exam(seen_in: Sequence[str]) -> str:
    """The first of these exams whose pace is known, or else GATE."""
    return next((exam for exam in seen_in if exam in PATTERNS), GATE)
