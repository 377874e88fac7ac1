"""The check that a statistic still has its value after it is rewritten."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

import numpy as np

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.tree import Node, names_in
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.numeric.statistics import value_on
from bayesdrill.solver.problem import Problem
from bayesdrill.solver.samples.references import element
from bayesdrill.solver.supports import ordinary_point
from bayesdrill.solver.verified import DisagreementError
from bayesdrill.solver.verifier import CheckPoint

_TRIALS = 4
_LEVELS = [0.04, 0.17, 0.31, 0.52, 0.66, 0.83, 0.97]


def check_identity(
    model: BoundModel,
    original: Node,
    rewritten: Callable[[dict[str, Array]], Array | float],
    other_names: Iterable[str] = (),
) -> None:
    """Raises DisagreementError unless the two have equal values on several possible samples."""
    with np.errstate(all="ignore"):
        for values in _trial_samples(model, {*names_in(original), *other_names}):
            wanted, found = value_on(original, values), rewritten(values)
            size = max(float(np.abs(x).max()) for x in values.values())
            if np.isfinite(wanted) and not np.isclose(found, wanted, 1e-7, 1e-7 * size):
                raise DisagreementError(
                    f"The two routes disagree on a statistic: its definition gives {wanted:.10g}, "
                    f"and the form that the derivation uses gives {found:.10g}."
                )


def without_elements(values: dict[str, Array], model: BoundModel) -> dict[str, Array]:
    """The same values, with each observation that has a name left out of its sample."""
    named = [found for name in values if (found := element(name, model))]
    return values | {
        name: np.delete(values[name], [index - 1 for own, index in named if own == name])
        for name in model.samples
    }


def _trial_samples(model: BoundModel, names: Iterable[str]) -> Iterator[dict[str, Array]]:
    elements = {name: found for name in names if (found := element(name, model))}
    symbols = {*names} - elements.keys()
    point = ordinary_point(model.problem.unknowns, model.verifier(symbols).reference_point)
    generator, unknowns = random.Random(0), model.problem.unknowns
    usual = {name: _usual_values(unknowns[name].map(CheckPoint(point))) for name in model.samples}
    for _ in range(_TRIALS):
        values = {name: np.asarray(float(x)) for name, x in point.items()}
        for name, size in model.samples.items():
            values[name] = np.array(generator.choices(usual[name], k=int(evaluate(size, point))))
        for name, (sample, index) in elements.items():
            values[name] = np.asarray(values[sample][index - 1])
        yield values


@lru_cache(maxsize=32)
def _usual_values(law: DistributionSpec) -> list[float]:
    marginal = NumericMarginal(Problem({"x": law}), "x")
    points, masses = marginal.table
    likeliest = np.argsort(-masses)[: min(len(_LEVELS), np.count_nonzero(masses))]
    return [*points[likeliest], *(x for line, _ in marginal.lines for x in line.landmarks(_LEVELS))]
