"""An expression solved for one variable, by undoing its operations from the outside inwards."""

import sympy
from sympy import Expr, S, Symbol

from bayesdrill.solver.symbolic.expressions import Indicator, NoClosedFormError
from bayesdrill.solver.symbolic.floats import corners_of


def boundaries(gap: Expr, t: Symbol) -> list[Expr]:
    """The values of t between which an expression keeps its sign. Some may be false or not real."""
    for jump in (x for x in sympy.ordered(gap.atoms(Indicator)) if x.has(t)):
        parts = [jump.args[0], *(gap.xreplace({jump: side}) for side in (S.Zero, S.One))]
        return list(dict.fromkeys(x for part in parts for x in boundaries(part, t)))
    return list(dict.fromkeys([*solutions(gap, S.Zero, t), *poles(gap, t)]))


def bends(expression: Expr, t: Symbol) -> list[Expr]:
    """The values of t at which an expression may jump or bend."""
    return [x for corner in corners_of(expression) for x in boundaries(corner, t)]


def poles(expression: Expr, t: Symbol) -> list[Expr]:
    """The values of t at which a denominator is zero."""
    denominators = (x.base for x in sympy.ordered(expression.atoms(sympy.Pow)) if x.exp.is_negative)
    return [x for base in denominators if not base.is_positive for x in solutions(base, S.Zero, t)]


def solutions(expression: Expr, value: Expr, t: Symbol) -> list[Expr]:
    """Every t at which the expression may take the value. Raises NoClosedFormError if unsure."""
    if not expression.has(t):
        return []
    if expression == t:
        return [value] if not value.has(S.ComplexInfinity, S.NaN, S.ImaginaryUnit) else []
    return [x for part, wanted in _undone(expression, value, t) for x in solutions(part, wanted, t)]


def _undone(expression: Expr, value: Expr, t: Symbol) -> list[tuple[Expr, Expr]]:
    """Simpler equations, one of which holds wherever the expression takes the value."""
    holding = [part for part in expression.args if part.has(t)]
    part = holding[0]
    if isinstance(expression, sympy.Min | sympy.Max):
        return [(one, value) for one in holding]
    if isinstance(expression, sympy.Abs):
        return [(part, value), (part, -value)]
    if isinstance(expression, sympy.log):
        return [(part, sympy.exp(value, evaluate=False))]
    if isinstance(expression, sympy.exp):
        return [(part, sympy.log(value))]
    if expression.is_Add or expression.is_Mul:
        rest, inner = expression.as_independent(t, as_Add=expression.is_Add)
        if inner != expression:
            return [(inner, value - rest if expression.is_Add else value / rest)]
    if expression.is_Pow and len(holding) == 1:
        base, exponent = expression.args
        if part is exponent:
            return [(exponent, sympy.log(value) / sympy.log(base))]
        size = (abs(value) if exponent.is_odd else value) ** (1 / exponent)
        return [(base, size), (base, -size)] if exponent.is_Integer else [(base, size)]
    return _undone_together(expression, value, t)


def _undone_together(expression: Expr, value: Expr, t: Symbol) -> list[tuple[Expr, Expr]]:
    """The same for t in several places: in a sum of logs, or in a linear or quadratic equation."""
    logs = [x.as_coeff_Mul() for x in sympy.Add.make_args(expression)]
    if all(isinstance(call, sympy.log) for _, call in logs):
        return [(sympy.Mul(*(call.args[0] ** size for size, call in logs)), sympy.exp(value))]
    unknown, level = sympy.Dummy(), sympy.Dummy()
    calls = (x for x in expression.atoms(sympy.Function, sympy.Pow) if x.has(t))
    calls = (x for x in calls if x != expression)
    for part in (t, *sympy.ordered(calls)):
        plain = expression.xreplace({part: unknown})
        if plain.has(t) or not plain.is_rational_function(unknown):
            continue
        top, bottom = sympy.fraction(sympy.together(plain))
        sizes = sympy.Poly(top - level * bottom, unknown).all_coeffs()
        if len(sizes) <= 3:
            return [(part, x.xreplace({level: value})) for x in _roots(*sizes[::-1])]
    raise NoClosedFormError(f"The solver cannot solve this expression for {t}.")


def _roots(c: Expr, b: Expr = S.Zero, a: Expr = S.Zero) -> list[Expr]:
    if a == 0:
        return [-c / b]
    # Each root is written in both ways, since one of the two loses it to cancellation.
    halves = [(sign * sympy.sqrt(b**2 - 4 * a * c) - b) / 2 for sign in (1, -1)]
    return [x for half in halves for x in (half / a, c / half)]
