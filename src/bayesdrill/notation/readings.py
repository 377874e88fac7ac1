"""Typed text to its plausible readings, each either certain or merely possible.

Every kind of answer takes the same steps. The wrapping is stripped, the rest is split into its
restatements, and those must agree. A kind says only how to read one of them.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from bayesdrill.notation.rewriting import Doubts, Rules, compiled, other_spellings, rewritten
from bayesdrill.notation.tokens import DOT_DOUBTS, NotationError, normalise
from bayesdrill.notation.wrapping import PATTERNS, WRAPPING

T = TypeVar("T")

_MOST_SIDES = 20
# With no word and no punctuation, it has no wrapping to look for.
_BARE_ALGEBRA = re.compile(r"(?!.*[a-z]{2}|.*\([a-z]\))[\d(][a-z\d ()+*/^-]*[\d)]")

NOTES = {
    "coarse": "It is right only after it was rounded too far.",
    "dash": "The dash before it may or may not be a minus sign.",
    "hedge": "It gives more than one answer.",
    "unequal": "Its two sides are not equal.",
}


class Reading(NamedTuple, Generic[T]):
    value: T
    doubt: str = ""
    """Why this reading is merely possible. A certain one has no doubt."""


class Reader(ABC, Generic[T]):
    """Reads one kind of answer."""

    wrapping: Rules = WRAPPING
    doubts: Doubts = ()

    @abstractmethod
    def read(self, text: str) -> list[Reading[T]]:
        """The readings of one bare statement, the usual one first. Raises NotationError if none."""

    def agree(self, one: T, other: T) -> bool:
        """Whether one may be a restatement of the other."""
        return one == other

    def is_hedge(self, one: T, other: T) -> bool:
        """Whether `one or other` offers two answers."""
        return not self.agree(one, other)

    def readings(self, typed: str) -> list[Reading[T]]:
        """All the readings of what was typed. Raises NotationError if it has no usual one."""
        found = self._with_dash(plain(typed))
        for text, doubt in other_spellings(typed, DOT_DOUBTS).items():
            with suppress(NotationError):
                found += doubted(self._with_dash(plain(text)), doubt)
        return found

    def restated(self, sides: Sequence[list[Reading[T]]]) -> list[Reading[T]]:
        """The readings of statements that are said to be equal."""
        for left, right in pairwise(sides):
            if not any(self.agree(x.value, y.value) for x in left for y in right):
                raise NotationError(NOTES["unequal"])
        return sides[-1]

    def _with_dash(self, text: str) -> list[Reading[T]]:
        dash = compiled(PATTERNS["dash"]).search(_masked(text)) if "-" in text else None
        if not dash:
            return self._alternatives(text)
        before, after = text[: dash.end()].rstrip(":- "), text[dash.end() :]
        unsigned = signed = self._alternatives(f"{before} = {after}")
        with suppress(NotationError):
            signed = self._alternatives(f"{before} = -{after}")
        if signed == unsigned:
            return unsigned
        # It is usually a sign if it touches only the number, and punctuation if it does not.
        usual, other = (unsigned, signed) if dash[2] else (signed, unsigned)
        doubt = NOTES["dash"]
        return (usual if dash[1] or dash[2] else doubted(usual, doubt)) + doubted(other, doubt)

    def _alternatives(self, text: str) -> list[Reading[T]]:
        first, *others = map(self._chain, _statements(text, self.wrapping))
        if any(self.is_hedge(first[0].value, other[0].value) for other in others):
            raise NotationError(NOTES["hedge"])
        return self.restated([first, *others]) if others else first

    def _chain(self, texts: Sequence[str]) -> list[Reading[T]]:
        """The readings of `mean = a/(a + b) = 9/14 = 0.643`. Names and working come first."""
        *earlier, last = texts
        sides: list[list[Reading[T]]] = []
        for text in earlier:
            try:
                sides.append(self._spellings(text))
            except NotationError:
                if sides or not _is_label(text):
                    raise
        return self.restated([*sides, self._spellings(last)]) if sides else self._spellings(last)

    def _spellings(self, text: str) -> list[Reading[T]]:
        found = self.read(text)
        for spelling, doubt in other_spellings(text, self.doubts).items():
            with suppress(NotationError):
                found += doubted(self.read(spelling), doubt)
        return found


def doubted(readings: Sequence[Reading[T]], doubt: str) -> list[Reading[T]]:
    return [Reading(one.value, doubt) for one in readings]


def plain(typed: str) -> str:
    return " ".join(normalise(typed).split())


@lru_cache(maxsize=8192)
def unwrapped(text: str, wrapping: Rules) -> str:
    return rewritten(text, wrapping)


def says_nothing(typed: str) -> bool:
    """Whether text that has no reading is only wrapping, or a way to say `not attempted`."""
    texts = plain(typed), unwrapped(plain(typed), WRAPPING)
    return any(compiled(PATTERNS[x]).search(y) for x in ("nothing", "noAnswer") for y in texts)


@lru_cache(maxsize=8192)
def _statements(text: str, wrapping: Rules) -> tuple[tuple[str, ...], ...]:
    """Each alternative that `or` joins, as its bare sides, without any name on the left."""
    if _BARE_ALGEBRA.fullmatch(text):
        return ((text,),)
    chains = []
    for alternative in _split(unwrapped(text, wrapping), PATTERNS["or"]):
        *earlier, last = (unwrapped(x, wrapping) for x in _split(alternative, PATTERNS["equals"]))
        if earlier and compiled(PATTERNS["name"]).search(earlier[0]):
            del earlier[0]
        chains.append((*filter(None, earlier), last))
    if sum(map(len, chains)) > _MOST_SIDES:
        raise NotationError(f"It has more than {_MOST_SIDES} steps.")
    return tuple(chains)


def _split(text: str, pattern: str) -> list[str]:
    """The pieces between those matches that are outside brackets."""
    pieces, start = [], 0
    for found in compiled(pattern).finditer(_masked(text)):
        pieces.append(text[start : found.start()].strip())
        start = found.end()
    return [*pieces, text[start:].strip()]


def _masked(text: str) -> str:
    """The text with all that is inside brackets blanked out."""
    letters, depth = [], 0
    for letter in text:
        depth -= depth > 0 and letter in ")]}"
        letters.append("_" if depth else letter)
        depth += letter in "([{"
    return "".join(letters)


def _is_label(text: str) -> bool:
    has_letter = compiled(PATTERNS["letter"]).search(text)
    return bool(has_letter) and not compiled(PATTERNS["secondAnswer"]).search(_masked(text))
