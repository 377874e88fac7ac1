"""One scanned page to its answers: the work that is spread over the cores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from uuid import uuid4

from PIL import Image

from bayesdrill.bubbles.deciding import ScannedCell, read_field, usual_mark
from bayesdrill.bubbles.images import ScannedPage, UnreadableError, load_page
from bayesdrill.bubbles.layout import STUDENT, Bubble, CornerCode, PrintedSheets, load_sheets
from bayesdrill.bubbles.locating import SCALE, Located, flat_views, locate
from bayesdrill.bubbles.measuring import measure

NOT_BUBBLED = "type the handwritten answer"

_HEADING = (10, 10, 200, 96)
_THUMBNAIL = (500, 500)

Region = tuple[float, float, float, float]


@dataclass
class PageReading:
    source: ScannedPage
    serial: str = ""
    """Empty unless it is known to be a sheet of this sitting."""
    page: int = 0
    cells: dict[str, ScannedCell] = field(default_factory=dict)
    fault: str = ""
    crops: dict[str, Path] = field(default_factory=dict)
    """Image files by field. Under no name is the whole of a page that has a fault."""


def read_page(layout_path: Path, crop_folder: Path, source: ScannedPage) -> PageReading:
    """Crops go to disk, so that memory does not grow with the number of pages."""
    printed, reading, image = _sheets(layout_path, crop_folder), PageReading(source), None
    try:
        image = load_page(source)
        located = locate(image)
        _refuse_a_stranger(located.code, printed)
        reading.serial, reading.page = located.code.serial, located.code.page
        _read(reading, image, located, printed, crop_folder)
    except UnreadableError as error:
        reading.fault = str(error)
        if image:
            image.thumbnail(_THUMBNAIL)
            reading.crops[""] = _saved(image, crop_folder)
    return reading


@lru_cache(maxsize=1)
def _sheets(path: Path, run: Path) -> PrintedSheets:
    """Once in each process, for each run."""
    return load_sheets(path)


def _refuse_a_stranger(code: CornerCode, printed: PrintedSheets) -> None:
    if code.serial in printed.sheets:
        return
    if not any(serial.startswith(code.exam) for serial in printed.sheets):
        raise UnreadableError("It is a sheet of another exam.")
    if not any(serial.startswith(f"{code.exam}{code.sitting:02}") for serial in printed.sheets):
        folder = "instructor" + f"/sitting-{code.sitting}" * (code.sitting > 1)
        raise UnreadableError(
            f"It is a sheet of sitting {code.sitting}. Scan it with the exam's folder {folder}."
        )
    raise UnreadableError("It is from another copy of this exam's folder. Scan it with that copy.")


def _read(
    reading: PageReading, image: Image.Image, located: Located, printed: PrintedSheets, folder: Path
) -> None:
    layout = printed.layout_of(reading.serial)
    fields = layout.fields_on(reading.page)
    bubbles = [one for own in fields.values() for one in own]
    for flat in flat_views(image, located):
        if (inks := measure(flat, bubbles)) is not None:
            break
    else:
        raise UnreadableError(
            "Its bubbles are not all in place: the sheet is curled, covered or blurred. Lay it "
            "flat, and scan it again."
        )
    usual, cells = usual_mark(inks.values()), reading.cells
    for name, own in fields.items():
        cells[name] = read_field(layout.kinds.get(name, STUDENT), own, inks, usual)
    if cells.get(STUDENT) == ScannedCell(""):
        cells[STUDENT] = ScannedCell("", "no bubble is filled")
    regions = _regions({name: own for name, own in fields.items() if cells[name].doubt})
    for box in (box for box in layout.boxes if box.page == reading.page):
        cells[box.field] = ScannedCell("", NOT_BUBBLED)
        regions[box.field] = (box.x - 3, box.y - 6, box.x + box.width + 4, box.y + box.height + 4)
    if STUDENT in fields:
        # The handwritten name settles a roll number that later turns out to be repeated.
        regions[STUDENT] = _HEADING
    for name, (left, top, right, bottom) in regions.items():
        crop = flat.crop((left * SCALE, top * SCALE, right * SCALE, bottom * SCALE))
        reading.crops[name] = _saved(crop, folder)


def _regions(fields: Mapping[str, Sequence[Bubble]]) -> dict[str, Region]:
    """Each with its label, which is above a grid and to the left of a row."""
    regions = {}
    for name, (first, *_, last) in fields.items():
        left, above = (5, 14) if last.column else (15, 5)
        regions[name] = (first.x - left, first.y - above, last.x + 5, last.y + 5)
    return regions


def _saved(image: Image.Image, folder: Path) -> Path:
    path = folder / f"{uuid4().hex}.jpg"
    image.save(path, quality=70)
    return path
