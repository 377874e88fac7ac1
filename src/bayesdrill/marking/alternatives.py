"""Several slips that give one answer. Only one of them was made, and nothing shows which."""

from collections.abc import Iterable

from bayesdrill.marking.marks import Mark

EITHER = "More than one mistake gives this answer. One possibility: "
OR = "Another possibility: "


def as_alternatives(reasons: Iterable[str]) -> list[str]:
    distinct = list(dict.fromkeys(reasons))
    if len(distinct) < 2:
        return distinct
    return [EITHER + distinct[0], *(OR + why for why in distinct[1:])]


def slip_reasons(mark: Mark) -> list[str]:
    """A paragraph for each slip. A multi-select's are separate mistakes, which were all made."""
    reasons = [slip.why for slip in mark.slips]
    return reasons if mark.part.kind == "multi" else as_alternatives(reasons)
