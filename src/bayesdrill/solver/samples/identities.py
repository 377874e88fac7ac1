"""The check that a statistic still has its value after it is rewritten."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import product

import numpy as np

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.tree import Node, is_indicator, names_in
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.numeric.statistics import value_on
from bayesdrill.solver.problem import Problem
from bayesdrill.solver.samples.references import element
from bayesdrill.solver.supports import ordinary_point
from bayesdrill.solver.verified import DisagreementError
from bayesdrill.solver.verifier import CheckPoint

_TRIALS, _MOST_COUNTS = 4, 101
_LEVELS = [0.004, 0.17, 0.31, 0.52, 0.66, 0.83, 0.997]


def check_identity(
    model: BoundModel,
    original: Node,
    rewritten: Callable[[dict[str, Array]], Array | float],
    other_names: Iterable[str] = (),
) -> None:
    """Raises DisagreementError unless the two have equal values on several possible samples."""
    with np.errstate(all="ignore"):
        for values in _trial_samples(
            model, {*names_in(original), *other_names}, is_indicator(original)
        ):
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


def _trial_samples(
    model: BoundModel, names: Iterable[str], is_event: bool
) -> Iterator[dict[str, Array]]:
    elements = {name: found for name in names if (found := element(name, model))}
    symbols = {*names} - elements.keys()
    point = ordinary_point(model.problem.unknowns, model.verifier(symbols).reference_point)
    laws = {name: model.problem.unknowns[name].map(CheckPoint(point)) for name in model.samples}
    trials = (
        _samples(_usual_values(laws[name]), int(evaluate(size, point)), is_event)
        for name, size in model.samples.items()
    )
    for samples in zip(*trials, strict=False):
        values = {name: np.asarray(float(x)) for name, x in point.items()}
        values |= zip(model.samples, samples, strict=True)
        yield values | {x: np.asarray(values[own][k - 1]) for x, (own, k) in elements.items()}


def _samples(usual: list[float], size: int, is_event: bool) -> Iterator[Array]:
    generator = random.Random(len(usual) + size)
    for _ in range(_TRIALS):
        yield np.array(generator.choices(usual, k=size))
    # An event changes at one count of large values, which random samples would seldom hit.
    counts = np.unique(np.linspace(0, size, _MOST_COUNTS).round()) if is_event else ()
    for small, count in product((min(usual), np.median(usual)), counts):
        yield np.where(np.arange(size) < count, max(usual), small)


@lru_cache(maxsize=32)
def _usual_values(law: DistributionSpec) -> list[float]:
    marginal = NumericMarginal(Problem({"x": law}), "x")
    points, masses = marginal.table
    likeliest = np.argsort(-masses)[: min(len(_LEVELS), np.count_nonzero(masses))]
    return [*points[likeliest], *(x for line, _ in marginal.lines for x in line.landmarks(_LEVELS))]
