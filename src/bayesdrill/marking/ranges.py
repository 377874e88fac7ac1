"""The numbers in a key, and its closed ranges."""

from fractions import Fraction
from functools import lru_cache

from bayesdrill.notation.numbers import read_number
from bayesdrill.notation.tokens import NotationError


@lru_cache(maxsize=65536)
def key_number(text: str) -> Fraction:
    """A number in a key, which must have exactly one reading."""
    readings = read_number(text)
    if len(readings) > 1:
        raise NotationError(f"{text} can be read in two ways. Write it without a comma.")
    return readings[0]


def in_range(value: Fraction, answer: str, accepted: tuple[str, str] | None) -> bool:
    """The range is closed. Without one, the answer is exact."""
    low, high = accepted or (answer, answer)
    return key_number(low) <= value <= key_number(high)
