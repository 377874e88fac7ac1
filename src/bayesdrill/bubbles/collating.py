"""Pages in any order to one row for each script, with all that the instructor should be told."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bayesdrill.bubbles.deciding import ScannedCell
from bayesdrill.bubbles.layout import STUDENT, PrintedSheets, SheetOwner
from bayesdrill.bubbles.reading import NOT_BUBBLED, PageReading
from bayesdrill.errors import listed

FIRST_ROW = 2

# Between two scans of one sheet. With more, they may be two students' sheets.
_MOST_DIFFERING = 2


@dataclass(frozen=True)
class ScannedScript:
    student: str
    """Empty if the roll number is blank or doubtful."""
    owner: SheetOwner
    pages: Sequence[PageReading]
    cells: dict[str, ScannedCell]
    missing: Sequence[int]

    @property
    def sources(self) -> str:
        return "; ".join(str(page.source) for page in self.pages)

    def crop(self, name: str) -> Path | None:
        return next((page.crops[name] for page in self.pages if name in page.crops), None)


@dataclass(frozen=True)
class ScanNotice:
    text: str
    crops: Sequence[Path] = ()


@dataclass
class Collation:
    scripts: list[ScannedScript] = field(default_factory=list)
    problems: list[ScanNotice] = field(default_factory=list)


def collate(printed: PrintedSheets, readings: Iterable[PageReading]) -> Collation:
    found = Collation()
    piles: dict[tuple[str, str, int], list[PageReading]] = defaultdict(list)
    for index, one in enumerate(readings):
        owner = printed.sheets.get(one.serial)
        if one.fault:
            text = f"{one.source} was not read. {one.fault}"
            found.problems.append(ScanNotice(text, list(one.crops.values())))
        if owner and owner.is_personal:
            # Even an unread page shows that its student was not absent.
            piles[owner.paper, one.serial, 0].append(one)
        elif not one.fault:
            roll = one.cells[STUDENT]
            piles[("", one.serial, index) if roll.doubt else (roll.text, one.serial, 0)].append(one)
    for (student, serial, _), pile in sorted(piles.items(), key=lambda x: (not x[0][0], x[0])):
        pages = _without_copies(pile, printed.sheets[serial].is_personal, found.problems)
        # If two students gave one roll number, nothing says which of their pages belong together.
        is_one_script = len({one.page for one in pages}) == len(pages)
        for own in [pages] if is_one_script else [[one] for one in pages]:
            found.scripts.append(_script(printed, student, own))
    found.problems += _problems_of(found.scripts)
    seen = {script.owner for script in found.scripts}
    if absent := [x.paper for x in printed.sheets.values() if x.is_personal and x not in seen]:
        text = f"No sheet was found for these, who will count as absent: {listed(absent, 100)}."
        found.problems.append(ScanNotice(text))
    return found


def _without_copies(
    pile: Sequence[PageReading], is_personal: bool, problems: list[ScanNotice]
) -> list[PageReading]:
    kept: list[PageReading] = []
    for one in sorted(pile, key=lambda one: (one.page, bool(one.fault))):
        copies = (x for x in kept if x.page == one.page and (is_personal or _may_be_one(x, one)))
        if (first := next(copies, None)) is None:
            kept.append(replace(one, cells=dict(one.cells), crops=dict(one.crops)))
        elif not one.fault:
            differing = [name for name, cell in one.cells.items() if cell != first.cells[name]]
            for name in differing:
                texts = dict.fromkeys(x.cells[name].text or "blank" for x in (first, one))
                first.cells[name] = ScannedCell(" or ".join(texts), "two scans of this page differ")
            first.crops = one.crops | first.crops
            fate = f"They differ in {listed(differing)}" if differing else "It counts once"
            text = f"One sheet was scanned twice: {first.source} and {one.source}. {fate}."
            crops = [] if is_personal else [first.crops[STUDENT], one.crops[STUDENT]]
            problems.append(ScanNotice(text, crops))
    return kept


def _may_be_one(one: PageReading, other: PageReading) -> bool:
    pairs = ((cell, other.cells[name]) for name, cell in one.cells.items())
    differing = [(a, b) for a, b in pairs if a != b]
    return len(differing) <= _MOST_DIFFERING and all(a.doubt or b.doubt for a, b in differing)


def _script(printed: PrintedSheets, student: str, pages: Sequence[PageReading]) -> ScannedScript:
    serial = pages[0].serial
    layout = printed.layout_of(serial)
    page_of = layout.pages_by_field()
    read = {name: cell for one in pages for name, cell in one.cells.items()}
    # A written part stays empty, and so awaits the instructor's mark.
    cells = {
        name: read.get(name, ScannedCell("", f"page {page_of[name]} is missing or unread"))
        if name in page_of
        else ScannedCell("")
        for name in layout.kinds
    }
    missing = [k for k in layout.pages if all(one.page != k for one in pages)]
    return ScannedScript(student, printed.sheets[serial], pages, cells, missing)


def _problems_of(scripts: Sequence[ScannedScript]) -> Iterator[ScanNotice]:
    rows: dict[str, list[int]] = defaultdict(list)
    for row, script in enumerate(scripts, FIRST_ROW):
        where = f"Row {row} ({script.student or script.sources})"
        if script.student:
            # A spreadsheet would make 007 and 7 the same.
            rows[script.student if script.owner.is_personal else str(int(script.student))] += [row]
        else:
            doubt = script.pages[0].cells[STUDENT].doubt
            text = f"{where} has no certain roll number: {doubt}. Type it in the table."
            yield ScanNotice(text, _headings([script]))
        if script.missing:
            yield ScanNotice(f"{where} is missing page {listed(list(map(str, script.missing)))}.")
        cells = set(script.cells.values())
        if cells == {ScannedCell(""), ScannedCell("", NOT_BUBBLED)}:
            yield ScanNotice(
                f"{where} has no bubble filled. If the sheet is unused, delete the row."
            )
        elif cells == {ScannedCell("")} and script.owner.is_personal:
            yield ScanNotice(
                f"{where} has no bubble filled, and will count as absent. If the student was "
                "present, type - in any part."
            )
    for numbers in (numbers for numbers in rows.values() if len(numbers) > 1):
        own = [scripts[row - FIRST_ROW] for row in numbers]
        yield ScanNotice(
            f"The roll number {own[0].student} is repeated, in rows "
            f"{listed(list(map(str, numbers)))} ({'; '.join(x.sources for x in own)}). Correct it "
            "in the table.",
            _headings(own),
        )


def _headings(scripts: Iterable[ScannedScript]) -> list[Path]:
    return [crop for script in scripts if (crop := script.crop(STUDENT))]
