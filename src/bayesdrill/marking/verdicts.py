"""One typed answer against one part of the key."""

import re
from collections.abc import Mapping
from fractions import Fraction

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.kinds.distributions import mark_distribution
from bayesdrill.marking.kinds.follow_through import inputs_for
from bayesdrill.marking.kinds.formulas import mark_formula
from bayesdrill.marking.kinds.numbers import mark_number, mark_written
from bayesdrill.marking.kinds.options import mark_options
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.schemes import Scheme
from bayesdrill.notation.numbers import refuse_dates
from bayesdrill.notation.tokens import NotationError, normalise

MAX_ANSWER_LENGTH = 500

_BLANK = re.compile(r"[\s-]*((not answered|not attempted|unanswered)\s*)?", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]?|Err:\d+")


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
    if _BLANK.fullmatch(normalise(typed)):
        if part.kind == "written":
            return Mark(part, typed, "blank", None, note="It awaits the instructor's mark.")
        return Mark(part, typed, "blank", Fraction(0))
    if _SPREADSHEET_ERROR.fullmatch(typed):
        note = "The spreadsheet ran it as a formula. What was typed is in that cell's formula bar."
        return Mark(part, typed, "unclear", None, note=note)
    inputs = inputs_for(part, earlier) if earlier and scheme.follow_through else None
    try:
        match part.kind:
            case "number":
                return mark_number(part, typed, scheme, inputs)
            case "choice" | "multi":
                return mark_options(part, typed, scheme)
            case "distribution":
                return mark_distribution(part, typed, inputs)
            case "formula" | "kernel":
                refuse_dates(typed.strip())
                return mark_formula(part, typed)
            case "written":
                return mark_written(part, typed)
    except NotationError as error:
        return Mark(part, typed, "unclear", None, note=error.reason)
