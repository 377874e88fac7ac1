"""The only source of randomness in a question."""

import hashlib
import json
import random
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

from bayesdrill.notation.decimals import Numeric, as_fraction

T = TypeVar("T")


class UnsuitableNumbersError(Exception):
    """These numbers make a poor or unfair question, so others are drawn."""


class Draw:
    """A stream of random choices, fixed by its keys on every platform and Python version."""

    def __init__(self, *keys: str | int) -> None:
        self.keys = keys
        digest = hashlib.sha256(json.dumps(keys).encode()).digest()
        # Python promises a stable sequence from `random()` alone, so all else is built on it.
        self._uniform = random.Random(int.from_bytes(digest)).random

    def integer(self, low: int, high: int, step: int = 1) -> int:
        """From low to high, both included."""
        return self.choice(range(low, high + 1, step))

    def decimal(self, low: Numeric, high: Numeric, step: Numeric) -> Fraction:
        """From low to high, both included. It is exact, so the key uses just what is printed."""
        start, gap = as_fraction(low), as_fraction(step)
        return start + gap * self.integer(0, (as_fraction(high) - start) // gap)

    def sign(self) -> int:
        return self.choice([-1, 1])

    def choice(self, options: Sequence[T]) -> T:
        if not options:
            raise ValueError("There is nothing to draw from")
        return options[int(self._uniform() * len(options))]

    def shuffle(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._uniform())

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        """Without replacement."""
        if count > len(items):
            raise ValueError(f"Cannot draw {count} from {len(items)}")
        return self.shuffle(items)[:count]

    def require(self, condition: bool) -> None:
        """Start the question again with other numbers, unless the condition holds."""
        if not condition:
            raise UnsuitableNumbersError("a draw.require(...) failed")
