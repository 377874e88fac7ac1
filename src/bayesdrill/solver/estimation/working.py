"""The working for a maximum likelihood or moment estimate, as Markdown."""

import re
from collections.abc import Iterator, Mapping, Sequence

import sympy
from sympy import Expr, Symbol

from bayesdrill.notation.latex import expression_latex, name_latex
from bayesdrill.notation.tree import Name, Node, names_in
from bayesdrill.solver.estimation.sampling import SamplingModel
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.maxima import ParameterChoice, Summit, is_closed
from bayesdrill.solver.symbolic.ranges import ranges_of
from bayesdrill.solver.symbolic.scores import derivative, log_of, varying_part
from bayesdrill.solver.symbolic.terms import Limit, Term
from bayesdrill.solver.symbolic.writing import is_elementary, is_short, latex, rounded_latex

_LONGEST, _MOST_RIVALS = 110, 12
_POLYGAMMA = re.compile(r"\\operatorname\{polygamma\}\{\\left\(([01]),\s*")


def likelihood_working(
    model: SamplingModel, target: Node, whole: Term, best: Summit, rivals: Sequence[Summit]
) -> str:
    context, symbols = model.context, model.symbols
    names = ", ".join(map(latex, symbols))
    kernel = Term(varying_part(whole, symbols, context).powers).value(context)
    steps = [
        *_range(model),
        "The likelihood is the joint density or probability of what was observed, as a function "
        f"of ${names}$. Constant factors do not move its maximum, so we leave them out.",
        displayed(rf"L({names}) \propto", kernel),
        *_support(model, whole),
    ]
    log = displayed(rf"\ell({names}) =", log_of(whole, symbols, context))
    if log and not all(x.place == "listed" for x in best.choices):
        steps += ["Apart from a constant, the log-likelihood is", log]
    for index, choice in enumerate(best.choices):
        steps += _choice(choice, bool(index) and choice.log_likelihood.free_symbols == {choice.t})
    steps += _comparison(model, best, rivals)
    return paragraphs([*steps, *_conclusion(target, best.point, "the invariance property")])


def _range(model: SamplingModel) -> Iterator[str]:
    for name, values in model.listed.items():
        shown = ", ".join(map(expression_latex, values))
        yield rf"The parameter ${name_latex(name)}$ takes a value in $\{{{shown}\}}$."
    parts, stated = model.range_terms(), model.space.names
    for t in (t for t in model.symbols if t.name not in model.listed):
        noun = "whole number" if t.name in model.whole else "value"
        why = "" if t.name in stated else " No range is stated, so this is all that is valid."
        spans = [x for one in parts for x in _spans(one.limits, t, model.context)]
        where = f" with {' or '.join(dict.fromkeys(spans))}" if any(spans) else ""
        yield f"The parameter ${latex(t)}$ may take any {noun}{where}.{why}"
    if fixed := [x for x in model.known if any(x in law.names for _, law in model.stated.laws)]:
        yield as_known(fixed)


def as_known(names: Sequence[str]) -> str:
    return f"We treat {' and '.join(f'${name_latex(x)}$' for x in names)} as known."


def _spans(limits: Sequence[Limit], t: Symbol, context: Context) -> Iterator[str]:
    own = [x for x in limits if x.margin.has(t)]
    plain = [x for x in own if not x.margin.has(*(y for y in context.variables if y != t))]
    for span in ranges_of(plain, t, context):
        low, high = (r"\le" if is_closed(plain, t, end) else "<" for end in (span.low, span.high))
        above = "" if span.low.is_infinite else f"{exact_latex(span.low)} {low} "
        below = "" if span.high.is_infinite else f" {high} {exact_latex(span.high)}"
        yield f"${above}{latex(t)}{below}$" if above or below else ""


def _support(model: SamplingModel, whole: Term) -> Iterator[str]:
    usual = {x for one in model.range_terms() for x in one.limits}
    for t in model.symbols if any(x not in usual for x in whole.limits) else ():
        spans = [x for x in _spans(whole.limits, t, model.context) if x]
        if spans and spans != list(_spans(list(usual), t, model.context)):
            yield f"The data are possible, within the range, only where {' or '.join(spans)}."


def _choice(choice: ParameterChoice, is_profile: bool) -> Iterator[str]:
    t, log, equals = latex(choice.t), choice.log_likelihood, stated_equal(choice.value)
    if choice.place == "listed":
        yield f"The set is finite, so we compare the likelihood at each value of ${t}$."
        return
    if choice.place == "only":
        yield f"The data are possible only at ${t} {equals}$."
        return
    if is_profile and (shown := displayed(rf"\ell({t}) =", log)):
        yield from ("Putting this in gives the profile log-likelihood:", shown)
    if choice.place == "corner":
        yield (
            f"The likelihood has corners or jumps in ${t}$, where it has no derivative. So we "
            "compare its values at these points, at the ends of the range, and at any zero of the "
            f"score between them. It is greatest at ${t} {equals}$."
        )
        return
    if choice.place == "whole":
        yield (
            f"Since ${t}$ is a whole number, we compare the likelihood at neighbouring values. It "
            f"rises as far as ${t} {equals}$, and then falls."
        )
        return
    score = displayed(rf"\frac{{\partial \ell}}{{\partial {t}}} =", derivative(log, choice.t))
    yield f"The score is the derivative of the log-likelihood in ${t}${':' if score else '.'}"
    yield score
    if choice.place == "root":
        how = "Solving numerically for a zero" if choice.value.is_Float else "Setting it to zero"
        yield f"{how} gives ${t} {equals}$."
    elif choice.place == "level":
        yield f"It is zero over a whole interval, and every ${t}$ there gives the same answer."
    else:
        trend, size = ("falls", "least") if choice.place == "low" else ("rises", "greatest")
        yield (
            f"The maximum is not at a zero of the score. The likelihood {trend} as ${t}$ "
            f"increases near its {size} possible value, so the maximum is at that end: "
            f"${t} {equals}$."
        )


def _comparison(model: SamplingModel, best: Summit, rivals: Sequence[Summit]) -> Iterator[str]:
    reached = [x for x in rivals if all(y.place != "limit" for y in x.choices)]
    heights = {
        ", ".join(map(exact_latex, map(x.point.get, model.symbols))): x.height for x in reached
    }
    last = best.choices[-1]
    if 1 < len(heights) <= _MOST_RIVALS and not model.known:
        names = ", ".join(map(latex, model.symbols))
        yield "These are the candidates, each with its likelihood as a share of the greatest:"
        yield "\n".join(
            f"- ${names} = {point}$: ${rounded_latex(sympy.exp(max(height - best.height, -200)))}$"
            for point, height in heights.items()
        )
    elif last.place == "root":
        yield (
            "The likelihood is lower towards every end of the range, and no other zero of the "
            "score is higher, so this is the maximum."
        )


def _conclusion(target: Node, point: Mapping[Symbol, Expr], rule: str) -> Iterator[str]:
    found = " and ".join(rf"$\hat{{{latex(t)}}} {stated_equal(x)}$" for t, x in point.items())
    yield f"So {found}."
    if not isinstance(target, Name):
        yield (
            f"By {rule}, the estimate of ${expression_latex(target)}$ is its value at "
            f"{'these estimates' if len(names_in(target)) > 1 else 'this estimate'}."
        )


def moments_working(
    model: SamplingModel,
    target: Node,
    moments: Mapping[int, Expr],
    observed: Mapping[int, Expr],
    point: Mapping[Symbol, Expr],
    roots: Sequence[Mapping[Symbol, Expr]],
) -> str:
    name = name_latex(model.problem.data[0].name)
    steps = [
        *_range(model),
        "The method of moments sets the lowest moments that depend on the parameters equal to the "
        "same moments of the sample.",
    ]
    for order, moment in moments.items():
        power = f"^{order}" if order > 1 else ""
        mean = f"E({name}{power}) = {latex(moment)}"
        if order in observed:
            sample = rf"\frac{{1}}{{n}} \sum_i {{{name}}}_i{power}"
            steps.append(rf"$${mean}, \qquad {sample} {stated_equal(observed[order])}$$")
        else:
            steps.append(
                f"The moment ${mean}$ tells us nothing new about them, so we pass over it."
            )
    equations = (f"${latex(moments[k])} = {exact_latex(x)}$" for k, x in observed.items())
    steps.append(f"We solve {' and '.join(equations)}.")
    if len({tuple(map(exact_latex, x.values())) for x in roots}) > 1:
        steps.append("Of the solutions, we keep one that lies in the range.")
    return paragraphs([*steps, *_conclusion(target, point, "the plug-in rule")])


def exact_latex(value: Expr) -> str:
    is_plain = is_elementary(value) and is_short(value, 40) and not value.has(sympy.polygamma)
    return latex(value) if is_plain or not value.is_number else rounded_latex(value)


def stated_equal(value: Expr) -> str:
    is_rounded = (value.is_number and exact_latex(value) != latex(value)) or value.is_Float
    return rf"\approx {exact_latex(value)}" if is_rounded else f"= {exact_latex(value)}"


def displayed(left: str, formula: Expr) -> str:
    """A displayed formula, or nothing if it is too long to read."""
    is_readable = not formula.has(sympy.Piecewise) and is_short(formula, _LONGEST)
    return f"$${left} {rounded_latex(formula)}$$" if is_readable else ""


def paragraphs(steps: Sequence[str]) -> str:
    text = "\n\n".join(x.strip() for x in steps if x)
    text, count = _POLYGAMMA.subn(lambda found: r"\psi" + "'" * int(found[1]) + r"{\left(", text)
    return (
        text
        + "\n\nHere $\\psi$ is the digamma function, the derivative of $\\ln \\Gamma$."
        * bool(count)
    )
