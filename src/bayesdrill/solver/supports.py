"""The support of a law, and trial points inside it, in exact arithmetic."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.laws import DistributionSpec

Values = Mapping[str, Fraction]
Span = tuple[Fraction | None, Fraction | None]

_ONE = Fraction(1)
# Unround, so that no trial point falls on a model's own special value.
_SHARES = [Fraction(k, 10**6) for k in (413_700, 137, 191_300, 772_900, 999_863)]
_DISTANCES = [Fraction(k, 10**4) for k in (13_700, 13, 4_130, 57_100, 1_371_000, 10**11 + 7)]


def span_of(law: DistributionSpec, values: Values) -> Span:
    """The ends of the support, with None for no end. The law is not a list or a mixture."""
    low, high = [evaluate(end, values) if end else None for end in law.natural_ends]
    return overlap((low, high), _bounds(law, values)) if law.is_truncated else (low, high)


def overlap(one: Span, other: Span) -> Span:
    lows = [end for end in (one[0], other[0]) if end is not None]
    highs = [end for end in (one[1], other[1]) if end is not None]
    return max(lows, default=None), min(highs, default=None)


def within(x: Fraction, span: Span) -> bool:
    return (span[0] is None or span[0] <= x) and (span[1] is None or x <= span[1])


def allows(law: DistributionSpec, x: Fraction, values: Values) -> bool:
    if law.components:
        inside = any(allows(one, x, values) for _, one in law.components)
    elif law.atoms:
        inside = any(evaluate(value, values) == x for value, _ in law.atoms)
    else:
        inside = within(x, span_of(law, values)) and not (law.counts and x.denominator != 1)
    return inside and (not law.is_truncated or within(x, _bounds(law, values)))


def trial_points(law: DistributionSpec, values: Values) -> Sequence[Fraction]:
    """Values in the support: an ordinary one first, then others out to near both ends."""
    if law.components:
        points = [*dict.fromkeys(x for _, one in law.components for x in trial_points(one, values))]
    elif law.atoms:
        points = [evaluate(value, values) for value, _ in law.atoms]
    else:
        return _points_within(span_of(law, values), law.counts)
    return [x for x in points if not law.is_truncated or within(x, _bounds(law, values))]


@lru_cache(maxsize=1024)
def _points_within(span: Span, are_counts: bool) -> tuple[Fraction, ...]:
    points = points_in(span)
    if are_counts:
        points = [Fraction(whole(x)) for x in points for whole in (math.ceil, math.floor)]
    return tuple(x for x in dict.fromkeys(points) if within(x, span))


def points_in(span: Span) -> list[Fraction]:
    match span:
        case (Fraction() as low, Fraction() as high):
            return [low + (high - low) * share for share in _SHARES]
        case (Fraction() as low, None):
            return [low + distance for distance in _DISTANCES]
        case (None, Fraction() as high):
            return [high - distance for distance in _DISTANCES]
    return [sign * distance for distance in _DISTANCES for sign in (1, -1)]


def ordinary_point(unknowns: Mapping[str, DistributionSpec], chosen: Values) -> dict[str, Fraction]:
    """The chosen values, with an ordinary one for every other unknown."""
    values = dict(chosen)
    for name, law in unknowns.items():
        if name not in values:
            values[name] = next(iter(trial_points(law, values)), _ONE)
    return values


def _bounds(law: DistributionSpec, values: Values) -> Span:
    low, high = (evaluate(end, values) if end else None for end in (law.lower, law.upper))
    return low, high
