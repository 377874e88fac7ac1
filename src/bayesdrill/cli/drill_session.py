"""The dialogue of a drill."""

import hashlib
from collections import Counter
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import click
import platformdirs
from rich.rule import Rule

from bayesdrill.catalogue.topics import lesson_paths, topic_title
from bayesdrill.cli.drill_attempt import COMMANDS, SCHEME, Attempt, SkipError
from bayesdrill.cli.terminal import print_rich, repeated_options
from bayesdrill.errors import printable
from bayesdrill.folders import save_beside_earlier
from bayesdrill.history.store import History
from bayesdrill.papers.pace import Timing
from bayesdrill.questions.bank import Entry
from bayesdrill.questions.variants import Variant, make_variant
from bayesdrill.questions.working import WORKING_RULE
from bayesdrill.render.charts import chart_text, charts_svg
from bayesdrill.render.document import SheetQuestion, build_question
from bayesdrill.render.terminal import plain, prose_terminal
from bayesdrill.render.terminal_question import part_terminal
from bayesdrill.render.terminal_study import timing_text

_QUESTIONS_BEFORE_A_RETRY = 2


class Session:
    def __init__(
        self, history: History, seed: int, count: int, banks: tuple[Path, ...], exam: str
    ) -> None:
        self._history, self._count, self._banks = history, count, banks
        self._variant = cache(lambda entry, k: make_variant(entry, SCHEME, seed, occurrence=k))
        self._asked: Counter[str] = Counter()
        self._verdicts: list[str] = []
        self._missed_topics: Counter[str] = Counter()
        self._lessons, self._timing = lesson_paths(banks), Timing(exam)

    def run(self, queue: list[Entry], promised: Iterable[Entry]) -> None:
        """A missed question takes the place of a later one, but never of one that was promised."""
        owed = {entry.id for entry in promised}
        click.echo(f"{COMMANDS}\n{WORKING_RULE}")

        def prepare_next() -> None:
            for entry in queue[:1]:
                self._variant(entry, self._asked[entry.id])

        with suppress(EOFError, KeyboardInterrupt):
            while queue:
                entry = queue.pop(0)
                variant = self._variant(entry, self._asked[entry.id])
                self._asked[entry.id] += 1
                done, title = self._asked.total(), topic_title(entry.topic, self._banks)
                print_rich("", Rule(plain(f"Question {done} of {done + len(queue)}: {entry.id}")))
                print_rich(plain(title, "bold"), "")
                owed.discard(entry.id)
                if self._ask(entry, variant, prepare_next):
                    _bring_back(entry, queue, self._count - done, owed)
                    when = "later" if entry in queue else "next time"
                    click.echo(f"It will come back {when}, with new numbers.")
                    if queue and entry.topic in self._lessons:
                        print_rich(f"To read the lesson “{title}” now, type: learn {entry.topic}")
        self._sum_up()

    def _ask(self, entry: Entry, variant: Variant, meanwhile: Callable[[], None]) -> bool:
        """Whether anything went wrong."""
        document, timing = build_question(variant, solved=False), Timing(self._timing.exam)
        attempt = Attempt(entry, variant, self._banks, meanwhile)
        _print_stem(document, variant)
        with suppress(SkipError):
            for place, part in enumerate(variant.parts):
                print_rich("", part_terminal(document.parts[place]))
                mark = attempt.mark(part, partial(_print_again, document, variant, place))
                if part.kind != "written":
                    self._history.add([record := attempt.record(mark)])
                    self._verdicts.append(record.verdict)
                    self._missed_topics[entry.topic] += record.verdict != "right"
                if mark.verdict in ("right", "wrong"):
                    timing.add(part, attempt.seconds)
                    self._timing.add(part, attempt.seconds)
                attempt.explain(mark)
        click.echo(f"\nTime: {timing_text(timing)}" if timing.allowed else "")
        return attempt.was_missed

    def _sum_up(self) -> None:
        right = self._verdicts.count("right")
        click.echo(f"\n{right} right of {len(self._verdicts)}. Your answers are saved.")
        if self._timing.allowed:
            click.echo(f"Time on your answers: {timing_text(self._timing)}")
        for topic, misses in self._missed_topics.most_common():
            if misses and topic in self._lessons:
                command = f"bayesdrill learn {topic}{repeated_options(None, self._banks)}"
                print_rich(f"To read the lesson “{topic_title(topic, self._banks)}”: {command}")


def _print_stem(document: SheetQuestion, variant: Variant) -> None:
    print_rich(prose_terminal(document.stem))
    if document.charts:
        print_rich(*(plain(f"\n{chart_text(chart)}") for chart in document.charts))
        click.echo(printable(f"\nThe figure is drawn properly in {_save_figure(variant)}"))


def _print_again(document: SheetQuestion, variant: Variant, place: int) -> None:
    """The question as far as this part, whose data may be in an earlier prompt."""
    click.echo()
    _print_stem(document, variant)
    for part in document.parts[: place + 1]:
        print_rich("", part_terminal(part))


def _bring_back(entry: Entry, queue: list[Entry], room: int, owed: Container[str]) -> None:
    if entry in queue[: _QUESTIONS_BEFORE_A_RETRY + 1]:
        return
    spare = [k for k, one in enumerate(queue) if one.id not in owed or one in queue[:k]]
    if len(queue) == room and spare:
        del queue[spare[-1]]
    if len(queue) < room:
        queue.insert(_QUESTIONS_BEFORE_A_RETRY, entry)


def _save_figure(variant: Variant) -> Path:
    svg = charts_svg(variant.question.charts).strip().encode()
    name = f"{hashlib.sha256(svg).hexdigest()[:10]}.svg"
    return save_beside_earlier(platformdirs.user_cache_path("bayesdrill", False) / name, svg)
