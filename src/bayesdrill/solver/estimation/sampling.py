"""The part of a model that holds its parameters, ready for both routes."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from sympy import Symbol

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.families import REAL
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.statements import SampleSummary
from bayesdrill.notation.tree import Apply, Constant, Node, names_in, number
from bayesdrill.solver.estimation.data import has_sufficient_mean
from bayesdrill.solver.estimation.valid_ranges import (
    family_conditions,
    mass_at,
    normalised,
    valid_conditions,
    whole_names,
)
from bayesdrill.solver.information import IndependentSample
from bayesdrill.solver.parameters import ParameterSpace
from bayesdrill.solver.problem import ModelError, Problem
from bayesdrill.solver.supports import Values
from bayesdrill.solver.symbol_values import sample_parameters
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.terms import Term, expand, terms_of
from bayesdrill.solver.verifier import Verifier

_TRIALS = 2


@dataclass(frozen=True)
class SamplingModel:
    """Distributions with parameters. The other free symbols of `stated` are taken as known."""

    stated: Problem
    space: ParameterSpace
    parameters: Sequence[str]

    @cached_property
    def known(self) -> list[str]:
        return [name for name in self.stated.free if name not in self.parameters]

    @cached_property
    def whole(self) -> frozenset[str]:
        return frozenset[str]().union(*(whole_names(law) for _, law in self.stated.laws))

    @cached_property
    def verifier(self) -> Verifier:
        """Its check points suit the distributions, and any data that are symbols."""
        return Verifier(self._to_validate, self._trial_space, self.stated.free)

    @cached_property
    def problem(self) -> Problem:
        """The problem with every density's constant written in."""
        points, domains = self._trial_points, self.verifier.domains
        positive = [name for name in self.parameters if domains[name] is not REAL]
        context = self._context(positive, points[0])
        return self.changing_laws(lambda law: normalised(law, context, points))

    @cached_property
    def conditions(self) -> list[Node]:
        """The parameters' range: what the model states, within what makes it valid."""
        laws = dict.fromkeys(law for _, law in self._laws(self.problem))
        valid = [x for law in laws for x in valid_conditions(law, self._trial_points[0])]
        stated = [x for x in self.space.conditions if not self._is_set(x)]
        return [x for x in dict.fromkeys([*stated, *valid]) if names_in(x) & {*self.parameters}]

    @cached_property
    def listed(self) -> dict[str, list[Node]]:
        return {name: values for name in self.parameters if (values := self.space.listed(name))}

    @cached_property
    def context(self) -> Context:
        return self.context_at({})

    @property
    def symbols(self) -> list[Symbol]:
        return [self.context.symbols[name] for name in self.parameters]

    @property
    def observations(self) -> list[float]:
        point = self.verifier.reference_point
        return [float(evaluate(x, point)) for item in self.stated.data for x in item.data.nodes()]

    def valid_points(self) -> Iterator[Values]:
        return sample_parameters(self._to_validate, self.verifier.domains, self._trial_space)

    def context_at(self, values: Values) -> Context:
        """A context in which the parameters are variables, with signs decided at these values."""
        point = {**self._trial_points[0], **values}
        return self._context(list(filter(self._is_never_negative, self.parameters)), point)

    def range_terms(self) -> list[Term]:
        """The parameters' range, as the limits of one term for each of its parts."""
        return expand([terms_of(self.context.read(x), self.context) for x in self.conditions])

    def changing_laws(self, change: Callable[[DistributionSpec], DistributionSpec]) -> Problem:
        return Problem(
            {name: change(law) for name, law in self.stated.unknowns.items()},
            tuple(replace(x, law=change(x.law)) for x in self.stated.observed),
        )

    def _context(self, positive: Collection[str], point: Values) -> Context:
        flat = {
            name: DistributionSpec("Flat", lower=number(0) if name in positive else None)
            for name in self.parameters
        }
        context = Context(Problem({**flat, **self.stated.unknowns}), self.verifier.domains, point)
        context.counts |= {context.symbols[x] for x in self.parameters if x in self.whole}
        return context

    def _is_never_negative(self, name: str) -> bool:
        low, _ = ParameterSpace((*self.conditions, *self.space.conditions)).span(name)
        return low is not None and low >= 0

    def _is_set(self, condition: Node) -> bool:
        return any(ParameterSpace((condition,)).listed(x) for x in names_in(condition))

    @staticmethod
    def _laws(problem: Problem) -> list[tuple[str, DistributionSpec]]:
        return [*problem.unknowns.items(), *((x.name, x.law) for x in problem.data)]

    @cached_property
    def _to_validate(self) -> Problem:
        """The problem without its numeric data, which few values of a parameter may suit."""
        kept = [x for x in self.stated.observed if x.is_event or names_in(*x.data.nodes())]
        kept = [x for x in kept if not isinstance(x.data, SampleSummary) or has_sufficient_mean(x)]
        drawn = {
            x.name + " " * index: IndependentSample.of(x.name, x.law, x.size).law
            for index, x in enumerate(x for x in self.stated.data if x not in kept)
        }
        return Problem({**self.stated.unknowns, **drawn}, tuple(kept))

    @cached_property
    def _trial_points(self) -> list[Values]:
        """Values at which every written density has a finite total."""
        written = {x for _, law in self.stated.laws for x in law.leaves() if x.has_formula}
        written = {x for x in written if x.names and x.names <= {*self.stated.free}}
        if not written:
            return [self.verifier.reference_point]
        # The later points hold smaller values, which a series may need if it is to converge.
        points = (
            x for k, x in enumerate(islice(self.valid_points(), 40)) if not _TRIALS <= k <= 20
        )
        finite = (x for x in points if all(math.isfinite(mass_at(law, x)) for law in written))
        if found := list(islice(finite, _TRIALS)):
            return found
        names = " and ".join(self.parameters)
        raise ModelError(f"The solver finds no valid density here. State the range of {names}.")

    @cached_property
    def _trial_space(self) -> ParameterSpace:
        """The stated ranges, with those ends that a trial value would seldom pass by chance."""
        ends = [
            condition
            for _, law in self._laws(self.stated)
            for condition in family_conditions(law)
            if isinstance(condition, Apply) and len(names_in(condition) & {*self.parameters}) == 1
            if condition.function[0] == ">"
            if isinstance(condition.arguments[0], Constant) or _is_above_one(condition.arguments[1])
            if names_in(condition) <= {*self.parameters}
        ]
        return replace(self.space, conditions=(*self.space.conditions, *ends))


def _is_above_one(node: Node) -> bool:
    return not names_in(node) and evaluate(node) > 1
