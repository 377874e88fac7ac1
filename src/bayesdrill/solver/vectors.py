"""Dirichlet and multinomial laws, as betas and binomials.

The first category takes a beta share of the whole, the next a beta share of what is left, and so
on. Putting the categories that a query names first lets all the others be lumped together.
"""

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.statements import Sample
from bayesdrill.notation.tree import Apply, Name, Node, combine, names_in, number
from bayesdrill.solver.problem import ModelError, Observed, Problem
from bayesdrill.solver.validation import check_tallies


def with_dirichlet_priors(problem: Problem) -> Problem:
    """The problem with a flat or Jeffreys prior on multinomial probabilities as a Dirichlet."""
    unknowns = dict(problem.unknowns)
    for item in problem.observed:
        name = _shared_probabilities(item.law)
        each = (
            {"Flat": Fraction(1), "Jeffreys": Fraction(1, 2)}.get(unknowns[name].family)
            if name in unknowns
            else None
        )
        if each:
            unknowns[name] = DistributionSpec(
                "Dirichlet", vector=(number(each),) * len(item.data.nodes())
            )
    problem = replace(problem, unknowns=unknowns)
    _check_vectors(problem)
    return problem


def components_of(problem: Problem, name: str) -> list[str]:
    """The component names `p[1]`, `p[2]`, ..., or none if the unknown is a scalar."""
    law = problem.unknowns[name]
    vector = (
        problem.unknowns[shared].vector if (shared := _shared_probabilities(law)) else law.vector
    )
    return [f"{name}[{index}]" for index in range(1, len(vector) + 1)]


def all_components(problem: Problem) -> list[str]:
    return [x for name in problem.unknowns for x in components_of(problem, name)]


def as_scalars(
    problem: Problem, wanted: Collection[str], jointly: bool = False
) -> tuple[Problem, dict[str, Node]]:
    """A problem with no vector, and what each wanted component is in its terms.

    If `jointly`, the lumped categories count as they do at the joint mode, not on average.
    """
    unknowns: dict[str, DistributionSpec] = {}
    meanings: dict[str, Node] = {}
    shares: dict[str, dict[int, Node]] = {}
    for name, law in problem.unknowns.items():
        if law.family == "Dirichlet":
            users = [n for n, x in problem.unknowns.items() if _shared_probabilities(x) == name]
            order = _wanted_places(problem, [name, *users], wanted) or [0]
            shares[name] = _break_stick(name, law, order, jointly, unknowns, meanings)
        elif law.family == "Multinomial":
            shared = _shared_probabilities(law)
            chances = (
                shares[shared] if shared else _chances(law, _wanted_places(problem, [name], wanted))
            )
            left = law.arguments[0][1]
            for place, chance in chances.items():
                part = f"{name}[{place + 1}]"
                unknowns[part] = DistributionSpec("Binomial", (("n", left), ("p", chance)))
                left = Apply("-", (left, Name(part)))
            meanings |= {x: left for x in components_of(problem, name) if x not in unknowns}
        else:
            unknowns[name] = law
    observed = [x for item in problem.observed for x in _binomials(item, shares)]
    return Problem(unknowns, tuple(observed)), meanings


def _shared_probabilities(law: DistributionSpec) -> str:
    """The name of a multinomial's Dirichlet, if it has one."""
    match law.family, law.vector:
        case "Multinomial", (Name(name),):
            return name
    return ""


def _wanted_places(problem: Problem, names: list[str], wanted: Collection[str]) -> list[int]:
    """The categories that need a variable. If all are wanted, the last is the remainder."""
    listed = [components_of(problem, name) for name in names]
    places = [place for place in range(len(listed[0])) if any(x[place] in wanted for x in listed)]
    return places[: len(listed[0]) - 1]


def _break_stick(
    name: str,
    law: DistributionSpec,
    order: list[int],
    jointly: bool,
    unknowns: dict[str, DistributionSpec],
    meanings: dict[str, Node],
) -> dict[int, Node]:
    shares: dict[int, Node] = {}
    left: list[Node] = []
    for place in order:
        others = [x for index, x in enumerate(law.vector) if index != place and index not in shares]
        rest = combine("+", *others, *([number(1 - len(others))] if jointly else []))
        stick = f"{name}_share{place + 1}" if left else f"{name}[{place + 1}]"
        unknowns[stick] = DistributionSpec("Beta", (("a", law.vector[place]), ("b", rest)))
        shares[place] = Name(stick)
        meanings[f"{name}[{place + 1}]"] = combine("*", *left, Name(stick))
        left.append(Apply("-", (number(1), Name(stick))))
    if len(order) == len(law.vector) - 1:
        (last,) = set(range(len(law.vector))) - set(order)
        meanings[f"{name}[{last + 1}]"] = combine("*", *left)
    return shares


def _chances(law: DistributionSpec, order: list[int]) -> dict[int, Node]:
    """Each category's probability, given that the earlier ones did not occur."""
    return {
        place: Apply("/", (law.vector[place], combine("+", *rest))) if step else law.vector[place]
        for step, place in enumerate(order)
        for rest in [[x for index, x in enumerate(law.vector) if index not in order[:step]]]
    }


def _binomials(item: Observed, shares: dict[str, dict[int, Node]]) -> list[Observed]:
    if not (shared := _shared_probabilities(item.law)):
        return [item]
    counts, parts = dict(enumerate(item.data.nodes())), []
    for place, share in shares[shared].items():
        law = DistributionSpec("Binomial", (("n", combine("+", *counts.values())), ("p", share)))
        parts.append(Observed(f"{item.name}[{place + 1}]", law, Sample((counts.pop(place),))))
    return parts


def _check_vectors(problem: Problem) -> None:
    vectors = {name for name, law in problem.unknowns.items() if law.vector}
    for name, law in problem.laws:
        shared = _shared_probabilities(law)
        if law.family == "Multinomial" and len(law.vector) == 1:
            prior = problem.unknowns.get(shared)
            if prior is None or prior.family != "Dirichlet":
                raise ModelError(f"In {name} ~ Multinomial, p must be a Dirichlet or a list.")
        for other in {x.partition("[")[0] for x in law.names - {shared}} & vectors:
            raise ModelError(f"{other} has several values, so only a Multinomial can take it.")
        if law.family == "Dirichlet" and any(
            not names_in(x) and evaluate(x) <= 0 for x in law.vector
        ):
            raise ModelError(f"In {name} ~ Dirichlet, every parameter must be positive.")
    for item in problem.observed:
        if item.law.family == "Dirichlet" or (
            item.law.vector and not isinstance(item.data, Sample)
        ):
            raise ModelError(
                f"{item.name} cannot be observed so. A Multinomial takes a list of counts."
            )
        if shared := _shared_probabilities(item.law):
            size, counts = item.law.arguments[0][1], item.data.nodes()
            categories = len(problem.unknowns[shared].vector)
            if len(counts) != categories:
                raise ModelError(f"{item.name} must list {categories} counts.")
            if not names_in(size, *counts):
                check_tallies(item.name, list(map(evaluate, counts)), categories, evaluate(size))
