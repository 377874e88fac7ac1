"""Bayes' rule as a table, for a prior on finitely many values."""

from fractions import Fraction
from itertools import accumulate

import sympy

from bayesdrill.notation.events import Event
from bayesdrill.notation.latex import approximate_latex, name_latex, number_latex
from bayesdrill.notation.tree import Node
from bayesdrill.solver.problem import ModelError, Problem
from bayesdrill.solver.symbolic.densities import density_of, evaluate_formula, observations
from bayesdrill.solver.symbolic.expressions import numbers_of, rational, to_fraction, to_sympy


class DiscreteDerivation:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._unknown = sympy.Symbol(problem.unknown)
        self._prior = {point: rational(weight) for point, weight in problem.atoms()}
        self._likelihood = {point: self._likelihood_at(point) for point in self._prior}
        self._joint = {point: self._prior[point] * self._likelihood[point] for point in self._prior}
        self._total = sympy.Add(*self._joint.values())
        if self._total.is_zero:
            raise ModelError(f"The data are impossible under every value of {problem.unknown}.")

    def mean(self) -> sympy.Expr:
        return self.expectation(self._unknown)

    def var(self) -> sympy.Expr:
        return self.expectation((self._unknown - self.mean()) ** 2)

    def mode(self) -> sympy.Expr:
        best = max(self._joint.values())
        points = [point for point, weight in self._joint.items() if weight == best]
        if len(points) > 1:
            raise ModelError("Several values tie for the posterior mode.")
        return rational(points[0])

    def quantile(self, p: Fraction) -> sympy.Expr:
        below = zip(self._joint, accumulate(self._joint.values()), strict=True)
        return next(rational(point) for point, mass in below if mass >= rational(p) * self._total)

    def probability(self, event: Event) -> sympy.Expr:
        return _mass(self._joint, event) / self._total

    def expectation_of(self, node: Node) -> sympy.Expr:
        return self.expectation(to_sympy(node))

    def expectation(self, expression: sympy.Expr) -> sympy.Expr:
        total = sympy.S.Zero
        for point, weight in self._joint.items():
            if not weight.is_zero:
                value = expression.xreplace({self._unknown: rational(point)})
                if not value.evalf().is_real:
                    raise ModelError(f"{expression} has no real value at {float(point):g}.")
                total += weight * value
        return total / self._total

    def evidence(self) -> sympy.Expr:
        return self._total

    def bayes_factor(self, event: Event) -> sympy.Expr:
        prior, joint = _mass(self._prior, event), _mass(self._joint, event)
        rest = sympy.Add(*(weight for point, weight in self._joint.items() if point not in event))
        if prior.is_zero or (event.point is None and rest.is_zero):
            raise ModelError("One of the two hypotheses has no probability.")
        return joint / prior / (rest / (1 - prior) if event.point is None else self._total)

    def steps(self) -> str:
        symbol = name_latex(self._problem.unknown)
        rows = [
            [number_latex(point), number_latex(to_fraction(prior))]
            + [
                approximate_latex(to_fraction(value))
                for value in (self._likelihood[point], joint, joint / self._total)
            ]
            for (point, prior), joint in zip(self._prior.items(), self._joint.values(), strict=True)
        ]
        total = approximate_latex(to_fraction(self._total))
        return "\n".join(
            [
                f"For each value of ${symbol}$, multiply prior by likelihood. Dividing each "
                "product by their sum makes the posterior probabilities add up to 1.\n",
                f"| ${symbol}$ | Prior | Likelihood | Product | Posterior |",
                "|:-:|:-:|:-:|:-:|:-:|",
                *("| " + " | ".join(f"${cell}$" for cell in row) + " |" for row in rows),
                f"| Sum | $1$ | | ${total}$ | $1$ |",
            ]
        )

    def _likelihood_at(self, point: Fraction) -> sympy.Expr:
        known = numbers_of({**self._problem.values, self._problem.unknown: point})
        likelihood = sympy.S.One
        for item in self._problem.observed:
            density = density_of(item.law)
            for observation, count in observations(item):
                numbers = {**known, **observation}
                if not density.allows(numbers):
                    return sympy.S.Zero
                likelihood *= evaluate_formula(density.formula, numbers, count)
        return likelihood


def _mass(weights: dict[Fraction, sympy.Expr], event: Event) -> sympy.Expr:
    return sympy.Add(*(weight for point, weight in weights.items() if point in event))
