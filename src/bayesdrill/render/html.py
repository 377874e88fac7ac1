"""A sheet as one HTML file that needs no network and no script."""

import base64
import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from jinja2 import Environment
from markupsafe import Markup, escape

from bayesdrill.prose.images import STORED_NAME, Images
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
from bayesdrill.render.charts import charts_svg
from bayesdrill.render.mathml import display_mathml, inline_mathml
from bayesdrill.render.templating import TEMPLATES, new_environment
from bayesdrill.render.text_maths import line_text

if TYPE_CHECKING:
    from bayesdrill.render.document import Sheet

Typeset = Callable[[Maths | Display], Markup]

IMAGE_TAG = re.compile(rf'<img src="({STORED_NAME.pattern})"')
_PUNCTUATED_MATHS = re.compile(r"<math\b(?:[^<]++|<(?!/math>))*+</math>[.,;:?)]++(?!</span>)")


def sheet_html(sheet: "Sheet") -> str:
    page = html_page("sheet", sheet=sheet, heading=sheet.heading, footer=f"Sheet {sheet.code}")
    return with_images(page, sheet.images)


def with_images(page: str, images: Images) -> str:
    """The page, holding the images that it shows and no others."""

    def tag(found: re.Match[str]) -> str:
        name = found[1]
        return f'<img src="{image_url(name, images[name])}"' if name in images else found[0]

    return IMAGE_TAG.sub(tag, page) if images else page


def image_url(name: str, data: bytes) -> str:
    return f"data:image/{name.partition('.')[2]};base64,{base64.b64encode(data).decode()}"


def html_page(template: str, **content: object) -> str:
    return _ENVIRONMENT.get_template(f"html/{template}.html").render(content)


def _as_mathml(maths: Maths | Display) -> Markup:
    return (display_mathml if isinstance(maths, Display) else inline_mathml)(maths.element)


def prose_html(prose: Prose, typeset: Typeset = _as_mathml) -> Markup:
    return Markup("\n").join(_block(block, typeset) for block in prose)


def _block(block: Block, typeset: Typeset) -> Markup:
    match block:
        case Paragraph(line):
            return _tag("p", _line(line, typeset))
        case Display():
            return Markup('<div class="wide">{}</div>').format(typeset(block))
        case Listing(code):
            return _tag("pre", code)
        case ItemList(start, items):
            content = Markup().join(_tag("li", prose_html(item, typeset)) for item in items)
            if start is None:
                return _tag("ul", content)
            return Markup('<ol start="{}">{}</ol>').format(start, content)
        case Table(rows):
            cells = (
                [_tag("td" if index else "th", _line(cell, typeset)) for cell in row]
                for index, row in enumerate(rows)
            )
            content = Markup().join(_tag("tr", Markup().join(row)) for row in cells)
            return Markup('<div class="wide"><table>{}</table></div>').format(content)


def _line(line: Line, typeset: Typeset = _as_mathml) -> Markup:
    html = "".join([_span(span, typeset) for span in line])
    # A browser would otherwise start a line with the full stop that follows a formula.
    return Markup(_PUNCTUATED_MATHS.sub(r'<span class="unbroken">\g<0></span>', html))


def _span(span: Span, typeset: Typeset) -> Markup:
    if isinstance(span, str):
        return escape(span)
    if isinstance(span, Maths):
        return typeset(span)
    if isinstance(span, Image):
        return Markup('<img src="{}" alt="{}">').format(span.name, line_text(span.description))
    return _tag(span.style, _line(span.content, typeset))


def _tag(name: str, content: str) -> Markup:
    return Markup(f"<{name}>{escape(content)}</{name}>")


@cache
def _font_url(name: str) -> str:
    data = base64.b64encode((TEMPLATES / "fonts" / f"{name}.woff2").read_bytes())
    return f"data:font/woff2;base64,{data.decode()}"


def html_environment() -> Environment:
    environment = new_environment()
    environment.filters |= {
        "prose": prose_html,
        "line": _line,
        "font_url": _font_url,
        "image_url": image_url,
        "charts": charts_svg,
    }
    return environment


_ENVIRONMENT = html_environment()
