"""The working that `solve` prints, against densities and sums worked out by hand or by SciPy."""

from fractions import Fraction

import pytest
from scipy import stats

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.latex import density_formula
from bayesdrill.notation.law_formulas import tidy
from bayesdrill.notation.law_parser import parse_law
from bayesdrill.solver import Model
from bayesdrill.solver.working import moments

SEEDS = "t ~ Beta(1, 1); x ~ Binomial(10, t); x = 7; y ~ Binomial(5, t)"
COUNTS = "t ~ Gamma(3, rate=2); x ~ Poisson(t); x = [1, 4]; y ~ Poisson(3*t)"
FAMILIES = {
    "Bernoulli(0.3)": stats.bernoulli(0.3),
    "Binomial(7, 0.3)": stats.binom(7, 0.3),
    "Poisson(2.5)": stats.poisson(2.5),
    "Geometric(0.3)": stats.geom(0.3, loc=-1),
    "NegativeBinomial(4, 0.3)": stats.nbinom(4, 0.3),
    "BetaBinomial(6, 2, 3)": stats.betabinom(6, 2, 3),
    "DiscreteUniform(-2, 9)": stats.randint(-2, 10),
    "Beta(41, 3)": stats.beta(41, 3),
    "Uniform(-1, 4)": stats.uniform(-1, 5),
    "Pareto(4, 0.5)": stats.pareto(4, scale=0.5),
    "Normal(-1, sd=3)": stats.norm(-1, 3),
    "Normal(2, precision=4)": stats.norm(2, 0.5),
    "Gamma(3, scale=2)": stats.gamma(3, scale=2),
    "InverseGamma(5, 2)": stats.invgamma(5, scale=2),
    "Exponential(mean=4)": stats.expon(scale=4),
    "ChiSquare(5)": stats.chi2(5),
    "StudentT(5, 1, 2)": stats.t(5, 1, 2),
    "Laplace(2, 3)": stats.laplace(2, 3),
    "LogNormal(1, sd=0.5)": stats.lognorm(0.5, scale=2.718281828459045),
}


@pytest.fixture
def printed(cli):
    def run(model, *queries):
        finds = [word for query in queries for word in ("--find", query)]
        return "".join(cli("solve", model, *finds).stdout.split())

    return run


def assert_shows(text, *phrases):
    for phrase in phrases:
        assert phrase.replace(" ", "") in text


@pytest.mark.parametrize("text", FAMILIES)
def test_the_printed_density_and_moments_are_those_of_scipy(text):
    law, other = parse_law(text, "x"), FAMILIES[text]
    shown = [float(evaluate(tidy(moments.formula_for(law, x)))) for x in ("mean", "var")]
    assert shown == pytest.approx([other.mean(), other.var()])
    x = Fraction(1) if law.counts else Fraction(7, 10)
    density = (other.pmf if law.counts else other.pdf)(float(x))
    assert evaluate(tidy(density_formula(law, "x")), {"x": x}) == pytest.approx(density)


@pytest.mark.parametrize(
    ("model", "phrases"),
    [
        ("x ~ Geometric(p)", ["is p(1 − p)^x, for x = 0, 1, ...", "counts the failures"]),
        ("x ~ Geometric(p, lower=1)", ["is p(1 − p)^(x−1), for x = 1, 2, ...", "the trials"]),
        ("x ~ Uniform(1, n)", ["density is 1/(n−1), for 1 < x < n", "continuous"]),
        ("x ~ DiscreteUniform(1, n)", ["mass function is 1/n, for x = 1, 2, ..., n"]),
        ("x ~ Beta(2, 2, lower=0.5)", ["proportional to 6x(1 − x), for 0.5 < x < 1"]),
        ("x ~ Poisson(2, lower=0.5, upper=2.5)", ["for x = 1, 2."]),
        ("x ~ Beta(6520, 3500)", ["Γ(10020)"]),
    ],
)
def test_what_was_read_gives_the_formula_and_the_support(printed, model, phrases):
    assert_shows(printed(model, "mean"), *phrases)


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (SEEDS, "BetaBinomial(5, 8, 4)"),
        (SEEDS.replace("= 7", "= 10"), "BetaBinomial(5, 11, 1)"),
        (SEEDS.replace("= 7", "= 0"), "BetaBinomial(5, 1, 11)"),
        (SEEDS.replace("(5,", "(500,"), "BetaBinomial(500, 8, 4)"),
        (SEEDS.replace("Binomial(5, t)", "Bernoulli(t)"), "Bernoulli(2/3)"),
        ("t ~ Beta(a, b); y ~ Binomial(m, t)", "BetaBinomial(m, a, b)"),
        (COUNTS, "NegativeBinomial(8, 4/7)"),
    ],
)
def test_a_predictive_distribution_is_named(model, name):
    assert Model(model).symbolic_posterior().of("y").distribution.text == name


@pytest.mark.parametrize(
    ("model", "query", "phrases"),
    [
        (SEEDS, "mean(t)", ["∫₀¹ t × 1320t⁷(1 − t)³ dt", "8/(8 + 4)"]),
        (SEEDS, "P(0.5 < t < 3)", ["∫_0.5^1 1320t⁷(1 − t)³ dt"]),
        (SEEDS, "mean(y)", ["BetaBinomial(5, 8, 4)", "total expectation", "E(y ∣ t) = 5t"]),
        (SEEDS, "var(y)", ["total variance", "= 40/39", "= 50/117", "170/117"]),
        (SEEDS, "P(y >= 4)", ["55/182 + 33/182"]),
        (SEEDS, "bayes_factor(t > 0.5)", ["posterior odds: (227/256)/(29/256) = 227/29"]),
        (SEEDS, "evidence", ["∫₀¹ 120t⁷(1 − t)³ dt"]),
        (SEEDS, "estimate((t - d)^2/t)", ["E(1/t) = 11/7"]),
        (COUNTS, "P(3 < y < 7.5)", ["∑_(y=4)^7"]),
        (COUNTS, "cov(y, t)", ["13.5 − 6 × 2"]),
        ("t ~ Uniform(0, 10); x ~ Uniform(0, t); x = [3, 6.4]", "median", ["∫_6.4^q", "t⁻²"]),
        ("N ~ Poisson(a); X ~ B(N, p)", "var(X)", ["= ap(1 − p)", "= ap²"]),
        ("g ~ B(2, 1/2)", "P(g = 2 | g >= 1)", ["0.25/0.75"]),
        ("t ~ Ga(3, 1); y ~ Exp(rate=t)", "median(y)", ["Lomax", "shape 3 and scale 1"]),
        ("t ~ Ga(4, rate=4); y ~ Exp(rate=t)", "median(y)", ["−4 + 4(2^(1/4))"]),
    ],
)
def test_an_answer_comes_with_its_sum_or_integral(printed, model, query, phrases):
    assert_shows(printed(model, query), *phrases)


def test_the_stated_moments_are_not_used_once_data_bear_on_the_variable(printed):
    model = "m ~ N(0, 1); t ~ N(m, 1); x ~ N(t, 1); x = 3"
    assert "lawoftotal" not in printed(model, "mean(t)", "var(t)")


def test_a_slip_in_a_conditional_variance_is_not_printed(cli, monkeypatch):
    monkeypatch.setitem(moments._FORMULAS, "Binomial", ("n*p", "n*p"))
    result = cli("solve", SEEDS, "--find", "var(y)", ok=False)
    assert "disagree on the law of total variance" in result.stderr


@pytest.mark.parametrize(
    "model",
    [
        "X ~ Gamma(3, rate=2)",
        "X ~ Density(X^2, 0, 3)",
        "X ~ Discrete(1: 0.3, 4: 0.7)",
        "X ~ 0.5*Beta(2, 8) + 0.5*Beta(9, 2)",
        "N ~ Poisson(4); X ~ B(N, 0.3)",
    ],
)
def test_with_no_data_it_is_a_plain_probability_problem(printed, model):
    text = printed(model, "mean(X)", "sd(X)", "P(X > 0.5)", "median(X)").lower()
    assert "distributionofx" in text
    assert not [word for word in ("likelihood", "posterior", "prior", "bayes") if word in text]
