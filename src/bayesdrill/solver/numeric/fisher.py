"""Fisher information, as the mean squared score, with the score found by differences."""

import numpy as np

from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.solver.numeric.factors import log_density, spread_of
from bayesdrill.solver.numeric.functions import Array, Signed


def information(
    below: DistributionSpec, law: DistributionSpec, above: DistributionSpec, step: float
) -> float:
    """The information in `law`. `below` and `above` have its parameter moved by the step."""

    def squared_score(x: Array) -> Signed:
        score = (log_density(above, x, {}) - log_density(below, x, {})) / (2 * step)
        logs = log_density(law, x, {}) + 2 * np.log(np.abs(score))
        return np.ones(()), np.where(np.isnan(logs), -np.inf, logs)

    spread = spread_of(law, lambda x: log_density(law, x, {}))
    return float(spread.integral(squared_score).value) if spread else 0.0
