"""The working for a mean, a variance, a covariance or a mode."""

from contextlib import suppress

import sympy
from sympy import Expr

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.latex import (
    expression_latex,
    name_latex,
    rounded_latex,
    unworked_latex,
)
from bayesdrill.notation.law_formulas import tidy, tidy_latex
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Apply, Constant, Name, Node, combine, names_in, number
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.symbolic.expressions import evaluated
from bayesdrill.solver.verified import TOLERANCE, Verified, agree
from bayesdrill.solver.verifier import CheckPoint
from bayesdrill.solver.working.integrals import (
    Integrals,
    equals,
    exact_of,
    operand_latex,
    prints_exactly,
    short_latex,
)
from bayesdrill.solver.working.moments import formula_for, general_formula

VARIANCE = r"\operatorname{Var}"
_NOUNS = {"mean": "mean", "var": "variance", "mode": "mode"}


def mean_working(about: Posterior, value: Verified, integrals: Integrals) -> str:
    with suppress(ModelError):
        if working := _total_expectation(about, value, integrals):
            return working
    label = integrals.label("E", expression_latex(about.subject))
    definition = "The mean is the average of all the values, weighted by their probabilities:"
    equation = integrals.mean(about.subject).equation(label)
    return f"{definition}{equation}\n\n{_family_formula(about, 'mean', value)}"


def variance_working(about: Posterior, integrals: Integrals) -> str:
    value = about.var()
    with suppress(ModelError):
        if working := _total_variance(about, value, integrals):
            return working
    subject, mean = about.subject, exact_of(about.mean())
    label = integrals.label(VARIANCE, expression_latex(subject))
    mean_label = integrals.label("E", expression_latex(subject))
    if formula := _family_formula(about, "var", value):
        return f"{_about_the_mean(about, mean, integrals)}\n\n{formula}"
    square = _square(subject)
    second = exact_of(about.expectation(square))
    # Rounded terms would cancel, and leave too few figures of the variance.
    if equals(mean, second) != "=":
        return _about_the_mean(about, mean, integrals)
    return (
        "The variance is the mean of the square, minus the square of the mean. The mean is "
        f"${mean_label} = {short_latex(mean)}$, and the mean of the square is"
        + integrals.mean(square).equation(
            integrals.label("E", expression_latex(square)), short_latex(second)
        )
        + f"\n\nTherefore\n\n$${label} = {short_latex(second)} - "
        rf"\left({short_latex(mean)}\right)^2.$$"
    )


def covariance_working(nodes: list[Node], is_scaled: bool, integrals: Integrals) -> str:
    posterior, product = integrals.posterior, combine("*", *nodes)
    both, first, second = (_mean_of(x, integrals) for x in (product, *nodes))
    pair = ", ".join(map(expression_latex, nodes))
    covariance = integrals.label(r"\operatorname{Cov}", pair)
    text = (
        "The covariance is the mean of the product, minus the product of the means. The mean of "
        "the product is"
        + integrals.mean(product).equation(integrals.label("E", expression_latex(product)))
        + f"\n\nTherefore\n\n$${covariance} {equals(both, first, second)} {short_latex(both)} - "
        rf"{operand_latex(first)} \times {operand_latex(second)}.$$"
    )
    if not is_scaled:
        return text
    top, *variances = map(
        exact_of, (posterior.cov(*nodes), *(posterior.of(x).var() for x in nodes))
    )
    bottom = r" \times ".join(map(operand_latex, variances))
    label = integrals.label(r"\operatorname{Corr}", pair)
    return (
        f"{text}\n\nThe correlation is the covariance divided by the square root of the product of "
        f"the variances:\n\n$${label} {equals(top, *variances)} "
        rf"\frac{{{short_latex(top)}}}{{\sqrt{{{bottom}}}}}.$$"
    )


def mode_working(about: Posterior, value: Verified, integrals: Integrals) -> str:
    density = integrals.label("f", name_latex(about.unknown))
    if about.is_discrete:
        return f"The mode is the value with the greatest probability ${density}$."
    return (
        f"The mode is the value at which the density ${density}$ is greatest. Compare the ends of "
        "the support, any corners, and the points where the derivative of the log density is "
        f"zero.\n\n{_family_formula(about, 'mode', value)}"
    )


def _square(node: Node) -> Node:
    return Apply("^", (node, number(2)))


def _about_the_mean(about: Posterior, mean: Expr, integrals: Integrals) -> str:
    shown = expression_latex(about.subject)
    gap = rf"\left({shown} - {operand_latex(mean)}\right)^2"
    integral = integrals.average(integrals.unknowns_in(about.subject), gap)
    return (
        "The variance is the average squared distance from the mean, which is "
        f"${integrals.label('E', shown)} {equals(mean)} {short_latex(mean)}$. So"
        + integral.equation(integrals.label(VARIANCE, shown))
    )


def _family_formula(about: Posterior, kind: str, value: Verified) -> str:
    """The standard formula with this distribution's parameters, if it gives the checked value."""
    described = about.description if isinstance(about.subject, Name) else None
    law = described.law if described else None
    general = general_formula(law, kind) if law else None
    if not (described and law and general):
        return ""
    formula = formula_for(law, kind)
    assert formula
    if not _is_same(formula, exact_of(value), about):
        return ""
    opening = f"For ${described.latex}$, the {_NOUNS[kind]} is"
    if isinstance(general, Name):
        return f"{opening} the parameter ${rounded_latex(formula)}$."
    if law.names & names_in(general):
        # The model's own a and b are not the a and b of the general formula.
        return f"{opening} given by a standard formula:\n\n$${unworked_latex(formula)}.$$"
    numbers = f" = {unworked_latex(formula)}" if prints_exactly(law) else ""
    return f"{opening} given by a standard formula:\n\n$${unworked_latex(general)}{numbers}.$$"


def _is_same(formula: Node, value: Expr, about: Posterior) -> bool:
    check_point = CheckPoint(about.model.verifier().reference_point)
    try:
        expected = evaluate(check_point(formula))
    except NotationError:
        return False
    return bool(abs(evaluated(check_point.of(value)) - expected) <= TOLERANCE * abs(expected))


def _conditional_moments(name: str, integrals: Integrals) -> tuple[str, Node, Node] | None:
    """The unknowns that a name depends on, in LaTeX, and its mean and variance given them."""
    problem = integrals.posterior.model.problem
    law = problem.unknowns.get(name)
    # Once something that depends on it is observed, its stated law no longer gives its moments.
    if not law or problem.has_data_on(name) or not (parents := integrals.unknowns_in(*law.nodes())):
        return None
    mean, variance = formula_for(law, "mean"), formula_for(law, "var")
    if not (mean and variance):
        return None
    return ", ".join(map(name_latex, parents)), tidy(mean), tidy(variance)


def _total_expectation(about: Posterior, value: Verified, integrals: Integrals) -> str:
    match about.subject:
        case Name(name) | Apply("^", (Name(name), Constant(2))):
            moments = _conditional_moments(name, integrals)
        case _:
            return ""
    if not moments:
        return ""
    parents, inner, variance = moments
    if not isinstance(about.subject, Name):
        inner = tidy(combine("+", variance, _square(inner)))
    _confirm("the law of total expectation", _mean_of(inner, integrals), value)
    shown = expression_latex(about.subject)
    conditional = rf"E\left({shown} \mid {parents}\right)"
    text = (
        f"Use the law of total expectation: first find the mean given ${parents}$, and then "
        f"average it over ${parents}$. Here ${conditional} = {tidy_latex(inner)}$"
    )
    if not integrals.unknowns_in(inner):
        return f"{text}, which is a constant."
    both = f"{integrals.label('E', shown)} = {integrals.label('E', tidy_latex(inner))}"
    return f"{text}, so{integrals.mean(inner).equation(both)}"


def _total_variance(about: Posterior, value: Verified, integrals: Integrals) -> str:
    subject = about.subject
    moments = _conditional_moments(subject.name, integrals) if isinstance(subject, Name) else None
    if not moments:
        return ""
    parents, mean, variance = moments
    within = _mean_of(variance, integrals)
    between = exact_of(about.of(mean).var()) if integrals.unknowns_in(mean) else sympy.S.Zero
    _confirm("the law of total variance", within + between, value)
    shown = expression_latex(subject)
    given_mean, given_variance = (rf"{x}({shown} \mid {parents})" for x in ("E", VARIANCE))
    label = integrals.label(VARIANCE, shown)
    inner_mean, inner_variance = tidy_latex(mean), tidy_latex(variance)
    return (
        "Use the law of total variance. The variance is the mean of the conditional variance, plus "
        f"the variance of the conditional mean:\n\n$${label} = "
        f"{integrals.label('E', given_variance)} + {integrals.label(VARIANCE, given_mean)}.$$\n\n"
        f"Here ${given_variance} = {inner_variance}$ and ${given_mean} = {inner_mean}$. "
        "So the two terms are\n\n"
        f"$${integrals.label('E', inner_variance)} {equals(within)} {short_latex(within)}$$\n\n"
        f"and\n\n$${integrals.label(VARIANCE, inner_mean)} {equals(between)} "
        f"{short_latex(between)}.$$\n\nThe variance is their sum."
    )


def _mean_of(node: Node, integrals: Integrals) -> Expr:
    if integrals.unknowns_in(node):
        return exact_of(integrals.posterior.expectation(node))
    return integrals.posterior.model.context_for(integrals.posterior.model.names[:1]).read(node)


def _confirm(law: str, total: Expr, value: Verified) -> None:
    """Holds the working to the answer, since the conditional moments came from a table."""
    if total.is_number and not value.is_formula and not value.beyond_floats:
        agree(law, total, value.value, "formula", spread=1e-6)
