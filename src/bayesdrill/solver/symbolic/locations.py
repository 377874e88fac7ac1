"""Quantiles, modes and highest-density sets: by formula where there is one, else by search."""

import math
from contextlib import suppress
from itertools import accumulate

from sympy import Expr, Float, S

from bayesdrill.notation.decimals import as_fraction
from bayesdrill.notation.events import compare
from bayesdrill.notation.tree import Constant, Name
from bayesdrill.solver.problem import ModelError, TooHardError
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, tidied
from bayesdrill.solver.symbolic.floats import crossings, root
from bayesdrill.solver.symbolic.marginal import SymbolicMarginal
from bayesdrill.solver.symbolic.quadpack import summit

TIE = 1e-11


def quantile(marginal: SymbolicMarginal, p: Expr) -> Expr:
    with suppress(NoClosedFormError):
        if marginal.form:
            return tidied(marginal.form.quantile(p))
    if not p.is_number:
        raise NoClosedFormError("There is no formula for this quantile in the free symbols.")
    level = float(p)
    try:
        table, pieces = marginal.table, marginal.curves
    except NoClosedFormError:
        if marginal.derivation.problem.free:
            raise
        # Without a formula for the total either, each probability would be a double integral.
        _ = marginal.derivation.mass
        return _quantile_by_probabilities(marginal, level)
    if not pieces:
        reached = zip(table, accumulate(table.values()), strict=True)
        for point in (point for point, mass in reached if mass >= level - TIE):
            return point
        raise TooHardError("That quantile lies too far out in the tail to be reached.")
    for point, mass in table.items():
        if 0 <= marginal.probability_between(-math.inf, float(point)) - level < mass:
            return point
    ends = [x.curve.integrator.quantile(level) for x in pieces if x.expect(None)]
    ends += map(float, table)
    if min(ends) == max(ends):
        return Float(ends[0])

    def excess(x: float) -> float:
        if level <= 0.5:
            return marginal.probability_between(-math.inf, x) - level
        return 1 - level - marginal.probability_between(x, math.inf)

    margin = 1e-6 * (max(ends) - min(ends))
    return Float(root(excess, min(ends) - margin, max(ends) + margin))


def mode(marginal: SymbolicMarginal) -> Expr:
    with suppress(NoClosedFormError):
        if marginal.form:
            return tidied(marginal.form.mode())
    if marginal.is_discrete:
        top = max(marginal.table.values())
        return _only([point for point, p in marginal.table.items() if p >= top * (1 - TIE)])
    _refuse_mixed(marginal)
    heights = {Float(x): marginal.log_density(x) for x in _turning_points(marginal)[1]}
    for piece in marginal.curves:
        near = piece.curve.integrator.transform.scan_points
        for end, edge in ((piece.low, near[0]), (piece.high, near[-1])):
            if end.is_finite:
                # A density that still climbs this near the end has a pole there.
                height, further = (marginal.log_density(x) for x in (edge, 2 * edge - float(end)))
                if height > -math.inf:
                    height = math.inf if height - further > 1e-3 else 2 * height - further
                    # Where two pieces meet at a jump, the higher side counts.
                    heights[end] = max(height, heights.get(end, -math.inf))
        heights |= {Float(x): marginal.log_density(x) for x in piece.curve.corners}
    top, width = max(heights.values()), _width(marginal)
    best = sorted((x for x, y in heights.items() if y >= top - 1e-10), key=lambda x: x.is_Float)
    apart = [
        x for index, x in enumerate(best) if all(abs(x - y) > 1e-4 * width for y in best[:index])
    ]
    return _only(sorted(apart))


def likeliest_values(marginal: SymbolicMarginal, p: Expr) -> list[Expr]:
    """The fewest values that hold this much probability, with any that tie for the last place."""
    chosen: list[Expr] = []
    total = last = 0.0
    for point, mass in sorted(marginal.table.items(), key=lambda item: -item[1]):
        if total >= float(p) - TIE and mass < last * (1 - TIE):
            break
        chosen.append(point)
        total, last = total + mass, mass
    return sorted(chosen)


def highest_density_set(marginal: SymbolicMarginal, p: Expr) -> tuple[list[Expr], Expr]:
    """The ends of the set's intervals, and one end at which the density equals the cut-off."""
    _refuse_mixed(marginal)
    form = marginal.form
    with suppress(ModelError):
        if form and form.is_symmetric:
            ends = [form.quantile((1 - p) / 2), form.quantile((1 + p) / 2)]
            return ends, ends[0]
        if form and form.mode() in (form.low, form.high):
            falls = form.mode() == form.low
            cut = quantile(marginal, p if falls else 1 - p)
            return [form.low, cut] if falls else [cut, form.high], cut
    grid, _ = _turning_points(marginal)
    outer = min(x.low for x in marginal.curves), max(x.high for x in marginal.curves)

    def ends_at(height: float) -> list[float]:
        first, last = (marginal.log_density(x) > height for x in (grid[0], grid[-1]))
        inner = crossings(lambda x: marginal.log_density(x) - height, grid)
        return ([float(outer[0])] if first else []) + inner + ([float(outer[1])] if last else [])

    def surplus(height: float) -> float:
        ends = ends_at(height)
        return sum(map(marginal.probability_between, ends[::2], ends[1::2])) - float(p)

    middle, step = marginal.log_density(float(quantile(marginal, S.Half))), 1.0
    while not surplus(middle - step) > 0 > surplus(middle + step) and step < 1e4:
        step *= 3
    height = root(surplus, middle - step, middle + step) if step < 1e4 else middle
    if abs(surplus(height)) > 1e-8:
        raise ModelError("The density is flat at that level, so many sets are equally dense.")
    ends, edges = ends_at(height), [x for piece in marginal.curves for x in (piece.low, piece.high)]
    exact = [
        next((x for x in edges if math.isclose(x, end, rel_tol=1e-12)), Float(end)) for end in ends
    ]
    return exact, Float(min(ends, key=lambda x: abs(marginal.log_density(x) - height)))


def _refuse_mixed(marginal: SymbolicMarginal) -> None:
    if any(marginal.atoms.values()):
        raise ModelError(
            "This distribution mixes single values and a density, which do not compare."
        )


def _only(modes: list[Expr]) -> Expr:
    if len(modes) > 1:
        listed = ", ".join(f"{float(x):.6g}" for x in modes[:6])
        raise ModelError(f"There is no single mode: the distribution is equally high at {listed}.")
    return modes[0]


def _width(marginal: SymbolicMarginal) -> float:
    integrator = max(marginal.curves, key=lambda piece: piece.expect(None)).curve.integrator
    return integrator.quantile(0.75) - integrator.quantile(0.25)


def _turning_points(marginal: SymbolicMarginal) -> tuple[list[float], list[float]]:
    """A grid between whose points the density is monotone, and the maxima among them."""
    grid = sorted({x for piece in marginal.curves for x in piece.curve.integrator.grid})
    heights = list(map(marginal.log_density, grid))
    floor = max(heights) - 300
    tops, troughs = [], []
    for index in range(1, len(grid) - 1):
        (left, here, right), bracket = heights[index - 1 : index + 2], grid[index - 1 : index + 2]
        if max(left, here, right) < floor or not max(abs(here - left), abs(here - right)) > 1e-11:
            continue
        if left < here >= right:
            tops.append(_sharpened(marginal, summit(marginal.log_density, *bracket), bracket))
        elif left > here <= right:
            troughs.append(summit(lambda x: -max(marginal.log_density(x), -1e150), *bracket))
    return sorted({*grid, *tops, *troughs}), tops


def _sharpened(marginal: SymbolicMarginal, top: float, bracket: list[float]) -> float:
    """A maximum refined as the root of the slope, since heights give only half of its digits."""
    height, step = marginal.log_density, min(top - bracket[0], bracket[2] - top, key=abs)
    step = max(step, 1e-3 * (bracket[2] - bracket[0]))
    while not height(top) - min(height(top - 2 * step), height(top + 2 * step)) < 1e-4 and step:
        step /= 2

    def slope(x: float) -> float:
        return (
            8 * (height(x + step) - height(x - step)) - height(x + 2 * step) + height(x - 2 * step)
        )

    return next(iter(crossings(slope, [top - step / 8, top + step / 8])), top)


def _quantile_by_probabilities(marginal: SymbolicMarginal, level: float) -> Expr:
    """A quantile of a marginal with no formula, by a search on its distribution function."""

    def excess(x: float) -> float:
        event = compare(Name(marginal.t.name), "<=", Constant(as_fraction(x)))
        return float(marginal.derivation.probability(event)) - level

    low, high = -1.0, 1.0
    while excess(low) >= 0:
        low, high = 4 * low, low
    while excess(high) < 0:
        low, high = high, 4 * high
    return Float(root(excess, low, high))
