"""A solved problem as sections of prose, and as the record that `solve --json` prints."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import sympy

from bayesdrill.notation.decimals import fixed, places_for, terminating
from bayesdrill.notation.latex import approximate_latex, name_latex
from bayesdrill.notation.tree import names_in
from bayesdrill.prose.markdown import Prose, parse_prose
from bayesdrill.questions.figures import prior_and_posterior
from bayesdrill.render.figures import draw_figure
from bayesdrill.solver import ModelError, Posterior, Verified
from bayesdrill.solver.answers import Result, Value
from bayesdrill.solver.event_explanations import INDEPENDENT_TESTS
from bayesdrill.solver.event_posterior import EventPosterior
from bayesdrill.solver.explanations import what_was_read
from bayesdrill.solver.named_distributions import NamedDistribution
from bayesdrill.solver.solution import Refusal, Solution
from bayesdrill.solver.symbolic.writing import is_elementary, is_short, latex, notation
from bayesdrill.solver.verifier import CHECKS_OF_A_FORMULA
from bayesdrill.solver.working.queries import distribution_working
from bayesdrill.solver.working.results import full_working

_FIGURES = 6
_LONGEST_PRINTED, _LONGEST_RECORDED = 40, 200


@dataclass(frozen=True)
class SolutionSection:
    title: str
    text: Prose
    figure: str = ""


def solution_sections(solution: Solution, with_figures: bool) -> list[SolutionSection]:
    problem = solution.posterior.model.problem
    sections = [SolutionSection("What was read", parse_prose(what_was_read(solution.posterior)))]
    for marginal in solution.marginals:
        name = marginal.unknown
        is_predicted = name not in {*problem.parameters, *names_in(*problem.events)}
        stage = "Prediction" if is_predicted else "Posterior"
        title = f"{stage if problem.observed else 'Distribution'} of {name}"
        figure = _figure(marginal) if with_figures else ""
        sections.append(SolutionSection(title, parse_prose(distribution_working(marginal)), figure))
    for result in (*solution.results, *solution.omitted):
        if isinstance(result, Refusal):
            title, text = result.text, _as_prose(result.reason.partition("\n")[0])
        else:
            title, text = result.query.text, _worked(result, solution.posterior)
        sections.append(SolutionSection(" ".join(title.split()), parse_prose(text)))
    return sections


def solution_record(solution: Solution) -> dict[str, object]:
    problem = solution.posterior.model.problem
    named = {x.unknown: x.description.text for x in solution.marginals if x.description}
    parameters = [f"{name} ~ {named[name]}" for name in problem.parameters if name in named]
    single = len(problem.parameters) == 1
    posterior = solution.posterior
    events = posterior.events if isinstance(posterior, EventPosterior) else None
    return {
        **({"events": events.names, "partitions": events.partitions} if events else {}),
        "unknown": problem.parameters,
        "predicted": [name for name in problem.unknowns if name not in problem.parameters],
        "observed": [item.name for item in posterior.model.stated.observed],
        "free": sorted(events.free) if events else problem.free,
        "posterior": named.get(problem.parameters[0]) if single else "; ".join(parameters) or None,
        "results": [_result_record(result, posterior) for result in solution.results],
    }


def _leaves(value: Value) -> list[Verified | NamedDistribution]:
    return (
        [leaf for part in value for leaf in _leaves(part)] if isinstance(value, list) else [value]
    )


def _result_record(result: Result | Refusal, posterior: Posterior) -> dict[str, object]:
    if isinstance(result, Refusal):
        return {"query": result.text, "error": result.reason}
    leaves = _leaves(result.value)
    numbers = [leaf for leaf in leaves if isinstance(leaf, Verified)]
    record = {
        "query": result.query.text,
        "value": _numbers(result.value)
        if numbers and not any(x.is_formula for x in numbers)
        else None,
        "exact": _exacts(result.value) if all(map(_exact_text, leaves)) else None,
        "check": leaves[0].check
        if len(leaves) == 1
        else {"method": getattr(leaves[0].check, "method", None)},
    }
    if conditions := _conditions(numbers):
        record["provided"] = [f"{notation(x)} > 0" for x in conditions]
    posterior = result.given or posterior
    if isinstance(posterior, EventPosterior) and posterior.needs_independence(
        result.query.arguments[0]
    ):
        record["assumed"] = INDEPENDENT_TESTS
    return record


def _numbers(value: Value) -> object:
    if isinstance(value, list):
        return [_numbers(part) for part in value]
    assert isinstance(value, Verified)
    if value.beyond_floats:
        return Decimal(value.beyond_floats)
    return float(f"{value.value:.12g}") if value.exact is None else value.value


def _exacts(value: Value) -> object:
    return [_exacts(part) for part in value] if isinstance(value, list) else _exact_text(value)


def _exact_text(
    value: Verified | NamedDistribution, longest: int = _LONGEST_RECORDED
) -> str | None:
    if isinstance(value, NamedDistribution):
        return value.text
    if value.exact is None:
        return None
    usable = value.is_formula or (is_elementary(value.exact) and is_short(value.exact, longest))
    return notation(value.exact) if usable else None


def _conditions(numbers: list[Verified]) -> list[sympy.Expr]:
    return list(dict.fromkeys(x for number in numbers for x in number.conditions))


def _worked(result: Result, posterior: Posterior) -> str:
    leaves, why = _leaves(result.value), full_working(result, posterior)
    if isinstance(result.value, NamedDistribution):
        assert result.about
        about = result.about.variable
        check = _check(leaves, bool(about.model.problem.free))
        # The working of a plain posterior has a section of its own.
        is_shown = result.query.kind == "posterior" and about is result.about and not result.given
        if is_shown or result.query.kind == "prior":
            return (
                f"{why}\n\n$${name_latex(about.unknown)} \\sim {result.value.latex}$$\n\n*{check}*"
            )
        return f"{why}\n\n{about.steps}\n\n*{check}*"
    numbers = [leaf for leaf in leaves if isinstance(leaf, Verified)]
    conditions = " and ".join(f"${latex(x)} > 0$" for x in _conditions(numbers))
    provided = f"This holds provided that {conditions}. " if conditions else ""
    symbolic = any(x.is_formula for x in numbers) or _had_symbols(result, posterior)
    check = _check(leaves, symbolic)
    if result.query.kind == "density" and symbolic:
        check = f"{str(leaves[0].check).capitalize()}, at several points."
    return f"{why}\n\n{_answer(result)}\n\n{provided}*{check}*"


def _had_symbols(result: Result, posterior: Posterior) -> bool:
    """Whether the check of a number had to choose values for free symbols."""
    model = (result.given or posterior).model
    return bool(model.free) and bool(result.given or not result.steps)


def _answer(result: Result) -> str:
    value, about = result.value, result.about
    if about and about.components and isinstance(value, list):
        return "\n".join(
            f"- `{part.unknown}`: {_stated(one, result.query.kind, part)}"
            for part, one in zip(about.components, value, strict=True)
        )
    if isinstance(value, Verified):
        return (
            f"**Answer:**\n\n$${_number(value)}$$"
            if value.is_formula
            else f"**Answer:** ${_number(value)}$"
        )
    return f"**Answer:** {_stated(value, result.query.kind, about)}"


def _stated(value: Value, kind: str, about: Posterior | None) -> str:
    if isinstance(value, Verified):
        return f"${_number(value)}$"
    assert isinstance(value, list)
    parts = [_stated(part, kind, None) for part in value]
    if kind == "hpd" and about and about.is_discrete:
        return f"the values {', '.join(parts)}"
    return ", and ".join(parts) if isinstance(value[0], list) else f"from {parts[0]} to {parts[1]}"


def _number(value: Verified) -> str:
    """As a fraction or other exact form where that is short, and as a decimal."""
    if value.is_formula:
        return latex(value.exact)
    if value.beyond_floats:
        return re.sub(r"e\+?(.*)", r" \\times 10^{\1}", value.beyond_floats)
    number = value.as_fraction()
    is_rational = value.exact is not None and value.exact.is_Rational
    short = terminating(number, _FIGURES) if is_rational else None
    if short and number.denominator == 1:
        return short
    decimal = short or (
        fixed(number, max(4, places_for(number, _FIGURES)))
        if 1e-6 < math.fabs(value.value) < 1e12
        else approximate_latex(Fraction(number))
    )
    if not _exact_text(value, _LONGEST_PRINTED):
        return decimal
    return latex(value.exact) + (" = " if short else r" \approx ") + decimal


def _check(leaves: list[Verified | NamedDistribution], symbolic: bool) -> str:
    check = leaves[0].check
    words = str(check).capitalize() if check else "As the model states it"
    if symbolic and check and check.is_verified:
        return f"{words}, at {CHECKS_OF_A_FORMULA} random values of the symbols."
    if len(leaves) == 1 and check and check.second is not None:
        return f"{words}, which gives {check.second:.9g}."
    return f"{words}."


def _as_prose(message: str) -> str:
    return re.sub(r"[*_`$\[\]<>\\]", r"\\\g<0>", message)


def _figure(marginal: Posterior) -> str:
    if not (marginal.model.problem.free or marginal.components):
        label = "posterior" if marginal.model.problem.observed else "probability"
        with suppress(ModelError):
            return draw_figure(prior_and_posterior(marginal, ""), label)
    return ""
