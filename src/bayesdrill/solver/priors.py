"""Flat and Jeffreys priors, written out as densities before either route sees them."""

from fractions import Fraction

import numpy as np
import sympy

from bayesdrill.notation.decimals import brief
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.tree import Name, Node, number, substitute
from bayesdrill.solver.information import IndependentSample, irregularity, numeric_information
from bayesdrill.solver.numeric.factors import log_mass
from bayesdrill.solver.problem import InfiniteError, ModelError, Problem
from bayesdrill.solver.supports import ordinary_point, trial_points
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import NoClosedFormError
from bayesdrill.solver.symbolic.fisher import information
from bayesdrill.solver.symbolic.writing import to_node
from bayesdrill.solver.validation import with_natural_bounds
from bayesdrill.solver.verified import agree
from bayesdrill.solver.verifier import CheckPoint, Verifier


def with_explicit_priors(problem: Problem, verifier: Verifier) -> dict[str, DistributionSpec]:
    """Each flat or Jeffreys prior of the problem, written as a density."""
    problem = with_natural_bounds(problem, verifier.reference_point)
    return {
        name: _density(
            _jeffreys(problem, name, verifier) if law.family == "Jeffreys" else number(1), law
        )
        for name, law in problem.unknowns.items()
        if law.family in ("Flat", "Jeffreys")
    }


def check_densities(problem: Problem, verifier: Verifier) -> None:
    """Checks that each Density that holds an unknown integrates to 1, as it is never rescaled."""
    for name, whole in problem.laws:
        for law in whole.leaves():
            if not law.has_formula or law.names.isdisjoint(problem.unknowns):
                continue
            for other in sorted(law.names & problem.unknowns.keys()):
                for point in _points_along(problem, other, verifier):
                    _check_mass(
                        name,
                        law.untruncated.map(CheckPoint(point)),
                        f"{other} = {brief(point[other])}",
                    )


def total_mass(law: DistributionSpec) -> float:
    """The sum or integral of a Density or Mass as it is written. It may be infinite."""
    try:
        with np.errstate(all="ignore"):
            return float(np.exp(log_mass(law)))
    except InfiniteError:
        return np.inf


def _check_mass(name: str, law: DistributionSpec, where: str) -> None:
    ends = [evaluate(node) for _, node in law.arguments[1:]]
    if len(ends) == 2 and ends[0] >= ends[1]:
        return
    mass = total_mass(law)
    if abs(mass - 1) > 1e-7:
        verb, hint = ("sum", "") if law.counts else ("integrate", " For counts, use Mass.")
        raise ModelError(
            f"The {law.family} of {name} must {verb} to 1, but at {where} it {verb}s to "
            f"{mass:.6g}. Check its constant and bounds.{hint}"
        )


def _points_along(problem: Problem, name: str, verifier: Verifier) -> list[dict[str, Fraction]]:
    ordinary = ordinary_point(problem.unknowns, verifier.reference_point)
    points = trial_points(problem.unknowns[name], ordinary)
    # The second trial point lies very near an end, where differences are least accurate.
    moderate = [x for index, x in enumerate(points) if index != 1 and abs(x) > Fraction(1, 100)][
        :3
    ] or points[:1]
    return [
        ordinary_point(problem.unknowns, {**verifier.reference_point, name: x}) for x in moderate
    ]


def _density(formula: Node, bounded: DistributionSpec) -> DistributionSpec:
    ends = {"lo": bounded.lower, "hi": bounded.upper}
    return DistributionSpec(
        "Density", (("f", formula), *((name, end) for name, end in ends.items() if end))
    )


def _jeffreys(problem: Problem, name: str, verifier: Verifier) -> Node:
    """The square root of the Fisher information about one unknown, with the others held fixed."""
    draws = [
        IndependentSample.of(x.name, x.law, x.size) for x in problem.data if name in x.law.names
    ]
    draws = draws or [
        IndependentSample.of(other, law, number(1))
        for other, law in problem.unknowns.items()
        if name in law.names
    ]
    if not draws:
        raise ModelError(
            f"A Jeffreys prior comes from the likelihood, and nothing depends on {name}."
        )
    if reason := irregularity(draws, name):
        raise ModelError(
            f"{reason}, so there is no Fisher information and no Jeffreys prior. State the prior "
            "that your book uses, with Density."
        )
    context = Context(problem, verifier.domains, verifier.reference_point)
    theta = context.symbols[name]
    try:
        parts = [
            context.read(x.size) * information(x.law, theta, theta, context).value for x in draws
        ]
        total = sympy.factor(sympy.Add(*parts))
        _, varying = total.as_independent(theta, as_Add=False)
        if varying.has(sympy.polygamma, *(x for x in context.variables if x != theta)):
            raise NoClosedFormError
        root = to_node(_root_of(varying, context), context.symbols)
    except NoClosedFormError:
        raise ModelError(
            f"The solver finds no formula for the Jeffreys prior of {name}. State it with Density."
        ) from None
    for point in _points_along(problem, name, verifier):
        second = numeric_information(draws, point, [name]).item()
        agree("the Fisher information", CheckPoint(point).of(total), second, "quadrature")
    return substitute(root, {name: Name(POINT)})


def _root_of(information: sympy.Expr, context: Context) -> sympy.Expr:
    powers = (factor.as_base_exp() for factor in sympy.Mul.make_args(information))
    return sympy.Mul(*((context.sign(base) * base) ** (exponent / 2) for base, exponent in powers))
