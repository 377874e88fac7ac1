"""A plain verdict on whether a run's figures can be trusted."""

import math
from collections.abc import Iterable, Iterator, Mapping

from bayesdrill.chains.summaries import DrawSummary
from bayesdrill.errors import listed

MOST_RHAT = 1.01
LEAST_ESS = 400
MOST_DIVERGENT = 0.0005
MOST_SD_ERROR = 0.15
# A settled chain almost never starts this much farther out than all its later draws.
_MOST_START_DISTANCE = 1.5
_LARGEST_FACTOR = 20


def problems(
    summaries: Mapping[str, DrawSummary], divergent_share: float = 0, sampler: str | None = None
) -> list[str]:
    """Each reason to distrust a figure, with its likely remedy."""
    found = list(_mixing_problems(summaries, sampler))
    if divergent_share > MOST_DIVERGENT:
        option = "--acceptance" if sampler else "adapt_delta (Stan) or target_accept (PyMC)"
        found.append(
            f"{divergent_share:.2%} of the iterations diverged, so part of the posterior may be "
            f"missed. Raise {option} to 0.99, or write any group effects in non-centred form, as "
            "mu + tau*z with z ~ Normal(0, sd=1)."
        )
    return found + list(tail_problems(summaries))


def tail_problems(summaries: Mapping[str, DrawSummary]) -> Iterator[str]:
    """The problems that can remain when the chains have converged."""
    if heavy := [name for name, one in summaries.items() if not one.has_mean]:
        yield (
            f"No mean or sd is given for {_listed(heavy)}. The draws have so heavy a tail that the "
            "posterior mean may not exist, and a longer run would not settle on one. Report the "
            "interval instead."
        )
    if rough := [name for name, one in summaries.items() if one.has_mean and _is_sd_rough(one)]:
        yield (
            f"The sd of {_listed(rough)} rests on a few extreme draws, and the true sd may be far "
            "larger, or even infinite. The mean is then less precise than it seems. Report the "
            "interval instead."
        )


def _is_sd_rough(one: DrawSummary) -> bool:
    """With few effective draws every figure is rough, and that is reported by itself."""
    is_long_enough = (one.ess_bulk or 0) >= LEAST_ESS
    return math.isinf(one.sd_error) or (one.sd_error > MOST_SD_ERROR and is_long_enough)


def _mixing_problems(summaries: Mapping[str, DrawSummary], sampler: str | None) -> Iterator[str]:
    slow = (
        " NUTS usually mixes far faster: try --sampler nuts."
        if sampler in ("metropolis", "gibbs")
        else ""
    )
    if all(one.rhat is None for one in summaries.values()):
        yield "Nothing ever moved. Use a smaller step, or check the model."
    if apart := {name: x.rhat for name, x in summaries.items() if x.rhat and x.rhat > MOST_RHAT}:
        worst = max(apart.values())
        remedy = (
            "Run longer, with more warm-up and more draws."
            if worst < 1.1
            else "If a longer warm-up does not help, look for several modes, an improper "
            "posterior, or parameters that the data cannot tell apart."
        )
        yield (
            f"The chains disagree: R-hat is above {MOST_RHAT} for {_listed(apart)} "
            f"(up to {worst:.3f}). {remedy}{slow}"
        )
    if early := [k for k, x in summaries.items() if x.start_distance > _MOST_START_DISTANCE]:
        yield (
            f"A chain was still in burn-in: its first draw of {_listed(early)} lies far outside "
            "all the later draws. Use a longer warm-up."
        )
    sizes = {
        k: min(x.ess_bulk, x.ess_tail) for k, x in summaries.items() if x.ess_bulk and x.ess_tail
    }
    if few := {name: size for name, size in sizes.items() if size < LEAST_ESS}:
        least = min(few.values())
        # With room to spare, since a small ESS is itself poorly estimated.
        factor = math.ceil(3 * LEAST_ESS / least)
        how_many = f"about {factor}" if factor <= _LARGEST_FACTOR else f"at least {_LARGEST_FACTOR}"
        yield (
            f"The effective sample size is below {LEAST_ESS} for {_listed(few)} (down to "
            f"{least:.0f}). Take more draws, {how_many} times as many, or centre any "
            f"predictors. Thinning the same run adds nothing.{'' if apart else slow}"
        )


def _listed(names: Iterable[str]) -> str:
    return listed(list(names), 4)
