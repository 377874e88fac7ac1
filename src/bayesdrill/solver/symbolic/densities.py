"""Each family's density, as on a blackboard. The numeric route has its own, written apart."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

import sympy
from sympy import binomial, exp, factorial, gamma, oo, pi, sqrt

from bayesdrill.notation.statements import Law
from bayesdrill.solver.problem import Observed, Summary
from bayesdrill.solver.symbolic.expressions import Numbers, rational, to_sympy

# A space keeps these apart from every name that a model can use.
X = sympy.Symbol("an observation")
SCATTER = sympy.Symbol("mean squared deviation")

# Past this many trials or observations, exact forms run to thousands of digits.
_MAX_EXACT_SIZE = 2000


@dataclass(frozen=True)
class Density:
    """A formula in X, which holds between the bounds."""

    formula: sympy.Expr
    lower: sympy.Expr
    upper: sympy.Expr

    def allows(self, numbers: Numbers) -> bool:
        lower, upper = self.lower.xreplace(numbers), self.upper.xreplace(numbers)
        return bool(lower <= numbers[X]) and bool(numbers[X] <= upper)


@cache
def density_of(law: Law) -> Density:
    given = {name: to_sympy(node) for name, node in law.arguments}
    zero, one = sympy.S.Zero, sympy.S.One
    match law.family:
        case "Bernoulli" | "Binomial":
            n, p = given.get("n", one), given["p"]
            return Density(binomial(n, X, evaluate=False) * p**X * (1 - p) ** (n - X), zero, n)
        case "Poisson":
            return Density(given["mean"] ** X * exp(-given["mean"]) / factorial(X), zero, oo)
        case "Beta":
            a, b = given["a"], given["b"]
            constant = gamma(a + b) / (gamma(a) * gamma(b))
            return Density(constant * X ** (a - 1) * (1 - X) ** (b - 1), zero, one)
        case "Uniform":
            return Density(1 / (given["hi"] - given["lo"]), given["lo"], given["hi"])
        case "Gamma" | "Exponential":
            shape, rate = given.get("shape", one), _rate(given)
            return Density(rate**shape / gamma(shape) * X ** (shape - 1) * exp(-rate * X), zero, oo)
        case "Normal":
            precision, squares = _precision(given), (X - given["mean"]) ** 2 + SCATTER
            return Density(sqrt(precision / (2 * pi)) * exp(-precision * squares / 2), -oo, oo)
    raise AssertionError(law.family)


def observations(item: Observed) -> list[tuple[Numbers, int]]:
    """Each distinct observation, with how often it occurs.

    Where the mean is sufficient, a sample's likelihood is that of n observations at the mean, up
    to a constant. A normal sample also carries its scatter about the mean.
    """
    if not isinstance(item.data, Summary):
        counted = Counter(item.data).items()
        return [({X: rational(x), SCATTER: sympy.S.Zero}, count) for x, count in counted]
    n, sd = item.data.n, item.data.sd or 0
    return [({X: rational(item.data.mean), SCATTER: rational(sd**2 * (n - 1) / n)}, int(n))]


def evaluate_formula(formula: sympy.Expr, numbers: Numbers, count: int = 1) -> sympy.Expr:
    """The formula to the power `count`: exact, unless that would be unreadably long."""
    sized = formula.atoms(gamma, factorial, binomial)
    sizes = [abs(part.xreplace(numbers)) for function in sized for part in function.args]
    if max([1, *sizes]) * count > _MAX_EXACT_SIZE:
        numbers = {name: sympy.Float(x, 40) if x else x for name, x in numbers.items()}
        formula = formula.replace(
            binomial, lambda n, k: gamma(n + 1) / gamma(k + 1) / gamma(n - k + 1)
        )
    return formula.xreplace(numbers) ** count


def _rate(given: dict[str, sympy.Expr]) -> sympy.Expr:
    return given["rate"] if "rate" in given else 1 / given["scale" if "scale" in given else "mean"]


def _precision(given: dict[str, sympy.Expr]) -> sympy.Expr:
    if "sd" in given:
        return 1 / given["sd"] ** 2
    return 1 / given["var"] if "var" in given else given["precision"]
