"""The ratio of two densities of one observation, cut into stretches on which it is monotone."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import sympy
from sympy import E, Expr, S, Symbol, oo

from bayesdrill.solver.symbolic.expressions import (
    NoClosedFormError,
    evaluated,
    inner_point,
    substituted,
    tidied,
)
from bayesdrill.solver.symbolic.floats import compile_array_log, compile_arrays, root
from bayesdrill.solver.symbolic.marginal import Piece, SymbolicMarginal
from bayesdrill.solver.symbolic.quadpack import SupportTransform
from bayesdrill.solver.symbolic.slices import Floats
from bayesdrill.solver.symbolic.terms import Term, sum_of, term

Ends = tuple[Expr, Expr]
"""A range of values. For a discrete variable, it holds both of its ends."""

NO_FORMULA = "There is no formula for this power in the free symbols. Give them values."
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Stretch:
    """A range on which both densities are positive, and their ratio has one formula."""

    low: Expr
    high: Expr
    ratio: Term
    t: Symbol
    trend: int = 0
    """1 where the ratio is known to rise, and -1 where it is known to fall."""

    @property
    def ends(self) -> Ends:
        return self.low, self.high

    @cached_property
    def linear_form(self) -> tuple[Expr, Expr]:
        """The b and g(t) for which the log of the ratio is a constant plus b g(t)."""
        t = self.t
        logs = (e * sympy.expand_log(sympy.log(b)) for b, e in self.ratio.holding(t).items())
        sizes: dict[Expr, Expr] = {}
        for summand in sympy.Add.make_args(sympy.expand_mul(sympy.Add(*logs))):
            size, part = summand.as_independent(t, as_Add=False)
            sizes[part] = sizes.get(part, S.Zero) + size
        sizes = {part: x for part, size in sizes.items() if part.has(t) and (x := tidied(size))}
        if sizes.keys() == {t, t**2}:
            return sizes[t**2], (t + tidied(sizes[t] / sizes[t**2] / 2)) ** 2
        if not sizes:
            return S.Zero, S.Zero
        size = sizes[next(sympy.ordered(sizes))]
        return size, sympy.Add(*(tidied(x / size) * part for part, x in sizes.items()))


class LikelihoodRatio:
    """The alternative's density over the null's. Signs are decided at the reference point."""

    def __init__(self, null: SymbolicMarginal, alternative: SymbolicMarginal) -> None:
        self.null, self.alternative, self.context = null, alternative, null.context
        self.is_discrete = null.is_discrete
        # Where both densities are positive, what either assumes of the variable holds.
        self.t = alternative.t if null.t.is_nonnegative is None else null.t
        self.common: list[Stretch] = []
        self.only_null: list[Ends] = []
        self.only_alternative: list[Ends] = []
        for low, high in self._cells():
            below, above = (self.density(x, low, high) for x in (null, alternative))
            if below and above:
                self.common.append(Stretch(low, high, gathered(above * below**-1), self.t))
            elif below or above:
                (self.only_null if below else self.only_alternative).append((low, high))

    @property
    def is_numeric(self) -> bool:
        return not any(x.derivation.problem.free for x in (self.null, self.alternative))

    def at_reference(self, value: Expr) -> Expr:
        return evaluated(substituted(value, self.context.reference_point))

    def value(self, stretch: Stretch, at: Expr | None = None) -> Expr:
        """The ratio at a point of a stretch, by default its first count or an inner point."""
        if at is None:
            at = stretch.low if self.is_discrete else inner_point(*stretch.ends)
        return tidied(stretch.ratio.at({self.t: at}).value(self.context))

    @cached_property
    def monotone(self) -> list[Stretch]:
        """The common stretches of two continuous laws, cut at the ratio's turning points."""
        return [part for stretch in self.common for part in self._monotone(stretch)]

    def grid(self, stretch: Stretch) -> Floats:
        """Points inside a stretch, which are dense wherever either density changes fast."""
        low, high = (float(self.at_reference(end)) for end in stretch.ends)
        points = np.union1d(SupportTransform(low, high).scan_points, self._landmarks)
        return np.extract((low < points) & (points < high), points)

    def log_heights(self, stretch: Stretch, points: Floats) -> Floats:
        return compile_array_log(dict(stretch.ratio.powers), self.t)(points)

    def joined(self, ranges: Iterable[Ends]) -> list[Ends]:
        """The same values, in order, with ranges that touch made into one."""
        step = int(self.null.counts and self.alternative.counts)
        whole: list[Ends] = []
        for low, high in sorted(ranges, key=lambda ends: self.at_reference(ends[0])):
            touches = whole and whole[-1][1] + step == low
            whole.append((whole.pop()[0] if touches else low, high))
        return whole

    @cached_property
    def _landmarks(self) -> list[float]:
        pieces = [*self.null.curves, *self.alternative.curves] if self.is_numeric else []
        return [x for piece in pieces for x in piece.curve.integrator.grid]

    def _monotone(self, stretch: Stretch) -> list[Stretch]:
        size, statistic = stretch.linear_form
        if not size:
            return [stretch]
        slope, direction = statistic.diff(self.t), self.context.decide(size)
        if slope.is_positive or slope.is_negative:
            return [replace(stretch, trend=direction if slope.is_positive else -direction)]
        if slope.free_symbols - {self.t}:
            raise NoClosedFormError(NO_FORMULA)
        parts, grid = compile_arrays(sympy.Add.make_args(slope), self.t), self.grid(stretch)
        values = np.array(parts(grid))
        # Far out, the parts of the slope may cancel to mere rounding.
        is_clear = np.abs(values.sum(0)) > _ROUNDING * np.abs(values).sum(0)
        grid, rises = grid[is_clear], values.sum(0)[is_clear] > 0
        if not len(grid):
            return [stretch]
        turns = [
            sympy.Float(root(lambda x: float(np.sum(parts(x))), grid[k], grid[k + 1]))
            for k in np.flatnonzero(rises[1:] != rises[:-1])
        ]
        first = direction if rises[0] else -direction
        return [
            replace(stretch, low=low, high=high, trend=first * (-1) ** index)
            for index, (low, high) in enumerate(pairwise([stretch.low, *turns, stretch.high]))
        ]

    def _cells(self) -> list[Ends]:
        """The ranges between the points at which either density changes its formula."""
        laws, step = (self.null, self.alternative), int(self.is_discrete)
        atoms = {point for law in laws for point in law.atoms}
        cuts = {x for law in laws for one in law.pieces for x in (one.low, one.high + step)}
        if cuts and atoms:
            cuts |= {sympy.floor(x) + 1 for x in atoms} | {sympy.ceiling(x) for x in atoms}
        cells = [(low, high - step) for low, high in pairwise(self._ordered(cuts))]
        cells = [ends for ends in cells if ends[0] not in atoms]
        cells += [(x, x) for x in self._ordered(atoms)]
        return sorted(cells, key=lambda ends: self.at_reference(ends[0]))

    def _ordered(self, points: Iterable[Expr]) -> list[Expr]:
        ordered = sorted(points, key=self.at_reference)
        finite = [x for x in ordered if x not in (oo, -oo)]
        repeats = [high for low, high in pairwise(finite) if not self.context.decide(high - low)]
        return [x for x in ordered if x not in repeats]

    def density(self, law: SymbolicMarginal, low: Expr, high: Expr) -> Term | None:
        """The law's density in a cell, or None if it is zero there."""

        def covers(piece: Piece) -> bool:
            start, first, last, stop = map(self.at_reference, (piece.low, low, high, piece.high))
            return bool(start <= first and last <= stop)

        point = low if low == high else self.t
        terms = [x.term.at({law.t: point}) for x in law.pieces if covers(x)]
        terms = terms if low != high or not low.is_number or low.is_Integer else []
        terms += [term([(law.atoms[low], 1)])] if low == high and low in law.atoms else []
        terms = [one for one in terms if not one.is_zero]
        if len(terms) > 1:
            terms = [term([(sum_of(terms, law.context), 1)])]
        return terms[0] if terms and not terms[0].is_zero else None


def probability(law: SymbolicMarginal, ranges: Iterable[Ends]) -> Expr:
    """The probability of ranges that do not overlap."""

    def order(one: Expr, other: Expr) -> int:
        if one.is_infinite or other.is_infinite:
            return int(one == oo or other == -oo) - int(one == -oo or other == oo)
        return law.context.decide(one - other)

    parts = []
    for low, high in ranges:
        parts += [p for x, p in law.atoms.items() if order(x, low) >= 0 >= order(x, high)]
        for piece in law.pieces:
            start = low if order(low, piece.low) > 0 else piece.low
            stop = high if order(high, piece.high) < 0 else piece.high
            if order(stop, start) >= (not law.counts):
                parts.append(replace(piece, low=start, high=stop).probability)
    return tidied(sympy.Add(*parts))


def gathered(ratio: Term) -> Term:
    """The ratio with its exponents multiplied out, so that what the densities share cancels."""
    powers = [
        (base, exponent * power)
        for whole, power in ratio.powers.items()
        for factor in (sympy.Mul.make_args(whole) if _splits(whole) else [whole])
        for base, exponent in [(factor, 1) if factor.is_Rational else factor.as_base_exp()]
    ]
    merged = term(powers).powers
    return term((b, sympy.expand(e) if b is E else e) for b, e in merged.items())


def _splits(product: Expr) -> bool:
    """Whether a positive product is sure to have no negative factor."""
    return sum(not x.is_nonnegative for x in sympy.Mul.make_args(product)) <= 1
