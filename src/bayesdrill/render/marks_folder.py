"""The files that `grade` saves."""

from collections.abc import Iterator

from bayesdrill.marking.grading import Grading
from bayesdrill.marking.item_analysis import Analysis
from bayesdrill.marking.outputs import csv_bytes, marks_table, review_table
from bayesdrill.marking.workbooks import marks_workbook
from bayesdrill.render.feedback import class_report, feedback_pages

REVIEW = "review.csv"
NAMES = ("marks.csv", "marks.xlsx", REVIEW, "report.html", "feedback")


def marks_files(grading: Grading, analysis: Analysis) -> Iterator[tuple[str, bytes]]:
    yield "marks.csv", csv_bytes(marks_table(grading))
    yield "marks.xlsx", marks_workbook(marks_table(grading))
    yield REVIEW, csv_bytes(review_table(grading))
    yield "report.html", class_report(grading, analysis)
    yield from ((f"feedback/{name}", page) for name, page in feedback_pages(grading))
