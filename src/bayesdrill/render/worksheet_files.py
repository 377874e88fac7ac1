"""The files of a worksheet's folder."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor

from bayesdrill.marking.key_file import KEY_FILE, to_json
from bayesdrill.marking.workbooks import blank_response_sheet
from bayesdrill.papers.blueprint import BLUEPRINT_FILE, blueprint_text
from bayesdrill.papers.paper import Paper
from bayesdrill.render.document import build_sheet
from bayesdrill.render.html import sheet_html
from bayesdrill.render.pdf import sheet_pdf

RESPONSES = "responses.xlsx"

_HOW_TO_SWAP = """To swap a question, change its ID here (`bayesdrill list` names them), and run:
    bayesdrill worksheet --blueprint THIS-FILE
While this file lies beside its key, the other questions keep their numbers."""
_DOCUMENTS = {"worksheet": False, "solutions": True}
_WRITERS = {"pdf": sheet_pdf, "html": lambda sheet: sheet_html(sheet).encode()}

FILE_NAMES = (
    *(f"{name}.{kind}" for name in _DOCUMENTS for kind in _WRITERS),
    RESPONSES,
    BLUEPRINT_FILE,
)
"""Every name but the key's that such a folder may hold."""


def worksheet_files(paper: Paper, formats: Collection[str]) -> dict[str, bytes]:
    """All are made before any is saved, so a failure leaves no half-made folder."""
    sheets = {name: build_sheet(paper, solved=solved) for name, solved in _DOCUMENTS.items()}
    key = paper.key
    # Typst works outside Python's lock, so the PDFs are typeset side by side.
    with ThreadPoolExecutor() as pool:
        documents = {
            f"{name}.{kind}": pool.submit(write, sheet)
            for name, sheet in sheets.items()
            for kind, write in _WRITERS.items()
            if kind in formats
        }
        others = {
            KEY_FILE: to_json(key).encode(),
            BLUEPRINT_FILE: blueprint_text(paper.pinned, _HOW_TO_SWAP).encode(),
            RESPONSES: blank_response_sheet(key.labels, paper.code),
        }
    return {name: future.result() for name, future in documents.items()} | others
