"""Likelihood times prior, with all the unknowns but one summed or integrated out."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from bayesdrill.notation.events import Event
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.statements import Sample
from bayesdrill.notation.tree import Apply, Name, Node, names_in, number, substitute, subtrees
from bayesdrill.solver.numeric.crossings import roots_between
from bayesdrill.solver.numeric.factors import (
    Factor,
    choices_of,
    numbers_in,
    observed_factor,
    roots_of,
    unknown_factor,
)
from bayesdrill.solver.numeric.functions import (
    Array,
    Signed,
    Values,
    Weight,
    linear_root,
    signed_sum,
    value_of,
)
from bayesdrill.solver.numeric.inner_integrals import (
    Peaks,
    Rows,
    integrate_rows,
    sum_rows,
    sum_with_tails,
)
from bayesdrill.solver.numeric.log_densities import kinks_of, log_formula
from bayesdrill.solver.numeric.replicates import ReplicateGrid, is_replicate
from bayesdrill.solver.problem import Problem, TooHardError

MOST_DEPTH = 3
_WORK_PER_CALL = 400_000
_POINTS_PER_INTEGRAL = 80
_MOST_CENTRES = 200


class Joint:
    def __init__(self, problem: Problem, target: str) -> None:
        self._problem, self.target = problem, target
        self._inner = [name for name in problem.unknowns if name != target]
        self.depth = 1 + sum(not _is_short(problem.unknowns[name]) for name in self._inner)
        if self.depth > MOST_DEPTH or len(self._inner) > 16:
            raise TooHardError(
                f"This needs a sum over {len(problem.unknowns)} unknowns at once, which is more "
                "than the check can do. Full conditionals, as in conditional(mu), still work."
            )
        continuous = sum(not law.is_discrete for law in problem.unknowns.values())
        if continuous >= MOST_DEPTH and problem.has_covariates:
            raise TooHardError(
                "With a list of covariates, the check can integrate over only two continuous "
                "unknowns."
            )
        self._data = [observed_factor(item, bool(self._inner)) for item in problem.observed]
        self._peaks: dict[object, Peaks] = {}

    def choices(self, name: str) -> list[tuple[Factor, DistributionSpec]]:
        """The unknown's prior, one plain component at a time."""

        def factor(log_weight: Callable[[Values], Array], law: DistributionSpec) -> Factor:
            return Factor(
                lambda values: log_weight(values) + log_formula(law, values[name], values),
                unknown_factor(name, law).margins,
            )

        prior = self._problem.unknowns[name]
        if not prior.components:
            return [(unknown_factor(name, prior), prior)]
        return [(factor(*choice), choice[1]) for choice in choices_of(prior)]

    def marginal(self, own: Factor, x: Array, weight: Weight | None = None) -> Signed:
        """The marginal density at each value of the target, under one component of its prior."""
        if not self._inner and x.size <= _WORK_PER_CALL:
            return self._sum_out((), {self.target: x}, [own, *self._data], weight)
        if weight is None and self._replicate_grid:
            return np.ones(()), self._replicate_grid.log_density(own, x)
        load = _POINTS_PER_INTEGRAL ** (self.depth - 1) * (len(self._inner) + 1)
        chunks = np.array_split(x, max(1, len(x) * load // _WORK_PER_CALL))
        factors = [own, *self._data]
        results = [self._sum_out(self._inner, {self.target: xs}, factors, weight) for xs in chunks]
        signs, logs = zip(*(np.broadcast_arrays(*result) for result in results), strict=True)
        return np.concatenate(signs), np.concatenate(logs)

    def support(self, own: Factor) -> tuple[float, float, list[float]] | None:
        """The range that the prior and the data leave for the target, and the breaks within it."""
        factors = [own, *self._data]
        margins = [x for one in factors for x in one.margins if names_in(x) <= {self.target}]
        roots = sorted({x for margin in margins for x in roots_of(margin, self.target)})
        cuts = [-np.inf, *roots, np.inf]

        def allowed(x: float) -> bool:
            return all(
                value_of(one, {self.target: np.asarray(x)}) >= -1e-12 * abs(x) for one in margins
            )

        spans = [(a, b) for a, b in pairwise(cuts) if allowed(_between(a, b))]
        spans += [(x, x) for x in roots if allowed(x)]
        return (min(spans)[0], max(b for _, b in spans), roots) if spans else None

    def corners(self) -> list[float]:
        """The points at which the target's density may jump or bend."""
        return [x for kink in self._kinks for x in roots_of(kink, self.target)]

    def landmarks(self) -> list[float]:
        """The points near which the target's density may have a peak too narrow for a scan."""
        problem = self._problem
        plain = all(
            not law.components
            and law.family not in ("Density", "Mass", "StudentT", "Cauchy")
            and all(isinstance(node, Name) or not names_in(node) for node in law.nodes())
            for _, law in problem.laws
        )
        if plain and not self._inner:
            return []
        centres = [
            Apply("-", (value, centre))
            for item in problem.observed
            for law in item.law.leaves()
            if (centre := dict(law.arguments).get("location") or dict(law.arguments).get("mean"))
            for value in list(dict.fromkeys(item.data.nodes()))[:_MOST_CENTRES]
        ]
        nodes = [node for _, law in problem.laws for node in law.nodes()]
        nodes += [node for item in problem.observed for node in item.data.nodes()]
        return numbers_in(nodes) + [x for gap in centres for x in roots_of(gap, self.target)]

    @cached_property
    def _inner_choices(self) -> dict[str, list[tuple[Factor, DistributionSpec]]]:
        return {name: self.choices(name) for name in self._inner}

    @cached_property
    def _replicate_grid(self) -> ReplicateGrid | None:
        if not is_replicate(self._problem, self.target):
            return None
        priors = [self.choices(name)[0][0] for name in self._inner]
        return ReplicateGrid(self._problem, self.target, [*priors, *self._data])

    @cached_property
    def _kinks(self) -> list[Node]:
        stated: list[tuple[Node, DistributionSpec]] = [
            (Name(n), x) for n, x in self._problem.unknowns.items()
        ]
        for item in self._problem.observed:
            values = item.data.values if isinstance(item.data, Sample) else item.data.nodes()[1:2]
            bends = kinks_of(item.law) or item.law.components
            stated += [(value, item.law) for value in set(values) if bends]
        kinks = []
        for value, law in stated:
            found = kinks_of(law)
            for one in law.leaves() if law.components else ():
                found += unknown_factor(POINT, one).margins
            kinks += [substitute(kink, {POINT: value}) for kink in found]
        return list(dict.fromkeys(kinks))

    def _sum_out(
        self, names: Sequence[str], values: Values, factors: list[Factor], weight: Weight | None
    ) -> Signed:
        shapes = {array.shape for array in values.values()}
        shape = np.broadcast_shapes(*shapes) if len(shapes) > 1 else shapes.pop()
        if not names:
            total = sum((factor.log_value(values) for factor in factors), np.zeros(shape))
            # A pole that a point hits exactly carries no mass.
            density = np.ones(()), np.where(total < np.inf, total, -np.inf)
            return weight.times(density, values) if weight else density
        flat = {name: np.broadcast_to(array, shape).ravel() for name, array in values.items()}
        parts = [
            part
            for factor, law in self._inner_choices[names[0]]
            for part in self._parts(names, flat, [*factors, factor], law, weight)
        ]
        signs, logs = parts[0]
        if len(parts) > 1:
            signs, logs = (np.array(column) for column in zip(*parts, strict=True))
            signs, logs = signed_sum(signs, logs, axis=0)
        return signs.reshape(shape), logs.reshape(shape)

    def _parts(
        self,
        names: Sequence[str],
        values: Values,
        factors: list[Factor],
        law: DistributionSpec,
        weight: Weight | None,
    ) -> list[Signed]:
        name, count = names[0], len(values[self.target])

        def integrand(rows: Rows, x: Array, weighted: bool) -> Signed:
            inner = {**{k: array[rows, None] for k, array in values.items()}, name: x}
            return self._sum_out(names[1:], inner, factors, weight if weighted else None)

        if law.atoms or law.family == "Bernoulli":
            atoms = [value_of(x, values) for x, _ in law.atoms] or [np.zeros(()), np.ones(())]
            points = np.stack([np.broadcast_to(x, count) for x in atoms], -1)
            return [signed_sum(*integrand(np.arange(count), points, True))]
        low, high = np.full(count, -np.inf), np.full(count, np.inf)
        curved = []
        for margin in (margin for factor in factors for margin in factor.margins):
            crossing = linear_root(margin, name, values)
            # A limit that is a lower end in some rows and an upper end in others is only a cut.
            if crossing and not np.min(crossing[1]) <= 0 <= np.max(crossing[1]):
                root, slope = crossing
                low = np.where(slope > 0, np.maximum(low, root), low)
                high = np.where(slope < 0, np.minimum(high, root), high)
            else:
                curved.append(margin)
        if law.counts:
            if name in names_in(*self._problem.events) and self.depth < MOST_DEPTH:
                return sum_with_tails(integrand, low, high)
            return [sum_rows(integrand, low, high, 8192 if self.depth < MOST_DEPTH else 200)]
        kinks = [*self._kinks, *(weight.kinks if weight else ()), *curved]
        if weight and not isinstance(weight.source, Event):
            kinks += _cone_points(weight.source)
        # The roots of a - b are those of b - a, and each search costs a bisection.
        kinks = list({_sides(kink): kink for kink in kinks}.values())
        roots = (root for kink in kinks for root in roots_between(kink, name, values, low, high))
        # A row with no root is cut all the same, so that the same ends are finite in every row.
        spare = np.where(np.isfinite(low), low, np.where(np.isfinite(high), high, 0))
        inside = (np.where(np.isnan(x), spare, x).clip(low, high) for x in roots)
        cuts = np.sort([low, *inside, high], axis=0)
        # Only the outermost of the inner integrals is small enough to remember.
        key = *(factor.log_value for factor in factors), values[self.target].tobytes()
        peaks = self._peaks.setdefault(key, {}) if name == self._inner[0] else None
        return [integrate_rows(integrand, start, stop, peaks) for start, stop in pairwise(cuts)]


def _sides(node: Node) -> frozenset[Node]:
    is_difference = isinstance(node, Apply) and node.function == "-"
    return frozenset(node.arguments if isinstance(node, Apply) and is_difference else [node])


def _cone_points(node: Node) -> list[Node]:
    """What is squared under a root. As |y| does, sqrt(x^2 + y^2) bends sharply where it is zero."""
    roots = (x for x in subtrees(node) if isinstance(x, Apply) and x.function == "sqrt")
    calls = (x for root in roots for x in subtrees(root) if isinstance(x, Apply))
    return [x.arguments[0] for x in calls if (x.function, x.arguments[1:]) == ("^", (number(2),))]


def _is_short(law: DistributionSpec) -> bool:
    return all(one.atoms or one.family == "Bernoulli" for one in law.leaves())


def _between(low: float, high: float) -> float:
    if np.isfinite(low) and np.isfinite(high):
        return (low + high) / 2
    if np.isfinite(low) or np.isfinite(high):
        return low + 1 + abs(low) if np.isfinite(low) else high - 1 - abs(high)
    return 1.0
