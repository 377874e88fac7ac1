"""The tables and JSON that marking hands back."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

import msgspec

from bayesdrill.errors import one_line
from bayesdrill.folders import csv_text
from bayesdrill.marking.alternatives import slip_reasons
from bayesdrill.marking.grading import Grading
from bayesdrill.marking.item_analysis import Analysis
from bayesdrill.marking.key import KeyPart, item_names
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.overrides import HEADINGS, Override
from bayesdrill.notation.decimals import trimmed

Cell = str | Fraction | None
Row = Sequence[Cell]


class _PartRecord(msgspec.Struct):
    label: str
    typed: str
    read_as: str | None
    verdict: str
    marks: float | None
    slip: str | None
    note: str | None
    dropped: bool


def marks_table(grading: Grading) -> Iterator[Row]:
    """A part that awaits the instructor, and an absent student's total, are empty and not zero."""
    named_items = {id(paper): item_names(paper) for paper in grading.key.papers}
    # On a shuffled exam, a column holds one question's marks, wherever that question stood.
    by_item = grading.key.origin and len(set(map(tuple, named_items.values()))) > 1
    labels = next(iter(named_items.values())) if by_item else grading.key.labels
    students = [*(script.student for script in grading.scripts), *grading.absent]
    named, penalised = any(x.name for x in students), bool(grading.scheme.penalties)
    yield [
        "student",
        *["name"] * named,
        "total",
        "out_of",
        "status",
        *["lost"] * penalised,
        *labels,
    ]
    for script in grading.scripts:
        marks = {x.part.label: "dropped" if x.is_dropped else x.marks for x in script.marks}
        if by_item:
            marks = dict(zip(named_items[id(script.paper)], marks.values(), strict=True))
        yield [
            script.student.id,
            *[script.student.name] * named,
            script.total,
            script.out_of,
            "provisional" if script.is_provisional else "final",
            *[script.lost] * penalised,
            *map(marks.get, labels),
        ]
    rest = [None] * (penalised + len(labels))
    for student in grading.absent:
        yield [student.id, *[student.name] * named, None, None, "absent", *rest]
    for one in grading.unmarked:
        yield [one.student, *[""] * named, None, None, "not marked", *rest]


def review_table(grading: Grading) -> Iterator[Row]:
    """With its last two columns filled in, it is an overrides file."""
    yield ["student", "label", "typed", "key", "why", "out_of", "marks", "reason"]
    for script in grading.scripts:
        if script.doubt:
            yield [script.student.id, "", "", "", script.doubt, "", "", ""]
            continue
        for mark in script.pending:
            # In quotation marks, or a spreadsheet would make 1/3 a date here too.
            typed, key = (f"“{x}”" for x in (mark.typed, key_text(mark.part)))
            yield [
                script.student.id,
                mark.part.label,
                typed,
                key,
                mark.note,
                mark.part.full,
                "",
                "",
            ]
    for one in grading.unmarked:
        yield [one.student, "", "", "", f"Row {one.row} was not marked. {one.why}", "", "", ""]


def overrides_table(overrides: Sequence[Override]) -> Iterator[Row]:
    yield HEADINGS
    yield from (one.cells for one in overrides)


def key_text(part: KeyPart) -> str:
    """The key as a student should see it. A published one may be only a range."""
    if part.marks_to_all:
        return "marks to all"
    texts = []
    for one in part.accepted:
        low, high = one.range or (one.answer, one.answer)
        texts.append(one.answer if low == high else f"{one.answer} ({low} to {high})")
    return " or ".join(texts)


def csv_bytes(rows: Iterable[Row]) -> bytes:
    return csv_text(map(_csv_cell, row) for row in rows).encode("utf-8-sig")


def marks_record(grading: Grading, analysis: Analysis) -> dict[str, object]:
    """What `grade --json` prints."""
    return {
        "students": [
            {
                "student": script.student.id,
                "total": float(script.total),
                "out_of": float(script.out_of),
                "lost": float(script.lost),
                "provisional": script.is_provisional,
                "parts": list(map(_part_record, script.marks)),
            }
            for script in grading.scripts
        ],
        "items": analysis.items,
        "alpha": analysis.totals.alpha,
        "totals": analysis.totals,
        "absent": [student.id for student in grading.absent],
        "unmarked": grading.unmarked,
        "changed": [
            {"student": x.student, "before": float(x.before[0]), "after": float(x.after[0])}
            for x in grading.changes
        ],
        "notices": grading.notices,
    }


def shown(marks: Fraction | None, places: int = 2) -> str:
    return "?" if marks is None else _trimmed(marks.numerator, marks.denominator, places)


@lru_cache(maxsize=4096)
def _trimmed(top: int, bottom: int, places: int) -> str:
    return trimmed(Fraction(top, bottom), places)


def _part_record(mark: Mark) -> _PartRecord:
    return _PartRecord(
        mark.part.label,
        mark.typed,
        mark.read_as or None,
        mark.verdict,
        None if mark.marks is None else float(mark.marks),
        " ".join(slip_reasons(mark)) if mark.slips else None,
        mark.note or None,
        mark.is_dropped,
    )


def _csv_cell(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else shown(cell, 4)
    # A spreadsheet would run a cell that starts like a formula.
    text = one_line(cell)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
