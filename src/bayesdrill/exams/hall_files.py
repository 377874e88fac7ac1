"""The files that follow from a sitting's key: the blank sheet, the mail merge and the print run."""

from collections.abc import Iterator

from bayesdrill.exams.print_run import merge
from bayesdrill.exams.sittings import Issued, Sitting
from bayesdrill.folders import create_file, is_taken
from bayesdrill.marking.outputs import csv_bytes
from bayesdrill.marking.workbooks import blank_response_sheet
from bayesdrill.render.worksheet_files import RESPONSES

MAIL_MERGE = "mail-merge.csv"
PRINT_RUN = "print-all.pdf"


def withdraw(sitting: Sitting, issued: Issued) -> Iterator[str]:
    """Before papers are added. Yields the names of those that were edited, and so stay."""
    for name, content in _tables(sitting, issued).items():
        path = sitting.instructor / name
        if is_taken(path) and path.read_bytes() != content:
            yield name
        else:
            path.unlink(missing_ok=True)
    (sitting.instructor / PRINT_RUN).unlink(missing_ok=True)


def complete(sitting: Sitting, issued: Issued) -> None:
    for name, content in _tables(sitting, issued).items():
        if not is_taken(sitting.instructor / name):
            create_file(sitting.instructor / name, content)
    if not is_taken(sitting.instructor / PRINT_RUN):
        papers = [sitting.files_of(candidate)[0] for candidate in issued.candidates]
        merge(papers, sitting.instructor / PRINT_RUN)


def _tables(sitting: Sitting, issued: Issued) -> dict[str, bytes]:
    listings, labels = issued.listings, issued.labels
    if not listings[0].student:
        return {RESPONSES: blank_response_sheet(["version", *labels], listings[0].code)}
    people = [[str(x.student), x.name, x.code] for x in listings]
    # After an ID is corrected, one person has two papers, and is to be sent only the later.
    latest = {(x.name, x.email) if x.name and x.email else x.student: x for x in listings}.values()
    files = (sitting.files_of(x.candidate)[0].relative_to(sitting.folder) for x in latest)
    rows = (
        [x.student, x.name, x.email, x.code, file.as_posix()]
        for x, file in zip(latest, files, strict=True)
    )
    return {
        RESPONSES: blank_response_sheet(["name", "paper code", *labels], listings[0].code, people),
        MAIL_MERGE: csv_bytes([["student", "name", "email", "code", "file"], *rows]),
    }
