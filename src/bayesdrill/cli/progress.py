"""`bayesdrill progress`"""

from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesdrill.catalogue.files import question_paths
from bayesdrill.catalogue.selection import Selection
from bayesdrill.cli import options, terminal
from bayesdrill.cli.drill import until_option
from bayesdrill.cli.user_files import read_headings
from bayesdrill.errors import counted

if TYPE_CHECKING:
    from bayesdrill.history.report import Progress

_LONGEST_DRILL = 200


@click.command()
@click.option(
    "--import",
    "imports",
    multiple=True,
    type=options.FILE,
    help="Add the answers that a practice page or a mock saved. Doing so twice does no harm.",
)
@until_option("Your exam's date. You are told how many questions a day cover the syllabus by then.")
@options.selection_options
@options.history_option
@options.bank_option
@options.json_option
def progress(
    imports: tuple[Path, ...],
    until: date | None,
    selection: Selection,
    history_path: Path | None,
    banks: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Show your mastery, your slips and what to do next.

    Your syllabus is the whole bank, unless you narrow it with an option such as --topic.

    \b
        bayesdrill progress --import bayesdrill-progress.json
        bayesdrill progress --seen-in gate --until 2099-02-07
    """
    from bayesdrill.history.answers import read_progress_file
    from bayesdrill.history.report import progress_report
    from bayesdrill.history.store import History
    from bayesdrill.render.terminal_study import progress_terminal

    history, questions = History(history_path), list(question_paths(banks))
    if is_chosen := selection != Selection():
        questions = [heading.id for heading in selection.required(read_headings(banks))]
    answers = history.answers()
    if imports:
        given = [answer for path in imports for answer in read_progress_file(path)]
        terminal.notify(
            f"Added {counted(history.add(given), 'new answer')}, of {len(given)} saved."
        )
        answers = history.answers()
    if is_chosen:
        answers = [answer for answer in answers if answer.question in questions]
    exam = until or history.exam_date()
    report = progress_report(answers, questions, datetime.now(UTC), exam, banks)
    terminal.note_unloaded((answer.question for answer in answers), questions)
    report = _with_next_step(report, selection)
    repeated = terminal.repeated_options(history_path if " drill" in report.next else None, banks)
    report = replace(report, next=report.next + repeated)
    if as_json:
        terminal.print_json(report)
    else:
        terminal.print_rich(*progress_terminal(report, terminal.repeated_options(None, banks)))


def _with_next_step(report: "Progress", selection: Selection) -> "Progress":
    """The report, whose next command keeps to the plan and to the chosen syllabus."""
    advice, command = report.advice, report.next
    if report.plan and report.plan.left:
        count = min(report.plan.a_day, _LONGEST_DRILL)
        advice, command = "To keep to this plan", f"bayesdrill drill -n {count}"
    elif "--topic" in command and selection.questions:
        advice, command = "Nothing is due, so go on to new questions", "bayesdrill drill"
    elif "--topic" in command:
        selection = replace(selection, topics=())
    if report.until and " drill" in command:
        command += f" --until {report.until}"
    chosen = {
        "--topic": selection.topics,
        "--question": selection.questions,
        "--exclude": selection.exclude,
        "--level": selection.levels,
        "--seen-in": selection.seen_in,
    }
    for option, values in chosen.items():
        command += "".join(f" {option} {_typed(value)}" for value in values)
    return replace(report, advice=advice, next=command)


def _typed(value: object) -> str:
    return f'"{value}"' if " " in str(value) else str(value)
