"""The files that `grade` saves."""

from collections.abc import Iterator

from bayesdrill.marking.gradebook import Filled
from bayesdrill.marking.grading import Grading
from bayesdrill.marking.item_analysis import Analysis
from bayesdrill.marking.outputs import csv_bytes, marks_table, review_table
from bayesdrill.marking.published import TOTALS_FILE, totals_file
from bayesdrill.marking.workbooks import marks_workbook
from bayesdrill.render.class_report import class_report
from bayesdrill.render.feedback import feedback_pages

REVIEW = "review.csv"
GRADEBOOK = "gradebook-import.csv"
NAMES = ("marks.csv", "marks.xlsx", REVIEW, GRADEBOOK, "report.html", "feedback", TOTALS_FILE)


def marks_files(
    grading: Grading, analysis: Analysis, gradebook: Filled | None, paper: str
) -> Iterator[tuple[str, bytes]]:
    if gradebook:
        yield GRADEBOOK, gradebook.content
    yield "marks.csv", csv_bytes(marks_table(grading))
    yield "marks.xlsx", marks_workbook(marks_table(grading))
    yield TOTALS_FILE, totals_file(paper, grading.scripts)
    yield REVIEW, csv_bytes(review_table(grading))
    yield "report.html", class_report(grading, analysis)
    yield from ((f"feedback/{name}", page) for name, page in feedback_pages(grading))
