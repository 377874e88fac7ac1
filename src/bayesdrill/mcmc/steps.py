"""What a sampler reports at each iteration. Questions can be set from these logs."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Update:
    """A draw from a full conditional, whose parameters have one value for each name."""

    names: list[str]
    family: str
    parameters: dict[str, Array]
    drawn: Array


@dataclass(frozen=True)
class Step:
    position: Array
    """On the model's own scale."""
    log: tuple[Move | Update, ...] = ()
    divergent: bool = False
