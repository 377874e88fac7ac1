"""The working for an estimate, an information and a bound, as Markdown."""

from collections.abc import Iterator, Mapping, Sequence

import sympy
from sympy import Expr, Symbol

from bayesdrill.notation.latex import expression_latex, name_latex
from bayesdrill.notation.tree import Name, Node, names_in, number
from bayesdrill.solver.estimation.sampling import SamplingModel
from bayesdrill.solver.information import Draws
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import tidied
from bayesdrill.solver.symbolic.fisher import Information
from bayesdrill.solver.symbolic.maxima import Choice, Summit
from bayesdrill.solver.symbolic.ranges import ranges_of
from bayesdrill.solver.symbolic.scores import derivative, log_of, varying_part
from bayesdrill.solver.symbolic.terms import Limit, Term
from bayesdrill.solver.symbolic.writing import is_elementary, is_short, latex, rounded_latex

_LONGEST, _MOST_RIVALS = 110, 12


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
        _shown(rf"L({names}) \propto", kernel),
        *_support(model, whole),
    ]
    if not all(x.place == "listed" for x in best.choices):
        if log := _shown(rf"\ell({names}) =", log_of(whole, symbols, context)):
            steps += ["Apart from a constant, the log-likelihood is", log]
    for index, choice in enumerate(best.choices):
        steps += _choice(choice, bool(index) and choice.log_likelihood.free_symbols == {choice.t})
    steps += _comparison(model, best, rivals)
    return _joined([*steps, *_conclusion(target, best.point, "the invariance property")])


def _range(model: SamplingModel) -> Iterator[str]:
    for name, values in model.listed.items():
        shown = ", ".join(map(expression_latex, values))
        yield rf"The parameter ${name_latex(name)}$ takes a value in $\{{{shown}\}}$."
    parts, stated = model.range_terms(), model.space.names
    for t in (t for t in model.symbols if t.name not in model.listed):
        noun = "whole number" if t.name in model.whole else "value"
        why = "" if t.name in stated else "No range is stated, so we use all that is valid. "
        spans = [x for one in parts for x in _spans(one.limits, t, model.context)]
        where = f" with {' or '.join(dict.fromkeys(spans))}" if any(spans) else ""
        yield f"{why}The parameter ${latex(t)}$ may take any {noun}{where}."
    if fixed := [x for x in model.known if any(x in law.names for _, law in model.stated.laws)]:
        yield _as_known(fixed)


def _as_known(names: Sequence[str]) -> str:
    return f"We treat {' and '.join(f'${name_latex(x)}$' for x in names)} as known."


def _spans(limits: Sequence[Limit], t: Symbol, context: Context) -> Iterator[str]:
    own = [x for x in limits if x.margin.has(t)]
    plain = [x for x in own if not x.margin.has(*(y for y in context.variables if y != t))]
    for span in ranges_of(plain, t, context):
        low, high = (
            "<" if end.is_infinite or Term({}, tuple(plain)).at({t: end}).is_zero else r"\le"
            for end in (span.low, span.high)
        )
        above = "" if span.low.is_infinite else f"{_exact(span.low)} {low} "
        below = "" if span.high.is_infinite else f" {high} {_exact(span.high)}"
        yield f"${above}{latex(t)}{below}$" if above or below else ""


def _support(model: SamplingModel, whole: Term) -> Iterator[str]:
    usual = {x for one in model.range_terms() for x in one.limits}
    for t in model.symbols if any(x not in usual for x in whole.limits) else ():
        spans = [x for x in _spans(whole.limits, t, model.context) if x]
        if spans and spans != list(_spans(list(usual), t, model.context)):
            yield f"The data are possible, within the range, only where {' or '.join(spans)}."


def _choice(choice: Choice, is_profile: bool) -> Iterator[str]:
    t, log, equals = latex(choice.t), choice.log_likelihood, _equals(choice.value)
    if choice.place == "listed":
        yield f"A finite set has no derivative, so we compare the likelihood at each value of ${t}$."
        return
    if choice.place == "only":
        yield f"The data are possible only at ${t} {equals}$."
        return
    if is_profile and (shown := _shown(rf"\ell({t}) =", log)):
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
    score = _shown(rf"\frac{{\partial \ell}}{{\partial {t}}} =", derivative(log, choice.t))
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
    heights = {", ".join(map(_exact, map(x.point.get, model.symbols))): x.height for x in reached}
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
    found = " and ".join(rf"$\hat{{{latex(t)}}} {_equals(x)}$" for t, x in point.items())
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
            steps.append(rf"$${mean}, \qquad {sample} {_equals(observed[order])}$$")
        else:
            steps.append(
                f"The moment ${mean}$ tells us nothing new about them, so we pass over it."
            )
    equations = (f"${latex(moments[k])} = {_exact(x)}$" for k, x in observed.items())
    steps.append(f"We solve {' and '.join(equations)}.")
    if len({tuple(map(_exact, x.values())) for x in roots}) > 1:
        steps.append("Of the solutions, we keep one that lies in the range.")
    return _joined([*steps, *_conclusion(target, point, "the plug-in rule")])


def information_working(
    kind: str,
    context: Context,
    target: Node,
    symbols: Sequence[Symbol],
    at: Mapping[Symbol, Expr],
    fixed: Sequence[str],
    parts: Sequence[tuple[Draws, Information]],
    matrix: sympy.Matrix,
    gradient: Sequence[Expr],
) -> str:
    names, g = ", ".join(map(latex, symbols)), expression_latex(target)
    where = " and ".join(f"${latex(t)} = {_exact(x)}$" for t, x in at.items())
    steps = [
        f"The support does not depend on ${names}$, so the family is regular. "
        + (_as_known(fixed) if fixed else "")
    ]
    if len(symbols) > 1:
        pairs = [(0, 0), (0, 1), (1, 1)]
        entries = (rf"I_{{{i + 1}{j + 1}}} = {_exact(matrix[i, j])}" for i, j in pairs)
        return _joined([
            *steps,
            "Each entry of the information matrix is the mean product of two scores, added over "
            f"the observations. For $({names})$ the entries are{f', at {where},' if at else ''}",
            "$$" + r", \qquad ".join(entries) + "$$",
            f"The gradient of $g = {g}$ is $({', '.join(map(_exact, gradient))})$. The Cramér-Rao "
            r"bound is $\nabla g^T I^{-1} \nabla g$"
            + (", and the information about $g$ is its reciprocal." if kind != "crlb" else "."),
        ])  # fmt: skip
    for draws, one in parts[:3]:
        steps += _one_observation(draws, one, symbols[0], where)
    if len(parts) > 1 or parts[0][0].size != number(1):
        size = f"{expression_latex(parts[0][0].size)} \\, I_1 = " if len(parts) == 1 else ""
        steps += [
            "The information in independent observations adds up, so the whole sample has",
            f"$$I = {size}{_exact(matrix[0])}$$",
        ]
    slope = derivative(context.read(target), symbols[0])
    there = f", which is ${_exact(gradient[0])}$ at {where}" if at and slope.has(*at) else ""
    if kind == "crlb" or not isinstance(target, Name):
        steps.append(f"For $g({names}) = {g}$, the derivative is $g' = {latex(slope)}${there}.")
        steps.append(
            "By the Cramér-Rao inequality, the variance of any unbiased estimator of $g$ is at "
            "least $(g')^2 / I$."
            if kind == "crlb"
            else "By the chain rule, the information about $g$ is $I / (g')^2$."
        )
    return _joined(steps)


def _one_observation(draws: Draws, one: Information, t: Symbol, where: str) -> Iterator[str]:
    name, x = latex(t), {one.x: Symbol(draws.name, real=True)}
    slope = rf"\frac{{\partial \log f}}{{\partial {name}}}"
    if one.log_density is not None:
        log = one.log_density.xreplace(x)
        yield (
            f"Apart from a constant, the log density of one value of ${name_latex(draws.name)}$, "
            "and its derivative, are"
        )
        yield from (_shown(r"\log f =", log), _shown(f"{slope} =", derivative(log, t)))
    mean = rf"E\left[\left({slope}\right)^2\right]"
    if one.curvature is None:
        yield "The information in one observation is the mean of the squared score."
    else:
        yield "The information in one observation is minus the mean of the second derivative."
        mean = rf"E\left[{latex(one.curvature.xreplace(x))}\right]"
    yield f"At {where}, this is" if where else ""
    yield f"$$I_1 = {mean} {_equals(tidied(one.value))}$$"


def _exact(value: Expr) -> str:
    is_plain = is_elementary(value) and is_short(value, 40) and not value.has(sympy.polygamma)
    return latex(value) if is_plain or not value.is_number else rounded_latex(value)


def _equals(value: Expr) -> str:
    is_rounded = (value.is_number and _exact(value) != latex(value)) or value.is_Float
    return rf"\approx {_exact(value)}" if is_rounded else f"= {_exact(value)}"


def _shown(left: str, formula: Expr) -> str:
    """A displayed formula, or nothing if it is too long to read."""
    is_readable = not formula.has(sympy.Piecewise) and is_short(formula, _LONGEST)
    return f"$${left} {rounded_latex(formula)}$$" if is_readable else ""


def _joined(steps: Sequence[str]) -> str:
    return "\n\n".join(x.strip() for x in steps if x)
