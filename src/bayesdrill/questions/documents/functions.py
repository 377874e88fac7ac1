"""The functions that a document may call. Arithmetic applies to each item of a list, as in R."""

import math
import operator
import statistics
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate, pairwise
from typing import Any

from scipy import special

from bayesdrill.notation import parser
from bayesdrill.notation.decimals import as_fraction, fixed, rounded
from bayesdrill.notation.exact import RELATIONS, evaluate
from bayesdrill.notation.tree import Apply, Constant
from bayesdrill.questions import charts, tables
from bayesdrill.questions.authoring import QuestionError
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.placeholders import number_of
from bayesdrill.solver import Summary

LONGEST_LIST = 5000
_PERCENTILES = 10_000
_LISTS = (list, tuple)


def is_list(value: object) -> bool:
    return isinstance(value, _LISTS)


def items_of(value: object) -> list[Any]:
    if not isinstance(value, list | tuple | dict):
        raise QuestionError(f"A list is needed here, such as [1, 2] or 1..5, not {_brief(value)}.")
    return list(value)


def whole(value: object) -> int:
    number = number_of(value)
    if number.denominator != 1:
        raise QuestionError(f"A whole number is needed here, not {float(number):g}.")
    return int(number)


def is_true(value: object) -> bool:
    if is_list(value):
        raise QuestionError("A condition cannot be a list. Put all(...) or any(...) round it.")
    return bool(number_of(value))


def each(function: Callable[..., object], *arguments: object) -> Any:
    """The function of single values, applied along any lists among its arguments."""
    lengths = {len(x) for x in arguments if isinstance(x, _LISTS)}
    if not lengths:
        return function(*arguments)
    if len(lengths) > 1:
        raise QuestionError(f"These lists have different lengths: {sorted(lengths)}.")
    length = lengths.pop()
    columns = (items_of(x) if is_list(x) else [x] * length for x in arguments)
    return [each(function, *row) for row in zip(*columns, strict=True)]


def operate(name: str, *arguments: object) -> Any:
    """An operator or a function of the model notation, in exact arithmetic."""
    if name == "not":
        return each(lambda x: not is_true(x), *arguments)
    return each(
        lambda *xs: evaluate(Apply(name, tuple(map(Constant, map(number_of, xs))))), *arguments
    )


def compare(sign: str, left: object, right: object) -> Any:
    if sign == "in":
        return comparable(left) in map(comparable, items_of(right))
    if isinstance(left, str) != isinstance(right, str) and not (is_list(left) or is_list(right)):
        raise QuestionError(f"Text cannot be compared with a number: {left!s} {sign} {right!s}.")
    return each(lambda a, b: RELATIONS[sign](comparable(a), comparable(b)), left, right)


def comparable(value: object) -> Any:
    if is_list(value):
        return tuple(map(comparable, items_of(value)))
    return value if isinstance(value, str) else number_of(value)


def for_python(value: object) -> Any:
    """With whole numbers as ints, which a count or an index needs."""
    if isinstance(value, list):
        return list(map(for_python, value))
    return int(value) if type(value) is Fraction and value.denominator == 1 else value


def _numbers(values: object) -> list[Fraction]:
    return list(map(number_of, items_of(values)))


def _extreme(pick: Callable[..., object], *arguments: object) -> object:
    """The item itself, so that a verified answer stays one."""
    if len(arguments) == 1:
        return pick(items_of(arguments[0]), key=comparable)
    return each(lambda *values: pick(values, key=comparable), *arguments)


def _position(item: object, values: object) -> int:
    keys = list(map(comparable, items_of(values)))
    if comparable(item) not in keys:
        raise QuestionError(f"{_brief(item)} is not in the list.")
    return keys.index(comparable(item)) + 1


def _repeat(item: object, times: object) -> list[object]:
    if whole(times) > LONGEST_LIST:
        raise QuestionError(f"A list has at most {LONGEST_LIST} items.")
    return [item] * whole(times)


def _places(places: object) -> int:
    if abs(whole(places)) > 20:
        raise QuestionError("Round to at most 20 places.")
    return whole(places)


def _table(*rows: Sequence[Any]) -> str:
    """It takes the rows one by one, or one list of them."""
    lines = list(map(items_of, rows[0] if len(rows) == 1 else rows))
    if len(set(map(len, lines))) > 1:
        raise QuestionError("The rows of a table must all have the same length.")
    return tables.table(*lines)


def _normal_draws(draw: Draw, size: object, mean: object, sd: object) -> list[Fraction]:
    areas = (draw.choice(range(1, _PERCENTILES)) / _PERCENTILES for _ in _repeat(None, size))
    scores = (rounded(as_fraction(float(special.ndtri(area))), 4) for area in areas)
    return [number_of(mean) + number_of(sd) * z for z in scores]


def _brief(value: object) -> str:
    return repr(value[:30]) if isinstance(value, str) else f"{float(number_of(value)):g}"


def _on_numbers(function: Callable[..., object]) -> Callable[..., object]:
    return partial(each, lambda *values: function(*map(number_of, values)))


FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    **{name: partial(operate, "log" if name == "ln" else name) for name in parser.FUNCTIONS},
    "min": partial(_extreme, min),
    "max": partial(_extreme, max),
    "round": lambda x, places=0: _on_numbers(lambda one: rounded(one, _places(places)))(x),
    "floor": _on_numbers(math.floor),
    "ceiling": _on_numbers(math.ceil),
    "mod": _on_numbers(operator.mod),
    "gcd": _on_numbers(lambda *values: math.gcd(*map(whole, values))),
    "denominator": _on_numbers(lambda x: x.denominator),
    "Phi": _on_numbers(lambda z: as_fraction(float(special.ndtr(float(z))))),
    # Lists.
    "sum": lambda xs: reduce(partial(operate, "+"), items_of(xs), Fraction(0)),
    "prod": lambda xs: reduce(partial(operate, "*"), items_of(xs), Fraction(1)),
    "cumsum": lambda xs: list(accumulate(_numbers(xs))),
    "diff": lambda xs: [b - a for a, b in pairwise(_numbers(xs))],
    "average": lambda xs: statistics.mean(_numbers(xs)),
    "sample_var": lambda xs: statistics.variance(_numbers(xs)),
    "length": lambda xs: len(items_of(xs)),
    "all": lambda xs: all(map(is_true, items_of(xs))),
    "any": lambda xs: any(map(is_true, items_of(xs))),
    "sort": lambda xs: sorted(items_of(xs), key=comparable),
    "reverse": lambda xs: items_of(xs)[::-1],
    "unique": lambda xs: list({comparable(x): x for x in items_of(xs)}.values()),
    "position": _position,
    "which_max": lambda xs: _position(_extreme(max, xs), xs),
    "which_min": lambda xs: _position(_extreme(min, xs), xs),
    "concat": lambda *xs: [y for x in xs for y in (items_of(x) if is_list(x) else [x])],
    "repeat": _repeat,
    "transpose": lambda rows: list(map(list, zip(*map(items_of, items_of(rows)), strict=True))),
    "Summary": Summary,
    # Text, tables and charts.
    "capital": partial(each, lambda text: text[:1].upper() + text[1:]),
    "fixed": lambda x, places: _on_numbers(lambda one: fixed(one, _places(places)))(x),
    "cells": lambda x, places: _on_numbers(lambda one: tables.cells([one], _places(places))[0])(x),
    "table": _table,
    "line_chart": lambda title, lines, between=None: charts.line_chart(
        title, [list(map(float, _numbers(line))) for line in items_of(lines)], between
    ),
    "bar_chart": charts.bar_chart,
    **{
        function.__name__: function
        for function in (
            *(tables.phi, tables.phi_agrees, tables.tabled),
            *(tables.normal_point, tables.normal_points_table),
            *(tables.t_point, tables.t_table, tables.chi_square_point, tables.chi_square_table),
        )
    },
}

RANDOM_FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    "draw": lambda draw, xs: draw.choice(items_of(xs)),
    "draws": lambda draw, xs, size: [draw.choice(x) for x in _repeat(items_of(xs), size)],
    "sample": lambda draw, xs, size: Draw.sample(draw, items_of(xs), whole(size)),
    "shuffle": lambda draw, xs: draw.shuffle(items_of(xs)),
    "normal_draws": _normal_draws,
    "phi_table": tables.phi_table,
}
