"""Answer sheets as a PDF."""

from collections.abc import Mapping
from contextlib import closing
from typing import BinaryIO

import zxingcpp
from pypdfium2 import PdfDocument

from bayesdrill.bubbles import layout as geometry
from bayesdrill.bubbles.arranging import PITCH
from bayesdrill.bubbles.layout import CORNERS, PrintedSheets, corner_text
from bayesdrill.render.pdf import pdf_pages

_PAGES_AT_ONCE = 200


def draw_sheets(
    printed: PrintedSheets, title: str, names: Mapping[str, str], file: BinaryIO
) -> None:
    """A layout's bubbles are drawn once, and stamped on each page that has them."""
    pages = [(x, page) for x in printed.sheets for page in printed.layout_of(x).pages]
    with closing(PdfDocument.new()) as merged:
        for start in range(0, len(pages), _PAGES_AT_ONCE):
            heads = [_head(printed, names, *one) for one in pages[start : start + _PAGES_AT_ONCE]]
            pdf = pdf_pages("bubble_heads", title=title, heads=heads, geometry=geometry)
            with closing(PdfDocument(pdf)) as batch:
                merged.import_pages(batch)
        for layout in printed.layouts:
            pdf = pdf_pages("bubble_fields", layout=layout, geometry=geometry, pitch=PITCH)
            papers = set(layout.papers)
            with closing(PdfDocument(pdf)) as fields:
                stamps = {k: fields.page_as_xobject(k - 1, merged) for k in layout.pages}
                for index, (serial, number) in enumerate(pages):
                    if printed.sheets[serial].paper in papers:
                        with closing(merged[index]) as page:
                            page.insert_obj(stamps[number].as_pageobject())
                            page.gen_content()
        merged.save(file)


def _head(
    printed: PrintedSheets, names: Mapping[str, str], serial: str, page: int
) -> dict[str, object]:
    owner = printed.sheets[serial]
    return {
        "owner": owner,
        "name": names.get(owner.paper, ""),
        "page": page,
        "pages": len(printed.layout_of(serial).pages),
        "codes": [
            (x, y, _qr_svg(corner_text(serial, page, k))) for k, (x, y) in enumerate(CORNERS)
        ],
    }


def _qr_svg(text: str) -> str:
    code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="Q")
    return code.to_svg(add_quiet_zones=False)
