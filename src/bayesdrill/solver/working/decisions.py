"""The working for an estimate, a risk, the evidence and a Bayes factor."""

from contextlib import suppress
from dataclasses import replace

from bayesdrill.notation.events import event_of
from bayesdrill.notation.latex import expression_latex, name_latex, proposition_latex
from bayesdrill.notation.law_formulas import ends_of, factor_latex, tidy_latex
from bayesdrill.notation.queries import ACTION
from bayesdrill.notation.statements import Sample
from bayesdrill.notation.tree import Apply, Name, Node, names_in, substitute
from bayesdrill.solver.answers import Result
from bayesdrill.solver.evidence import point_of
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import ModelError, Observed
from bayesdrill.solver.risks import Experiment
from bayesdrill.solver.symbolic.expressions import tidied
from bayesdrill.solver.symbolic.losses import textbook_rule
from bayesdrill.solver.symbolic.writing import latex, to_node
from bayesdrill.solver.verified import Verified
from bayesdrill.solver.working.integrals import (
    Integrals,
    conditional_density,
    equals,
    exact_of,
    fits,
    over,
    short_latex,
)


def estimate_working(typed: Node, integrals: Integrals) -> str:
    posterior = integrals.posterior
    loss = posterior.read_loss(typed, {})
    context = posterior.model.context_for(names_in(loss) - {ACTION})
    rule, averaged = textbook_rule(context.node(loss), context.routes.symbolic)
    integral = integrals.average(integrals.unknowns_in(loss), factor_latex(loss))
    expected = "posterior expected loss" if integrals.given else "expected loss"
    steps = [
        f"The Bayes estimate is the action $d$ that minimises the {expected},"
        + integral.equation(r"\rho(d)"),
        rule,
    ]
    with suppress(ModelError):
        values = []
        for expression in averaged:
            mean = exact_of(posterior.expectation(to_node(expression, posterior.model.names)))
            values.append(f"$E({latex(expression)}) {equals(mean)} {short_latex(mean)}$")
        if values:
            steps.append(f"In this problem, {' and '.join(values)}.")
    return "\n\n".join(steps)


def risk_working(rule: Node, loss: Node, posterior: Posterior) -> str:
    text = (
        "The risk is the average loss over all the data that could be observed, with the parameter "
        f"held fixed. Put the rule $d = {expression_latex(rule)}$ into the loss "
        f"${expression_latex(loss)}$"
    )
    problem, incurred = posterior.model.problem, substitute(loss, {ACTION: rule})
    data = names_in(incurred) & {*Experiment(posterior).data}
    drawn = [(name, law) for name, law in problem.laws if name in data]
    if len(drawn) != 1 or len(data) != 1 or drawn[0][1].vector:
        mean = rf"E\left({tidy_latex(incurred)} \mid \text{{parameter}}\right)"
        return f"{text}:\n\n$$R = {mean}.$$"
    ((name, law),) = drawn
    low, high = (
        tidy_latex(end) if end else infinity
        for end, infinity in zip(ends_of(law), (r"-\infty", r"\infty"), strict=True)
    )
    body = rf"{factor_latex(incurred)} \times {conditional_density(law, name)}"
    return f"{text}:\n\n$$R = {over(name, body, law.is_discrete, low, high, not law.counts)}.$$"


def bayes_risk_working(result: Result) -> str:
    *given, loss = map(expression_latex, result.query.arguments)
    rule = f"the rule $d = {given[0]}$" if given else "the Bayes rule"
    if result.rule and result.rule.exact is not None:
        rule += f", $d = {latex(result.rule.exact)}$,"
    return (
        f"Put {rule} into the loss $L = {loss}$. The average of $L$ over the data, with the "
        "parameter held fixed, is the risk. The Bayes risk is the average of the risk over the "
        "prior. This is the law of total expectation:\n\n"
        r"$$r = E\left(E(L \mid \text{parameter})\right).$$"
    )


def evidence_working(posterior: Posterior) -> str:
    text = (
        "The evidence, or marginal likelihood, is the likelihood averaged over the prior. No "
        "constant may be dropped here"
    )
    prior, observed = _before_data(posterior), posterior.model.problem.observed
    names = prior.unknowns_in(*(node for item in observed for node in item.law.nodes()))
    if not names:
        return f"{text}."
    likelihood = r" \times ".join(map(_likelihood, observed))
    if not fits(likelihood) or any(item.is_event or item.law.vector for item in observed):
        likelihood = rf"f(\text{{data}} \mid {', '.join(map(name_latex, names))})"
    return f"{text}:" + prior.average(names, likelihood).equation(r"m(\text{data})")


def bayes_factor_working(event: Node, value: Verified, integrals: Integrals) -> str:
    posterior, shown = integrals.posterior, proposition_latex(event)
    if point_of(event_of(event), posterior.model):
        text = (
            f"The Bayes factor is the likelihood of the data if ${shown}$, divided by their "
            "marginal likelihood, which is the likelihood averaged over the whole prior:\n\n"
            rf"$$B = \frac{{f(\text{{data}} \mid {shown})}}{{m(\text{{data}})}}"
        )
        with suppress(ModelError):
            bottom = exact_of(posterior.evidence())
            top = exact_of(value) * bottom
            text += rf" {equals(top, bottom)} \frac{{{short_latex(top)}}}{{{short_latex(bottom)}}}"
        return f"{text}.$$"
    steps = ["The Bayes factor is the posterior odds of the hypothesis, divided by its prior odds."]
    for stage, one in (("posterior", integrals), ("prior", _before_data(posterior))):
        equation = one.probability(event).equation(one.label("P", shown))
        # Each side is found separately, since a rounded 1 - p may have no correct figure left.
        top, bottom = (
            exact_of(one.posterior.probability(x)) for x in (event, Apply("not", (event,)))
        )
        odds = tidied(top / bottom)
        steps += [
            f"The {stage} probability of the hypothesis is{equation}",
            f"Dividing it by the probability of the complement gives the {stage} odds:\n\n"
            rf"$$\frac{{{short_latex(top)}}}{{{short_latex(bottom)}}} {equals(top, bottom, odds)} "
            f"{short_latex(odds)}.$$",
        ]
    return "\n\n".join(steps)


def _before_data(posterior: Posterior) -> Integrals:
    model = posterior.model
    return Integrals(Posterior(model.restated(replace(model.problem, observed=()))), "")


def _likelihood(item: Observed) -> str:
    if isinstance(item.data, Sample) and len(item.data.values) == 1:
        return conditional_density(item.law, item.name, item.data.values[0])
    each = conditional_density(item.law, item.name, Name(f"{item.name}_i"))
    return rf"\left[\prod_{{i = 1}}^{{{expression_latex(item.size)}}} {each}\right]"
