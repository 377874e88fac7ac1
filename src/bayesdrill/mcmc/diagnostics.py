"""Summaries of chains, and a plain verdict on whether they can be trusted."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np

from bayesdrill.mcmc.data_table import DataError
from bayesdrill.solver.numeric.functions import Array

MOST_RHAT = 1.01
LEAST_ESS = 400
LEAST_DRAWS = 10
MOST_DIVERGENT = 0.001

# Chains that stand still in different places have no finite R-hat, and JSON needs one.
_RHAT_IF_STUCK = 1e6


@dataclass(frozen=True)
class Summary:
    """The last four are None for a quantity that never varies."""

    mean: float
    sd: float
    lower: float
    upper: float
    rhat: float | None
    ess_bulk: float | None
    ess_tail: float | None
    mcse_mean: float | None

    def record(self) -> dict[str, float | None]:
        names = {"lower": "q2.5", "upper": "q97.5"}
        return {names.get(name, name): value for name, value in asdict(self).items()}


def summarise(chains: Array) -> Summary:
    """With rank-normalised split R-hat, and bulk and tail ESS. There is a row for each chain."""
    # Late, because it takes over a second to import.
    from arviz_stats.base import array_stats

    if chains.shape[1] < LEAST_DRAWS:
        raise DataError(f"Diagnostics need at least {LEAST_DRAWS} draws in each chain.")
    lower, upper = np.quantile(chains, [0.025, 0.975])
    # Dividing by a power of two loses nothing, and keeps the squares of huge draws finite.
    size = 2.0 ** (math.frexp(np.abs(chains).max())[1] - 1)
    chains = chains / size
    mean, sd = float(chains.mean()) * size, float(chains.std(ddof=1)) * size
    plain_ones = mean, sd, float(lower), float(upper)
    if not np.ptp(chains):
        return Summary(*plain_ones, None, None, None, None)
    several = chains if len(chains) > 1 else chains[0, : chains.size // 2 * 2].reshape(2, -1)
    # Standardised, since arviz-stats takes very small numbers for a constant.
    unit = (chains - chains.mean()) / chains.std()
    with np.errstate(all="ignore"):
        rhat = float(array_stats.rhat(several))
        bulk, tail = array_stats.ess(unit), array_stats.ess(unit, method="tail", prob=(0.05, 0.95))
        mcse = array_stats.mcse(unit) * chains.std() * size
    others = (float(x) if math.isfinite(x) else None for x in (bulk, tail, mcse))
    return Summary(*plain_ones, rhat if rhat < _RHAT_IF_STUCK else _RHAT_IF_STUCK, *others)


def problems(
    summaries: Mapping[str, Summary], divergent_share: float = 0, sampler: str | None = None
) -> list[str]:
    """Each sign that the run has not converged, with its likely remedy."""
    found = []
    slow = " NUTS usually mixes far faster." if sampler in ("metropolis", "gibbs") else ""
    if all(one.rhat is None for one in summaries.values()):
        found.append("Nothing ever moved. Use a smaller step, or check the model.")
    if apart := {name: x.rhat for name, x in summaries.items() if (x.rhat or 0) > MOST_RHAT}:
        worst = max(x or 0 for x in apart.values())
        remedy = (
            "Run longer, with more warm-up and more draws."
            if worst < 1.1
            else "If a longer warm-up does not help, look for several modes, an improper "
            "posterior, or parameters that the data cannot tell apart."
        )
        found.append(
            f"The chains disagree: R-hat is above {MOST_RHAT} for {_listed(apart)} "
            f"(up to {worst:.3f}). {remedy}{slow}"
        )
    sizes = {
        k: min(x.ess_bulk or 0, x.ess_tail or math.inf) for k, x in summaries.items() if x.rhat
    }
    if few := {name: size for name, size in sizes.items() if size < LEAST_ESS}:
        found.append(
            f"The effective sample size is below {LEAST_ESS} for {_listed(few)} (down to "
            f"{min(few.values()):.0f}). Take more draws, or centre the predictors. Thinning the "
            f"same run adds nothing.{'' if apart else slow}"
        )
    if divergent_share > MOST_DIVERGENT:
        found.append(
            f"{divergent_share:.1%} of the iterations diverged, so part of the posterior "
            "may be missed. Raise --acceptance to 0.99, or write group effects in non-centred "
            "form, as mu + tau*z with z ~ Normal(0, sd=1)."
        )
    return found


def _listed(names: Mapping[str, object]) -> str:
    return ", ".join(list(names)[:4]) + f" and {len(names) - 4} more" * (len(names) > 4)
