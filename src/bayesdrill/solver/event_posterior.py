"""A model of named events, in the form that queries and questions use."""

from dataclasses import dataclass, field, replace

from bayesdrill.notation.decimals import Numeric
from bayesdrill.notation.events import Event, joined, parse_proposition
from bayesdrill.notation.tree import Node
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.inheritance import inherits_checks
from bayesdrill.solver.named_events import CERTAIN, NamedEvents, proposition
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import ModelError, Problem
from bayesdrill.solver.verified import Verified

ONLY_PROBABILITIES = "A model of named events gives only probabilities, such as P(A | D)."


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EventPosterior(Posterior):
    """The probabilities of named events. It has no unknowns, so it answers no other query."""

    model: BoundModel = field(default_factory=lambda: BoundModel(Problem({}), Problem({}), {}, {}))
    events: NamedEvents
    condition: Node = CERTAIN

    @property
    def subject(self) -> Node:
        raise ModelError(ONLY_PROBABILITIES)

    def given(self, condition: str | Node, **values: Numeric) -> "EventPosterior":
        earlier = [] if self.condition == CERTAIN else [self.condition]
        return replace(self, condition=joined("and", [*earlier, _named(condition)]))

    @inherits_checks
    def probability(self, event: str | Node | Event, **values: Numeric) -> Verified:
        return self.events.probability(_named(event), self.condition)

    def needs_independence(self, event: Node) -> bool:
        return self.events.needs_independence(_named(event), self.condition)


def _named(event: str | Node | Event) -> Node:
    if isinstance(event, Event):
        raise ModelError(ONLY_PROBABILITIES)
    return proposition(parse_proposition(event) if isinstance(event, str) else event)
