"""The statistics of one sample, written in a few variables whose distributions are known."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations

import sympy
from sympy import Expr

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.law_formulas import tidy
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.statistics import outermost_statistics, replaced
from bayesdrill.notation.tree import (
    Apply,
    Name,
    Node,
    combine,
    linear_parts,
    names_in,
    number,
    substitute,
    subtrees,
)
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.problem import ModelError, TooHardError
from bayesdrill.solver.samples import normal
from bayesdrill.solver.samples.observation import Observation, exact_node
from bayesdrill.solver.samples.orders import laws_of_orders
from bayesdrill.solver.samples.references import element, sample_of
from bayesdrill.solver.samples.sums import SumLaw, law_of_sum
from bayesdrill.solver.samples.totals import Totals
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, factored

_ORDERS = ("min", "max", "order", "median")
_LARGEST_WRITTEN_OUT = 3
_MIRRORED = str.maketrans("<>", "><")


@dataclass
class Rewriting:
    laws: dict[str, DistributionSpec] = field(default_factory=dict)
    definitions: dict[str, Node] = field(default_factory=dict)
    """What each variable is. A statistic here leaves out the observations that have names."""
    replacements: dict[Node, Node] = field(default_factory=dict)
    """What each statistic of the query is, in terms of the variables."""
    reasons: list[Callable[[], str]] = field(default_factory=list)
    conditions: list[Expr] = field(default_factory=list)
    is_exact: bool = True
    elements: list[str] = field(default_factory=list)
    """The observations that have names."""


class SampleRewriter:
    """`new_name` turns a suggestion into a name that nothing else has."""

    def __init__(
        self, model: BoundModel, name: str, nodes: Sequence[Node], new_name: Callable[[str], str]
    ) -> None:
        self._model, self._name, self._nodes, self._new_name = model, name, nodes, new_name
        self._size = model.samples[name]
        found = outermost_statistics(*nodes)
        self._statistics = [x for x in found if sample_of(x, model) == name]
        indexed = ((x, element(x, model)) for x in sorted(names_in(*nodes)))
        self._elements = [x for x, place in indexed if place and place[0] == name]
        self._rest = tidy(combine("-", self._size, number(len(self._elements))))
        self._result = Rewriting()

    def rewriting(self) -> Rewriting:
        kinds = {x.function in _ORDERS for x in self._statistics}
        methods = [self._as_blocks] if not kinds else []
        if kinds and self._rest != number(0):
            by_kind = [self._as_count, self._as_orders], [self._as_one_sum, self._as_normal_pair]
            methods = [] if len(kinds) > 1 else by_kind[False in kinds]
        refusal: TooHardError = TooHardError(
            "The solver knows no joint distribution for these statistics. It knows that of one "
            "sum, of one or two order statistics, and of a normal sample's mean and variance."
        )
        for method in (*methods, self._written_out):
            self._result = Rewriting(elements=list(self._elements))
            try:
                method()
            except NoClosedFormError:
                continue
            except TooHardError as error:
                refusal = error
            else:
                return self._result
        raise refusal

    def _variable(self, suggestion: str, law: DistributionSpec, definition: Node) -> Name:
        name = self._new_name(suggestion)
        self._result.laws[name], self._result.definitions[name] = law, definition
        return Name(name)

    def _singles(self, names: Sequence[str]) -> dict[str, Node]:
        law = self._model.problem.unknowns[self._name]
        singles: dict[str, Node] = {
            x: self._variable(x.replace("[", "").rstrip("]"), law, Name(x)) for x in names
        }
        self._result.replacements |= {Name(x): node for x, node in singles.items()}
        return singles

    def _observation(self, term: Node | None = None) -> Observation:
        return Observation.of(self._model, self._name, term or Name(self._name), self._rest)

    def _total(self, found: SumLaw, total: Node, letter: str = "T") -> Node:
        """The sum that `total` defines, as a function of a new variable."""
        moved = combine("-", total, found.shift)
        is_negated = found.scale == number(-1)
        definition = Apply("neg", (moved,)) if is_negated else combine("/", moved, found.scale)
        self._result.reasons.append(found.steps)
        self._result.conditions += found.conditions
        self._result.is_exact &= found.is_exact
        return found.total(self._variable(letter, found.law, tidy(definition)))

    def _as_blocks(self) -> None:
        """Single observations, with one variable for each sum of them that is used only whole."""
        left = list(self._elements)
        for block in dict.fromkeys(x for node in self._nodes for x in subtrees(node)):
            held = [x for x in self._elements if x in names_in(block)]
            elsewhere = names_in(*(replaced(x, {block: number(0)}) for x in self._nodes))
            if len(held) > 1 and {*held} <= {*left} - elsewhere:
                with suppress(TooHardError):
                    self._result.replacements[block] = self._block(block, held)
                    left = [x for x in left if x not in held]
        self._singles(left)

    def _block(self, block: Node, held: list[str]) -> Node:
        parts = linear_parts(block, {*self._model.problem.unknowns, *self._elements})
        own = {name: Name(self._name) for name in held}
        terms, sizes = {substitute(x, own) for _, x in parts}, Counter(tidy(x) for x, _ in parts)
        if sorted(x for _, part in parts for x in names_in(part) & {*held}) != held:
            raise NoClosedFormError
        if len(terms) > 1 or len(parts) != len(held) or names_in(*sizes):
            raise NoClosedFormError
        term = terms.pop()
        if len(sizes) == 1:
            term = tidy(combine("*", *sizes, term))
            return self._total(law_of_sum(self._model, self._name, term, number(len(held))), block)
        law = normal.law_of_combination(self._observation(term), sizes)
        self._result.reasons.append(lambda: normal.LINEAR_COMBINATION)
        return self._variable("L", law, block)

    def _sums(self) -> tuple[Totals, list[Expr]]:
        totals = Totals(self._model, self._nodes)
        read = list(map(totals.read, self._statistics))
        if any(sample != self._name for sample, _ in totals.terms.values()):
            raise NoClosedFormError
        return totals, read

    def _replace_sums(self, totals: Totals, read: list[Expr], meanings: dict[str, Node]) -> None:
        meanings = {**meanings, **self._singles(self._elements)}
        for statistic, expression in zip(self._statistics, read, strict=True):
            if expression.has(*totals.terms):
                raise NoClosedFormError
            self._result.replacements[statistic] = tidy(
                substitute(exact_node(expression), meanings)
            )

    def _as_one_sum(self) -> None:
        totals, read = self._sums()
        x, whole = totals.context.symbols[self._name], sympy.Symbol("the_total", real=True)
        term, meanings = self._one_term(totals, read, x, whole)
        node = exact_node(term)
        if node == Name(self._name) and self._model.problem.unknowns[self._name].family == "Normal":
            raise NoClosedFormError
        found = law_of_sum(self._model, self._name, node, self._rest)
        singles = (substitute(node, {self._name: Name(name)}) for name in self._elements)
        total = combine("+", *singles, self._total(found, Apply("sum", (node,))))
        self._replace_sums(totals, [_solved(one, meanings) for one in read], {whole.name: total})
        own = {k: v for k, v in self._result.replacements.items() if isinstance(k, Name)}
        self._result.replacements = {
            k: replaced(v, own) for k, v in self._result.replacements.items()
        }

    def _one_term(
        self, totals: Totals, read: list[Expr], x: Expr, whole: Expr
    ) -> tuple[Expr, dict[Expr, Expr]]:
        """A function whose total gives every statistic, and the other totals in terms of that."""
        one, n = self._observation(), totals.size(self._name)
        if one.law.is_discrete and (values := one.two_values):
            # On two values, every function is a straight line.
            a, b = values
            return x, {
                total: term.subs(x, a) * n
                + (term.subs(x, b) - term.subs(x, a)) * (whole - n * a) / (b - a)
                for total, (_, term) in totals.terms.items()
            }
        written = (totals.read(statistic.arguments[0]) for statistic in self._statistics)
        bare = [
            g.as_independent(x, as_Add=True)[1].as_independent(x, as_Add=False)[1] for g in written
        ]
        for term in dict.fromkeys([*(term for _, term in totals.terms.values()), *bare]):
            if not term.has(*totals.terms, *totals.elements):
                line = totals.sum(self._name, term)
                first = min(line.free_symbols & totals.terms.keys(), key=str)
                meanings = {first: first + (whole - line) / line.diff(first)}
                if not any(_solved(one, meanings).has(*totals.terms) for one in read):
                    return term, meanings
        raise NoClosedFormError

    def _as_normal_pair(self) -> None:
        totals, read = self._sums()
        x, n = totals.context.symbols[self._name], totals.context.read(self._rest)
        mean, variance = sympy.symbols("the_mean the_variance", real=True)
        single = [one for one, sample in totals.elements.items() if sample == self._name]
        squares = n * mean**2 + (n - 1) * variance + sum(one**2 for one in single)
        meanings = {
            totals.total(self._name, x): n * mean + sum(single),
            totals.total(self._name, x**2): squares,
        }
        read = [_solved(one, meanings) for one in read]
        if self._rest == number(1) or any(one.has(*totals.terms) for one in read):
            raise NoClosedFormError
        laws, variables = normal.mean_and_variance_laws(self._observation(), self._rest), {}
        kinds = (mean, f"{self._name}bar", "mean"), (variance, "V", "sample_var")
        for law, (symbol, name, function) in zip(laws, kinds, strict=True):
            if any(one.has(symbol) for one in read):
                definition = Apply(function, (Name(self._name),))
                variables[symbol.name] = self._variable(
                    "M" if single and symbol == mean else name, law, definition
                )
        self._result.reasons.append(lambda: normal.MEAN_AND_VARIANCE)
        self._replace_sums(totals, read, dict(variables))

    def _ranks(self, statistic: Apply) -> list[Node]:
        """The ranks whose mean an order statistic is."""
        size = self._rest
        if statistic.function in ("min", "max"):
            return [number(1) if statistic.function == "min" else size]
        if statistic.function == "median" and not names_in(size):
            return list(dict.fromkeys(number((int(evaluate(size)) + k) // 2) for k in (1, 2)))
        rank = tidy(statistic.arguments[-1])
        if self._elements or statistic.function == "median" or names_in(rank) - names_in(size):
            raise NoClosedFormError
        point = self._model.verifier().reference_point
        if evaluate(rank, point) not in range(1, int(evaluate(size, point)) + 1):
            raise ModelError(
                f"There is no {expression_text(statistic)} in a sample of {expression_text(size)}."
            )
        return [rank]

    def _as_count(self) -> None:
        """One comparison of one order statistic, as an event about a count of observations."""
        statistic, *others = self._statistics
        uses = [
            x for node in self._nodes for x in subtrees(node)
            if isinstance(x, Apply) and statistic in x.arguments
        ]  # fmt: skip
        use, (rank, *more) = uses[0] if uses else statistic, self._ranks(statistic)
        if others or more or self._elements or statistic in self._nodes or len(uses) > 1:
            raise NoClosedFormError
        is_first = use.arguments[0] == statistic
        sign = use.function if is_first else use.function.translate(_MIRRORED)
        limit = use.arguments[-1 if is_first else 0]
        if sign[0] not in "<>" or names_in(limit) - {*self._model.free} & self._random_names:
            raise NoClosedFormError
        needed = (
            rank
            if sign[0] == "<"
            else tidy(combine("+", combine("-", self._rest, rank), number(1)))
        )
        term = Apply(sign, (statistic.arguments[0], limit))
        found = law_of_sum(self._model, self._name, term, self._rest)
        count = self._total(found, Apply("sum", (term,)), "N")
        self._result.replacements[use] = Apply(
            "=" if needed == self._rest else ">=", (count, needed)
        )

    @property
    def _random_names(self) -> set[str]:
        indexed = {x for x in names_in(*self._nodes) if element(x, self._model)}
        return {*self._model.problem.unknowns, *indexed}

    def _as_orders(self) -> None:
        terms = {statistic.arguments[0] for statistic in self._statistics}
        term, point = terms.pop(), self._model.verifier().reference_point
        wanted = {rank for statistic in self._statistics for rank in self._ranks(statistic)}
        if terms or len(wanted) > 2 or names_in(term) & self._random_names != {self._name}:
            raise NoClosedFormError
        if outermost_statistics(term):
            raise NoClosedFormError
        ranks = sorted(wanted, key=lambda rank: evaluate(rank, point))
        names = list(map(self._new_name, "M" if len(ranks) == 1 else "UV"))
        one = self._observation(term)
        found = laws_of_orders(one, dict(zip(names, ranks, strict=True)), self._rest)
        result = self._result
        result.laws, result.is_exact, result.reasons = found.laws, found.is_exact, [found.steps]
        result.conditions += one.conditions
        result.definitions = {
            x: Apply("order", (term, k)) for x, k in zip(names, ranks, strict=True)
        }
        singles = [
            substitute(term, {self._name: x}) for x in self._singles(self._elements).values()
        ]
        for statistic in self._statistics:
            places = [Name(names[ranks.index(rank)]) for rank in self._ranks(statistic)]
            value = tidy(combine("/", combine("+", *places), number(len(places))))
            if singles and statistic.function == "median":
                raise NoClosedFormError
            result.replacements[statistic] = combine(statistic.function, *singles, value)

    def _written_out(self) -> None:
        """Every observation of a very small sample as a variable of its own."""
        if names_in(self._size) or evaluate(self._size) > _LARGEST_WRITTEN_OUT:
            raise NoClosedFormError
        names = [f"{self._name}[{k + 1}]" for k in range(int(evaluate(self._size)))]
        singles = list(self._singles(names).values())
        self._result.elements = names
        for statistic in self._statistics:
            self._result.replacements[statistic] = self._in_full(statistic, singles)

    def _in_full(self, statistic: Apply, singles: list[Node]) -> Node:
        inner = statistic.arguments[0]
        if any(sample_of(x, self._model) != self._name for x in outermost_statistics(inner)):
            raise NoClosedFormError
        nested = {x: self._in_full(x, singles) for x in outermost_statistics(inner)}
        inner = replaced(inner, {**self._result.replacements, **nested})
        terms, n = [substitute(inner, {self._name: x}) for x in singles], len(singles)
        mean = combine("/", combine("+", *terms), number(n))
        match statistic.function:
            case "sum" | "prod" | "min" | "max" as function:
                return combine({"sum": "+", "prod": "*"}.get(function, function), *terms)
            case "sample_var":
                squares = (
                    combine("^", combine("-", *x), number(2)) for x in combinations(terms, 2)
                )
                return combine("/", combine("+", *squares), number(n * (n - 1)))
            case "order" | "median" if n > 2 or statistic.function == "order":
                k = 2 if statistic.function == "median" else int(evaluate(statistic.arguments[1]))
                return combine("min", *(combine("max", *x) for x in combinations(terms, k)))
        return mean


def _solved(expression: Expr, meanings: dict[Expr, Expr]) -> Expr:
    return factored(sympy.expand(expression.xreplace(meanings), power_exp=False))
