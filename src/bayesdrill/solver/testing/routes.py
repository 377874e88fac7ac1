"""The two routes to the most powerful test for one variable, and their comparison."""

from collections.abc import Callable, Sequence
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
from bayesdrill.solver.verified import TOLERANCE, DisagreementError
from bayesdrill.solver.verifier import CheckPoint, Verifier

Laws = tuple[DistributionSpec, DistributionSpec]

TOO_RARE = 1e-12
"""A table that is found in decimals may be rough at probabilities below this."""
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
                raise DisagreementError(
                    f"The derived test has the size {size:.10g}, not the level."
                )

    def check_ratio(self) -> None:
        """Checks the ratio's formula on each stretch, at values that the second route chooses."""
        for point in self.verifier.check_points("the likelihood ratio"):
            symbols = {self.ratio.context.symbols[k]: rational(x) for k, x in point.values.items()}
            for stretch in self.ratio.common:
                values = self._likely(point, stretch.ends)
                logs = self.ratio.log_heights(
                    replace(stretch, ratio=stretch.ratio.at(symbols)), values
                )
                hold_close("the likelihood ratio", logs, self.numeric(point).log_ratio(values))

    def check_classes(self, classes: Sequence[Region]) -> None:
        """Checks that the ratio is constant on each class, and that no likely value is left out."""
        for point in self.verifier.check_points("the likelihood ratio"):
            numeric, covered = self.numeric(point), np.zeros(2)
            for one in classes:
                null, alternative = self.measured(point, one.ranges)
                values = np.concatenate([self._likely(point, ends) for ends in one.ranges])
                constant = np.log(np.full_like(values, alternative) / null)
                if min(null, alternative) > TOO_RARE:
                    hold_close("where the ratio is constant", constant, numeric.log_ratio(values))
                covered += null, alternative
            hold_close("the common support", covered, np.array(numeric.shared_probabilities))

    def _likely(self, point: CheckPoint, ends: Ends) -> Array:
        """The second route's likely values in a range."""
        values, (low, high) = self.numeric(point).shared_values, (float(point.of(x)) for x in ends)
        at_an_end = self.ratio.is_discrete & ((values == low) | (values == high))
        return np.extract(at_an_end | ((low < values) & (values < high)), values)


def hold_close(what: str, derived: Array, second: Array) -> None:
    """Raises DisagreementError unless two lists of logs, or of probabilities, agree."""
    if not np.allclose(derived, second, rtol=TOLERANCE, atol=TOLERANCE):
        raise DisagreementError(f"The two routes disagree on {what}.")
