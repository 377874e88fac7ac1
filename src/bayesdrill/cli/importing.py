"""`bayesdrill import`"""

from pathlib import Path

import click

from bayesdrill.cli import options, terminal
from bayesdrill.errors import BayesdrillError, counted, listed, one_line, printable


@click.command("import")
@click.argument(
    "path", metavar="FILE", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@options.own_bank_option
@click.option(
    "--topic",
    default="",
    metavar="T",
    help="The topic of rows that name none. By default it is `own`.",
)
@options.json_option
def import_file(path: Path, bank: Path, topic: str, as_json: bool) -> None:
    """Import questions from a spreadsheet or Aiken text. Each becomes a fixed one in your bank.

    A spreadsheet has the columns question, A to D (or up to H) and answer, and may have solution,
    marks and topic. An answer is B, A;C, a number, or a range such as 0.76 to 0.78. After
    correcting the file, import it again: each question keeps its ID, and a file that you edited is
    kept.

    \b
        bayesdrill import questions.xlsx --bank my-bank
    """
    from bayesdrill.importing.run import import_questions

    report = import_questions(path, bank, topic)
    for notice in report.notices:
        terminal.notify(notice)
    for fault in report.faults:
        terminal.notify(one_line(f"{path}, {fault}"))
    imported = [*report.added, *report.updated, *report.unchanged, *report.edited]
    if as_json:
        terminal.print_json(report)
    elif imported:
        lines = [
            f"{bank} has {counted(len(imported), 'question')} from {path}: {len(report.added)} "
            f"new, {len(report.updated)} updated and {len(report.unchanged)} unchanged."
        ]
        if report.updated:
            lines.append(f"These were updated: {listed(report.updated)}.")
        if report.edited:
            lines.append(f"These were left as you edited them: {listed(report.edited)}.")
        lines.append(f"To see one: bayesdrill show {imported[0]} --bank {terminal.quoted(bank)}")
        click.echo(printable("\n".join(lines)))
    if report.faults:
        raise BayesdrillError(
            f"{counted(len(report.faults), 'question')} could not be imported. Correct the file, "
            "and import it again."
        )
