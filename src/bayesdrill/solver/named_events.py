"""Named events, such as `P(A) = 0.4; P(D | A) = 0.02`, and what they determine."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from bayesdrill.checks import Check
from bayesdrill.errors import unknown_name
from bayesdrill.notation.decimals import brief
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.statements import EventProbability
from bayesdrill.notation.tree import (
    CONNECTIVES,
    Apply,
    Name,
    Node,
    combine,
    names_in,
    number,
    substitute,
)
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver.numeric.event_bounds import probability_bounds
from bayesdrill.solver.problem import Constraint, ImpossibleError, ModelError, TooHardError
from bayesdrill.solver.symbolic.event_algebra import EventAlgebra, possible_cases
from bayesdrill.solver.verified import Verified, agree
from bayesdrill.solver.verifier import CHECKS_OF_A_FORMULA, CheckPoint

MOST_EVENTS = 12
CERTAIN = number(1)
_ATTEMPTS = 200


@dataclass(frozen=True)
class NamedEvents:
    stated: tuple[Constraint, ...]
    independent: tuple[tuple[str, ...], ...]
    """The groups that the model says are mutually independent."""

    @classmethod
    def of(
        cls, statements: Iterable[EventProbability], independent: Iterable[tuple[str, ...]]
    ) -> "NamedEvents":
        stated = []
        for one in statements:
            event, value = proposition(one.event), one.value
            match event:
                case Apply("not", (Name() as plain,)):
                    event, value = plain, Apply("-", (CERTAIN, value))
            stated.append(
                Constraint(event, proposition(one.given) if one.given else CERTAIN, value)
            )
        events = cls(tuple(stated), tuple(independent))
        if len(events.names) > MOST_EVENTS:
            raise ModelError(f"A model has at most {MOST_EVENTS} named events.")
        events._require_known(name for group in events.independent for name in group)
        for name in sorted(events.free & {*events.names}):
            raise ModelError(f"{name} is an event, so it cannot also be a number.")
        return events

    def given(self, values: Mapping[str, Node]) -> "NamedEvents":
        """The events with these values put in. It refuses probabilities that cannot all hold."""
        stated = tuple(replace(one, value=substitute(one.value, values)) for one in self.stated)
        events = replace(self, stated=stated)
        _ = events.check_points
        return events

    @cached_property
    def names(self) -> list[str]:
        return sorted(names_in(*(x for one in self.stated for x in (one.event, one.given))))

    @property
    def free(self) -> frozenset[str]:
        return names_in(*(one.value for one in self.stated))

    @cached_property
    def check_points(self) -> list[CheckPoint]:
        """Values for the free symbols, if there are any, at which the statements are consistent."""
        generator, found = random.Random(0), list[CheckPoint]()
        for attempt in range(_ATTEMPTS if self.free else 1):
            # A symbol may have to be large, as in P(A) = 1/n.
            draws = (
                Fraction(1 + int(96 * generator.random()), 97)
                ** (-1 if attempt > 20 and generator.random() < 0.5 else 1)
                for _ in self.free
            )
            point = CheckPoint(dict(zip(sorted(self.free), draws, strict=True)))
            if self._is_consistent(self._explicit, point):
                found.append(point)
            if len(found) == (CHECKS_OF_A_FORMULA if self.free else 1):
                return found
        for one in self.stated:
            if not names_in(one.value) and not 0 <= (value := evaluate(one.value)) <= 1:
                raise ModelError(f"A probability must be between 0 and 1, not {brief(value)}.")
        raise ModelError("The stated probabilities contradict one another.")

    @cached_property
    def partitions(self) -> list[tuple[str, ...]]:
        """The groups that condition the same event, and whose probabilities sum to 1."""
        found: list[tuple[str, ...]] = []
        for cases in self._conditionals.values():
            causes = {x.given for x in cases if isinstance(x.given, Name)}
            group = tuple(sorted(names_in(*causes)))
            if len(group) < 2 or group in found or not {*group} <= self._marginals.keys():
                continue
            constraints = [*self._explicit, *map(_exactly_one, [*found, group])]
            fits = all(self._is_consistent(constraints, point) for point in self.check_points)
            if fits and self._sum_to_one([self._marginals[name] for name in group]):
                found.append(group)
        return found

    @cached_property
    def tests(self) -> dict[str, list[Constraint]]:
        """The events that are stated only through one probability in each case of their causes."""
        cases, found = possible_cases(self.names, self._constraints), {}
        for name, own in self._conditionals.items():
            mentions = sum(name in names_in(one.event) for one in self.stated)
            covers = all(sum(evaluate(one.given, case) for one in own) == 1 for case in cases)
            if mentions == len(own) and covers:
                found[name] = own
        return found

    def probability(self, event: Node, given: Node = CERTAIN) -> Verified:
        self._require_known(names_in(event, given))
        assumes = self.needs_independence(event, given)
        constraints = [*self._constraints, *(self._independent_tests if assumes else ())]
        derived = (self._with_independence if assumes else self._algebra).probability(event, given)
        results = []
        for point in self.check_points:
            bounds = probability_bounds(self.names, _at(constraints, point), event, given)
            if bounds is None:
                raise ImpossibleError("The condition has probability zero.")
            if derived is None:
                raise self._undetermined(*bounds)
            value = point.of(derived)
            spread = 1e-3 if value == 0 else 0
            results += [agree("a probability", value, x, "enumeration", spread) for x in bounds]
        assert derived is not None
        return (
            results[0] if derived.is_number else Verified(math.nan, derived, Check("enumeration"))
        )

    def needs_independence(self, event: Node, given: Node = CERTAIN) -> bool:
        """Whether the answer needs the tests to be independent, given their causes."""
        return self._algebra.probability(event, given) is None and bool(self._independent_tests)

    @cached_property
    def _marginals(self) -> dict[str, Node]:
        alone = (x for x in self.stated if x.given == CERTAIN)
        return {x.event.name: x.value for x in alone if isinstance(x.event, Name)}

    @cached_property
    def _conditionals(self) -> dict[str, list[Constraint]]:
        found = defaultdict(list)
        for one in self.stated:
            if isinstance(one.event, Name) and one.given != CERTAIN:
                found[one.event.name].append(one)
        return dict(found)

    @cached_property
    def _explicit(self) -> list[Constraint]:
        """The stated probabilities, and what the stated independence means."""
        constraints = list(self.stated)
        for group in self.independent:
            known = [name for name in group if name in self._marginals]
            if len(known) < len(group) - 1:
                raise ModelError(
                    f"To use independent({', '.join(group)}), state the probability of each of "
                    "them, or of all but one."
                )
            for name in known:
                others = tuple(other for other in group if other != name)
                constraints.append(Constraint(Name(name), CERTAIN, self._marginals[name], others))
        return constraints

    @cached_property
    def _constraints(self) -> list[Constraint]:
        return [*self._explicit, *map(_exactly_one, self.partitions)]

    @cached_property
    def _independent_tests(self) -> list[Constraint]:
        """Given its causes, each test is independent of the other tests and of their causes."""
        by_causes: dict[frozenset[Node], list[Constraint]] = defaultdict(list)
        for own in self.tests.values():
            by_causes[frozenset(one.given for one in own)] += own
        network = names_in(
            *(x for own in by_causes.values() for c in own for x in (c.event, c.given))
        )
        constraints = []
        for causes, own in by_causes.items():
            # Events whose probabilities always sum to 1 may well be the outcomes of one test.
            if all(self._sum_to_one([x.value for x in own if x.given == c]) for c in causes):
                continue
            for one in own:
                others = tuple(sorted(network - self._effects(names_in(one.event))))
                constraints.append(replace(one, others=others))
        together = [*self._constraints, *constraints]
        is_consistent = all(self._is_consistent(together, x) for x in self.check_points)
        return constraints if len(self.tests) > 1 and is_consistent else []

    @cached_property
    def _algebra(self) -> EventAlgebra:
        return EventAlgebra(self.names, self._constraints)

    @cached_property
    def _with_independence(self) -> EventAlgebra:
        return EventAlgebra(self.names, [*self._constraints, *self._independent_tests])

    def _effects(self, names: frozenset[str]) -> frozenset[str]:
        """These events, and all that are stated given them, however remotely."""
        grown = names | names_in(*(x.event for x in self.stated if names & names_in(x.given)))
        return names if grown == names else self._effects(grown)

    def _sum_to_one(self, values: Sequence[Node]) -> bool:
        return all(evaluate(point(combine("+", *values))) == 1 for point in self.check_points)

    def _is_consistent(self, constraints: Sequence[Constraint], point: CheckPoint) -> bool:
        given = _at(constraints, point)
        in_range = all(0 <= evaluate(one.value) <= 1 for one in given)
        return in_range and probability_bounds(self.names, given, CERTAIN, CERTAIN) is not None

    def _require_known(self, names: Iterable[str]) -> None:
        for name in sorted({*names} - {*self.names}):
            raise ModelError(unknown_name("event called", name, self.names))

    def _undetermined(self, low: float, high: float) -> ModelError:
        if high - low < 1e-9 * high:
            return TooHardError(
                "This follows only because some combinations of the events have no probability "
                "left. State them, as in P(A and B) = 0."
            )
        return ModelError(
            "The stated probabilities do not determine it. Events are a partition only if they "
            "condition the same event and their probabilities sum to 1. State what is missing, "
            "such as P(D | not A) = 0.1, P(A and B) = 0 or independent(A, B)."
        )


def proposition(node: Node) -> Node:
    """A proposition about named events, with `A^c` as `not A`."""
    match node:
        case Name():
            return node
        case Apply("^", (event, Name("c"))):
            return Apply("not", (proposition(event),))
        case Apply(connective, parts) if connective in CONNECTIVES:
            return Apply(connective, tuple(map(proposition, parts)))
    raise ModelError(
        f"{expression_text(node)[:40]} is not a named event, such as A, not A or A and B. For the "
        "values of a variable, write X ~ Discrete(0: 0.2, 1: 0.8)."
    )


def _exactly_one(names: Sequence[str]) -> Constraint:
    return Constraint(Apply("=", (combine("+", *map(Name, names)), CERTAIN)), CERTAIN, CERTAIN)


def _at(constraints: Iterable[Constraint], point: CheckPoint) -> list[Constraint]:
    return [replace(one, value=point(one.value)) for one in constraints]
