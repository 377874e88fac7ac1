"""A distribution as a person types it, and the one standard form of its equivalent spellings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from bayesdrill.notation.algebra import plain_formula, read_formula
from bayesdrill.notation.numbers import plain_number, read_number
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Node, number, substitute

# Each family's other names, and then its parameters, each with the conventions that books use.
_FAMILIES = {
    "Beta": ("be beta1 betai betatype1 betatypei betaoffirstkind betaofthefirstkind", "a", "b"),
    "Gamma": ("ga gam g", "shape", "rate|scale"),
    "InverseGamma": ("invgamma ig igamma iga invga invertedgamma", "shape", "scale|reciprocal"),
    "Exponential": ("exp expo expon", "rate|mean"),
    "ChiSquare": ("chi2 chisq chisquared", "df"),
    "InverseChiSquare": ("invchi2 scaledinvchi2 invchisq scaledinversechisquare", "df", "square"),
    "Normal": ("n norm gaussian gauss", "mean", "sd|var|precision"),
    "StudentT": ("t student studentst", "df", "location", "scale|square"),
    "Cauchy": ("", "location", "scale"),
    "HalfNormal": ("", "sd"),
    "HalfCauchy": ("", "scale"),
    "HalfStudentT": ("halft", "df", "scale"),
    "Uniform": ("u unif", "lo", "hi"),
    "Pareto": ("pa par", "shape", "min"),
    "Bernoulli": ("bern ber", "p"),
    "Binomial": ("bin binom bi", "n", "p"),
    "Poisson": ("po poi pois", "mean"),
    "Geometric": ("geo geom", "p|q"),
    "NegativeBinomial": ("nb negbin negbinom nbinom negbinomial", "r", "p|q"),
    "BetaBinomial": ("bb betabin betabinom", "n", "a", "b"),
    "Dirichlet": ("dir",),
}
_BY_NAME = {
    spelling: family
    for family, (others, *_) in _FAMILIES.items()
    for spelling in (family.lower(), *others.split())
}
# What else a parameter may be called: the first of these that the family has. A name that books
# use in more than one sense gives the place and no convention.
_SYNONYMS = {
    "alpha": "a shape", "a": "shape lo", "k": "shape df", "shape1": "a", "shape2": "b",
    "beta": "b rate? scale?", "b": "hi rate? scale?", "theta": "p rate?", "tau": "sd?",
    "mu": "mean location", "m": "mean min", "loc": "mean location", "mean": "location",
    "lambda": "rate mean", "rate": "mean scale", "scale": "mean min sd", "xm": "min",
    "sigma": "sd scale", "std": "sd", "stdev": "sd", "standarddeviation": "sd", "prec": "precision",
    "variance": "var", "sigma2": "var square", "s2": "var square", "nu": "df", "size": "n r",
    "prob": "p", "min": "lo", "max": "hi", "minimum": "min lo", "lower": "lo", "upper": "hi",
}  # fmt: skip
_PARAMETER_NAMES = {*_SYNONYMS, *" ".join(_SYNONYMS.values()).split()}
# A convention, as the standard one: rate, variance, scale or p. A negative sd stays negative.
_TO_STANDARD = {
    ("Gamma", "scale"): "1/x", ("Exponential", "mean"): "1/x", ("Normal", "sd"): "x*abs(x)",
    ("Normal", "precision"): "1/x", ("InverseGamma", "reciprocal"): "1/x",
    ("StudentT", "square"): "sqrt(x)", ("Geometric", "q"): "1-x", ("NegativeBinomial", "q"): "1-x",
}  # fmt: skip
_FROM_STANDARD = {**_TO_STANDARD, ("Normal", "sd"): "sqrt(x)", ("StudentT", "square"): "x^2"}
_SPECIAL_CASES = {
    "Exponential": ("Gamma", "1", "x"),
    "ChiSquare": ("Gamma", "x/2", "1/2"),
    "InverseChiSquare": ("InverseGamma", "x/2", "x*y/2"),
    "Bernoulli": ("Binomial", "1", "x"),
    "Geometric": ("NegativeBinomial", "1", "x"),
    "Cauchy": ("StudentT", "1", "x", "y"),
    "HalfCauchy": ("HalfStudentT", "1", "x"),
}
_TWINS = {("Gamma", "scale"): "mean", ("Exponential", "mean"): "scale"}
# Books put the two parameters of these in either order.
_EITHER_ORDER = ("Gamma", "InverseGamma", "Pareto", "Binomial", "NegativeBinomial")
_SQUARE = re.compile(r"([\w.]+|\([^()]+\)) ?(?:\^|\*\*) ?2")
_BOUNDS = ("lower", "upper")
_SHAPE = re.compile(r"([^()]+?) ?\((.*)\)(?: ?distribution)?", re.IGNORECASE)


class UnknownFamilyError(NotationError):
    """Not a distribution that can be compared by its parameters."""


@dataclass(frozen=True)
class Argument:
    name: str
    text: str
    node: Node
    is_guessed: bool
    """Whether it has several conventions, and none was named."""
    is_named: bool


@dataclass(frozen=True)
class TypedLaw:
    family: str
    arguments: tuple[Argument, ...]

    def __str__(self) -> str:
        several = {name for slot in _slots(self.family) if len(slot) > 1 for name in slot[:3]}
        named = {*_BOUNDS, *several} - {"p", "reciprocal", "square"}
        shown = (f"{x.name}={x.text}" if x.name in named else x.text for x in self.arguments)
        return f"{self.family}({', '.join(shown)})"

    def readings(self, key: "TypedLaw") -> Iterator["TypedLaw"]:
        """First as the key names its parameters, and then under each other convention or order."""
        yield from self._with_square_named()._conventions(key)
        if self.family in _EITHER_ORDER and not any(x.is_named for x in self.arguments[:2]):
            one, other, *rest = self.arguments
            first = replace(one, text=other.text, node=other.node)
            second = replace(other, text=one.text, node=one.node)
            yield from replace(self, arguments=(first, second, *rest))._conventions(key)

    def _conventions(self, key: "TypedLaw") -> Iterator["TypedLaw"]:
        preferred = [x.name for x in key.arguments[-2:]]
        preferred += [_TWINS.get((key.family, name), "") for name in preferred]
        if not any(x.is_guessed for x in self.arguments):
            yield self
        for index, argument in enumerate(self.arguments):
            names = _slots(self.family)[index] if argument.is_guessed else []
            for name in sorted(names, key=lambda name: name not in preferred):
                before, after = self.arguments[:index], self.arguments[index + 1 :]
                yield replace(self, arguments=(*before, replace(argument, name=name), *after))

    def _with_square_named(self) -> "TypedLaw":
        """A normal's spread that is written as a square is the variance: N(0, 2.3^2) has sd 2.3."""
        if self.family != "Normal":
            return self
        mean, spread, *rest = self.arguments
        square = _SQUARE.fullmatch(spread.text)
        if not square or not (spread.is_guessed or spread.name == "var"):
            return self
        root, spread = square[1].strip("()"), replace(spread, name="var", is_guessed=False)
        # The root was rounded, and not the square.
        if plain := plain_number(root):
            spread = replace(spread, name="sd", text=root, node=number(abs(plain[0])))
        return replace(self, arguments=(mean, spread, *rest))

    @cached_property
    def standard(self) -> tuple[str, list[Node]]:
        """The most general family that holds it, and the parameters."""
        return self.standard_at(self.nodes)

    def standard_at(self, nodes: Sequence[Node]) -> tuple[str, list[Node]]:
        """The same, with these in place of its own parameters."""
        family, parameters, bounds = self.family, [], {}
        for argument, node in zip(self.arguments, nodes, strict=True):
            if argument.name in _BOUNDS:
                bounds[argument.name] = node
            else:
                conversion = _TO_STANDARD.get((family, argument.name))
                parameters.append(_filled(conversion, node) if conversion else node)
        if family == "Uniform" and parameters == [number(0), number(1)]:
            family, parameters = "Beta", [number(1), number(1)]
        elif family == "Dirichlet" and len(parameters) == 2:
            family = "Beta"
        elif family in _SPECIAL_CASES:
            family, *formulas = _SPECIAL_CASES[family]
            parameters = [_filled(formula, *parameters) for formula in formulas]
        return " ".join([family, *bounds]), [*parameters, *bounds.values()]

    def in_terms_of(self, key: "TypedLaw") -> dict[str, Node]:
        """Its parameters under the key's names, or nothing if it is of another family."""
        (family, parameters), (key_family, _) = self.standard, key.standard
        if family != key_family or len(parameters) != len(key.arguments):
            return dict(zip(key.names, self.nodes, strict=True)) if key.names == self.names else {}
        return {
            name: _filled(_FROM_STANDARD.get((key.family, name), "x"), node)
            for name, node in zip(key.names, parameters, strict=True)
        }

    @property
    def names(self) -> list[str]:
        return [argument.name for argument in self.arguments]

    @property
    def nodes(self) -> list[Node]:
        return [argument.node for argument in self.arguments]


def read_distribution(typed: str, symbols: tuple[str, ...], expected: str = "Beta") -> TypedLaw:
    """`expected` settles only whether B(8, 4) is a beta or a binomial."""
    return _read(typed, symbols, "Binomial" if expected == "Binomial" else "Beta")


@lru_cache(maxsize=8192)
def _read(typed: str, symbols: tuple[str, ...], family_of_b: str) -> TypedLaw:
    text = re.sub(r"\\(operatorname|text|mathrm|mathcal)\{([^{}]*)\}", r"\2", typed)
    text = plain_formula(re.split("[~∼]", text)[-1]).replace("^(2)", "^2")
    found = _SHAPE.fullmatch(text.strip())
    spelling = re.sub(r"[\s_'^-]|^(a|the) |distribution", "", found[1].lower()) if found else ""
    items = _items(found[2]) if found else []
    if degrees := re.fullmatch(r"t(\d+)", spelling):
        spelling, items = "t", [degrees[1], *items]
    family = family_of_b if spelling == "b" else _BY_NAME.get(spelling)
    if not family:
        raise UnknownFamilyError("Expected a family with its parameters, as in Beta(2, 3).")
    if family == "Dirichlet":
        items = _items(items[0].strip()[1:-1]) if len(items) == 1 else items
        slots = [[f"a{index + 1}"] for index in range(max(2, len(items)))]
    else:
        items += ["0", "1"] * (family == "StudentT" and len(items) == 1)
        slots = _slots(family)
    return TypedLaw(family, _bound(family, slots, items, symbols))


def _bound(
    family: str, slots: list[list[str]], items: list[str], symbols: tuple[str, ...]
) -> tuple[Argument, ...]:
    usage = NotationError(f"Write {family}({', '.join(slot[0] for slot in slots)}).")
    named = [_name_and_value(item, symbols) for item in items]
    places: dict[int, Argument] = {}
    # Named ones first, so that Gamma(rate=3, 7) finds its shape.
    for name, text in sorted(named, key=lambda pair: not pair[0]):
        name = re.sub(r"[\s_.^]", "", name.lower())
        free = next((place for place in range(len(slots)) if place not in places), None)
        meanings = [name, *_SYNONYMS.get(name, "").split()] if name else []
        options = [(k, x) for x in meanings for k, one in enumerate(slots) if x.rstrip("?") in one]
        options += [(len(slots) + _BOUNDS.index(name), name)] if name in _BOUNDS else []
        place, meaning = options[0] if options else (None if name else free, "?")
        if place is None or place in places:
            raise usage
        is_guessed = meaning.endswith("?") and len(slots[place]) > 1
        # Some books write Gamma(a, λ) with a as the rate, so those letters do not fix the order.
        is_named = name not in ("", "a", "lambda")
        name = slots[place][0] if meaning.endswith("?") else meaning
        places[place] = Argument(name, text.strip(), _value(text, symbols), is_guessed, is_named)
    if not places.keys() >= set(range(len(slots))):
        raise usage
    return tuple(places[place] for place in sorted(places))


def _name_and_value(item: str, symbols: tuple[str, ...]) -> tuple[str, str]:
    """Of `rate=3`, `rate: 3` or `rate 3`."""
    found = re.fullmatch(r"\s*([A-Za-z]{2,})(?::|\s)\s*([-.\d][^=]*)", item)
    if found and found[1].lower() in _PARAMETER_NAMES and found[1] not in symbols:
        return found[1], found[2]
    return item.rpartition("=")[::2]


def _value(text: str, symbols: tuple[str, ...]) -> Node:
    readings = read_formula(text, symbols) if symbols else list(map(number, read_number(text)))
    if len(readings) > 1:
        raise NotationError(
            f"{text.strip()} can be read in two ways. Add brackets, or use a point."
        )
    return readings[0]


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


@cache
def _slots(family: str) -> list[list[str]]:
    return [slot.split("|") for slot in _FAMILIES[family][1:]]


def _filled(formula: str, *nodes: Node) -> Node:
    return substitute(parse_expression(formula), dict(zip("xy", nodes, strict=False)))
