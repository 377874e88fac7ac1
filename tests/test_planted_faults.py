"""A wrong formula on either route must stop the run."""

from pathlib import Path

import pytest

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
            ("symbolic.fisher:information", "diff(theta, 2))", "diff(theta, 2) * theta)"),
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
    ],
)
def test_a_planted_fault_stops_solve(plant, model, query, fault):
    solve(model, [query])
    plant(*fault)
    with pytest.raises(DisagreementError):
        solve(model, [query])
