"""One try at one question in a drill: its prompts, its marks and its working."""

import re
import secrets
import sys
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from time import monotonic

import click

from bayesdrill.catalogue.topics import find_lesson, topic_title
from bayesdrill.cli.terminal import print_rich
from bayesdrill.errors import BayesdrillError, counted, one_line
from bayesdrill.history.answers import Answer
from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.too_few_places import has_too_few_places
from bayesdrill.marking.verdicts import mark_part
from bayesdrill.prose.markdown import parse_prose
from bayesdrill.questions.bank import Entry
from bayesdrill.questions.excerpts import alone_parts
from bayesdrill.questions.lessons import read_lesson
from bayesdrill.questions.variants import Variant
from bayesdrill.render.terminal import plain, prose_terminal
from bayesdrill.render.terminal_lesson import lesson_terminal
from bayesdrill.render.terminal_study import slip_for_history, verdict_terminal, working_terminal

SCHEME = SCHEMES["plain"]
COMMANDS = "Type your answer, or hint, show, learn, skip or quit."

_LEARN = re.compile(r"(?:bayesdrill )?(?:learn|lesson)(?: (.+))?", re.IGNORECASE)
_SHOW = re.compile(r"(?:(.*?)[ ,;]+)?show", re.IGNORECASE)


class SkipError(Exception):
    pass


class Attempt:
    def __init__(
        self, entry: Entry, variant: Variant, banks: tuple[Path, ...], meanwhile: Callable[[], None]
    ) -> None:
        self._entry, self._variant, self._banks, self._meanwhile = entry, variant, banks, meanwhile
        self._id, self._hinted, self._wants_working = secrets.token_hex(8), False, False
        self._checked: dict[str, Mark] = {}
        """The answers that have had a verdict. Only these are followed through."""
        self._explained: set[str] = set()
        self.was_missed = False
        self.seconds = 0.0
        """The time spent on the latest part, without any spent on a lesson."""

    def mark(self, part: KeyPart, ask_again: Callable[[], None]) -> Mark:
        """Asks until it gets an answer that can be judged, or the student asks for the solution."""
        self.seconds, self._wants_working = 0, False
        blank = unchecked = mark_part(part, "", SCHEME)
        while True:
            typed = self._answer(part, ask_again)
            if part.kind == "written":
                return self._close(blank, blank)
            if show := _SHOW.fullmatch(typed):
                typed, self._wants_working = show[1] or "", True
            mark = mark_part(part, typed, SCHEME, self._checked)
            is_short = has_too_few_places(mark, self._checked)
            if mark.verdict in ("right", "wrong") and not is_short:
                return self._close(mark, mark)
            if mark.verdict != "blank":
                note = _more_places(part) if is_short else mark.note
                unchecked = replace(blank, typed=mark.typed, note=note)
            if show:
                return self._close(unchecked, blank)
            reading = f"Read as {mark.read_as}. " * bool(mark.read_as)
            advice = f"{reading}{unchecked.note} Try again: that cost nothing."
            print_rich(plain(COMMANDS if mark.verdict == "blank" else advice))

    def record(self, mark: Mark) -> Answer:
        slips = (slip_for_history(mark.part, slip) for slip in mark.slips)
        return Answer(
            self._id,
            mark.part.label,
            self._variant.question.id,
            sum(part.kind != "written" for part in self._variant.parts),
            datetime.now(UTC),
            "right" if mark.verdict == "right" else "wrong" if mark.verdict == "wrong" else "blank",
            mark.typed,
            "\n".join(slips)[:5000],
            self._hinted,
        )

    def explain(self, mark: Mark) -> None:
        """Prints the verdict. A working comes with any that it builds on and is not yet shown."""
        question, parts = self._variant.question, self._variant.parts
        # The screen shows Q1a as (a).
        note = re.sub(rf"\b{question.label}([a-z])\b", r"(\1)", mark.note)
        print_rich(verdict_terminal(replace(mark, note=note)))
        if mark.verdict == "right" and not self._wants_working:
            return
        place = parts.index(mark.part)
        first = place if place in alone_parts(self._entry, self._variant) else 0
        workings = {"The method": question.solution} | {
            f"The working for ({letter})" if letter else "The working": part.solution
            for part in parts[first : place + 1]
            for letter in [part.label.removeprefix(question.label)]
        }
        if new := [(k, x) for k, x in workings.items() if x and k not in self._explained]:
            print_rich("", working_terminal(new))
        self._explained.update(workings)
        # The shared working may go a long way towards the later parts.
        self._hinted |= bool(question.solution)

    def _close(self, shown: Mark, checked: Mark) -> Mark:
        self._checked[checked.part.label] = checked
        self.was_missed |= checked.verdict != "right" and checked.part.kind != "written"
        return shown

    def _answer(self, part: KeyPart, ask_again: Callable[[], None]) -> str:
        """The next line that is not a command, apart from show."""
        prompt = "Work it on paper, and press Enter: " if part.kind == "written" else "> "
        typed = None
        while True:
            if typed is None:
                start = monotonic()
                typed = self._read(prompt)
                self.seconds += monotonic() - start
            line, word, typed = typed, typed.casefold(), None
            if word in ("quit", "exit"):
                raise EOFError
            if word == "skip":
                raise SkipError
            if word in ("help", "?"):
                click.echo(COMMANDS)
            elif word == "hint":
                self._hinted = True
                hint = self._variant.question.hint or "This question has none."
                print_rich(prose_terminal(parse_prose(f"**Hint.** {hint}")))
            elif not (learn := _LEARN.fullmatch(line)):
                return line
            elif self._teach(learn[1] or self._entry.topic):
                typed = self._read("\nPress Enter to go back to the question: ") or None
                if typed is None:
                    ask_again()

    def _teach(self, typed: str) -> bool:
        """Whether the lesson was printed. One that is missing or faulty does not end the drill."""
        try:
            topic, path = find_lesson(typed, self._banks)
            print_rich("", lesson_terminal(topic_title(topic, self._banks), read_lesson(path)))
        except BayesdrillError as error:
            print_rich(plain(str(error)))
            return False
        self._hinted |= topic == self._entry.topic
        return True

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


def _more_places(part: KeyPart) -> str:
    """It does not say that the value is right, since a slip may round to the same figures."""
    wanted = (
        counted(part.places, "decimal place") if part.kind == "number" else "more decimal places"
    )
    return f"That is rounded too far. Give {wanted}."
