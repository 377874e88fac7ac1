"""Markdown with LaTeX, as a tree of blocks. HTML and links in it stay plain text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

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
_MARKDOWN = (
    MarkdownIt("zero", {"typographer": True})
    .enable(["backticks", "emphasis", "escape", "fence", "list", "newline", "smartquotes", "table"])
    .enable("image")
)
# Any other image stays as the text that was typed.
_MARKDOWN.validateLink = lambda url: bool(STORED_NAME.fullmatch(url))  # type: ignore[method-assign]

# Characters for private use, which Markdown takes for letters.
_FIRST_STAND_IN, _STAND_INS = 0xF0000, "\U000f0000-\U0010ffff"
_STAND_IN = re.compile(f"([{_STAND_INS}])")
# A number after a word cannot be the start of a list.
_HELD_BACK = re.compile(
    rf"(?=[\\`$!\d{_STAND_INS}]|(?m:^ +`))"
    rf"(?:{SPANS.pattern}|(?P<plain>(?<=[A-Za-z,] )\d+|[{_STAND_INS}]))"
)


@lru_cache(maxsize=4096)
def parse_prose(markdown: str) -> Prose:
    reader = _Reader()
    return reader.blocks(_parsed(_HELD_BACK.sub(reader.hold_back, markdown)))


def refuse_unclosed(span: re.Match[str]) -> None:
    if span["unclosed"]:
        start = span.string[span.start() :].partition("\n")[0][:60]
        raise RenderError(f"A $ is never closed, at {start!r}. Write \\$ for money.")


@lru_cache(maxsize=1024)
def _parsed(markdown: str) -> list[SyntaxTreeNode]:
    return SyntaxTreeNode(_MARKDOWN.parse(markdown)).children


class _Reader:
    """Markdown is given one character in place of each formula and number.

    So no sign in a formula is taken for markup, and a question's variants share one parse.
    """

    def __init__(self) -> None:
        self._held: dict[str, str] = {}

    def hold_back(self, span: re.Match[str]) -> str:
        refuse_unclosed(span)
        if span["maths"] or span["plain"]:
            return self._stand_in(span)
        if text := span["description"]:
            held = _HELD_BACK.sub(lambda x: x[0] if x["unclosed"] else self.hold_back(x), text)
            return f"![{held}{span[0][len(text) + 2 :]}"
        return _STAND_IN.sub(self._stand_in, span[0])

    def _stand_in(self, span: re.Match[str]) -> str:
        stand_in = chr(_FIRST_STAND_IN + len(self._held))
        self._held[stand_in] = span[0]
        return stand_in

    def blocks(self, nodes: Iterable[SyntaxTreeNode]) -> Prose:
        return tuple(block for node in nodes for block in self._block(node))

    def _block(self, node: SyntaxTreeNode) -> Iterator[Block]:
        if (kind := node.type) == "paragraph":
            yield from _split_at_displays(self._line(node.children[0]))
        elif kind == "fence":
            yield Listing(self._as_typed(node.content.rstrip("\n")))
        elif kind == "table":
            rows = [row.children for section in node.children for row in section.children]
            yield Table(tuple(tuple(map(self._cell, row)) for row in rows))
        else:
            start = int(node.attrs.get("start", 1)) if kind == "ordered_list" else None
            yield ItemList(start, tuple(self.blocks(item.children) for item in node.children))

    def _cell(self, node: SyntaxTreeNode) -> Line:
        return _inline(self._line(node.children[0], bar=r"\|"))

    def _line(self, parent: SyntaxTreeNode, bar: str = "|") -> Iterator[Span | Display]:
        """`bar` is how a vertical bar is written, since in a table it may be escaped."""
        for node in parent.children:
            if (kind := node.type) == "text":
                yield from self._text(node.content, bar)
            elif kind in _STYLES:
                yield Styled(_STYLES[kind], _inline(self._line(node, bar)))
            elif kind == "image":
                yield Image(str(node.attrs["src"]), _inline(self._line(node, bar)))
            elif kind == "code_inline":
                yield Styled("code", (self._as_typed(node.content),))
            else:
                yield " "

    def _text(self, text: str, bar: str) -> Iterator[str | Maths | Display]:
        words = ""
        for piece in _STAND_IN.split(text):
            typed = self._held.get(piece, "")
            if not typed.startswith("$"):
                words += typed or piece
                continue
            if words:
                yield words
            is_displayed = typed.startswith("$$")
            latex = typed[2:-2] if is_displayed else typed[1:-1]
            words, latex = "", latex.replace("\n", " ").replace(bar, "|")
            yield (Display if is_displayed else Maths)(parse_maths(latex, is_displayed), latex)
        if words:
            yield words

    def _as_typed(self, text: str) -> str:
        return _STAND_IN.sub(lambda found: self._held.get(found[0], found[0]), text)


def _inline(pieces: Iterable[Span | Display]) -> Line:
    return tuple(
        Maths(parse_maths(x.latex, False), x.latex) if isinstance(x, Display) else x for x in pieces
    )


def _split_at_displays(pieces: Iterable[Span | Display]) -> Iterator[Paragraph | Display]:
    """Displayed maths may stand in the middle of a paragraph."""
    line: list[Span] = []
    for piece in (*pieces, None):
        if piece is not None and not isinstance(piece, Display):
            line.append(piece)
            continue
        if any(not isinstance(x, str) or x.strip() for x in line):
            yield Paragraph(tuple(line))
        if piece:
            yield piece
        line = []
