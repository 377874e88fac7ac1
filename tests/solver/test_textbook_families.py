"""Distributions as textbooks write them, and problems in the families that exams use."""

import numpy as np
import pytest
from scipy import integrate, special, stats

from bayesdrill import mcmc
from bayesdrill.errors import BayesdrillError
from bayesdrill.notation.equivalence import reference
from bayesdrill.notation.law_parser import UnknownFamilyError, parse_law, read_distribution
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tree import NAMED_CONSTANTS, names_in, substitute
from bayesdrill.render.solution import solution_record, solution_sections
from bayesdrill.solver import Model
from bayesdrill.solver.solution import solve


def answer(model, query):
    solved = solve(model, [query])
    assert solution_sections(solved, False)
    (result,) = solution_record(solved)["results"]
    assert result["check"].method in ("quadrature", "enumeration")
    return result


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("N(180, 40^2)", "Normal(180, var=40^2)"),
        ("N(μ, σ²)", "Normal(mu, var=sigma^2)"),
        ("N(mu=0, sigma=2)", "Normal(0, sd=2)"),
        ("N(0, 1)", "Normal(0, sd=1)"),
        ("LN(0, 2^2)", "LogNormal(0, var=2^2)"),
        ("Ga(2, 1)", "Gamma(2, rate=1)"),
        ("exp(1)", "Exponential(rate=1)"),
        ("B(2, 3)", "Beta(2, 3)"),
        ("B(0.5, 0.5)", "Beta(0.5, 0.5)"),
        ("B(10, t)", "Binomial(10, t)"),
        ("B(n, p)", "Binomial(n, p)"),
        ("B(N, 1/2)", "Binomial(N, 1/2)"),
        ("B(10, 0.3)", "Binomial(10, 0.3)"),
        ("B(10, 1 - t, lower=1)", "Binomial(10, 1 - t, lower=1)"),
        ("B(2.5, b)", "Beta(2.5, b)"),
        ("B(n, 3)", "Beta(n, 3)"),
        ("B(a=10, b=0.3)", "Beta(10, 0.3)"),
        ("B(n=10, p=t)", "Binomial(10, t)"),
        ("t(5)", "StudentT(5, 0, 1)"),
        ("Geo(q=0.3)", "Geometric(1 - 0.3)"),
        ("U(lower=0, upper=2)", "Uniform(0, 2)"),
        ("Beta(mean=0.5, var=0.05)", "Beta(2, 2)"),
        ("Gamma(mean=6, sd=2)", "Gamma(9, rate=1.5)"),
        ("0.75*Be(2, 8) + 0.25 Be(8, 2)", "Mixture(0.75: Beta(2, 8), 0.25: Beta(8, 2))"),
        ("1/2 Exp(1) + 1/2*U(0, 1)", "Mixture(1/2: Exp(1), 1/2: U(0, 1))"),
        ("exp(-1)*Po(1) + (1 - exp(-1))Po(2)", "Mixture(exp(-1): Po(1), 1 - exp(-1): Po(2))"),
    ],
)
def test_a_short_form_is_the_same_law_as_its_full_form(short, full):
    assert parse_law(short, "x") == parse_law(full, "x")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("x ~ Exp(2)", r"Exponential\(rate=2\) or Exponential\(mean=2\)"),
        ("x ~ N(0, s^2/4)", r"Normal\(0, sd=s\^2/4\) or"),
        ("x ~ N(0, tau=2^2)", "Books differ"),
        ("x ~ Gamma(alpha=2, beta=3)", "Books differ"),
        ("x ~ B(1, 0.3)", r"Beta\(1, 0.3\) or Binomial\(1, 0.3\)"),
        ("x ~ B(2, 1)", "a beta or a binomial"),
        ("x ~ B(a, b)", "a beta or a binomial"),
        ("x ~ B(-1, 3)", "neither"),
        ("x ~ Weibull(2, rate=3)", r"Write Weibull\(shape, scale\)"),
        ("x ~ LogNormal(mean=2, sd=3)", r"Write LogNormal\(mu"),
        ("x ~ Beta(mean=0.6, sd=0.5)", "No Beta distribution"),
        ("x ~ Beta(mean=0.6, sd=-0.1)", "No Beta distribution"),
        ("x ~ 2*N(0, 1)", "A mixture is two or more"),
        ("x ~ 1 + Po(2)", "A mixture is two or more"),
        ("x ~ 2*N(0, 1) + 3*N(0, 1)", "sum to 5"),
        ("x ~ Hypergeometric(10, 12, 4)", "exceed the population"),
        ("x ~ DiscreteUniform(1.5, 6)", "whole number"),
        ("x ~ Mass(2^-abs(x), -inf, inf)", "lowest value"),
        ("x ~ F(2, 2)", "infinite"),
        ("N ~ Flat; x ~ DU(1, N); x = 203", "prior on whole numbers"),
        ("N ~ Mass(1, 1, inf); x ~ DU(1, N); x = 203", "improper"),
        ("N ~ Mass(1/(N*(N + 1)), 1, inf)", "mean is infinite"),
        ("N ~ Mass(1/N, 1, inf); x ~ DU(1, N); x = 203", "mean is infinite"),
        ("t ~ Be(2, 2); x ~ Mass((1 - t)^x, 0, inf); x = 3", "must sum to 1"),
    ],
)
def test_what_is_ambiguous_or_has_no_answer_is_refused(model, message):
    with pytest.raises(BayesdrillError, match=message):
        Model(model).symbolic_posterior().mean()


def test_an_answer_in_a_family_that_the_marker_cannot_compare_is_not_marked_wrong():
    with pytest.raises(UnknownFamilyError):
        read_distribution("Weibull(1, 2)", ())


@pytest.mark.parametrize(
    ("law", "query", "formula"),
    [
        ("DiscreteUniform(1, n)", "var", "(n^2 - 1)/12"),
        ("DiscreteUniform(-500, 1000)", "P(x > 7)", "993/1501"),
        ("Mass(x, 1, n)", "mean", "(2*n + 1)/3"),
        ("Mass((3/4)^x, 1, inf)", "E(min(x, 3))", "37/16"),
        ("Mass(1/x^2, 1, inf)", "P(x = 1)", "6/pi^2"),
        ("Mass(1/(x*(x + 1)), 1, inf)", "P(x > 4)", "1/5"),
        ("Mass(1/(x*(x + 1)*(x + 2)), 1, inf)", "mean", "2"),
        ("Mass(1/(4*x^2 - 1), 1, inf)", "P(x = 1)", "2/3"),
        ("Hypergeometric(12, 5, 4)", "var", "70/99"),
        ("Hypergeometric(N, K, n)", "var", "n*K/N*(1 - K/N)*(N - n)/(N - 1)"),
        ("ChiSquare(n)", "var", "2*n"),
        ("F(m, n)", "var", "2*n^2*(m + n - 2)/(m*(n - 2)^2*(n - 4))"),
        ("F(4, 10)", "mode", "5/12"),
        ("Laplace(0, 1)", "P(-1 < x < 2)", "1 - exp(-1)/2 - exp(-2)/2"),
        ("Laplace(m, b)", "quantile(0.9)", "m + b*log(5)"),
        ("Logistic(m, s)", "var", "pi^2*s^2/3"),
        ("Logistic(1, 2)", "P(x > 3)", "1/(1 + e)"),
        ("LogNormal(0, sd=2)", "E(x^2)", "exp(8)"),
        ("LogNormal(m, s^2)", "var", "(exp(s^2) - 1)*exp(2*m + s^2)"),
        ("Weibull(k, s)", "mean", "s*gamma(1 + 1/k)"),
        ("Weibull(2, 3)", "median", "3*sqrt(log(2))"),
    ],
)
def test_a_standard_kernel_gives_the_textbook_formula(law, query, formula):
    texts = answer(f"x ~ {law}", query)["exact"], formula
    found, wanted = (substitute(parse_expression(x), NAMED_CONSTANTS) for x in texts)
    domains = tuple((name, 0, None) for name in sorted(names_in(wanted)))
    assert reference(wanted, domains).compare(found) == "same"


def summed_mean(values, weights):
    return np.average(values, weights=weights(np.array(values)))


def integrated_mean(density, low, high, corners=None):
    def moment(k):
        return integrate.quad(lambda t: t**k * density(t), low, high, points=corners, epsabs=0)[0]

    return moment(1) / moment(0)


def impala(n):
    counts = np.array([53, 57, 66, 67, 72])
    ways = special.comb(n[:, None], counts).prod(1)
    return ways * special.beta(2 + counts.sum(), 2 + 5 * n - counts.sum())


INTEGER_UNKNOWNS = {
    "N ~ DU(1, 1000); x ~ DU(1, N); x = 60": summed_mean(range(60, 1001), lambda n: 1 / n),
    "N ~ Geo(1/100, lower=1); x ~ DU(1, N); x = 203": summed_mean(
        range(203, 9000), lambda n: 0.99**n / n
    ),
    "N ~ Mass(1/N, 1, inf); x ~ DU(1, N); x = [60, 30, 90, 70, 50]": special.zeta(5, 90)
    / special.zeta(6, 90),
    "N ~ DU(1, 500); k ~ HG(N, 23, 19); k = 4": summed_mean(
        range(38, 501), lambda n: stats.hypergeom.pmf(4, n, 23, 19)
    ),
    "N ~ DU(0, 50); k ~ HG(50, N, 10); k = 3": summed_mean(
        range(51), lambda n: stats.hypergeom.pmf(3, 50, n, 10)
    ),
    "N ~ DU(-5, 5); x ~ N(N, 1); x = -2.3": summed_mean(range(-5, 6), stats.norm(-2.3).pdf),
    "N ~ DU(1, 200); p ~ Be(2, 2); x ~ Bin(N, p); x = [53, 57, 66, 67, 72]": summed_mean(
        range(72, 201), impala
    ),
}


@pytest.mark.parametrize("model", INTEGER_UNKNOWNS)
def test_an_integer_unknown_is_solved_and_sampled(model):
    assert answer(model, "mean(N)")["value"] == pytest.approx(INTEGER_UNKNOWNS[model], rel=1e-8)
    draws = mcmc.sample(model, sampler="gibbs", seed=1).draws["N"]
    assert draws.mean() == pytest.approx(INTEGER_UNKNOWNS[model], abs=0.3 * draws.std())
    assert (draws % 1 == 0).all()


def test_sampling_refuses_an_improper_posterior_for_a_count():
    with pytest.raises(BayesdrillError, match="improper"):
        mcmc.sample("N ~ Mass(1, 1, inf); x ~ DU(1, N); x = 60", sampler="gibbs", seed=1)


DATA = [1.2, 0.4, 3.1]


@pytest.mark.parametrize(
    ("prior", "likelihood", "density", "low"),
    [
        ("Laplace(0, 1)", "N(t, 1)", lambda t: (stats.laplace(), stats.norm(t)), -30),
        ("N(0, 3^2)", "Laplace(t, 2)", lambda t: (stats.norm(0, 3), stats.laplace(t, 2)), -30),
        (
            "Logistic(0, 1)",
            "Logistic(t, 2)",
            lambda t: (stats.logistic(), stats.logistic(t, 2)),
            -30,
        ),
        (
            "LogNormal(0, 1)",
            "Weibull(t, 2)",
            lambda t: (stats.lognorm(1), stats.weibull_min(t, scale=2)),
            0,
        ),
        (
            "Weibull(2, 3)",
            "LogNormal(0, sd=t)",
            lambda t: (stats.weibull_min(2, scale=3), stats.lognorm(t)),
            0,
        ),
        ("ChiSquare(2)", "F(3, t)", lambda t: (stats.chi2(2), stats.f(3, t)), 0),
        ("F(5, 7)", "ChiSquare(t)", lambda t: (stats.f(5, 7), stats.chi2(t)), 0),
    ],
)
def test_each_continuous_family_serves_as_prior_and_likelihood(prior, likelihood, density, low):
    def posterior(t):
        before, each = density(t)
        return before.pdf(t) * each.pdf(DATA).prod()

    expected = integrated_mean(posterior, low, 60, [0, *DATA])
    found = answer(f"t ~ {prior}; x ~ {likelihood}; x = {DATA}", "mean")
    assert found["value"] == pytest.approx(expected, rel=1e-7)
