"""A prior and its posterior as SVG, which serves both HTML and the PDF."""

import math
from collections.abc import Sequence

from bayesdrill.notation.tokens import GREEK
from bayesdrill.questions.figures import Figure
from bayesdrill.render.axes import scale, tick_label, ticks
from bayesdrill.render.templating import new_environment

_ENVIRONMENT = new_environment()
_LEFT, _RIGHT, _TOP, _AXIS = 16, 338, 22, 112
_MOST_LABELS = 8
_SYMBOLS = {name: letter for letter, name in GREEK.items()}

Point = tuple[float, float, float]


def draw_figure(figure: Figure, label: str = "posterior") -> str:
    points = figure.points()
    layout = _bars(points) if figure.discrete else _curves(points, figure.shaded)
    return _ENVIRONMENT.get_template("figures/prior_posterior.svg").render(
        symbol=_SYMBOLS.get(figure.unknown, figure.unknown),
        with_prior=figure.with_prior,
        label=label,
        left=_LEFT,
        right=_RIGHT,
        axis=_AXIS,
        **{"bars": [], "prior": "", "posterior": "", "shaded": "", **layout},
    )


def _bars(points: Sequence[Point]) -> dict[str, object]:
    slot = (_RIGHT - _LEFT) / len(points)
    height = scale(0, max(max(point[1:]) for point in points), _AXIS, _TOP + 12)
    centres = [round(_LEFT + slot * (index + 0.5), 1) for index in range(len(points))]
    labelled = [(x, tick_label(point[0])) for x, point in zip(centres, points, strict=True)]
    crowding = math.ceil(len(points) / _MOST_LABELS)
    return {
        "ticks": labelled[::crowding],
        "bar_width": round(min(30, slot * 0.4), 1),
        "bars": [
            (x, [(height(p), _bar_label(p, len(points))) for p in point[1:]])
            for x, point in zip(centres, points, strict=True)
        ],
    }


def _bar_label(probability: float, count: int) -> str:
    """Shorter, and then left out, as the bars get narrower."""
    text = f"{probability:.2f}"
    return text if count <= 5 else text.removeprefix("0") if count <= _MOST_LABELS else ""


def _curves(points: Sequence[Point], shaded: tuple[float, float] | None) -> dict[str, object]:
    low, high = points[0][0], points[-1][0]
    peak = max(posterior for _, _, posterior in points)
    # A prior that is unbounded at an end would otherwise flatten the posterior.
    top = min(max(peak, *(prior for _, prior, _ in points)), 2 * peak)
    across, up = scale(low, high, _LEFT, _RIGHT), scale(0, top, _AXIS, _TOP)

    def path(pairs: Sequence[tuple[float, float]]) -> str:
        return " ".join(f"{across(x)},{up(min(y, top))}" for x, y in pairs)

    posterior = [(x, y) for x, _, y in points]
    start, stop = (min(max(end, low), high) for end in shaded or (low, high))
    inside = [(x, y) for x, y in posterior if start < x < stop]
    edges = [(x, _height_at(x, posterior)) for x in (start, stop)]
    return {
        "ticks": [(across(x), tick_label(x)) for x in ticks(low, high, 8)],
        "prior": path([(x, y) for x, y, _ in points]),
        "posterior": path(posterior),
        "shaded": path([(start, 0), edges[0], *inside, edges[1], (stop, 0)]),
    }


def _height_at(x: float, curve: Sequence[tuple[float, float]]) -> float:
    (x0, y0), (x1, y1) = sorted(curve, key=lambda point: abs(point[0] - x))[:2]
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
