"""The statistics of a sample, against scipy.stats and the textbook formulas."""

from fractions import Fraction
from math import exp, gamma, log, pi, sqrt

import pytest
from conftest import read_cases
from scipy import stats

from bayesdrill.notation.events import parse_proposition
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.queries import parse_query
from bayesdrill.render.solution import solution_record, solution_sections
from bayesdrill.solver import DisagreementError, Model
from bayesdrill.solver.solution import answer, solve

UNIFORM, NORMAL = "x[1..5] ~ Uniform(0, 1)", "x[1..10] ~ N(2, var=4)"
STANDARD, WAITS = "x[1..5] ~ N(0, 1)", "x[1..6] ~ Exponential(rate=2)"
DICE, TRIALS = "x[1..3] ~ DiscreteUniform(1, 6)", "x[1..10] ~ Bernoulli(0.3)"
COUNTS, CAUCHY = "x[1..8] ~ Poisson(1.5)", "x[1..7] ~ Cauchy(0, 1)"
TWO = "x[1..4] ~ N(1, var=2); y[1..6] ~ N(0, var=3)"
WITH_PRIOR = "theta ~ Beta(2, 3); x[1..10] ~ Bernoulli(theta)"
SCALED = "theta > 0; x[1..n] ~ Uniform(0, theta)"


def found(model, query):
    solution = solve(model, [query])
    assert solution_sections(solution, with_figures=False)
    return solution_record(solution)["results"][0]


@pytest.mark.parametrize("case", read_cases("inference.jsonl"), ids=lambda case: case["model"])
def test_each_past_paper_problem(case):
    for query, expected in case["find"].items():
        result = found(case["model"], query)
        if expected is None:
            assert result["error"]
        else:
            assert result["value"] == pytest.approx(expected, rel=1e-7, abs=1e-12)
            assert result["check"].is_verified


@pytest.mark.parametrize(
    ("model", "query", "expected"),
    [
        (UNIFORM, "var(min(x))", stats.beta.var(1, 5)),
        (UNIFORM, "P(median(x) < 0.3)", stats.beta.cdf(0.3, 3, 3)),
        (UNIFORM, "P(order(x, 2) > 0.3)", stats.beta.sf(0.3, 2, 4)),
        (UNIFORM, "corr(min(x), max(x))", 1 / 5),
        (UNIFORM, "P(range(x) < 0.5)", stats.beta.cdf(0.5, 4, 2)),
        (UNIFORM, "E(x[1] | max(x) = 0.8)", 0.8 / 5 + 0.4 * 4 / 5),
        (UNIFORM, "P(prod(x) > 0.1)", stats.gamma.cdf(-log(0.1), 5)),
        ("x[1..4] ~ U(0, 1)", "P(sum(x) < 1.5)", (1.5**4 - 4 * 0.5**4) / 24),
        ("x[1..4] ~ U(0, 1)", "density(sum(x) = 2)", 2 / 3),
        ("x[1..4] ~ U(0, 1)", "E(median(x))", 1 / 2),
        (NORMAL, "P(s2 > 5)", stats.chi2.sf(45 / 4, 9)),
        (NORMAL, "E(sqrt(s2))", 2 * sqrt(2 / 9) * gamma(5) / gamma(4.5)),
        (NORMAL, "P((xbar - 2)/sqrt(s2/10) < 1.5)", stats.t.cdf(1.5, 9)),
        (NORMAL, "P(sum((x - 2)^2) < 30)", stats.chi2.cdf(7.5, 10)),
        (NORMAL, "P(sum((x - xbar)^2) < 30)", stats.chi2.cdf(7.5, 9)),
        (NORMAL, "corr(x[1], xbar)", sqrt(0.1)),
        (NORMAL, "P(x[1] - xbar > 1)", stats.norm.sf(1 / sqrt(3.6))),
        (NORMAL, "P(max(x) < 4)", stats.norm.cdf(1) ** 10),
        ("x[1..100] ~ N(1000, var=4)", "var(s2)", 2 * 16 / 99),
        ("x[1..3] ~ N(0, 1)", "E(max(x))", 1.5 / sqrt(pi)),
        (STANDARD, "P(x[1] + x[2] + x[3] > 2*x[4] + 1)", stats.norm.sf(1 / sqrt(7))),
        (STANDARD, "E((x[1]^2 + x[2]^2)/(x[3]^2 + x[4]^2 + x[5]^2))", 2),
        (WAITS, "E(max(x))", sum(1 / k for k in range(1, 7)) / 2),
        (WAITS, "E(1/xbar)", 12 / 5),
        (WAITS, "P(x[1] > 1 | sum(x) = 4)", 0.75**5),
        (WAITS, "E(xbar - min(x))", 1 / 2 - 1 / 12),
        (WAITS, "cov(min(x), sum(x))", 6 / 12**2),
        ("x[1..4] ~ Density(exp(3 - x), 3, inf)", "P(sum(x - min(x)) < 2)", stats.gamma.cdf(2, 3)),
        (WAITS, "quantile(xbar, 0.9)", stats.gamma.ppf(0.9, 6) / 12),
        (DICE, "P(sum(x) = 10)", 27 / 216),
        (DICE, "E(max(x))", 119 / 24),
        (DICE, "P(max(x) - min(x) = 2)", 48 / 216),
        (TRIALS, "P(s2 > 0.25)", stats.binom.pmf([4, 5, 6], 10, 0.3).sum()),
        (TRIALS, "E(x[1]*x[2] | sum(x) = 4)", 4 * 3 / 90),
        (COUNTS, "E((7/8)^sum(x))", exp(-1.5)),
        (COUNTS, "var(s2)", 1.5 / 8 + 2 * 1.5**2 / 7),
        (COUNTS, "var(sum((x = 0)))", stats.binom.var(8, exp(-1.5))),
        (CAUCHY, "P(xbar < 1)", 3 / 4),
        ("x[1..5] ~ Laplace(0, 1)", "P(sum(abs(x)) < 4)", stats.gamma.cdf(4, 5)),
        ("x[1..3] ~ Geometric(0.3, lower=1)", "P(sum(x) = 5)", stats.nbinom.pmf(2, 3, 0.3)),
        (TWO, "P(xbar > ybar)", stats.norm.cdf(1)),
        (TWO, "P(sample_var(x)/sample_var(y) < 1)", stats.f.cdf(1.5, 3, 5)),
        (WITH_PRIOR, "mean(theta | sum(x) = 4)", 6 / 15),
        (WITH_PRIOR, "bayes_risk(xbar, (theta - d)^2)", 0.2 / 10),
        (SCALED, "mse(2*xbar, theta | theta = 3, n = 6)", 9 / 18),
        ("X ~ Binomial(10, p)", "mse(X/10, p | p = 0.3)", 0.021),
        ("x ~ Poisson(t); x = [1, 2, 3, 4]", "P(sum(x) >= 10 | t = 2)", stats.poisson.sf(9, 8)),
        ("t ~ Gamma(1, rate=1); x[1..4] ~ Poisson(t); sum(x) = 9", "mean", 2),
        ("theta in [0, 1); x[1..2] ~ Bernoulli(theta)", "P(max(x) = 1 | theta = 0.5)", 0.75),
        ("X ~ Density(sin(X), 0, pi)", "E(X)", pi / 2),
        ("N ~ Geometric(1/10, lower=1); S ~ Poisson(6*N)", "var(S)", 6 * 10 + 36 * 90),
        ("X ~ N(0, 1)", "var(Phi(X))", 1 / 12),
    ],
)
def test_a_statistic_has_its_known_value(model, query, expected):
    result = found(model, query)
    assert result["value"] == pytest.approx(expected, rel=1e-7)
    assert result["check"].is_verified


@pytest.mark.parametrize(
    ("model", "query", "formula"),
    [
        (SCALED, "bias(max(x), theta)", "-theta/(n + 1)"),
        (SCALED, "mse(2*xbar, theta)", "theta^2/(3*n)"),
        (SCALED, "P(max(x) < t)", "(t/theta)^n"),
        ("x[1..n] ~ Exp(mean=theta)", "var(1/xbar)", "n^2/(theta^2*(n - 1)^2*(n - 2))"),
        ("x[1..n] ~ Exp(mean=theta)", "P(max(x) < 2)", "(1 - exp(-2/theta))^n"),
        ("x[1..n] ~ N(t, var=theta)", "mse((n - 1)*s2/(n + 1), theta)", "2*theta^2/(n + 1)"),
        ("x[1..n] ~ U(4, 7)", "var(min(x))", "9*n/((n + 1)^2*(n + 2))"),
        ("X ~ Poisson(3)", "E(exp(t*X))", "exp(3*(exp(t) - 1))"),
        ("X ~ Gamma(2, rate=4)", "E(exp(t*X))", "(4/(4 - t))^2"),
        ("X ~ Geometric(0.9)", "E(t^X)", "0.9/(1 - 0.1*t)"),
        ("x[1..n] ~ Poisson(theta)", "P(x[1] = 0 | sum(x) = t)", "(1 - 1/n)^t"),
    ],
)
def test_free_symbols_give_the_textbook_formula(model, query, formula):
    values = {"n": Fraction(17), "theta": Fraction(29, 7), "t": Fraction(3)}
    exact = parse_proposition(found(model, query)["exact"])
    assert float(evaluate(exact, values)) == pytest.approx(
        float(evaluate(parse_proposition(formula), values))
    )


def test_a_range_and_a_definition_take_given_values():
    model = Model("low <= t <= high; x ~ N(t, 1); x = [4, 6]; u = k*t", ["u"])
    posterior = model.symbolic_posterior(low=1, high=3, k=2)
    assert answer(parse_query("mle(u)"), posterior).value.exact == 6


def test_a_formula_keeps_the_condition_that_its_distribution_needed():
    assert found(SCALED, "P(max(x) < 3)")["provided"] == ["theta - 3 > 0"]


@pytest.mark.parametrize(
    ("model", "query", "reason"),
    [
        (CAUCHY, "E(xbar)", "infinite or undefined"),
        ("x[1..2] ~ N(0, 1)", "E(1/sum(x^2))", "infinite"),
        (NORMAL, "E(x)", "whole sample"),
        ("X ~ Exp(1)", "E(floor(X))", "no function floor"),
        ("X ~ Exp(1)", "E((X - E(X))^3)", "inside another"),
        (NORMAL, "E(x[11])", "no x[11]"),
        (NORMAL, "E(order(x, 11))", "no order(x, 11)"),
        ("x[1..1] ~ N(0, 1)", "E(s2)", "two observations"),
        (TWO, "E(s2)", "sample_var(x)"),
        ("X ~ N(0, 1)", "E(max(X))", "needs a sample"),
        (SCALED, "E(xbar | theta = -1)", "outside the range"),
        (SCALED, "E(xbar | n = 2.5)", "whole number"),
        ("x[1..9] ~ LogNormal(0, 1)", "P(sum(x) < 9)", "knows no distribution"),
        ("x[1..200000] ~ N(0, 1)", "E(xbar)", "at most 100,000"),
        (WITH_PRIOR, "bias(xbar, theta)", "has a distribution"),
        (WITH_PRIOR, "bayes_risk((theta - d)^2)", "give the rule"),
        ("x ~ Poisson(t); x = [1, 2]", "mean", "mle(t)"),
    ],
)
def test_what_has_no_answer_is_refused_with_the_reason(model, query, reason):
    assert reason in found(model, query)["error"]


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        ("x[0..4] ~ N(0, 1)", "numbered from 1"),
        ("x[1..4] ~ N(t, 1); x = [1, 2]", "sample of 4 values"),
        ("x[1..4] ~ N(0, 1); y ~ N(xbar, 1)", "is a sample"),
        ("y ~ Exp(mean=t); Y > t", "no distribution for 'Y'"),
        ("x[1..4] ~ N(0, 1); max(x) < 2", "after |"),
    ],
)
def test_a_misused_sample_is_refused(cli, model, reason):
    assert reason in cli("solve", model, ok=False).stderr


SUMS, ORDERS = "symbolic.convolutions", "symbolic.order_statistics"


@pytest.mark.parametrize(
    ("model", "query", "fault"),
    [
        (WAITS, "P(sum(x) > 3)", (f"{SUMS}:closed_sum", "for k in (1, n)", "for k in (1, n - 1)")),
        (COUNTS, "P(sum(x) > 9)", (f"{SUMS}:_of_counts", "n * given[added]", "given[added]")),
        (CAUCHY, "P(xbar < 1)", (f"{SUMS}:_scaled", "k: n * x", "k: sympy.sqrt(n) * x")),
        (DICE, "P(sum(x) = 10)", (f"{SUMS}:table_sum", "grown[x + y]", "grown[x * y]")),
        (UNIFORM, "P(sum(x) < 2)", (f"{SUMS}:polynomial_sum", "total.shift(1)", "total.shift(2)")),
        (UNIFORM, "E(max(x))", (f"{ORDERS}:order_density", "S.Zero, *ranks", "S.One, *ranks")),
        (
            UNIFORM,
            "E(min(x)*max(x))",
            (f"{ORDERS}:order_density", "one.above - other.above", "one.above"),
        ),
        (
            WAITS,
            "var(xbar - min(x))",
            ("samples.exponential:minimum_and_excess_laws", '"shape": n - 1', '"shape": n'),
        ),
        (DICE, "E(max(x))", (f"{ORDERS}:order_table", "n - rank + 1", "n - rank + 2")),
        (
            NORMAL,
            "P(s2 > 5)",
            ("samples.normal:mean_and_variance_laws", '"shape": (n - 1) / 2', '"shape": n / 2'),
        ),
        (
            STANDARD,
            "P(x[1] - 2*x[2] > 1)",
            ("samples.normal:law_of_combination", "x**2 for x", "abs(x) for x"),
        ),
        (NORMAL, "P(s2 > 5)", ("samples.totals:Totals._statistic", "/ (n - 1)", "/ n")),
        (COUNTS, "E(s2)", ("samples.totals:Totals._statistic", "/ (n - 1)", "/ n")),
        (COUNTS, "var(s2)", ("samples.moments:Moments._derived", "size - k for", "size for")),
        (
            UNIFORM,
            "P(order(x, 2) > 0.3)",
            ("samples.order_methods:as_count", "n, rank, number(-1)", "n, rank"),
        ),
        (
            "x[1..4] ~ U(0, 1)",
            "var(median(x))",
            ("samples.order_methods:_ranks", "for k in (1, 2)", "for k in (1,)"),
        ),
    ],
)
def test_a_planted_fault_is_caught(plant, model, query, fault):
    plant(*fault)
    with pytest.raises(DisagreementError):
        solve(model, [query])
