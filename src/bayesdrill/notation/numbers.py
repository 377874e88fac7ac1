"""A number as a person types it: 0,643 or 9/14 or 64.3% or 1½ or 9.31 x 10^-10."""

import re
from fractions import Fraction

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.rewriting import LATEX, Rules, compiled, rewritten
from bayesdrill.notation.tokens import NotationError, normalise

DATE_MESSAGE = "It looks like a date or time: a spreadsheet may have changed it."

_PLAIN = re.compile(r"(-?[0-9]{1,30})(?:\.([0-9]{0,30})|/([1-9][0-9]{0,30}))?")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DIGIT_PATTERNS = {
    # Most dates are also valid arithmetic, so they are caught before it is tried.
    "date": (
        rf"^(?:\d+[-/. ]+{_MONTH}.*|{_MONTH}[-/. ]+\d+.*|.*\d:\d\d.*"
        r"|\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d|\d{4}))$"
    ),
    "mixed": r"(?<![\d.,/^])(\d+) +(\d+)/(\d+)(?![\d.,/^])",
    "spaced": r"(?<![\d.,])(?:\d{1,3}(?:[ ']\d{3})+|\d+)(?:[.,](?:\d{3} )*\d+)?(?![\d.,])",
    "withComma": r"[\d.]*,[\d.,]*",
    "arguments": r"(?:min|max|binomial) ?\(",
    "commaGroups": r"^(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$",
    "decimalComma": r"^(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+),\d+$",
}
# Other ways to write arithmetic, each of which has only one usual meaning.
SPELLINGS: Rules = (
    (r"(\d) ?\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1 \2/\3"),
    *LATEX,
    (r"[\[{]", "("),
    (r"[\]}]", ")"),
    (r"^(?:minus|negative|\(-\))", "-"),
    (r"(?<=\d)\.{2,}(?=$| ?%)", ""),
    (r"^(-?0\.) (?=\d+$)", r"\1"),
    (r"(?<![\d.])(?:\^\((\d+)\)|(\d+)) ?(?:c|choose)[_ ]?(\d+)", r" binomial(\1\2,\3)"),
    (r"(?<![a-z])c ?\((?=\d+ ?, ?\d+\))", " binomial("),
    (r"^([\d.]+) (?:out of|divided by|by|upon|over) ([\d.]+)$", r"\1/\2"),
    (r"^([-+]? ?[\d.,]*\d)(?: e ?|e |e(?=[-+] ))([-+]?) ?(\d+)$", r"\1e\2\3"),
    (r"(?<=[\d)%]) ?(?:x|into) ?(?=[\d(]|binomial)", "*"),
    (r" ?per ?cent$", "%"),
    (r"^([^%]*[^% ]) ?%$", r"(\1)/100"),
    (r"([\d.]+) ?%", r"(\1/100)"),
)


def plain_number(typed: str) -> tuple[Fraction, int | None] | None:
    """The value and any decimal places of a bare decimal or fraction, which most answers are."""
    if not (plain := _PLAIN.fullmatch(typed)):
        return None
    whole, decimals, bottom = plain.groups("")
    if bottom:
        return Fraction(int(whole), int(bottom)), None
    return Fraction(int(whole + decimals), 10 ** len(decimals)), len(decimals)


def read_number(typed: str) -> tuple[Fraction, ...]:
    """Every value that the text can mean: `3,145` has two. Raises NotationError if none."""
    if plain := plain_number(typed):
        return plain[:1]
    text = " ".join(normalise(typed).split()).lstrip("'=≈ ")
    refuse_dates(text)
    text = _pattern("mixed").sub(_mixed_fraction, rewritten(text, SPELLINGS))
    text = _pattern("spaced").sub(lambda number: re.sub("[ ']", "", number[0]), text)
    return tuple(dict.fromkeys(evaluate(parse_expression(x)) for x in _comma_readings(text)))


def refuse_dates(text: str) -> None:
    if _pattern("date").search(text):
        raise NotationError(DATE_MESSAGE)


def _pattern(name: str) -> re.Pattern[str]:
    return compiled(DIGIT_PATTERNS[name])


def _mixed_fraction(found: re.Match[str]) -> str:
    whole, top, bottom = found.groups()
    return f"({whole}+{top}/{bottom})" if int(top) < int(bottom) else found[0]


def _comma_readings(text: str) -> list[str]:
    numbers = _pattern("withComma").findall(text)
    if not numbers or _pattern("arguments").search(text):
        return [text]
    readings = []
    if all(map(_pattern("commaGroups").search, numbers)):
        readings.append(text.replace(",", ""))
    if all(map(_pattern("decimalComma").search, numbers)):
        readings.append(
            _pattern("withComma").sub(lambda n: n[0].replace(".", "").replace(",", "."), text)
        )
    if not readings:
        raise NotationError("Its commas are neither thousands marks nor a decimal comma.")
    return readings
