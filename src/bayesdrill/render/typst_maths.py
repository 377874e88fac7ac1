"""MathML as Typst maths. Every character is written as an escape, so none is read as markup."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from bayesdrill.prose.maths import APPLY_FUNCTION, COMBINING_ACCENTS, leaf_text, unsupported

_BRACES = {"⏟": "underbrace", "⏞": "overbrace", "⎵": "underbracket", "⎴": "overbracket"}
_STRIKES = {
    "updiagonalstrike": "",
    "downdiagonalstrike": ",inverted:#true;",
    "updiagonalstrike downdiagonalstrike": ",cross:#true;",
}
_ARROWS = set("→←⇒⇐↔⇔")
_LINE = "\u0332"
_FENCES = set("()[]{}|‖⟨⟩⌊⌋⌈⌉")
_SCRIPTS = {
    "msub": "b", "msup": "t", "msubsup": "bt", "munder": "b", "mover": "t", "munderover": "bt",
}  # fmt: skip


def typst_string(text: str) -> str:
    escaped = re.sub(r'[\\"\x00-\x1f]', lambda found: _escaped(found[0]), text)
    return f'"{escaped}"'


def typst_maths(formula: Element) -> str:
    padding = " " if formula.get("display") == "block" else ""
    return f"${padding}{_group(formula)}{padding}$"


def _group(element: Element) -> str:
    """For a place that cannot be empty."""
    return _convert(element) or '""'


def _convert(element: Element) -> str:
    match element.tag:
        case "mpadded" if element.get("width") == "0":
            return f"#box(width: 0pt, ${_group(element[0])}$);"
        case "mover" if element[1].tag == "mspace":
            # The least width of an arrow's label, which browsers need.
            return _convert(element[0])
        case "math" | "mrow" | "mtd" | "mpadded" | "mstyle":
            return _row(list(element))
        case "mi" | "mn" | "mo" | "mtext":
            return _leaf(element)
        case "mspace":
            return _space(element.get("width") or element.get("style"))
        case "mfrac":
            return _fraction(element)
        case "msqrt":
            return f"sqrt({_row(list(element))})"
        case "mroot":
            return f"root({_group(element[1])},{_group(element[0])})"
        case "mphantom":
            return f"#hide(${_row(list(element))}$);"
        case "menclose" if element.get("notation") == "box":
            return f"#box(stroke: 0.5pt, inset: 4pt, ${_row(list(element))}$);"
        case "menclose" if (notation := element.get("notation", "")) in _STRIKES:
            return f"cancel({_row(list(element)) or typst_string('')}{_STRIKES[notation]})"
        case "mtable":
            return _table(element)
        case tag if tag in _SCRIPTS:
            return _scripted(element)
    raise unsupported(element)


def _row(children: Sequence[Element]) -> str:
    content = "".join(map(_convert, children))
    if len(children) > 1 and _stretches(children[0]) and _stretches(children[-1]):
        return f"lr({content})"
    return content


def _stretches(element: Element) -> bool:
    fixed = element.get("stretchy") == "false" or element.get("minsize")
    return element.tag == "mo" and not fixed and leaf_text(element) in {*_FENCES, ""}


def _leaf(element: Element) -> str:
    text = leaf_text(element)
    if element.text == APPLY_FUNCTION:
        return _space(element.get("lspace"))
    if not text:
        return ""
    if element.tag == "mo" and text[0].isalpha():
        return f"op({typst_string(text)})"
    if element.tag == "mtext" or (element.tag == "mi" and len(text) > 1):
        style = {"b": "bold", "i": "italic"}.get(element[0].tag, "") if len(element) else ""
        upright = f"upright({typst_string(text)})"
        return f"{style}({upright})" if style else upright
    if element.tag == "mn" and re.fullmatch(r"\d+(\.\d+)?", text, re.ASCII):
        return text
    symbols = "".join(map(_escaped, text))
    if element.get("mathvariant") == "normal":
        return f"upright({symbols})"
    if size := element.get("minsize"):
        return f"stretch({symbols},size:#{size};)"
    if _stretches(element):
        return symbols
    if text in ",.|‖" and not element.get("form") and element.attrib:
        after = _space(element.get("rspace")) if text == "." else ""
        return f'class("normal",{symbols}){after}'
    if text == "|":
        return f'class("{"opening" if element.get("form") == "prefix" else "closing"}",{symbols})'
    return symbols


def _fraction(element: Element) -> str:
    top, bottom = map(_group, element)
    if element.get("linethickness") == "0":
        return f"vec(delim:#none;,{top},{bottom})"
    style = {"true": "display", "false": "inline"}.get(element.get("displaystyle", ""))
    return f"{style}(frac({top},{bottom}))" if style else f"frac({top},{bottom})"


def _scripted(element: Element) -> str:
    base, mark = _group(element[0]), leaf_text(element[1])
    if element.get("accent") or element.get("accentunder"):
        if mark in _BRACES:
            return f"{_BRACES[mark]}({base})"
        if mark == _LINE:
            return f"{element.tag[1:]}line({base})"
        return f"accent({base},{_escaped(COMBINING_ACCENTS.get(mark, mark))})"
    if element.tag == "msup" and set(mark) == {"′"}:
        return f"attach({base},tr:primes(#{len(mark)};))"
    if element[0].tag == "mo" and leaf_text(element[0]) in _ARROWS:
        base = f"stretch({base})"
    is_sum = element[0].tag == "mo" and leaf_text(element[0]) in "∑∏⋃⋂"
    if not is_sum:
        base = f"{'scripts' if element.tag.startswith('ms') else 'limits'}({base})"
    places = zip(_SCRIPTS[element.tag], element[1:], strict=True)
    return f"attach({base},{','.join(f'{place}:{_group(script)}' for place, script in places)})"


def _table(element: Element) -> str:
    rows = [list(row) for row in element]
    styles = [[cell.get("style", "") for cell in row] for row in rows]
    if element.get("displaystyle") == "true":
        lines = ("&".join(f"display({_group(cell)})" for cell in row) for row in rows)
        return f"mat(delim:#none;,row-gap:#0.5em;,{';'.join(lines)})"
    if element.get("scriptlevel") == "1":
        lines = (_row(row) or '""' for row in rows)
        return f"vec(delim:#none;,gap:#0.1em;,{','.join(lines)})"
    columns = [index + 1 for index, style in enumerate(styles[0]) if "border-right" in style]
    lines_above = [index for index, row in enumerate(styles) if "border-top" in row[0]]
    rules = f"augment:#(vline:{tuple(columns)},hline:{tuple(lines_above)});"
    align = "left" if "text-align: left" in styles[0][0] else "center"
    cells = ";".join(",".join(map(_group, row)) for row in rows)
    return f"mat(delim:#none;,column-gap:#1em;,align:#{align};,{rules},{cells})"


def space_ems(width: str | None) -> float:
    found = re.search(r"(-?[\d.]+)r?em", width or "")
    return float(found[1]) if found else 0


def _space(width: str | None) -> str:
    return f"#h({ems}em);" if (ems := space_ems(width)) else ""


def _escaped(character: str) -> str:
    return f"\\u{{{ord(character):x}}}"
