"""What the kinds of estimate share: the value of the target, and the check of a formula."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

import sympy
from sympy import Expr, Symbol

from bayesdrill.checks import Method
from bayesdrill.notation.tree import Node
from bayesdrill.solver.estimation.sampling import SamplingModel
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.symbolic.expressions import evaluated, substituted, tidied
from bayesdrill.solver.symbolic.scores import number_at
from bayesdrill.solver.symbolic.writing import is_elementary, is_short, notation
from bayesdrill.solver.verified import Verified
from bayesdrill.solver.verifier import CHECKS_OF_A_FORMULA, CheckPoint, SecondRoute


def value_of_target(model: SamplingModel, target: Node, point: Mapping[Symbol, Expr]) -> Expr:
    value = substituted(model.context.read(target), point)
    if not math.isfinite(number_at(value, model.context.reference_point)):
        where = " and ".join(f"{t} = {number_text(x)}" for t, x in point.items())
        raise ModelError(f"The estimate is {where}, at which this function has no finite value.")
    return tidied(value)


def distinct(model: SamplingModel, values: Sequence[Expr]) -> list[Expr]:
    """The values that differ by more than rounding, each in its first exact form."""
    kept: dict[float, Expr] = {}
    for value in sorted(values, key=lambda x: x.has(sympy.Float)):
        size = number_at(value, model.context.reference_point)
        if not any(math.isclose(size, x, rel_tol=1e-9, abs_tol=1e-14) for x in kept):
            kept[size] = value
    return list(kept.values())


def number_text(value: Expr) -> str:
    if value.is_infinite or not value.is_number or value.is_Integer:
        return notation(value)
    is_plain = is_elementary(value) and is_short(value, 12) and not value.is_Rational
    return notation(value) if is_plain else f"{float(evaluated(value)):.6g}"


def _signed_part(margin: Expr) -> Expr:
    """A margin without the roots and the positive factors that cannot change its sign."""
    if margin.is_Pow and margin.exp == sympy.S.Half:
        return _signed_part(margin.base)
    factors = sympy.Mul.make_args(sympy.factor(margin))
    kept = [
        x
        for x in factors
        if not (x.is_positive or (x.is_Pow and x.base.is_nonnegative and x.exp.is_negative))
    ]
    return tidied(sympy.Mul(*kept))


def verified(
    model: SamplingModel,
    what: str,
    derived: Expr,
    margins: Sequence[Expr],
    second: SecondRoute,
    method: Method,
) -> Verified:
    """The checked value. A formula is checked at values where all its margins are positive."""
    if not model.known:
        return CheckPoint({}).confirm(what, derived, second, method)
    plain = (_signed_part(x) for x in margins if x.free_symbols and not x.is_positive)
    conditions = tuple(dict.fromkeys(plain))
    points = (CheckPoint({x: one[x] for x in model.known}) for one in model.valid_points())
    suitable = (t for t in points if all(evaluated(t.of(x)).is_positive for x in conditions))
    results = [
        x.confirm(what, x.of(derived), second, method)
        for x in islice(suitable, CHECKS_OF_A_FORMULA)
    ]
    if len(results) < CHECKS_OF_A_FORMULA:
        raise ModelError(
            f"The formula for {what} holds for too few values of its symbols to be checked. "
            "Give the symbols values."
        )
    result = replace(results[0], conditions=conditions)
    if derived.is_number:
        return result
    return replace(result, value=math.nan, form=derived, beyond_floats="")
