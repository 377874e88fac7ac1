"""A marked script for the terminal: what was typed, how it was read, and why it scored."""

from collections.abc import Iterator
from fractions import Fraction

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from bayesdrill.marking.scripts import Script
from bayesdrill.marking.verdicts import Mark
from bayesdrill.notation.decimals import trimmed
from bayesdrill.render.maths import RenderError
from bayesdrill.render.prose import parse_prose
from bayesdrill.render.terminal import plain, prose_terminal

_COLOURS = {
    "right": "green",
    "partial": "cyan",
    "wrong": "red",
    "unclear": "yellow",
    "blank": "dim",
}
_LONGEST_SHOWN = 60


def script_terminal(script: Script) -> Group:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("Part", overflow="fold")
    table.add_column("Typed", overflow="fold", max_width=16)
    table.add_column("Read as", overflow="fold", max_width=16)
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
            Text(_shown(mark.marks)),
            Group(*_reasons(mark)),
        )
    total = f": {_shown(script.total)} out of {_shown(script.out_of)}"
    if script.provisional:
        waiting = ", ".join(mark.part.label for mark in script.marks if mark.marks is None)
        total += f" (provisional: no mark yet for {waiting})"
    return Group(plain(" ".join(script.student.split()) + total, "bold"), table, Text())


def _reasons(mark: Mark) -> Iterator[RenderableType]:
    for slip in mark.slips:
        try:
            yield prose_terminal(parse_prose(slip))
        except RenderError:
            # A slip in a key typed by hand may hold a stray $, which must not stop the marking.
            yield plain(slip)
    if mark.note:
        yield plain(mark.note)
    if mark.verdict == "wrong" and mark.part.answer:
        yield plain(f"Key: {mark.part.answer}", "dim")


def _shown(marks: Fraction | None) -> str:
    return "?" if marks is None else trimmed(marks, 2)
