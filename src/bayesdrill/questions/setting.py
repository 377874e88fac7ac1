"""An author's parts, set in the form that a marking scheme allows."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from string import ascii_uppercase

from msgspec.structs import replace

from bayesdrill.checks import Check
from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.key import KeyPart, KeySlip
from bayesdrill.marking.schemes import Scheme
from bayesdrill.questions.authoring import (
    Choice,
    Count,
    Multi,
    Number,
    Part,
    QuestionError,
    Statement,
)
from bayesdrill.questions.draw import Draw, UnsuitableNumbersError
from bayesdrill.questions.number_keys import DISTRACTORS, NumberKey, number_key
from bayesdrill.questions.placeholders import Values
from bayesdrill.solver.distributions import NamedDistribution

_STATEMENTS = 4
_CODES = {
    (True, False): "1 only",
    (False, True): "2 only",
    (True, True): "Both 1 and 2",
    (False, False): "Neither 1 nor 2",
}


class UnfitForSchemeError(BayesdrillError):
    """The question is sound, but this scheme cannot carry it."""


@dataclass(frozen=True)
class _Option:
    text: str
    slip: str | None
    """None for the right option."""


class PartSetter:
    """Sets one question's parts in order, since a later one may follow from an earlier one."""

    def __init__(self, question_id: str, values: Values, scheme: Scheme, draw: Draw) -> None:
        self._id, self._values, self._scheme, self._draw = question_id, values, scheme, draw
        self._numbers: list[NumberKey] = []

    def set(self, part: Part, label: str) -> KeyPart:
        marks = self._scheme.marks_for(Decimal(str(part.marks)))
        # Its kind and answer are filled in below.
        blank = KeyPart(
            label, "written", marks, question=self._id, prompt=self._values.ask(part.prompt)
        )
        if isinstance(part, Multi):
            blank = replace(blank, check=Check("stated"))
            return (self._coded if self._scheme.choices_only else self._multi)(part, blank)
        if isinstance(part, Choice):
            return self._choice(part, blank)
        return self._number(part, blank)

    def _number(self, part: Count, blank: KeyPart) -> KeyPart:
        key = number_key(part, blank.label, self._values, self._numbers)
        self._numbers.append(key)
        exact = key.band.value == part.answer.as_fraction()
        result = ("= " if exact else r"\approx ") + key.band.text
        working = self._values.explain(part.working, answer=result)
        blank = replace(blank, check=part.answer.check, solution=working)
        places = key.band.places
        unit = f"{places} decimal place{'s' * (places > 1)}" if places else "the nearest integer"
        if self._scheme.choices_only:
            wrong = [_Option(f"${slip.answer}$", slip.why) for slip in key.distractors]
            note = f" *(Options are rounded to {unit}.)*" * isinstance(part, Number)
            blank = replace(blank, prompt=blank.prompt + note)
            return self._among(_Option(f"${key.band.text}$", None), wrong, blank)
        note = f"Round to {unit}." if isinstance(part, Number) else "Answer as an integer."
        return replace(
            blank,
            kind="number",
            prompt=f"{blank.prompt} *({note})*",
            answer=key.band.text,
            range=key.band.range,
            slips=key.slips,
            follow_through=key.follow_through,
        )

    def _choice(self, part: Choice, blank: KeyPart) -> KeyPart:
        right = _Option(self._option_text(part.answer), None)
        wrong = [
            _Option(self._option_text(slip.value), self._values.explain(slip.why))
            for slip in part.slips
        ]
        if not wrong:
            raise QuestionError("A Choice needs slips, which are its wrong options.")
        if len({option.text for option in [right, *wrong]}) <= len(wrong):
            raise UnsuitableNumbersError("two options are the same")
        derived = part.answer.check if isinstance(part.answer, NamedDistribution) else None
        working = self._values.explain(part.working)
        blank = replace(blank, check=derived or Check("stated"), solution=working)
        return self._among(right, wrong, blank)

    def _option_text(self, value: object) -> str:
        if isinstance(value, NamedDistribution):
            return f"${value.latex}$"
        if not isinstance(value, str):
            raise QuestionError("A Choice's options must be text or distributions.")
        return self._values.ask(value)

    def _among(self, right: _Option, wrong: Sequence[_Option], blank: KeyPart) -> KeyPart:
        if self._scheme.choices_only and len(wrong) < DISTRACTORS:
            raise UnfitForSchemeError(
                f"{self._id} cannot be set under {self._scheme.name}: "
                f"a choice of four needs {DISTRACTORS} slips in every part."
            )
        chosen = self._draw.shuffle(wrong)[:DISTRACTORS]
        return _single_choice(self._draw.shuffle([right, *chosen]), blank)

    def _multi(self, part: Multi, blank: KeyPart) -> KeyPart:
        chosen = self._statements(part, _STATEMENTS)
        while not any(statement.true for statement in chosen):
            chosen = self._statements(part, _STATEMENTS)
        lettered = dict(zip(ascii_uppercase, chosen, strict=False))
        return replace(
            blank,
            kind="multi",
            prompt=f"{blank.prompt} *(Select all that apply.)*",
            answer=";".join(letter for letter, statement in lettered.items() if statement.true),
            options=tuple(statement.text for statement in chosen),
            slips=tuple(KeySlip(name, _verdict(name, each)) for name, each in lettered.items()),
            solution="\n\n".join(_verdict(name, each) for name, each in lettered.items()),
        )

    def _coded(self, part: Multi, blank: KeyPart) -> KeyPart:
        numbered = dict(zip("12", self._statements(part, 2), strict=True))
        options = []
        for claims, text in _CODES.items():
            misjudged = [
                _verdict(f"Statement {number}", statement)
                for (number, statement), claim in zip(numbered.items(), claims, strict=True)
                if claim != statement.true
            ]
            options.append(_Option(text, " ".join(misjudged) or None))
        listed = "\n".join(f"{number}. {each.text}" for number, each in numbered.items())
        working = "\n\n".join(_verdict(f"Statement {n}", each) for n, each in numbered.items())
        blank = replace(blank, prompt=f"{blank.prompt}\n\n{listed}", solution=working)
        return _single_choice(options, blank)

    def _statements(self, part: Multi, count: int) -> list[Statement]:
        if len(part.pool) < _STATEMENTS or not any(statement.true for statement in part.pool):
            raise QuestionError(
                f"A Multi needs {_STATEMENTS} statements, one or more of them true."
            )
        return [
            Statement(self._values.ask(each.text), each.true, self._values.explain(each.why))
            for each in self._draw.sample(part.pool, count)
        ]


def _single_choice(options: Sequence[_Option], blank: KeyPart) -> KeyPart:
    lettered = dict(zip(ascii_uppercase, options, strict=False))
    (answer,) = (letter for letter, option in lettered.items() if option.slip is None)
    return replace(
        blank,
        kind="choice",
        answer=answer,
        options=tuple(option.text for option in options),
        slips=tuple(KeySlip(letter, each.slip) for letter, each in lettered.items() if each.slip),
    )


def _verdict(name: str, statement: Statement) -> str:
    return f"**{name} is {'true' if statement.true else 'false'}.** {statement.why}"
