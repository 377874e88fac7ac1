"""Sorting a product's factors by how they hold the unknown."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Literal

import sympy

from bayesdrill.solver.symbolic.expressions import Numbers

# In the unknown t: the exponent of t, that of 1 - t, and the coefficients of t and t^2 under exp.
Term = Literal["power", "complement", "linear", "quadratic"]

_UNDER_EXP: dict[int, Term] = {1: "linear", 2: "quadratic"}
_MAX_EXPANDED_POWER = 8


class NotAKernelError(Exception):
    """The expression holds the unknown in some other way."""


@dataclass(frozen=True)
class Kernel:
    """t^power (1 - t)^complement exp(linear t + quadratic t^2)."""

    terms: Mapping[Term, sympy.Expr] = field(default_factory=dict)

    def __getitem__(self, term: Term) -> sympy.Expr:
        return self.terms.get(term, sympy.S.Zero)

    def __mul__(self, other: "Kernel") -> "Kernel":
        return Kernel({term: self[term] + other[term] for term in {**self.terms, **other.terms}})

    def __pow__(self, count: int) -> "Kernel":
        return Kernel({term: value * count for term, value in self.terms.items()})

    def at(self, numbers: Numbers) -> "Kernel":
        return Kernel({term: value.xreplace(numbers) for term, value in self.terms.items()})


def split(expression: sympy.Expr, unknown: sympy.Symbol) -> tuple[sympy.Expr, Kernel]:
    """A product as a constant times a kernel."""
    constants, kernel = [], Kernel()
    for base, exponent in _powers(expression, sympy.S.One, unknown):
        if not (base.has(unknown) or exponent.has(unknown)):
            constants.append(base**exponent)
        elif not base.has(unknown):
            for summand in summands(exponent * sympy.log(base), unknown):
                size, degree = summand.as_coeff_exponent(unknown)
                if size.has(unknown) or (degree and degree not in _UNDER_EXP):
                    raise NotAKernelError
                if degree:
                    kernel *= Kernel({_UNDER_EXP[degree]: size})
                else:
                    constants.append(sympy.exp(size))
        elif base in (unknown, 1 - unknown) and not exponent.has(unknown):
            kernel *= Kernel({"power" if base == unknown else "complement": exponent})
        else:
            raise NotAKernelError
    return sympy.Mul(*constants), kernel


def summands(expression: sympy.Expr, *variables: sympy.Symbol) -> list[sympy.Expr]:
    """Multiplied out in these variables. Unlike `expand`, it leaves denominators factorised."""
    if not expression.has(*variables):
        return [expression]
    if expression.is_Add:
        return [term for part in expression.args for term in summands(part, *variables)]
    if expression.is_Mul:
        factors = expression.args
    elif expression.is_Pow and expression.exp in range(2, _MAX_EXPANDED_POWER + 1):
        factors = [expression.base] * int(expression.exp)
    else:
        return [expression]
    choices = product(*(summands(factor, *variables) for factor in factors))
    return [sympy.Mul(*choice) for choice in choices]


def _powers(
    expression: sympy.Expr, outer: sympy.Expr, unknown: sympy.Symbol
) -> Iterator[tuple[sympy.Expr, sympy.Expr]]:
    """(a b^c)^d as a^d and b^(c d). Every factor of a density is positive, so this is safe."""
    for factor in sympy.Mul.make_args(expression):
        base, exponent = factor.as_base_exp()
        if base.has(unknown) and (base.is_Mul or base.is_Pow or isinstance(base, sympy.exp)):
            yield from _powers(base, exponent * outer, unknown)
        else:
            yield base, exponent * outer
