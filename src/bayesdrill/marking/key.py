"""What a key holds. It is complete: a paper marks the same under any later version."""

from collections import Counter
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Literal

import msgspec

from bayesdrill.checks import Check
from bayesdrill.marking.letters import read_letters
from bayesdrill.notation.numbers import read_number
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tokens import NotationError

FORMAT = 1

Kind = Literal["number", "choice", "multi", "distribution", "formula", "kernel", "written"]
Range = tuple[str, str]


class _Record(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A misspelt field is an error, since ignoring it could change marks."""


class KeySlip(_Record, frozen=True):
    """A wrong answer and the mistake behind it. In a multi-select: one option, misjudged."""

    answer: str
    why: str
    range: Range | None = None


class FollowThrough(_Record, frozen=True):
    """A part's answer as a formula of earlier parts (name to label) and constants."""

    formula: str
    parts: dict[str, str]
    constants: dict[str, str] = {}


class KeyPart(_Record, frozen=True):
    label: str
    kind: Kind
    marks: Decimal
    answer: str = ""
    range: Range | None = None
    symbols: tuple[str, ...] = ()
    variable: str = ""
    domains: dict[str, tuple[float | None, float | None]] = {}
    question: str = ""
    prompt: str = ""
    options: tuple[str, ...] = ()
    check: Check | None = None
    slips: tuple[KeySlip, ...] = ()
    follow_through: FollowThrough | None = None
    solution: str = ""

    def __post_init__(self) -> None:
        try:
            self._validate()
        except NotationError as error:
            raise ValueError(f"{self.label}: {error.reason}") from None

    @property
    def option_count(self) -> int:
        """A key typed by hand lists no options: it gets A to E, or A to H if its answer needs."""
        return len(self.options) or (8 if set(self.answer.upper()) & set("FGH") else 5)

    @property
    def places(self) -> int:
        """The decimal places of a number's answer, counting any exponent."""
        try:
            return max(0, -int(Decimal(self.answer).as_tuple().exponent))
        except ArithmeticError:
            return 0

    def _validate(self) -> None:
        if not self.label.strip():
            raise NotationError("A part needs a label.")
        if not (self.marks.is_finite() and 0 < self.marks <= 1000):
            raise NotationError("Its marks must be above 0 and at most 1000.")
        if self.kind != "written" and not self.answer.strip():
            raise NotationError('It needs an "answer".')
        if self.kind in ("choice", "multi"):
            letters = read_letters(self.answer, self.option_count)
            if self.kind == "choice" and len(letters) > 1:
                raise NotationError('A "choice" has one right option. Use "multi" for several.')
        if self.kind == "number":
            if self.range is None and key_number(self.answer).denominator != 1:
                raise NotationError('It needs a "range", such as ["0.666", "0.668"].')
            answers: list[KeyPart | KeySlip] = [self, *self.slips]
            for answer in answers:
                if not in_range(key_number(answer.answer), answer):
                    raise NotationError(f"The answer {answer.answer} is outside its own range.")
        if self.follow_through:
            parse_expression(self.follow_through.formula)


class KeyQuestion(_Record, frozen=True):
    """What the parts of one question share."""

    label: str
    id: str
    stem: str
    values: dict[str, str] = {}
    solution: str = ""


class KeyPaper(_Record, frozen=True):
    parts: tuple[KeyPart, ...]
    student: str | None = None
    version: str | None = None
    code: str = ""
    questions: tuple[KeyQuestion, ...] = ()

    def __post_init__(self) -> None:
        if not self.parts:
            raise ValueError("A paper needs at least one part")
        labels: set[str] = set()
        numbers: set[str] = set()
        for part in self.parts:
            if plain_label(part.label) in labels:
                raise ValueError(f"The label {part.label} is used twice")
            if part.follow_through and not numbers >= set(part.follow_through.parts.values()):
                raise ValueError(f"{part.label} can follow only from earlier number parts")
            labels.add(plain_label(part.label))
            if part.kind == "number":
                numbers.add(part.label)


class Key(_Record, frozen=True):
    format: int
    scheme: str
    papers: tuple[KeyPaper, ...]
    title: str = ""
    seed: str = ""

    def __post_init__(self) -> None:
        if not self.papers:
            raise ValueError("A key needs at least one paper")
        holders = Counter(
            (plain_id(paper.student or ""), "" if paper.student else plain_id(paper.version or ""))
            for paper in self.papers
        )
        if max(holders.values()) > 1:
            raise ValueError('Each paper needs its own "student" or "version"')

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(part.label for paper in self.papers for part in paper.parts))


def plain_id(text: str) -> str:
    return " ".join(text.split()).casefold()


def plain_label(text: str) -> str:
    """One form for `Q3a`, `q3 (a)`, `Question 3a` and `3a`."""
    label = "".join(letter for letter in text.casefold() if letter not in " \xa0()_")
    return label.removeprefix("question").removeprefix("q").strip(".") or label


@lru_cache(maxsize=65536)
def key_number(text: str) -> Fraction:
    """A number in a key, which must have exactly one reading."""
    readings = read_number(text)
    if len(readings) > 1:
        raise NotationError(f"{text} can be read in two ways. Write it without a comma.")
    return readings[0]


def in_range(value: Fraction, answer: KeyPart | KeySlip) -> bool:
    """The range is closed. Without one, the answer is exact."""
    low, high = answer.range or (answer.answer, answer.answer)
    return key_number(low) <= value <= key_number(high)
