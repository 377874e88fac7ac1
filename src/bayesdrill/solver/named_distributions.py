"""A posterior as a named distribution. The check reads back the text that is printed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bayesdrill.checks import Check
from bayesdrill.errors import unknown_name
from bayesdrill.notation.equivalence import reference
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.families import FAMILIES
from bayesdrill.notation.latex import law_latex, name_latex, rounded_latex
from bayesdrill.notation.law_parser import parse_law
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import NAMED_CONSTANTS, Constant, Name, Node, substitute
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver.bound_model import BoundModel, QueryContext
from bayesdrill.solver.numeric import summaries
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.symbolic.continuous_forms import Named
from bayesdrill.solver.symbolic.expressions import tidied
from bayesdrill.solver.symbolic.naming import describe, family_of
from bayesdrill.solver.symbolic.steps import derivation_steps, is_tabled
from bayesdrill.solver.symbolic.writing import notation, parameter_notation
from bayesdrill.solver.vectors import components_of
from bayesdrill.solver.verified import TOLERANCE, DisagreementError, Verified
from bayesdrill.solver.verifier import CheckPoint


@dataclass(frozen=True)
class NamedDistribution:
    """A distribution to print. One that the solver derived has a check."""

    latex: str
    check: Check | None = None
    text: str = ""
    law: DistributionSpec | None = None
    """The checked law of the unknown, unless that is a count which starts away from zero."""


def named(model: BoundModel, name: str) -> NamedDistribution | None:
    law = model.problem.unknowns.get(name)
    if law and law.vector:
        return _dirichlet(model, name) if law.family == "Dirichlet" else None
    context = model.context_for([name])
    text = describe(context.routes.symbolic)
    if text is None:
        return None
    try:
        start, law = _read_back(text, name, context)
    except NotationError:
        return None
    _hold_to_second_route(context, name, law, text, start)
    latex = (f"{rounded_latex(start)} + " if start else "") + law_latex(law, name, rounded_latex)
    return NamedDistribution(latex, Check(context.routes.method), text, None if start else law)


def check_kernel(model: BoundModel, name: str, law: DistributionSpec, of_prior: bool) -> Check:
    """Checks an author's kernel against the posterior, or against a possibly improper prior."""
    context, written = model.context_for([name]), dict(law.arguments)["f"]
    if not of_prior:
        _hold_to_second_route(context, name, law, expression_text(written).replace(POINT, name))
        return Check(context.routes.method)
    prior = model.problem.unknowns[name]
    if prior.family != "Density" or prior.names | law.names:
        raise ModelError(
            "Only a Jeffreys or Density prior with no free symbols has a kernel to check."
        )
    low, high = (dict(law.arguments).get(end) for end in ("lo", "hi"))
    domain = (POINT, low and float(evaluate(low)), high and float(evaluate(high)))
    if reference(dict(prior.arguments)["f"], (domain,), POINT).compare(written) != "same":
        raise DisagreementError(
            f"The prior of {name} is not proportional to the kernel as written."
        )
    return Check("quadrature" if model.stated.unknowns[name].family == "Jeffreys" else "formula")


def _hold_to_second_route(
    context: QueryContext, name: str, law: DistributionSpec, text: str, start: Node | None = None
) -> None:
    for check_point in context.verifier.check_points(f"the posterior of {name}"):
        with np.errstate(all="ignore"):
            shift = float(evaluate(check_point(start))) if start else 0
            gap = summaries.distance(
                context.routes.numeric(check_point), law.map(check_point), shift
            )
        if not gap < TOLERANCE:
            raise DisagreementError(
                f"The two routes disagree on the posterior of {name}: the derivation gives {text}, "
                f"and {context.routes.method} gives probabilities that differ by {gap:.3g}."
            )


def steps(model: BoundModel, name: str, distribution: NamedDistribution | None) -> str:
    """The derivation in Markdown, with this problem's numbers."""
    law = model.problem.unknowns.get(name)
    if law and law.vector:
        text = (
            f"Each count in ${name_latex(name)}$ is binomial, given its own probability."
            if not distribution
            else "The likelihood is the product of the probabilities, each raised to the power of "
            "its count. The Dirichlet prior has the same form, so we add each count to the "
            "matching parameter:"
            if model.problem.observed
            else f"The model states the distribution of ${name_latex(name)}$:"
        )
    else:
        symbolic = model.context_for([name]).routes.symbolic
        text = derivation_steps(symbolic, bool(distribution))
        if is_tabled(symbolic):
            if name in model.problem.parameters or not _is_standard(distribution):
                return text
            text += "\n\nThese are the probabilities of a standard distribution:"
    given = r" \mid \text{data}" if model.problem.observed else ""
    return text + (
        f"\n\n$${name_latex(name)}{given} \\sim {distribution.latex}.$$" if distribution else ""
    )


def _is_standard(distribution: NamedDistribution | None) -> bool:
    return bool(distribution and distribution.law and FAMILIES[distribution.law.family].density)


def improper_prior(model: BoundModel, name: str) -> NamedDistribution:
    """An improper prior, as it was written out. Only a derived one has a check."""
    law, context = model.problem.unknowns[name], model.context_for([name])
    given = {
        key: notation(tidied(context.read(substitute(node, {POINT: Name(name)}))))
        for key, node in law.arguments
    }
    text = f"{law.family}({given['f']}, {given.get('lo', '-inf')}, {given.get('hi', 'inf')})"
    is_derived = model.stated.unknowns[name].family == "Jeffreys" or name in model.transformed
    return NamedDistribution(
        law_latex(_read_back(text, name, context)[1], name),
        Check("quadrature") if is_derived else None,
        text,
    )


def like(context: QueryContext, parameters: Sequence[Fraction]) -> NamedDistribution:
    family, given = _whole_family(context)
    law = DistributionSpec(family, tuple(zip(given, map(Constant, parameters), strict=True)))
    text = (
        f"{family}({', '.join(f'{name}={x}' for name, x in zip(given, parameters, strict=True))})"
    )
    return NamedDistribution(law_latex(law, context.routes.target, rounded_latex), text=text)


def parameter(context: QueryContext, name: str) -> Verified:
    """A parameter of the posterior, which the check finds from the mean and variance."""
    family, derived = _whole_family(context)
    if family not in ("Beta", "Gamma") or name not in derived:
        known = derived if family in ("Beta", "Gamma") else ["mean()", "var()"]
        raise ModelError(unknown_name(f"{family} parameter", name, known))

    def matched(second: NumericMarginal, _: CheckPoint) -> float:
        mean, var = summaries.mean_and_variance(second)
        var = float(var)
        total = mean * (1 - mean) / var - 1
        by_name = {"a": mean * total, "b": (1 - mean) * total, "shape": mean**2 / var}
        return by_name.get(name, mean / var)

    return context.verify(f"the parameter {name}", tidied(derived[name]), matched)


def _whole_family(context: QueryContext) -> Named:
    symbolic = context.routes.symbolic
    piece = symbolic.pieces[0] if symbolic.form else None
    found = piece and family_of(piece)
    if not (piece and found and found[1] == (piece.low, piece.high)):
        raise ModelError("This posterior is not one whole standard family.")
    return found[0]


def _read_back(text: str, name: str, context: QueryContext) -> tuple[Node | None, DistributionSpec]:
    """The printed text parsed again: the start of a shifted count, and the distribution."""
    taken = {name, *context.verifier.domains}
    constants = {x: node for x, node in NAMED_CONSTANTS.items() if x not in taken}
    start, law = re.findall(r"^(?:([^()]*) \+ )?(.*)", text)[0]
    shift = parse_expression(start) if start else None
    return shift, parse_law(law, name).map(lambda node: substitute(node, constants))


def _dirichlet(model: BoundModel, name: str) -> NamedDistribution:
    contexts = [model.context_for([x]) for x in components_of(model.problem, name)]
    parameters = [parameter(context, "a") for context in contexts]
    text = f"Dirichlet([{', '.join(parameter_notation(x.exact) for x in parameters)}])"
    latex = law_latex(_read_back(text, name, contexts[0])[1], name, rounded_latex)
    return NamedDistribution(latex, Check("quadrature"), text)
