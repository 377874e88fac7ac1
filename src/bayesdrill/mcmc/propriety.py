"""Refusing an improper posterior, which chains can miss when a valley hides its infinite part.

If the density has an infinite integral along a line through an arbitrary point, so has the whole.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

import numpy as np

from bayesdrill.mcmc.layout import Places, Site
from bayesdrill.mcmc.program import can_draw
from bayesdrill.mcmc.scattering import numeric_log_densities
from bayesdrill.mcmc.target import Target
from bayesdrill.solver.numeric.draws import draw
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.problem import ModelError

# On a log scale: beyond any data, or as near to an end that is not zero as floats can come.
_FAR, _NEAR = (100, 150, 200), (20, 23, 26)
_TOLERANCE = 0.01
_ROUNDING = 1e-14


def refuse_improper(target: Target) -> None:
    improper = [x.site for x in target.formulas if not (x.is_proper or x.site.is_observed)]
    if not improper:
        return
    for places, side in product(_lines(improper, target), (-1, 1)):
        if _is_infinite(target, places, side):
            names = " and ".join(target.layout.labels[place] for place in places[:4])
            raise ModelError(
                "The posterior is improper: likelihood times prior has an infinite integral "
                f"towards {_end(target, places[0], side):g} in {names}. "
                "It needs a proper prior there."
            )


def lacks_moment(target: Target, place: int, power: int) -> bool:
    """Whether this power of an entry, times the density, has an infinite integral."""
    places = np.array([place])
    sides = [side for side in (-1, 1) if np.isinf(_end(target, place, side))]
    return any(_is_infinite(target, places, side, power) for side in sides)


def _is_infinite(target: Target, places: Places, side: int, power: int = 0) -> bool:
    # Group effects must shrink with their sd, or they would hide what happens as it nears 0.
    followers = _followers(places, target)
    choices = [[], followers] if followers else [[]]
    return any(_never_falls(target, places, side, carried, power) for carried in choices)


def _lines(improper: Sequence[Site], target: Target) -> Iterator[Places]:
    """Each entry alone, then the bounded ones together, as a Beta's two parameters can grow."""
    places = np.concatenate([site.own for site in improper])
    yield from places[:, None]
    if len(bounded := places[target.scales.is_bounded[places]]) > 1:
        yield bounded


def _followers(places: Places, target: Target) -> list[Site]:
    """The unknowns whose priors depend on these, however remotely."""
    moved, followers = set(places), []
    for site in target.unknowns:
        held = (place for each in site.frame.places.values() for place in each)
        if can_draw(site.law) and moved.isdisjoint(site.own) and not moved.isdisjoint(held):
            followers.append(site)
            moved.update(site.own)
    return followers


def _end(target: Target, place: int, side: int) -> float:
    """Where this way along the free scale leads. Under a lone upper end, that scale runs down."""
    low, high = target.scales.low[place], target.scales.high[place]
    is_reversed = np.isinf(low) and np.isfinite(high)
    return float(high if (side > 0) != is_reversed else low) or 0.0  # Never -0.


def _never_falls(
    target: Target, places: Places, side: int, carried: Sequence[Site], power: int
) -> bool:
    """Whether each further power of ten holds as much probability as the last, or steadily more."""
    ends = np.abs([_end(target, place, side) for place in places])
    distances = _FAR if np.isin(ends, (0, np.inf)).all() else _NEAR
    with suppress(ModelError):
        logs = np.array([_log_terms(target, places, side, x, carried) for x in distances])
        first, second = np.diff(logs, axis=0).sum(1) + power * np.diff(distances)
        doubt = _ROUNDING * np.abs(logs).sum()
        return bool(second - doubt > -_TOLERANCE and abs(second - first) < _TOLERANCE)
    return False


def _log_terms(
    target: Target, places: Places, side: int, distance: int, carried: Sequence[Site]
) -> Array:
    """The terms of the log density, for each unit of distance."""
    scales, u = target.scales, target.scales.free(target.point)
    is_bounded = scales.is_bounded[places].all()
    u[places] += side * (distance if is_bounded else np.exp(distance))
    values = scales.bound(u)
    x, rng = target.point.copy(), np.random.default_rng(0)
    x[places] = values[places]
    # The same random numbers at each distance hold these at one place within their own priors.
    for site in carried:
        x[site.own] = draw(site.law, site.frame.values(x), site.own.shape, rng)
    names = {site.name for site in carried}
    # The numeric densities hold their precision far out, but would integrate an improper one anew.
    logs = [
        numeric_log_densities(one.site, x) if one.is_proper else one.log_densities(x)
        for one in target.formulas
        if one.site.name not in names
    ]
    return np.hstack([*logs, scales.log_slopes(u)[places] if is_bounded else distance])
