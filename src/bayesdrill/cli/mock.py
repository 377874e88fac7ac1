"""`bayesdrill mock`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesdrill.cli import options, terminal, user_files
from bayesdrill.errors import counted, printable
from bayesdrill.folders import refuse_existing
from bayesdrill.marking.scheme_names import EXAM_SCHEMES, GATE

if TYPE_CHECKING:
    from bayesdrill.catalogue.selection import Selection


@click.command()
@click.option(
    "--scheme",
    default=GATE,
    type=click.Choice(EXAM_SCHEMES, case_sensitive=False),
    help="The exam whose style and marking to follow: gate by default.",
)
@options.selection_options
@options.count_option(20)
@click.option(
    "--minutes",
    type=click.IntRange(1, 600),
    metavar="N",
    help="The time allowed. By default it follows the exam's pace.",
)
@options.seed_option(bits=128)
@options.bank_option
@options.output_file_option("The HTML file to write.")
def mock(
    scheme: str,
    selection: "Selection",
    count: int,
    minutes: int | None,
    seed: int,
    banks: tuple[Path, ...],
    output: Path,
) -> None:
    """Write a timed test that marks itself, offline. It follows the exam's mix of items.

    \b
        bayesdrill mock --scheme gate -o mock.html
    """
    from bayesdrill.marking.schemes import find_scheme
    from bayesdrill.pages.mock import mock_page, mock_paper
    from bayesdrill.papers.choosing import Chooser
    from bayesdrill.questions.bank import load_bank

    refuse_existing(output)
    chooser = Chooser(load_bank(banks), find_scheme(scheme), seed)
    paper, notices = mock_paper(chooser, selection, count, minutes)
    user_files.save_output(output, mock_page(paper, chooser.bank, banks), ".html")
    for notice in notices:
        terminal.notify(notice)
    length = counted(paper.blueprint.minutes or 0, "minute")
    click.echo(printable(f"Open {output} in a browser, when you have {length}."))
