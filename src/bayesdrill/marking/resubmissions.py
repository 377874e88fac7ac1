"""Which of one student's rows counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

from bayesdrill.marking.responses import Submission, is_empty
from bayesdrill.marking.times import day_orders, read_time


@dataclass(frozen=True)
class Latest:
    submission: Submission
    """The last row, with each of its empty cells filled from the last row that has an answer."""
    carried: Mapping[str, int]
    """The row that each of those answers came from, by label."""
    is_certain: bool
    """False if the rows differ, and their times do not say which came last."""


class Timeline:
    """The order in which a sheet's rows were submitted."""

    def __init__(self, submissions: Sequence[Submission], day_first: bool | None) -> None:
        self._submissions, self._day_first = submissions, day_first

    def latest(self, own: Sequence[Submission]) -> Latest:
        own = [one for one in own if not one.is_empty] or own[-1:]
        if all(one.answers == own[-1].answers for one in own):
            return Latest(own[-1], {}, True)
        orders = [_in_order(own, day_first) for day_first in self._may_put_day_first]
        order = orders[0] if all(other == orders[0] for other in orders) else None
        *earlier, last = order or own
        sources = {
            label: one
            for one in earlier
            for label, answer in one.answers.items()
            if is_empty(last.answers[label]) and not is_empty(answer)
        }
        answers = {label: sources.get(label, last).answers[label] for label in last.answers}
        carried = {label: one.row for label, one in sources.items()}
        return Latest(replace(last, answers=answers), carried, order is not None)

    @cached_property
    def _may_put_day_first(self) -> list[bool]:
        return (
            day_orders(one.time for one in self._submissions)
            if self._day_first is None
            else [self._day_first]
        )


def _in_order(own: Sequence[Submission], day_first: bool) -> list[Submission] | None:
    """None if a time cannot be read, or two different rows share one."""
    by_time: dict[datetime, Submission] = {}
    for one in own:
        time = read_time(one.time, day_first)
        time = time and time.replace(tzinfo=time.tzinfo or UTC)
        if time is None or by_time.setdefault(time, one).answers != one.answers:
            return None
    return [by_time[time] for time in sorted(by_time)]
