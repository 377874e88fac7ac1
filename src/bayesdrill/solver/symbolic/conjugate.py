"""A posterior whose kernel belongs to a named family."""

import math
from fractions import Fraction
from functools import cache

import sympy

from bayesdrill.notation.events import Event
from bayesdrill.notation.latex import approximate_latex, equals_latex, name_latex
from bayesdrill.notation.statements import Law
from bayesdrill.notation.tree import Node
from bayesdrill.solver.problem import ModelError, Problem
from bayesdrill.solver.symbolic.closed_forms import CLOSED_FORMS, ClosedForm, Normal
from bayesdrill.solver.symbolic.densities import (
    SCATTER,
    X,
    density_of,
    evaluate_formula,
    observations,
)
from bayesdrill.solver.symbolic.expressions import (
    Numbers,
    numbers_of,
    rational,
    to_fraction,
    to_sympy,
)
from bayesdrill.solver.symbolic.kernels import Kernel, NotAKernelError, split, summands


class ConjugateDerivation:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._unknown = sympy.Symbol(problem.unknown)
        self._numbers = numbers_of(problem.values)
        self._constants: list[tuple[sympy.Expr, Numbers, int]] = []
        try:
            self._prior = self._prior_kernel()
            self._likelihood = self._likelihood_kernel()
            self._kernel = self._likelihood * self._prior
            form = self._recognise()
        except NotAKernelError:
            raise ModelError(
                f"The posterior of {problem.unknown} is not a beta, gamma, normal or discrete "
                "distribution, and the solver derives only those."
            ) from None
        self.family = form.from_kernel(self._kernel)
        self._prior_family = form.from_kernel(self._prior)

    def mean(self) -> sympy.Expr:
        return self.family.mean()

    def var(self) -> sympy.Expr:
        return self.family.var()

    def mode(self) -> sympy.Expr:
        return self.family.mode()

    def quantile(self, p: Fraction) -> sympy.Expr | float:
        return self.family.quantile(p)

    def probability(self, event: Event) -> float:
        return _inside_and_outside(self.family, event)[0]

    def expectation_of(self, node: Node) -> sympy.Expr:
        return self.expectation(to_sympy(node))

    def expectation(self, expression: sympy.Expr) -> sympy.Expr:
        total = sympy.S.Zero
        try:
            for term in summands(expression, self._unknown):
                constant, kernel = split(term, self._unknown)
                if not kernel.terms.keys() <= self.family.terms | {"power"}:
                    raise NotAKernelError
                total += constant * self.family.moment(kernel)
        except NotAKernelError:
            raise ModelError(f"The solver has no formula for the mean of {expression}.") from None
        return total

    def evidence(self) -> sympy.Expr:
        constants = (evaluate_formula(*constant) for constant in self._constants)
        return sympy.Mul(*constants) * self.family.integral()

    def bayes_factor(self, event: Event) -> sympy.Expr | float:
        if event.point is None:
            inside, outside = _inside_and_outside(self.family, event)
            prior_inside, prior_outside = _inside_and_outside(self._prior_family, event)
            if not (outside and prior_inside and prior_outside):
                raise ModelError("One of the two hypotheses has no probability.")
            return inside / outside / (prior_inside / prior_outside)
        # The Savage-Dickey ratio: posterior density over prior density, at the point.
        t, (lower, upper) = rational(event.point), self.family.support
        if not lower <= t <= upper:
            raise ModelError("The hypothesis lies outside the prior's support.")
        data = self._likelihood
        height = t ** data["power"] * (1 - t) ** data["complement"]
        height *= sympy.exp(data["linear"] * t + data["quadratic"] * t**2)
        return height * self._prior_family.integral() / self.family.integral()

    def plot_range(self) -> tuple[float, float]:
        """Nearly all of the posterior, and most of the prior."""
        ends = [self.family.quantile(Fraction(k, 2000)) for k in (1, 1999)]
        ends += [self._prior_family.quantile(Fraction(k, 100)) for k in (1, 99)]
        return min(map(float, ends)), max(map(float, ends))

    def steps(self) -> str:
        """Up to the words that introduce the posterior's name."""
        symbol = name_latex(self._problem.unknown)
        kernels = {"likelihood": self._likelihood, "prior": self._prior, "posterior": self._kernel}
        rows = r" \\ ".join(
            rf"\text{{{name}}} &\propto {self.family.kernel_latex(kernel, symbol)}"
            for name, kernel in kernels.items()
        )
        return (
            "By Bayes' theorem the posterior is proportional to likelihood times prior. "
            f"Factors free of ${symbol}$ only rescale it, so drop them:\n\n"
            f"$$\\begin{{aligned}} {rows} \\end{{aligned}}$$\n\n{self._recognition(symbol)}"
        )

    def _recognition(self, symbol: str) -> str:
        if self.family.name == "Beta":
            return rf"This is a beta kernel, ${symbol}^{{a-1}} (1 - {symbol})^{{b-1}}$, so"
        if self.family.name == "Gamma":
            return (
                rf"This is a gamma kernel, ${symbol}^{{a-1}} e^{{-b {symbol}}}$ with shape $a$ "
                "and rate $b$, so"
            )
        if not self._likelihood["quadratic"]:
            return "The data add nothing, so"
        prior, data = Normal.from_kernel(self._prior), Normal.from_kernel(self._likelihood)
        p0, m0, p1, m1 = (
            f"({approximate_latex(value)})" if value < 0 else approximate_latex(value)
            for value in map(
                to_fraction, (prior.precision, prior.centre, data.precision, data.centre)
            )
        )
        total = to_fraction(prior.precision + data.precision)
        return (
            "The last line comes from completing the square. The precisions (reciprocal variances) "
            f"add, ${p0} + {p1} {equals_latex(total, 3)}$, and they weight the two centres:\n\n"
            rf"$$\frac{{{p0} \times {m0} + {p1} \times {m1}}}{{{approximate_latex(total)}}} "
            f"{equals_latex(to_fraction(self.family.mean()))}.$$\n\n"
            rf"The sd is $1/\sqrt{{{approximate_latex(total)}}}$, so"
        )

    def _prior_kernel(self) -> Kernel:
        constant, kernel = _split_prior(self._problem.prior, self._unknown)
        self._constants.append((constant, self._numbers, 1))
        return kernel.at(self._numbers)

    def _likelihood_kernel(self) -> Kernel:
        likelihood = Kernel()
        for item in self._problem.observed:
            constant, kernel = _split_observed(item.law, self._unknown)
            for observation, count in observations(item):
                numbers = {**self._numbers, **observation}
                if not density_of(item.law).allows(numbers):
                    raise ModelError(f"The data are impossible: {item.name} is out of its range.")
                self._constants.append((constant, numbers, count))
                likelihood *= kernel.at(numbers) ** count
        return likelihood

    def _recognise(self) -> type[ClosedForm]:
        prior = density_of(self._problem.prior)
        support = (prior.lower.xreplace(self._numbers), prior.upper.xreplace(self._numbers))
        for form in CLOSED_FORMS:
            if support == form.support and self._kernel.terms.keys() <= form.terms:
                return form
        raise NotAKernelError


# These two work on symbols, so a model is derived once however many variants use it.
@cache
def _split_prior(law: Law, unknown: sympy.Symbol) -> tuple[sympy.Expr, Kernel]:
    return split(density_of(law).formula.xreplace({X: unknown, SCATTER: sympy.S.Zero}), unknown)


@cache
def _split_observed(law: Law, unknown: sympy.Symbol) -> tuple[sympy.Expr, Kernel]:
    density = density_of(law)
    if density.lower.has(unknown) or density.upper.has(unknown):
        raise NotAKernelError
    return split(density.formula, unknown)


def _inside_and_outside(family: ClosedForm, event: Event) -> tuple[float, float]:
    below_low, above_low = family.tails(-math.inf if event.lower is None else float(event.lower))
    below_high, above_high = family.tails(math.inf if event.upper is None else float(event.upper))
    # Subtract in whichever tail is smaller, where floats are finest.
    inside = below_high - below_low if below_high < above_low else above_low - above_high
    return inside, below_low + above_high
