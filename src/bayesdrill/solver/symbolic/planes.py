"""The joint distribution of two variables, as a weighted sum of patches.

In a patch, one variable is integrated for each value of the other. For an event, the inner
integral is cut where the event's boundary crosses it, which `inversion` gives as a formula.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy
from scipy import special
from sympy import Expr, Symbol

from bayesdrill.solver.problem import TooHardError
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, evaluated
from bayesdrill.solver.symbolic.floats import compile_array_log, compile_arrays
from bayesdrill.solver.symbolic.marginal import Piece, SymbolicMarginal
from bayesdrill.solver.symbolic.ranges import ranges_of
from bayesdrill.solver.symbolic.slices import Floats, Slices
from bayesdrill.solver.symbolic.terms import Term, term

PairFunction = Callable[[Floats, Floats], Floats]

_LEVELS = [1e-9, 0.001, 0.1, 0.5, 0.9, 0.999, 1 - 1e-9]
_EVEN_LEVELS = [(k + 0.5) / 24 for k in range(24)]
_ROWS_AT_ONCE, _CELLS_AT_ONCE, _MOST_CELLS = 2000, 10**5, 10**8
_LEAST_MASS = 1e-40
_MOST_SORTED, _MOST_LINKED_PATCHES = 5 * 10**6, 12
# The check sums no more terms than this for each of two linked counts.
_LARGEST_LINKED_COUNT = 200
_TOO_MANY = "These two counts have too many pairs of values to go through."


@dataclass(frozen=True)
class Integrand:
    """A function of the outer and inner variables, with the places where it jumps or bends."""

    at: PairFunction
    inner_cuts: Callable[[Floats], Floats]
    """A row of values of the inner variable, for each value of the outer one."""
    outer_cuts: Callable[[Floats], Floats]
    is_bounded: bool


@dataclass(frozen=True)
class Atoms:
    """Single values, with probabilities that sum to 1."""

    values: Floats
    masses: Floats

    def landmarks(self, levels: Sequence[float]) -> Floats:
        places = np.searchsorted(np.cumsum(self.masses), levels).clip(0, len(self.values) - 1)
        return self.values[None, places]


Axis = Atoms | Slices
CERTAIN = Atoms(np.zeros(1), np.ones(1))


@dataclass(frozen=True)
class Patch:
    weight: float
    outer: Axis
    inner: Axis | Callable[[Floats], Slices]
    """The inner variable's distribution or, if they are linked, that given each outer value."""

    def mean(self, integrand: Integrand) -> float:
        def inner_means(x: Floats) -> Floats:
            inner = self.inner
            size = (
                _CELLS_AT_ONCE // len(inner.values) if isinstance(inner, Atoms) else _ROWS_AT_ONCE
            )
            chunks = np.array_split(x.ravel(), x.size // (size + 1) + 1)
            means = [self._inner_means(integrand, chunk) for chunk in chunks if len(chunk)]
            return np.concatenate([[], *means]).reshape(x.shape)

        centre, inner = self._centre
        if not integrand.is_bounded and isinstance(inner, Slices):
            inner.refuse_divergence(lambda y: integrand.at(centre, y))
        if isinstance(self.outer, Atoms):
            if self.cells > _MOST_CELLS:
                raise TooHardError(_TOO_MANY)
            return float(self.outer.masses @ inner_means(self.outer.values))
        if not integrand.is_bounded:
            self.outer.refuse_divergence(inner_means)
        cuts = integrand.outer_cuts(_marks(inner))
        return float(self.outer.means(lambda _, x: inner_means(x), cuts.reshape(1, -1))[0])

    @property
    def cells(self) -> int:
        """The number of pairs of single values, which is zero if a variable is continuous."""
        if isinstance(self.outer, Atoms) and isinstance(self.inner, Atoms):
            return len(self.outer.values) * len(self.inner.values)
        return 0

    def likely_pairs(self) -> Floats:
        """Three rows: the outer values, the inner values, and each pair's probability."""
        assert isinstance(self.outer, Atoms) and isinstance(self.inner, Atoms)
        (x, p), (y, q) = (
            (axis.values[axis.masses > 1e-16], axis.masses[axis.masses > 1e-16])
            for axis in (self.outer, self.inner)
        )
        if len(x) * len(y) > _MOST_SORTED:
            raise TooHardError(_TOO_MANY)
        return np.reshape(np.broadcast_arrays(x[:, None], y, self.weight * np.outer(p, q)), (3, -1))

    @cached_property
    def cloud(self) -> tuple[Floats, Floats]:
        """Pairs of values that are spread roughly as the distribution is."""
        x = self.outer.landmarks(_EVEN_LEVELS)[0]
        return x[:, None], self.given(x).landmarks(_EVEN_LEVELS)

    def crossing_lines(self) -> Iterator[tuple[Floats, Floats]]:
        """For each continuous variable, points that run through the middle from end to end."""
        centre, inner = self._centre
        if isinstance(inner, Slices):
            yield centre, inner.scan
        if isinstance(self.outer, Slices):
            x, y = self.outer.scan, inner.landmarks([0.5])[0]
            if not isinstance(self.inner, Axis):
                given = self.inner(x)
                x = x[(given.low < y) & (y < given.high)]
            yield x, y

    def given(self, x: Floats) -> Axis:
        return self.inner if isinstance(self.inner, Axis) else self.inner(x)

    @cached_property
    def _centre(self) -> tuple[Floats, Axis]:
        median = self.outer.landmarks([0.5])[0]
        return median, self.given(median)

    def _inner_means(self, integrand: Integrand, x: Floats) -> Floats:
        inner = self.given(x)
        if isinstance(inner, Atoms):
            return np.asarray(integrand.at(x[:, None], inner.values) @ inner.masses)
        return inner.means(lambda rows, y: integrand.at(x[rows], y), integrand.inner_cuts(x))


def _marks(axis: Axis) -> Floats:
    """The values at which a boundary's crossing changes an inner probability abruptly."""
    if isinstance(axis, Atoms):
        return axis.values
    ends = [end for end in (axis.low[0], axis.high[0]) if np.isfinite(end)]
    return np.append(axis.landmarks(_LEVELS), ends)


def axes_of(marginal: SymbolicMarginal) -> list[tuple[float, Axis]]:
    """A marginal's single values and its continuous pieces, each with its probability."""
    axes: list[tuple[float, Axis]] = []
    if table := _long_table(marginal):
        values, masses = np.array(sorted(table.items())).T
        axes.append((masses.sum(), Atoms(values, masses / masses.sum())))
    pieces = marginal.curves
    for piece in pieces:
        weight = 1.0 if len(pieces) == 1 and not axes else float(evaluated(piece.probability))
        axes.append((weight, _slices_of(piece)))
    return axes


def _long_table(marginal: SymbolicMarginal) -> dict[float, float]:
    """The marginal's table, taken farther into a count's tails, where a rare event may lie."""
    table = {float(x): p for x, p in marginal.table.items()}
    with suppress(NoClosedFormError):
        for piece in marginal.pieces if marginal.counts else ():
            first, *_, last = 2 * list(piece.curve.terms)
            low, high = max(piece.curve.low, 0), piece.curve.high
            for step, k in ((-1, first - 1), (1, last + 1)):
                while low <= k <= high and abs(k - first) < 4 * (last - first):
                    if (mass := np.exp(piece.log_density(k))) < _LEAST_MASS:
                        break
                    table[k], k = table.get(k, 0) + piece.sign * mass, k + step
    return {x: p for x, p in table.items() if p > _LEAST_MASS}


def _slices_of(piece: Piece) -> Slices:
    t, curve = piece.marginal.t, piece.curve
    log_density = compile_array_log(piece.term.holding(t), t)
    # The marginal's own scan has found every peak of a density that is not a standard one.
    marks = [] if piece.form else [*curve.integrator.summits, *curve.corners]
    return Slices(lambda _, x: log_density(x), np.array([curve.low]), np.array([curve.high]), marks)


def linked_patches(terms: Sequence[Term], x: Symbol, y: Symbol, context: Context) -> list[Patch]:
    """The patches of a joint density in two continuous variables, with y as the inner one."""
    if len(terms) > _MOST_LINKED_PATCHES:
        raise NoClosedFormError
    found = [patch for one in terms for patch in _patches_of(one, x, y, context)]
    if not (total := sympy.Add(*(mass for mass, _, _ in found))) > 0:
        raise NoClosedFormError
    return [Patch(float(mass / total), outer, inner) for mass, outer, inner in found if mass]


def linked_count_patches(
    terms: Sequence[Term], outer: SymbolicMarginal, inner: SymbolicMarginal
) -> list[Patch]:
    """The patches of a joint mass function in two counts: one for each value of the outer count."""
    x, y = (np.array(sorted(_long_table(marginal))) for marginal in (outer, inner))
    if len(terms) != 1:
        raise NoClosedFormError
    if max(x[-1], y[-1]) > _LARGEST_LINKED_COUNT:
        raise TooHardError(_TOO_MANY)
    variables, limits = (outer.t, inner.t), terms[0].limits
    logs = compile_array_log(terms[0].holding(*variables), *variables)(x[:, None], y)
    margins = compile_arrays([limit.margin for limit in limits], *variables)(x[:, None], y)
    for limit, margin in zip(limits, margins, strict=True):
        logs = np.where(margin > 0 if limit.strict else margin >= 0, logs, -np.inf)
    masses = special.softmax(logs)
    return [
        Patch(
            row.sum(), Atoms(value[None], np.ones(1)), Atoms(y[row > 0], row[row > 0] / row.sum())
        )
        for value, row in zip(x, masses, strict=True)
        if row.any()
    ]


def _patches_of(
    one: Term, x: Symbol, y: Symbol, context: Context
) -> Iterator[tuple[Expr, Slices, Callable[[Floats], Slices]]]:
    powers = one.holding(x, y)
    constant = evaluated(term(p for p in one.powers.items() if p[0] not in powers).value(context))
    log_density = compile_array_log(powers, x, y)
    for span in ranges_of(one.limits, y, context):
        given = _conditional(log_density, compile_arrays([span.low, span.high], x))
        for reach in ranges_of(span.provided.limits, x, context):
            outer = Slices(
                lambda _, xs, given=given: given(xs.ravel()).log_totals.reshape(xs.shape),  # type: ignore[misc]
                np.array([float(reach.low)]),
                np.array([float(reach.high)]),
            )
            if (log_mass := outer.log_totals[0]) > -np.inf:
                outer.refuse_divergence(np.ones_like)
                given(outer.landmarks([0.5])[0]).refuse_divergence(np.ones_like)
                yield constant * sympy.exp(sympy.Float(log_mass, 30)), outer, given


def _conditional(
    log_density: PairFunction, ends: Callable[[Floats], Sequence[Floats]]
) -> Callable[[Floats], Slices]:
    latest: dict[bytes, Slices] = {}

    # The outer density and the integrand ask for the same rows, one after the other.
    def given(x: Floats) -> Slices:
        if (key := x.tobytes()) not in latest:
            latest.clear()
            low, high = ends(x)
            latest[key] = Slices(lambda rows, y: log_density(x[rows], y), low, high)
        return latest[key]

    return given
