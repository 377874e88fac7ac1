"""The working for each kind of query, and for a prediction, as Markdown."""

from contextlib import suppress
from fractions import Fraction

from sympy import Symbol

from bayesdrill.notation.events import compare, conjuncts, joined
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.latex import expression_latex, name_latex, number_latex, proposition_latex
from bayesdrill.notation.queries import Query
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Constant, Name, names_in
from bayesdrill.solver.answers import Result, Value
from bayesdrill.solver.derived_variables import is_continuous_function
from bayesdrill.solver.event_explanations import event_reason
from bayesdrill.solver.event_posterior import EventPosterior
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.restating import is_monotone, name_for
from bayesdrill.solver.verified import Verified
from bayesdrill.solver.working import decisions, joints, means
from bayesdrill.solver.working.integrals import (
    Integrals,
    conditional_density,
    equals,
    exact_of,
    short_latex,
)

_DATA = r"\text{data}"
_ON_ITS_OWN_SCALE = ("mode", "hpd", "posterior", "prior", "density")
_STANDARDISE = (
    "Subtract this mean from each limit of the event, divide by the square root of this variance, "
    r"and use the standard normal distribution function $\Phi$."
)
_DEFINITIONS = {
    "mean": "The mean is the average of all the values, weighted by their probabilities.",
    "var": "The variance is the mean of the square, minus the square of the mean.",
    "sd": "The standard deviation is the square root of the variance.",
    "cov": "The covariance is the mean of the product, minus the product of the means.",
    "corr": "The correlation is the covariance, divided by the two standard deviations.",
    "mode": "The mode is the point at which the density or mass function is greatest.",
    "median": "The median is the least value at which the distribution function reaches 0.5.",
    "quantile": "A quantile is the least value at which the distribution function reaches the "
    "given probability.",
    "interval": "An equal-tailed interval leaves out the same probability on each side.",
    "hpd": "The highest-density set is the smallest set with the given probability. Every value "
    "inside it has at least as high a density, or probability, as every value outside it.",
    "P": "To find the probability, sum or integrate over all the values at which the event occurs.",
    "evidence": "The evidence is the likelihood, with all its constants, averaged over the prior.",
    "bayes_factor": "The Bayes factor is the posterior odds, divided by the prior odds.",
    "estimate": "The Bayes estimate is the action $d$ that minimises the expected loss.",
    "posterior": "This is the distribution given everything that is known.",
    "prior": "This is the distribution before any data are seen.",
    "density": "Sum or integrate the joint distribution over any other unknowns, and divide by "
    "the total. For a discrete variable, the result is a probability.",
    "conditional": "To find a full conditional distribution, hold the other unknowns fixed, and "
    "keep only the factors that contain this one.",
}
_DEFINITIONS["E"] = _DEFINITIONS["mean"]


def working(result: Result, posterior: Posterior) -> str:
    """How the answer is found, or only its definition if the terms are too hard to find."""
    query, own = result.query, result.given or posterior
    if isinstance(own, EventPosterior):
        return event_reason(query.arguments[0], own)
    steps, given = [], [_DATA] if posterior.model.problem.observed else []
    if result.given and query.condition:
        given.append(proposition_latex(query.condition))
        steps.append(f"We condition on ${given[-1]}$, which means that we treat it as known.")
        with suppress(ModelError, NotationError):
            steps.append(joints.condition_working(posterior, own, query.condition))
    with suppress(ModelError, NotationError):
        if linear := _linear_combination(query, own):
            steps.append(linear)
            if query.kind == "P":
                steps.append(_STANDARDISE)
            if query.kind in ("E", "mean", "var", "P", "posterior"):
                return "".join(steps)
        elif result.about and query.kind in _ON_ITS_OWN_SCALE:
            steps.append(change := _change_of_variable(result.about))
            if change and query.kind in ("density", "posterior") and not own.model.problem.observed:
                return " ".join(steps).replace("\n ", "\n")
    method = ""
    with suppress(ModelError, NotationError):
        # A condition with several solutions adds unknowns whose names would mean nothing here.
        if {*own.model.names} <= {*posterior.model.names}:
            method = _method(result, Integrals(own, ", ".join(given)), posterior)
    text = " ".join(filter(None, [*steps, method.strip() or _DEFINITIONS[query.kind]]))
    return text.replace("\n ", "\n")


def _linear_combination(query: Query, posterior: Posterior) -> str:
    if not (posterior.model.joints and query.arguments) or query.kind in ("cov", "corr"):
        return ""
    node = posterior.of(query.arguments[0]).subject
    return joints.linear_working(posterior, node) if len(query.arguments) == 1 else ""


def _change_of_variable(about: Posterior) -> str:
    model, subject = about.model, about.subject
    if isinstance(subject, Name):
        return ""
    if is_monotone(model, subject):
        return (
            f"Change the variable to ${name_latex(about.variable.unknown)} = "
            f"{expression_latex(subject)}$, which multiplies the density by a Jacobian."
        )
    if is_continuous_function(model.problem, subject):
        return joints.change_working(about, name_for(model, subject))
    return (
        f"Let ${name_latex(name_for(model, subject))} = {expression_latex(subject)}$. To find the "
        "probability of one of its values, add the probabilities of all the ways to get that value."
    )


def distribution_working(marginal: Posterior) -> str:
    """The derivation of one unknown's distribution. A prediction's starts from its integral."""
    problem, name = marginal.model.problem, marginal.unknown
    law, integrals = problem.unknowns[name], _unconditional(marginal)
    if normal := joints.normal_marginal(marginal):
        return normal
    if law.partner:
        with suppress(ModelError, NotationError):
            return joints.marginal_working(marginal) or marginal.steps
        return marginal.steps
    parents = integrals.unknowns_in(*law.nodes())
    if not parents or law.vector or problem.has_data_on(name):
        return marginal.steps
    symbol, others = name_latex(name), ", ".join(map(name_latex, parents))
    opening = (
        f"The predictive distribution of ${symbol}$ is its distribution given ${others}$, averaged "
        f"over the posterior of ${others}$:"
        if problem.observed
        else f"By the law of total probability, the distribution of ${symbol}$ is its distribution "
        f"given ${others}$, averaged over ${others}$:"
    )
    try:
        integral = integrals.average(parents, conditional_density(law, name))
    except (ModelError, NotationError):
        return marginal.steps
    return f"{opening}{integral.equation(integrals.label('f', symbol))}\n\n{marginal.steps}"


def _method(result: Result, integrals: Integrals, before_condition: Posterior) -> str:
    kind, arguments, value = result.query.kind, result.query.arguments, result.value
    posterior = integrals.posterior
    match kind:
        case "risk":
            return decisions.risk_working(arguments[0], arguments[1], before_condition)
        case "bayes_risk":
            return decisions.bayes_risk_working(result)
        case "evidence":
            return decisions.evidence_working(posterior)
        case "estimate":
            return decisions.estimate_working(arguments[0], integrals)
        case "P" if result.given:
            with suppress(ModelError, NotationError):
                if ratio := _conditional_probability(result.query, integrals, before_condition):
                    return ratio
    nodes = [posterior.of(node).subject for node in arguments]
    match kind, value:
        case "P", Verified() if integrals.unknowns_in(nodes[0]):
            label = integrals.label("P", proposition_latex(nodes[0]))
            return _DEFINITIONS[kind][:-1] + ":" + integrals.probability(nodes[0]).equation(label)
        case "bayes_factor", Verified():
            return decisions.bayes_factor_working(nodes[0], value, integrals)
        case "cov" | "corr", _:
            return means.covariance_working(nodes, kind == "corr", integrals)
        case "E", Verified():
            return means.mean_working(posterior.of(nodes[0]), value, integrals)
    about = result.about
    if not about or about.components:
        return ""
    if kind in ("mode", "hpd"):
        about = about.variable
        integrals = Integrals(about, integrals.given)
    match kind, value:
        case "mean", Verified():
            return means.mean_working(about, value, integrals)
        case "var", _:
            return means.variance_working(about, integrals)
        case "sd", _:
            variance = exact_of(about.var())
            root = rf"$\sqrt{{{short_latex(variance)}}}$"
            ending = f"The standard deviation is the square root of the variance, {root}."
            return f"{means.variance_working(about, integrals)}\n\n{ending}"
        case "mode", Verified():
            return means.mode_working(about, value, integrals)
        case "median" | "quantile" | "interval" | "hpd", _:
            levels = [evaluate(x) for x in nodes if not names_in(x)] or [Fraction(1, 2)]
            return _at_level(kind, about, levels[0], value, integrals)
    return ""


def _conditional_probability(query: Query, integrals: Integrals, before: Posterior) -> str:
    """P(A and B)/P(B), if the condition B is an event with a positive probability."""
    assert query.condition
    event, condition = query.arguments[0], query.condition
    both = joined("and", [*conjuncts(event), *conjuncts(condition)])
    bottom = exact_of(before.probability(condition))
    if not bottom:
        return ""
    top, plain = exact_of(before.probability(both)), _unconditional(before)
    above, below = (plain.label("P", proposition_latex(x)) for x in (both, condition))
    return (
        "By the definition of conditional probability,\n\n"
        rf"$${integrals.label('P', proposition_latex(event))} = \frac{{{above}}}{{{below}}} "
        rf"{equals(top, bottom)} \frac{{{short_latex(top)}}}{{{short_latex(bottom)}}}.$$"
    )


def _unconditional(posterior: Posterior) -> Integrals:
    return Integrals(posterior, _DATA if posterior.model.problem.observed else "")


def _at_level(
    kind: str, about: Posterior, level: Fraction, value: Value, integrals: Integrals
) -> str:
    if kind == "hpd":
        return _highest_density(about, level, value, integrals)
    if isinstance(value, Verified):
        return f"{_DEFINITIONS[kind]} {_reaching(about, level, value, 'q', integrals)}"
    assert isinstance(value, list)
    tail, (low, high) = (1 - level) / 2, value
    assert isinstance(low, Verified)
    assert isinstance(high, Verified)
    steps = [
        f"The equal-tailed interval from $l$ to $u$ leaves out a probability of "
        f"{'at most ' if about.is_discrete else ''}${number_latex(tail)}$ on each side.",
        _reaching(about, tail, low, "l", integrals),
        _reaching(about, 1 - tail, high, "u", integrals),
    ]
    # The two equations have the same legend, which is printed once.
    return "\n\n".join(dict.fromkeys("\n\n".join(steps).split("\n\n")))


def _reaching(
    about: Posterior, level: Fraction, end: Verified, letter: str, integrals: Integrals
) -> str:
    """The equation for one quantile or, for a discrete unknown, the step that passes the level."""
    subject, p = about.subject, number_latex(level)
    shown = expression_latex(subject)
    if about.is_discrete and end.is_rational:
        at = Constant(end.as_fraction())
        below, up_to = (exact_of(about.probability(compare(subject, x, at))) for x in ("<", "<="))
        point = number_latex(at.value)
        before, after = (integrals.label("P", f"{shown} {sign} {point}") for sign in ("<", r"\le"))
        return (
            f"Since ${before} {equals(below)} {short_latex(below)}$ and "
            f"${after} {equals(up_to)} {short_latex(up_to)}$, the distribution function first "
            f"reaches ${p}$ at ${point}$."
        )
    label = integrals.label("P", rf"{shown} \le {letter}")
    if isinstance(subject, Name) and integrals.is_continuous(subject.name):
        equation = integrals.between(subject.name, None, Symbol(letter)).equation(label, p)
        return f"Solve this equation for ${letter}$:{equation}"
    return rf"Find the least ${letter}$ for which ${label} \ge {p}$."


def _highest_density(about: Posterior, level: Fraction, value: Value, integrals: Integrals) -> str:
    p = number_latex(level)
    if about.is_discrete:
        return (
            "To find the highest-density set, take the values in order of their probabilities, "
            f"from the greatest down, until their total reaches ${p}$."
        )
    assert isinstance(value, list)
    if not isinstance(value[0], Verified):
        return (
            f"{_DEFINITIONS['hpd']} Here it has several parts, whose probabilities add up to ${p}$."
        )
    equation = integrals.between(about.unknown, Symbol("l"), Symbol("u")).equation("", p)
    return (
        "The highest-density interval is the shortest interval with this probability. Its ends $l$ "
        "and $u$ have equal densities, unless one is an end of the support. They also satisfy"
        + equation
    )
