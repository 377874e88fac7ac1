"""Likelihood times prior, and the ratios of its integrals that answer a query."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import sympy
from sympy import Expr

from bayesdrill.notation.events import Comparison, Event
from bayesdrill.notation.families import Domain
from bayesdrill.solver.problem import (
    ImpossibleError,
    InfiniteError,
    ModelError,
    Problem,
    TooHardError,
)
from bayesdrill.solver.supports import Values
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.densities import likelihood_term, prior_terms, unscaled_terms
from bayesdrill.solver.symbolic.elimination import integrate
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, tidied
from bayesdrill.solver.symbolic.ranges import between_jumps, move_inside
from bayesdrill.solver.symbolic.terms import (
    CORNERS,
    Limit,
    Term,
    cases_of,
    expand,
    multiply,
    ratio,
    term,
    terms_of,
)

IMPROPER = (
    "The posterior is improper: likelihood times prior has an infinite integral. "
    "It needs a proper prior, or more data."
)


class Derivation:
    def __init__(
        self, problem: Problem, domains: Mapping[str, Domain], reference_point: Values
    ) -> None:
        self.problem = problem
        self.context = context = Context(problem, domains, reference_point)
        self.unknowns = list(context.variables)
        priors = {
            name: prior_terms(law, context.symbols[name], context)
            for name, law in problem.unknowns.items()
        }
        self.improper = [name for name, (_, proper) in priors.items() if not proper]
        self.prior = expand([terms for terms, _ in priors.values()])
        self.likelihood = multiply(
            [likelihood_term(item, context) for item in problem.data if not item.law.partner]
        )
        """The likelihood of the observed values, without the observed events."""
        sections = [
            unscaled_terms(item.law, context.read(item.data.nodes()[0]), context)
            for item in problem.data
            if item.law.partner
        ]
        events = [terms_of(context.read(x), context) for x in problem.events]
        self.events = expand([*events, *sections])
        """The cases in which the observed events hold, and those of an observed joint density."""
        self.joint = expand([self.prior, [self.likelihood], self.events])
        for t, law in zip(self.unknowns, problem.unknowns.values(), strict=True):
            self.joint = [x for one in self.joint for x in between_jumps(one, t, law.is_discrete)]
        for t in self.unknowns if self.joint else ():
            move_inside(self.joint[0].limits, t, context)
        self._given = len(context.conditions)
        self._expectations: dict[Expr, Expr] = {}

    @cached_property
    def mass(self) -> list[Term]:
        self.require_formula()
        try:
            terms = integrate(self.joint, self.unknowns, self.context)
        except InfiniteError:
            if not self.improper:
                raise TooHardError(
                    "The posterior piles up at an end of its range, too sharply to be integrated."
                ) from None
            raise ModelError(IMPROPER) from None
        sign = self.context.decide
        terms = [x for x in terms if all(sign(one.margin) >= one.strict for one in x.limits)]
        if not terms:
            raise ImpossibleError(
                "The data are impossible under every value that the prior allows."
            )
        if not self.improper:
            self._given = len(self.context.conditions)
        return terms

    @property
    def conditions(self) -> list[Expr]:
        """The assumed conditions that do not already follow from the model being valid."""
        return self.context.conditions[self._given :]

    def require_formula(self) -> None:
        """Raises NoClosedFormError if it is known beforehand that no formula is worth seeking."""

    def normalised(self, terms: Sequence[Term]) -> Expr:
        """A sum of terms that have no variable left, divided by the total mass."""
        return tidied(ratio(terms, self.mass, self.context))

    def expectation(self, expression: Expr) -> Expr:
        if expression not in self._expectations:
            self._expectations[expression] = self._expectation(expression)
        return self._expectations[expression]

    def _expectation(self, expression: Expr, exactly: bool = False) -> Expr:
        try:
            return self._expectation_of(terms_of(expression, self.context), exactly)
        except NoClosedFormError:
            if not expression.has(*CORNERS):
                raise
        # A short sum needs no cases: it can hold each |...| as it is.
        return self._expectation_of([term([(expression, 1)])], exactly)

    def probability(self, event: Event, exactly: bool = False) -> Expr:
        limits = expand([self._limits(one) for one in event.comparisons])
        return self._expectation_of(limits, exactly)

    def variance(self, expression: Expr) -> Expr:
        mean = self.expectation(expression)
        if not mean.has(sympy.Float):
            second = self.expectation(expression**2)
            if not second.has(sympy.Float):
                return tidied(second - mean**2)
        # About the mean, since floats would lose a narrow spread in E(x^2) - E(x)^2.
        gap = self._centred(expression)
        return self.expectation(gap**2) - self.expectation(gap) ** 2

    def covariance(self, one: Expr, other: Expr) -> Expr:
        if (self.expectation(one) * self.expectation(other)).has(sympy.Float):
            one, other = self._centred(one), self._centred(other)
        means = self.expectation(one) * self.expectation(other)
        return tidied(self.expectation(one * other) - means)

    def _centred(self, expression: Expr) -> Expr:
        mean = self.expectation(expression)
        in_range = mean.is_number and 1e-300 < abs(mean) < 1e300
        return expression - (sympy.Rational(str(mean.evalf(12))) if in_range else mean)

    def _expectation_of(self, weights: Sequence[Term], exactly: bool) -> Expr:
        # First, so that an improper posterior is not reported as an infinite mean.
        _ = self.mass
        return self.normalised(
            integrate(expand([self.joint, weights]), self.unknowns, self.context, exactly)
        )

    def _limits(self, comparison: Comparison) -> list[Term]:
        return [
            term((), [*limits, *wanted])
            for gap, limits in cases_of(self.context.read(comparison.gap), self.context)
            for wanted in {
                "<": [[Limit(-gap, True)]],
                "<=": [[Limit(-gap)]],
                "=": [[Limit(gap), Limit(-gap)]],
                ">=": [[Limit(gap)]],
                ">": [[Limit(gap, True)]],
                "!=": [[Limit(-gap, True)], [Limit(gap, True)]],
            }[comparison.sign]
        ]
