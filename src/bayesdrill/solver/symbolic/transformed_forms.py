"""The forms that are transforms of a standard one: beta prime, lognormal, logistic and Laplace."""

from dataclasses import dataclass, replace

import sympy
from scipy import special
from sympy import E, Expr, S, oo, pi

from bayesdrill.solver.symbolic.continuous_forms import Bell, ContinuousForm, Gamma, Named
from bayesdrill.solver.symbolic.expressions import LazyGamma, NoClosedFormError
from bayesdrill.solver.symbolic.probabilities import beta_probability, normal_probability
from bayesdrill.solver.symbolic.terms import ZERO, Term, term


@dataclass(frozen=True)
class BetaPrime(ContinuousForm):
    """The kernel z^(a - 1) (z + gap)^(-a - b), where z/(z + gap) is beta, as in an F."""

    a: Expr
    b: Expr
    gap: Expr

    def integral(self, degree: int) -> Term:
        a, b, (near, far) = self.a + degree, self.b - degree, self._ends
        self._need_positive(b, far == oo)
        self._need_positive(a, near == 0)
        low, high = (S.One if z == oo else z / (z + self.gap) for z in (near, far))
        whole = [(LazyGamma(a), 1), (LazyGamma(b), 1), (LazyGamma(a + b), -1)]
        return term([*whole, (self.gap, -b), (beta_probability(a, b, low, high), 1)])

    def named(self) -> tuple[Named, tuple[Expr, Expr]] | None:
        if self.anchor != 0 or self.gap * self.a != self.b or self.context.sign(self.a) <= 0:
            return None
        return ("F", {"df1": 2 * self.a, "df2": 2 * self.b}), (S.Zero, oo)

    def mode(self) -> Expr:
        if self.context.decide(self.b) <= 0:
            raise NoClosedFormError
        if self.context.decide(self.a - 1) <= 0:
            return self.low
        return self._clipped(self._at(self.gap * (self.a - 1) / (self.b + 1)))

    def quantile(self, p: Expr) -> Expr:
        if self._ends != (0, oo) or not all(x.is_number for x in (self.a, self.b, p)):
            raise NoClosedFormError
        a, b = float(self.a), float(self.b)
        odds = special.betaincinv(a, b, float(p)) / special.betaincinv(b, a, float(1 - p))
        return self._at(self.gap * sympy.Float(odds))


@dataclass(frozen=True)
class LogNormal(ContinuousForm):
    """The kernel z^(centre/var - 1) exp(-(log z)^2 / (2 var)), where log z is normal."""

    centre: Expr
    var: Expr

    def integral(self, degree: int) -> Term:
        centre, sd = self.centre + degree * self.var, sympy.sqrt(self.var)
        near, far = self._ends
        low = -oo if near == 0 else (sympy.log(near) - centre) / sd
        high = oo if far == oo else (sympy.log(far) - centre) / sd
        height = E, sympy.expand(centre**2 / (2 * self.var))
        return term(
            [(2 * pi, S.Half), (self.var, S.Half), height, (normal_probability(low, high), 1)]
        )

    def named(self) -> tuple[Named, tuple[Expr, Expr]]:
        return ("LogNormal", {"mu": self.centre, "var": self.var}), (S.Zero, oo)

    def mode(self) -> Expr:
        return self._clipped(sympy.exp(self.centre - self.var))

    def quantile(self, p: Expr) -> Expr:
        if self._ends != (0, oo) or not p.is_number:
            raise NoClosedFormError
        score = 0 if p == S.Half else sympy.Float(special.ndtri(float(p)))
        return sympy.exp(self.centre + score * sympy.sqrt(self.var))


@dataclass(frozen=True)
class Logistic(Bell):
    """The kernel exp(-z/scale) / (1 + exp(-z/scale))^2."""

    scale: Expr

    def integral(self, degree: int) -> Term:
        if not degree:
            near, far = self._standard_ends(self.scale)
            # As a product, which loses no figures in a far tail.
            factors = [(1 + sympy.exp(near), -1), (1 + sympy.exp(-far), -1)]
            return term([(self.scale, 1), (1 - sympy.exp(near - far), 1), *factors])
        if not self.is_symmetric:
            raise NoClosedFormError
        moment = abs((2**degree - 2) * sympy.bernoulli(degree)) * pi**degree
        return term([(self.scale, degree + 1), (moment, 1)]) if moment else ZERO

    def named(self) -> tuple[Named, tuple[Expr, Expr]]:
        return ("Logistic", {"location": self.anchor, "scale": self.scale}), (-oo, oo)

    def quantile(self, p: Expr) -> Expr:
        if not self.is_symmetric:
            raise NoClosedFormError
        return self.anchor + self.scale * sympy.log(p / (1 - p))


@dataclass(frozen=True)
class Laplace(Bell):
    """The kernel exp(-|z|/scale), which a density holds as two exponential pieces."""

    scale: Expr

    @staticmethod
    def of(left: ContinuousForm | None, right: ContinuousForm | None) -> "Laplace | None":
        """The form whose halves these are, if they mirror each other."""
        if not (isinstance(right, Gamma) and (right.exponent, right.order) == (0, 1)):
            return None
        mirrored = replace(right, low=-oo, high=right.low, anchor=right.low, direction=-1)
        if left != mirrored or (right.high, right.direction) != (oo, 1):
            return None
        return Laplace(right.context, -oo, oo, right.low, 1, 1 / right.rate)

    def integral(self, degree: int) -> Term:
        moment = 2 * sympy.factorial(degree)
        return ZERO if degree % 2 else term([(moment, 1), (self.scale, degree + 1)])

    def named(self) -> tuple[Named, tuple[Expr, Expr]]:
        return ("Laplace", {"location": self.anchor, "scale": self.scale}), (-oo, oo)

    def quantile(self, p: Expr) -> Expr:
        if self.context.decide(p - S.Half) <= 0:
            return self.anchor + self.scale * sympy.log(2 * p)
        return self.anchor - self.scale * sympy.log(2 * (1 - p))
