"""One part of a question, made to stand alone as an item."""

import re
from dataclasses import replace

from msgspec import structs

from bayesdrill.marking.key import KeyPart
from bayesdrill.questions.authoring import Choice, Multi
from bayesdrill.questions.variants import Variant

_ANSWER_NOTE = re.compile(r" \*\([^*]*\)\*$")


def steps_before(variant: Variant, index: int) -> list[int]:
    """The earlier parts that may set the scene. A pool of statements never does."""
    return [k for k in range(index) if not isinstance(variant.source.parts[k], Multi)]


def excerpt(variant: Variant, index: int) -> Variant:
    """Earlier parts may hold numbers that it needs, so they stay in the stem as unmarked steps."""
    question, steps = variant.question, steps_before(variant, index)
    stem, working = [question.stem], [question.solution]
    for k in steps:
        order = "First" if k == steps[0] else "Next"
        stem.append(f"*{order}, for no marks:* {_step(variant.parts[k], variant.source.parts[k])}")
        working.append(f"*{order}:* {variant.parts[k].solution}")
    part = structs.replace(variant.parts[index], label=question.label, follow_through=None)
    if steps:
        part = structs.replace(part, prompt=f"**For the marks:** {part.prompt}")
    joined = {"stem": "\n\n".join(stem), "solution": "\n\n".join(filter(None, working))}
    source = replace(variant.source, parts=[variant.source.parts[index]])
    return replace(
        variant, question=structs.replace(question, **joined), parts=(part,), source=source
    )


def as_written(part: KeyPart) -> KeyPart:
    """To be marked by hand, with its answer as the marker's guide."""
    kept = ("question", "prompt", "options", "answer", "range", "check", "solution")
    return KeyPart(part.label, "written", part.marks, **{x: getattr(part, x) for x in kept})


def _step(part: KeyPart, source: object) -> str:
    prompt = _ANSWER_NOTE.sub("", part.prompt)
    if not isinstance(source, Choice):
        return prompt
    return "\n".join([prompt, "", *(f"- {text}" for text in part.options)])
