"""A choice or a multi-select, given by letter or, as an online form records it, by its text."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from string import ascii_uppercase

from bayesdrill.marking.kinds.judge import Diagnosis, Judge
from bayesdrill.notation.algebra import plain_formula
from bayesdrill.notation.letters import read_letters
from bayesdrill.notation.readings import Reading, plain, unwrapped
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.wrapping import OPTION_WRAPPING

Letters = tuple[str, ...]

_LETTERED = ("{0}.{1}", "{0}){1}", "({0}){1}", "{0}:{1}", "{0}-{1}", "{0}({1})", "{1}")
_OPTION_END = re.compile(r"\.?([,;]|$)")


class OptionsJudge(Judge[Letters]):
    def readings(self, typed: str) -> list[Reading[Letters]]:
        """Options are never restated: their own text may hold `or`, `=` or any wrapping."""
        return self.read(typed)

    def read(self, text: str) -> list[Reading[Letters]]:
        return [Reading(_read(text, self.part.options, self.part.option_count))]

    def accepts(self, value: Letters) -> bool:
        count = self.part.option_count
        return any(value == read_letters(x.answer, count) for x in self.part.accepted)

    def shown(self, value: Letters) -> str:
        return ";".join(value)

    def diagnose(self, values: Sequence[Letters]) -> Diagnosis:
        part, misjudged = self.part, set(values[0])
        if part.kind == "multi":
            misjudged ^= set(read_letters(part.answer, part.option_count))
        elif len(misjudged) > 1:
            note = "More than one option is marked."
            if not self.scheme.two_options_are_wrong:
                raise NotationError(note)
            return (), note
        return tuple(slip for slip in part.slips if slip.answer in misjudged), ""


@lru_cache(maxsize=8192)
def _read(typed: str, options: tuple[str, ...], count: int) -> Letters:
    """The options named. Text that is an option as it stands keeps its wrapping."""
    with suppress(NotationError):
        return _read_bare(typed, options, count)
    bare = unwrapped(plain(typed), OPTION_WRAPPING)
    with suppress(NotationError):
        return _read_bare(bare, options, count)
    # Wrapping takes an article with it.
    shorter = tuple(re.sub(r"(?i)^the ", "", option) for option in options)
    return _read_bare(bare, shorter, count)


def _read_bare(text: str, options: tuple[str, ...], count: int) -> Letters:
    by_text = _by_text(text, options)
    try:
        letters = read_letters(text, count)
    except NotationError as error:
        if len(by_text) == 1:
            return by_text.pop()
        hint = "" if options else ' To accept their text too, list the "options" in the key.'
        raise NotationError(error.reason + hint * (len(text) > 2)) from None
    if by_text - {letters}:
        raise NotationError("It is one option's letter, and another's text.")
    return letters


def _by_text(typed: str, options: tuple[str, ...]) -> set[tuple[str, ...]]:
    """Each way to read it as a list of options. They may hold commas and semicolons themselves."""
    text = _squeezed(typed)
    spellings = [
        (letter, form.format(letter.lower(), squeezed))
        for letter, option in zip(ascii_uppercase, options, strict=False)
        if (squeezed := _squeezed(option))
        for form in _LETTERED
    ]
    ways: dict[int, set[tuple[str, ...]]] = {0: {()}}
    for start in range(len(text)):
        for letter, spelling in spellings if start in ways else ():
            if text.startswith(spelling, start) and (
                found := _OPTION_END.match(text, start + len(spelling))
            ):
                longer = {tuple(sorted({*way, letter})) for way in ways[start]}
                ways.setdefault(found.end(), set()).update(sorted(longer)[:2])
    return ways.get(len(text), set()) - {()}


@lru_cache(maxsize=8192)
def _squeezed(text: str) -> str:
    text = re.sub(r"\\(?:operatorname|text|mathrm)\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2", text)
    return "".join(plain_formula(text).casefold().split())
