"""Both routes, side by side, and the comparison of their answers."""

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
from bayesdrill.notation.laws import Law
from bayesdrill.notation.tree import Constant, Node, number, substitute
from bayesdrill.solver.numeric.marginal import Marginal
from bayesdrill.solver.problem import InfiniteError, ModelError, Problem
from bayesdrill.solver.supports import Values
from bayesdrill.solver.symbolic.derivation import Derivation
from bayesdrill.solver.symbolic.expressions import evaluated, rational
from bayesdrill.solver.symbolic.shape import Shape
from bayesdrill.solver.verified import DisagreementError, Verified, agree
from bayesdrill.solver.witnesses import domains_of, witnesses

CHECKS_OF_A_FORMULA = 3
_MOST_WITNESSES = 60
_NOTHING = "nothing unknown"

Number: TypeAlias = mpmath.mpf | float


@dataclass(frozen=True, eq=False)
class Trial:
    """Values for the free symbols, if there are any, at which the second route runs."""

    values: Values

    def __call__(self, node: Node) -> Node:
        return substitute(node, self._constants)

    def of(self, formula: Expr) -> Expr:
        return formula.xreplace({x: rational(self.values[x.name]) for x in formula.free_symbols})

    def confirm(self, what: str, derived: Expr, second: "SecondRoute", method: Method) -> Verified:
        """The derived value, if the second route finds the same here."""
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


SecondRoute: TypeAlias = Callable[[Trial], Number | tuple[Number, Number]]
"""It gives its value, or that and the natural size of a value that may be zero."""


class Routes:
    """The two routes to one unknown's posterior."""

    def __init__(self, derivation: Derivation, target: str) -> None:
        self.derivation, self.target = derivation, target
        self._marginals: dict[Trial, Marginal] = {}
        laws = derivation.problem.unknowns.values()
        self.method: Method = "enumeration" if all(x.is_discrete for x in laws) else "quadrature"

    @cached_property
    def shape(self) -> Shape:
        return Shape(self.derivation, self.target)

    def second(self, trial: Trial) -> Marginal:
        if trial not in self._marginals:
            problem = self.derivation.problem
            problem = problem.map(trial) if trial.values else problem
            self._marginals[trial] = Marginal(problem, self.target)
        return self._marginals[trial]


class Bench:
    """Makes routes for problems that share free symbols, and holds their answers to each other."""

    def __init__(self, problem: Problem, more_symbols: Iterable[str] = ()) -> None:
        self.domains = domains_of(problem, more_symbols)
        self._source = map(Trial, witnesses(problem, self.domains))
        self._trials = [next(self._source)]
        self._derivations: dict[object, Derivation] = {}
        self._routes: dict[tuple[int, str], Routes] = {}

    @property
    def witness(self) -> Values:
        return self._trials[0].values

    def routes(self, problem: Problem, target: str | None = None) -> Routes:
        if not problem.unknowns:
            certain = Law("Discrete", atoms=((number(0), number(1)),))
            problem = replace(problem, unknowns={_NOTHING: certain})
        # The second route is surest with a continuous unknown outermost.
        target = target or min(
            problem.unknowns, key=lambda name: problem.unknowns[name].is_discrete
        )
        key = tuple(problem.unknowns.items()), problem.observed
        if key not in self._derivations:
            self._derivations[key] = Derivation(problem, self.domains, self.witness)
        derivation = self._derivations[key]
        return self._routes.setdefault((id(derivation), target), Routes(derivation, target))

    def verify(self, what: str, derived: Expr, second: SecondRoute, method: Method) -> Verified:
        results = [x.confirm(what, x.of(derived), second, method) for x in self.trials(what)]
        conditions = (x for one in self._derivations.values() for x in one.conditions)
        result = replace(results[0], conditions=tuple(dict.fromkeys(conditions)))
        return (
            result
            if derived.is_number
            else replace(result, value=math.nan, form=derived, beyond_floats="")
        )

    def trials(self, what: str) -> list[Trial]:
        """Those at which everything that the derivations assumed is true."""
        if not self.domains:
            return self._trials
        assumed = [x for one in self._derivations.values() for x in one.context.conditions]
        suitable = (t for t in self._candidates() if all(evaluated(t.of(x)) > 0 for x in assumed))
        trials = list(islice(suitable, CHECKS_OF_A_FORMULA))
        if len(trials) < CHECKS_OF_A_FORMULA:
            raise ModelError(f"The formula for {what} holds too rarely to be checked. Give values.")
        return trials

    def _candidates(self) -> Iterator[Trial]:
        yield from list(self._trials)
        for trial in islice(self._source, _MOST_WITNESSES - len(self._trials)):
            self._trials.append(trial)
            yield trial
