"""A term's limits, solved for one variable."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import sympy
from sympy import Expr, S, Symbol, oo

from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import (
    Indicator,
    NoClosedFormError,
    inner_point,
    slope_in,
    substituted,
)
from bayesdrill.solver.symbolic.floats import roots_between
from bayesdrill.solver.symbolic.inequalities import simpler_cases
from bayesdrill.solver.symbolic.terms import Limit, Term, term, winning


@dataclass(frozen=True)
class Range:
    low: Expr
    high: Expr
    provided: Term
    """The limits that are left on the other variables."""


def ranges_of(limits: Sequence[Limit], t: Symbol, context: Context) -> Iterator[Range]:
    """The ranges of t under these limits, with one for each case of which limit is tightest."""
    counts = t in context.counts
    ends: dict[int, list[Expr]] = {1: [], -1: []}
    rest, curved = [], []
    for limit in limits:
        if not limit.margin.has(t):
            rest.append(limit)
        elif line := _solved(limit.margin, t, context):
            direction, end = line
            ends[direction].append(_whole(end, direction, limit.strict) if counts else end)
        elif (
            context.solves_curves
            and not counts
            and ((cases := simpler_cases(limit, t, context)) is not None)
        ):
            others = [other for other in limits if other is not limit]
            for case in cases:
                yield from ranges_of([*others, *case], t, context)
            return
        else:
            curved.append(limit)
    if pinned := [end for end in ends[1] if end in ends[-1]]:
        rest += [Limit(side * (pinned[0] - end)) for side in ends for end in ends[side]]
        ends = {1: pinned[:1], -1: pinned[:1]}
    lows, highs = (_contenders(ends[side], side, context) for side in (1, -1))
    for (i, low), (j, high) in product(enumerate(lows), enumerate(highs)):
        room = [Limit(high - low, strict=not counts)] if low != -oo and high != oo else []
        provided = term((), [*rest, *room, *winning(i, lows, 1), *winning(j, highs, -1)])
        if not provided.is_zero:
            spans = _cut(curved, t, low, high, counts) if curved else [(low, high)]
            yield from (Range(start, stop, provided) for start, stop in spans)


def between_jumps(one: Term, t: Symbol, is_discrete: bool) -> list[Term]:
    """The term, split at the change points in t so that no part holds an indicator of t alone."""
    roots = {
        jump: -jump.args[0].xreplace({t: S.Zero}) / slope
        for power in one.holding(t).items()
        for jump in sympy.Tuple(*power).atoms(Indicator)
        if jump.free_symbols == {t} and (slope := slope_in(jump.args[0], t)).is_number
    }
    if not roots or t in one.points:
        return [one]
    cuts = sorted(set(roots.values()))
    cells = [(x, x) for x in cuts] if is_discrete else []
    parts = []
    for low, high in [*cells, *pairwise([-oo, *cuts, oo])]:
        values = {jump: jump.xreplace({t: inner_point(low, high)}) for jump in roots}
        limits = [Limit(t - low, is_discrete and low != high)] if low.is_finite else []
        limits += [Limit(high - t, low != high)] if high.is_finite else []
        powers = ((b.xreplace(values), e.xreplace(values)) for b, e in one.powers.items())
        parts.append(term(powers, [*one.limits, *limits], one.points))
    return [part for part in parts if not part.is_zero]


def move_inside(limits: Sequence[Limit], t: Symbol, context: Context) -> None:
    """Moves t's reference value to where the data allow, given the variables before it."""
    later = context.variables[context.variables.index(t) + 1 :]
    others = {name: x for name, x in context.reference_point.items() if name != t}
    own = [x for x in limits if x.margin.has(t) and not x.margin.has(*later)]
    if any(context.sign(limit.margin) <= 0 for limit in own):
        numeric = [Limit(substituted(limit.margin, others), limit.strict) for limit in own]
        for span in ranges_of(numeric, t, context):
            inside = inner_point(span.low, span.high)
            context.reference_point[t] = sympy.ceiling(inside) if t in context.counts else inside


def enter(limits: Sequence[Limit], context: Context) -> bool:
    """Moves the reference point inside limits on one variable. False if they leave it no room."""
    held = [t for t in context.variables if any(limit.margin.has(t) for limit in limits)]
    if len(held) != 1 or held[0] in context.counts:
        return True
    if all(context.sign(limit.margin) > 0 for limit in limits):
        return True
    try:
        spans = list(ranges_of(limits, held[0], context))
    except NoClosedFormError:
        return True
    for span in spans:
        if all(context.sign(limit.margin) >= 0 for limit in span.provided.limits):
            ends = (substituted(end, context.reference_point) for end in (span.low, span.high))
            context.reference_point[held[0]] = inner_point(*ends)
    return bool(spans)


def _solved(margin: Expr, t: Symbol, context: Context) -> tuple[int, Expr] | None:
    if any(jump.has(t) for jump in margin.atoms(Indicator)):
        return None
    slope = slope_in(margin, t)
    if slope.has(t):
        top, bottom = sympy.fraction(sympy.together(margin))
        if not bottom.is_positive or (slope := top.diff(t)).has(t):
            return None
        margin = top
    steady = slope.is_positive or slope.is_negative or not context.varies(slope)
    if not steady or not (direction := context.decide(slope)):
        return None
    return direction, -margin.xreplace({t: S.Zero}) / slope


def _whole(end: Expr, direction: int, strict: bool) -> Expr:
    """The first whole number inside. An end that holds symbols is taken to be whole."""
    inside = direction * sympy.ceiling(direction * end) if end.is_number else end
    return inside + direction if strict and inside == end else inside


def _contenders(ends: list[Expr], direction: int, context: Context) -> list[Expr]:
    kept: list[Expr] = []
    for end in ends:
        if not any((direction * (other - end)).is_nonnegative for other in kept):
            kept = [x for x in kept if not (direction * (end - x)).is_nonnegative] + [end]
    fixed = [end for end in kept if not context.varies(end)]
    if len(fixed) > 1:
        tightest = (sympy.Max if direction > 0 else sympy.Min)(*fixed)
        kept = [tightest, *(end for end in kept if end not in fixed)]
    return kept or [-direction * oo]


def _cut(
    limits: Sequence[Limit], t: Symbol, low: Expr, high: Expr, counts: bool
) -> Iterator[tuple[Expr, Expr]]:
    """The parts of the range where limits that are not linear hold."""
    if any(x.free_symbols - {t} for x in (low, high, *(limit.margin for limit in limits))):
        raise NoClosedFormError
    roots = {
        _exact(x, one.margin, t) for one in limits for x in roots_between(one.margin, t, low, high)
    }

    def holds(x: Expr) -> bool:
        margins = [substituted(limit.margin, {t: x}) for limit in limits]
        return (
            all(margin.is_extended_real for margin in margins)
            and not Term({}, tuple(limits)).at({t: x}).is_zero
        )

    cuts = sorted({low, high, *roots})
    if counts:
        yield from ((x, x) for x in cuts if x.is_Integer and holds(x))
    for start, stop in pairwise(cuts):
        if holds(inner_point(start, stop)):
            first, last = (
                (_whole(start, 1, True), _whole(stop, -1, True)) if counts else (start, stop)
            )
            if first <= last:
                yield first, last


def _exact(root: float, margin: Expr, t: Symbol) -> Expr:
    guess = sympy.Rational(root).limit_denominator(10**6)
    return guess if substituted(margin, {t: guess}) == 0 else sympy.Float(root)
