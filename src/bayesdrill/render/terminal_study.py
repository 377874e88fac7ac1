"""What a drill and `progress` print."""

import re
from collections.abc import Iterator

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from bayesdrill.errors import counted
from bayesdrill.history.report import Progress
from bayesdrill.marking.alternatives import slip_reasons
from bayesdrill.marking.key import KeyPart, KeySlip
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.outputs import key_text
from bayesdrill.prose.markdown import parse_prose
from bayesdrill.questions.distractors import FILLER
from bayesdrill.render.slips import slip_markdown
from bayesdrill.render.terminal import hanging, plain, prose_terminal, prose_text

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
    # A multi-select's working goes through each statement.
    lines += [prose_terminal(parse_prose(x)) for x in slip_reasons(mark) if part.kind != "multi"]
    lines += [plain(f"Answer: {key_text(part)}", "bold")] * bool(part.answer)
    return Group(*lines, Text(), prose_terminal(parse_prose(part.solution)))


def progress_terminal(progress: Progress) -> Iterator[RenderableType]:
    yield f"{progress.right} right of {counted(progress.answers, 'answer')}.\n"
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Topic")
    for title in ("Mastery", "Tried", "Right", "Due"):
        table.add_column(title, justify="right")
    for x in progress.topics:
        bar = ("█" * round(_BAR * x.mastery)).ljust(_BAR, "·")
        cells = [f"{bar} {x.mastery:4.0%}", f"{x.seen} of {x.questions}"]
        cells += [f"{x.right} of {x.answers}" if x.answers else "", str(x.due or "")]
        table.add_row(*map(plain, [x.topic, *cells]))
    yield table
    if progress.slips:
        yield "\nYour commonest slips:"
        yield hanging(
            (Text(f"{x.count} ×"), plain(x.slip) + plain(f" ({x.question})", "dim"))
            for x in progress.slips
        )
    yield ""
    if progress.due:
        more = f", and {len(progress.due) - 5} more" * (len(progress.due) > 5)
        yield plain(f"Due now: {', '.join(progress.due[:5])}{more}.")
    elif progress.next_due:
        yield f"The next review is due on {progress.next_due.astimezone():%d %B, at %H:%M}."
    if progress.until:
        yield f"Reviews are kept before {progress.until:%d %B %Y}."
    yield f"{progress.advice}: {progress.next}"
