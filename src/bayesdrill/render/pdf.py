"""A sheet as a PDF, typeset in this process by Typst. Text reaches Typst only as strings."""

import re
from functools import cache

import typst

from bayesdrill.render.document import Sheet
from bayesdrill.render.maths import RenderError
from bayesdrill.render.prose import (
    Block,
    Display,
    ItemList,
    Line,
    Listing,
    Maths,
    Paragraph,
    Prose,
    Table,
)
from bayesdrill.render.templating import TEMPLATES, new_environment
from bayesdrill.render.typst_maths import typst_maths, typst_string

_STYLES = {"em": "emph", "strong": "strong"}


def sheet_pdf(sheet: Sheet) -> bytes:
    source = _ENVIRONMENT.get_template("typst/sheet.typ").render(sheet=sheet)
    try:
        # PDF/A makes a missing glyph an error. Otherwise it would print as a box, unannounced.
        pdf = _compiler().compile(source.encode(), timestamp=0, pdf_standards=["a-2b"])
    except typst.TypstError as error:
        if missing := re.search(r'the text `?(".*")`? could not be displayed', str(error)):
            raise RenderError(
                f"The PDF's fonts cannot print {missing[1]}. Reword it, or use --format html."
            ) from None
        raise RenderError(f"Cannot typeset the PDF: {error}") from None
    assert isinstance(pdf, bytes)
    return pdf


@cache
def _compiler() -> typst.Compiler:
    """With Typst's own fonts alone, so that every machine makes the same bytes."""
    fonts = typst.Fonts(include_system_fonts=False)
    return typst.Compiler(root=TEMPLATES / "typst", font_paths=fonts, ignore_system_fonts=True)


def prose_typst(prose: Prose) -> str:
    """An expression in Typst's code mode."""
    joined = ""
    for before, block in zip((None, *prose), prose, strict=False):
        new_paragraph = isinstance(before, Paragraph) and isinstance(block, Paragraph)
        joined += "parbreak();" * new_paragraph + _block(block) + ";"
    return f"{{[];{joined}}}"


def _block(block: Block) -> str:
    match block:
        case Paragraph(content):
            return _line(content)
        case Display(element):
            return f"fitted({typst_maths(element)})"
        case Listing(code):
            return f"raw(block: true, {typst_string(code)})"
        case ItemList(start, items):
            content = ",".join(map(prose_typst, items))
            return f"list({content})" if start is None else f"enum(start: {start}, {content})"
        case Table(rows):
            cells = ",".join(_line(cell) for row in rows for cell in row)
            return f"data-table({len(rows[0])}, {cells})"


def _line(line: Line) -> str:
    spans = (
        typst_string(span)
        if isinstance(span, str)
        else typst_maths(span.element)
        if isinstance(span, Maths)
        else f"raw({typst_string(str(span.content[0]))})"
        if span.style == "code"
        else f"{_STYLES[span.style]}({_line(span.content)})"
        for span in line
    )
    return f"{{[];{';'.join(spans)}}}"


_ENVIRONMENT = new_environment()
_ENVIRONMENT.filters |= {"prose": prose_typst, "quoted": typst_string}
