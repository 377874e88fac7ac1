"""The key of a numeric part: its range, its slips and its follow-through."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from bayesdrill.marking.key import FollowThrough, KeySlip, Range
from bayesdrill.notation.decimals import (
    as_fraction,
    exact_text,
    fixed,
    last_place,
    places_for,
    rounded,
)
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.parser import parse_expression
from bayesdrill.questions.authoring import Count, Number, QuestionError, Slip
from bayesdrill.questions.draw import UnsuitableNumbersError
from bayesdrill.questions.placeholders import Values
from bayesdrill.solver import Verified
from bayesdrill.solver.distributions import NamedDistribution

DISTRACTORS = 3

_MAX_PLACES = 10
# In last places: how far a table's rounding, and then an earlier part's, may move a key.
_MAX_TABLE_ERROR = 3
_MAX_WIDENING = 5


@dataclass(frozen=True)
class Band:
    """A rounded value and the closed range that counts as it."""

    value: Fraction
    low: Fraction
    high: Fraction
    places: int

    @property
    def text(self) -> str:
        return fixed(self.value, self.places)

    @property
    def range(self) -> Range:
        return fixed(self.low, self.places), fixed(self.high, self.places)

    def overlaps(self, other: "Band") -> bool:
        return self.low <= other.high and other.low <= self.high


@dataclass(frozen=True)
class Source:
    """An earlier answer, or one parameter of it, that a later part may follow from."""

    label: str
    answer: Verified
    printed: Fraction


@dataclass(frozen=True)
class NumberKey:
    band: Band
    slips: tuple[KeySlip, ...]
    slip_bands: tuple[Band, ...]
    distractors: Mapping[Band, str]
    """Those slips that no one could mistake for one another, with their reasons."""
    follow_through: FollowThrough | None


def number_key(part: Count, values: Values, earlier: Sequence[Source]) -> NumberKey:
    band = band_of(_checked_answer(part), *_places_and_slack(part))
    follow_through = None
    if part.by_hand:
        inputs = values.named_in(part.by_hand)
        sources = sources_among(inputs, values, earlier)
        band = _hold_hand_working(part, band, inputs, sources)
        if sources:
            follow_through = FollowThrough(
                part.by_hand,
                {name: source.label for name, source in sources.items()},
                {name: exact_text(x) for name, x in inputs.items() if name not in sources},
            )
    return NumberKey(band, *_slips(part, band, values), follow_through)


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
    places = max(part.decimals, places_for(part.answer.as_fraction(), 2))
    if places > _MAX_PLACES:
        raise UnsuitableNumbersError(f"an answer needs over {_MAX_PLACES} decimal places")
    return places, 1


def band_of(value: Fraction, places: int, slack: int) -> Band:
    centre, margin = rounded(value, places), slack * last_place(places)
    return Band(centre, centre - margin, centre + margin, places)


def _hold_hand_working(
    part: Count, band: Band, inputs: dict[str, Fraction], sources: dict[str, Source]
) -> Band:
    formula, unit = parse_expression(part.by_hand), last_place(band.places)
    careful = evaluate(formula, inputs)
    allowed = _MAX_TABLE_ERROR * unit if isinstance(part, Number) else Fraction(1, 2)
    if abs(careful - part.answer.as_fraction()) > allowed:
        raise QuestionError(
            f"by_hand={part.by_hand!r} gives {float(careful):.6g}, "
            f"but the key is {part.answer.value:.6g}."
        )
    quick = evaluate(formula, inputs | {name: source.printed for name, source in sources.items()})
    if abs(quick - band.value) > (_MAX_WIDENING * unit if isinstance(part, Number) else allowed):
        raise UnsuitableNumbersError("rounding an earlier part moves a later one too far")
    if not isinstance(part, Number):
        return band
    # Outwards, so that the unrounded result of either working is inside too.
    low = min(band.low, min(careful, quick) // unit * unit)
    high = max(band.high, -(-max(careful, quick) // unit) * unit)
    return Band(band.value, low, high, band.places)


def _slips(
    part: Count, key: Band, values: Values
) -> tuple[tuple[KeySlip, ...], tuple[Band, ...], dict[Band, str]]:
    slips, bands, distinct = list[KeySlip](), list[Band](), dict[Band, str]()
    for slip in part.slips:
        band = band_of(_slip_value(slip, values), key.places, isinstance(part, Number))
        if band.overlaps(key):
            raise UnsuitableNumbersError(f"the slip {slip.why!r} would earn the marks")
        slips.append(KeySlip(band.text, values.explain(slip.why), band.range))
        bands.append(band)
        if not any(map(band.overlaps, distinct)):
            distinct[band] = slips[-1].why
    if len(distinct) < min(DISTRACTORS, len(slips)):
        raise UnsuitableNumbersError("two slips give the same number")
    return tuple(slips), tuple(bands), distinct


def _slip_value(slip: Slip, values: Values) -> Fraction:
    if isinstance(slip.value, NamedDistribution):
        raise QuestionError("A numeric part's slip must be a number or a formula.")
    return values.evaluate(slip.value) if isinstance(slip.value, str) else as_fraction(slip.value)
