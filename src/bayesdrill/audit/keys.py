"""One variant's keys, against the marker that will use them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

import msgspec

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.key_file import compact_json
from bayesdrill.marking.schemes import Scheme
from bayesdrill.marking.verdicts import mark_part
from bayesdrill.notation.algebra import read_formula
from bayesdrill.notation.equivalence import reference
from bayesdrill.notation.tokens import GREEK, NotationError
from bayesdrill.notation.tree import names_in

_SYMBOLS = (*"abcdfghijklmnopqrstuvwxyz", *(x for x in GREEK.values() if x != "pi"))


def key_faults(part: KeyPart, scheme: Scheme) -> Iterator[str]:
    if part.kind == "written":
        return
    # Marking uses the key as it was saved.
    part = msgspec.json.decode(compact_json(part), type=KeyPart)
    for typed in (part.answer, *(part.range or ())):
        if mark_part(part, typed, scheme).verdict != "right":
            yield f"{part.label}: the marker rejects its own key, {typed}."
    for slip in part.slips if part.kind != "multi" else ():
        mark = mark_part(part, slip.answer, scheme)
        if mark.verdict != "wrong" or not mark.slips:
            yield f"{part.label}: the slip {slip.answer} is marked {mark.verdict}, not as a slip."
    for one, other in combinations(part.options, 2):
        if one == other or _equal_in_value(one, other):
            yield f"{part.label}: the options {one} and {other} are equal."


def _equal_in_value(one: str, other: str) -> bool:
    """As far as they can be read as formulas: 0.5 and a half, or a + b and b + a."""
    if any(x.count("$") != 2 or x[0] + x[-1] != "$$" or set(x) & set("=<>") for x in (one, other)):
        return False
    with suppress(NotationError):
        first, second = (read_formula(x, _SYMBOLS)[0] for x in (one, other))
        domains = tuple((name, 0.0, 1.0) for name in _SYMBOLS if name in names_in(first, second))
        return reference(first, domains).compare(second) == "same"
    return False
