"""What `progress` reports."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from bayesdrill.catalogue.files import TOPICS
from bayesdrill.catalogue.topics import lesson_paths, topic_title
from bayesdrill.history.answers import Answer
from bayesdrill.history.plan import StudyPlan, study_plan
from bayesdrill.history.schedule import Skill, skills_from

_MOST_SLIPS, _MOST_LESSONS = 5, 3


@dataclass(frozen=True)
class Topic:
    topic: str
    title: str
    questions: int
    seen: int
    answers: int
    right: int
    due: int
    missed: int
    """How many of its questions were wrong at their last try."""
    mastery: float
    """The mean strength of its questions. One not yet tried counts as 0."""


@dataclass(frozen=True)
class SlipCount:
    question: str
    slip: str
    count: int


@dataclass(frozen=True)
class Progress:
    answers: int
    right: int
    topics: Sequence[Topic]
    due: Sequence[str]
    next_due: datetime | None
    slips: Sequence[SlipCount]
    lessons: Sequence[str]
    """The topics whose lessons to read, with the most missed first."""
    until: date | None
    plan: StudyPlan | None
    advice: str
    next: str
    """A command."""


def progress_report(
    answers: Sequence[Answer],
    questions: Sequence[str],
    now: datetime,
    exam: date | None,
    banks: tuple[Path, ...] = (),
) -> Progress:
    """`questions` are those that can be drilled. Answers to any other are still counted."""
    exam = exam if exam and exam >= now.astimezone().date() else None
    skills = skills_from(answers, now, exam)
    due = [x for x in questions if x in skills and skills[x].due <= now]
    due.sort(key=lambda name: skills[name].strength)
    by_topic: dict[str, list[str]] = {topic: [] for topic in TOPICS}
    for name in dict.fromkeys([*questions, *(answer.question for answer in answers)]):
        by_topic.setdefault(name.partition("/")[0], []).append(name)
    topics = [
        _topic(name, topic_title(name, banks), own, answers, skills, due)
        for name, own in by_topic.items()
        if own
    ]
    taught = lesson_paths(banks)
    missed = sorted((x for x in topics if x.missed and x.topic in taught), key=lambda x: -x.missed)
    return Progress(
        len(answers),
        sum(answer.verdict == "right" for answer in answers),
        topics,
        due,
        min((skill.due for skill in skills.values() if skill.due > now), default=None),
        _commonest_slips(answers),
        [topic.topic for topic in missed[:_MOST_LESSONS]],
        exam,
        study_plan(questions, skills, now, exam) if exam else None,
        *_what_next(topics, len(due)),
    )


def _topic(
    name: str,
    title: str,
    questions: Sequence[str],
    answers: Sequence[Answer],
    skills: Mapping[str, Skill],
    due: Sequence[str],
) -> Topic:
    own = [answer for answer in answers if answer.question.partition("/")[0] == name]
    return Topic(
        name,
        title,
        len(questions),
        len({answer.question for answer in own}),
        len(own),
        sum(answer.verdict == "right" for answer in own),
        sum(question in due for question in questions),
        sum(skills[x].was_missed for x in questions if x in skills),
        round(sum(skills[x].strength for x in questions if x in skills) / len(questions), 3),
    )


def _commonest_slips(answers: Sequence[Answer]) -> list[SlipCount]:
    """One slip is worded with other numbers in each variant. The latest wording is shown."""
    counts, latest = Counter[tuple[str, str]](), dict[tuple[str, str], str]()
    for answer in reversed(answers):
        for slip in answer.slip.splitlines():
            key = (answer.question, re.sub(r"[\d.]+", "", slip))
            counts[key] += 1
            latest.setdefault(key, slip)
    return [SlipCount(key[0], latest[key], count) for key, count in counts.most_common(_MOST_SLIPS)]


def _what_next(topics: Sequence[Topic], due: int) -> tuple[str, str]:
    if due:
        return f"Review the {due} that {'is' if due == 1 else 'are'} due", "bayesdrill drill"
    if not any(topic.answers for topic in topics):
        return "Start with the easiest questions", "bayesdrill drill"
    unfinished = [x for x in topics if x.seen < x.questions and x.topic in TOPICS]
    if not unfinished:
        return "Nothing is due, so sit a mock", "bayesdrill mock --scheme gate -o mock.html"
    weakest = min(unfinished, key=lambda topic: topic.mastery)
    advice = f"Nothing is due, so take your weakest topic, “{weakest.title}”"
    return advice, f"bayesdrill drill --topic {weakest.topic}"
