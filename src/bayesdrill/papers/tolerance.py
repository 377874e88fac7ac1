"""A blueprint's wider tolerance for typed numbers, which stops short of every known wrong one."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from msgspec import structs

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.ranges import key_number
from bayesdrill.notation.decimals import units_text
from bayesdrill.questions.shortcuts import printed_numbers
from bayesdrill.questions.variants import Variant

_MOST_PERCENT = 10
# No probability or correlation lies beyond these.
_BOUNDS = (Fraction(-1), Fraction(1))


def tolerance_share(given: str | float) -> Fraction:
    """A bare number is refused, since 0.5 might be a percentage, a share or a distance."""
    if given == "":
        return Fraction(0)
    found = re.fullmatch(r"\s*(\d{0,3}\.?\d{1,6})\s*%\s*", str(given))
    if not found or Fraction(found[1]) > _MOST_PERCENT:
        raise ValueError(
            f"tolerance must be a percentage of the answer, at most {_MOST_PERCENT}%, in "
            'quotation marks, such as "2%"'
        )
    return Fraction(found[1]) / 100


def with_tolerance(variant: Variant, tolerance: str | float) -> Variant:
    """Only its ranges change, so the paper that a student sees is the same."""
    if not (share := tolerance_share(tolerance)):
        return variant
    asked = " ".join([variant.question.stem, *(part.prompt for part in variant.parts)])
    answers = (key_number(part.answer) for part in variant.parts if part.kind == "number")
    copied = {*printed_numbers(asked), *answers, *_BOUNDS}
    return replace(variant, parts=tuple(_widened(x, share, copied) for x in variant.parts))


def _widened(part: KeyPart, share: Fraction, copied: Iterable[Fraction]) -> KeyPart:
    if part.kind != "number" or not part.range or part.range[0] == part.range[1]:
        return part
    answer, scale = key_number(part.answer), 10**part.places
    slips = (key_number(end) for x in part.slips for end in x.range or (x.answer,))
    low = math.ceil((answer - share * abs(answer)) * scale)
    high = math.floor((answer + share * abs(answer)) * scale)
    # Less than halfway to each, since a slip that is worked roughly misses its own value too.
    for wrong in {*slips, *copied} - {answer}:
        halfway = (answer + wrong) / 2 * scale
        if wrong < answer:
            low = max(low, math.floor(halfway) + 1)
        else:
            high = min(high, math.ceil(halfway) - 1)
    ends = (
        min(part.range[0], units_text(low, part.places), key=key_number),
        max(part.range[1], units_text(high, part.places), key=key_number),
    )
    return structs.replace(part, range=ends)
