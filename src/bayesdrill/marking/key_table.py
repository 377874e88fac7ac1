"""A past paper's key, in the table that GATE publishes: number, type, key or range, and marks."""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.key import FORMAT, Accepted, Key, KeyPaper, KeyPart
from bayesdrill.marking.pasted_key import Row, pasted_rows
from bayesdrill.marking.ranges import key_number
from bayesdrill.marking.scheme_names import GATE
from bayesdrill.marking.schemes import Kind
from bayesdrill.marking.tables import NoHeaderError, read_grids, read_table_rows
from bayesdrill.notation.decimals import exact_text, trimmed
from bayesdrill.notation.letters import read_letters
from bayesdrill.notation.tokens import NotationError, normalise

_KINDS: Mapping[str, Kind] = {"MCQ": "choice", "MSQ": "multi", "NAT": "number", "MTA": "choice"}
_LONGEST_PASTED = 100_000
_COLUMNS = {
    "number": "(q|question|s|sl)?(no|number)|q|question|label",
    "type": "(q|que|question)?type",
    "section": "section(name)?|subject(name)?",
    "key": "(answer)?(key|range|answer)(or)?(range)?",
    "marks": "marks?",
}
# The questions that carry one mark in a GATE paper, where its key does not say. The rest carry two.
_GATE_ONE_MARK, _GATE_QUESTIONS = {*range(1, 6), *range(11, 36)}, 65
_RANGE = re.compile(r"(.+?) ?(?:to|:) ?(.+)|(-?[\d.]+) ?- ?(-?[\d.]+)", re.IGNORECASE)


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
        cells = {name: " ".join(normalise(cell).split()) for name, cell in cells.items()}
        try:
            if "marks" not in cells:
                cells["marks"] = _gate_marks(number, scheme, is_by_section)
            parts.append(_part(label, cells))
        except (NotationError, ValueError) as error:
            reason = error.reason if isinstance(error, NotationError) else error
            shown = ", ".join(
                cells[name][:40] for name in ("type", "key", "marks") if name in cells
            )
            raise BayesdrillError(
                f"Cannot use the key {path}, row {row} ({shown}): {reason}"
            ) from None
    try:
        return Key(FORMAT, scheme, (KeyPaper(tuple(parts)),), path.stem)
    except ValueError as error:
        raise BayesdrillError(f"Cannot use the key {path}: {error}.") from None


def _rows(path: Path) -> list[Row]:
    def columns(titles: list[str]) -> dict[str, int]:
        plain = [re.sub("[^a-z]", "", title.casefold()) for title in titles]
        found = {
            x: k for x, one in _COLUMNS.items() for k, t in enumerate(plain) if re.fullmatch(one, t)
        }
        return found if found.keys() >= {"number", "type", "key"} else {}

    with suppress(NoHeaderError):
        return read_table_rows(path, columns, "")
    grid = read_grids(path)[0]
    if grid.fault:
        raise BayesdrillError(f"Cannot use the key {path}: {grid.fault}.")
    text = "\n".join((grid.separator or " ").join(row) for row in grid.rows)
    if len(text) > _LONGEST_PASTED:
        raise BayesdrillError(f"{path} is not a key: it has over {_LONGEST_PASTED} characters.")
    try:
        rows = pasted_rows(normalise(text))
    except NotationError as error:
        raise BayesdrillError(f"Cannot use the key {path}. {error.reason}") from None
    if not rows:
        raise BayesdrillError(
            f"{path} is not a key. Give a key.json, or a table with the headings "
            "Q. No., Question Type, Key/Range and Marks."
        )
    return rows


def _gate_marks(number: str, scheme: str, is_by_section: bool) -> str:
    is_numbered = number.isdigit() and 0 < int(number) <= _GATE_QUESTIONS and not is_by_section
    if scheme != GATE or not is_numbered:
        raise NotationError(
            "The key gives no marks. They follow from a question's number only under --scheme "
            f"gate, in a paper numbered from 1 to {_GATE_QUESTIONS}. Add a Marks column."
        )
    return "1" if int(number) in _GATE_ONE_MARK else "2"


def _part(label: str, cells: Mapping[str, str]) -> KeyPart:
    kind = _KINDS.get(cells["type"].upper().strip("*"))
    if kind is None:
        raise NotationError(f"Its type must be MCQ, MSQ or NAT, not {cells['type']!r}.")
    if not (cells["marks"] and cells["key"] and label != "Q"):
        raise NotationError("It needs a number, a key and marks.")
    marks = Decimal(trimmed(key_number(cells["marks"]), 4))
    if {cells[name].upper().strip("*") for name in ("type", "key")} & {"MTA", "MARKS TO ALL"}:
        return KeyPart(label, kind, marks, marks_to_all=True)
    texts = re.split(r" or ", cells["key"].strip("*"), flags=re.IGNORECASE)
    first, *others = (read_accepted(kind, text.strip("() ")) for text in texts)
    return KeyPart(label, kind, marks, first.answer, first.range, also=tuple(others))


def read_accepted(kind: Kind, text: str) -> Accepted:
    if kind != "number":
        return Accepted(";".join(read_letters(text, 5)))
    found = _RANGE.fullmatch(text)
    ends = [end for end in found.groups() if end] if found else [text, text]
    low, high = sorted(ends, key=key_number)
    return Accepted(exact_text((key_number(low) + key_number(high)) / 2), (low, high))
