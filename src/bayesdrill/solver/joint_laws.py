"""A joint distribution of two names, as the two laws that the routes read."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import sympy
from sympy import Expr

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.families import REAL
from bayesdrill.notation.joints import MOST_ROWS, JointDistribution
from bayesdrill.notation.law_formulas import tidy
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.tree import (
    Apply,
    Constant,
    Name,
    Node,
    combine,
    fold,
    names_in,
    number,
    substitute,
)
from bayesdrill.solver.numeric.functions import value_of
from bayesdrill.solver.numeric.log_densities import log_formula
from bayesdrill.solver.parameters import ParameterSpace
from bayesdrill.solver.problem import InfiniteError, ModelError, Problem, TooHardError
from bayesdrill.solver.supports import Values, span_of, trial_points
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.elimination import integrate
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, tidied
from bayesdrill.solver.symbolic.regions import strips_of
from bayesdrill.solver.symbolic.terms import sum_of, terms_of
from bayesdrill.solver.symbolic.writing import to_node
from bayesdrill.solver.verified import agree
from bayesdrill.solver.verifier import Verifier

Laws = dict[str, DistributionSpec]


def pair_laws(names: tuple[str, str], formula: Node, region: Node) -> Laws:
    """The unknowns of a joint density that is already normalised."""
    return _with_ends(JointDistribution(names, "Density", (("f", formula), ("region", region))))


def settled_laws(joint: JointDistribution, space: ParameterSpace, has_data: bool) -> Laws:
    """The laws of a joint density or mass function, with their ends and a checked constant."""
    laws = _with_ends(joint)
    if joint.family == "Mass" and (table := _as_table(joint, laws)):
        return table.laws()
    verifier = Verifier(Problem(laws), space)
    _refuse_negative(joint, laws, verifier.reference_point)
    routes = verifier.routes(Problem(laws))
    derivation, what = routes.derivation, f"the total of the joint {joint.family}"
    try:
        terms = integrate(derivation.joint, derivation.unknowns, derivation.context)
        total = tidied(sum_of(terms, derivation.context))
        if total == 0:
            raise _empty(joint)
        constant = to_node(1 / total, derivation.context.symbols)
        if has_data and derivation.conditions:
            raise NoClosedFormError
    except InfiniteError:
        raise ModelError(
            f"The joint {joint.family} of {' and '.join(joint.names)} has an infinite total over "
            "its region, so no constant makes it a distribution."
        ) from None
    except NoClosedFormError:
        if has_data:
            raise TooHardError(f"The solver finds no formula for {what}.") from None
        # Each route divides by its own total.
        return laws
    verifier.verify(what, total, lambda at: routes.numeric(at).evidence, routes.method)
    if derivation.conditions or names_in(constant) - verifier.domains.keys():
        return laws
    x = joint.names[0]
    return {**laws, x: replace(laws[x], arguments=(("f", constant), *laws[x].arguments[1:]))}


def check_bivariate_normal(joint: JointDistribution, laws: Laws, values: Values) -> None:
    """Holds the product of the two laws to the density that the covariance matrix gives."""
    given = {key: float(evaluate(node, values)) for key, node in joint.arguments}
    mean, sds = np.array([given["m1"], given["m2"]]), np.sqrt([given["v1"], given["v2"]])
    matrix = np.outer(sds, sds) * np.array([[1, given["rho"]], [given["rho"], 1]])
    for scores in ((0.3, -1.1), (-1.7, 0.6), (0.9, 1.3)):
        gap = sds * scores
        point = {**values, **dict(zip(joint.names, mean + gap, strict=True))}
        arrays = {name: np.asarray(float(x)) for name, x in point.items()}
        first = sum(float(log_formula(laws[x], arrays[x], arrays)) for x in joint.names)
        second = (
            -(gap @ np.linalg.solve(matrix, gap) + np.linalg.slogdet(2 * np.pi * matrix)[1]) / 2
        )
        agree("the bivariate normal density", first, second, "linear-algebra", 10)


def _with_ends(joint: JointDistribution) -> Laws:
    """The laws, each with the ends of its own range. The derivation reads only the region."""
    given = dict(joint.arguments)
    if "region" in given and joint.family == "Density":
        given["region"] = fold(given["region"], Constant, Name, _closed)
    laws = replace(joint, arguments=tuple(given.items())).laws()
    region = given.get("region", number(1))
    symbols = sorted(names_in(*given.values()) - {*joint.names})
    point = {name: Fraction(237 + 41 * k, 100) for k, name in enumerate(symbols)}
    context = Context(Problem(laws), dict.fromkeys(symbols, REAL), point)
    cases = terms_of(context.read(region), context)
    for name, other in (joint.names, joint.names[::-1]):
        try:
            strips = strips_of(cases, context.symbols[name], context.symbols[other], context)
        except NoClosedFormError:
            continue
        if not strips:
            raise _empty(joint)
        ends = {"lo": _widest([x.low for x, _ in strips], -1)}
        ends["hi"] = _widest([x.high for x, _ in strips], 1)
        found = [(k, to_node(x, context.symbols)) for k, x in ends.items() if not x.is_infinite]
        laws[name] = replace(laws[name], arguments=(*laws[name].arguments, *found))
    if joint.family == "Mass" and not all("lo" in law.parameters for law in laws.values()):
        raise ModelError("The region of a joint Mass must give each name a lowest value.")
    return laws


def _closed(function: str, parts: list[Node]) -> Node:
    """With its boundary, which has no probability, so that a condition may lie on it."""
    if number(0) in parts and any(isinstance(x, Apply) and x.function == "*" for x in parts):
        # X*Y >= 0 holds on the whole line X = 0, which would put a spike in the density of X.
        return Apply(function, tuple(parts))
    return Apply({"<": "<=", ">": ">="}.get(function, function), tuple(parts))


def _widest(ends: list[Expr], direction: int) -> Expr:
    if direction * sympy.oo in ends:
        return direction * sympy.oo
    return (sympy.Max if direction > 0 else sympy.Min)(*ends)


def _as_table(joint: JointDistribution, laws: Laws) -> JointDistribution | None:
    """A mass function with few values as a table, in which every sum is exact."""
    given, ends = dict(joint.arguments), [x for law in laws.values() for x in law.natural_ends]
    if not all(ends) or names_in(given["region"]) - {*joint.names}:
        return None
    spans = [span_of(law, {}) for law in laws.values()]
    axes = [range(int(low or 0), int(high or 0) + 1) for low, high in spans]
    if max(map(len, axes)) > MOST_ROWS:
        return None
    cells = [
        (x, y, tidy(substitute(given["f"], point)))
        for x, y in product(*(map(number, axis) for axis in axes))
        for point in [dict(zip(joint.names, (x, y), strict=True))]
        if evaluate(substitute(given["region"], point))
    ]
    if any(not names_in(p) and evaluate(p) < 0 for _, _, p in cells):
        raise _negative(joint)
    rows = [tidy(combine("+", *(p for x, _, p in cells if x == k))) for k in {x[0] for x in cells}]
    total = tidy(combine("+", number(0), *rows))
    if total == number(0):
        raise _empty(joint)
    scaled = tuple((x, y, tidy(Apply("/", (p, total)))) for x, y, p in cells)
    return JointDistribution(joint.names, "Discrete", cells=scaled)


def _refuse_negative(joint: JointDistribution, laws: Laws, values: Mapping[str, Fraction]) -> None:
    x, y = (np.array(trial_points(laws[name], values), float) for name in joint.names)
    point = {name: np.asarray(float(value)) for name, value in values.items()}
    point |= {joint.names[0]: x[:, None], POINT: y}
    law = laws[joint.names[1]]
    with np.errstate(all="ignore"):
        heights = value_of(law.arguments[0][1], point) * value_of(law.region or number(1), point)
    if (heights < -1e-12).any():
        raise _negative(joint)


def _negative(joint: JointDistribution) -> ModelError:
    return ModelError(f"The joint {joint.family} is negative in part of its region.")


def _empty(joint: JointDistribution) -> ModelError:
    return ModelError(f"The region of {' and '.join(joint.names)} has no probability in it.")
