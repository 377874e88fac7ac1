"""An answer that brings its own working."""

from collections.abc import Callable
from dataclasses import dataclass

from bayesdrill.solver.verified import Verified


@dataclass(frozen=True)
class Worked:
    value: Verified
    steps: Callable[[], str]
    """Writes the working in Markdown, up to the answer. Only `solve` needs it."""
