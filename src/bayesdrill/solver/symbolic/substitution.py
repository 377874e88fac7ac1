"""The density of a function of one or two unknowns, by a change of variable."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy
from sympy import Expr, S, Symbol

from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.derivation import Derivation
from bayesdrill.solver.symbolic.elimination import integrate
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, factored
from bayesdrill.solver.symbolic.ranges import ranges_of
from bayesdrill.solver.symbolic.regions import DensityStretch, between, stretches_of
from bayesdrill.solver.symbolic.terms import Limit, Term, cases_of, term

Root = tuple[Expr, list[Expr]]
"""A solution, and what must be positive for it to exist."""

_NUDGE = sympy.Rational(1, 10**15)
_MOST_DEGREE = 40


@dataclass(frozen=True)
class Branch:
    """One solution of `function = z` for the variable `solved`."""

    solved: Symbol
    root: Expr
    other: Symbol | None
    terms: Sequence[Term]
    """The joint density of z and the other variable, with its Jacobian but not its constant."""


class Substitution:
    """The change from one or two continuous `variables` to z, which is a function of them."""

    def __init__(self, derivation: Derivation, function: Expr, variables: list[Symbol]) -> None:
        self.derivation, self.context = derivation, derivation.context
        context, _ = self.context, derivation.mass
        others = [x for x in derivation.unknowns if x not in variables]
        joint = integrate(derivation.joint, others, context, exactly=True)
        cases = cases_of(function, context)
        self.is_positive = all(plain.is_nonnegative for plain, _ in cases)
        self.z = sympy.Dummy("z", **{"positive" if self.is_positive else "real": True})
        context.variables.append(self.z)
        context.reference_point[self.z], context.solves_curves = S.Half, True
        self.branches = [
            branch
            for plain, limits in cases
            for branch in self._branches(plain, [x * term((), limits) for x in joint], variables)
        ]

    def stretches(self) -> list[DensityStretch]:
        """The density of z, from left to right. Raises NoClosedFormError if it has no formula."""
        context, parts = self.context, []
        for branch in self.branches:
            exponents = (x for one in branch.terms for x in one.powers.values() if x.is_number)
            if branch.other and max(map(abs, exponents), default=0) > _MOST_DEGREE:
                raise NoClosedFormError
            for one in integrate(branch.terms, _listed(branch.other), context, exactly=True):
                for span in ranges_of(one.limits, self.z, context):
                    if span.provided.value(context):
                        parts.append((span.low, span.high, Term(one.powers)))
        return stretches_of(parts, self.derivation.mass, context)

    def at(self, value: Expr) -> list[Branch]:
        """The branches at one value of z. At a jump, they are those just above it, if any."""
        for side in (1, -1):
            found = [
                Branch(x.solved, x.root.xreplace({self.z: value}), x.other, terms)
                for x in self.branches
                if (terms := [y for one in x.terms for y in self._beside(one, x, value, side)])
            ]
            if found:
                return found
        return []

    def density_at(self, value: Expr) -> Expr:
        parts = (integrate(x.terms, _listed(x.other), self.context) for x in self.at(value))
        return self.derivation.normalised([one for part in parts for one in part])

    def _beside(self, one: Term, branch: Branch, value: Expr, side: int) -> Iterator[Term]:
        """The term at this value, once for each range of the other variable."""
        context, point, limits = self.context, {self.z: value}, []
        if self.is_positive and context.sign(value + side * _NUDGE) < 0:
            return
        for limit in one.limits:
            margin = limit.margin.xreplace(point)
            if margin == 0 or margin.has(S.ComplexInfinity, S.NaN):
                margin = limit.margin.xreplace({self.z: value + side * _NUDGE})
            if margin.is_number and not margin.is_extended_real:
                return
            limits.append(Limit(margin, limit.strict))
        if (where := term((), limits)).is_zero:
            return
        ranges = [(where, [])] if branch.other is None else _ranges(where, branch.other, context)
        for provided, own in ranges:
            if provided.value(context):
                if any(b.xreplace(point).is_infinite for b in one.powers):
                    raise ModelError("The formula for the density divides by zero at that point.")
                yield Term(one.powers).at(point) * term((), own)

    def _branches(
        self, function: Expr, joint: list[Term], variables: list[Symbol]
    ) -> Iterator[Branch]:
        held = [t for t in reversed(variables) if function.has(t)]
        if not held:
            if integrate(joint, variables, self.context):
                raise ModelError(
                    f"This takes the value {function} with a probability of its own, so it has "
                    "no density. Ask for a probability in its place."
                )
            return
        t, roots = _simplest(function, self.z, held)
        other = next((x for x in variables if x != t), None)
        for root, needs in roots:
            slope = factored(root.diff(self.z))
            margins = [*needs, *([self.z] if self.is_positive else [])]
            for jacobian in (slope, -slope):
                scale = term([(jacobian, 1)], map(Limit, [*margins, jacobian]))
                terms = [x.at({t: root}) * scale for x in joint if not x.is_zero]
                terms = [x for x in terms if not any(y.margin.is_negative for y in x.limits)]
                if terms:
                    yield Branch(t, root, other, terms)


def _ranges(where: Term, t: Symbol, context: Context) -> list[tuple[Term, list[Limit]]]:
    return [(x.provided, between(t, x.low, x.high)) for x in ranges_of(where.limits, t, context)]


def _listed(variable: Symbol | None) -> list[Symbol]:
    return [] if variable is None else [variable]


def _simplest(function: Expr, z: Symbol, held: list[Symbol]) -> tuple[Symbol, list[Root]]:
    """The variable to solve for, and the solutions. One that leaves no division by z is best."""
    solved = [(t, roots) for t in held if (roots := _roots(function, z, t))]
    if not solved:
        raise NoClosedFormError("The solver cannot solve this function for one of its unknowns.")
    return min(solved, key=lambda x: (len(x[1]), sympy.denom(x[1][0][0]).has(z)))


def _roots(function: Expr, value: Expr, t: Symbol) -> list[Root]:
    """Every t at which the function has the value, or none if they cannot be found."""
    if function == t:
        return [(value, [])]
    steps = _undone(function, value, t)
    return [(x, needs + more) for part, at, needs in steps for x, more in _roots(part, at, t)]


def _undone(function: Expr, value: Expr, t: Symbol) -> list[tuple[Expr, Expr, list[Expr]]]:
    """Simpler equations that do not overlap, each with what must be positive for it to hold."""
    inner = function.args[0]
    if isinstance(function, sympy.log):
        return [(inner, sympy.exp(value), [])]
    if isinstance(function, sympy.exp):
        return [(inner, sympy.log(value), [value])]
    if function.is_Add or function.is_Mul:
        rest, part = function.as_independent(t, as_Add=function.is_Add)
        if part != function:
            return [(part, value - rest if function.is_Add else value / rest, [])]
    if function.is_Pow and not inner.has(t):
        return [(function.exp, sympy.log(value) / sympy.log(inner), [value])]
    if function.is_Pow and not function.exp.has(t):
        if function.exp == -1:
            return [(inner, 1 / value, [])]
        steps = [(inner, value ** (1 / function.exp), [value])]
        if function.exp.is_Integer and not inner.is_nonnegative:
            size = value if function.exp.is_even else -value
            steps.append((inner, -(size ** (1 / function.exp)), [size]))
        return steps
    if not function.is_rational_function(t):
        return []
    top, bottom = sympy.fraction(sympy.together(function))
    match sympy.Poly(top - value * bottom, t).all_coeffs():
        case [b, c]:
            return [(t, factored(-c / b), [])]
        case [a, b, c]:
            square = sympy.expand(b**2 - 4 * a * c)
            return [(t, (side * sympy.sqrt(square) - b) / (2 * a), [square]) for side in (1, -1)]
    return []
