"""What a student could score over many variants without working any of them."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.marks import FILLER
from bayesdrill.marking.ranges import key_number
from bayesdrill.questions.glance import glance_at
from bayesdrill.questions.placeholders import Values
from bayesdrill.questions.variants import Variant

# Out of 200 variants. With fewer, the limits are scaled and eased by their sampling error.
FULL_RUN = 200
LEAST_DISTINCT, LEAST_DISTINCT_THEORY = 100, 20
MOST_BLIND, MOST_BLIND_COUNT = 0.2, 0.35
MOST_ABOVE_CHANCE = 0.2

_NUMBER_OPTION = re.compile(r"\$(-?[\d.]+)\$")
_DISTRIBUTION_OPTION = re.compile(
    r"\$\\operatorname\{([A-Z]\w+)\}(?:\\left)?\((.*?)(?:\\right)?\)\$"
)


def distinct_count(variants: Sequence[Variant]) -> int:
    """A new crop or a new order of options makes no new variant, unless it is a theory question."""
    if is_theory(variants[0]):
        return len({frozenset(variant.as_asked) for variant in variants})
    return len(set(map(_numbers_of, variants)))


def _numbers_of(variant: Variant) -> tuple[str, ...]:
    """With its typed keys, since the same numbers may be asked about in another way."""
    keys = (part.answer for part in variant.parts if part.kind not in ("choice", "multi"))
    return (*sorted(re.findall(r"-?[\d.]*\d", " ".join(variant.as_asked))), *keys)


def is_theory(variant: Variant) -> bool:
    return all(
        x.kind in ("choice", "multi", "written") and x.check and x.check.method == "stated"
        for x in variant.parts
    )


def variety_faults(variants: Sequence[Variant]) -> Iterator[str]:
    least = LEAST_DISTINCT_THEORY if is_theory(variants[0]) else LEAST_DISTINCT
    least = min(least, math.floor(least * len(variants) / FULL_RUN))
    if (found := distinct_count(variants)) < least:
        yield f"Only {found} of {len(variants)} variants are distinct, where {least} are needed."


def guessing_faults(variants: Sequence[Variant]) -> Iterator[str]:
    for label, parts in by_label(variants).items():
        for guess, share, most in _guesses(parts):
            yield from _fault(label, guess, share, most, len(parts))


def bounded_guess_faults(typed: Sequence[Variant], as_choices: Sequence[Variant]) -> Iterator[str]:
    """A posterior mean lies between the prior mean and the MLE, so a wrong option must too."""
    passes: Counter[str] = Counter()
    for one, other in zip(typed, as_choices, strict=True):
        values = Values(one.source.values, one.source.interpreter)
        for number, choice in zip(one.parts, other.parts, strict=True):
            if number.kind != "number":
                continue
            glance = glance_at(
                number.answer, number.slips, one.question.stem, number.prompt, values
            )
            reasons = {slip.why for slip in choice.slips}
            wrong = [Fraction(slip.answer) for slip in number.slips if slip.why in reasons]
            wrong += [
                Fraction(choice.options[ord(slip.answer) - ord("A")].strip("$"))
                for slip in choice.slips
                if slip.why == FILLER
            ]
            passes[number.label] += glance.gives_away(wrong)
    guess = "always picking the only option between the prior's value and the data's"
    for label, count in passes.items():
        yield from _fault(label, guess, count / len(typed), 1 / 4 + MOST_ABOVE_CHANCE, len(typed))


def _fault(label: str, guess: str, share: float, most: float, count: int) -> Iterator[str]:
    slack = 0 if count >= FULL_RUN else 3 * math.sqrt(most * (1 - most) / count)
    if share > most + slack and count >= 20:
        yield f"{label}: {guess} passes {share:.0%} of variants. The limit is {most:.0%}."


def by_label(variants: Sequence[Variant]) -> dict[str, list[KeyPart]]:
    parts: dict[str, list[KeyPart]] = {}
    for part in (part for variant in variants for part in variant.parts):
        parts.setdefault(part.label, []).append(part)
    return parts


def best_typed_guess(parts: Sequence[KeyPart]) -> tuple[str, float]:
    """The one answer that passes most often, and its share."""
    ranges = [[key_number(end) for end in x.range] for x in parts if x.range]
    # A low end comes before a high end at the same value, since ranges are closed.
    ends = sorted((end, side) for pair in ranges for side, end in enumerate(pair))
    passes = Counter(x.answer for x in parts if not x.range and x.kind not in ("choice", "written"))
    depth = 0
    for end, side in ends:
        depth += -1 if side else 1
        passes[f"{float(end):g}"] = max(depth, passes[f"{float(end):g}"])
    answer, count = max(passes.items(), key=lambda pair: pair[1], default=("", 0))
    return answer, count / len(parts)


def _guesses(parts: Sequence[KeyPart]) -> Iterator[tuple[str, float, float]]:
    """Each blind strategy, how often it passes, and how often it may."""
    answer, share = best_typed_guess(parts)
    is_count = all(x.range and x.range[0] == x.range[1] for x in parts)
    yield f"always answering {answer}", share, MOST_BLIND_COUNT if is_count else MOST_BLIND
    choices = [part for part in parts if part.kind == "choice"]
    chance = sum(1 / len(part.options) for part in choices) / max(1, len(choices))
    passes = Counter(strategy for part in choices for strategy in _winning_strategies(part))
    for strategy, count in passes.most_common(1):
        yield f"always picking {strategy}", count / len(parts), chance + MOST_ABOVE_CHANCE
    share = sum(map(_chance_by_shared_parameters, choices)) / len(parts)
    yield "always picking the option that shares most parameters", share, chance + MOST_ABOVE_CHANCE


def _chance_by_shared_parameters(part: KeyPart) -> float:
    """Slips that each change one parameter leave the key in their middle. A tie is drawn by lot."""
    laws = [law for option in part.options if (law := _DISTRIBUTION_OPTION.fullmatch(option))]
    if len(laws) < len(part.options):
        return 0
    features = [list(enumerate([law[1], *law[2].split(", ")])) for law in laws]
    counts = Counter(feature for own in features for feature in own)
    scores = [sum(counts[feature] - 1 for feature in own) for own in features]
    return (scores[ord(part.answer) - ord("A")] == max(scores)) / scores.count(max(scores))


def _winning_strategies(part: KeyPart) -> Iterator[str]:
    right = part.options[ord(part.answer) - ord("A")]
    others = [option for option in part.options if option != right]
    if all(map(_NUMBER_OPTION.fullmatch, part.options)):
        below = sum(float(x.strip("$")) < float(right.strip("$")) for x in others)
        yield f"the option with {below} below it"
    elif len(right) > 1.25 * max(map(len, others)):
        yield "the clearly longest option"
    elif 1.25 * len(right) < min(map(len, others)):
        yield "the clearly shortest option"
    yield f"option {part.answer}"
    yield f"the option {right[:50]!r}"
