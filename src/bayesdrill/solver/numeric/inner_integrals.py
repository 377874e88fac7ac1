"""Many one-variable sums or integrals at once: one for each value of the outer variables.

Each density is taken to have one peak. If it has more, the result misses the derivation's, and
the question is refused.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit

from bayesdrill.solver.numeric.functions import Array, Signed, signed_sum

Rows = NDArray[np.intp]
RowIntegrand = Callable[[Rows, Array, bool], Signed]
"""Takes row numbers, a row of points for each, and whether the query's weight is wanted."""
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


def integrate_rows(
    integrand: RowIntegrand, low: Array, high: Array, peaks: Peaks | None = None
) -> Signed:
    """Each row's integral by the trapezoid rule, on a sinh scale centred on the row's peak.

    The peaks do not depend on the query's weight, so `peaks` keeps them for the next query.
    """
    whole_line = bool(np.isinf(low).all() and np.isinf(high).all())

    def stretched(rows: Rows, s: Array, weighted: bool) -> Signed:
        x, log_slope = (s, 0.0) if whole_line else stretch(s, low[rows, None], high[rows, None])
        signs, logs = integrand(rows, x, weighted)
        return signs, logs + log_slope

    peaks = {} if peaks is None else peaks
    if (limits := low.tobytes() + high.tobytes()) not in peaks:
        peaks[limits] = _peaks(
            lambda rows, s: stretched(rows, s, False)[1],
            np.flatnonzero(low < high),
            np.sinh(_SCAN) if whole_line else _SCAN,
        )
    rows, centres, widths = peaks[limits]
    widths = (widths if whole_line else np.minimum(widths, 1))[:, None]
    signs, logs = np.zeros(len(low)), np.full(len(low), -np.inf)
    for step, places in [*_RULES, _LONG_RULE] if whole_line else _RULES:
        if not len(rows):
            break
        terms = stretched(rows, centres[:, None] + widths * np.sinh(places), True)
        parts = np.broadcast_arrays(terms[0], terms[1] + np.log(step * widths * np.cosh(places)))
        signs[rows], logs[rows] = signed_sum(*parts)
        # A skewed row, as one that a limit cuts near its peak, needs a finer step.
        sizes = np.exp(parts[1] - parts[1].max(1, keepdims=True))
        rough = np.abs(2 * sizes[:, ::2].sum(1) / sizes.sum(1) - 1) > _ROUGH
        if whole_line:
            is_cut_short = sizes[:, [0, -1]].sum(1) > _CUT_SHORT * sizes.sum(1)
            rough = is_cut_short | (rough & (step == _RULES[0][0]))
        rows, centres, widths = rows[rough], centres[rough], widths[rough]
    return signs, logs


def rule_for_rows(
    log_density: Callable[[Rows, Array], Array], low: Array, high: Array, steps_in_one: int
) -> tuple[Array, Array]:
    """The points and log weights of the same rule, with a fixed step, for use more than once."""
    whole_line = bool(np.isinf(low).all() and np.isinf(high).all())

    def stretched(rows: Rows, s: Array) -> tuple[Array, Array]:
        return (s, 0 * s) if whole_line else stretch(s, low[rows, None], high[rows, None])

    def height(rows: Rows, s: Array) -> Array:
        x, log_slope = stretched(rows, s)
        return log_density(rows, x) + log_slope

    every, centres, widths = np.arange(len(low)), np.zeros(len(low)), np.zeros(len(low))
    rows, *peaks = _peaks(height, every, np.sinh(_SCAN) if whole_line else _SCAN)
    centres[rows], widths[rows] = peaks[0], peaks[1] if whole_line else np.minimum(peaks[1], 1)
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
    span = high - low
    x = np.where(u < 0, low + span * expit(u), high - span * expit(-u))
    return x, np.log(span) + log_expit(u) + log_expit(-u)


def _peaks(
    height: Callable[[Rows, Array], Array], rows: Rows, scan: Array
) -> tuple[Rows, Array, Array]:
    """The rows whose peak floats can resolve, with its place and width."""
    found: list[tuple[Rows, Array, Array]] = [(rows[:0], scan[:0], scan[:0])]
    grid = np.broadcast_to(scan, (len(rows), len(scan)))
    for _ in range(24):
        if not len(rows):
            break
        levels = height(rows, grid)
        near = np.clip(levels.argmax(1), 1, grid.shape[1] - 2)[:, None] + np.arange(-1, 2)
        (a, b, c), (fa, fb, fc) = (np.take_along_axis(x, near, 1).T for x in (grid, levels))
        settled = fb - np.minimum(fa, fc) < 2
        curvature = 2 * ((fb - fa) / (b - a) + (fb - fc) / (c - b)) / (c - a)
        width = np.where(curvature > 0, curvature**-0.5, 1e3 * (c - a))
        found.append((rows[settled], b[settled], width[settled]))
        going = ~settled & (levels.max(1) > -np.inf) & (c - a > 1e-12 * np.abs(b))
        rows, grid = rows[going], np.linspace(a[going], c[going], 9, axis=1)
    rows, centres, widths = (np.concatenate(column) for column in zip(*found, strict=True))
    return rows, centres, widths
