"""A result is verified only if every answer that it was built on is verified too.

Both routes start from the same inputs, so neither can find a fault in one of them. An answer, a
named distribution and a posterior all carry their label in a field called `check`.
"""

from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass, replace
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from bayesdrill.checks import Check

P = ParamSpec("P")
T = TypeVar("T")


def inherits_checks(function: Callable[P, T]) -> Callable[P, T]:
    """Applies `built_on` to a function's result and its arguments, which include `self`."""

    @wraps(function)
    def inheriting(*args: P.args, **kwargs: P.kwargs) -> T:
        return built_on(function(*args, **kwargs), *args, *kwargs.values())

    return inheriting


def built_on(result: T, *given: object) -> T:
    """The result, with the label of the first input that is not verified, if there is one."""
    check = _first_unverified(given)
    return _relabelled(result, Check(check.method)) if check else result


def _first_unverified(given: Iterable[object]) -> Check | None:
    for item in given:
        if isinstance(item, list | tuple):
            check = _first_unverified(item)
        else:
            check = getattr(item, "check", None)
        if check and not check.is_verified:
            return check
    return None


def _relabelled(result: Any, check: Check) -> Any:
    if isinstance(result, Check):
        return check
    if hasattr(result, "check"):
        return replace(result, check=check)
    if isinstance(result, list | tuple):
        # A named tuple is built from a sequence by `_make`.
        return getattr(result, "_make", type(result))(_relabelled(x, check) for x in result)
    if is_dataclass(result) and not isinstance(result, type):
        return type(result)(*(_relabelled(getattr(result, x.name), check) for x in fields(result)))
    if callable(result):
        return lambda *args, **kwargs: _relabelled(result(*args, **kwargs), check)
    return result
