"""A wrong formula on either route must stop the run."""

from pathlib import Path

import pytest

from bayesdrill.notation.transforms import Transform
from bayesdrill.notation.tree import number
from bayesdrill.solver import DisagreementError
from bayesdrill.solver.solution import solve

N_FOR_N_MINUS_X = "symbolic.densities:_formula", "(1 - p, n - x)", "(1 - p, n)"
SCALE_FOR_RATE = "symbolic.densities:_rate", 'return given["rate"]', 'return 1 / given["rate"]'


@pytest.mark.parametrize(
    ("question", "fault"),
    [
        ("conjugate/germination", N_FOR_N_MINUS_X),
        ("bayes-rule/seed-lot", N_FOR_N_MINUS_X),
        ("conjugate/pest-counts", SCALE_FOR_RATE),
        ("conjugate/plot-yield", ("symbolic.densities:_precision", '["sd"] ** 2', '["sd"]')),
        (
            "conjugate/germination",
            ("symbolic.continuous_forms:Beta.mode", "self.b - 2)", "self.b - 1)"),
        ),
        ("conjugate/germination", ("numeric.log_densities:_binomial", "(n - x, -p)", "(n, -p)")),
    ],
)
def test_a_planted_fault_stops_a_worksheet(cli, plant, question, fault):
    arguments = ["worksheet", "--question", question, "-n", 1, "--seed", 5, "--format", "html"]
    cli(*arguments, "-o", "sound")
    plant(*fault)
    message = cli(*arguments, "-o", "faulty", ok=False).stderr
    assert f"{question} with seed 5" in message
    assert "disagree" in message
    assert not Path("faulty").exists()


@pytest.mark.parametrize(
    ("model", "query", "fault"),
    [
        ("t ~ Beta(a, b); x ~ Binomial(n, t); x = k", "mean", N_FOR_N_MINUS_X),
        ("b ~ Gamma(1, rate=2); t ~ Gamma(2, rate=b)", "conditional(b)", SCALE_FOR_RATE),
        (
            "t ~ Normal(0, sd=1); x ~ Cauchy(t, 2); x = 3",
            "median",
            ("symbolic.densities:_formula", "(df * scale**2)", "(df * scale)"),
        ),
        (
            "t ~ Jeffreys; x ~ Poisson(t); x = 3",
            "mean",
            ("symbolic.fisher:information", "theta), other)", "theta), other) * theta"),
        ),
        (
            "t ~ Gamma(3, rate=1)",
            "hpd(0.9)",
            ("symbolic.locations:highest_density_set", "if form and form.is_symmetric", "if form"),
        ),
        (
            "t ~ Gamma(3, rate=1)",
            "estimate(max(3*(t - d), d - t))",
            ("symbolic.losses:_critical_fractile", "under / (under", "over / (under"),
        ),
        (
            "t ~ Gamma(3, rate=1); x ~ Poisson(t); x = 2",
            "mean",
            ("symbolic.continuous_forms:Gamma.named", '"rate": self.rate', '"rate": 1 / self.rate'),
        ),
        (
            "t ~ Beta(4, 4); y ~ Binomial(10, t); y < 3",
            "mean",
            ("symbolic.terms:_sides", "strict = 0 not in corner.signs", "strict = False"),
        ),
        (
            "X ~ Exponential(rate=1); Y ~ Exponential(rate=2)",
            "E(X | X < Y)",
            ("symbolic.terms:_sides", "[Limit(margin, strict)])", "[Limit(-margin, strict)])"),
        ),
        (
            "k ~ DiscreteUniform(1, 3); t = [1, 2, 3]; y ~ Poisson(1 + (t <= k)); y = [4, 3, 0]",
            "mean",
            (
                "symbolic.ranges:between_jumps",
                "{t: inner_point(low, high)}",
                "{t: inner_point(low, high) - 1}",
            ),
        ),
        (
            "P(D) = 0.1; P(T | D) = 0.9; P(T | not D) = 0.2",
            "P(D | T)",
            ("symbolic.event_algebra:EventAlgebra.__init__", "case)) - value", "case)) - value**2"),
        ),
        (
            "X ~ Uniform(0, 1); Y ~ Uniform(0, X)",
            "cov(X, Y)",
            ("symbolic.derivation:Derivation.covariance", "other) - means", "other) + means"),
        ),
        (
            "t ~ Gamma(3, rate=2)",
            "density(t)",
            ("marginal_density:_formula", "return formula, ", "return formula * t, "),
        ),
        (
            "t ~ Gamma(3, rate=2)",
            "density(t = 1)",
            ("marginal_density:density_at", "context.read(value)}", "context.read(value) + 1}"),
        ),
        (
            "t ~ Discrete(1: 0.3, 2: 0.25, 5: 0.45)",
            "estimate(d != t)",
            ("symbolic.losses:_best_value", "x: p * (at", "x: (1 - p) * (at"),
        ),
        (
            "t ~ Gamma(3, rate=1)",
            "estimate((t - d)^2 + (d < t))",
            ("symbolic.losses:_by_search", "    if is_broken:\n", "    if is_broken := False:\n"),
        ),
    ],
)
def test_a_planted_fault_stops_solve(plant, model, query, fault):
    solve(model, [query])
    plant(*fault)
    with pytest.raises(DisagreementError):
        solve(model, [query])


@pytest.mark.parametrize(
    ("name", "fault"),
    [("slope", property(lambda _: number(1))), ("_preimage", lambda *_, **__: (number(1), None))],
)
def test_a_wrong_jacobian_or_range_stops_solve(monkeypatch, name, fault):
    model = "1/sigma^2 ~ Gamma(2, rate=3); y ~ N(0, sigma^2); y = 1"
    solve(model, ["mean(sigma)"])
    monkeypatch.setattr(Transform, name, fault)
    with pytest.raises(DisagreementError):
        solve(model, ["mean(sigma)"])
