"""The error that users see as one plain message, and the wording of such messages."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class BayesdrillError(Exception):
    """Something that the user can mend. The message says what, and how."""


def unknown_name(what: str, name: str, known: Iterable[str]) -> str:
    """A message for a mistyped name, with the nearest real ones."""
    names = {candidate.lower(): candidate for candidate in known}
    typed = name.lower()
    nearest = get_close_matches(typed, names, cutoff=0.7)
    nearest += [other for other in names if typed in other and other not in nearest]
    opening = f"There is no {what} {name!r}."
    if not nearest and len(names) <= 15:
        return f"{opening} Choose from: {', '.join(names.values())}."
    nearest = nearest or get_close_matches(typed, names, cutoff=0)
    return f"{opening} Did you mean {' or '.join(names[other] for other in nearest[:3])}?"


def printable(text: str) -> str:
    """Without the characters that would steer a terminal. Line breaks stay."""
    return _CONTROLS.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.replace("\0", "").split()))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def listed(names: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(name[:60] for name in names[:most])
    return shown + f" and {len(names) - most} more" * (len(names) > most)
