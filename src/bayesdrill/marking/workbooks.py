"""The workbooks that bayesdrill writes. Text is always stored as text, never as a formula."""

import io
from collections.abc import Iterable, Sequence
from datetime import datetime

import xlsxwriter

from bayesdrill.marking.outputs import Row

# Fixed, so that the same contents give the same bytes.
_PROPERTIES = {"created": datetime(2000, 1, 1)}
_EVERY_CELL = {"number_stored_as_text": "A1:XFD1048576"}


def blank_response_sheet(
    labels: Sequence[str], code: str, rows: Iterable[Sequence[str]] = ()
) -> bytes:
    """Its cells are text, so that 1/3 does not become a date nor 007 a 7."""
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.set_properties(_PROPERTIES)
        sheet = book.add_worksheet(f"Sheet {code}")
        text = book.add_format({"num_format": "@"})
        heading = book.add_format({"num_format": "@", "bold": True, "bottom": 1})
        sheet.set_column(0, 0, 20, text)
        for column, title in enumerate(labels, 1):
            sheet.set_column(column, column, 24 if title == "name" else 10, text)
        for column, title in enumerate(["student", *labels]):
            sheet.write_string(0, column, title, heading)
        for number, row in enumerate(rows, 1):
            for column, cell in enumerate(row):
                sheet.write_string(number, column, cell, text)
        sheet.freeze_panes(1, 1)
        sheet.ignore_errors(_EVERY_CELL)
    return output.getvalue()


def marks_workbook(rows: Iterable[Row]) -> bytes:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.set_properties(_PROPERTIES)
        sheet, heading = book.add_worksheet("Marks"), book.add_format({"bold": True, "bottom": 1})
        sheet.set_column(0, 0, 20, book.add_format({"num_format": "@"}))
        sheet.set_column(1, 4, 11)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(number, column, cell, None if number else heading)
                elif cell is not None:
                    sheet.write_number(number, column, round(float(cell), 4))
        sheet.freeze_panes(1, 1)
        sheet.ignore_errors(_EVERY_CELL)
    return output.getvalue()
