"""What a sampler reports at each iteration. Questions can be set from these logs.

A sampler's arrays have a row for each chain. A fit keeps the first chain's.
"""

from dataclasses import dataclass

import numpy as np

from bayesdrill.solver.numeric.functions import Array


@dataclass(frozen=True)
class Move:
    """A Metropolis decision. The proposal is accepted if the uniform is below the ratio."""

    names: list[str]
    current: Array
    proposal: Array
    ratio: Array
    uniform: Array
    accepted: Array

    def of_first_chain(self) -> "Move":
        parts = self.current, self.proposal, self.ratio, self.uniform, self.accepted
        return Move(self.names, *(part[0] for part in parts))


@dataclass(frozen=True)
class Update:
    """A draw from a full conditional, whose parameters have one value for each name."""

    names: list[str]
    family: str
    parameters: dict[str, Array]
    drawn: Array

    def of_first_chain(self) -> "Update":
        parameters = {
            name: np.broadcast_to(x, self.drawn.shape)[0] for name, x in self.parameters.items()
        }
        return Update(self.names, self.family, parameters, self.drawn[0])


@dataclass(frozen=True)
class Step:
    position: Array
    """On the model's own scale."""
    log: tuple[Move | Update, ...] = ()
    divergent: Array | bool = False
