"""A row's answer: the options that it names, or a number or a range as a question file has it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from string import ascii_uppercase

from bayesdrill.importing.rows import Row, RowError
from bayesdrill.notation.decimals import exact_text
from bayesdrill.notation.numbers import read_number, refuse_dates
from bayesdrill.notation.tokens import NotationError, normalise

_WRAPPING = re.compile(r"^(?:ans(?:wer)?\b\W*)?(?:(?:options?|choices?)\b\W*)?|\W*only$", re.I)
_BETWEEN_LETTERS = re.compile(r"(?:[\s,;&+/|.()\[\]]|\band\b|\boptions?\b|\bboth\b)+", re.I)
_LETTER_AND_TEXT = re.compile(r"\(?([A-Ha-h])(?:[.):]| [-–]| (?=\())\s*(.+)", re.DOTALL)
_NUMBER = r"[-+]?(?:\d[\d,]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?: ?%)?"
_RANGE = re.compile(
    rf"(?:between |from )?({_NUMBER}) ?(?:to|and|-|\.\.) ?({_NUMBER})"
    rf"|[\[(]({_NUMBER})(?:, |; ?|,(?=-?\d+\.))({_NUMBER})[\])]",
    re.IGNORECASE,
)
_TOLERANCE = re.compile(rf"({_NUMBER}) ?(?:±|\+/?-) ?({_NUMBER})")
_COUNTS = ("one", "two", "three", "four", "five", "six")
_PLACES_ASKED = re.compile(
    rf"\b([1-6]|{'|'.join(_COUNTS)})[ -](?:decimals?\b|places? of decimal|d\.?p\b)", re.IGNORECASE
)
_MOST_TYPED_FIGURES = 8


def right_options(row: Row) -> set[int]:
    """Their places, counted from 0."""
    by_text = _by_text(row.answer, row.options)
    by_label = _by_label(row)
    if by_label and max(by_label) >= len(row.options):
        if not by_text:
            last = ascii_uppercase[len(row.options) - 1]
            raise RowError(f"The answer is {row.answer!r}, but the options end at {last}.")
        return by_text
    if by_text and len(by_label) == 1 and by_label != by_text and not row.answer.isupper():
        first, second = (ascii_uppercase[min(x)] for x in (by_label, by_text))
        raise RowError(
            f"The answer {row.answer!r} may mean option {first}, or option {second}, which has "
            "that text. Write the option's letter as a capital."
        )
    # "A and C" names the option that says so, if there is one.
    if found := by_label if len(by_label) == 1 else by_text or by_label:
        return found
    pieces = [_by_text(piece, row.options) for piece in re.split(r"[;\n]", row.answer)]
    if all(pieces):
        return set.union(*pieces)
    raise RowError(
        f"The answer {row.answer[:40]!r} is not one of the options. Give its letter, or several "
        "such as A;C."
    )


def _by_label(row: Row) -> set[int]:
    text = _WRAPPING.sub("", row.answer)
    labels = [x for x in _BETWEEN_LETTERS.split(text) if x]
    if len(labels) == 1 and re.fullmatch("(?=..)A?B?C?D?E?", labels[0]):
        labels = list(labels[0])
    if labels and all(re.fullmatch("[A-Ha-h]", x) for x in labels):
        return {ascii_uppercase.index(x.upper()) for x in labels}
    if row.has_numbered_options and re.fullmatch(r"\(?[1-8]\)?(?:(?:[,;& ]|and)+[1-8])*", text):
        return {int(x) - 1 for x in labels}
    if found := _LETTER_AND_TEXT.fullmatch(text):
        place = {ascii_uppercase.index(found[1].upper())}
        if place in (_by_text(x, row.options) for x in (found[2], found[2][1:-1])):
            return place
    return set()


def _by_text(answer: str, options: tuple[str, ...]) -> set[int]:
    """The one option with this text: exactly, or else but for case, or else as a number."""
    for form in (str.strip, _loosely, _as_value):
        found = {k for k, option in enumerate(options) if form(option) == form(answer)}
        if len(found) == 1:
            return found
    return set()


def _loosely(text: str) -> str:
    return re.sub(r"[\s$]|\.$", "", text.strip().casefold())


def _as_value(text: str) -> object:
    with suppress(NotationError):
        if re.fullmatch(_NUMBER, text := text.strip("$ ")):
            return read_number(text)
    return text


def number_lines(row: Row) -> Iterator[str]:
    """The `Answer` line, and any `Decimals` line."""
    text = " ".join(normalise(row.answer.replace("±", "+/-")).split()).strip("'=≈$ ")
    text = re.sub(r"^\\\((.*)\\\)$|(?<=\d)\.$", r"\1", text)
    asked = _PLACES_ASKED.search(row.question)
    places = 0 if not asked else int(asked[1]) if asked[1].isdigit() else _count(asked[1])
    try:
        refuse_dates(text)
        if ends := _range(text, row):
            low, high = (_padded(end, places) for end in sorted(ends))
            yield f"Answer: {low} to {high}"
        elif not re.fullmatch(_NUMBER, text):
            yield f"Answer: {_fraction(text)}"
            yield f"Decimals: {places or 3}"
        elif (
            len((value := _decimal(text, row)).as_tuple().digits) > _MOST_TYPED_FIGURES
            and value % 1
        ):
            # It is the result of a formula, and nobody meant students to give every figure.
            yield f"Answer: {value:f}"
            yield f"Decimals: {places or 3}"
        else:
            yield f"Answer: {_padded(value, places)}"
            if 0 < places < len(f"{value:f}".partition(".")[2]):
                yield f"Decimals: {places}"
    except (NotationError, ArithmeticError) as error:
        is_date = "date" in str(error)
        raise RowError(
            f"The answer {row.answer[:40]!r} looks like a date. Format the cell as Text, and type "
            "it again."
            if is_date
            else f"It has no options, and its answer {row.answer[:40]!r} is neither a number nor a "
            "range such as 0.76 to 0.78."
        ) from None


def number_of_marks(row: Row) -> str:
    text = re.sub(r"\s*(marks?|points?)$", "", row.marks, flags=re.IGNORECASE)
    with suppress(NotationError):
        if 0 < (marks := read_number(text)[-1]) <= 1000:
            return exact_text(marks)
    raise RowError(f"The marks, {row.marks[:40]!r}, must be a number above 0 and at most 1000.")


def _range(text: str, row: Row) -> list[Decimal]:
    if found := _TOLERANCE.fullmatch(text):
        middle, margin = _decimal(found[1], row), _decimal(found[2], row)
        if "%" in found[2] and "%" not in found[1]:
            margin = (margin * middle).normalize()
        return [middle - margin, middle + margin]
    found = _RANGE.fullmatch(text)
    ends = [end for end in found.groups() if end] if found else []
    # In "45 to 50%", both ends are percentages.
    sign = "%" if text.rstrip(")]").endswith("%") else ""
    return [_decimal(end.rstrip("%") + sign, row) for end in ends]


def _decimal(text: str, row: Row) -> Decimal:
    """With the places that were typed."""
    digits = text.rstrip("% ")
    if text.endswith("%") and re.search(r"per ?cent|in %", row.question, re.IGNORECASE):
        raise RowError(
            f"The answer {text} may mean {digits} or a hundredth of that. Give the number that a "
            "student should write, without the % sign."
        )
    values = read_number(digits)
    if len(values) > 1 and row.has_decimal_commas:
        raise RowError(f"The comma in {text} may mark thousands or decimals. Write it without one.")
    grouped = digits.replace(",", "")
    value = Decimal(grouped if Fraction(grouped) == values[0] else digits.replace(",", "."))
    return value.scaleb(-2) if text.endswith("%") else value


def _fraction(text: str) -> str:
    value, *others = read_number(text)
    if others:
        raise NotationError("It has two readings.")
    return f"{value.numerator}/{value.denominator}"


def _padded(value: Decimal, places: int) -> str:
    """A spreadsheet drops the zeros at the end of 0.50, which the question may ask for."""
    return f"{value:.{max(places, len(f'{value:f}'.partition('.')[2]))}f}"


def _count(word: str) -> int:
    return _COUNTS.index(word.lower()) + 1
