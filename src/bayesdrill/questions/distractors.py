"""A number's wrong options, chosen so that the key's rank among them tells a guesser nothing."""

import math
from collections.abc import Sequence
from fractions import Fraction

from bayesdrill.notation.decimals import places_for, rounded
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.number_keys import DISTRACTORS, Band, NumberKey, band_of
from bayesdrill.questions.options import Option

_MOST_FILLERS = 2
_ATTEMPTS = 12
FILLER = "No usual slip gives that, so check each step of the arithmetic."


def distractors(key: NumberKey, draw: Draw) -> list[Option]:
    """Slips where they serve. Where too few lie on one side, fillers as far off as they are."""
    usable = without_complement(key, list(key.distractors))
    sides = {
        side: draw.shuffle(x for x in usable if (x.units - key.band.units) * side > 0)
        for side in (-1, 1)
    }
    for below in draw.shuffle(range(DISTRACTORS + 1)):
        wanted = {-1: below, 1: DISTRACTORS - below}
        chosen = [band for side, count in wanted.items() for band in sides[side][:count]]
        lacking = [side for side, count in wanted.items() for _ in range(count - len(sides[side]))]
        for side in lacking if len(lacking) <= _MOST_FILLERS else ():
            chosen += _filler(key, side, chosen, draw)
        if len(chosen) == DISTRACTORS:
            return [Option(f"${x.text}$", key.distractors.get(x, (FILLER,))) for x in chosen]
    return [Option(f"${band.text}$", whys) for band, whys in key.distractors.items()]


def without_complement(key: NumberKey, slips: Sequence[Band]) -> list[Band]:
    """Two options that add up to 1 would tell a guesser that one of them is the key."""
    complement = 10**key.band.places - key.band.units
    return [x for x in slips if not (0 < key.band.value < 1 and x.low <= complement <= x.high)]


def _filler(key: NumberKey, side: int, chosen: list[Band], draw: Draw) -> list[Band]:
    """On a scale that keeps a probability inside (0, 1), and a positive quantity positive."""
    value, is_exact = float(key.band.value), key.band.low == key.band.high
    taken = [key.band, *chosen, *key.slip_bands]
    slips = [float(band.value) for band in key.distractors]
    for attempt in range(_ATTEMPTS):
        slip, stretch = draw.choice(slips), draw.integer(40, 140 + 20 * attempt) / 100
        if 0 < value < 1:
            gap = abs(_logit(slip) - _logit(value)) if 0 < slip < 1 else 1
            guess = 1 / (1 + math.exp(-_logit(value) - side * stretch * min(gap, 2)))
        elif value > 0:
            gap = abs(math.log(slip / value)) if slip > 0 else 0.5
            guess = value * math.exp(side * stretch * min(gap, 1.5))
        else:
            guess = value + side * stretch * abs(slip - value)
        # Beside a key of 0.4400, a filler of 0.6928 would be seen for what it is.
        places = max(_places_used(key.band), places_for(Fraction(guess), 2))
        band = band_of(rounded(Fraction(guess), places), key.band.places, not is_exact)
        is_believable = band.value > 0 or min(value, *slips) < 0
        if is_believable and not any(map(band.overlaps, taken)):
            return [band]
    return []


def _places_used(band: Band) -> int:
    return len(band.text.partition(".")[2].rstrip("0"))


def _logit(p: float) -> float:
    return math.log(p / (1 - p))
