"""MathML that fits a phone. Browsers never wrap a formula, so a long one is set in pieces."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from markupsafe import Markup

from bayesdrill.prose.maths import APPLY_FUNCTION

_LONGEST_UNBROKEN = 24
_LONGEST_UNBROKEN_DISPLAY = 16
_RELATIONS = frozenset("=≈∼∝≤≥<>⟹⟺⇒⇔")
_OPERATORS = frozenset("+−×±")

Row = Sequence[Element]
Cut = Callable[[Element, Element, int], bool]
"""Whether to cut between two neighbours, given how many brackets are open there."""


@lru_cache(maxsize=4096)
def inline_mathml(formula: Element) -> Markup:
    """It may wrap after a sign or comma."""
    is_long = _length(formula) > _LONGEST_UNBROKEN
    pieces: list[list[Element]] = [[]]
    for child, depth in _with_depths(_opened(formula) if is_long else formula):
        pieces[-1].append(child)
        is_gap = (_is_sign(child, "=≈∼+") and not depth) or (_is_comma(child) and is_long)
        if is_gap and len(pieces[-1]) > 4:
            # Without something after it, the sign would be spaced as a postfix.
            pieces[-1].append(Element("mrow"))
            pieces.append([])
    return Markup("<wbr>").join(_math(piece) for piece in pieces if piece)


@lru_cache(maxsize=4096)
def display_mathml(formula: Element) -> Markup:
    """It wraps between statements first, then before a relation, and then inside a side."""
    cuts = (_between_statements, _before_relation, _before_operator, _between_factors)
    return _wrapping(list(_opened(formula)), cuts)


def _between_statements(left: Element, _right: Element, depth: int) -> bool:
    return not depth and left.tag == "mspace" and left.get("width") in ("1em", "2em")


def _before_relation(_left: Element, right: Element, depth: int) -> bool:
    return not depth and _is_sign(right, _RELATIONS)


def _before_operator(left: Element, right: Element, depth: int) -> bool:
    is_unary = left.tag == "mspace" or (left.tag == "mo" and left.text not in tuple(")]}!"))
    return not depth and _is_sign(right, _OPERATORS) and not is_unary


def _between_factors(left: Element, right: Element, depth: int) -> bool:
    is_spaced = left.tag == "mspace" and right.tag != "mspace" and not depth
    return is_spaced or _is_comma(left) or _before_operator(left, right, 0)


def _wrapping(row: Row, cuts: Sequence[Cut]) -> Markup:
    """Each <span> is an inline block, so it wraps inside only if it has a whole line already."""
    if not cuts or _length(row) <= _LONGEST_UNBROKEN_DISPLAY:
        # Without a neighbour, a sign at an end would lose its spacing.
        return _math([Element("mrow"), *row, Element("mrow")], displaystyle="true")
    pieces = [[row[0]]]
    for (left, depth), right in zip(_with_depths(row), row[1:], strict=False):
        if cuts[0](left, right, depth):
            pieces.append([])
        pieces[-1].append(right)
    inside = Markup("<wbr>").join(_wrapping(piece, cuts[1:]) for piece in pieces)
    return Markup("<span>{}</span>").format(inside) if pieces[1:] else inside


def _with_depths(row: Iterable[Element]) -> Iterator[tuple[Element, int]]:
    """Each child, with the number of brackets that are open after it."""
    depth = 0
    for child in row:
        text = "".join(child.itertext())
        depth += sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
        yield child, depth


def _opened(row: Element) -> Iterator[Element]:
    """Its children, with a function's arguments among them unless its brackets must stretch."""
    for child in row:
        is_call = child.tag == "mrow" and len(child) == 3 and child[1].text == APPLY_FUNCTION
        if is_call and len(child[2]) and child[2][0].get("stretchy") == "false":
            yield from (child[0], child[1], *child[2])
        else:
            yield child


def _is_sign(element: Element, signs: Iterable[str]) -> bool:
    return element.tag == "mo" and element.text in tuple(signs)


def _is_comma(element: Element) -> bool:
    # The comma of 1{,}000 has no space after it.
    return _is_sign(element, ",") and element.get("rspace") != "0"


def _length(row: Iterable[Element]) -> int:
    return sum([len("".join(child.itertext())) for child in row])


def _math(row: Row, displaystyle: str = "") -> Markup:
    formula = Element("math", {"displaystyle": displaystyle} if displaystyle else {})
    formula.extend(row)
    return Markup(tostring(formula, encoding="unicode", short_empty_elements=False))
