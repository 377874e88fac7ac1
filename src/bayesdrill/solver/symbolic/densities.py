"""Each family's density, as on a blackboard. The numeric route has its own, written apart."""

from collections import Counter
from collections.abc import Iterable

import sympy
from sympy import E, Expr, S, Symbol, pi

from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.statements import SampleSummary
from bayesdrill.solver.problem import InfiniteError, ModelError, Observed
from bayesdrill.solver.supports import ordinary_point
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.elimination import integrate
from bayesdrill.solver.symbolic.expressions import IsZero, LazyGamma, rational, to_fraction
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
    terms_of,
)

_HALF = S.Half


def prior_terms(
    law: DistributionSpec, x: Symbol, context: Context, in_cases: bool = True
) -> tuple[list[Term], bool]:
    """An unknown's density, and whether it is proper."""
    terms = unscaled_terms(law, x, context, in_cases)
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


def unscaled_terms(
    law: DistributionSpec, x: Expr, context: Context, in_cases: bool = True
) -> list[Term]:
    """Cut to the law's bounds, but not yet renormalised."""
    bounds = [x - context.read(law.lower)] if law.lower else []
    bounds += [context.read(law.upper) - x] if law.upper else []
    if law.atoms:
        terms = [_atom(x, context.read(v), context.read(w), context) for v, w in law.atoms]
    elif law.components:
        terms = [
            one * term([(context.read(weight), 1)]) * _proper_scale(component, context)
            for weight, component in law.components
            for one in unscaled_terms(component, x, context, in_cases)
        ]
    elif law.partner:
        terms = _joint_terms(law, x, context)
    elif law.has_formula:
        given = {name: context.read(node, {POINT: x}) for name, node in law.arguments}
        bounds += [x - given["lo"]] if "lo" in given else []
        bounds += [given["hi"] - x] if "hi" in given else []
        cases = cases_of(given["f"], context) if x in context.variables else [(given["f"], [])]
        terms = [term([(f, 1)], limits) for f, limits in cases]
    elif law.family == "Laplace" and in_cases and x in context.variables:
        # Each side of the corner is an exponential kernel.
        location, scale = (context.read(node) for _, node in law.arguments)
        terms = [
            term([(2 * scale, -1), (E, -gap / scale)], [Limit(gap)])
            for gap in (location - x, x - location)
        ]
    else:
        powers, margins = _formula(law.family, x, {k: context.read(v) for k, v in law.arguments})
        terms = [term(powers, map(Limit, margins))]
    return expand([terms, [term((), map(Limit, bounds))]]) if bounds else terms


def _joint_terms(law: DistributionSpec, x: Expr, context: Context) -> list[Term]:
    """One name's factor of a joint density. The region gives the limits, and not the law's ends."""
    cases = cases_of(context.read(law.arguments[0][1], {POINT: x}), context)
    region = terms_of(context.read(law.region, {POINT: x}), context) if law.region else [ONE]
    sign = term((), [Limit(x)] if x.is_nonnegative else [])
    return expand([[term([(f, 1)], limits) for f, limits in cases], region, [sign]])


def own_variable(law: DistributionSpec, context: Context) -> Symbol:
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
            return [*_binomial(n, x), (p, x), (1 - p, n - x)], [x, n - x]
        case "Poisson":
            return [(given["mean"], x), (E, -given["mean"]), (LazyGamma(x + 1), -1)], [x]
        case "Geometric" | "NegativeBinomial":
            r, p = given.get("r", S.One), given["p"]
            return [*_binomial(x + r - 1, x), (p, r), (1 - p, x)], [x]
        case "BetaBinomial":
            n, a, b = given["n"], given["a"], given["b"]
            above, below = (n + 1, a + b, x + a, n - x + b), (x + 1, n - x + 1, a, b, n + a + b)
            return _gamma_ratio(above, below), [x, n - x]
        case "DiscreteUniform":
            return [(given["hi"] - given["lo"] + 1, -1)], [x - given["lo"], given["hi"] - x]
        case "Hypergeometric":
            total, good, n = given["population"], given["successes"], given["draws"]
            cells = [x, good - x, n - x, total - good - n + x]
            above = good + 1, total - good + 1, n + 1, total - n + 1
            return _gamma_ratio(above, [total + 1, *(cell + 1 for cell in cells)]), cells
        case "Beta":
            a, b = given["a"], given["b"]
            return [*_gamma_ratio([a + b], [a, b]), (x, a - 1), (1 - x, b - 1)], [x, 1 - x]
        case "Uniform":
            return [(given["hi"] - given["lo"], -1)], [x - given["lo"], given["hi"] - x]
        case "Pareto":
            a, least = given["shape"], given["min"]
            return [(a, 1), (least, a), (x, -a - 1)], [x - least]
        case "Gamma" | "Exponential":
            a, rate = given.get("shape", S.One), _rate(given)
            return [(rate, a), (LazyGamma(a), -1), (x, a - 1), (E, -rate * x)], [x]
        case "ChiSquare":
            return _formula("Gamma", x, {"shape": given["df"] / 2, "rate": _HALF})
        case "InverseGamma":
            a, b = given["shape"], given["scale"]
            return [(b, a), (LazyGamma(a), -1), (x, -a - 1), (E, -b / x)], [x]
        case "InverseChiSquare":
            a = given["df"] / 2
            return _formula("InverseGamma", x, {"shape": a, "scale": a * given["square"]})
        case "F":
            a, b = given["df1"] / 2, given["df2"] / 2
            return [*_gamma_ratio([a + b], [a, b]), (b / a, b), (x, a - 1), (x + b / a, -a - b)], [
                x
            ]
        case "Weibull":
            k, scale = given["shape"], given["scale"]
            return [(k, 1), (scale, -k), (x, k - 1), (E, -(x**k) / scale**k)], [x]
        case "Laplace":
            return [(2 * given["scale"], -1), (E, -abs(x - given["location"]) / given["scale"])], []
        case "Logistic":
            z = (x - given["location"]) / given["scale"]
            return [(given["scale"], -1), (E, -z), (1 + sympy.exp(-z), -2)], []
        case "LogNormal":
            powers, _ = _formula("Normal", sympy.log(x), {**given, "mean": given["mu"]})
            return [*powers, (x, -1)], [x]
        case "Normal" | "HalfNormal":
            precision, gap = _precision(given), x - given.get("mean", 0)
            powers = [(precision, _HALF), (2 * pi, -_HALF), (E, -precision * gap**2 / 2)]
        case "StudentT" | "HalfStudentT" | "Cauchy" | "HalfCauchy":
            df, scale, gap = given.get("df", S.One), given["scale"], x - given.get("location", 0)
            powers = [(LazyGamma((df + 1) / 2), 1), (LazyGamma(df / 2), -1), (df * pi, -_HALF)]
            powers += [(scale, -1), (1 + gap**2 / (df * scale**2), -(df + 1) / 2)]
        case _:
            raise ModelError(f"{family} has no density of one value.")
    return ([(2, 1), *powers], [x]) if family.startswith("Half") else (powers, [])


def _gamma_ratio(above: Iterable[Expr], below: Iterable[Expr]) -> list[Power]:
    return [*((LazyGamma(x), 1) for x in above), *((LazyGamma(x), -1) for x in below)]


def _binomial(n: Expr, k: Expr) -> list[Power]:
    return _gamma_ratio([n + 1], [k + 1, n - k + 1])


def _rate(given: dict[str, Expr]) -> Expr:
    return given["rate"] if "rate" in given else 1 / given["scale" if "scale" in given else "mean"]


def _precision(given: dict[str, Expr]) -> Expr:
    if "sd" in given:
        return 1 / given["sd"] ** 2
    return 1 / given["var"] if "var" in given else given["precision"]


def _sample_at_mean(
    law: DistributionSpec, n: Expr, mean: Expr, scatter: Expr, context: Context
) -> Term:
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
    if x.is_Symbol and value.is_number:
        return term([(weight * IsZero(x - value), 1)])
    return term([(weight, 1)], [Limit(x - value), Limit(value - x)])


def _at_observation(law: DistributionSpec, x: Expr, context: Context) -> Term:
    terms = [one for one in unscaled_terms(law, x, context) if not one.is_zero]
    return terms[0] if len(terms) == 1 else term([(sum_of(terms, context), 1)])


def _scale(law: DistributionSpec, context: Context) -> Term:
    """What makes it integrate to 1. A Density that holds an unknown must do so already."""
    bare = law.has_formula and not any(context.varies(context.symbols[x]) for x in law.names)
    if law.partner or not (law.is_truncated or bare):
        return ONE
    x = own_variable(law, context)
    mass = integrate(unscaled_terms(law, x, context), [x], context)
    if not mass:
        raise ModelError(f"A {law.family} has no probability between its bounds.")
    return Term(mass[0].powers) ** -1 if len(mass) == 1 else term([(sum_of(mass, context), -1)])


def _proper_scale(law: DistributionSpec, context: Context) -> Term:
    try:
        return _scale(law, context)
    except InfiniteError:
        raise ModelError(
            "A mixture's components must be proper, or its weights mean nothing."
        ) from None
