"""One part of a question, set as an item with only the stem."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase

from msgspec import structs

from bayesdrill.catalogue.headings import Heading
from bayesdrill.marking.key import KeyPart
from bayesdrill.questions.variants import Variant

NONE_ALONE = "none of its parts can stand alone"


def alone_parts(heading: Heading, variant: Variant) -> list[int]:
    """The places of the parts that need nothing but the stem."""
    places = range(len(variant.parts))
    if heading.alone is not None:
        return [k for k in places if ascii_lowercase[k] in heading.alone]
    return list(places) if heading.is_exam_item else [0]


def with_parts(variant: Variant, places: Sequence[int]) -> Variant:
    """The hint and a shaded figure are left out, since they may be about the other parts."""
    if len(places) == len(variant.parts):
        return variant
    return replace(
        variant,
        question=structs.replace(variant.question, hint=""),
        parts=tuple(variant.parts[k] for k in places),
        source=replace(variant.source, parts=[variant.source.parts[k] for k in places]),
        figure=None if variant.figure and variant.figure.shade else variant.figure,
    )


def excerpt(variant: Variant, index: int, label: str = "") -> Variant:
    label, variant = label or variant.question.label, with_parts(variant, [index])
    part = structs.replace(variant.parts[0], label=label, follow_through=None)
    return replace(variant, question=structs.replace(variant.question, label=label), parts=(part,))


def as_written(part: KeyPart) -> KeyPart:
    """To be marked by hand, with its answer as the marker's guide."""
    kept = ("question", "prompt", "options", "answer", "range", "check", "solution")
    return KeyPart(part.label, "written", part.marks, **{x: getattr(part, x) for x in kept})
