"""The power of the most powerful test, against values worked by hand or with scipy.stats."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, stats

from bayesdrill.solver import DisagreementError
from bayesdrill.solver.solution import Refusal, solve

NORMAL, GAMMA = stats.norm, stats.gamma
GENES = "Discrete(1: theta^2, 2: 2*theta*(1 - theta), 3: (1 - theta)^2)"


def result(model, null, alternative, level):
    query = f"power(theta = {null}, theta = {alternative}, {level})"
    return solve(model, [query]).results[0]


def either(null, alternative, name="X"):
    return f"theta in {{0, 1}}; {name} ~ Mixture(1 - theta: {null}, theta: {alternative})"


def upper(null, alternative, level):
    return alternative.sf(null.isf(level))


def lower(null, alternative, level):
    return alternative.cdf(null.ppf(level))


def programmed(null, alternative, level, size=1):
    """The best power on the counts below 40, by linear programming over every test."""
    masses = [law.pmf(np.arange(40)) if hasattr(law, "pmf") else law for law in (null, alternative)]
    p0, p1 = (np.prod(list(itertools.product(x, repeat=size)), 1) for x in masses)
    return -optimize.linprog(-1e6 * p1, [1e6 * p0], [1e6 * level], bounds=(0, 1)).fun / 1e6


def cauchy_shift(level):
    """The ratio (1 + x^2)/(1 + (x - 1)^2) exceeds k > 1 between the roots of a quadratic."""

    def mass(k, location):
        ends = np.sort(np.roots([1 - k, 2 * k, 1 - 2 * k]).real)
        return np.diff(stats.cauchy.cdf(ends, location))[0]

    return mass(optimize.brentq(lambda k: mass(k, 0) - level, 1.001, 2.618, xtol=1e-14), 1)


POWERS = [
    ("X ~ N(theta, 2^2)", 100, 97, 0.01, lower(NORMAL(100, 2), NORMAL(97, 2), 0.01)),
    ("X ~ Normal(0, var=theta)", 1, 4, 0.05, 2 * NORMAL.sf(NORMAL.isf(0.025) / 2)),
    ("X ~ Normal(0, var=theta)", 4, 1, 0.1, 2 * NORMAL.cdf(2 * NORMAL.ppf(0.55)) - 1),
    ("X ~ Cauchy(theta, 1)", 0, 1, 0.001, cauchy_shift(0.001)),
    ("X ~ Cauchy(theta, 1)", 1000, 1001, 0.1, cauchy_shift(0.1)),
    ("X ~ Laplace(theta, 1)", 0, 1, 0.05, 0.05 * math.e),
    ("X ~ Laplace(theta, 1)", 0, 1, 0.3, 1 - 1 / (4 * 0.3 * math.e)),
    ("X ~ Density(1 - abs(X - theta), theta - 1, theta + 1)", 0, 0.5, 0.02, 0.245),
    ("X ~ U(theta, theta + 1)", 0, 2, 0.1, 1),
    ("X ~ N(theta, 1)", 1, 1, 0.05, 0.05),
    (either("U(0, 1)", "Exp(1)"), 0, 1, 0.1, math.exp(-1) + 1 - math.exp(-0.1)),
    (either("U(-1, 1)", "N(0, 1)"), 0, 1, 0.1, 2 * NORMAL.sf(1) + 2 * NORMAL.cdf(0.1) - 1),
    ("X ~ Poisson(theta)", 2, 1, 0.05, 0.05 * math.e),
    ("X ~ Poisson(theta)", 1, 200, 0.05, 1),
    (
        either("Geometric(0.5)", "Poisson(1)"),
        0,
        1,
        0.3,
        programmed(stats.geom(0.5, -1), stats.poisson(1), 0.3),
    ),
    (
        either("Binomial(4, 0.5)", "Poisson(2)"),
        0,
        1,
        0.1,
        programmed(stats.binom(4, 0.5), stats.poisson(2), 0.1),
    ),
    (either("Discrete(0.5: 0.5, 2: 0.5)", "Poisson(2)"), 0, 1, 0.1, 1 - 1.6 * math.exp(-2)),
    ("x[1..25] ~ N(theta, 10^2)", 50, 55, 0.05, upper(NORMAL(50, 2), NORMAL(55, 2), 0.05)),
    ("x ~ N(theta, 1); x = [1, 2, 0.5, 3]", 0, 1, 0.05, upper(NORMAL(), NORMAL(2), 0.05)),
    ("x[1..7] ~ Normal(3, sd=theta)", 2, 1, 0.05, lower(GAMMA(3.5, scale=4), GAMMA(3.5), 0.05)),
    ("x[1..5] ~ Laplace(1, theta)", 1, 2, 0.05, upper(GAMMA(5), GAMMA(5, scale=2), 0.05)),
    ("x[1..2] ~ Beta(theta, 1)", 1, 2, 0.05, lower(GAMMA(2), GAMMA(2, scale=0.5), 0.05)),
    ("x[1..5] ~ Weibull(2, theta)", 1, 2, 0.05, upper(GAMMA(5), GAMMA(5, scale=4), 0.05)),
    (
        "X ~ Poisson(theta); Y ~ Poisson(theta)",
        1,
        2,
        0.05,
        programmed(stats.poisson(2), stats.poisson(4), 0.05),
    ),
    ("x[1..4] ~ Density(exp(theta - x), theta, inf)", 0, 0.5, 0.05, 0.05 * math.exp(2)),
    ("x[1..5] ~ U(0, theta)", 2, 1, 0.05, 1),
    (
        f"x[1..10] ~ {GENES}",
        0.5,
        0.7,
        0.05,
        programmed(stats.binom(20, 0.5), stats.binom(20, 0.7), 0.05),
    ),
    (
        either("Poisson(1)", "Geometric(0.5)", "x[1..2]"),
        0,
        1,
        0.05,
        programmed(stats.poisson(1), stats.geom(0.5, -1), 0.05, 2),
    ),
]


@pytest.mark.parametrize(("model", "null", "alternative", "level", "power"), POWERS)
def test_power(model, null, alternative, level, power):
    found = result(model, null, alternative, level)
    assert found.value.value == pytest.approx(power, rel=1e-7)
    assert "Neyman-Pearson" in found.steps()


@pytest.mark.parametrize(
    ("model", "null", "alternative", "level", "power"),
    [
        ("X ~ Discrete(1: theta, 2: theta, 3: 1 - 2*theta)", 0.1, 0.3, 0.15, "9/20"),
        ("X ~ Binomial(5, theta)", 0.5, 0.25, "1/32", "243/1024"),
        ("X ~ Binomial(5, theta)", 0.5, 0.25, 0.05, "729/2560"),
        ("X ~ Beta(theta, 1)", 1, 2, 0.05, "39/400"),
        ("X ~ U(0, theta)", 1, 2, 0.05, "21/40"),
        ("x[1..2] ~ U(theta, theta + 1)", 0, 0.25, 0.1, "43/80"),
    ],
)
def test_an_exact_table_gives_a_fraction(model, null, alternative, level, power):
    assert result(model, null, alternative, level).value.form == Fraction(power)


def test_a_hypothesis_may_set_two_parameters_and_move_the_support():
    query = "power(m = 0 and s = 1, m = 0.2 and s = 2, 0.05)"
    (found,) = solve("x[1..3] ~ Density(exp(-(x - m)/s)/s, m, inf)", [query]).results
    power = upper(GAMMA(3), GAMMA(3, scale=2), 0.05 * math.exp(0.6))
    assert found.value.value == pytest.approx(power, rel=1e-7)


def test_a_condition_sets_the_other_symbols():
    found = result("x[1..n] ~ N(theta, sigma^2)", 0, 1, "0.05 | n = 16 and sigma = 2")
    assert found.value.value == pytest.approx(upper(NORMAL(), NORMAL(2), 0.05), rel=1e-7)


@pytest.mark.parametrize(
    ("model", "null", "alternative", "level", "values", "power"),
    [
        (
            "x[1..n] ~ N(theta, 1)",
            0,
            "t",
            0.05,
            {"n": 16, "t": 0.5},
            upper(NORMAL(), NORMAL(2), 0.05),
        ),
        ("x[1..n] ~ U(0, theta)", 10, "t", "a | t > 10", {"n": 2, "t": 20, "a": 0.2}, 0.8),
        ("X ~ Beta(theta, 1)", 1, "t", "a", {"t": 3, "a": 0.5}, 0.875),
        ("X ~ Binomial(3, theta)", 0.5, "t", "0.1 | t > 0.5", {"t": 0.9}, 0.8 * 0.9**3),
    ],
)
def test_a_free_symbol_gives_a_formula(model, null, alternative, level, values, power):
    value = result(model, null, alternative, level).value
    given = {x: values[x.name] for x in value.exact.free_symbols}
    assert float(value.exact.subs(given)) == pytest.approx(power, rel=1e-7)
    assert all(x.subs(given) > 0 for x in value.conditions)


def test_a_formula_states_the_levels_at_which_it_holds():
    value = result("X ~ U(0, theta)", 2, 1, "a").value
    assert (str(value.exact), str(value.conditions)) == ("2*a", "(1/2 - a,)")


@pytest.mark.parametrize(
    ("model", "arguments", "reason"),
    [
        ("X ~ N(theta, 1)", "theta = 0, theta > 0, 0.05", "must be simple"),
        ("X ~ N(mu, 1)", "theta = 0, theta = 1, 0.05", "The parameters here are: mu"),
        ("X ~ N(m, s^2)", "m = 0, m = 1 and s = 2, 0.05", "Only one hypothesis gives s"),
        ("X ~ N(m, 1)", "m = 0, m = 1, 1", "between 0 and 1"),
        ("X ~ N(m, 1)", "m = 0, m = 1, 1e-12", "cannot be computed accurately"),
        ("X ~ N(m, 1)", "m = 0, m = 1, 0.05 | X > 0", "The condition of a power"),
        ("X ~ N(m, 1)", "m = 0, m = 1, alpha", "Give them values"),
        ("m > 0; X ~ N(m, 1)", "m = 0, m = 1, 0.05", "outside the range"),
        ("m ~ N(0, 1); X ~ N(m, 1)", "m = 0, m = 1, 0.05", "m has a distribution"),
        ("X ~ N(m, 1); Y ~ Poisson(m)", "m = 1, m = 2, 0.05", "the same distribution"),
        ("x[1..2] ~ Cauchy(m, 1)", "m = 0, m = 1, 0.05", "does not know"),
        ("X ~ Density(exp(-m*X), 0, inf)", "m = 0, m = 1, 0.05", "infinite integral"),
        (f"x[1..400] ~ {GENES}", "theta = 0.5, theta = 0.6, 0.05", "every kind of sample"),
    ],
)
def test_refusal(model, arguments, reason):
    (found,) = solve(model, [f"power({arguments})"]).results
    assert isinstance(found, Refusal)
    assert reason in found.reason


def test_the_working_gives_the_region_and_the_randomisation():
    steps = result("x[1..4] ~ Poisson(theta)", 1, 1.5, 0.05).steps()
    chance = (0.05 - stats.poisson.sf(8, 4)) / stats.poisson.pmf(8, 4)
    for text in (r"\sum_i x_{i}", "rises", r"S \ge 9", "$S = 8$", f"{chance:.4f}"):
        assert text in steps


COUNTS = "X ~ Poisson(theta)", 2, 4, 0.05
TABLE = "X ~ Discrete(1: theta, 2: 2*theta, 3: 1 - 3*theta)", 0.1, 0.3, 0.15
SHIFT = "X ~ N(theta, 1)", 0, 1, 0.05
TALLIES = f"x[1..3] ~ {GENES}", 0.5, 0.7, 0.05
UNIFORM = "x[1..3] ~ U(0, theta)", 1, 2, 0.05
SPREAD = "x[1..3] ~ Normal(1, var=theta)", 1, 2, 0.05
RATIO, LEMMA = "symbolic.likelihood_ratio:", "symbolic.neyman_pearson:"
# The function that is edited, its sound text, the faulty text, a problem, and the check that fails.
FAULTS = [
    (
        RATIO + "LikelihoodRatio._monotone",
        "self.context.decide(size)",
        "-self.context.decide(size)",
        SHIFT,
        "the power",
    ),
    (
        LEMMA + "flat_steps",
        "-ratio.at_reference(item[0])",
        "ratio.at_reference(item[0])",
        TABLE,
        "the power",
    ),
    (LEMMA + "_by_counts", "sides[1], sides[0]", "sides[1], sides[-1]", COUNTS, "the power"),
    (LEMMA + "_test", "spare / ties.null", "spare / ties.alternative", COUNTS, "the size"),
    (
        LEMMA + "_with_one_cut",
        "S.Infinity)]) - spare",
        "S.Infinity)]) - spare / 2",
        SHIFT,
        "the size",
    ),
    (
        LEMMA + "_test",
        "Region.of(ratio, tied)",
        "replace(Region.of(ratio, tied), alternative=S.Half)",
        COUNTS,
        "a region",
    ),
    (
        RATIO + "LikelihoodRatio.__init__",
        "above * below**-1",
        "above**2 * below**-2",
        SHIFT,
        "the likelihood ratio",
    ),
    ("symbolic.sample_ratio:_outcomes", "math.comb(n, count) * x", "x", TALLIES, "a region"),
    (
        "testing.samples:_by_sum",
        'combine("-", Name(name)',
        'combine("+", Name(name)',
        SPREAD,
        "the statistic",
    ),
    (
        LEMMA + "flat_steps",
        "else x.trend for",
        "else 0 for",
        ("x[1..2] ~ Logistic(theta, 1)", 0, 1, 0.05),
        "is constant",
    ),
    (
        "symbolic.sample_ratio:folded",
        "b**e for b, e in",
        "b**e * sympy.exp(-u**2) for b, e in",
        SPREAD,
        "the distance",
    ),
    (
        "testing.samples:sample_test",
        "power(each.alternative, size)",
        "each.alternative",
        UNIFORM,
        "the power",
    ),
    (
        "testing.samples:sample_test",
        "tidied(level / shared.null)",
        "level",
        ("x[1..3] ~ U(0, theta)", 2, 1, 0.05),
        "the power",
    ),
]


@pytest.mark.parametrize(("place", "old", "new", "problem", "check"), FAULTS)
def test_a_planted_fault_is_caught(plant, place, old, new, problem, check):
    plant(place, old, new)
    with pytest.raises(DisagreementError, match=check):
        result(*problem)
