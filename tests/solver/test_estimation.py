"""Maximum likelihood and moment estimates, Fisher information and the Cramér-Rao bound."""

from math import exp, log, pi, sqrt

import numpy as np
import pytest
import sympy
from scipy import optimize, special, stats

from bayesdrill.render.solution import solution_sections
from bayesdrill.solver.solution import Refusal, solve
from bayesdrill.solver.verified import DisagreementError

X = np.array([1.2, 3.4, 0.7, 2.9, 5.1])
DATA, MEAN, VAR, LOGS = f"x = {X.tolist()}", X.mean(), X.var(), np.log(X)


def root(function, low, high):
    return optimize.brentq(function, low, high, xtol=1e-14)


def result(model, query):
    return solve(model, [query]).results[0]


GAMMA_SHAPE = root(lambda a: log(a) - special.digamma(a) - log(MEAN) + LOGS.mean(), 0.1, 50)
NUMBERS = [
    (f"x ~ N(mu, sigma^2); {DATA}", "mle(sigma/mu)", sqrt(VAR) / MEAN),
    (f"x ~ N(mu, var=v); {DATA}", "mle(v | mu = 2)", ((X - 2) ** 2).mean()),
    (f"mu >= 3; x ~ N(mu, sigma^2); {DATA}", "mle(sigma^2)", ((X - 3) ** 2).mean()),
    ("a <= b; x ~ N(a, 1); y ~ N(b, 1); x = [3, 5]; y = [1, 3]", "mle(a)", 3),
    (f"x ~ U(m - s, m + s); {DATA}", "mle(s)", 2.2),
    ("x ~ U(-t, t); x = [-3, 1, 2.5]", "mle(t)", 3),
    ("x ~ U(t, 2*t); x = [3, 4, 5]", "mle(t)", 2.5),
    ("x ~ U(t, t + 1); x = [3.2, 4.2, 3.5]", "mle(t)", 3.2),
    ("x ~ U(0, 1/t); x = [2, 4]", "mle(t)", 0.25),
    ("x[1..5] ~ Cauchy(t, 1)", "crlb(t | t = 0.000001)", 0.4),
    ("x ~ 0.5*N(0, 1) + 0.5*N(t, 1); x = [0.1, 50, 51]", "mle(t)", 50.5),
    ("x ~ Exponential(rate=t, lower=m); x = [3, 5]", "mle(t)", 1),
    ("x ~ U(t, 0); x = [-12, -15]", "mle(t)", -15),
    (f"x ~ Density(exp(-(x - m)/s)/s, m, inf); {DATA}", "mle(s)", MEAN - 0.7),
    (f"x ~ Pareto(a, k); {DATA}", "mle(a)", 5 / np.log(X / 0.7).sum()),
    (f"x ~ Gamma(a, rate=b); {DATA}", "mle(b)", GAMMA_SHAPE / MEAN),
    ("x ~ Laplace(m, b); x = [1, 2, 4, 7]", "mle(b)", 2),
    (
        "x ~ Cauchy(t, 1); x = [-5, 4, 5]",
        "mle(t)",
        root(lambda t: sum((x - t) / (1 + (x - t) ** 2) for x in (-5, 4, 5)), 3, 5),
    ),
    (
        "t = [1, 2, 3, 4]; y ~ Bernoulli(expit(a + b*t)); y = [0, 1, 0, 1]",
        "mle(b)",
        root(lambda b: 6 - sum(t * special.expit(b * (t - 2.5)) for t in (1, 2, 3, 4)), 0, 5),
    ),
    ("x ~ Density((t + 1)*x^t, 0, 1); x = [0.1, 0.2]", "mle(t)", -2 / log(0.02) - 1),
    ("x ~ Density((1 + t*x)/2, -1, 1); x = [0.5, -0.1]", "mle(t)", 1),
    (f"x ~ Density(x*exp(-t*x), 0, inf); {DATA}", "mle(t)", 2 / MEAN),
    ("x ~ Mass(t^x, 0, inf); x = [1, 4, 4]", "mle(t)", 0.75),
    ("x ~ Poisson(l); q = exp(-l); x = [0, 0]", "mle(q)", 1),
    (
        "x ~ Poisson(l, lower=1); x = [1, 2, 3, 2]",
        "mle(l)",
        root(lambda m: m / (1 - exp(-m)) - 2, 0.1, 5),
    ),
    ("x ~ Binomial(n, 0.3); x = 4", "mle(n)", 13),
    ("x ~ Hypergeometric(N, 23, 19); x = 4", "mle(N)", 109),
    ("p in {1/4, 3/4}; x ~ Bernoulli(p); x = [1, 0]", "mle(p*(1 - p))", 3 / 16),
    ("x ~ Multinomial(10, [t^2, 2t(1 - t), (1 - t)^2]); x = [2, 5, 3]", "mle(t)", 0.45),
    (
        "x ~ Exponential(mean=t); x = [2, 5, 3]; y ~ Exponential(mean=t); y > 10",
        "mle(t)",
        20 / 3,
    ),
    ("x ~ U(0, t); x = [2, 3]; y ~ U(0, t); y > 4", "mle(t)", 6),
    ("x ~ N(mu, var=v); x = Summary(n=9, mean=4.6, sd=0.6)", "mle(v)", 0.32),
    ("x ~ N(a + b, 1); x = [2, 3]", "mle(a + b)", 2.5),
    ("x ~ U(-t, t); x = [-3, 1, 2.5]", "mom(t)", sqrt(16.25)),
    (f"x ~ Gamma(a, rate=b); {DATA}", "mom(a)", MEAN**2 / VAR),
    (f"x ~ LogNormal(mu, var=v); {DATA}", "mom(v)", log(1 + VAR / MEAN**2)),
    (f"x ~ Mixture(w: N(0, 1), 1 - w: N(3, 1)); {DATA}", "mom(w)", 1 - MEAN / 3),
    ("x ~ Binomial(n, 0.3); x = 4", "mom(n)", 40 / 3),
    ("x[1..7] ~ Density(exp(-abs(x - t))/2, -inf, inf)", "crlb(t)", 1 / 7),
    ("x[1..4] ~ Gamma(a, rate=b)", "information(a | a = 2)", 4 * (pi**2 / 6 - 1)),
    ("x[1..4] ~ Gamma(a, rate=b)", "crlb(a/b | a = 2 and b = 3)", 1 / 18),
    ("x[1..10] ~ N(0, sigma^2)", "information(sigma^2 | sigma^2 = 4)", 10 / 32),
    ("x ~ N(t, 1, lower=0)", "information(t | t = 1)", stats.truncnorm(-1, np.inf).var()),
    ("x ~ Bernoulli(p)", "information(p | p = 0.9999)", 1 / (0.9999 * 0.0001)),
    ("t = [1, 2, 4]; y ~ Poisson(t*b); y = [3, 5, 9]", "information(b | b = 2)", 3.5),
    (
        "x ~ Mixture(w: Poisson(1), 1 - w: Poisson(3))",
        "information(w | w = 0.5)",
        sum(2 * (a - b) ** 2 / (a + b) for a, b in stats.poisson.pmf(np.c_[:40], [1, 3])),
    ),
]


@pytest.mark.parametrize(("model", "query", "expected"), NUMBERS)
def test_a_number_is_right_and_has_working(model, query, expected):
    solution = solve(model, [query])
    (found,) = solution.results
    assert found.value.value == pytest.approx(expected, rel=1e-8)
    assert found.value.check.is_verified
    assert solution_sections(solution, False)[-1].title == query


@pytest.mark.parametrize(
    ("model", "query", "formula", "conditions"),
    [
        ("x ~ Binomial(n, t); x = k", "mle(t)", "k/n", {"k", "-k + n"}),
        ("t >= 2; x ~ N(t, 1); x = Summary(n=n, mean=m)", "mle(t)", "m", {"m - 2"}),
        ("x[1..n] ~ Poisson(t)", "mle(exp(-t))", "exp(-xbar)", set()),
        ("x[1..n] ~ U(0, t)", "mom(t)", "2*xbar", set()),
        ("x[1..n] ~ N(mu, sigma^2)", "crlb(sigma^2)", "2*sigma**4/n", set()),
        ("x[1..n] ~ Cauchy(m, b)", "information(m)", "n/(2*b**2)", set()),
        ("x[1..n] ~ Logistic(m, b)", "information(m)", "n/(3*b**2)", set()),
        ("x[1..n] ~ Density(x*exp(-x/t), 0, inf)", "information(t)", "2*n/t**2", set()),
    ],
)
def test_a_formula_is_right_and_states_its_conditions(model, query, formula, conditions):
    found = result(model, query).value
    assert sympy.sstr(found.exact) == formula
    assert set(map(str, found.conditions)) == conditions


@pytest.mark.parametrize(
    ("model", "query", "reason"),
    [
        ("x ~ U(t, t + 1); x = [3.2, 3.9]", "mle(t)", "not unique: every t from 2.9 to 3.2"),
        ("x ~ Laplace(t, 1); x = [1, 2, 4, 7]", "mle(t)", "not unique: every t from 2 to 4"),
        ("x ~ Binomial(n, 0.5); x = 4", "mle(n)", "each of n = 7, n = 8"),
        ("x ~ Cauchy(t, 1); x = [0, 6]", "mle(t)", "not unique"),
        ("l > 0; x ~ Poisson(l); x = [0, 0]", "mle(l)", "rising as l approaches 0"),
        ("x ~ Hypergeometric(N, 20, 10); x = 0", "mle(N)", "N increases without limit"),
        (f"x ~ 0.5*N(0, 1) + 0.5*N(t, s^2); {DATA}", "mle(t)", "does not exist"),
        ("x ~ U(t, t + 1); x = [3.2, 4.9]", "mle(t)", "data are impossible"),
        ("x ~ Exponential(rate=t); x = [-1.5, 2]", "mom(t)", "data are impossible"),
        ("x ~ Bernoulli(p); x = [1, 1]", "mle(p/(1 - p))", "no finite value"),
        ("x ~ Binomial(n, p); x = [1, 9]", "mle(n)", "n increases without limit"),
        ("x ~ N(t, 1); x = 1; z ~ N(t, 1)", "information(t)", "which is the sample"),
        ("x[1..n] ~ U(0, t)", "mle(t)", "needs the data"),
        ("t ~ Beta(1, 1); x ~ Bernoulli(t); x = 1", "mle(t)", "t has a distribution"),
        ("x ~ Cauchy(t, 1); x = [1, 2]", "mom(t)", "not finite"),
        ("x ~ N(t^2, 1); x = [3, 5]", "mom(t)", "not unique"),
        ("t >= 2; x ~ N(t, 1); x = [0, 1]", "mom(t)", "does not exist"),
        ("x[1..5] ~ U(0, t)", "crlb(t)", "support of x depends on t"),
        ("x ~ Binomial(n, 0.3)", "information(n)", "not regular"),
    ],
)
def test_a_refusal_gives_the_reason(model, query, reason):
    found = result(model, query)
    assert isinstance(found, Refusal)
    assert reason in found.reason


@pytest.mark.parametrize(
    ("model", "query", "phrases"),
    [
        ("x ~ Poisson(t); x = [1, 3]", "mle(exp(-t))", [r"4 \ln", "to zero gives", "invariance"]),
        ("x ~ U(t, 2*t); x = [3, 5]", "mle(t)", [r"\frac{5}{2} \le t \le 3", "at that end"]),
        ("x ~ N(0, var=t); x = [1, 3]", "mom(t)", ["pass over it", "$t = 5$"]),
        ("x[1..n] ~ N(mu, var=v)", "crlb(v)", [r"$\mu$ as known", "adds up", "Cramér-Rao"]),
    ],
)
def test_the_working_gives_each_step(model, query, phrases):
    text = result(model, query).steps()
    assert [x for x in phrases if x not in text] == []


@pytest.mark.parametrize(
    ("model", "query", "fault"),
    [
        (
            f"x ~ Gamma(a, rate=b); {DATA}",
            "mle(a)",
            (
                "symbolic.scores:_logs",
                "exponent * sympy.log(base)",
                "exponent * sympy.log(base) * 1.000001",
            ),
        ),
        (
            "x ~ Cauchy(t, 1); x = [-5, 4, 5]",
            "mle(t)",
            (
                "symbolic.maxima:Climb._in_cell",
                '"root", log) for x in roots]\n        ends',
                '"root", log) for x in roots[:1]]\n        ends',
            ),
        ),
        (
            "x ~ U(t, 2*t); x = [3, 4, 5]",
            "mle(t)",
            ("symbolic.maxima:Climb._in_cell", '(low, 1, "low"), ', ""),
        ),
        (
            "x ~ Exponential(rate=t); x = [1, 3]",
            "mom(t)",
            ("symbolic.moments:raw_moment", "x**order", "x ** (order + 1)"),
        ),
        (
            "x ~ N(0, var=t); x = [1, 3]",
            "mom(t)",
            ("estimation.moments:_sample_moment", "/ len(values)", "/ (len(values) - 1)"),
        ),
        (
            "x[1..n] ~ Poisson(t)",
            "information(t)",
            ("symbolic.fisher:information", "theta), other)", "theta), other) * 1.000001"),
        ),
        (
            "x[1..n] ~ Poisson(t)",
            "crlb(t^2)",
            ("estimation.bounds:_combined", "gradient[0] ** 2", "gradient[0]"),
        ),
        (
            "x[1..4] ~ Gamma(a, rate=b)",
            "crlb(a/b | a = 2 and b = 3)",
            ("estimation.bounds:_combined", "- 2 * b", "+ 2 * b"),
        ),
        (
            "x ~ Density(x*exp(-t*x), 0, inf); x = [1, 3]",
            "mle(t)",
            ("symbolic.averages:mean_of", "total.replace(LazyGamma, gamma)", "total**2"),
        ),
    ],
)
def test_the_check_catches_a_planted_fault(plant, model, query, fault):
    assert not isinstance(result(model, query), Refusal)
    plant(*fault)
    with pytest.raises(DisagreementError):
        solve(model, [query])
