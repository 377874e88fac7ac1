"""The Fisher information of a whole sample, and the Cramér-Rao bound."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
import sympy
from sympy import Expr, Symbol

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.queries import Query
from bayesdrill.notation.tree import Node, names_in, number, substitute
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.estimation.bounds_working import information_working
from bayesdrill.solver.estimation.sampling import SamplingModel
from bayesdrill.solver.information import IndependentSample, irregularity, numeric_information
from bayesdrill.solver.parameters import ParameterSpace
from bayesdrill.solver.problem import InfiniteError, ModelError, Problem, TooHardError
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, substituted, tidied
from bayesdrill.solver.symbolic.fisher import information
from bayesdrill.solver.symbolic.scores import derivative, number_at
from bayesdrill.solver.verifier import CheckPoint, Verifier
from bayesdrill.solver.worked import Worked

_STEP = Fraction(1, 10**12)


def information_or_bound(
    query: Query, target: Node, bound: BoundModel, values: Mapping[str, Node]
) -> Worked:
    """The information about a function is the reciprocal of the bound for it."""
    in_laws = frozenset[str]().union(*(law.names for _, law in bound.problem.laws))
    names = sorted(names_in(target) & in_laws)
    if len(names) > 2:
        raise TooHardError("The solver finds this only for a function of one or two parameters.")
    known = {name: x for name, x in values.items() if name not in names}
    target, draws = substitute(target, known), _draws(bound, names, known)
    space = ParameterSpace(bound.space.conditions, tuple(x.size for x in draws)).given(known)
    laws = {one.name + " " * index: one.law for index, one in enumerate(draws)}
    model = SamplingModel(Problem(laws), space, names)
    _check_regular(model, draws)
    draws = [
        replace(x, law=law) for x, law in zip(draws, model.problem.unknowns.values(), strict=True)
    ]
    given = {name: x for name, x in values.items() if name in names}
    there = model.problem.given(given)
    _check_inside(model, given)
    space = replace(space, conditions=(*space.conditions, *model.conditions))
    verifier = Verifier(there, space.given(given), names_in(substitute(target, given)))
    reference = verifier.reference_point
    context = model.context_at(
        {**reference, **{k: evaluate(x, reference) for k, x in given.items()}}
    )
    symbols = [context.symbols[name] for name in names]
    at = {context.symbols[name]: context.read(x) for name, x in given.items()}
    matrix, parts = sympy.zeros(len(names)), []
    try:
        for (i, one), (j, other) in combinations_with_replacement(enumerate(symbols), 2):
            own = [x for x in draws if {one.name, other.name} <= x.law.names]
            parts = [(x, information(x.law, one, other, context, at)) for x in own]
            total = sympy.Add(*(context.read(x.size) * y.value for x, y in parts))
            matrix[i, j] = matrix[j, i] = tidied(total)
    except InfiniteError:
        raise ModelError("The Fisher information is infinite here.") from None
    except NoClosedFormError:
        raise TooHardError(
            "The solver finds no formula for this information. Give every parameter a value, as "
            f"in | {names[0]} = 2."
        ) from None
    gradient = [substituted(derivative(context.read(target), t), at) for t in symbols]
    derived = _combined(query.kind, matrix, gradient, context.reference_point)
    second = partial(_by_differences, query.kind, draws, target, names, given)
    is_discrete = all(x.law.is_discrete for x in draws)
    result = verifier.verify(
        "the information" if query.kind == "information" else "the bound",
        derived,
        second,
        "enumeration" if is_discrete else "quadrature",
    )
    fixed = sorted(
        frozenset[str]().union(*(x.law.names for x in draws)) - {*names} | {*known} & in_laws
    )
    steps = partial(information_working, query.kind, context, target, symbols, at, fixed)
    return Worked(result, lambda: steps(parts, matrix, gradient))


def _draws(
    model: BoundModel, names: Sequence[str], known: Mapping[str, Node]
) -> list[IndependentSample]:
    """The observations that depend on the parameters: those seen, or else those to come."""
    problem = model.problem.given(known)
    if problem.events or any(law.names & problem.unknowns.keys() for _, law in problem.laws):
        raise TooHardError(
            "The solver finds the information only in independent observations, with no observed "
            "event and no distribution that depends on another random variable."
        )
    sizes = {name: substitute(size, known) for name, size in model.samples.items()}
    seen = [IndependentSample.of(item.name, item.law, item.size) for item in problem.data]
    unseen = [
        IndependentSample.of(x, law, sizes.get(x, number(1))) for x, law in problem.unknowns.items()
    ]
    seen, unseen = ([x for x in xs if not x.law.names.isdisjoint(names)] for xs in (seen, unseen))
    if seen and unseen:
        raise ModelError(
            f"{seen[0].name} is observed and {unseen[0].name} is not, so it is not clear which is "
            "the sample. Give data for both, or for neither."
        )
    return [*seen, *unseen]


def _check_regular(model: SamplingModel, draws: Sequence[IndependentSample]) -> None:
    for name in model.parameters:
        reason = irregularity(draws, name)
        if name in model.listed or name in model.whole:
            reason = f"{name} takes only separate values, and has no derivative"
        if reason:
            raise ModelError(
                f"{reason}, so the family is not regular. It has no Fisher information, and the "
                "Cramér-Rao bound does not apply."
            )


def _check_inside(model: SamplingModel, given: Mapping[str, Node]) -> None:
    for condition in (substitute(x, given) for x in model.conditions):
        if not names_in(condition) and not evaluate(condition):
            raise ModelError(f"The model is not valid at this value of {' and '.join(given)}.")


def _combined(
    kind: str, matrix: sympy.Matrix, gradient: Sequence[Expr], point: Mapping[Symbol, Expr]
) -> Expr:
    """The gradient's quadratic form in the inverse matrix, or else its reciprocal."""
    if not all(math.isfinite(number_at(x, point)) for x in matrix):
        raise ModelError("The Fisher information is infinite here.")
    if not all(math.isfinite(number_at(x, point)) for x in gradient):
        raise ModelError("This function has no derivative here.")
    if len(gradient) == 1:
        top, bottom = gradient[0] ** 2, matrix[0]
    else:
        (a, b, _, d), (u, v) = matrix, gradient
        top, bottom = d * u**2 - 2 * b * u * v + a * v**2, a * d - b**2
    top, bottom = (bottom, top) if kind == "information" else (top, bottom)
    if abs(number_at(bottom, point)) < 1e-100:
        raise ModelError(
            "The function's derivative is zero here, so it cannot serve as the parameter."
            if kind == "information"
            else "The information is zero, or its matrix is singular, so there is no finite bound."
        )
    return _with_plain_signs(tidied(top / bottom))


def _with_plain_signs(formula: Expr) -> Expr:
    """The formula with a leading minus moved below the line: -n/(p (p - 1)) is n/(p (1 - p))."""
    top, bottom = sympy.fraction(formula)
    return (
        -top / tidied(-bottom)
        if top.could_extract_minus_sign() and bottom.has(sympy.Add)
        else formula
    )


def _by_differences(
    kind: str,
    draws: Sequence[IndependentSample],
    target: Node,
    names: Sequence[str],
    given: Mapping[str, Node],
    check_point: CheckPoint,
) -> tuple[float, float]:
    point = {**check_point.values, **{k: evaluate(x, check_point.values) for k, x in given.items()}}
    matrix, gradient = numeric_information(draws, point, names), np.zeros(len(names))
    for index, name in enumerate(names):
        below, above = (evaluate(target, {**point, name: point[name] + k * _STEP}) for k in (-1, 1))
        gradient[index] = (above - below) / (2 * _STEP)
    if kind == "information" and len(names) == 1:
        return matrix.item() / gradient.item() ** 2, 1e-9
    bound = float(gradient @ np.linalg.pinv(matrix) @ gradient)
    return 1 / bound if kind == "information" else bound, 1e-12
