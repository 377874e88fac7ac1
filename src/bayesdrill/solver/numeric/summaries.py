"""Quantiles, modes, highest-density sets and Bayes estimates, each from its definition."""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise

import mpmath
import numpy as np

from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.queries import ACTION
from bayesdrill.notation.tree import (
    Apply,
    Constant,
    Name,
    Node,
    is_indicator,
    names_in,
    number,
    substitute,
    subtrees,
)
from bayesdrill.solver.numeric.functions import Array, value_of
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.numeric.panels import ContinuousDensity
from bayesdrill.solver.numeric.search import rising_root, root, sign_changes
from bayesdrill.solver.numeric.slopes import slope_of
from bayesdrill.solver.problem import InfiniteError, ModelError, Problem

_TIE = 1e-11
_MOST_ACTIONS = 500


def tail_probability(posterior: NumericMarginal, x: float, direction: int) -> float:
    """The probability at or above x, or at or below it if the direction is -1."""
    points, masses = posterior.table
    smooth = sum(share * line.tail_probability(x, direction) for line, share in posterior.lines)
    return smooth + float(masses[direction * (points - x) >= 0].sum()) if len(points) else smooth


def quantile(posterior: NumericMarginal, level: float) -> float:
    points, masses = posterior.table
    if not posterior.lines:
        return float(points[np.argmax(np.cumsum(masses) >= level - _TIE)])
    for point, mass in zip(points.tolist(), masses, strict=True):
        if 0 <= tail_probability(posterior, point, -1) - level < mass:
            return float(point)
    # From the nearer end, where the tail's mass has full relative precision.
    direction, wanted = (-1, level) if level <= 0.5 else (1, 1 - level)

    def excess(x: float) -> float:
        return direction * (wanted - tail_probability(posterior, x, direction))

    edges = np.unique(np.concatenate([line.edges for line, _ in posterior.lines]))
    low, high = 0, len(edges) - 1
    if excess(edges[low]) > 0 or excess(edges[high]) < 0:
        raise ModelError("That quantile is too close to the end of the support to be checked.")
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if excess(edges[middle]) < 0 else (low, middle)
    return root(excess, edges[low], edges[high])


def spread(posterior: NumericMarginal) -> float:
    """A width that every posterior has, whether or not its variance is finite."""
    points, masses = posterior.table
    if not posterior.lines:
        return float(np.ptp(points[masses > 1e-3 * masses.max()])) or 1.0
    line, _ = max(posterior.lines, key=lambda pair: pair[1])
    return line.width


def mode(posterior: NumericMarginal) -> float:
    if not posterior.lines:
        points, masses = posterior.table
        return float(points[masses.argmax()])
    curve = posterior.curve

    def height(x: float) -> float:
        return float(curve.log_density(np.array([x]))[0])

    inner = [*curve.corners, *(top for x, _ in curve.peaks for top in _level_points(curve, x))]
    best = max(inner, key=height, default=None)
    end, edge = max(
        (curve.low, curve.edges[0]), (curve.high, curve.edges[-1]), key=lambda pair: height(pair[1])
    )
    return end if best is None or height(edge) >= height(best) - 1e-12 else best


def _level_points(curve: ContinuousDensity, near: float) -> list[float]:
    """The points of zero slope beside a peak that the scan has roughly located."""
    room = min(near - curve.low, curve.high - near, 100 * curve.width)
    steps = 0.9 * room / 2.0 ** np.arange(50)
    above, below = np.split(curve.log_density(np.concatenate([near + steps, near - steps])), 2)
    falls = 2 * curve.log_density(np.array([near])) - above - below
    width = steps[np.argmax(falls < 1)]
    stencil, weights = 1e-3 * width * np.array([-2, -1, 1, 2]), np.array([1, -8, 8, -1])

    def slope(x: Array) -> Array:
        heights = curve.log_density((x[:, None] + stencil).ravel()).reshape(-1, 4)
        return np.asarray(heights @ weights)

    return sign_changes(slope, near + width * np.linspace(-1, 1, 8))


def likeliest_values(posterior: NumericMarginal, level: float) -> list[float]:
    """The fewest values that hold this much probability, with any that tie for the last place."""
    points, masses = posterior.table
    ranked = np.sort(masses)[::-1]
    least = ranked[np.argmax(np.cumsum(ranked) >= level - _TIE)]
    return [float(x) for x in points[masses >= least * (1 - _TIE)]]


def set_above(posterior: NumericMarginal, log_height: float) -> tuple[list[float], float]:
    """The ends of the intervals where the density is above this height, and their probability."""
    curve = posterior.curve

    def clearance(x: Array) -> Array:
        return np.maximum(posterior.log_density(x) - log_height, -1e300)

    middles = ((a + b) / 2 for a, b in pairwise(curve.edges))
    grid = np.unique([*curve.edges, *middles, *curve.troughs()])
    at_low, at_high = clearance(grid[[0, -1]]) > 0
    ends = [
        *([curve.low] if at_low else []),
        *sign_changes(clearance, grid),
        *([curve.high] if at_high else []),
    ]
    below = [tail_probability(posterior, x, -1) for x in ends]
    return ends, sum(below[1::2]) - sum(below[::2])


def estimate(posterior: NumericMarginal, loss: Node) -> float:
    """The action with the least expected loss."""

    def mean_of(node: Node) -> Callable[[float], float]:
        @cache
        def mean(action: float) -> float:
            with suppress(ModelError):
                chosen = substitute(node, {ACTION: Constant(Fraction(action))})
                return float(max(-1e300, min(posterior.expectation(chosen).value, 1e300)))
            return math.nan

        return mean

    slope, mean_loss = mean_of(slope_of(loss, ACTION)), mean_of(loss)

    def expected(action: float) -> float:
        return math.inf if math.isnan(value := mean_loss(action)) else value

    jumps = [x for x in subtrees(loss) if is_indicator(x) and ACTION in names_in(x)]
    if jumps and posterior.lines and not len(posterior.table[0]):
        slope = partial(_slope_by_differences, mean_loss, spread(posterior) / 1000)
    elif jumps and all(isinstance(x, Apply) and x.function in ("=", "!=") for x in jumps):
        points, masses = posterior.table
        return float(min(points[np.argsort(-masses)[:_MOST_ACTIONS]], key=expected))

    # A bounded loss may have several minima, so the walk starts from the best of many actions.
    levels = np.linspace(0.02, 0.98, 13) if jumps or _may_be_bounded(loss) else [0.5]
    starts = sorted({quantile(posterior, level) for level in levels})
    start = min(starts, key=expected) if len(starts) > 1 else starts[0]
    if math.isnan(slope(start)):
        ends = [x for line, _ in posterior.lines for x in (line.low, line.high) if math.isfinite(x)]
        for end in (end for end in ends if expected(end) < math.inf):
            return end
        raise InfiniteError("The check finds the expected loss infinite, or not real.")

    values = {name: np.asarray(start) for name in names_in(loss)}
    is_real_at_start = not np.isnan(value_of(loss, values))

    def slope_where_real(action: float) -> float:
        """The slope, or NaN where the loss is not real, as a log is at a negative action."""
        there = value_of(loss, values | {ACTION: np.asarray(action)})
        return math.nan if is_real_at_start and np.isnan(there) else slope(action)

    return rising_root(slope_where_real, start, spread(posterior) / 8)


def _slope_by_differences(function: Callable[[float], float], step: float, x: float) -> float:
    """The slope of an expected loss, which holds a term for each jump in the loss itself."""
    weights = {-2: 1, -1: -8, 1: 8, 2: -1}
    return sum(weight * function(x + k * step) for k, weight in weights.items()) / (12 * step)


def _may_be_bounded(loss: Node) -> bool:
    """Whether the action is under a minimum, an exponential or a division."""
    if not isinstance(loss, Apply):
        return False
    risky = loss.arguments[-1:] if loss.function == "/" else loss.arguments
    holds_action = Name(ACTION) in {part for node in risky for part in subtrees(node)}
    if loss.function in ("min", "exp", "log", "sqrt", "/") and holds_action:
        return True
    return any(map(_may_be_bounded, loss.arguments))


def mean_and_variance(
    posterior: NumericMarginal, node: Node | None = None
) -> tuple[float, mpmath.mpf]:
    node = node or Name(posterior.target)
    mean = float(posterior.expectation(node).value)
    # About a rounded mean, so that a nearly certain value adds nothing to the squares.
    gap = Apply("-", (node, Constant(Fraction(f"{mean:.11g}"))))
    offset, squares = (posterior.expectation(x).value for x in (gap, Apply("^", (gap, number(2)))))
    return mean, max(squares - offset**2, 0)


def covariance(posterior: NumericMarginal, one: Node, other: Node) -> tuple[mpmath.mpf, mpmath.mpf]:
    """The covariance, and the product of the two standard deviations."""
    sds = [mpmath.sqrt(mean_and_variance(posterior, node)[1]) for node in (one, other)]
    if not all(sds):
        return mpmath.mpf(0), mpmath.mpf(0)
    # From the variance of a sum, since a mean product of zero would have no digits to converge to.
    scales = [Fraction(f"{k / float(sd):.3g}") for k, sd in zip((1, 2), sds, strict=True)]
    parts = (Apply("*", (Constant(k), x)) for k, x in zip(scales, (one, other), strict=True))
    _, total = mean_and_variance(posterior, Apply("+", tuple(parts)))
    a, b = map(float, scales)
    return (total - (a * sds[0]) ** 2 - (b * sds[1]) ** 2) / (2 * a * b), sds[0] * sds[1]


def direction_of(posterior: NumericMarginal, node: Node) -> int:
    """1 if the expression never falls across the posterior, -1 if it never rises, and else 0."""
    points = np.unique(np.concatenate([posterior.table[0], *(x.edges for x, _ in posterior.lines)]))
    values = value_of(node, {posterior.target: points})
    changes = np.diff(values[np.isfinite(values)])
    noise = 1e-13 * np.abs(values[np.isfinite(values)][1:])
    return (
        0
        if np.isnan(values).any()
        else int((changes > noise).any()) - int((changes < -noise).any())
    )


def distance(one: NumericMarginal, law: DistributionSpec, shift: float) -> float:
    """The greatest gap between the distribution functions of a posterior and a shifted law."""
    other = NumericMarginal(Problem({one.target: law}), one.target)
    points, masses = one.table
    places = [x for line, _ in one.lines for x in line.landmarks([0.05, 0.25, 0.5, 0.75, 0.95])]
    # Just past each single value, since the other's may be rounded.
    places += [x + 1e-9 * abs(x) for x in points[np.argsort(-masses)[:50]].tolist()]
    gaps = (
        abs(tail_probability(one, x, -1) - tail_probability(other, x - shift, -1)) for x in places
    )
    return max(gaps) - _grain(other)


def plot_points(
    prior: NumericMarginal | None, posterior: NumericMarginal, count: int
) -> list[tuple[float, float, float]]:
    """Points that cover nearly all of the posterior, and as much of the prior as fits."""
    if not posterior.lines:
        points, masses = posterior.table
        before = dict(zip(*prior.table, strict=True)) if prior else {}
        rows = [
            (float(x), float(before.get(x, 0)), float(p))
            for x, p in zip(points, masses, strict=True)
        ]
        least = 2e-3 * masses.max()
        return rows if len(rows) <= 12 else [row for row in rows if row[2] > least]
    least, low, lower, upper, high, most = _rough_quantiles(
        posterior, [0.0005, 0.02, 0.25, 0.75, 0.98, 0.9995]
    )
    reach = upper - lower
    low, high = max(least, min(lower - 4 * reach, low)), min(most, max(upper + 4 * reach, high))
    if prior and prior.lines:
        start, stop = _rough_quantiles(prior, [0.01, 0.99])
        low, high = min(low, max(start, low - 6 * reach)), max(high, min(stop, high + 6 * reach))
    x = low + (high - low) * (np.arange(count) + 0.5) / count
    heights = [
        np.exp(one.log_density(x)) if one and one.lines else 0 * x for one in (prior, posterior)
    ]
    return list(zip(x.tolist(), *(y.tolist() for y in heights), strict=True))


def _rough_quantiles(posterior: NumericMarginal, levels: list[float]) -> Array:
    """Quantiles of the continuous parts, from one pass. They are near enough for an axis."""
    lumps = [line.lumps(share) for line, share in posterior.lines]
    points, masses = (np.concatenate(column) for column in zip(*lumps, strict=True))
    order = points.argsort()
    shares = masses[order] / masses.sum()
    return np.asarray(np.interp(levels, np.cumsum(shares) - shares / 2, points[order]))


def _grain(posterior: NumericMarginal) -> float:
    """The probability between neighbouring floats, which matters for a narrow, distant peak."""
    grains = (
        np.spacing(abs(x)) / line.width
        for line, _ in posterior.lines
        for x in line.landmarks([0.5])
    )
    return float(max(grains, default=0))
