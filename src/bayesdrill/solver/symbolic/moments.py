"""A distribution's raw moments, and the solutions of the equations that match them to data."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import sympy
from sympy import Expr, Symbol

from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.solver.symbolic.averages import mean_of
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.densities import own_variable, prior_terms
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, substituted, tidied
from bayesdrill.solver.symbolic.scores import derivative, exact_roots, number_at, roots_within
from bayesdrill.solver.symbolic.terms import expand, term


def raw_moment(law: DistributionSpec, order: int, context: Context) -> Expr:
    x = own_variable(law, context)
    weighted = expand([prior_terms(law, x, context)[0], [term([(x**order, 1)])]])
    return tidied(mean_of(weighted, x, context))


def are_informative(moments: Sequence[Expr], variables: Sequence[Symbol], context: Context) -> bool:
    """Whether each moment tells something about the variables that the others do not."""
    point = context.reference_point
    rows = [[number_at(derivative(x, t), point) for t in variables] for x in moments]
    if len(rows) == 1:
        return any(abs(x) > 1e-15 for x in rows[0])
    (a, b), (c, d) = rows
    return abs(a * d - b * c) > 1e-12 * (abs(a * d) + abs(b * c))


def solutions_of(
    gaps: Sequence[Expr], variables: Sequence[Symbol], context: Context, near: Sequence[float]
) -> Iterator[dict[Symbol, Expr]]:
    """The points at which one or two expressions are zero. Some may be false."""
    if len(variables) == 1:
        (t,) = variables
        low = sympy.S.Zero if t.is_positive else -sympy.oo
        yield from ({t: x} for x in roots_within(gaps[0], t, low, sympy.oo, context, near))
        return
    for one, other in (gaps, gaps[::-1]):
        for t, rest in (variables, variables[::-1]):
            with suppress(NoClosedFormError):
                if roots := exact_roots(one, t):
                    yield from [
                        {t: tidied(substituted(root, point)), **point}
                        for root in roots
                        for point in solutions_of(
                            [other.xreplace({t: root})], [rest], context, near
                        )
                    ]
                    return
    raise NoClosedFormError("The solver cannot solve these moment equations.")
