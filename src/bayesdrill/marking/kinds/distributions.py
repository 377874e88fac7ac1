"""A named distribution, in any of its families and conventions."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache

from bayesdrill.marking.key import Accepted, KeyPart, KeySlip, Range
from bayesdrill.marking.kinds.follow_through import Inputs, number_or_formula
from bayesdrill.marking.kinds.judge import Diagnosis, Judge
from bayesdrill.marking.marks import AGREES, Mark
from bayesdrill.marking.ranges import key_number
from bayesdrill.notation.conventions import in_terms_of, law_text, readings, standard_form
from bayesdrill.notation.decimals import last_place, rounded, terminating
from bayesdrill.notation.equivalence import reference
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.law_parser import UnknownFamilyError, read_distribution
from bayesdrill.notation.laws import Argument, DistributionSpec
from bayesdrill.notation.readings import Reading, plain, unwrapped
from bayesdrill.notation.tokens import NotationError, normalise
from bayesdrill.notation.tree import Constant, Node
from bayesdrill.notation.wrapping import DISTRIBUTION_WRAPPING

Span = tuple[Fraction, Fraction]

# Roots are worked to 40 figures, so sd=sqrt(2) must still meet var=2.
_SLACK = Fraction(1, 10**30)
_OTHER_CONVENTION = "It is right only under another convention. Name its parameters."


class DistributionJudge(Judge[DistributionSpec]):
    wrapping = DISTRIBUTION_WRAPPING

    @cached_property
    def key(self) -> DistributionSpec:
        return read_distribution(self.part.answer, self.part.symbols)

    def mark(self, typed: str) -> Mark:
        part = self.part
        if _squeezed(typed) != _squeezed(part.answer):
            try:
                return super().mark(typed)
            except UnknownFamilyError:
                # A key such as a mixture has no parameters to compare, but is right as written.
                if _squeezed(unwrapped(plain(typed), self.wrapping)) != _squeezed(part.answer):
                    raise
        return Mark(part, typed, "right", part.full, part.answer)

    def read(self, text: str) -> list[Reading[DistributionSpec]]:
        try:
            key = self.key
        except UnknownFamilyError:
            raise UnknownFamilyError(
                "It is not written as in the key, which is no standard family."
            ) from None
        usual, *others = readings(read_distribution(text, self.part.symbols, key.family), key)
        return [Reading(usual), *(Reading(other, _OTHER_CONVENTION) for other in others)]

    def agree(self, one: DistributionSpec, other: DistributionSpec) -> bool:
        if self.part.symbols:
            return _same_formulas(one, other, self.part)
        with suppress(NotationError):
            return _overlaps(one, other, _rounded_spans(other))
        return False

    def accepts(self, value: DistributionSpec) -> bool:
        return any(_matches(value, self.part, answer) for answer in self.part.accepted)

    def follows(self, value: DistributionSpec, inputs: Inputs) -> bool:
        return _follows(value, self.key, inputs)

    def shown(self, value: DistributionSpec) -> str:
        return law_text(value.family, value.written)

    def numbers(
        self, values: Sequence[DistributionSpec]
    ) -> Mapping[str, tuple[Fraction | Node, ...]]:
        with suppress(NotationError):
            nodes = in_terms_of(values[0], self.key)
            return {name: (number_or_formula(node),) for name, node in nodes.items()}
        return {}

    def diagnose(self, values: Sequence[DistributionSpec]) -> Diagnosis:
        law, part = values[0], self.part
        if not part.symbols and _is_coarse_key(law, self.key):
            return (), f"{AGREES}, but is given to too few places."
        return tuple(slip for slip in part.slips if _matches(law, part, slip)), ""


def _squeezed(text: str) -> str:
    return "".join(normalise(text).split())


def _is_coarse_key(law: DistributionSpec, key: DistributionSpec) -> bool:
    """Whether each parameter is the key's, or a decimal that the key's rounds to."""
    return (law.family, *law.parameters) == (key.family, *key.parameters) and all(
        low <= evaluate(node) <= high
        for (low, high), node in zip(map(_rounding_span, law.written), key.nodes(), strict=True)
    )


def _rounded_spans(law: DistributionSpec) -> list[Span]:
    return _widened(_standard_spans(law, list(map(_rounding_span, law.written))))


def _matches(law: DistributionSpec, part: KeyPart, answer: KeyPart | KeySlip | Accepted) -> bool:
    key = read_distribution(answer.answer, part.symbols)
    if not part.symbols:
        return _overlaps(law, key, _key_spans(answer.answer, tuple(answer.ranges.items())))
    return _same_formulas(law, key, part)


def _same_formulas(law: DistributionSpec, key: DistributionSpec, part: KeyPart) -> bool:
    (family, typed), (key_family, wanted) = standard_form(law), standard_form(key)
    return (family, len(typed)) == (key_family, len(wanted)) and all(
        reference(other, part.all_domains).compare(one) == "same"
        for one, other in zip(typed, wanted, strict=True)
    )


def _follows(law: DistributionSpec, key: DistributionSpec, inputs: Inputs) -> bool:
    expected, spans = read_distribution(inputs.formula, tuple(inputs.values)), []
    try:
        for node, printed in zip(expected.nodes(), key.written, strict=True):
            value, places = evaluate(node, inputs.values), max(2, _places(printed))
            margin = last_place(places) * (rounded(value, places) != value)
            spans.append((rounded(value, places) - margin, rounded(value, places) + margin))
        return _overlaps(law, key, _widened(_standard_spans(key, spans)))
    except NotationError:
        return False


def _overlaps(law: DistributionSpec, key: DistributionSpec, wanted: Sequence[Span]) -> bool:
    """A rounded decimal stands for all that rounds to it, where no exact decimal could be typed."""
    if standard_form(law)[0] != standard_form(key)[0]:
        return False
    exact = {x.name for x in key.written if terminating(evaluate(x.node))}
    spans = [
        _rounding_span(x) if law.family != key.family or x.name not in exact else _point(x)
        for x in law.written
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
    return _widened(_standard_spans(key, [_key_span(x, dict(ranges)) for x in key.written]))


def _widened(spans: Sequence[Span]) -> list[Span]:
    return [(low - _SLACK * abs(low), high + _SLACK * abs(high)) for low, high in spans]


def _standard_spans(law: DistributionSpec, spans: Sequence[Span]) -> list[Span]:
    """Each conversion is monotone, so a span's ends go to the ends."""
    lows, highs = (
        map(evaluate, standard_form(law, [Constant(span[side]) for span in spans])[1])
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
