"""A typed number, and an instructor's mark for written work."""

import re
from datetime import date, timedelta
from fractions import Fraction

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.kinds.follow_through import Inputs
from bayesdrill.marking.marks import Mark, verdict_for
from bayesdrill.marking.ranges import in_range, key_number
from bayesdrill.marking.schemes import Scheme
from bayesdrill.notation.decimals import approximate, last_place, rounded, terminating, trimmed
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.numbers import DATE_MESSAGE, read_number
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tokens import NotationError

_IN_BRACKETS = re.compile(r"\s*\([\d.,]+\)\s*")
_WITH_UNIT = re.compile(r"(.*\d) ?([A-Za-z][A-Za-z/ ]*?)\.?\s*")
# How spreadsheets store the dates from 2020 to 2060.
_DAY_NUMBERS, _DAY_ZERO = range(43831, 58441), date(1899, 12, 30)


def mark_number(part: KeyPart, typed: str, scheme: Scheme, inputs: Inputs | None) -> Mark:
    text = _without_unit(typed, part.prompt)
    try:
        readings = _last_side(text) if "=" in text[1:] or "≈" in text[1:] else read_number(text)
    except NotationError as error:
        raise NotationError(f"Not read as one number. {error.reason}") from None

    def shown(*values: Fraction) -> str:
        return " or ".join(
            terminating(x, 15) or approximate(x, max(4, part.places + 1)) for x in values
        )

    for value in readings:
        if _is_accepted(value, part):
            return Mark(part, typed, "right", part.full, shown(value), readings={"": (value,)})
    for value in readings:
        if inputs and _follows(value, part, inputs):
            return Mark(
                part, typed, "right", part.full, shown(value), (), inputs.note, {"": (value,)}
            )
    if _was_a_right_fraction(readings[0], part):
        raise NotationError(DATE_MESSAGE)
    if _IN_BRACKETS.fullmatch(typed) and _is_accepted(-readings[0], part):
        raise NotationError("A spreadsheet may have shown its minus sign as brackets.")
    slips = tuple(slip for slip in part.slips if any(in_range(x, slip) for x in readings))
    too_coarse = not slips and any(_is_rounded_key(x, part) for x in readings)
    note = f"It agrees with the key, but not to {part.places} places." if too_coarse else ""
    penalty = scheme.penalty("number", part.full)
    return Mark(part, typed, "wrong", penalty, shown(*readings), slips, note, {"": readings})


def mark_written(part: KeyPart, typed: str) -> Mark:
    # 3/5 may mean three marks out of five, so a share is never taken as the mark.
    readings = () if set(typed) & set("/%") else read_number(typed)
    possible = [x for x in readings if 0 <= x <= part.full]
    if len(possible) != 1:
        raise NotationError(f"Expected the instructor's mark, a decimal from 0 to {part.marks}.")
    return Mark(part, typed, verdict_for(possible[0], part), possible[0], trimmed(possible[0], 4))


def _without_unit(typed: str, prompt: str) -> str:
    """Only the unit that the prompt asks for. Any other might change the number's meaning."""
    found = _WITH_UNIT.fullmatch(typed)
    is_asked = found and re.search(rf"\bin {re.escape(found[2])}s?[.,?]", " ".join(prompt.split()))
    return found[1] if found and is_asked else typed


def _last_side(typed: str) -> tuple[Fraction, ...]:
    """Of `mean = 9/14 = 0.643`. Sides that are numbers must agree, to the last one's rounding."""
    *earlier, last = re.split("[=≈]", typed)
    readings = read_number(last)
    slack = last_place(len(re.sub(r"\D", "", re.split("[.,]", last + ".")[1]))) / (
        100 if "%" in last else 1
    )
    for index, side in enumerate(earlier):
        try:
            values = read_number(side)
        except NotationError:
            # Only the first side may be a name, and it holds no other answer.
            if index or re.search(r"(?<![\w(.])\d", re.sub(r"\(.*\)", "", side)):
                raise
            continue
        if not any(abs(value - x) <= min(slack, abs(x) / 20) for value in values for x in readings):
            raise NotationError("Its two sides are not equal.")
    return readings


def _is_accepted(value: Fraction, part: KeyPart) -> bool:
    return in_range(value, part) or any(in_range(value, other) for other in part.also)


def _follows(value: Fraction, part: KeyPart, inputs: Inputs) -> bool:
    # One number copied down the page fits many formulas and shows no working.
    if value == 0 or value in inputs.own:
        return False
    try:
        expected = evaluate(parse_expression(inputs.formula), inputs.values)
    except NotationError:
        return False
    return abs(value - rounded(expected, part.places)) <= last_place(part.places)


def _is_rounded_key(value: Fraction, part: KeyPart) -> bool:
    text = terminating(value, part.places - 1) if value and part.places else None
    if text is None:
        return False
    return rounded(key_number(part.answer), len(text.partition(".")[2])) == value


def _was_a_right_fraction(value: Fraction, part: KeyPart) -> bool:
    """1/3 becomes a date, which shows as a day's number if the cell's format is then changed."""
    if value.denominator != 1 or value.numerator not in _DAY_NUMBERS:
        return False
    day = _DAY_ZERO + timedelta(value.numerator)
    share = Fraction(day.day, day.month)
    return _is_accepted(share, part) or _is_accepted(1 / share, part)
