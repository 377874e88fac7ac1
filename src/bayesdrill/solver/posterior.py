"""The questions that a posterior answers. Each is put to both routes, which must agree."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import mpmath
import numpy as np

from bayesdrill.checks import Check
from bayesdrill.errors import unknown_name
from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.notation.events import Event, parse_event
from bayesdrill.notation.latex import law_latex
from bayesdrill.notation.laws import POINT, Law
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.queries import ACTION
from bayesdrill.notation.tree import Constant, Name, Node, names_in, substitute
from bayesdrill.solver import distributions, evidence, quantiles
from bayesdrill.solver.distributions import NamedDistribution
from bayesdrill.solver.numeric import summaries
from bayesdrill.solver.numeric.marginal import Marginal
from bayesdrill.solver.problem import InfiniteError, ModelError
from bayesdrill.solver.quantiles import Interval
from bayesdrill.solver.routes import Number, Trial
from bayesdrill.solver.setting import Focus, Setting
from bayesdrill.solver.symbolic import locations
from bayesdrill.solver.symbolic.expressions import power, rational, tidied
from bayesdrill.solver.symbolic.losses import bayes_estimate
from bayesdrill.solver.vectors import components_of
from bayesdrill.solver.verified import Verified, agree


class Posterior:
    """Made by `Model.posterior`. Text arguments are in the model notation; their keyword
    arguments give values to further names, as in `probability("theta > c", c=0.5)`.
    """

    def __init__(self, setting: Setting, subject: Node | None = None) -> None:
        self._setting, self._subject = setting, subject

    @property
    def setting(self) -> Setting:
        return self._setting

    def of(self, subject: str | Node, **values: Numeric) -> "Posterior":
        """The posterior of one unknown among several, of a prediction, or of an expression."""
        return Posterior(self.setting, self._read(subject, values))

    def conditional(self, name: str) -> "Posterior":
        """The full conditional, in which the other parameters stand as symbols."""
        problem = self.setting.problem
        if name not in problem.unknowns:
            raise ModelError(unknown_name("unknown called", name, problem.unknowns))
        others = {
            x: Name(x) for x in problem.parameters if x != name and not problem.unknowns[x].vector
        }
        return Posterior(self.setting.moved_to(problem.observing(others)), Name(name))

    @cached_property
    def subject(self) -> Node:
        names = self.setting.problem.parameters
        if self._subject is None and len(names) > 1:
            raise ModelError(
                f"There are several unknowns ({', '.join(names)}). Say which, as in "
                f"mean({names[0]}) or interval({names[0]}, 0.95)."
            )
        return self._subject or Name(names[0])

    @property
    def unknown(self) -> str:
        if not isinstance(self.subject, Name):
            raise ModelError("This needs one unknown by name, not an expression or an observation.")
        return self.subject.name

    @property
    def components(self) -> list["Posterior"]:
        """Those of a Dirichlet or a multinomial. Any other has none."""
        subject, problem = self.subject, self.setting.problem
        whole = isinstance(subject, Name) and subject.name in problem.unknowns
        return [self.of(Name(x)) for x in components_of(problem, self.unknown)] if whole else []

    @property
    def prior(self) -> NamedDistribution:
        """The prior as the model states it, so that a stem cannot drift from the key."""
        law = self.setting.stated.unknowns[self.unknown]
        return NamedDistribution(law_latex(law, self.unknown))

    def sampling(self, name: str) -> NamedDistribution:
        """The distribution of an observed name, as the model states it."""
        laws = {item.name: item.law for item in self.setting.stated.observed}
        if name not in laws:
            raise ModelError(unknown_name("observed name", name, laws))
        return NamedDistribution(law_latex(laws[name], name))

    @cached_property
    def description(self) -> NamedDistribution | None:
        """The posterior in the model notation, where that can say it."""
        return distributions.named(self.setting, self.unknown)

    @property
    def distribution(self) -> NamedDistribution:
        if self.description is None:
            raise ModelError(f"The posterior of {self.unknown} has no short form.")
        return self.description

    def like(self, *parameters: Numeric) -> NamedDistribution:
        """The posterior's family with other parameters: a wrong option that looks right."""
        return distributions.like(self._focus(), [as_fraction(value) for value in parameters])

    def check_kernel(
        self, kernel: Node, low: Numeric | None, high: Numeric | None, of_prior: bool = False
    ) -> Check:
        """Raises DisagreementError unless the density between these ends is proportional to it."""
        ends = (
            (k, Constant(as_fraction(x))) for k, x in (("lo", low), ("hi", high)) if x is not None
        )
        law = Law("Density", (("f", substitute(kernel, {self.unknown: Name(POINT)})), *ends))
        return distributions.check_kernel(self.setting, self.unknown, law, of_prior)

    @cached_property
    def steps(self) -> str:
        """The derivation in Markdown, with this problem's numbers."""
        return distributions.steps(self.setting, self.unknown, self.description)

    def parameter(self, name: str) -> Verified:
        """`a` or `b` of a beta posterior, or `shape` or `rate` of a gamma one."""
        return distributions.parameter(self._focus(), name)

    def mean(self) -> Verified:
        return self._expectation(self.subject, "mean")

    def var(self) -> Verified:
        return self._of_variance("variance", Fraction(1))

    def sd(self) -> Verified:
        return self._of_variance("sd", Fraction(1, 2))

    def precision(self) -> Verified:
        return self._of_variance("precision", Fraction(-1))

    def at_score(self, z: Numeric) -> Verified:
        """The mean plus z standard deviations: a normal draw, from the standard normal draw z."""
        score, mean, sd = as_fraction(z), self.mean(), self.sd()
        derived = mean.as_fraction() + score * sd.as_fraction()
        is_exact = mean.is_rational and sd.is_rational
        second = mean.second + float(score) * sd.second
        method = mean.check.method
        return agree("a draw", derived if is_exact else float(derived), second, method, sd.value)

    def mode(self, jointly: bool = False) -> Verified:
        """Of the marginal; or, `jointly`, this component of a Dirichlet's mode."""
        focus = self.setting.focus([self.unknown], jointly=jointly)
        derived = locations.mode(focus.routes.shape)
        return quantiles.verify_location(focus, "the mode", derived, lambda x, _: summaries.mode(x))

    def median(self) -> Verified:
        return self.quantile(Fraction(1, 2))

    def quantile(self, p: Numeric) -> Verified:
        """If discrete, the least value at which the distribution function reaches p."""
        return quantiles.quantile(self._focus(), self.subject, _level(p))

    def interval(self, p: Numeric) -> Interval:
        """The equal-tailed credible interval."""
        tail = (1 - _level(p)) / 2
        return self.quantile(tail), self.quantile(1 - tail)

    def hpd(self, p: Numeric) -> list[Interval]:
        """The highest-density set. A discrete one's values are each an interval of no length."""
        return quantiles.hpd(self.setting.focus([self.unknown]), _level(p))

    def probability(self, event: str | Event, **values: Numeric) -> Verified:
        event = self._read_event(event, values)
        if whole := self._whole_prediction(event):
            return evidence.probability_of_counts(self.setting, *whole)
        focus = self.setting.focus(names_in(*event.nodes()), event)
        event = event.map(focus.node)
        derived = focus.routes.derivation.probability(event)

        def second(marginal: Marginal, trial: Trial) -> tuple[Number, Number]:
            return marginal.expectation(event.map(trial)).value, 1e-3 * (derived == 0)

        return focus.verify("a probability", derived, second)

    def expectation(self, expression: str | Node, **values: Numeric) -> Verified:
        return self._expectation(self._read(expression, values), "expectation")

    def evidence(self) -> Verified:
        """The marginal probability, or density, of the data, with every constant."""
        return evidence.evidence(self.setting)

    def bayes_factor(self, hypothesis: str | Event, **values: Numeric) -> Verified:
        """For a range, against its complement. For a point, against the whole prior."""
        return evidence.bayes_factor(self.setting, self._read_event(hypothesis, values))

    def estimate(self, loss: str | Node, **values: Numeric) -> Verified:
        """The action `d` with the least posterior expected loss."""
        node = self.read_loss(loss, values)
        focus = self.setting.focus(names_in(node) - {ACTION})
        node = focus.node(node)
        with _finite("The expected loss is infinite, so no action is best."):
            derived = bayes_estimate(node, focus.routes.shape)
        return quantiles.verify_location(
            focus,
            "the estimate",
            derived,
            lambda x, t: summaries.estimate(x, t(node)),
            "minimisation",
        )

    def read_loss(self, loss: str | Node, values: Mapping[str, Numeric]) -> Node:
        setting = self.setting
        if ACTION in {
            *setting.problem.unknowns,
            *setting.problem.free,
            *setting.observations,
            *setting.constants,
        }:
            raise ModelError(f"A loss calls the action {ACTION}, so rename the model's {ACTION}.")
        node = self._read(loss, values)
        if ACTION not in names_in(node):
            raise ModelError(f"A loss must hold the action {ACTION}, as in (theta - {ACTION})^2.")
        return node

    def curves(self, count: int) -> list[tuple[float, float, float]]:
        """Points (value, prior, posterior) to plot: all of a discrete one's, or `count`."""
        focus = self.setting.focus([self.unknown])
        derivation, (trial,) = focus.routes.derivation, focus.bench.trials("a figure")
        before = focus.bench.routes(replace(derivation.problem, observed=()), self.unknown)
        with np.errstate(all="ignore"):
            prior = None if derivation.improper else before.second(trial)
            return summaries.plot_points(prior, focus.routes.second(trial), count)

    @property
    def is_discrete(self) -> bool:
        return self._focus().routes.shape.is_discrete

    @property
    def shows_prior(self) -> bool:
        """Whether there is a proper prior, and data that moved it."""
        derivation = self._focus().routes.derivation
        return bool(derivation.problem.observed) and not derivation.improper

    def _focus(self) -> Focus:
        return self.setting.focus(names_in(self.subject))

    def _expectation(self, node: Node, noun: str) -> Verified:
        focus = self.setting.focus(names_in(node))
        with _finite(f"The {noun} is infinite or undefined: its integral diverges."):
            derived = focus.routes.derivation.expectation(focus.read(node))

        def second(marginal: Marginal, trial: Trial) -> tuple[Number, Number]:
            total = marginal.expectation(trial(focus.node(node)))
            return total.value, total.size

        return focus.verify(f"the {noun}", derived, second)

    def _of_variance(self, noun: str, exponent: Fraction) -> Verified:
        focus, node = self._focus(), self.subject
        with _finite(
            f"The {'variance' if exponent < 0 else noun} is infinite: its integral diverges."
        ):
            variance = focus.routes.derivation.variance(focus.read(node))
        if variance == 0 and exponent < 0:
            raise ModelError("The posterior is certain, so its precision is infinite.")

        def second(marginal: Marginal, trial: Trial) -> tuple[Number, Number]:
            mean, var = summaries.mean_and_variance(marginal, trial(focus.node(node)))
            return mpmath.mpf(var) ** float(exponent), abs(mean) * (variance == 0)

        return focus.verify(f"the {noun}", tidied(power(variance, rational(exponent))), second)

    def _whole_prediction(self, event: Event) -> tuple[str, list[Node]] | None:
        for name, law in self.setting.problem.unknowns.items():
            equations = [(Name(x), "=") for x in components_of(self.setting.problem, name)]
            if law.family == "Multinomial" and equations == [
                (x.left, x.sign) for x in event.comparisons
            ]:
                return name, [x.right for x in event.comparisons]
        return None

    def _read(self, text: str | Node, values: Mapping[str, Numeric]) -> Node:
        given = {name: Constant(as_fraction(value)) for name, value in values.items()}
        node = parse_expression(text) if isinstance(text, str) else text
        node = substitute(node, {**self.setting.constants, **given})
        return substitute(node, self.setting.observations)

    def _read_event(self, text: str | Event, values: Mapping[str, Numeric]) -> Event:
        event = parse_event(text) if isinstance(text, str) else text
        return event.map(lambda node: self._read(node, values))


@contextmanager
def _finite(message: str) -> Iterator[None]:
    try:
        yield
    except InfiniteError:
        raise ModelError(message) from None


def _level(p: Numeric) -> Fraction:
    level = as_fraction(p)
    if not 0 < level < 1:
        raise ModelError(f"A probability level must be between 0 and 1, not {float(level):g}.")
    return level
