"""Prose for the terminal. Nothing here is read as Rich markup or as an escape sequence."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.measure import Measurement
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from bayesdrill.errors import printable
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
    Table,
)
from bayesdrill.render.text_maths import line_text, text_maths

_STYLES = {"em": "italic", "strong": "bold", "code": "none"}
# Rich breaks a line even at a no-break space, so this stands for one until the lines are made.
_TIE = "\ufdd0"


@dataclass(frozen=True)
class _TiedParagraph:
    """A paragraph in which no formula is broken, unless it is longer than half a line."""

    content: Line

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        text = line_terminal(self.content, options.max_width // 2)
        for piece in console.render(text[len(text) - len(text.plain.lstrip()) :], options):
            yield piece._replace(text=piece.text.replace(_TIE, " "))

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement.get(console, options, line_terminal(self.content))


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def prose_terminal(prose: Prose) -> Group:
    return spaced(map(_block, prose))


def prose_text(prose: Prose) -> str:
    """Its paragraphs and formulas, on one line."""
    texts = (
        line_terminal(x.content).plain if isinstance(x, Paragraph) else text_maths(x.element)
        for x in prose
        if isinstance(x, Paragraph | Display)
    )
    return " ".join(" ".join(texts).split())


def sections_terminal(sections: Iterable[tuple[str, Prose]]) -> Group:
    return spaced(
        Group(*[plain(title, "bold")] * bool(title), Padding(prose_terminal(text), (0, 0, 0, 2)))
        for title, text in sections
    )


def spaced(blocks: Iterable[RenderableType]) -> Group:
    def with_gaps() -> Iterator[RenderableType]:
        for index, block in enumerate(blocks):
            yield from [Text()] * (index > 0)
            yield block

    return Group(*with_gaps())


def hanging(rows: Iterable[tuple[Text, RenderableType]]) -> Grid:
    """Each label, with its text indented beside it."""
    grid = Grid.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def _block(block: Block) -> RenderableType:
    match block:
        case Paragraph(content):
            return _TiedParagraph(content)
        case Display(element):
            return Padding(plain(text_maths(element)), (0, 0, 0, 4), expand=False)
        case Listing(code):
            return Padding(plain(code), (0, 0, 0, 4), expand=False)
        case ItemList(start, items):
            return hanging(
                (Text("•" if start is None else f"{number}."), prose_terminal(item))
                for number, item in enumerate(items, start or 1)
            )
        case Table(rows):
            grid = Grid(box=box.SIMPLE_HEAD, show_edge=False)
            for heading in rows[0]:
                grid.add_column(line_terminal(heading), justify="center", overflow="fold")
            for row in rows[1:]:
                grid.add_row(*map(line_terminal, row))
            return grid


def line_terminal(line: Line, longest_tied: int = 0) -> Text:
    text = Text()
    for span in line:
        if isinstance(span, str):
            text += plain(span)
        elif isinstance(span, Maths):
            formula = text_maths(span.element).strip()
            text += plain(formula.replace(" ", _TIE) if len(formula) <= longest_tied else formula)
        elif isinstance(span, Image):
            description = line_text(span.description)
            text += plain(f"[Image: {description}]" if description else "[Image]")
        else:
            inner = line_terminal(span.content, longest_tied)
            inner.stylize(_STYLES[span.style])
            text += inner
    return text
