"""Problems typed as their books write them, against scipy.stats and sums from the definition."""

import json
import math

import numpy as np
import pytest
from conftest import read_cases
from scipy import integrate, optimize, special, stats

from bayesdrill.mcmc import sample
from bayesdrill.notation.events import parse_proposition
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.tree import names_in, substitute
from bayesdrill.solver import Model

CASES = read_cases("textbook.jsonl")


@pytest.fixture
def find(cli):
    def run(model, *queries, ok=True):
        finds = [word for query in queries for word in ("--find", query)]
        result = cli("solve", model, *finds, "--json", ok=ok)
        return json.loads(result.stdout) if ok else result.stderr

    return run


def assert_answers(record, expected):
    for result, (query, wanted) in zip(record["results"], expected.items(), strict=True):
        assert result["check"]["method"] in ("quadrature", "enumeration", "minimisation")
        if not isinstance(wanted, str):
            np.testing.assert_allclose(result["value"], wanted, rtol=1e-7, err_msg=query)
        elif wanted[0].isupper() and "(" in wanted[:16] and query.startswith(("post", "prior")):
            assert result["exact"] == wanted
        else:
            found, formula = parse_proposition(result["exact"]), parse_proposition(wanted)
            names = sorted(names_in(found, formula) - {"pi"})
            for point in ("0.37", "0.81", "1.3", "2"):
                values = {x: parse_proposition(f"{point} + {k}/7") for k, x in enumerate(names)}
                one, other = (float(evaluate(substitute(x, values))) for x in (found, formula))
                assert one == pytest.approx(other, rel=1e-9), query


@pytest.mark.parametrize("case", CASES, ids=[case.get("source", "refused") for case in CASES])
def test_published_problems(find, case):
    if "refuse" in case:
        message = find(case["model"], *case["find"], ok=False)
        assert "var=0.25" in message or "do not determine" in message
    else:
        assert_answers(find(case["model"], *case["find"]), case["find"])


def mean_under(kernel, low, high, function=lambda t: t, points=None):
    def total(weight):
        return integrate.quad(
            lambda t: weight(t) * kernel(t), low, high, epsabs=0, epsrel=1e-11, points=points
        )[0]

    return total(function) / total(lambda _: 1)


def logit_normal(p):
    return stats.norm.pdf(special.logit(p), 0, 1.5) / (p * (1 - p)) * stats.binom.pmf(7, 10, p)


def change_point():
    counts = np.array([4, 5, 4, 1, 0, 1])

    def part(y):
        return math.gamma(2 + y.sum()) / (1 + len(y)) ** (2 + y.sum())

    weights = np.array([part(counts[:k]) * part(counts[k:]) for k in range(1, 6)])
    weights /= weights.sum()
    return weights, sum(w * (2 + counts[:k].sum()) / (1 + k) for k, w in enumerate(weights, 1))


def poisson_trend():
    """The means of a and b, by a fine grid."""
    a, b = np.meshgrid(np.linspace(-4, 5, 601), np.linspace(-2, 3, 601))
    weights = stats.norm.pdf(a, 0, 2) * stats.norm.pdf(b)
    for t, y in enumerate([2, 3, 6, 9]):
        weights *= stats.poisson.pmf(y, np.exp(a + b * t))
    return np.average(a, weights=weights), np.average(b, weights=weights)


COUNTS = np.arange(60)
SMALLER = stats.poisson.pmf(COUNTS, 2) * stats.poisson.sf(COUNTS, 3)
GAMMA = stats.gamma(5, scale=1 / 2)
CHANGE_WEIGHTS, CHANGE_MEAN = change_point()
TREND = poisson_trend()
SCREENING = (
    "P(D) = 0.01; P(T1 | D) = 0.9; P(T1 | not D) = 0.1; P(T2 | D) = 0.8; P(T2 | not D) = 0.05"
)
ALARM = 0.001 * (0.002 * 0.95 + 0.998 * 0.94), 0.999 * (0.002 * 0.29 + 0.998 * 0.001)
CALLS = [x * 0.63 + (prior - x) * 0.0005 for x, prior in zip(ALARM, (0.001, 0.999), strict=True)]
SEEDS = "theta ~ Beta(1, 1); y | theta ~ Bin(10, theta); y = 7"

PROBLEMS = {
    "cookies from two bowls": (
        "P(B1) = 1/2; P(B2) = 1/2; P(V | B1) = 3/4; P(V | B2) = 1/2",
        {"P(B1 | V)": 0.6, "P(V)": 0.625, "P(B2 | not V)": 2 / 3, "P(B1 and V)": 0.375},
    ),
    "Monty Hall": (
        "P(C1)=1/3; P(C2)=1/3; P(C3)=1/3; P(H|C1)=1/2; P(H|C2)=1; P(H|C3)=0",
        {"P(C2 | H)": 2 / 3, "P(C1 or C3 | H)": 1 / 3, "P(C3 | H)": 0},
    ),
    "Elvis's twin": (
        "P(I) = 1/300; P(F) = 1/125; P(I and F) = 0; P(BB | I) = 1/2; P(BB | F) = 1/4;"
        "P(BB | not I and not F) = 0",
        {"P(I | BB)": 5 / 11},
    ),
    "unions and complements": (
        "P(A) = 0.5; P(B) = 0.4; P(A ∪ B) = 0.7",
        {"P(A ∩ B)": 0.2, "P(A | B^c)": 0.5, "P(A' ∩ B')": 0.3, "P(A | A or B)": 5 / 7},
    ),
    "a reversed condition": (
        "P(A) = 1/4; P(B | A) = 1/2; P(A | B) = 1/4",
        {"P(B)": 0.5, "P(not A | not B)": 0.75},
    ),
    "independent events": (
        "P(A) = 0.3; P(A or B) = 0.58; independent(A, B)",
        {"P(B)": 0.4, "P(A | B)": 0.3},
    ),
    "two tests": (
        SCREENING,
        {"P(D | T1, T2)": 0.0072 / (0.0072 + 0.00495), "P(D | T1 and not T2)": 0.0018 / 0.09585},
    ),
    "two tests that are not independent": (
        "P(D) = 0.01; P(T1 | D) = 0.9; P(T1 | not D) = 0.1; P(T2 | D, T1) = 0.99;"
        "P(T2 | not D, T1) = 0.5",
        {"P(D | T1 and T2)": 0.00891 / (0.00891 + 0.0495)},
    ),
    "the burglar alarm": (
        "P(B) = 0.001; P(E) = 0.002; independent(B, E); P(A | B, E) = 0.95;"
        "P(A | B, not E) = 0.94; P(A | not B, E) = 0.29; P(A | not B, not E) = 0.001;"
        "P(J | A) = 0.9; P(J | not A) = 0.05; P(M | A) = 0.7; P(M | not A) = 0.01",
        {"P(B | J and M)": CALLS[0] / sum(CALLS)},
    ),
    "a very rare disease": (
        "P(D) = 1e-9; P(T | D) = 0.999; P(not T | not D) = 1 - 1e-7",
        {"P(D | T)": 0.999e-9 / (0.999e-9 + (1 - 1e-9) * 1e-7), "P(D and not T)": 1e-12},
    ),
    "guessing among m options": (
        "P(K) = p; P(C | K) = 1; P(C | not K) = 1/m",
        {"P(K | C)": "m*p/(1 + (m - 1)*p)"},
    ),
    "a sum in place of a mean": (
        "theta ~ Ga(2, rate=1); y | theta ~ Po(theta); y = Summary(n=111, sum=217)",
        {
            "posterior": "Gamma(219, rate=112)",
            "prior": "Gamma(2, rate=1)",
            "E(theta | y)": 219 / 112,
        },
    ),
    "a sum left free": (
        "theta ~ Beta(a, b); y ~ Bernoulli(theta); y = Summary(n=n, sum=s)",
        {"mean": "(a + s)/(a + b + n)"},
    ),
    "a censored lifetime": (
        "theta ~ Gamma(3, rate=200); y | theta ~ Exponential(rate=theta); y >= 100",
        {"posterior": "Gamma(3, rate=300)", "E(y)": 250, "evidence": (2 / 3) ** 3},
    ),
    "failures and one survivor": (
        "t ~ Jeffreys; x ~ Exponential(rate=t); x = [2, 5, 3]; z ~ Exponential(rate=t); z > 6",
        {"mean": 3 / 16, "interval(0.9)": stats.gamma.interval(0.9, 3, scale=1 / 16)},
    ),
    "a rounded measurement": (
        "mu ~ N(0, 2^2); y ~ N(mu, 1); 2 < y <= 5",
        {"mean": 0.8 * stats.truncnorm.mean(2 / 5**0.5, 5**0.5, 0, 5**0.5)},
    ),
    "a count in either tail": (
        "theta ~ Beta(2, 3); y ~ Bin(6, theta); y < 1 or y > 4",
        {
            "mean": np.average(
                (2 + np.array([0, 5, 6])) / 11, weights=stats.betabinom.pmf([0, 5, 6], 6, 2, 3)
            )
        },
    ),
    "at least one claim": (
        "lambda ~ Exp(1); n ~ Poisson(lambda); n > 0",
        {"mean": 1.5, "P(n = 1)": 0.5, "E(lambda | n)": 1.5},
    ),
    "an event on a discrete prior": (
        "p ~ Discrete(0.2: 1/2, 0.6: 1/2); y ~ Bin(3, p); y >= 2",
        {"P(p = 0.6)": 0.648 / (0.648 + 0.104), "density(p = 0.2)": 0.104 / 0.752},
    ),
    "a prior on a precision": (
        "1/sigma^2 ~ Gamma(2, rate=3); y ~ N(0, sigma^2); y = [1, -2, 2]",
        {
            "E(sigma^2)": 3,
            "mode(sigma^2)": 7.5 / 4.5,
            "mode(sigma)": (15 / 8) ** 0.5,
            "posterior(1/sigma^2)": "Gamma(3.5, rate=7.5)",
            "posterior(sigma^2)": "InverseGamma(3.5, 7.5)",
            "interval(sigma^2, 0.9)": stats.invgamma.interval(0.9, 3.5, scale=7.5),
        },
    ),
    "midge wings": (
        "sigma^2 ~ InverseGamma(1/2, 0.005); theta | sigma^2 ~ N(1.9, sigma^2);"
        "y | theta, sigma^2 ~ N(theta, sigma^2); y = Summary(n=9, mean=1.804, var=0.0169)",
        {
            "mean(theta)": 1.8136,
            "E(sigma^2)": (0.01 + 8 * 0.0169 + 0.9 * 0.096**2) / 8,
            "interval(theta, 0.95)": stats.t.interval(
                0.95, 10, 1.8136, ((0.01 + 8 * 0.0169 + 0.9 * 0.096**2) / 100) ** 0.5
            ),
        },
    ),
    "a normal prior on the log odds": (
        "logit(p) ~ N(0, 1.5^2); y ~ Bin(10, p); y = 7",
        {"mean": mean_under(logit_normal, 0, 1)},
    ),
    "Haldane's prior": (
        "log(p/(1 - p)) ~ Flat; y ~ Bin(10, p); y = 7",
        {"posterior": "Beta(7, 3)", "mean": 0.7},
    ),
    "a log-uniform prior": (
        "log(t) ~ U(0, 2); y ~ Poisson(t); y = 3",
        {"mean": mean_under(lambda t: t**2 * math.exp(-t), 1, math.exp(2))},
    ),
    "normal data on a log scale": (
        "mu ~ N(0, 1); log(y) ~ N(mu, 1); y = [2, 5]",
        {"mean": math.log(10) / 3, "var": 1 / 3},
    ),
    "a variance that is given": (
        "sigma^2 = 5; mu ~ N(0, 1); y ~ N(mu, sigma^2); y = 3",
        {"mean": 0.5},
    ),
    "exposures": (
        "theta ~ Gamma(3, rate=5); e = [2, 0.5, 2]; y ~ Poisson(e*theta); y = [3, 0, 4]",
        {"posterior": "Gamma(10, rate=9.5)"},
    ),
    "a line through the origin": (
        "b ~ N(0, 10^2); x = [1, 2, 3]; y ~ N(b*x, 2^2); y = [2.1, 3.9, 6.2]",
        {"mean": 28.5 / 4 / 3.51, "var": 1 / 3.51},
    ),
    "a line with flat priors": (
        "a ~ Flat; b ~ Flat; x = [1, 2, 3, 4]; m = a + b*x; y ~ N(m, 1); y = [2, 3, 5, 6]",
        {"mean(b)": 1.4, "cov(a, b)": -0.5, "corr(a, b)": -0.5 / 0.3**0.5},
    ),
    "known standard errors": (
        "mu ~ Flat; s = [15, 10, 16]; y ~ N(mu, s^2); y = [28, 8, -3]",
        {"mean": np.average([28, 8, -3], weights=np.array([15, 10, 16.0]) ** -2)},
    ),
    "binomials of several sizes": (
        "pi ~ Beta(4, 6); n = [10, 20, 10]; y ~ Bin(n, pi); y = [3, 8, 5]",
        {"posterior": "Beta(20, 30)", "P(pi > 0.5)": stats.beta.sf(0.5, 20, 30)},
    ),
    "a Poisson trend": (
        "a ~ N(0, 2^2); b ~ N(0, 1); t = [0, 1, 2, 3]; y ~ Poisson(exp(a + b*t)); y = [2, 3, 6, 9]",
        {"mean(a)": TREND[0], "mean(b)": TREND[1]},
    ),
    "a change point": (
        "k ~ DiscreteUniform(1, 5); a ~ Gamma(2, rate=1); b ~ Gamma(2, rate=1);"
        "t = [1, 2, 3, 4, 5, 6]; y ~ Poisson(a*(t <= k) + b*(t > k)); y = [4, 5, 4, 1, 0, 1]",
        {"P(k = 3)": CHANGE_WEIGHTS[2], "mean(a)": CHANGE_MEAN},
    ),
    "a triangular density": (
        "X ~ Density(X*(X < 1) + (2 - X)*(X >= 1), 0, 2)",
        {
            "var": 1 / 6,
            "P(X < 1.5 | X > 0.5)": 6 / 7,
            "density(X = 1)": 1,
            "density(X)": "X*(X < 1) + (2 - X)*(1 <= X < 2)",
            "E(X*I(X > 1))": 2 / 3,
        },
    ),
    "losses with indicators": (
        "t ~ Gamma(5, rate=2)",
        {
            "estimate(3*(t - d)*(t > d) + (d - t)*(t <= d))": GAMMA.ppf(0.75),
            "estimate(|t - d| > 0.5)": 1 / (math.exp(0.5) - 1) + 0.5,
            "estimate((t - d)^2 + 4*(d < t))": optimize.brentq(
                lambda d: 2 * (d - 2.5) - 4 * GAMMA.pdf(d), 2, 4
            ),
        },
    ),
    "0-1 loss": (
        "t ~ Discrete(1: 0.3, 2: 0.25, 5: 0.45)",
        {
            "estimate(d != t)": 5,
            "estimate((d != t)/t)": 1,
            "estimate(2*(t - d)*(d < t) + (d - t)*(d >= t))": 5,
        },
    ),
    "a distribution for each case": (
        "z ~ Bernoulli(0.3); y | z = 1 ~ N(2, 1); y | z = 0 ~ N(0, 1); y = 1.5",
        {"P(z = 1)": 1 / (1 + 7 / 3 * math.exp(-1))},
    ),
    "a value named in the condition": (
        "Y ~ U(0, 1); X | Y = y ~ Bin(4, y)",
        {"E(Y | X = 3)": 2 / 3, "cov(X, Y)": 1 / 3, "E(X | Y)": "4*Y", "E[X | Y = 1/4]": 1},
    ),
    "the smaller of two lifetimes": (
        "X ~ Exponential(rate=1); Y ~ Exponential(rate=2)",
        {"E(X | X < Y)": 1 / 3, "var(X | X < Y)": 1 / 9, "E(X | X > 2)": 3, "cov(X, X + Y)": 1},
    ),
    "two Poisson counts with a known total": (
        "X ~ Poisson(2); Y ~ Poisson(3)",
        {"E(X | X + Y = 10)": 4, "P(X = 2 | X + Y = 4)": stats.binom.pmf(2, 4, 0.4)},
    ),
    "conditions that leave no formula": (
        "X ~ Poisson(2); Y ~ Poisson(3); X < Y",
        {"E(X)": np.average(COUNTS, weights=SMALLER)},
    ),
    "a point in a quarter of a circle": (
        "X ~ U(0, 1); Y ~ U(0, 1)",
        {"E(X | X^2 + Y^2 < 1)": 4 / (3 * math.pi), "cov(X, Y)": 0},
    ),
    "a count that is known only to be large": (
        "theta ~ Beta(1, 1); n ~ Geometric(theta); n >= 3",
        {"mean": 0.2},
    ),
    "two dice": (
        "X ~ DiscreteUniform(1, 6); Y ~ DiscreteUniform(1, 6)",
        {
            "P(X = 6 or Y = 6 | X != Y)": 1 / 3,
            "E(X + Y | abs(X - Y) = 1)": 7,
            "density(X + Y = 7)": 1 / 6,
        },
    ),
    "a truncated normal": (
        "Z ~ N(0, 1)",
        {
            "E(Z | Z > 1)": stats.truncnorm.mean(1, np.inf),
            "median(Z | |Z| < 1 and Z > 0)": stats.truncnorm.median(0, 1),
        },
    ),
    "a normal pair": (
        "X ~ N(1, 2^2); Y | X ~ N(X/2, 1)",
        {
            "corr(X, Y)": 0.5**0.5,
            "E(X | Y = 2)": 2.5,
            "density(Y = 0)": stats.norm.pdf(0, 0.5, 2**0.5),
        },
    ),
    "data that a query names": (
        SEEDS,
        {
            "P(theta > 0.5 | y = 7)": stats.beta.sf(0.5, 8, 4),
            "mean | y": 2 / 3,
            "interval(theta, 0.9 | data)": stats.beta.interval(0.9, 8, 4),
            "density(theta)": "1320*theta^7*(1 - theta)^3",
            "density(theta = 0.5)": stats.beta.pdf(0.5, 8, 4),
            "mode(theta/(1 - theta))": 7 / 5,
            "risk(y/10, (theta - d)^2 | theta = 0.3)": 0.021,
        },
    ),
    "data that only a query gives": (
        "mu ~ Flat; y ~ N(mu, 1)",
        {"E(mu | y = 2)": 2, "var(mu | y = [1, 2, 4])": 1 / 3, "P(y > 1 | mu = 1)": 0.5},
    ),
}


@pytest.mark.parametrize("title", PROBLEMS)
def test_problems_as_books_write_them(find, title):
    model, expected = PROBLEMS[title]
    assert_answers(find(model, *expected), expected)


@pytest.mark.parametrize(
    ("model", "query", "words"),
    [
        ("P(A) = 0.3; P(B) = 0.5", "P(A and B)", "do not determine"),
        ("P(A)=.5; P(B)=.5; P(A, B)=.2; P(D|A)=.1; P(D|B)=.2", "P(A | D)", "do not determine"),
        (
            "P(D)=.1; P(Y|D)=.9; P(N|D)=.1; P(Y|not D)=.2; P(N|not D)=.8",
            "P(D | Y or N)",
            "do not determine",
        ),
        ("P(A) = 0.3; P(A and B) = 0.5", "P(B)", "contradict"),
        ("P(A) = 1.3", "P(A)", "between 0 and 1"),
        ("P(A) = 0.3", "mean", "only probabilities"),
        ("P(A) = 0.3; y ~ N(0, 1)", "P(A)", "Bernoulli(0.4)"),
        ("sigma^2 ~ InverseGamma(3, 2)", "mean", "mean(sigma) or mean(sigma^2)"),
        ("sigma^2 ~ N(0, 1)", "mean(sigma)", "lower=0"),
        ("abs(x) ~ Exp(1)", "mean", "monotone"),
        (SEEDS + "; y < 9", "mean", "a name of its own"),
        (SEEDS, "mean | y = 6", "contradicts"),
        (SEEDS + "; theta > 0.5", "evidence", "part of the data or part of the prior"),
        (SEEDS, "estimate(d != theta)", "Ask for the mode"),
        (SEEDS, "estimate(d < theta)", "no single minimum"),
        ("x ~ Poisson(theta); z > 0", "mean", "a name with a distribution"),
        ("t ~ Exp(1); x = [1, 2]; y ~ Poisson(x*t); y = [1, 2, 3]", "mean", "a list of 2 values"),
        ("X ~ U(0, 1); Y ~ U(0, 1)", "E(X | X = Y)", "probability zero"),
        ("X ~ U(0, 1)", "E(X | X > 2)", "The condition is impossible"),
        ("z ~ Bernoulli(0.5); y | z = 1 ~ N(0, 1); y = 1", "mean", "every case"),
        ("mu ~ Flat; y ~ N(mu, 1); y > 2", "mean", "improper"),
        (
            "a ~ Flat; b ~ Flat; x = [-1, 0, 1]; y ~ Bin(5, expit(a + b*x)); y = [0, 3, 5]",
            "mean(b)",
            "improper",
        ),
    ],
)
def test_what_is_ambiguous_or_undetermined_is_refused(find, model, query, words):
    assert words in find(model, query, ok=False)


def test_a_refused_query_leaves_the_other_answers(cli):
    arguments = ["solve", SEEDS, "--find", "E(1/theta^9)", "--find", "meen", "--find", "mean"]
    result = cli(*arguments, "--json", ok=False)
    infinite, misspelt, mean = json.loads(result.stdout)["results"]
    assert set(infinite) == set(misspelt) == {"query", "error"}
    assert "infinite" in infinite["error"]
    assert mean["exact"] == "2/3"
    assert "Cannot find meen" in result.stderr
    assert "2/3" in cli(*arguments, ok=False).stdout


def test_what_is_assumed_of_named_events_is_stated(cli, find):
    one, both = find(SCREENING, "P(D | T1)", "P(D | T1 and T2)")["results"]
    assert "assumed" not in one
    assert "independent" in both["assumed"]
    bowls = PROBLEMS["cookies from two bowls"][0]
    assert find(bowls, "P(V)")["partitions"] == [["B1", "B2"]]
    assert "partition" in cli("solve", bowls).stdout


def test_numbers_and_lists_can_be_given_as_values():
    events = Model("P(D) = p; P(T | D) = s; P(T | not D) = 1 - s")
    assert events.open_names == ["p", "s"]
    assert events.posterior(p=0.2, s=0.9).given("T").probability("D").value == pytest.approx(9 / 13)
    counts = Model("t ~ Gamma(a, rate=1); y ~ Poisson(x*t); z ~ Exponential(rate=t); z > c")
    assert counts.posterior(a=2, x=[1, 3], y=[2, 5], c=4).mean().value == pytest.approx(1)


@pytest.mark.parametrize(
    ("model", "sampler", "name", "mean"),
    [
        (PROBLEMS["a change point"][0], "gibbs", "a", CHANGE_MEAN),
        (PROBLEMS["exposures"][0], "nuts", "theta", 10 / 9.5),
        (PROBLEMS["a censored lifetime"][0], "nuts", "theta", 0.01),
        ("theta ~ Beta(4, 4); y | theta ~ Bin(10, theta); y < 3", "gibbs", "theta", 39 / 128),
        (PROBLEMS["a prior on a precision"][0] + "; h = 1/sigma^2", "nuts", "h", 3.5 / 7.5),
    ],
)
def test_the_samplers_take_the_same_notation(model, sampler, name, mean):
    draws = sample(model, sampler=sampler, seed=1, draws=500, warmup=200).draws[name]
    assert draws.mean() == pytest.approx(mean, abs=0.15 * draws.std())
