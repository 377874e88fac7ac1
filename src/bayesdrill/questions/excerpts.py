"""One part of a question, set as an item with only the stem."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase

from msgspec import structs

from bayesdrill.catalogue.headings import Heading
from bayesdrill.marking.key import KeyPart
from bayesdrill.questions.authoring import Multi
from bayesdrill.questions.notes import without_note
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
        figure=None if variant.figure and variant.figure.shaded else variant.figure,
    )


def excerpt(variant: Variant, index: int, label: str = "") -> Variant:
    label, variant = label or variant.question.label, with_parts(variant, [index])
    part = structs.replace(variant.parts[0], label=label, follow_through=None)
    return replace(variant, question=structs.replace(variant.question, label=label), parts=(part,))


def with_results_given(variant: Variant, index: int) -> Variant:
    """The stem gains each earlier part with its answer, for a part that cannot stand alone."""
    steps = [
        f"*Solved for you:* {without_note(part.prompt)}\n\n*Answer:* {_answer(part)}"
        for part, source in zip(variant.parts[:index], variant.source.parts, strict=False)
        if part.answer and not isinstance(source, Multi)
    ]
    stem = "\n\n".join([variant.question.stem, *steps])
    return replace(variant, question=structs.replace(variant.question, stem=stem))


def _answer(part: KeyPart) -> str:
    return part.options[ord(part.answer) - ord("A")] if part.options else f"`{part.answer}`"


def as_written(part: KeyPart) -> KeyPart:
    """To be marked by hand, with its answer as the marker's guide."""
    kept = ("question", "prompt", "options", "answer", "range", "check", "solution")
    return KeyPart(part.label, "written", part.marks, **{x: getattr(part, x) for x in kept})
