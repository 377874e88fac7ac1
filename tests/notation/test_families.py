"""Every family in the table, held to SciPy and to the manual."""

from fractions import Fraction

import numpy as np
import pytest
from conftest import ROOT
from scipy import stats

from bayesdrill.mcmc.program import can_draw
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.families import FAMILIES, usage
from bayesdrill.notation.latex import density_formula, expression_latex
from bayesdrill.notation.law_parser import parse_law
from bayesdrill.solver import Model
from bayesdrill.solver.numeric.draws import draw

DENSITIES = {
    "Bernoulli(0.3)": stats.bernoulli(0.3),
    "Binomial(9, 0.3)": stats.binom(9, 0.3),
    "Poisson(2.5)": stats.poisson(2.5),
    "Geometric(0.3)": stats.geom(0.3, loc=-1),
    "NegativeBinomial(2.5, 0.3)": stats.nbinom(2.5, 0.3),
    "BetaBinomial(9, 2.5, 4)": stats.betabinom(9, 2.5, 4),
    "DiscreteUniform(-3, 6)": stats.randint(-3, 7),
    "Hypergeometric(20, 14, 9)": stats.hypergeom(20, 14, 9),
    "Mass(1/x^3, 1, inf)": stats.zipf(3),
    "Mass(1/x, 1, 400)": stats.zipfian(1, 400),
    "Discrete(1: 0.2, 4: 0.8)": stats.rv_discrete(values=([1, 4], [0.2, 0.8]))(),
    "Beta(2.5, 0.7)": stats.beta(2.5, 0.7),
    "Uniform(-1, 3)": stats.uniform(-1, 4),
    "Pareto(2.5, 3)": stats.pareto(2.5, scale=3),
    "Normal(1, sd=3)": stats.norm(1, 3),
    "Normal(1, var=9)": stats.norm(1, 3),
    "Normal(1, precision=4)": stats.norm(1, 0.5),
    "Normal(1, sd=2, lower=0, upper=4)": stats.truncnorm(-0.5, 1.5, 1, 2),
    "Gamma(2.5, rate=4)": stats.gamma(2.5, scale=0.25),
    "Gamma(2.5, scale=4)": stats.gamma(2.5, scale=4),
    "InverseGamma(2.5, 4)": stats.invgamma(2.5, scale=4),
    "Exponential(rate=4)": stats.expon(scale=0.25),
    "Exponential(mean=4)": stats.expon(scale=4),
    "Exponential(mean=4, upper=6)": stats.truncexpon(1.5, scale=4),
    "ChiSquare(5)": stats.chi2(5),
    "InverseChiSquare(5, 3)": stats.invgamma(2.5, scale=7.5),
    "StudentT(5, 1, 3)": stats.t(5, 1, 3),
    "Cauchy(1, 3)": stats.cauchy(1, 3),
    "HalfNormal(3)": stats.halfnorm(scale=3),
    "HalfCauchy(3)": stats.halfcauchy(scale=3),
    "HalfStudentT(1, 3)": stats.halfcauchy(scale=3),
    "F(5, 7)": stats.f(5, 7),
    "F(4, 10)": stats.f(4, 10),
    "Laplace(-1, 3)": stats.laplace(-1, 3),
    "Logistic(-1, 3)": stats.logistic(-1, 3),
    "LogNormal(1, sd=0.5)": stats.lognorm(0.5, scale=np.e),
    "LogNormal(1, var=0.25)": stats.lognorm(0.5, scale=np.e),
    "LogNormal(1, precision=4)": stats.lognorm(0.5, scale=np.e),
    "Weibull(1.5, 3)": stats.weibull_min(1.5, scale=3),
    "Density(x*exp(-x^2/8), 0, inf)": stats.rayleigh(scale=2),
    "Density(exp(-abs(x - 1)), -inf, inf)": stats.laplace(1),
    "Mixture(0.5: Uniform(0, 1), 0.5: Uniform(1, 2))": stats.uniform(0, 2),
}


@pytest.mark.parametrize(
    "family", sorted(FAMILIES.keys() - {"Flat", "Jeffreys", "Dirichlet", "Multinomial"})
)
def test_both_routes_the_draws_and_the_printed_density_agree_with_scipy(family):
    examples = {text: x for text, x in DENSITIES.items() if text.startswith(f"{family}(")}
    assert examples
    for text, reference in examples.items():
        law = parse_law(text, "x")
        sample = [round(float(x), 6) for x in reference.ppf([0.11, 0.43, 0.87])]
        density = getattr(reference, "pmf", None) or reference.pdf
        # An evidence is verified, so this holds both routes' formulas to SciPy's.
        observed = Model(f"idle ~ Bernoulli(0.5); x ~ {text}").posterior(x=sample)
        assert observed.evidence().value == pytest.approx(density(sample).prod(), rel=1e-9)
        prior = Model(f"x ~ {text}").posterior()
        below = prior.probability("x <= c", c=sample[1]).value
        assert below == pytest.approx(reference.cdf(sample[1]))
        assert prior.quantile(0.3).value == pytest.approx(reference.ppf(0.3))
        if can_draw(law):
            draws = draw(law, {}, (40_000,), np.random.default_rng(1))
            shares = [(draws <= x).mean() for x in sample]
            assert shares == pytest.approx(reference.cdf(sample), abs=0.01)
        if FAMILIES[family].density and not law.is_truncated:
            printed = [evaluate(density_formula(law, "y"), {"y": Fraction(x)}) for x in sample]
            assert list(map(float, printed)) == pytest.approx(density(sample))


def test_a_density_is_printed_in_the_models_own_terms():
    law = parse_law("Geometric(theta)", "y")
    assert expression_latex(density_formula(law, "y")) == r"\theta \left(1 - \theta\right)^{y}"


@pytest.mark.parametrize("family", FAMILIES)
def test_the_manual_lists_each_family_with_its_other_names(family):
    manual = (ROOT / "docs/notation.md").read_text(encoding="utf-8")
    written = usage(family).replace("|", r"\|")
    names = ", ".join(FAMILIES[family].synonyms.split())
    assert f"| `{written}` | {names} |".replace("  ", " ") in manual
