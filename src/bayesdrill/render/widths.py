"""Widths in ems that text and maths do not exceed, so that Typst need not measure what must fit.

Typst lays out a measured formula three times, and any other once.
"""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from bayesdrill.prose.markdown import Image, Line, Maths, Paragraph, Prose, Styled
from bayesdrill.prose.maths import leaf_text
from bayesdrill.render.typst_maths import space_ems

_WIDER_THAN_A_PAGE = 100.0
_NARROW = re.compile("[0-9a-ln-vx-z .,()]+")
_SIGNS = (
    dict.fromkeys("0123456789.,", 0.52)
    | dict.fromkeys("abcdefghijklnopqrstuvxyzαβγδεζηθκλμνξπρστφχ", 0.65)
    | dict.fromkeys("()[]", 0.8)
    | dict.fromkeys("ABCDEFGHIJKLNOPQRSTUVXYZΓΦΣmw", 0.95)
    | dict.fromkeys("=+−×≈∝∼<>≤≥∣/", 1.35)
)
_WIDEST_SIGN = 2.1


def prose_ems(prose: Prose) -> float:
    widths = (
        line_ems(x.content) if isinstance(x, Paragraph) else _WIDER_THAN_A_PAGE for x in prose
    )
    return max(widths, default=0)


def line_ems(line: Line) -> float:
    ems = 0.0
    for span in line:
        if isinstance(span, Styled):
            ems += 1.2 * line_ems(span.content)
        elif isinstance(span, Image):
            ems += _WIDER_THAN_A_PAGE
        elif isinstance(span, Maths):
            ems += formula_ems(span.element)
        else:
            ems += 1.4 * len(span) - 0.8 * sum(map(len, _NARROW.findall(span)))
    return ems


@lru_cache(maxsize=4096)
def formula_ems(formula: Element) -> float:
    return _ems(formula)


def _ems(element: Element) -> float:
    match element.tag:
        case "mi" | "mn" | "mo" | "mtext":
            text = leaf_text(element)
            gaps = 0.35 if element.tag != "mn" and len(text) != 1 else 0
            return gaps + sum(_SIGNS.get(sign, _WIDEST_SIGN) for sign in text)
        case "math" | "mrow" | "mpadded" | "mstyle":
            return sum(map(_ems, element))
        case "msqrt":
            return 1.1 + sum(map(_ems, element))
        case "mfrac":
            return 0.4 + max(map(_ems, element))
        case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
            base, *scripts = map(_ems, element)
            return base + 0.1 + 0.85 * max(scripts)
        case "mspace":
            return abs(space_ems(element.get("width") or element.get("style")))
    return _WIDER_THAN_A_PAGE
