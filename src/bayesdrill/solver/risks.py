"""Risk and Bayes risk: expected losses before the data are seen."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

import mpmath
import sympy

from bayesdrill.notation.events import compare
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.queries import ACTION
from bayesdrill.notation.tree import Apply, Constant, Name, Node, names_in, number, substitute
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import ModelError, Observed, Problem
from bayesdrill.solver.samples.sums import law_of_sum
from bayesdrill.solver.supports import ordinary_point, span_of, trial_points
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, evaluated, rational
from bayesdrill.solver.symbolic.writing import to_node
from bayesdrill.solver.validation import MEAN_SUFFICES
from bayesdrill.solver.verified import Verified, agree

_MOST_OUTCOMES = 101
_CERTAIN = DistributionSpec("Discrete", atoms=((number(0), number(1)),))


class Experiment:
    """The model before its data are seen.

    Its data are the unobserved names that nothing depends on. If there are none, they are the
    observed names, drawn afresh. A sample `x` is then represented by its mean, `xbar`.
    """

    def __init__(self, posterior: Posterior) -> None:
        model = posterior.model
        problem, constants = model.problem, dict(model.constants)
        self.data = [name for name in problem.unknowns if name not in problem.parameters]
        if problem.events or (not self.data and problem.has_covariates):
            raise ModelError(
                "A risk averages over data that are not yet seen, so its model can have no "
                "observed event and no list of covariates."
            )
        observations, self.check = model.observations, posterior.check
        if not self.data:
            fresh = dict(_redrawn(item, model, constants) for item in problem.observed)
            problem, self.data, observations = (
                Problem({**problem.unknowns, **fresh}),
                list(fresh),
                {},
            )
        # With no prior, the parameter is a free symbol and the data are the only unknown.
        self.data = self.data or list(problem.unknowns)
        self._samples = {item.name for item in model.problem.observed} - {
            *self.data,
            *observations,
        }
        self._before = Posterior(
            BoundModel(problem, problem, constants, observations, space=model.space)
        )

    @inherits_checks
    def risk(self, rule: Node, loss: Node, at: Mapping[str, Node] | None = None) -> Verified:
        """The mean loss over the data, as a formula in each parameter that `at` gives no value."""
        problem, at = self._before.model.problem, at or {}
        fixed = {x: at.get(x, Name(x)) for x in problem.unknowns if x not in self.data}
        problem = problem.observing(fixed)
        # A rule that ignores the data still needs an unknown to be averaged over.
        problem = replace(problem, unknowns={**problem.unknowns, "no data": _CERTAIN})
        given = Posterior(self._before.model.moved_to(problem))
        loss = substitute(self._loss_of(rule, loss), fixed)
        return given.expectation(Apply("+", (loss, Name("no data"))))

    @inherits_checks
    def bayes_risk(self, loss: Node, rule: Node | None = None) -> tuple[Verified, Verified | None]:
        """The rule's risk averaged over the prior, and the Bayes rule if no rule was given."""
        model = self._before.model
        names = names_in(self._before.read_loss(loss, {})) - {ACTION}
        if model.context_for(names).routes.derivation.improper and not model.problem.observed:
            raise ModelError("Bayes risk is an average over the prior, so that must be proper.")
        if rule is not None:
            return self._before.expectation(self._loss_of(rule, loss)), None
        try:
            best = self._bayes_rule(loss)
            formula = sympy.Float(best.value, 15) if best.exact is None else best.exact
            rule = to_node(formula, {*model.names, *model.problem.free, *names})
            result = self._before.expectation(self._loss_of(rule, loss))
        except NoClosedFormError:
            return self._over_outcomes(loss), None
        if formula.has(sympy.Float):
            result = replace(
                result, form=result.exact.evalf(10) if result.is_formula and result.exact else None
            )
        return result, best

    def _loss_of(self, rule: Node, loss: Node) -> Node:
        for name in names_in(rule) & self._samples:
            raise ModelError(f"{name} is a sample. Write the rule in its mean, {name}bar.")
        model = self._before.model
        for name in sorted(names_in(rule) & (model.problem.unknowns.keys() - set(self.data))):
            raise ModelError(f"A rule can use the data ({', '.join(self.data)}), but not {name}.")
        return substitute(self._before.read_loss(loss, {}), {ACTION: rule})

    def _bayes_rule(self, loss: Node) -> Verified:
        model = self._before.model
        problem = model.problem
        after = Posterior(model.moved_to(problem.observing({x: Name(x) for x in self.data})))
        best = after.estimate(loss)
        # The formula must be the best action for all data, not only where it was derived.
        reference_point = model.verifier(
            names_in(loss) - {ACTION, *model.constants}
        ).reference_point
        ordinary = ordinary_point(problem.unknowns, reference_point)
        for name in self.data:
            for x in trial_points(problem.unknowns[name], ordinary):
                point = {**ordinary, name: x}
                for condition in best.conditions:
                    values = {one: rational(point[one.name]) for one in condition.free_symbols}
                    if evaluated(condition.xreplace(values)) < 0:
                        raise NoClosedFormError
        return best

    def _over_outcomes(self, loss: Node) -> Verified:
        """The Bayes risk, as each outcome's least expected loss weighted by its probability."""
        model, name = self._before.model, self.data[0]
        outcomes = _outcomes(model.problem.unknowns[name], model)
        if len(self.data) > 1 or outcomes is None or model.problem.free:
            raise ModelError(
                "The solver finds no formula for the Bayes rule, and the data have too many "
                "values to go through. Give the rule: bayes_risk(RULE, LOSS)."
            )
        derived, second = sympy.S.Zero, mpmath.mpf(0)
        for x in outcomes:
            chance = self._before.probability(compare(Name(name), "=", Constant(x)))
            if chance.value:
                after = Posterior(model.moved_to(model.problem.observing({name: Constant(x)})))
                best = after.estimate(loss)
                least = after.expectation(substitute(loss, {ACTION: Constant(best.as_fraction())}))
                exact = best.exact is not None and best.exact.is_Rational
                derived += _number(chance, True) * _number(least, exact)
                second += (chance.check.second or 0) * (least.check.second or 0)
        return agree("the Bayes risk", derived, second, "minimisation")


def _number(result: Verified, may_be_exact: bool) -> sympy.Expr:
    return result.exact if may_be_exact and result.exact is not None else sympy.Float(result.value)


def _outcomes(law: DistributionSpec, model: BoundModel) -> list[Fraction] | None:
    known = names_in(*(x for x, _ in law.atoms), *(x for k, x in law.arguments if k == "n"))
    if known or law.family not in ("Discrete", "Bernoulli", "Binomial"):
        return None
    if law.atoms:
        return [evaluate(value) for value, _ in law.atoms]
    _, most = span_of(law.untruncated, {})
    return (
        list(map(Fraction, range(int(most) + 1)))
        if most is not None and most < _MOST_OUTCOMES
        else None
    )


def _redrawn(
    item: Observed, model: BoundModel, constants: dict[str, Node]
) -> tuple[str, DistributionSpec]:
    """An observed name as an unknown again. A sample becomes its sufficient total."""
    if item.size == number(1):
        return item.name, item.law
    if item.law.family not in MEAN_SUFFICES or item.law.is_truncated:
        raise ModelError(
            f"For a risk, {item.name} must be one observation: its mean is not sufficient."
        )
    fresh = model.moved_to(Problem({**model.problem.unknowns, item.name: item.law}))
    found, total = law_of_sum(fresh, item.name, Name(item.name), item.size), f"{item.name}_total"
    constants[f"{item.name}bar"] = Apply("/", (found.total(Name(total)), item.size))
    return total, found.law
