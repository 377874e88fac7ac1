"""A document's prose, sorted into its stem, parts, fields, options and slips."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from bayesdrill.errors import unknown_name
from bayesdrill.questions.authoring import QuestionError
from bayesdrill.questions.lines import Text, at_line

Line = tuple[int, str]

FIELDS = (
    "answer", "kind", "marks", "decimals", "by hand", "parameters", "symbols", "written as",
    "of", "shade", "chart",
)  # fmt: skip

_HEADING = re.compile(r"#{2,3} +(.*)|##")
_PART_LABEL = re.compile(r"(part +\(?\w{1,2}\)?|\(\w{1,3}\)|\w[.)]|part)(?:[.:]? +|[.:]?$)", re.I)
_SECTIONS = {"hint": "hint", "working": "working", "solution": "working", "figure": "figure"}
_FIELD = re.compile(r"([A-Za-z]+(?: [a-z]+)?): *(.*)")
_OPTION = re.compile(r"[-*] +\[( ?|[xX]|if .*?)\](?: +|$)(.*)")
_SLIP = re.compile(r"[-*] +`([^`]+)`[:.]? *(.*)")


@dataclass(frozen=True)
class ListItem:
    """An option or a slip."""

    key: Text
    """An option's tick or condition, or a slip's formula."""
    text: Text
    reason: Text


@dataclass
class Passage:
    line: int
    prompt: Text
    """All the text before the first field or option."""
    working: Text
    fields: dict[str, Text] = field(default_factory=dict)
    options: list[ListItem] = field(default_factory=list)
    slips: list[ListItem] = field(default_factory=list)


@dataclass
class Outline:
    stem: Text = field(default_factory=lambda: Text("", 1))
    charts: list[Text] = field(default_factory=list)
    parts: list[Passage] = field(default_factory=list)
    others: dict[str, Passage] = field(default_factory=dict)
    """The hint, the shared working and the figure."""


@lru_cache(maxsize=512)
def read_outline(lines: tuple[Line, ...]) -> Outline:
    found = Outline()
    (_, opening), *sections = _sections(lines)
    for title, own in sections:
        with at_line(own[0][0]):
            if name := _SECTIONS.get(title.lower().rstrip(":")):
                if name in found.others:
                    raise QuestionError(f"There are two {name} sections. Join them.")
                read = _section if name == "figure" else _plain_section
                found.others[name] = read([(own[0][0], ""), *own[1:]])
            else:
                label = _PART_LABEL.match(title)
                prompt = title[label.end() :] if label else title
                found.parts.append(_section([(own[0][0], prompt), *own[1:]]))
    kept = []
    for number, line in opening:
        if line.lower().startswith("chart:"):
            found.charts.append(Text(line[6:].strip(" `"), number))
        else:
            kept.append((number, line))
    first = _section(kept or [(1, "")])
    if not found.parts:
        found.parts.append(first)
    elif "answer" in first.fields or first.options:
        with at_line((first.options[0].key if first.options else first.fields["answer"]).line):
            raise QuestionError("This belongs to a part, so put it under that part's ## heading.")
    else:
        found.stem = _text(kept)
    return found


def titled_texts(lines: Iterable[Line]) -> list[tuple[str, Text]]:
    """Each heading with the text under it, after the opening text with an empty heading."""
    (_, opening), *sections = _sections(lines)
    return [("", _text(opening)), *((title, _text(own[1:])) for title, own in sections)]


def _sections(lines: Iterable[Line]) -> list[tuple[str, list[Line]]]:
    sections: list[tuple[str, list[Line]]] = [("", [])]
    for number, line, is_code in _marking_code(lines):
        if not is_code and (heading := _HEADING.fullmatch(line)):
            sections.append(((heading[1] or "").strip(), []))
        sections[-1][1].append((number, line))
    return sections


def _marking_code(lines: Iterable[Line]) -> Iterator[tuple[int, str, bool]]:
    is_code = False
    for number, line in lines:
        is_code ^= line.lstrip().startswith("```")
        yield number, line, is_code


def _plain_section(lines: Sequence[Line]) -> Passage:
    return Passage(lines[0][0], _text(lines), _text([]))


def _section(lines: Sequence[Line]) -> Passage:
    prompt, working, fields = list[Line](), list[Line](), dict[str, Text]()
    items: list[tuple[bool, Text, list[Line], list[Line]]] = []
    growing, is_in_fields = prompt, False
    for number, line, is_code in _marking_code(lines):
        is_in_item = bool(items) and any(growing is x for x in items[-1][2:])
        found = None if is_code else _FIELD.fullmatch(line)
        is_in_fields = bool(found and (found[1].lower() in FIELDS or is_in_fields))
        if found and is_in_fields:
            _add_field(fields, found[1], Text(found[2].strip(), number))
            growing = working
        elif not is_code and (item := _OPTION.match(line) or (fields and _SLIP.match(line))):
            growing = [(number, item[2])]
            items.append((item.re is _OPTION, Text(item[1].strip(), number), growing, []))
        elif is_in_item and line.lstrip().startswith(">") and not line.lstrip().startswith(">>"):
            growing = items[-1][3]
            growing.append((number, line.lstrip()[1:].strip()))
        elif is_in_item and (line.startswith(" ") or not line or growing[-1][1]):
            growing.append((number, line.strip()))
        else:
            growing = working if is_in_item else growing
            growing.append((number, line))
    section = Passage(lines[0][0], _text(prompt), _text(working), fields)
    for is_option, key, text, reason in items:
        kind = section.options if is_option else section.slips
        kind.append(ListItem(key, _text(text), _text(reason)))
    return section


def _add_field(fields: dict[str, Text], name: str, value: Text) -> None:
    with at_line(value.line):
        if name.lower() not in FIELDS:
            known = [field.capitalize() for field in FIELDS]
            advice = " If this line is working, leave an empty line before it."
            raise QuestionError(unknown_name("field", name, known) + advice)
        if name.lower() in fields:
            raise QuestionError(f"{name} is given twice. Start each part with a ## heading.")
        if not value.strip("` "):
            raise QuestionError(f"{name} needs its value on the same line.")
    fields[name.lower()] = Text(value.strip("` ") if value.count("`") == 2 else value, value.line)


def _text(lines: Sequence[Line]) -> Text:
    start = next((number for number, line in lines if line), lines[0][0] if lines else 1)
    return Text("\n".join(line for _, line in lines).strip("\n"), start)
