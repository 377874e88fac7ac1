"""How many questions a day cover a syllabus before an exam."""

import heapq
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from math import ceil

from bayesdrill.history.schedule import Skill, after_right_answer


@dataclass(frozen=True)
class StudyPlan:
    days: int
    """From today to the day before the exam. On the day of the exam, it is 1."""
    questions: int
    left: int
    """Those that are untried, or were wrong at their last try."""
    left_a_day: int
    a_day: int
    """With the reviews, which a drill sets before any new question."""


def study_plan(
    questions: Sequence[str], skills: Mapping[str, Skill], now: datetime, exam: date
) -> StudyPlan:
    """It supposes one drill a day, in which every answer is right."""
    days = max(1, (exam - now.astimezone().date()).days)
    tried = [skills[name] for name in questions if name in skills]
    new = len(questions) - len(tried)
    left = new + sum(skill.was_missed for skill in tried)
    if new:
        a_day = bisect_left(
            range(len(questions)),
            True,
            lo=ceil(left / days),
            key=lambda size: _reaches_all(new, tried, size, now, days, exam),
        )
    else:
        reviews = sum(x.due <= now or x.due.astimezone().date() < exam for x in tried)
        a_day = ceil(reviews / days)
    return StudyPlan(days, len(questions), left, ceil(left / days), a_day)


def _reaches_all(
    new: int, tried: Sequence[Skill], size: int, now: datetime, days: int, exam: date
) -> bool:
    """Whether daily drills of this size get past their reviews to the last new question in time."""
    waiting = sorted((skill.due, place, skill.card) for place, skill in enumerate(tried))
    for day in range(days):
        moment = now + timedelta(days=day)
        for _ in range(size):
            if waiting and waiting[0][0] <= moment:
                _, place, earlier = heapq.heappop(waiting)
            else:
                new, place, earlier = new - 1, len(waiting), None
            if not new:
                return True
            due, card = after_right_answer(earlier, moment, exam)
            heapq.heappush(waiting, (due, place, card))
    return False
