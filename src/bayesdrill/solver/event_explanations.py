"""A problem about named events in words, as Markdown."""

from collections.abc import Iterator
from contextlib import suppress

from bayesdrill.notation.events import conjuncts, joined
from bayesdrill.notation.latex import expression_latex, names_in_prose, proposition_latex
from bayesdrill.notation.tree import Node, names_in
from bayesdrill.solver.event_posterior import EventPosterior
from bayesdrill.solver.named_events import CERTAIN, NamedEvents, proposition
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.symbolic.writing import rounded_latex

INDEPENDENT_TESTS = (
    "Each event that is stated only given its causes is taken to be independent of the other "
    "such events, once its causes are known."
)


def event_readings(events: NamedEvents) -> Iterator[str]:
    for one in events.stated:
        yield f"${_chance(one.event, one.given)} = {expression_latex(one.value)}$."
    for group in events.independent:
        yield f"{names_in_prose(group)} are independent."
    for group in events.partitions:
        yield (
            f"{names_in_prose(group)} condition the same event, and their probabilities sum to 1. "
            "So they are taken as a partition: exactly one of them occurs."
        )


def event_reason(typed: Node, posterior: EventPosterior) -> str:
    """Bayes' rule and the law of total probability, as far as the model gives their terms."""
    events, event, given = posterior.events, proposition(typed), posterior.condition
    steps = []
    if posterior.needs_independence(event):
        steps.append(f"{INDEPENDENT_TESTS} If that is not so, state their joint probabilities.")
    with suppress(ModelError):
        steps += _total_probability(events, event if given == CERTAIN else given)
    if given != CERTAIN:
        both = joined("and", [*conjuncts(event), *conjuncts(given)])
        rule = rf"{_chance(event, given)} = \frac{{{_chance(both)}}}{{{_chance(given)}}}"
        with suppress(ModelError):
            rule += rf" = \frac{{{_value(events, both)}}}{{{_value(events, given)}}}"
        steps.append(f"By the definition of conditional probability,\n\n$${rule}.$$")
    return "\n\n".join(steps) or "Add up the probabilities of the cases in which this occurs."


def _total_probability(events: NamedEvents, event: Node) -> list[str]:
    """The sum over the causes, if the event is about tests that share them."""
    tests = [events.tests.get(name, []) for name in sorted(names_in(event))]
    causes = [one.given for one in tests[0]]
    if not causes or any({one.given for one in own} != {*causes} for own in tests):
        return []
    terms = (rf"{_value(events, x)} \times {_value(events, event, x)}" for x in causes)
    total = f"{_chance(event)} = {' + '.join(terms)} = {_value(events, event)}"
    return [f"By the law of total probability,\n\n$${total}.$$"]


def _value(events: NamedEvents, event: Node, given: Node = CERTAIN) -> str:
    exact = events.probability(event, given).exact
    assert exact is not None
    return rf"\left({rounded_latex(exact)}\right)" if exact.is_Add else rounded_latex(exact)


def _chance(event: Node, given: Node = CERTAIN) -> str:
    condition = "" if given == CERTAIN else rf" \mid {proposition_latex(given)}"
    return f"P({proposition_latex(event)}{condition})"
