"""A formula, or a kernel: a formula up to a positive factor that is free of its variable."""

from fractions import Fraction

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.marks import Mark
from bayesdrill.notation.algebra import read_formula
from bayesdrill.notation.writing import expression_text

_DOUBTS = {
    "undefined": "It has no real value at some points where the key has one.",
    "unsigned": "It is a multiple of the key, but the factor is not always positive.",
}
_UNBRACKETED = "It is right only with more brackets, round a denominator or an exponent."
_CLOSE = "It is close to the key, but a formula must be exact."


def mark_formula(part: KeyPart, typed: str) -> Mark:
    usual, *others = read_formula(typed, part.names)
    read_as, key = expression_text(usual), part.reference(part.answer)
    outcome = key.compare(usual)
    if outcome == "same" or any(
        part.reference(x.answer).compare(usual) == "same" for x in part.also
    ):
        return Mark(part, typed, "right", part.full, read_as)
    if any(key.compare(other) == "same" for other in others):
        return Mark(part, typed, "unclear", None, read_as, note=_UNBRACKETED)
    if outcome in _DOUBTS:
        return Mark(part, typed, "unclear", None, read_as, note=_DOUBTS[outcome])
    slips = tuple(x for x in part.slips if part.reference(x.answer).compare(usual) == "same")
    note = _CLOSE if outcome == "close" and not slips else ""
    return Mark(part, typed, "wrong", Fraction(0), read_as, slips, note)
