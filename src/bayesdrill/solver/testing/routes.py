"""The two routes to the most powerful test for one variable, and their comparison."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from sympy import Expr

from bayesdrill.checks import Method
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.numeric.power_bound import NumericHypotheses
from bayesdrill.solver.problem import ModelError, Problem
from bayesdrill.solver.symbolic.expressions import rational
from bayesdrill.solver.symbolic.likelihood_ratio import Ends, LikelihoodRatio
from bayesdrill.solver.symbolic.neyman_pearson import BestTest, Region
from bayesdrill.solver.verified import DisagreementError
from bayesdrill.solver.verifier import CheckPoint, Verifier

Laws = tuple[DistributionSpec, DistributionSpec]

_LOG_TOLERANCE = 1e-7
# A probability in the working need not have its figures right below this.
_SMALL = 1e-3


class HypothesisRoutes:
    """The derived likelihood ratio of two laws, and the same laws for the second route."""

    def __init__(self, verifier: Verifier, name: str, laws: Laws) -> None:
        self.verifier, self.name, self.laws = verifier, name, laws
        null, alternative = (verifier.routes(Problem({name: law})) for law in laws)
        if null.derivation.improper or alternative.derivation.improper:
            raise ModelError(f"The density of {name} has an infinite integral under a hypothesis.")
        self.method: Method = null.method
        self.ratio = LikelihoodRatio(null.symbolic, alternative.symbolic)
        self._numeric: dict[CheckPoint, NumericHypotheses] = {}

    def numeric(self, point: CheckPoint) -> NumericHypotheses:
        if point not in self._numeric:
            self._numeric[point] = NumericHypotheses(*(law.map(point) for law in self.laws))
        return self._numeric[point]

    def measured(self, point: CheckPoint, ranges: Sequence[Ends]) -> tuple[float, float]:
        """The second route's probabilities of these ranges."""
        return self.numeric(point).probabilities([float(point.of(x)) for x in e] for e in ranges)

    def check_test(self, test: BestTest, level: Expr) -> None:
        """Checks the region's probabilities, and that the test's size is what the working says."""
        for region in filter(None, (test.critical, test.ties)):
            self.check_region(region, lambda point, x=region: self.measured(point, x.ranges))  # type: ignore[misc]
        self.check_size(test, level)

    def check_region(
        self, region: Region, second: Callable[[CheckPoint], tuple[float, float]]
    ) -> None:
        for side, derived in enumerate((region.null, region.alternative)):
            self.verifier.verify(
                "the probability of a region",
                derived,
                lambda point, side=side: (second(point)[side], _SMALL),  # type: ignore[misc]
                self.method,
            )

    def check_size(self, test: BestTest, level: Expr) -> None:
        for point in self.verifier.check_points("the size of the test"):
            size, allowed, chance = (float(point.of(x)) for x in (test.size, level, test.chance))
            is_short = size < allowed * (1 - 1e-6) and not test.is_certain
            if is_short or size > allowed * (1 + 1e-6) or not -1e-9 <= chance <= 1 + 1e-9:
                raise DisagreementError(f"The derived test has the size {size:.10g}, not the level.")

    def check_ratio(self) -> None:
        """Checks the ratio's formula on each stretch, at values that the second route chooses."""
        for point in self.verifier.check_points("the likelihood ratio"):
            for values, logs in self._derived_logs(point):
                hold_close("the likelihood ratio", logs, self.numeric(point).log_ratio(values))

    def _derived_logs(self, point: CheckPoint) -> Iterator[tuple[Array, Array]]:
        likely, ratio = self.numeric(point).shared_values, self.ratio
        symbols = {ratio.context.symbols[name]: rational(x) for name, x in point.values.items()}
        for stretch in ratio.common:
            low, high = (float(point.of(end)) for end in stretch.ends)
            inside = (low < likely) & (likely < high)
            inside |= ratio.is_discrete & ((likely == low) | (likely == high))
            numeric = replace(stretch, ratio=stretch.ratio.at(symbols))
            yield likely[inside], ratio.log_heights(numeric, likely[inside])


def hold_close(what: str, derived: Array, second: Array) -> None:
    """Raises DisagreementError unless two lists of logs agree."""
    if not np.allclose(derived, second, rtol=_LOG_TOLERANCE, atol=_LOG_TOLERANCE):
        raise DisagreementError(f"The two routes disagree on {what}.")
