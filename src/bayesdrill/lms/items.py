"""A variant as pieces of HTML, with its maths left as LaTeX for the system to typeset."""

import hashlib
from dataclasses import dataclass
from decimal import Decimal
from string import ascii_uppercase

from markupsafe import Markup, escape

from bayesdrill.marking.alternatives import as_alternatives
from bayesdrill.marking.key import KeyPart, Range
from bayesdrill.prose.commands import standard_latex
from bayesdrill.prose.images import Images
from bayesdrill.prose.markdown import Display, Maths, parse_prose
from bayesdrill.questions.variants import Variant
from bayesdrill.questions.working import WORKING_RULE
from bayesdrill.render.charts import charts_svg
from bayesdrill.render.figures import draw_figure
from bayesdrill.render.html import IMAGE_TAG, prose_html
from bayesdrill.render.pdf import svg_as_png
from bayesdrill.render.text_maths import text_maths

_DECIMAL_ONLY = "Type a decimal with a point: no fraction, comma or % sign."


@dataclass(frozen=True)
class Picture:
    name: str
    png: bytes
    description: str
    width: int


@dataclass(frozen=True)
class QuizAnswer:
    """An option, or a closed range of numbers."""

    text: Markup
    is_right: bool
    why: str
    """In Markdown."""
    low: Decimal = Decimal(0)
    high: Decimal = Decimal(0)

    @property
    def feedback(self) -> Markup:
        return _html(self.why)

    @property
    def plain_feedback(self) -> Markup:
        """With its maths as Unicode text, for a place where LaTeX is not typeset."""
        return prose_html(parse_prose(self.why), lambda maths: escape(text_maths(maths.element)))


@dataclass(frozen=True)
class Gap:
    kind: str
    letter: str
    marks: Decimal
    prompt: Markup
    answers: tuple[QuizAnswer, ...]
    solution: Markup


@dataclass(frozen=True)
class QuizItem:
    name: str
    stem: Markup
    chart: Picture | None
    gaps: tuple[Gap, ...]
    working: Markup
    figure: Picture | None
    caption: Markup
    images: Images
    """Those that its text includes."""

    @property
    def files(self) -> Images:
        return {x.name: x.png for x in (self.chart, self.figure) if x} | dict(self.images)

    @property
    def marks(self) -> Decimal:
        return sum((gap.marks for gap in self.gaps), Decimal(0))


def build_item(variant: Variant, name: str, most_places: int | None) -> QuizItem:
    question, figure = variant.question, variant.figure
    titles = ", ".join(chart.title for chart in question.charts)
    width = 640 if question.charts[1:] else 360
    has_number = any(part.kind == "number" for part in variant.parts)
    return QuizItem(
        name,
        _html(f"{question.stem}\n\n*{WORKING_RULE}*" if has_number else question.stem),
        _picture(charts_svg(question.charts), titles, width) if question.charts else None,
        tuple(_gap(x, x.label.removeprefix(question.label), most_places) for x in variant.parts),
        _html(question.solution),
        _picture(draw_figure(figure), "The posterior", 420) if figure else None,
        _html(figure.caption if figure else ""),
        variant.images,
    )


def in_folder(html: str, folder: str) -> str:
    """With its images where the system will keep them, and no wider than the page."""
    return IMAGE_TAG.sub(rf'<img src="{folder}/\1" style="max-width: 100%"', html)


def _gap(part: KeyPart, letter: str, most_places: int | None) -> Gap:
    prompt, solution = part.prompt, part.solution
    if part.range:
        power = max(0, part.places - most_places) if most_places else 0
        scaling = f"Then multiply by {10**power}, and give that. " * bool(power)
        prompt += f"\n\n*{scaling}{_DECIMAL_ONLY}*"
        answers = [_number(part.answer, part.range, None, power)]
        ranges = {slip.answer: slip.range for slip in part.slips if slip.range}
        answers += [_number(x, ends, _reasons(part, x), power) for x, ends in ranges.items()]
        solution += f"\n\n**Answer:** {answers[0].text}"
    else:
        options = dict(zip(ascii_uppercase, part.options, strict=False))
        answers = [
            QuizAnswer(_html(text), name == part.answer, _reasons(part, name))
            for name, text in options.items()
        ]
        solution += f"\n\n**Answer:** {options[part.answer]}" if options else ""
    return Gap(part.kind, letter, part.marks, _html(prompt), tuple(answers), _html(solution))


def _reasons(part: KeyPart, answer: str) -> str:
    return "\n\n".join(as_alternatives(slip.why for slip in part.slips if slip.answer == answer))


def _number(text: str, ends: Range, slip: str | None, power: int) -> QuizAnswer:
    value, low, high = (Decimal(x).scaleb(power) for x in (text, *ends))
    return QuizAnswer(Markup(f"{value:f}"), slip is None, slip or "", low, high)


def _picture(svg: str, description: str, width: int) -> Picture:
    png = svg_as_png(svg)
    return Picture(f"{hashlib.sha256(png).hexdigest()[:16]}.png", png, description, width)


def _html(markdown: str) -> Markup:
    # There is no style sheet to rule a table.
    ruled = Markup('<table border="1" cellpadding="6" style="border-collapse: collapse">')
    return prose_html(parse_prose(markdown), _as_latex).replace(Markup("<table>"), ruled)


def _as_latex(maths: Maths | Display) -> Markup:
    """Without the characters that a system's HTML cleaner, or Moodle's cloze, would take."""
    latex = " ".join(standard_latex(maths.latex).split())
    if "cancel" in latex:
        latex = rf"\require{{cancel}}{latex}"
    for sign, command in {"<": r"\lt ", ">": r"\gt ", "~": "\\ "}.items():
        latex = latex.replace(sign, command)
    return Markup(r"\[{}\]" if isinstance(maths, Display) else r"\({}\)").format(latex)
