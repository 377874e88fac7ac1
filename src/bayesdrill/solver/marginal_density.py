"""One unknown's marginal density or mass function, at a point or as a formula."""

import math
from collections import defaultdict
from collections.abc import Sequence

import mpmath
import numpy as np
import sympy
from sympy import Expr

from bayesdrill.checks import Check
from bayesdrill.notation.decimals import as_fraction
from bayesdrill.notation.events import compare
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.tree import Name, Node, names_in
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.numeric import summaries
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.symbolic.elimination import integrate
from bayesdrill.solver.symbolic.expressions import (
    IsNonNegative,
    IsPositive,
    IsZero,
    NoClosedFormError,
)
from bayesdrill.solver.symbolic.marginal import SymbolicMarginal
from bayesdrill.solver.symbolic.regions import DensityStretch
from bayesdrill.solver.symbolic.terms import Term
from bayesdrill.solver.verified import Verified, agree
from bayesdrill.solver.verifier import CheckPoint

# Unround, so that no point falls on a join between two pieces.
_LEVELS = (0.013, 0.137, 0.291, 0.413, 0.577, 0.709, 0.863, 0.987)


def density_at(model: BoundModel, name: str, value: Node) -> Verified:
    """The density of a continuous unknown at one point."""
    context = model.context_for({name, *names_in(value)}, compare(Name(name), "=", value))
    marginal = context.routes.symbolic
    _refuse_mixed(marginal)
    derivation, point = marginal.derivation, {marginal.t: context.read(value)}
    others = [x for x in derivation.unknowns if x != marginal.t]
    for base, exponent in (power for one in derivation.joint for power in one.powers.items()):
        if base.xreplace(point) == 0 and exponent.is_negative:
            raise ModelError("The formula for the density divides by zero at that point.")
    joint = [one for one in derivation.joint if not one.at(point).is_zero]
    is_mixture = derivation.problem.unknowns[name].components
    if is_mixture and any(_has_end_at(one, point, 1) for one in joint):
        # Where one component stops and another starts, only the second counts.
        joint = [one for one in joint if not _has_end_at(one, point, -1)]
    terms = [one.at(point) for one in joint]
    derived = derivation.normalised(integrate(terms, others, derivation.context))
    return context.verify(
        "a density", derived, lambda second, at: _height(second, float(evaluate(at(value))))
    )


def _has_end_at(one: Term, point: dict[sympy.Symbol, Expr], direction: int) -> bool:
    """Whether the term starts at the point or, if the direction is -1, stops there."""
    margins = (limit.margin for limit in one.limits)
    return any(x.xreplace(point) == 0 and x.diff(*point) == direction for x in margins)


def density_formula(model: BoundModel, name: str, known: Sequence[DensityStretch] = ()) -> Verified:
    """The density as a formula in the unknown's own name. It is checked across its range.

    `known` is the formula, in a Dummy, if a change of variable has already given it.
    """
    context = model.context_for([name])
    routes = context.routes
    _refuse_mixed(routes.symbolic)
    try:
        formula, conditions = _formula(routes.symbolic, known)
    except NoClosedFormError:
        raise ModelError(
            f"The solver finds no formula for it. Ask for its value, as in density({name} = 1)."
        ) from None
    for check_point in context.verifier.check_points("the density"):
        second = routes.numeric(check_point)
        with np.errstate(all="ignore"):
            for x in {summaries.quantile(second, level) for level in _LEVELS}:
                point = CheckPoint({**check_point.values, name: as_fraction(x)})
                checked = agree("the density", point.of(formula), _height(second, x), routes.method)
    conditions = (*conditions, *routes.derivation.conditions)
    return Verified(math.nan, formula, Check(checked.check.method), conditions)


def _formula(
    marginal: SymbolicMarginal, known: Sequence[DensityStretch]
) -> tuple[Expr, tuple[Expr, ...]]:
    """The formula, and what must be positive for it to hold. Several ranges take indicators."""
    t, slack = marginal.t, int(marginal.counts)
    by_range: dict[tuple[Expr, Expr], list[Term]] = defaultdict(list)
    for piece in () if known else marginal.pieces:
        by_range[piece.low, piece.high].append(piece.term)
    parts = {ends: marginal.derivation.normalised(terms) for ends, terms in by_range.items()}
    for one in known:
        own = dict.fromkeys(one.formula.atoms(sympy.Dummy), t)
        parts[one.low, one.high] = one.formula.xreplace(own)
    if len(parts) == 1 and not marginal.atoms:
        (((low, high), formula),) = parts.items()
        margins = (t - low + slack, high - t + slack)
        return formula, tuple(x for x in margins if not x.has(sympy.oo, -sympy.oo))
    total = sympy.Add(*(weight * IsZero(t - x) for x, weight in marginal.atoms.items()))
    for (low, high), formula in parts.items():
        if not low.is_infinite:
            formula *= IsNonNegative(t - low)
        if not high.is_infinite:
            formula *= (IsNonNegative if marginal.counts else IsPositive)(high - t)
        total += formula
    return total, ()


def _height(marginal: NumericMarginal, x: float) -> mpmath.mpf:
    if marginal.lines:
        lines = [line for line, _ in marginal.lines]
        if any(line.low == x for line in lines) and any(line.high == x for line in lines):
            heights = (line.log_density(np.array([x]))[0] for line in lines if line.high != x)
            return mpmath.fsum(mpmath.exp(float(y)) for y in heights) / marginal.evidence
        return mpmath.exp(float(marginal.log_density(np.array([x]))[0]))
    points, masses = marginal.table
    return mpmath.mpf(float(masses[points == x].sum()))


def _refuse_mixed(marginal: SymbolicMarginal) -> None:
    law = marginal.derivation.problem.unknowns[marginal.t.name]
    if not law.is_discrete and any(one.atoms for one in law.leaves()):
        raise ModelError(
            f"{marginal.t} mixes single values and a density. Ask for a probability in its place."
        )
