"""The working for a joint distribution: marginals, conditionals and changes of variable."""

import sympy
from sympy import Expr, Symbol

from bayesdrill.notation.events import conjuncts, event_of
from bayesdrill.notation.joints import JointDistribution
from bayesdrill.notation.latex import expression_latex, name_latex
from bayesdrill.notation.tree import Apply, Name, Node, is_indicator, names_in, substitute
from bayesdrill.solver.derived_variables import DerivedVariable, is_continuous_function
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.symbolic.expressions import tidied
from bayesdrill.solver.symbolic.substitution import Branch
from bayesdrill.solver.symbolic.terms import Term
from bayesdrill.solver.symbolic.writing import latex
from bayesdrill.solver.working.double_integrals import factor, parts_of, plane_of, range_latex, sign
from bayesdrill.solver.working.integrals import equals, exact_of, operand_latex, short_latex

_MOST_SHOWN = 4
_VARIANCE, _COVARIANCE = r"\operatorname{Var}", r"\operatorname{Cov}"


def marginal_working(marginal: Posterior) -> str:
    """One name's density, from a joint density. It is empty for any other name."""
    name = marginal.unknown
    derivation = plane_of(marginal, [name])
    if not (derivation and marginal.model.problem.unknowns[name].partner):
        return ""
    t, symbol = derivation.context.symbols[name], name_latex(name)
    other = name_latex(marginal.model.problem.unknowns[name].partner)
    parts = parts_of(derivation, t)
    lines = [
        rf"$${sign(span)} {factor(density)} \, d{other}, \quad {range_latex(t, x.low, x.high)}.$$"
        for x, span, density in parts[: _MOST_SHOWN * (len(parts) <= _MOST_SHOWN)]
    ]
    return "\n\n".join(
        [
            f"To find the marginal density of ${symbol}$, hold ${symbol}$ fixed, and integrate the "
            f"joint density over the values of ${other}$ that the region allows"
            + ("." if not lines else ":" if len(lines) == 1 else ". Each part gives one integral:"),
            *lines,
            "The result is",
            *_density_lines(marginal, f"f({symbol})"),
            "The density is zero elsewhere.",
        ]
    )


def normal_marginal(marginal: Posterior) -> str:
    """One name's distribution, if it is one of a bivariate normal pair."""
    model, name = marginal.model, marginal.unknown
    pairs = (x for x in model.joints if x.family == "BivariateNormal" and name in x.names)
    if not any(_normal_pair(marginal, Apply("+", tuple(map(Name, x.names)))) for x in pairs):
        return ""
    return (
        "Each variable of a bivariate normal pair is normal, with its own mean and variance:\n\n"
        rf"$${name_latex(name)} \sim {marginal.distribution.latex}.$$"
    )


def condition_working(before: Posterior, after: Posterior, condition: Node) -> str:
    """The conditional distribution, given the value of one of a pair or that of a function."""
    model = before.model
    read = substitute(substitute(condition, model.constants), model.observations)
    match conjuncts(read):
        case [Name(name) as value] | [Apply("=", (Name(name), value))]:
            for joint in (x for x in model.joints if name in x.names):
                (other,) = {*joint.names} - {name}
                if joint.family == "BivariateNormal" and not model.problem.observed:
                    return _normal_given(before, after.of(other), name, value)
                if joint.family == "Density":
                    return _density_given(before.of(name), after.of(other), value)
        case [Apply("=", (function, value))] if is_continuous_function(model.problem, function):
            change = DerivedVariable(model, function, value).change
            solutions = dict.fromkeys(map(_solution, change.at(change.context.read(value))))
            return (
                f"Solving the condition gives {' or '.join(solutions)}. Put this into the joint "
                "density, multiply by the Jacobian of the change of variable to "
                f"${expression_latex(function)}$, and divide by the total. The result is the "
                "conditional distribution."
                + " Each solution has a weight in proportion to its own total."
                * (len(solutions) > 1)
            )
    return ""


def change_working(about: Posterior, name: str) -> str:
    """The change of variable that gives the density of a function, which is called `name`."""
    change, symbol = DerivedVariable(about.model, about.subject).change, name_latex(name)
    named = {change.z: Symbol(name, **change.z.assumptions0)}
    lines = []
    for branch in change.branches:
        root, t = branch.root.xreplace(named), name_latex(branch.solved.name)
        jacobian = sympy.Abs(tidied(branch.root.diff(change.z).xreplace(named)))
        slope = rf"\left|\frac{{\partial {t}}}{{\partial {symbol}}}\right|"
        line = f"- ${t} = {latex(tidied(root))}$, with the Jacobian ${slope} = {latex(jacobian)}$"
        if branch.other:
            line += f". Then integrate over ${name_latex(branch.other.name)}$"
        lines.append(f"{line}.")
    lines = list(dict.fromkeys(lines))
    several = " Each solution gives one term, and the terms are added." * (len(lines) > 1)
    noun = "joint density" if change.branches[0].other else "density"
    return (
        f"Change the variable to ${symbol} = {expression_latex(about.subject)}$. Solve this "
        f"equation, put the solution into the {noun}, and multiply by the Jacobian, which is the "
        f"absolute value of the solution's derivative.{several}\n\n" + "\n".join(lines) + "\n\n"
    )


def linear_working(posterior: Posterior, node: Node) -> str:
    """The mean and variance of a combination of a bivariate normal pair, or of one in an event."""
    if is_indicator(node):
        sides = {x for x in event_of(node).nodes() if names_in(x) & {*posterior.model.names}}
        comparisons = event_of(node).comparisons
        if not sides or (len(sides) > 1 and len(comparisons) > 1):
            return ""
        node = sides.pop() if len(sides) == 1 else comparisons[0].gap
    joint = _normal_pair(posterior, node)
    if not joint:
        return ""
    context = posterior.model.context_for(names_in(node))
    form, symbols = context.read(node), [context.read(Name(x)) for x in joint.names]
    a, b = (form.diff(x) for x in symbols)
    if not form.is_polynomial(*symbols) or sympy.Tuple(a, b).has(*symbols):
        return ""
    given = {key: operand_latex(tidied(context.read(x))) for key, x in joint.arguments}
    shift = sympy.expand(form - a * symbols[0] - b * symbols[1])
    (x, y), (p, q), shown = map(name_latex, joint.names), map(operand_latex, (a, b)), latex(form)
    mean, variance = (exact_of(f(posterior.of(node))) for f in (Posterior.mean, Posterior.var))
    return (
        f"A linear combination $a {x} + b {y} + c$ of a bivariate normal pair is normal. Its mean "
        rf"is $a E({x}) + b E({y}) + c$, and its variance is $a^2 {_VARIANCE}({x}) + b^2 "
        rf"{_VARIANCE}({y}) + 2 a b {_COVARIANCE}({x}, {y})$. Here"
        f"\n\n$$E({shown}) = {p} \\times {given['m1']} + {q} \\times {given['m2']}"
        f"{f' + {operand_latex(shift)}' if shift else ''} {_result(mean)},$$\n\n"
        rf"$${_VARIANCE}({shown}) = {{{p}}}^2 \times {given['v1']} + {{{q}}}^2 \times {given['v2']}"
        rf" + 2 \times {p} \times {q} \times {given['cov']} {_result(variance)}.$$"
        "\n\n"
    )


def _normal_pair(posterior: Posterior, node: Node) -> JointDistribution | None:
    """The bivariate normal whose two names are the unknowns here, if nothing has changed it."""
    problem = posterior.model.problem
    held = names_in(node) & problem.unknowns.keys()
    for joint in (x for x in posterior.model.joints if x.family == "BivariateNormal"):
        if held == {*joint.names} == problem.relevant_to(held).unknowns.keys():
            return None if problem.observed else joint
    return None


def _normal_given(before: Posterior, after: Posterior, name: str, value: Node) -> str:
    joint = _normal_pair(before, Apply("+", (Name(name), after.subject)))
    if not joint:
        return ""
    context = before.model.context_for({name, *names_in(value)})
    given = {key: operand_latex(tidied(context.read(x))) for key, x in joint.arguments}
    known, own = "12" if joint.names[0] == name else "21"
    x, y, at = name_latex(name), name_latex(after.unknown), operand_latex(context.read(value))
    slope = rf"\frac{{{given['cov']}}}{{{given[f'v{known}']}}}"
    return (
        f"For a bivariate normal pair, ${y}$ given ${x}$ is normal. Let $b$ be the slope "
        rf"${_COVARIANCE}({x}, {y})/{_VARIANCE}({x})$. The conditional mean is "
        f"$E({y}) + b ({x} - E({x}))$, which is\n\n"
        rf"$${given[f'm{own}']} + {slope} \times ({at} - {given[f'm{known}']}) "
        f"{_result(exact_of(after.mean()))}.$$\n\n"
        rf"The conditional variance is ${_VARIANCE}({y}) (1 - \rho^2)$, which is"
        f"\n\n$${given[f'v{own}']} \\times (1 - {{{given['rho']}}}^2) "
        f"{_result(exact_of(after.var()))}.$$\n\n"
    )


def _density_given(known: Posterior, after: Posterior, value: Node) -> str:
    x, y = name_latex(known.unknown), name_latex(after.unknown)
    at = x if value == known.subject else f"{x} = {expression_latex(value)}"
    height = ""
    if not names_in(value):
        height = f" Here $f({at}) {_result(exact_of(known.density(value)))}$."
    opening = (
        f"The conditional density is the joint density at ${at}$, divided by the marginal density "
        f"$f({at})$, which is the integral of that joint density over ${y}$.{height} This gives"
    )
    return "\n\n".join([opening, *_density_lines(after, rf"f({y} \mid {at})"), ""])


def _density_lines(marginal: Posterior, label: str) -> list[str]:
    # The formula is printed only after its check.
    marginal.density()
    symbolic = marginal.model.context_for([marginal.unknown]).routes.symbolic
    return [
        rf"$${label} = {latex(symbolic.derivation.normalised([Term(x.term.powers)]))}, \quad "
        f"{range_latex(symbolic.t, x.low, x.high)}.$$"
        for x in symbolic.pieces
    ]


def _solution(branch: Branch) -> str:
    return f"${name_latex(branch.solved.name)} = {latex(tidied(branch.root))}$"


def _result(value: Expr) -> str:
    return f"{equals(value)} {short_latex(value)}"
