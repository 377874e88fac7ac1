"""Spaced repetition: each question is a card, and each try at it a review."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from fsrs import Card, Rating, Scheduler

from bayesdrill.history.answers import Answer
from bayesdrill.questions.bank import Entry
from bayesdrill.questions.draw import Draw

_SCHEDULER = Scheduler(learning_steps=[timedelta(minutes=10)], enable_fuzzing=False)
_HORIZON = timedelta(days=7)
_SHORTEST_GAP = timedelta(hours=12)


@dataclass(frozen=True)
class Skill:
    """Where the student stands with one question."""

    due: datetime
    strength: float
    """The estimated chance of getting it right in a week. It is 0 after a wrong answer."""
    tries: int
    misses: int
    was_missed: bool
    card: Card


def skills_from(answers: Iterable[Answer], now: datetime, exam: date | None) -> dict[str, Skill]:
    attempts: dict[str, list[Answer]] = defaultdict(list)
    for answer in answers:
        attempts[answer.attempt].append(answer)
    reviews: dict[str, list[tuple[datetime, Rating]]] = defaultdict(list)
    for own in attempts.values():
        if rating := _rating(own):
            reviews[own[0].question].append((min(now, own[-1].time).astimezone(UTC), rating))
    return {
        name: _skill(sorted(own, key=lambda x: x[0]), now, exam) for name, own in reviews.items()
    }


def in_drill_order(
    entries: Sequence[Entry], skills: Mapping[str, Skill], now: datetime, draw: Draw
) -> list[Entry]:
    """What is due, weakest first; then what is new; then the rest, weakest first."""
    entries = draw.shuffle(entries)
    seen = sorted(
        (x for x in entries if x.id in skills),
        key=lambda x: (skills[x.id].strength, -skills[x.id].misses / skills[x.id].tries),
    )
    due = [x for x in seen if skills[x.id].due <= now]
    new = _easy_and_weak_first([x for x in entries if x.id not in skills], skills)
    return due + new + [x for x in seen if skills[x.id].due > now]


def after_right_answer(card: Card | None, moment: datetime, exam: date) -> tuple[datetime, Card]:
    """When the question would next be due, and its card then. A new question has no card."""
    card, _ = _SCHEDULER.review_card(card or Card(card_id=0), Rating.Good, moment.astimezone(UTC))
    return _due(card, moment, moment, exam), card


def _rating(parts: Sequence[Answer]) -> Rating | None:
    """A try that was left half done, with nothing wrong, shows nothing."""
    if any(answer.verdict != "right" for answer in parts):
        return Rating.Again
    if len(parts) < parts[0].parts:
        return None
    return Rating.Hard if any(answer.hinted for answer in parts) else Rating.Good


def _skill(reviews: Sequence[tuple[datetime, Rating]], now: datetime, exam: date | None) -> Skill:
    card = Card(card_id=0)
    for moment, rating in reviews:
        card, _ = _SCHEDULER.review_card(card, rating, moment)
    last, was_missed = reviews[-1][0], reviews[-1][1] == Rating.Again
    due = last if was_missed else _due(card, last, now, exam)
    strength = 0 if was_missed else _SCHEDULER.get_card_retrievability(card, now + _HORIZON)
    misses = sum(rating == Rating.Again for _, rating in reviews)
    return Skill(due, strength, len(reviews), misses, was_missed, card)


def _due(card: Card, last: datetime, now: datetime, exam: date | None) -> datetime:
    """A review that would fall on the exam's date, or after it, comes halfway to it instead."""
    if exam and now.astimezone().date() < exam <= card.due.astimezone().date():
        start = datetime.combine(exam, time()).astimezone()
        return min(card.due, last + max(_SHORTEST_GAP, (start - last) / 2))
    return card.due


def _easy_and_weak_first(new: Sequence[Entry], skills: Mapping[str, Skill]) -> list[Entry]:
    """Each one taken from a topic sets that topic's next one back, so topics are mixed."""
    tries, misses, taken = Counter[str](), Counter[str](), Counter[str]()
    for name, skill in skills.items():
        tries[name.partition("/")[0]] += skill.tries
        misses[name.partition("/")[0]] += skill.misses
    places = {}
    for entry in sorted(new, key=lambda x: x.teaching_order[:3]):
        weakness = (misses[entry.topic] + 1) / (tries[entry.topic] + 2)
        ahead = entry.teaching_order[0] / 8 + taken[entry.topic] / 4
        places[entry.id] = entry.level + ahead - 4 * weakness
        taken[entry.topic] += 1
    return sorted(new, key=lambda entry: places[entry.id])
