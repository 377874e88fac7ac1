"""Equivalent ways to write one distribution, and the standard form in which they are compared."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bayesdrill.notation.families import FAMILIES
from bayesdrill.notation.laws import BOUNDS, Argument, DistributionSpec
from bayesdrill.notation.numbers import plain_number
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tree import Node, number, substitute

_TWINS = {("Gamma", "scale"): "mean", ("Exponential", "mean"): "scale"}
_SQUARE = re.compile(r"([\w.]+|\([^()]+\)) ?(?:\^|\*\*) ?2")


def converted(family: str, name: str, node: Node, back: bool = False) -> Node:
    """A parameter under the standard convention: rate, variance, scale or p. Or the way back."""
    conversion = FAMILIES[family].conversions.get(name)
    return filled(conversion[back], node) if conversion else node


def standard_form(law: DistributionSpec, nodes: Sequence[Node] = ()) -> tuple[str, list[Node]]:
    """The most general family that holds the law, and its parameters. `nodes` replace the law's."""
    family, given = law.family, dict(zip(law.parameters, nodes or law.nodes(), strict=True))
    bounds = {name: given.pop(name) for name in BOUNDS if name in given}
    parameters = [converted(family, name, node) for name, node in given.items()]
    if family == "Uniform" and parameters == [number(0), number(1)]:
        family, parameters = "Beta", [number(1), number(1)]
    elif family == "Dirichlet" and len(parameters) == 2:
        family = "Beta"
    elif FAMILIES[family].case_of:
        family, *formulas = FAMILIES[family].case_of
        parameters = [filled(formula, *parameters) for formula in formulas]
    return " ".join([family, *bounds]), [*parameters, *bounds.values()]


def in_terms_of(law: DistributionSpec, key: DistributionSpec) -> dict[str, Node]:
    """The law's parameters under the key's names, or nothing if it is of another family."""
    (family, parameters), (key_family, _) = standard_form(law), standard_form(key)
    if family != key_family or len(parameters) != len(key.parameters):
        return law.parameters if [*law.parameters] == [*key.parameters] else {}
    pairs = zip(key.parameters, parameters, strict=True)
    return {name: converted(key.family, name, node, back=True) for name, node in pairs}


def law_text(family: str, arguments: Sequence[Argument]) -> str:
    """A law as text. A parameter on which books differ is named."""
    named = {x for names in FAMILIES[family].parameters if len(names) > 1 for x in names}
    named |= {*BOUNDS, *FAMILIES[family].conversions}
    shown = (f"{x.name}={x.text}" if x.name in named else x.text for x in arguments)
    return f"{family}({', '.join(shown)})"


def readings(law: DistributionSpec, key: DistributionSpec) -> Iterator[DistributionSpec]:
    """A typed law as the key names its parameters, then under each other convention or order."""
    yield from _under_each_convention(law.family, _with_square_named(law), key)
    if FAMILIES[law.family].either_order and not any(x.is_named for x in law.written[:2]):
        one, other, *rest = law.written
        first = replace(one, text=other.text, node=other.node)
        second = replace(other, text=one.text, node=one.node)
        yield from _under_each_convention(law.family, (first, second, *rest), key)


def _under_each_convention(
    family: str, written: Sequence[Argument], key: DistributionSpec
) -> Iterator[DistributionSpec]:
    preferred = list(key.parameters)[-2:]
    preferred += [_TWINS.get((key.family, name), "") for name in preferred]
    if not any(x.is_guessed for x in written):
        yield DistributionSpec.of(family, written)
        return
    for name in sorted(FAMILIES[family].conventions[-1], key=lambda name: name not in preferred):
        yield DistributionSpec.of(
            family, [replace(x, name=name) if x.is_guessed else x for x in written]
        )


def _with_square_named(law: DistributionSpec) -> Sequence[Argument]:
    """A normal's spread that is written as a square is the variance: N(0, 2.3^2) has sd 2.3."""
    if law.family != "Normal":
        return law.written
    mean, spread, *rest = law.written
    square = _SQUARE.fullmatch(spread.text)
    if not square or not (spread.is_guessed or spread.name == "var"):
        return law.written
    root, spread = square[1].strip("()"), replace(spread, name="var", is_guessed=False)
    # The root was rounded, and not the square.
    if plain := plain_number(root):
        spread = replace(spread, name="sd", text=root, node=number(abs(plain[0])))
    return mean, spread, *rest


def filled(formula: str, *nodes: Node) -> Node:
    """A formula from the table of families, with these nodes as its x and y."""
    return substitute(parse_expression(formula), dict(zip("xy", nodes, strict=False)))
