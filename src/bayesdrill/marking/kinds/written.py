"""An instructor's mark for written work."""

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.marks import Mark, verdict_for
from bayesdrill.notation.decimals import trimmed
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.typed_numbers import is_full_marks, read_scores


def mark_written(part: KeyPart, typed: str) -> Mark:
    expected = f"Expected the instructor's mark, from 0 to {part.marks}."
    if is_full_marks(typed):
        return Mark(part, typed, "right", part.full, trimmed(part.full, 4))
    try:
        scores = read_scores(typed)
    except NotationError as error:
        raise NotationError(f"{expected} {error.reason}") from None
    possible = [x for x, out_of in scores if 0 <= x <= part.full and out_of in (None, part.full)]
    if len(possible) != 1:
        raise NotationError(expected)
    return Mark(part, typed, verdict_for(possible[0], part), possible[0], trimmed(possible[0], 4))
