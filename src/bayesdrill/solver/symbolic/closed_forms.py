"""The families that a kernel can be recognised as, with their textbook formulas."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Self

import sympy
from scipy import special

from bayesdrill.notation.latex import approximate_latex
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.symbolic.densities import evaluate_formula
from bayesdrill.solver.symbolic.expressions import to_fraction
from bayesdrill.solver.symbolic.kernels import Kernel, NotAKernelError, Term

_A, _B = sympy.symbols("first second")


class ClosedForm(ABC):
    name: ClassVar[str]
    support: ClassVar[tuple[sympy.Expr, sympy.Expr]]
    terms: ClassVar[set[Term]]

    @classmethod
    @abstractmethod
    def from_kernel(cls, kernel: Kernel) -> Self: ...

    @classmethod
    @abstractmethod
    def kernel_latex(cls, kernel: Kernel, symbol: str) -> str: ...

    @property
    def parameters(self) -> dict[str, sympy.Expr]:
        return dict(vars(self))

    @abstractmethod
    def integral(self) -> sympy.Expr:
        """Of the kernel, over the support."""

    @abstractmethod
    def moment(self, kernel: Kernel) -> sympy.Expr:
        """The expectation of another kernel."""

    @abstractmethod
    def mean(self) -> sympy.Expr: ...

    @abstractmethod
    def var(self) -> sympy.Expr: ...

    @abstractmethod
    def mode(self) -> sympy.Expr: ...

    @abstractmethod
    def tails(self, x: float) -> tuple[float, float]:
        """The probabilities below and above x, each accurate when it is tiny."""

    @abstractmethod
    def quantile(self, p: Fraction) -> sympy.Expr | float: ...


@dataclass(frozen=True)
class Beta(ClosedForm):
    a: sympy.Expr
    b: sympy.Expr

    name = "Beta"
    support = (sympy.S.Zero, sympy.S.One)
    terms: ClassVar[set[Term]] = {"power", "complement"}

    @classmethod
    def from_kernel(cls, kernel: Kernel) -> Self:
        return cls(*_positive(kernel["power"] + 1, kernel["complement"] + 1))

    @classmethod
    def kernel_latex(cls, kernel: Kernel, symbol: str) -> str:
        rising = _power(symbol, kernel["power"])
        return rising + _power(f"(1 - {symbol})", kernel["complement"]) or "1"

    def integral(self) -> sympy.Expr:
        formula = sympy.gamma(_A) * sympy.gamma(_B) / sympy.gamma(_A + _B)
        return evaluate_formula(formula, {_A: self.a, _B: self.b})

    def moment(self, kernel: Kernel) -> sympy.Expr:
        j, k = kernel["power"], kernel["complement"]
        _positive(self.a + j, self.b + k)
        return _rising(self.a, j) * _rising(self.b, k) / _rising(self.a + self.b, j + k)

    def mean(self) -> sympy.Expr:
        return self.a / (self.a + self.b)

    def var(self) -> sympy.Expr:
        return self.a * self.b / ((self.a + self.b) ** 2 * (self.a + self.b + 1))

    def mode(self) -> sympy.Expr:
        if self.a > 1 and self.b > 1:
            return (self.a - 1) / (self.a + self.b - 2)
        if (self.a < 1 and self.b < 1) or self.a == self.b:
            raise ModelError("The posterior is flat or U-shaped, so it has no single mode.")
        return sympy.S.Zero if self.a < self.b else sympy.S.One

    def tails(self, x: float) -> tuple[float, float]:
        a, b, x = float(self.a), float(self.b), min(max(x, 0), 1)
        return float(special.betainc(a, b, x)), float(special.betaincc(a, b, x))

    def quantile(self, p: Fraction) -> float:
        return float(special.betaincinv(float(self.a), float(self.b), float(p)))


@dataclass(frozen=True)
class Gamma(ClosedForm):
    shape: sympy.Expr
    rate: sympy.Expr

    name = "Gamma"
    support = (sympy.S.Zero, sympy.oo)
    terms: ClassVar[set[Term]] = {"power", "linear"}

    @classmethod
    def from_kernel(cls, kernel: Kernel) -> Self:
        return cls(*_positive(kernel["power"] + 1, -kernel["linear"]))

    @classmethod
    def kernel_latex(cls, kernel: Kernel, symbol: str) -> str:
        rate = -kernel["linear"]
        decay = f"e^{{-{'' if rate == 1 else _shown(rate)} {symbol}}}" if rate else ""
        return _power(symbol, kernel["power"]) + decay or "1"

    def integral(self) -> sympy.Expr:
        return evaluate_formula(sympy.gamma(_A) / _B**_A, {_A: self.shape, _B: self.rate})

    def moment(self, kernel: Kernel) -> sympy.Expr:
        k = kernel["power"]
        _, rate = _positive(self.shape + k, self.rate - kernel["linear"])
        return _rising(self.shape, k) / rate**k * (self.rate / rate) ** self.shape

    def mean(self) -> sympy.Expr:
        return self.shape / self.rate

    def var(self) -> sympy.Expr:
        return self.shape / self.rate**2

    def mode(self) -> sympy.Expr:
        return (self.shape - 1) / self.rate if self.shape > 1 else sympy.S.Zero

    def tails(self, x: float) -> tuple[float, float]:
        shape, scaled = float(self.shape), float(self.rate) * max(x, 0)
        return float(special.gammainc(shape, scaled)), float(special.gammaincc(shape, scaled))

    def quantile(self, p: Fraction) -> float:
        return float(special.gammaincinv(float(self.shape), float(p))) / float(self.rate)


@dataclass(frozen=True)
class Normal(ClosedForm):
    centre: sympy.Expr
    precision: sympy.Expr

    name = "Normal"
    support = (-sympy.oo, sympy.oo)
    terms: ClassVar[set[Term]] = {"linear", "quadratic"}

    @classmethod
    def from_kernel(cls, kernel: Kernel) -> Self:
        (precision,) = _positive(-2 * kernel["quadratic"])
        return cls(kernel["linear"] / precision, precision)

    @classmethod
    def kernel_latex(cls, kernel: Kernel, symbol: str) -> str:
        if not kernel["quadratic"]:
            return "1"
        normal = cls.from_kernel(kernel)
        sign = "+" if normal.centre < 0 else "-"
        gap = f"({symbol} {sign} {_shown(abs(normal.centre))})" if normal.centre else symbol
        return rf"\exp\left\{{-\tfrac{{1}}{{2}} \times {_shown(normal.precision)}\,{gap}^2\right\}}"

    @property
    def parameters(self) -> dict[str, sympy.Expr]:
        return {"mean": self.centre, "sd": 1 / sympy.sqrt(self.precision)}

    def integral(self) -> sympy.Expr:
        completed = sympy.exp(self.precision * self.centre**2 / 2)
        return sympy.sqrt(2 * sympy.pi / self.precision) * completed

    def moment(self, kernel: Kernel) -> sympy.Expr:
        degree = kernel["power"]
        if not degree.is_Integer or degree < 0:
            raise NotAKernelError
        own = Kernel({"linear": self.precision * self.centre, "quadratic": -self.precision / 2})
        tilted = self.from_kernel(own * kernel)
        lower, raw = sympy.S.Zero, sympy.S.One
        for order in range(degree):
            lower, raw = raw, tilted.centre * raw + order * lower / tilted.precision
        return raw if tilted == self else raw * tilted.integral() / self.integral()

    def mean(self) -> sympy.Expr:
        return self.centre

    def var(self) -> sympy.Expr:
        return 1 / self.precision

    def mode(self) -> sympy.Expr:
        return self.centre

    def tails(self, x: float) -> tuple[float, float]:
        z = (x - float(self.centre)) * math.sqrt(self.precision)
        return float(special.ndtr(z)), float(special.ndtr(-z))

    def quantile(self, p: Fraction) -> sympy.Expr | float:
        z = float(special.ndtri(float(p)))
        return float(self.centre) + z / math.sqrt(self.precision) if z else self.centre


CLOSED_FORMS: tuple[type[ClosedForm], ...] = (Beta, Gamma, Normal)


def _positive(*parameters: sympy.Expr) -> tuple[sympy.Expr, ...]:
    if not all(parameter > 0 for parameter in parameters):
        raise ModelError("The integral that this needs is infinite.")
    return parameters


def _rising(x: sympy.Expr, k: sympy.Expr) -> sympy.Expr:
    """Gamma(x + k) / Gamma(x)."""
    if k.is_Integer:
        return sympy.rf(x, k)
    return evaluate_formula(sympy.gamma(_A + _B) / sympy.gamma(_A), {_A: x, _B: k})


def _shown(number: sympy.Expr) -> str:
    return approximate_latex(to_fraction(number))


def _power(base: str, exponent: sympy.Expr) -> str:
    return (
        "" if exponent == 0 else f"{base} " if exponent == 1 else f"{base}^{{{_shown(exponent)}}} "
    )
