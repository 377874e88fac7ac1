"""Reading a distribution, in a model or in a typed answer.

Both take the same names and bind arguments to parameters in the same way. A model's arguments are
strict expressions, and it may leave no convention in doubt. An answer's are read as people type
numbers, and the marker tries each convention.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from bayesdrill.errors import unknown_name
from bayesdrill.notation.algebra import plain_formula, read_formula
from bayesdrill.notation.conventions import converted
from bayesdrill.notation.families import FAMILIES, PARAMETER_SYNONYMS, SPELLINGS, usage
from bayesdrill.notation.laws import BOUNDS, POINT, Argument, Law
from bayesdrill.notation.numbers import read_number
from bayesdrill.notation.parser import Parser
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Apply, Name, Node, names_in, number, substitute

_INFINITE = {Name(word) for word in ("inf", "Inf", "infinity", "Infinity", "oo")}
_ENDS = {"lower": -1, "lo": -1, "upper": 1, "hi": 1}
_MAX_NESTING = 3
_VECTORS = ("Dirichlet", "Multinomial")
_PARAMETER_NAMES = {*PARAMETER_SYNONYMS, *" ".join(PARAMETER_SYNONYMS.values()).split()}
_SHAPE = re.compile(r"([^()]+?) ?\((.*)\)(?: ?distribution)?", re.IGNORECASE)


class UnknownFamilyError(NotationError):
    """Not a distribution that can be compared by its parameters."""


def _family_named(spelling: str) -> str | None:
    return SPELLINGS.get(re.sub(r"[\s_'^-]|^(a|the) |distribution", "", spelling.lower()))


def _bound(family: str, given: Sequence[Argument]) -> list[Argument]:
    """The arguments in the family's order, each under the name of its convention."""
    if family == "StudentT" and len(given) == 1:
        given = [*given, Argument("", number(0), "0"), Argument("", number(1), "1")]
    entry, places = FAMILIES[family], dict[int, Argument]()
    listed = range(max(2, len(given)) if family == "Dirichlet" else 0)
    slots = entry.conventions if entry.parameters else [[f"a{index + 1}"] for index in listed]
    # Named ones first, so that Gamma(rate=3, 7) finds its shape.
    for argument in sorted(given, key=lambda x: not x.name):
        name = re.sub(r"[\s_.^]", "", argument.name.lower())
        free = next((place for place in range(len(slots)) if place not in places), None)
        meanings = [name, *entry.renames.get(name, PARAMETER_SYNONYMS.get(name, "")).split()]
        options = [(k, x) for x in meanings for k, one in enumerate(slots) if x.rstrip("?") in one]
        options += [(len(slots) + BOUNDS.index(name), name)] if name in BOUNDS else []
        place, meaning = options[0] if options else (None if name else free, "?")
        if place is None or place in places:
            raise NotationError(f"Write {usage(family)}.")
        is_guessed = meaning.endswith("?") and len(slots[place]) > 1
        # Some books write Gamma(a, λ) with a as the rate, so those letters do not fix the order.
        is_named = name not in ("", "a", "lambda")
        name = slots[place][0] if meaning.endswith("?") else meaning
        places[place] = Argument(name, argument.node, argument.text, is_guessed, is_named)
    if not places.keys() >= set(range(len(slots))):
        raise NotationError(f"Write {usage(family)}.")
    return [places[place] for place in sorted(places)]


@lru_cache(maxsize=1024)
def parse_law(text: str, variable: str) -> Law:
    parser = Parser(text)
    law = read_law(parser, variable)
    parser.finish()
    return law


def read_law(parser: Parser, variable: str, nesting: int = 0) -> Law:
    """The distribution in a model's statement."""
    start = parser.peek()
    family = _family_named(parser.name())
    if not family or family == "B":
        raise parser.error(unknown_name("family", start.text, FAMILIES), start)
    if nesting > _MAX_NESTING or (nesting and family in ("Flat", "Jeffreys", *_VECTORS)):
        raise parser.error(f"{family} cannot be part of this mixture.", start)
    law, given = Law(family), []

    def item() -> None:
        nonlocal law
        if family in _VECTORS and parser.accept("["):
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
        return _completed(law, given, variable)
    except NotationError as error:
        raise parser.error(error.reason, start) from None


def read_argument(parser: Parser) -> tuple[str, Node]:
    """A name and its value. One given by position has an empty name."""
    if parser.peek(1).text != "=":
        return "", parser.expression()
    name, _ = parser.name(), parser.expect("=")
    return name, parser.expression()


def _completed(law: Law, given: list[Argument], variable: str) -> Law:
    """A model's law, with the arguments that were read beside its list or pairs."""
    family, entry = law.family, FAMILIES[law.family]
    ends = [x for x in given if x.name in BOUNDS and len(given) != len(entry.parameters)]
    given = [x for x in given if x not in ends]
    if ends and family in _VECTORS:
        raise NotationError(f"A {family} has several values, so it takes no bounds.")
    if family == "Multinomial" and not law.vector and len(given) == 2:
        law = replace(law, vector=(given.pop().node,))
    if family == "Dirichlet":
        given += [Argument("", node) for node in law.vector]
    elif entry.listing and not (law.vector or law.atoms or law.components):
        raise NotationError(f"Write {usage(family)}.")
    if len({x.name for x in ends}) < len(ends):
        raise NotationError("A bound is given twice.")
    arguments = [_settled(family, x, variable) for x in [*_bound(family, given), *ends]]
    read = Law.of(family, [x for x in arguments if not _is_no_end(family, x)])
    vector = law.vector or read.vector
    return replace(read, atoms=law.atoms, components=law.components, vector=vector, written=())


def _settled(family: str, argument: Argument, variable: str) -> Argument:
    """The argument under a convention that the solver knows."""
    name, node, entry = argument.name, argument.node, FAMILIES[family]
    if name == "f":
        return Argument(name, substitute(node, {variable: Name(POINT)}))
    if name in entry.conversions and name not in entry.domains:
        return Argument(entry.conventions[-1][0], converted(family, name, node))
    if argument.is_guessed and len(entry.parameters[-1]) > 1:
        choices = " or ".join(f"{x}=" for x in entry.parameters[-1])
        raise NotationError(f"Books differ on this parameter, so name it: {choices}.")
    return argument


def _is_no_end(family: str, argument: Argument) -> bool:
    """Whether it is an infinite end. Infinity anywhere else is an error."""
    name, node = argument.name, argument.node
    sign = 1 if node in _INFINITE else -(node in {Apply("neg", (x,)) for x in _INFINITE})
    if sign == _ENDS.get(name) and (family == "Density" or name in BOUNDS):
        return True
    if any(Name(other) in _INFINITE for other in names_in(node)):
        hint = " For a flat prior, write Flat(lower=...)." if family == "Uniform" else ""
        raise NotationError(f"In {family}, {name} cannot be infinite.{hint}")
    return False


@lru_cache(maxsize=8192)
def read_distribution(typed: str, symbols: tuple[str, ...], expected: str = "Beta") -> Law:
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
    elif not (family and FAMILIES[family].density):
        raise UnknownFamilyError("Expected a family with its parameters, as in Beta(2, 3).")
    return Law.of(family, _bound(family, [_typed_argument(item, symbols) for item in items]))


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
