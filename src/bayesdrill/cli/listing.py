"""`bayesdrill list`"""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesdrill.catalogue.topics import topic_title
from bayesdrill.cli import options, terminal, user_files
from bayesdrill.errors import printable

if TYPE_CHECKING:
    from bayesdrill.catalogue.selection import Selection


@click.command("list")
@options.selection_options
@click.option(
    "--search",
    default="",
    metavar="WORD",
    help="Keep only the questions whose ID or title has this word.",
)
@options.bank_option
@options.json_option
def list_questions(
    selection: "Selection", search: str, banks: tuple[Path, ...], as_json: bool
) -> None:
    """List the questions by topic, with their levels and titles.

    \b
        bayesdrill list --topic conjugate --level 1
    """
    entries = [
        entry
        for entry in selection.apply(user_files.read_headings(banks))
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
                    "topic_title": topic_title(entry.topic, banks),
                    "title": entry.title,
                    "level": entry.level,
                    "seen_in": entry.seen_in,
                }
                for entry in entries
            ]
        )
        return
    width = max((len(entry.id) for entry in entries), default=0)
    for place, (topic, own) in enumerate(groupby(entries, lambda entry: entry.topic)):
        click.secho("\n" * (place > 0) + printable(topic_title(topic, banks)), bold=True)
        for entry in own:
            exams = f" [{', '.join(entry.seen_in)}]" if entry.seen_in else ""
            click.echo(printable(f"{entry.id:{width}}  level {entry.level}  {entry.title}{exams}"))
    if entries:
        first = entries[0].id + terminal.repeated_options(None, banks)
        terminal.notify(f"\nTo see one: bayesdrill show {first}")
