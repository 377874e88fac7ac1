"""The files of a worksheet's folder."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor

from bayesdrill.marking.key_file import KEY_FILE, to_json
from bayesdrill.papers.blueprint import BLUEPRINT_FILE, blueprint_text
from bayesdrill.papers.paper import Paper
from bayesdrill.render.document import build_sheet
from bayesdrill.render.html import sheet_html
from bayesdrill.render.pdf import compile_pdf, typst_source

RESPONSES = "responses.xlsx"

_HOW_TO_SWAP = """To swap a question, change its ID here (`bayesdrill list` names them), and run:
    bayesdrill worksheet --blueprint THIS-FILE
While this file lies beside its key, the other questions keep their numbers."""
_DOCUMENTS = {"worksheet": False, "solutions": True}

FILE_NAMES = (
    *(f"{name}.{kind}" for name in _DOCUMENTS for kind in ("pdf", "html", "docx")),
    RESPONSES,
    BLUEPRINT_FILE,
)
"""Every name but the key's that such a folder may hold."""


def worksheet_files(paper: Paper, formats: Collection[str]) -> dict[str, bytes]:
    """All are made before any is saved, so a failure leaves no half-made folder."""
    sheets, pdfs = {}, {}
    # Typst works outside Python's lock, so it gets the longer PDF first, and the rest is done,
    # and even imported, meanwhile.
    with ThreadPoolExecutor() as pool:
        for name, solved in reversed(_DOCUMENTS.items()):
            sheets[name] = build_sheet(paper, solved=solved)
            if "pdf" in formats:
                source = typst_source("sheet", sheet=sheets[name])
                pdfs[f"{name}.pdf"] = pool.submit(compile_pdf, source)
        from bayesdrill.marking.workbooks import blank_response_sheet

        key = paper.key
        others = {
            f"{k}.html": sheet_html(x).encode()
            for k, x in reversed(sheets.items())
            if "html" in formats
        }
        if "docx" in formats:
            from bayesdrill.render.word import sheet_docx

            others |= {f"{k}.docx": sheet_docx(x) for k, x in reversed(sheets.items())}
        others[KEY_FILE] = to_json(key).encode()
        others[BLUEPRINT_FILE] = blueprint_text(paper.blueprint, _HOW_TO_SWAP).encode()
        others |= paper.blueprint.logo_files
        others[RESPONSES] = blank_response_sheet(key.labels, paper.code)
    return {name: future.result() for name, future in reversed(pdfs.items())} | others
