"""Where everything on an answer sheet lies, in millimetres from the page's top left corner.

The constants here belong to format 1. Sheets that are already printed depend on them.
"""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import msgspec

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.files import decode, read_bytes

FORMAT = 1
BUBBLES_FILE = "bubbles.json"
STUDENT = "student"

PAGE_SIZE = (210, 297)
RADIUS = 2.0
CORNER_SIZE = 17
CORNERS = ((12, 12), (181, 12), (181, 268), (12, 268))
"""The top left of each QR code."""
WRITING_OFFSET = 6.0
"""How far above a column's first bubble its character is written by hand."""

_CORNER_TEXT = re.compile(r"([A-Z2-7]{4})(\d\d)([A-Z2-7]{7})(\d\d)([0-3])")


class Bubble(msgspec.Struct, frozen=True, gc=False):
    page: int
    field: str
    column: int
    value: str
    x: float
    y: float


class AnswerBox(msgspec.Struct, frozen=True):
    """The room for an answer that cannot be bubbled, such as a formula."""

    page: int
    field: str
    x: float
    y: float
    width: float
    height: float


class SheetLayout(msgspec.Struct):
    papers: list[str]
    kinds: dict[str, str]
    """Each part's kind by its label, in the paper's order."""
    bubbles: list[Bubble]
    boxes: list[AnswerBox]

    @property
    def pages(self) -> range:
        return range(1, max(self.pages_by_field().values(), default=1) + 1)

    def pages_by_field(self) -> dict[str, int]:
        return {x.field: x.page for x in self.bubbles} | {x.field: x.page for x in self.boxes}

    def fields_on(self, page: int) -> dict[str, list[Bubble]]:
        fields = defaultdict(list)
        for bubble in self.bubbles:
            if bubble.page == page:
                fields[bubble.field].append(bubble)
        return fields


class SheetOwner(msgspec.Struct, frozen=True):
    paper: str
    """A student's ID, or a version."""
    code: str
    is_personal: bool


class PrintedSheets(msgspec.Struct, dict=True):
    """What bubbles.json holds."""

    format: int
    sheets: dict[str, SheetOwner]
    """By the serial in the sheet's QR codes."""
    layouts: list[SheetLayout]

    def layout_of(self, serial: str) -> SheetLayout:
        return next(x for x in self.layouts if self.sheets[serial].paper in x.papers)


class CornerCode(NamedTuple):
    """What one QR code says: 16 characters, which is all that the smallest code holds."""

    exam: str
    sitting: int
    paper: str
    page: int
    corner: int

    @property
    def serial(self) -> str:
        return f"{self.exam}{self.sitting:02}{self.paper}"


def corner_text(serial: str, page: int, corner: int) -> str:
    return f"{serial}{page:02}{corner}"


def read_corner(text: str) -> CornerCode | None:
    if not (found := _CORNER_TEXT.fullmatch(text)):
        return None
    return CornerCode(found[1], int(found[2]), found[3], int(found[4]), int(found[5]))


class _Format(msgspec.Struct):
    format: int


def load_sheets(path: Path) -> PrintedSheets:
    text = decode(read_bytes(path))
    try:
        if (number := msgspec.json.decode(text, type=_Format).format) != FORMAT:
            raise BayesdrillError(f"{path} is in format {number}. Upgrade bayesdrill to read it.")
        printed = msgspec.json.decode(text, type=PrintedSheets)
        _validate(printed)
    except (msgspec.DecodeError, ValueError) as error:
        raise BayesdrillError(f"{path} is damaged ({error}). Restore it from a copy.") from None
    return printed


def _validate(printed: PrintedSheets) -> None:
    papers = sorted(paper for layout in printed.layouts for paper in layout.papers)
    if not papers or papers != sorted(owner.paper for owner in printed.sheets.values()):
        raise ValueError("each sheet needs one layout")
    width, height = PAGE_SIZE
    for layout in printed.layouts:
        needed = {label for label, kind in layout.kinds.items() if kind != "written"}
        if layout.pages_by_field().keys() - {STUDENT} != needed:
            raise ValueError("its bubbles do not match its parts")
        if not all(12 < x.x < width - 12 and 12 < x.y < height - 12 for x in layout.bubbles):
            raise ValueError("a bubble is off the page")
