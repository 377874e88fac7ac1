"""MathML as Office Math Markup Language (OMML), in which Word keeps its editable equations.

Word refuses a file whose elements are out of the schema's order, so keep the order used here.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element

from markupsafe import Markup

from bayesdrill.prose.maths import APPLY_FUNCTION, COMBINING_ACCENTS, leaf_text, unsupported

_OPENING, _CLOSING, _BARS = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉"), set("|‖")
_LARGE_OPERATORS = set("∑∏∐⋃⋂∫∬∭∮")
_TERM_ENDS = set("=≠≈∝∼≡<>≤≥→⇒⇔+−±,;")
_PREFIXES = set("+−±∓¬")
# LibreOffice reads these as commands of its own, unless they are marked as text.
_TEXT_ONLY = _OPENING | _CLOSING | _BARS | set("*∗#%&^_~`\\$")
_BRACES = set("⏟⏞⎵⎴")
_LINE, _NEGATION = "\u0332", "\u0338"
_SPACES = ((1.0, "\u2003"), (0.25, "\u2005"), (0.16, "\u2009"))
_SIDES = ("hideTop", "hideBot", "hideLeft", "hideRight")
_STRIKES = {"updiagonalstrike": "strikeBLTR", "downdiagonalstrike": "strikeTLBR"}
_SCRIPTS = {
    "msub": ("sub",), "msup": ("sup",), "msubsup": ("sub", "sup"),
    "munder": ("sub",), "mover": ("sup",), "munderover": ("sub", "sup"),
}  # fmt: skip


def word_maths(formula: Element) -> Markup:
    return _tag("oMath", _row(formula))


def _tag(name: str, *content: Markup) -> Markup:
    return Markup(f"<m:{name}>{''.join(content)}</m:{name}>")


def _settings(name: str, **values: object) -> Markup:
    listed = (Markup('<m:{} m:val="{}"/>').format(key, x) for key, x in values.items())
    return _tag(f"{name}Pr", *listed)


def _run(text: str, *, is_text: bool = False, style: str = "") -> Markup:
    settings = Markup("<m:rPr><m:nor/></m:rPr>" * is_text)
    if style:
        settings += Markup("<w:rPr><w:{}/></w:rPr>").format(style)
    return _tag("r", settings, Markup('<m:t xml:space="preserve">{}</m:t>').format(text))


# An empty place shows as a dotted box, and LibreOffice flags a sign that lacks an operand.
_NOTHING = _run("\u200b", is_text=True)


def _sign(element: Element) -> str:
    return leaf_text(element) if element.tag == "mo" else ""


def _base(element: Element) -> Element:
    return element[0] if element.tag in _SCRIPTS else element


def _flattened(elements: Iterable[Element]) -> Iterator[Element]:
    for element in elements:
        if element.tag not in ("mrow", "mstyle", "mpadded"):
            yield element
        elif len(element) > 1 and _stretches(element[0]) and _stretches(element[-1]):
            yield _fenced(element[0], element[1:-1], element[-1])
        else:
            yield from _flattened(element)


def _stretches(element: Element) -> bool:
    is_fixed = element.get("stretchy") == "false" or element.get("minsize")
    is_sign = element.tag == "mo" and element.text != APPLY_FUNCTION
    return is_sign and not is_fixed and leaf_text(element) in {"", *_OPENING, *_CLOSING, *_BARS}


def _fenced(opening: Element, content: Iterable[Element], closing: Element) -> Element:
    group = Element("mfenced", open=leaf_text(opening), close=leaf_text(closing))
    group.extend(content)
    return group


def _paired(elements: Iterable[Element]) -> list[Element]:
    """Brackets become groups. A power that hangs on a closing bracket moves to its group."""
    row: list[Element] = []
    starts: list[int] = []
    for element in elements:
        base = _base(element)
        is_tall_bar = _sign(base) in _BARS and bool(base.get("minsize"))
        if _sign(element) in _OPENING:
            starts.append(len(row))
        elif starts and _sign(base) in _CLOSING:
            start = starts.pop()
            group = _fenced(row[start], row[start + 1 :], base)
            del row[start:]
            element = _rebased(element, group)
        elif is_tall_bar and base is not element:
            element = _rebased(element, _fenced(Element("mo"), [], base))
        row.append(element)
    return row


def _rebased(element: Element, base: Element) -> Element:
    if element.tag not in _SCRIPTS:
        return base
    scripted = Element(element.tag, element.attrib)
    scripted.extend([base, *element[1:]])
    return scripted


def _row(elements: Iterable[Element]) -> Markup:
    row = [x for x in _paired(_flattened(elements)) if not _is_blank(x)]
    pieces, place, wants_operand = [], 0, True
    while place < len(row):
        element, place = row[place], place + 1
        sign = _sign(element)
        is_operator = bool(sign) and len(row) > 1 and not _is_text(element)
        if _sign(_base(element)) in _LARGE_OPERATORS:
            ends = (k for k in range(place + 1, len(row)) if _sign(row[k]) in _TERM_ENDS)
            end = place if row[place:] and _sign(row[place]) in _TERM_ENDS else next(ends, len(row))
            pieces.append(_large_operator(element, row[place:end]))
            place, is_operator = end, False
        elif is_operator:
            pieces += [_NOTHING] * (wants_operand and sign not in _PREFIXES) + [_run(sign)]
        else:
            pieces.append(_convert(element))
        wants_operand = is_operator and sign not in ",;.!′"
    return Markup().join(pieces + [_NOTHING] * wants_operand)


def _is_blank(element: Element) -> bool:
    return element.tag in ("mspace", "mo") and not leaf_text(element) and not _space(element)


def _is_text(element: Element) -> bool:
    text = leaf_text(element)
    is_name = element.tag != "mn" and len(text) > 1 and any(map(str.isalpha, text))
    is_upright = element.tag == "mtext" or element.get("mathvariant") == "normal"
    return is_name or is_upright or text in _TEXT_ONLY or _NEGATION in text


def _space(element: Element) -> str:
    width = element.get("width") or element.get("lspace") or element.get("style") or ""
    found = re.search(r"(-?[\d.]+)r?em", width)
    ems, spaces = min(float(found[1]), 20) if found else 0, ""
    for size, space in _SPACES:
        count, ems = divmod(max(ems, 0), size)
        spaces += space * int(count)
    return spaces


def _place(name: str, *elements: Element) -> Markup:
    return _tag(name, _row(elements))


def _convert(element: Element) -> Markup:
    match element.tag:
        case "mi" | "mn" | "mo" | "mtext" | "mspace":
            style = element[0].tag if len(element) and element[0].tag in ("b", "i") else ""
            text = leaf_text(element) or _space(element)
            is_text = _is_text(element) or element.tag in ("mo", "mspace")
            return _run(text, is_text=is_text, style=style)
        case "mfenced":
            ends = _settings("d", begChr=element.get("open"), endChr=element.get("close"))
            return _tag("d", ends, _place("e", *element))
        case "mfrac":
            kind = _settings("f", type="noBar" if element.get("linethickness") == "0" else "bar")
            return _tag("f", kind, _place("num", element[0]), _place("den", element[1]))
        case "msqrt":
            return _tag("rad", _settings("rad", degHide=1), _tag("deg"), _place("e", *element))
        case "mroot":
            return _tag("rad", _place("deg", element[1]), _place("e", element[0]))
        case "mphantom":
            # Only its room is kept: it may hide an answer, and LibreOffice would show it.
            return _run("\u2002" * len(leaf_text(element)) or "\u200b", is_text=True)
        case "menclose" if element.get("notation") == "box":
            return _tag("borderBox", _place("e", *element))
        case "menclose" if set(kinds := element.get("notation", "").split()) <= set(_STRIKES):
            shown = [*_SIDES, *(name for kind, name in _STRIKES.items() if kind in kinds)]
            lines = _settings("borderBox", **dict.fromkeys(shown, 1))
            return _tag("borderBox", lines, _place("e", *element))
        case "mtable":
            return _matrix([list(row) for row in element])
        case "mover" if element[1].tag == "mspace":
            # The least width of an arrow's label, which browsers need.
            return _row(element[:1])
        case tag if tag in _SCRIPTS:
            is_accent = element.get("accent") or element.get("accentunder")
            return _accented(element) if is_accent else _scripted(element)
    raise unsupported(element)


def _large_operator(element: Element, term: Sequence[Element]) -> Markup:
    limits = dict(zip(_SCRIPTS.get(element.tag, ()), element[1:], strict=True))
    settings = _settings(
        "nary",
        chr=_sign(_base(element)),
        limLoc="undOvr" if element.tag.startswith(("munder", "mover")) else "subSup",
        subHide=int("sub" not in limits),
        supHide=int("sup" not in limits),
    )
    places = (_place(x, limits[x]) if x in limits else _tag(x) for x in ("sub", "sup"))
    return _tag("nary", settings, *places, _place("e", *term))


def _accented(element: Element) -> Markup:
    base, mark = _place("e", element[0]), leaf_text(element[1])
    side, other = ("top", "bot") if element.tag == "mover" else ("bot", "top")
    if mark == _LINE and side == "bot":
        return _tag("bar", _settings("bar", pos=side), base)
    if mark in _BRACES or side == "bot":
        return _tag("groupChr", _settings("groupChr", chr=mark, pos=side, vertJc=other), base)
    accent = "\u0305" if mark in ("¯", _LINE) else COMBINING_ACCENTS.get(mark, mark)
    return _tag("acc", _settings("acc", chr=accent), base)


def _scripted(element: Element) -> Markup:
    scripts = list(zip(_SCRIPTS[element.tag], element[1:], strict=True))
    base = _row(element[:1])
    if element.tag == "msup" and set(primes := leaf_text(element[1])) == {"′"}:
        return base + _run(primes)
    if element.tag.startswith("ms"):
        name = "s" + "".join(place.title() for place, _ in scripts)
        return _tag(name, _tag("e", base), *(_place(*script) for script in scripts))
    for place, script in scripts:
        base = _tag(
            "limLow" if place == "sub" else "limUpp", _tag("e", base), _place("lim", script)
        )
    return base


def _matrix(rows: Sequence[Sequence[Element]]) -> Markup:
    widest = max(rows, key=len, default=[])
    if not widest:
        return _NOTHING
    sides = (re.search(r"text-align: (left|right)", cell.get("style", "")) for cell in widest)
    columns = (_tag("mc", _settings("mc", count=1, mcJc=x[1] if x else "center")) for x in sides)
    lines = (
        _tag("mr", *(_place("e", *cell) for cell in row), _place("e") * (len(widest) - len(row)))
        for row in rows
    )
    return _tag("m", _tag("mPr", _tag("mcs", *columns)), *lines)
