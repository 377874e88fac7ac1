"""Markdown with LaTeX, as a tree of blocks. HTML and links in it stay plain text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Literal
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from bayesdrill.render.maths import RenderError, parse_maths

Style = Literal["em", "strong", "code"]


@dataclass(frozen=True)
class Maths:
    element: Element
    latex: str


@dataclass(frozen=True)
class Styled:
    style: Style
    content: "Line"


Line = tuple[str | Maths | Styled, ...]


@dataclass(frozen=True)
class Paragraph:
    content: Line


@dataclass(frozen=True)
class Display:
    element: Element
    latex: str


@dataclass(frozen=True)
class Listing:
    code: str


@dataclass(frozen=True)
class ItemList:
    start: int | None
    """None for bullets."""
    items: tuple["Prose", ...]


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[Line, ...], ...]
    """The first is the heading."""


Block = Paragraph | Display | Listing | ItemList | Table
Prose = tuple[Block, ...]

_STYLES: dict[str, Style] = {"em": "em", "strong": "strong"}
# Displayed maths is read as a span, so that it may stand in the middle of a paragraph.
_MARKDOWN = (
    MarkdownIt("zero", {"typographer": True})
    .enable(["backticks", "emphasis", "escape", "fence", "list", "newline", "smartquotes", "table"])
    .use(dollarmath_plugin, double_inline=True, allow_labels=False)
    .disable("math_block")
)


@lru_cache(maxsize=4096)
def parse_prose(markdown: str) -> Prose:
    return _blocks(SyntaxTreeNode(_MARKDOWN.parse(_join_maths_lines(markdown))).children)


def _join_maths_lines(markdown: str) -> str:
    """A formula's second line may start with "+", which Markdown would take for a list."""
    lines, inside = [], False
    for paragraph in markdown.split("\n\n"):
        text = ""
        for line in paragraph.split("\n"):
            text += (" " if inside else "\n") + line
            marks = line.replace("\\$", "").replace("$$", "$").count("$")
            inside ^= marks % 2 == 1 and not paragraph.lstrip().startswith("```")
        if inside:
            raise RenderError(f"A $ is never closed in {paragraph[:60]!r}. Write \\$ for money.")
        lines.append(text[1:])
    return "\n\n".join(lines)


def _blocks(nodes: Iterable[SyntaxTreeNode]) -> Prose:
    return tuple(block for node in nodes for block in _block(node))


def _block(node: SyntaxTreeNode) -> Iterator[Block]:
    if node.type == "paragraph":
        spans = node.children[0].children
        for displayed, run in groupby(spans, lambda span: span.type == "math_inline_double"):
            if displayed:
                yield from (Display(parse_maths(x.content, True), x.content) for x in run)
            elif (line := _line(run)) and any(not isinstance(x, str) or x.strip() for x in line):
                yield Paragraph(line)
    elif node.type == "fence":
        yield Listing(node.content.rstrip("\n"))
    elif node.type == "table":
        rows = [row for section in node.children for row in section.children]
        yield Table(
            tuple(tuple(_line(cell.children[0].children) for cell in row.children) for row in rows)
        )
    else:
        start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
        yield ItemList(start, tuple(_blocks(item.children) for item in node.children))


def _line(spans: Iterable[SyntaxTreeNode]) -> Line:
    return tuple(map(_span, spans))


def _span(node: SyntaxTreeNode) -> str | Maths | Styled:
    if node.type in _STYLES:
        return Styled(_STYLES[node.type], _line(node.children))
    if node.type == "code_inline":
        return Styled("code", (node.content,))
    if node.type.startswith("math_inline"):
        return Maths(parse_maths(node.content, False), node.content)
    return node.content if node.type == "text" else " "
