"""Whether a class's answers were worked from another paper than this key's."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.scripts import Script

_SMALLEST_CLASS = 3
_FEWEST_PARTS = 3
# How many answers to one part it takes before the class's agreement outweighs plain guessing.
_PRIOR_ANSWERS = 4
# How often an answer from another paper is right, or a known slip, by luck.
_LUCK = {"multi": 0.1, "typed": 0.05}


def doubt_about_key(scripts: Sequence[Script], sheet_has_code: bool) -> str:
    """Why this is probably the wrong key, or nothing."""
    # One or two students may simply have guessed their choices. A class does not.
    skipped = {"written"} if len(scripts) >= _SMALLEST_CLASS else {"written", "choice", "multi"}
    by_part: dict[int, list[Mark]] = defaultdict(list)
    for mark in (mark for script in scripts for mark in script.marks):
        is_judged = mark.verdict in ("right", "wrong") and not mark.part.marks_to_all
        if is_judged and mark.part.kind not in skipped:
            by_part[id(mark.part)].append(mark)
    if len({marks[0].part.label for marks in by_part.values()}) < _FEWEST_PARTS:
        return ""
    evidence = sum(math.log(_bayes_factor(marks)) for marks in by_part.values())
    if evidence >= _evidence_needed(by_part.values(), sheet_has_code):
        return ""
    answers = sum(map(len, by_part.values()))
    right = sum(mark.verdict == "right" for marks in by_part.values() for mark in marks)
    return (
        f"Only {right} of {answers} answers are right, so this key is probably for another paper, "
        "and every total is held back. Compare its questions, or its paper code, with a student's "
        "paper. If it is the right key, run this again with --key-is-right."
    )


def _evidence_needed(parts: Iterable[Sequence[Mark]], sheet_has_code: bool) -> float:
    """The least log Bayes factor at which marks are final.

    A few answers cannot prove a key, so they only must not speak against it. Many answers must
    speak for it, by up to 20 to 1. The paper's code on the sheet outweighs all but 10,000 to 1.
    """
    if sheet_has_code:
        return -math.log(10_000)
    well_answered = sum(len(marks) / (_PRIOR_ANSWERS + len(marks)) for marks in parts)
    return min(0.3 * well_answered - 1.5, math.log(20))


def _bayes_factor(marks: Sequence[Mark]) -> float:
    """For "the class favours the key's answer" against "it favours an answer drawn at random".

    For a choice of four, this is exact under a Dirichlet(2, 1, 1, 1) prior on the options' shares.
    It stays below 4, however many agree, since ten copies of one lucky answer prove little.
    """
    part = marks[0].part
    # An honest wrong number is often a known slip. Every wrong option is one, so that says nothing.
    counts_slips = part.kind not in ("choice", "multi")
    fitting = sum(mark.verdict == "right" or (counts_slips and bool(mark.slips)) for mark in marks)
    return (_PRIOR_ANSWERS + fitting / _luck(part)) / (_PRIOR_ANSWERS + len(marks))


def _luck(part: KeyPart) -> float:
    if part.kind == "choice":
        return 1 / (len(part.options) or 4)
    return _LUCK["multi" if part.kind == "multi" else "typed"]
