"""The key of a numeric part: its range, its slips and its follow-through."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from bayesdrill.marking.key import FollowThrough, KeySlip, Range
from bayesdrill.notation.decimals import (
    as_fraction,
    exact_text,
    places_for,
    units_in,
    units_text,
)
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.parser import parse_expression
from bayesdrill.questions.authoring import Count, Number, QuestionError, Slip
from bayesdrill.questions.draw import UnsuitableNumbersError
from bayesdrill.questions.lines import at_line
from bayesdrill.questions.placeholders import Values
from bayesdrill.questions.working import Source, Span, working_span
from bayesdrill.solver import Verified
from bayesdrill.solver.named_distributions import NamedDistribution

DISTRACTORS = 3

_MAX_PLACES = 10
# In last places: how far a table's rounding, and then the working's, may move a key.
_MAX_TABLE_ERROR = 3
_MAX_WIDENING = 5
_MAX_RELATIVE_WIDENING = 0.002
_HALF = Fraction(1, 2)


class Band(NamedTuple):
    """A rounded value and the closed range that counts as it, in units of the last place."""

    units: int
    low: int
    high: int
    places: int

    @property
    def value(self) -> Fraction:
        return Fraction(self.units, 10**self.places)

    @property
    def text(self) -> str:
        return units_text(self.units, self.places)

    @property
    def range(self) -> Range:
        return units_text(self.low, self.places), units_text(self.high, self.places)

    def overlaps(self, other: "Band") -> bool:
        """The other has the same places."""
        return self.low <= other.high and other.low <= self.high

    def holds(self, value: Fraction) -> bool:
        """Whether a student who writes this number, rounded as asked, earns the marks."""
        if self.low == self.high:
            return value == self.value
        return self.low <= units_in(value, self.places) <= self.high

    def holding(self, span: Span) -> "Band":
        """Widened outwards, so that an unrounded result is inside too."""
        low, high = (end * 10**self.places for end in span)
        return self._replace(
            low=min(self.low, math.floor(low)), high=max(self.high, math.ceil(high))
        )

    @property
    def is_loose(self) -> bool:
        """Whether rounding in the working has made the range too wide to test the method."""
        reach = max(self.units - self.low, self.high - self.units)
        return reach > max(_MAX_WIDENING, _MAX_RELATIVE_WIDENING * abs(self.units))


@dataclass(frozen=True)
class NumberKey:
    band: Band
    written: Span
    """What a student who keeps to the rule for working may write."""
    slips: tuple[KeySlip, ...]
    slip_bands: tuple[Band, ...]
    distractors: Mapping[Band, tuple[str, ...]]
    """The slips' numbers that no one could mistake for one another, each with all its reasons."""
    follow_through: FollowThrough | None
    range: Range


def number_key(part: Count, values: Values, earlier: Sequence[Source]) -> NumberKey:
    band = band_of(_checked_answer(part), *_places_and_slack(part))
    worked, follow_through = Span(band.value, band.value), None
    if part.by_hand:
        with at_line(part.by_hand):
            inputs = values.named_in(part.by_hand)
            sources = sources_among(inputs, values, earlier)
            _check_by_hand(part, band, inputs, sources)
        worked = working_span(parse_expression(part.by_hand), values, sources)
        band = band.holding(worked if isinstance(part, Number) else worked.rounded(0))
        if sources:
            follow_through = FollowThrough(
                str(part.by_hand),
                {name: source.label for name, source in sources.items()},
                {name: exact_text(x) for name, x in inputs.items() if name not in sources},
            )
    ends = band.range
    if isinstance(part, Number) and part.between:
        low, high = (end * 10**band.places for end in part.between)
        band = Band(band.units, math.ceil(low), math.floor(high), band.places)
        ends = exact_text(part.between[0]), exact_text(part.between[1])
    written = worked.rounded(band.places)
    return NumberKey(band, written, *_slips(part, band, values), follow_through, ends)


def sources_among(
    names: Iterable[str], values: Values, earlier: Sequence[Source]
) -> dict[str, Source]:
    return {name: source for name in names for source in earlier if values[name] is source.answer}


def _checked_answer(part: Count) -> Fraction:
    if not isinstance(part.answer, Verified):
        raise QuestionError(
            "An answer must come from the solver, as theta.mean() does. To vouch for a number "
            "yourself, write stated(number)."
        )
    value = part.answer.as_fraction()
    if not isinstance(part, Number) and value.denominator != 1:
        raise QuestionError(f"A Count must be whole, and this is {float(value):g}. Use Number.")
    return value


def _places_and_slack(part: Count) -> tuple[int, int]:
    if not isinstance(part, Number):
        return 0, 0
    if part.between:
        return part.decimals, 0
    places = max(part.decimals, places_for(part.answer.as_fraction(), 2))
    if places > _MAX_PLACES:
        raise UnsuitableNumbersError(f"an answer needs over {_MAX_PLACES} decimal places")
    return places, 1


def band_of(value: Fraction, places: int, slack: int) -> Band:
    units = units_in(value, places)
    return Band(units, units - slack, units + slack, places)


def _check_by_hand(
    part: Count, band: Band, inputs: dict[str, Fraction], sources: dict[str, Source]
) -> None:
    formula, scale = parse_expression(part.by_hand), 10**band.places
    is_rounded = isinstance(part, Number)
    careful = evaluate(formula, inputs)
    if abs(careful - part.answer.as_fraction()) * scale > (
        _MAX_TABLE_ERROR if is_rounded else _HALF
    ):
        raise QuestionError(
            f"By hand, {part.by_hand} gives {float(careful):.6g}, "
            f"but the key is {part.answer.value:.6g}."
        )
    if sources:
        quick = evaluate(formula, inputs | {name: x.printed for name, x in sources.items()})
        if abs(quick * scale - band.units) > (_MAX_WIDENING if is_rounded else _HALF):
            raise UnsuitableNumbersError("rounding an earlier part moves a later one too far")


def _slips(
    part: Count, key: Band, values: Values
) -> tuple[tuple[KeySlip, ...], tuple[Band, ...], dict[Band, tuple[str, ...]]]:
    slips, bands, distinct = list[KeySlip](), list[Band](), list[Band]()
    for slip in part.slips:
        value = _slip_value(slip, values)
        band = band_of(value, key.places, _places_and_slack(part)[1])
        if band.overlaps(key):
            with at_line(slip.value):
                raise UnsuitableNumbersError(f"the slip {slip.why!r} would earn the marks")
        # A tiny slip that is printed as zero could not be traced back to the key.
        is_tiny = value and not band.units and key.places
        shown = band_of(value, min(places_for(value, 2), _MAX_PLACES), 0) if is_tiny else band
        slips.append(KeySlip(shown.text, values.explain(slip.why), band.range))
        bands.append(band)
        if not any(map(band.overlaps, distinct)):
            distinct.append(band)
    if len(distinct) < min(DISTRACTORS, len(slips)):
        raise UnsuitableNumbersError("two slips give the same number")
    reasons = {
        one: tuple(x.why for x, band in zip(slips, bands, strict=True) if band.overlaps(one))
        for one in distinct
    }
    return tuple(slips), tuple(bands), reasons


def _slip_value(slip: Slip, values: Values) -> Fraction:
    if isinstance(slip.value, NamedDistribution):
        raise QuestionError("A numeric part's slip must be a number or a formula.")
    return values.evaluate(slip.value) if isinstance(slip.value, str) else as_fraction(slip.value)
