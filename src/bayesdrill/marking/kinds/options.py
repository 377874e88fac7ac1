"""A choice or a multi-select, given by letter or, as an online form records it, by its text."""

import re
from functools import lru_cache
from string import ascii_uppercase

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.schemes import Scheme
from bayesdrill.notation.algebra import plain_formula
from bayesdrill.notation.letters import read_letters
from bayesdrill.notation.tokens import NotationError


def mark_options(part: KeyPart, typed: str, scheme: Scheme) -> Mark:
    letters = _read(typed, part.options, part.option_count)
    read_as, is_single = ";".join(letters), part.kind == "choice"
    right, *others = (read_letters(x.answer, part.option_count) for x in part.accepted)
    if letters in (right, *others):
        return Mark(part, typed, "right", part.full, read_as)
    penalty = scheme.penalty(part.kind, part.full)
    if is_single and len(letters) > 1:
        note = "More than one option is marked."
        if scheme.two_options_are_wrong:
            return Mark(part, typed, "wrong", penalty, read_as, note=note)
        return Mark(part, typed, "unclear", None, read_as, note=note)
    misjudged = set(letters) if is_single else set(letters) ^ set(right)
    slips = tuple(slip for slip in part.slips if slip.answer in misjudged)
    return Mark(part, typed, "wrong", penalty, read_as, slips)


@lru_cache(maxsize=8192)
def _read(typed: str, options: tuple[str, ...], count: int) -> tuple[str, ...]:
    by_text = _by_text(typed, options)
    try:
        letters = read_letters(typed, count)
    except NotationError as error:
        if len(by_text) == 1:
            return by_text.pop()
        hint = "" if options else ' To accept their text too, list the "options" in the key.'
        raise NotationError(error.reason + hint * (len(typed) > 2)) from None
    if by_text - {letters}:
        raise NotationError("It is one option's letter, and another's text.")
    return letters


def _by_text(typed: str, options: tuple[str, ...]) -> set[tuple[str, ...]]:
    """Each way to read it as a list of options. They may hold commas and semicolons themselves."""
    text = _squeezed(typed)
    spellings = [
        (letter, prefix + squeezed)
        for letter, option in zip(ascii_uppercase, options, strict=False)
        if (squeezed := _squeezed(option))
        for prefix in ("", *(form.format(letter.lower()) for form in ("{}.", "{})", "({})", "{}:")))
    ]
    ways: dict[int, set[tuple[str, ...]]] = {0: {()}}
    for start in range(len(text)):
        for letter, spelling in spellings if start in ways else ():
            if found := re.match(rf"{re.escape(spelling)}\.?([,;]|$)", text[start:]):
                longer = {tuple(sorted({*way, letter})) for way in ways[start]}
                ways.setdefault(start + found.end(), set()).update(sorted(longer)[:2])
    return ways.get(len(text), set()) - {()}


@lru_cache(maxsize=8192)
def _squeezed(text: str) -> str:
    text = re.sub(r"\\(?:operatorname|text|mathrm)\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2", text)
    return "".join(plain_formula(text).casefold().split())
