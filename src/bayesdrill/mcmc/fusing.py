"""Expressions from several statements, summed over their rows by one NumPy function.

A sampler calls these functions many thousands of times on small arrays, where the cost is the
number of NumPy calls. So all chains go through together, as the rows of `x`, and whatever depends
only on the data is worked out beforehand.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np
import sympy
from sympy import Basic, Dummy, Expr

from bayesdrill.mcmc.compiling import CALL, SiteFormula, to_numpy
from bayesdrill.mcmc.layout import Places
from bayesdrill.solver.numeric.functions import Array


class Fuser:
    def __init__(self) -> None:
        self._data: dict[Dummy, Array | Callable[[Array], Array]] = {}
        self._unknowns: dict[Dummy, Places] = {}
        self._symbols: dict[tuple[str, bytes], Dummy] = {}
        self._by_row: set[Dummy] = set()

    def by_row(self, formula: SiteFormula, expression: Expr) -> Expr:
        """An expression in one statement's names, with a value for each of its rows."""
        frame, symbols = formula.site.frame, formula.context.symbols
        names = {symbols[name]: self._constant(x) for name, x in frame.numbers.items()}
        names |= {symbols[name]: self._unknown(x) for name, x in frame.places.items()}
        return expression.xreplace(names)

    def summed(self, formula: SiteFormula, expression: Expr, groups: Places, size: int) -> Expr:
        """The same, summed over the rows of each group. The groups are numbered up to `size`."""
        expression, weights = self.by_row(formula, expression), formula.site.weights
        if weights is None and np.array_equal(groups, np.arange(size)):
            return expression
        weighting = self._constant(np.ones(len(groups)) if weights is None else weights)
        self._data[add_up := Dummy()] = group_sums(groups, size)
        # What all rows share is taken outside the sum.
        shared, rest = expression.as_independent(*self._by_row, as_Add=True)
        total = shared * CALL(add_up, weighting)
        if rest:
            factor, rest = rest.as_independent(*self._by_row, as_Add=False)
            total += factor * CALL(add_up, rest if weights is None else rest * weighting)
        return total

    def compile(self, parts: Sequence[Expr]) -> Callable[[Array], list[Array]]:
        """Each result has a row for each row of `x`, unless it depends on no unknown."""
        known: dict[Basic, Dummy] = {}
        parts = [self._without_known(sympy.S(part), known) for part in parts]
        values = to_numpy(list(known), list(self._data))(*self._data.values()) if known else []
        data = self._data | dict(zip(known.values(), values, strict=True))
        used = set[Basic]().union(*(part.free_symbols for part in parts))
        data = {symbol: value for symbol, value in data.items() if symbol in used}
        unknowns = {symbol: places for symbol, places in self._unknowns.items() if symbol in used}
        function = to_numpy(parts, [*data, *unknowns])

        # NumPy is three times faster on contiguous arrays of one shape than when it broadcasts.
        @lru_cache(maxsize=16)
        def for_shape(points: int, size: int) -> tuple[Callable[..., list[Array]], list[Places]]:
            tiles = [x if callable(x) else np.tile(x, (points, 1)) for x in data.values()]
            offsets = size * np.arange(points)[:, None]
            return partial(function, *tiles), [offsets + places for places in unknowns.values()]

        def at(x: Array) -> list[Array]:
            with_data, indices = for_shape(*x.shape)
            return with_data(*map(x.take, indices))

        return at

    def _without_known(self, part: Basic, known: dict[Basic, Dummy]) -> Basic:
        """With a symbol, which is added to `known`, for each piece that holds only data."""
        if part.is_Atom or part.free_symbols.isdisjoint(self._data):
            return part
        if isinstance(part, Expr) and part.free_symbols.isdisjoint(self._unknowns):
            # One sign for all, so that an expression and its negative are computed once.
            if part.could_extract_minus_sign():
                return -self._without_known(-part, known)
            return known.setdefault(part, Dummy(real=True))
        pieces = part.args
        if part.is_Add or part.is_Mul:
            fixed, rest = part.as_independent(*self._unknowns, as_Add=part.is_Add)
            pieces = (fixed, *part.func.make_args(rest))
        return part.func(*(self._without_known(piece, known) for piece in pieces))

    def _constant(self, values: Array) -> Dummy:
        symbol = self._symbol("data", values)
        self._data[symbol] = values
        return symbol

    def _unknown(self, places: Places) -> Dummy:
        places = places[:1] if (places == places[0]).all() else places
        symbol = self._symbol("unknown", places)
        self._unknowns[symbol] = places
        return symbol

    def _symbol(self, kind: str, column: Array | Places) -> Dummy:
        symbol = self._symbols.setdefault((kind, column.tobytes()), Dummy(real=True))
        if len(column) > 1:
            self._by_row.add(symbol)
        return symbol


def group_sums(groups: Places, size: int) -> Callable[[Array], Array]:
    """The function that adds up a last axis of rows, to leave one sum for each group."""
    if size == 1:
        ones = np.ones((len(groups), 1))
        return lambda values: values.dot(ones)

    @lru_cache(maxsize=4)
    def bins(points: int) -> Places:
        return (groups + size * np.arange(points)[:, None]).ravel()

    def add_up(values: Array) -> Array:
        points = values.size // len(groups)
        sums: Array = np.bincount(bins(points), values.ravel(), points * size)  # type: ignore[assignment]
        return sums.reshape(*values.shape[:-1], size)

    return add_up
