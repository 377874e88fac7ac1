"""Parts of the second route, against closed forms and scipy.stats."""

import math

import numpy as np
import pytest
from scipy import special, stats

from bayesdrill.notation.parser import parse_expression
from bayesdrill.solver import Model
from bayesdrill.solver.numeric.factors import roots_of
from bayesdrill.solver.numeric.inner_integrals import integrate_rows
from bayesdrill.solver.numeric.search import root


def over_the_line(integrand, count):
    with np.errstate(all="ignore"):
        return integrate_rows(integrand, np.full(count, -np.inf), np.full(count, np.inf))


def test_a_normal_peak_is_found_in_a_few_steps_at_any_distance():
    y, calls = np.outer([1, -1], np.geomspace(1, 1e24, 200)).ravel(), []

    def joint(rows, x, _):
        calls.append(x.shape)
        return np.ones(()), stats.norm.logpdf(x, 50, 4) + stats.norm.logpdf(y[rows, None], x, 3)

    assert over_the_line(joint, len(y))[1] == pytest.approx(stats.norm.logpdf(y, 50, 5), rel=1e-9)
    assert len(calls) <= 6


@pytest.mark.parametrize("family", [stats.t(3), stats.logistic(), stats.gumbel_r()])
def test_a_peak_of_another_shape_is_not_taken_as_normal(family):
    centres = np.linspace(-300, 300, 41)

    def density(rows, x, _):
        return np.ones(()), family.logpdf(x - centres[rows, None])

    assert over_the_line(density, len(centres))[1] == pytest.approx(0 * centres, abs=1e-8)


def test_a_weight_that_changes_sign_keeps_its_precision():
    means = np.array([-2, -0.001, 0.3, 5])

    def cube(rows, x, weighted):
        logs = stats.norm.logpdf(x, means[rows, None])
        return (np.sign(x), logs + 3 * np.log(np.abs(x))) if weighted else (np.ones(()), logs)

    signs, logs = over_the_line(cube, len(means))
    assert signs * np.exp(logs) == pytest.approx(means**3 + 3 * means, rel=1e-9)


def test_a_density_that_is_lost_in_rounding_is_still_finite():
    low = np.geomspace(1, 1e24, 100)
    with np.errstate(all="ignore"):
        _, logs = integrate_rows(lambda rows, x, _: (np.ones(()), -x), low, low + np.inf)
    assert logs == pytest.approx(-low, rel=1e-9)


@pytest.mark.parametrize(
    ("text", "roots"),
    [
        ("x - 3/5", [0.6]),
        ("13 - 5*x", [2.6]),
        ("2*x", [0]),
        ("x/10^20 - 1", [1e20]),
        ("x - x + 1", []),
        ("expit(x) - 1/4", [special.logit(0.25)]),
    ],
)
def test_the_roots_of_an_expression(text, roots):
    assert roots_of(parse_expression(text), "x") == pytest.approx(roots, rel=1e-13)


@pytest.mark.parametrize(
    ("prior", "curve"),
    [
        ("Beta(3, 9)", stats.beta(3, 9)),
        ("Gamma(6, rate=2)", stats.gamma(6, scale=0.5)),
        ("Normal(1000, sd=0.01)", stats.norm(1000, 0.01)),
        ("Mixture(0.999: Discrete(0: 1), 0.001: Normal(0, sd=2))", stats.norm(0, 2)),
    ],
)
def test_a_figure_covers_nearly_all_of_its_curve(prior, curve, monkeypatch):
    monkeypatch.delattr("scipy.optimize.brentq")
    points = Model(f"theta ~ {prior}").posterior().curves(2000)
    low, high = curve.ppf([0.0005, 0.9995])
    assert [points[0][0], points[-1][0]] == pytest.approx([low, high], abs=0.01 * (high - low))


def test_a_figure_is_drawn_under_a_vague_prior():
    model = Model("theta ~ Gamma(0.001, rate=0.001); x ~ Poisson(theta); x = [3, 4]")
    x, _, heights = np.transpose(model.posterior().curves(160))
    assert heights == pytest.approx(stats.gamma.pdf(x, 7.001, scale=1 / 2.001))
    assert np.trapezoid(heights, x) > 0.995


@pytest.mark.parametrize(
    ("function", "low", "high", "expected"),
    [
        (lambda x: x * x - 2, 0, 2, math.sqrt(2)),
        (math.cos, 1, 3, math.pi / 2),
        (lambda x: (x - 0.3) ** 9, 0, 1, 0.3),
        (lambda x: math.exp(-x) - 1e-200, 0, 1000, 200 * math.log(10)),
        (lambda x: math.log(x / 3e-80), 1e-80, 4e-80, 3e-80),
        (lambda x: -1e300 if x < 0.7 else 1e300, 0, 1, 0.7),
        (lambda x: -math.inf if x < 0.1 else x - 0.2, 0, 1, 0.2),
        (lambda x: x - 1e9 - 0.5, 1e9, 1e9 + 1, 1e9 + 0.5),
        (lambda x: x - 1, 1, 5, 1),
    ],
)
def test_a_root_is_found_to_nearly_full_precision(function, low, high, expected):
    assert root(function, low, high) == pytest.approx(expected, rel=1e-13, abs=0)


@pytest.mark.parametrize("function", [math.exp, lambda x: x - 0.3 if x in (0, 1) else math.nan])
def test_no_root_is_invented(function):
    with pytest.raises(ValueError, match="No root"):
        root(function, 0, 1)
