"""Many one-variable sums or integrals at once: one for each value of the outer variables.

Each density is taken to have one peak. If it has more, the result misses the derivation's, and
the question is refused.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bayesdrill.solver.numeric.functions import Array, Signed, scaled_terms, signed_sum

Rows = NDArray[np.intp]
RowIntegrand = Callable[[Rows, Array, bool], Signed]
"""Takes row numbers, a row of points for each, and whether the query's weight is wanted."""
RowDensity = Callable[[Rows, Array], Array]
Peaks = dict[bytes, tuple[Rows, Array, Array]]
"""For each set of limits, the rows that have a peak, with its place and width."""

_HALF_SCAN = np.array([2.0, 4.5, 7.5, 11, 16, 24, 36, 60])
_SCAN = np.concatenate([-_HALF_SCAN[::-1], [0], _HALF_SCAN])
_RULES = [(1 / k, np.arange(-5 * k, 5 * k + 1) / k) for k in (8, 16)]
# On the whole line, a tail that falls as a power needs a far longer reach.
_LONG_RULE, _CUT_SHORT = (1 / 8, np.arange(-280, 281) / 8), 1e-10
# Halving the step about squares the error, so this gap from twice the step means 1e-10.
_ROUGH = 1e-5
_LONGEST_HEAD = 479
_ZOOM, _NEIGHBOURS = np.linspace(0, 1, 9), np.arange(-1, 2)[:, None]
_CLOSEST = 1e-12  # the least relative width of a peak that floats can resolve


def integrate_rows(
    integrand: RowIntegrand, low: Array, high: Array, peaks: Peaks | None = None
) -> Signed:
    """Each row's integral by the trapezoid rule, on a sinh scale centred on the row's peak.

    The peaks do not depend on the query's weight, so `peaks` keeps them for the next query.
    """
    whole_line = bool(np.isinf(low).all() and np.isinf(high).all())

    def stretched(rows: Rows, s: Array, weighted: bool) -> Signed:
        if whole_line:
            return integrand(rows, s, weighted)
        x, log_slope = stretch(s, low[rows, None], high[rows, None])
        signs, logs = integrand(rows, x, weighted)
        return signs, logs + log_slope

    peaks = {} if peaks is None else peaks
    if (limits := low.tobytes() + high.tobytes()) not in peaks:
        peaks[limits] = _peaks(
            lambda rows, s: stretched(rows, s, False)[1], np.flatnonzero(low < high), whole_line
        )
    rows, centres, widths = peaks[limits]
    signs, logs = np.zeros(len(low)), np.full(len(low), -np.inf)
    for step, places in [*_RULES, _LONG_RULE] if whole_line else _RULES:
        if not len(rows):
            break
        points = centres[:, None] + widths[:, None] * np.sinh(places)
        own_signs, own_logs = stretched(rows, points, True)
        terms, shift = scaled_terms(own_signs, own_logs + np.log(step * np.cosh(places)))
        total = terms.sum(1)
        signs[rows], logs[rows] = np.sign(total), np.log(np.abs(total) * widths) + shift
        # A skewed row, as one that a limit cuts near its peak, needs a finer step. No step
        # removes the rounding noise in a huge log density.
        rough = np.abs(2 * terms[:, ::2].sum(1) / total - 1) > _ROUGH + 1e-15 * np.abs(shift)
        if whole_line:
            sizes = np.abs(terms)
            is_cut_short = sizes[:, 0] + sizes[:, -1] > _CUT_SHORT * sizes.sum(1)
            rough = is_cut_short | (rough & (step == _RULES[0][0]))
        rows, centres, widths = rows[rough], centres[rough], widths[rough]
    return signs, logs


def rule_for_rows(
    log_density: RowDensity, low: Array, high: Array, steps_in_one: int
) -> tuple[Array, Array]:
    """The points and log weights of the same rule, with a fixed step, for use more than once."""
    whole_line = bool(np.isinf(low).all() and np.isinf(high).all())

    def stretched(rows: Rows, s: Array) -> tuple[Array, Array]:
        return (s, 0 * s) if whole_line else stretch(s, low[rows, None], high[rows, None])

    def height(rows: Rows, s: Array) -> Array:
        x, log_slope = stretched(rows, s)
        return log_density(rows, x) + log_slope

    every, centres, widths = np.arange(len(low)), np.zeros(len(low)), np.zeros(len(low))
    rows, *peaks = _peaks(height, every, whole_line)
    centres[rows], widths[rows] = peaks
    places = np.linspace(-5, 5, 10 * steps_in_one + 1)
    x, log_slope = stretched(every, centres[:, None] + widths[:, None] * np.sinh(places))
    return x, log_slope + np.log(widths[:, None] * np.cosh(places) / steps_in_one)


def sum_rows(integrand: RowIntegrand, low: Array, high: Array, most: int = 8192) -> Signed:
    """Each row's sum over whole numbers, taken in growing blocks until the terms are negligible.

    A row that needs more than `most` terms counts as zero.
    """
    low, high = np.ceil(low - 1e-9), np.floor(high + 1e-9)
    signs, logs = np.zeros(len(low)), np.full(len(low), -np.inf)
    rows, done, size = np.flatnonzero(low <= high), 0, 32
    while len(rows) and done < most:
        x = low[rows, None] + np.arange(done, done + size)
        terms = integrand(rows, x, True)
        more = np.where(x <= high[rows, None], terms[1], -np.inf)
        signs[rows], logs[rows] = signed_sum(
            np.column_stack([signs[rows], terms[0] + np.zeros_like(x)]),
            np.column_stack([logs[rows], more]),
        )
        middle = size // 2
        last, before, later, earlier = integrand(rows, x[:, [-1, -2, middle, middle - 1]], False)[
            1
        ].T
        dead = (last <= before) & ~(last > np.maximum(logs[rows], -1e300) - 60)
        # Against the log of the count, the terms' slope falls ever more slowly, or evenly.
        fall = ((later - earlier) - (last - before)) / np.log((done + size) / (done + middle))
        still_rises = last - before > np.fmax(fall, 1) * np.log(most / (done + size))
        hopeless = still_rises & (high - low > most)[rows]
        logs[rows[hopeless]] = -np.inf
        rows, done, size = rows[(x[:, -1] < high[rows]) & ~dead & ~hopeless], done + size, 2 * size
    logs[rows] = -np.inf
    return signs, logs


def sum_with_tails(integrand: RowIntegrand, low: Array, high: Array) -> list[Signed]:
    """The parts of each row's sum: its first terms, and an integral in place of all the others.

    A count that is known only to be large has its weight in just the rows that `sum_rows` drops.
    """
    last = np.ceil(low - 1e-9) + _LONGEST_HEAD
    head = sum_rows(integrand, low, np.minimum(high, last))
    if not (high > last).any():
        return [head]
    # The Euler-Maclaurin formula adds a 24th of the slope at the join.
    signs, logs = integrand(np.arange(len(low)), last[:, None] + np.arange(2), True)
    signs, logs = signed_sum(signs * np.array([-1, 1]), logs - np.log(24))
    tail = integrate_rows(integrand, last + 0.5, np.floor(high + 1e-9) + 0.5)
    return [head, (signs, np.where(high > last, logs, -np.inf)), tail]


def stretch(u: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """A map of the real line onto a range that has a finite end, and the log of its slope."""
    if np.isinf(high).all():
        return low + np.exp(u), u
    if np.isinf(low).all():
        return high - np.exp(-u), -u
    span, log_odds = high - low, -np.abs(u)
    odds = np.exp(log_odds)
    gap = span * odds / (1 + odds)
    return np.where(u < 0, low + gap, high - gap), np.log(span) + log_odds - 2 * np.log1p(odds)


def _peaks(height: RowDensity, rows: Rows, whole_line: bool) -> tuple[Rows, Array, Array]:
    """The rows whose peak floats can resolve, with its place and width."""
    found: list[tuple[Rows, Array, Array]] = [(rows[:0], _SCAN[:0], _SCAN[:0])]
    grid = np.tile(np.sinh(_SCAN) if whole_line else _SCAN, (len(rows), 1))
    for zooms in range(24):
        if not len(rows):
            break
        levels = height(rows, grid)
        every, best = np.arange(len(rows)), levels.argmax(1)
        near = every, best.clip(1, grid.shape[1] - 2) + _NEIGHBOURS
        (a, b, c), (fa, fb, fc) = grid[near], levels[near]
        unit = _least_fall(fb)
        settled = fb - np.minimum(fa, fc) < 2 * unit
        rise, fall = (fb - fa) / (b - a), (fb - fc) / (c - b)
        curvature = 2 * (rise + fall) / (c - a)
        width = np.where(curvature > 0, np.sqrt(unit / curvature), 1e3 * (c - a))
        found.append((rows[settled], b[settled], width[settled]))
        going = ~settled & (levels[every, best] > -np.inf) & (c - a > _CLOSEST * np.abs(b))
        if whole_line and not zooms and len(tried := np.flatnonzero(going & (curvature > 0))):
            # A parabola finds a normal peak at once, where a distant one would take twenty zooms.
            # Its vertex is measured from the side nearer zero, which has less rounding.
            vertices = (a + b) / 2 + rise / curvature, (b + c) / 2 - fall / curvature
            vertex = np.where(b > 0, *vertices).clip(a, c)[tried]
            fits, width = _fit(height, rows[tried], vertex, curvature[tried], fb[tried])
            found.append((rows[tried[fits]], vertex[fits], width[fits]))
            going[tried[fits]] = False
        rows, grid = rows[going], a[going, None] + (c - a)[going, None] * _ZOOM
    rows, centres, widths = (np.concatenate(column) for column in zip(*found, strict=True))
    return rows, centres, widths if whole_line else np.minimum(widths, 1)


def _fit(
    height: RowDensity, rows: Rows, centres: Array, curvatures: Array, least: Array
) -> tuple[NDArray[np.bool_], Array]:
    """Whether each row has such a normal peak, and one as high as `least`. Also its width."""
    top = height(rows, centres[:, None])
    unit = _least_fall(top)
    widths = np.sqrt(unit / curvatures[:, None])
    falls = (top - height(rows, centres[:, None] + widths * np.array([-1, 1]))) / unit
    fits = (np.abs(falls - 0.5) < 0.125).all(1) & ((top + unit)[:, 0] > least)
    return fits & (widths[:, 0] > _CLOSEST * np.abs(centres)), widths[:, 0]


def _least_fall(log_heights: Array) -> Array:
    """The fall that marks a peak's width. It is 1, unless rounding would hide so small a fall."""
    return np.maximum(1, 1e-10 * np.abs(log_heights))
