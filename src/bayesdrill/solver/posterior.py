"""The questions that a posterior answers. Each is put to both routes, which must agree."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from bayesdrill.checks import Check
from bayesdrill.errors import unknown_name
from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.notation.events import (
    Event,
    compare,
    event_of,
    parse_proposition,
    require_comparisons,
)
from bayesdrill.notation.latex import law_latex
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.queries import ACTION
from bayesdrill.notation.tree import Apply, Constant, Name, Node, names_in, substitute, subtrees
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver import (
    evidence,
    expectations,
    marginal_density,
    named_distributions,
    quantiles,
    restating,
)
from bayesdrill.solver.bound_model import BoundModel, QueryContext, nothing_unknown
from bayesdrill.solver.derived_variables import DerivedVariable, is_continuous_function
from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.named_distributions import NamedDistribution
from bayesdrill.solver.numeric import summaries
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.quantiles import Interval
from bayesdrill.solver.real_values import require_real
from bayesdrill.solver.symbolic import locations
from bayesdrill.solver.vectors import components_of
from bayesdrill.solver.verified import DisagreementError, Verified, agree
from bayesdrill.solver.verifier import CheckPoint, Number


@dataclass(frozen=True, eq=False, repr=False)
class Posterior:
    """The posterior of a model's unknowns, as `Model.posterior` returns it.

    Text arguments are in the model notation. Keyword arguments give values to further names in
    that text, as in `probability("theta > c", c=0.5)`.
    """

    model: BoundModel
    _subject: Node | None = None
    check: Check | None = None
    """The label of an unverified number that the model was given. Every answer inherits it."""

    @inherits_checks
    def of(self, subject: str | Node, **values: Numeric) -> "Posterior":
        """The posterior of one unknown among several, of a prediction, or of an expression."""
        return Posterior(self.model, self._read(subject, values))

    @inherits_checks
    def conditional(self, name: str) -> "Posterior":
        """The full conditional, in which the other parameters stand as symbols."""
        problem = self.model.problem
        if name not in problem.unknowns:
            raise ModelError(unknown_name("unknown called", name, problem.unknowns))
        others = {
            x: Name(x) for x in problem.parameters if x != name and not problem.unknowns[x].vector
        }
        return Posterior(self.model.moved_to(problem.observing(others)), Name(name))

    @inherits_checks
    def given(self, condition: str | Node, **values: Numeric) -> "Posterior":
        """The posterior under a further condition, such as `Y = 2` or `X < Y`."""
        model = restating.conditioned(self.model, _with_values(condition, values))
        if model is self.model:
            return self
        gone = {x: node for x, node in model.constants.items() if x in self.model.names}
        return Posterior(
            model, self._subject and substitute(self._subject, {**model.observations, **gone})
        )

    @inherits_checks
    def before_data(self, subject: str | Node | None = None) -> "Posterior":
        """The prior of an unknown or an expression, or the prior predictive of an observed name."""
        node = (
            substitute(_with_values(subject, {}), self.model.constants) if subject else self.subject
        )
        return Posterior(restating.before_data(self.model, node), node)

    @cached_property
    @inherits_checks
    def variable(self) -> "Posterior":
        """This posterior with its subject as an unknown, by a change of variable if need be."""
        if isinstance(self.subject, Name):
            return self
        model, name = restating.reparameterised(self.model, self.subject)
        return Posterior(model, Name(name))

    @cached_property
    def subject(self) -> Node:
        names = self.model.problem.parameters
        if self._subject is None and not names:
            raise ModelError(nothing_unknown(self.model))
        if self._subject is None and len(names) > 1:
            raise ModelError(
                f"There are several unknowns ({', '.join(names)}). Say which, as in "
                f"mean({names[0]}) or interval({names[0]}, 0.95)."
            )
        if self._subject:
            return self._subject
        stated = self.model.transformed.get(names[0])
        if stated and any(_is_power(x) for x in subtrees(stated.transform.function)):
            raise ModelError(
                f"This may be about {names[0]} or about {stated.transform.text}. Say which, as in "
                f"mean({names[0]}) or mean({stated.transform.text})."
            )
        return Name(names[0])

    @property
    def unknown(self) -> str:
        if not isinstance(self.subject, Name):
            raise ModelError("This needs one unknown by name, not an expression or an observation.")
        return self.subject.name

    @property
    def components(self) -> list["Posterior"]:
        """The posteriors of a Dirichlet's or multinomial's components. A scalar has none."""
        subject, problem = self.subject, self.model.problem
        whole = isinstance(subject, Name) and subject.name in problem.unknowns
        return [self.of(Name(x)) for x in components_of(problem, self.unknown)] if whole else []

    @property
    def prior(self) -> NamedDistribution:
        """The prior as the model states it, so that a stem cannot drift from the key."""
        law = self.model.stated.unknowns[self.unknown]
        return NamedDistribution(law_latex(law, self.unknown))

    def sampling(self, name: str) -> NamedDistribution:
        """The distribution of an observed name, as the model states it."""
        laws = {item.name: item.law for item in self.model.stated.observed}
        if name not in laws:
            raise ModelError(unknown_name("observed name", name, laws))
        return NamedDistribution(law_latex(laws[name], name))

    @cached_property
    @inherits_checks
    def description(self) -> NamedDistribution | None:
        """The posterior in the model notation, or None if the notation cannot express it."""
        return named_distributions.named(self.model, self.unknown)

    @property
    def distribution(self) -> NamedDistribution:
        description = self.variable.description
        if description is None:
            raise ModelError(
                f"The distribution of {expression_text(self.subject)} has no short form."
            )
        return description

    @inherits_checks
    def density(self, at: Numeric | Node | None = None) -> Verified:
        """The density, or the mass if discrete: at a point, or as a formula in the unknown."""
        subject, model = self.subject, self.model
        is_plain = isinstance(subject, Name) or restating.is_monotone(model, subject)
        is_derived = not is_plain and is_continuous_function(model.problem, subject)
        if at is None:
            variable = self.variable
            known = DerivedVariable(model, subject).change.stretches() if is_derived else ()
            return marginal_density.density_formula(variable.model, variable.unknown, known)
        value = self._read(at if isinstance(at, Node) else Constant(as_fraction(at)), {})
        if not names_in(value).isdisjoint(self.model.names):
            raise ModelError("A density is found at a number or a symbol, as in density(Y = 0.5).")
        if self._has_single_values:
            return self.probability(compare(self.subject, "=", value))
        if is_derived:
            return DerivedVariable(model, subject, value).density()
        return marginal_density.density_at(self.variable.model, self.variable.unknown, value)

    def like(self, *parameters: Numeric) -> NamedDistribution:
        """The posterior's family with other parameters: a wrong option that looks right."""
        return named_distributions.like(
            self._context(), [as_fraction(value) for value in parameters]
        )

    @inherits_checks
    def check_kernel(
        self, kernel: Node, low: Numeric | None, high: Numeric | None, of_prior: bool = False
    ) -> Check:
        """Raises DisagreementError unless the kernel is proportional to the density."""
        ends = (
            (k, Constant(as_fraction(x))) for k, x in (("lo", low), ("hi", high)) if x is not None
        )
        law = DistributionSpec(
            "Density", (("f", substitute(kernel, {self.unknown: Name(POINT)})), *ends)
        )
        return named_distributions.check_kernel(self.model, self.unknown, law, of_prior)

    @cached_property
    def steps(self) -> str:
        """The derivation in Markdown, with this problem's numbers."""
        return named_distributions.steps(self.model, self.unknown, self.description)

    @inherits_checks
    def parameter(self, name: str) -> Verified:
        """The parameter `a` or `b` of a beta posterior, or `shape` or `rate` of a gamma one."""
        return named_distributions.parameter(self._context(), name)

    @inherits_checks
    def mean(self) -> Verified:
        return expectations.expectation(self.model, self.subject, "mean")

    @inherits_checks
    def var(self) -> Verified:
        return expectations.variance_power(self.model, self.subject, "variance", Fraction(1))

    @inherits_checks
    def sd(self) -> Verified:
        return expectations.variance_power(self.model, self.subject, "sd", Fraction(1, 2))

    @inherits_checks
    def precision(self) -> Verified:
        return expectations.variance_power(self.model, self.subject, "precision", Fraction(-1))

    @inherits_checks
    def cov(self, one: str | Node, other: str | Node) -> Verified:
        nodes = self._read(one, {}), self._read(other, {})
        return expectations.covariance(self.model, nodes, is_scaled=False)

    @inherits_checks
    def corr(self, one: str | Node, other: str | Node) -> Verified:
        nodes = self._read(one, {}), self._read(other, {})
        return expectations.covariance(self.model, nodes, is_scaled=True)

    @inherits_checks
    def at_score(self, z: Numeric) -> Verified:
        """The mean plus z standard deviations: a normal draw, from the standard normal draw z."""
        # An answer with an inherited label no longer records what the second route found.
        unlabelled = replace(self, check=None)
        score, mean, sd = as_fraction(z), unlabelled.mean(), unlabelled.sd()
        derived = mean.as_fraction() + score * sd.as_fraction()
        is_exact = mean.is_rational and sd.is_rational
        second = mean.second + float(score) * sd.second
        method = mean.check.method
        return agree("a draw", derived if is_exact else float(derived), second, method, sd.value)

    @inherits_checks
    def mode(self, jointly: bool = False) -> Verified:
        """The marginal mode or, if `jointly`, this component of a Dirichlet's joint mode."""
        context = self.variable.model.context_for([self.variable.unknown], jointly=jointly)
        derived = locations.mode(context.routes.symbolic)
        return quantiles.verify_location(
            context, "the mode", derived, lambda x, _: summaries.mode(x)
        )

    def median(self) -> Verified:
        return self.quantile(Fraction(1, 2))

    @inherits_checks
    def quantile(self, p: Numeric) -> Verified:
        """The least value at which the distribution function reaches p."""
        return quantiles.quantile(self._context(), self.subject, _level(p))

    @inherits_checks
    def interval(self, p: Numeric) -> Interval:
        """The equal-tailed credible interval."""
        tail = (1 - _level(p)) / 2
        return self.quantile(tail), self.quantile(1 - tail)

    @inherits_checks
    def hpd(self, p: Numeric) -> list[Interval]:
        """The highest-density set. For a discrete unknown, each value is its own interval."""
        return quantiles.hpd(self.variable._context(), _level(p))

    @inherits_checks
    def probability(self, event: str | Node | Event, **values: Numeric) -> Verified:
        event = self._read_event(event, values)
        if whole := self._whole_prediction(event):
            return evidence.probability_of_counts(self.model, *whole)
        context = self.model.context_for(names_in(*event.nodes()), event)
        event = event.map(context.node)
        derived = context.routes.derivation.probability(event)

        def second(marginal: NumericMarginal, check_point: CheckPoint) -> tuple[Number, Number]:
            return marginal.expectation(event.map(check_point)).value, 1e-3 if derived == 0 else 0

        try:
            return context.verify("a probability", derived, second)
        except DisagreementError:
            # The routes differ on whether an event holds where one of its sides has no value.
            require_real(self.model, *event.nodes())
            raise

    @inherits_checks
    def expectation(self, expression: str | Node, **values: Numeric) -> Verified:
        return expectations.expectation(self.model, self._read(expression, values), "expectation")

    @inherits_checks
    def evidence(self) -> Verified:
        """The marginal probability, or density, of the data, with every constant."""
        return evidence.evidence(self.model)

    @inherits_checks
    def bayes_factor(self, hypothesis: str | Node | Event, **values: Numeric) -> Verified:
        """The Bayes factor of a range against its complement, or a point against the prior."""
        return evidence.bayes_factor(self.model, self._read_event(hypothesis, values))

    @inherits_checks
    def estimate(self, loss: str | Node, **values: Numeric) -> Verified:
        """The action `d` with the least posterior expected loss."""
        return expectations.estimate(self.model, self.read_loss(loss, values))

    def read_loss(self, loss: str | Node, values: Mapping[str, Numeric]) -> Node:
        model = self.model
        if ACTION in {
            *model.problem.unknowns,
            *model.problem.free,
            *model.observations,
            *model.constants,
        }:
            raise ModelError(f"A loss calls the action {ACTION}, so rename the model's {ACTION}.")
        node = self._read(loss, values)
        if ACTION not in names_in(node):
            raise ModelError(f"A loss must hold the action {ACTION}, as in (theta - {ACTION})^2.")
        return node

    def curves(self, count: int) -> list[tuple[float, float, float]]:
        """Points (value, prior, posterior) to plot: `count` of them, or each discrete value."""
        context = self.model.context_for([self.unknown])
        derivation, (check_point,) = (
            context.routes.derivation,
            context.verifier.check_points("a figure"),
        )
        before = context.verifier.routes(replace(derivation.problem, observed=()), self.unknown)
        with np.errstate(all="ignore"):
            prior = None if derivation.improper else before.numeric(check_point)
            return summaries.plot_points(prior, context.routes.numeric(check_point), count)

    @property
    def is_discrete(self) -> bool:
        return self._context().routes.symbolic.is_discrete

    @property
    def shows_prior(self) -> bool:
        """Whether there is a proper prior, and data that moved it."""
        derivation = self._context().routes.derivation
        return bool(derivation.problem.observed) and not derivation.improper

    @property
    def _has_single_values(self) -> bool:
        """Whether every unknown in the subject is discrete."""
        context = self._context()
        laws = context.routes.derivation.problem.unknowns
        return all(laws[x].is_discrete for x in names_in(context.node(self.subject)) & laws.keys())

    def _context(self) -> QueryContext:
        return self.model.context_for(names_in(self.subject))

    def _whole_prediction(self, event: Event) -> tuple[str, list[Node]] | None:
        for name, law in self.model.problem.unknowns.items():
            equations = [(Name(x), "=") for x in components_of(self.model.problem, name)]
            if law.family == "Multinomial" and equations == [
                (x.left, x.sign) for x in event.comparisons
            ]:
                return name, [x.right for x in event.comparisons]
        return None

    def _read(self, text: str | Node, values: Mapping[str, Numeric]) -> Node:
        node = substitute(require_comparisons(_with_values(text, values)), self.model.constants)
        return substitute(node, self.model.observations)

    def _read_event(self, text: str | Node | Event, values: Mapping[str, Numeric]) -> Event:
        if isinstance(text, Event):
            return text.map(lambda node: self._read(node, values))
        return event_of(self._read(text, values))


def _with_values(text: str | Node, values: Mapping[str, Numeric]) -> Node:
    given = {name: Constant(as_fraction(value)) for name, value in values.items()}
    return substitute(parse_proposition(text) if isinstance(text, str) else text, given)


def _is_power(node: Node) -> bool:
    return isinstance(node, Apply) and node.function == "^"


def _level(p: Numeric) -> Fraction:
    level = as_fraction(p)
    if not 0 < level < 1:
        raise ModelError(f"A probability level must be between 0 and 1, not {float(level):g}.")
    return level
