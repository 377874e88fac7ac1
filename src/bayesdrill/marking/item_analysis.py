"""A test's statistics, as Moodle's quiz report defines them. One that is undefined is None.

Variances divide by n - 1. Dropped parts, and those that no one has a mark for yet, are left out.
A script with any other part pending counts towards facility only.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import covariance, fmean, median

from bayesdrill.marking.key import item_names
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.scripts import Script


@dataclass(frozen=True)
class ItemStatistics:
    """One question's part, wherever it stood on each paper."""

    label: str
    question: str
    facility: float | None
    """The mean mark over the maximum."""
    sd: float | None
    discrimination: float | None
    """Its correlation with the rest of the test."""
    efficiency: float | None
    """That, over the most that it could be with these marks."""
    weight: float | None
    """Its share of the spread of the totals."""


@dataclass(frozen=True)
class TotalStatistics:
    count: int
    mean: float | None = None
    median: float | None = None
    sd: float | None = None
    skewness: float | None = None
    kurtosis: float | None = None
    alpha: float | None = None
    error_ratio: float | None = None
    standard_error: float | None = None


class Analysis:
    def __init__(self, scripts: Sequence[Script]) -> None:
        names = {id(x.paper): x.paper for x in scripts}
        items = {number: item_names(paper) for number, paper in names.items()}
        self.marks: dict[str, dict[int, Mark]] = defaultdict(dict)
        """By item, and then by the script's position."""
        for index, script in enumerate(scripts):
            for name, mark in zip(items[id(script.paper)], script.marks, strict=True):
                self.marks[name][index] = mark
        scores = {
            name: {
                k: float(x.marks)
                for k, x in marks.items()
                if x.marks is not None and not x.is_dropped
            }
            for name, marks in self.marks.items()
        }
        pending = {
            k
            for name, marks in self.marks.items()
            if scores[name]
            for k, x in marks.items()
            if x.marks is None
        }
        totals = {k: float(x.total) for k, x in enumerate(scripts) if k not in pending}
        columns = {
            name: {k: x for k, x in one.items() if k in totals} for name, one in scores.items()
        }
        roots = {name: _root_covariance(column, totals) for name, column in columns.items()}
        spread = sum(filter(None, roots.values()))
        self.items = [
            self._item(name, scores[name], columns[name], totals, _ratio(roots[name], spread))
            for name in self.marks
        ]
        self.totals = _totals(
            list(totals.values()), [list(x.values()) for x in columns.values() if x]
        )

    def _item(
        self,
        name: str,
        scores: dict[int, float],
        column: dict[int, float],
        totals: dict[int, float],
        weight: float | None,
    ) -> ItemStatistics:
        marks = self.marks[name]
        facility = (
            fmean(x / float(marks[k].part.marks) for k, x in scores.items()) if scores else None
        )
        own, rest = list(column.values()), [round(totals[k] - x, 9) for k, x in column.items()]
        discrimination = efficiency = None
        if len(set(own)) > 1 and len(set(rest)) > 1:
            shared = covariance(own, rest)
            discrimination = shared / math.sqrt(covariance(own, own) * covariance(rest, rest))
            efficiency = shared / covariance(sorted(own), sorted(rest))
        sd = math.sqrt(covariance(own, own)) if len(own) > 1 else None
        return ItemStatistics(
            self._label(name), name, facility, sd, discrimination, efficiency, weight
        )

    def _label(self, name: str) -> str:
        """Its label if that is the same on every paper, and otherwise its question."""
        labels = {mark.part.label for mark in self.marks[name].values()}
        return labels.pop() if len(labels) == 1 else name


def _totals(totals: list[float], columns: list[list[float]]) -> TotalStatistics:
    n = len(totals)
    if len(set(totals)) < 2:
        middle = totals[0] if totals else None
        return TotalStatistics(n, middle, middle, 0 if n > 1 else None)
    mean, variance = fmean(totals), covariance(totals, totals)
    m2, m3, m4 = (fmean((x - mean) ** power for x in totals) for power in (2, 3, 4))
    skewness = _ratio(n**2 * m3, (n - 1) * (n - 2) * variance**1.5)
    kurtosis = _ratio(
        n**2 * ((n + 1) * m4 - 3 * (n - 1) * m2**2), (n - 1) * (n - 2) * (n - 3) * variance**2
    )
    figures = n, mean, median(totals), math.sqrt(variance), skewness, kurtosis
    if len(columns) < 2 or any(len(column) != n for column in columns):
        return TotalStatistics(*figures)
    alpha = (
        len(columns) / (len(columns) - 1) * (1 - sum(covariance(x, x) for x in columns) / variance)
    )
    error_ratio = math.sqrt(max(0, 1 - alpha))
    return TotalStatistics(*figures, alpha, error_ratio, error_ratio * math.sqrt(variance))


def _root_covariance(column: dict[int, float], totals: dict[int, float]) -> float | None:
    shared = (
        covariance(list(column.values()), [totals[k] for k in column]) if len(column) > 1 else -1
    )
    return math.sqrt(shared) if shared >= 0 else None


def _ratio(top: float | None, bottom: float) -> float | None:
    return top / bottom if top is not None and bottom else None
