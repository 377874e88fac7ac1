"""From ink to answers. Whatever is neither plainly filled nor plainly empty is a doubt."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from statistics import median
from typing import NamedTuple

from bayesdrill.bubbles.layout import Bubble
from bayesdrill.bubbles.measuring import Ink

_LEAST_FILL, _MOST_AROUND, _LEAST_WRITING = 0.2, 0.04, 0.25
_DECIMAL = re.compile(r"-?(\d+\.?\d*|\.\d+)")


class ScannedCell(NamedTuple):
    text: str
    """With a doubt, it is only what the marks resemble."""
    doubt: str = ""


class UsualMark(NamedTuple):
    """How dark this student's marks are."""

    mean: float
    peak: float


def usual_mark(inks: Iterable[Ink]) -> UsualMark:
    marked = [ink for ink in inks if ink.mean >= _LEAST_FILL]
    darkest = max((ink.mean for ink in marked), default=0)
    if not (marked := [ink for ink in marked if ink.mean >= 0.6 * darkest]):
        return UsualMark(_LEAST_FILL, _LEAST_FILL)
    return UsualMark(median(x.mean for x in marked), median(x.peak for x in marked))


def read_field(
    kind: str, bubbles: Sequence[Bubble], inks: Mapping[Bubble, Ink], usual: UsualMark
) -> ScannedCell:
    """`kind` is choice, multi, number or student."""
    columns = [
        {one.value: inks[one] for one in column}
        for _, column in groupby(bubbles, lambda one: one.column)
    ]
    if kind in ("choice", "multi"):
        return _read_group(columns[0], usual, takes_several=kind == "multi")
    cells = [_read_character(column, usual) for column in columns]
    text = "".join("?" if cell.doubt else cell.text or "_" for cell in cells).strip("_")
    if doubt := next((cell.doubt for cell in cells if cell.doubt), ""):
        return ScannedCell(text, doubt)
    if "_" in text:
        return ScannedCell(text, "a column in the middle is empty")
    if text and not _DECIMAL.fullmatch(text):
        return ScannedCell(text, "the bubbles do not make a number")
    return ScannedCell(text)


def _read_character(column: Mapping[str, Ink], usual: UsualMark) -> ScannedCell:
    cell = _read_group(column, usual, takes_several=False)
    if cell == ScannedCell("") and next(iter(column.values())).above > _LEAST_WRITING:
        return ScannedCell("", "a character is written but not bubbled")
    return cell


def _read_group(group: Mapping[str, Ink], usual: UsualMark, takes_several: bool) -> ScannedCell:
    filled = [value for value, ink in group.items() if _is_filled(ink, usual)]
    # Beside the one answer, a far fainter trace is an erasure or a smudge.
    share = 0.2 if filled and not takes_several else 0.1
    faint = [
        value
        for value, ink in group.items()
        if value not in filled
        and (ink.mean > share * usual.mean or ink.peak > (share + 0.15) * usual.peak)
    ]
    text = ";".join(value for value in group if value in filled or value in faint)
    if any(ink.is_hidden for ink in group.values()):
        return ScannedCell(text, "a bubble is hidden")
    if len(filled) > 1 and not takes_several:
        return ScannedCell(text, "more than one bubble is filled")
    if faint:
        return ScannedCell(text, "a mark is faint or incomplete")
    if filled and not takes_several:
        return ScannedCell(text)
    empty = [ink for value, ink in group.items() if value not in filled]
    # A mark that is no darker than a shadow's edge is taken for part of it.
    if any(ink.shade > 0.7 * usual.mean for ink in empty):
        return ScannedCell(text, "the edge of a shadow may hide a mark")
    if any(ink.around > _MOST_AROUND for ink in empty):
        return ScannedCell(text, "there is a mark round a bubble")
    return ScannedCell(text)


def _is_filled(ink: Ink, usual: UsualMark) -> bool:
    return ink.mean >= max(_LEAST_FILL, 0.6 * usual.mean) and ink.peak >= 0.7 * usual.peak
