"""What one answer earned, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from bayesdrill.marking.key import KeyPart, KeySlip
from bayesdrill.notation.tree import Node

Verdict = Literal["right", "partial", "wrong", "blank", "unclear"]
# The opening of the note on a right value that is given to too few places.
AGREES = "It agrees with the key"
# What a key says of a wrong option that is there only to make up the number.
FILLER = "No usual slip gives that, so check each step of the arithmetic."


@dataclass(frozen=True, slots=True)
class Mark:
    """`marks` is None while the part awaits the instructor."""

    part: KeyPart
    typed: str
    verdict: Verdict
    marks: Fraction | None
    read_as: str = ""
    slips: tuple[KeySlip, ...] = ()
    note: str = ""
    readings: Mapping[str, tuple[Fraction | Node, ...]] = field(default_factory=dict)
    """For follow-through: a number or formula under "", and a distribution by parameter."""
    is_dropped: bool = False
    """Left out of the student's total and of its maximum."""

    @property
    def out_of(self) -> Fraction:
        return Fraction(0 if self.is_dropped else self.part.marks)


def verdict_for(marks: Fraction, part: KeyPart) -> Verdict:
    return "right" if marks == part.marks else "partial" if marks > 0 else "wrong"
