"""The queries `mle`, `mom`, `information` and `crlb`."""

from collections.abc import Collection, Mapping

from bayesdrill.errors import unknown_name
from bayesdrill.notation.queries import Query
from bayesdrill.notation.statements import SampleSummary
from bayesdrill.notation.tree import Apply, Name, Node, names_in, substitute
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.estimation.bounds import information_or_bound
from bayesdrill.solver.estimation.data import check_observations
from bayesdrill.solver.estimation.likelihood import maximum_likelihood
from bayesdrill.solver.estimation.moments import method_of_moments
from bayesdrill.solver.estimation.sampling import SamplingModel
from bayesdrill.solver.estimation.valid_ranges import whole_names
from bayesdrill.solver.parameters import ParameterSpace
from bayesdrill.solver.problem import ModelError, Observed, Problem, TooHardError
from bayesdrill.solver.restating import parameter_values
from bayesdrill.solver.worked import Worked

MOST_PARAMETERS = 2


def answer_estimation(query: Query, model: BoundModel) -> Worked:
    if model.joints:
        raise TooHardError(f"The solver cannot find {query.kind} for a joint distribution.")
    values, rest = parameter_values(model, query.condition)
    if rest:
        raise ModelError(
            f"The condition of {query.kind} gives a parameter's value, as in | theta = 2. State "
            "any data in the model."
        )
    space = model.space.given(values)
    target = substitute(query.arguments[0], model.constants)
    is_estimate = query.kind in ("mle", "mom")
    target = substitute(target, values) if is_estimate else target
    _check_target(target, model)
    if not is_estimate:
        return information_or_bound(query, target, model, values)
    sizes = {name: substitute(size, values) for name, size in model.samples.items()}
    problem = _with_means(model.problem.given(values), sizes)
    problem = _informing(names_in(target), problem, space)
    unseen = [item.name for item in problem.data if item.name in sizes]
    sampling = SamplingModel(problem, space, _estimated(problem, target, space, bool(unseen)))
    try:
        point = sampling.verifier.reference_point
        check_observations(problem, sampling.parameters, point, query.kind == "mle")
    except ModelError:
        if not unseen:
            raise
        raise TooHardError(
            f"This estimate needs the data, as in {unseen[0]} = [3, 5, 2]. Without them, the "
            "solver gives a formula only where the sample mean is sufficient."
        ) from None
    find = maximum_likelihood if query.kind == "mle" else method_of_moments
    return find(sampling, target)


def _check_target(target: Node, model: BoundModel) -> None:
    problem = model.problem
    parameters = frozenset[str]().union(*(law.names for _, law in problem.laws))
    for name in sorted(names_in(target) & {name for name, _ in problem.laws}):
        raise ModelError(
            f"{name} has a distribution, and this query is about a parameter, which is a name "
            "with none."
        )
    for name in sorted(names_in(target) - parameters - {*model.free}):
        raise ModelError(unknown_name("parameter", name, parameters & {*model.free}))
    if names_in(target).isdisjoint(parameters):
        raise ModelError("The query must name a parameter whose value is unknown.")


def _with_means(problem: Problem, sizes: Mapping[str, Node]) -> Problem:
    """The problem with each unobserved sample given by symbols for its statistics."""
    seen = []
    for name, size in sizes.items():
        law = problem.unknowns[name]
        has_spread = law.family == "Normal" and len(sizes) == 1 and names_in(law.arguments[1][1])
        sd = Apply("sqrt", (Name("s2"),)) if has_spread else None
        seen.append(Observed(name, law, SampleSummary(size, Name(f"{name}bar"), sd)))
    rest = {name: law for name, law in problem.unknowns.items() if name not in sizes}
    return Problem(rest, (*problem.observed, *seen))


def _informing(names: Collection[str], problem: Problem, space: ParameterSpace) -> Problem:
    """The observations that are linked to these parameters."""
    parts, linked, kept = problem.independent_parts(), {*names}, list[Problem]()
    while more := [x for x in parts if x not in kept and not linked.isdisjoint(x.free)]:
        kept += more
        linked.update(*(x.free for x in more))
        # A condition such as a <= b links parameters that share no data.
        linked.update(*[names_in(x) for x in space.conditions if names_in(x) & linked])
    for name in sorted(linked - {name for part in kept for name in part.free}):
        raise ModelError(
            f"Nothing that is observed depends on {name}. Give the data, as in x = [3, 5, 2]."
        )
    return Problem(
        {
            name: law
            for name, law in problem.unknowns.items()
            if any(name in x.unknowns for x in kept)
        },
        tuple(item for item in problem.observed if any(item in x.observed for x in kept)),
    )


def _estimated(problem: Problem, target: Node, space: ParameterSpace, is_unseen: bool) -> list[str]:
    """The parameters to estimate. The data may be too few for more than the target names."""
    in_data = names_in(*(x for item in problem.data for x in item.data.nodes()))
    laws = [*problem.unknowns.values(), *(item.law for item in problem.data)]
    names = frozenset[str]().union(*(x.names for x in laws)) - in_data - problem.unknowns.keys()
    numbers = sum(
        len(x.data.nodes()) - bool(isinstance(x.data, SampleSummary) or x.law.vector)
        for x in problem.observed
    )
    if numbers < len(names) and not is_unseen:
        names &= names_in(target)
    elif in_data:
        names -= frozenset[str]().union(*map(whole_names, laws)) - names_in(target)
    if names.isdisjoint(names_in(target)):
        raise ModelError("The query must name a parameter whose value is unknown.")
    if len([x for x in names if not space.listed(x)]) > MOST_PARAMETERS:
        raise TooHardError(
            f"The solver estimates at most {MOST_PARAMETERS} linked parameters, and this model "
            f"has {', '.join(sorted(names))}. Give a known one's value after |."
        )
    return sorted(names)
