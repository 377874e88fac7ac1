"""The record of how a key was checked. The solver makes it and the key file stores it."""

from typing import Literal

import msgspec

Method = Literal[
    "quadrature", "enumeration", "minimisation", "linear-algebra", "simulation", "formula", "stated"
]

_DESCRIPTIONS: dict[Method, str] = {
    "quadrature": "verified by quadrature",
    "enumeration": "verified by enumeration",
    "minimisation": "verified by minimisation",
    "linear-algebra": "verified by linear algebra",
    "simulation": "agrees with simulation",
    "formula": "from a standard formula",
    "stated": "stated, with reasons",
}


class Check(msgspec.Struct, frozen=True, omit_defaults=True):
    """`derived` and `second` are what the two routes gave, where there are two numbers."""

    method: Method
    derived: float | None = None
    second: float | None = None

    @property
    def is_verified(self) -> bool:
        """Whether an independent second route confirmed the value."""
        return self.method not in ("simulation", "formula", "stated")

    def __str__(self) -> str:
        return _DESCRIPTIONS[self.method]
