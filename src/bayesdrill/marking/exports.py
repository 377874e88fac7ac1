"""How Forms, Canvas, Moodle and ZipGrade lay out the answers that they export."""

import re
from collections.abc import Sequence

from bayesdrill.marking.roles import plain_title

_FORMS = re.compile(
    r"(id|start time|last modified time|(total )?score|total points|quiz feedback"
    r"|grade posted time)$|(points|feedback) - |.* \[(score|feedback)\]$",
    re.IGNORECASE,
)
_CANVAS = re.compile(r"([\d.]+|section(_sis)?(_id)?|attempt|n (in)?correct)$", re.IGNORECASE)
_CANVAS_QUESTION = re.compile(r"\d+: (?:<[^<>]*> ?)*(.*)")
_MOODLE = re.compile(
    r"(question|right answer) \d+$|(q\. \d+ |grade)/|(state|status|started( on)?|time taken"
    r"|duration|institution|department)$",
    re.IGNORECASE,
)
_MOODLE_RESPONSE = re.compile(r"response (\d+)", re.IGNORECASE)
_MOODLE_GAP = re.compile(r"(?:^|; )part \d+:", re.IGNORECASE)
_ZIPGRADE = re.compile(
    r"(prikey|points|mark) ?\d+$|#\d+ (?!student response)|quiz|(earned|possible) points|percent",
    re.IGNORECASE,
)
_ZIPGRADE_ANSWER = re.compile(r"stu ?(\d+)|#(\d+) student response", re.IGNORECASE)


def answer_titles(row: Sequence[str]) -> list[str | None]:
    """A header's titles as a plain sheet has them. A system's own bookkeeping is None."""
    titles = [" ".join(title[:1000].split()) for title in row]
    own = _FORMS
    if is_from_canvas(titles):
        own = _CANVAS
        titles = [found[1] if (found := _CANVAS_QUESTION.fullmatch(x)) else x for x in titles]
    elif any(map(_MOODLE_RESPONSE.fullmatch, titles)):
        own = _MOODLE
    elif any(map(_ZIPGRADE_ANSWER.fullmatch, titles)):
        own = _ZIPGRADE
        titles = [f"Q{x[1] or x[2]}" if (x := _ZIPGRADE_ANSWER.fullmatch(t)) else t for t in titles]
    return [None if own.match(title) or _FORMS.match(title) else title for title in titles]


def is_from_canvas(titles: Sequence[str]) -> bool:
    return "n correct" in (title.strip().casefold() for title in titles)


def is_from_gate(titles: Sequence[str]) -> bool:
    """A candidate's own response sheet, which has an order of its own."""
    return {"questionid", "chosenoption"} <= set(map(plain_title, titles))


def cloze_number(title: str) -> str | None:
    """The number of the question whose parts Moodle may have put in this one column."""
    found = _MOODLE_RESPONSE.fullmatch(title)
    return found[1] if found else None


def cloze_answers(cell: str) -> list[str]:
    """The answers in `part 1: 0.25; part 2: 7`."""
    return [answer.strip() for answer in _MOODLE_GAP.split(cell.strip())[1:]]
