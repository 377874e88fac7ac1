"""A number as a person types it: 0,643 or 9/14 or 64.3% or 1½ or 9.31 x 10^-10."""

import re
from fractions import Fraction

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tokens import NotationError, normalise

DATE_MESSAGE = "It looks like a date or time: a spreadsheet may have changed it."

_PLAIN = re.compile(r"(-?[0-9]{1,30})(?:\.([0-9]{0,30}))?")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# Most dates are also valid arithmetic, so they are caught before it is tried.
_DATE = re.compile(
    rf"\d+[-/. ]+{_MONTH}.*|{_MONTH}[-/. ]+\d+.*|.*\d:\d\d.*"
    r"|\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d|\d{4})",
    re.IGNORECASE,
)
_MIXED = re.compile(r"(?<![\d.,/^])(\d+) +(\d+)/(\d+)(?![\d.,/^])")
_SPACED = re.compile(
    r"(?<![\d.,])(?:\d{1,3}(?:[ ']\d{3})+|\d+)(?:[.,](?:\d{3} )*\d+)?(?![\d.,])",
)
_WITH_COMMA = re.compile(r"[\d.]*,[\d.,]*")
_COMMA_GROUPS = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?")
_DECIMAL_COMMA = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+),\d+")


def read_number(typed: str) -> tuple[Fraction, ...]:
    """Every value that the text can mean: `3,145` has two. Raises NotationError if none."""
    if plain := _PLAIN.fullmatch(typed):
        whole, decimals = plain.groups("")
        return (Fraction(int(whole + decimals), 10 ** len(decimals)),)
    text = " ".join(normalise(typed).split()).lstrip("'=≈ ")
    refuse_dates(text)
    scale = Fraction(1, 100) if text.endswith("%") else Fraction(1)
    text = re.sub(r"(?<=[\d)]) ?[xX] ?(?=[\d(])", "*", text.removesuffix("%"))
    text = _MIXED.sub(_mixed_fraction, text)
    text = _SPACED.sub(lambda number: re.sub("[ ']", "", number[0]), text)
    values = (scale * evaluate(parse_expression(reading)) for reading in _comma_readings(text))
    return tuple(dict.fromkeys(values))


def refuse_dates(text: str) -> None:
    if _DATE.fullmatch(text):
        raise NotationError(DATE_MESSAGE)


def _mixed_fraction(found: re.Match[str]) -> str:
    whole, top, bottom = found.groups()
    return f"({whole}+{top}/{bottom})" if int(top) < int(bottom) else found[0]


def _comma_readings(text: str) -> list[str]:
    numbers = _WITH_COMMA.findall(text)
    if not numbers or re.search(r"(min|max|binomial) ?\(", text, re.IGNORECASE):
        return [text]
    readings = []
    if all(map(_COMMA_GROUPS.fullmatch, numbers)):
        readings.append(text.replace(",", ""))
    if all(map(_DECIMAL_COMMA.fullmatch, numbers)):
        readings.append(_WITH_COMMA.sub(lambda n: n[0].replace(".", "").replace(",", "."), text))
    if not readings:
        raise NotationError("Its commas are neither thousands marks nor a decimal comma.")
    return readings
