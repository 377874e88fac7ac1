"""The maximum of a likelihood: among the roots of its score, its corners and its range's ends."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np
import sympy
from sympy import Expr, S, Symbol

from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import (
    LazyGamma,
    NoClosedFormError,
    inner_point,
    substituted,
    tidied,
)
from bayesdrill.solver.symbolic.floats import compile_log
from bayesdrill.solver.symbolic.inversion import bends
from bayesdrill.solver.symbolic.ranges import ranges_of
from bayesdrill.solver.symbolic.scores import (
    derivative,
    exact_roots,
    log_of,
    number_at,
    roots_within,
)
from bayesdrill.solver.symbolic.smooth_parts import is_smooth, smoothed, stationary_points
from bayesdrill.solver.symbolic.terms import Limit, Term

Place = Literal["root", "whole", "low", "high", "corner", "listed", "level", "limit", "only"]
_MOST_CELLS, _FAR, _TIE = 6, 10**9, 1e-14


@dataclass(frozen=True)
class ParameterChoice:
    """How one parameter is set, perhaps in terms of those that are chosen after it."""

    t: Symbol
    value: Expr
    place: Place
    """A "level" stretch is one of equal likelihood. A "limit" is approached, but not reached."""
    log_likelihood: Expr = S.Zero
    ends: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class Summit:
    height: Expr
    choices: tuple[ParameterChoice, ...] = ()

    @property
    def point(self) -> dict[Symbol, Expr]:
        point: dict[Symbol, Expr] = {}
        for choice in reversed(self.choices):
            point[choice.t] = tidied(substituted(choice.value, point))
        return point


@dataclass(frozen=True)
class Climb:
    """A search for the maximum. With free symbols, heights are compared at the reference point."""

    context: Context
    listed: Mapping[Symbol, Sequence[Expr]]
    """The values of each parameter that has a finite set."""
    near: Sequence[float]
    """The observations, since a narrow peak usually lies near one."""

    def summits(self, one: Term, variables: Sequence[Symbol]) -> Iterator[Summit]:
        """The points at which the term may be greatest."""
        if one.is_zero:
            return
        if not variables:
            if self._holds(one.limits) and (height := self._height(one)) > -sympy.oo:
                yield Summit(height)
        elif finite := [t for t in variables if t in self.listed]:
            choices = [ParameterChoice(finite[0], x, "listed") for x in self.listed[finite[0]]]
            yield from self._after(choices, one, variables)
        elif len(variables) == 1:
            yield from self._along(one, variables[0])
        else:
            yield from self._by_profile(one, variables)

    def _after(
        self, choices: Sequence[ParameterChoice], one: Term, variables: Sequence[Symbol]
    ) -> Iterator[Summit]:
        for choice in choices:
            rest, at = [x for x in variables if x != choice.t], {choice.t: choice.value}
            if term_at := _at(one, at):
                for summit in self.summits(term_at, rest):
                    yield replace(summit, choices=(choice, *summit.choices))

    def _by_profile(self, one: Term, variables: Sequence[Symbol]) -> Iterator[Summit]:
        """One parameter is solved for in terms of the other, which leaves a profile likelihood."""
        log = log_of(one, variables, self.context)
        for t in sorted(variables, key=lambda x: x in self.context.counts):
            with suppress(NoClosedFormError):
                if is_smooth(log, t):
                    roots = self._distinct(exact_roots(derivative(log, t), t))
                    if not (roots and t in self.context.counts):
                        choices = [ParameterChoice(t, _gathered(x), "root", log) for x in roots]
                        choices += self._ends(one, t, log)
                        plain = Term({b: _gathered(e) for b, e in one.powers.items()}, one.limits)
                        yield from list(self._after(choices, plain, variables))
                        return
        if not all(is_smooth(log, t) for t in variables) or self.context.counts & {*variables}:
            raise NoClosedFormError("The solver cannot maximise this likelihood in two parameters.")
        for t in variables:
            yield from self._after(self._ends(one, t, log), one, variables)
        for point in stationary_points(one, log, variables, self.near):
            choices = [ParameterChoice(t, x, "root", log) for t, x in point.items()]
            yield from (Summit(x.height, tuple(choices)) for x in self.summits(one.at(point), []))

    def _distinct(self, roots: Sequence[Expr]) -> list[Expr]:
        point = self.context.reference_point
        return list({f"{number_at(x, point):.11e}": x for x in roots[::-1]}.values())

    def _ends(self, one: Term, t: Symbol, log: Expr) -> list[ParameterChoice]:
        ends: dict[Expr, Place] = {}
        for span in ranges_of(one.limits, t, self.context):
            ends |= {span.low: "low", span.high: "high"}
        return [ParameterChoice(t, x, place, log) for x, place in ends.items() if not x.is_infinite]

    def _along(self, one: Term, t: Symbol) -> Iterator[Summit]:
        # Two limits may leave a single point, which is no range.
        margins = {x.margin for x in one.limits if x.margin.has(t)}
        pinned = {x for gap in margins if -gap in margins for x in exact_roots(gap, t)}
        yield from self._after([ParameterChoice(t, x, "only") for x in pinned], one, [t])
        for span in ranges_of(one.limits, t, self.context):
            if not self._holds(span.provided.limits):
                continue
            corners = self._corners(one, t, span.low, span.high)
            for low, high in self._best_cells(one, t, [span.low, *corners, span.high]):
                cell = smoothed(one, t, inner_point(low, high)) if corners or low != high else one
                choices = self._in_cell(cell, t, low, high)
                choices = [replace(x, place="corner") if x.value in corners else x for x in choices]
                yield from self._after(choices, cell, [t])
                # The value at a jump may be higher than on either side of it.
                at_jumps = [ParameterChoice(t, x, "corner") for x in (low, high) if x in corners]
                yield from self._after(at_jumps, one, [t])

    def _corners(self, one: Term, t: Symbol, low: Expr, high: Expr) -> list[Expr]:
        corners = {x for power in one.holding(t).items() for x in bends(sympy.Tuple(*power), t)}
        if corners and not sympy.Tuple(low, high, *corners).free_symbols <= set():
            raise NoClosedFormError("This estimate depends on the order of the data. Give values.")
        inside = {x for x in corners if x.is_real and low < x < high}
        if t in self.context.counts:
            inside = {whole(x) for x in inside for whole in (sympy.floor, sympy.ceiling)}
        return sorted(inside - {low, high})

    def _best_cells(self, one: Term, t: Symbol, cuts: list[Expr]) -> list[tuple[Expr, Expr]]:
        cells = list(pairwise(cuts))
        if len(cells) <= _MOST_CELLS:
            return cells
        height = compile_log(one.holding(t), t)

        def top(cell: tuple[Expr, Expr]) -> float:
            low, high = map(float, cell)
            inner = np.linspace(low, high, 9)[1:-1].tolist() if high - low < math.inf else []
            return max(height(x) for x in (low + 1e-9, *inner, high - 1e-9))

        return sorted(cells, key=top)[-_MOST_CELLS:]

    def _in_cell(self, one: Term, t: Symbol, low: Expr, high: Expr) -> list[ParameterChoice]:
        """The places to compare in a stretch where the likelihood is smooth."""
        context = self.context
        log, counts = log_of(one, [t], context), t in context.counts
        score = derivative(log, t)
        if low != high and self._is_zero(score, t, inner_point(low, high)):
            middle = inner_point(low, high)
            points = [middle, inner_point(low, middle), inner_point(middle, high)]
            points = [sympy.floor(x) for x in (*points, high) if x.is_finite] if counts else points
            return [ParameterChoice(t, x, "level", log, (low, high)) for x in points]
        roots = roots_within(score, t, low, high, context, self.near)
        if score.has(sympy.polygamma):
            # So far out, a difference of digamma functions is only rounding.
            roots = [x for x in roots if not (x.is_Float and x > _FAR / 10)]
        if counts:
            if not all(x.is_number for x in roots):
                raise NoClosedFormError("There is no formula for this whole number. Give values.")
            wholes = sorted({sympy.floor(x) + k for x in roots for k in (0, 1)})
            choices = [ParameterChoice(t, x, "whole", log) for x in wholes if low < x < high]
        else:
            choices = [ParameterChoice(t, x, "root", log) for x in roots]
        ends: list[tuple[Expr, int, Place]] = [(low, 1, "low"), (high, -1, "high")]
        for end, inward, place in ends:
            if is_closed(one.limits, t, end):
                choices.append(ParameterChoice(t, end, place, log))
            elif self._rises_towards(one, t, probe := _beside(end, inward, high - low), choices):
                choices.append(ParameterChoice(t, probe, "limit", log, (end,)))
        return choices

    def _is_zero(self, score: Expr, t: Symbol, inside: Expr) -> bool:
        """Whether the score vanishes identically. One number first, since expanding is slow."""
        point = self.context.reference_point
        there = number_at(score, {**point, t: sympy.Float(number_at(inside, point) + 1e-9, 60)})
        return (
            not abs(there) > 1e-45 and sympy.expand(sympy.fraction(sympy.together(score))[0]) == 0
        )

    def _rises_towards(
        self, one: Term, t: Symbol, probe: Expr, rivals: list[ParameterChoice]
    ) -> bool:
        others = {x: value for x, value in self.context.reference_point.items() if x != t}
        height = compile_log(one.at(others).holding(t), t)
        there = height(number_at(probe, others))
        return there > max([-1e300, *(height(number_at(x.value, others)) - 1e-3 for x in rivals)])

    def _holds(self, limits: Sequence[Limit]) -> bool:
        return all(self.context.sign(x.margin) >= x.strict for x in limits)

    def _height(self, one: Term) -> Expr:
        height = S.Zero
        for power in one.powers.items():
            base, exponent = (substituted(x, self.context.reference_point) for x in power)
            if isinstance(base, LazyGamma):
                log = sympy.loggamma(base.args[0].evalf(40))
            else:
                log = sympy.log(abs(base.evalf(40)))
            height += exponent.evalf(40) * log if log != sympy.zoo else -exponent * sympy.oo
        return height if height.is_extended_real else -sympy.oo


def highest(summits: Sequence[Summit]) -> list[Summit]:
    """The summits that share the greatest height."""
    top = max(x.height for x in summits)
    return [x for x in summits if x.height == top or top - x.height < _TIE]


def is_closed(limits: Sequence[Limit], t: Symbol, end: Expr) -> bool:
    """Whether a range includes this end."""
    return not end.is_infinite and _at(Term({}, tuple(limits)), {t: end}) is not None


def _at(one: Term, values: Mapping[Symbol, Expr]) -> Term | None:
    """The term at these values, or None if it is zero or undefined. A pole becomes an infinity."""
    margins = sympy.Tuple(*(substituted(x.margin, values) for x in one.limits))
    if margins.has(S.NaN, S.ComplexInfinity, S.ImaginaryUnit):
        return None
    there = one.at(values)
    if there.is_zero:
        return None
    if any(e.is_negative and substituted(b, values) == 0 for b, e in one.powers.items()):
        return Term({sympy.oo: S.One}, there.limits)
    return there


def _gathered(expression: Expr) -> Expr:
    """With its common factors taken out, so that a long sum can cancel against itself."""
    return sympy.factor_terms(expression, clear=True) if expression.has(sympy.Abs) else expression


def _beside(end: Expr, inward: int, width: Expr) -> Expr:
    """A point just inside an open end."""
    if end.is_infinite:
        return sympy.Float(-inward * _FAR, 40)
    return end + inward * sympy.Float(1 / _FAR, 40) * (min(width, S.One) if width.is_number else 1)
