"""Rounding and printing of exact numbers, as a person would do it: halves go away from zero."""

import math
from fractions import Fraction
from functools import cache, lru_cache
from typing import Protocol, runtime_checkable


@runtime_checkable
class HasFraction(Protocol):
    def as_fraction(self) -> Fraction: ...


Numeric = int | float | Fraction | HasFraction


def as_fraction(value: Numeric) -> Fraction:
    """A float counts as the decimal that it prints as, so 0.1 is one tenth."""
    if type(value) is Fraction:
        return value
    if isinstance(value, int):
        return Fraction(value)
    if isinstance(value, float):
        return _as_printed(value)
    return value.as_fraction() if hasattr(value, "as_fraction") else Fraction(str(value))


@lru_cache(maxsize=1024)
def _as_printed(value: float) -> Fraction:
    return Fraction(repr(float(value)))


@cache
def last_place(places: int) -> Fraction:
    return Fraction(10) ** -places


def rounded(value: Fraction, places: int) -> Fraction:
    if places < 0:
        return rounded(value * last_place(-places), 0) * last_place(places)
    return Fraction(units_in(value, places), 10**places)


def fixed(value: Fraction, places: int) -> str:
    """Rounded, with exactly this many decimal places."""
    return units_text(units_in(value, places), places)


def units_in(value: Fraction, places: int) -> int:
    """Rounded, as a count of the last place."""
    top, bottom = value.as_integer_ratio()
    size: int = (2 * abs(top) * 10**places + bottom) // (2 * bottom)
    return -size if top < 0 else size


def units_text(units: int, places: int) -> str:
    if not places:
        return str(units)
    digits = str(abs(units)).zfill(places + 1)
    return f"{'-' if units < 0 else ''}{digits[:-places]}.{digits[-places:]}"


def trimmed(value: Fraction, places: int) -> str:
    """Rounded, without trailing zeros."""
    text = fixed(value, places)
    return text.rstrip("0").rstrip(".") if places else text


def places_for(value: Fraction, figures: int) -> int:
    """The decimal places that show this many significant figures. Negative for large numbers."""
    return figures - 1 - _exponent(value) if value else 0


def terminating(value: Fraction, places: int = 10) -> str | None:
    """The exact decimal, if one of at most this many places exists."""
    top, bottom = value.as_integer_ratio()
    if bottom == 1:
        return str(top)
    return (
        None if 10**places % bottom else units_text(top * 10**places // bottom, places).rstrip("0")
    )


def exact_text(value: Fraction) -> str:
    """A decimal where that is exact, and otherwise a fraction."""
    return terminating(value) or str(value)


def approximate(value: Fraction, places: int = 4) -> str:
    """To `places` places and at least four figures; with an exponent if very large or small."""
    exponent = _exponent(value) if value else 3
    if not -7 < exponent < 15:
        return f"{trimmed(value * last_place(exponent), 5)}e{exponent}"
    return fixed(value, max(places, 3 - exponent))


def brief(value: Fraction) -> str:
    """For a message: exact if that is short."""
    return terminating(value, 6) or approximate(value)


def _exponent(value: Fraction) -> int:
    top, bottom = abs(value.numerator), value.denominator
    guess = round(math.log10(top) - math.log10(bottom))
    reaches = top >= bottom * 10**guess if guess >= 0 else top * 10**-guess >= bottom
    return guess if reaches else guess - 1
