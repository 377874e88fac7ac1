"""A named distribution, in any of its families and conventions."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from bayesdrill.marking.key import Accepted, KeyPart, KeySlip, Range
from bayesdrill.marking.kinds.follow_through import Inputs
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.ranges import key_number
from bayesdrill.notation.decimals import last_place, rounded, terminating
from bayesdrill.notation.equivalence import reference
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.tokens import NotationError, normalise
from bayesdrill.notation.tree import Constant
from bayesdrill.notation.typed_laws import Argument, TypedLaw, UnknownFamilyError, read_distribution

Span = tuple[Fraction, Fraction]

# Roots are worked to 40 figures, so sd=sqrt(2) must still meet var=2.
_SLACK = Fraction(1, 10**30)


def mark_distribution(part: KeyPart, typed: str, inputs: Inputs | None) -> Mark:
    if "".join(normalise(typed).split()) == "".join(normalise(part.answer).split()):
        return Mark(part, typed, "right", part.full, part.answer)
    try:
        key = read_distribution(part.answer, part.symbols)
    except UnknownFamilyError:
        raise NotationError(
            "It is not written as in the key, which is no standard family."
        ) from None
    usual, *others = read_distribution(typed, part.symbols, key.family).readings(key)
    readings = _read(usual, key)
    if any(_matches(usual, part, answer) for answer in part.accepted):
        return Mark(part, typed, "right", part.full, str(usual), readings=readings)
    if inputs and _follows(usual, key, inputs):
        return Mark(part, typed, "right", part.full, str(usual), (), inputs.note, readings)
    for other in others:
        with suppress(NotationError):
            if _matches(other, part, part) or (inputs and _follows(other, key, inputs)):
                note = "It is right only under another convention. Name its parameters."
                return Mark(part, typed, "unclear", None, str(usual), (), note, _read(other, key))
    slips = tuple(slip for slip in part.slips if _matches(usual, part, slip))
    return Mark(part, typed, "wrong", Fraction(0), str(usual), slips, readings=readings)


def _read(law: TypedLaw, key: TypedLaw) -> Mapping[str, tuple[Fraction, ...]]:
    with suppress(NotationError):
        return {name: (evaluate(node),) for name, node in law.in_terms_of(key).items()}
    return {}


def _matches(law: TypedLaw, part: KeyPart, answer: KeyPart | KeySlip | Accepted) -> bool:
    key = read_distribution(answer.answer, part.symbols)
    if not part.symbols:
        return _overlaps(law, key, _key_spans(answer.answer, tuple(answer.ranges.items())))
    (family, typed), (key_family, wanted) = law.standard, key.standard
    return (family, len(typed)) == (key_family, len(wanted)) and all(
        reference(other, part.all_domains).compare(one) == "same"
        for one, other in zip(typed, wanted, strict=True)
    )


def _follows(law: TypedLaw, key: TypedLaw, inputs: Inputs) -> bool:
    expected, spans = read_distribution(inputs.formula, tuple(inputs.values)), []
    try:
        for node, printed in zip(expected.nodes, key.arguments, strict=True):
            value, places = evaluate(node, inputs.values), max(2, _places(printed))
            margin = last_place(places) * (rounded(value, places) != value)
            spans.append((rounded(value, places) - margin, rounded(value, places) + margin))
        return _overlaps(law, key, _widened(_standard_spans(key, spans)))
    except NotationError:
        return False


def _overlaps(law: TypedLaw, key: TypedLaw, wanted: Sequence[Span]) -> bool:
    """A rounded decimal stands for all that rounds to it, where no exact decimal could be typed."""
    if law.standard[0] != key.standard[0]:
        return False
    exact = {x.name for x in key.arguments if terminating(evaluate(x.node))}
    spans = [
        _rounding_span(x) if law.family != key.family or x.name not in exact else _point(x)
        for x in law.arguments
    ]
    try:
        typed = _standard_spans(law, spans)
    except NotationError:
        return False
    return len(typed) == len(wanted) and all(
        low <= key_high and key_low <= high
        for (low, high), (key_low, key_high) in zip(typed, wanted, strict=True)
    )


@lru_cache(maxsize=8192)
def _key_spans(answer: str, ranges: tuple[tuple[str, Range], ...]) -> list[Span]:
    key = read_distribution(answer, ())
    return _widened(_standard_spans(key, [_key_span(x, dict(ranges)) for x in key.arguments]))


def _widened(spans: Sequence[Span]) -> list[Span]:
    return [(low - _SLACK * abs(low), high + _SLACK * abs(high)) for low, high in spans]


def _standard_spans(law: TypedLaw, spans: Sequence[Span]) -> list[Span]:
    """Each conversion is monotone, so a span's ends go to the ends."""
    lows, highs = (
        map(evaluate, law.standard_at([Constant(span[side]) for span in spans])[1])
        for side in (0, 1)
    )
    return [(a, b) if a is b or a <= b else (b, a) for a, b in zip(lows, highs, strict=True)]


def _key_span(argument: Argument, ranges: Mapping[str, tuple[str, str]]) -> Span:
    if argument.name not in ranges:
        return _rounding_span(argument)
    low, high = ranges[argument.name]
    return key_number(low), key_number(high)


def _rounding_span(argument: Argument) -> Span:
    value, half = evaluate(argument.node), last_place(_places(argument)) / 2
    has_two_figures = _places(argument) and abs(value) >= 20 * half
    is_whole = value.denominator == 1
    return (value - half, value + half) if has_two_figures and not is_whole else (value, value)


def _point(argument: Argument) -> Span:
    return (evaluate(argument.node),) * 2


def _places(argument: Argument) -> int:
    decimal = re.fullmatch(r"-?\d*[.,](\d+)", argument.text)
    return len(decimal[1]) if decimal else 0
