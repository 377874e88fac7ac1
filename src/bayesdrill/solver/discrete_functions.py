"""The distribution of a function of one or two unknowns that have only a few values."""

from itertools import product

from bayesdrill.notation.events import compare
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.tree import Constant, Node, names_in
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.symbolic.expressions import to_fraction
from bayesdrill.solver.symbolic.writing import to_node

_MOST_VALUES = 60


def tabled_law(model: BoundModel, function: Node) -> DistributionSpec:
    """The function's values, each with its checked probability."""
    names = sorted(names_in(function))
    refusal = ModelError(
        "This needs one unknown by name, a function of one or two continuous unknowns, or a "
        "function of one or two unknowns that have only a few values."
    )
    if not (0 < len(names) <= 2 and {*names} <= {*model.names}):
        raise refusal
    tables = [model.context_for([name]).routes.symbolic.listed for name in names]
    if not all(table and all(x.is_Rational for x in table) for table in tables):
        raise refusal
    points = product(*(map(to_fraction, table or ()) for table in tables))
    values = sorted({evaluate(function, dict(zip(names, x, strict=True))) for x in points})
    if len(values) > _MOST_VALUES:
        raise refusal
    context, atoms = model.context_for(names), []
    for value in map(Constant, values):
        event = compare(context.node(function), "=", value)
        chance = context.routes.derivation.probability(event)
        context.verify(
            "a probability",
            chance,
            lambda second, at, event=event: (second.expectation(event.map(at)).value, 1e-3),  # type: ignore[misc]
        )
        if chance != 0:
            atoms.append((value, to_node(chance, model.free)))
    return DistributionSpec("Discrete", atoms=tuple(atoms))
