"""A function of one or two continuous unknowns as a random variable, and conditions on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count

import numpy as np
import sympy
from sympy import Expr

from bayesdrill.notation.events import compare
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.tree import (
    Apply,
    Constant,
    Name,
    Node,
    combine,
    names_in,
    number,
    substitute,
)
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.numeric.bands import band_limit
from bayesdrill.solver.numeric.functions import value_of
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.problem import ModelError, Problem, TooHardError
from bayesdrill.solver.real_values import require_real
from bayesdrill.solver.symbolic.elimination import integrate
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, tidied
from bayesdrill.solver.symbolic.ranges import ranges_of
from bayesdrill.solver.symbolic.regions import DensityStretch, density_of
from bayesdrill.solver.symbolic.substitution import Branch, Substitution
from bayesdrill.solver.symbolic.terms import Term, ratio, sum_of
from bayesdrill.solver.symbolic.writing import to_node
from bayesdrill.solver.verified import Verified, agree
from bayesdrill.solver.verifier import CheckPoint, Verifier

# Unround, so that no point falls on a join between two pieces.
_LEVELS = (0.137, 0.413, 0.863)


def is_continuous_function(problem: Problem, function: Node) -> bool:
    """Whether the function holds one or two unknowns, each of which has a density."""
    held = {name.partition("[")[0] for name in names_in(function)} & problem.unknowns.keys()
    laws = [one for name in held for one in problem.unknowns[name].leaves()]
    return 0 < len(held) <= 2 and not any(law.is_discrete or law.vector for law in laws)


def unused_names(model: BoundModel, stem: str) -> Iterator[str]:
    taken = {*model.constants, *model.free, *(name for name, _ in model.problem.laws)}
    return (name for k in count() if (name := f"{stem}{k or ''}") not in taken)


class DerivedVariable:
    """A function for which `is_continuous_function` holds. `value` is any that is asked about."""

    def __init__(self, model: BoundModel, function: Node, value: Node | None = None) -> None:
        self._model, self._function, self._value = model, function, value or number(0)
        self._held = [x for x in model.problem.unknowns if x in names_in(function)]
        self._problem = problem = model.problem.relevant_to(self._held)
        # A verifier of its own, since the change of variable adds to its derivation.
        symbols = names_in(function, self._value) - problem.unknowns.keys()
        self._verifier = Verifier(model.problem, model.space, symbols)
        self._routes = self._verifier.routes(problem)
        derivation = self._routes.derivation
        self._context = context = derivation.context
        kept = problem.unknowns if len(problem.unknowns) == 2 else self._held
        is_pair = all(is_continuous_function(problem, Name(x)) for x in kept)
        self.variables = [context.symbols[x] for x in (kept if is_pair else self._held)]
        self.change = Substitution(derivation, context.read(function), self.variables)

    def as_unknown(self, name: str) -> BoundModel:
        """The model whose one unknown is this function. Its distribution function is checked."""
        require_real(self._model, self._function)
        z, stretches = self.change.z, self.change.stretches()
        self._require_no_conditions()
        laws = [self._density(stretch, z) for stretch in stretches]
        law = laws[0]
        if len(laws) > 1:
            weights = (self._node(self._area(stretch, z)) for stretch in stretches)
            law = DistributionSpec("Mixture", components=tuple(zip(weights, laws, strict=True)))
        what = f"the distribution of {expression_text(self._function)}"
        for at in self._verifier.check_points(what):
            with np.errstate(all="ignore"):
                claimed = NumericMarginal(Problem({name: law.map(at)}), name)
                for line, _ in claimed.lines:
                    for x in line.landmarks(_LEVELS):
                        below = [
                            source.expectation(compare(node, "<", Constant(Fraction(x)))).value
                            for source, node in (
                                (claimed, Name(name)),
                                (self._routes.numeric(at), at(self._function)),
                            )
                        ]
                        agree(what, float(below[0]), below[1], "quadrature")
        model = self._model
        return BoundModel.of(Problem({name: law}), {}, model.observations, None, model.space)

    def density(self) -> Verified:
        """The density at the value."""
        require_real(self._model, self._function)
        derived = self.change.density_at(self._context.read(self._value))
        if derived == 0 and names_in(self._value):
            raise NoClosedFormError(
                "The density at a symbol depends on where that lies. Ask for the whole density, "
                f"as in density({expression_text(self._function)})."
            )

        def second(at: CheckPoint) -> tuple[float, float]:
            size = 1 / self._spread(at) if derived == 0 else 0
            return self._band(at, number(1), size), size

        return self._verifier.verify("a density", derived, second, "quadrature")

    def conditioned(self) -> BoundModel:
        """The model given that the function has the value. Its own unknowns become formulas."""
        model, problem = self._model, self._model.problem
        if len(self.variables) != len(self._problem.unknowns):
            raise TooHardError(
                "A condition on the value of a function needs its unknowns to be continuous, and "
                "to be linked to no others."
            )
        branches = [
            replace(branch, terms=[one])
            for branch in self.change.at(self._context.read(self._value))
            for one in branch.terms
        ]
        if not branches:
            raise ModelError("The condition is impossible under this model.")
        laws, meanings = self._conditional_laws(branches)
        self._require_no_conditions()
        self._check_conditional(Problem(laws), meanings)
        rest = Problem(
            {x: law for x, law in problem.unknowns.items() if x not in self._problem.unknowns},
            tuple(item for item in problem.observed if item not in self._problem.observed),
        ).given(meanings)
        constants = {x: substitute(node, meanings) for x, node in model.constants.items()}
        restated = replace(model, constants=constants | meanings, transformed={})
        return restated.restated(replace(rest, unknowns={**laws, **rest.unknowns}))

    def _conditional_laws(
        self, branches: Sequence[Branch]
    ) -> tuple[dict[str, DistributionSpec], dict[str, Node]]:
        """Laws for which branch holds and for the variable that is left, and what they replace."""
        context, others = self._context, {branch.other for branch in branches}
        case = next(unused_names(self._model, "branch"))
        left = next(unused_names(self._model, "w"))
        if len(others) == 1 and branches[0].other:
            left = branches[0].other.name
        densities, values = [], []
        for branch in branches:
            value = {branch.solved.name: self._node(branch.root)}
            if t := branch.other:
                (one,) = branch.terms
                (span,) = ranges_of(one.limits, t, context)
                formula = density_of([Term(one.powers)], self._routes.derivation.mass, context)
                densities.append(self._density(DensityStretch(span.low, span.high, formula), t))
                value[t.name] = Name(t.name)
                value = {x: substitute(node, {t.name: Name(left)}) for x, node in value.items()}
            values.append(value)
        if len(branches) == 1 and densities:
            return {left: densities[0]}, {x: y for x, y in values[0].items() if x != left}
        masses = [integrate(x.terms, [x.other] if x.other else [], context) for x in branches]
        total = [one for mass in masses for one in mass]
        shares = (self._node(tidied(ratio(mass, total, context))) for mass in masses)
        atoms = tuple((number(k), share) for k, share in enumerate(shares, 1))
        holds = [Apply("=", (Name(case), k)) for k, _ in atoms]
        laws = {case: DistributionSpec("Discrete", atoms=atoms)}
        if densities:
            parts = tuple(zip(holds, densities, strict=True))
            laws[left] = DistributionSpec("Mixture", components=parts)
        return laws, {
            name: combine("+", *(combine("*", k, x[name]) for k, x in zip(holds, values)))  # noqa: B905
            for name in values[0]
            if name != left
        }

    def _check_conditional(self, problem: Problem, meanings: dict[str, Node]) -> None:
        """Compares the mean of a bounded function with its limit, given a narrow band."""
        names = [t.name for t in self.variables]
        what = f"the distribution given {expression_text(self._function)}"
        for at in self._verifier.check_points(what):
            with np.errstate(all="ignore"):
                parts = [
                    combine(
                        "*", Constant(Fraction(f"{k / spread:.3g}")), combine("-", Name(x), mid)
                    )
                    for k, x in zip((1, -0.37), names, strict=False)
                    for low, middle, high in [self._quartiles(at, x)]
                    for mid, spread in [(Constant(Fraction(middle)), high - low)]
                ]
                weight = Apply("expit", (combine("+", *parts),))
                claimed = NumericMarginal(problem.map(at), [*problem.unknowns][-1])
                mean = claimed.expectation(at(substitute(weight, meanings))).value
                second = self._band(at, weight) / self._band(at, number(1))
            agree(what, float(mean), second, "quadrature", 10)

    def _band(self, at: CheckPoint, weight: Node, least: float = 0) -> float:
        value, spread = float(evaluate(at(self._value))), self._spread(at)
        # A density often changes fast near zero, so the band narrows there.
        scale = min(spread, abs(value)) or spread
        return band_limit(self._routes.numeric(at), at(self._function), value, scale, weight, least)

    def _spread(self, at: CheckPoint) -> float:
        """A rough width of the function's distribution."""
        grids = np.meshgrid(*(self._quartiles(at, x) for x in self._held))
        typical = value_of(at(self._function), dict(zip(self._held, grids, strict=True)))
        return float(np.ptp(np.quantile(typical[np.isfinite(typical)], [0.25, 0.75]))) or 1.0

    def _quartiles(self, at: CheckPoint, name: str) -> list[float]:
        marginal = self._verifier.routes(self._problem.relevant_to([name]), name).numeric(at)
        return marginal.curve.landmarks([0.23, 0.52, 0.79])

    def _density(self, stretch: DensityStretch, t: sympy.Symbol) -> DistributionSpec:
        name = next(unused_names(self._model, "point"))
        formula = self._node(stretch.formula.xreplace({t: sympy.Symbol(name, **t.assumptions0)}))
        ends = {"lo": stretch.low, "hi": stretch.high}
        finite = [(key, self._node(end)) for key, end in ends.items() if not end.is_infinite]
        arguments = ("f", substitute(formula, {name: Name(POINT)})), *finite
        return DistributionSpec("Density", arguments)

    def _area(self, stretch: DensityStretch, t: sympy.Symbol) -> Expr:
        context = self._context
        return tidied(sympy.expand(sum_of(integrate([stretch.term(t)], [t], context), context)))

    def _node(self, expression: Expr) -> Node:
        node = to_node(expression, self._context.symbols)
        if names_in(node) - {x.name for x in expression.free_symbols}:
            # A special function, which the notation reads as a product.
            raise NoClosedFormError
        return node

    def _require_no_conditions(self) -> None:
        if self._routes.derivation.conditions:
            raise NoClosedFormError(
                "The form of this distribution depends on the free symbols. Give them values."
            )
