"""Markdown with LaTeX, as a tree of blocks. HTML and links in it stay plain text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Literal
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from bayesdrill.prose.images import STORED_NAME
from bayesdrill.prose.maths import RenderError, parse_maths

Style = Literal["em", "strong", "code"]


@dataclass(frozen=True)
class Maths:
    element: Element
    latex: str


@dataclass(frozen=True)
class Styled:
    style: Style
    content: "Line"


@dataclass(frozen=True)
class Image:
    name: str
    description: "Line"


Span = str | Maths | Styled | Image
Line = tuple[Span, ...]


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

IMAGE = re.compile(
    r"!\[(?P<description>(?:\\.|[^\[\]\\]|\[[^\[\]]*\])*+)\]"
    r'\(\s*<?(?P<file>(?:[^()\n]|\([^()\n]*\))*?)>?(?:\s+"[^"\n]*")?\s*\)'
)
# The pieces inside which Markdown's other signs mean nothing, and a $ that opens none.
SPANS = re.compile(
    r"\\.|(?m:^ *```(?s:.*?)(?:^ *```|\Z))|(?P<ticks>`+)(?:[^\n]|\n(?!\n))+?(?P=ticks)"
    r"|(?P<dollars>\$\$?)(?P<maths>(?:\\[\s\S]|[^\\\n]|\n(?!\n))+?)(?P=dollars)"
    rf"|(?P<unclosed>\$)|{IMAGE.pattern}"
)

_STYLES: dict[str, Style] = {"em": "em", "strong": "strong"}
# Displayed maths is read as a span, so that it may stand in the middle of a paragraph.
_MARKDOWN = (
    MarkdownIt("zero", {"typographer": True})
    .enable(["backticks", "emphasis", "escape", "fence", "list", "newline", "smartquotes", "table"])
    .enable("image")
    .use(dollarmath_plugin, double_inline=True, allow_labels=False)
    .disable("math_block")
)
# Any other image stays as the text that was typed.
_MARKDOWN.validateLink = lambda url: bool(STORED_NAME.fullmatch(url))  # type: ignore[method-assign]


@lru_cache(maxsize=4096)
def parse_prose(markdown: str) -> Prose:
    return _blocks(SyntaxTreeNode(_MARKDOWN.parse(SPANS.sub(_on_one_line, markdown))).children)


def refuse_unclosed(span: re.Match[str]) -> None:
    if span["unclosed"]:
        start = span.string[span.start() :].partition("\n")[0][:60]
        raise RenderError(f"A $ is never closed, at {start!r}. Write \\$ for money.")


def _on_one_line(span: re.Match[str]) -> str:
    """A formula's second line may start with "+", which Markdown would take for a list."""
    refuse_unclosed(span)
    return span[0].replace("\n", " ") if span["maths"] else span[0]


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


def _span(node: SyntaxTreeNode) -> Span:
    if node.type in _STYLES:
        return Styled(_STYLES[node.type], _line(node.children))
    if node.type == "image":
        return Image(str(node.attrs["src"]), _line(node.children))
    if node.type == "code_inline":
        return Styled("code", (node.content,))
    if node.type.startswith("math_inline"):
        return Maths(parse_maths(node.content, False), node.content)
    return node.content if node.type == "text" else " "
