"""One unknown's marginal posterior: its single values, and its continuous pieces."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import sympy
from sympy import Expr, Symbol

from bayesdrill.notation.events import compare
from bayesdrill.notation.tree import Name, number
from bayesdrill.solver.problem import TooHardError
from bayesdrill.solver.symbolic.continuous_forms import ContinuousForm
from bayesdrill.solver.symbolic.curves import Curve
from bayesdrill.solver.symbolic.derivation import Derivation
from bayesdrill.solver.symbolic.elimination import integrate
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, evaluated, tidied
from bayesdrill.solver.symbolic.kernels import FactoredKernel
from bayesdrill.solver.symbolic.ranges import ranges_of
from bayesdrill.solver.symbolic.recognition import recognise
from bayesdrill.solver.symbolic.regions import stretches_of
from bayesdrill.solver.symbolic.terms import ONE, Limit, Term, ratio, term
from bayesdrill.solver.symbolic.transformed_forms import Laplace

MOST_LISTED = 30
_MOST_INTEGRALS = 300


@dataclass(frozen=True)
class Piece:
    """A term in the unknown alone, from low to high."""

    marginal: "SymbolicMarginal"
    term: Term
    low: Expr
    high: Expr

    @cached_property
    def kernel(self) -> FactoredKernel | None:
        with suppress(NoClosedFormError):
            powers, marginal = dict(self.term.powers), self.marginal
            return FactoredKernel(powers, marginal.t, self.low, self.high, marginal.context)
        return None

    @cached_property
    def form(self) -> ContinuousForm | None:
        t, context = self.marginal.t, self.marginal.context
        with suppress(NoClosedFormError):
            if not self.marginal.counts:
                found = recognise(dict(self.term.powers), t, self.low, self.high, context)
                return found.form if found.is_plain else None
        return None

    @cached_property
    def probability(self) -> Expr:
        t, derivation = self.marginal.t, self.marginal.derivation
        margins = [x for x in (t - self.low, self.high - t) if not x.has(sympy.oo, -sympy.oo)]
        whole = self.term * term((), map(Limit, margins))
        return derivation.normalised(integrate([whole], [t], derivation.context))

    @cached_property
    def curve(self) -> Curve:
        return Curve(self.term, self.marginal.t, self.low, self.high)

    @cached_property
    def _log_scale(self) -> float:
        derivation = self.marginal.derivation
        scale = ratio([self.curve.constant], derivation.mass, derivation.context)
        return float(sympy.log(abs(evaluated(scale))))

    @cached_property
    def sign(self) -> int:
        return self.marginal.context.sign(self.curve.constant.value(self.marginal.context))

    def log_density(self, x: float) -> float:
        inside = self.curve.low <= x <= self.curve.high
        return self.curve.log_size(x) + self._log_scale if inside else -math.inf

    def expect(
        self,
        function: Callable[[float], float] | None,
        low: float = -math.inf,
        high: float = math.inf,
        corners: Sequence[float] = (),
    ) -> float:
        """This piece's part of a posterior expectation."""
        integrator = self.curve.integrator
        scale = math.exp(integrator.log_peak + self._log_scale)
        return scale * integrator.integral(function, low, high, corners) if scale else 0.0


class SymbolicMarginal:
    """The first route's marginal posterior of one unknown, whose symbol is `t`."""

    def __init__(self, derivation: Derivation, name: str) -> None:
        self.derivation, self.context = derivation, derivation.context
        self.t: Symbol = self.context.symbols[name]
        self.counts = self.t in self.context.counts
        self.is_discrete = derivation.problem.unknowns[name].is_discrete
        self._others = [x for x in derivation.unknowns if x != self.t]
        # With free symbols, a kernel is worth having even where its integral has no formula.
        with suppress(NoClosedFormError):
            _ = derivation.mass

    @cached_property
    def atoms(self) -> dict[Expr, Expr]:
        """The values that a Discrete law lists, each with its posterior probability."""
        grouped: dict[Expr, list[Term]] = {
            one.points[self.t]: [] for one in self.derivation.prior if self.t in one.points
        }
        for one in self.derivation.joint:
            if self.t in one.points:
                at_point = one.at({self.t: one.points[self.t]})
                grouped[one.points[self.t]] += integrate([at_point], self._others, self.context)
        return {point: self.derivation.normalised(terms) for point, terms in grouped.items()}

    @cached_property
    def pieces(self) -> list[Piece]:
        """The continuous or counting parts. Raises NoClosedFormError if they have no formula."""
        self.derivation.require_formula()
        spread = [one for one in self.derivation.joint if self.t not in one.points]
        pieces = [
            Piece(self, Term(one.powers), span.low, span.high)
            for one in integrate(spread, self._others, self.context, exactly=True)
            for span in ranges_of(one.limits, self.t, self.context)
            if span.provided.value(self.context)
        ]
        if self.derivation.problem.unknowns[self.t.name].partner and not self.counts:
            return self._in_stretches(pieces) if len(pieces) > 1 else pieces
        is_difference = not self.counts and any(_is_subtracted(piece.term) for piece in pieces)
        return self._added_up(pieces) if is_difference else pieces

    def _in_stretches(self, pieces: Sequence[Piece]) -> list[Piece]:
        """Pieces that do not overlap. The parts of a region are not those of a mixture."""
        parts = [(piece.low, piece.high, piece.term) for piece in pieces]
        found = stretches_of(parts, [ONE], self.context)
        return [Piece(self, term([(x.formula, 1)]), x.low, x.high) for x in found]

    def _added_up(self, pieces: Sequence[Piece]) -> list[Piece]:
        """One piece for each range. A tail such as 1 - P(y = 0) is no mixture of its terms."""
        by_range: dict[tuple[Expr, Expr], list[Term]] = defaultdict(list)
        for piece in pieces:
            by_range[piece.low, piece.high].append(piece.term)
        whole = []
        for ends, terms in by_range.items():
            first = min(terms, key=_is_subtracted)
            whole.append(
                Piece(self, first * term([(ratio(terms, [first], self.context), 1)]), *ends)
            )
        return whole

    @cached_property
    def form(self) -> ContinuousForm | None:
        """The standard form of the whole posterior, if it has just one."""
        with suppress(NoClosedFormError):
            if len(self.pieces) == 1 and not any(self.atoms.values()):
                return self.pieces[0].form
            if len(self.pieces) == 2 and not self.atoms:
                left, right = sorted(self.pieces, key=lambda piece: piece.high == sympy.oo)
                laplace = Laplace.of(left.form, right.form)
                if laplace and not tidied(left.probability - right.probability):
                    return laplace
        return None

    @cached_property
    def table(self) -> dict[Expr, float]:
        """Every value that has a probability of its own, in order."""
        if any(not (point + weight).is_number for point, weight in self.atoms.items()):
            raise NoClosedFormError("There is no formula for this in the free symbols.")
        try:
            pieces = self.pieces if self.counts else []
        except NoClosedFormError:
            return self._table_by_probabilities()
        counts: dict[int, float] = defaultdict(float)
        for piece in pieces:
            for k in piece.curve.terms:
                counts[k] += piece.sign * math.exp(piece.log_density(k))
        table = {sympy.Integer(k): counts[k] for k in sorted(counts)}
        for point, weight in self.atoms.items():
            table[point] = table.get(point, 0) + float(evaluated(weight))
        return dict(sorted(table.items(), key=lambda item: float(item[0]))) if self.atoms else table

    @cached_property
    def listed(self) -> dict[Expr, Expr] | None:
        """Exact probabilities, if the posterior has only a few values."""
        few = self.is_discrete and all(
            x.high.is_Integer and x.low.is_Integer and x.high - min(x.low, 0) <= MOST_LISTED
            for x in self.pieces
        )
        if not few or len(self.atoms) > MOST_LISTED:
            return None
        weights = defaultdict(lambda: sympy.S.Zero, self.atoms)
        for piece in self.pieces:
            for k in map(sympy.Integer, range(piece.low, piece.high + 1)):
                weights[k] += self.derivation.normalised([piece.term.at({self.t: k})])
        numbers = all(point.is_number for point in weights)
        return dict(sorted(weights.items(), key=lambda item: item[0]) if numbers else weights)

    @property
    def curves(self) -> list[Piece]:
        return [] if self.counts else self.pieces

    def _table_by_probabilities(self) -> dict[Expr, float]:
        """The table of a count with no formula, by one integral for each probability."""
        table: dict[Expr, float] = {}
        while sum(table.values()) < 1 - 1e-9:
            if (k := len(table)) > _MOST_INTEGRALS:
                raise TooHardError("This count has too many likely values to go through.")
            # A subclass's numerical methods would ask for this very table.
            event = compare(Name(self.t.name), "=", number(k))
            chance = Derivation.probability(self.derivation, event)
            table[sympy.Integer(k)] = float(chance)
        return table

    def log_density(self, x: float) -> float:
        logs = [piece.log_density(x) for piece in self.curves]
        top = max(logs)
        return top + math.log(sum(math.exp(x - top) for x in logs)) if top > -math.inf else top

    def probability_between(self, low: float, high: float) -> float:
        single = sum(p for point, p in self.table.items() if low <= float(point) <= high)
        return single + sum(piece.expect(None, low, high) for piece in self.curves)


def _is_subtracted(one: Term) -> bool:
    return (
        sum(bool(b.is_number and b.is_negative and e.is_odd) for b, e in one.powers.items()) % 2
        == 1
    )
