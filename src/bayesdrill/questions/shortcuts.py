"""Ways to earn a part's marks without working it, which some draws allow by coincidence."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.verdicts import mark_part
from bayesdrill.notation.decimals import brief
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tree import Apply, subtrees
from bayesdrill.questions.authoring import Count
from bayesdrill.questions.number_keys import Band
from bayesdrill.questions.placeholders import Values
from bayesdrill.questions.working import Source
from bayesdrill.solver import ModelError

_THOUSANDS_MARK = re.compile(r"(?<=\d)(,|\{,\}|\\,)(?=\d{3}\b)")
# The digits in x_1, B_{01}, H0 and s^2 are parts of a symbol.
_SYMBOL = re.compile(r"_\{[^{}]*\}|[_^]\d|(?<![\\A-Za-z])[A-Za-z]+\d+\b(?!\.\d)")
_DECIMAL = re.compile(r"((?:(?<![\w)}])-)?\d+(?:\.\d+)?)(\$?\\?%)?")
_FRACTION = re.compile(r"frac\{(\d+)\}\{([1-9]\d*)\}|(?<![\d.])(\d+)/([1-9]\d*)(?!\.?\d)")
_OTHER_CENTRE = re.compile(r"\b(median|mode)\b")


@dataclass
class Answers:
    """A question's answers as they would be typed, even where a scheme sets them as choices."""

    numeric: list[tuple[str, Count, Band]] = field(default_factory=list)
    """Each numeric part, with its label and its range."""
    distributions: list[KeyPart] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    """The numbers, and the distributions' named parameters."""


class Shortcut(NamedTuple):
    label: str
    accepts: str
    is_copied: bool = False
    """Whether the number is printed or is another part's answer, as an author may intend."""


def printed_numbers(text: str) -> set[Fraction]:
    """Each number as a student might copy it. So 95% is both 95 and 0.95."""
    text = _SYMBOL.sub(" ", _THOUSANDS_MARK.sub("", text))
    numbers = {Fraction(int(a or c), int(b or d)) for a, b, c, d in _FRACTION.findall(text)}
    for digits, percent in set(_DECIMAL.findall(text)):
        numbers.add(value := Fraction(digits))
        if percent:
            numbers.add(value / 100)
    return numbers


def shortcuts(asked: str, answers: Answers, values: Values) -> Iterator[Shortcut]:
    """Each wrong answer that one of the parts accepts. `asked` is the stem and the prompts."""
    printed = printed_numbers(asked) if answers.numeric else set()
    for label, part, band in answers.numeric:
        if band.is_loose:
            low, high = band.range
            yield Shortcut(label, f"all of {low} to {high}, since rounding moves by_hand so far")
        read_off = _read_off(part, values)
        for number in sorted(x for x in printed if band.holds(x) and x != read_off):
            yield Shortcut(label, f"{brief(number)}, which the question prints", is_copied=True)
        for other in answers.sources:
            exact = other.answer.as_fraction()
            is_held = band.holds(exact) or band.holds(other.printed)
            if is_held and other.label != label and exact != read_off:
                yield Shortcut(label, f"the answer to {other.label}", is_copied=True)
        if (centre := _OTHER_CENTRE.search(part.prompt)) and _holds_a_mean(band, part, values):
            yield Shortcut(label, f"the mean in place of the {centre[0]}")
    for one, another in permutations(answers.distributions, 2):
        if mark_part(one, another.answer, SCHEMES["plain"]).verdict == "right":
            yield Shortcut(one.label, f"the answer to {another.label}", is_copied=True)


def _read_off(part: Count, values: Values) -> Fraction | None:
    """The given number that is the answer, where `by_hand` only names it or picks it out."""
    if not part.by_hand:
        return None
    steps = (x for x in subtrees(parse_expression(part.by_hand)) if isinstance(x, Apply))
    is_picked = all(step.function in ("min", "max") for step in steps)
    return values.evaluate(part.by_hand) if is_picked else None


def _holds_a_mean(band: Band, part: Count, values: Values) -> bool:
    """A symmetric posterior's mean is its median and its mode, so that is no wrong method."""
    for posterior in values.posteriors:
        # A posterior may have no mean, or several unknowns.
        with suppress(ModelError):
            mean = posterior.mean()
            is_symmetric = math.isclose(mean.value, part.answer.value, abs_tol=1e-9)
            if band.holds(mean.as_fraction()) and not is_symmetric:
                return True
    return False
