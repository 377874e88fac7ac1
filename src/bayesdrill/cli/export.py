"""`bayesdrill export`"""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesdrill.cli import common, parallel
from bayesdrill.errors import printable
from bayesdrill.folders import refuse_existing, save_new

if TYPE_CHECKING:
    from bayesdrill.questions.selection import Selection

_NEXT = {
    "moodle": "In Moodle: Question bank, Import, Moodle XML format. Then add a random question "
    "from each category to a quiz.",
    "canvas": "In Canvas: Settings, Import Course Content, QTI .zip file.",
}


@click.command()
@click.argument("system", type=click.Choice(list(_NEXT), case_sensitive=False))
@common.selection_options
@common.variants_option(10)
@common.title_option("Bayesian statistics")
@common.seed_option(bits=128)
@common.bank_option
@common.output_file_option("The file to write: .xml for Moodle, or .zip for Canvas.")
def export(
    system: str,
    selection: "Selection",
    variants: int,
    title: str,
    seed: int,
    banks: tuple[Path, ...],
    output: Path,
) -> None:
    """Write pools of verified variants for Moodle or Canvas. The file holds the answers.

    \b
        bayesdrill export moodle --topic conjugate --variants 20 -o conjugate.xml
    """
    from bayesdrill.errors import BayesdrillError
    from bayesdrill.lms.canvas import canvas_zip
    from bayesdrill.lms.moodle import moodle_xml
    from bayesdrill.lms.pools import Pool, export_question
    from bayesdrill.questions.bank import load_bank

    refuse_existing(output)
    names = [entry.id for entry in selection.required(load_bank(banks))]
    work = partial(export_question, system=system, size=variants, seed=seed, banks=banks)
    results = parallel.over_questions(work, names, variants)
    pools, changed = list[Pool](), defaultdict(list)
    for name, exported in zip(names, results, strict=True):
        pools += exported.pools
        for change in exported.changes:
            changed[change].append(name)
    for change, own in changed.items():
        common.notify(f"{change}: {', '.join(own)}.")
    if not pools:
        raise BayesdrillError("No question could be exported.")
    save_new(output, (moodle_xml if system == "moodle" else canvas_zip)(title, pools))
    click.echo(printable(f"{output} holds {len(pools)} pool{'s' * (len(pools) > 1)}."))
    click.echo(_NEXT[system])
