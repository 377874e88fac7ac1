"""A paper as its reader meets it. A worksheet's tree holds no answer for a template to leak."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import accumulate, zip_longest
from string import ascii_uppercase
from typing import Literal

from bayesdrill.errors import counted, one_line
from bayesdrill.marking.alternatives import as_alternatives
from bayesdrill.marking.key import Chart, KeyPart
from bayesdrill.notation.decimals import trimmed
from bayesdrill.papers.blueprint import Blueprint
from bayesdrill.papers.paper import Paper
from bayesdrill.prose.images import Images
from bayesdrill.prose.markdown import ItemList, Line, Prose, parse_prose
from bayesdrill.prose.maths import RenderError
from bayesdrill.questions.authoring import Multi, Part
from bayesdrill.questions.variants import Variant
from bayesdrill.questions.working import WORKING_RULE
from bayesdrill.render.answers import answer_text, typeset_answer, with_minus_signs
from bayesdrill.render.figures import draw_figure

_ROOM: dict[str, Literal["line", "lines"]] = {
    "distribution": "line",
    "formula": "line",
    "kernel": "line",
    "written": "lines",
}
_IN_WORDS = {2: "two", 3: "three", 4: "four", 5: "five"}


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
    is_lettered: bool
    """Whether the answer is one or more letters."""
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
    lead: str = ""
    """On the first item of a linked set, the words that introduce the set's stem."""
    is_continued: bool = False
    """Whether the next item is in the same linked set."""


@dataclass(frozen=True)
class CandidateDetails:
    """Whose exam paper it is. A version has no name or ID, and leaves room for them."""

    id: str
    name: str
    version: str


@dataclass(frozen=True)
class Letterhead:
    """The institution's heading: centred lines above the title, with any logo to their left."""

    institution: str
    department: str
    details: str
    """The course and date, which go under the title."""
    logo: bytes
    """PNG or JPEG, or nothing."""
    logo_name: str


@dataclass(frozen=True)
class Sheet:
    heading: str
    about: str
    """The institution, department, course and date. A letterhead takes its place."""
    code: str
    summary: str
    instructions: Prose
    rule: str
    questions: tuple[SheetQuestion, ...]
    sections: Mapping[str, str]
    """Each section's title, by the label of its first question."""
    solved: bool
    seed: str
    """Only on a worksheet's solutions, since the seed gives the key."""
    candidate: CandidateDetails | None
    images: Images = field(default_factory=dict)
    working_rule: str = ""
    letterhead: Letterhead | None = None
    bubbles: bool = False
    """Whether it is answered on a bubble sheet, and so has no grid of its own."""


def build_sheet(paper: Paper, *, solved: bool, bubbles: bool = False) -> Sheet:
    plan, candidate = paper.blueprint, paper.candidate
    total = Fraction(sum(part.full for variant in paper.variants for part in variant.parts))
    sizes = [counted(len(paper.variants), "question"), _marks(total)]
    if plan.minutes:
        sizes.append(counted(plan.minutes, "minute"))
    starts = accumulate((section.size for section in plan.section), initial=1)
    return Sheet(
        one_line(f"{plan.title}: solutions" if solved else plan.title),
        _dotted(plan.institution, plan.department, plan.course, plan.date),
        paper.code,
        ", ".join(sizes),
        _instructions(plan.instructions),
        _rule(paper),
        tuple(build_question(variant, solved=solved) for variant in paper.variants),
        {f"Q{k}": one_line(x.title) for k, x in zip(starts, plan.section, strict=False) if x.title},
        solved,
        str(paper.seed) if solved and not candidate else "",
        CandidateDetails(candidate.student or "", candidate.name, candidate.version or "")
        if candidate
        else None,
        paper.images,
        WORKING_RULE if _has_rounding(paper) else "",
        _letterhead(plan),
        bubbles,
    )


def _letterhead(plan: Blueprint) -> Letterhead | None:
    if not (plan.institution or plan.department or plan.logo):
        return None
    lines = one_line(plan.institution), one_line(plan.department), _dotted(plan.course, plan.date)
    return Letterhead(*lines, plan.logo, next(iter(plan.logo_files), ""))


def _dotted(*texts: str) -> str:
    return one_line("  ·  ".join(filter(None, texts)))


def _rule(paper: Paper) -> str:
    """Only what bears on this paper."""
    scheme = paper.blueprint.marked_by
    parts = [part for variant in paper.variants for part in variant.parts]
    follows = scheme.follow_through and any(part.follow_through for part in parts)
    return replace(scheme.keeping(*(part.kind for part in parts)), follow_through=follows).rule


def _has_rounding(paper: Paper) -> bool:
    """A paper of choices among exact values needs no rule for rounding."""
    return any(
        part.kind not in ("choice", "multi")
        or any("." in x for x in part.options if x.endswith("$"))
        for variant in paper.variants
        for part in variant.parts
    )


def _instructions(given: str | tuple[str, ...]) -> Prose:
    try:
        if isinstance(given, str):
            return parse_prose(given)
        return (ItemList(None, tuple(map(parse_prose, given))),) if given else ()
    except RenderError as error:
        raise RenderError(f"The instructions: {error}") from None


def build_question(variant: Variant, *, solved: bool) -> SheetQuestion:
    question = variant.question
    try:
        parts = tuple(
            _part(part, question.label, _part_solution(part, source) if solved else None)
            for part, source in zip_longest(variant.parts, variant.source.parts)
        )
        solution = _solution(variant) if solved else None
        place, size = (0, 1) if solved else variant.place_in_set
        stem, charts = ((), ()) if place else (parse_prose(question.stem), question.charts)
        count = _IN_WORDS.get(size, size)
        lead = f"Consider the following for the next {count} items:" * (size > 1 and bool(stem))
        return SheetQuestion(question.label, stem, charts, parts, solution, lead, place + 1 < size)
    except RenderError as error:
        raise RenderError(f"{question.id or question.label}: {error}") from None


def _solution(variant: Variant) -> QuestionSolution:
    figure = variant.figure
    return QuestionSolution(
        variant.question.id,
        variant.title,
        parse_prose(variant.question.solution),
        draw_figure(figure) if figure else "",
        parse_prose(figure.caption) if figure else (),
    )


def _part(part: KeyPart, question_label: str, solution: PartSolution | None) -> SheetPart:
    return SheetPart(
        part.label,
        part.label.removeprefix(question_label),
        _marks(part.full),
        _ROOM.get(part.kind, "box"),
        part.kind in ("choice", "multi"),
        parse_prose(part.prompt),
        tuple(zip(ascii_uppercase, map(parse_prose, part.options), strict=False)),
        solution,
    )


def _part_solution(part: KeyPart, source: Part | None) -> PartSolution:
    ranges = {"": part.range} if part.range else part.ranges
    accepted = (
        f"{name} {low} to {high}".strip() for name, (low, high) in ranges.items() if low != high
    )
    # The slips of a list of statements are its working over again.
    slips = () if isinstance(source, Multi) else part.slips
    reasons = {x.answer: [y.why for y in slips if y.answer == x.answer] for x in slips}
    return PartSolution(
        answer_text(part.answer),
        typeset_answer(part, part.answer),
        with_minus_signs(", ".join(accepted)),
        "marked by hand" if part.kind == "written" else str(part.check),
        parse_prose(part.solution),
        tuple(
            (typeset_answer(part, answer), parse_prose(" ".join(as_alternatives(whys))))
            for answer, whys in reasons.items()
        ),
    )


def _marks(marks: Fraction) -> str:
    return counted(int(marks), "mark") if marks.denominator == 1 else f"{trimmed(marks, 2)} marks"
