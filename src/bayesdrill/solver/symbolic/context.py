"""The symbols of one derivation, and what has been assumed about them."""

from collections.abc import Mapping

import sympy
from sympy import Expr, Symbol

from bayesdrill.notation.families import COUNT, NON_NEGATIVE, REAL, Domain
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.tree import Node
from bayesdrill.solver.problem import Problem
from bayesdrill.solver.supports import Values, ordinary_point
from bayesdrill.solver.symbolic.expressions import (
    evaluated,
    rational,
    sign_of,
    substituted,
    to_sympy,
)

_WHOLE_LINE = ("Normal", "StudentT", "Cauchy", "Laplace", "Logistic", "Density", "Flat", "Jeffreys")


class Context:
    """The symbols of a derivation. A step that depends on a sign takes it at a reference point.

    A formula holds wherever the recorded `conditions` are all positive.
    """

    def __init__(
        self, problem: Problem, domains: Mapping[str, Domain], reference_point: Values
    ) -> None:
        point = ordinary_point(problem.unknowns, reference_point)
        self.symbols = {name: _symbol(name, domain) for name, domain in domains.items()}
        for name, law in problem.unknowns.items():
            kind = "nonnegative" if law.is_discrete else "positive"
            self.symbols[name] = Symbol(
                name, **{kind if self._never_negative(law) else "real": True}
            )
        self.variables = [self.symbols[name] for name in problem.unknowns]
        self.counts = {self.symbols[name] for name, law in problem.unknowns.items() if law.counts}
        self.reference_point = {self.symbols[name]: rational(x) for name, x in point.items()}
        self.conditions: list[Expr] = []
        self.solves_curves = not problem.data or any(law.partner for _, law in problem.laws)
        """Whether to work harder for a formula, which a likelihood's high powers make too slow."""

    def read(self, node: Node, more: Mapping[str, Expr] | None = None) -> Expr:
        return to_sympy(node, {**self.symbols, **more} if more else self.symbols)

    def new_variable(self, value: Expr, counts: bool) -> Symbol:
        """A new symbol to sum or integrate over, with this value at the reference point."""
        symbol = sympy.Dummy("x", real=True)
        self.variables.append(symbol)
        self.reference_point[symbol] = value
        self.counts |= {symbol} if counts else set()
        return symbol

    def varies(self, expression: Expr) -> bool:
        return bool(expression.has(*self.variables))

    def sign(self, expression: Expr, moved: Mapping[Symbol, Expr] | None = None) -> int:
        if not expression.is_Number:
            expression = evaluated(
                substituted(expression, {**self.reference_point, **(moved or {})})
            )
        if expression.is_Rational:
            return sign_of(expression)
        return int(bool(expression.is_extended_positive)) - bool(expression.is_extended_negative)

    def decide(self, expression: Expr) -> int:
        """The sign of an expression, which is recorded as a condition of the result."""
        sign = self.sign(expression)
        if sign and not expression.is_number and not self.varies(expression):
            claim = sign * expression
            known = claim.is_nonnegative or any((claim - x).is_nonnegative for x in self.conditions)
            if not known:
                self.conditions.append(claim)
        return sign

    def _never_negative(self, law: DistributionSpec) -> bool:
        if law.lower and self.read(law.lower).is_nonnegative:
            return True
        if law.components:
            return all(self._never_negative(one) for _, one in law.components)
        given = dict(law.arguments)
        ends = [value for value, _ in law.atoms] or [given[x] for x in ("lo", "min") if x in given]
        if ends:
            return all(self.read(end).is_nonnegative for end in ends)
        return law.family not in _WHOLE_LINE


def _symbol(name: str, domain: Domain) -> Symbol:
    if domain is REAL:
        return Symbol(name, real=True)
    return Symbol(name, **{"nonnegative" if domain in (COUNT, NON_NEGATIVE) else "positive": True})
