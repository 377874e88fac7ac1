"""The method of moments, with the lowest raw moments that depend on the parameters."""

import math
from collections.abc import Mapping
from functools import partial

import numpy as np
import sympy
from sympy import Expr, Symbol

from bayesdrill.errors import listed
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.statements import SampleSummary
from bayesdrill.notation.tree import Node
from bayesdrill.solver.estimation.estimates import distinct, number_text, value_of_target, verified
from bayesdrill.solver.estimation.sampling import SamplingModel
from bayesdrill.solver.estimation.working import moments_working
from bayesdrill.solver.numeric.factors import tallies
from bayesdrill.solver.numeric.fisher import averager
from bayesdrill.solver.problem import InfiniteError, ModelError, TooHardError
from bayesdrill.solver.symbolic.expressions import evaluated, substituted, tidied, to_fraction
from bayesdrill.solver.symbolic.moments import are_informative, raw_moment, solutions_of
from bayesdrill.solver.symbolic.scores import number_at
from bayesdrill.solver.symbolic.terms import Term
from bayesdrill.solver.verified import agree
from bayesdrill.solver.verifier import CheckPoint
from bayesdrill.solver.worked import Worked

_HIGHEST_ORDER = 4
_NONE = "The moment estimate does not exist: "

Point = Mapping[Symbol, Expr]


def method_of_moments(model: SamplingModel, target: Node) -> Worked:
    problem = model.problem
    if problem.unknowns or len({x.name for x in problem.data}) > 1 or problem.data[0].law.vector:
        raise ModelError("The method of moments needs the observed values of one sample.")
    moments, orders = _moments(model)
    observed = {order: _sample_moment(model, order) for order in orders}
    gaps = [moments[order] - observed[order] for order in orders]
    found = solutions_of(gaps, model.symbols, model.context, model.observations)
    roots = [x for x in found if all(_is_zero(model, moments[k], observed[k], x) for k in orders)]
    ranges = model.range_terms()
    valid = [(x, one) for x in roots for one in ranges if _is_valid(model, x, one, max(orders))]
    if not valid:
        raise ModelError(
            f"{_NONE}the moment equations give {_listed(roots)}, which the model does not allow."
            if roots
            else f"{_NONE}the moment equations have no solution in the parameters' range."
        )
    estimate, *others = distinct(model, [value_of_target(model, target, x) for x, _ in valid])
    if others:
        raise ModelError(
            "The moment estimate is not unique: the moment equations hold at each of "
            f"{_listed([x for x, _ in valid])}. State a range that leaves only one."
        )
    point, part = valid[0]
    margins = [tidied(substituted(x.margin, point)) for x in part.limits]
    second = partial(_by_quadrature, model, target, moments, orders, point)
    method = "enumeration" if problem.data[0].law.is_discrete else "quadrature"
    result = verified(model, "the moment estimate", estimate, margins, second, method)  # type: ignore[arg-type]
    return Worked(result, lambda: moments_working(model, target, moments, observed, point, roots))


def _moments(model: SamplingModel) -> tuple[dict[int, Expr], list[int]]:
    """The first few moments, averaged over any covariates, and the orders of those to use."""
    context, data = model.context, model.problem.data
    sizes = [context.read(item.size) for item in data]
    moments, orders = dict[int, Expr](), list[int]()
    for order in range(1, _HIGHEST_ORDER + 1):
        try:
            each = [n * raw_moment(x.law, order, context) for n, x in zip(sizes, data, strict=True)]
        except InfiniteError:
            raise ModelError(
                f"{_NONE}the moment of order {order} of {data[0].name} is not finite."
            ) from None
        moments[order] = tidied(sympy.Add(*each) / sympy.Add(*sizes))
        if are_informative([moments[k] for k in (*orders, order)], model.symbols, context):
            orders.append(order)
        if len(orders) == len(model.parameters):
            return moments, orders
    names = " and ".join(model.parameters)
    raise ModelError(f"The first {_HIGHEST_ORDER} moments do not determine {names}.")


def _sample_moment(model: SamplingModel, order: int) -> Expr:
    data = model.problem.data
    values = [model.context.read(x) for item in data for x in item.data.nodes()]
    if not isinstance(data[0].data, SampleSummary):
        return sympy.Add(*(x**order for x in values)) / len(values)
    n, mean, *sd = values
    if order > 1 + len(sd):
        raise TooHardError(f"This needs the sample moment of order {order}. List the observations.")
    return mean if order == 1 else mean**2 + sd[0] ** 2 * (n - 1) / n


def _is_zero(model: SamplingModel, moment: Expr, observed: Expr, point: Point) -> bool:
    reference = model.context.reference_point
    there, wanted = (number_at(substituted(x, point), reference) for x in (moment, observed))
    is_real = all(math.isfinite(number_at(x, reference)) for x in point.values())
    return is_real and math.isclose(there, wanted, rel_tol=1e-8, abs_tol=1e-12)


def _is_valid(model: SamplingModel, point: Point, part: Term, order: int) -> bool:
    """Whether a root is in the parameters' range, and has the moments that it was matched on."""
    context = model.context
    if any(context.sign(substituted(x.margin, point)) < x.strict for x in part.limits):
        return False
    for name, values in model.listed.items():
        if point[context.symbols[name]] not in map(context.read, values):
            return False
    if model.known or not _is_whole_where_needed(model, point):
        return True
    try:
        _numeric_moment(
            model, CheckPoint({t.name: to_fraction(x) for t, x in point.items()}), order
        )
    except InfiniteError:
        return False
    return True


def _is_whole_where_needed(model: SamplingModel, point: Point) -> bool:
    return all(x.is_Integer for t, x in point.items() if t.name in model.whole)


def _numeric_moment(model: SamplingModel, at: CheckPoint, order: int) -> tuple[float, float]:
    """The moment by quadrature, and the moment of the absolute value."""
    data = model.problem.map(at).data
    with np.errstate(all="ignore"):
        each = [averager(item.law)(lambda x: x**order) for item in data]
    sizes = [float(evaluate(item.size)) for item in data]
    value, size = np.average([(float(x.value), float(x.size)) for x in each], 0, sizes)
    return value, size


def _by_quadrature(
    model: SamplingModel,
    target: Node,
    moments: Mapping[int, Expr],
    orders: list[int],
    point: Point,
    known: CheckPoint,
) -> tuple[float, float]:
    """The target at the root, once the moments there are found to be those of the sample."""
    root = {t: known.of(x) for t, x in point.items()}
    values = {**known.values, **{t.name: to_fraction(evaluated(x)) for t, x in root.items()}}
    # An estimate of a whole number need not be whole, and then no distribution has it.
    is_law = _is_whole_where_needed(model, root)
    where = CheckPoint(values if is_law else {**model.verifier.reference_point, **known.values})
    rows = [tallies(item, False) for item in model.problem.map(known).data]
    seen, counts = (np.concatenate(column) for column in zip(*rows, strict=True))
    for order, moment in moments.items():
        what = f"the moment of order {order}"
        value, size = _numeric_moment(model, where, order)
        agree(what, where.of(moment), value, "quadrature", size)
        if order in orders:
            sample, size = (np.average(x**order, weights=counts) for x in (seen, np.abs(seen)))
            agree(what, CheckPoint(values).of(moment), sample, "quadrature", size)
    return float(evaluate(target, values)), 1e-6


def _listed(points: list[Point] | list[dict[Symbol, Expr]]) -> str:
    texts = (" with ".join(f"{t} = {number_text(x)}" for t, x in one.items()) for one in points)
    return listed(list(dict.fromkeys(texts)))
