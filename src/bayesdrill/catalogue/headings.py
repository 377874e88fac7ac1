"""A question's title, level and exams, read from the top of its file."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, get_args

from bayesdrill.catalogue.files import (
    BAYESIAN_TOPICS,
    TOPICS,
    AskedIn,
    Level,
    is_built_in,
    read_source,
)
from bayesdrill.errors import BayesdrillError, unknown_name

LEVELS, EXAMS = get_args(Level), get_args(AskedIn)

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_FIELDS = ("title", "level", "seen_in", "style", "alone")
_STYLES = ("coursework", "exam")
_WRITTEN_PART = re.compile(r"\nkind: *written *$", re.MULTILINE)
_PYTHON = re.compile(r'"""(?P<title>[^\\\n]+?)\.?(?:"""|\n)(?s:.*?)\n@(?P<call>question\(.*\))\n')


@dataclass(frozen=True)
class Heading:
    id: str
    path: Path
    title: str
    level: int = 1
    seen_in: tuple[str, ...] = ()
    has_written_part: bool = False
    alone: str | None = None
    """The letters of the parts that can be set with only the stem, if the author lists them."""
    is_exam_item: bool = False
    """Whether it is written as an exam's short item, or as a linked set of them."""

    @property
    def topic(self) -> str:
        return self.id.partition("/")[0]

    @property
    def teaching_order(self) -> tuple[int, str, int, str]:
        place = TOPICS.index(self.topic) if self.topic in TOPICS else len(TOPICS)
        return place, self.topic, self.level, self.id


H = TypeVar("H", bound=Heading)


def in_teaching_order(headings: Iterable[H]) -> dict[str, H]:
    return {one.id: one for one in sorted(headings, key=lambda one: one.teaching_order)}


def subject_of(headings: Iterable[Heading]) -> str:
    """What a title calls these questions, if it is not given."""
    others = set(TOPICS) - set(BAYESIAN_TOPICS)
    return "Statistics" if any(x.topic in others for x in headings) else "Bayesian statistics"


def read_heading(question_id: str, path: Path) -> Heading | None:
    """None for an instructor's Python file, which must be run to be sure of it."""
    if path.suffix.lower() == ".md":
        return _document_heading(question_id, path)
    found = _PYTHON.match(read_source(path)) if is_built_in(path) else None
    if not found:
        return None
    call = ast.parse(found["call"], mode="eval").body
    fields = {str(x.arg): ast.literal_eval(x.value) for x in getattr(call, "keywords", ())}
    fields["seen_in"] = tuple(fields.get("seen_in", ()))
    return Heading(question_id, path, found["title"], **fields)


def front_matter_lines(text: str) -> int:
    """How many lines come before a document's body."""
    found = _FRONT_MATTER.match(text)
    return found[0].count("\n") + 1 if found else 0


def _document_heading(question_id: str, path: Path) -> Heading:
    text = read_source(path)
    title, level, exams = path.stem.replace("_", " ").replace("-", " ").capitalize(), 1, []
    style, alone = "coursework", None
    if not (count := front_matter_lines(text)) and text.lstrip().startswith("---"):
        raise BayesdrillError(f"{path}, line 1: The front matter needs a closing line of ---.")
    for number, line in enumerate(text.split("\n", count)[:count], 1):
        name, _, value = (piece.strip() for piece in line.partition(":"))
        name, fault = name.lower().replace("-", "_").replace(" ", "_"), ""
        if not name.strip("_") or name.startswith("#"):
            continue
        if name == "title":
            title = value[1:-1] if re.fullmatch(r"\".*\"|'.*'", value) else value or title
        elif name == "level" and value in map(str, LEVELS):
            level = int(value)
        elif name == "level":
            fault = "A level is 1, 2 or 3."
        elif name == "seen_in":
            exams = re.findall(r"\w+", value.lower())
            fault = next((unknown_name("exam", x, EXAMS) for x in exams if x not in EXAMS), "")
        elif name == "alone":
            alone = "" if value.lower() == "none" else "".join(re.findall(r"\w+", value.lower()))
            is_valid = re.fullmatch(r"none|\[?[a-z](, *[a-z])*\]?", value.lower())
            fault = "" if is_valid else "List the parts' letters, as in [a, c], or write none."
        elif name == "style":
            style = value.lower()
            fault = "" if style in _STYLES else unknown_name("style", value, _STYLES)
        else:
            fault = unknown_name("field", line.partition(":")[0].strip(), _FIELDS)
        if fault:
            raise BayesdrillError(f"{path}, line {number}: {fault}")
    is_written = bool(_WRITTEN_PART.search(f"\n{text.lower()}"))
    fields = title, level, tuple(exams), is_written, alone, style == "exam"
    return Heading(question_id, path, *fields)
