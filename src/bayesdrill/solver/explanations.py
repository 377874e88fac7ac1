"""A solution in words, as Markdown: what was read, and why each answer is what it is."""

from collections.abc import Iterator
from contextlib import suppress

from bayesdrill.notation.events import event_of
from bayesdrill.notation.families import POSITIVE, REAL
from bayesdrill.notation.latex import expression_latex, law_latex, name_latex, proposition_latex
from bayesdrill.notation.laws import POINT, Law
from bayesdrill.notation.queries import ACTION
from bayesdrill.notation.statements import SampleSummary
from bayesdrill.notation.tree import Name, Node, names_in, substitute
from bayesdrill.solver.event_explanations import event_readings, event_reason
from bayesdrill.solver.event_posterior import EventPosterior
from bayesdrill.solver.evidence import point_of
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import ModelError, Observed
from bayesdrill.solver.reading import Transformed
from bayesdrill.solver.solution import Result
from bayesdrill.solver.symbolic.losses import textbook_rule
from bayesdrill.solver.symbolic.writing import latex

_MOST_LISTED = 12
_ON_ITS_OWN_SCALE = ("mode", "hpd", "posterior", "prior", "density")
_FAMILIES = {
    "Beta": "a beta with parameters $a$ and $b$",
    "Gamma": "a gamma with shape $a$ and rate $b$",
    "InverseGamma": "an inverse gamma with shape $a$ and scale $b$",
    "Pareto": "a Pareto with shape $a$ and minimum $m$",
    "Normal": "a normal with mean $m$ and variance $v$",
    "StudentT": r"a t with $\nu$ degrees of freedom, location $m$ and scale $s$",
    "Uniform": "a uniform from $l$ to $h$",
}
# The mean, the variance and the mode.
_FORMULAS = {
    "Beta": (
        "$a/(a + b)$",
        r"$\dfrac{ab}{(a + b)^2 (a + b + 1)}$",
        "$(a - 1)/(a + b - 2)$ if both exceed 1, and otherwise an end",
    ),
    "Gamma": ("$a/b$", "$a/b^2$", "$(a - 1)/b$ if $a > 1$, and otherwise 0"),
    "InverseGamma": ("$b/(a - 1)$", r"$\dfrac{b^2}{(a - 1)^2 (a - 2)}$", "$b/(a + 1)$"),
    "Pareto": ("$a m/(a - 1)$", r"$\dfrac{a m^2}{(a - 1)^2 (a - 2)}$", "$m$"),
    "Normal": ("$m$", "$v$", "$m$"),
    "StudentT": ("$m$", r"$s^2 \nu/(\nu - 2)$", "$m$"),
    "Uniform": ("$(l + h)/2$", "$(h - l)^2/12$", "not unique"),
}
_DEFINITIONS = {
    "mean": "The mean weights each value by its posterior probability.",
    "var": "The variance is the mean of the square, less the square of the mean.",
    "sd": "The standard deviation is the square root of the variance.",
    "mode": "The mode is where the posterior is highest.",
    "median": "The median is the least value with half of the posterior at or below it.",
    "quantile": "This is the least value with that much of the posterior at or below it.",
    "interval": "The equal-tailed interval leaves half of the remaining probability on each side.",
    "hpd": "Lower a level line over the posterior until the values above it hold that probability.",
    "evidence": "The evidence is the likelihood, with all its constants, averaged over the prior.",
    "cov": "The covariance is the mean of the product, less the product of the means.",
    "corr": "The correlation is the covariance, divided by the two standard deviations.",
    "posterior": "The posterior is likelihood times prior, rescaled to a total of 1.",
    "prior": "This is the distribution before any data are seen.",
    "density": "The density is likelihood times prior, with any other unknowns summed or "
    "integrated out, divided by its total. For a discrete variable, it is a probability.",
    "conditional": "Hold the other unknowns fixed, and keep only the factors that hold this one.",
}


def what_was_read(posterior: Posterior) -> str:
    lines = (
        event_readings(posterior.events)
        if isinstance(posterior, EventPosterior)
        else _readings(posterior)
    )
    return "\n".join(f"- {line}" for line in lines)


def reason(result: Result, posterior: Posterior) -> str:
    query, posterior = result.query, result.given or posterior
    if isinstance(posterior, EventPosterior):
        return event_reason(query.arguments[0], posterior)
    steps = []
    if result.given and query.condition:
        steps.append(f"Take ${proposition_latex(query.condition)}$ as known.")
    about = result.about
    if about and query.kind in _ON_ITS_OWN_SCALE and not isinstance(about.subject, Name):
        with suppress(ModelError):
            steps.append(
                f"Change the variable to ${name_latex(about.variable.unknown)} = "
                f"{expression_latex(about.subject)}$, which multiplies the density by a Jacobian."
            )
    return " ".join([*steps, _method(result, posterior)])


def _method(result: Result, posterior: Posterior) -> str:
    query = result.query
    shown = [expression_latex(node) for node in query.arguments]
    match query.kind:
        case "P" | "bayes_factor":
            return _event_reason(query.kind, query.arguments[0], posterior)
        case "E":
            return f"Average ${shown[0]}$ over the posterior."
        case "estimate":
            loss = posterior.read_loss(query.arguments[0], {})
            context = posterior.model.context_for(names_in(loss) - {ACTION})
            rule = textbook_rule(context.node(loss), context.routes.symbolic)
            return f"Choose $d$ to minimise the posterior mean of ${shown[0]}$. {rule}"
        case "risk":
            return (
                f"Put $d = {shown[0]}$ in the loss ${shown[1]}$, and average over the data alone."
            )
        case "bayes_risk":
            rule = f"$d = {shown[0]}$" if len(shown) > 1 else "the Bayes rule"
            if result.rule and result.rule.exact is not None:
                rule += f", $d = {latex(result.rule.exact)}$,"
            return f"Put {rule} in the loss ${shown[-1]}$, and average over both data and prior."
    return _textbook_formula(result) or _DEFINITIONS[query.kind]


def _readings(posterior: Posterior) -> Iterator[str]:
    model = posterior.model
    stated, problem = model.stated, model.problem
    for name, law in stated.unknowns.items():
        role = "Unknown" if name in problem.parameters else "Not observed, so predicted"
        if name not in problem.parameters and name in names_in(*problem.events):
            role = "Known only through an event"
        if name in model.transformed:
            yield f"{role}: {_changed(model.transformed[name], problem.unknowns[name])}."
            continue
        meaning = (
            _written_out(name, problem.unknowns[name]) if law != problem.unknowns[name] else ""
        )
        yield f"{role}: ${name_latex(name)} \\sim {law_latex(law, name)}${meaning}."
    for item in stated.data:
        law_shown = f"${name_latex(item.name)} \\sim {law_latex(item.law, item.name)}$"
        if item.name in model.transformed:
            law_shown = _changed(model.transformed[item.name], item.law)
        yield f"Observed: {law_shown}, {_data(item)}."
        for name, covariate in item.covariates:
            listed = _listed(covariate.nodes())
            yield f"Known: ${name_latex(name)}$, with one value for each observation: {listed}."
    for event in stated.events:
        yield f"Observed: the event ${proposition_latex(event)}$."
    if not stated.observed:
        yield "Nothing is observed, so these are prior answers. To observe a symbol, write `x = k`."
    by_domain: dict[str, list[str]] = {}
    for name, domain in model.verifier().domains.items():
        words = {REAL: "any number", POSITIVE: "positive"}.get(domain, domain.description)
        by_domain.setdefault(words, []).append(f"${name_latex(name)}$")
    if by_domain:
        groups = (f"{', '.join(names)} ({words})" for words, names in by_domain.items())
        yield f"Free: {'; '.join(groups)}."


def _written_out(name: str, law: Law) -> str:
    if law.vector:
        return f", which here is ${law_latex(law, name)}$"
    given = {key: expression_latex(substitute(x, {POINT: Name(name)})) for key, x in law.arguments}
    low, high = given.get("lo", r"-\infty"), given.get("hi", r"\infty")
    source = " (the root of its Fisher information)" if given["f"] != "1" else ""
    return f", a density proportional to ${given['f']}${source} on $({low}, {high})$"


def _changed(stated: Transformed, law: Law) -> str:
    """A distribution that was stated for a function of a name, and what it means for the name."""
    name, transform = stated.transform.name, stated.transform
    own = stated.law.map(lambda node: substitute(node, {POINT: transform.function}))
    return (
        f"${expression_latex(transform.function)} \\sim {law_latex(own, name)}$. With the Jacobian "
        f"${expression_latex(transform.slope)}$, this is ${name_latex(name)} \\sim "
        f"{law_latex(law, name)}$"
    )


def _listed(nodes: list[Node]) -> str:
    listed = ", ".join(f"${expression_latex(node)}$" for node in nodes[:_MOST_LISTED])
    return f"{listed}, …" if len(nodes) > _MOST_LISTED else listed


def _data(item: Observed) -> str:
    shown = [expression_latex(node) for node in item.data.nodes()]
    if isinstance(item.data, SampleSummary):
        spread = f" and standard deviation ${shown[2]}$" if item.data.sd else ""
        return f"with ${shown[0]}$ independent values whose mean is ${shown[1]}${spread}"
    if len(shown) == 1:
        return f"with ${name_latex(item.name)} = {shown[0]}$"
    listed = _listed(item.data.nodes())
    return (
        f"with counts {listed}"
        if item.law.vector
        else f"with {len(shown)} independent values: {listed}"
    )


def _event_reason(kind: str, event: Node, posterior: Posterior) -> str:
    where = f"${proposition_latex(event)}$"
    if kind == "P":
        return f"Add up the posterior probability where {where}."
    if point_of(event_of(substitute(event, posterior.model.constants)), posterior.model):
        return (
            f"This is the probability of the data if {where}, over their probability averaged "
            "across the whole prior."
        )
    return f"This is the posterior odds that {where}, over the prior odds."


def _textbook_formula(result: Result) -> str:
    about, kind = result.about, result.query.kind
    place = {"mean": 0, "var": 1, "sd": 1, "mode": 2}.get(kind)
    if place is None or not (about and isinstance(about.subject, Name)) or about.components:
        return ""
    text = about.description.text if about.description else ""
    family = text.partition("(")[0]
    if family not in _FORMULAS or "lower=" in text or "upper=" in text:
        return ""
    words, formula = _FAMILIES[family], _FORMULAS[family][place]
    if kind == "sd":
        return f"It is the square root of the variance, which for {words} is {formula}."
    return f"For {words}, the {'variance' if kind == 'var' else kind} is {formula}."
