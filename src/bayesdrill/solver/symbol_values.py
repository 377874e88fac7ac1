"""Random values for a problem's free symbols, at which a formula can be checked."""

import random
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from bayesdrill.notation.events import event_of
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.families import (
    CHANCE,
    COUNT,
    FAMILIES,
    NON_NEGATIVE,
    POSITIVE,
    PROBABILITY,
    REAL,
    Domain,
)
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.statements import SampleSummary
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Apply, Name, Node, names_in
from bayesdrill.solver.parameters import ParameterSpace
from bayesdrill.solver.problem import ModelError, Problem
from bayesdrill.solver.supports import Values, ordinary_point, span_of, trial_points
from bayesdrill.solver.validation import validate, with_natural_bounds

_ATTEMPTS = 300


def domains_of(problem: Problem, more: Iterable[str], space: ParameterSpace) -> dict[str, Domain]:
    """Each symbol's domain: that of a parameter or datum that it stands for, or else positive."""
    found: dict[str, Domain] = {}

    def note(node: Node, domain: Domain) -> None:
        if isinstance(node, Name) and found.get(node.name, REAL) is REAL:
            found[node.name] = domain

    for _, whole in problem.laws:
        for law in (whole, *whole.leaves()):
            for name, node in law.arguments:
                if name not in ("lo", "hi", "f"):
                    note(node, FAMILIES[law.family].domains[name])
                elif name != "f" and law.counts:
                    note(node, COUNT)
            for weight in [w for _, w in law.atoms] + [w for w, _ in law.components]:
                note(weight, PROBABILITY)
    for item in problem.observed:
        data, law = item.data, item.law
        if isinstance(data, SampleSummary):
            note(data.n, COUNT)
            if (total := _total(data)) and (law.counts or law.family == "Normal"):
                note(total, COUNT if law.counts else REAL)
        for node in [data.mean] if isinstance(data, SampleSummary) else data.values:
            whole_numbers = (law.counts or law.vector) and not isinstance(data, SampleSummary)
            signed = any(FAMILIES[one.family].support[0] != "0" for one in law.leaves())
            if law.partner and not law.counts and not _starts_from_zero(law):
                note(node, REAL)
            if whole_numbers or (signed and law.family not in ("Uniform", "Pareto", "Density")):
                note(node, COUNT if whole_numbers else REAL)
    counts = {name for name, law in problem.unknowns.items() if law.counts}
    for one in (x for event in problem.events for x in event_of(event).comparisons):
        for side, other in ((one.left, one.right), (one.right, one.left)):
            if names_in(side) and names_in(side) <= counts:
                note(other, COUNT)
    found |= dict.fromkeys(names_in(*space.sizes), COUNT)
    return {
        name: _within_range(name, found.get(name), space)
        for name in sorted({*problem.free, *more, *space.names})
    }


def _starts_from_zero(law: DistributionSpec) -> bool:
    low, _ = law.natural_ends
    return low is not None and not names_in(low) and evaluate(low) >= 0


def _within_range(name: str, domain: Domain | None, space: ParameterSpace) -> Domain:
    """The domain of a symbol whose range the model may state."""
    if name not in names_in(*space.conditions) or domain not in (None, REAL):
        return domain or POSITIVE
    low, _ = space.span(name)
    if low is None or low < 0:
        return REAL
    return NON_NEGATIVE if low == 0 and space.listed(name) else POSITIVE


def sample_parameters(
    problem: Problem, domains: Mapping[str, Domain], space: ParameterSpace
) -> Iterator[Values]:
    """Values of the symbols at which the problem is valid. They are seeded, so runs repeat."""
    if not domains:
        validate(with_natural_bounds(problem, {}), {})
        yield {}
        return
    generator, faults, found = random.Random(0), [], False
    for attempt in range(_ATTEMPTS):
        values = {name: _draw(domain, generator, attempt) for name, domain in domains.items()}
        for name in sorted(names_in(*space.conditions)):
            values[name] = _in_range(name, values[name], domains[name], space, generator)
        try:
            if not space.holds(values):
                raise ModelError("Check the ranges that it states for them.")
            _draw_data(problem, values, generator)
            validate(with_natural_bounds(problem, values), values)
        except (ModelError, NotationError) as fault:
            faults.append(fault)
        else:
            found = True
            yield values
    if not found:
        raise ModelError(f"No values of {', '.join(domains)} suit this model. {faults[0]}")


def _total(data: SampleSummary) -> Node | None:
    """The sum, if the summary gives that in place of the mean."""
    match data.mean:
        case Apply("/", (total, n)) if n == data.n:
            return total
    return None


def _draw(domain: Domain, generator: random.Random, attempt: int) -> Fraction:
    if domain is COUNT:
        return Fraction(3 + int(10 * generator.random()))
    share = Fraction(1 + int(97 * generator.random()), 100)
    # A symbol of no known range may have to be small, as in Bernoulli(1 - q).
    if domain in (PROBABILITY, CHANCE) or (attempt > 20 and generator.random() < 0.5):
        return share
    return (2 + 5 * share) * (-1 if domain is REAL and attempt and generator.random() < 0.4 else 1)


def _in_range(
    name: str, drawn: Fraction, domain: Domain, space: ParameterSpace, generator: random.Random
) -> Fraction:
    if values := space.listed(name):
        return evaluate(values[int(len(values) * generator.random())])
    low, high = space.span(name)
    if low is not None and high is not None:
        drawn = low + (high - low) * _draw(PROBABILITY, generator, 0)
    elif low is not None and drawn <= low:
        drawn = low + abs(drawn)
    elif high is not None and drawn >= high:
        drawn = high - abs(drawn)
    return Fraction(round(drawn)) if domain is COUNT else drawn


def _draw_data(problem: Problem, values: dict[str, Fraction], generator: random.Random) -> None:
    """Moves the symbols that stand for data into the support of their law."""
    for item in problem.observed:
        point = ordinary_point(problem.unknowns, values)
        data, law = item.data, item.law
        if isinstance(data, SampleSummary):
            symbol = _total(data) or data.mean
            if isinstance(symbol, Name) and law.counts:
                n = evaluate(data.n, values)
                total = Fraction(1 + int((n - 1) * generator.random()))
                values[symbol.name] = total / n if symbol == data.mean else total
        elif law.vector:
            if isinstance(size := law.arguments[0][1], Name):
                values[size.name] = sum((evaluate(x, values) for x in data.values), Fraction(0))
        else:
            for node in data.values:
                if isinstance(node, Name):
                    values[node.name] = _inside(law, point, values[node.name], generator)


def _inside(
    law: DistributionSpec, point: Values, drawn: Fraction, generator: random.Random
) -> Fraction:
    share = Fraction(1 + int(97 * generator.random()), 100)
    if law.atoms or law.components:
        points = trial_points(law, point)[: len(law.atoms) or 3]
        return points[int(share * len(points))]
    low, high = span_of(law, point)
    if low is None:
        return drawn if high is None else high - abs(drawn)
    if high is None:
        return low + abs(drawn)
    if not law.counts:
        return low + (high - low) * share
    # Away from the ends where there is room, since a formula for the mode may fail there.
    margin = int(high - low >= 2)
    return low + margin + int((high - low + 1 - 2 * margin) * share)
