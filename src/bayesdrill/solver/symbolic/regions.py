"""A region of the plane, as the limits of a double integral."""

from collections.abc import Sequence

from sympy import Symbol

from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.ranges import Range, ranges_of
from bayesdrill.solver.symbolic.terms import Term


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
