"""Finding a sheet in an image by its corner codes, and laying it flat."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import zxingcpp
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from scipy import ndimage

from bayesdrill.bubbles.images import UnreadableError
from bayesdrill.bubbles.layout import CORNER_SIZE, CORNERS, PAGE_SIZE, CornerCode, read_corner

SCALE = 5
"""The pixels in a millimetre of a flat page."""

Floats = NDArray[np.floating]

_SQUARE = CORNER_SIZE * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_MOST_MISFIT_MM, _LEAST_PIXELS_IN_A_MM = 2.5, 2.2


class Located(NamedTuple):
    code: CornerCode
    on_paper: Floats
    in_image: Floats
    """The same points, which are the corners of the codes."""


def locate(image: Image.Image) -> Located:
    found: dict[CornerCode, Floats] = {}
    for attempt, binarizer in _attempts(image):
        for barcode in zxingcpp.read_barcodes(
            attempt,
            zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode),
            try_invert=False,
            binarizer=binarizer,
        ):
            if code := read_corner(barcode.text):
                at = barcode.position
                ends = at.top_left, at.top_right, at.bottom_right, at.bottom_left
                points = np.array([(x.x, x.y) for x in ends]) * image.width / attempt.width
                earlier = found.setdefault(code, points)
                is_twice = np.abs(earlier - points).max() > np.ptp(points, axis=0).max()
                if is_twice or len({(x.serial, x.page) for x in found}) > 1:
                    raise UnreadableError("It shows more than one sheet. Scan each one alone.")
        if len(found) == len(CORNERS):
            break
    if not found:
        raise UnreadableError(
            "No corner code can be read. If it is an answer sheet, scan it again, whole and sharp."
        )
    on_paper = np.concatenate([_SQUARE + CORNERS[code.corner] for code in found], dtype=float)
    return Located(next(iter(found)), on_paper, np.concatenate(list(found.values())))


def _attempts(image: Image.Image) -> Iterator[tuple[Image.Image, zxingcpp.Binarizer]]:
    local = zxingcpp.Binarizer.LocalAverage
    yield image, local
    if max(image.size) < 1800:
        image = image.resize(
            (image.width * 3 // 2, image.height * 3 // 2), Image.Resampling.BICUBIC
        )
    yield image.filter(ImageFilter.UnsharpMask(3, 150, 0)), local
    yield image, zxingcpp.Binarizer.GlobalHistogram


def flat_views(image: Image.Image, located: Located) -> Iterator[Image.Image]:
    """The page as each plausible mapping shows it, likeliest first."""
    on_paper, in_image = located.on_paper, located.in_image
    corners = len(on_paper) // len(_SQUARE)
    if corners < 3:
        raise UnreadableError("Fewer than three corner codes can be read. Scan the whole sheet.")
    pixels_in_a_mm = np.linalg.norm(in_image[1::4] - in_image[::4], axis=1).mean() / CORNER_SIZE
    if pixels_in_a_mm < _LEAST_PIXELS_IN_A_MM:
        raise UnreadableError("The sheet is too small in the image. Scan it at 150 dpi or more.")
    # Three corners fix a perspective poorly, and a flatbed scan has none.
    for has_perspective in (True, False)[: 1 + (corners == 3)]:
        mapping, misfit = _fit(on_paper * SCALE, in_image, has_perspective)
        if misfit / pixels_in_a_mm < _MOST_MISFIT_MM:
            size = (PAGE_SIZE[0] * SCALE, PAGE_SIZE[1] * SCALE)
            yield image.transform(
                size, Image.Transform.PERSPECTIVE, mapping, Image.Resampling.BILINEAR, fillcolor=255
            )


def _fit(source: Floats, target: Floats, has_perspective: bool) -> tuple[list[float], float]:
    """A homography's eight coefficients by least squares, and its largest error in pixels."""
    (x, y), (u, v) = source.T, target.T
    one, zero, lean = np.ones_like(x), np.zeros_like(x), -float(has_perspective)
    matrix = np.concatenate(
        [
            np.stack([x, y, one, zero, zero, zero, lean * u * x, lean * u * y], axis=1),
            np.stack([zero, zero, zero, x, y, one, lean * v * x, lean * v * y], axis=1),
        ]
    )
    wanted = np.concatenate([u, v])
    solution = np.linalg.lstsq(matrix, wanted)[0]
    return solution.tolist(), float(np.abs(matrix @ solution - wanted).max())


def paper_of(flat: Image.Image) -> Floats:
    """How bright the page would be if it were blank, in the same light."""
    # A closing removes all that is narrower than two bubbles, and keeps the edge of a shadow.
    closed = ndimage.grey_closing(np.asarray(flat.reduce(3)), size=(15, 15))
    paper = Image.fromarray(closed).resize(flat.size, Image.Resampling.BILINEAR)
    return np.maximum(np.asarray(paper, np.float32), 1)
