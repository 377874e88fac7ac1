"""Whether the parts that are offered alone need nothing but the stem."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from string import ascii_lowercase

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.ranges import key_number
from bayesdrill.notation.decimals import brief
from bayesdrill.questions.bank import Entry
from bayesdrill.questions.excerpts import alone_parts
from bayesdrill.questions.shortcuts import printed_numbers
from bayesdrill.questions.variants import Variant

_POINTS_BACK = re.compile(
    r"\b(parts? \(?[a-z]\)|(previous|preceding|earlier|last) (part|item|answer))|^Hence\b",
    re.IGNORECASE,
)


def alone_faults(entry: Entry, variants: Sequence[Variant]) -> Iterator[str]:
    first = variants[0]
    for letter in sorted(set(entry.alone or "") - set(ascii_lowercase[: len(first.parts)])):
        yield f"`alone` lists ({letter}), but the question has no such part."
    for index in filter(None, alone_parts(entry, first)):
        label = first.parts[index].label
        if found := _POINTS_BACK.search(first.parts[index].prompt):
            yield f"{label} is offered alone, but its prompt says {found[0]!r}."
        # In one variant, a number may be in an earlier prompt by coincidence.
        needed = [_from_earlier_prompts(x, index) for x in variants if index < len(x.parts)]
        if all(needed):
            yield (
                f"{label} is offered alone, but it is worked from {brief(min(needed[0]))}, which "
                "only an earlier part prints. (Seed 0.)"
            )


def _from_earlier_prompts(variant: Variant, index: int) -> set[Fraction]:
    """The numbers that a part's follow-through uses, and that only an earlier prompt gives."""
    part, earlier = variant.parts[index], variant.parts[:index]
    own = printed_numbers(" ".join([variant.question.stem, part.prompt, *part.options]))
    given = printed_numbers(" ".join(other.prompt.partition(" *(")[0] for other in earlier))
    return _constants(part, earlier) & (given - own)


def _constants(part: KeyPart, earlier: Sequence[KeyPart]) -> set[Fraction]:
    if not (rule := part.follow_through):
        return set()
    labels = {source.partition(".")[0] for source in rule.parts.values()}
    inherited = (_constants(other, earlier) for other in earlier if other.label in labels)
    return set(map(key_number, rule.constants.values())).union(*inherited)
