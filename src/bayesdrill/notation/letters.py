"""Option letters as people type them: `b)`, `(B)`, `c, a`, `AC`, `A and C`."""

import re
from functools import lru_cache
from string import ascii_uppercase

from bayesdrill.notation.tokens import NotationError, normalise


@lru_cache(maxsize=1024)
def read_letters(typed: str, option_count: int) -> tuple[str, ...]:
    """The options named, in order. Raises NotationError unless all of the text is options."""
    text = re.sub(r"\b(AND|OPTIONS?)\b", " ", normalise(typed).upper())
    letters = re.sub(r"""[\s,;.&+()\[\]'"]""", "", text)
    options = ascii_uppercase[:option_count]
    if not letters or not set(letters) <= set(options) or len(set(letters)) < len(letters):
        raise NotationError(f"Expected option letters from A to {options[-1]}.")
    return tuple(sorted(letters))
