"""The distribution of one or two order statistics, checked by counting observations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import sympy
from sympy import Expr, Float

from bayesdrill.notation.events import joined
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.latex import expression_latex, name_latex
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.tree import Apply, Name, Node, substitute
from bayesdrill.solver.joint_laws import pair_laws
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.numeric.sampling_distributions import order_probabilities
from bayesdrill.solver.problem import Problem
from bayesdrill.solver.samples.observation import Observation, exact_node
from bayesdrill.solver.samples.sums import hold_equal, table_law
from bayesdrill.solver.symbolic.expressions import IsNonNegative, IsPositive, NoClosedFormError
from bayesdrill.solver.symbolic.order_statistics import Cell, cells_of, order_density, order_table
from bayesdrill.solver.symbolic.writing import latex
from bayesdrill.solver.verified import TOLERANCE

_ONE = r"\frac{n!}{(k - 1)!\,(n - k)!} F(t)^{k - 1} (1 - F(t))^{n - k} f(t)"
_TWO = (
    r"\frac{n!\, F(u)^{j - 1} (F(v) - F(u))^{k - j - 1} (1 - F(v))^{n - k} f(u) f(v)}"
    r"{(j - 1)!\,(k - j - 1)!\,(n - k)!}"
)


@dataclass(frozen=True)
class OrderLaws:
    laws: dict[str, DistributionSpec]
    is_exact: bool
    steps: Callable[[], str]


def laws_of_orders(one: Observation, ranks: Mapping[str, Node], size: Node) -> OrderLaws:
    """The laws of variables that are these order statistics of the term, the lower one first."""
    n, places = one.read(size), list(map(one.read, ranks.values()))
    if not one.law.is_discrete:
        found = _continuous(one, ranks, places, n)
    elif len(ranks) == 1:
        table = order_table(one.table, places[0], n)
        text = (
            "The $k$th smallest observation is at most $t$ if and only if at least $k$ of the "
            "observations are at most $t$, and the number of those is binomial. The steps in this "
            "distribution function are the probabilities of the single values."
        )
        is_exact = not any(p.has(Float) for p in table.values())
        found = OrderLaws(dict.fromkeys(ranks, table_law(table)), is_exact, lambda: text)
    else:
        raise NoClosedFormError
    what = "the distribution of an order statistic"
    for point, marginal in one.check_points(what):
        claimed = NumericMarginal(Problem(found.laws).map(point), next(iter(ranks)))
        numbers = {name: int(evaluate(point(rank))) for name, rank in ranks.items()}
        term, count = (marginal, point(one.term)), int(evaluate(point(size)))
        hold_equal(what, order_probabilities(claimed, numbers, term, count), TOLERANCE)
    return found


def _continuous(
    one: Observation, ranks: Mapping[str, Node], places: list[Expr], n: Expr
) -> OrderLaws:
    cells, t = cells_of(one.marginal), one.marginal.t
    symbols = [sympy.Symbol(name, **t.assumptions0) for name in ranks]
    low, high = (None if x.is_infinite else exact_node(x) for x in (cells[0].low, cells[-1].high))
    if len(ranks) == 1:
        parts = (order_density([x], places, n) * _inside(x, cells, t) for x in cells)
        density = sympy.Add(*parts).xreplace({t: symbols[0]})
        formula = substitute(exact_node(density), {symbols[0].name: Name(POINT)})
        ends = [(name, end) for name, end in (("lo", low), ("hi", high)) if end]
        laws = dict.fromkeys(ranks, DistributionSpec("Density", (("f", formula), *ends)))
    elif len(cells) == 1:
        density = order_density([_at(cells[0], t, x) for x in symbols], places, n)
        chain = [x for x in (low, *map(Name, ranks), high) if x]
        region = joined("and", [Apply("<", (a, b)) for a, b in zip(chain, chain[1:], strict=False)])  # noqa: RUF007
        first, second = ranks
        laws = pair_laws((first, second), exact_node(density), region)
    else:
        raise NoClosedFormError

    def steps() -> str:
        letters = ("k",) if len(ranks) == 1 else ("j", "k")
        given = zip(letters, ranks.values(), strict=True)
        numbers = " and ".join(f"${k} = {expression_latex(rank)}$" for k, rank in given)
        cdf = latex(cells[0].below.xreplace({t: sympy.Symbol("t", **t.assumptions0)}))
        subject = "$k$th smallest" if len(ranks) == 1 else "$j$th and $k$th smallest"
        return (
            "If each of $n$ independent observations has the density $f$ and the distribution "
            f"function $F$, the density of the {subject} is\n\n"
            f"$${_ONE if len(ranks) == 1 else _TWO}.$$\n\nHere $n = {latex(n)}$, {numbers}"
            + (f", and $F(t) = {cdf}$ on the support" if len(cells) == 1 else "")
            + f". So on the support,\n\n$$f({', '.join(map(name_latex, ranks))}) = "
            f"{latex(density)}.$$"
        )

    return OrderLaws(laws, not density.has(Float), steps)


def _inside(cell: Cell, cells: list[Cell], t: Expr) -> Expr:
    """The indicator of a cell, given that t is inside the whole support."""
    above = 1 if cell is cells[0] else IsNonNegative(t - cell.low)
    return above * (1 if cell is cells[-1] else IsPositive(cell.high - t))


def _at(cell: Cell, t: Expr, x: Expr) -> Cell:
    density, below, above = (f.xreplace({t: x}) for f in (cell.density, cell.below, cell.above))
    return replace(cell, density=density, below=below, above=above)
