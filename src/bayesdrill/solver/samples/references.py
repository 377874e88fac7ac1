"""What a query says of a model's samples: `xbar`, `s2`, `x[1]` and the other statistics."""

import re
from collections.abc import Mapping
from dataclasses import replace

from bayesdrill.errors import unknown_name
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.statistics import is_statistic, outermost_statistics, statistics_in
from bayesdrill.notation.tree import Apply, Name, Node, names_in, number, substitute
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.problem import ModelError, Problem, TooHardError

LARGEST_SAMPLE = 100_000


def drawn_afresh(model: BoundModel, names: frozenset[str]) -> BoundModel:
    """The model in which its data are not yet seen, if it has no prior and they are asked about."""
    data = model.stated.data
    stems = {name.partition("[")[0].removesuffix("bar") for name in names}
    is_asked = "s2" in names or any(item.name in stems for item in data)
    if model.problem.unknowns or not is_asked or any(item.covariates for item in data):
        return model
    sizes = {item.name: item.size for item in data if item.size != number(1)}
    space = replace(model.space, sizes=tuple(sizes.values()))
    problem = Problem({item.name: item.law for item in model.problem.data})
    return BoundModel.of(problem, model.constants, {}, space=space, samples=sizes)


def written_out(node: Node, model: BoundModel) -> Node:
    """The expression with definitions put in, and `xbar` and `s2` as statistics of their sample."""
    node = substitute(substitute(node, model.constants), _shorthands(model))
    _check_statistics(node, model)
    return _with_ranges(node)


def element(name: str, model: BoundModel) -> tuple[str, int] | None:
    """The sample and the index, if the name is one observation, such as x[2]."""
    sample, _, index = name.removesuffix("]").partition("[")
    if sample not in model.samples or not index:
        return None
    size = model.samples[sample]
    if not re.fullmatch("[0-9]+", index):
        if Name(index) in (size, *(x for k, x in model.constants.items() if k == index)):
            raise ModelError(
                f"Give {name} a number as its index. All the observations have the same "
                "distribution."
            )
        raise ModelError(f"The index in {name} must be a whole number.")
    if int(index) < 1 or (not names_in(size) and int(index) > evaluate(size)):
        raise ModelError(f"There is no {name} in a sample of {expression_text(size)} values.")
    return sample, int(index)


def sample_of(statistic: Apply, model: BoundModel) -> str:
    """The one sample that a statistic runs over."""
    found = _bare_names(statistic.arguments[0]) & model.samples.keys()
    if len(found) > 1:
        raise TooHardError("A statistic can use the observations of only one sample.")
    if not found:
        text = expression_text(statistic)
        if not model.samples:
            raise ModelError(f"{text} needs a sample. State one as x[1..10] ~ Poisson(2).")
        name = min(names_in(statistic), default="")
        raise ModelError(f"{text} needs a sample. {unknown_name('sample', name, model.samples)}")
    return found.pop()


def _shorthands(model: BoundModel) -> Mapping[str, Node]:
    meanings: dict[str, Node] = {f"{x}bar": Apply("mean", (Name(x),)) for x in model.samples}
    if len(model.samples) == 1:
        meanings["s2"] = Apply("sample_var", tuple(map(Name, model.samples)))
    taken = {*model.free, *model.problem.unknowns, *model.observations}
    return {name: node for name, node in meanings.items() if name not in taken}


def _check_statistics(node: Node, model: BoundModel) -> None:
    for statistic in statistics_in(node):
        size = model.samples[sample_of(statistic, model)]
        if not names_in(size) and evaluate(size) > LARGEST_SAMPLE:
            raise TooHardError(f"A sample has at most {LARGEST_SAMPLE:,} observations.")
        if statistic.function == "sample_var" and size == number(1):
            raise ModelError("A sample variance needs at least two observations.")
    for name in sorted(_bare_names(node) & model.samples.keys()):
        raise ModelError(
            f"{name} is a whole sample. Write {name}[1] for one observation, or use a statistic, "
            f"such as {name}bar, sum({name}) or max({name})."
        )
    if "s2" in names_in(node) - {*model.free, *model.problem.unknowns} and len(model.samples) > 1:
        first, second, *_ = model.samples
        raise ModelError(
            f"With several samples, s2 is unclear. Write sample_var({first}) or "
            f"sample_var({second})."
        )


def _bare_names(node: Node) -> set[str]:
    """The names that stand outside every statistic."""
    if not isinstance(node, Apply) or not outermost_statistics(node):
        return set(names_in(node))
    return set() if is_statistic(node) else set().union(*map(_bare_names, node.arguments))


def _with_ranges(node: Node) -> Node:
    if not isinstance(node, Apply):
        return node
    parts = tuple(map(_with_ranges, node.arguments))
    if node.function == "range":
        return Apply("-", (Apply("max", parts), Apply("min", parts)))
    return Apply(node.function, parts)
