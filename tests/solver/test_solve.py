"""`solve`, against values from mpmath, scipy.stats and textbook formulas."""

import json
import math
import re
import shlex
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, read_cases
from pypdf import PdfReader
from scipy import integrate, stats

from bayesdrill.cli import solve as command
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.parser import parse_expression
from bayesdrill.solver import solution

CASES = read_cases("solve.jsonl")
SEEDS = "theta ~ Beta(1, 1); x ~ Binomial(10, theta); x = 7"
NORMAL_INVERSE_GAMMA = (
    "v ~ InverseGamma(3, 4); mu ~ Normal(10, var=v/2); x ~ Normal(mu, var=v); x = [8, 11, 12, 9]"
)


@pytest.fixture
def find(cli):
    def run(model, *queries, ok=True):
        finds = [word for query in queries for word in ("--find", query)]
        result = cli("solve", model, *finds, "--json", ok=ok)
        assert ok or '"value"' not in result.stdout
        return json.loads(result.stdout) if ok else result.stderr

    return run


def assert_values(record, expected):
    assert [result["query"] for result in record["results"]] == list(expected)
    for result, value in zip(record["results"], expected.values(), strict=True):
        np.testing.assert_allclose(result["value"], value, rtol=1e-7, err_msg=result["query"])
        assert result["check"]["method"] in ("quadrature", "enumeration", "minimisation")
        if isinstance(result["exact"], str):
            assert float(evaluate(parse_expression(result["exact"]))) == pytest.approx(value)


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_cases_computed_by_mpmath(find, case):
    if "refuse" in case:
        reason = re.search("improper|infinite|sum to 0.9", case["refuse"])[0]
        assert reason in find(case["model"], *case["find"], ok=False)
    else:
        assert_values(find(case["model"], *case["find"]), case["find"])


def mixture_weights():
    joint = np.array(
        [0.3 * stats.betabinom.pmf(4, 10, 2, 8), 0.7 * stats.betabinom.pmf(4, 10, 8, 2)]
    )
    return joint / joint.sum()


BEATS = integrate.quad(lambda b: stats.beta.pdf(b, 10, 17) * stats.beta.sf(b, 13, 9), 0, 1)[0]
NULL, AVERAGED = stats.binom.pmf(15, 20, 0.5), 1 / 21
FAR = stats.norm.ppf(0.95)

KINDS = {
    "a beta-binomial prediction": (
        SEEDS + "; y ~ Binomial(5, theta)",
        {
            "P(y = 2)": stats.betabinom.pmf(2, 5, 8, 4),
            "P(y != 2)": 1 - stats.betabinom.pmf(2, 5, 8, 4),
            "var(y)": stats.betabinom.var(5, 8, 4),
            "hpd(y, 0.5)": [3, 4],
            "bayes_factor(theta > 0.5)": stats.beta.sf(0.5, 8, 4) / stats.beta.cdf(0.5, 8, 4),
            "bayes_factor(theta = 0.5)": 11 * stats.binom.pmf(7, 10, 0.5),
            "median(theta/(1 - theta))": stats.betaprime.median(8, 4),
            "quantile(1/theta, 0.1)": 1 / stats.beta.ppf(0.9, 8, 4),
        },
    ),
    "a negative binomial prediction": (
        "t ~ Gamma(3, rate=2); x ~ Poisson(t); x = [1, 4]; y ~ Poisson(3*t)",
        {
            "P(y > 100)": stats.nbinom.sf(100, 8, 4 / 7),
            "interval(y, 0.9)": stats.nbinom.interval(0.9, 8, 4 / 7),
            "var(y)": stats.nbinom.var(8, 4 / 7),
        },
    ),
    "a prediction whose support moves": (
        "t ~ Pareto(3, 5); x ~ Uniform(0, t); x = [4.2, 7.5]; y ~ Uniform(0, t)",
        {"P(y > 7.5)": 1 / 6, "mean(y)": 5 * 7.5 / 4 / 2, "median(y)": 4.5},
    ),
    "normal-inverse-gamma": (
        NORMAL_INVERSE_GAMMA,
        {
            "interval(mu, 0.95)": stats.t.interval(0.95, 10, 10, math.sqrt(9 / 5 / 6)),
            "median(v)": stats.invgamma.median(5, scale=9),
            "evidence": stats.multivariate_t.pdf(
                [8, 11, 12, 9], [10] * 4, 4 / 3 * (np.eye(4) + 0.5), df=6
            ),
        },
    ),
    "the t interval": (
        "mu ~ Flat; v ~ Jeffreys; x ~ Normal(mu, var=v); x = Summary(n=9, mean=4.6, sd=0.6)",
        {"hpd(0.95, mu)": stats.t.interval(0.95, 8, 4.6, 0.2)},
    ),
    "Dirichlet-multinomial": (
        "p ~ Dirichlet([1, 2, 3]); x ~ Multinomial(10, p); x = [2, 3, 5]; y ~ Multinomial(4, p)",
        {
            "mean": [3 / 16, 5 / 16, 8 / 16],
            "mode": [2 / 13, 4 / 13, 7 / 13],
            "interval(p[2], 0.9)": stats.beta.interval(0.9, 5, 11),
            "P(p[1] > p[2])": stats.beta.sf(0.5, 3, 5),
            "evidence": stats.dirichlet_multinomial.pmf([2, 3, 5], [1, 2, 3], 10),
            "P(y = [1, 1, 2])": stats.dirichlet_multinomial.pmf([1, 1, 2], [3, 5, 8], 4),
            "P(y[3] = 1)": stats.betabinom.pmf(1, 4, 8, 8),
        },
    ),
    "a multinomial in one parameter": (
        "t ~ Jeffreys; x ~ Multinomial(10, [t^2, 2t(1 - t), (1 - t)^2]); x = [2, 5, 3]",
        {"mean": 9.5 / 21},
    ),
    "a mixture": (
        "t ~ Mixture(0.3: Beta(2, 8), 0.7: Beta(8, 2)); x ~ Binomial(10, t); x = 4",
        {"mean": mixture_weights() @ [6 / 20, 12 / 20]},
    ),
    "a point null in the prior": (
        "t ~ Mixture(0.5: Discrete(0.5: 1), 0.5: Beta(1, 1)); x ~ Binomial(20, t); x = 15",
        {"P(t = 0.5)": NULL / (NULL + AVERAGED), "quantile(0.1)": 0.5},
    ),
    "two far modes": (
        "t ~ Mixture(0.5: Normal(-100, sd=1), 0.5: Normal(1000, sd=1))",
        {"hpd(0.9)": [[-100 - FAR, -100 + FAR], [1000 - FAR, 1000 + FAR]]},
    ),
    "a U shape": (
        "t ~ Beta(0.5, 0.5)",
        {"hpd(0.8)": [[0, stats.arcsine.ppf(0.4)], [stats.arcsine.ppf(0.6), 1]]},
    ),
    "a far truncation": (
        "t ~ Normal(0, sd=1, lower=40)",
        {"mean": stats.truncnorm.mean(40, np.inf), "median": stats.truncnorm.median(40, np.inf)},
    ),
    "a prior just below zero": (
        "t ~ Uniform(-0.0004, -0.0001); x ~ Cauchy(t, 1); x = -0.00025",
        {"mean": -0.00025},
    ),
    "all successes": (
        "t ~ Jeffreys; x ~ Binomial(100000, t); x = 100000",
        {
            "sd": stats.beta.std(100000.5, 0.5),
            "hpd(0.95)": [stats.beta.ppf(0.05, 100000.5, 0.5), 1],
        },
    ),
    "a shifted exponential": (
        "t ~ Flat; x ~ Density(exp(t - x), t, inf); x = [3, 4.5]",
        {"mean": 2.5, "hpd(0.9)": [3 - math.log(10) / 2, 3]},
    ),
    "an unknown count": (
        "N ~ Poisson(10); x ~ Binomial(N, 0.3); x = 4",
        {"P(N >= 12)": stats.poisson.sf(7, 7), "evidence": stats.poisson.pmf(4, 3)},
    ),
    "two proportions": (
        "a ~ Beta(1, 1); b ~ Beta(1, 1); x ~ Binomial(20, a); y ~ Binomial(25, b); x = 12; y = 9",
        {"P(a > b)": BEATS, "mean(a - b)": 13 / 22 - 10 / 27},
    ),
    "two means": (
        "a ~ Normal(1, sd=3); b ~ Normal(0, sd=4)",
        {"P(abs(a - b) < 2)": stats.norm.cdf(1 / 5) - stats.norm.cdf(-3 / 5)},
    ),
    "a network": (
        "r ~ Bernoulli(0.2); s ~ Bernoulli(0.4 - 0.3*r); w ~ Bernoulli(0.5*r + 0.4*s); w = 1",
        {"P(r = 1 and s = 0)": 0.09 / (0.09 + 0.018 + 0.128)},
    ),
    "risks": (
        "t ~ Normal(0, var=4); x ~ Normal(t, var=3); x = Summary(n=3, mean=2)",
        {
            "risk(xbar, (t - d)^2)": 1,
            "bayes_risk((t - d)^2)": 0.8,
            "bayes_risk(abs(t - d))": math.sqrt(0.8 * 2 / math.pi),
            "bayes_risk(xbar/2, (t - d)^2)": 1 / 4 + 4 / 4,
        },
    ),
    "a Bayes risk with no formula for the rule": (
        "t ~ Discrete(0.2: 0.5, 0.7: 0.5); x ~ Binomial(3, t)",
        {"bayes_risk(abs(t - d))": 0.25 * (stats.binom.sf(1, 3, 0.2) + stats.binom.cdf(1, 3, 0.7))},
    ),
    "a weight with a pole": (
        "t ~ Beta(1, 1); x ~ Binomial(10, t); x = 0",
        {"estimate((t - d)^2/(t*(1 - t)))": 0, "bayes_risk((t - d)^2/(t*(1 - t)))": 0.1},
    ),
    "losses with no formula": (
        "t ~ Gamma(3, rate=2)",
        {"estimate(abs(t - d)/t)": stats.gamma.median(2, scale=0.5)},
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_model(find, kind):
    model, expected = KINDS[kind]
    assert_values(find(model, *expected), expected)


@pytest.mark.parametrize(
    ("model", "posterior"),
    [
        ("lambda ~ Gamma(3, rate=5); y ~ Poisson(2*lambda); y = 3", "Gamma(6, rate=7)"),
        ("t ~ Beta(2, 2, lower=0.5); x ~ Binomial(10, t); x = 3", "Beta(5, 9, lower=0.5)"),
        ("t ~ Beta(2, 3); x ~ NegativeBinomial(4, t); x = 6", "Beta(6, 9)"),
        ("t ~ Pareto(3, 5); x ~ Uniform(0, t); x = [4.2, 7.5]", "Pareto(5, 7.5)"),
        ("t ~ Jeffreys; x ~ Geometric(t); x = [2, 5]", "Beta(2, 7.5)"),
        ("p ~ Flat; x ~ Multinomial(6, p); x = [1, 2, 3]", "Dirichlet([2, 3, 4])"),
        ("t ~ Beta(a, b); x ~ Binomial(10, t); x = 7", "Beta(a + 7, b + 3)"),
        (NORMAL_INVERSE_GAMMA, "v ~ InverseGamma(5, 9); mu ~ StudentT(10, 10, sqrt(30)/10)"),
    ],
)
def test_the_posterior_is_named(find, model, posterior):
    assert find(model)["posterior"] == posterior


BETA = "t ~ Beta(a, b); x ~ Binomial(n, t); x = k; y ~ Binomial(m, t)"
NORMAL = "t ~ Normal(m, var=a); x ~ Normal(t, var=b); x = Summary(n=n, mean=k)"


@pytest.mark.parametrize(
    ("model", "query", "textbook"),
    [
        (BETA, "mean", "(a + k)/(a + b + n)"),
        (BETA, "mean(y)", "m*(a + k)/(a + b + n)"),
        (BETA, "estimate((t - d)^2/t)", "(a + k - 1)/(a + b + n - 1)"),
        (NORMAL, "estimate(exp(c*(d - t)) - c*(d - t) - 1)", "(m/a + n*k/b - c/2)/(1/a + n/b)"),
        (NORMAL, "bayes_risk((t - d)^2)", "a*b/(n*a + b)"),
        ("t ~ Pareto(a, m); x ~ Uniform(0, t); x = [b, k]", "mean", "(a + 2)*max(m, b, k)/(a + 1)"),
        ("N ~ Poisson(a); x ~ Binomial(N, p)", "var(x)", "a*p"),
        ("p ~ Beta(1, 1); x ~ Binomial(n, p)", "risk(x/n, (p - d)^2)", "p*(1 - p)/n"),
        ("x ~ Uniform(0, a)", "risk(2*x, (a - d)^2)", "a^2/3"),
    ],
)
def test_free_symbols_give_the_textbook_formula(find, model, query, textbook):
    (result,) = find(model, query)["results"]
    values = dict(
        zip("abcnkmp", map(Fraction, ["7/3", "11", "0.3", "9", "4", "5", "0.2"]), strict=True)
    )
    assert result["value"] is None
    assert evaluate(parse_expression(result["exact"]), values) == evaluate(
        parse_expression(textbook), values
    )


def test_a_formula_says_when_it_holds(find):
    (result,) = find("t ~ Gamma(a, rate=b)", "E(1/t)")["results"]
    assert (result["exact"], result["provided"]) == ("b/(a - 1)", ["a - 1 > 0"])


@pytest.mark.parametrize(
    ("name", "conditional"),
    [("b", "Gamma(3, rate=t + 1)"), ("t", "Gamma(7, rate=b + 3)")],
)
def test_full_conditionals(find, name, conditional):
    model = "b ~ Gamma(1, rate=1); t ~ Gamma(2, rate=b); y ~ Poisson(3*t); y = 5"
    assert find(model, f"conditional({name})")["results"][0]["exact"] == conditional


def test_an_evidence_too_small_for_a_float_is_not_printed_as_zero(cli):
    model = "t ~ Normal(0, sd=1); x ~ Normal(t, sd=1); x = 100"
    log10 = stats.norm.logpdf(100, 0, math.sqrt(2)) / math.log(10)
    printed = cli("solve", model, "--find", "evidence", "--json").stdout
    digits, exponent = re.search(r'"value": ([\d.]+)E(-\d+)', printed).groups()
    assert math.log10(float(digits)) + int(exponent) == pytest.approx(log10, abs=1e-8)


@pytest.mark.parametrize(
    ("model", "query", "reason"),
    [
        ("t ~ Flat; x ~ Uniform(0, t); x = 3", "median", "posterior is improper"),
        ("t ~ Density(1/(t*log(t)), 2, inf)", "median", "whether this is finite"),
        ("t ~ Flat; x ~ Normal(t, sd=1); x = 1", "bayes_factor(t > 0)", "prior of t is improper"),
        ("t ~ Cauchy(0, 1)", "mean", "mean is infinite or undefined"),
        ("t ~ HalfCauchy(1); x ~ Exponential(rate=1 + 1/t); x = 1", "mean", "mean is infinite"),
        ("t ~ Pareto(1.5, 1)", "var", "variance is infinite"),
        ("t ~ Pareto(1.5, 1)", "estimate((t - d)^2)", "loss is infinite"),
        ("t ~ Cauchy(0, 1)", "estimate(abs(t - d))", "loss is infinite"),
        ("t ~ Gamma(3, rate=2)", "E(1/(t - 1))", "diverges"),
        ("t ~ Gamma(3, rate=2)", "E(sqrt(t - 1))", "no real value"),
        ("t ~ Gamma(3, rate=2)", "estimate(d - t)", "no minimum"),
        ("t ~ Uniform(0, 1); x ~ Binomial(10, t); x = 11", "mean", "data are impossible"),
        ("t ~ Uniform(0, 1); x ~ Uniform(0, t); x = 2", "mean", "data are impossible"),
        ("t ~ Gamma(1, rate=1); x ~ Poisson(t); x = 2.5", "mean", "data are impossible"),
        ("p ~ Dirichlet([1, 1]); x ~ Multinomial(5, p); x = [2, 2]", "mean", "sum to 5"),
        ("t ~ Mixture(0.5: Beta(1, 2), 0.6: Beta(2, 1))", "mean", "sum to 1.1"),
        ("t ~ Normal(4, 0.25)", "mean", "Normal(4, sd=0.25) or Normal(4, var=0.25)"),
        ("t ~ Beta(1, 1); x ~ Binomial(10, t); X = 7", "mean", "X is defined, but nothing uses it"),
        ("t ~ Normal(0, sd=1); x ~ Binomial(10, t); x = 2", "mean", "p must be between 0 and 1"),
        ("t ~ Beta(1, 1); x ~ Density(t*x, 0, 1); x = 0.5", "mean", "must integrate to 1"),
        ("t ~ Density(t - 1, 0, 2)", "mean", "density is negative"),
        ("t ~ Jeffreys; x ~ Uniform(0, t); x = 2", "mean", "no Jeffreys prior"),
        ("t ~ Uniform(0, 1)", "mode", "no single mode"),
        ("t ~ Uniform(0, 1)", "hpd(0.5)", "equally dense"),
        ("t ~ Flat; x ~ Cauchy(t, 1); x = [-5, 5]", "mode", "equally high at -4.89898, 4.89898"),
        ("v ~ Jeffreys; x ~ Normal(0, var=v); x = Summary(n=5, mean=1)", "mean", "Add sd="),
        (NORMAL_INVERSE_GAMMA, "mean", "several unknowns (v, mu)"),
        (SEEDS, "P(thetta > 0.5)", "Did you mean theta?"),
        (SEEDS, "interval(95)", "between 0 and 1"),
        (SEEDS, "meen", "Did you mean mean"),
        (SEEDS, "E(__import__('os'))", "Cannot read '_'"),
        ("t ~ Beta(1, 1); x ~ Binomial(9^9^9, t); x = 1", "mean", "too large"),
        ("t ~ Discrete(2: 0.5, 1e9: 0.5)", "E(t^1e9)", "power of at most"),
        ("model.txt", "mean", "neither a file nor a model"),
    ],
)
def test_what_has_no_answer_is_refused_with_the_reason(find, model, query, reason):
    assert reason in find(model, query, ok=False)


def test_work_that_would_not_end_is_given_up(find, monkeypatch):
    monkeypatch.setattr(command, "SECONDS", 0.05)
    monkeypatch.setattr(solution, "answer", lambda *_: 3 ** int("1" + "0" * 9))
    assert "gave up" in find(SEEDS, "mean", ok=False)


def test_the_working_reads_in_a_teachers_order(cli):
    text = cli("solve", SEEDS, "--find", "mean").stdout
    steps = ["Unknown: θ", "Observed: x", "likelihood ∝ θ⁷(1 − θ)³", "prior ∝ 1", "beta kernel"]
    places = [text.index(x) for x in [*steps, "Beta(8, 4)", "2/3 ≈ 0.666667", "by quadrature"]]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("loss", "rule"),
    [
        ("(theta - d)^2", "d = E(θ)"),
        ("(theta - d)^2/theta", "d = 1/(E(1/θ))"),
        ("max(3*(theta - d), d - theta)", "3/4 quantile"),
    ],
)
def test_an_estimate_comes_with_its_textbook_rule(cli, loss, rule):
    assert rule in " ".join(cli("solve", SEEDS, "--find", f"estimate({loss})").stdout.split())


def test_with_no_query_it_gives_what_exists_and_says_what_does_not(cli):
    text = cli("solve", "t ~ Pareto(1.5, 1)").stdout
    assert "1.58740" in text
    assert "sd is infinite" in text


def test_a_model_file_may_be_saved_as_windows_saves_it(find):
    text = "# Germination\r\nθ ∼ Beta(1, 1)\r\nx ~ Binomial(10, θ)  # ten seeds\r\nx = 7\r\n"
    Path("model.txt").write_bytes(text.encode("utf-16"))
    assert find("model.txt", "mean")["results"][0]["exact"] == "2/3"


def test_it_typesets_with_a_figure_and_replaces_only_its_own_files(cli):
    for _ in range(2):
        cli("solve", SEEDS, "-o", "out/answer.pdf")
        cli("solve", SEEDS, "-o", "out/answer.html")
    assert "0.666667" in PdfReader("out/answer.pdf").pages[0].extract_text()
    assert "<polyline" in Path("out/answer.html").read_text("utf-8")
    Path("mine.pdf").write_bytes(b"a worksheet")
    assert "another name" in cli("solve", SEEDS, "-o", "mine.pdf", ok=False).stderr
    assert Path("mine.pdf").read_bytes() == b"a worksheet"


def test_the_examples_in_the_help_and_the_docs_run(cli):
    pages = [(ROOT / name).read_text("utf-8") for name in ("README.md", "docs/notation.md")]
    text = "\n".join([cli("solve", "--help").stdout, *pages])
    commands = re.findall(r'^[ $]*bayesdrill (solve ".*)', text, re.MULTILINE)
    printed = "".join(cli(*shlex.split(line), "-o", "x.pdf").stdout for line in commands)
    assert len(commands) > 6
    assert "32/39" in printed
    assert "0.332215" in printed
