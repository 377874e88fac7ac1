"""One term in one variable, summed or integrated in floating point."""

import math
from functools import cached_property

import sympy
from sympy import Expr, Symbol

from bayesdrill.solver.problem import ModelError, TooHardError
from bayesdrill.solver.symbolic.expressions import NoClosedFormError
from bayesdrill.solver.symbolic.floats import compile_log, compile_sign, corners_of, roots_between
from bayesdrill.solver.symbolic.quadpack import Integrator
from bayesdrill.solver.symbolic.terms import ZERO, Term, term

_MOST_COUNTS = 100_000
_NEGLIGIBLE = 30


class Curve:
    """A term as a float function of t. The factors without t stay exact, in `constant`."""

    def __init__(self, whole: Term, t: Symbol, low: Expr, high: Expr) -> None:
        self._powers, self._t, self._ends = whole.holding(t), t, (low, high)
        self.constant = term(item for item in whole.powers.items() if item[0] not in self._powers)
        self.log_size, self._sign = compile_log(self._powers, t), compile_sign(self._powers, t)
        self.low, self.high = (_number(end) for end in self._ends)

    def integral(self) -> Term:
        integrator = self.integrator
        if integrator.log_peak == -math.inf:
            return ZERO
        value = integrator.integral(self._sign) if self._sign else integrator.total
        return self._scaled(value, integrator.log_peak)

    def sum(self) -> Term:
        logs = self.terms
        if len(logs) >= _MOST_COUNTS:
            raise TooHardError("This sum converges too slowly to be worked out, if at all.")
        top = max(logs.values(), default=-math.inf)
        if top == -math.inf:
            return ZERO
        sign = self._sign or (lambda _: 1.0)
        return self._scaled(math.fsum(sign(k) * math.exp(x - top) for k, x in logs.items()), top)

    @cached_property
    def integrator(self) -> Integrator:
        return Integrator(self.log_size, self.low, self.high, self._landmarks(), self.corners)

    @cached_property
    def corners(self) -> list[float]:
        bends = [x for power in self._powers.items() for part in power for x in corners_of(part)]
        return sorted({x for bend in bends for x in roots_between(bend, self._t, *self._ends)})

    @cached_property
    def terms(self) -> dict[int, float]:
        """The log size at each value of a count, outwards from the peak until it is negligible."""
        logs: dict[int, float] = {}
        start = self._likeliest_count()
        top = self.log_size(start)
        for step in (-1, 1):
            k = start + (step > 0)
            while self.low <= k <= self.high and len(logs) < _MOST_COUNTS:
                logs[k] = self.log_size(k)
                top = max(top, logs[k])
                if abs(k - start) > 50 and logs[k] + math.log(abs(k - start)) < top - _NEGLIGIBLE:
                    break
                k += step
        return dict(sorted(logs.items()))

    def _likeliest_count(self) -> int:
        low, high = int(self.low), int(min(self.high, 1e12))
        while high - low > 4:
            steps = {round((high - low + 1) ** (k / 40)) - 1 for k in range(41)}
            grid = sorted(
                {low + k for k in steps} | {low + (high - low) * k // 8 for k in range(9)}
            )
            best = max(range(len(grid)), key=lambda index: self.log_size(grid[index]))
            low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
        return max(range(low, high + 1), key=self.log_size)

    def _landmarks(self) -> list[float]:
        """The points at which a squared difference is zero, since a narrow peak may lie there."""
        squares = {
            x.base
            for power in self._powers.items()
            for part in power
            for x in part.atoms(sympy.Pow)
            if x.exp == 2 and x.base.is_Add and x.base.has(self._t)
        }
        return [x for gap in squares for x in roots_between(gap, self._t, *self._ends)]

    def _scaled(self, value: float, log_scale: float) -> Term:
        if not math.isfinite(value):
            raise ModelError("The expression has no finite value over part of the distribution.")
        scale = sympy.exp(sympy.Float(log_scale, 30)) * sympy.Float(value, 30)
        return self.constant * term([(scale, 1)]) if value else ZERO


def _number(end: Expr) -> float:
    if not end.is_number:
        raise NoClosedFormError
    return float(end)
