"""The rule for rounding that every sheet states, and how far it can move a result."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from bayesdrill.notation.decimals import places_for, rounded
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Apply, Constant, Node, fold
from bayesdrill.questions.placeholders import Values
from bayesdrill.questions.tables import NormalPoint
from bayesdrill.solver import Verified

WORKING_RULE = (
    "In your working, keep at least four decimal places, and four significant figures in a small "
    "number. You may take z scores to two decimal places."
)

_FIGURES, _Z_PLACES = 4, 2
_DECIMAL = re.compile(r"-?\d+(\.\d+)?")
_Z_NAME = re.compile(r"z(\d+|_\w+)?")


class Span(NamedTuple):
    """The least and the greatest value that a student's working can give."""

    low: Fraction
    high: Fraction

    def rounded(self, places: int) -> "Span":
        return Span(rounded(self.low, places), rounded(self.high, places))


@dataclass(frozen=True)
class Source:
    """An earlier answer, or one parameter of it, that a later part may follow from."""

    label: str
    answer: Verified
    printed: Fraction
    written: Span
    """What a student who keeps to the rule may have written for it."""


def is_z_score(name: str, value: object) -> bool:
    """Whether it is a normal percentage point, or is named as z, z1 and z_early are."""
    return isinstance(value, NormalPoint) or bool(_Z_NAME.fullmatch(name))


def printed_decimal(name: str, printed: Mapping[str, str]) -> Fraction | None:
    """The value as the question prints it, which its author may have rounded."""
    text = printed.get(name, "")
    return Fraction(text) if _DECIMAL.fullmatch(text) else None


def working_span(formula: Node, values: Values, sources: Mapping[str, Source]) -> Span:
    """Bounds on the result, by interval arithmetic, whichever steps are rounded by the rule."""

    def named(name: str) -> Span:
        if name not in values:
            return _carried(evaluate(Apply(name)))
        value = values.number(name)
        taken = [*_carried(value), *(sources[name].written if name in sources else ())]
        if (shown := printed_decimal(name, values.printed)) is not None:
            taken.append(shown)
        if is_z_score(name, values[name]):
            # Both ways, since 1.645 is taken as 1.64 as often as 1.65.
            error = abs(rounded(value, _Z_PLACES) - value)
            taken += [x for x in (value - error, value + error) if x == rounded(x, _Z_PLACES)]
        return Span(min(taken), max(taken))

    return fold(formula, lambda x: Span(x, x), named, _step)


def _step(function: str, arguments: list[Span]) -> Span:
    """The spans are so narrow that a function's extremes lie at their ends, or at zero."""
    points = (
        (low,) if low == high else (low, Fraction(0), high) if low < 0 < high else (low, high)
        for low, high in arguments
    )
    results = []
    for corner in product(*points):
        # A step can have no value at one end, as with the root of a difference that is near zero.
        with suppress(NotationError):
            results.append(evaluate(Apply(function, tuple(map(Constant, corner)))))
    if not results:
        # Such as a binomial coefficient, where the student knows the count to be whole.
        middles = (Constant(rounded((low + high) / 2, 0)) for low, high in arguments)
        results.append(evaluate(Apply(function, tuple(middles))))
    return Span(_carried(min(results)).low, _carried(max(results)).high)


def _carried(value: Fraction) -> Span:
    """Keeping more figures gives a smaller error, but it may be on either side."""
    if value.denominator == 1:
        return Span(value, value)
    error = abs(rounded(value, max(_FIGURES, places_for(value, _FIGURES))) - value)
    return Span(value - error, value + error)
