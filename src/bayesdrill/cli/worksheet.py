"""`bayesdrill worksheet`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesdrill.cli import common
from bayesdrill.errors import one_line, printable
from bayesdrill.folders import new_folder, save_with_key

if TYPE_CHECKING:
    from bayesdrill.questions.selection import Selection

DEFAULT_COUNT = 10
MAX_COUNT = 200
MAX_TITLE = 200
FORMATS = ("pdf", "html")


def _one_line(_: click.Context, __: click.Parameter, title: str) -> str:
    if len(title) > MAX_TITLE:
        raise click.BadParameter(f"a title has at most {MAX_TITLE} characters.")
    return one_line(title)


@click.command()
@common.selection_options
@click.option(
    "-n",
    "count",
    type=click.IntRange(1, MAX_COUNT),
    metavar="N",
    help=f"How many questions: {DEFAULT_COUNT} by default.",
)
@common.scheme_option
@common.seed_option(bits=128)
@click.option("--title", default="Bayesian statistics worksheet", metavar="T", callback=_one_line)
@click.option(
    "--format",
    "formats",
    multiple=True,
    default=FORMATS,
    type=click.Choice(FORMATS, case_sensitive=False),
    help="Both, by default.",
)
@common.bank_option
@common.output_option("The folder to write. By default, a new one.")
def worksheet(
    selection: "Selection",
    count: int | None,
    scheme: str,
    seed: int,
    title: str,
    formats: tuple[str, ...],
    banks: tuple[Path, ...],
    output: Path | None,
) -> None:
    """Write a practice sheet, its worked solutions and its key.

    Hand out worksheet.pdf or worksheet.html, and the blank responses.xlsx. The other files hold
    the answers. Options that choose questions can be repeated.
    """
    from bayesdrill.marking.key_file import KEY_FILE
    from bayesdrill.marking.schemes import find_scheme
    from bayesdrill.papers.assembly import assemble
    from bayesdrill.questions.bank import load_bank
    from bayesdrill.render.worksheet_files import FILE_NAMES, RESPONSES, worksheet_files

    count = count or max(DEFAULT_COUNT, len(set(selection.questions)))
    paper = assemble(load_bank(banks), selection, count, find_scheme(scheme), seed, title)
    files = worksheet_files(paper, formats)
    folder = output or new_folder("worksheet")
    written = save_with_key(folder, KEY_FILE, files, FILE_NAMES)
    for notice in paper.notices:
        common.notify(notice)
    if len(written) < len(files):
        common.notify(f"{folder} already held this same sheet. Its files were left as they are.")
    click.echo(printable(f"Sheet {paper.code} is in {folder}: {', '.join(files)}"))
    click.echo(
        f"To mark it: bayesdrill grade {common.quoted(folder)} {common.quoted(folder / RESPONSES)}"
    )
