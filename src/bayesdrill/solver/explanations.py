"""How a model was read, in Markdown, with the formula and support of each distribution."""

from collections.abc import Iterator

import sympy

from bayesdrill.notation.families import POSITIVE, REAL
from bayesdrill.notation.latex import (
    expression_latex,
    law_latex,
    name_latex,
    proposition_latex,
    unworked_latex,
)
from bayesdrill.notation.law_formulas import density_latex, support_latex
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.statements import SampleSummary
from bayesdrill.notation.tree import Apply, Name, Node, names_in, number, substitute
from bayesdrill.solver.event_explanations import event_readings
from bayesdrill.solver.event_posterior import EventPosterior
from bayesdrill.solver.joint_explanations import joint_reading
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import Observed
from bayesdrill.solver.reading import Transformed
from bayesdrill.solver.symbolic.expressions import tidied, to_sympy
from bayesdrill.solver.symbolic.writing import latex

_MOST_LISTED = 12
# What a name alone does not tell a reader whose book uses another convention.
_CONVENTIONS = {
    "Geometric": "It counts the failures before the first success.",
    "NegativeBinomial": "It counts the failures, and not the trials.",
    "Uniform": "It is continuous, unlike `DiscreteUniform`.",
}


def what_was_read(posterior: Posterior) -> str:
    lines = (
        event_readings(posterior.events)
        if isinstance(posterior, EventPosterior)
        else _readings(posterior)
    )
    return "\n".join(f"- {line}" for line in lines)


def _readings(posterior: Posterior) -> Iterator[str]:
    model = posterior.model
    stated, problem = model.stated, model.problem
    paired = {name for joint in model.joints for name in joint.names}
    for joint in model.joints:
        yield f"Random variables: {joint_reading(joint, model)}"
    for name, law in stated.unknowns.items():
        if name in paired:
            continue
        role = "Unknown" if name in problem.parameters else "Not observed, so predicted"
        if not problem.observed:
            role = "Random variable"
        elif name not in problem.parameters and name in names_in(*problem.events):
            role = "Known only through an event"
        if name in model.samples:
            yield _sample(name, model.samples[name], law)
            continue
        if name in model.transformed:
            yield f"{role}: {_changed(model.transformed[name], problem.unknowns[name])}."
            continue
        explicit = problem.unknowns[name]
        meaning = _formula(name, explicit)
        if law != explicit and explicit.vector:
            meaning = f"Here that is ${law_latex(explicit, name)}$. {meaning}"
        elif law.family == "Jeffreys":
            meaning = f"This prior is the square root of the Fisher information. {meaning}"
        yield f"{role}: ${name_latex(name)} \\sim {law_latex(law, name)}$. {meaning}"
    for item in stated.data:
        if item.name in paired:
            yield f"Observed: ${name_latex(item.name)} = {expression_latex(item.data.nodes()[0])}$."
            continue
        law_shown = f"${name_latex(item.name)} \\sim {law_latex(item.law, item.name)}$"
        if item.name in model.transformed:
            law_shown = _changed(model.transformed[item.name], item.law)
        yield f"Observed: {law_shown}, {_data(item)}. {_formula(item.name, item.law)}"
        for name, covariate in item.covariates:
            listed = _listed(covariate.nodes())
            yield f"Known: ${name_latex(name)}$, with one value for each observation: {listed}."
    for event in stated.events:
        yield f"Observed: the event ${proposition_latex(event)}$."
    if not (stated.observed or paired or model.samples or model.space.conditions):
        yield "No value is observed. To observe one, add a statement such as `x = 7` or `x = k`."
    by_domain: dict[str, list[str]] = {}
    if ranges := [f"${proposition_latex(x)}$" for x in model.space.conditions]:
        yield f"The range of the parameters: {' and '.join(ranges)}."
    if not problem.unknowns:
        return
    for name, domain in model.verifier().domains.items():
        words = {REAL: "any number", POSITIVE: "positive"}.get(domain, domain.description)
        words = "the size of a sample" if Name(name) in model.space.sizes else words
        if name not in names_in(*model.space.conditions):
            by_domain.setdefault(words, []).append(f"${name_latex(name)}$")
    if by_domain:
        groups = (f"{', '.join(names)} ({words})" for words, names in by_domain.items())
        yield f"These symbols have no value, so they stay in the answers: {'; '.join(groups)}."


def _sample(name: str, size: Node, law: DistributionSpec) -> str:
    symbol = name_latex(name)
    return (
        rf"A sample: ${{{symbol}}}_1, \ldots, {{{symbol}}}_{{{expression_latex(size)}}}$ are "
        f"independent, and each is ${law_latex(law, name)}$. {_formula(name, law)}"
    )


def _changed(stated: Transformed, law: DistributionSpec) -> str:
    """A distribution that was stated for a function of a name, and what it means for the name."""
    name, transform = stated.transform.name, stated.transform
    own = stated.law.map(lambda node: substitute(node, {POINT: transform.function}))
    shown = f"${expression_latex(transform.function)} \\sim {law_latex(own, name)}$"
    if own.family == "Jeffreys":
        return f"{shown}, which is the same on every scale. {_formula(name, law).removesuffix('.')}"
    if own.atoms:
        return shown
    jacobian = tidied(to_sympy(transform.slope, {name: sympy.Symbol(name, positive=True)}))
    low, high = law.natural_ends
    low, high = law.lower or low, law.upper or high
    above = rf"{expression_latex(low)} < " if low else ""
    below = rf" < {expression_latex(high)}" if high else ""
    where = f" for ${above}{name_latex(name)}{below}$" if low or high else ""
    return (
        f"{shown}, so the density of ${name_latex(name)}$ is that density times the Jacobian "
        f"${latex(jacobian)}${where}"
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


def _formula(name: str, law: DistributionSpec) -> str:
    """Sentences that give the density or mass function, and the support."""
    symbol = name_latex(name)
    if law.components:
        return " ".join(
            f"Component {index} has weight ${expression_latex(weight)}$. {_formula(name, one)}"
            for index, (weight, one) in enumerate(law.components, 1)
        )
    if law.atoms:
        return "Each value is listed with its probability."
    if law.vector:
        return _vector_formula(symbol, law)
    noun = "mass function" if law.counts else "density"
    counts_trials = law.family == "Geometric" and (law.lower, law.upper) == (number(1), None)
    formula = density_latex(
        law, name, Apply("-", (Name(name), number(1))) if counts_trials else None
    )
    is_whole = counts_trials or not (law.is_truncated or law.has_formula)
    verb = "is" if is_whole else "is proportional to"
    support = support_latex(law, name)
    ending = " and so on." if support.endswith(r"\ldots") else "."
    sentence = f"Its {noun} {verb} ${formula}$, for ${support}${ending}"
    if counts_trials:
        return f"{sentence} It counts the trials up to and including the first success."
    is_plain = not law.is_truncated and law.natural_ends != (number(0), number(1))
    return f"{sentence} {_CONVENTIONS.get(law.family, '') if is_plain else ''}".rstrip()


def _vector_formula(symbol: str, law: DistributionSpec) -> str:
    part = f"{{{symbol}}}_j"
    if law.family == "Dirichlet":
        return (
            rf"Its density is proportional to $\prod_j {part}^{{a_j - 1}}$, where the $a_j$ are "
            f"these parameters, and the ${part}$ are positive and add up to 1."
        )
    size = law.arguments[0][1]
    ways = unworked_latex(Apply("factorial", (size,)))
    return (
        rf"Its mass function is ${ways} \prod_j p_j^{{{part}}} / {part}!$, where the $p_j$ are "
        f"these probabilities, and the counts ${part}$ add up to ${expression_latex(size)}$."
    )
