"""A posterior by name. What is checked is the very text that is printed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bayesdrill.checks import Check
from bayesdrill.errors import unknown_name
from bayesdrill.notation.equivalence import reference
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.latex import law_latex, name_latex, rounded_latex
from bayesdrill.notation.laws import POINT, Law, parse_law
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import NAMED_CONSTANTS, Constant, Node, substitute
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver.numeric import summaries
from bayesdrill.solver.numeric.marginal import Marginal
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.routes import Trial
from bayesdrill.solver.setting import Focus, Setting
from bayesdrill.solver.symbolic.expressions import tidied
from bayesdrill.solver.symbolic.forms import Named
from bayesdrill.solver.symbolic.naming import describe, family_of
from bayesdrill.solver.symbolic.steps import derivation_steps, is_tabled
from bayesdrill.solver.symbolic.writing import parameter_notation
from bayesdrill.solver.vectors import components_of
from bayesdrill.solver.verified import TOLERANCE, DisagreementError, Verified


@dataclass(frozen=True)
class NamedDistribution:
    """A distribution to print. One that the solver derived has a check."""

    latex: str
    check: Check | None = None
    text: str = ""


def named(setting: Setting, name: str) -> NamedDistribution | None:
    law = setting.problem.unknowns.get(name)
    if law and law.vector:
        return _dirichlet(setting, name) if law.family == "Dirichlet" else None
    focus = setting.focus([name])
    text = describe(focus.routes.shape)
    if text is None:
        return None
    try:
        start, law = _read_back(text, name, focus)
    except NotationError:
        return None
    _hold_to_second_route(focus, name, law, text, start)
    latex = (f"{rounded_latex(start)} + " if start else "") + law_latex(law, name, rounded_latex)
    return NamedDistribution(latex, Check(focus.routes.method), text)


def check_kernel(setting: Setting, name: str, law: Law, of_prior: bool) -> Check:
    """Holds an author's kernel to the posterior; or to the prior, which may be improper."""
    focus, written = setting.focus([name]), dict(law.arguments)["f"]
    if not of_prior:
        _hold_to_second_route(focus, name, law, expression_text(written).replace(POINT, name))
        return Check(focus.routes.method)
    prior = setting.problem.unknowns[name]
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
    return Check("quadrature" if setting.stated.unknowns[name].family == "Jeffreys" else "formula")


def _hold_to_second_route(
    focus: Focus, name: str, law: Law, text: str, start: Node | None = None
) -> None:
    for trial in focus.bench.trials(f"the posterior of {name}"):
        with np.errstate(all="ignore"):
            shift = float(evaluate(trial(start))) if start else 0
            gap = summaries.distance(focus.routes.second(trial), law.map(trial), shift)
        if not gap < TOLERANCE:
            raise DisagreementError(
                f"The two routes disagree on the posterior of {name}: the derivation gives {text}, "
                f"and {focus.routes.method} gives probabilities that differ by {gap:.3g}."
            )


def steps(setting: Setting, name: str, distribution: NamedDistribution | None) -> str:
    """The derivation in Markdown, with this problem's numbers."""
    law = setting.problem.unknowns.get(name)
    if law and law.vector:
        text = (
            "The likelihood is a product of each probability raised to its count, and a Dirichlet "
            "prior has the same form. So each count adds to its own parameter, and"
            if distribution
            else f"Each count in ${name_latex(name)}$ is binomial, given its own probability."
        )
    else:
        shape = setting.focus([name]).routes.shape
        text = derivation_steps(shape, bool(distribution))
        if is_tabled(shape):
            return text
    given = r" \mid \text{data}" * bool(setting.problem.observed)
    return text + (
        f"\n\n$${name_latex(name)}{given} \\sim {distribution.latex}.$$" if distribution else ""
    )


def like(focus: Focus, parameters: Sequence[Fraction]) -> NamedDistribution:
    family, given = _whole_family(focus)
    law = Law(family, tuple(zip(given, map(Constant, parameters), strict=True)))
    text = (
        f"{family}({', '.join(f'{name}={x}' for name, x in zip(given, parameters, strict=True))})"
    )
    return NamedDistribution(law_latex(law, focus.routes.target, rounded_latex), text=text)


def parameter(focus: Focus, name: str) -> Verified:
    """The second route finds it from the posterior's mean and variance."""
    family, derived = _whole_family(focus)
    if family not in ("Beta", "Gamma") or name not in derived:
        known = derived if family in ("Beta", "Gamma") else ["mean()", "var()"]
        raise ModelError(unknown_name(f"{family} parameter", name, known))

    def matched(second: Marginal, _: Trial) -> float:
        mean, var = summaries.mean_and_variance(second)
        var = float(var)
        total = mean * (1 - mean) / var - 1
        by_name = {"a": mean * total, "b": (1 - mean) * total, "shape": mean**2 / var}
        return by_name.get(name, mean / var)

    return focus.verify(f"the parameter {name}", tidied(derived[name]), matched)


def _whole_family(focus: Focus) -> Named:
    shape = focus.routes.shape
    piece = shape.pieces[0] if shape.form else None
    found = piece and family_of(piece)
    if not (piece and found and found[1] == (piece.low, piece.high)):
        raise ModelError("This posterior is not one whole standard family.")
    return found[0]


def _read_back(text: str, name: str, focus: Focus) -> tuple[Node | None, Law]:
    """Where a shifted count starts, and the law."""
    taken = {name, *focus.bench.domains}
    constants = {x: node for x, node in NAMED_CONSTANTS.items() if x not in taken}
    start, law = re.findall(r"^(?:([^()]*) \+ )?(.*)", text)[0]
    shift = parse_expression(start) if start else None
    return shift, parse_law(law, name).map(lambda node: substitute(node, constants))


def _dirichlet(setting: Setting, name: str) -> NamedDistribution:
    focuses = [setting.focus([x]) for x in components_of(setting.problem, name)]
    parameters = [parameter(focus, "a") for focus in focuses]
    text = f"Dirichlet([{', '.join(parameter_notation(x.exact) for x in parameters)}])"
    latex = law_latex(_read_back(text, name, focuses[0])[1], name, rounded_latex)
    return NamedDistribution(latex, Check("quadrature"), text)
