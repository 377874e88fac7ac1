"""Sums over the values of a discrete prior."""

import math
from functools import cached_property
from itertools import accumulate
from typing import Final

from bayesdrill.notation.events import Event
from bayesdrill.notation.tree import Node
from bayesdrill.solver.numeric.functions import compile_node
from bayesdrill.solver.numeric.log_densities import log_likelihood
from bayesdrill.solver.numeric.search import rising_root
from bayesdrill.solver.problem import ACTION, Problem


class Enumeration:
    method: Final = "enumeration"

    def __init__(self, problem: Problem) -> None:
        self._unknown = problem.unknown
        likelihood = log_likelihood(problem)
        self._prior = {point: float(weight) for point, weight in problem.atoms()}
        logs = {
            point: math.log(weight) + likelihood(float(point)) if weight else -math.inf
            for point, weight in self._prior.items()
        }
        peak = max(logs.values())
        self.log_evidence = peak + math.log(sum(math.exp(x - peak) for x in logs.values()))
        self._posterior = {point: math.exp(x - self.log_evidence) for point, x in logs.items()}
        self._possible = [(float(point), p) for point, p in self._posterior.items() if p]
        self.spans_zero = min(self._prior) < 0 < max(self._prior)

    @cached_property
    def mean(self) -> float:
        return math.fsum(point * p for point, p in self._possible)

    @cached_property
    def var(self) -> float:
        # Over pairs, so that a nearly certain posterior loses nothing to rounding in the mean.
        pairs = (p * q * (x - y) ** 2 for x, p in self._possible for y, q in self._possible)
        return math.fsum(pairs) / 2

    def mode(self) -> float:
        return max(self._possible, key=lambda pair: pair[1])[0]

    def quantile(self, level: float) -> float:
        reached = zip(self._possible, accumulate(p for _, p in self._possible), strict=True)
        return next(point for (point, _), mass in reached if mass >= level - 1e-13)

    def probability(self, event: Event) -> float:
        return math.fsum(p for point, p in self._posterior.items() if point in event)

    def expectation(self, node: Node) -> tuple[float, float]:
        """The mean of an expression, and of its absolute value."""
        function = compile_node(node, [self._unknown])
        terms = [p * function((point,)) for point, p in self._possible]
        return math.fsum(terms), math.fsum(map(abs, terms))

    def bayes_factor(self, event: Event) -> float:
        """A ratio of average likelihoods, each over its own hypothesis's prior."""

        def average(inside: bool) -> float:
            points = [point for point in self._prior if (point in event) == inside]
            return sum(map(self._posterior.__getitem__, points)) / sum(
                map(self._prior.__getitem__, points)
            )

        return average(True) / (average(False) if event.point is None else 1)

    def estimate(self, loss: Node) -> float:
        function = compile_node(loss, [self._unknown, ACTION])
        spread = math.sqrt(self.var) or 1.0

        def expected(action: float) -> float:
            return math.fsum(p * function((point, action)) for point, p in self._possible)

        step = 1e-5 * spread
        smooth = rising_root(lambda d: expected(d + step) - expected(d - step), self.mean, spread)
        # A loss with a corner has its minimum on one of the values, which a slope only nears.
        corners = [x for x, _ in self._possible if abs(x - smooth) <= 2 * step]
        return min([*corners, smooth], key=expected)

    def table(self) -> list[tuple[float, float, float]]:
        return [(float(x), self._prior[x], p) for x, p in self._posterior.items()]
