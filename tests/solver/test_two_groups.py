"""Functions of two unknowns, against scipy.stats, special functions and plain quadrature."""

import shlex

import numpy as np
import pytest
import sympy
from scipy import integrate, optimize, special, stats

from bayesdrill.notation.queries import parse_query
from bayesdrill.solver import DisagreementError, Model, ModelError
from bayesdrill.solver.solution import answer, solve

RATES = "a ~ Gamma(237, rate=20); b ~ Gamma(125, rate=14)"
COUNTS = f"{RATES}; u ~ Poisson(a); w ~ Poisson(b)"
CHANCES = "a ~ Beta(12, 20); b ~ Beta(8, 25)"
TRIAL = "a ~ Beta(23, 659); b ~ Beta(40, 636); OR = (a/(1 - a))/(b/(1 - b))"
NORMALS = "a ~ Normal(0, sd=1); b ~ Normal(0, sd=1)"
SAMPLES = (
    "mc ~ Flat; mt ~ Flat; vc ~ Jeffreys; vt ~ Jeffreys; c ~ Normal(mc, var=vc); "
    "t ~ Normal(mt, var=vt); c = Summary(n=32, mean=1.013, sd=0.24); "
    "t = Summary(n=36, mean=1.173, sd=0.20)"
)
NEW_CONTROL = f"{SAMPLES}; u ~ Normal(mc, var=vc)"
PARABOLA = "X ~ Uniform(0, 4); Y ~ Uniform(0, X^2/4)"
LINEX = "estimate(exp(c*(d - theta)) - c*(d - theta) - 1)"
FLAT_MEAN = "theta ~ Flat; x ~ Normal(theta, var=sigma^2); x = Summary(n=n, mean=xbar)"
HIERARCHY = (
    "mu ~ Normal(0, sd=5); tau ~ HalfNormal(5); a ~ Normal(mu, sd=tau); b ~ Normal(mu, sd=tau); "
    "x ~ Cauchy(a, 10); y ~ Cauchy(b, 10); x = 28; y = 8"
)
A, B = stats.beta(12, 20), stats.beta(8, 25)


def logistic(priors, deaths):
    rows = enumerate(zip([-0.86, -0.30, -0.05, 0.73], deaths, strict=True))
    return priors + "".join(
        f"; y{k} ~ Binomial(5, expit(a + b*({x}))); y{k} = {y}" for k, (x, y) in rows
    )


BIOASSAY = logistic("a ~ Normal(0, sd=2); b ~ Normal(10, sd=10)", [0, 1, 3, 5])


def ask(model, query):
    parsed = parse_query(query)
    return answer(parsed, Model(model, parsed.names).symbolic_posterior()).value


def mean_over(distribution, function):
    ends = distribution.ppf(1e-14), distribution.isf(1e-14)
    return integrate.quad(lambda x: distribution.pdf(x) * function(x), *ends, epsabs=1e-12)[0]


def gap_below(z):
    return mean_over(B, lambda b: A.cdf(b + z))


def rate_ratio(level):
    return stats.betaprime(237, 125).ppf(level) * 14 / 20


def over_counts(function):
    k = np.arange(150)
    u, w = stats.nbinom(237, 20 / 21).pmf(k), stats.nbinom(125, 14 / 15).pmf(k)
    return u @ function(k[:, None], k) @ w


def count_gap(level):
    return next(z for z in range(-40, 40) if over_counts(lambda u, w, z=z: u - w <= z) >= level)


@pytest.mark.parametrize(
    ("model", "query", "expected"),
    [
        (RATES, "P(a > b)", lambda: special.betainc(125, 237, 14 / 34)),
        (RATES, "P(a < b/2)", lambda: special.betainc(237, 125, 10 / 24)),
        (RATES, "interval(a/b, 0.95)", lambda: rate_ratio([0.025, 0.975])),
        (RATES, "sd(log(a/b))", lambda: special.polygamma(1, [237, 125]).sum() ** 0.5),
        (
            "a ~ Gamma(0.5, rate=1); b ~ Gamma(0.5, rate=2)",
            "P(a < b)",
            lambda: special.betainc(0.5, 0.5, 1 / 3),
        ),
        (COUNTS, "P(u > w)", lambda: over_counts(np.greater)),
        (COUNTS, "P(u/10 - w/30 = 0)", lambda: over_counts(lambda u, w: 3 * u == w)),
        (COUNTS, "interval(u - w, 0.95)", lambda: [count_gap(0.025), count_gap(0.975)]),
        ("t ~ Beta(2, 3); u ~ Binomial(4, t); w ~ Binomial(4, t)", "median(u - w)", lambda: 0),
        (CHANCES, "P(abs(a - b) < 0.05)", lambda: gap_below(0.05) - gap_below(-0.05)),
        (CHANCES, "P((a - b)^2 < 0.0001)", lambda: gap_below(0.01) - gap_below(-0.01)),
        (CHANCES, "quantile(max(b - a, 0), 0.3)", lambda: 0),
        (
            CHANCES,
            "median(max(a, b))",
            lambda: optimize.brentq(lambda z: A.cdf(z) * B.cdf(z) - 0.5, 0, 1),
        ),
        # The odds ratio, Behrens-Fisher and bioassay figures are for Gelman et al., chapter 3.
        (TRIAL, "interval(OR, 0.95)", lambda: [0.3209814785252943, 0.9255816906041087]),
        (SAMPLES, "interval(mt - mc, 0.95)", lambda: [0.050443559584043514, 0.26955644041639004]),
        (BIOASSAY, "mean(b)", lambda: 9.983105895035635),
        (
            NEW_CONTROL,
            "P(u > mt)",
            lambda: mean_over(
                stats.t(35, 1.173, 0.2 / 6), stats.t(31, 1.013, 0.24 * (33 / 32) ** 0.5).sf
            ),
        ),
        (NORMALS, "quantile(a/b, 0.9)", lambda: stats.cauchy.ppf(0.9)),
        (NORMALS, "P(a^2 + b^2 < 2)", lambda: stats.chi2(2).cdf(2)),
        (NORMALS, "median(a - b)", lambda: 0),
        ("a ~ Normal(0, sd=1)", "median(a^2)", lambda: stats.chi2(1).median()),
        ("X ~ Uniform(0, 1); Y ~ Uniform(0, X)", "quantile(Y/X, 0.3)", lambda: 0.3),
        (PARABOLA, "E(Y^2)", lambda: 16 / 15),
        (PARABOLA, "P(Y < 1)", lambda: 0.75),
    ],
    ids=lambda value: value if isinstance(value, str) and "~" not in value else "",
)
def test_a_function_of_two_unknowns(model, query, expected):
    found = ask(model, query)
    values = found if isinstance(found, list) else [found]
    np.testing.assert_allclose([x.value for x in values], expected(), rtol=1e-7)
    assert all(x.check.is_verified for x in values)


def test_small_counts_keep_an_exact_probability():
    assert ask("a ~ Beta(2, 3); b ~ Beta(3, 2)", "P(a > b)").exact == sympy.Rational(17, 70)


@pytest.mark.parametrize(
    ("model", "query", "reason"),
    [
        (CHANCES, "mean(1/(a - b))", "infinite or undefined"),
        (BIOASSAY, "mean(-a/b)", "infinite or undefined"),
        ("a ~ Cauchy(0, 1); b ~ Cauchy(1, 2)", "E(abs(a - b))", "infinite or undefined"),
        (logistic("a ~ Flat; b ~ Flat", [0, 0, 5, 5]), "mean(b)", "improper"),
        (CHANCES, "median(log(a - b))", "no real value"),
        (RATES, "P(a - b > k)", "free symbols"),
        (RATES, "P(a*exp(a) > b*exp(b))", "cannot solve this expression"),
    ],
    ids=range(7),
)
def test_what_has_no_answer_is_refused(model, query, reason):
    with pytest.raises(ModelError, match=reason):
        ask(model, query)


@pytest.mark.parametrize(
    ("model", "query", "fault"),
    [
        (
            RATES,
            "P(a > b)",
            ("symbolic.slices:Slices._point", "np.exp(u), u)", "np.exp(u), 0 * u)"),
        ),
        (
            RATES,
            "interval(a - b, 0.9)",
            ("symbolic.pairs:Pair.quantile", '(">", -1, 1 - level)', '(">", -1, 1.001 - level)'),
        ),
        (
            RATES,
            "sd(log(a/b))",
            (
                "symbolic.floats:_logs",
                "exponent * _LOG_SIZE(base)",
                "(exponent + 1) * _LOG_SIZE(base)",
            ),
        ),
        (
            COUNTS,
            "P(u > w)",
            ("symbolic.pairs:Pair._indicator", "RELATIONS[sign](gap, 0)", "gap >= 0"),
        ),
        (
            COUNTS,
            "median(u - w)",
            ("symbolic.pairs:Pair._discrete_quantile", "level - TIE", "level - 0.2"),
        ),
        (BIOASSAY, "mean(b)", ("symbolic.floats:_logs", "(-odds.exp)", "(odds.exp)")),
        (
            RATES,
            "P(a > b)",
            ("numeric.density_table:DensityTable.means", "inside]] = False", "inside]] = True"),
        ),
        (
            NEW_CONTROL,
            "P(u > 1)",
            (
                "numeric.replicates:ReplicateGrid.__init__",
                "logs += log_steps",
                "logs += 0 * log_steps",
            ),
        ),
    ],
    ids=range(8),
)
def test_a_planted_fault_is_caught(plant, model, query, fault):
    ask(model, query)
    plant(*fault)
    with pytest.raises(DisagreementError):
        ask(model, query)


@pytest.mark.parametrize(
    ("model", "query", "formula"),
    [
        (FLAT_MEAN, LINEX, lambda c, n, sigma, xbar: xbar - c * sigma**2 / (2 * n)),
        ("theta ~ Uniform(0, 1); y ~ Binomial(n, theta)", "P(y = k)", lambda n: 1 / (n + 1)),
        ("theta ~ Normal(0, sd=s)", "E(theta^5 + theta^6)", lambda s: 15 * s**6),
    ],
)
def test_a_formula_is_the_textbook_one(model, query, formula):
    found = solve(model, [query]).results[0].value.exact
    assert sympy.expand(found - formula(**{x.name: x for x in found.free_symbols})) == 0


def test_a_formula_with_a_stray_infinity_is_never_verified(plant):
    plant("symbolic.continuous_forms:ContinuousForm._ends.fget", "end if end.is_infinite else ", "")
    with pytest.raises(ModelError, match="holds an infinity"):
        ask(FLAT_MEAN, LINEX)


@pytest.mark.parametrize("finds", [["--find", "P(a > b)"], []])
def test_a_model_that_is_too_large_names_a_sample_command_that_runs(cli, finds):
    message = cli("solve", HIERARCHY, *finds, ok=not finds).stderr
    program, *arguments = shlex.split(message.splitlines()[-1])
    assert [program, *arguments] == ["bayesdrill", "sample", HIERARCHY]
    assert "tau" in cli(*arguments, "--draws", 10, "--warmup", 10, "--chains", 2).stdout


def test_sample_is_not_suggested_for_a_model_that_it_would_refuse(cli):
    model = HIERARCHY.replace("28", "k")
    assert "bayesdrill sample" not in cli("solve", model, "--find", "P(a > b)", ok=False).stderr
