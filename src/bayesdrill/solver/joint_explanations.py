"""How a joint distribution was read, in Markdown."""

from contextlib import suppress

from bayesdrill.notation.events import conjuncts
from bayesdrill.notation.joints import JointDistribution
from bayesdrill.notation.latex import expression_latex, name_latex, proposition_latex
from bayesdrill.notation.law_formulas import tidy, tidy_latex
from bayesdrill.notation.tree import Apply, Node, combine, number
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.problem import ModelError

_MOST_LISTED = 16


def joint_reading(joint: JointDistribution, model: BoundModel) -> str:
    (x, y), given = map(name_latex, joint.names), dict(joint.arguments)
    if joint.family == "BivariateNormal":
        shown = {key: f"${tidy_latex(node)}$" for key, node in given.items()}
        return (
            f"${x}$ and ${y}$ are bivariate normal, with means {shown['m1']} and {shown['m2']}, "
            f"variances {shown['v1']} and {shown['v2']}, and correlation {shown['rho']}. Their "
            f"covariance is {shown['cov']}."
        )
    if joint.cells:
        cells = (tuple(map(expression_latex, cell)) for cell in joint.cells[:_MOST_LISTED])
        listed = ", ".join("$p({}, {}) = {}$".format(*cell) for cell in cells)
        more = ", and so on" * (len(joint.cells) > _MOST_LISTED)
        return f"${x}$ and ${y}$ have the joint mass function $p({x}, {y})$, with {listed}{more}."
    noun, values = (
        ("mass function", "whole numbers with ") if joint.family == "Mass" else ("density", "")
    )
    where = (
        f"for {values}{_region(given['region'])}, and is zero elsewhere"
        if "region" in given
        else ("over the whole plane")
    )
    text = (
        f"${x}$ and ${y}$ have a joint {noun} that is proportional to "
        f"${expression_latex(given['f'])}$ {where}."
    )
    with suppress(ModelError):
        text += _constant(joint, model)
    return text


def _constant(joint: JointDistribution, model: BoundModel) -> str:
    """A sentence with the constant, which the first name's law holds if it was found."""
    law = model.problem.unknowns.get(joint.names[0])
    if not (law and law.partner) or model.problem.observed:
        return " A constant factor makes the total probability 1."
    derivation = model.context_for(joint.names).routes.derivation
    constant = law.arguments[0][1]
    total = "sum" if law.counts else "integral"
    if constant == number(1):
        is_whole = sum(one.value(derivation.context) for one in derivation.mass) == 1
        return f" Its {total} over the region is 1, so it needs no constant." * is_whole
    whole = tidy(combine("*", constant, dict(joint.arguments)["f"]))
    return (
        f" The constant that makes its {total} over the region 1 is ${tidy_latex(constant)}$, so "
        f"$f({', '.join(map(name_latex, joint.names))}) = {tidy_latex(whole)}$ there."
    )


def _region(region: Node) -> str:
    """The conditions, with 0 < X and X < Y written as 0 < X < Y."""
    chains, last = list[str](), None
    for part in conjuncts(region):
        text = proposition_latex(part)
        sides = part.arguments if isinstance(part, Apply) and part.function[0] == "<" else None
        if sides and sides[0] == last:
            text = chains.pop() + text.removeprefix(expression_latex(sides[0]))
        chains.append(text)
        last = sides[1] if sides else None
    return " and ".join(f"${chain}$" for chain in chains)
