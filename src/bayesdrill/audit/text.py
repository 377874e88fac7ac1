"""One variant's words and maths, as they will be printed."""

import re
from collections.abc import Iterator

from bayesdrill.marking.schemes import Scheme
from bayesdrill.papers.blueprint import Blueprint, Section
from bayesdrill.papers.paper import Paper
from bayesdrill.prose.markdown import SPANS, parse_prose
from bayesdrill.prose.maths import RenderError
from bayesdrill.questions.variants import Variant
from bayesdrill.render.document import build_sheet
from bayesdrill.render.html import sheet_html
from bayesdrill.render.pdf import sheet_pdf
from bayesdrill.render.terminal_question import question_terminal

_LEFT_OVER = re.compile(
    r"\b(nan|NaN|zoo|TODO)\b|(?<=[a-z=$] )None\b|\$None|<<|>>"
    r"|\b(Fraction|Verified)\(|\bnp\.float|\d{16}"
)
# Outside maths, these are what a lost f-string, r-string or $ leaves behind.
_STRAY_IN_WORDS = re.compile(r"\{\w+\}|\\[a-zA-Z]{2,}")
_CONTROL = re.compile("[\a\b\f\v\t\r]")


def text_faults(variant: Variant) -> Iterator[str]:
    for text in _texts(variant):
        words = SPANS.sub(" ", text)
        found = _CONTROL.search(text)
        # Nothing is filled into a fixed question, so its words are just as they were typed.
        if not variant.source.is_fixed:
            found = found or _LEFT_OVER.search(text)
        if found := found or _STRAY_IN_WORDS.search(words):
            yield f"The text holds {found[0]!r}, in {text[:60]!r}."
        try:
            parse_prose(text)
        except RenderError as error:
            yield str(error)
    if variant.source.is_fixed:
        return
    if not variant.question.hint:
        yield "It has no hint."
    yield from (f"{part.label} has no working." for part in variant.parts if not part.solution)


def printing_faults(variants: list[Variant], scheme: Scheme) -> Iterator[str]:
    """Every output, with its figures. It is slow, so it is for a few variants."""
    try:
        blueprint = Blueprint(scheme=scheme.name, section=(Section(count=1),))
        sheet = build_sheet(Paper(blueprint, 0, tuple(variants)), solved=True)
        sheet_html(sheet)
        sheet_pdf(sheet)
        for question in sheet.questions:
            question_terminal(question)
    except RenderError as error:
        yield str(error)


def _texts(variant: Variant) -> Iterator[str]:
    question = variant.question
    yield from (question.stem, question.hint, question.solution)
    for part in variant.parts:
        yield from (part.prompt, *part.options, part.solution, *(slip.why for slip in part.slips))
