"""The derivation's own quadrature, for an integral with no closed form.

It shares nothing with the check's. Plain `quad` misses narrow or distant peaks, so the support is
stretched over the real line, scanned for maxima, and cut into panels that widen away from each.
"""

import math
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from itertools import pairwise

import scipy

from bayesdrill.solver.problem import InfiniteError, ModelError

_FAR = 115.0  # e^115 is 1e50
_CLOSEST = 1e-11  # how near a non-zero end, relatively, floats still resolve the gap
_MOST_PEAKS = 40
_SCAN = sorted({*(k / 2 for k in range(-30, 31)), *range(-110, 111, 5)})


class SupportTransform:
    """A map from the real line (u) onto a support, and the range of u that floats can serve."""

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = low, high
        span = high - low if math.isfinite(high - low) else 1.0

        def reach(end: float) -> float:
            return -math.log(_CLOSEST * abs(end) / span) if end and math.isfinite(end) else _FAR

        self.limits = first, last = -reach(low), reach(high)
        self.scan = [first, *(u for u in _SCAN if first < u < last), last]

    @property
    def scan_points(self) -> list[float]:
        return [self.point(u)[0] for u in self.scan]

    def point(self, u: float) -> tuple[float, float]:
        """The value at u, and the log of its derivative."""
        low, high = self.low, self.high
        if low == -math.inf and high == math.inf:
            return math.sinh(u), math.log(math.cosh(u))
        if low == -math.inf:
            return high - math.exp(-u), -u
        if high == math.inf:
            return low + math.exp(u), u
        share = 1 / (1 + math.exp(abs(u)))
        gap = (high - low) * share
        return (low + gap if u < 0 else high - gap), math.log(gap * (1 - share))

    def position(self, x: float) -> float:
        if not self.low < x < self.high:
            return -math.inf if x <= self.low else math.inf
        if self.low == -math.inf:
            return math.asinh(x) if self.high == math.inf else -math.log(self.high - x)
        return math.log((x - self.low) / (1 if self.high == math.inf else self.high - x))


class Integrator:
    """Integrals of a density, scaled by exp(-log_peak) so that they do not underflow."""

    def __init__(
        self,
        log_density: Callable[[float], float],
        low: float,
        high: float,
        landmarks: Iterable[float] = (),
        corners: Iterable[float] = (),
    ) -> None:
        self.transform = SupportTransform(low, high)

        @cache
        def node(u: float) -> tuple[float, float]:
            x, log_slope = self.transform.point(u)
            return x, log_density(x) + log_slope

        self._node = node
        first, last = self.transform.limits
        bends, marks = (
            {u for u in map(self.transform.position, points) if first < u < last}
            for points in (corners, landmarks)
        )
        self._scan = _distinct([*self.transform.scan, *bends, *marks])
        peaks = self._peaks()
        self.log_peak = max(map(self._height, peaks), default=-math.inf)
        peaks = [peak for peak in peaks if self._height(peak) > self.log_peak - 200]
        self.summits = [self._node(peak)[0] for peak in peaks]
        self._cuts = sorted({first, last, *bends, *(u for x in peaks for u in self._cuts_round(x))})

    @cached_property
    def grid(self) -> list[float]:
        """Points that are dense wherever the density changes fast."""
        places = _distinct([*self._scan, *self._cuts])
        return sorted({self.transform.point(u)[0] for u in places})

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
        """The integral from `low` to `high` of the density, times `function` if it is given."""

        def integrand(u: float) -> float:
            weight = self._weight(u)
            return weight * function(self._node(u)[0]) if function and weight else weight

        start, stop = self.transform.position(low), self.transform.position(high)
        return self._between(integrand, start, stop, map(self.transform.position, kinks))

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
                ends = min(near, far), max(near, far)
                u = scipy.optimize.brentq(
                    lambda u: mass(near, u) - wanted,  # noqa: B023
                    *ends,
                    xtol=1e-14,
                    rtol=1e-14,
                )
                return self.transform.point(u)[0]
            wanted -= panel
        raise ModelError("That quantile is too close to the end of the support to be checked.")

    def _height(self, u: float) -> float:
        return self._node(u)[1]

    def _weight(self, u: float) -> float:
        return math.exp(min(self._height(u) - self.log_peak, 700))

    def _between(
        self, integrand: Callable[[float], float], start: float, stop: float, kinks: Iterable[float]
    ) -> float:
        first, last = self.transform.limits
        total = _tail(integrand, first, 1, start, stop) + _tail(integrand, last, -1, stop, start)
        start, stop = max(start, first), min(stop, last)
        if start >= stop:
            return total
        cuts = sorted({start, stop, *(u for u in (*self._cuts, *kinks) if start < u < stop)})
        size = abs(total)
        # Heaviest first, so that the light panels need only be accurate beside them.
        for panel in sorted(pairwise(cuts), key=lambda ends: -max(map(self._height, ends))):
            if any(map(self._weight, (*panel, sum(panel) / 2))):
                # By its full name, so that it is imported only when there is no closed form.
                value = scipy.integrate.quad(
                    integrand, *panel, epsabs=1e-12 * size, epsrel=1e-11, limit=100, full_output=1
                )[0]
                total, size = total + value, size + abs(value)
        return total

    def _peaks(self) -> list[float]:
        heights = [-math.inf, *map(self._height, self._scan), -math.inf]
        ends = [self._scan[0], *self._scan, self._scan[-1]]
        tops = [
            index
            for index in range(1, len(heights) - 1)
            if heights[index - 1] < heights[index] >= heights[index + 1]
        ]
        tops.sort(key=lambda index: -heights[index])
        return [
            summit(self._height, ends[index - 1], ends[index], ends[index + 1])
            for index in tops[:_MOST_PEAKS]
        ]

    def _cuts_round(self, peak: float) -> Iterable[float]:
        """Cuts at the peak, where the density has clearly fallen, and then at widening steps."""
        yield peak
        first, last = self.transform.limits
        for direction in (-1, 1):
            step = 1e-11
            while first < (u := peak + direction * step) < last:
                fall = self._height(peak) - self._height(u)
                if fall > 0.5:
                    yield u
                if fall > 800:
                    break
                step *= 4


def _distinct(places: list[float]) -> list[float]:
    """The places in order, without near duplicates, which would look like a level top."""
    ordered = sorted(places)
    return ordered[:1] + [later for earlier, later in pairwise(ordered) if later - earlier > 1e-12]


def summit(height: Callable[[float], float], left: float, middle: float, right: float) -> float:
    """The top of a peak that three points bracket."""
    best = middle
    # The search stops at a share of its distance from the origin, so it is moved there and rerun.
    for reach in (1, 1e-6):
        found = scipy.optimize.minimize_scalar(
            lambda gap, centre=best: -max(height(centre + float(gap)), -1e150),
            bounds=(reach * (left - best), reach * (right - best)),
            method="bounded",
            options={"xatol": 1e-9 * reach * (right - left)},
        )
        best = max(best, best + float(found.x), key=height)
    return best


def _tail(
    integrand: Callable[[float], float], limit: float, inward: int, outer: float, inner: float
) -> float:
    """The part of [outer, inner] beyond `limit`, where a power law in x is exponential in u.

    A tail that does not shrink diverges, which quadrature alone would never report.
    """
    beyond = inward * (limit - outer)
    edge = integrand(limit) if beyond > 0 else 0
    if abs(edge) < 1e-130:
        return 0.0
    ratio = integrand(limit + inward) / edge
    if ratio <= 1 + 1e-5:
        raise InfiniteError
    rate, skipped = math.log(ratio), max(0.0, inward * (limit - inner))
    return edge / rate * (math.exp(-rate * skipped) - math.exp(-rate * beyond))
