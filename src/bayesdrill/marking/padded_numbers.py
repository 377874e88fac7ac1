"""Cells that hold 7 and are formatted to show 007. Calamine gives only the 7."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse
from zipfile import ZipFile

Shown = tuple[str, int, int, str]
"""A sheet's name, a row and column counted from 0, and the text."""

_LITERAL = r'"[^"]*"|\\.|[ -]'
# Zeros among fixed text, as in 000 or "AG/"0000.
_PADDING = re.compile(rf"(?:{_LITERAL})*0(?:{_LITERAL}|0)*0")


def padded_numbers(data: bytes) -> Iterator[Shown]:
    """Of an xlsx or ods file. One whose formats cannot be read has none."""
    if data.startswith(b"PK"):
        with ZipFile(io.BytesIO(data)) as book, suppress(KeyError, ValueError, ParseError):
            yield from _in_ods(book) if "content.xml" in book.namelist() else _in_xlsx(book)


def column_index(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**k for k, letter in enumerate(reversed(letters))) - 1


def _in_xlsx(book: ZipFile) -> Iterator[Shown]:
    styles = fromstring(book.read("xl/styles.xml"))
    formats = styles.iterfind("{*}numFmts/*")
    codes = {x.get("numFmtId"): x.get("formatCode", "").partition(";")[0] for x in formats}
    paddings = {
        str(index): padding
        for index, style in enumerate(styles.iterfind("{*}cellXfs/*"))
        if _PADDING.fullmatch(padding := codes.get(style.get("numFmtId"), ""))
    }
    if not paddings:
        return
    links = fromstring(book.read("xl/_rels/workbook.xml.rels"))
    files = {x.get("Id"): x.get("Target", "").removeprefix("/xl/") for x in links}
    for sheet in fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/*"):
        for row in _elements(book, f"xl/{files[_attribute(sheet, 'id')]}", "row"):
            for cell in row:
                code, value = paddings.get(cell.get("s", "0")), cell.findtext("{*}v", "")
                place = re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", ""))
                if code and place and value.isdigit() and cell.get("t", "n") == "n":
                    text = _padded(value, code)
                    yield sheet.get("name", ""), int(place[2]) - 1, column_index(place[1]), text


def _padded(digits: str, code: str) -> str:
    pieces = re.findall(f"{_LITERAL}|0", code)
    digits = digits.zfill(pieces.count("0"))
    # The first zero takes all the digits that have no place of their own.
    first = len(digits) - pieces.count("0") + 1
    fillings = iter([digits[:first], *digits[first:]])
    return "".join(next(fillings) if x == "0" else x.strip('"').removeprefix("\\") for x in pieces)


def _in_ods(book: ZipFile) -> Iterator[Shown]:
    """It stores what each cell shows, and a run of like rows or cells once."""
    for sheet in _elements(book, "content.xml", "table"):
        top = 0
        for row in sheet.iterfind(".//{*}table-row"):
            left, height = 0, int(_attribute(row, "number-rows-repeated") or 1)
            for cell in row:
                width = int(_attribute(cell, "number-columns-repeated") or 1)
                text = cell.findtext("{*}p", "")
                digits = re.sub(r"[^\d.,]", "", text)
                if digits.startswith("0") and digits.lstrip("0") == _attribute(cell, "value"):
                    for k in range(height * width):
                        down, across = divmod(k, width)
                        yield _attribute(sheet, "name") or "", top + down, left + across, text
                left += width
            top += height


def _elements(book: ZipFile, name: str, tag: str) -> Iterator[Element]:
    """One at a time, so that a large file is never all in memory."""
    with book.open(name) as file:
        for _, element in iterparse(file):
            if element.tag.endswith(f"}}{tag}"):
                yield element
                element.clear()


def _attribute(element: Element, name: str) -> str | None:
    """In any namespace."""
    return next((x for key, x in element.items() if key.endswith(f"}}{name}")), None)
