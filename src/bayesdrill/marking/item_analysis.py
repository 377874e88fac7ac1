"""Facility, discrimination and Cronbach's alpha, as Moodle's quiz statistics define them.

A statistic that is undefined is None. Parts that await the instructor are left out.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import correlation, fmean, variance

from bayesdrill.marking.scripts import Script


@dataclass(frozen=True)
class Item:
    label: str
    facility: float | None
    """The mean mark over the maximum."""
    discrimination: float | None
    """The correlation of the item with the rest of the test."""


def analyse_items(scripts: Sequence[Script]) -> list[Item]:
    shares: dict[str, list[float]] = {}
    with_rest: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for script in scripts:
        final = not script.provisional
        for mark in script.marks:
            column = shares.setdefault(mark.part.label, [])
            if mark.marks is not None:
                column.append(float(mark.marks) / float(mark.part.marks))
                if final:
                    rest = script.total - mark.marks
                    with_rest[mark.part.label].append((float(mark.marks), float(rest)))
    return [
        Item(label, fmean(column) if column else None, _correlation(with_rest[label]))
        for label, column in shares.items()
    ]


def cronbach_alpha(scripts: Sequence[Script]) -> float | None:
    final = [script for script in scripts if not script.provisional]
    columns: dict[str, list[float]] = defaultdict(list)
    for script in final:
        for mark in script.marks:
            columns[mark.part.label].append(float(mark.marks or 0))
    totals = [float(script.total) for script in final]
    same_items = all(len(column) == len(final) for column in columns.values())
    if len(columns) < 2 or len(set(totals)) < 2 or not same_items:
        return None
    item_variance = sum(variance(column) for column in columns.values())
    return len(columns) / (len(columns) - 1) * (1 - item_variance / variance(totals))


def _correlation(pairs: list[tuple[float, float]]) -> float | None:
    item, rest = [mark for mark, _ in pairs], [others for _, others in pairs]
    return correlation(item, rest) if len(set(item)) > 1 and len(set(rest)) > 1 else None
