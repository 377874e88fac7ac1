"""The mean of a polynomial in a sample's totals, from the moments of one observation.

This needs no distribution for the statistic, so it serves every family and every sample size.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np
import sympy
from sympy import Expr, S
from sympy.utilities.iterables import multiset_partitions

from bayesdrill.checks import Method
from bayesdrill.notation.tree import Apply, Constant, Name, Node, combine, names_in, substitute
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.numeric.statistics import moment_of_totals, value_on
from bayesdrill.solver.samples.identities import check_identity, without_elements
from bayesdrill.solver.samples.observation import exact_node
from bayesdrill.solver.samples.totals import Totals
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, tidied
from bayesdrill.solver.verified import Verified
from bayesdrill.solver.verifier import CheckPoint, Routes

_MOST_FACTORS, _MOST_OPERATIONS = 6, 400


@dataclass(frozen=True)
class IndependentFactor:
    """A product of totals over `size` observations, independent of every other factor."""

    sample: str
    terms: tuple[Expr, ...]
    size: Expr
    element: str = ""
    """The name of the observation, if the factor is a function of just that one."""


Monomial = tuple[Expr, list[IndependentFactor]]


class Moments:
    """Raises NoClosedFormError unless each expression is a polynomial in totals of samples."""

    def __init__(self, model: BoundModel, nodes: Sequence[Node]) -> None:
        self._model, self._totals = model, Totals(model, nodes)
        read = sympy.Tuple(*map(self._totals.read, nodes))
        unknowns = model.problem.unknowns
        samples = {x for x, _ in self._totals.terms.values()} | {*self._totals.elements.values()}
        others = names_in(*nodes).union(*(unknowns[x].names for x in samples)) - samples
        if not samples or others & unknowns.keys() or sympy.count_ops(read) > _MOST_OPERATIONS:
            raise NoClosedFormError
        if not all(x.is_polynomial(*self._totals.terms) for x in read if self._totals.terms):
            raise NoClosedFormError
        self.routes: dict[str, Routes] = {
            x: self._totals.verifier.routes(model.problem.relevant_to([x])) for x in sorted(samples)
        }

    def mean(self, node: Node) -> Verified:
        return self._verified("the mean", [node], [1])

    def covariance(self, one: Node, other: Node) -> Verified:
        return self._verified("the covariance", [self._about_means(one, other)], [1])

    def sd(self, node: Node) -> Verified:
        return self._verified("the sd", [self._about_means(node, node)], [Fraction(1, 2)])

    def correlation(self, one: Node, other: Node) -> Verified:
        products = [self._about_means(*x) for x in ((one, other), (one, one), (other, other))]
        return self._verified("the correlation", products, [1, Fraction(-1, 2), Fraction(-1, 2)])

    def in_general(self, *nodes: Node) -> tuple[Expr, dict[Expr, tuple[Expr, Expr]]]:
        """The mean of one expression or the covariance of two, with a symbol for each moment.

        Each symbol comes with the function whose mean it is, and with that mean.
        """
        symbols: dict[tuple[str, Expr], Expr] = {}

        def symbol(sample: str, term: Expr) -> Expr:
            new = sympy.Symbol(f"m_{len(symbols) + 1}")
            is_zero = self._moment(sample, term) == 0
            return S.Zero if is_zero else symbols.setdefault((sample, term), new)

        def mean(node: Node) -> Expr:
            return sympy.Add(*(self._derived(x, symbol) for x in self._monomials(node)))

        formula = sympy.Mul(*map(mean, nodes))
        formula = sympy.expand(mean(combine("*", *nodes)) - formula if nodes[1:] else formula)
        used = {x: (key[1], self._moment(*key)) for key, x in symbols.items() if formula.has(x)}
        return sympy.collect(formula, list(used), sympy.factor), used

    def _about_means(self, *nodes: Node) -> Node:
        gaps = {}
        for node in dict.fromkeys(nodes):
            mean = self.mean(node)
            centre = Constant(mean.as_fraction()) if mean.exact is None else exact_node(mean.exact)
            gaps[node] = Apply("-", (node, centre))
        return combine("*", *(gaps[node] for node in nodes))

    def _verified(self, what: str, nodes: list[Node], powers: Sequence[Fraction | int]) -> Verified:
        """The product of powers of the means of these expressions."""
        sums = list(map(self._monomials, nodes))
        means = [tidied(sympy.Add(*(self._derived(x, self._moment) for x in one))) for one in sums]
        derived = tidied(sympy.Mul(*(x ** S(k) for x, k in zip(means, powers, strict=True))))

        def second(point: CheckPoint) -> tuple[float, float]:
            parts = [np.array([self._checked(x, point) for x in one]).T for one in sums]
            value = math.prod(x.sum() ** float(k) for (x, _), k in zip(parts, powers, strict=True))
            scale = math.prod(x.sum() ** float(k) for (_, x), k in zip(parts, powers, strict=True))
            return value, scale if derived == 0 else 0

        is_discrete = all(x.method == "enumeration" for x in self.routes.values())
        method: Method = "enumeration" if is_discrete else "quadrature"
        return self._totals.verifier.verify(what, derived, second, method)

    def _monomials(self, node: Node) -> list[Monomial]:
        totals = self._totals
        expression, centres = totals.read(node), self._centres()
        moved, factors = {}, dict[Expr, Expr]()
        for x, sample in totals.elements.items():
            moved[x] = x + centres.get(sample, 0)
        for total, (sample, term) in list(totals.terms.items()):
            # From here on, a total leaves out the single observations, and x is about its centre.
            x, own = totals.context.symbols[sample], self._elements_of(sample)
            term = term.xreplace({x: x + centres.get(sample, 0)})
            constant = term.subs(x, 0) if sample in centres else 0
            rest = totals.sum(sample, term) - len(own) * constant
            moved[total] = rest + sum(term.xreplace({x: one}) for one in own)
        expanded = sympy.expand(expression.xreplace(moved), power_exp=False, log=False)
        for summand in sympy.Add.make_args(expanded):
            constant, rest = summand.as_independent(*totals.terms, *totals.elements, as_Add=False)
            factors[rest] = factors.get(rest, 0) + constant
        monomials = [(size, self._factors(rest, centres)) for rest, size in factors.items()]
        check_identity(
            self._model, node, partial(self._value, monomials), map(str, totals.elements)
        )
        return monomials

    def _centres(self) -> dict[str, Expr]:
        """The means of the samples that are used only in powers, which would otherwise cancel."""
        totals, centres = self._totals, {}
        for sample in self.routes:
            x = totals.context.symbols[sample]
            terms = [term for own, term in totals.terms.values() if own == sample]
            if terms and all(term.is_polynomial(x) for term in terms):
                centres[sample] = self._moment(sample, x)
        return centres

    def _elements_of(self, sample: str) -> list[Expr]:
        return [x for x, own in self._totals.elements.items() if own == sample]

    def _factors(self, product: Expr, centres: dict[str, Expr]) -> list[IndependentFactor]:
        totals, factors = self._totals, []
        for sample in self.routes:
            x, own = totals.context.symbols[sample], self._elements_of(sample)
            gap, terms = x - centres.get(sample, 0), []
            for one in own:
                product, part = product.as_independent(one, as_Add=False)
                if part.has(*totals.terms, *(totals.elements.keys() - {one})):
                    raise NoClosedFormError
                factors.append(
                    IndependentFactor(sample, (part.xreplace({one: gap}),), S.One, one.name)
                )
            for total, (owner, term) in totals.terms.items():
                if owner == sample:
                    terms += [term.xreplace({x: gap})] * int(product.as_powers_dict()[total])
            if len(terms) > _MOST_FACTORS:
                raise NoClosedFormError
            factors.append(IndependentFactor(sample, tuple(terms), totals.size(sample) - len(own)))
        return [x for x in factors if x.terms not in ((), (1,))]

    def _derived(self, monomial: Monomial, moment: Callable[[str, Expr], Expr]) -> Expr:
        """Each way to share a factor's terms among distinct observations adds one product."""
        result, factors = monomial
        for factor in factors:
            total = S.Zero
            for blocks in multiset_partitions(len(factor.terms)):
                ways = sympy.Mul(*(factor.size - k for k in range(len(blocks))))
                products = (sympy.Mul(*(factor.terms[k] for k in block)) for block in blocks)
                total += ways * sympy.Mul(*(moment(factor.sample, x) for x in products))
            result *= total
        return result

    def _moment(self, sample: str, term: Expr) -> Expr:
        return self.routes[sample].derivation.expectation(term)

    def _checked(self, monomial: Monomial, point: CheckPoint) -> tuple[float, float]:
        """The monomial's mean by the second route, and a bound on its size."""
        value = float(point.of(monomial[0]))
        size = abs(value)
        for factor in monomial[1]:
            marginal, n = self.routes[factor.sample].numeric(point), int(point.of(factor.size))
            terms = list(dict.fromkeys(factor.terms))
            nodes = [point(exact_node(x)) for x in terms]

            def moment(powers: tuple[int, ...], part: str) -> float:
                each = [x for x, k in zip(nodes, powers, strict=True) for _ in range(k)]  # noqa: B023
                found = marginal.expectation(combine("*", *each)) if each else None  # noqa: B023
                return float(getattr(found, part, 1))

            powers = list(map(factor.terms.count, terms))
            value *= moment_of_totals(powers, n, partial(moment, part="value"))
            size *= moment_of_totals(powers, n, partial(moment, part="size"))
        return value, size

    def _value(self, monomials: list[Monomial], values: dict[str, Array]) -> float:
        total = 0.0
        for size, factors in monomials:
            value = value_on(exact_node(size), values)
            for factor in factors:
                nodes = map(exact_node, factor.terms)
                if factor.element:
                    nodes = (substitute(x, {factor.sample: Name(factor.element)}) for x in nodes)  # type: ignore[assignment]
                    value = value * value_on(next(nodes), values)
                else:
                    rest = without_elements(values, self._model)
                    value = value * math.prod(value_on(x, rest).sum() for x in nodes)
            total += float(value)
        return total
