"""The error that users see as one plain message."""

from collections.abc import Iterable
from difflib import get_close_matches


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
