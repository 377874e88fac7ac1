"""Whether two formulas are one function, judged at seeded points of each symbol's domain."""

import random
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Literal

from bayesdrill.notation.precise import Function, OffDomainError, Real, arithmetic
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Apply, Constant, Name, Node, subtrees

Domains = tuple[tuple[str, float | None, float | None], ...]
"""Each symbol with its ends. None is no end."""
Outcome = Literal["same", "close", "different", "undefined", "unsigned"]
Point = dict[str, float]

_DIGITS, _MORE_DIGITS = 45, 150
_SAME, _CLOSE = 1e-30, 1e-2
# Smooth functions that differ at all differ nearly everywhere. One with a corner may not.
_SMOOTH_POINTS, _CORNERED_POINTS, _MOST_TRIED = 4, 48, 600


class Reference:
    """A key's formula. With a `variable` it is a kernel, whose positive multiples are the same."""

    def __init__(self, node: Node, domains: Domains, variable: str) -> None:
        self._node, self._domains, self._variable = node, domains, variable
        self._function = self._compiled(node, _DIGITS)
        self._found: dict[int, list[tuple[list[Point], Real]]] = {}
        if len(self._samples(0)) < _SMOOTH_POINTS:
            raise NotationError('Its formula has hardly any real value. Check its "domains".')

    def compare(self, node: Node) -> Outcome:
        if node == self._node:
            return "same"
        function = self._compiled(node, _DIGITS)
        samples = self._samples(max(_corners(node), _corners(self._node)))
        gap, compared, undefined, signs = 0.0, 0, False, set[bool]()
        for points, expected in samples:
            try:
                value, is_positive = self._measure(function, points, _DIGITS)
                if abs(value - expected) > _SAME * abs(expected):
                    gap = max(gap, self._true_gap(node, points, value, expected))
            except OffDomainError:
                continue
            except ArithmeticError:
                undefined = True
                continue
            if gap > _CLOSE:
                return "different"
            compared += 1
            if self._variable:
                signs.add(is_positive == self._measure(self._function, points, _DIGITS)[1])
        if gap or signs == {False}:
            return "close" if gap and not self._variable else "different"
        if undefined or compared < 2:
            return "undefined"
        return "unsigned" if len(signs) > 1 else "same"

    def _true_gap(self, node: Node, points: list[Point], value: Real, expected: Real) -> float:
        """More digits leave a real difference as it was, and shrink one due to cancellation."""
        finer = (self._compiled(x, _MORE_DIGITS) for x in (node, self._node))
        value_again, expected_again = (self._measure(f, points, _MORE_DIGITS)[0] for f in finer)
        gap = abs(value_again - expected_again)
        if gap <= _SAME * max(abs(expected_again), abs(value - expected)):
            return 0
        return float(min(1, gap / abs(expected_again))) if expected_again else 1

    def _measure(self, function: Function, points: list[Point], digits: int) -> tuple[Real, bool]:
        """A formula's value, or a kernel's ratio between two values of its variable; its sign."""
        number = arithmetic(digits, bool(self._variable)).number
        first, *other = (function({k: number(x) for k, x in one.items()}) for one in points)
        return other[0] / first if other and first else first, bool(first > 0)

    def _samples(self, corners: int) -> list[tuple[list[Point], Real]]:
        def defined() -> Iterator[tuple[list[Point], Real]]:
            for index in range(_MOST_TRIED):
                wide = corners == 2 and index % 2 == 1
                points = [{name: _value(name, *ends, index, wide) for name, *ends in self._domains}]
                for name, low, high in self._domains:
                    if name == self._variable:
                        points.append({**points[0], name: _value("", low, high, index, wide)})
                try:
                    yield points, self._measure(self._function, points, _DIGITS)[0]
                except ArithmeticError:
                    continue

        if corners not in self._found:
            wanted = _CORNERED_POINTS if corners and self._domains else _SMOOTH_POINTS
            self._found[corners] = list(islice(defined(), wanted))
        return self._found[corners]

    def _compiled(self, node: Node, digits: int) -> Function:
        return arithmetic(digits, bool(self._variable)).compile(node)


@lru_cache(maxsize=8192)
def reference(node: Node, domains: Domains, variable: str = "") -> Reference:
    return Reference(node, domains, variable)


def _corners(node: Node) -> int:
    """2 if it may turn a corner anywhere, 1 if only a root or a gamma may bend it, or else 0."""
    found = 0
    for part in subtrees(node):
        match part:
            case Apply("abs" | "min" | "max"):
                return 2
            case Apply("^", (Name() | Constant() | Apply("e" | "pi"), _)):
                continue
            case Apply("^", (_, Constant(power))) if power.denominator == 1:
                continue
            case Apply("^" | "sqrt" | "gamma" | "factorial" | "binomial"):
                found = 1
    return found


@lru_cache(maxsize=65536)
def _value(name: str, low: float | None, high: float | None, index: int, wide: bool) -> float:
    """Each four points in turn visit the four quarters of the domain."""
    uniform = random.Random(f"{name} {index // 4}").random
    shares = sorted(((quarter + uniform()) / 4 for quarter in range(4)), key=lambda _: uniform())
    share, reach = shares[index % 4], 1e4 if wide else 12
    if low is not None and high is not None:
        return low + (high - low) * (0.001 + 0.998 * share)
    size = float(reach ** (2 * share - 1))
    if low is not None:
        return low + size
    return size - 1 / size if high is None else high - size
