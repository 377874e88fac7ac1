"""A past paper's key, in the table that GATE publishes: number, type, key or range, and marks."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.key import FORMAT, Accepted, Key, KeyPaper, KeyPart
from bayesdrill.marking.ranges import key_number
from bayesdrill.marking.schemes import Kind
from bayesdrill.marking.tables import NoHeaderError, read_grids, read_table_rows
from bayesdrill.notation.decimals import exact_text, trimmed
from bayesdrill.notation.letters import read_letters
from bayesdrill.notation.tokens import NotationError, normalise

_KINDS: Mapping[str, Kind] = {"MCQ": "choice", "MSQ": "multi", "NAT": "number"}
_COLUMNS = {
    "number": "(q|question|s|sl)?(no|number)|q|question|label",
    "type": "(q|que|question)?type",
    "section": "section(name)?|subject(name)?",
    "key": "(answer)?(key|range|answer)(or)?(range)?",
    "marks": "marks?",
}
# A row as it is copied out of the PDF. The session and the section may be missing.
_LINE = re.compile(
    r"(?P<number>(?:Q\.? ?)?\d+)\.? (?:\d+ )?(?P<type>MCQ|MSQ|NAT)\*? "
    r"(?:(?P<section>[A-Z]{2}[\w-]*) (?!OR ))?(?P<key>.+) (?P<marks>[\d.]+)",
    re.IGNORECASE,
)
_RANGE = re.compile(r"(.+?) ?(?:to|:) ?(.+)|(-?[\d.]+) ?- ?(-?[\d.]+)", re.IGNORECASE)

Rows = list[tuple[int, dict[str, str]]]


def read_key_table(path: Path, scheme: str) -> Key:
    rows = _rows(path)
    numbers = [
        re.sub(r"^q\.? ?|\.0*$", "", cells["number"].strip(), flags=re.I) for _, cells in rows
    ]
    # Some years count from 1 again in each section.
    is_by_section = len(set(numbers)) < len(numbers)
    parts = []
    for (row, cells), number in zip(rows, numbers, strict=True):
        label = ((is_by_section and cells.get("section", "").strip()) or "Q") + number
        try:
            parts.append(
                _part(label, {k: " ".join(normalise(x).split()) for k, x in cells.items()})
            )
        except (NotationError, ValueError) as error:
            reason = error.reason if isinstance(error, NotationError) else error
            shown = ", ".join(cells[name][:40] for name in ("type", "key", "marks"))
            raise BayesdrillError(
                f"Cannot use the key {path}, row {row} ({shown}): {reason}"
            ) from None
    try:
        return Key(FORMAT, scheme, (KeyPaper(tuple(parts)),), path.stem)
    except ValueError as error:
        raise BayesdrillError(f"Cannot use the key {path}: {error}.") from None


def _rows(path: Path) -> Rows:
    def columns(titles: list[str]) -> dict[str, int]:
        plain = [re.sub("[^a-z]", "", title.casefold()) for title in titles]
        found = {
            x: k for x, one in _COLUMNS.items() for k, t in enumerate(plain) if re.fullmatch(one, t)
        }
        return found if found.keys() >= _COLUMNS.keys() - {"section"} else {}

    with suppress(NoHeaderError):
        return read_table_rows(path, columns, "")
    grid = read_grids(path)[0]
    rows = list(_lines(path, grid.rows, grid.separator))
    if not rows:
        raise BayesdrillError(
            f"{path} is not a key. Give a key.json, or a table with the headings "
            "Q. No., Question Type, Key/Range and Marks."
        )
    return rows


def _lines(
    path: Path, rows: list[list[str]], separator: str
) -> Iterator[tuple[int, dict[str, str]]]:
    for number, row in enumerate(rows, 1):
        text = " ".join((separator or " ").join(row).split())[:1000]
        if found := _LINE.fullmatch(text):
            yield number, found.groupdict("")
        elif re.match(r"[\d\W]*(MCQ|MSQ|NAT)\b|(OR|to)\b|-?[\d.]+( to |$)", text):
            raise BayesdrillError(
                f"Cannot use the key {path}, row {number}: write each question on one line, as in "
                "'12 NAT 0.76 to 0.78 2', or give the table its headings."
            )


def _part(label: str, cells: Mapping[str, str]) -> KeyPart:
    kind = _KINDS.get(cells["type"].upper().strip("*"))
    if kind is None:
        raise NotationError(f"Its type must be MCQ, MSQ or NAT, not {cells['type']!r}.")
    if not (cells["marks"] and cells["key"] and label != "Q"):
        raise NotationError("It needs a number, a key and marks.")
    marks = Decimal(trimmed(key_number(cells["marks"]), 4))
    if cells["key"].upper().strip("*") in ("MTA", "MARKS TO ALL"):
        return KeyPart(label, kind, marks, marks_to_all=True)
    texts = re.split(r" or ", cells["key"].strip("*"), flags=re.IGNORECASE)
    first, *others = (_accepted(kind, text.strip("() ")) for text in texts)
    return KeyPart(label, kind, marks, first.answer, first.range, also=tuple(others))


def _accepted(kind: Kind, text: str) -> Accepted:
    if kind != "number":
        return Accepted(";".join(read_letters(text, 5)))
    found = _RANGE.fullmatch(text)
    ends = [end for end in found.groups() if end] if found else [text, text]
    low, high = sorted(ends, key=key_number)
    return Accepted(exact_text((key_number(low) + key_number(high)) / 2), (low, high))
