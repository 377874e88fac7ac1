"""A Markdown question: read once, and then made into a Question for each draw."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bayesdrill.catalogue.headings import front_matter_lines
from bayesdrill.marking.key import Chart
from bayesdrill.questions.authoring import Part, Question, QuestionError, Unasked
from bayesdrill.questions.documents.blocks import Scope, Step, read_block
from bayesdrill.questions.documents.functions import is_true, items_of
from bayesdrill.questions.documents.interpreter import Interpreter
from bayesdrill.questions.documents.needs import needed_parts
from bayesdrill.questions.documents.outline import Line, Passage, read_outline
from bayesdrill.questions.documents.parts import PartReader, posterior_in
from bayesdrill.questions.documents.syntax import Form, form, parse_formula, spelt
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.figures import Figure, prior_and_posterior
from bayesdrill.questions.lines import Text, at_line

_BLOCK = re.compile(r"``` ?\{?(values|settings|model)\b *([A-Za-z]\w*)?\}?")
_BRANCH = re.compile(r":{3,} *(?:(else *)?(?:if\b(.*))?)")
_MODEL_BLOCK = re.compile(r"^``` ?\{?model.*?$(.*?)^```", re.DOTALL | re.MULTILINE)
_DECLARED = re.compile(r"(?:^|;) *(\w+) *~", re.MULTILINE)
_MATHS = re.compile(r"(?<!\\)\$+[^$`]+\$+")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


@dataclass
class _Branching:
    """Of the lines under `::: if`, `::: else if` and `::: else`, those of the first that holds."""

    line: int
    branches: list[tuple[int, Form, list["_Piece"]]] = field(default_factory=list)


_Piece = Line | Step | _Branching


class Document:
    def __init__(self, text: str) -> None:
        text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
        lines = list(enumerate((x.expandtabs(4).rstrip() for x in text.split("\n")), 1))
        self._pieces = _pieces(iter(lines[front_matter_lines(text) :]))
        _refuse_idle_variables(text)

    def run(self, draw: Draw) -> tuple[tuple[Line, ...], Scope]:
        """The lines of prose that apply, and the names that the blocks have defined."""
        scope = Scope(Interpreter(draw))
        return tuple(_run(self._pieces, scope)), scope

    def make(self, draw: Draw, asked: str = "") -> Question:
        """`asked` has the letters of the parts that will be printed, unless they all will."""
        lines, scope = self.run(draw)
        interpreter, outline = scope.interpreter, read_outline(lines)
        interpreter.draw, is_fixed = None, not interpreter.has_drawn
        needed, parts = needed_parts(outline, asked, scope.names), list[Part]()
        for place, section in enumerate(outline.parts):
            with at_line(section.line):
                is_needed = place in needed
                parts.append(
                    PartReader(section, scope, is_fixed).part() if is_needed else Unasked()
                )
        figure = _figure(outline.others["figure"], scope) if "figure" in outline.others else None
        texts = {name: section.prompt for name, section in outline.others.items()}
        charts = [_chart(text, scope) for text in outline.charts]
        # The audit looks among the values for the models' numbers.
        posteriors = {f"posterior {k}": x for k, x in enumerate(scope.posteriors.values())}
        return Question(
            stem=outline.stem,
            values=scope.names | posteriors,
            parts=parts,
            hint=texts.get("hint", ""),
            working=texts.get("working", ""),
            charts=charts,
            figure=figure,
            interpreter=interpreter.read,
            is_fixed=is_fixed and all(getattr(part, "shows_all", True) for part in parts),
        )


def _pieces(lines: Iterator[Line]) -> list[_Piece]:
    document: list[_Piece] = []
    pieces, open_ones = document, list[_Branching]()
    for number, line in lines:
        with at_line(number):
            if block := _BLOCK.fullmatch(line.strip()):
                body = Text("\n".join(x for _, x in _until_fence(lines)[:-1]), number + 1)
                pieces += read_block(block[1], block[2] or "", body)
            elif line.lstrip().startswith("```"):
                _refuse_misspelt_block(line)
                pieces += [(number, line), *_until_fence(lines)]
            elif not line.startswith(":::"):
                pieces.append((number, line))
            else:
                _branch(number, line, pieces, open_ones)
                pieces = open_ones[-1].branches[-1][2] if open_ones else document
    for unclosed in open_ones:
        with at_line(unclosed.line):
            raise QuestionError("This condition is never closed. End it with a line of :::.")
    return document


def _branch(number: int, line: str, pieces: list[_Piece], open_ones: list[_Branching]) -> None:
    found = _BRANCH.fullmatch(line)
    if not found or not (open_ones or (found[2] and not found[1])):
        raise QuestionError("Open a condition with `::: if ...`, and close it with `:::` alone.")
    if found[2] and not found[1]:
        open_ones.append(_Branching(number))
        pieces.append(open_ones[-1])
    if found[1] or found[2]:
        condition = parse_formula(found[2].strip(" `")) if found[2] else form("value", True)
        open_ones[-1].branches.append((number, condition, []))
    else:
        open_ones.pop()


def _until_fence(lines: Iterator[Line]) -> list[Line]:
    taken = []
    for number, line in lines:
        taken.append((number, line))
        if line.strip() == "```":
            return taken
        if line.startswith("```"):
            break
    raise QuestionError("This block is never closed. End it with a line of ``` alone.")


def _refuse_misspelt_block(line: str) -> None:
    """Any other block is printed as code, which would put the draws on the student's paper."""
    if re.match(r"\s*``` ?\{?(val|var|set|model|draw|data|r[ ,}])", line, re.IGNORECASE):
        raise QuestionError(
            "A block that is run starts with ```values, ```settings or ```model. To print some "
            "code in the question, start it with ``` alone."
        )


def _refuse_idle_variables(text: str) -> None:
    """If an observation's name is misspelt, it has no value, and the posterior is the prior."""
    formulas = _MATHS.sub(lambda found: " ".join(re.findall("<<.*?>>", found[0])), text)
    names = Counter(re.findall(r"[A-Za-z]\w*", re.sub(r"sampling\(.*?\)", "", spelt(formulas))))
    for block in _MODEL_BLOCK.finditer(text):
        for found in _DECLARED.finditer(block[1]):
            # A query need not name a model's only variable.
            if names[spelt(found[1])] == 1 and block[1].count("~") > 1:
                with at_line(text.count("\n", 0, block.start(1) + found.start(1)) + 1):
                    raise QuestionError(
                        f"{found[1]} has a distribution, but it has no value and nothing uses it. "
                        f"If it is observed, give it a value by that name, as in `{found[1]} = 3`."
                    )


def _run(pieces: Sequence[_Piece], scope: Scope) -> Iterator[Line]:
    """Runs the blocks in order, and gives the lines of prose that apply to this variant."""
    for piece in pieces:
        if isinstance(piece, tuple):
            yield piece
        elif isinstance(piece, _Branching):
            for number, condition, own in piece.branches:
                with at_line(number):
                    holds = is_true(scope.interpreter.value(condition, scope.names))
                if holds:
                    yield from _run(own, scope)
                    break
        else:
            with at_line(piece.line):
                piece.run(scope)


def _figure(section: Passage, scope: Scope) -> Figure:
    posterior, shade = posterior_in(section, scope), None
    if text := section.fields.get("shade"):
        with at_line(text):
            ends = items_of(scope.interpreter.read(text, scope.names))
            if len(ends) != 2:
                raise QuestionError("Shade needs a list of two ends, as in `[0, 0.5]`.")
            shade = ends[0], ends[1]
    with at_line(section.line):
        return prior_and_posterior(posterior, section.prompt or section.working, shade)


def _chart(text: Text, scope: Scope) -> Chart:
    with at_line(text):
        if not isinstance(chart := scope.interpreter.read(text, scope.names), Chart):
            raise QuestionError("A Chart line needs line_chart(...) or bar_chart(...).")
    return chart
