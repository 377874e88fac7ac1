"""The distribution families: their names, and the names and ranges of their parameters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property


@dataclass(frozen=True)
class Domain:
    description: str
    holds: Callable[[Fraction], bool]


REAL = Domain("a number", lambda _: True)
POSITIVE = Domain("positive", lambda x: x.numerator > 0)
NON_NEGATIVE = Domain("zero or more", lambda x: x.numerator >= 0)
PROBABILITY = Domain("between 0 and 1", lambda x: 0 <= x.numerator <= x.denominator)
CHANCE = Domain("above 0 and at most 1", lambda x: 0 < x.numerator <= x.denominator)
COUNT = Domain("a whole number, zero or more", lambda x: x.numerator >= 0 and x.denominator == 1)

End = int | str | None
"""A number, a parameter's name, or no end."""


@dataclass(frozen=True)
class Family:
    """Each parameter lists its conventions. One with several must be named, since books differ."""

    parameters: tuple[Mapping[str, Domain], ...]
    support: tuple[End, End] = (None, None)
    """The derivation does not read this, so a slip here cannot reach both routes."""
    counts: bool = False

    @cached_property
    def domains(self) -> dict[str, Domain]:
        return {name: x for conventions in self.parameters for name, x in conventions.items()}


_SPREADS = {"sd": POSITIVE, "var": POSITIVE, "precision": POSITIVE}

FAMILIES: Mapping[str, Family] = {
    "Bernoulli": Family(({"p": PROBABILITY},), (0, 1), counts=True),
    "Binomial": Family(({"n": COUNT}, {"p": PROBABILITY}), (0, "n"), counts=True),
    "Poisson": Family(({"mean": NON_NEGATIVE},), (0, None), counts=True),
    "Geometric": Family(({"p": CHANCE},), (0, None), counts=True),
    "NegativeBinomial": Family(({"r": POSITIVE}, {"p": CHANCE}), (0, None), counts=True),
    "Beta": Family(({"a": POSITIVE}, {"b": POSITIVE}), (0, 1)),
    "Uniform": Family(({"lo": REAL}, {"hi": REAL}), ("lo", "hi")),
    "Pareto": Family(({"shape": POSITIVE}, {"min": POSITIVE}), ("min", None)),
    "Normal": Family(({"mean": REAL}, _SPREADS)),
    "Gamma": Family(({"shape": POSITIVE}, {"rate": POSITIVE, "scale": POSITIVE}), (0, None)),
    "InverseGamma": Family(({"shape": POSITIVE}, {"scale": POSITIVE}), (0, None)),
    "Exponential": Family(({"rate": POSITIVE, "mean": POSITIVE},), (0, None)),
    "StudentT": Family(({"df": POSITIVE}, {"location": REAL}, {"scale": POSITIVE})),
    "Cauchy": Family(({"location": REAL}, {"scale": POSITIVE})),
    "HalfNormal": Family(({"sd": POSITIVE},), (0, None)),
    "HalfCauchy": Family(({"scale": POSITIVE},), (0, None)),
    "HalfStudentT": Family(({"df": POSITIVE}, {"scale": POSITIVE}), (0, None)),
    "Density": Family(({"f": REAL}, {"lo": REAL}, {"hi": REAL}), ("lo", "hi")),
    "Flat": Family(()),
    "Jeffreys": Family(()),
    # These hold a list, or pairs, beside any parameters named here.
    "Dirichlet": Family(()),
    "Multinomial": Family(({"n": COUNT},)),
    "Discrete": Family(()),
    "Mixture": Family(()),
}
