"""A variant as the data that a page's script shows and marks."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_uppercase

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.outputs import key_text
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tree import Name, substitute
from bayesdrill.notation.writing import expression_text
from bayesdrill.prose.images import all_images
from bayesdrill.prose.markdown import parse_prose
from bayesdrill.questions.lessons import Lesson
from bayesdrill.questions.variants import Variant
from bayesdrill.render.charts import charts_svg
from bayesdrill.render.figures import draw_figure
from bayesdrill.render.html import image_url, prose_html
from bayesdrill.render.terminal_study import slip_for_history

Data = dict[str, object]


def variant_data(variant: Variant) -> Data:
    question, figure = variant.question, variant.figure
    charts = f"<figure>{charts_svg(question.charts)}</figure>" * bool(question.charts)
    drawn = (
        f"<figure>{draw_figure(figure)}<figcaption>{markdown_html(figure.caption)}</figcaption></figure>"
        if figure
        else ""
    )
    return {
        "id": question.id,
        "digest": _digest(*variant.as_asked, *(part.answer for part in variant.parts)),
        "stem": markdown_html(question.stem) + charts,
        "hint": markdown_html(question.hint or "This question has no hint."),
        "working": markdown_html(question.solution),
        "figure": drawn,
        "parts": [_part(part, variant) for part in variant.parts],
    }


def image_urls(sources: Iterable[Variant | Lesson]) -> dict[str, str]:
    """A page holds each image once, however many variants show it."""
    images = all_images(source.images for source in sources)
    return {name: image_url(name, data) for name, data in images.items()}


def _part(part: KeyPart, variant: Variant) -> Data:
    slips = [
        {
            "answer": x.answer,
            "range": x.range,
            "why": markdown_html(x.why),
            "text": slip_for_history(part, x),
        }
        for x in part.slips
    ]
    return {
        "label": part.label,
        "letter": part.label.removeprefix(variant.question.label),
        "kind": part.kind,
        "marks": float(part.marks),
        "prompt": markdown_html(part.prompt),
        "options": dict(zip(ascii_uppercase, map(markdown_html, part.options), strict=False)),
        "answer": part.answer,
        "value": _value(part),
        "range": part.range,
        "key": key_text(part).replace("-", "−").replace(";", ", "),
        "slips": slips,
        "rule": _follow_through(part, variant),
        "solution": markdown_html(part.solution),
    }


def _value(part: KeyPart) -> str:
    """It is equal for two parts that have the same answer, however their options are lettered."""
    options = dict(zip(ascii_uppercase, part.options, strict=False))
    answers = (options.get(x, x) for x in part.answer.split(";"))
    return _digest(*sorted(answers)) if part.answer else _digest(part.prompt, part.solution)


def _digest(*texts: str) -> str:
    return hashlib.blake2s(repr(texts).encode(), digest_size=6).hexdigest()


def _follow_through(part: KeyPart, variant: Variant) -> Data | None:
    """Its inputs are renamed, since the page's arithmetic ignores case and knows no Greek."""
    if not (rule := part.follow_through):
        return None
    answers = {x.label: x.answer for x in variant.parts}
    keys = rule.constants | {name: answers[label] for name, label in rule.parts.items()}
    renamed = {name: Name(f"v{index}") for index, name in enumerate(keys)}
    return {
        "formula": expression_text(substitute(parse_expression(rule.formula), renamed)),
        "inputs": [
            {"name": renamed[name].name, "label": rule.parts.get(name), "key": key}
            for name, key in keys.items()
        ],
        "places": part.places,
    }


@lru_cache(maxsize=1024)
def markdown_html(markdown: str) -> str:
    return str(prose_html(parse_prose(markdown)))
