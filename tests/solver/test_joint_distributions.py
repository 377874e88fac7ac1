"""Joint distributions, functions of one or two variables, and conditions on such functions."""

from math import asin, e, exp, log, pi, sqrt

import pytest
import sympy
from scipy import stats

from bayesdrill.errors import BayesdrillError
from bayesdrill.notation import joints
from bayesdrill.render.solution import solution_record
from bayesdrill.solver.solution import Refusal, solve
from bayesdrill.solver.symbolic import inequalities
from bayesdrill.solver.verified import DisagreementError

TRIANGLE = "(X, Y) ~ Density(X*Y, 0 < X < Y < 1)"
NORMAL = "(X, Y) ~ BivariateNormal(mean=[1, 2], sd=[2, 3], rho=0.5)"
TABLE = "(X, Y) ~ Mass(X + Y, 1 <= X <= 3, 1 <= Y <= 2)"
UNIFORMS = "X ~ Uniform(0, 1); Y ~ Uniform(0, 1)"
EXPONENTIALS = "X ~ Exp(1); Y ~ Exp(1)"
NORMALS = "X ~ N(0, 1); Y ~ N(0, 1)"


def answer(model, query):
    (result,) = solve(model, [query]).results
    assert not isinstance(result, Refusal), result.reason
    return result.value


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (TRIANGLE, {"P(X + Y < 1)": 1 / 6, "cov(X, Y)": 4 / 225, "var(X | Y = 0.5)": 1 / 72}),
        (f"{TRIANGLE}; Y = 0.5", {"evidence": 0.5}),
        ("(X, Y) ~ Density(1, X^2 < Y < X)", {"E(Y)": 0.4, "E(X | Y = 0.25)": 0.375}),
        ("(X, Y) ~ Density(1, abs(Y) < X < 1)", {"E(X*Y)": 0, "E(X | Y = -0.5)": 0.75}),
        ("(X, Y) ~ Density(1, X^2 + Y^2 < 1)", {"E(Y^2 | X = 0.6)": 0.64 / 3}),
        ("(X, Y) ~ Density((1 + X*Y)/4, abs(X) < 1, abs(Y) < 1)", {"P(X*Y > 0)": 0.625}),
        ("(X, Y) ~ Density(exp(-Y), 0 < X < Y < inf)", {"corr(X, Y)": sqrt(0.5)}),
        ("(X, Y) ~ Density(exp(-(X^2 - X*Y + Y^2)))", {"var(X)": 2 / 3}),
        ("(X, Y) ~ Density((1 + X^2 + Y^2)^(-3/2))", {"P(X < 1)": 0.75}),
        ("(X, Y) ~ Density(exp(-(X^2 + Y^2)/2), X*Y > 0)", {"P(X < 1)": stats.norm.cdf(1)}),
        (TABLE, {"E(X)": 46 / 21, "P(X = 2 | Y = 1)": 1 / 3, "mode(X + Y)": 4}),
        ("(X, Y) ~ Mass(1/(X!*(Y - X)!), 0 <= X <= Y)", {"cov(X, Y)": 1, "E(X | Y = 4)": 2}),
        (
            "(X, Y) ~ Discrete((0, 0): 0.1, (0, 1): 0.2, (1, 0): 0.3, (1, 1): 0.4)",
            {"cov(X, Y)": -0.02, "E(X | Y = 1)": 2 / 3},
        ),
        (
            NORMAL,
            {
                "var(X | Y = 0)": 3,
                "P(X > 1 and Y > 2)": 0.25 + asin(0.5) / (2 * pi),
                "E(X | X + Y = 5)": 1 + 14 / 19,
            },
        ),
        (
            UNIFORMS,
            {
                "density(X*Y = 0.5)": log(2),
                "density(X + Y = 0.9999)": 0.9999,
                "density(X + Y = 2)": 0,
                "mode(X + Y)": 1,
            },
        ),
        (
            EXPONENTIALS,
            {
                "var(X | X + Y = 2)": 1 / 3,
                "P(X > 1 | max(X, Y) = 2)": 0.5 + 0.5 * (1 / e - exp(-2)) / (1 - exp(-2)),
                # The two conditions hold on the same line, but they are different variables.
                "E(X | X - Y = 0)": 0.5,
                "E(X | X/Y = 1)": 1,
            },
        ),
        ("X ~ Mixture(0.5: Uniform(0, 1), 0.5: Uniform(1, 2))", {"density(X = 1)": 0.5}),
        (NORMALS, {"E(X*Y)": 0, "density(X^2 = 1)": stats.chi2.pdf(1, 1)}),
        ("X ~ Density((X + 1)^2, -1, 1)", {"P(X > 0 | X^2 = 0.25)": 0.9}),
    ],
)
def test_answers_match_those_worked_by_hand(model, expected):
    results = solution_record(solve(model, list(expected)))["results"]
    assert {x["query"]: x.get("value") for x in results} == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(
    ("model", "query", "at", "expected"),
    [
        ("(X, Y) ~ Density(1, 0 < X < Y < theta)", "E(X*Y)", {"theta": 3}, 9 / 4),
        (TRIANGLE, "E(X | Y)", {"Y": 0.6}, 0.4),
        (TABLE, "E(X | Y)", {"Y": 2}, 26 / 12),
        (UNIFORMS, "density(X + Y)", {"u": 1.7}, 0.3),
        ("X ~ Uniform(-1, 2)", "density(X^3)", {"u": -0.125}, 4 / 9),
        ("X ~ Uniform(-theta, theta)", "density(X^2)", {"u": 4, "theta": 3}, 1 / 12),
        ("X ~ Density((1 - exp(-X/s))^2*exp(-X/s), 0, inf)", "E(X)", {"s": 6}, 11),
    ],
)
def test_a_formula_has_the_right_value(model, query, at, expected):
    formula = answer(model, query).exact
    values = {x: sympy.Rational(str(at[x.name])) for x in formula.free_symbols}
    assert float(formula.xreplace(values)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("model", "function", "name"),
    [
        (EXPONENTIALS, "X - Y", "Laplace(0, 1)"),
        (NORMALS, "X^2 + Y^2", "Gamma(1, rate=0.5)"),
        (NORMALS, "X/Y", "StudentT(1, 0, 1)"),
        (NORMAL, "2*X - Y", "Normal(0, var=13)"),
        ("X ~ Gamma(a, 1); Y ~ Gamma(b, 1)", "X/(X + Y)", "Beta(a, b)"),
    ],
)
def test_a_function_has_its_textbook_distribution(model, function, name):
    assert answer(model, f"posterior({function})").text == name


@pytest.mark.parametrize(
    ("model", "query", "reason"),
    [
        ("(X, Y) ~ Density(4/(X + Y)^3, X > 1 and Y > 1)", "E(X + Y)", "infinite"),
        (TRIANGLE, "E(X | Y = 2)", "Nowhere in its region"),
        (UNIFORMS, "E(X | X + Y = 3)", "impossible"),
        (UNIFORMS, "E(X | X = Y)", "probability zero"),
        ("X ~ Uniform(-1, 2)", "density(max(X, 0) = 1)", "probability of its own"),
        ("X ~ Uniform(-1, 2)", "mode(abs(X))", "no single mode"),
        ("X ~ N(0, 1)", "density(X^j)", "X^j has no real value where X is negative"),
        ("X ~ N(0, 1)", "density(sqrt(X) = 1)", "sqrt(X) has no real value"),
        ("X ~ N(0, 1)", "P(X^j < 1)", "Give the power as a whole number"),
        ("X ~ Uniform(-2, -1)", "mode(X^0.5)", "no real value"),
        ("X ~ Uniform(0, 2)", "density(logit(X) = 0)", "1 - X is negative"),
        (UNIFORMS, "density(log(X - Y))", "X - Y is negative"),
    ],
)
def test_a_query_with_no_answer_is_refused(model, query, reason):
    (result,) = solve(model, [query]).results
    assert reason in result.reason


def test_a_power_or_root_has_a_density_if_its_base_is_never_negative():
    form = answer("X ~ N(0, 1)", "density(abs(X)^j)").form
    at = form.subs({x: {"j": 3, "u": 8}[x.name] for x in form.free_symbols})
    assert float(at) == pytest.approx(2 * stats.norm.pdf(2) / 12)
    assert answer("X ~ N(0, 1)", "density(X^3 = -8)").value == pytest.approx(stats.norm.pdf(2) / 12)
    gap = answer("(X, Y) ~ Density(2, 0 < X < Y < 1)", "density(sqrt(Y - X) = 0.5)")
    assert gap.value == pytest.approx(1.5)


@pytest.mark.parametrize(
    ("law", "reason"),
    [
        ("Density(X - Y, 0 < X < 1, 0 < Y < 1)", "negative"),
        ("Density(1, X > 0, Y > 0)", "infinite total"),
        ("Density(1, X > 1, X < 0, 0 < Y < 1)", "no probability"),
        ("Density(X, 0 < X < 1)", "holds Y"),
        ("Density(1, 0 < X < Y < t); t ~ Exp(1)", "which has a distribution"),
        ("Mass(2^(X - Y), X < 0, Y > 0)", "lowest value"),
        ("Discrete((0, 0): 0.5, (1, 1): 0.4)", "sum to 0.9"),
        ("BivariateNormal(0, 0, 1, 1, 0.5)", "Write BivariateNormal"),
        ("BivariateNormal(mean=[0, 0], var=[1, 1], cov=1)", "between -1 and 1"),
    ],
)
def test_a_joint_distribution_that_makes_no_sense_is_refused(law, reason):
    with pytest.raises(BayesdrillError, match=reason):
        solve(f"(X, Y) ~ {law}", ["E(X)"])


JACOBIAN = "symbolic.substitution:Substitution._branches", "[(jacobian, 1)]", "[(jacobian, 2)]"


@pytest.mark.parametrize(
    ("fault", "model", "query"),
    [
        (JACOBIAN, UNIFORMS, "density(X*Y = 0.5)"),
        (JACOBIAN, EXPONENTIALS, "posterior(X/Y)"),
        (JACOBIAN, EXPONENTIALS, "E(X | X/Y = 1)"),
        (
            ("symbolic.substitution:_undone", "and not inner.is_nonnegative", "and False"),
            "X ~ N(1, 1)",
            "density(X^2 = 1)",
        ),
        (
            (
                "symbolic.inequalities:_by_degree",
                "centre**2 - sizes[2]",
                "centre**2 - 2 * sizes[2]",
            ),
            "(X, Y) ~ Density(1, X^2 < Y < 1)",
            "density(Y = 0.3)",
        ),
        (
            ("joint_laws:_widest", "else sympy.Min)(*ends)", "else sympy.Min)(*ends) / 2"),
            TRIANGLE,
            "E(X)",
        ),
        (
            ("symbolic.elimination:_multiplied_out", "(count, 1)", "(1, 1)"),
            "X ~ Density((1 - exp(-X/s))^2*exp(-X/s), 0, inf)",
            "E(X)",
        ),
    ],
)
def test_a_planted_fault_is_caught(plant, monkeypatch, fault, model, query):
    # Without its cache, which would hide the fault or keep it for other tests.
    monkeypatch.setattr(inequalities, "_cases", inequalities._cases.__wrapped__)
    plant(*fault)
    with pytest.raises(DisagreementError):
        solve(model, [query])


def test_a_wrong_conditional_variance_of_a_bivariate_normal_is_caught(monkeypatch):
    parse = joints.parse_expression
    monkeypatch.setattr(joints, "parse_expression", lambda x: parse(x.replace("^2/v1", "^2/v2")))
    with pytest.raises(DisagreementError):
        solve(NORMAL, ["var(Y | X = 1)"])


def test_the_working_gives_the_constant_the_limits_and_the_jacobian(cli):
    queries = ["P(X + Y < 1)", "E(X | Y = 0.5)", "density(X/Y)"]
    output = cli("solve", TRIANGLE, *(x for query in queries for x in ("--find", query))).output
    text = " ".join(output.split())
    for step in ("f(X, Y) = 8XY", "f(Y) = 4Y³", "X < Y < 1 − X", "= 8X, 0 < X < 1/2", "X = Yu"):
        assert step in text
    assert "prior" not in text.lower()
    assert "posterior" not in text.lower()


def test_the_working_uses_the_formulas_of_the_bivariate_normal(cli):
    output = cli("solve", NORMAL, "--find", "E(X | Y = 3)", "--find", "P(X - 2*Y > 1)").output
    assert "1 + 3/9 × (3 − 2) = 4/3" in output
    assert "2 × 1 × (−2) × 3 = 28" in output


def test_the_samplers_refuse_a_joint_distribution(cli):
    assert "no joint distribution" in cli("sample", TRIANGLE, ok=False).output
