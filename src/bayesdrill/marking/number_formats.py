"""Cells that hold 7 and are formatted to show 007, 7.00 or 700%. Calamine gives only the 7."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse
from zipfile import ZipFile

Shown = tuple[str, int, int, str]
"""A sheet's name, a row and column counted from 0, and the text."""

_LITERAL = r'"[^"]*"|\\.|[ -]'
# Zeros among fixed text, as in 000 or "AG/"0000.
_PADDING = re.compile(rf"(?:{_LITERAL})*0(?:{_LITERAL}|0)*0")
_FIGURES = re.compile(r'((?:"[^"]*"|\\.|[$₹£€ ])*)[#,]*0(?:\.(0+))?((?:"[^"]*"|\\.|[% ])*)(?:_.)?')
_FRACTION = re.compile(r"(?:#\\? )?\?+/(\?+)")
# The formats that an xlsx file names only by number.
_BUILT_IN = {"2": "0.00", "4": "#,##0.00", "9": "0%", "10": "0.00%", "12": "?/?", "13": "??/??"}


def formatted_numbers(data: bytes, every_kind: bool) -> Iterator[Shown]:
    """The padded numbers of an xlsx or ods file, or those of `every_kind` of format.

    A file whose formats cannot be read has none.
    """
    if data.startswith(b"PK"):
        with ZipFile(io.BytesIO(data)) as book, suppress(KeyError, ValueError, ParseError):
            read = _in_ods if "content.xml" in book.namelist() else _in_xlsx
            yield from read(book, every_kind)


def column_index(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**k for k, letter in enumerate(reversed(letters))) - 1


def _in_xlsx(book: ZipFile, every_kind: bool) -> Iterator[Shown]:
    styles = fromstring(book.read("xl/styles.xml"))
    formats = styles.iterfind("{*}numFmts/*")
    codes = _BUILT_IN | {
        x.get("numFmtId", ""): x.get("formatCode", "").partition(";")[0] for x in formats
    }
    kinds = (_PADDING, _FIGURES, _FRACTION) if every_kind else (_PADDING,)
    wanted = {
        str(index): code
        for index, style in enumerate(styles.iterfind("{*}cellXfs/*"))
        if (code := codes.get(style.get("numFmtId", ""))) and any(x.fullmatch(code) for x in kinds)
    }
    if not wanted:
        return
    links = fromstring(book.read("xl/_rels/workbook.xml.rels"))
    files = {x.get("Id"): x.get("Target", "").removeprefix("/xl/") for x in links}
    for sheet in fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/*"):
        for row in _elements(book, f"xl/{files[_attribute(sheet, 'id')]}", "row"):
            for cell in row:
                code, value = wanted.get(cell.get("s", "0")), cell.findtext("{*}v", "")
                place = re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", ""))
                is_number = value and cell.get("t", "n") == "n"
                if code and place and is_number and (text := _shown(value, code)):
                    yield sheet.get("name", ""), int(place[2]) - 1, column_index(place[1]), text


def _shown(value: str, code: str) -> str:
    if _PADDING.fullmatch(code):
        return _padded(value, code) if value.isdigit() else ""
    if found := _FRACTION.fullmatch(code):
        return str(Fraction(value).limit_denominator(10 ** len(found[1]) - 1))
    found = _FIGURES.fullmatch(code)
    assert found
    before, zeros, after = (re.sub(r'["\\]', "", x) for x in found.groups(""))
    is_scaled = "%" in re.sub(r'"[^"]*"|\\.', "", found[3])
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{before}{Decimal(value) * (100 if is_scaled else 1):.{len(zeros)}f}{after}"


def _padded(digits: str, code: str) -> str:
    pieces = re.findall(f"{_LITERAL}|0", code)
    digits = digits.zfill(pieces.count("0"))
    # The first zero takes all the digits that have no place of their own.
    first = len(digits) - pieces.count("0") + 1
    fillings = iter([digits[:first], *digits[first:]])
    return "".join(next(fillings) if x == "0" else x.strip('"').removeprefix("\\") for x in pieces)


def _in_ods(book: ZipFile, every_kind: bool) -> Iterator[Shown]:
    """It stores what each cell shows, and a run of like rows or cells once."""
    for sheet in _elements(book, "content.xml", "table"):
        top = 0
        for row in sheet.iterfind(".//{*}table-row"):
            left, height = 0, int(_attribute(row, "number-rows-repeated") or 1)
            for cell in row:
                width = int(_attribute(cell, "number-columns-repeated") or 1)
                text = cell.findtext("{*}p", "")
                digits = re.sub(r"[^\d.,]", "", text)
                value = _attribute(cell, "value")
                is_padded = digits.startswith("0") and digits.lstrip("0") == value
                if every_kind and value and text:
                    # Below 1000, a comma can only be a decimal comma.
                    text = text.replace(",", ".") if abs(float(value)) < 1000 else text
                if is_padded or (every_kind and value and text):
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
