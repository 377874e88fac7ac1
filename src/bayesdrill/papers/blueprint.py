"""A blueprint: what a paper asks, how it is marked, and what its first page says."""

import datetime
import hashlib
import json
import re
import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Annotated, get_args

import msgspec
from msgspec import Meta

from bayesdrill.catalogue.files import AskedIn, Level
from bayesdrill.errors import BayesdrillError, unknown_name
from bayesdrill.marking.files import decode, read_bytes
from bayesdrill.marking.key_file import compact_json
from bayesdrill.marking.records import Record
from bayesdrill.marking.schemes import Kind, Rule, Scheme, find_scheme
from bayesdrill.papers.logos import logo_name, read_logo
from bayesdrill.papers.tolerance import tolerance_share
from bayesdrill.questions.placeholders import lost_backslash, maths_in

BLUEPRINT_FILE = "blueprint.toml"
MAX_QUESTIONS = 200
DEFAULT_TITLE = "Bayesian statistics"

_Line = Annotated[str, Meta(max_length=200)]
_Text = Annotated[str, Meta(max_length=10_000)]
_Levels = tuple[Level, ...]
_CHOICES = {"kind": get_args(Kind), "levels": get_args(Level), "seen_in": get_args(AskedIn)}
_WANTED = {
    "int": "a whole number, with no unit",
    "decimal": "a number, with no unit",
    "str": "text, in quotation marks",
    "bool": "true or false",
}
_BACKSLASH_ADVICE = "Put text with maths between single quotation marks, or double each backslash."


class Section(Record, frozen=True):
    title: _Line = ""
    topics: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    levels: _Levels = ()
    seen_in: tuple[AskedIn, ...] = ()
    count: Annotated[int, Meta(ge=1, le=MAX_QUESTIONS)] | None = None
    marks: Decimal | None = None
    """For each question."""
    kind: Kind | None = None
    text: _Text = ""
    solution: _Text = ""

    def __post_init__(self) -> None:
        if self.marks is not None and not (self.marks.is_finite() and 0 < self.marks <= 1000):
            raise ValueError("marks must be above 0 and at most 1000")
        if not self.text.strip():
            if self.solution or (self.kind == "written" and not (self.count or self.questions)):
                raise ValueError("A written question needs its text")
            if not (self.count or (self.questions and not self.topics)):
                raise ValueError("It needs a count, or a list of questions")
        elif self.kind != "written" or not self.marks:
            raise ValueError('A question with its own text needs kind = "written", and marks')
        elif self.topics or self.questions or self.count not in (None, 1):
            raise ValueError("Its text is one question. Give the bank's another [[section]]")

    @property
    def size(self) -> int:
        return self.count or len(self.questions) or 1


class Blueprint(Record, frozen=True):
    title: _Line = DEFAULT_TITLE
    institution: _Line = ""
    course: _Line = ""
    date: _Line = ""
    minutes: Annotated[int, Meta(ge=1, le=100_000)] | None = None
    instructions: _Text | tuple[_Text, ...] = ""
    scheme: str = "plain"
    marking: Rule | None = None
    levels: _Levels = ()
    """For each section that names none."""
    section: tuple[Section, ...] = ()
    department: _Line = ""
    logo: bytes = b""
    """The picture itself. A blueprint's text gives the name of its file."""
    shuffle: bool = False
    """Whether each of an exam's papers has its own order within each section."""
    tolerance: str | float = ""

    def __post_init__(self) -> None:
        tolerance_share(self.tolerance)
        if not 0 < sum(section.size for section in self.section) <= MAX_QUESTIONS:
            raise ValueError(f"It needs [[section]] tables, with 1 to {MAX_QUESTIONS} questions")

    @property
    def marked_by(self) -> Scheme:
        return find_scheme(self.scheme, self.marking)

    @property
    def logo_files(self) -> dict[str, bytes]:
        """What must lie beside a saved copy of its text."""
        return {logo_name(self.logo): self.logo} if self.logo else {}

    @property
    def digest(self) -> str:
        """Comments, spacing and line endings do not change it."""
        return hashlib.sha256(compact_json(self)).hexdigest()[:16]


def split_part(name: str) -> tuple[str, str]:
    """A question's ID, and the letter of the part if one is named, as in `topic/name:b`."""
    found = re.fullmatch(r"(.*):([a-z])", name.strip().lower())
    return (found[1], found[2]) if found else (name, "")


def read_blueprint(path: Path, kept_in: Path | None = None) -> Blueprint:
    """`kept_in` is the folder in which an issued exam keeps its copy of the logo."""
    text = decode(read_bytes(path, 1_000_000))
    try:
        raw = tomllib.loads(text)
        if isinstance(date := raw.get("date"), datetime.date):
            raw["date"] = f"{date.day} {date:%B %Y}" + f", {date:%H:%M}" * hasattr(date, "hour")
        if (logo := raw.pop("logo", "")) != "":
            raw["logo"] = read_logo(path.parent, logo, kept_in)
        blueprint = msgspec.convert(raw, Blueprint, strict=False)
        find_scheme(blueprint.scheme)
    except tomllib.TOMLDecodeError as error:
        raise BayesdrillError(f"{path}: {error}.{_advice(text, str(error))}") from None
    except (msgspec.ValidationError, BayesdrillError, RecursionError) as error:
        raise BayesdrillError(f"{path}: {_in_plain_words(str(error))}") from None
    for text in _prose_in(blueprint):
        if maths := lost_backslash(text):
            raise BayesdrillError(f"{path}: a backslash is lost in {maths!r}. {_BACKSLASH_ADVICE}")
        if found := next((x for x in maths_in(text) if x.string[x.end() :][:1].isdigit()), None):
            raise BayesdrillError(f"{path}: {found[0]} would be set as maths. Write \\$ for money.")
    return blueprint


def blueprint_text(blueprint: Blueprint, comment: str = "") -> str:
    fields = json.loads(compact_json(blueprint))
    if blueprint.logo:
        fields["logo"] = logo_name(blueprint.logo)
    tables = [("[marking]", fields.pop("marking"))] if blueprint.marking else []
    tables += [("[[section]]", section) for section in fields.pop("section")]
    lines = [f"# {line}" for line in comment.splitlines()]
    for heading, table in [("", fields), *tables]:
        lines += ["", heading] * bool(heading)
        # JSON's strings, numbers and lists are TOML's too.
        lines += [f"{k} = {json.dumps(x, ensure_ascii=False, indent=2)}" for k, x in table.items()]
    return "\n".join([*lines, ""])


def _prose_in(blueprint: Blueprint) -> list[str]:
    given = blueprint.instructions
    texts = [given] if isinstance(given, str) else list(given)
    return texts + [x for one in blueprint.section for x in (one.text, one.solution)]


def _advice(text: str, error: str) -> str:
    found = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(found[1]) - 1] if found else ""
    if re.search("=\\s*\\[?\\s*[“”‘’]", line):
        return ' Use straight quotation marks ("), not curly ones.'
    if line.strip() == "[section]":
        return " Write [[section]], with double brackets."
    return f" {_BACKSLASH_ADVICE}" * ("\\" in line)


def _in_plain_words(error: str) -> str:
    message, _, where = error.replace("`", "").partition(" - at $.")
    if found := re.match(r"Object contains unknown field (.*)", message):
        table = Section if where.startswith("section") else Rule if where else Blueprint
        message = unknown_name("field", found[1], table.__struct_fields__)
        if table is not Blueprint and found[1] in Blueprint.__struct_fields__:
            message = f"Move {found[1]} up, above the first heading in square brackets."
    elif "Expected array" in message:
        message = "Write [[section]]" if where == "section" else "It needs a list, in [ ]"
    elif found := re.match(r"Invalid enum value '?([^']*)", message):
        choices = next(values for name, values in _CHOICES.items() if name in where)
        message = f"{found[1]} is not among its choices: {', '.join(map(str, choices))}"
    elif found := re.match(
        r"Expected (int|str|bool|decimal)(?: \| \w+)*, got|Invalid (dec)", message
    ):
        message = f"It needs {_WANTED[found[1] or 'decimal']}"
    where = re.sub(r"section\[(\d+)\]\.?", lambda x: f"section {int(x[1]) + 1}, ", where)
    where = re.sub(r"\[\d+\]", "", where).strip(", ")
    return f"{f'{where}: ' * bool(where)}{message}{'.' * (message[-1] not in '.?')}"
