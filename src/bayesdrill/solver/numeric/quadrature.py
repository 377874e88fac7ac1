"""A continuous posterior's summaries, by integrating likelihood times prior."""

import math
from functools import cached_property
from typing import Final

from bayesdrill.notation.events import Event
from bayesdrill.notation.tree import Node
from bayesdrill.solver.numeric.functions import compile_node
from bayesdrill.solver.numeric.integration import Integrator
from bayesdrill.solver.numeric.log_densities import log_likelihood, log_prior, prior_support
from bayesdrill.solver.numeric.search import rising_root
from bayesdrill.solver.problem import ACTION, Problem


class Quadrature:
    method: Final = "quadrature"

    def __init__(self, problem: Problem) -> None:
        self._unknown = problem.unknown
        self._log_prior, self._log_likelihood = log_prior(problem), log_likelihood(problem)
        self._support = prior_support(problem)
        self.spans_zero = self._support[0] < 0 < self._support[1]

    @cached_property
    def log_evidence(self) -> float:
        return self._joint.log_peak + math.log(self._joint.total)

    @cached_property
    def mean(self) -> float:
        return self._joint.integral(lambda x: x) / self._joint.total

    @cached_property
    def var(self) -> float:
        mean = self.mean
        return self._joint.integral(lambda x: (x - mean) ** 2) / self._joint.total

    def mode(self) -> float:
        stretch, scan = self._joint.stretch, sorted({*self._joint.scan, self._joint.centre})

        def height(u: float) -> float:
            return self._log_joint(stretch.point(u)[0])

        best = max(range(len(scan)), key=lambda index: height(scan[index]))
        for end, bound in zip((scan[0], scan[-1]), self._support, strict=True):
            if height(end) >= height(scan[best]) - 1e-12:
                return bound
        # The slope's step is a small share of the posterior's width on the stretched scale.
        step = 1e-4 * min(1, math.sqrt(self.var) / math.exp(stretch.point(scan[best])[1]))
        peak = rising_root(lambda u: height(u - step) - height(u + step), scan[best], 1000 * step)
        return stretch.point(peak)[0]

    def quantile(self, level: float) -> float:
        return self._joint.quantile(level)

    def probability(self, event: Event) -> float:
        return _inside(self._joint, event) / self._joint.total

    def expectation(self, node: Node) -> tuple[float, float]:
        """The mean of an expression, and of its absolute value."""
        function, joint = compile_node(node, [self._unknown]), self._joint
        mean = joint.integral(lambda x: function((x,)))
        return mean / joint.total, joint.integral(lambda x: abs(function((x,)))) / joint.total

    def bayes_factor(self, event: Event) -> float:
        """A ratio of average likelihoods, each over its own hypothesis's prior."""
        if event.point is not None:
            return math.exp(self._log_likelihood(float(event.point)) - self.log_evidence)
        prior = Integrator(self._log_prior, *self._support)
        inside = _inside(self._joint, event) / _inside(prior, event)
        return inside / (_outside(self._joint, event) / _outside(prior, event))

    def estimate(self, loss: Node) -> float:
        function = compile_node(loss, [self._unknown, ACTION])
        spread = math.sqrt(self.var)
        step = 2e-5 * spread

        def slope(action: float) -> float:
            below, above = action - step, action + step
            return self._joint.integral(
                lambda x: function((x, above)) - function((x, below)), kinks=(below, above)
            )

        return rising_root(slope, self.mean, spread)

    def densities(self, x: float) -> tuple[float, float]:
        """The prior and posterior densities."""
        return math.exp(self._log_prior(x)), math.exp(self._log_joint(x) - self.log_evidence)

    @cached_property
    def _joint(self) -> Integrator:
        return Integrator(self._log_joint, *self._support)

    def _log_joint(self, x: float) -> float:
        return self._log_prior(x) + self._log_likelihood(x)


def _ends(event: Event) -> tuple[float, float]:
    low = -math.inf if event.lower is None else float(event.lower)
    return low, math.inf if event.upper is None else float(event.upper)


def _inside(integrator: Integrator, event: Event) -> float:
    return integrator.integral(None, *_ends(event))


def _outside(integrator: Integrator, event: Event) -> float:
    low, high = _ends(event)
    return integrator.integral(high=low) + integrator.integral(low=high)
