"""The two routes to a posterior, and the comparison of their answers."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TypeAlias

import mpmath
import numpy as np
from sympy import Expr

from bayesdrill.checks import Method
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.tree import Constant, Node, number, substitute
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.numeric.pairs import PairMarginal
from bayesdrill.solver.parameters import ParameterSpace
from bayesdrill.solver.problem import InfiniteError, ModelError, Problem, TooHardError
from bayesdrill.solver.supports import Values
from bayesdrill.solver.symbol_values import domains_of, sample_parameters
from bayesdrill.solver.symbolic.expressions import evaluated, has_stray_infinity, rational
from bayesdrill.solver.symbolic.marginal import SymbolicMarginal
from bayesdrill.solver.symbolic.pair_derivation import PairDerivation
from bayesdrill.solver.verified import DisagreementError, Verified, agree

CHECKS_OF_A_FORMULA = 3
_MOST_CHECK_POINTS = 60
_NOTHING = "nothing unknown"

Number: TypeAlias = mpmath.mpf | float


@dataclass(frozen=True, eq=False)
class CheckPoint:
    """Values for the free symbols, if there are any, at which the second route runs."""

    values: Values

    def __call__(self, node: Node) -> Node:
        return substitute(node, self._constants)

    def of(self, formula: Expr) -> Expr:
        return formula.xreplace({x: rational(self.values[x.name]) for x in formula.free_symbols})

    def confirm(self, what: str, derived: Expr, second: "SecondRoute", method: Method) -> Verified:
        """The derived value, if the second route finds the same value at this point."""
        try:
            with np.errstate(all="ignore"):
                found = second(self)
        except InfiniteError:
            raise DisagreementError(
                f"The two routes disagree on {what}: {method} finds it infinite."
            ) from None
        value, spread = found if isinstance(found, tuple) else (found, 0)
        return agree(what, derived, value, method, spread)

    @cached_property
    def _constants(self) -> dict[str, Node]:
        return {name: Constant(x) for name, x in self.values.items()}


SecondRoute: TypeAlias = Callable[[CheckPoint], Number | tuple[Number, Number]]
"""A second route returns its value, together with a natural scale if the value may be zero."""


class Routes:
    """The two routes to one unknown's posterior. `part` gives those to any other unknown's."""

    def __init__(
        self, derivation: PairDerivation, target: str, part: Callable[[str], "Routes"]
    ) -> None:
        self.derivation, self.target, self._part = derivation, target, part
        self._marginals: dict[CheckPoint, NumericMarginal] = {}
        laws = derivation.problem.unknowns.values()
        self.method: Method = "enumeration" if all(x.is_discrete for x in laws) else "quadrature"

    @cached_property
    def symbolic(self) -> SymbolicMarginal:
        return SymbolicMarginal(self.derivation, self.target)

    def numeric(self, check_point: CheckPoint) -> NumericMarginal:
        if check_point not in self._marginals:
            problem = self.derivation.problem
            problem = problem.map(check_point) if check_point.values else problem
            self._marginals[check_point] = PairMarginal(
                problem, self.target, lambda name: self._part(name).numeric(check_point)
            )
        return self._marginals[check_point]


class Verifier:
    """Builds the routes for problems that share free symbols, and compares their answers."""

    def __init__(
        self, problem: Problem, space: ParameterSpace, more_symbols: Iterable[str] = ()
    ) -> None:
        self.domains = domains_of(problem, more_symbols, space)
        self._source = map(CheckPoint, sample_parameters(problem, self.domains, space))
        self._check_points = [next(self._source)]
        self._derivations: dict[object, PairDerivation] = {}
        self._routes: dict[tuple[int, str], Routes] = {}

    @property
    def reference_point(self) -> Values:
        return self._check_points[0].values

    def routes(self, problem: Problem, target: str | None = None) -> Routes:
        if not problem.unknowns:
            certain = DistributionSpec("Discrete", atoms=((number(0), number(1)),))
            problem = replace(problem, unknowns={_NOTHING: certain})
        # The second route is surest with a continuous unknown outermost.
        target = target or min(
            problem.unknowns, key=lambda name: problem.unknowns[name].is_discrete
        )

        def part(name: str) -> Routes:
            return self.routes(problem.relevant_to([name]), name)

        key = tuple(problem.unknowns.items()), problem.observed
        if key not in self._derivations:
            self._derivations[key] = PairDerivation(
                problem,
                self.domains,
                self.reference_point,
                lambda name: part(name).symbolic,
                lambda: self.routes(replace(problem, observed=tuple(problem.data))).derivation,
            )
        derivation = self._derivations[key]
        return self._routes.setdefault((id(derivation), target), Routes(derivation, target, part))

    def verify(self, what: str, derived: Expr, second: SecondRoute, method: Method) -> Verified:
        # With numbers put in, n times infinity is just infinity, so the check would not see it.
        if has_stray_infinity(derived):
            raise TooHardError(
                f"The formula for {what} holds an infinity. Give the symbols values."
            )
        results = [x.confirm(what, x.of(derived), second, method) for x in self.check_points(what)]
        conditions = (x for one in self._derivations.values() for x in one.conditions)
        result = replace(results[0], conditions=tuple(dict.fromkeys(conditions)))
        return (
            result
            if derived.is_number
            else replace(result, value=math.nan, form=derived, beyond_floats="")
        )

    def check_points(self, what: str) -> list[CheckPoint]:
        """The check points at which every assumed condition holds."""
        if not self.domains:
            return self._check_points
        assumed = [x for one in self._derivations.values() for x in one.context.conditions]
        suitable = (t for t in self._candidates() if all(evaluated(t.of(x)) > 0 for x in assumed))
        check_points = list(islice(suitable, CHECKS_OF_A_FORMULA))
        if len(check_points) < CHECKS_OF_A_FORMULA:
            raise ModelError(f"The formula for {what} holds too rarely to be checked. Give values.")
        return check_points

    def _candidates(self) -> Iterator[CheckPoint]:
        yield from list(self._check_points)
        for check_point in islice(self._source, _MOST_CHECK_POINTS - len(self._check_points)):
            self._check_points.append(check_point)
            yield check_point
