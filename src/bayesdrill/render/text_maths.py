"""MathML as plain Unicode text, bracketed so that it means the same on one line."""

import re
from xml.etree.ElementTree import Element

from bayesdrill.prose.markdown import Image, Line, Maths, Styled
from bayesdrill.prose.maths import APPLY_FUNCTION, COMBINING_ACCENTS, leaf_text, unsupported

_RAISED = dict(zip("0123456789+−=()nik′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵏ′", strict=True))
_LOWERED = dict(zip("0123456789+−=()ijkn", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₙ", strict=True))
_SPACED = set("=≈∼∝<>≤≥≠+−±×⋅∣→⇒∈∩∪⊥⟂:")
_SCRIPTS = {
    "msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^",
}  # fmt: skip
_STRUCK = "\u0336"
_SIMPLE = re.compile(r"[\d.]+|[^\W\d_]\u0302?\u0304?|[A-Za-z]{3,}|\W")
_MULTIPLE = re.compile(r"[\d.]+[^\W\d_]\u0302?\u0304?")


def text_maths(formula: Element) -> str:
    lines = _convert(formula).split("\n")
    return "\n".join(re.sub(r"(?<=\S) +", " ", line).rstrip() for line in lines).strip("\n")


def line_text(line: Line) -> str:
    """Its words and formulas, without their styles."""
    text = ""
    for span in line:
        match span:
            case Maths(element):
                text += text_maths(element).strip()
            case Styled(_, content) | Image(_, content):
                text += line_text(content)
            case str():
                text += span
    return text


def _convert(element: Element) -> str:
    match element.tag:
        case "menclose" if "strike" in element.get("notation", ""):
            return "".join(x + _STRUCK for x in _row(element))
        case "math" | "mrow" | "mtd" | "mpadded" | "mstyle" | "menclose":
            return _row(element)
        case "mi" | "mn" | "mtext":
            return leaf_text(element).replace("\xa0", " ")
        case "mo":
            return _operator(element)
        case "mspace":
            return " " if element.get("width") else ""
        case "mphantom":
            return ""
        case "mfrac" if element.get("linethickness") == "0":
            return f"{_convert(element[0])} choose {_convert(element[1])}"
        case "mfrac":
            return f"{_numerator(element[0])}/{_operand(element[1])}"
        case "msqrt":
            return f"√{_bracketed(_row(element))}"
        case "mroot":
            return f"{_operand(element[0])}^(1/{_operand(element[1])})"
        case "mtable":
            return _table(element)
        case tag if tag in _SCRIPTS:
            return _scripted(element)
    raise unsupported(element)


def _row(element: Element) -> str:
    text, children = "", list(element)
    for index, child in enumerate(children):
        piece = _convert(child)
        follows = index > 0 and _is_factor(children[index - 1], ")]}÷")
        precedes = index + 1 < len(children) and _is_factor(children[index + 1], "([{|")
        # Beside another factor, 1/2 x, √2 x and x^a b would each read in two ways.
        if child.tag == "mfrac" and child.get("linethickness") != "0":
            piece = f"({piece})" if follows or precedes else piece
        elif child.tag in ("msqrt", "mroot"):
            piece = f"({piece})" if precedes or (follows and child.tag == "mroot") else piece
        elif child.tag in _SCRIPTS and re.search("[_^]", piece) and precedes:
            piece += " "
        elif index and children[index - 1].text == APPLY_FUNCTION and _is_enclosed(child):
            text = text.rstrip()
        elif child.tag == "mspace" and text.endswith("−"):
            piece = ""
        text += piece
    return text


def _is_enclosed(element: Element) -> bool:
    return element.tag == "mrow" and leaf_text(element).startswith("(")


def _is_factor(element: Element, signs: str) -> bool:
    text = leaf_text(element)
    return text in ("", "/", "!", *signs) if element.tag == "mo" else text != "."


def _operator(element: Element) -> str:
    text = leaf_text(element)
    if element.text == APPLY_FUNCTION:
        return " " if element.get("lspace") else ""
    if text in _SPACED and element.get("lspace") != "0":
        return f" {text} "
    return ", " if text == "," and element.get("rspace") != "0" else text


def _numerator(element: Element) -> str:
    """3x/4 has only one reading, though 4/3x has two."""
    text = _operand(element)
    return text[1:-1] if text[:1] == "(" and _MULTIPLE.fullmatch(text[1:-1]) else text


def _operand(element: Element) -> str:
    text = _convert(element).strip()
    is_power = element.tag in ("msub", "msup", "msubsup", "msqrt") and not re.search("[_^]", text)
    return text if is_power else _bracketed(text)


def _bracketed(text: str) -> str:
    return text if _SIMPLE.fullmatch(text) else f"({text.strip()})"


def _scripted(element: Element) -> str:
    base = _convert(element[0])
    if element.get("accent") or element.get("accentunder"):
        mark = leaf_text(element[1])
        if mark == "\u0332":
            return "".join(x + ("\u0305" if element.tag == "mover" else mark) for x in base)
        return f"[{base}]" if mark in "⏟⏞⎵⎴" else base + COMBINING_ACCENTS.get(mark, mark)
    text = f"({base})" if element[0].tag == "mfrac" else base
    scripts = [
        (sign, _RAISED if sign == "^" else _LOWERED, _convert(script).strip())
        for sign, script in zip(_SCRIPTS[element.tag], element[1:], strict=True)
    ]
    # The limits of an integral are both small or neither is, since ∫_0.5¹ would read as a power.
    is_mixed = element[0].tag == "mo" and any(set(x) - small.keys() for _, small, x in scripts)
    for sign, small, content in scripts:
        if set(content) <= small.keys() and not is_mixed:
            text += "".join(small[character] for character in content)
        elif set(content) <= set("′″‴"):
            text += content
        else:
            text += sign + _bracketed(content)
    return f"{text} " if element[0].tag == "mo" and element.tag.startswith(("mu", "mo")) else text


def _table(element: Element) -> str:
    rows = [[_convert(cell).strip() for cell in row] for row in element]
    if element.get("displaystyle") != "true":
        return "; ".join(", ".join(row) for row in rows)
    width = max(len(row[0]) for row in rows)
    return "\n".join(" ".join([row[0].rjust(width), *row[1:]]) for row in rows)
