"""`bayesdrill audit`"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesdrill.cli import options, parallel, terminal
from bayesdrill.errors import BayesdrillError, printable

if TYPE_CHECKING:
    from bayesdrill.audit.run import Audit


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=options.complete_id)
@click.option(
    "--variants",
    default=200,
    metavar="N",
    type=click.IntRange(1, 10_000),
    help="How many variants of each question to try: 200 by default.",
)
@options.bank_option
@options.json_option
def audit(ids: tuple[str, ...], variants: int, banks: tuple[Path, ...], as_json: bool) -> None:
    """Check questions over many variants.

    A question fails if it is wrong, unfair or guessable. An ID may also be a topic. With no ID, it
    tries the questions of --bank, or else the built-in ones.

    \b
        bayesdrill audit conjugate/germination --variants 50
    """
    from bayesdrill.catalogue.files import is_built_in, question_paths
    from bayesdrill.questions.bank import find_all

    if ids:
        names = [entry.id for entry in find_all(ids, banks)]
    else:
        names = [
            name for name, x in question_paths(banks).items() if not (banks and is_built_in(x))
        ]
    if not names:
        raise BayesdrillError(
            "That bank holds only lessons, and the audit tries only questions. To check a lesson, "
            "read it with `bayesdrill learn`."
        )
    results = []
    work = partial(_audit, variants=variants, banks=banks)
    for one in parallel.over_questions(work, names, variants):
        results.append(one)
        figures = f"{one.distinct} different variants; the best guess passes {one.blind_share:.0%}"
        lines = [
            f"{'ok  ' if one.passed else 'FAIL'} {one.id}{f': {figures}' * (one.distinct > 1)}"
        ]
        click.echo(printable("\n     ".join([*lines, *one.faults])), err=as_json)
    if as_json:
        terminal.print_json(results)
    checks = sum((Counter(one.checks) for one in results), Counter())
    second = checks.total() - checks["formula"] - checks["stated"]
    if total := checks.total():
        click.echo(
            f"{second} of {total} numeric keys are verified by a second method.", err=as_json
        )
    if failed := sum(not one.passed for one in results):
        raise BayesdrillError(f"{failed} of {len(results)} questions failed the audit.")
    terminal.notify(
        "The audit cannot read your wording, so solve one variant from `bayesdrill show`."
    )


def _audit(name: str, variants: int, banks: Sequence[Path]) -> "Audit":
    from bayesdrill.audit.run import audit
    from bayesdrill.questions.bank import find_all

    return audit(find_all([name], banks)[0], variants)
