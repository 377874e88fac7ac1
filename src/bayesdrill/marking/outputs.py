"""The spreadsheets and JSON that marking hands back."""

import csv
import io
from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction

from bayesdrill.marking.item_analysis import analyse_items, cronbach_alpha
from bayesdrill.marking.scripts import Script
from bayesdrill.marking.verdicts import Mark
from bayesdrill.notation.decimals import trimmed


def blank_response_sheet(labels: Sequence[str]) -> bytes:
    """An xlsx whose cells are text, so that 1/3 does not become a date nor 007 a 7."""
    # Late, because marking should not pay for this import.
    import xlsxwriter

    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet = book.add_worksheet("Responses")
        text = book.add_format({"num_format": "@"})
        heading = book.add_format({"num_format": "@", "bold": True, "bottom": 1})
        sheet.set_column(0, 0, 20, text)
        sheet.set_column(1, len(labels), 10, text)
        for column, title in enumerate(["student", *labels]):
            sheet.write_string(0, column, title, heading)
        sheet.freeze_panes(1, 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    return output.getvalue()


def marks_csv(scripts: Sequence[Script], labels: Sequence[str]) -> bytes:
    """One row a student. A part that awaits the instructor is empty, not zero."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(["student", "total", "out_of", "provisional", *map(_as_text, labels)])
    for script in scripts:
        marks = {mark.part.label: mark.marks for mark in script.marks}
        writer.writerow(
            [
                _as_text(script.student),
                _cell(script.total),
                _cell(script.out_of),
                "yes" if script.provisional else "no",
                *(_cell(marks.get(label)) for label in labels),
            ]
        )
    return output.getvalue().encode("utf-8-sig")


def marks_record(scripts: Sequence[Script]) -> dict[str, object]:
    """What `grade --json` prints."""
    return {
        "students": [
            {
                "student": script.student,
                "total": float(script.total),
                "out_of": float(script.out_of),
                "provisional": script.provisional,
                "parts": [_part_record(mark) for mark in script.marks],
            }
            for script in scripts
        ],
        "items": analyse_items(scripts),
        "alpha": cronbach_alpha(scripts),
    }


def _part_record(mark: Mark) -> dict[str, object]:
    return {
        "label": mark.part.label,
        "typed": mark.typed,
        "read_as": mark.read_as or None,
        "verdict": mark.verdict,
        "marks": None if mark.marks is None else float(mark.marks),
        "slip": " ".join(mark.slips) or None,
        "note": mark.note or None,
    }


def _cell(marks: Fraction | None) -> str:
    return "" if marks is None else trimmed(marks, 4)


def _as_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
