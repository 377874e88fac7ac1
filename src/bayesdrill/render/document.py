"""A paper as its reader meets it. A worksheet's tree holds no answer for a template to leak."""

from dataclasses import dataclass
from fractions import Fraction
from string import ascii_uppercase
from typing import Literal

from bayesdrill.marking.key import Chart, KeyPart
from bayesdrill.notation.algebra import read_formula
from bayesdrill.notation.decimals import trimmed
from bayesdrill.notation.latex import expression_latex
from bayesdrill.papers.assembly import Paper
from bayesdrill.questions.variants import Variant
from bayesdrill.render.figures import draw_figure
from bayesdrill.render.maths import RenderError, parse_maths
from bayesdrill.render.prose import Line, Maths, Prose, parse_prose

_ROOM: dict[str, Literal["line", "lines"]] = {
    "distribution": "line",
    "formula": "line",
    "kernel": "line",
    "written": "lines",
}


@dataclass(frozen=True)
class PartSolution:
    answer: str
    """As it would be typed."""
    typeset: Line
    accepted: str
    """The range that earns the marks, or nothing if only the answer does."""
    check: str
    working: Prose
    slips: tuple[tuple[Line, Prose], ...]

    @property
    def notes(self) -> str:
        return f"({f'accept {self.accepted}; ' if self.accepted else ''}{self.check})"


@dataclass(frozen=True)
class SheetPart:
    label: str
    letter: str
    """Empty if the question has one part."""
    marks: str
    room: Literal["box", "line", "lines"]
    """Where its answer is written."""
    prompt: Prose
    options: tuple[tuple[str, Prose], ...]
    solution: PartSolution | None


@dataclass(frozen=True)
class QuestionSolution:
    id: str
    title: str
    working: Prose
    figure: str
    """SVG, or nothing."""
    caption: Prose


@dataclass(frozen=True)
class SheetQuestion:
    label: str
    stem: Prose
    charts: tuple[Chart, ...]
    parts: tuple[SheetPart, ...]
    solution: QuestionSolution | None


@dataclass(frozen=True)
class Sheet:
    heading: str
    code: str
    summary: str
    rule: str
    questions: tuple[SheetQuestion, ...]
    solved: bool
    seed: str
    """Empty on a worksheet, since the seed gives the key."""


def build_sheet(paper: Paper, *, solved: bool) -> Sheet:
    total = Fraction(sum(part.marks for variant in paper.variants for part in variant.parts))
    return Sheet(
        f"{paper.title}: solutions" if solved else paper.title,
        paper.code,
        f"{_counted(Fraction(len(paper.variants)), 'question')}, {_counted(total, 'mark')}",
        paper.scheme.rule,
        tuple(build_question(variant, solved=solved) for variant in paper.variants),
        solved,
        str(paper.seed) if solved else "",
    )


def build_question(variant: Variant, *, solved: bool) -> SheetQuestion:
    question = variant.question
    try:
        parts = tuple(_part(part, question.label, solved) for part in variant.parts)
        solution = _solution(variant) if solved else None
        return SheetQuestion(
            question.label, parse_prose(question.stem), question.charts, parts, solution
        )
    except RenderError as error:
        raise RenderError(f"{question.id}: {error}") from None


def _solution(variant: Variant) -> QuestionSolution:
    figure = variant.figure
    return QuestionSolution(
        variant.question.id,
        variant.title,
        parse_prose(variant.question.solution),
        draw_figure(figure) if figure else "",
        parse_prose(figure.caption) if figure else (),
    )


def _part(part: KeyPart, question_label: str, solved: bool) -> SheetPart:
    return SheetPart(
        part.label,
        part.label.removeprefix(question_label),
        _counted(Fraction(part.marks), "mark"),
        _ROOM.get(part.kind, "box"),
        parse_prose(part.prompt),
        tuple(zip(ascii_uppercase, map(parse_prose, part.options), strict=False)),
        _part_solution(part) if solved else None,
    )


def _part_solution(part: KeyPart) -> PartSolution:
    ranges = {"": part.range} if part.range else part.ranges
    accepted = (
        f"{name} {low} to {high}".strip() for name, (low, high) in ranges.items() if low != high
    )
    # A multi-select's slips are its working over again.
    slips = () if part.kind == "multi" else part.slips
    return PartSolution(
        _signed(part.answer.replace(";", ", ")) or "see the working",
        _typeset(part, part.answer),
        _signed(", ".join(accepted)),
        str(part.check),
        parse_prose(part.solution),
        tuple((_typeset(part, slip.answer), parse_prose(slip.why)) for slip in slips),
    )


def _typeset(part: KeyPart, answer: str) -> Line:
    if part.kind not in ("formula", "kernel"):
        return (_signed(answer.replace(";", ", ")) or "see the working",)
    return (Maths(parse_maths(expression_latex(read_formula(answer, part.names)[0]), False)),)


def _signed(text: str) -> str:
    return text.replace("-", "−")


def _counted(number: Fraction, noun: str) -> str:
    return f"{trimmed(number, 2)} {noun}{'' if number == 1 else 's'}"
