"""One typed answer against one part of the key."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from bayesdrill.marking.key import KeyPart, in_range, key_number
from bayesdrill.marking.letters import read_letters
from bayesdrill.marking.schemes import Scheme
from bayesdrill.notation.decimals import approximate, last_place, rounded, terminating, trimmed
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.numbers import read_number
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tokens import NotationError, normalise

MAX_ANSWER_LENGTH = 500

Verdict = Literal["right", "partial", "wrong", "blank", "unclear"]


@dataclass(frozen=True)
class Mark:
    """`marks` is None while the part awaits the instructor."""

    part: KeyPart
    typed: str
    verdict: Verdict
    marks: Fraction | None
    read_as: str = ""
    slips: tuple[str, ...] = ()
    """The named mistakes, in Markdown."""
    note: str = ""
    readings: tuple[Fraction, ...] = ()


def mark_part(
    part: KeyPart, typed: str, scheme: Scheme, earlier: Mapping[str, Mark] | None = None
) -> Mark:
    """`earlier` holds the same student's marks so far, by label, for follow-through."""
    if len(typed) > MAX_ANSWER_LENGTH:
        note = f"It is longer than {MAX_ANSWER_LENGTH} characters."
        return Mark(part, typed, "unclear", None, note=note)
    if not normalise(typed).strip().strip("-"):
        if part.kind == "written":
            return Mark(part, typed, "blank", None, note="It awaits the instructor's mark.")
        return Mark(part, typed, "blank", Fraction(0))
    try:
        match part.kind:
            case "number":
                return _mark_number(part, typed, (earlier or {}) if scheme.follow_through else {})
            case "choice":
                return _mark_choice(part, typed, scheme)
            case "multi":
                return _mark_multi(part, typed)
            case "written":
                return _mark_written(part, typed)
            case _:
                return _mark_by_text(part, typed)
    except NotationError as error:
        return Mark(part, typed, "unclear", None, note=error.reason)


def _mark_number(part: KeyPart, typed: str, earlier: Mapping[str, Mark]) -> Mark:
    try:
        readings = read_number(typed)
    except NotationError as error:
        raise NotationError(f"Not read as one number. {error.reason}") from None

    def shown(*values: Fraction) -> str:
        places = max(4, part.places + 1)
        return " or ".join(terminating(x, 15) or approximate(x, places) for x in values)

    full = Fraction(part.marks)
    for value in readings:
        if in_range(value, part):
            return Mark(part, typed, "right", full, shown(value), readings=(value,))
    for value in readings:
        if sources := _followed_from(part, value, earlier):
            note = f"Follow-through: right working from the answer to {' and '.join(sources)}."
            return Mark(part, typed, "right", full, shown(value), note=note, readings=(value,))
    slips = tuple(slip.why for slip in part.slips if any(in_range(x, slip) for x in readings))
    coarser = {rounded(key_number(part.answer), places) for places in range(part.places)} - {0}
    too_coarse = not slips and not coarser.isdisjoint(readings)
    note = f"It agrees with the key, but not to {part.places} places." if too_coarse else ""
    return Mark(part, typed, "wrong", Fraction(0), shown(*readings), slips, note, readings)


def _followed_from(part: KeyPart, value: Fraction, earlier: Mapping[str, Mark]) -> list[str]:
    """The labels of the student's own answers from which this value rightly follows, if it does."""
    rule = part.follow_through
    if rule is None or not earlier:
        return []
    values = {name: key_number(text) for name, text in rule.constants.items()}
    off_key = []
    for name, label in rule.parts.items():
        source = earlier[label]
        correct = key_number(source.part.answer)
        values[name] = min(source.readings, key=lambda x: abs(x - correct), default=correct)
        if values[name] != correct:
            off_key.append(name)
    # A row of zeros, or one number copied down, fits many formulas and shows no working.
    if value == 0 or any(values[name] in (0, value) for name in off_key):
        return []
    try:
        expected = evaluate(parse_expression(rule.formula), values)
    except NotationError:
        return []
    follows = abs(value - rounded(expected, part.places)) <= last_place(part.places)
    return [rule.parts[name] for name in off_key] if follows else []


def _mark_choice(part: KeyPart, typed: str, scheme: Scheme) -> Mark:
    letters = read_letters(typed, part.option_count)
    read_as = ";".join(letters)
    if letters == read_letters(part.answer, part.option_count):
        return Mark(part, typed, "right", Fraction(part.marks), read_as)
    penalty = -scheme.choice_penalty * Fraction(part.marks)
    if len(letters) == 1:
        slips = tuple(slip.why for slip in part.slips if slip.answer == read_as)
        return Mark(part, typed, "wrong", penalty, read_as, slips)
    note = "More than one option is marked."
    if scheme.two_options_are_wrong:
        return Mark(part, typed, "wrong", penalty, read_as, note=note)
    return Mark(part, typed, "unclear", None, read_as, note=note)


def _mark_multi(part: KeyPart, typed: str) -> Mark:
    letters = read_letters(typed, part.option_count)
    misjudged = set(letters) ^ set(read_letters(part.answer, part.option_count))
    if not misjudged:
        return Mark(part, typed, "right", Fraction(part.marks), ";".join(letters))
    slips = tuple(slip.why for slip in part.slips if slip.answer in misjudged)
    return Mark(part, typed, "wrong", Fraction(0), ";".join(letters), slips)


def _mark_written(part: KeyPart, typed: str) -> Mark:
    full = Fraction(part.marks)
    # 3/5 may mean three marks out of five, so a share is never taken as the mark.
    possible = [] if set(typed) & set("/%") else [x for x in read_number(typed) if 0 <= x <= full]
    if len(possible) != 1:
        raise NotationError(f"Expected the instructor's mark, a decimal from 0 to {part.marks}.")
    marks = possible[0]
    verdict: Verdict = "right" if marks == full else "partial" if marks else "wrong"
    return Mark(part, typed, verdict, marks, trimmed(marks, 4))


def _mark_by_text(part: KeyPart, typed: str) -> Mark:
    if "".join(normalise(typed).split()) != "".join(normalise(part.answer).split()):
        raise NotationError(f"A {part.kind} not written as in the key needs the instructor.")
    return Mark(part, typed, "right", Fraction(part.marks), part.answer)
