"""Checks of a statistic's distribution, from the distribution of one observation alone."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import mpmath
import numpy as np
import scipy
from scipy import special

from bayesdrill.notation.events import Event, compare
from bayesdrill.notation.tree import Apply, Constant, Name, Node, combine
from bayesdrill.solver.numeric import summaries
from bayesdrill.solver.numeric.functions import Array, value_of
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.problem import InfiniteError

Term = tuple[NumericMarginal, Node]
"""A distribution, and a function of its variable."""


def transforms(total: Term, terms: Sequence[tuple[Term, int]]) -> Iterator[tuple[float, float]]:
    """The log of a total's generating function at several points, each beside what it should be.

    The moment generating function of an independent sum is the product of those of its terms,
    each of which comes with the number of times that it occurs.
    """
    try:
        moments = [(summaries.mean_and_variance(*term), count) for term, count in terms]
    except InfiniteError:
        yield from _fourier_transforms(total, terms)
        return
    sd = math.sqrt(sum(count * var for (_, var), count in moments)) or 1.0
    centres = [mean for (mean, _), _ in moments]
    centre = sum(count * mean for (mean, _), count in moments)
    for step in (-0.6, -0.2, 0.2, 0.6):
        try:
            parts = zip(terms, centres, strict=True)
            wanted = sum(count * _log_mgf(x, step / sd, mean) for (x, count), mean in parts)
        except InfiniteError:
            continue
        yield _log_mgf(total, step / sd, centre), wanted


def mean_and_variance_transforms(
    one: NumericMarginal, means: NumericMarginal, variances: NumericMarginal, n: int
) -> Iterator[tuple[float, float]]:
    """The same for the sum of a g + b g^2, where g is an observation's gap from the mean.

    That sum is a function of the sample mean plus a function of the sample variance. So its
    transform checks both distributions, and also that they are independent.
    """
    centre, variance = summaries.mean_and_variance(one)
    for a, b in ((0.5, 0.0), (0.0, -0.3), (-0.4, -0.2)):
        a, b = a / math.sqrt(n * variance), b / math.sqrt(n) / float(variance)

        def quadratic(marginal: NumericMarginal, a: float = a, b: float = b) -> Term:
            gap = combine("-", Name(marginal.target), _constant(centre))
            return marginal, combine(
                "*", gap, combine("+", _constant(a), combine("*", _constant(b), gap))
            )

        scatter = _log_mgf((variances, Name(variances.target)), b * (n - 1), 0)
        yield _log_mgf(quadratic(means), n, 0) + scatter, n * _log_mgf(quadratic(one), 1, 0)


def minimum_and_excess_transforms(
    one: NumericMarginal, least: NumericMarginal, excess: NumericMarginal, n: int
) -> Iterator[tuple[float, float]]:
    """The same for the sample's sum, on the event that every observation is above a limit."""
    s = -0.5 / summaries.spread(one) / math.sqrt(n)
    for level in (0.2, 0.7):
        limit = _constant(summaries.quantile(least, level))

        def log_mean(marginal: NumericMarginal, rate: float, limit: Node = limit) -> float:
            gap = combine("-", Name(marginal.target), limit)
            weight = Apply("exp", (combine("*", _constant(rate), gap),))
            above = combine(">", Name(marginal.target), limit)
            return float(mpmath.log(marginal.expectation(combine("*", weight, above)).value))

        rest = _log_mgf((excess, Name(excess.target)), s, 0)
        yield log_mean(least, n * s) + rest, n * log_mean(one, s)


def _log_mgf(term: Term, s: float, centre: float) -> float:
    marginal, node = term
    exponent = combine("*", _constant(s), combine("-", node, _constant(centre)))
    return float(mpmath.log(marginal.expectation(Apply("exp", (exponent,))).value))


def _fourier_transforms(
    total: Term, terms: Sequence[tuple[Term, int]]
) -> Iterator[tuple[float, float]]:
    """The same comparison by characteristic functions, for linear terms that have no mean."""
    s = 1 / abs(summaries.spread(total[0]) * _line(total)[1])
    wanted = math.prod(_characteristic(term, s) ** count for term, count in terms)
    found = _characteristic(total, s)
    yield from ((found.real, wanted.real), (found.imag, wanted.imag))


def _line(term: Term) -> tuple[float, float]:
    marginal, node = term
    start, later = value_of(node, {marginal.target: np.array([0.0, 1.0])})
    return start, later - start


def _characteristic(term: Term, s: float) -> complex:
    marginal, (start, slope) = term[0], _line(term)
    median, total = summaries.quantile(marginal, 0.5), 0j
    for side in (1, -1):

        def density(gap: float, side: int = side) -> float:
            return math.exp(marginal.log_density(np.array([median + side * gap]))[0])

        cosine, sine = (
            scipy.integrate.quad(density, 0, np.inf, weight=wave, wvar=s * slope, epsabs=1e-11)[0]
            for wave in ("cos", "sin")
        )
        total += complex(cosine, side * sine)
    return complex(np.exp(1j * s * (start + slope * median)) * total)


def order_probabilities(
    claimed: NumericMarginal, ranks: dict[str, int], one: Term, n: int
) -> Iterator[tuple[float, float]]:
    """Values of the distribution function of order statistics, each beside what it should be.

    The kth smallest is at most t if and only if at least k of the observations are.
    """
    marginal, node = one
    (first, i), *second = ranks.items()
    for level in (0.47,) if second else (0.11, 0.47, 0.83):
        a = _constant(summaries.quantile(claimed, level))
        p = _probability(marginal, compare(node, "<=", a))
        if not second:
            found = _probability(claimed, compare(Name(first), "<=", a))
            yield found, float(special.bdtrc(i - 1, n, min(p, 1)))
        for later, j in second:
            values = value_of(node, {marginal.target: _quantiles(marginal)})
            b = _constant(max(np.quantile(values, j / (n + 1)), float(a.value)))
            between = max(_probability(marginal, compare(node, "<=", b)) - p, 0) / (1 - p)
            k = np.arange(i, n + 1)
            exactly = special.bdtr(k, n, p) - special.bdtr(k - 1, n, p)
            enough = np.where(k >= j, 1, special.bdtrc(np.maximum(j - k - 1, 0), n - k, between))
            below = (compare(Name(x), "<=", t).comparisons[0] for x, t in ((first, a), (later, b)))
            yield _probability(claimed, Event(tuple(below))), float(exactly @ enough)


def _quantiles(marginal: NumericMarginal) -> Array:
    return np.array(marginal.curve.landmarks(np.linspace(0.01, 0.99, 50).tolist()))


def _probability(marginal: NumericMarginal, event: Event) -> float:
    return float(marginal.expectation(event).value)


def _constant(x: float) -> Constant:
    return Constant(Fraction(float(x)))
