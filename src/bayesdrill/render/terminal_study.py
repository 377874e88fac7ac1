"""What a drill and `progress` print."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from bayesdrill.errors import counted
from bayesdrill.history.plan import StudyPlan
from bayesdrill.history.report import Progress
from bayesdrill.marking.alternatives import slip_reasons
from bayesdrill.marking.key import KeyPart, KeySlip
from bayesdrill.marking.marks import FILLER, Mark
from bayesdrill.papers.pace import Timing
from bayesdrill.prose.markdown import parse_prose
from bayesdrill.render.slips import slip_markdown
from bayesdrill.render.terminal import hanging, plain, prose_terminal, prose_text, sections_terminal
from bayesdrill.render.terminal_keys import written_key

_BAR = 10


def slip_for_history(part: KeyPart, slip: KeySlip) -> str:
    words = re.sub(r"\*\*Statement \d is \w+\.\*\* ", "", slip_markdown(part, slip))
    return "" if slip.why == FILLER else prose_text(parse_prose(words))


def verdict_terminal(mark: Mark) -> Group:
    part = mark.part
    reading = f"Read as {mark.read_as}. " * bool(mark.read_as)
    if mark.verdict == "right":
        return Group(plain(reading) + Text("Right.", "bold green") + plain(f" {mark.note}"))
    lines: list[RenderableType] = []
    if mark.verdict == "wrong":
        lines.append(plain(reading) + Text("Wrong.", "bold red") + plain(f" {mark.note}"))
    elif mark.typed:
        lines.append(plain(f"You typed {mark.typed}. {mark.note}"))
    # A multi-select's working goes through each statement.
    lines += [prose_terminal(parse_prose(x)) for x in slip_reasons(mark) if part.kind != "multi"]
    lines += [plain(f"Answer: {written_key(part)}", "bold")] * bool(part.answer)
    return Group(*lines)


def working_terminal(workings: Sequence[tuple[str, str]]) -> Group:
    """Each title with its Markdown. A working that stands alone needs no title."""
    if len(workings) == 1:
        return prose_terminal(parse_prose(workings[0][1]))
    return sections_terminal((title, parse_prose(text)) for title, text in workings)


def timing_text(timing: Timing) -> str:
    taken, allowed = round(timing.taken), round(timing.allowed)
    over = f", so you were {_duration(taken - allowed)} over" * (taken > allowed)
    exam = timing.exam.upper()
    return f"{_duration(taken)}. The pace of {exam} allows {_duration(allowed)}{over}."


def _duration(seconds: int) -> str:
    minutes, seconds = divmod(seconds, 60)
    return f"{minutes} min {seconds} s".removeprefix("0 min ").removesuffix(" 0 s")


def progress_terminal(progress: Progress, banks: str) -> Iterator[RenderableType]:
    """`banks` holds the options that a suggested command needs to find the user's own lessons."""
    yield f"{progress.right} right of {counted(progress.answers, 'answer')}.\n"
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Topic")
    for title in ("Mastery", "Tried", "Right", "Due"):
        table.add_column(title, justify="right")
    for x in progress.topics:
        bar = ("█" * round(_BAR * x.mastery)).ljust(_BAR, "·")
        cells = [f"{bar} {x.mastery:4.0%}", f"{x.seen} of {x.questions}"]
        cells += [f"{x.right} of {x.answers}" if x.answers else "", str(x.due or "")]
        table.add_row(*map(plain, [x.title, *cells]))
    yield table
    if progress.slips:
        yield "\nYour commonest slips:"
        yield hanging(
            (Text(f"{x.count} ×"), plain(x.slip) + plain(f" ({x.question})", "dim"))
            for x in progress.slips
        )
    if progress.lessons:
        yield "\nThese lessons teach what you last got wrong:"
        titles = {x.topic: x.title for x in progress.topics}
        yield from (f"  {titles[x]}: bayesdrill learn {x}{banks}" for x in progress.lessons)
    yield ""
    if progress.due:
        more = f", and {len(progress.due) - 5} more" * (len(progress.due) > 5)
        yield plain(f"Due now: {', '.join(progress.due[:5])}{more}.")
    elif progress.next_due:
        yield f"The next review is due on {progress.next_due.astimezone():%d %B, at %H:%M}."
    if progress.until and progress.plan:
        yield plain(_plan_text(progress.plan, progress.until))
    yield f"{progress.advice}: {progress.next}"


def _plan_text(plan: StudyPlan, exam: date) -> str:
    when = f"Your exam is on {exam:%d %B %Y}, so you have {counted(plan.days, 'day')} to study."
    if exam == date.today():
        when = "Your exam is today."
    rate = f"{counted(plan.a_day, 'question')} {'today' if plan.days == 1 else 'a day'}"
    if not plan.left:
        reviews = f"To review each one that falls due by then, do {rate}."
        return f"{when} You have covered this syllabus. {reviews * bool(plan.a_day)}"
    if plan.a_day > plan.left_a_day:
        rate += f": on average {plan.left_a_day} of those left, and the rest as reviews"
    return (
        f"{when} This syllabus has {counted(plan.questions, 'question')}, with {plan.left} left "
        f"to get right. To cover it in time, do {rate}. Each wrong answer adds to that."
    )
