"""The rows of a published key, in text that was copied out of its PDF.

Copying breaks and joins lines at will, so rows are found in the text as a whole. Whatever is left
between them must be plainly no part of a row, or the key is refused: a row is never lost.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from bayesdrill.notation.tokens import NotationError

Row = tuple[int, dict[str, str]]
"""The number of the line that it starts on, and its cells."""

_TYPE = r"(?:MCQ|MSQ|NAT|MTA)"
_NUMBER = r"[-+]? ?[\d.,]*\d(?:e[-+]?\d+)?"
_RANGE = rf"\(?{_NUMBER}(?:(?:\s*(?:to|:)\s*| ?- ?){_NUMBER})?\)?"
_LETTERS = r"\(?[A-E](?:(?: ?[,;&]\s*| and | )?[A-E])*\)?"
_ANSWER = rf"(?(is_number){_RANGE}|{_LETTERS})"
_KEY = rf"(?:MTA|marks\sto\sall|{_ANSWER}(?:\sor\s{_ANSWER})*)\*?"
_PENALTY = r"(?:\s(?:0|-?[12]/3|-?0\.\d+|nil|n/?a|-))?"
_PAGE_NUMBER = re.compile(r"page \d+(?: ?(?:of|/) ?\d+)?", re.IGNORECASE)
# Text that is, or may be, a piece of a row.
_PIECE = re.compile(
    rf"\d\.?\s{_TYPE}\b|\d\sto\s-?\d|\bOR\b|^ ?(?:(?:or|to|[A-E]|(?:Q\.? ?)?\d{{1,3}})\b|[-.,;])"
    rf"|^ ?{_TYPE}\*?(?: ?$| [A-Z]{{1,2}}\b| -?\d)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class _Reading:
    rows: list[re.Match[str]]
    faults: list[int]
    """The places in the text of whatever this layout cannot account for."""

    @property
    def length(self) -> int:
        return sum(len(row[0]) for row in self.rows)


def pasted_rows(text: str) -> list[Row]:
    """The layout is the same in every row, so it is the one that accounts for all of them."""
    text = "\n".join(" ".join(x.split()) for x in _PAGE_NUMBER.sub("", text).splitlines())
    # Empty lines are dropped, so each line's number is kept beside it.
    numbers = [number for number, line in enumerate(text.split("\n"), 1) if line]
    text = "\n".join(filter(None, text.split("\n")))
    readings = [_read(text, *layout) for layout in product((True, False), repeat=3)]
    best = max(readings, key=lambda x: (bool(x.rows) and not x.faults, x.length))
    if best.rows and best.faults:
        line = text.count("\n", 0, best.faults[0])
        raise NotationError(
            f"Line {numbers[line]} ({text.splitlines()[line][:60]}) is not a whole row like the "
            "others. Write each question on one line, as in '12 NAT ST 0.76 to 0.78 2', and delete "
            "any line that is not part of the key."
        )
    return [(numbers[text.count("\n", 0, x.start())], x.groupdict("")) for x in best.rows]


def _read(text: str, has_marks: bool, has_session: bool, has_section: bool) -> _Reading:
    cells = [
        r"(?P<number>(?:Q\.? ?)?\d{1,3})\.?",
        r"\d{1,2}" if has_session else "",
        r"(?P<type>(?P<is_number>NAT)|MCQ|MSQ|MTA)\*?",
        r"(?P<section>(?!MTA)[A-Z]{2}[\w-]*)" if has_section else "",
        rf"(?P<key>{_KEY})",
        rf"(?P<marks>\d+(?:\.\d+)?){_PENALTY}" if has_marks else "",
    ]
    row = r"\s".join(filter(None, cells))
    rows = list(re.finditer(rf"(?<!\S){row}(?!\S)", text, re.IGNORECASE))
    return _Reading(rows, list(_stray_pieces(text, rows)))


def _stray_pieces(text: str, rows: list[re.Match[str]]) -> Iterator[int]:
    starts, ends = [0, *(x.end() for x in rows)], [*(x.start() for x in rows), len(text)]
    has_a_row_a_line = all("\n" not in row[0] for row in rows)
    for start, end in zip(starts, ends, strict=True):
        between = text[start:end]
        if has_a_row_a_line:
            # A number on a line of its own is then the page's.
            between = re.sub(r"(?<=\n)\d+(/\d+)?(?=\n|$)", lambda x: " " * len(x[0]), between)
        yield from (start + found.start() for found in _PIECE.finditer(between))
