"""Each statement of a model as a factor of the joint density."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import mpmath
import numpy as np

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.statements import SampleSummary
from bayesdrill.notation.tree import (
    Apply,
    Constant,
    Name,
    Node,
    names_in,
    number,
    substitute,
    subtrees,
)
from bayesdrill.solver.numeric.functions import (
    Array,
    Signed,
    Values,
    linear_root,
    margins_within,
    signed_sum,
    value_of,
)
from bayesdrill.solver.numeric.inner_integrals import Rows, integrate_rows, sum_rows
from bayesdrill.solver.numeric.log_densities import ends_of, kinks_of, log_formula, within_ends
from bayesdrill.solver.numeric.panels import ContinuousDensity, LogDensity
from bayesdrill.solver.numeric.point_masses import CountMasses, PointMasses
from bayesdrill.solver.numeric.search import sign_changes
from bayesdrill.solver.problem import InfiniteError, Observed

GRID = np.concatenate([-np.geomspace(1e100, 1e-100, 401), [0], np.geomspace(1e-100, 1e100, 401)])
"""Brackets a root of any size."""
_FEW = 8


@dataclass(frozen=True)
class Factor:
    log_value: Callable[[Values], Array]
    margins: Sequence[Node]
    """Expressions that are never negative where the factor is positive."""


def unknown_factor(name: str, law: DistributionSpec) -> Factor:
    margins = [_margin(Name(name), direction, end) for direction, end in ends_of(law)]
    margins += _region_margins(law, Name(name))
    return Factor(lambda values: log_density(law, values[name], values), margins)


def _region_margins(law: DistributionSpec, value: Node) -> list[Node]:
    return margins_within(substitute(law.region, {POINT: value})) if law.region else []


def observed_factor(item: Observed, compress: bool) -> Factor:
    if event := item.event:
        return Factor(lambda values: np.log(value_of(event, values)), margins_within(event))
    exact = [evaluate(node) for node in item.data.nodes()]
    seen = exact[1:2] if isinstance(item.data, SampleSummary) else exact
    margins = [
        _margin(Constant(min(seen) if direction > 0 else max(seen)), direction, end)
        for direction, end in ends_of(item.law)
    ]
    margins += _region_margins(item.law, Constant(seen[0]))
    return Factor(log_likelihood(item, compress), margins)


def log_likelihood(item: Observed, compress: bool = False) -> Callable[[Values], Array]:
    law, constant = item.law, 0.0
    if law.vector:
        counts = np.array([float(evaluate(node)) for node in item.data.nodes()])
        x = np.arange(len(counts), dtype=float)
        law = DistributionSpec(
            "Discrete", atoms=tuple((number(k), p) for k, p in enumerate(law.vector))
        )
        constant = math.lgamma(counts.sum() + 1) - sum(math.lgamma(count + 1) for count in counts)
    elif len(nodes := item.data.nodes()) == 1:
        return partial(log_density, law, np.asarray(float(evaluate(nodes[0]))))
    else:
        x, counts = tallies(item, compress)
    x, counts = x[counts > 0], counts[counts > 0]

    def log_value(values: Values) -> Array:
        if len(x) > _FEW:
            each = log_density(law, x, {name: values[name][..., None] for name in law.names})
            return np.asarray((each * counts).sum(-1) + constant)
        # NumPy is slow along a short last axis, so a few observations take the first.
        shape = -1, *(1,) * max((values[name].ndim for name in law.names), default=0)
        each = log_density(law, x.reshape(shape), values)
        return np.asarray((each * counts.reshape(shape)).sum(0) + constant)

    return log_value


def log_density(law: DistributionSpec, x: Array, values: Values) -> Array:
    logs = _log_unscaled(law, x, values)
    return logs - _log_normaliser(law, values) if _needs_scaling(law) else logs


def choices_of(law: DistributionSpec) -> list[tuple[Callable[[Values], Array], DistributionSpec]]:
    """A law's plain components, each with its log weight and every bound that applies to it."""
    if not law.components:
        return [(lambda values: -_log_normaliser(law, values), law)]
    return [
        (
            lambda values, weight=weight, inner=inner: (  # type: ignore[misc]
                np.log(value_of(weight, values)) + inner(values) - _log_normaliser(law, values)
            ),
            replace(
                plain,
                lower=_tighter("max", plain.lower, law.lower),
                upper=_tighter("min", plain.upper, law.upper),
            ),
        )
        for weight, component in law.components
        for inner, plain in choices_of(component)
    ]


@lru_cache(maxsize=256)
def log_mass(law: DistributionSpec) -> float:
    """The log probability that a law with no unknowns gives to the range between its bounds."""
    total = mpmath.mpf(0)
    for log_weight, plain in choices_of(law.untruncated) if law.components else [(None, law)]:
        bounded = replace(
            plain,
            lower=_tighter("max", plain.lower, law.lower),
            upper=_tighter("min", plain.upper, law.upper),
        )
        part = spread_of(bounded, lambda x, one=bounded: log_formula(one, x, {}))  # type: ignore[misc]
        if part:
            total += (
                mpmath.exp(float(log_weight({})) if log_weight else 0) * part.integral(None).value
            )
    return float(mpmath.log(total))


def spread_of(
    law: DistributionSpec, log_density: LogDensity
) -> ContinuousDensity | PointMasses | None:
    """The object that sums or integrates over the values of a plain law with no unknowns."""
    if law.atoms:
        return PointMasses(log_density, np.array([float(value_of(x, {})) for x, _ in law.atoms]))
    low, high = (float(end) for end in range_of(law, {}))
    if low > high or (low == high and not law.counts):
        return None
    if law.counts:
        return CountMasses(log_density, low, high, 10**6)
    corners = [x for kink in kinks_of(law) for x in roots_of(kink, POINT)]
    return ContinuousDensity(log_density, low, high, numbers_in(law.nodes()), corners)


def roots_of(node: Node, name: str, near: Sequence[float] = ()) -> list[float]:
    if names_in(node) != {name}:
        return []
    match node:
        case Apply("-", (Name(), Constant(root)) | (Constant(root), Name())):
            return [float(root)]

    def at(x: Array) -> Array:
        return value_of(node, {name: x})

    with np.errstate(all="ignore"):
        if line := linear_root(node, name, {}):
            # A step of Newton's method removes the rounding. A slope that was lost needs the scan.
            x = line[0] - at(line[0]) / line[1]
            if at(x * (1 - 1e-14)) * at(x * (1 + 1e-14)) < 0:
                return [float(x)]
    return sign_changes(at, np.union1d(GRID, near))


def numbers_in(nodes: Sequence[Node]) -> list[float]:
    """The numbers in these expressions. A narrow peak usually lies near one of them."""
    parts = (part for node in nodes for part in subtrees(node) if isinstance(part, Constant))
    sizes = list(dict.fromkeys(abs(float(part.value)) for part in parts))[:40]
    return [sign * size for size in sizes for sign in (1, -1)]


def _log_unscaled(law: DistributionSpec, x: Array, values: Values) -> Array:
    if not law.components:
        return log_formula(law, x, values)
    logs = [np.log(value_of(w, values)) + log_density(one, x, values) for w, one in law.components]
    mixed = signed_sum(np.ones(()), np.array(np.broadcast_arrays(*logs)), axis=0)[1]
    return within_ends(law, x, values, mixed)


def _needs_scaling(law: DistributionSpec) -> bool:
    return law.is_truncated or (law.has_formula and not (law.names or law.partner))


@lru_cache(maxsize=256)
def _log_mass_if_proper(law: DistributionSpec) -> float:
    try:
        return log_mass(law)
    except InfiniteError:
        return 0.0


def _log_normaliser(law: DistributionSpec, values: Values) -> Array:
    if not _needs_scaling(law):
        return np.zeros(())
    if not law.names:
        return np.asarray(_log_mass_if_proper(law))
    arrays = np.broadcast_arrays(*(values[name] for name in law.names))
    flat = {name: array.ravel() for name, array in zip(law.names, arrays, strict=True)}
    if law.atoms:
        logs = [log_formula(law, value_of(value, flat), flat) for value, _ in law.atoms]
        return signed_sum(np.ones(()), np.stack(logs, -1))[1].reshape(arrays[0].shape)

    def integrand(rows: Rows, x: Array, _: bool) -> Signed:
        return np.ones(()), _log_unscaled(law, x, {k: v[rows, None] for k, v in flat.items()})

    low, high = (np.broadcast_to(end, arrays[0].size) for end in range_of(law, flat))
    mass = (sum_rows if law.counts else integrate_rows)(integrand, low, high)[1]
    return np.where(mass > -np.inf, mass, np.inf).reshape(arrays[0].shape)


def range_of(law: DistributionSpec, values: Values) -> tuple[Array, Array]:
    low, high = np.asarray(0.0 if law.counts and law.components else -np.inf), np.asarray(np.inf)
    for direction, end in ends_of(law):
        if direction > 0:
            low = np.maximum(low, value_of(end, values))
        else:
            high = np.minimum(high, value_of(end, values))
    return low, high


def _tighter(function: str, one: Node | None, other: Node | None) -> Node | None:
    return Apply(function, (one, other)) if one and other else one or other


def _margin(value: Node, direction: int, end: Node) -> Node:
    return Apply("-", (value, end) if direction > 0 else (end, value))


def tallies(item: Observed, compress: bool) -> tuple[Array, Array]:
    """Observations and their counts. For a Summary, an uneven sample that has that summary."""
    law, exact = item.law, [evaluate(node) for node in item.data.nodes()]
    if not isinstance(item.data, SampleSummary):
        if not (compress and law.family == "Normal" and not law.is_truncated):
            counted = Counter(exact)
            return np.array(list(counted), float), np.array(list(counted.values()), float)
        n, mean, gap = len(exact), sum(exact) / len(exact), float(np.std(np.array(exact, float)))
        return float(mean) + np.array([-gap, gap]), np.full(2, n / 2)
    size, mean, *sd = exact
    if law.counts:
        whole, extra = divmod(size * mean, size)
        return np.array([whole, whole + 1], float), np.array([size - extra, extra], float)
    gap = float(mean) / 1024 if law.family != "Normal" else 0.0
    if sd:
        gap = float(sd[0]) * math.sqrt((size - 1) / size)
    return float(mean) + np.array([-gap, gap]), np.full(2, float(size) / 2)
