"""A sheet as a Word file. The templates in `word/` say what it holds and how it looks."""

import io
import re
from collections.abc import Sequence
from datetime import datetime
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.package import OpcPackage
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.package import Package

from bayesdrill.render.charts import charts_svg
from bayesdrill.render.document import Sheet, SheetPart
from bayesdrill.render.templating import new_environment
from bayesdrill.render.word_prose import WIDTH, WordBody

_BESIDE_THE_DOCUMENT = {
    "footer": (CONTENT_TYPE.WML_FOOTER, RELATIONSHIP_TYPE.FOOTER),
    "styles": (CONTENT_TYPE.WML_STYLES, RELATIONSHIP_TYPE.STYLES),
    "numbering": (CONTENT_TYPE.WML_NUMBERING, RELATIONSHIP_TYPE.NUMBERING),
    "settings": (CONTENT_TYPE.WML_SETTINGS, RELATIONSHIP_TYPE.SETTINGS),
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# One date for every file, so that the same sheet has the same bytes.
_DATE = datetime(1980, 1, 1)


def sheet_docx(sheet: Sheet) -> bytes:
    body, package = WordBody(sheet.images), Package()
    content = {"sheet": sheet, "body": body, "width": WIDTH}
    # The document goes first, since writing it collects the lists and the pictures.
    document = _part(package, "document", CONTENT_TYPE.WML_DOCUMENT_MAIN, content)
    package.relate_to(document, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
    for name, (kind, relation) in _BESIDE_THE_DOCUMENT.items():
        document.load_rel(relation, _part(package, name, kind, content), name)
    for data, name in body.pictures.items():
        suffix = "png" if data.startswith(b"\x89") else "jpeg"
        picture = Part(PackURI(f"/word/media/{name}.{suffix}"), f"image/{suffix}", data, package)
        document.load_rel(RELATIONSHIP_TYPE.IMAGE, picture, name)
    properties = package.core_properties
    properties.title = _NOT_IN_XML.sub("", sheet.heading)[:255]
    properties.last_modified_by, properties.modified = "", _DATE
    return _zipped(package)


def _part(package: Package, name: str, kind: str, content: dict[str, object]) -> Part:
    xml = _ENVIRONMENT.get_template(f"word/{name}.xml").render(content)
    return Part(PackURI(f"/word/{name}.xml"), kind, _NOT_IN_XML.sub("", xml).encode(), package)


def _zipped(package: OpcPackage) -> bytes:
    dated, undated = io.BytesIO(), io.BytesIO()
    package.save(dated)
    with ZipFile(dated) as source, ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return undated.getvalue()


def _grid_rows(parts: Sequence[SheetPart], columns: int) -> list[list[tuple[SheetPart, int]]]:
    """The answer grid's cells with their widths in columns, in the response sheet's order."""
    rows: list[list[tuple[SheetPart, int]]] = []
    for part in parts:
        span = 2 if part.room == "line" else 1
        if not rows or sum(used for _, used in rows[-1]) + span > columns:
            rows.append([])
        rows[-1].append((part, span))
    return rows


_ENVIRONMENT = new_environment()
_ENVIRONMENT.filters |= {"charts": charts_svg, "grid_rows": _grid_rows}
