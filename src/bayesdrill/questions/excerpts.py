"""One part of a question, set as an item with only the stem."""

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


def excerpt(variant: Variant, index: int, label: str = "") -> Variant:
    """The hint and the figure are left out, since they may be about the other parts."""
    label = label or variant.question.label
    question, figure = structs.replace(variant.question, label=label), variant.figure
    if len(variant.parts) > 1:
        question, figure = structs.replace(question, hint=""), None
    part = structs.replace(variant.parts[index], label=label, follow_through=None)
    source = replace(variant.source, parts=[variant.source.parts[index]])
    return replace(variant, question=question, parts=(part,), source=source, figure=figure)


def as_written(part: KeyPart) -> KeyPart:
    """To be marked by hand, with its answer as the marker's guide."""
    kept = ("question", "prompt", "options", "answer", "range", "check", "solution")
    return KeyPart(part.label, "written", part.marks, **{x: getattr(part, x) for x in kept})
