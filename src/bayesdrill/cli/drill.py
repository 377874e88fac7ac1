"""`bayesdrill drill`"""

from collections.abc import Callable
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesdrill.cli import options, terminal

if TYPE_CHECKING:
    from bayesdrill.catalogue.selection import Selection


def until_option(help: str) -> Callable[[options.Command], options.Command]:
    def checked(_: click.Context, __: click.Parameter, until: datetime | None) -> date | None:
        if until and until.date() < date.today():
            raise click.BadParameter("that date has passed.")
        return until.date() if until else None

    kind = click.DateTime(["%Y-%m-%d"])
    return click.option("--until", type=kind, metavar="YYYY-MM-DD", callback=checked, help=help)


@click.command()
@options.selection_options
@options.count_option(10)
@click.option(
    "--mistakes",
    is_flag=True,
    help="Ask only the questions that you last got wrong, with new numbers.",
)
@until_option("Your exam's date. It is remembered, and reviews are scheduled before it.")
@options.history_option
@options.seed_option(bits=64)
@options.bank_option
def drill(
    selection: "Selection",
    count: int,
    mistakes: bool,
    until: date | None,
    history_path: Path | None,
    seed: int,
    banks: tuple[Path, ...],
) -> None:
    """Answer questions in the terminal. What is due comes first, starting with your weakest.

    Instead of an answer, type hint, show (the solution), learn (the lesson), skip or quit. Each
    answer is saved at once.

    \b
        bayesdrill drill --topic conjugate -n 5
    """
    from bayesdrill.cli.drill_session import Session
    from bayesdrill.history.schedule import in_drill_order, skills_from
    from bayesdrill.history.store import History
    from bayesdrill.papers.pace import pacing_exam
    from bayesdrill.papers.planning import with_repeats
    from bayesdrill.questions.bank import load_bank
    from bayesdrill.questions.draw import Draw

    bank, history = load_bank(banks), History(history_path)
    entries, named = selection.required(bank), selection.named(bank)
    answers, now = history.answers(), datetime.now(UTC)
    # So that a history which cannot be written is found before any work is done.
    history.add([])
    if until:
        history.set_exam_date(until)
        terminal.notify(f"From now on, reviews are kept before {until:%d %B %Y}.")
    terminal.note_unloaded((answer.question for answer in answers), bank)
    skills = skills_from(answers, now, history.exam_date())
    queue = in_drill_order(entries, skills, now, Draw(seed, "drill"))
    queue.sort(key=lambda entry: entry not in named)
    if mistakes:
        queue = [entry for entry in queue if entry.id in skills and skills[entry.id].was_missed]
        if not queue:
            click.echo("There are no mistakes to replay.")
            return
    queue = queue[:count] if mistakes else with_repeats(queue, count)
    session = Session(history, seed, count, banks, pacing_exam(selection.seen_in))
    session.run(queue, promised=queue if mistakes else named)
    repeated = terminal.repeated_options(history_path, banks)
    click.echo(f"To see where you stand: bayesdrill progress{repeated}")
