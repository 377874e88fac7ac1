"""The one rule by which the readings of any kind of answer get a verdict."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from bayesdrill.marking.key import KeyPart, KeySlip
from bayesdrill.marking.kinds.follow_through import Inputs
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.schemes import Scheme
from bayesdrill.notation.readings import Reader
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Node

T = TypeVar("T")

Diagnosis = tuple[tuple[KeySlip, ...], str]
"""The slips that give a wrong answer, and a note on it."""


@dataclass
class Judge(Reader[T]):
    """Reads one kind of answer, and compares a reading with one part's key."""

    part: KeyPart
    scheme: Scheme
    inputs: Inputs | None

    @abstractmethod
    def accepts(self, value: T) -> bool: ...

    @abstractmethod
    def shown(self, value: T) -> str: ...

    @abstractmethod
    def diagnose(self, values: Sequence[T]) -> Diagnosis:
        """Why they are wrong. Raises NotationError if the instructor must decide that."""

    def follows(self, value: T, inputs: Inputs) -> bool:
        """Whether it is rightly worked from the student's own earlier answers."""
        return False

    def numbers(self, values: Sequence[T]) -> Mapping[str, tuple[Fraction | Node, ...]]:
        """What a later part may follow from."""
        return {}

    def mark(self, typed: str) -> Mark:
        """Right if a certain reading is right, unclear if only a possible one is, or else wrong."""
        part, inputs, readings = self.part, self.inputs, self.readings(typed)
        certain = [x.value for x in readings if not x.doubt]
        for value in certain:
            if self.accepts(value):
                return self._right(typed, value, "")
        for value in certain:
            if inputs and self.follows(value, inputs):
                return self._right(typed, value, inputs.note)
        usual = certain or [readings[0].value]
        read_as = " or ".join(dict.fromkeys(map(self.shown, usual)))
        for value, doubt in readings:
            if doubt and (self.accepts(value) or (inputs and self.follows(value, inputs))):
                return Mark(part, typed, "unclear", None, read_as, (), doubt, self.numbers([value]))
        try:
            slips, note = self.diagnose(usual)
        except NotationError as error:
            return Mark(part, typed, "unclear", None, read_as, note=error.reason)
        penalty = self.scheme.penalty(part.kind, part.full)
        return Mark(part, typed, "wrong", penalty, read_as, slips, note, self.numbers(usual))

    def _right(self, typed: str, value: T, note: str) -> Mark:
        read_as, numbers = self.shown(value), self.numbers([value])
        return Mark(self.part, typed, "right", self.part.full, read_as, (), note, numbers)
