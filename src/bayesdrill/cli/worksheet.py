"""`bayesdrill worksheet`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesdrill.cli import options, terminal, user_files
from bayesdrill.errors import printable
from bayesdrill.folders import new_folder, save_with_key

if TYPE_CHECKING:
    from bayesdrill.catalogue.selection import Selection
    from bayesdrill.marking.key import Key
    from bayesdrill.papers.blueprint import Blueprint

FORMATS = ("pdf", "html")


@click.command()
@options.selection_options
@options.count_option(10)
@options.scheme_option
@options.seed_option(bits=128)
@options.title_option
@click.option(
    "--format",
    "formats",
    multiple=True,
    default=FORMATS,
    type=click.Choice([*FORMATS, "docx"], case_sensitive=False),
    help="pdf and html by default. docx is for Word.",
)
@options.file_option(
    "--blueprint",
    "blueprint_path",
    help="Set what this file lists, such as an earlier sheet's edited blueprint.toml.",
)
@options.avoid_option
@options.bank_option
@options.output_option("The folder to write. By default, a new one.")
def worksheet(
    selection: "Selection",
    count: int,
    scheme: str,
    seed: int,
    title: str | None,
    formats: tuple[str, ...],
    blueprint_path: Path | None,
    avoid: tuple[Path, ...],
    banks: tuple[Path, ...],
    output: Path | None,
) -> None:
    """Write a practice sheet, its worked solutions and its key.

    Hand out worksheet.pdf or worksheet.html, and the blank responses.xlsx. The other files hold
    the answers. Options that choose questions can be repeated.

    \b
        bayesdrill worksheet --topic conjugate -n 6 -o week-1
    """
    from bayesdrill.marking.key_file import KEY_FILE
    from bayesdrill.marking.schemes import find_scheme
    from bayesdrill.papers.assembly import from_blueprint, from_selection
    from bayesdrill.papers.choosing import Chooser
    from bayesdrill.questions.bank import load_bank
    from bayesdrill.render.worksheet_files import FILE_NAMES, RESPONSES, worksheet_files

    if blueprint_path:
        blueprint, earlier = _blueprint(blueprint_path, title), _earlier_key(blueprint_path)
        chooser = Chooser(load_bank(banks), blueprint.marked_by, seed, user_files.asked_in(avoid))
        paper, notices = from_blueprint(chooser, blueprint, earlier), list[str]()
        if earlier:
            notices.append(
                f"The questions of {blueprint_path.parent} keep their numbers, so its solutions "
                "also answer this sheet. A question that was added, or whose draws have changed, "
                "has new numbers."
            )
    else:
        chooser = Chooser(load_bank(banks), find_scheme(scheme), seed, user_files.asked_in(avoid))
        count = count if options.was_given("count") else max(count, len(set(selection.questions)))
        paper, notices = from_selection(chooser, selection, count, title)
    files = worksheet_files(paper, formats)
    folder = output or new_folder("worksheet")
    written = save_with_key(folder, KEY_FILE, files, FILE_NAMES)
    for notice in notices:
        terminal.notify(notice)
    if len(written) < len(files):
        terminal.notify(f"{folder} already held this same sheet. Its files were left as they are.")
    click.echo(printable(f"Sheet {paper.code} is in {folder}: {', '.join(files)}"))
    click.echo("The solutions and the key hold the answers, so do not hand out the whole folder.")
    click.echo(f"To mark it: {terminal.grade_command(folder, folder / RESPONSES)}")


def _blueprint(path: Path, title: str | None) -> "Blueprint":
    from msgspec.structs import replace

    from bayesdrill.papers.blueprint import read_blueprint

    given = set(filter(options.was_given, click.get_current_context().params))
    if given & {"topics", "questions", "exclude", "levels", "seen_in", "count", "scheme"}:
        raise click.UsageError("A blueprint chooses the questions and scheme. Change them there.")
    blueprint = read_blueprint(path)
    return replace(blueprint, title=title) if title is not None else blueprint


def _earlier_key(blueprint_path: Path) -> "Key | None":
    """The key of the worksheet whose own blueprint this is. Any other blueprint is a new sheet."""
    from bayesdrill.marking.key_file import KEY_FILE, load_key
    from bayesdrill.papers.blueprint import BLUEPRINT_FILE

    key_path = blueprint_path.with_name(KEY_FILE)
    if options.was_given("seed") or blueprint_path.name != BLUEPRINT_FILE or not key_path.is_file():
        return None
    key = load_key(key_path)
    # An exam's seed is never reused, since a worksheet's solutions print theirs.
    return key if key.seed.lstrip("-").isdigit() and not key.origin else None
