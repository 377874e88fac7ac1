"""Which of one student's rows counts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from bayesdrill.marking.responses import Submission, is_empty

_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)[-/.](\d\d?)[-/.]\d")
_NO_DATE = datetime(1, 1, 1)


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

    def __init__(self, submissions: Sequence[Submission]) -> None:
        self._submissions = submissions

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
        """Both ways to read 3/4/2027 are tried, unless another row, as 13/4/2027, rules one out."""
        dates = [x for one in self._submissions if (x := _DAY_AND_MONTH.search(one.time))]
        months = {True: 2, False: 1}
        possible = [way for way, at in months.items() if all(int(x[at]) <= 12 for x in dates)]
        return possible or list(months)


def _in_order(own: Sequence[Submission], day_first: bool) -> list[Submission] | None:
    """None if a time cannot be read, or two different rows share one."""
    by_time: dict[datetime, Submission] = {}
    for one in own:
        time = _read_time(one.time, day_first)
        if time is None or by_time.setdefault(time, one).answers != one.answers:
            return None
    return [by_time[time] for time in sorted(by_time)]


def _read_time(text: str, day_first: bool) -> datetime | None:
    # Late, because most sheets have no student twice.
    from dateutil.parser import parse

    try:
        time = parse(
            # dateutil would take GMT+5:30 in the POSIX sense, which has the other sign.
            re.sub(r"(GMT|UTC)(?=[+-])", "", text),
            default=_NO_DATE,
            dayfirst=day_first and bool(_DAY_AND_MONTH.search(text)),
            tzinfos=lambda _name, offset: offset or 0,
        )
    except (ValueError, OverflowError):
        return None
    return None if time.year == _NO_DATE.year else time
