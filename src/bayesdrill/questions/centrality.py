"""Wrong formulas, chosen so that the key is not the option with most in common with the others."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations

from bayesdrill.questions.draw import Draw
from bayesdrill.questions.number_keys import DISTRACTORS
from bayesdrill.questions.options import Option

_MOST_TRIED = 8
_PIECE = re.compile(r"\\(?!left|right)[A-Za-z]+|\d+|(?<![\\A-Za-z])[A-Za-z]+|[-+^/]")


def off_centre(right: Option, wrong: Sequence[Option], draw: Draw) -> list[Option]:
    """Where the slips allow it, the key is the central option only as often as any other."""

    @cache
    def likeness(one: str, other: str) -> float:
        first, second = map(_PIECE.findall, sorted((one, other)))
        return SequenceMatcher(None, first, second).ratio()

    def is_central(options: Sequence[Option]) -> bool:
        texts = [option.text for option in (right, *options)]
        own, *others = (sum(likeness(one, other) for other in texts) for one in texts)
        return own > max(others) + 1e-9

    sets = list(combinations(wrong[:_MOST_TRIED], min(DISTRACTORS, len(wrong))))
    wanted = draw.integer(0, DISTRACTORS) == 0
    return list(draw.choice([x for x in sets if is_central(x) == wanted] or sets))
