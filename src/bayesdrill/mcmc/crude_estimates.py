"""Moving the chains' starts to where the data are, before the warm-up.

A start from a vague prior can be so far away that a hierarchy takes thousands of iterations to
leave it. Nor will the joint mode do, because there the groups' effects are all equal. So the
estimates are made as one would by hand: first with the groups pooled, then for each group by
itself, and then for the prior that the groups share.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from bayesdrill.mcmc.layout import Site
from bayesdrill.mcmc.target import Target, uses_of
from bayesdrill.solver.numeric.functions import Array

_STEPS = 150
# A group's own estimate may be infinite, as after no successes, so it stops at this share of the
# slope that it started with.
_NEAR_ENOUGH = 0.05
# A change of slope times step of 4 means a step of two standard deviations.
_SCATTER = 4


def crude_estimates(target: Target, starts: Array, rng: Generator) -> Array:
    """A chain keeps its start if its estimate is not a possible point."""
    u, waiting = target.scales.free(starts), list(target.unknowns)
    fitted = [site for site in target.layout.sites if site.is_observed]
    while True:
        # The next level up: what the fitted statements use, and no waiting statement does.
        level = [x for x in waiting if not any(_uses(target, y, x) for y in waiting if y is not x)]
        if not level:
            break
        groups = [site for site in level if len(site.frame.places) > 1]
        pooled = [site for site in level if len(site.frame.places) == 1]
        if pooled:
            u = _climb(target, [*fitted, *pooled], pooled, u, rng, 0)
        if groups:
            u = _climb(target, fitted, groups, u, rng, _NEAR_ENOUGH)
        fitted, waiting = fitted + level, [x for x in waiting if not any(x is y for y in level)]
    is_possible = np.isfinite(target.free_log_density(u))
    return np.where(is_possible[:, None], target.scales.bound(u), starts)


def _uses(target: Target, user: Site, unknown: Site) -> bool:
    return bool(uses_of(unknown, (x for x in target.formulas if x.site is user)))


def _climb(
    target: Target,
    statements: Sequence[Site],
    moving: Sequence[Site],
    u: Array,
    rng: Generator,
    near_enough: float,
) -> Array:
    """Each entry steps uphill, by more if it has not yet passed the top, and by less if it has.

    Only the slope's sign is followed, so the units do not matter. Near the top the steps stop
    shrinking, which leaves the chains scattered about it.
    """
    formulas = [x for x in target.formulas if any(x.site is site for site in statements)]
    gradient = target.scales.freed(target.gradient_of(formulas, moving))
    places, u = np.concatenate([site.own for site in moving]), u.copy()
    slopes = np.nan_to_num(gradient(u)[:, places])
    steps, flat = rng.uniform(0.1, 0.3, slopes.shape), near_enough * np.abs(slopes)
    for _ in range(_STEPS):
        u[:, places] += np.sign(slopes) * np.where(np.abs(slopes) > flat, steps, 0)
        before, slopes = slopes, np.nan_to_num(gradient(u)[:, places])
        is_too_long = np.abs(slopes - before) * steps > _SCATTER
        has_passed = slopes * before < 0
        steps *= np.where(has_passed, np.where(is_too_long, 0.5, 1), 1.25)
    return u
