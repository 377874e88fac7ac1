"""The dialogue of a drill."""

import hashlib
import re
import secrets
import sys
from collections import Counter
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import click
import platformdirs
from rich.rule import Rule

from bayesdrill.cli.terminal import print_rich
from bayesdrill.errors import one_line, printable
from bayesdrill.folders import save_beside_earlier
from bayesdrill.history.answers import Answer
from bayesdrill.history.store import History
from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.verdicts import mark_part
from bayesdrill.prose.markdown import parse_prose
from bayesdrill.questions.bank import Entry
from bayesdrill.questions.variants import Variant, make_variant
from bayesdrill.questions.working import WORKING_RULE
from bayesdrill.render.charts import chart_text, charts_svg
from bayesdrill.render.document import build_question
from bayesdrill.render.terminal import plain, prose_terminal
from bayesdrill.render.terminal_question import part_terminal
from bayesdrill.render.terminal_study import slip_for_history, verdict_terminal

_SCHEME = SCHEMES["plain"]
_QUESTIONS_BEFORE_A_RETRY = 2
_COMMANDS = "Type your answer, or hint, show, skip or quit."


class _SkipError(Exception):
    pass


class Session:
    def __init__(self, history: History, seed: int, count: int) -> None:
        self._history, self._count = history, count
        self._variant = cache(lambda entry, k: make_variant(entry, _SCHEME, seed, occurrence=k))
        self._asked: Counter[str] = Counter()
        self._verdicts: list[str] = []

    def run(self, queue: list[Entry], promised: Iterable[Entry]) -> None:
        """A missed question takes the place of a later one, but never of one that was promised."""
        owed = {entry.id for entry in promised}
        click.echo(f"{_COMMANDS}\n{WORKING_RULE}")

        def prepare_next() -> None:
            for entry in queue[:1]:
                self._variant(entry, self._asked[entry.id])

        with suppress(EOFError, KeyboardInterrupt):
            while queue:
                entry = queue.pop(0)
                variant = self._variant(entry, self._asked[entry.id])
                self._asked[entry.id] += 1
                done = self._asked.total()
                print_rich("", Rule(plain(f"Question {done} of {done + len(queue)}: {entry.id}")))
                owed.discard(entry.id)
                if self._ask(variant, prepare_next):
                    _bring_back(entry, queue, self._count - done, owed)
                    when = "later" if entry in queue else "next time"
                    click.echo(f"It will come back {when}, with new numbers.")
        right = self._verdicts.count("right")
        click.echo(f"\n{right} right of {len(self._verdicts)}. Your answers are saved.")

    def _ask(self, variant: Variant, meanwhile: Callable[[], None]) -> bool:
        """Whether anything went wrong."""
        document, attempt = build_question(variant, solved=False), _Attempt(variant, meanwhile)
        print_rich(prose_terminal(document.stem))
        if document.charts:
            print_rich(*(plain(f"\n{chart_text(chart)}") for chart in document.charts))
            click.echo(printable(f"\nThe figure is drawn properly in {_save_figure(variant)}"))
        with suppress(_SkipError):
            for part, shown in zip(variant.parts, document.parts, strict=True):
                print_rich("", part_terminal(shown))
                mark = attempt.mark(part)
                if part.kind != "written":
                    self._history.add([record := attempt.record(mark)])
                    self._verdicts.append(record.verdict)
                print_rich(verdict_terminal(_lettered(mark, variant)))
        if attempt.was_missed and variant.question.solution:
            print_rich("", plain("The method", "bold"))
            print_rich(prose_terminal(parse_prose(variant.question.solution)), "")
        return attempt.was_missed


class _Attempt:
    def __init__(self, variant: Variant, meanwhile: Callable[[], None]) -> None:
        self._variant, self._meanwhile = variant, meanwhile
        self._id, self._hinted = secrets.token_hex(8), False
        self._marks: dict[str, Mark] = {}

    @property
    def was_missed(self) -> bool:
        return any(x.verdict != "right" and x.part.kind != "written" for x in self._marks.values())

    def mark(self, part: KeyPart) -> Mark:
        """Asks until it gets an answer that can be read."""
        is_written = part.kind == "written"
        while True:
            typed = self._read("Work it on paper, and press Enter: " if is_written else "> ")
            word = typed.casefold()
            if word in ("quit", "exit"):
                raise EOFError
            if word == "skip":
                raise _SkipError
            if word == "hint":
                self._hinted = True
                hint = self._variant.question.hint or "This question has none."
                print_rich(prose_terminal(parse_prose(f"**Hint.** {hint}")))
                continue
            gave_up = word == "show" or is_written
            mark = mark_part(part, "" if gave_up else typed, _SCHEME, self._marks)
            if gave_up or mark.verdict in ("right", "wrong"):
                self._marks[part.label] = mark
                return mark
            if mark.verdict == "blank" or word in ("help", "?"):
                click.echo(_COMMANDS)
            else:
                reading = f"Read as {mark.read_as}. " * bool(mark.read_as)
                print_rich(plain(f"{reading}{mark.note} Try again: that cost nothing."))

    def record(self, mark: Mark) -> Answer:
        slips = (slip_for_history(mark.part, slip) for slip in mark.slips)
        return Answer(
            self._id,
            mark.part.label,
            self._variant.question.id,
            sum(part.kind != "written" for part in self._variant.parts),
            datetime.now(UTC),
            "right" if mark.verdict == "right" else "wrong" if mark.typed else "blank",
            mark.typed,
            "\n".join(slips)[:5000],
            self._hinted,
        )

    def _read(self, prompt: str) -> str:
        click.echo(prompt, nl=False)
        # The terminal keeps what is typed meanwhile, so the next question is ready unseen.
        self._meanwhile()
        line = sys.stdin.readline()
        if not line:
            raise EOFError
        typed = one_line(line).lstrip("\ufeff")
        if not sys.stdin.isatty():
            click.echo(typed)
        return typed


def _lettered(mark: Mark, variant: Variant) -> Mark:
    """The screen shows Q1a as (a)."""
    return replace(mark, note=re.sub(rf"\b{variant.question.label}([a-z])\b", r"(\1)", mark.note))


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
