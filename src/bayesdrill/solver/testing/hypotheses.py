"""Reading a query's two simple hypotheses as two laws of one observation."""

from dataclasses import dataclass, replace
from fractions import Fraction

from bayesdrill.notation.decimals import brief
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.law_formulas import tidy
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.queries import Query
from bayesdrill.notation.tree import (
    Apply,
    Constant,
    Node,
    combine,
    is_indicator,
    names_in,
    number,
    substitute,
)
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.parameters import ParameterSpace, range_conditions
from bayesdrill.solver.problem import ModelError, Problem, TooHardError
from bayesdrill.solver.restating import parameter_values

_EXAMPLE = "as in power(theta = 1, theta = 2, 0.05)"
_USUAL_LEVEL, _LEAST_LEVEL = Fraction(1, 10), Fraction(1, 10**8)


@dataclass(frozen=True)
class Hypotheses:
    name: str
    laws: tuple[DistributionSpec, DistributionSpec]
    """The law of one observation under the null hypothesis, and then under the alternative."""
    size: Node
    level: Node
    space: ParameterSpace
    """The ranges of the symbols that are left."""


def read_hypotheses(query: Query, model: BoundModel) -> Hypotheses:
    name, model = _one_sample(model)
    known, rest = parameter_values(model, query.condition)
    ranges = range_conditions(substitute(rest, model.constants)) if rest else []
    model = model.with_parameters(known)
    settings = [_simple(model, x) for x in query.arguments[:2]]
    for loose in sorted(settings[0].keys() ^ settings[1].keys()):
        raise ModelError(
            f"Only one hypothesis gives {loose} a value, so the other is not simple. Give it in "
            "both, joined by `and`."
        )
    null, alternative = (model.with_parameters(values) for values in settings)
    if null.samples != alternative.samples:
        raise ModelError("The two hypotheses must have the same sample size.")
    laws = _plain(null.problem.unknowns[name]), _plain(alternative.problem.unknowns[name])
    if len({x.is_discrete for law in laws for x in law.leaves()}) > 1:
        raise TooHardError("The two distributions must both be discrete, or both have a density.")
    level = substitute(query.arguments[2], model.constants)
    bounds = _level_bounds(level, {name, *settings[0]}, names_in(*ranges))
    symbols = {*null.free, *alternative.free, *names_in(level)}
    if not all(names_in(x) <= symbols and _is_inequality(x) for x in ranges):
        raise ModelError(
            "The condition of a power gives another parameter its value, as in | sigma = 2, or "
            "gives a symbol its range, as in | t > 1."
        )
    conditions = (*null.space.conditions, *alternative.space.conditions, *bounds, *ranges)
    space = replace(null.space, conditions=tuple(dict.fromkeys(conditions)))
    return Hypotheses(name, laws, null.samples[name], level, space)


def _one_sample(model: BoundModel) -> tuple[str, BoundModel]:
    """The model as one sample that is not yet observed, and the name of an observation."""
    problem = model.problem
    laws = {law for _, law in problem.laws}
    priors = sorted(x for law in laws for x in law.names & problem.unknowns.keys())
    if priors and not model.free:
        raise ModelError(
            f"{priors[0]} has a distribution. A most powerful test is about a parameter, which "
            "has none. To compare hypotheses under a prior, use bayes_factor."
        )
    if priors or problem.events or len(laws) != 1 or any(law.vector for law in laws):
        raise TooHardError(
            "A most powerful test needs one observation, or independent observations that all "
            "have the same distribution of one value, with no observed event."
        )
    name, law = problem.laws[0]
    if law.family in ("Flat", "Jeffreys"):
        raise ModelError(
            f"{law.family} can only be a prior. Give the observation a proper distribution."
        )
    sizes = [model.samples.get(x, number(1)) for x in problem.unknowns]
    size, *more = [*sizes, *(item.size for item in problem.data)]
    for other in more:
        size = tidy(combine("+", size, other))
    space = replace(model.space, sizes=(*model.space.sizes, size))
    fresh = Problem({name: law})
    return name, BoundModel(fresh, fresh, model.constants, {}, space=space, samples={name: size})


def _simple(model: BoundModel, hypothesis: Node) -> dict[str, Node]:
    values, rest = parameter_values(model, hypothesis)
    if rest or any(names_in(value) & values.keys() for value in values.values()):
        choices = f"The parameters here are: {', '.join(model.free) or 'none'}."
        raise ModelError(
            f"Each hypothesis must be simple: it gives a parameter one value, {_EXAMPLE}. {choices}"
        )
    return values


def _level_bounds(level: Node, taken: set[str], ranged: frozenset[str]) -> list[Node]:
    if names_in(level) & taken or is_indicator(level):
        raise ModelError(
            f"The level comes last, and is a number or a symbol of its own, {_EXAMPLE}."
        )
    if names_in(level):
        # A formula may change with the level, so it is derived where levels usually lie.
        most = number(1) if names_in(level) & ranged else Constant(_USUAL_LEVEL)
        return [Apply("<", (number(0), level)), Apply("<", (level, most))]
    if not 0 < (value := evaluate(level)) < 1:
        raise ModelError(f"The level of a test must be between 0 and 1, not {brief(value)}.")
    if value < _LEAST_LEVEL:
        raise TooHardError(
            "At a level below 1e-8, the critical value cannot be computed accurately. "
            "Give a larger level."
        )
    return []


def _is_inequality(node: Node) -> bool:
    return isinstance(node, Apply) and node.function[0] in "<>"


def _plain(law: DistributionSpec) -> DistributionSpec:
    """The law without the components and values that the hypothesis gives no weight."""
    atoms = tuple((x, w) for x, w in law.atoms if names_in(w) or evaluate(w))
    components = tuple((w, _plain(x)) for w, x in law.components if names_in(w) or evaluate(w))
    if len(components) == 1 and not law.is_truncated:
        return components[0][1]
    return replace(law, atoms=atoms, components=components)
