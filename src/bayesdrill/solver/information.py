"""The Fisher information in several observations, by each route."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.tree import Node, is_indicator, names_in, number, subtrees
from bayesdrill.solver.numeric import fisher
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.supports import Values


@dataclass(frozen=True)
class IndependentSample:
    """Independent observations from one law of one value."""

    name: str
    law: DistributionSpec
    size: Node

    @classmethod
    def of(cls, name: str, law: DistributionSpec, size: Node) -> "IndependentSample":
        if not law.vector:
            return cls(name, law, size)
        atoms = tuple((number(index), chance) for index, chance in enumerate(law.vector))
        single = replace(law, family="Discrete", arguments=(), vector=(), atoms=atoms)
        return cls(name, single, law.arguments[0][1])


def irregularity(draws: Sequence[IndependentSample], name: str) -> str:
    """Why the family is not regular in this parameter, or nothing if it is regular."""
    for one in draws:
        laws = [one.law, *one.law.leaves()]
        ends = [end for law in laws for end in (*law.natural_ends, law.lower, law.upper) if end]
        if name in names_in(*ends, *(value for law in laws for value, _ in law.atoms)):
            return f"The support of {one.name} depends on {name}"
        parts = (part for node in one.law.nodes() for part in subtrees(node))
        if any(is_indicator(part) and name in names_in(part) for part in parts):
            return (
                f"The density of {one.name} changes its formula at a point that moves with {name}"
            )
    return ""


def numeric_information(
    draws: Sequence[IndependentSample], point: Values, names: Sequence[str]
) -> Array:
    """The check's information matrix."""
    with np.errstate(all="ignore"):
        each = [
            float(evaluate(x.size, point)) * fisher.information(x.law, point, names) for x in draws
        ]
    return np.asarray(np.sum(each, axis=0))
