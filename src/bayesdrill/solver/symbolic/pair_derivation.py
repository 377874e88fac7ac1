"""A derivation that integrates over two variables numerically where it finds no formula."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import permutations

import numpy as np
import sympy
from sympy import Expr, Symbol

from bayesdrill.notation.events import Event
from bayesdrill.notation.families import Domain
from bayesdrill.solver.problem import InfiniteError, ModelError, Problem
from bayesdrill.solver.supports import Values
from bayesdrill.solver.symbolic.derivation import IMPROPER, Derivation
from bayesdrill.solver.symbolic.elimination import integrate
from bayesdrill.solver.symbolic.expressions import NoClosedFormError
from bayesdrill.solver.symbolic.marginal import SymbolicMarginal
from bayesdrill.solver.symbolic.pairs import Pair
from bayesdrill.solver.symbolic.planes import (
    CERTAIN,
    Patch,
    axes_of,
    linked_count_patches,
    linked_patches,
)

# The check can follow no more linked unknowns than this.
_MOST_LINKED = 3
_MOST_DEGREE = 40
_NO_FORMULA = "There is no formula for this in the free symbols. Give them values."


class PairDerivation(Derivation):
    """A derivation with numerical answers for a function of one or two unknowns.

    `marginal_of` gives one unknown's posterior, from the part of the problem that bears on it.
    """

    def __init__(
        self,
        problem: Problem,
        domains: Mapping[str, Domain],
        reference_point: Values,
        marginal_of: Callable[[str], SymbolicMarginal],
    ) -> None:
        super().__init__(problem, domains, reference_point)
        self._marginal_of = marginal_of
        self._pairs: dict[tuple[Symbol, Symbol], Pair | None] = {}

    def probability(self, event: Event, exactly: bool = False) -> Expr:
        conditions = [(self.context.read(one.gap), one.sign) for one in event.comparisons]
        derive = super().probability

        def by_formula(strictly: bool) -> Expr:
            # Large counts give a sum of long polynomials, which is slow and which no one can read.
            if strictly and self._degree > _MOST_DEGREE:
                raise NoClosedFormError
            return derive(event, exactly or strictly)

        return self._first_found(
            [gap for gap, _ in conditions],
            by_formula,
            lambda pair: pair.probability(conditions),
        )

    def quantile(self, expression: Expr, level: float) -> Expr:
        """A quantile of any function of one or two unknowns."""
        variables = self._variables_in([expression])
        if self.problem.free or expression.free_symbols - set(variables):
            raise NoClosedFormError(_NO_FORMULA)
        if len(variables) > 2:
            raise NoClosedFormError("A quantile needs a function of at most two unknowns.")
        return self._numerically(variables, lambda pair: pair.quantile(expression, level))

    def _expectation(self, expression: Expr, exactly: bool = False) -> Expr:
        derive = super()._expectation
        return self._first_found(
            [expression],
            lambda strictly: derive(expression, exactly or strictly),
            lambda pair: pair.expectation(expression),
        )

    def _first_found(
        self, parts: list[Expr], derive: Callable[[bool], Expr], ask: Callable[[Pair], Expr]
    ) -> Expr:
        """The answer by formula if there is one, and otherwise by the surest numerical method."""
        variables = self._variables_in(parts)
        has_symbols = self.problem.free or any(x.free_symbols - set(variables) for x in parts)
        if len(variables) > 2 or len(self.unknowns) == 1:
            return derive(False)
        if not self._are_independent(variables):
            try:
                return derive(False)
            except NoClosedFormError:
                with suppress(NoClosedFormError):
                    if not has_symbols:
                        return self._numerically(variables, ask)
                raise
        with suppress(NoClosedFormError):
            return derive(True)
        try:
            if has_symbols:
                raise NoClosedFormError(_NO_FORMULA)
            return self._numerically(variables, ask)
        except NoClosedFormError:
            with suppress(NoClosedFormError):
                if not has_symbols or self._degree <= _MOST_DEGREE:
                    return derive(False)
            raise

    def _numerically(self, variables: list[Symbol], ask: Callable[[Pair], Expr]) -> Expr:
        failure = NoClosedFormError(
            "The solver cannot reduce this to an integral over two unknowns."
        )
        with np.errstate(all="ignore"):
            for pair in self._pairs_holding(variables):
                try:
                    return ask(pair)
                except NoClosedFormError as error:
                    failure = error
        raise failure

    def _pairs_holding(self, variables: list[Symbol]) -> Iterator[Pair]:
        """Each joint distribution of two variables that includes these, in either order."""
        if len(variables) == 1:
            with suppress(NoClosedFormError):
                axes = axes_of(self._marginal_of(variables[0].name))
                patches = [Patch(weight, CERTAIN, axis) for weight, axis in axes]
                yield Pair(sympy.Dummy(), variables[0], patches)
        # A discrete variable goes outside, where it needs only a sum.
        unknowns = sorted(self.unknowns, key=lambda t: not self._is_discrete(t))
        for x, y in permutations(unknowns, 2):
            if {x, y}.issuperset(variables):
                if (x, y) not in self._pairs:
                    try:
                        self._pairs[x, y] = Pair(x, y, self._patches(x, y))
                    except NoClosedFormError:
                        self._pairs[x, y] = None
                if pair := self._pairs[x, y]:
                    yield pair

    def _patches(self, x: Symbol, y: Symbol) -> list[Patch]:
        if self._are_independent([x, y]):
            outers, inners = (axes_of(self._marginal_of(t.name)) for t in (x, y))
            return [Patch(p * q, outer, inner) for p, outer in outers for q, inner in inners]
        listed = {t for one in self.joint for t in one.points}
        counts = {x, y} & self.context.counts
        if len(self.unknowns) - len(listed) > _MOST_LINKED or {x, y} & listed or len(counts) == 1:
            raise NoClosedFormError
        others = [t for t in self.unknowns if t not in (x, y)]
        try:
            terms = integrate(self.joint, others, self.context, exactly=True)
            if counts:
                marginals = [self._marginal_of(t.name) for t in (x, y)]
                return linked_count_patches(terms, *marginals)
            return linked_patches(terms, x, y, self.context)
        except InfiniteError:
            raise ModelError(IMPROPER) if self.improper else NoClosedFormError from None

    @cached_property
    def _degree(self) -> Expr:
        """The total of the fixed powers of the unknowns, in the density's first term."""
        powers = self.joint[0].holding(*self.unknowns) if self.joint else {}
        return sympy.Add(*(abs(x) for x in powers.values() if x.is_number))

    def _variables_in(self, parts: Iterable[Expr]) -> list[Symbol]:
        symbols = set().union(*(part.free_symbols for part in parts))
        return [t for t in self.unknowns if t in symbols]

    def _are_independent(self, variables: list[Symbol]) -> bool:
        return len(variables) == 2 and self.problem.are_independent(*(t.name for t in variables))

    def _is_discrete(self, t: Symbol) -> bool:
        return self.problem.unknowns[t.name].is_discrete
