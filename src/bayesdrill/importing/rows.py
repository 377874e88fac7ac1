"""One question as its instructor typed it, in whichever kind of file."""

import re
from dataclasses import dataclass, field, replace

from bayesdrill.errors import BayesdrillError

_SERIAL_NUMBER = re.compile(r"(?:Q(?:uestion)?\.? ?(\d+)[.):]?|(\d+)[.)])\s+(?=\S)", re.IGNORECASE)


class RowError(BayesdrillError):
    """Why one row cannot become a question."""


@dataclass(frozen=True)
class Row:
    place: str
    """Such as "row 7"."""
    question: str
    options: tuple[str, ...] = ()
    answer: str = ""
    solution: str = ""
    marks: str = ""
    topic: str = ""
    fault: str = ""
    """What was wrong with its layout, if anything."""
    has_numbered_options: bool = False
    has_decimal_commas: bool = False


@dataclass
class SourceFile:
    """What was read from one file."""

    rows: list[Row] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def without_serial_numbers(rows: list[Row]) -> list[Row]:
    """A paper numbers its own questions. A number that only a few rows have is part of them."""
    found = [_SERIAL_NUMBER.match(row.question) for row in rows]
    if 2 * len({x[1] or x[2] for x in found if x}) <= max(len(rows), 2):
        found = [x if x and x[1] else None for x in found]
    return [
        replace(row, question=row.question[number.end() :]) if number else row
        for row, number in zip(rows, found, strict=True)
    ]
