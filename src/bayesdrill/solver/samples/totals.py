"""Statistics that are built from sums, as formulas in the totals of simple functions."""

from collections.abc import Iterable

import sympy
from sympy import Expr, S, Symbol

from bayesdrill.notation.statistics import outermost_statistics, replaced
from bayesdrill.notation.tree import Apply, Name, Node, names_in
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.samples.references import element, sample_of
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import NoClosedFormError


class Totals:
    """Reads expressions in which sum((x - 1)^2), for example, is sum(x^2) - 2 sum(x) + n."""

    def __init__(self, model: BoundModel, nodes: Iterable[Node]) -> None:
        self._model, names = model, names_in(*nodes)
        elements = {name: found[0] for name in sorted(names) if (found := element(name, model))}
        self.verifier = verifier = model.verifier(names - elements.keys())
        self.context = Context(model.problem, verifier.domains, verifier.reference_point)
        self.elements = {
            Symbol(name, **self.context.symbols[sample].assumptions0): sample
            for name, sample in elements.items()
        }
        """The symbol of each single observation, with its sample."""
        self.known: dict[Node, Expr] = {}
        """Statistics that are no sums, but have a symbol."""
        self.terms: dict[Symbol, tuple[str, Expr]] = {}
        """The symbol of each total, with its sample and the function that is added up."""

    def read(self, node: Node) -> Expr:
        """Raises NoClosedFormError if the expression holds a statistic that is no sum."""
        statistics = {f"statistic {k}": x for k, x in enumerate(outermost_statistics(node))}
        meanings = {name: self._statistic(x) for name, x in statistics.items()}
        plain = replaced(node, {x: Name(name) for name, x in statistics.items()})
        return self.context.read(plain, {**meanings, **{x.name: x for x in self.elements}})

    def size(self, sample: str) -> Expr:
        return self.context.read(self._model.samples[sample])

    def total(self, sample: str, term: Expr) -> Symbol:
        for symbol, known in self.terms.items():
            if known == (sample, term):
                return symbol
        symbol = Symbol(f"total {len(self.terms)}", real=True)
        self.terms[symbol] = sample, term
        return symbol

    def sum(self, sample: str, term: Expr) -> Expr:
        x, result = self.context.symbols[sample], S.Zero
        for summand in sympy.Add.make_args(_multiplied_out(term)):
            constant, rest = summand.as_independent(x, as_Add=False)
            if rest.has(*self.terms, *self.elements):
                raise NoClosedFormError
            result += constant * (self.total(sample, rest) if rest.has(x) else self.size(sample))
        return result

    def _statistic(self, statistic: Apply) -> Expr:
        if statistic in self.known:
            return self.known[statistic]
        sample = sample_of(statistic, self._model)
        term, n = self.read(statistic.arguments[0]), self.size(sample)
        match statistic.function:
            case "sum":
                return self.sum(sample, term)
            case "mean":
                return self.sum(sample, term) / n
            case "sample_var":
                return (self.sum(sample, term**2) - self.sum(sample, term) ** 2 / n) / (n - 1)
            case "prod" if term.is_positive:
                return sympy.exp(self.sum(sample, sympy.log(term)))
        raise NoClosedFormError


def _multiplied_out(term: Expr) -> Expr:
    """The term as a sum of products. A denominator, or what is inside a function, stays whole."""
    kept = {
        part: sympy.Dummy()
        for part in term.atoms(sympy.Function, sympy.Pow)
        if not (part.is_Pow and part.exp.is_Integer and (part.exp > 0 or part.base.is_Symbol))
    }
    return sympy.expand(term.xreplace(kept)).xreplace({x: part for part, x in kept.items()})
