"""The most powerful test for a sample, reduced to a test on one statistic."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from sympy import Expr, S

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.tree import Apply, Name, Node, combine, substitute
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.numeric import power_bound
from bayesdrill.solver.numeric.functions import value_of
from bayesdrill.solver.numeric.power_bound import Exceedance
from bayesdrill.solver.problem import Problem, TooHardError
from bayesdrill.solver.samples.sums import SumLaw, law_of_sum
from bayesdrill.solver.symbolic.expressions import power, tidied
from bayesdrill.solver.symbolic.likelihood_ratio import Stretch
from bayesdrill.solver.symbolic.neyman_pearson import BestTest, Region, most_powerful
from bayesdrill.solver.symbolic.sample_ratio import Fold, by_tallies, classes_of, folded
from bayesdrill.solver.symbolic.writing import to_node
from bayesdrill.solver.testing.hypotheses import Hypotheses
from bayesdrill.solver.testing.routes import TOO_RARE, HypothesisRoutes, Laws, hold_close
from bayesdrill.solver.verifier import CheckPoint

_TOTAL = "S"
_BESIDE_A_TIE = 1e-10
_NO_STATISTIC = (
    "The likelihood ratio of this sample depends on a sum whose distribution the solver does not "
    "know. It can find the power for one observation."
)


@dataclass(frozen=True)
class BySum:
    """A test on the sum of `term`, which is `shift + scale*S` under either hypothesis."""

    term: Node
    sums: tuple[SumLaw, SumLaw]
    routes: HypothesisRoutes
    """The routes for S."""
    test: BestTest
    fold: Fold | None


@dataclass(frozen=True)
class ByTallies:
    classes: list[Region]
    test: BestTest


@dataclass(frozen=True)
class SampleTest:
    each: Region
    """The values that are possible under both hypotheses."""
    shared: Region
    """The samples that hold only such values."""
    level: Expr
    """The level that is left, given such a sample."""
    inner: BySum | ByTallies | None
    """The test given such a sample. There is none if its ratio is constant, or if all reject."""
    is_certain: bool
    exceedance: Callable[[CheckPoint], Exceedance]
    """What the second route finds, given such a sample."""

    @property
    def inner_power(self) -> Expr:
        return S.One if self.is_certain else self.inner.test.power if self.inner else self.level

    @property
    def power(self) -> Expr:
        chance = self.shared.alternative
        return tidied(1 - chance + chance * self.inner_power)


def sample_test(stated: Hypotheses, routes: HypothesisRoutes) -> SampleTest:
    ratio = routes.ratio
    level, size = (ratio.context.read(x) for x in (stated.level, stated.size))
    each = Region.of(ratio, [stretch.ends for stretch in ratio.common])
    # Rounding must not suggest that a hypothesis can be ruled out.
    each = replace(each, null=each.null if ratio.only_null else S.One)
    each = replace(each, alternative=each.alternative if ratio.only_alternative else S.One)
    routes.check_region(each, lambda point: routes.numeric(point).shared_probabilities)
    shared = Region([], power(each.null, size), power(each.alternative, size))
    if ratio.only_null and ratio.context.decide(level - shared.null) >= 0:
        return SampleTest(each, shared, S.One, None, True, lambda _: power_bound.no_evidence)
    level = tidied(level / shared.null)
    fold, inner = folded(ratio), None
    stretch = fold.stretch if fold else ratio.common[0]
    if (fold or len(ratio.common) == 1) and stretch.linear_form[0]:
        inner = _by_sum(stated, routes, stretch, fold, level)
    if inner:
        on_sum = inner.routes
        return SampleTest(each, shared, level, inner, False, lambda x: on_sum.numeric(x).exceedance)
    classes = classes_of(ratio)
    if not classes:
        raise TooHardError(_NO_STATISTIC)
    routes.check_classes(classes)
    if len(classes) == 1:
        return SampleTest(each, shared, level, None, False, lambda _: power_bound.no_evidence)
    tallies = ByTallies(classes, by_tallies(classes, size, level))
    return SampleTest(each, shared, level, tallies, False, _counted(stated, routes, tallies, level))


def sample_exceedance(
    stated: Hypotheses, routes: HypothesisRoutes, test: SampleTest, point: CheckPoint
) -> Exceedance:
    """What the second route finds for the whole sample."""
    size = int(evaluate(point(stated.size)))
    null, alternative = (x**size for x in routes.numeric(point).shared_probabilities)
    return power_bound.within_support(test.exceedance(point), null, alternative)


def _by_sum(
    stated: Hypotheses, routes: HypothesisRoutes, stretch: Stretch, fold: Fold | None, level: Expr
) -> BySum | None:
    name, statistic = stated.name, stretch.linear_form[1]
    if routes.ratio.is_discrete and statistic != stretch.t:
        return None
    laws = _folded_laws(name, fold) if fold else _on_common_support(routes, stretch)
    try:
        term = _node(statistic)
        models = (
            BoundModel(x, x, {}, {}, space=stated.space)
            for law in laws
            for x in [Problem({name: law})]
        )
        null, alternative = (law_of_sum(model, name, term, stated.size) for model in models)
    except TooHardError:
        return None
    if (null.scale, null.shift) != (alternative.scale, alternative.shift):
        return None
    if fold:
        distance = Apply("abs", (combine("-", Name(name), _node(fold.centre)),))
        term = substitute(term, {name: distance})
    total = _TOTAL if _TOTAL not in routes.verifier.domains else "the total"
    on_sum = HypothesisRoutes(routes.verifier, total, (null.law, alternative.law))
    found = BySum(term, (null, alternative), on_sum, most_powerful(on_sum.ratio, level), fold)
    on_sum.check_test(found.test, level)
    for point in routes.verifier.check_points("the power"):
        if fold:
            _check_fold(routes, fold, laws, point)
        _check_sufficiency(stated, routes, found, point)
    return found


def _on_common_support(routes: HypothesisRoutes, stretch: Stretch) -> Laws:
    """The laws of an observation, given that it is possible under both hypotheses."""

    def cut(law: DistributionSpec, beyond: bool) -> DistributionSpec:
        low, high = (None if end.is_infinite else _node(end) for end in stretch.ends)
        return replace(law, lower=low, upper=high) if beyond else law

    (null, alternative), ratio = routes.laws, routes.ratio
    return cut(null, bool(ratio.only_null)), cut(alternative, bool(ratio.only_alternative))


def _folded_laws(name: str, fold: Fold) -> Laws:
    ends = zip(("lo", "hi"), fold.stretch.ends, strict=True)
    bounds = [(side, _node(end)) for side, end in ends if not end.is_infinite]
    null, alternative = (
        DistributionSpec("Density", (("f", substitute(_node(f), {name: Name(POINT)})), *bounds))
        for f in fold.densities
    )
    return null, alternative


def _check_sufficiency(
    stated: Hypotheses, routes: HypothesisRoutes, found: BySum, point: CheckPoint
) -> None:
    """Checks on seeded samples that the sum has the same likelihood ratio as the sample."""
    one, size = routes.numeric(point), int(evaluate(point(stated.size)))
    values, tallies = one.samples(size)
    totals = tallies @ value_of(point(found.term), {stated.name: values})
    scale, shift = (value_of(point(x), {}) for x in (found.sums[0].scale, found.sums[0].shift))
    sums, on_sum = (totals - shift) / scale, found.routes.numeric(point)
    if on_sum.is_discrete and not all(x.is_exact for x in found.sums):
        kept = [min(on_sum.probabilities([(x, x)])) > TOO_RARE for x in sums]
        sums, tallies = sums[kept], tallies[kept]
    if not len(sums):
        raise TooHardError(
            "The hypotheses are so far apart that the power for this sample cannot be checked. "
            "Try closer hypotheses or a smaller sample."
        )
    null, alternative = one.shared_probabilities
    hold_close(
        "the statistic that the likelihood ratio depends on",
        on_sum.log_ratio(sums),
        tallies @ one.log_ratio(values) - size * np.log(alternative / null),
    )


def _check_fold(routes: HypothesisRoutes, fold: Fold, laws: Laws, point: CheckPoint) -> None:
    whole, centre = routes.numeric(point), float(point.of(fold.centre))
    half = power_bound.NumericHypotheses(*(law.map(point) for law in laws))
    for distance in np.abs(whole.shared_values[5::40] - centre):
        within = np.array(whole.probabilities([(centre - distance, centre + distance)]))
        hold_close(
            "the distance from the centre",
            np.array(half.probabilities([(0, distance)])),
            within / whole.shared_probabilities,
        )


def _counted(
    stated: Hypotheses, routes: HypothesisRoutes, tallies: ByTallies, level: Expr
) -> Callable[[CheckPoint], Exceedance]:
    """The second route's count of the tallies, once it has confirmed the working's numbers."""

    @cache
    def counted(point: CheckPoint) -> Exceedance:
        masses = np.array([routes.measured(point, x.ranges) for x in tallies.classes])
        null, alternative = (masses / routes.numeric(point).shared_probabilities).T
        return power_bound.of_tallies(null, alternative, int(evaluate(point(stated.size))))

    test = tallies.test
    assert test.ties
    above, below = (float(test.ties.ranges[0][0]) * (1 + x * _BESIDE_A_TIE) for x in (1, -1))
    routes.check_region(test.critical, lambda point: counted(point)(above))
    routes.check_region(
        test.ties, lambda point: tuple(np.subtract(counted(point)(below), counted(point)(above)))
    )
    routes.check_size(test, level)
    return counted


def _node(expression: Expr) -> Node:
    return to_node(expression, {x.name for x in expression.free_symbols})
