"""Placing values and ticks along an axis."""

import math
from collections.abc import Callable


def scale(low: float, high: float, start: float, stop: float) -> Callable[[float], float]:
    return lambda value: round(start + (stop - start) * (value - low) / (high - low), 1)


def ticks(low: float, high: float, most: int) -> list[float]:
    unit = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(unit * size for size in (1, 2, 5, 10) if (high - low) / (unit * size) <= most)
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]


def tick_label(value: float) -> str:
    return f"{value:.8g}".replace("-", "−")
