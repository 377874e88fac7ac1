"""`bayesdrill list`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesdrill.cli import options, terminal
from bayesdrill.errors import printable

if TYPE_CHECKING:
    from bayesdrill.catalogue.headings import Heading
    from bayesdrill.catalogue.selection import Selection


@click.command("list")
@options.selection_options
@click.option("--search", default="", metavar="WORD", help="Keep those whose ID or title has it.")
@options.bank_option
@options.json_option
def list_questions(
    selection: "Selection", search: str, banks: tuple[Path, ...], as_json: bool
) -> None:
    """List the questions, with their levels and titles.

    \b
        bayesdrill list --topic conjugate --level 1
    """
    from bayesdrill.catalogue.files import question_paths
    from bayesdrill.catalogue.headings import in_teaching_order, read_heading

    paths = question_paths(banks).items()
    bank = in_teaching_order(read_heading(*one) or _by_running(*one) for one in paths)
    entries = [
        entry
        for entry in selection.apply(bank)
        if all(word in f"{entry.id} {entry.title}".casefold() for word in search.casefold().split())
    ]
    if not entries:
        terminal.notify("No question fits.")
    if as_json:
        terminal.print_json(
            [
                {
                    "id": entry.id,
                    "topic": entry.topic,
                    "title": entry.title,
                    "level": entry.level,
                    "seen_in": entry.seen_in,
                }
                for entry in entries
            ]
        )
        return
    width = max((len(entry.id) for entry in entries), default=0)
    for entry in entries:
        exams = f" [{', '.join(entry.seen_in)}]" if entry.seen_in else ""
        line = f"{entry.id:{width}}  level {entry.level}  {entry.title}{exams}"
        click.echo(printable(line))
    if entries:
        first = entries[0].id + terminal.repeated_options(None, banks)
        terminal.notify(f"\nTo see one: bayesdrill show {first}")


def _by_running(question_id: str, path: Path) -> "Heading":
    from bayesdrill.questions.bank import run_python

    return run_python(question_id, path)
