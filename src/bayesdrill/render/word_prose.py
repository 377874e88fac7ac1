"""Prose as Word's paragraphs, lists, tables and pictures. Lengths are in twips, 1,440 an inch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any
from xml.etree.ElementTree import Element

from markupsafe import Markup

from bayesdrill.prose.images import Images, pixel_size
from bayesdrill.prose.markdown import (
    Block,
    Display,
    Image,
    ItemList,
    Line,
    Listing,
    Maths,
    Paragraph,
    Prose,
    Span,
    Styled,
    Table,
)
from bayesdrill.prose.maths import leaf_text
from bayesdrill.render.pdf import svg_as_png
from bayesdrill.render.templating import new_environment
from bayesdrill.render.text_maths import line_text
from bayesdrill.render.word_maths import word_maths

WIDTH = 9752
"""Of the text, on A4 paper with margins of 19 mm."""

_MILLIMETRE, _PIXEL, _LETTER, _STEP, _CELL_MARGINS = 56.7, 15, 115, 440, 300
_PICTURE, _SMALL_PICTURE = (120, 65), (48, 36)
_MOST_UNBROKEN_ROWS = 20
_PIECES: Any = new_environment().get_template("word/pieces.xml").module


@dataclass(frozen=True)
class _Setting:
    """How the paragraphs of some prose are set."""

    style: str
    indent: int
    keeps: bool
    """Whether they stay on the page of what follows."""
    picture: tuple[int, int] = _PICTURE
    """The largest width and height, in millimetres."""


@dataclass
class WordBody:
    """Writes one document's prose, and collects the lists and pictures that it refers to."""

    images: Images
    pictures: dict[bytes, str] = field(default_factory=dict)
    lists: list[tuple[int | None, int]] = field(default_factory=list)
    """Each list's first number, if it has numbers, and its indent."""
    _drawings: Iterator[int] = field(default_factory=lambda: count(1))

    def prose(
        self,
        prose: Prose,
        style: str = "Normal",
        indent: int = 0,
        *,
        keeps: bool = False,
        labels: Sequence[Markup] = (),
        opening: str = "",
        ending: str = "",
    ) -> Markup:
        """`labels` hang to the left of its first line. `opening` and `ending` are Word's runs."""
        return self._prose(prose, _Setting(style, indent, keeps), labels, opening, ending)

    def line(self, line: Line, largest: tuple[int, int] = _PICTURE, *styles: str) -> Markup:
        return Markup().join(self._span(span, largest, styles) for span in line)

    def options(self, options: Sequence[tuple[str, Prose]], indent: int, keeps: bool) -> Markup:
        """As many abreast as fit."""
        if not options:
            return Markup()
        widest = max(_prose_width(prose) for _, prose in options) + _STEP + _CELL_MARGINS
        columns = next((n for n in (4, 2) if n * widest <= WIDTH - indent), 1)
        cells = []
        for index, (letter, prose) in enumerate(options):
            stays = keeps or index // columns < (len(options) - 1) // columns
            setting = _Setting("Option", _STEP + indent * (columns == 1), stays, _SMALL_PICTURE)
            cells.append(self._prose(prose, setting, [_PIECES.run(f"({letter})")]))
        if columns == 1:
            return Markup().join(cells)
        return Markup(_PIECES.abreast(cells, columns, indent, WIDTH - indent, keeps))

    def drawing(self, svg: str, description: str, millimetres: int) -> Markup:
        return self.picture(svg_as_png(svg, ppi=300), description, (millimetres, 200))

    def picture(self, data: bytes, description: str, largest: tuple[int, int]) -> Markup:
        """It keeps its own size, at 96 pixels to the inch, unless that is too large."""
        name = self.pictures.setdefault(data, f"picture{len(self.pictures) + 1}")
        size = pixel_size(data)
        scale = min(_PIXEL, *(_MILLIMETRE * x / y for x, y in zip(largest, size, strict=True)))
        across, down = (max(1, round(pixels * scale)) for pixels in size)
        return Markup(_PIECES.picture(name, next(self._drawings), description, across, down))

    def _prose(
        self,
        prose: Prose,
        setting: _Setting,
        labels: Sequence[Markup] = (),
        opening: str = "",
        ending: str = "",
        number: int = 0,
    ) -> Markup:
        """`number` is that of the list whose item this is."""
        blocks = list(prose)
        if (labels or opening or number) and not (blocks and isinstance(blocks[0], Paragraph)):
            blocks.insert(0, Paragraph(()))
        if ending and not (blocks and isinstance(blocks[-1], Paragraph)):
            blocks.append(Paragraph(()))
        written = []
        for place, block in enumerate(blocks, 1):
            # Words that introduce a formula, table or list stay on its page.
            introduces = place < len(blocks) and not isinstance(blocks[place], Paragraph)
            own = replace(setting, keeps=setting.keeps or introduces)
            if isinstance(block, Paragraph):
                content = opening + self.line(block.content, own.picture)
                end = ending if place == len(blocks) else ""
                written.append(_paragraph(content + end, own, labels, number))
                labels, opening, number = (), "", 0
            else:
                written.append(self._block(block, own))
        return Markup().join(written)

    def _block(self, block: Block, setting: _Setting) -> Markup:
        match block:
            case Display(element):
                content = Markup("<m:oMathPara>{}</m:oMathPara>").format(word_maths(element))
                return _paragraph(content, setting)
            case Listing(code):
                lines = map(_PIECES.run, code.expandtabs(4).split("\n"))
                content = Markup("<w:r><w:br/></w:r>").join(lines)
                return _paragraph(content, replace(setting, style="Listing"))
            case ItemList(start, items):
                inner = replace(setting, indent=setting.indent + _STEP)
                self.lists.append((start, inner.indent))
                number = len(self.lists)
                return Markup().join(self._prose(item, inner, number=number) for item in items)
            case Table(rows):
                return self._table(rows, setting)
        raise AssertionError(block)

    def _table(self, rows: Sequence[Sequence[Line]], setting: _Setting) -> Markup:
        wanted = [max(map(_width, column)) + _CELL_MARGINS for column in zip(*rows, strict=True)]
        room = max(WIDTH - setting.indent, WIDTH // 2)
        # Only the widest columns give way, since their words can wrap and numbers cannot.
        cap = max(wanted)
        while sum(min(x, cap) for x in wanted) > room:
            cap = cap * 19 // 20
        widths = [min(x, cap) for x in wanted]
        cells = [[self.line(cell, _SMALL_PICTURE) for cell in row] for row in rows]
        is_short = len(rows) <= _MOST_UNBROKEN_ROWS
        return Markup(_PIECES.data_table(cells, widths, is_short, setting.keeps))

    def _span(self, span: Span, largest: tuple[int, int], styles: Sequence[str]) -> Markup:
        if isinstance(span, str):
            return Markup(_PIECES.run(span, styles))
        if isinstance(span, Maths):
            return word_maths(span.element)
        if isinstance(span, Image):
            return self.picture(self.images[span.name], line_text(span.description), largest)
        return self.line(span.content, largest, *styles, span.style)


def _paragraph(
    content: Markup, setting: _Setting, labels: Sequence[Markup] = (), number: int = 0
) -> Markup:
    style, indent, keeps = setting.style, setting.indent, setting.keeps
    return Markup(_PIECES.paragraph(content, style, indent, keeps, labels, number))


def _prose_width(prose: Prose) -> int:
    return max((_width(x.content) if isinstance(x, Paragraph) else WIDTH for x in prose), default=0)


def _width(line: Line) -> int:
    """Roughly."""
    twips = 0
    for span in line:
        if isinstance(span, Styled):
            twips += _width(span.content)
        elif isinstance(span, Image):
            twips += round(_SMALL_PICTURE[0] * _MILLIMETRE)
        else:
            twips += _LETTER * (len(span) if isinstance(span, str) else _letters(span.element))
    return twips


def _letters(formula: Element) -> int:
    """A sign has space around it."""
    return len(leaf_text(formula)) + len(list(formula.iter("mo")))
