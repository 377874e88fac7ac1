"""A marked script for the terminal: what was typed, how it was read, and why it scored."""

from collections.abc import Iterator

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from bayesdrill.errors import listed
from bayesdrill.marking.alternatives import slip_reasons
from bayesdrill.marking.grading import Grading
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.outputs import key_text, shown
from bayesdrill.marking.scripts import Script
from bayesdrill.prose.markdown import parse_prose
from bayesdrill.prose.maths import RenderError
from bayesdrill.render.terminal import plain, prose_terminal

_COLOURS = {
    "right": "green",
    "partial": "cyan",
    "wrong": "red",
    "unclear": "yellow",
    "blank": "dim",
}
_LONGEST_SHOWN = 60
_MOST_IN_FULL = 50


def grading_terminal(grading: Grading) -> Iterator[RenderableType]:
    """A small class part by part, and a large one by its totals."""
    if len(grading.scripts) <= _MOST_IN_FULL and not grading.key_doubt:
        yield from map(_script, grading.scripts)
    else:
        yield from ("\n".join(map(_total, grading.scripts)), "")
    if grading.changes:
        yield "These totals have changed since they were last published:"
        yield "\n".join(
            f"  {x.student}: from {' out of '.join(map(shown, x.before))} "
            f"to {' out of '.join(map(shown, x.after))}"
            for x in grading.changes
        )


def _total(script: Script) -> str:
    text = f"{script.student.id}: {shown(script.total)} out of {shown(script.out_of)}"
    if script.lost:
        text += f", after {shown(script.lost)} lost to negative marking"
    if script.doubt:
        text += " (provisional: see the notices below)"
    elif script.pending:
        text += f" (provisional: no mark yet for {listed([x.part.label for x in script.pending])})"
    return text


def _script(script: Script) -> Group:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("Part", overflow="fold")
    table.add_column("Typed", overflow="fold", max_width=22)
    table.add_column("Read as", overflow="fold", max_width=22)
    table.add_column("Verdict", no_wrap=True)
    table.add_column("Marks", justify="right", no_wrap=True)
    table.add_column("Why", overflow="fold")
    for mark in script.marks:
        typed = " ".join(mark.typed.split())
        table.add_row(
            plain(mark.part.label),
            plain(typed if len(typed) <= _LONGEST_SHOWN else typed[:_LONGEST_SHOWN] + "…"),
            plain(mark.read_as),
            Text(mark.verdict, _COLOURS[mark.verdict]),
            Text(shown(mark.marks)),
            Group(*_reasons(mark)),
        )
    return Group(plain(_total(script), "bold"), table, Text())


def _reasons(mark: Mark) -> Iterator[RenderableType]:
    for why in slip_reasons(mark):
        try:
            yield prose_terminal(parse_prose(why))
        except RenderError:
            # A slip in a key typed by hand may hold a stray $, which must not stop the marking.
            yield plain(why)
    if mark.note:
        yield plain(mark.note)
    if mark.verdict == "wrong" and mark.part.answer:
        yield plain(f"Key: {key_text(mark.part)}", "dim")
