"""The distribution families: their names, and the names and ranges of their parameters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Domain:
    description: str
    holds: Callable[[Fraction], bool]


REAL = Domain("a number", lambda _: True)
POSITIVE = Domain("positive", lambda x: x > 0)
NON_NEGATIVE = Domain("zero or more", lambda x: x >= 0)
PROBABILITY = Domain("between 0 and 1", lambda x: 0 <= x <= 1)
COUNT = Domain("a whole number, zero or more", lambda x: x >= 0 and x.denominator == 1)


@dataclass(frozen=True)
class Family:
    """Each parameter lists its conventions. One with several must be named, since books differ."""

    parameters: tuple[Mapping[str, Domain], ...]
    counts: bool = False


FAMILIES: Mapping[str, Family] = {
    "Bernoulli": Family(({"p": PROBABILITY},), counts=True),
    "Binomial": Family(({"n": COUNT}, {"p": PROBABILITY}), counts=True),
    "Poisson": Family(({"mean": NON_NEGATIVE},), counts=True),
    "Beta": Family(({"a": POSITIVE}, {"b": POSITIVE})),
    "Uniform": Family(({"lo": REAL}, {"hi": REAL})),
    "Normal": Family(({"mean": REAL}, {"sd": POSITIVE, "var": POSITIVE, "precision": POSITIVE})),
    "Gamma": Family(({"shape": POSITIVE}, {"rate": POSITIVE, "scale": POSITIVE})),
    "Exponential": Family(({"rate": POSITIVE, "mean": POSITIVE},)),
}

# Written as value: weight pairs, so it has no named parameters.
DISCRETE = "Discrete"
