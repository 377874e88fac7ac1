"""A sheet as a PDF, typeset in this process by Typst. Text reaches Typst only as strings."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from threading import get_ident
from xml.etree.ElementTree import Element

import typst

from bayesdrill.prose.images import pixel_size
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
    Table,
)
from bayesdrill.prose.maths import RenderError, leaf_text
from bayesdrill.render.charts import charts_svg
from bayesdrill.render.document import Sheet
from bayesdrill.render.html import image_url
from bayesdrill.render.templating import TEMPLATES, new_environment
from bayesdrill.render.text_maths import line_text
from bayesdrill.render.typst_maths import typst_maths, typst_string
from bayesdrill.render.widths import formula_ems, line_ems, prose_ems

_STYLES = {"em": "emph", "strong": "strong"}
_LONGEST_UNBROKEN, _LONGEST_UNBROKEN_EMPHASIS = 32, 42
# Typst lets what may not break run off the foot of the page, unannounced.
_MOST_UNBROKEN_LINES = 25
_IMAGE_LINES, _OPTION_IMAGE_LINES = 14, 3
_CACHE_LIFETIME = 11
_UNSIGNED_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
_LARGE_OPERATOR = re.compile(r"\\(sum|prod|int)")


class UnprintableError(RenderError):
    @property
    def text(self) -> str:
        return str(self.args[0])

    def __str__(self) -> str:
        return f"The PDF's fonts cannot print {self.text}. Reword it."


def sheet_pdf(sheet: Sheet) -> bytes:
    return pdf_pages("sheet", sheet=sheet)


def typst_source(template: str, **content: object) -> bytes:
    return _ENVIRONMENT.get_template(f"typst/{template}.typ").render(content).encode()


def pdf_pages(template: str, **content: object) -> bytes:
    pdf = compile_pdf(typst_source(template, **content))
    # Typst keeps each layout, some 50 MB, until that many more documents have been compiled.
    for _ in range(_CACHE_LIFETIME):
        _compiler(get_ident()).compile(b"", format="svg")
    return pdf


def compile_pdf(source: bytes) -> bytes:
    try:
        # PDF/A makes a missing glyph an error. Otherwise it would print as a box, unannounced.
        pdf = _compiler(get_ident()).compile(source, timestamp=0, pdf_standards=["a-2b"])
    except typst.TypstError as error:
        if missing := re.search(r'the text `"(.*)"` could not be displayed', str(error)):
            raise UnprintableError(missing[1]) from None
        raise RenderError(f"Cannot typeset the PDF: {error}") from None
    assert isinstance(pdf, bytes)
    return pdf


def svg_as_png(svg: str, ppi: int = 192) -> bytes:
    png = _compiler(get_ident()).compile(typst_source("picture", svg=svg), format="png", ppi=ppi)
    assert isinstance(png, bytes)
    return png


@lru_cache(maxsize=4)
def _compiler(thread: int) -> typst.Compiler:
    """One a thread. It has Typst's fonts and ours alone, so every machine makes the same bytes."""
    fonts = typst.Fonts(include_system_fonts=False, font_paths=[str(TEMPLATES / "fonts")])
    return typst.Compiler(root=TEMPLATES / "typst", font_paths=fonts, ignore_system_fonts=True)


@lru_cache(maxsize=4096)
def _maths(formula: Element) -> str:
    # The maths font has these letters but does not join them, and Typst would not notice.
    if devanagari := re.search("[\u0900-\u097f]+", leaf_text(formula)):
        raise RenderError(f"The PDF cannot print {devanagari[0]} in maths. Move it outside the $.")
    return typst_maths(formula)


def _is_long(prose: Prose, options: Sequence[tuple[str, Prose]] = ()) -> str:
    lines = _height(prose) + sum(_height(text, _OPTION_IMAGE_LINES) for _, text in options)
    return "true" if lines > _MOST_UNBROKEN_LINES else "false"


def _height(prose: Prose, image_lines: int = _IMAGE_LINES) -> int:
    """In lines, roughly."""
    lines = 0
    for block in prose:
        match block:
            case Paragraph(content):
                texts = (
                    x.latex if isinstance(x, Maths) else str(x)
                    for x in content
                    if not isinstance(x, Image)
                )
                lines += 1 + sum(map(len, texts)) // 80
                lines += image_lines * sum(isinstance(x, Image) for x in content)
            case Display(_, latex):
                lines += 2 * (1 + latex.count("\\\\"))
            case Listing(code):
                lines += 1 + code.count("\n")
            case ItemList(_, items):
                lines += sum(map(_height, items))
            case Table(rows):
                lines += 2 * len(rows)
    return lines


def prose_typst(prose: Prose) -> str:
    """An expression in Typst's code mode."""
    blocks = [
        # Words that introduce a formula, table or list stay on its page.
        f"block(width: 100%, sticky: {'false' if isinstance(after, Paragraph) else 'true'}, "
        f"{_block(one)})"
        for one, after in pairwise(prose)
    ]
    return f"{{[];{';'.join([*blocks, *map(_block, prose[-1:])])}}}"


def _option(prose: Prose) -> str:
    """An option that is one formula with a fraction is set at full size, as on an exam paper."""
    match prose:
        case (Paragraph((Maths(element, latex),)),) if r"\frac" in latex and _fits(element, latex):
            return f"full-size({_maths(element)})"
    return prose_typst(prose)


def _fits(formula: Element, latex: str) -> bool:
    return len(leaf_text(formula)) <= _LONGEST_UNBROKEN and not _LARGE_OPERATOR.search(latex)


def _block(block: Block) -> str:
    match block:
        case Paragraph(content):
            return _line(content)
        case Display(element):
            return f"fitted({_maths(element)}, at-most: {formula_ems(element):.1f} * body-size)"
        case Listing(code):
            return f"raw(block: true, {typst_string(code)})"
        case ItemList(start, items):
            listed = ",".join(map(prose_typst, items))
            return f"list({listed})" if start is None else f"enum(start: {start}, {listed})"
        case Table(rows):
            cells = ",".join(_line(cell) for row in rows for cell in row)
            ems = sum(max(map(line_ems, column)) for column in zip(*rows, strict=True))
            return f"data-table({len(rows[0])}, {ems:.1f}, {cells})"


def _line(line: Line) -> str:
    pieces: list[str] = []
    for is_text, run in groupby(line, lambda span: isinstance(span, str)):
        spans = list(run)
        pieces += map(_span, ["".join(map(str, spans))] if is_text else spans)
    return f"{{[];{';'.join(pieces)}}}"


def _span(span: Span) -> str:
    if isinstance(span, str):
        return typst_string(span)
    if isinstance(span, Maths) and _UNSIGNED_NUMBER.fullmatch(span.latex):
        # It looks the same as text, which is far quicker to set. Tables are full of them.
        return typst_string(span.latex)
    if isinstance(span, Maths):
        formula = _maths(span.element)
        return f"box({formula})" if len(leaf_text(span.element)) <= _LONGEST_UNBROKEN else formula
    if isinstance(span, Image):
        return f'pictured(images.at("{span.name}"), {typst_string(line_text(span.description))})'
    if span.style == "code":
        return f"raw({typst_string(str(span.content[0]))})"
    styled = f"{_STYLES[span.style]}({_line(span.content)})"
    is_unbroken = span.style == "em" and len(line_text(span.content)) <= _LONGEST_UNBROKEN_EMPHASIS
    return f"box({styled})" if is_unbroken else styled


def _as_svg(name: str, data: bytes) -> str:
    """Typst takes only text from memory, and an SVG can carry an image as text."""
    size = 'width="{}" height="{}"'.format(*pixel_size(data))
    image = f'<image {size} href="{image_url(name, data)}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{image}</svg>'


_ENVIRONMENT = new_environment()
_ENVIRONMENT.filters |= {
    "prose": prose_typst,
    "option": _option,
    "ems": prose_ems,
    "line": _line,
    "is_long": _is_long,
    "quoted": typst_string,
    "charts": charts_svg,
    "as_svg": _as_svg,
}
