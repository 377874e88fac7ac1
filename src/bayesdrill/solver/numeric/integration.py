"""Integrals against an unnormalised density, however narrow, distant or skewed it is.

Plain `quad` misses such peaks. So the support is stretched over the real line, scanned for
maxima, and cut into panels that widen away from each one.
"""

import math
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from itertools import pairwise

from scipy.integrate import quad
from scipy.optimize import minimize_scalar

from bayesdrill.solver.numeric.search import root
from bayesdrill.solver.problem import ModelError

_FAR = 115.0  # e^115 is 1e50
_CLOSEST = 1e-9  # how near a non-zero end, relatively, floats still resolve the gap
_SCAN = sorted({*(k / 2 for k in range(-30, 31)), *range(-110, 111, 5)})


class Stretch:
    """A map from the real line (u) onto a support, and the range of u that floats can serve."""

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = low, high
        span = high - low if math.isfinite(high - low) else 1.0

        def reach(end: float) -> float:
            return -math.log(_CLOSEST * abs(end) / span) if end and math.isfinite(end) else _FAR

        self.limits = (-reach(low), reach(high))

    def point(self, u: float) -> tuple[float, float]:
        """The value at u, and the log of its derivative."""
        low, high = self.low, self.high
        if low == -math.inf:
            return math.sinh(u), math.log(math.cosh(u))
        if high == math.inf:
            return low + math.exp(u), u
        share = 1 / (1 + math.exp(abs(u)))
        gap = (high - low) * share
        return (low + gap if u < 0 else high - gap), math.log(gap * (1 - share))

    def position(self, x: float) -> float:
        if not self.low < x < self.high:
            return -math.inf if x <= self.low else math.inf
        if self.low == -math.inf:
            return math.asinh(x)
        return math.log((x - self.low) / (1 if self.high == math.inf else self.high - x))


class Integrator:
    """Integrals are scaled by exp(-log_peak), so that a tiny likelihood does not underflow."""

    def __init__(self, log_density: Callable[[float], float], low: float, high: float) -> None:
        self.stretch = Stretch(low, high)

        @cache
        def node(u: float) -> tuple[float, float]:
            x, log_slope = self.stretch.point(u)
            return x, log_density(x) + log_slope

        self._node = node
        first, last = self.stretch.limits
        self.scan = [first, *(u for u in _SCAN if first < u < last), last]
        peaks = self._peaks()
        self.centre = max(peaks, key=self._height)
        self.log_peak = self._height(self.centre)
        self._cuts = sorted({first, last, *(u for peak in peaks for u in self._cuts_round(peak))})

    @cached_property
    def total(self) -> float:
        return self.integral()

    def integral(
        self,
        function: Callable[[float], float] | None = None,
        low: float = -math.inf,
        high: float = math.inf,
        kinks: Iterable[float] = (),
    ) -> float:
        """Of the density, times `function` if given, from `low` to `high`."""

        def integrand(u: float) -> float:
            x, height = self._node(u)
            weight = math.exp(height - self.log_peak)
            return weight * function(x) if function and weight else weight

        start, stop = self.stretch.position(low), self.stretch.position(high)
        return self._between(integrand, start, stop, map(self.stretch.position, kinks))

    def quantile(self, level: float) -> float:
        # Work from the nearer end, where the tail's mass has full relative precision.
        direction = 1 if level <= 0.5 else -1
        wanted = self.total * min(level, 1 - level)
        cuts = self._cuts[::direction]

        def mass(one: float, other: float) -> float:
            return self._between(self._weight, min(one, other), max(one, other), ())

        wanted -= mass(-direction * math.inf, cuts[0])
        for near, far in pairwise(cuts):
            if wanted < 0:
                break
            panel = mass(near, far)
            if panel >= wanted:
                u = root(lambda u: mass(near, u) - wanted, *sorted((near, far)))  # noqa: B023
                return self.stretch.point(u)[0]
            wanted -= panel
        raise ModelError("That quantile is too close to the end of the support to be checked.")

    def _height(self, u: float) -> float:
        return self._node(u)[1]

    def _weight(self, u: float) -> float:
        return math.exp(self._height(u) - self.log_peak)

    def _between(
        self, integrand: Callable[[float], float], start: float, stop: float, kinks: Iterable[float]
    ) -> float:
        first, last = self.stretch.limits
        total = _tail(integrand, first, 1, start, stop) + _tail(integrand, last, -1, stop, start)
        start, stop = max(start, first), min(stop, last)
        if start >= stop:
            return total
        cuts = sorted({start, stop, *(u for u in (*self._cuts, *kinks) if start < u < stop)})
        size = abs(total)
        # Heaviest first, so that the light panels need only be accurate beside them.
        for panel in sorted(pairwise(cuts), key=lambda ends: -max(map(self._height, ends))):
            if any(map(self._weight, panel)):
                value = quad(
                    integrand, *panel, epsabs=1e-12 * size, epsrel=1e-11, limit=100, full_output=1
                )[0]
                total, size = total + value, size + abs(value)
        return total

    def _peaks(self) -> list[float]:
        heights = [-math.inf, *map(self._height, self.scan), -math.inf]
        ends = [self.scan[0], *self.scan, self.scan[-1]]
        peaks = [
            float(
                minimize_scalar(
                    lambda u: -self._height(float(u)),
                    bounds=(ends[index - 1], ends[index + 1]),
                    method="bounded",
                    options={"xatol": 1e-9},
                ).x
            )
            for index in range(1, len(heights) - 1)
            if heights[index - 1] < heights[index] >= heights[index + 1]
        ]
        if not peaks:
            raise ModelError("The data are impossible under this model.")
        return peaks

    def _cuts_round(self, peak: float) -> Iterable[float]:
        """The peak; the points where the density has clearly fallen; then ever wider steps."""
        yield peak
        first, last = self.stretch.limits
        for direction in (-1, 1):
            step = 1e-9
            while first < (u := peak + direction * step) < last:
                fall = self._height(peak) - self._height(u)
                if fall > 0.5:
                    yield u
                if fall > 800:
                    break
                step *= 4


def _tail(
    integrand: Callable[[float], float], limit: float, inward: int, outer: float, inner: float
) -> float:
    """The part of [outer, inner] beyond `limit`, where a power law in x is exponential in u.

    A tail that does not shrink diverges, which quadrature alone would never report.
    """
    beyond = inward * (limit - outer)
    edge = integrand(limit) if beyond > 0 else 0
    if not edge:
        return 0.0
    ratio = integrand(limit + inward) / edge
    if ratio <= 1 + 1e-5:
        raise ModelError("The integral that this needs is infinite.")
    rate, skipped = math.log(ratio), max(0.0, inward * (limit - inner))
    return edge / rate * (math.exp(-rate * skipped) - math.exp(-rate * beyond))
