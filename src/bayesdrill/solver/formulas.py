"""A query derived once with symbols for a model's numbers, to be checked afresh at any others."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
import sympy
from sympy import Expr

from bayesdrill.checks import Method
from bayesdrill.notation.events import Event
from bayesdrill.notation.exact import evaluate, value_and_roundings
from bayesdrill.notation.families import POSITIVE, REAL
from bayesdrill.notation.tree import Name, Node
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import Problem
from bayesdrill.solver.routes import Bench, SecondRoute, Trial
from bayesdrill.solver.setting import Setting
from bayesdrill.solver.supports import Values
from bayesdrill.solver.symbolic.expressions import NoClosedFormError
from bayesdrill.solver.symbolic.writing import to_node
from bayesdrill.solver.verified import Verified, agree, unchecked
from bayesdrill.solver.witnesses import domains_of

# A 40-figure value this near so short a fraction is that fraction, as the root of 1/9 is.
_SHORT, _NEAR = 10**12, 1e-32


@dataclass(frozen=True)
class Formula:
    what: str
    node: Node
    conditions: tuple[Node, ...]
    """It holds where all of these are positive."""
    second: SecondRoute
    method: Method

    def holds_at(self, values: Values) -> bool:
        return all(evaluate(condition, values).numerator > 0 for condition in self.conditions)

    def verified_at(self, trial: Trial, exact_form: Callable[[], Expr | None]) -> Verified:
        """`exact_form` is called only if the value is irrational and someone asks for its form."""
        value, roundings = value_and_roundings(self.node, trial.values)
        if "gamma" in roundings:
            # It is only a float, and a ratio of two may be a fraction that a stem prints.
            raise NoClosedFormError
        is_rational = not roundings
        if roundings and abs(value - (short := value.limit_denominator(_SHORT))) < _NEAR * abs(
            value
        ):
            value, is_rational = short, True
        with np.errstate(all="ignore"):
            found = self.second(trial)
        second, spread = found if isinstance(found, tuple) else (found, 0)
        result = agree(self.what, value, second, self.method, spread)
        return result if is_rational else result.irrational(exact_form)


def derive_formula(
    general: Setting, witness: Values, ask: Callable[[Posterior], Verified]
) -> Formula:
    """Where the derivation turns on a sign, it takes the case that holds at the witness."""
    bench = _Recorder(general.problem, witness)
    parts = general.stated, general.problem, general.constants, general.observations
    ask(Posterior(_Rehearsal(*parts, recorder=bench)))
    (formula,) = bench.formulas
    return formula


class _Recorder(Bench):
    """Keeps each derived formula with its second route, and runs no check."""

    def __init__(self, problem: Problem, witness: Values) -> None:
        # A symbol of no known range is positive, unless these numbers show otherwise.
        domains = {
            name: REAL if domain is POSITIVE and witness[name] <= 0 else domain
            for name, domain in domains_of(problem, witness).items()
        }
        super().__init__(domains, iter([witness]))
        self.formulas: list[Formula] = []

    def verify(self, what: str, derived: Expr, second: SecondRoute, method: Method) -> Verified:
        if derived.has(sympy.Float):
            raise NoClosedFormError
        conditions: list[Node] = [Name(x) for x, one in self.domains.items() if one is POSITIVE]
        conditions += [to_node(x, self.domains) for x in dict.fromkeys(self.assumed)]
        node = to_node(derived, self.domains)
        self.formulas.append(Formula(what, node, tuple(conditions), second, method))
        return unchecked(Fraction(0), method)


@dataclass(frozen=True)
class _Rehearsal(Setting):
    recorder: Bench = field(kw_only=True)

    def bench(self, symbols: Iterable[str] = (), event: Event | None = None) -> Bench:
        if set(symbols) - {*self.names, *self.recorder.domains}:
            raise NoClosedFormError
        return self.recorder
