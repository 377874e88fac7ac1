"""Expression trees as SymPy objects. SymPy never sees text, nor a number too long to be of use."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy
from sympy import Expr

from bayesdrill.notation.decimals import as_fraction
from bayesdrill.notation.tree import Node, fold
from bayesdrill.solver.problem import TooHardError

DIGITS = 40
_MOST_BITS = 6000
_MOST_FACTORIAL = 500
_MOST_ROOT = 12
_MOST_EXPONENT = 20_000

# SymPy remembers its sums and products but not this, and the queries of a model repeat it.
_factor = lru_cache(maxsize=1024)(sympy.factor)


class NoClosedFormError(TooHardError):
    def __init__(self, message: str = "The solver finds no formula for this.") -> None:
        super().__init__(message)


class LazyGamma(sympy.Function):  # type: ignore[misc]
    """The gamma function, left unevaluated so that most of it can cancel first."""

    is_positive = True

    def fdiff(self, argindex: int = 1) -> Expr:
        return self * sympy.polygamma(0, self.args[0])

    def _eval_evalf(self, precision: int) -> Expr:
        return sympy.gamma(self.args[0].evalf(DIGITS))._eval_evalf(precision)


class Indicator(sympy.Function):  # type: ignore[misc]
    """1 if the argument has one of the `signs`, and otherwise 0."""

    is_nonnegative = True
    signs: tuple[int, ...]
    relation: str

    @classmethod
    def eval(cls, margin: Expr) -> Expr | None:
        if margin.is_number and margin.is_extended_real:
            return sympy.Integer(int(sign_of(evaluated(margin)) in cls.signs))
        return None

    def fdiff(self, argindex: int = 1) -> Expr:
        """The slope everywhere but at the jump."""
        return sympy.S.Zero


class IsPositive(Indicator):
    signs, relation = (1,), ">"


class IsNonNegative(Indicator):
    signs, relation = (0, 1), ">="


class IsZero(Indicator):
    signs, relation = (0,), "="


INDICATORS: dict[str, Callable[..., Any]] = {
    "IsPositive": lambda x: 1.0 * (x > 0),
    "IsNonNegative": lambda x: 1.0 * (x >= 0),
    "IsZero": lambda x: 1.0 * (x == 0),
}
"""The indicators as functions of floats or arrays, for compiled formulas."""


def gamma(x: Expr) -> Expr:
    """The gamma function, exactly unless that would take thousands of digits."""
    if x.is_number and not (x.is_Rational and x.q <= 2 and abs(x) <= _MOST_FACTORIAL):
        return sympy.gamma(x.evalf(DIGITS))
    return sympy.gamma(x)


def power(base: Expr, exponent: Expr) -> Expr:
    """A power, exactly unless that would take thousands of digits."""
    if exponent is sympy.S.One:
        return base
    if base.is_Rational and exponent.is_Integer and base.p:
        fraction = to_fraction(base)
        if abs(exponent.p) * max(base.p.bit_length(), base.q.bit_length()) <= _MOST_BITS:
            return rational(fraction**exponent.p)
    if base is sympy.E or not (exponent.is_Rational and base.is_number and base.is_finite):
        return base**exponent
    bits = max(base.p.bit_length(), base.q.bit_length()) if base.is_Rational else 20
    tame = abs(exponent) * bits <= _MOST_BITS and exponent.q <= (_MOST_ROOT if bits < 64 else 1)
    return base**exponent if tame or base in (0, 1) else base.evalf(DIGITS) ** _inexact(exponent)


def substituted(expression: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """The expression with values put in. SymPy's `xreplace` would write out 3^(10^9) in full."""
    if expression.is_Atom:
        return values.get(expression, expression)
    parts = tuple(substituted(part, values) for part in expression.args)
    if all(new is old for new, old in zip(parts, expression.args, strict=True)):
        return expression
    return power(*parts) if expression.is_Pow else expression.func(*parts)


def _inexact(exponent: Expr) -> Expr:
    return exponent if exponent.is_Integer else exponent.evalf(DIGITS)


def _typed_power(base: Expr, exponent: Expr) -> Expr:
    """A power that a user typed. A huge exponent is refused, since SymPy would expand it."""
    if not base.is_number and exponent.is_number and abs(exponent) > _MOST_EXPONENT:
        raise TooHardError(f"An unknown may be raised to a power of at most {_MOST_EXPONENT}.")
    return power(base, exponent)


def _gamma_of(x: Expr) -> Expr:
    return gamma(x) if x.is_number else LazyGamma(x)


def _phi(z: Expr) -> Expr:
    # That module is built on this one.
    from bayesdrill.solver.symbolic.probabilities import normal_probability

    return normal_probability(-sympy.oo, z)


_FUNCTIONS: dict[str, Callable[..., Expr]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _typed_power,
    "neg": operator.neg,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "exp": sympy.exp,
    "log": sympy.log,
    "sqrt": sympy.sqrt,
    "logit": lambda p: sympy.log(p / (1 - p)),
    "expit": lambda x: 1 / (1 + sympy.exp(-x)),
    "Phi": _phi,
    "sin": sympy.sin,
    "cos": sympy.cos,
    "gamma": _gamma_of,
    "factorial": lambda n: _gamma_of(n + 1),
    "binomial": lambda n, k: _gamma_of(n + 1) / _gamma_of(k + 1) / _gamma_of(n - k + 1),
    "pi": lambda: sympy.pi,
    "e": lambda: sympy.E,
    "<": lambda a, b: IsPositive(b - a),
    "<=": lambda a, b: IsNonNegative(b - a),
    "=": lambda a, b: IsZero(a - b),
    "!=": lambda a, b: 1 - IsZero(a - b),
    ">=": lambda a, b: IsNonNegative(a - b),
    ">": lambda a, b: IsPositive(a - b),
    "and": sympy.Mul,
    "or": lambda *truths: 1 - sympy.Mul(*(1 - x for x in truths)),
    "not": lambda truth: 1 - truth,
}


def to_sympy(node: Node, meanings: Mapping[str, Expr]) -> Expr:
    return fold(node, rational, meanings.__getitem__, lambda f, xs: _FUNCTIONS[f](*xs))


def rational(value: Fraction) -> sympy.Rational:
    return sympy.Rational(value.numerator, value.denominator)


def to_fraction(number: Expr) -> Fraction:
    return Fraction(number.p, number.q) if number.is_Rational else as_fraction(float(number))


def evaluated(number: Expr) -> Expr:
    """The number to many digits, however much its terms cancel."""
    return number if number.is_Rational else number.evalf(20, maxn=2000)


def has_stray_infinity(formula: Expr) -> bool:
    """Whether a formula does arithmetic with an infinity, which may only be a range's end."""
    operations = formula.atoms(sympy.Add, sympy.Mul, sympy.Pow) if not formula.is_number else ()
    strays = (sympy.oo, -sympy.oo, sympy.zoo, sympy.nan)
    return any(part in strays for operation in operations for part in operation.args)


def sign_of(number: Expr) -> int:
    """The sign of a number. A fraction's is read directly, since SymPy's assumptions are slow."""
    if number.is_Rational:
        return int(number.p > 0) - int(number.p < 0)
    return int(bool(number > 0)) - bool(number < 0)


def slope_in(expression: Expr, t: sympy.Symbol) -> Expr:
    """The derivative. A line with a plain number as its slope is read off, since `diff` is slow."""
    match [x.as_coeff_Mul() for x in sympy.Add.make_args(expression) if x.has(t)]:
        case [(size, rest)] if rest == t:
            return size
    return expression.diff(t)


def inner_point(low: Expr, high: Expr) -> Expr:
    if low.is_finite and high.is_finite:
        return (low + high) / 2
    return low + 1 if low.is_finite else high - 1 if high.is_finite else sympy.S.One


def factored(expression: Expr) -> Expr:
    """The expression factorised, so that equal parameters look equal and common factors cancel."""
    if expression.is_Atom or expression.is_number:
        return expression
    return _factor(expression)


def tidied(formula: Expr) -> Expr:
    """The formula as a textbook would write it, if that form is quick to find."""
    return formula if formula.is_Atom else _textbook_form(formula)


@lru_cache(maxsize=1024)
def _textbook_form(formula: Expr) -> Expr:
    formula = formula.replace(LazyGamma, gamma)
    if formula.is_number and not formula.is_Atom and not _is_readable(formula):
        # No one wants such a form, and SymPy is very slow to work with it.
        return formula.evalf(DIGITS, maxn=2000)
    if formula.is_Atom or formula.is_number or sympy.count_ops(formula) > 150:
        return formula
    if formula.has(sympy.Float):
        return formula
    forms = [
        _factor(formula),
        sympy.factor_terms(sympy.together(formula), clear=True),
        formula,
    ]
    if formula.is_polynomial() and forms[0].is_Add and sympy.total_degree(formula) > 2:
        forms += [
            sympy.collect(forms[0], x, sympy.factor) for x in sympy.ordered(formula.free_symbols)
        ]
    if not formula.is_rational_function():
        forms = [sympy.powsimp(form) for form in dict.fromkeys(forms)]
    first, *others = dict.fromkeys(map(_without_leading_minus, forms))
    return min(first, *others, key=sympy.count_ops) if others else first


def _is_readable(number: Expr) -> bool:
    calls = number.atoms(sympy.Function)
    bits = sum(x.p.bit_length() + x.q.bit_length() for x in number.atoms(sympy.Rational))
    plain = all(isinstance(call, sympy.exp | sympy.log) for call in calls)
    return plain and bits < 300 and not number.has(sympy.Float) and sympy.count_ops(number) < 30


def _without_leading_minus(formula: Expr) -> Expr:
    """The formula with a leading minus moved into a bracket: -t (t - 1) becomes t (1 - t)."""
    size, factors = formula.as_coeff_mul()
    bracket = next((x for x in factors if x.is_Add), None)
    if size >= 0 or bracket is None:
        return formula
    return sympy.Mul(-size, *(-x if x is bracket else x for x in factors))
