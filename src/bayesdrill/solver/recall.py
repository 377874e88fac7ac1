"""A model that is asked the same thing again and again, as a question's is, with new numbers.

After the first few times the answer comes from a formula. The second route still checks every
value. If anything at all is amiss, the query is derived afresh from its own numbers, and that
gives the answer or the error.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TypeVar, cast

from bayesdrill.errors import BayesdrillError
from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.notation.events import Event
from bayesdrill.notation.tree import Name, Node
from bayesdrill.solver import distributions, quantiles
from bayesdrill.solver.distributions import NamedDistribution
from bayesdrill.solver.formulas import Formula, distribution_formula, holds, number_formula
from bayesdrill.solver.numeric.grids import quick_marginal
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import Problem
from bayesdrill.solver.routes import Trial
from bayesdrill.solver.setting import Setting
from bayesdrill.solver.supports import Values
from bayesdrill.solver.validation import validate
from bayesdrill.solver.verified import Verified

T = TypeVar("T")
Numbers = Mapping[str, Numeric]

_LEVEL = Name("level[0]")
# Symbols cost several times what numbers do, so a single worksheet seldom pays for them.
_DERIVED_AFRESH = 2
_MOST_CASES = 4
_MOST_SYMBOLS = 16
_STANDARD = {
    *("Bernoulli", "Binomial", "Poisson", "Geometric", "NegativeBinomial", "Discrete"),
    *("Beta", "Uniform", "Pareto", "Normal", "Gamma", "InverseGamma", "Exponential", "StudentT"),
}


@dataclass
class _Memory:
    formulas: list[Formula[Any]] = field(default_factory=list)
    misses: int = 0


class GeneralModel:
    """A model whose given numbers are symbols, and the formulas that it has yielded."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self._memories: dict[object, _Memory] = defaultdict(_Memory)
        problem = setting.problem
        self.is_worth_deriving = (
            len(problem.free) <= _MOST_SYMBOLS
            and all(law.family in _STANDARD and not law.is_truncated for _, law in problem.laws)
            # Each length of such a sample needs its own formula for where the support ends.
            and not any(x.law.family == "Uniform" and x.data.nodes()[1:] for x in problem.observed)
        )
        self.taken = {*problem.unknowns, *problem.free, *setting.constants, *setting.observations}

    def posterior(self, values: Values, concrete: Callable[[], Setting]) -> Posterior:
        validate(self.setting.problem, values)
        return _RecalledPosterior(_Instance(self, values, concrete))

    def recall(
        self,
        query: object,
        trial: Trial,
        afresh: Callable[[], T],
        derive: Callable[[Setting, Values], Formula[T]],
    ) -> T:
        memory = self._memories[query]
        formula: Formula[T]
        for formula in memory.formulas:
            with suppress(BayesdrillError, ArithmeticError):
                if holds(formula, trial.values):
                    return formula.verified_at(trial, afresh)
        answer = afresh()
        memory.misses += 1
        if 0 < memory.misses - _DERIVED_AFRESH <= _MOST_CASES:
            try:
                memory.formulas.append(derive(self.setting, trial.values))
            except (BayesdrillError, ArithmeticError, TypeError, ValueError):
                # SymPy raises the last two where it cannot compare symbols.
                memory.misses += _MOST_CASES
        return answer


class _Instance:
    """One set of numbers. Its posteriors share their checks' grids."""

    def __init__(
        self, general: GeneralModel, values: Values, concrete: Callable[[], Setting]
    ) -> None:
        self.general, self._concrete = general, concrete
        self.trial = Trial(values, quick_marginal)

    @cached_property
    def setting(self) -> Setting:
        return self._concrete()


class _RecalledPosterior(Posterior):
    """`of` is its subject, if one was named, and `values` are those of further names in that."""

    def __init__(
        self, instance: _Instance, of: str | Node | None = None, values: Numbers | None = None
    ) -> None:
        self._instance, self._of, self._values = instance, of, values or {}

    @property
    def setting(self) -> Setting:
        return self._instance.setting

    @cached_property
    def subject(self) -> Node:
        general = Posterior(self._instance.general.setting)
        return self._instance.trial(self._about(general, self._values).subject)

    def of(self, subject: str | Node, **values: Numeric) -> Posterior:
        return _RecalledPosterior(self._instance, subject, values)

    def _stated(self) -> Problem:
        return self._instance.general.setting.stated.map(self._instance.trial)

    def mean(self) -> Verified:
        return self._recall("mean")

    def var(self) -> Verified:
        return self._recall("var")

    def sd(self) -> Verified:
        return self._recall("sd")

    def precision(self) -> Verified:
        return self._recall("precision")

    def mode(self, jointly: bool = False) -> Verified:
        return self._recall("mode")

    def evidence(self) -> Verified:
        return self._recall("evidence")

    def expectation(self, expression: str | Node, **values: Numeric) -> Verified:
        return self._recall("expectation", expression, **values)

    def probability(self, event: str | Event, **values: Numeric) -> Verified:
        return self._recall("probability", event, **values)

    def bayes_factor(self, hypothesis: str | Event, **values: Numeric) -> Verified:
        return self._recall("bayes_factor", hypothesis, **values)

    def quantile(self, p: Numeric) -> Verified:
        # That of an expression depends on which way it runs, which is found from numbers.
        if not isinstance(self.subject, Name):
            return super().quantile(p)
        name = self.unknown
        return self._number(
            "quantile",
            {_LEVEL.name: p},
            lambda: Posterior(self.setting, Name(name)).quantile(p),
            lambda general: quantiles.plain_quantile(general.setting.focus([name]), _LEVEL),
        )

    def estimate(self, loss: str | Node, **values: Numeric) -> Verified:
        return self._recall("estimate", loss, **values)

    @cached_property
    def description(self) -> NamedDistribution | None:
        instance, name = self._instance, self.unknown
        found: NamedDistribution | None = instance.general.recall(
            ("description", name),
            instance.trial,
            lambda: distributions.named(self.setting, name),
            lambda general, witness: distribution_formula(general, witness, name),
        )
        return found

    def _about(self, posterior: Posterior, values: Numbers) -> Posterior:
        return posterior.of(self._of, **values) if self._of else posterior

    def _recall(self, query: str, /, *texts: object, **more: Numeric) -> Verified:
        def afresh() -> Verified:
            about = self._about(Posterior(self.setting), self._values)
            return cast(Verified, getattr(about, query)(*texts, **more))

        def in_symbols(general: Posterior) -> Verified:
            return cast(Verified, getattr(self._about(general, {}), query)(*texts))

        return self._number((query, texts), more, afresh, in_symbols)

    def _number(
        self,
        query: object,
        more: Numbers,
        afresh: Callable[[], Verified],
        in_symbols: Callable[[Posterior], Verified],
    ) -> Verified:
        general, trial = self._instance.general, self._instance.trial
        for name, value in (*self._values.items(), *more.items()):
            if trial.values.get(name) != as_fraction(value):
                if name in general.taken or name in trial.values:
                    # One symbol would stand for two things.
                    return afresh()
                trial = trial.also({name: as_fraction(value)})
        key = self._of, query, *trial.values
        return general.recall(key, trial, afresh, partial(number_formula, ask=in_symbols))
