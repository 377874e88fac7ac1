"""Expression trees as SymPy objects. SymPy never sees text."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction

import sympy

from bayesdrill.notation.decimals import as_fraction
from bayesdrill.notation.tree import Node, fold

Numbers = Mapping[sympy.Symbol, sympy.Expr]

_FUNCTIONS: dict[str, Callable[..., sympy.Expr]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "exp": sympy.exp,
    "log": sympy.log,
    "sqrt": sympy.sqrt,
    "logit": lambda p: sympy.log(p / (1 - p)),
    "expit": lambda x: 1 / (1 + sympy.exp(-x)),
    "gamma": sympy.gamma,
    "factorial": sympy.factorial,
    "binomial": sympy.binomial,
    "pi": lambda: sympy.pi,
    "e": lambda: sympy.E,
}


def to_sympy(node: Node, meanings: Mapping[str, sympy.Expr] | None = None) -> sympy.Expr:
    return fold(
        node,
        rational,
        lambda name: meanings[name] if meanings and name in meanings else sympy.Symbol(name),
        lambda function, arguments: _FUNCTIONS[function](*arguments),
    )


def rational(value: Fraction) -> sympy.Rational:
    return sympy.Rational(value.numerator, value.denominator)


def to_fraction(number: sympy.Expr) -> Fraction:
    return Fraction(number.p, number.q) if number.is_Rational else as_fraction(float(number))


def numbers_of(values: Mapping[str, Fraction]) -> dict[sympy.Symbol, sympy.Expr]:
    return {sympy.Symbol(name): rational(value) for name, value in values.items()}
