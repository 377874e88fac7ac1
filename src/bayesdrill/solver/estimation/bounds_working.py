"""The working for a Fisher information or a Cramér-Rao bound, as Markdown."""

from collections.abc import Iterator, Mapping, Sequence

import sympy
from sympy import Expr, Symbol

from bayesdrill.notation.latex import expression_latex, name_latex
from bayesdrill.notation.tree import Name, Node, number
from bayesdrill.solver.estimation.working import (
    as_known,
    displayed,
    exact_latex,
    paragraphs,
    stated_equal,
)
from bayesdrill.solver.information import IndependentSample
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import tidied
from bayesdrill.solver.symbolic.fisher import Information
from bayesdrill.solver.symbolic.scores import derivative
from bayesdrill.solver.symbolic.writing import latex


def information_working(
    kind: str,
    context: Context,
    target: Node,
    symbols: Sequence[Symbol],
    at: Mapping[Symbol, Expr],
    fixed: Sequence[str],
    parts: Sequence[tuple[IndependentSample, Information]],
    matrix: sympy.Matrix,
    gradient: Sequence[Expr],
) -> str:
    names, g = ", ".join(map(latex, symbols)), expression_latex(target)
    where = " and ".join(f"${latex(t)} = {exact_latex(x)}$" for t, x in at.items())
    steps = [
        f"The support does not depend on ${names}$, so the family is regular. "
        + (as_known(fixed) if fixed else "")
    ]
    if len(symbols) > 1:
        pairs = [(0, 0), (0, 1), (1, 1)]
        entries = (rf"I_{{{i + 1}{j + 1}}} = {exact_latex(matrix[i, j])}" for i, j in pairs)
        return paragraphs([
            *steps,
            "Each entry of the information matrix is the mean product of two scores, added over "
            f"the observations. For $({names})$ the entries are{f', at {where},' if at else ''}",
            "$$" + r", \qquad ".join(entries) + "$$",
            f"The gradient of $g = {g}$ is $({', '.join(map(exact_latex, gradient))})$. The "
            r"Cramér-Rao bound is $\nabla g^T I^{-1} \nabla g$"
            + (", and the information about $g$ is its reciprocal." if kind != "crlb" else "."),
        ])  # fmt: skip
    for draws, one in parts[:3]:
        steps += _one_observation(draws, one, symbols[0], where)
    if len(parts) > 1 or parts[0][0].size != number(1):
        size = f"{expression_latex(parts[0][0].size)} \\, I_1 = " if len(parts) == 1 else ""
        steps += [
            "The information in independent observations adds up, so the whole sample has",
            f"$$I = {size}{exact_latex(matrix[0])}$$",
        ]
    slope = derivative(context.read(target), symbols[0])
    there = f", which is ${exact_latex(gradient[0])}$ at {where}" if at and slope.has(*at) else ""
    if kind == "crlb" or not isinstance(target, Name):
        steps.append(f"For $g({names}) = {g}$, the derivative is $g' = {latex(slope)}${there}.")
        steps.append(
            "By the Cramér-Rao inequality, the variance of any unbiased estimator of $g$ is at "
            "least $(g')^2 / I$."
            if kind == "crlb"
            else "By the chain rule, the information about $g$ is $I / (g')^2$."
        )
    return paragraphs(steps)


def _one_observation(
    draws: IndependentSample, one: Information, t: Symbol, where: str
) -> Iterator[str]:
    name, x = latex(t), {one.x: Symbol(draws.name, real=True)}
    slope = rf"\frac{{\partial \ln f}}{{\partial {name}}}"
    if one.log_density is not None:
        log = one.log_density.xreplace(x)
        yield (
            f"Apart from a constant, the log density of one value of ${name_latex(draws.name)}$, "
            "and its derivative, are"
        )
        yield from (displayed(r"\ln f =", log), displayed(f"{slope} =", derivative(log, t)))
    mean = rf"E\left[\left({slope}\right)^2\right]"
    if one.curvature is None:
        yield "The information in one observation is the mean of the squared score."
    else:
        yield "The information in one observation is minus the mean of the second derivative."
        mean = rf"E\left[{latex(one.curvature.xreplace(x))}\right]"
    yield f"At {where}, this is" if where else ""
    yield f"$$I_1 = {mean} {stated_equal(tidied(one.value))}$$"
