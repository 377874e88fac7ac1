"""A sheet as a PDF, typeset in this process by Typst. Text reaches Typst only as strings."""

import re
from itertools import pairwise

import typst

from bayesdrill.render.charts import charts_svg
from bayesdrill.render.document import Sheet
from bayesdrill.render.maths import RenderError, leaf_text
from bayesdrill.render.prose import (
    Block,
    Display,
    ItemList,
    Line,
    Listing,
    Maths,
    Paragraph,
    Prose,
    Styled,
    Table,
)
from bayesdrill.render.templating import TEMPLATES, new_environment
from bayesdrill.render.typst_maths import typst_maths, typst_string

_STYLES = {"em": "emph", "strong": "strong"}
_LONGEST_UNBROKEN = 32


def sheet_pdf(sheet: Sheet) -> bytes:
    return pdf_pages("sheet", sheet=sheet)


def pdf_pages(template: str, **content: object) -> bytes:
    source = _ENVIRONMENT.get_template(f"typst/{template}.typ").render(content)
    # The maths font has these letters but does not join them, and Typst would not notice.
    if devanagari := re.search("[\u0900-\u097f]+", source):
        raise _unprintable(devanagari[0])
    try:
        # PDF/A makes a missing glyph an error. Otherwise it would print as a box, unannounced.
        pdf = _compiler().compile(source.encode(), timestamp=0, pdf_standards=["a-2b"])
    except typst.TypstError as error:
        if missing := re.search(r'the text `"(.*)"` could not be displayed', str(error)):
            raise _unprintable(missing[1]) from None
        raise RenderError(f"Cannot typeset the PDF: {error}") from None
    assert isinstance(pdf, bytes)
    return pdf


def _unprintable(text: str) -> RenderError:
    return RenderError(f"The PDF's fonts cannot print {text}. Reword it, or use --format html.")


def _compiler() -> typst.Compiler:
    """With Typst's own fonts alone, so that every machine makes the same bytes."""
    fonts = typst.Fonts(include_system_fonts=False)
    return typst.Compiler(root=TEMPLATES / "typst", font_paths=fonts, ignore_system_fonts=True)


def prose_typst(prose: Prose) -> str:
    """An expression in Typst's code mode."""
    blocks = [
        # Words that introduce a formula, table or list stay on its page.
        f"block(width: 100%, sticky: {'false' if isinstance(after, Paragraph) else 'true'}, "
        f"{_block(one)})"
        for one, after in pairwise(prose)
    ]
    return f"{{[];{';'.join([*blocks, *map(_block, prose[-1:])])}}}"


def _block(block: Block) -> str:
    match block:
        case Paragraph(content):
            return _line(content)
        case Display(element):
            return f"fitted({typst_maths(element)})"
        case Listing(code):
            return f"raw(block: true, {typst_string(code)})"
        case ItemList(start, items):
            listed = ",".join(map(prose_typst, items))
            return f"list({listed})" if start is None else f"enum(start: {start}, {listed})"
        case Table(rows):
            cells = ",".join(_line(cell) for row in rows for cell in row)
            return f"data-table({len(rows[0])}, {cells})"


def _line(line: Line) -> str:
    return f"{{[];{';'.join(map(_span, line))}}}"


def _span(span: str | Maths | Styled) -> str:
    if isinstance(span, str):
        return typst_string(span)
    if isinstance(span, Maths):
        formula = typst_maths(span.element)
        return f"box({formula})" if len(leaf_text(span.element)) <= _LONGEST_UNBROKEN else formula
    if span.style == "code":
        return f"raw({typst_string(str(span.content[0]))})"
    return f"{_STYLES[span.style]}({_line(span.content)})"


_ENVIRONMENT = new_environment()
_ENVIRONMENT.filters |= {
    "prose": prose_typst,
    "line": _line,
    "quoted": typst_string,
    "charts": charts_svg,
}
