"""One typed answer against one part of the key."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.kinds.distributions import DistributionJudge
from bayesdrill.marking.kinds.follow_through import inputs_for
from bayesdrill.marking.kinds.formulas import FormulaJudge
from bayesdrill.marking.kinds.judge import Judge
from bayesdrill.marking.kinds.numbers import NumberJudge
from bayesdrill.marking.kinds.options import OptionsJudge
from bayesdrill.marking.kinds.written import mark_written
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.schemes import Kind, Scheme
from bayesdrill.notation.readings import says_nothing
from bayesdrill.notation.tokens import NotationError

MAX_ANSWER_LENGTH = 500
UNSETTLED = "CHECK:"
"""How a cell starts if a scan left it for a person to read."""

_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]?|Err:\d+")
_JUDGES: Mapping[Kind, type[Judge[Any]]] = {
    "number": NumberJudge,
    "choice": OptionsJudge,
    "multi": OptionsJudge,
    "distribution": DistributionJudge,
    "formula": FormulaJudge,
    "kernel": FormulaJudge,
}


def mark_part(
    part: KeyPart, typed: str, scheme: Scheme, earlier: Mapping[str, Mark] | None = None
) -> Mark:
    """`earlier` holds the same student's marks so far, by label, for follow-through."""
    is_too_long = len(typed) > MAX_ANSWER_LENGTH
    if is_too_long:
        typed = typed[:MAX_ANSWER_LENGTH] + "…"
    if part.marks_to_all:
        return Mark(part, typed, "right", part.full, note="The key gives its marks to all.")
    if is_too_long:
        return Mark(
            part, typed, "unclear", None, note=f"It is over {MAX_ANSWER_LENGTH} characters."
        )
    if not typed:
        return _blank(part, typed)
    if typed.startswith(UNSETTLED):
        note = "The scan did not settle it. Its image is on the scan's review page."
        return Mark(part, typed, "unclear", None, note=note)
    if _SPREADSHEET_ERROR.fullmatch(typed):
        note = "The spreadsheet ran it as a formula. What was typed is in that cell's formula bar."
        return Mark(part, typed, "unclear", None, note=note)
    inputs = inputs_for(part, earlier) if earlier and scheme.follow_through else None
    try:
        if part.kind == "written":
            return mark_written(part, typed)
        return _JUDGES[part.kind](part, scheme, inputs).mark(typed)
    except NotationError as error:
        # Only text with no reading is blank: n/a may be a formula, and "No answer" an option.
        if says_nothing(typed):
            return _blank(part, typed)
        return Mark(part, typed, "unclear", None, note=error.reason)


def _blank(part: KeyPart, typed: str) -> Mark:
    if part.kind == "written":
        return Mark(part, typed, "blank", None, note="It awaits the instructor's mark.")
    return Mark(part, typed, "blank", Fraction(0))
