"""Summing and integrating variables out of a density: exactly if any order allows it."""

from collections.abc import Sequence
from contextlib import suppress

import sympy
from sympy import E, Expr, Symbol

from bayesdrill.solver.problem import InfiniteError, TooHardError
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.count_forms import MOST_LISTED, recognise_count, special_sum
from bayesdrill.solver.symbolic.curves import Curve
from bayesdrill.solver.symbolic.expressions import NoClosedFormError
from bayesdrill.solver.symbolic.kernels import FactoredKernel, is_whole
from bayesdrill.solver.symbolic.ranges import Range, enter, ranges_of
from bayesdrill.solver.symbolic.recognition import recognise
from bayesdrill.solver.symbolic.terms import MOST_TERMS, Term, ratio, term

_FEW = 2
_MOST_MULTIPLIED, _MOST_POLYNOMIAL_POWER = 30, 4


def integrate(
    terms: Sequence[Term], variables: Sequence[Symbol], context: Context, exactly: bool = False
) -> list[Term]:
    """The terms integrated over the variables. Unless `exactly`, the last step may be numeric."""
    results: list[Term] = []
    for one in terms:
        results += _integrate(one, variables, context, exactly)
        if len(results) > MOST_TERMS:
            raise TooHardError(f"This model has more than {MOST_TERMS} cases to go through.")
    return results


def _integrate(
    one: Term, variables: Sequence[Symbol], context: Context, exactly: bool
) -> list[Term]:
    for t in variables:
        if t in one.points:
            one = one.at({t: one.points[t]})
            return _integrate(one, [x for x in variables if x != t], context, exactly)
    if one.is_zero or not variables:
        return [] if one.is_zero else [one]
    for strictly in (True,) if exactly else (True, False):
        if not strictly and len(variables) == 1:
            return _numerically(one, variables[0], context)
        # Children first, since a prediction's own sum is the likeliest to be closed.
        for t in reversed(variables):
            with suppress(NoClosedFormError):
                rest = [x for x in variables if x != t]
                return _integrate_parts(_exactly(one, t, context), rest, context, strictly)
    advice = " Their full conditionals, as in conditional(mu), may still be found."
    raise NoClosedFormError(
        "The solver cannot integrate these unknowns out in closed form."
        + ("" if context.solves_curves else advice)
    )


def _integrate_parts(
    parts: list[Term], variables: Sequence[Symbol], context: Context, exactly: bool
) -> list[Term]:
    """The integrals of a term's parts, which may each diverge although their sum converges."""
    try:
        return integrate(parts, variables, context, exactly)
    except InfiniteError:
        parts = [part for part in parts if not part.is_zero]
        if len(parts) < 2 or len({part.limits for part in parts}) > 1:
            raise
    bare = [Term(part.powers) for part in parts]
    whole = parts[0] * term([(sympy.factor(ratio(bare, bare[:1], context)), 1)])
    return integrate([whole], variables, context, exactly)


def _exactly(one: Term, t: Symbol, context: Context) -> list[Term]:
    results = []
    for span in ranges_of(one.limits, t, context):
        rest = Term({}, span.provided.limits, one.points)
        if context.solves_curves and not enter(rest.limits, context):
            continue
        if t in context.counts:
            parts = _summed(Term(one.powers), t, span, context)
        else:
            parts = _integrated(Term(one.powers), t, span, context)
        results += [_merged(part * rest, context) for part in parts]
    return results


def _integrated(one: Term, t: Symbol, span: Range, context: Context) -> list[Term]:
    """The integral of a kernel or, if it has a factor such as (1 - exp(-t))^3, of each summand."""
    try:
        return recognise(dict(one.powers), t, span.low, span.high, context).integral()
    except NoClosedFormError:
        parts = _multiplied_out(one, t) if context.solves_curves else []
        if not parts:
            raise
    try:
        results = [x for part in parts for x in _integrated(part, t, span, context)]
    except InfiniteError:
        # The summands may diverge although their sum does not.
        raise NoClosedFormError from None
    if any(base.has(sympy.Float) for result in results for base in result.powers):
        # Their signs may alternate, and floats would lose too much to the cancelling.
        raise NoClosedFormError
    return results


def _multiplied_out(one: Term, t: Symbol) -> list[Term]:
    """The term's summands, if it holds a whole power of a sum in t. A polynomial comes last."""
    powers: list[tuple[Expr, Expr]] = []
    for base, exponent in one.powers.items():
        factors = sympy.Mul.make_args(base) if exponent.is_Integer else [base]
        powers += [(b, e * exponent) for b, e in (x.as_base_exp() for x in factors)]
    powers.sort(key=lambda power: bool(power[0].is_polynomial(t)))
    for index, (base, exponent) in enumerate(powers):
        most = _MOST_POLYNOMIAL_POWER if base.is_polynomial(t) else _MOST_MULTIPLIED
        if base.is_Add and base.has(t) and is_whole(exponent) and exponent <= most:
            rest = powers[:index] + powers[index + 1 :]
            ways = sympy.multinomial_coefficients(len(base.args), int(exponent))
            if len(ways) <= _MOST_MULTIPLIED:
                return [
                    term([*rest, (count, 1), *zip(base.args, shares, strict=True)])
                    for shares, count in ways.items()
                ]
    return []


def _summed(one: Term, t: Symbol, span: Range, context: Context) -> list[Term]:
    def listed(first: sympy.Expr, count: sympy.Expr) -> list[Term]:
        if not (count.is_Integer and 0 <= count <= MOST_LISTED):
            raise NoClosedFormError
        return [one.at({t: first + k}) for k in range(count)]

    count = span.high - span.low + 1
    if not (count.is_Integer and count <= _FEW):
        with suppress(NoClosedFormError):
            form = recognise_count(
                FactoredKernel(dict(one.powers), t, span.low, span.high, context)
            )
            head = span.low - form.start
            if form.stop == span.high and (not head or not count.is_Integer):
                return form.total() + [x * term([(-1, 1)]) for x in listed(form.start, head)]
        with suppress(NoClosedFormError):
            return special_sum(FactoredKernel(dict(one.powers), t, span.low, span.high, context))
    return listed(span.low, count)


def _merged(one: Term, context: Context) -> Term:
    """The term with its exponent over one denominator, so that leftover squares cancel."""
    exponent = one.powers.get(E)
    if exponent is None or not context.varies(exponent) or not exponent.is_rational_function():
        return one
    if exponent.is_polynomial(*context.variables):
        return one
    return term({**one.powers, E: sympy.factor(exponent)}.items(), one.limits, one.points)


def _numerically(one: Term, t: Symbol, context: Context) -> list[Term]:
    results = []
    for span in ranges_of(one.limits, t, context):
        curve = Curve(one, t, span.low, span.high)
        total = curve.sum() if t in context.counts else curve.integral()
        results.append(total * Term({}, span.provided.limits, one.points))
    return [result for result in results if not result.is_zero]
