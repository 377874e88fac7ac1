"""Rounding and printing of exact numbers, as a person would do it: halves go away from zero."""

import math
from fractions import Fraction
from functools import cache
from typing import Protocol, runtime_checkable


@runtime_checkable
class HasFraction(Protocol):
    def as_fraction(self) -> Fraction: ...


Numeric = int | float | Fraction | HasFraction


def as_fraction(value: Numeric) -> Fraction:
    """A float counts as the decimal that it prints as, so 0.1 is one tenth."""
    if type(value) is Fraction:
        return value
    if isinstance(value, int | Fraction):
        return Fraction(value)
    if isinstance(value, float):
        return Fraction(repr(float(value)))
    return value.as_fraction() if hasattr(value, "as_fraction") else Fraction(str(value))


@cache
def last_place(places: int) -> Fraction:
    return Fraction(10) ** -places


def rounded(value: Fraction, places: int) -> Fraction:
    if places < 0:
        return rounded(value * last_place(-places), 0) * last_place(places)
    return Fraction(_units(value, places), 10**places)


def fixed(value: Fraction, places: int) -> str:
    """Rounded, with exactly this many decimal places."""
    units = _units(value, places)
    whole, part = divmod(abs(units), 10**places)
    return f"{'-' if units < 0 else ''}{whole}" + (f".{part:0{places}}" if places else "")


def trimmed(value: Fraction, places: int) -> str:
    """Rounded, without trailing zeros."""
    text = fixed(value, places)
    return text.rstrip("0").rstrip(".") if places else text


def places_for(value: Fraction, figures: int) -> int:
    """The decimal places that show this many significant figures. Negative for large numbers."""
    return figures - 1 - _exponent(value) if value else 0


def terminating(value: Fraction, places: int = 10) -> str | None:
    """The exact decimal, if one of at most this many places exists."""
    return trimmed(value, places) if 10**places % value.denominator == 0 else None


def exact_text(value: Fraction) -> str:
    """A decimal where that is exact, and otherwise a fraction."""
    return terminating(value) or str(value)


def approximate(value: Fraction, places: int = 4) -> str:
    """To `places` places and at least four figures; with an exponent if very large or small."""
    if value and not -7 < _exponent(value) < 15:
        return f"{trimmed(value * last_place(_exponent(value)), 5)}e{_exponent(value)}"
    return fixed(value, max(places, places_for(value, 4)))


def brief(value: Fraction) -> str:
    """For a message: exact if that is short."""
    return terminating(value, 6) or approximate(value)


def _units(value: Fraction, places: int) -> int:
    top, bottom = value.as_integer_ratio()
    size: int = (2 * abs(top) * 10**places + bottom) // (2 * bottom)
    return -size if top < 0 else size


def _exponent(value: Fraction) -> int:
    guess = round(math.log10(abs(value.numerator)) - math.log10(value.denominator))
    return guess if abs(value) >= last_place(-guess) else guess - 1
