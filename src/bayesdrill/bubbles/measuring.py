"""How much ink each bubble of a flat page holds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import fft, sparse

from bayesdrill.bubbles.layout import CORNER_SIZE, CORNERS, RADIUS, WRITING_OFFSET, Bubble
from bayesdrill.bubbles.locating import SCALE, Floats, paper_of

Pixels = NDArray[np.intp]

_REACH = 4 * SCALE
# Under half the distance between bubbles, so that a row cannot be taken for its neighbour.
_STEP = round(2.4 * SCALE)
_NEIGHBOURHOOD_MM = 14
_INNER = 0.68 * RADIUS
_LEAST_OUTLINE, _MOST_HIDDEN = 0.06, 3


@dataclass(frozen=True)
class Ink:
    """Darkness from 0 to 1, where 0 is what the same bubble shows when it is empty."""

    mean: float
    peak: float
    """Over the darkest quarter."""
    around: float
    """On and just outside the outline."""
    above: float
    """Over the darkest quarter of the place where a column's character is written."""
    shade: float
    """How much the light falls across it, at the edge of a shadow."""
    is_hidden: bool
    """Whether even its printed outline is missing."""


def measure(flat: Image.Image, bubbles: Sequence[Bubble]) -> dict[Bubble, Ink] | None:
    """None if the printed outlines are not where the layout has them."""
    if not bubbles:
        return {}
    paper = paper_of(flat)
    darkness = 1 - np.asarray(flat, np.float32) / paper
    places = np.array([(one.y, one.x) for one in bubbles])
    centres = (places * SCALE).astype(np.intp)
    shifts = _shifts(darkness, centres, places)
    centres += shifts
    inner = np.sort(_sample(darkness, centres, 0, _INNER))
    values = np.array([one.value for one in bubbles])
    mean = _less_the_print(inner.mean(axis=1), values, 0.16, 0.05)
    peak = _less_the_print(_darkest_quarter(inner), values, 0.5, 0.15)
    outline = _sample(darkness, centres, RADIUS - 0.25, RADIUS + 0.25).mean(axis=1)
    hidden = outline < 0.4 * np.quantile(outline, 0.4)
    # A block that has slipped by a whole row shows itself only by the outlines that its edge lacks.
    furthest = np.abs(shifts).max()
    most_hidden = _MOST_HIDDEN if furthest < _STEP else 0
    if furthest == _REACH or np.median(outline) < _LEAST_OUTLINE or hidden.sum() > most_hidden:
        return None
    around = _sample(darkness, centres, _INNER, RADIUS + 0.9).mean(axis=1)
    around -= np.median(around)
    boxes = centres - (round(WRITING_OFFSET * SCALE), 0)
    above = _darkest_quarter(np.sort(_sample(darkness, boxes, 0, _INNER)))
    light = _sample(paper, centres, 0, RADIUS + 0.9)
    shade = 1 - light.min(axis=1) / light.max(axis=1)
    measures = zip(*(x.tolist() for x in (mean, peak, around, above, shade, hidden)), strict=True)
    return {bubble: Ink(*own) for bubble, own in zip(bubbles, measures, strict=True)}


def _shifts(darkness: Floats, centres: Pixels, places: Floats) -> Pixels:
    """Paper curls, so each bubble moves to where it and its neighbours best match the outlines."""
    kernel = np.zeros_like(darkness)
    for low, high, sign in ((-0.25, 0.25, 1), (0.4, 0.8, -1)):
        ring = _ring(RADIUS + low, RADIUS + high)
        kernel[ring[:, 0], ring[:, 1]] = sign / len(ring)
    match = fft.irfft2(fft.rfft2(darkness) * fft.rfft2(kernel), darkness.shape)
    steps = _square(_REACH)
    scores = _gather(match, centres, steps)
    # A filled bubble matches strongly but loosely, and must not outvote the empty ones.
    scores /= np.maximum(scores.max(axis=1, keepdims=True), 0.05)
    y, x = places.astype(np.float32).T
    distances = np.subtract.outer(y, y) ** 2 + np.subtract.outer(x, x) ** 2
    weights = sparse.csr_array(np.maximum(1 - distances / _NEIGHBOURHOOD_MM**2, 0))
    return _tracked((weights @ scores).reshape(-1, 2 * _REACH + 1, 2 * _REACH + 1), places)


def _tracked(scores: Floats, places: Floats) -> Pixels:
    """The page is exact at its corner codes. From there, each shift stays near a settled one."""
    anchors = np.flip(CORNERS, axis=1) + CORNER_SIZE / 2
    gaps = np.linalg.norm(places[:, None] - anchors, axis=2).min(axis=1)
    best = np.full((len(places), 2), _REACH, np.intp)
    waiting = np.ones(len(places), bool)
    while waiting.any():
        k = np.where(waiting, gaps, np.inf).argmin()
        step = min(_STEP, 2 + int(gaps[k] * SCALE / 10))
        (top, left), (bottom, right) = np.maximum(best[k] - step, 0), best[k] + step + 1
        window = scores[k, top:bottom, left:right]
        best[k] = np.add((top, left), np.unravel_index(window.argmax(), window.shape))
        waiting[k] = False
        distances = np.hypot(*(places - places[k]).T)
        nearer = waiting & (distances < gaps)
        gaps[nearer], best[nearer] = distances[nearer], best[k]
    return best - _REACH


def _less_the_print(levels: Floats, values: NDArray[np.str_], most: float, spread: float) -> Floats:
    """The caps hold when a student fills every A, or nearly every bubble of a small page."""
    usual = min(float(np.quantile(levels, 0.3)), most)
    printed = np.empty_like(levels)
    for value in set(values):
        printed[values == value] = min(np.quantile(levels[values == value], 0.4), usual + spread)
    ink: Floats = (levels - printed) / (1 - printed)
    return ink


def _darkest_quarter(ordered: Floats) -> Floats:
    means: Floats = ordered[:, -ordered.shape[1] // 4 :].mean(axis=1)
    return means


def _sample(darkness: Floats, centres: Pixels, low: float, high: float) -> Floats:
    return _gather(darkness, centres, _ring(low, high))


def _gather(image: Floats, centres: Pixels, steps: Pixels) -> Floats:
    levels: Floats = image[centres[:, :1] + steps[:, 0], centres[:, 1:] + steps[:, 1]]
    return levels


def _ring(low: float, high: float) -> Pixels:
    """The steps to each pixel between two radii, which are in millimetres."""
    steps = _square(int(high * SCALE))
    radii = np.hypot(*steps.T) / SCALE
    ring: Pixels = steps[(low <= radii) & (radii <= high)]
    return ring


def _square(reach: int) -> Pixels:
    return np.indices((2 * reach + 1,) * 2, dtype=np.intp).reshape(2, -1).T - reach
