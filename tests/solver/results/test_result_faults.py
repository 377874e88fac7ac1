"""A named result is called verified only if a fault in its derivation stops it."""

import ast
import traceback
from pathlib import Path

import pytest
from result_samples import CALLS, WORKED, answers_in

from bayesdrill.solver import DisagreementError, results

# For each result: the function that is edited, its sound text, and the faulty text.
FAULTS = {
    "ResponseCurve": [
        ("ResponseCurve.optimum", "self._slope - ratio", "self._slope + ratio"),
        ("ResponseCurve.top", "(4 * self._curvature)", "(2 * self._curvature)"),
        ("ResponseCurve.gain", "[start, end]", "[end, start]"),
        ("ResponseCurve.gain", "if self._plateau:", "if False:"),
    ],
    "acceptance_probability": [
        ("_accepted", "moves[j][i] / moves[i][j]", "moves[i][j] / moves[j][i]"),
    ],
    "bayes_risk": [("_risks", "[row[a] for a in rule]", "[row[rule[0]] for a in rule]")],
    "bayes_risk_of": [("symbolic.densities:_precision", '["sd"] ** 2', '["sd"]')],
    "beta_from_moments": [
        ("beta_from_moments", "variance - 1", "variance"),
        ("beta_from_moments", 'as_fraction(mean), inputs.positive("sd", sd) ** 2', "mean, sd"),
    ],
    "beta_from_quantiles": [("beta_from_quantiles", "b, x)) - p", "b, x)) - (1 - p)")],
    "beta_prior_by_likelihood": [
        ("beta_prior_by_likelihood", "gains(size, n)", "gains(size, y + 8)")
    ],
    "beta_prior_by_moments": [("beta_prior_by_moments", "/ (trials - 1)", "/ trials")],
    "blup": [
        ("blup", "1 / (v + between)", "1 / v"),
        ("blup", "b * middle + (1 - b) * x", "b * x + (1 - b) * middle"),
    ],
    "break_even_bayes_factor": [("break_even_bayes_factor", "null, other = (", "other, null = (")],
    "break_even_probability": [("_error_costs", "rows[0][1] - rows[0][0],", "rows[0][1],")],
    "conjugate_regression": [
        ("conjugate_regression", "len(ys) - size + p.rank()", "len(ys) - 1 + p.rank()"),
        ("_noise", "df + 2 * shape", "df + shape"),
        ("_noise", "squares + 2 * scale", "squares + scale"),
        ("conjugate_regression", "at(row, 1,", "at(row, 0,"),
        ("conjugate_regression", "_dot(z, beta)", "_dot(z, pull)"),
    ],
    "constant_risk_shape": [("constant_risk_shape", "int(trials), 4", "int(trials), 2")],
    "draws_kept": [("draws_kept", "(iterations - warmup) // thin", "iterations // thin")],
    "false_discovery_rate": [
        ("false_discovery_rate", "(as_fraction(up_to) - as_fraction(over))", "as_fraction(up_to)"),
        ("_share", "part / whole", "part / (whole - part)"),
    ],
    "fay_herriot": [
        ("_fitted_variance", 'residual if fit == "reml" else weights', "weights"),
        ("fay_herriot", "@ (y / total)", "@ (y / noise)"),
        ("fay_herriot", "(1 - weights) * y", "weights * y"),
    ],
    "full_bayes_parameters": [("full_bayes_parameters", "prod(levels) - 1", "prod(levels)")],
    "gamma_from_moments": [("gamma_from_moments", ", centre / variance", ", variance / centre")],
    "gamma_from_quantiles": [("gamma_from_quantiles", "(shape, rate_for", "(shape, 1 / rate_for")],
    "gamma_prior_by_likelihood": [
        ("gamma_prior_by_likelihood", "/ (b + time)", "/ (b + time.mean())"),
    ],
    "gamma_prior_by_moments": [("gamma_prior_by_moments", "time * mean(ys)", "mean(ys)")],
    "iterations_needed": [("iterations_needed", "math.ceil", "math.floor")],
    "james_stein": [
        ("james_stein", "3 if centre is None else 2", "2"),
        ("james_stein", "x - weight * (x - middle)", "middle + weight * (x - middle)"),
    ],
    "long_run_shares": [("long_run_shares", "zip(members, law,", "zip(members, law[::-1],")],
    "metropolis_matrix": [("_accepted", "weights[j] / weights[i]", "weights[i] / weights[j]")],
    "metropolis_walk": [
        ("metropolis_walk", "here += jump", "here -= jump"),
        ("metropolis_walk", "density(here + jump)", "density(here - jump)"),
        ("metropolis_walk", "mean(states)", "mean(set(states))"),
    ],
    "minimax_risk": [("_risks", "[row[a] for a in rule]", "[row[rule[0]] for a in rule]")],
    "move_acceptance": [("move_acceptance", "reverse / forward)", "forward / reverse)")],
    "naive_bayes_formula": [("_naive_count", "values - features", "values")],
    "naive_bayes_parameters": [("_naive_count", "classes - 1 +", "classes +")],
    "nested_effects": [("nested_effects", "Fraction(math.prod(sizes))", "Fraction(sum(sizes))")],
    "normal_for_beta": [("normal_for_beta", "(a - 1) / (a + b - 2)", "a / (a + b)")],
    "normal_for_gamma": [("normal_for_gamma", "mode / rate", "shape / rate**2")],
    "normal_from_quantiles": [("normal_from_quantiles", "x - sd *", "x + sd *")],
    "normal_prior_by_likelihood": [
        ("normal_prior_by_likelihood", 'between_var="ml"', 'between_var="reml"'),
        ("normal_prior_by_likelihood", "fit.between_var.value", "fit.between_var.value ** 0.5"),
    ],
    "normal_prior_by_moments": [
        ("normal_prior_by_moments", "variance(ys) - mean(variances)", "variance(ys)"),
        ("normal_prior_by_moments", "mean(variances)", "max(variances)"),
    ],
    "null_proportion": [("null_proportion", "1 - as_fraction(cut)", "as_fraction(cut)")],
    "period": [("period", "depth[i] + 1 - depth[j]", "depth[i] - depth[j]")],
    "posterior_probability": [("posterior_probability", "factor * p + 1 - p", "factor * p + 1")],
    "quantile_of_change": [
        ("quantile_of_change", "level if factor > 0 else 1 - level", "level"),
        ("quantile_of_change", "sorted(draws)", "draws"),
    ],
    "sample_size_for_sd": [("sample_size_for_sd", "1 / goal**2 - 1 / before**2", "1 / goal**2")],
    "shortest_width": [("shortest_width", "(values), held)", "(values), held + 1)")],
    "shrinkage_factor": [("shrinkage_factor", "derived = within /", "derived = between /")],
    "stationary_law": [("stationary_law", "Matrix(rows).T", "Matrix(rows)")],
    "value_of_perfect_information": [
        ("value_of_perfect_information", "weight * min(row)", "weight * max(row)"),
    ],
    "value_of_sample_information": [("_bayes_risks", "risk, weights)", "risk, weights[::-1])")],
}
EVERY_FAULT = [(name, *fault) for name, faults in FAULTS.items() for fault in faults]


def frames_at_disagreement(plant, name, place, sound, faulty):
    module = getattr(results, name).__module__.removeprefix("bayesdrill.solver.")
    plant(place if ":" in place else f"{module}:{place}", sound, faulty)
    with pytest.raises(DisagreementError) as caught:
        CALLS[name]()
    return traceback.extract_tb(caught.tb)


@pytest.mark.parametrize("fault", EVERY_FAULT, ids=lambda fault: f"{fault[0]}: {fault[3]}")
def test_a_planted_fault_stops_the_result(plant, fault):
    frames_at_disagreement(plant, *fault)


@pytest.mark.parametrize("name", results.__all__)
def test_a_verified_result_has_a_planted_fault_and_a_formula_has_worked_values(name):
    answers = answers_in(CALLS[name]())
    assert any(x.check.is_verified for x in answers) == bool(FAULTS.get(name))
    formulas = [x for x in answers if not x.check.is_verified]
    assert [x.value for x in formulas] == pytest.approx(WORKED.get(name, []))
    assert all(x.check.method == "formula" for x in formulas)


def test_every_comparison_of_two_routes_stops_some_planted_fault(plant, monkeypatch):
    """So that a new field, method or branch cannot rest on the fault of its neighbour."""
    comparisons = {
        (path.name, node.lineno)
        for path in Path(results.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func) in ("agree", "agree_on_root", "DisagreementError")
    }
    assert comparisons
    for fault in EVERY_FAULT:
        frames = frames_at_disagreement(plant, *fault)
        comparisons -= {(Path(frame.filename).name, frame.lineno) for frame in frames}
        monkeypatch.undo()
    assert comparisons == set()
