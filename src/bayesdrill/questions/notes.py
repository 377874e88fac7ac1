"""The note after a prompt that says how to answer, such as "(Round to 2 decimal places.)"."""

import re

_NOTE = re.compile(r"\s+\*\([^*]*\)\*$")
# On the same line, the note would become a surplus cell of a table, and not be printed.
_ENDS_A_BLOCK = re.compile(r"(\||```)\s*$")


def with_note(prompt: str, note: str) -> str:
    gap = "\n\n" if _ENDS_A_BLOCK.search(prompt) else " "
    return f"{prompt}{gap}*({note})*" if note else prompt


def without_note(prompt: str) -> str:
    return _NOTE.sub("", prompt)
