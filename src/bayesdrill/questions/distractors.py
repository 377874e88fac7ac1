"""A number's wrong options, chosen so that the key's rank among them tells a guesser nothing."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from bayesdrill.marking.marks import FILLER
from bayesdrill.notation.decimals import places_for, rounded
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.glance import Glance
from bayesdrill.questions.number_keys import DISTRACTORS, Band, NumberKey, band_of
from bayesdrill.questions.options import Option

ENOUGH_RANKS = 3

_MOST_FILLERS = 2
_MOST_SLIPS = 10
_ATTEMPTS = 12
# Of the three ranks that need fewest fillers, no one is used over 35% of the time.
_TURNS = (0,) * 7 + (1,) * 7 + (2,) * 6


def rounded_options(key: NumberKey, glance: Glance, draw: Draw) -> list[Option]:
    """In increasing order. Fillers are used only where the slips allow under three ranks."""
    possible = [x for x in key.distractors if glance.is_possible(x.value)]
    slips = draw.shuffle(without_complement(key, possible))
    ranks = draw.shuffle(range(DISTRACTORS + 1))
    sets = [found for rank in ranks if (found := _for_rank(key, slips, rank, glance, draw))]
    sets.sort(key=lambda bands: sum(band not in key.distractors for band in bands))
    if len(sets) < ENOUGH_RANKS:
        chosen = draw.choice(sets) if sets else draw.sample(list(key.distractors), DISTRACTORS)
    else:
        # The shuffle has already settled any tie, so four free ranks are equally likely.
        chosen = sets[draw.choice(_TURNS)]
    whys = {**key.distractors, key.band: ()}
    return [Option(f"${x.text}$", whys.get(x, (FILLER,))) for x in sorted([key.band, *chosen])]


def slip_sets(key: NumberKey, slips: Sequence[Band], rank: int, size: int) -> Iterator[list[Band]]:
    """Each set of this size that leaves room for just `rank` wrong options below the key."""
    for bands in combinations(slips[:_MOST_SLIPS], size):
        below = sum(band < key.band for band in bands)
        if below <= rank and size - below <= DISTRACTORS - rank:
            yield list(bands)


def _for_rank(
    key: NumberKey, slips: Sequence[Band], rank: int, glance: Glance, draw: Draw
) -> list[Band]:
    """With as few fillers as will do. Nothing, if the key cannot have this rank."""

    def gives_away(bands: Sequence[Band]) -> bool:
        return glance.gives_away(band.value for band in bands)

    for fillers in range(_MOST_FILLERS + 1):
        chosen = min(slip_sets(key, slips, rank, DISTRACTORS - fillers), key=gives_away, default=[])
        for _ in range(fillers if chosen else 0):
            side = -1 if sum(band < key.band for band in chosen) < rank else 1
            bound = glance.bounds[side > 0] if glance.bounds and gives_away(chosen) else None
            chosen += _filler(key, side, chosen, draw, bound)
        if len(chosen) == DISTRACTORS and not gives_away(chosen):
            return chosen
    return []


def without_complement(key: NumberKey, slips: Sequence[Band]) -> list[Band]:
    """Two options that add up to 1 would tell a guesser that one of them is the key."""
    complement = 10**key.band.places - key.band.units
    return [x for x in slips if not (0 < key.band.value < 1 and x.low <= complement <= x.high)]


def _filler(
    key: NumberKey, side: int, chosen: list[Band], draw: Draw, bound: Fraction | None
) -> list[Band]:
    """Short of any bound, on a scale that keeps a probability in (0, 1) and a variance positive."""
    value, is_exact = float(key.band.value), key.band.low == key.band.high
    taken = [key.band, *chosen, *key.slip_bands]
    slips = [float(band.value) for band in key.distractors]
    for attempt in range(_ATTEMPTS):
        slip, stretch = draw.choice(slips), draw.integer(40, 140 + 20 * attempt) / 100
        if bound is not None:
            guess = value + (float(bound) - value) * draw.integer(25, 75) / 100
        elif 0 < value < 1:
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
        if (
            is_believable
            and (band.units - key.band.units) * side > 0
            and not any(map(band.overlaps, taken))
        ):
            return [band]
    return []


def _places_used(band: Band) -> int:
    return len(band.text.partition(".")[2].rstrip("0"))


def _logit(p: float) -> float:
    return math.log(p / (1 - p))
