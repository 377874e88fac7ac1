"""`bayesdrill progress`"""

from datetime import UTC, datetime
from pathlib import Path

import click

from bayesdrill.cli import options, terminal
from bayesdrill.errors import counted


@click.command()
@click.option(
    "--import",
    "imports",
    multiple=True,
    type=options.FILE,
    help="Add the answers that a practice page or a mock saved. Doing so twice does no harm.",
)
@options.history_option
@options.bank_option
@options.json_option
def progress(
    imports: tuple[Path, ...], history_path: Path | None, banks: tuple[Path, ...], as_json: bool
) -> None:
    """Show your mastery of each topic, your commonest slips, and what to do next.

    \b
        bayesdrill progress --import bayesdrill-progress.json
    """
    from dataclasses import replace

    from bayesdrill.catalogue.files import question_paths
    from bayesdrill.history.answers import read_progress_file
    from bayesdrill.history.report import progress_report
    from bayesdrill.history.store import History
    from bayesdrill.render.terminal_study import progress_terminal

    history = History(history_path)
    answers = history.answers()
    if imports:
        given = [answer for path in imports for answer in read_progress_file(path)]
        terminal.notify(
            f"Added {counted(history.add(given), 'new answer')}, of {len(given)} saved."
        )
        answers = history.answers()
    questions = list(question_paths(banks))
    report = progress_report(answers, questions, datetime.now(UTC), history.exam_date())
    terminal.note_unloaded((answer.question for answer in answers), questions)
    repeated = terminal.repeated_options(history_path if " drill" in report.next else None, banks)
    report = replace(report, next=report.next + repeated)
    if as_json:
        terminal.print_json(report)
    else:
        terminal.print_rich(*progress_terminal(report))
