"""The distribution of the sum of a function over a sample, checked by its generating function."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import sympy
from sympy import Expr, Float, S

from bayesdrill.notation.events import event_of
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.latex import expression_latex, law_latex, proposition_latex, rounded_latex
from bayesdrill.notation.law_formulas import tidy
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.tree import Apply, Name, Node, combine, is_indicator, number, substitute
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.numeric.sampling_distributions import transforms
from bayesdrill.solver.problem import ModelError, Problem, TooHardError
from bayesdrill.solver.samples.observation import Observation, decided, exact_node
from bayesdrill.solver.symbolic import convolutions
from bayesdrill.solver.symbolic.continuous_forms import Named
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, tidied
from bayesdrill.solver.verified import TOLERANCE, DisagreementError

_TOTAL = "the total"
_CLOSURES = {
    "Normal": "Independent normal variables add to a normal variable. Their means add, and so do "
    "their variances.",
    "Cauchy": "Independent Cauchy variables add to a Cauchy variable. Their locations add, and so "
    "do their scales.",
    "Gamma": "Independent gamma variables with one rate add to a gamma variable, and their shapes "
    "add.",
    "Poisson": "Independent Poisson counts add to a Poisson count, and their means add.",
    "Binomial": "Independent binomial counts with one probability of success add to a binomial "
    "count, and their numbers of trials add.",
    "NegativeBinomial": "Independent negative binomial counts with one probability of success add "
    "to a negative binomial count, and their numbers of successes add.",
}


@dataclass(frozen=True)
class SumLaw:
    """The sum is `shift + scale*S`, where S has this law."""

    law: DistributionSpec
    scale: Node
    shift: Node
    is_exact: bool
    """Whether the law holds no rounded number."""
    steps: Callable[[], str]
    """Writes the reason for the law, in Markdown."""
    conditions: tuple[Expr, ...] = ()
    """What must be positive for the law to hold."""

    def total(self, variable: Node) -> Node:
        return tidy(combine("+", combine("*", self.scale, variable), self.shift))


def law_of_sum(model: BoundModel, name: str, term: Node, size: Node) -> SumLaw:
    """The distribution of `term` summed over `size` independent copies of the unknown `name`."""
    one = Observation.of(model, name, term, size)
    found = _derived(one, one.read(size))
    check_sum(one, found.law, found.total, [(term, size)])
    return replace(found, conditions=tuple(one.conditions))


def standardised(node: Node, shift: Node, scale: Node) -> Node:
    if scale == number(-1):
        return tidy(Apply("neg", (node,)) if shift == number(0) else combine("-", shift, node))
    return tidy(combine("/", combine("-", node, shift), scale))


def check_sum(
    one: Observation,
    law: DistributionSpec,
    total: Callable[[Node], Node],
    terms: Sequence[tuple[Node, Node]],
) -> None:
    """Raises DisagreementError unless a function of this law is the sum of these many terms."""
    what = "the distribution of a sum"
    for point, marginal in one.check_points(what):
        claimed = NumericMarginal(Problem({_TOTAL: law.map(point)}), _TOTAL)
        parts = [((marginal, point(x)), int(evaluate(point(n)))) for x, n in terms]
        pairs = transforms((claimed, point(total(Name(_TOTAL)))), parts)
        # The error in one term's transform is multiplied by their number.
        hold_equal(what, pairs, max(TOLERANCE, 1e-11 * sum(count for _, count in parts)))


def check_pair(
    what: str,
    one: Observation,
    size: Node,
    laws: Sequence[DistributionSpec],
    transforms: Callable[..., Iterable[tuple[float, float]]],
) -> None:
    """Holds the distributions of two statistics of a sample to that of one observation."""
    for point, marginal in one.check_points(what):
        statistics = (NumericMarginal(Problem({"t": law.map(point)}), "t") for law in laws)
        count = int(evaluate(point(size)))
        hold_equal(what, transforms(marginal, *statistics, count), max(TOLERANCE, 1e-11 * count))


def hold_equal(what: str, pairs: Iterable[tuple[float, float]], tolerance: float) -> None:
    with np.errstate(all="ignore"):
        gaps = [abs(one - other) for one, other in pairs]
    if not gaps:
        raise TooHardError(f"The check cannot confirm {what}, since its tails are too heavy.")
    if not all(gap <= tolerance for gap in gaps):
        raise DisagreementError(
            f"The two routes disagree on {what}: they differ by {max(gaps):.3g}."
        )


def _derived(one: Observation, n: Expr) -> SumLaw:
    if is_indicator(one.term):
        derivation = one.context.routes.derivation
        chance = decided(derivation.probability(event_of(one.term)), derivation.context)
        return _of_two_values(one, {S.Zero: 1 - chance, S.One: chance}, n)
    with suppress(NoClosedFormError):
        return _in_closed_family(one, n)
    with suppress(NoClosedFormError):
        if not one.law.is_discrete:
            return _of_polynomials(one, n)
        return _of_two_values(one, one.table, n) if len(one.table) == 2 else _of_table(one, n)
    raise TooHardError(
        f"The solver knows no distribution for sum({expression_text(one.term)}) in this family. "
        "It can still find the mean and the variance of that sum."
    )


def _in_closed_family(one: Observation, n: Expr) -> SumLaw:
    x, term = one.read(Name(one.name)), one.read(one.term)
    slope, start, inner = term.diff(x), term.xreplace({x: S.Zero}), Name(one.name)
    if not slope.has(x) and not term.has(*term.atoms(sympy.Function)):
        marginal = one.context.routes.symbolic
    elif one.law.is_discrete:
        raise NoClosedFormError
    else:
        try:
            slope, start, inner, marginal = S.One, S.Zero, one.term, one.marginal  # type: ignore[assignment]
        except ModelError:
            raise NoClosedFormError from None
    found = convolutions.closed_sum(marginal, n)

    def steps() -> str:
        moved = standardised(inner, exact_node(found.shift), exact_node(found.scale))
        each = law_latex(standard_law(found.one), "", rounded_latex)
        shown = expression_latex(moved)
        return f"For each observation, ${shown} \\sim {each}$. {_CLOSURES[found.one[0]]}"

    scale, shift = (exact_node(x) for x in (slope * found.scale, n * (start + slope * found.shift)))
    return SumLaw(
        standard_law(found.total), scale, shift, _is_exact(found.total[1].values()), steps
    )


def _of_two_values(one: Observation, table: dict[Expr, Expr], n: Expr) -> SumLaw:
    (low, _), (high, chance) = sorted(table.items(), key=lambda x: sympy.default_sort_key(x[0]))
    law = standard_law(("Binomial", {"n": n, "p": chance}))
    outcome = one.term if is_indicator(one.term) else combine("=", one.term, exact_node(high))

    def steps() -> str:
        return (
            f"Call an observation a success if ${proposition_latex(outcome)}$, which has the "
            f"probability ${rounded_latex(law.arguments[1][1])}$. The observations are "
            "independent, so the number of successes is binomial."
        )

    return SumLaw(law, exact_node(high - low), exact_node(n * low), _is_exact([chance]), steps)


def _of_table(one: Observation, n: Expr) -> SumLaw:
    table = convolutions.table_sum(one.table, n)
    text = (
        "To find the distribution of a sum, add one observation at a time. The probability of a "
        "total is the sum of the probabilities of all the ways in which it can arise."
    )
    return SumLaw(table_law(table), number(1), number(0), _is_exact(table.values()), lambda: text)


def _of_polynomials(one: Observation, n: Expr) -> SumLaw:
    u = sympy.Symbol("the_offset", positive=True)
    try:
        pieces, low, high = convolutions.polynomial_sum(one.marginal, n, u)
    except ModelError:
        raise NoClosedFormError from None
    components = []
    for k, piece in enumerate(pieces):
        weight = sympy.Poly(piece, u).integrate().eval(1)
        offset = {u.name: combine("-", Name(POINT), number(k))}
        formula = substitute(exact_node(sympy.factor(piece / weight)), offset)
        ends = ("lo", number(k)), ("hi", number(k + 1))
        components.append(
            (exact_node(weight), DistributionSpec("Density", (("f", formula), *ends)))
        )
    text = (
        "The density of an independent sum is the convolution of the densities. Each is a "
        "polynomial on an interval, which we move to $(0, 1)$. So the density of the sum is a "
        "different polynomial between each whole number and the next."
    )
    law = DistributionSpec("Mixture", components=tuple(components))
    return SumLaw(law, exact_node(high - low), exact_node(n * low), True, lambda: text)


def table_law(table: dict[Expr, Expr]) -> DistributionSpec:
    atoms = tuple((exact_node(x), exact_node(p)) for x, p in table.items())
    return DistributionSpec("Discrete", atoms=atoms)


def standard_law(named: Named) -> DistributionSpec:
    family, given = named
    return DistributionSpec(family, tuple((k, exact_node(tidied(x))) for k, x in given.items()))


def _is_exact(numbers: Iterable[Expr]) -> bool:
    return not any(x.has(Float) for x in numbers)
