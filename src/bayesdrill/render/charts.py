"""Line and bar charts, as SVG and as rows of characters."""

import math
import shutil
from collections.abc import Sequence

from bayesdrill.marking.key import Chart
from bayesdrill.render.axes import scale, tick_label, ticks
from bayesdrill.render.templating import new_environment

_ENVIRONMENT = new_environment()
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 244, 18, 112
_TEXT_ROWS, _MOST_TEXT_WIDTH = 12, 80


def charts_svg(charts: Sequence[Chart], y_ticks: bool = True) -> str:
    """Two abreast."""
    if not charts:
        return ""
    return _ENVIRONMENT.get_template("figures/charts.svg").render(
        panels=[_panel(chart, y_ticks) for chart in charts],
        columns=min(2, len(charts)),
        rows=math.ceil(len(charts) / 2),
        left=_LEFT,
        right=_RIGHT,
        top=_TOP,
        bottom=_BOTTOM,
    )


def chart_text(chart: Chart) -> str:
    """Several lines are told apart by their numbers."""
    (start, stop), (low, high) = _limits(chart)
    columns = max(20, min(_MOST_TEXT_WIDTH, shutil.get_terminal_size().columns) - 16)
    across, down = scale(start, stop, 0, columns - 1), scale(high, low, 0, _TEXT_ROWS - 1)
    grid = [[" "] * columns for _ in range(_TEXT_ROWS)]
    for number, line in enumerate(chart.lines, 1):
        for x, y in zip(_places(chart, line), line, strict=True):
            top, bottom = sorted(round(down(end)) for end in (y, 0 if chart.bars else y))
            for row in range(top, bottom + 1) if y or not chart.bars else ():
                grid[row][round(across(x))] = (
                    "#" if chart.bars else str(number)[-1] if chart.lines[1:] else "*"
                )
    labels = {round(down(y)): tick_label(y) for y in ticks(low, high, 5)}
    axis = [" "] * (columns + 6)
    for x in _x_ticks(chart):
        axis[round(across(x)) : round(across(x)) + len(tick_label(x))] = tick_label(x)
    rows = [f"{labels.get(k, ''):>7} |{''.join(row)}" for k, row in enumerate(grid)]
    return "\n".join([chart.title, *rows, f"{'+':>9}{'-' * columns}", " " * 9 + "".join(axis)])


def _panel(chart: Chart, y_ticks: bool) -> dict[str, object]:
    (start, stop), (low, high) = _limits(chart)
    across, up = scale(start, stop, _LEFT, _RIGHT), scale(low, high, _BOTTOM, _TOP)
    lines = [
        [(across(x), up(y)) for x, y in zip(_places(chart, line), line, strict=True)]
        for line in chart.lines
    ]
    return {
        "title": chart.title,
        "lines": [] if chart.bars else [" ".join(f"{x},{y}" for x, y in line) for line in lines],
        "bars": "".join(f"M{x} {up(0)}V{y}" for x, y in lines[0]) if chart.bars else "",
        "bar_width": round(0.7 * (_RIGHT - _LEFT) / (len(lines[0]) + 1), 1),
        "x_ticks": [(across(x), tick_label(x)) for x in _x_ticks(chart)],
        "y_ticks": [(up(y), tick_label(y)) for y in ticks(low, high, 6) if y_ticks],
    }


def _limits(chart: Chart) -> tuple[tuple[float, float], tuple[float, float]]:
    heights = [y for line in chart.lines for y in line] + [0] * chart.bars
    low, high = min(heights), max(heights)
    margin = (chart.stop - chart.start) / (len(chart.lines[0]) - 1) * chart.bars
    return (chart.start - margin, chart.stop + margin), (low, high if high > low else low + 1)


def _places(chart: Chart, line: Sequence[float]) -> list[float]:
    return [
        chart.start + (chart.stop - chart.start) * k / (len(line) - 1) for k in range(len(line))
    ]


def _x_ticks(chart: Chart) -> list[float]:
    is_few = chart.bars and len(chart.lines[0]) <= 11
    return _places(chart, chart.lines[0]) if is_few else ticks(chart.start, chart.stop, 6)
