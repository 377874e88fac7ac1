"""One observation of a sample, and the two routes to its distribution."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce

from sympy import Expr, Float, Max, Min, Rational, ordered

from bayesdrill.notation.events import event_of, joined
from bayesdrill.notation.law_formulas import ends_of
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.tree import Apply, Constant, Name, Node, is_indicator, names_in
from bayesdrill.solver.bound_model import BoundModel, QueryContext
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import Problem
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import evaluated, to_fraction
from bayesdrill.solver.symbolic.marginal import SymbolicMarginal
from bayesdrill.solver.symbolic.writing import to_node
from bayesdrill.solver.verifier import CheckPoint

Table = dict[Expr, Expr]
"""Each value of a discrete variable, with its probability."""


@dataclass(frozen=True)
class Observation:
    """A function `term` of one observation, whose name is that of its sample."""

    model: BoundModel
    """A model of this observation alone, in which any unknown that it depends on is a symbol."""
    name: str
    term: Node

    @classmethod
    def of(cls, model: BoundModel, name: str, term: Node, size: Node) -> "Observation":
        unknowns = model.problem.unknowns
        held = (unknowns[name].names | names_in(term)) & unknowns.keys() - {name}
        ranges = (x for other in sorted(held) for x in _support(other, unknowns[other]))
        space = replace(
            model.space,
            conditions=(*model.space.conditions, *ranges),
            sizes=(*model.space.sizes, size),
        )
        problem = Problem({name: unknowns[name]})
        return cls(BoundModel(problem, problem, {}, {}, space=space), name, term)

    @property
    def law(self) -> DistributionSpec:
        return self.model.problem.unknowns[self.name]

    @cached_property
    def context(self) -> QueryContext:
        event = event_of(self.term) if is_indicator(self.term) else None
        return self.model.context_for({self.name, *names_in(self.term)}, event)

    @cached_property
    def marginal(self) -> SymbolicMarginal:
        """The distribution of the term, which for a discrete observation must be the name."""
        if self.term == Name(self.name):
            return self.context.routes.symbolic
        variable = Posterior(self.model).of(self.term).variable
        return variable.model.context_for([variable.unknown]).routes.symbolic

    @cached_property
    def table(self) -> Table:
        """The distribution of a term of a discrete observation, exactly if it has few values."""
        marginal, term = self.context.routes.symbolic, self.context.read(self.term)
        listed = marginal.atoms if self.law.atoms else marginal.listed
        table: Table = {}
        for x, p in (listed or {x: Float(p) for x, p in marginal.table.items()}).items():
            if p != 0:
                value = term.xreplace({marginal.t: x})
                table[value] = table.get(value, 0) + p
        return table

    @property
    def two_values(self) -> list[Expr]:
        """The values of a discrete observation, if it has just two."""
        marginal = self.context.routes.symbolic
        values = {*marginal.atoms, *(x for one in marginal.pieces for x in (one.low, one.high))}
        is_short = all(one.high - one.low == 1 for one in marginal.pieces)
        return list(ordered(values)) if len(values) == 2 and is_short else []

    def read(self, node: Node) -> Expr:
        return self.context.read(node)

    @property
    def conditions(self) -> list[Expr]:
        """What must be positive for the formulas that have been derived to hold."""
        return self.context.routes.derivation.conditions

    def check_points(self, what: str) -> Iterator[tuple[CheckPoint, NumericMarginal]]:
        """Values for the symbols, each with the second route's distribution of the observation."""
        for point in self.context.verifier.check_points(what):
            yield point, self.context.routes.numeric(point)


def decided(formula: Expr, context: Context) -> Expr:
    """The formula with each minimum and maximum settled, under a recorded condition."""

    def winner(options: tuple[Expr, ...], direction: int) -> Expr:
        return reduce(lambda a, b: a if direction * context.decide(a - b) >= 0 else b, options)

    formula = formula.replace(Min, lambda *options: winner(options, -1))
    return formula.replace(Max, lambda *options: winner(options, 1))


def exact_node(expression: Expr) -> Node:
    """A derived formula in the model notation, with every digit of its decimals."""
    if expression.is_number and expression.has(Float):
        expression = evaluated(expression)
    exact = expression.xreplace({x: Rational(x) for x in expression.atoms(Float)})
    if exact.is_Rational:
        return Constant(to_fraction(exact))
    return to_node(exact, {x.name for x in exact.free_symbols})


def _support(name: str, law: DistributionSpec) -> list[Node]:
    """The conditions under which a symbol is a possible value of an unknown."""
    if law.atoms:
        return [joined("or", [Apply("=", (Name(name), x)) for x, _ in law.atoms])]
    low, high = ends_of(law)
    pairs = [(low, Name(name)), (Name(name), high)]
    return [Apply("<", (a, b)) for a, b in pairs if a and b and names_in(a, b) == {name}]
