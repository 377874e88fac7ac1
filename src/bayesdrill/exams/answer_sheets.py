"""A sitting's bubble sheets. A sheet that may have been printed never changes."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from bayesdrill.bubbles.arranging import SheetEntry, arrange, entries_of, grid_width
from bayesdrill.bubbles.layout import (
    BUBBLES_FILE,
    FORMAT,
    PrintedSheets,
    SheetLayout,
    SheetOwner,
    load_sheets,
)
from bayesdrill.errors import one_line
from bayesdrill.exams.sittings import Issued, Sitting
from bayesdrill.folders import drafted, is_taken
from bayesdrill.marking.key import KeyPaper

ANSWER_SHEETS = "answer-sheets.pdf"


def has_sheets(sitting: Sitting) -> bool:
    return is_taken(sitting.instructor / BUBBLES_FILE)


def complete(sitting: Sitting, issued: Issued, title: str) -> None:
    """Gives a sheet to each paper that has none."""
    # Late, because only this needs the barcode library.
    from bayesdrill.bubbles.drawing import draw_sheets

    path, pdf = sitting.instructor / BUBBLES_FILE, sitting.instructor / ANSWER_SHEETS
    printed = load_sheets(path) if has_sheets(sitting) else PrintedSheets(FORMAT, {}, [])
    known = {owner.paper for owner in printed.sheets.values()}
    listed = zip(issued.candidates, issued.papers, strict=True)
    if new := [paper for candidate, paper in listed if candidate.id not in known]:
        _add(printed, new, issued.seed, sitting.number)
        # In this order, an interrupted run leaves no PDF that disagrees with the layout.
        pdf.unlink(missing_ok=True)
        with drafted(path) as file:
            file.write(msgspec.json.encode(printed) + b"\n")
    if not is_taken(pdf):
        with drafted(pdf) as file:
            draw_sheets(printed, one_line(title), {x.id: x.name for x in issued.candidates}, file)


def _add(printed: PrintedSheets, papers: Sequence[msgspec.Raw], seed: str, sitting: int) -> None:
    width = grid_width(part for paper in _decoded(papers) for part in paper.parts)
    groups: dict[tuple[SheetEntry, ...], tuple[list[str], bytes]] = {}
    for paper in _decoded(papers):
        owner = SheetOwner(paper.student or paper.version or "", paper.code, bool(paper.student))
        if (entries := entries_of(paper.parts)) not in groups:
            layout = arrange(entries, width, owner.is_personal)
            if same := [x for x in printed.layouts if _is_same(x, layout)]:
                layout = same[0]
            else:
                printed.layouts.append(layout)
            groups[entries] = layout.papers, msgspec.json.encode([layout.bubbles, layout.boxes])
        members, places = groups[entries]
        members.append(owner.paper)
        # The serial covers the places, so that no sheet is ever read with another layout.
        own = _digest(f"{seed}/{owner.paper}/{owner.code}/".encode() + places)
        while (serial := f"{_digest(seed.encode())[:4]}{sitting:02}{own[:7]}") in printed.sheets:
            own = _digest(own.encode())
        printed.sheets[serial] = owner


def _is_same(one: SheetLayout, other: SheetLayout) -> bool:
    return (one.kinds, one.bubbles, one.boxes) == (other.kinds, other.bubbles, other.boxes)


def _decoded(papers: Iterable[msgspec.Raw]) -> Iterator[KeyPaper]:
    """One at a time, since thousands would fill the memory."""
    return (msgspec.json.decode(paper, type=KeyPaper) for paper in papers)


def _digest(data: bytes) -> str:
    return base64.b32encode(hashlib.sha256(b"answer sheet/" + data).digest()).decode()
