"""What a scan hands back: the response table, and the page that shows each doubt."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bayesdrill.bubbles.collating import FIRST_ROW, Collation, ScannedScript
from bayesdrill.bubbles.deciding import ScannedCell
from bayesdrill.folders import csv_text
from bayesdrill.marking.verdicts import UNSETTLED
from bayesdrill.render.html import image_url
from bayesdrill.render.templating import new_environment


class HeldCell(NamedTuple):
    row: int
    script: ScannedScript
    label: str
    cell: ScannedCell


def held_cells(scripts: Sequence[ScannedScript]) -> list[HeldCell]:
    return [
        HeldCell(row, script, label, cell)
        for row, script in enumerate(scripts, FIRST_ROW)
        for label, cell in script.cells.items()
        if cell.doubt
    ]


def response_table(scripts: Sequence[ScannedScript]) -> bytes:
    labels = list(dict.fromkeys(label for script in scripts for label in script.cells))
    has_versions = not scripts[0].owner.is_personal
    rows = [["student", *["version"] * has_versions, "paper code", *labels]]
    for one in scripts:
        # Only an ID can start like a formula. A negative number must stay a number.
        student = "'" * one.student.startswith(("=", "+", "-", "@")) + one.student
        answers = (_cell_text(one.cells.get(label, ScannedCell(""))) for label in labels)
        rows.append([student, *[one.owner.paper] * has_versions, one.owner.code, *answers])
    return csv_text(rows).encode("utf-8-sig")


def _cell_text(cell: ScannedCell) -> str:
    if not cell.doubt:
        return cell.text
    return f"{UNSETTLED} {cell.doubt}" + f" ({cell.text.replace(';', ' ')})" * bool(cell.text)


def review_page(collation: Collation, table: Path) -> Iterator[bytes]:
    """In pieces, since its images are read from the disk one by one."""
    pieces = (
        new_environment()
        .get_template("html/scan_review.html")
        .generate(
            heading=f"To check in {table.name}",
            footer="",
            collation=collation,
            held=held_cells(collation.scripts),
            first_row=FIRST_ROW,
            unsettled=UNSETTLED,
            url=lambda crop: image_url("crop.jpeg", crop.read_bytes()),
        )
    )
    return (piece.encode(errors="replace") for piece in pieces)
