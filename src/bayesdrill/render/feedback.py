"""A student's feedback page."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from markupsafe import Markup

from bayesdrill.errors import printable
from bayesdrill.folders import safe_names
from bayesdrill.marking.alternatives import slip_reasons
from bayesdrill.marking.grading import Grading
from bayesdrill.marking.key import KeyQuestion
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.outputs import key_text, shown
from bayesdrill.marking.scripts import Script
from bayesdrill.prose.markdown import parse_prose
from bayesdrill.prose.maths import RenderError
from bayesdrill.render.html import html_environment, prose_html, with_images

_MOST_REMEMBERED = 20_000


def feedback_pages(grading: Grading) -> Iterator[tuple[str, bytes]]:
    """One at a time, each with its file name. A page holds nothing of any other student."""
    environment = html_environment()
    # Jinja applies a filter far more quickly than it calls a function.
    environment.filters |= {
        "text": text_html, "shown": shown, "key_text": key_text, "printable": printable,
    }  # fmt: skip
    template = environment.get_template("html/feedback.html")
    draw = environment.get_template("html/marked_part.html").module.marked_part  # type: ignore[attr-defined]
    # A class shares most of its marks, so each is drawn once.
    drawn: dict[int, Markup] = {}

    def part_html(mark: Mark) -> Markup:
        if id(mark) not in drawn:
            if len(drawn) > _MOST_REMEMBERED:
                drawn.clear()
            drawn[id(mark)] = draw(mark, slip_reasons(mark))
        return drawn[id(mark)]

    # A script in doubt gets no page, which might go to the wrong student or show the wrong key.
    scripts = [script for script in grading.scripts if not script.doubt]
    for script, name in zip(scripts, safe_names(x.student.id for x in scripts), strict=True):
        questions = [
            (question, Markup("".join(map(part_html, marks))))
            for question, marks in _grouped(script)
        ]
        page = template.render(
            heading=printable(grading.key.title) or "Your marks",
            footer="",
            script=script,
            questions=questions,
            has_maths=any(question or "<math" in parts for question, parts in questions),
        )
        yield f"{name}.html", with_images(page, grading.key.images).encode()


def _grouped(script: Script) -> Iterator[tuple[KeyQuestion | None, list[Mark]]]:
    questions = {question.label: question for question in script.paper.questions}

    def question_of(mark: Mark) -> KeyQuestion | None:
        return questions.get(mark.part.label) or questions.get(mark.part.label[:-1])

    return ((question, list(marks)) for question, marks in groupby(script.marks, question_of))


@lru_cache(maxsize=8192)
def text_html(markdown: str) -> Markup:
    try:
        return prose_html(parse_prose(printable(markdown)))
    except RenderError:
        # A key typed by hand may hold a stray $, which must not stop the marking.
        return Markup("<p>{}</p>").format(printable(markdown))
