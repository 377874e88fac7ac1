"""The prior behind the minimax estimator of a binomial proportion, under squared-error loss."""

from fractions import Fraction

import numpy as np
from scipy import special

from bayesdrill.solver.numeric.search import root
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.verified import Verified, agree_on_root

MOST_TRIALS = 100_000


def constant_risk_shape(trials: int) -> Verified:
    """The a for which the Bayes rule under Beta(a, a) has the same risk at every proportion.

    The second route sums the loss over the outcomes, and searches for the a that gives the same
    risk at two proportions.
    """
    if not 1 <= trials <= MOST_TRIALS or trials % 1:
        raise ModelError(f"trials must be a whole number from 1 to {MOST_TRIALS}.")
    outcomes = np.arange(trials + 1)
    ways = -special.betaln(outcomes + 1, trials - outcomes + 1) - np.log1p(trials)
    central, extreme = (
        np.exp(ways + outcomes * np.log(p) + (trials - outcomes) * np.log1p(-p)) for p in (0.5, 0.1)
    )

    def gap(a: float) -> float:
        estimates = (outcomes + a) / (trials + 2 * a)
        return float(central @ (estimates - 0.5) ** 2 - extreme @ (estimates - 0.1) ** 2)

    second = root(gap, 0, trials)
    return agree_on_root("the prior's shape", Fraction(int(trials), 4), second, "enumeration")
