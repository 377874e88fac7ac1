"""The continuous families that a kernel can be recognised as, with their textbook formulas."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import sympy
from scipy import special
from sympy import Expr, S, oo, pi

from bayesdrill.solver.problem import InfiniteError, ModelError
from bayesdrill.solver.symbolic import probabilities
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import LazyGamma, NoClosedFormError, power
from bayesdrill.solver.symbolic.terms import ZERO, Term, term

Named = tuple[str, dict[str, Expr]]

_HALF = S.Half
_NO_MODE = "The density is flat or U-shaped, so it has no single mode."


@dataclass(frozen=True)
class ContinuousForm(ABC):
    """A kernel in z = direction × (t - anchor), for t from low to high."""

    context: Context
    low: Expr
    high: Expr
    anchor: Expr
    direction: int

    @abstractmethod
    def integral(self, degree: int) -> Term:
        """The integral of the kernel times z to this power."""

    @abstractmethod
    def named(self) -> tuple[Named, tuple[Expr, Expr]] | None:
        """The family with its parameters, and its support before any truncation."""

    @abstractmethod
    def mode(self) -> Expr: ...

    @abstractmethod
    def quantile(self, p: Expr) -> Expr:
        """The p quantile. Raises NoClosedFormError if no formula or special function gives it."""

    @property
    def is_symmetric(self) -> bool:
        return False

    @property
    def _ends(self) -> tuple[Expr, Expr]:
        """The range of z."""
        # SymPy leaves oo - anchor as it is where it cannot prove that the anchor is finite.
        near, far = (
            self.direction * (end if end.is_infinite else end - self.anchor)
            for end in (self.low, self.high)[:: self.direction]
        )
        return near, far

    def _at(self, z: Expr) -> Expr:
        return self.anchor + self.direction * z

    def _clipped(self, t: Expr) -> Expr:
        if self.low.is_finite and self.context.decide(t - self.low) <= 0:
            return self.low
        return self.high if self.high.is_finite and self.context.decide(self.high - t) <= 0 else t

    def _need_positive(self, parameter: Expr, reaches_end: bool) -> None:
        """Raises an error unless the parameter is positive, as the integral's formula needs."""
        if self.context.decide(parameter) <= 0:
            raise InfiniteError if reaches_end else NoClosedFormError


@dataclass(frozen=True)
class Power(ContinuousForm):
    """The kernel z^exponent, of the uniform and Pareto distributions."""

    exponent: Expr

    def integral(self, degree: int) -> Term:
        (near, far), rise = self._ends, self.exponent + degree + 1
        if near == 0:
            self._need_positive(rise, True)
        if far == oo:
            self._need_positive(-rise, True)
            return term([(near, rise), (-rise, -1)])
        if rise == 0:
            return term([(sympy.log(far / near), 1)])
        if near == 0:
            return term([(far, rise), (rise, -1)])
        sign = self.context.sign(rise)
        return term([(sign * (power(far, rise) - power(near, rise)), 1), (sign * rise, -1)])

    def named(self) -> tuple[Named, tuple[Expr, Expr]] | None:
        if self.exponent == 0:
            return ("Uniform", {"lo": self.low, "hi": self.high}), (self.low, self.high)
        if (self.anchor, self.direction) == (0, 1) and self.context.sign(self.exponent + 1) < 0:
            return ("Pareto", {"shape": -self.exponent - 1, "min": self.low}), (self.low, oo)
        return None

    def mode(self) -> Expr:
        if not (slope := self.context.decide(self.exponent)):
            raise ModelError(_NO_MODE)
        return self.high if slope == self.direction else self.low

    def quantile(self, p: Expr) -> Expr:
        (near, far), rise, p = self._ends, self.exponent + 1, p if self.direction > 0 else 1 - p
        if rise == 0:
            return self._at(near * power(far / near, p))
        if far == oo:
            return self._at(near * power(1 / (1 - p), -1 / rise))
        return self._at(far * power(p + (1 - p) * (near and power(near / far, rise)), 1 / rise))


@dataclass(frozen=True)
class Beta(ContinuousForm):
    """The kernel z^(a - 1) (span - z)^(b - 1)."""

    a: Expr
    b: Expr
    span: Expr

    def integral(self, degree: int) -> Term:
        a, b, (near, far) = self.a + degree, self.b, self._ends
        self._need_positive(a, near == 0)
        self._need_positive(b, far == self.span)
        probability = probabilities.beta_probability(a, b, near / self.span, far / self.span)
        whole = [(LazyGamma(a), 1), (LazyGamma(b), 1), (LazyGamma(a + b), -1)]
        return term([*whole, (self.span, a + b - 1), (probability, 1)])

    def named(self) -> tuple[Named, tuple[Expr, Expr]] | None:
        standard = (self.anchor, self.span) == (0, 1) and self._is_proper
        return (("Beta", {"a": self.a, "b": self.b}), (S.Zero, S.One)) if standard else None

    def mode(self) -> Expr:
        rises, falls = self.context.decide(self.a - 1), self.context.decide(self.b - 1)
        if rises > 0 and falls > 0:
            peak = self._at(self.span * (self.a - 1) / (self.a + self.b - 2))
            return peak if self._is_whole else self._clipped(peak)
        if rises != falls:
            return self.high if rises > falls else self.low
        raise ModelError(_NO_MODE) if not rises or self._is_whole else NoClosedFormError

    def quantile(self, p: Expr) -> Expr:
        a, b = self.a, self.b
        if self._is_whole and a == b and p == _HALF:
            return self._at(self.span / 2)
        if self._is_whole and 1 in (a, b):
            return self._at(self.span * (power(p, 1 / a) if b == 1 else 1 - power(1 - p, 1 / b)))
        if not (self._is_whole and (a + b + p).is_number and a.is_number):
            raise NoClosedFormError
        return self._at(self.span * sympy.Float(special.betaincinv(float(a), float(b), float(p))))

    @property
    def _is_whole(self) -> bool:
        return self._ends == (0, self.span)

    @property
    def _is_proper(self) -> bool:
        return self.context.sign(self.a) > 0 and self.context.sign(self.b) > 0


@dataclass(frozen=True)
class Gamma(ContinuousForm):
    """The kernel z^exponent exp(-rate z^order). An order of -1 gives the inverse gamma."""

    exponent: Expr
    rate: Expr
    order: Expr

    def integral(self, degree: int) -> Term:
        shape, (near, far) = self._shape(degree), self._scaled_ends
        self._need_positive(self.rate, far in (oo, -oo))
        self._need_positive(shape, near == 0)
        probability = probabilities.gamma_probability(shape, near, far)
        return term(
            [(LazyGamma(shape), 1), (self.rate, -shape), (abs(self.order), -1), (probability, 1)]
        )

    def named(self) -> tuple[Named, tuple[Expr, Expr]] | None:
        shape, sign = self._shape(0), self.context.sign
        if (self.anchor, self.direction) != (0, 1) or sign(shape) <= 0 or sign(self.rate) <= 0:
            return None
        if self.order == 1:
            return ("Gamma", {"shape": shape, "rate": self.rate}), (S.Zero, oo)
        if self.order == -1:
            return ("InverseGamma", {"shape": shape, "scale": self.rate}), (S.Zero, oo)
        if shape == 1 and self.order.is_positive:
            scale = power(self.rate, -1 / self.order)
            return ("Weibull", {"shape": self.order, "scale": scale}), (S.Zero, oo)
        return None

    def mode(self) -> Expr:
        if self.context.decide(self.rate) <= 0:
            raise NoClosedFormError
        if self.context.decide(self.exponent * self.order) <= 0:
            return self.low if self.order * self.direction > 0 else self.high
        peak = self._at(power(self.exponent / (self.rate * self.order), 1 / self.order))
        return peak if self._ends == (0, oo) else self._clipped(peak)

    def quantile(self, p: Expr) -> Expr:
        shape, (near, far) = self._shape(0), self._scaled_ends
        p = p if self.order * self.direction > 0 else 1 - p
        if shape == 1 and far == oo:
            scaled = near + sympy.log(1 / (1 - p))
        elif (near, far) == (0, oo) and shape.is_number and p.is_number:
            inverse = special.gammaincinv if p < _HALF else special.gammainccinv
            scaled = sympy.Float(inverse(float(shape), float(min(p, 1 - p))))
        else:
            raise NoClosedFormError
        return self._at(power(scaled / self.rate, 1 / self.order))

    def _shape(self, degree: int) -> Expr:
        shape = (self.exponent + degree + 1) / self.order
        return shape if self.order.is_number else sympy.expand(shape)

    @property
    def _scaled_ends(self) -> tuple[Expr, Expr]:
        def scaled(z: Expr) -> Expr:
            if z in (0, oo):
                return oo if (z == oo) == (self.order > 0) else S.Zero
            return self.rate * power(z, self.order)

        near, far = map(scaled, self._ends)
        return (near, far) if self.order > 0 else (far, near)


@dataclass(frozen=True)
class Bell(ContinuousForm):
    def mode(self) -> Expr:
        return self._clipped(self.anchor)

    @property
    def is_symmetric(self) -> bool:
        return (self.low, self.high) == (-oo, oo)

    def _standard_ends(self, scale: Expr) -> tuple[Expr, Expr]:
        near, far = (z if z.is_infinite else z / scale for z in self._ends)
        return near, far


@dataclass(frozen=True)
class Normal(Bell):
    """The kernel exp(-precision z^2 / 2)."""

    precision: Expr

    def integral(self, degree: int) -> Term:
        self._need_positive(self.precision, self.high == oo or self.low == -oo)
        moment = self._standard_moment(degree)
        return term([(2 * pi, _HALF), (self.precision, -(degree + 1) * _HALF), (moment, 1)])

    def _standard_moment(self, degree: int) -> Expr:
        """The integral of z to this power times the standard normal density, over the range."""
        if self._ends == (-oo, oo):
            return S.Zero if degree % 2 else sympy.factorial2(degree - 1)
        near, far = self._standard_ends(1 / sympy.sqrt(self.precision))
        if degree > 2 and near.is_number and far.is_number:
            raise NoClosedFormError

        def edges(k: int) -> Expr:
            heights = (0 if z.is_infinite else z**k * sympy.exp(-(z**2) / 2) for z in (near, far))
            return sympy.Add(*(s * h for s, h in zip((1, -1), heights, strict=True))) / sympy.sqrt(
                2 * pi
            )

        moments = [probabilities.normal_probability(near, far)]
        for k in range(degree):
            moments.append(edges(k) + (k * moments[k - 1] if k else 0))
        return moments[-1]

    def named(self) -> tuple[Named, tuple[Expr, Expr]] | None:
        named = "Normal", {"mean": self.anchor, "var": 1 / self.precision}
        return (named, (-oo, oo)) if self.context.sign(self.precision) > 0 else None

    def mode(self) -> Expr:
        if self.context.decide(self.precision) <= 0:
            raise NoClosedFormError
        return super().mode()

    def quantile(self, p: Expr) -> Expr:
        if not (self.is_symmetric and p.is_number):
            raise NoClosedFormError
        if p == _HALF:
            return self.anchor
        return self.anchor + _times_root(special.ndtri(float(p)), 1 / self.precision)


@dataclass(frozen=True)
class StudentT(Bell):
    """The kernel (offset + z^2)^(-(df + 1)/2)."""

    df: Expr
    offset: Expr

    def integral(self, degree: int) -> Term:
        near, far = self._ends
        self._need_positive(self.df - degree, far == oo or near == -oo)
        a, b = (degree + 1) * _HALF, (self.df - degree) / 2
        if self.is_symmetric and degree % 2:
            return ZERO
        if self.is_symmetric or (near, far) in ((0, oo), (-oo, 0)):
            probability = S.One if self.is_symmetric else _HALF * (1 if near == 0 else -1) ** degree
        elif degree:
            raise NoClosedFormError
        else:
            probability = probabilities.student_probability(
                self.df, *self._standard_ends(self._scale)
            )
        whole = [(LazyGamma(a), 1), (LazyGamma(b), 1), (LazyGamma(a + b), -1)]
        return term([*whole, (self.offset, -b), (probability, 1)])

    def named(self) -> tuple[Named, tuple[Expr, Expr]] | None:
        named = "StudentT", {"df": self.df, "location": self.anchor, "scale": self._scale}
        return (named, (-oo, oo)) if self.context.sign(self.df) > 0 else None

    def quantile(self, p: Expr) -> Expr:
        if self.is_symmetric and p == _HALF:
            return self.anchor
        if not (self.is_symmetric and p.is_number and self.df.is_number):
            raise NoClosedFormError
        return self.anchor + _times_root(
            float(special.stdtrit(float(self.df), float(p))), self.offset / self.df
        )

    @property
    def _scale(self) -> Expr:
        return sympy.sqrt(self.offset / self.df)


def _times_root(score: float, square: Expr) -> Expr:
    """The score times a square root, in floats, since SymPy is slow to find an exact root."""
    return sympy.Float(score) * sympy.sqrt(
        sympy.Float(square, 20) if square.is_Rational else square
    )
