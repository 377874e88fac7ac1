"""A query derived once with symbols for a model's numbers, to be checked afresh at any others."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

import sympy
from sympy import Expr

from bayesdrill.checks import Method
from bayesdrill.notation.decimals import as_fraction
from bayesdrill.notation.events import Event
from bayesdrill.notation.exact import evaluate, value_and_roundings
from bayesdrill.notation.families import POSITIVE, REAL
from bayesdrill.notation.laws import Law
from bayesdrill.notation.tree import Name, Node
from bayesdrill.solver import distributions
from bayesdrill.solver.distributions import NamedDistribution
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.routes import Bench, SecondRoute, Trial
from bayesdrill.solver.setting import Focus, Setting
from bayesdrill.solver.supports import Values
from bayesdrill.solver.symbolic.areas import normal_area
from bayesdrill.solver.symbolic.expressions import DIGITS, NoClosedFormError, rational, to_fraction
from bayesdrill.solver.symbolic.naming import parameters_text
from bayesdrill.solver.symbolic.rehearsal import later, rehearsal
from bayesdrill.solver.symbolic.writing import to_node
from bayesdrill.solver.verified import Verified, unchecked
from bayesdrill.solver.witnesses import domains_of

T = TypeVar("T")

# A 40-figure root this near so short a fraction is that fraction, as the root of 1/9 is.
_SHORT, _NEAR = 10**12, Fraction(1, 10**32)


class Formula(Protocol[T]):
    @property
    def conditions(self) -> tuple[Node, ...]:
        """It holds where all of these are positive."""

    def verified_at(self, trial: Trial, afresh: Callable[[], T]) -> T:
        """`afresh` gives the same answer the long way."""


class _Step(NamedTuple):
    name: str
    function: Callable[..., Expr]
    arguments: list[Node]


@dataclass(frozen=True)
class _Number:
    conditions: tuple[Node, ...]
    what: str
    steps: list[_Step]
    node: Node
    second: SecondRoute
    method: Method

    def verified_at(self, trial: Trial, afresh: Callable[[], Verified]) -> Verified:
        values, is_rounded = dict(trial.values), False
        for name, function, arguments in self.steps:
            parts = [_value(node, values) for node in arguments]
            result = function(*(rational(value) for value, _ in parts))
            is_rounded |= not (result.is_Rational and all(exact for _, exact in parts))
            values[name] = _as_fraction(result)
        value, is_exact = _value(self.node, values)
        is_exact &= not is_rounded
        answer = trial.confirm(self.what, value, self.second, self.method)
        return answer if is_exact else answer.irrational(lambda: afresh().exact)


@dataclass(frozen=True)
class _Distribution:
    conditions: tuple[Node, ...]
    focus: Focus
    law: Law

    def verified_at(
        self, trial: Trial, afresh: Callable[[], NamedDistribution | None]
    ) -> NamedDistribution:
        parts = {name: _value(node, trial.values) for name, node in self.law.arguments}
        if not all(exact for _, exact in parts.values()):
            raise NoClosedFormError
        shown = parameters_text(self.law.family, {k: rational(x) for k, (x, _) in parts.items()})
        text = f"{self.law.family}({', '.join(shown)})"
        return distributions.verified_text(self.focus, text, trial)


def number_formula(
    general: Setting, witness: Values, ask: Callable[[Posterior], Verified]
) -> Formula[Verified]:
    """Where the derivation turns on a sign, it takes the case that holds at the witness."""
    setting = _Rehearsal.at(general, witness)
    with rehearsal() as late:
        ask(Posterior(setting))
        ((what, derived, second, method),) = setting.recorder.claims
        derived = derived.replace(normal_area, _late_area)
    read = partial(_read, names={*witness, *(step.symbol.name for step in late)})
    steps = [_Step(x.symbol.name, x.function, list(map(read, x.arguments))) for x in late]
    return _Number(setting.recorder.conditions, what, steps, read(derived), second, method)


def distribution_formula(
    general: Setting, witness: Values, name: str
) -> Formula[NamedDistribution | None]:
    setting = _Rehearsal.at(general, witness)
    with rehearsal():
        focus = setting.focus([name])
        family, parameters = distributions.whole_family(focus)
    # Which other name a kernel gets may turn on the numbers, as a flat power is a Uniform.
    if family not in ("Beta", "Gamma", "Normal"):
        raise NoClosedFormError
    law = Law(family, tuple((key, _read(x, witness)) for key, x in parameters.items()))
    return _Distribution(setting.recorder.conditions, focus, law)


def holds(formula: Formula[T], values: Values) -> bool:
    return all(evaluate(condition, values).numerator > 0 for condition in formula.conditions)


def _value(node: Node, values: Values) -> tuple[Fraction, bool]:
    """The value, and whether it is exact."""
    value, roundings = value_and_roundings(node, values)
    if "gamma" in roundings:
        # That is only a float, and a ratio of two may be a fraction that a stem prints.
        raise NoClosedFormError
    if not roundings:
        return value, True
    short = value.limit_denominator(_SHORT)
    room = _NEAR * abs(value) if {"sqrt", "^"}.issuperset(roundings) else 0
    return (short, True) if abs(value - short) <= room and abs(short) < _SHORT else (value, False)


def _as_fraction(number: Expr) -> Fraction:
    if not number.is_Rational:
        number = number if number.is_Float else number.evalf(DIGITS)
        # A far tail's area, written as a fraction, would fill the memory.
        if not 1e-300 < abs(float(number)) < 1e300:
            raise NoClosedFormError
    return to_fraction(sympy.Rational(number))


def _read(expression: Expr, names: Iterable[str]) -> Node:
    if expression.has(sympy.Float, sympy.oo, -sympy.oo):
        raise NoClosedFormError
    return to_node(expression, set(names))


def _late_area(low: Expr, high: Expr) -> Expr:
    if low.is_infinite or high.is_infinite:
        return later(partial(normal_area, -sympy.oo), high if low.is_infinite else -low)
    return later(normal_area, low, high)


class _Recorder(Bench):
    """Keeps what it is asked to verify, and runs no check."""

    def __init__(self, general: Setting, witness: Values) -> None:
        # A symbol of no known range is positive, unless these numbers show otherwise.
        domains = {
            name: REAL if domain is POSITIVE and witness[name] <= 0 else domain
            for name, domain in domains_of(general.problem, witness).items()
        }
        super().__init__(domains, iter([witness]))
        self.claims: list[tuple[str, Expr, SecondRoute, Method]] = []

    @property
    def conditions(self) -> tuple[Node, ...]:
        positive = (Name(name) for name, domain in self.domains.items() if domain is POSITIVE)
        return *positive, *(_read(x, self.domains) for x in dict.fromkeys(self.assumed))

    def verify(self, what: str, derived: Expr, second: SecondRoute, method: Method) -> Verified:
        self.claims.append((what, derived, second, method))
        return unchecked(as_fraction(0), method)


@dataclass(frozen=True)
class _Rehearsal(Setting):
    recorder: _Recorder = field(kw_only=True)

    @classmethod
    def at(cls, general: Setting, witness: Values) -> "_Rehearsal":
        parts = general.stated, general.problem, general.constants, general.observations
        return cls(*parts, recorder=_Recorder(general, witness))

    def bench(self, symbols: Iterable[str] = (), event: Event | None = None) -> Bench:
        if set(symbols) - {*self.names, *self.recorder.domains}:
            raise NoClosedFormError
        return self.recorder
