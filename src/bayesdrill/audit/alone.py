"""Whether the parts that are offered alone need nothing but the stem."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from string import ascii_lowercase

from bayesdrill.questions.bank import Entry
from bayesdrill.questions.excerpts import alone_parts
from bayesdrill.questions.notes import without_note
from bayesdrill.questions.shortcuts import printed_numbers
from bayesdrill.questions.variants import Variant

_LEAST_VARIANTS = 3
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
        # In a few variants, a number may be in an earlier prompt by coincidence.
        needed = [_from_earlier_prompts(x, index) for x in variants if index < len(x.parts)]
        for name in sorted(set.intersection(*needed)) if len(needed) >= _LEAST_VARIANTS else ():
            yield f"{label} is offered alone, but only an earlier part prints its {name}."


def _from_earlier_prompts(variant: Variant, index: int) -> set[str]:
    """The values that a part is worked from, and that only an earlier prompt gives."""
    part, earlier = variant.parts[index], variant.parts[:index]
    own = printed_numbers(" ".join([variant.question.stem, part.prompt, *part.options]))
    given = printed_numbers(" ".join(without_note(other.prompt) for other in earlier)) - own
    values = ((name, variant.source.values.get(name)) for name in _inputs(variant, index))
    return {name for name, value in values if isinstance(value, int | Fraction) and value in given}


def _inputs(variant: Variant, index: int) -> set[str]:
    """The names in a part's `by_hand`, and in those of the parts that it follows from."""
    rule = variant.parts[index].follow_through
    names = set(re.findall(r"[A-Za-z]\w*", getattr(variant.source.parts[index], "by_hand", "")))
    labels = {source.partition(".")[0] for source in rule.parts.values()} if rule else set()
    sources = (k for k in range(index) if variant.parts[k].label in labels)
    return names.union(*(_inputs(variant, k) for k in sources))
