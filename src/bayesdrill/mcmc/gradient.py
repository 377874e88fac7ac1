"""The whole model's log density and its SymPy gradient, fused into one NumPy function."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import sympy
from sympy import Dummy, Expr, S

from bayesdrill.mcmc.compiling import DOT, Formula, to_numpy
from bayesdrill.mcmc.layout import Places
from bayesdrill.solver.numeric.functions import Array

Index = int | slice | Places


class Gradient:
    """Called with the unknowns, it gives the log density, up to a constant, and its gradient."""

    def __init__(self, formulas: Sequence[Formula]) -> None:
        self._data: dict[Dummy, Array] = {}
        self._indices: dict[Dummy, Index] = {}
        self._unknowns: dict[tuple[int, ...], Dummy] = {}
        height, margins = S.Zero, list[Expr]()
        slopes: dict[Dummy, Expr] = defaultdict(lambda: S.Zero)
        for formula in formulas:
            frame, symbols = formula.site.frame, formula.context.symbols
            names = {symbols[name]: self._constant(x) for name, x in frame.numbers.items()}
            names |= {symbols[name]: self._unknown(x) for name, x in frame.places.items()}
            weights = formula.site.weights
            weights = np.ones(len(frame.labels)) if weights is None else weights
            height += self._total(formula.varying.xreplace(names), weights)
            margins += [margin.xreplace(names) for margin in formula.margins]
            for unknown in formula.unknowns:
                slope = sympy.factor_terms(formula.varying.diff(unknown)).xreplace(names)
                is_shared = isinstance(self._indices[names[unknown]], int)
                slopes[names[unknown]] += self._total(slope, weights) if is_shared else slope
        parts = [height, *(slopes[x] for x in self._indices), *margins]
        self._function = to_numpy(parts, [*self._data, *self._indices])
        self._numbers, self._places = list(self._data.values()), list(self._indices.values())

    def __call__(self, x: Array) -> tuple[float, Array]:
        height, *slopes = self._function(*self._numbers, *[x[place] for place in self._places])
        gradient = np.zeros(len(x))
        for place, slope in zip(self._places, slopes, strict=False):
            if isinstance(place, np.ndarray):
                np.add.at(gradient, place, slope)
            else:
                gradient[place] += slope
        for margin in slopes[len(self._places) :]:
            if np.any(margin < 0):
                return -math.inf, gradient
        return height, gradient

    def _constant(self, values: Array) -> Dummy:
        self._data[symbol := Dummy(real=True)] = values[0] if len(values) == 1 else values
        return symbol

    def _unknown(self, places: Places) -> Dummy:
        """NumPy is many times faster with one number or a slice than with a list of places."""
        index: Index = places
        if (places == places[0]).all():
            places, index = places[:1], int(places[0])
        elif (np.diff(places) == 1).all():
            index = slice(places[0], places[-1] + 1)
        symbol = self._unknowns.setdefault(tuple(places.tolist()), Dummy(real=True))
        self._indices[symbol] = index
        return symbol

    def _total(self, expression: Expr, weights: Array) -> Expr:
        """Summed over the rows, with what they share taken outside the sum."""
        by_row = [x for x, values in self._data.items() if np.ndim(values)]
        by_row += [x for x, index in self._indices.items() if not isinstance(index, int)]
        shared, rest = expression.as_independent(*by_row, as_Add=True)
        total = shared * float(weights.sum()) if len(weights) > 1 or weights[0] != 1 else shared
        if rest:
            factor, rest = rest.as_independent(*by_row, as_Add=False)
            total += factor * DOT(rest, self._constant(weights))
        return total
