"""`bayesdrill export`"""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesdrill.cli import options, parallel, terminal, user_files
from bayesdrill.errors import BayesdrillError, counted, printable
from bayesdrill.folders import refuse_existing

if TYPE_CHECKING:
    from bayesdrill.catalogue.selection import Selection
    from bayesdrill.lms.pools import Exported

_NEXT = {
    "moodle": "In Moodle: Question bank, Import, Moodle XML format. Then add a random question "
    "from each category to a quiz.",
    "canvas": "In Canvas: Settings, Import Course Content, QTI .zip file.",
}


@click.command()
@click.argument("system", type=click.Choice(list(_NEXT), case_sensitive=False))
@options.selection_options
@options.variants_option(10)
@options.title_option
@options.seed_option(bits=128)
@options.bank_option
@options.output_file_option("The file to write: .xml for Moodle, or .zip for Canvas.")
def export(
    system: str,
    selection: "Selection",
    variants: int,
    title: str | None,
    seed: int,
    banks: tuple[Path, ...],
    output: Path,
) -> None:
    """Write question pools for Moodle or Canvas. The file holds the answers.

    \b
        bayesdrill export moodle --topic conjugate --variants 20 -o conjugate.xml
    """
    from bayesdrill.catalogue.headings import subject_of

    refuse_existing(output)
    entries = selection.required(user_files.read_headings(banks))
    names, title = [entry.id for entry in entries], title or subject_of(entries)
    work = partial(_export, system=system, size=variants, seed=seed, banks=banks)
    results = parallel.over_questions(work, names, variants)
    questions = list(parallel.with_progress(results, len(names), "Solving variants"))
    changed = defaultdict(list)
    for name, exported in zip(names, questions, strict=True):
        for change in exported.changes:
            changed[change].append(name)
    for change, own in changed.items():
        terminal.notify(f"{change}: {', '.join(own)}.")
    if not (pools := [pool for exported in questions for pool in exported.pools]):
        raise BayesdrillError("No question could be exported.")
    from bayesdrill.lms.canvas import canvas_zip
    from bayesdrill.lms.moodle import moodle_xml

    write, suffix = (moodle_xml, ".xml") if system == "moodle" else (canvas_zip, ".zip")
    user_files.save_output(output, write(title, pools), suffix)
    click.echo(printable(f"{output} holds {counted(len(pools), 'pool')}."))
    click.echo(_NEXT[system])


def _export(name: str, system: str, size: int, seed: int, banks: tuple[Path, ...]) -> "Exported":
    from bayesdrill.lms.pools import export_question

    return export_question(name, system=system, size=size, seed=seed, banks=banks)
