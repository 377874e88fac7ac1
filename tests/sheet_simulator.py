"""Fills printed answer sheets as students might, and spoils them as scanners and phones do."""

import io
import json
from collections import defaultdict
from contextlib import closing

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from pypdfium2 import PdfDocument
from scipy import ndimage

PIXELS_IN_A_MM = 8
TOOLS = {"pen": (0.7, 0.95), "pencil": (0.4, 0.65), "light pencil": (0.2, 0.35)}


def blank_page(instructor, index):
    with closing(PdfDocument(instructor / "answer-sheets.pdf")) as pdf:
        scale = PIXELS_IN_A_MM * 25.4 / 72
        return pdf[index].render(scale, grayscale=True).to_pil().convert("L")


def places(instructor, paper, page=1):
    """Each bubble's centre by field, column and value, from the stored file alone."""
    layouts = json.loads((instructor / "bubbles.json").read_text())["layouts"]
    found = defaultdict(dict)
    for one in next(x for x in layouts if paper in x["papers"])["bubbles"]:
        if one["page"] == page:
            found[one["field"]][one["column"], one["value"]] = one["x"], one["y"]
    return found


class Hand:
    """One student's marks on one page."""

    def __init__(self, page, bubbles, rng, darkness=0.85):
        self.page, self.bubbles, self.rng, self.darkness = page, bubbles, rng, darkness
        self.ink = Image.new("L", page.size)

    def answer(self, field, text, style="fill", darkness=None):
        """`text` is as it would be typed: `A;C`, or `-0.25`."""
        is_options = (0, "A") in self.bubbles[field]
        keys = [(0, x) for x in text.split(";") if x] if is_options else enumerate(text)
        for key in (key for key in keys if key[1] != " "):
            self.mark(self.bubbles[field][key], style, darkness)
            if not is_options and style == "fill" and darkness is None:
                self.write(field, *key)
        return self

    def write(self, field, column, character):
        x, y = min(place for (k, _), place in self.bubbles[field].items() if k == column)
        centre, level = (x * PIXELS_IN_A_MM, (y - 6) * PIXELS_IN_A_MM), int(255 * self.darkness)
        ImageDraw.Draw(self.ink).text(centre, character, level, anchor="mm", font_size=36)

    def mark(self, place, style, darkness):
        rng, draw = self.rng, ImageDraw.Draw(self.ink)
        level = int(255 * min(1, (darkness or self.darkness) * rng.uniform(0.88, 1.12)))
        centre = (np.array(place) + rng.normal(0, 0.2, 2)) * PIXELS_IN_A_MM

        def points(*steps):
            return [tuple(centre + np.array(step) * PIXELS_IN_A_MM) for step in steps]

        if style == "fill":
            radius, turns = rng.uniform(1.6, 2.2), np.linspace(0, 2 * np.pi, 12, endpoint=False)
            edge = radius * rng.uniform(0.9, 1.1, 12) * np.array([np.cos(turns), np.sin(turns)])
            draw.polygon(points(*edge.T), level)
            for _ in range(rng.integers(4)):
                draw.line(points(*rng.uniform(-1.3, 1.3, (2, 2))), level // 2)
        elif style == "tick":
            draw.line(points((-1.4, 0), (-0.3, 1.2), (2.2, -2.2)), level, int(rng.integers(3, 6)))
        elif style == "cross":
            for side in (-1, 1):
                draw.line(points((-1.7, 1.7 * side), (1.7, -1.7 * side)), level, 4)
        elif style == "ring":
            draw.ellipse(points((-2.6, -2.6), (2.6, 2.6)), outline=level, width=4)

    def image(self):
        grain = self.rng.uniform(0.85, 1.1, self.page.size[::-1]).astype(np.float32)
        clear = 1 - np.minimum(np.asarray(self.ink) * grain / 255, 1)
        return Image.fromarray((np.asarray(self.page) * clear).astype(np.uint8))


def fill_at_random(page, bubbles, multis, rng, tool):
    """The image, and for each field what the student meant and how it was marked."""
    hand, meant = Hand(page, bubbles, rng, rng.uniform(*TOOLS[tool])), {}
    styles = {"fill": 0.8, "blank": 0.07, "tick": 0.03, "cross": 0.02, "ring": 0.01}
    styles |= {"double": 0.02, "erasure": 0.05}
    for field, own in bubbles.items():
        text, other = (_random_answer(field, own, field in multis, rng) for _ in range(2))
        style = str(rng.choice(list(styles), p=list(styles.values())))
        if style == "double" and (field in multis or text == other or len(own) > 10):
            style = "fill"
        if style == "erasure":
            hand.answer(field, other, darkness=hand.darkness * rng.uniform(0.1, 0.45))
        if style == "double":
            hand.answer(field, other)
        if style != "blank":
            hand.answer(field, text, style if style in ("tick", "cross", "ring") else "fill")
        meant[field] = {"blank": "", "double": None}.get(style, text), style
    return hand.image(), meant


def _random_answer(field, own, is_multi, rng):
    if field == "student":
        return "".join(map(str, rng.integers(0, 10, rng.integers(3, 13))))
    if (0, "A") not in own:
        return f"{rng.normal(0, 10 ** rng.uniform(-1, 2)):.{rng.integers(4)}f}"
    count = rng.integers(1, len(own) + 1) if is_multi else 1
    return ";".join(sorted(rng.choice([value for _, value in own], count, replace=False)))


def captured(image, rng, device):
    """A JPEG file from a `scanner` or a `phone`, of a sheet that may be a shrunken photocopy."""
    is_phone = device == "phone"
    if rng.random() < 0.3:
        contrast = rng.uniform(0.8, 1.4)
        image = image.filter(ImageFilter.GaussianBlur(0.7))
        image = image.point(lambda level: 255 * (level / 255) ** contrast)
    if not is_phone and rng.random() < 0.15:
        ImageDraw.Draw(image := image.copy()).polygon([(0, 0), (400, 0), (0, 400)], 255)
    if is_phone:
        image = _curled(image, rng)
    dpi = rng.uniform(130, 260) if is_phone else rng.choice([100, 150, 200, 300])
    sheet = np.array(image.size) / PIXELS_IN_A_MM * dpi / 25.4
    size = (sheet * (1.3 if is_phone else 1.04)).astype(int)
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    angle = np.radians(rng.uniform(-1, 1) * (7 if is_phone else 2.5))
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    corners = (square - 0.5) * sheet * rng.uniform(0.88, 1) @ turn + size / 2
    corners += is_phone * rng.uniform(-0.06, 0.06, (4, 2)) * sheet
    if dpi < 180:
        image = image.filter(ImageFilter.BoxBlur(0.5))
    mapping = _homography(corners, square * image.size)
    image = image.transform(
        tuple(size), Image.PERSPECTIVE, mapping, Image.BILINEAR, fillcolor=90 if is_phone else 250
    )
    blur = float(rng.uniform(0.03, 0.18 if is_phone else 0.1) * dpi / 25.4)
    levels = np.asarray(image.filter(ImageFilter.GaussianBlur(blur)), np.float32)
    if is_phone:
        levels = (20 + 0.85 * levels) * _lighting(size, rng)
    levels = levels + rng.standard_normal(levels.shape, np.float32) * (4 if is_phone else 2)
    image = Image.fromarray(levels.clip(0, 255).astype(np.uint8))
    file = io.BytesIO()
    image = image.rotate(90 * int(rng.integers(4)), expand=True)
    image.save(file, "JPEG", quality=int(rng.integers(40, 90)))
    return file.getvalue()


def _curled(image, rng):
    """The middle of the page is displaced by up to 1.5 mm."""
    y, x = np.indices(image.size[::-1], np.float32)
    down, across = rng.uniform(-1.5, 1.5, 2) * PIXELS_IN_A_MM
    moved = (
        y + down * np.sin(np.pi * x / image.width),
        x + across * np.sin(np.pi * y / image.height),
    )
    return Image.fromarray(ndimage.map_coordinates(np.asarray(image), moved, order=1, cval=255))


def _lighting(size, rng):
    """A gradient, and the edge of a shadow."""
    y, x = np.ogrid[-0.5 : 0.5 : size[1] * 1j, -0.5 : 0.5 : size[0] * 1j]
    angle = rng.uniform(0, 2 * np.pi)
    beyond = x * np.cos(angle) + y * np.sin(angle) - rng.uniform(-0.3, 0.3)
    shadow = 1 - rng.uniform(0, 0.5) * np.clip(beyond / rng.uniform(0.005, 0.1), 0, 1)
    return shadow * (0.85 + rng.uniform(-0.2, 0.2) * x + rng.uniform(-0.2, 0.2) * y)


def _homography(source, target):
    rows = []
    for (x, y), (u, v) in zip(source, target, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    return np.linalg.solve(rows, target.ravel()).tolist()
