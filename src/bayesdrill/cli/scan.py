"""`bayesdrill scan`"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from bayesdrill.cli import options, parallel, terminal
from bayesdrill.errors import BayesdrillError, counted, printable
from bayesdrill.folders import create_file, drafted, is_taken, make_folder, refuse_existing

if TYPE_CHECKING:
    from bayesdrill.bubbles.reading import PageReading

_PAGES_WORTH_A_PROCESS = 8


@click.command()
@click.argument("exam", type=click.Path(exists=True, path_type=Path))
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@options.output_file_option("The table to write, as a new CSV file.")
def scan(exam: Path, files: tuple[Path, ...], output: Path) -> None:
    """Read filled bubble sheets into a table for grade.

    EXAM is a folder that exam --bubbles wrote. Each FILE is a PDF, PNG or JPEG file, or a folder
    of them. Pages may be in any order and any way up. A doubtful mark is never guessed: its image
    is shown on a page beside the table.

    \b
        bayesdrill scan quiz scans.pdf photos -o responses.csv
    """
    from bayesdrill.bubbles import results
    from bayesdrill.bubbles.collating import collate
    from bayesdrill.bubbles.layout import load_sheets

    if output.suffix.lower() != ".csv":
        raise BayesdrillError("The table is a CSV file. Give -o a name that ends in .csv.")
    refuse_existing(output)
    layout_path = _find_layout(exam)
    printed = load_sheets(layout_path)
    make_folder(output.parent)
    with TemporaryDirectory() as crops:
        readings = list(_read(layout_path, Path(crops), files))
        if all(one.fault for one in readings):
            faults = (f"\n{one.source}: {one.fault}" for one in readings[:20])
            raise BayesdrillError(f"No answer sheet was read.{''.join(faults)}")
        collation = collate(printed, readings)
        names = (f"{output.stem}-review{f'-{k}' * (k > 1)}.html" for k in count(1))
        review = next(path for path in map(output.with_name, names) if not is_taken(path))
        with drafted(review, must_be_new=True) as file:
            file.writelines(results.review_page(collation, output))
    create_file(output, results.response_table(collation.scripts))
    for problem in collation.problems:
        terminal.notify(problem.text)
    read, held = sum(not one.fault for one in readings), results.held_cells(collation.scripts)
    closing = (
        f"{output} holds {counted(len(collation.scripts), 'script')}, from "
        f"{counted(read, 'page')}.\n"
        f"To review: {counted(len(held), 'answer')} and "
        f"{counted(len(collation.problems), 'notice')}, in {review}\n"
        f"To mark: {terminal.grade_command(exam if exam.is_dir() else exam.parent, output)}"
    )
    click.echo(printable(closing))


def _find_layout(exam: Path) -> Path:
    from bayesdrill.bubbles.layout import BUBBLES_FILE

    folder = exam if exam.is_dir() else exam.parent
    places = [folder / "instructor" / BUBBLES_FILE, folder / BUBBLES_FILE]
    if not (found := [path for path in places if path.is_file()]):
        raise BayesdrillError(
            f"{exam} has no {BUBBLES_FILE}. Name first the folder that exam --bubbles wrote, and "
            "then the scans."
        )
    return found[0]


def _read(layout_path: Path, crops: Path, files: Sequence[Path]) -> Iterator["PageReading"]:
    from bayesdrill.bubbles.images import ScannedPage, UnreadableError, pages_of
    from bayesdrill.bubbles.reading import PageReading, read_page

    pages = []
    for path in (path for given in files for path in _files_in(given)):
        try:
            pages += pages_of(path)
        except UnreadableError as error:
            yield PageReading(ScannedPage(path), fault=str(error))
    read = parallel.spread(partial(read_page, layout_path, crops), pages, _PAGES_WORTH_A_PROCESS)
    yield from parallel.with_progress(read, len(pages), "Reading sheets")


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(x for x in path.rglob("*") if x.is_file() and not x.name.startswith("."))
