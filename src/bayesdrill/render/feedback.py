"""A student's feedback page, and the class report."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from markupsafe import Markup

from bayesdrill.errors import counted, printable
from bayesdrill.folders import safe_names
from bayesdrill.marking.alternatives import slip_reasons
from bayesdrill.marking.grading import Grading
from bayesdrill.marking.item_analysis import Analysis
from bayesdrill.marking.key import KeyQuestion
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.outputs import key_text, shown
from bayesdrill.marking.scripts import Script
from bayesdrill.prose.markdown import parse_prose
from bayesdrill.prose.maths import RenderError
from bayesdrill.render.html import html_page, html_template, prose_html, with_images
from bayesdrill.render.slips import slip_markdown

_MOST_SLIPS = 15
_MOST_BARS = 20
_MOST_REMEMBERED = 20_000


def feedback_pages(grading: Grading) -> Iterator[tuple[str, bytes]]:
    """One at a time, each with its file name. A page holds nothing of any other student."""
    draw = html_template("marked_part").module.marked_part  # type: ignore[attr-defined]
    # A class shares most of its marks, so each is drawn once.
    drawn: dict[int, Markup] = {}

    def part_html(mark: Mark) -> Markup:
        if id(mark) not in drawn:
            if len(drawn) > _MOST_REMEMBERED:
                drawn.clear()
            drawn[id(mark)] = draw(mark, slip_reasons(mark), _text, shown, key_text, printable)
        return drawn[id(mark)]

    # A script in doubt gets no page, which might go to the wrong student or show the wrong key.
    scripts = [script for script in grading.scripts if not script.doubt]
    for script, name in zip(scripts, safe_names(x.student.id for x in scripts), strict=True):
        questions = [
            (question, Markup().join(map(part_html, marks))) for question, marks in _grouped(script)
        ]
        page = html_page(
            "feedback",
            heading=printable(grading.key.title) or "Your marks",
            footer="",
            script=script,
            questions=questions,
            has_maths=any(question or "<math" in parts for question, parts in questions),
            text=_text,
            shown=shown,
        )
        yield f"{name}.html", with_images(page, grading.key.images).encode()


def class_report(grading: Grading, analysis: Analysis) -> bytes:
    page = html_page(
        "class_report",
        heading=f"{printable(grading.key.title) or 'Marks'}: class report",
        footer="",
        grading=grading,
        totals=analysis.totals,
        items=analysis.items,
        out_of=max(script.out_of for script in grading.scripts),
        in_doubt=sum(bool(script.doubt) for script in grading.scripts),
        waiting=sum(len(script.pending) for script in grading.scripts),
        bars=_bars([float(script.total) for script in grading.scripts], grading),
        slips=[
            (one, _text(slip_markdown(one.part, one.slip)))
            for one in analysis.common_slips()[:_MOST_SLIPS]
        ],
        notices=list(map(printable, grading.notices)),
        shown=shown,
        counted=counted,
        figure=lambda x: "–" if x is None else f"{x:.2f}".replace("-", "−"),
    )
    return with_images(page, grading.key.images).encode()


def _grouped(script: Script) -> Iterator[tuple[KeyQuestion | None, list[Mark]]]:
    questions = {question.label: question for question in script.paper.questions}

    def question_of(mark: Mark) -> KeyQuestion | None:
        return questions.get(mark.part.label) or questions.get(mark.part.label[:-1])

    return ((question, list(marks)) for question, marks in groupby(script.marks, question_of))


@lru_cache(maxsize=8192)
def _text(markdown: str) -> Markup:
    try:
        return prose_html(parse_prose(printable(markdown)))
    except RenderError:
        # A key typed by hand may hold a stray $, which must not stop the marking.
        return Markup("<p>{}</p>").format(printable(markdown))


def _bars(totals: Sequence[float], grading: Grading) -> list[tuple[str, int]]:
    """Each band of totals, from its lower end up to the next band's, with its count."""
    low, high = min(0, *totals), float(max(script.out_of for script in grading.scripts))
    widths = (size * 10**power for power in range(9) for size in (1, 2, 5))
    width = next(one for one in widths if (high - low) / one < _MOST_BARS)
    counts = Counter(math.floor(total / width + 1e-9) for total in totals)
    bands = range(math.floor(low / width), math.floor(high / width) + 1)
    return [(str(band * width).replace("-", "−"), counts[band]) for band in bands]
