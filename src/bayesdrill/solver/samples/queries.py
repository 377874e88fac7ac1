"""A query about the statistics of samples."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import sympy

from bayesdrill.checks import Check
from bayesdrill.notation.latex import expression_latex
from bayesdrill.notation.law_formulas import tidy
from bayesdrill.notation.queries import Query
from bayesdrill.notation.statistics import is_order_statistic, statistics_in
from bayesdrill.notation.tree import Node, combine, linear_parts, names_in
from bayesdrill.solver.answers import Result, Value, estimation_error
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import InfiniteError, ModelError, Problem, TooHardError
from bayesdrill.solver.restating import parameter_values
from bayesdrill.solver.samples.moments import Moments
from bayesdrill.solver.samples.reduction import Reduction, reduced
from bayesdrill.solver.samples.references import written_out
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, tidied
from bayesdrill.solver.verified import Verified, agree
from bayesdrill.solver.working.sample_moments import moments_working

Answerer = Callable[[Query, Posterior], Result]


def answer_about_samples(query: Query, model: BoundModel, answer: Answerer) -> Result:
    """`answer` answers a query about ordinary random variables."""
    values, condition = parameter_values(model, query.condition)
    model = model.with_parameters(values)
    nodes = tuple(written_out(node, model) for node in query.arguments)
    plain = replace(query, arguments=nodes, condition=condition and written_out(condition, model))
    if query.kind == "bayes_risk" and len(nodes) == 1:
        raise TooHardError("For a sample, give the rule too, as in bayes_risk(xbar, LOSS).")
    return replace(_answer(plain, model, answer), query=query, given=Posterior(model))


def _answer(query: Query, model: BoundModel, answer: Answerer) -> Result:
    if query.arguments and not query.condition:
        with suppress(NoClosedFormError):
            return _by_moments(query, model)
    parts = _summands(query, model)
    # Each order statistic needs one integral, where two together need a double one.
    if len(parts) > 1 and any(map(is_order_statistic, statistics_in(*query.arguments))):
        with suppress(ModelError):
            return _by_linearity(query, [_answer(x, model, answer) for x in parts])
    try:
        return _by_reduction(query, model, answer)
    except TooHardError:
        if len(parts) < 2:
            raise
    return _by_linearity(query, [_answer(x, model, answer) for x in parts])


def _by_reduction(query: Query, model: BoundModel, answer: Answerer) -> Result:
    reduction = reduced(model, [*query.arguments, *filter(None, [query.condition])])
    nodes = tuple(map(reduction.node, query.arguments))
    condition = query.condition and reduction.node(query.condition)
    posterior = Posterior(reduction.model)
    inner = answer(replace(query, arguments=nodes, condition=condition), posterior)
    value = _qualified(inner.value, reduction)
    return Result(query, value, inner.about, steps=reduction.steps, parts=((inner, posterior),))


def _mean_of(query: Query) -> Node | None:
    """The expression whose mean the query is, if it is one."""
    if query.kind in ("E", "mean") and query.arguments:
        return query.arguments[0]
    return estimation_error(query) if query.kind in ("bias", "mse") else None


def _by_moments(query: Query, model: BoundModel) -> Result:
    nodes, kind = query.arguments, query.kind
    if not (_mean_of(query) or kind in ("var", "sd", "cov", "corr")):
        raise NoClosedFormError
    moments = Moments(model, nodes)
    try:
        if subject := _mean_of(query):
            value = moments.mean(subject)
        elif kind == "sd":
            value = moments.sd(nodes[0])
        else:
            find = moments.correlation if kind == "corr" else moments.covariance
            value = find(nodes[0], nodes[-1])
    except InfiniteError:
        raise ModelError(
            "This is infinite or undefined, since it needs a moment of one observation whose "
            "integral diverges."
        ) from None
    return Result(query, value, steps=lambda: moments_working(query, moments))


def _summands(query: Query, model: BoundModel) -> list[Query]:
    """The means that add up to a mean. Each needs the distribution of only its own statistic."""
    subject = _mean_of(query)
    random = {*model.problem.unknowns, *(x for x in query.names if "[" in x)}
    parts = [tidy(combine("*", *x)) for x in linear_parts(subject, random)] if subject else []
    varying = [x for x in parts if names_in(x) & random]
    if varying:
        varying[0] = combine("+", varying[0], *(x for x in parts if x not in varying))
    return [replace(query, kind="E", arguments=(x,)) for x in varying]


def _by_linearity(query: Query, parts: list[Result]) -> Result:
    values = [part.value for part in parts if isinstance(part.value, Verified)]
    total = tidied(
        sympy.Add(*(sympy.Float(x.value) if x.exact is None else x.exact for x in values))
    )
    check = Check(values[0].check.method)
    if total.is_number and not any(x.is_formula for x in values):
        seconds = [x.second for x in values]
        value = agree("the mean", total, sum(seconds), check.method, sum(map(abs, seconds)))
    else:
        conditions = tuple(x for one in values for x in one.conditions)
        value = Verified(float(total) if total.is_number else math.nan, total, check, conditions)

    def steps() -> str:
        means = (rf"E\left({expression_latex(x.query.arguments[0])}\right)" for x in parts)
        return (
            "The mean of a sum is the sum of the means, whether or not the terms are independent. "
            f"So we need ${' + '.join(means)}$."
        )

    empty = Posterior(BoundModel(Problem({}), Problem({}), {}, {}))
    return Result(query, value, steps=steps, parts=tuple((x, empty) for x in parts))


def _qualified(value: Value, reduction: Reduction) -> Value:
    """The value, with what the distributions of the statistics assumed or rounded."""
    if isinstance(value, list):
        return [_qualified(x, reduction) for x in value]
    if not isinstance(value, Verified):
        return value
    conditions = tuple(dict.fromkeys([*reduction.conditions, *value.conditions]))
    form = value.form
    if isinstance(form, sympy.Expr) and form.is_number and form.has(sympy.exp):
        # A binomial probability comes as a power of the odds, whose exponentials then cancel.
        form = min(form, form.replace(lambda x: x.is_Add, sympy.expand), key=sympy.count_ops)
    if not reduction.is_exact:
        form = value.exact.evalf(12) if value.is_formula and value.exact else None
    return replace(value, form=form, conditions=conditions)
