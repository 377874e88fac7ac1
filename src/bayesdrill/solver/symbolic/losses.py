"""Bayes estimates in closed form, for losses that are quadratic or piecewise linear."""

from collections import defaultdict
from fractions import Fraction

import sympy

from bayesdrill.notation.events import Event
from bayesdrill.notation.tree import Node
from bayesdrill.solver.problem import ACTION, ModelError
from bayesdrill.solver.symbolic.conjugate import ConjugateDerivation
from bayesdrill.solver.symbolic.discrete import DiscreteDerivation
from bayesdrill.solver.symbolic.expressions import to_fraction, to_sympy
from bayesdrill.solver.symbolic.kernels import summands

Derivation = ConjugateDerivation | DiscreteDerivation

_D = sympy.Symbol(ACTION)
_GAP = sympy.Symbol("the size of the error", positive=True)


def bayes_estimate(loss: Node, unknown: str, posterior: Derivation) -> sympy.Expr | float:
    under, over = (to_sympy(loss, {unknown: _D + sign * _GAP}) / _GAP for sign in (1, -1))
    if under.is_number and over.is_number and under > 0 and over > 0:
        return _balance_costs(to_fraction(under / (under + over)), posterior)
    return _minimise_quadratic(to_sympy(loss), posterior)


def _balance_costs(level: Fraction, posterior: Derivation) -> sympy.Expr | float:
    estimate = posterior.quantile(level)
    if isinstance(posterior, DiscreteDerivation):
        reached = posterior.probability(Event(upper=to_fraction(estimate)))
        if to_fraction(reached) == level:
            raise ModelError("A whole interval of actions ties for the least expected loss.")
    return estimate


def _minimise_quadratic(loss: sympy.Expr, posterior: Derivation) -> sympy.Expr:
    coefficients: dict[int, sympy.Expr] = defaultdict(lambda: sympy.S.Zero)
    for term in summands(loss, _D):
        size, degree = term.as_coeff_exponent(_D)
        if size.has(_D) or degree not in (0, 1, 2):
            raise ModelError("The solver derives estimates for quadratic and linear losses only.")
        coefficients[int(degree)] += size
    # The constant term does not move the minimum, but if it is infinite every action is as bad.
    _, slope, curvature = (posterior.expectation(coefficients[degree]) for degree in range(3))
    if not curvature > 0:
        raise ModelError("The expected loss has no minimum.")
    return -slope / (2 * curvature)
