"""A document's `values`, `settings` and `model` blocks, which give each variant its names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from bayesdrill.notation.queries import QUERIES
from bayesdrill.notation.statements import parse_model
from bayesdrill.notation.tokens import NotationError
from bayesdrill.questions.authoring import QuestionError
from bayesdrill.questions.documents.functions import is_true
from bayesdrill.questions.documents.interpreter import MODEL, Interpreter, OwnFunction, unpacked
from bayesdrill.questions.documents.models import DocumentModel, Posteriors, read_model
from bayesdrill.questions.documents.syntax import Form, form, parse_formula, spelt
from bayesdrill.questions.draw import UnsuitableNumbersError
from bayesdrill.questions.lines import Text, at_line

_NAME = r"[A-Za-z]\w*"
_NAMES = rf"{_NAME}(?:\s*,\s*{_NAME})*"
_STATEMENT = re.compile(
    rf"(?P<names>{_NAMES})(?:\((?P<parameters>{_NAMES})\))?\s*(?P<sign>=(?!=)|<-|\sin\b)(?P<right>.*)",
    re.DOTALL | re.ASCII,
)
_PIECE = re.compile(r'"[^"]*"|“[^”]*”|#[^\n]*|.', re.DOTALL)
_CELL_BAR = re.compile(r"(<<.*?>>|`[^`]*`|\\\|)|\|")
_NUMBER = re.compile(r"-?\d+(\.\d+)?|-?\d+/[1-9]\d*")


class Scope:
    """One variant's names, as its blocks define them in turn."""

    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter
        self.names: dict[str, object] = {}
        self.posteriors: Posteriors = {}

    def is_in_a_model(self, name: str) -> bool:
        models = (x.model for x in self.names.values() if isinstance(x, DocumentModel))
        return any(name in model.open_names for model in models)

    def define(self, names: Sequence[str], value: object) -> None:
        for name, item in unpacked(names, value).items():
            if name in self.names:
                what = "A model with no name" if name == MODEL else name
                raise QuestionError(f"{what} is defined twice. Give one of them another name.")
            if any(name in model.open_names for model, _ in self.posteriors):
                raise QuestionError(
                    f"The model uses the name {name}, and was asked a query before this line. "
                    "Define it earlier, or give this value another name."
                )
            self.names[name] = item


@dataclass(frozen=True)
class ValuesLine:
    """`a in 1..5`, `a = b + 1`, `f(x) = x^2` or `require a > b`."""

    line: int
    kind: str
    right: Form
    names: Sequence[str] = ()
    parameters: Sequence[str] = ()

    def run(self, scope: Scope) -> None:
        interpreter, names = scope.interpreter, scope.names
        if self.kind == "require":
            if not is_true(interpreter.value(self.right, names)):
                raise UnsuitableNumbersError("this requirement failed")
        elif self.parameters:
            if self.names[0] in QUERIES:
                raise QuestionError(
                    f"{self.names[0]} is a query, so call your function something else."
                )
            scope.define(self.names, OwnFunction(self.parameters, self.right, dict(names)))
        elif self.kind == "in":
            scope.define(self.names, interpreter.choose(self.right, names))
        else:
            scope.define(self.names, interpreter.value(self.right, names))


@dataclass(frozen=True)
class Settings:
    """A table, of which one row is drawn. Its headings are names."""

    line: int
    names: Sequence[str]
    rows: Sequence[tuple[int, Sequence[Form]]]

    def run(self, scope: Scope) -> None:
        rows = form("value", self.rows)
        line, cells = scope.interpreter.choose(rows, {})
        with at_line(line):
            for name, cell in zip(self.names, cells, strict=True):
                scope.define([name], scope.interpreter.value(cell, scope.names))


@dataclass(frozen=True)
class ModelBlock:
    line: int
    name: str
    text: Text

    def run(self, scope: Scope) -> None:
        text = fill_notation(self.text, scope.interpreter, scope.names)
        try:
            model = read_model(text)
        except NotationError:
            # Each line by itself, to find the faulty one.
            for number, line in enumerate(text.split("\n"), self.text.line):
                if line.count("(") == line.count(")") or "\n" not in text:
                    with at_line(number):
                        parse_model(line)
            raise
        scope.define([self.name], DocumentModel(model, scope.posteriors))


Step = ValuesLine | Settings | ModelBlock


def read_block(kind: str, name: str, body: Text) -> list[Step]:
    if kind == "model":
        return [ModelBlock(body.line, name or MODEL, body)]
    if name:
        raise QuestionError(f"Only a model block takes a name, so write ```{kind} alone.")
    return [_settings(body)] if kind == "settings" else list(map(read_statement, _statements(body)))


def read_statement(text: Text) -> ValuesLine:
    with at_line(text.line):
        if found := re.match(r"require\b(.*)", text, re.DOTALL):
            return ValuesLine(text.line, "require", parse_formula(found[1].strip()))
        if not (found := _STATEMENT.fullmatch(spelt(text))):
            advice = "A distribution belongs in a ```model block. " if "~" in text else ""
            raise QuestionError(
                f"{advice}Write a draw as `n in 5..20`, a definition as `m = 2*n`, or a condition "
                f"as `require n > m`. This line is {text[:60]!r}."
            )
        names, parameters = (re.findall(_NAME, found[x] or "") for x in ("names", "parameters"))
        kind, right = found["sign"].strip(), parse_formula(found["right"].strip())
        return ValuesLine(text.line, kind, right, names, parameters)


def fill_notation(text: str, interpreter: Interpreter, names: dict[str, object]) -> str:
    """Model notation, in which a placeholder stands for a piece of notation kept as text."""

    def piece(found: re.Match[str]) -> str:
        value = interpreter.read(found[1], names)
        if not isinstance(value, str):
            raise QuestionError(f"Write {found[1].strip()} here without the << >>.")
        return value

    return re.sub(r"<<(.*?)>>", piece, text)


def _statements(body: Text) -> Iterator[Text]:
    """A statement ends at a semicolon or a new line, unless a bracket is still open."""
    text, depth, line, start = "", 0, body.line, body.line
    for piece in [*_PIECE.findall(body), "\n"]:
        if not text.strip():
            start = line
        line += piece.count("\n")
        depth += (piece in "([{") - (piece in ")]}")
        if piece in ";\n" and depth <= 0:
            if text.strip():
                yield Text(text.strip(), start)
            text, depth = "", 0
        elif not piece.startswith("#"):
            text += piece
    if text.strip():
        with at_line(start):
            raise QuestionError("A bracket that opens in this statement is never closed.")


def _settings(body: Text) -> Settings:
    lines = enumerate(body.split("\n"), body.line)
    table = {number: _cells(line) for number, line in lines if line.strip(" |:-")}
    if len(table) < 2:
        raise QuestionError(
            "A settings block needs a row of names, and then a row for each setting."
        )
    (first, names), *rows = table.items()
    with at_line(first):
        for name in (x for x in names if not re.fullmatch(_NAME, spelt(x), re.ASCII)):
            raise QuestionError(f"The heading {name!r} must be one word, since it becomes a name.")
    parsed = []
    for number, cells in rows:
        with at_line(number):
            if len(cells) != len(names):
                raise QuestionError(f"This row has {len(cells)} cells under {len(names)} names.")
            parsed.append((number, [_cell(Text(cell, number)) for cell in cells]))
    return Settings(first, list(map(spelt, names)), parsed)


def _cells(line: str) -> list[str]:
    marked = _CELL_BAR.sub(lambda found: found[1] or "\0", line.strip())
    return [cell.strip() for cell in marked.removeprefix("\0").removesuffix("\0").split("\0")]


def _cell(text: Text) -> Form:
    """A number, a formula between backticks, or else text."""
    if found := re.fullmatch(r"`([^`]+)`", text):
        return parse_formula(found[1])
    return form("value", Fraction(text) if _NUMBER.fullmatch(text) else text)
