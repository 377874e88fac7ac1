"""Reading a distribution, in a model or in a typed answer.

Both take the same names and bind arguments to parameters in the same way. A model's arguments are
strict expressions, and it may leave no convention in doubt. An answer's are read as people type
numbers, and the marker tries each convention.
"""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import count

from bayesdrill.errors import unknown_name
from bayesdrill.notation.algebra import plain_formula, read_formula
from bayesdrill.notation.arguments import VECTORS, bound, completed
from bayesdrill.notation.families import FAMILIES, PARAMETER_SYNONYMS, SPELLINGS
from bayesdrill.notation.laws import Argument, DistributionSpec
from bayesdrill.notation.numbers import read_number
from bayesdrill.notation.parser import Parser
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Apply, Node, number

_MAX_NESTING = 3
_AFTER_LAW = ("", ";", ",", ")")
_MIXTURE = (
    "A mixture is two or more distributions, each after its weight, as in 0.3*Beta(2, 8) + "
    "0.7*Beta(8, 2). To shift or scale a variable, define another, as in y = 2*x + 1."
)
_PARAMETER_NAMES = {*PARAMETER_SYNONYMS, *" ".join(PARAMETER_SYNONYMS.values()).split()}
_SHAPE = re.compile(r"([^()]+?) ?\((.*)\)(?: ?distribution)?", re.IGNORECASE)


class UnknownFamilyError(NotationError):
    """Not a distribution that can be compared by its parameters."""


def _family_named(spelling: str) -> str | None:
    return SPELLINGS.get(re.sub(r"[\s_'^-]|^(a|the) |distribution", "", spelling.lower()))


@lru_cache(maxsize=1024)
def parse_law(text: str, variable: str) -> DistributionSpec:
    parser = Parser(text)
    law = read_law(parser, variable)
    parser.finish()
    return law


def read_law(parser: Parser, variable: str, nesting: int = 0) -> DistributionSpec:
    """The distribution in a model's statement. A weighted sum of several is a mixture."""
    start = parser.peek()
    if not _tokens_before_family(parser):
        return _read_one(parser, variable, nesting)
    components: list[tuple[Node, DistributionSpec]] = []
    while not components or parser.accept("+"):
        components.append((_weight(parser), _read_one(parser, variable, nesting + 1)))
    if len(components) < 2:
        raise parser.error(_MIXTURE, start)
    return DistributionSpec("Mixture", components=tuple(components))


def _weight(parser: Parser) -> Node:
    if not _tokens_before_family(parser):
        raise parser.error(_MIXTURE)
    weight = parser.factor()
    while (operator := parser.accept("*", "/")) == "/" or _tokens_before_family(parser):
        if not operator and parser.peek().text in ("+", "-"):
            raise parser.error(_MIXTURE)
        weight = Apply(operator or "*", (weight, parser.factor()))
    return weight


def _tokens_before_family(parser: Parser) -> int:
    """How far ahead a distribution ends this term of a sum, or 0. It passes over exp(-1)*..."""
    depth = opening = 0
    for ahead in count():
        text = parser.peek(ahead).text
        if not text or (not depth and text in _AFTER_LAW):
            break
        if text == "(" and not depth:
            opening = ahead
        depth += (text == "(") - (text == ")")
        is_last = text == ")" and not depth and parser.peek(ahead + 1).text in (*_AFTER_LAW, "+")
        if is_last and opening and parser.peek(opening - 1).kind == "name":
            return opening - 1
    return 0


def _read_one(parser: Parser, variable: str, nesting: int) -> DistributionSpec:
    start = parser.peek()
    family = _family_named(parser.name())
    if not family:
        raise parser.error(unknown_name("family", start.text, FAMILIES), start)
    if nesting > _MAX_NESTING or (nesting and family in ("Flat", "Jeffreys", *VECTORS)):
        raise parser.error(f"{family} cannot be part of this mixture.", start)
    law, given = DistributionSpec(family), []

    def item() -> None:
        nonlocal law
        if family in VECTORS and parser.accept("["):
            law = replace(law, vector=tuple(parser.separated(parser.expression, "]")))
        elif parser.peek(1).text == "=" or family not in ("Discrete", "Mixture"):
            given.append(Argument(*read_argument(parser)))
        elif family == "Discrete":
            value, _, weight = parser.expression(), parser.expect(":"), parser.expression()
            law = replace(law, atoms=(*law.atoms, (value, weight)))
        else:
            weight, _ = parser.expression(), parser.expect(":")
            component = read_law(parser, variable, nesting + 1)
            law = replace(law, components=(*law.components, (weight, component)))

    if family not in ("Flat", "Jeffreys") or parser.peek().text == "(":
        parser.expect("(")
        if not parser.accept(")"):
            parser.separated(item, ")")
    try:
        return completed(law, given, variable)
    except NotationError as error:
        raise parser.error(error.reason, start) from None


def read_argument(parser: Parser) -> tuple[str, Node]:
    """A name and its value. One given by position has an empty name."""
    if parser.peek(1).text != "=":
        return "", parser.expression()
    name, _ = parser.name(), parser.expect("=")
    return name, parser.expression()


@lru_cache(maxsize=8192)
def read_distribution(
    typed: str, symbols: tuple[str, ...], expected: str = "Beta"
) -> DistributionSpec:
    """A typed answer or a key. `expected` settles only whether B(8, 4) is a beta or a binomial."""
    text = re.sub(r"\\(operatorname|text|mathrm|mathcal)\{([^{}]*)\}", r"\2", typed)
    text = plain_formula(re.split("[~∼]", text)[-1]).replace("^(2)", "^2")
    found = _SHAPE.fullmatch(text.strip())
    spelling, items = (found[1], _items(found[2])) if found else ("", [])
    if degrees := re.fullmatch(r"(?i)(?:a |the )?t[\s_^-]*(\d+)[\s-]*(?:distribution)?", spelling):
        spelling, items = "t", [degrees[1], *items]
    family = _family_named(spelling)
    if family == "B":
        family = "Binomial" if expected == "Binomial" else "Beta"
    if family == "Dirichlet":
        items = _items(items[0].strip()[1:-1]) if len(items) == 1 else items
    elif not (family and FAMILIES[family].density and FAMILIES[family].is_compared):
        raise UnknownFamilyError("Expected a family with its parameters, as in Beta(2, 3).")
    return DistributionSpec.of(
        family, bound(family, [_typed_argument(item, symbols) for item in items])
    )


def _typed_argument(item: str, symbols: tuple[str, ...]) -> Argument:
    """The argument in `3`, `rate=3`, `rate: 3` or `rate 3`."""
    name, _, text = item.rpartition("=")
    found = re.fullmatch(r"\s*([A-Za-z]{2,})(?::|\s)\s*([-.\d][^=]*)", item)
    if found and found[1].lower() in _PARAMETER_NAMES and found[1] not in symbols:
        name, text = found.groups()
    readings = read_formula(text, symbols) if symbols else list(map(number, read_number(text)))
    if len(readings) > 1:
        raise NotationError(
            f"{text.strip()} can be read in two ways. Add brackets, or use a point."
        )
    return Argument(name, readings[0], text.strip())


def _items(text: str) -> list[str]:
    """Split outside brackets: at semicolons if there are any, since 8,5 may then be a decimal."""
    items, depth, separator = [""], 0, ";" if ";" in text else ","
    for letter in text:
        depth += (letter == "(") - (letter == ")")
        if depth < 0:
            raise UnknownFamilyError("Expected one distribution, as in Beta(2, 3).")
        if letter == separator and not depth:
            items.append("")
        else:
            items[-1] += letter
    return items
