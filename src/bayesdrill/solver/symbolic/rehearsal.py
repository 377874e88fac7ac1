"""Deriving a formula that will be evaluated and never printed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from sympy import Expr, Symbol


class LateStep(NamedTuple):
    """A step that needs numbers. The symbol stands for the function of the arguments' values."""

    symbol: Symbol
    function: Callable[..., Expr]
    arguments: tuple[Expr, ...]


_STEPS: ContextVar[list[LateStep] | None] = ContextVar("late steps", default=None)


@contextmanager
def rehearsal() -> Iterator[list[LateStep]]:
    """Within it nothing is tidied, and steps may be left for later."""
    steps: list[LateStep] = []
    token = _STEPS.set(steps)
    try:
        yield steps
    finally:
        _STEPS.reset(token)


def is_rehearsing() -> bool:
    return _STEPS.get() is not None


def later(function: Callable[..., Expr], *arguments: Expr) -> Symbol:
    steps = _STEPS.get()
    assert steps is not None
    steps.append(LateStep(Symbol(f"step[{len(steps)}]", real=True), function, arguments))
    return steps[-1].symbol
