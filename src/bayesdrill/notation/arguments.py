"""Matching a distribution's arguments to its family's parameters."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bayesdrill.notation.conventions import converted, filled
from bayesdrill.notation.exact import evaluate, value_and_roundings
from bayesdrill.notation.families import FAMILIES, PARAMETER_SYNONYMS, usage
from bayesdrill.notation.laws import BOUNDS, POINT, Argument, DistributionSpec
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Apply, Name, Node, names_in, number, substitute
from bayesdrill.notation.writing import expression_text

VECTORS = ("Dirichlet", "Multinomial")

_INFINITE = {Name(word) for word in ("inf", "Inf", "infinity", "Infinity", "oo")}
_ENDS = {"lower": -1, "lo": -1, "upper": 1, "hi": 1}
_TO_VARIANCE = {"sd": "x*abs(x)", "var": "x", "variance": "x"}


def bound(family: str, given: Sequence[Argument]) -> list[Argument]:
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


def completed(law: DistributionSpec, given: list[Argument], variable: str) -> DistributionSpec:
    """A model's law, with the arguments that were read beside its list or pairs."""
    family = _beta_or_binomial(given) if law.family == "B" else law.family
    entry = FAMILIES[family]
    ends = [x for x in given if x.name in BOUNDS and len(given) != len(entry.parameters)]
    given = [x for x in given if x not in ends]
    if ends and family in VECTORS:
        raise NotationError(f"A {family} has several values, so it takes no bounds.")
    if family == "Multinomial" and not law.vector and len(given) == 2:
        law = replace(law, vector=(given.pop().node,))
    if family == "Dirichlet":
        given += [Argument("", node) for node in law.vector]
    elif entry.listing and not (law.vector or law.atoms or law.components):
        raise NotationError(f"Write {usage(family)}.")
    if len({x.name for x in ends}) < len(ends):
        raise NotationError("A bound is given twice.")
    given = _from_moments(family, given) or bound(family, given)
    arguments = [_settled(family, x, given, variable) for x in [*given, *ends]]
    read = DistributionSpec.of(family, [x for x in arguments if not _is_no_end(family, x)])
    vector = law.vector or read.vector
    return replace(read, atoms=law.atoms, components=law.components, vector=vector, written=())


def _beta_or_binomial(given: Sequence[Argument]) -> str:
    """The family of B(...): the only one that its arguments allow, or else a usual binomial."""

    def could_be(family: str) -> bool:
        try:
            arguments = [x for x in bound(family, given) if x.name not in BOUNDS]
        except NotationError:
            return False
        domains = FAMILIES[family].domains
        return all(names_in(x.node) or domains[x.name].holds(evaluate(x.node)) for x in arguments)

    choices = list(filter(could_be, ("Beta", "Binomial")))
    if not choices:
        raise NotationError("These arguments suit neither Beta(a, b) nor Binomial(n, p).")
    if len(choices) > 1 and not _looks_binomial(*(x.node for x in bound("Binomial", given)[:2])):
        spelt = " or ".join(_spelt(family, given) for family in choices)
        raise NotationError(f"B may be a beta or a binomial here. Write {spelt}.")
    return choices[-1]


def _looks_binomial(n: Node, p: Node) -> bool:
    """Whether arguments that suit both families are those of B(10, 0.3) or B(n, p)."""
    is_size = n in {*map(Name, "nmN")} if names_in(n) else evaluate(n) >= 2
    return is_size and bool(names_in(p) or evaluate(p) < 1)


def _from_moments(family: str, given: Sequence[Argument]) -> list[Argument]:
    """The parameters of Beta(mean=0.6, sd=0.3), or none if it is not written in that way."""
    entry, nodes = FAMILIES[family], {x.name: x.node for x in given}
    spreads = [filled(formula, nodes[x]) for x, formula in _TO_VARIANCE.items() if x in nodes]
    if not (entry.from_moments and len(given) == 2 and "mean" in nodes and spreads):
        return []
    arguments = []
    for (name, *_), formula in zip(entry.parameters, entry.from_moments, strict=True):
        node = filled(formula, nodes["mean"], spreads[0])
        if not names_in(node):
            if evaluate(spreads[0]) <= 0 or evaluate(node) <= 0:
                raise NotationError(f"No {family} distribution has this mean and this spread.")
            value, roundings = value_and_roundings(node, {})
            node = node if roundings else number(value)
        arguments.append(Argument(name, node))
    return arguments


def _spelt(family: str, arguments: Sequence[Argument]) -> str:
    shown = ((f"{x.name}=" if x.name else "") + expression_text(x.node) for x in arguments)
    return f"{family}({', '.join(shown)})"


def _settled(family: str, argument: Argument, given: Sequence[Argument], variable: str) -> Argument:
    """The argument under a convention that the solver knows."""
    name, node, entry = argument.name, argument.node, FAMILIES[family]
    if name == "f":
        return Argument(name, substitute(node, {variable: Name(POINT)}))
    if name in entry.conversions and name not in entry.domains:
        return Argument(entry.conventions[-1][0], converted(family, name, node))
    if not argument.is_guessed or len(entry.parameters[-1]) == 1:
        return argument
    is_square = isinstance(node, Apply) and (node.function, node.arguments[1:]) == (
        "^",
        (number(2),),
    )
    if "var" in entry.domains and is_square and not argument.is_named:
        return Argument("var", node)
    # A rate, a scale, an sd, a variance and a precision all agree at 1.
    if not names_in(node) and evaluate(node) == 1:
        return argument
    others = [Argument("", x.node) for x in given if x is not argument and x.name not in BOUNDS]
    choices = " or ".join(
        _spelt(family, [*others, Argument(x, node)]) for x in entry.parameters[-1]
    )
    raise NotationError(f"Books differ on this parameter, so name it. Write {choices}.")


def _is_no_end(family: str, argument: Argument) -> bool:
    """Whether it is an infinite end. Infinity anywhere else is an error."""
    name, node = argument.name, argument.node
    sign = 1 if node in _INFINITE else -(node in {Apply("neg", (x,)) for x in _INFINITE})
    if sign == _ENDS.get(name) and (family in ("Density", "Mass") or name in BOUNDS):
        if (family, name) == ("Mass", "lo"):
            raise NotationError("A Mass needs a lowest value, so lo cannot be infinite.")
        return True
    if any(Name(other) in _INFINITE for other in names_in(node)):
        hint = " For a flat prior, write Flat(lower=...)." if family == "Uniform" else ""
        raise NotationError(f"In {family}, {name} cannot be infinite.{hint}")
    return False
