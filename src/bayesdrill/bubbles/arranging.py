"""Placing a paper's parts on the pages of its answer sheet."""

from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation
from string import ascii_uppercase, digits
from typing import NamedTuple

from bayesdrill.bubbles.layout import STUDENT, AnswerBox, Bubble, SheetLayout
from bayesdrill.marking.key import KeyPart

PITCH = 5.2
ROLL_DIGITS = 15

_GRID_WIDTHS = (8, 11, 16, 34)
_NUMBER_CHARACTERS = f"-.{digits}"
_LEFT, _WIDTH, _BOTTOM = 13.0, 186.0, 266.0
_TOP_IF_NAMED, _TOP_UNDER_ROLL, _ROLL_TOP = 58.0, 98.0, 31.0
_LABEL_WIDTH, _ROW_PITCH, _GUTTER = 11.0, 6.0, 4.0
_GRID_HEAD, _GRID_HEIGHT, _BOX_HEIGHT = 14.0, 77.0, 23.0


class SheetEntry(NamedTuple):
    """All that a layout may depend on. It holds nothing of the answer."""

    label: str
    kind: str
    options: int


def entries_of(parts: Iterable[KeyPart]) -> tuple[SheetEntry, ...]:
    return tuple(SheetEntry(part.label, part.kind, len(part.options)) for part in parts)


def grid_width(parts: Iterable[KeyPart]) -> int:
    """One width serves every number of every paper, so that it describes no single answer."""
    longest = max((_length(x.answer) for x in parts if x.kind == "number"), default=0)
    # Zero means that no grid is wide enough, so that every number is written in a box.
    return next((width for width in _GRID_WIDTHS if width >= longest), 0)


def _length(answer: str) -> int:
    try:
        return len(f"{Decimal(answer):f}")
    except InvalidOperation:
        return max(_GRID_WIDTHS) + 1


def arrange(entries: Sequence[SheetEntry], digits_wide: int, is_personal: bool) -> SheetLayout:
    """Options come first, then numbers, then boxes, since like beside like takes fewest pages."""
    rows = [x for x in entries if x.kind in ("choice", "multi")]
    grids = [x for x in entries if x.kind == "number" and digits_wide]
    boxed = [x for x in entries if x.kind != "written" and x not in rows and x not in grids]
    widths = [
        *(_LABEL_WIDTH + _ROW_PITCH * x.options for x in rows),
        *(PITCH * digits_wide for _ in grids),
        *(55.0 for _ in boxed if not grids),
    ]
    flow = _Flow(max(widths, default=1), _TOP_IF_NAMED if is_personal else _TOP_UNDER_ROLL)
    layout = SheetLayout([], {x.label: x.kind for x in entries}, [], [])
    for entry in rows:
        page, x, y = flow.take(_ROW_PITCH)
        layout.bubbles += [
            _bubble(page, entry.label, 0, letter, x + _LABEL_WIDTH + _ROW_PITCH * (k + 0.5), y + 3)
            for k, letter in enumerate(ascii_uppercase[: entry.options])
        ]
    for entry in grids:
        page, x, y = flow.take(_GRID_HEIGHT)
        layout.bubbles += _grid(page, entry.label, digits_wide, _NUMBER_CHARACTERS, x, y)
    for entry in boxed:
        page, x, y = flow.take(_BOX_HEIGHT)
        layout.boxes.append(
            AnswerBox(page, entry.label, x, y + 5, flow.step - _GUTTER, _BOX_HEIGHT - 6)
        )
    # Sheets are photocopied and shuffled, so only the roll number can join one student's pages.
    for page in () if is_personal else layout.pages:
        layout.bubbles += _grid(page, STUDENT, ROLL_DIGITS, digits, _LEFT, _ROLL_TOP)
    return layout


class _Flow:
    """Puts each block in the first column that has room for it."""

    def __init__(self, width: float, top: float) -> None:
        self._columns = max(1, min(4, int(_WIDTH // (width + _GUTTER))))
        self.step = _WIDTH / self._columns
        self._top, self._ends = top, [top]

    def take(self, height: float) -> tuple[int, float, float]:
        if min(self._ends) + height > _BOTTOM:
            self._ends.append(self._top)
        index, y = next((k, y) for k, y in enumerate(self._ends) if y + height <= _BOTTOM)
        self._ends[index] += height
        page, column = divmod(index, self._columns)
        return page + 1, _LEFT + column * self.step, y


def _grid(page: int, field: str, width: int, values: str, x: float, y: float) -> list[Bubble]:
    return [
        _bubble(page, field, k, value, x + PITCH * (k + 0.5), y + _GRID_HEAD + PITCH * row)
        for k in range(width)
        for row, value in enumerate(values)
    ]


def _bubble(page: int, field: str, column: int, value: str, x: float, y: float) -> Bubble:
    return Bubble(page, field, column, value, round(x, 2), round(y, 2))
