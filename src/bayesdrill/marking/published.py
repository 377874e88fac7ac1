"""The totals that an earlier run saved, so that a new run can list what it changes."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import msgspec

from bayesdrill.marking.key import Key
from bayesdrill.marking.scripts import Script

TOTALS_FILE = ".totals.json"

Total = tuple[Fraction, Fraction]
"""A total, and what it is out of."""


@dataclass(frozen=True)
class Change:
    student: str
    before: Total
    after: Total


class _Saved(msgspec.Struct):
    paper: str
    totals: dict[str, tuple[str, str]]


def paper_name(key: Key, key_path: Path) -> str:
    """A name that stays the same when the key is corrected, or students are added to it."""
    return key.papers[0].code or hashlib.sha256(bytes(key_path.resolve())).hexdigest()[:16]


def totals_of(scripts: Sequence[Script]) -> dict[str, Total]:
    return {script.student.id: (script.total, script.out_of) for script in scripts}


def totals_file(paper: str, scripts: Sequence[Script]) -> bytes:
    totals = {x.student.id: (str(x.total), str(x.out_of)) for x in scripts if not x.doubt}
    return msgspec.json.encode(_Saved(paper, totals))


def last_published(paper: str, parent: Path) -> dict[str, Total]:
    """Each student's latest total for this paper, among the marks folders in `parent`."""
    totals: dict[str, Total] = {}
    for path in sorted(parent.glob(f"*/{TOTALS_FILE}"), key=lambda x: x.stat().st_mtime_ns):
        with suppress(OSError, ValueError, msgspec.DecodeError):
            saved = msgspec.json.decode(path.read_bytes(), type=_Saved)
            if saved.paper == paper:
                totals |= {k: (Fraction(a), Fraction(b)) for k, (a, b) in saved.totals.items()}
    return totals


def changes_since(before: Mapping[str, Total], scripts: Sequence[Script]) -> list[Change]:
    return [
        Change(student, before[student], total)
        for student, total in totals_of(scripts).items()
        if student in before and before[student] != total
    ]
