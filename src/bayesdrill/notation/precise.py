"""Evaluation of an expression tree in high precision, refusing whatever would take long."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

from bayesdrill.notation.tree import Node, fold

Real: TypeAlias = Any
"""An mpmath number."""
Function = Callable[[Mapping[str, Real]], Real]

_LARGEST_ARGUMENT = 10**7


class UndefinedError(ArithmeticError):
    """No real value here, or one beyond any use."""


class OffDomainError(UndefinedError):
    """A gamma function below zero, as in binomial(n, x) at x > n."""


class Arithmetic:
    def __init__(self, digits: int, positive_gammas: bool) -> None:
        # Late, because marking numbers should not pay for this import.
        import mpmath

        self._mp = mp = mpmath.MPContext()
        mp.dps = digits
        self.number: Callable[[float | int], Real] = mp.mpf
        self._positive_gammas = positive_gammas
        gamma, log, exp = self._gamma, self._log, self._exp
        self._functions: dict[str, Callable[..., Real]] = {
            "+": operator.add,
            "-": operator.sub,
            "*": operator.mul,
            "/": operator.truediv,
            "^": self._power,
            "neg": operator.neg,
            "abs": abs,
            "min": min,
            "max": max,
            "exp": exp,
            "log": log,
            "sqrt": lambda x: self._real(mp.sqrt(x)),
            "logit": lambda p: log(p / (1 - p)),
            "expit": lambda x: 1 / (1 + exp(-x)),
            "gamma": gamma,
            "factorial": lambda n: gamma(n + 1),
            "binomial": lambda n, k: gamma(n + 1) / (gamma(k + 1) * gamma(n - k + 1)),
            "pi": lambda: +mp.pi,
            "e": lambda: +mp.e,
        }

    def compile(self, node: Node) -> Function:
        """The function raises ArithmeticError where it has no value."""

        def constant(value: Fraction) -> Function:
            number = self.number(value.numerator) / value.denominator
            return lambda _: number

        def symbol(name: str) -> Function:
            return operator.itemgetter(name)

        def apply(name: str, parts: list[Function]) -> Function:
            function = self._functions[name]
            if len(parts) == 2:
                left, right = parts
                return lambda values: function(left(values), right(values))
            return lambda values: function(*[part(values) for part in parts])

        return fold(node, constant, symbol, apply)

    def _power(self, base: Real, exponent: Real) -> Real:
        if base:
            _modest(self._mp.mag(base))
        return self._real(base ** _modest(exponent))

    def _exp(self, x: Real) -> Real:
        return self._mp.exp(_modest(x))

    def _log(self, x: Real) -> Real:
        return self._real(self._mp.log(x))

    def _gamma(self, x: Real) -> Real:
        if x <= 0 and (self._positive_gammas or self._mp.isint(x)):
            raise OffDomainError
        return self._mp.gamma(_modest(x))

    def _real(self, x: Real) -> Real:
        if isinstance(x, self._mp.mpc) or not self._mp.isfinite(x):
            raise UndefinedError
        return x


@cache
def arithmetic(digits: int, positive_gammas: bool) -> Arithmetic:
    return Arithmetic(digits, positive_gammas)


def _modest(x: Real) -> Real:
    if abs(x) > _LARGEST_ARGUMENT:
        raise UndefinedError
    return x
