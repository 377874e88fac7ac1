"""The questions that a posterior answers. Each is put to both routes, which must agree."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import sympy

from bayesdrill.checks import Check, Method
from bayesdrill.errors import unknown_name
from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.notation.events import Event, parse_event
from bayesdrill.notation.latex import approximate_latex, family_latex, law_latex, name_latex
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tree import NAMED_CONSTANTS, Constant, Node, names_in, substitute
from bayesdrill.solver.numeric.enumeration import Enumeration
from bayesdrill.solver.numeric.quadrature import Quadrature
from bayesdrill.solver.problem import ACTION, ModelError, Problem
from bayesdrill.solver.symbolic.conjugate import ConjugateDerivation
from bayesdrill.solver.symbolic.discrete import DiscreteDerivation
from bayesdrill.solver.symbolic.losses import bayes_estimate
from bayesdrill.solver.verified import Verified, agree


@dataclass(frozen=True)
class NamedDistribution:
    """A distribution to print. It has a check if the solver derived it."""

    latex: str
    check: Check | None = None


class Posterior:
    """Made by `Model.posterior`. Text arguments are in the model notation; their keyword
    arguments give values to further names, as in `probability("theta > c", c=0.5)`.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._derived: DiscreteDerivation | ConjugateDerivation
        self._second: Enumeration | Quadrature
        if problem.prior.atoms:
            self._derived, self._second = DiscreteDerivation(problem), Enumeration(problem)
        else:
            self._derived, self._second = ConjugateDerivation(problem), Quadrature(problem)

    @property
    def unknown(self) -> str:
        return self._problem.unknown

    @property
    def prior(self) -> NamedDistribution:
        """The prior as the model states it, so that a stem cannot drift from the key."""
        return NamedDistribution(law_latex(self._problem.prior, self._problem.values))

    def sampling(self, name: str) -> NamedDistribution:
        """The distribution of an observed name, as the model states it."""
        laws = {item.name: item.law for item in self._problem.observed}
        if name not in laws:
            raise ModelError(unknown_name("observed name", name, laws))
        return NamedDistribution(law_latex(laws[name], self._problem.values))

    @cached_property
    def distribution(self) -> NamedDistribution:
        """The posterior by name. Its mean, variance and one more probability are checked."""
        family = self._conjugate().family
        self.var()
        self.probability(f"{self.unknown} < centre_", centre_=self.mean())
        named = self.like(*(as_fraction(float(value)) for value in family.parameters.values()))
        return NamedDistribution(named.latex, Check("quadrature"))

    def like(self, *parameters: Numeric) -> NamedDistribution:
        """The posterior's family with other parameters: a wrong option that looks right."""
        family = self._conjugate().family
        shown = [approximate_latex(as_fraction(value)) for value in parameters]
        arguments = dict(zip(family.parameters, shown, strict=True))
        return NamedDistribution(family_latex(family.name, arguments))

    @cached_property
    def steps(self) -> str:
        """The derivation in Markdown, with this problem's numbers."""
        if isinstance(self._derived, DiscreteDerivation):
            for point, _ in self._problem.atoms():
                self._probability(Event(point, point))
            return self._derived.steps()
        given = rf"{name_latex(self.unknown)} \mid \text{{data}}"
        return f"{self._derived.steps()}\n\n$${given} \\sim {self.distribution.latex}.$$"

    def parameter(self, name: str) -> Verified:
        """`a` or `b` of a beta posterior, or `shape` or `rate` of a gamma one."""
        family = self._conjugate().family
        second = _match_moments(family.name, self._second.mean, self._second.var)
        if name not in second:
            raise ModelError(unknown_name(f"{family.name} parameter", name, second))
        return self._agree(f"the parameter {name}", family.parameters[name], second[name])

    def mean(self) -> Verified:
        return self._agree_location("the mean", self._derived.mean(), self._second.mean)

    def var(self) -> Verified:
        return self._agree("the variance", self._derived.var(), self._second.var)

    def sd(self) -> Verified:
        return self._agree("the sd", sympy.sqrt(self._derived.var()), math.sqrt(self._second.var))

    def precision(self) -> Verified:
        if not self.var().value:
            raise ModelError("The posterior is certain, so its precision is infinite.")
        return self._agree("the precision", 1 / self._derived.var(), 1 / self._second.var)

    def mode(self) -> Verified:
        return self._agree_location("the mode", self._derived.mode(), self._second.mode())

    def median(self) -> Verified:
        return self.quantile(Fraction(1, 2))

    def quantile(self, p: Numeric) -> Verified:
        """If discrete, the least value at which the distribution function reaches p."""
        level = _level(p)
        derived, second = self._derived.quantile(level), self._second.quantile(float(level))
        return self._agree_location(f"the {float(level)} quantile", derived, second)

    def interval(self, p: Numeric) -> tuple[Verified, Verified]:
        """The equal-tailed credible interval."""
        tail = (1 - _level(p)) / 2
        return self.quantile(tail), self.quantile(1 - tail)

    def at_score(self, z: Numeric) -> Verified:
        """The mean plus z standard deviations: a normal draw, from the standard normal draw z."""
        score = as_fraction(z)
        derived = self._derived.mean() + sympy.Rational(score) * sympy.sqrt(self._derived.var())
        second = self._second.mean + float(score) * math.sqrt(self._second.var)
        return self._agree_location("a draw", derived, second)

    def probability(self, event: str, **values: Numeric) -> Verified:
        return self._probability(parse_event(event, self.unknown, self._values(values)))

    def expectation(self, expression: str, **values: Numeric) -> Verified:
        node = self._read(expression, values, {self.unknown})
        derived = self._derived.expectation_of(node)
        second, size = self._second.expectation(node)
        return agree(f"E({expression})", derived, second, self._second.method, size)

    def evidence(self) -> Verified:
        """The marginal probability, or density, of the data, with every constant."""
        if self._problem.summarised:
            raise ModelError("The evidence depends on each observation, which a Summary hides.")
        derived = self._derived.evidence()
        if abs(self._second.log_evidence) > 700:
            raise ModelError("The evidence is beyond the range of floating-point numbers.")
        return self._agree("the evidence", derived, math.exp(self._second.log_evidence))

    def bayes_factor(self, hypothesis: str, **values: Numeric) -> Verified:
        """For an interval, against its complement. For a point, against the whole prior."""
        event = parse_event(hypothesis, self.unknown, self._values(values))
        derived, second = self._derived.bayes_factor(event), self._second.bayes_factor(event)
        return self._agree(f"the Bayes factor for {hypothesis}", derived, second)

    def estimate(self, loss: str, **values: Numeric) -> Verified:
        """The action `d` with the least posterior expected loss."""
        node = self._read(loss, values, {self.unknown, ACTION})
        derived = bayes_estimate(node, self.unknown, self._derived)
        what = f"the estimate under {loss}"
        return self._agree_location(what, derived, self._second.estimate(node), "minimisation")

    def curves(self, count: int) -> list[tuple[float, float, float]]:
        """Points (value, prior, posterior) to plot: all of a discrete prior's, or `count`."""
        if isinstance(self._second, Enumeration):
            return self._second.table()
        low, high = self._conjugate().plot_range()
        points = [low + (high - low) * (index + 0.5) / count for index in range(count)]
        return [(point, *self._second.densities(point)) for point in points]

    @property
    def is_discrete(self) -> bool:
        return bool(self._problem.prior.atoms)

    @property
    def has_data(self) -> bool:
        return bool(self._problem.observed)

    def _conjugate(self) -> ConjugateDerivation:
        if isinstance(self._derived, DiscreteDerivation):
            raise ModelError("A discrete posterior has no named family. Ask for probabilities.")
        return self._derived

    def _probability(self, event: Event) -> Verified:
        derived, second = self._derived.probability(event), self._second.probability(event)
        return self._agree("a probability", derived, second)

    def _values(self, extra: dict[str, Numeric]) -> dict[str, Fraction]:
        return {**self._problem.values, **{name: as_fraction(x) for name, x in extra.items()}}

    def _read(self, text: str, extra: dict[str, Numeric], variables: set[str]) -> Node:
        meanings = {name: Constant(value) for name, value in self._values(extra).items()}
        known = {
            n: node for n, node in {**NAMED_CONSTANTS, **meanings}.items() if n not in variables
        }
        node = substitute(parse_expression(text), known)
        for name in sorted(names_in(node) - variables):
            raise ModelError(f"In {text!r}: {unknown_name('name', name, [*variables, *meanings])}")
        return node

    def _agree(self, what: str, derived: sympy.Expr | float, second: float) -> Verified:
        return agree(what, derived, second, self._second.method)

    def _agree_location(
        self, what: str, derived: sympy.Expr | float, second: float, method: Method | None = None
    ) -> Verified:
        # Only a value that is nearly zero needs the allowance, so no other gets it.
        spread = math.sqrt(self._second.var)
        may_be_zero = self._second.spans_zero or not float(derived)
        return agree(what, derived, second, method or self._second.method, spread * may_be_zero)


def _level(p: Numeric) -> Fraction:
    level = as_fraction(p)
    if not 0 < level < 1:
        raise ModelError(f"A probability level must be between 0 and 1, not {float(level):g}.")
    return level


def _match_moments(family: str, mean: float, var: float) -> dict[str, float]:
    """A family's parameters from the second route's mean and variance."""
    if family == "Beta":
        total = mean * (1 - mean) / var - 1
        return {"a": mean * total, "b": (1 - mean) * total}
    if family == "Gamma":
        return {"shape": mean**2 / var, "rate": mean / var}
    return {"mean": mean, "sd": math.sqrt(var)}
