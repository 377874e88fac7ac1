"""Charts for a stem, where the skill is to read one."""

from collections.abc import Iterable, Sequence

from bayesdrill.marking.key import Chart
from bayesdrill.notation.decimals import Numeric, as_fraction


def line_chart(
    title: str, lines: Iterable[Iterable[float]], between: tuple[Numeric, Numeric] | None = None
) -> Chart:
    """Each line's heights, evenly spaced `between` two ends. By default they are steps 1, 2, ..."""
    heights = tuple(map(_rounded, lines))
    start, stop = (float(as_fraction(end)) for end in between or (1, len(heights[0])))
    return Chart(title, start, stop, heights)


def bar_chart(
    title: str, heights: Sequence[Numeric], start: Numeric = 0, step: Numeric = 1
) -> Chart:
    """Bars that stand on start, start + step, ..."""
    first = float(as_fraction(start))
    last = first + float(as_fraction(step)) * (len(heights) - 1)
    return Chart(title, first, last, (_rounded(map(float, map(as_fraction, heights))),), bars=True)


def _rounded(heights: Iterable[float]) -> tuple[float, ...]:
    return tuple(float(f"{height:.5g}") for height in heights)
