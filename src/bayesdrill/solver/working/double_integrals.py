"""The integrals of a joint density, with the limits that its region gives."""

from collections.abc import Sequence

from sympy import Expr, Symbol

from bayesdrill.notation.latex import name_latex
from bayesdrill.notation.tree import Node
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.symbolic.derivation import Derivation
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, tidied
from bayesdrill.solver.symbolic.ranges import Range
from bayesdrill.solver.symbolic.regions import strips_of
from bayesdrill.solver.symbolic.terms import Term, expand, terms_of
from bayesdrill.solver.symbolic.writing import is_short, latex

Part = tuple[Range, Range, Expr]
"""The ranges of the outer and inner variables, and the joint density there."""

_MOST_PARTS, _LONGEST_DENSITY = 4, 40


def plane_of(posterior: Posterior, names: Sequence[str]) -> Derivation | None:
    """The derivation, if these names are linked to just two continuous unknowns and no data."""
    problem = posterior.model.problem.relevant_to(names)
    laws = [law for one in problem.unknowns.values() for law in one.leaves()]
    if problem.data or len(laws) != 2 or any(x.is_discrete or x.vector for x in laws):
        return None
    derivation = posterior.model.context_for(names).routes.derivation
    return derivation if len(derivation.unknowns) == 2 else None


def parts_of(derivation: Derivation, outer: Symbol, event: Node | None = None) -> list[Part]:
    """The parts of the region, or of the event within it, with this variable outside."""
    context = derivation.context
    (inner,) = (x for x in derivation.unknowns if x != outer)
    cases = expand([derivation.joint, terms_of(context.read(event), context)] if event else [])
    return [
        (reach, span, derivation.normalised([Term(one.powers)]))
        for one in (cases if event else derivation.joint)
        for reach, span in strips_of([one], outer, inner, context)
        if reach.provided.value(context)
    ]


def double_integral(derivation: Derivation, integrand: str, event: Node | None) -> tuple[str, str]:
    """The integral in the order that needs the fewest parts, and a sentence about its limits."""
    orders = [(parts_of(derivation, x, event), x) for x in derivation.unknowns]
    parts, outer = min(orders, key=lambda order: len(order[0]))
    if not 0 < len(parts) <= _MOST_PARTS:
        raise NoClosedFormError
    (inner,) = (x for x in derivation.unknowns if x != outer)
    x, y = name_latex(outer.name), name_latex(inner.name)
    joint = f"f({', '.join(name_latex(t.name) for t in derivation.unknowns)})"
    is_written = len(parts) == 1 and is_short(parts[0][2], _LONGEST_DENSITY)
    body = factor(parts[0][2]) if is_written else joint
    body = body if not integrand else integrand if body == "1" else rf"{integrand} \times {body}"
    integrals = [rf"{sign(reach)} {sign(span)} {body} \, d{y} \, d{x}" for reach, span, _ in parts]
    where = "; and ".join(
        f"${range_latex(outer, a.low, a.high)}$ with ${range_latex(inner, b.low, b.high)}$"
        for a, b, _ in parts
    )
    legend = "" if is_written else f"Here ${joint}$ is the joint density. "
    place = "the event occurs and the density is positive" if event else "the density is positive"
    return " + ".join(integrals), (
        f"{legend}The limits come from the region in which {place}, which is {where}. Integrate "
        f"over ${y}$ first, with ${x}$ held fixed."
    )


def sign(span: Range) -> str:
    return rf"\int_{{{_end(span.low)}}}^{{{_end(span.high)}}}"


def range_latex(t: Symbol, low: Expr, high: Expr) -> str:
    return f"{_end(low)} < {name_latex(t.name)} < {_end(high)}"


def factor(formula: Expr) -> str:
    is_sum = formula.is_Add or formula.could_extract_minus_sign()
    return rf"\left({latex(formula)}\right)" if is_sum else latex(formula)


def _end(end: Expr) -> str:
    return latex(tidied(end))
