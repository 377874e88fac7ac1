"""A region of the plane, as the limits of a double integral, and a density in pieces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import sympy
from sympy import Expr, Symbol

from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import factored, tidied
from bayesdrill.solver.symbolic.ranges import Range, ranges_of
from bayesdrill.solver.symbolic.terms import Limit, Term, ratio, term


@dataclass(frozen=True)
class DensityStretch:
    """A range on which a density has one formula."""

    low: Expr
    high: Expr
    formula: Expr

    def term(self, t: Symbol) -> Term:
        return term([(self.formula, 1)], between(t, self.low, self.high))


def strips_of(
    cases: Sequence[Term], outer: Symbol, inner: Symbol, context: Context
) -> list[tuple[Range, Range]]:
    """For each part of the region, the range of the outer variable and that of the inner one."""
    return [
        (reach, span)
        for one in cases
        for span in ranges_of(one.limits, inner, context)
        for reach in ranges_of(span.provided.limits, outer, context)
    ]


def _sweep(
    parts: Sequence[tuple[Expr, Expr, Term]], context: Context
) -> Iterator[tuple[Expr, Expr, list[Term]]]:
    """Terms whose ranges may overlap, as ranges from left to right with the terms of each."""
    at = context.reference_point
    cuts = sorted({x for part in parts for x in part[:2]}, key=lambda x: x.xreplace(at))
    for index, (low, high) in enumerate(pairwise(cuts)):
        terms = [x for a, b, x in parts if cuts.index(a) <= index < cuts.index(b)]
        if terms and (low.is_infinite or high.is_infinite or context.decide(high - low)):
            yield low, high, terms


def stretches_of(
    parts: Sequence[tuple[Expr, Expr, Term]], total: Sequence[Term], context: Context
) -> list[DensityStretch]:
    """The sum of the terms divided by a total, with one formula for each range."""
    found: list[DensityStretch] = []
    for low, high, terms in _sweep(parts, context):
        formula = density_of(terms, total, context)
        is_same = found and found[-1].high == low and sympy.expand(found[-1].formula - formula) == 0
        if formula != 0:
            found.append(DensityStretch(found.pop().low if is_same else low, high, formula))
    return found


def density_of(terms: Sequence[Term], total: Sequence[Term], context: Context) -> Expr:
    """The sum of the terms divided by a total, with each exponent multiplied out."""
    formula = ratio(terms, total, context)
    formula = formula.replace(sympy.exp, lambda x: sympy.exp(factored(sympy.expand(x))))
    return tidied(formula).replace(sympy.Pow, lambda base, x: base ** sympy.expand(x))


def between(t: Symbol, low: Expr, high: Expr) -> list[Limit]:
    return [Limit(side * (t - end)) for side, end in ((1, low), (-1, high)) if not end.is_infinite]
