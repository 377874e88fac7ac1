"""Numbers, names, expressions and distributions as LaTeX, in the order they were written."""

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

from bayesdrill.notation.conventions import converted
from bayesdrill.notation.decimals import approximate, terminating
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.families import FAMILIES
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.statistics import is_statistic
from bayesdrill.notation.tokens import GREEK
from bayesdrill.notation.tree import (
    COMPARISONS,
    NAMED_CONSTANTS,
    Apply,
    Constant,
    Name,
    Node,
    is_indicator,
    names_in,
    substitute,
)

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_COMMANDS = {"gamma": r"\Gamma", "Phi": r"\Phi", "log": r"\ln"}
_SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
_NAMED = {"location", "shape", "scale", "min", "df", "sd", "population", "successes", "draws"}


def number_latex(value: Fraction) -> str:
    """Exact: a decimal where one exists, and otherwise a fraction."""
    top, bottom = value.as_integer_ratio()
    return terminating(value) or rf"{'-' * (top < 0)}\frac{{{abs(top)}}}{{{bottom}}}"


def approximate_latex(value: Fraction, places: int = 3) -> str:
    """Exact if that is short, and otherwise to `places` places and at least four figures."""
    text = terminating(value, places + 2) or approximate(value, places)
    digits, _, exponent = text.partition("e")
    return rf"{digits} \times 10^{{{exponent}}}" if exponent else text


def equals_latex(value: Fraction, places: int = 4) -> str:
    r"""`= 0.75`, or `\approx 0.6667`."""
    sign = "=" if terminating(value, places + 2) else r"\approx"
    return f"{sign} {approximate_latex(value, places)}"


def names_in_prose(names: Iterable[str]) -> str:
    """One or more names as a sentence lists them: `$a$, $b$ and $c$`."""
    *others, last = (f"${name_latex(name)}$" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def name_latex(name: str) -> str:
    stem, subscript = re.findall(r"([A-Za-z]+)_?(.*)", name.replace("[", "_").rstrip("]"))[0]
    if len(stem) == 4 and stem.endswith("bar"):
        stem = rf"\bar{{{stem[0]}}}"
    elif stem in GREEK.values():
        stem = f"\\{stem}"
    elif len(stem) > 1:
        stem = rf"\mathrm{{{stem}}}"
    return f"{stem}_{{{subscript.replace('_', ',')}}}" if subscript else stem


def expression_latex(node: Node, values: Mapping[str, Fraction] | None = None) -> str:
    """Known values are put in, and arithmetic on them is done where the result is exact."""
    return _printed(node, values or {})[0]


def unworked_latex(node: Node) -> str:
    """An expression with none of its arithmetic done, to show a formula with its numbers in."""
    return _printed(node, None)[0]


def proposition_latex(node: Node, values: Mapping[str, Fraction] | None = None) -> str:
    """An event, with no sign that it is an indicator."""
    if not (isinstance(node, Apply) and is_indicator(node)):
        return expression_latex(node, values)
    if node.function in COMPARISONS:
        sign = _SIGNS.get(node.function, node.function)
        return f" {sign} ".join(expression_latex(x, values) for x in node.arguments)
    parts = []
    for part in node.arguments:
        is_compound = isinstance(part, Apply) and part.function in ("and", "or")
        text = proposition_latex(part, values)
        parts.append(f"({text})" if is_compound else text)
    if node.function == "not":
        return rf"\text{{not }} {parts[0]}"
    return rf" \text{{ {node.function} }} ".join(parts)


def law_latex(
    law: DistributionSpec, variable: str, show: Callable[[Node], str] = expression_latex
) -> str:
    """A parameter on which books differ is always named."""
    given = {name: show(substitute(node, {POINT: Name(variable)})) for name, node in law.arguments}
    if law.has_formula:
        given = {"f": "", "lo": r"-\infty", "hi": r"\infty"} | given
    shown = [
        rf"\text{{{name}}} = {text}" if len(names) > 1 or name in _NAMED else text
        for names, (name, text) in zip(FAMILIES[law.family].parameters, given.items(), strict=True)
    ]
    shown += [f"{show(value)} : {show(weight)}" for value, weight in law.atoms]
    shown += [
        f"{show(weight)} : {law_latex(one, variable, show)}" for weight, one in law.components
    ]
    shown += map(show, law.vector)
    ends = {"lower": law.lower, "upper": law.upper}
    shown += [rf"\text{{{name}}} = {show(end)}" for name, end in ends.items() if end]
    listed = ", ".join(shown)
    opening, closing = (r"\left(", r"\right)") if r"\frac" in listed else ("(", ")")
    return rf"\operatorname{{{law.family}}}" + (opening + listed + closing) * bool(shown)


def density_formula(law: DistributionSpec, variable: str) -> Node:
    """The density or mass function of a standard family, before any truncation."""
    entry = FAMILIES[law.family]
    given = {name: converted(law.family, name, node) for name, node in law.arguments}
    given |= dict.fromkeys(entry.conventions[-1], given[law.arguments[-1][0]])
    meanings = {**NAMED_CONSTANTS, **given, "x": Name(variable)}
    return substitute(parse_expression(entry.density), meanings)


def rounded_latex(node: Node) -> str:
    """For what the solver derived, whose exact numbers may be long."""
    return expression_latex(node) if names_in(node) else approximate_latex(evaluate(node))


def _printed(node: Node, values: Mapping[str, Fraction] | None) -> tuple[str, int]:
    """The LaTeX, and how tightly it binds. If `values` is None, no arithmetic is done."""
    if isinstance(node, Constant) or (values is not None and names_in(node) <= values.keys()):
        value = evaluate(node, values or {})
        if isinstance(node, Constant | Name) or value.denominator < 10**12:
            text = number_latex(value)
            return text, _SUM if value < 0 else _PRODUCT if "frac" in text else _ATOM
    if isinstance(node, Name):
        return name_latex(node.name), _ATOM
    assert not isinstance(node, Constant)
    if is_indicator(node):
        return rf"\mathbf{{1}}({proposition_latex(node, values)})", _ATOM
    if is_statistic(node):
        return _statistic(node, values)
    parts = [_printed(argument, values) for argument in node.arguments]

    def part(index: int, binding: int = _SUM) -> str:
        text, own = parts[index]
        return text if own >= binding else rf"\left({text}\right)"

    match node.function:
        case "+":
            return f"{part(0)} + {part(1, _PRODUCT if part(1)[0] == '-' else _SUM)}", _SUM
        case "-":
            return f"{part(0)} - {part(1, _PRODUCT)}", _SUM
        case "neg":
            return f"-{part(0, _PRODUCT)}", _SUM
        case "*":
            left = part(0) if re.fullmatch(r"-[\d.]+", part(0)) else part(0, _PRODUCT)
            right = part(1, _PRODUCT)
            times = r" \times " if re.match(r"\d|\\frac", right) else " "
            times = r" \, " if times == " " and r"\mathrm" in left + right else times
            return left + times + right, _SUM if left[0] == "-" else _PRODUCT
        case "/":
            return rf"\frac{{{part(0)}}}{{{part(1)}}}", _PRODUCT
        case "^":
            return f"{part(0, _ATOM)}^{{{part(1)}}}", _POWER
        case "sqrt":
            return rf"\sqrt{{{part(0)}}}", _POWER
        case "abs":
            return rf"\left|{part(0)}\right|", _ATOM
        case "factorial":
            return f"{part(0, _ATOM)}!", _POWER
        case "binomial":
            return rf"\binom{{{part(0)}}}{{{part(1)}}}", _ATOM
        case "pi" | "e":
            return name_latex(node.function), _ATOM
    name = _COMMANDS.get(node.function, rf"\operatorname{{{node.function}}}")
    return rf"{name}\left({', '.join(text for text, _ in parts)}\right)", _POWER


def _statistic(node: Apply, values: Mapping[str, Fraction] | None) -> tuple[str, int]:
    """A sum runs over the sample, whose name stands for each observation in turn."""
    (inner, binding), *rank = (_printed(argument, values) for argument in node.arguments)
    match node.function:
        case "sum" | "prod":
            inner = inner if binding >= _PRODUCT else rf"\left({inner}\right)"
            return rf"\{node.function} {inner}", _PRODUCT
        case "mean":
            return rf"\bar{{{inner}}}" if len(inner) == 1 else rf"\overline{{{inner}}}", _ATOM
        case "sample_var":
            return rf"s_{{{inner}}}^2", _POWER
        case "order":
            inner = inner if len(inner) == 1 else rf"\left({inner}\right)"
            return f"{inner}_{{({rank[0][0]})}}", _ATOM
    return rf"\operatorname{{{node.function}}}\left({inner}\right)", _POWER
