"""A fit's summaries, criteria and problems, including those that only its model can reveal."""

import math
from dataclasses import replace

import numpy as np

from bayesdrill.chains.criteria import Criterion, dic, psis_loo, waic
from bayesdrill.chains.diagnostics import MOST_DIVERGENT, problems
from bayesdrill.chains.pareto import FEWEST_DRAWS
from bayesdrill.chains.summaries import DrawSummary, summarise_all
from bayesdrill.mcmc.gibbs import Gibbs
from bayesdrill.mcmc.missed_modes import missed_modes
from bayesdrill.mcmc.propriety import lacks_moment
from bayesdrill.mcmc.runner import Fit

# A tail that looks lighter than this lacks a moment only in theory, far beyond any draw.
_SUSPECT_TAIL_SHAPE = 0.15
_MOST_LOG_LIKELIHOODS = 5_000_000


def assess(fit: Fit) -> tuple[dict[str, DrawSummary], list[str]]:
    """Each quantity's summary, and every reason to distrust them."""
    target, summaries = fit.target, summarise_all(fit.draws)
    with np.errstate(all="ignore"):
        for place, name in enumerate(target.layout.labels[: target.layout.size]):
            one = summaries[name]
            if one.tail_shape > _SUSPECT_TAIL_SHAPE and lacks_moment(target, place, 2):
                shape = np.inf if lacks_moment(target, place, 1) else one.tail_shape
                summaries[name] = replace(one, tail_shape=shape, sd_error=np.inf)
        modes = dict(missed_modes(target, fit.positions, np.random.default_rng(0)))
        share = fit.divergences / fit.iterations
        prefers_gibbs = share > MOST_DIVERGENT and Gibbs(target).is_conjugate
    found = problems(summaries, 0 if prefers_gibbs else share, fit.sampler)
    if prefers_gibbs:
        found.insert(
            0,
            f"{share:.2%} of the iterations diverged, so part of the posterior may be missed. "
            "Every full conditional of this model is a standard distribution, so use "
            "--sampler gibbs --draws 20000, which is quick and cannot diverge.",
        )
    if modes:
        places = ", and near ".join(f"{name} = {value:.4g}" for name, value in modes.items())
        found.insert(0, f"The posterior has another mode near {places}, which no chain visited.")
    has_mixture_prior = any(site.law.components for site in target.unknowns)
    are_apart = modes or any((one.rhat or 0) > 1.1 for one in summaries.values())
    if are_apart and has_mixture_prior and fit.sampler != "gibbs":
        found.append("Use --sampler gibbs, which jumps between the components of a mixture prior.")
    elif modes:
        found.append(
            "These samplers cannot cross between such modes. Use `bayesdrill solve` if there are "
            "at most three unknowns, or give the prior a bound that selects one mode."
        )
    return summaries, found


def criteria_of(fit: Fit) -> dict[str, Criterion]:
    """The criteria that exist. All need the separate observations, and DIC needs a mean."""
    observed = [site for site in fit.target.layout.sites if site.is_observed]
    count = sum(len(site.frame.labels) for site in observed)
    if not count or any(site.weights is not None or site.event for site in observed):
        return {}
    # Thinned where all of them would not fit in memory.
    thin = math.ceil(count * fit.positions[..., 0].size / _MOST_LOG_LIKELIHOODS)
    logs = fit.log_likelihoods(fit.positions[:, ::thin])
    with np.errstate(all="ignore"):
        found = {"waic": waic(logs)}
        if not fit.target.discrete:
            found = {"dic": dic(logs, fit.log_likelihoods(fit.positions.mean((0, 1)))), **found}
        if logs[..., 0].size >= FEWEST_DRAWS and (np.ptp(logs, (0, 1)) > 0).all():
            found["loo"] = psis_loo(logs)
    return {name: one for name, one in found.items() if math.isfinite(one.value)}
