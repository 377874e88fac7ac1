"""Each family's density, as on a blackboard. The numeric route has its own, written apart."""

from collections import Counter

import sympy
from sympy import E, Expr, S, Symbol, pi

from bayesdrill.notation.laws import POINT, Law
from bayesdrill.notation.statements import SampleSummary
from bayesdrill.solver.problem import InfiniteError, ModelError, Observed
from bayesdrill.solver.supports import ordinary_point
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.elimination import integrate
from bayesdrill.solver.symbolic.expressions import LazyGamma, rational, to_fraction
from bayesdrill.solver.symbolic.terms import (
    ONE,
    Limit,
    Power,
    Term,
    cases_of,
    expand,
    multiply,
    sum_of,
    term,
)

_HALF = S.Half


def prior_terms(law: Law, x: Symbol, context: Context) -> tuple[list[Term], bool]:
    """An unknown's density, and whether it is proper."""
    terms = unscaled_terms(law, x, context)
    try:
        return expand([terms, [_scale(law, context)]]), True
    except InfiniteError:
        return terms, False


def likelihood_term(item: Observed, context: Context) -> Term:
    law, data = item.law, [context.read(node) for node in item.data.nodes()]
    if law.vector:
        ways = [(LazyGamma(sum(data) + 1), 1), *((LazyGamma(count + 1), -1) for count in data)]
        return term([*ways, *zip(map(context.read, law.vector), data, strict=True)])
    try:
        scale = _scale(law, context) ** context.read(item.size)
    except InfiniteError:
        raise ModelError(f"The density of {item.name} has an infinite integral.") from None
    if isinstance(item.data, SampleSummary):
        n, mean, *sd = data
        return _sample_at_mean(law, n, mean, sd[0] ** 2 * (n - 1) if sd else S.Zero, context)
    if (
        law.family == "Normal"
        and not law.is_truncated
        and len(data) > 1
        and sympy.Add(*data).is_number
    ):
        mean = sympy.Add(*data) / len(data)
        scatter = sympy.Add(*((x - mean) ** 2 for x in data))
        return _sample_at_mean(law, S(len(data)), mean, scatter, context)
    each = [_at_observation(law, x, context) ** count for x, count in Counter(data).items()]
    return multiply([*each, scale])


def unscaled_terms(law: Law, x: Expr, context: Context) -> list[Term]:
    """Cut to the law's bounds, but not yet renormalised."""
    bounds = [x - context.read(law.lower)] if law.lower else []
    bounds += [context.read(law.upper) - x] if law.upper else []
    if law.atoms:
        terms = [_atom(x, context.read(v), context.read(w), context) for v, w in law.atoms]
    elif law.components:
        terms = [
            one * term([(context.read(weight), 1)]) * _proper_scale(component, context)
            for weight, component in law.components
            for one in unscaled_terms(component, x, context)
        ]
    elif law.family == "Density":
        given = {name: context.read(node, {POINT: x}) for name, node in law.arguments}
        bounds += [x - given["lo"]] if "lo" in given else []
        bounds += [given["hi"] - x] if "hi" in given else []
        cases = cases_of(given["f"], context) if x in context.variables else [(given["f"], [])]
        terms = [term([(f, 1)], limits) for f, limits in cases]
    else:
        powers, margins = _formula(law.family, x, {k: context.read(v) for k, v in law.arguments})
        terms = [term(powers, map(Limit, margins))]
    return expand([terms, [term((), map(Limit, bounds))]]) if bounds else terms


def own_variable(law: Law, context: Context) -> Symbol:
    """A variable for integrating over one law, apart from the model's own."""
    values = {
        name: to_fraction(context.reference_point[context.symbols[name]]) for name in law.names
    }
    ordinary = ordinary_point({POINT: law}, values)[POINT]
    return context.new_variable(rational(ordinary), law.counts)


def _formula(family: str, x: Expr, given: dict[str, Expr]) -> tuple[list[Power], list[Expr]]:
    """The factors, and what is never negative on the support."""
    match family:
        case "Bernoulli" | "Binomial":
            n, p = given.get("n", S.One), given["p"]
            ways = [(LazyGamma(n + 1), 1), (LazyGamma(x + 1), -1), (LazyGamma(n - x + 1), -1)]
            return [*ways, (p, x), (1 - p, n - x)], [x, n - x]
        case "Poisson":
            return [(given["mean"], x), (E, -given["mean"]), (LazyGamma(x + 1), -1)], [x]
        case "Geometric" | "NegativeBinomial":
            r, p = given.get("r", S.One), given["p"]
            ways = [(LazyGamma(x + r), 1), (LazyGamma(r), -1), (LazyGamma(x + 1), -1)]
            return [*ways, (p, r), (1 - p, x)], [x]
        case "Beta":
            a, b = given["a"], given["b"]
            constant = [(LazyGamma(a + b), 1), (LazyGamma(a), -1), (LazyGamma(b), -1)]
            return [*constant, (x, a - 1), (1 - x, b - 1)], [x, 1 - x]
        case "Uniform":
            return [(given["hi"] - given["lo"], -1)], [x - given["lo"], given["hi"] - x]
        case "Pareto":
            a, least = given["shape"], given["min"]
            return [(a, 1), (least, a), (x, -a - 1)], [x - least]
        case "Gamma" | "Exponential":
            a, rate = given.get("shape", S.One), _rate(given)
            return [(rate, a), (LazyGamma(a), -1), (x, a - 1), (E, -rate * x)], [x]
        case "InverseGamma":
            a, b = given["shape"], given["scale"]
            return [(b, a), (LazyGamma(a), -1), (x, -a - 1), (E, -b / x)], [x]
        case "Normal" | "HalfNormal":
            precision, gap = _precision(given), x - given.get("mean", 0)
            powers = [(precision, _HALF), (2 * pi, -_HALF), (E, -precision * gap**2 / 2)]
        case _:
            df, scale, gap = given.get("df", S.One), given["scale"], x - given.get("location", 0)
            powers = [(LazyGamma((df + 1) / 2), 1), (LazyGamma(df / 2), -1), (df * pi, -_HALF)]
            powers += [(scale, -1), (1 + gap**2 / (df * scale**2), -(df + 1) / 2)]
    return ([(2, 1), *powers], [x]) if family.startswith("Half") else (powers, [])


def _rate(given: dict[str, Expr]) -> Expr:
    return given["rate"] if "rate" in given else 1 / given["scale" if "scale" in given else "mean"]


def _precision(given: dict[str, Expr]) -> Expr:
    if "sd" in given:
        return 1 / given["sd"] ** 2
    return 1 / given["var"] if "var" in given else given["precision"]


def _sample_at_mean(law: Law, n: Expr, mean: Expr, scatter: Expr, context: Context) -> Term:
    """Where the mean is sufficient, a sample counts as n observations there, up to a constant.

    A normal sample also carries its scatter about the mean, and then no constant is lost.
    """
    at_mean: Term = unscaled_terms(law, mean, context)[0] ** n
    if not scatter:
        return at_mean
    precision = _precision({name: context.read(node) for name, node in law.arguments})
    return at_mean * term([(E, -precision * scatter / 2)])


def _atom(x: Expr, value: Expr, weight: Expr, context: Context) -> Term:
    if x in context.variables:
        return term([(weight, 1)], points={x: value})
    return term([(weight, 1)], [Limit(x - value), Limit(value - x)])


def _at_observation(law: Law, x: Expr, context: Context) -> Term:
    terms = [one for one in unscaled_terms(law, x, context) if not one.is_zero]
    return terms[0] if len(terms) == 1 else term([(sum_of(terms, context), 1)])


def _scale(law: Law, context: Context) -> Term:
    """What makes it integrate to 1. A Density that holds an unknown must do so already."""
    bare = law.family == "Density" and not any(
        context.varies(context.symbols[x]) for x in law.names
    )
    if not (law.is_truncated or bare):
        return ONE
    x = own_variable(law, context)
    mass = integrate(unscaled_terms(law, x, context), [x], context)
    if not mass:
        raise ModelError(f"A {law.family} has no probability between its bounds.")
    return Term(mass[0].powers) ** -1 if len(mass) == 1 else term([(sum_of(mass, context), -1)])


def _proper_scale(law: Law, context: Context) -> Term:
    try:
        return _scale(law, context)
    except InfiniteError:
        raise ModelError(
            "A mixture's components must be proper, or its weights mean nothing."
        ) from None
