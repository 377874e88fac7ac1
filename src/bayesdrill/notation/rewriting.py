"""Patterns and rewrite rules as data, which the pages' marker runs too.

They ignore case, and use only the syntax that Python and JavaScript read alike.
"""

import re
from functools import cache

Rules = tuple[tuple[str, str], ...]
"""Each is a pattern and its replacement."""
Doubts = tuple[tuple[str, str, str], ...]
"""Rules for what the writer may have meant, each with a note that says why it is not certain."""

_GROUP = r"\s*\{((?:[^{}]|\{[^{}]*\})*)\}"
LATEX: Rules = (
    (r"\$|\\left|\\right|\\[,;! ]", " "),
    (r"\\cdot|\\times", "*"),
    (r"\\bar\{(\w)\}", r"\1bar"),
    (r"_\{(\w+)\}", r"_\1"),
    (rf"\\[dt]?frac{_GROUP}{_GROUP}", r"((\1)/(\2))"),
    (rf"\\binom{_GROUP}{_GROUP}", r" binomial(\1,\2)"),
    (r"\\", " "),
)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII | re.IGNORECASE)


def rewritten(text: str, rules: Rules) -> str:
    """The text once no rule changes it. An earlier rule always has the first turn."""
    for _ in range(len(text)):
        for pattern, replacement in rules:
            if compiled(pattern).search(text):
                text = compiled(pattern).sub(replacement, text).strip()
                break
        else:
            break
    return text


def other_spellings(text: str, doubts: Doubts) -> dict[str, str]:
    """What each combination of the rules makes of the text, with the note of its last rule."""
    notes = {text: ""}
    for pattern, replacement, note in doubts:
        for spelling in list(notes):
            notes.setdefault(compiled(pattern).sub(replacement, spelling), note)
    del notes[text]
    return notes
