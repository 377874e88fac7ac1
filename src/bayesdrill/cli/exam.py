"""`bayesdrill exam`"""

import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesdrill.cli import options, parallel, terminal, user_files
from bayesdrill.errors import BayesdrillError, counted, printable
from bayesdrill.folders import new_folder

if TYPE_CHECKING:
    from bayesdrill.exams.issuing import Outcome
    from bayesdrill.exams.printing import Printed
    from bayesdrill.exams.sittings import Sitting
    from bayesdrill.papers.paper import Candidate

_PAPERS_WORTH_A_PROCESS = 4


@click.command()
@click.argument("blueprint_path", metavar="BLUEPRINT", type=options.FILE)
@options.file_option("--roster", help="Write a personal paper for each student in this class list.")
@click.option(
    "--versions",
    type=click.IntRange(1, 26),
    metavar="N",
    help="Write N versions, named A, B and so on.",
)
@click.option(
    "--resit",
    multiple=True,
    metavar="ID",
    help="Write a re-sit paper, with new numbers, for this student or version.",
)
@click.option(
    "--sitting",
    "number",
    type=click.IntRange(2, 99),
    metavar="N",
    help="A later sitting with its own key, for late students. With --resit, 2 by default.",
)
@click.option(
    "--format",
    "formats",
    multiple=True,
    type=click.Choice(["pdf", "docx"], case_sensitive=False),
    help="docx adds a Word file beside each PDF.",
)
@click.option("--bubbles", is_flag=True, help="Also write bubble answer sheets, for scan to read.")
@options.avoid_option
@options.bank_option
@options.output_option("The exam's folder. By default, a new one.")
def exam(
    blueprint_path: Path,
    roster: Path | None,
    versions: int | None,
    resit: tuple[str, ...],
    number: int | None,
    formats: tuple[str, ...],
    bubbles: bool,
    avoid: tuple[Path, ...],
    banks: tuple[Path, ...],
    output: Path | None,
) -> None:
    """Write an exam. Every paper has the same questions, with its own numbers.

    Hand out what is in students/, and keep instructor/. Run it again on the same folder to add
    late students, to correct emails, or to finish an interrupted run.

    \b
        bayesdrill exam quiz.toml --roster class.csv -o quiz
        bayesdrill exam quiz.toml --resit 007 -o quiz
    """
    from bayesdrill.exams import additions, answer_sheets, candidates, issuing
    from bayesdrill.exams.design import Design
    from bayesdrill.exams.sittings import Sitting
    from bayesdrill.marking.students import read_roster
    from bayesdrill.papers.blueprint import read_blueprint
    from bayesdrill.papers.choosing import Chooser
    from bayesdrill.papers.planning import plan_blueprint
    from bayesdrill.questions.bank import load_bank

    if sum(map(bool, (roster, versions, resit))) != 1:
        raise click.UsageError(
            "Give one of --roster FILE, --versions N and --resit ID. To add late students and set "
            "a re-sit, run it once for each."
        )
    blueprint = read_blueprint(blueprint_path, Sitting(output).instructor if output else None)
    wanted = (
        candidates.students(read_roster(roster)) if roster else candidates.versions(versions or 0)
    )
    number = number or (2 if resit else 1)
    avoided, notices = user_files.asked_in(avoid), []
    if output and (issued := Sitting(output).issued()):
        sitting = Sitting(output, number)
        origin = issued.origin
        items = issued.items if number > 1 and blueprint.marked_by.allowed_marks else origin.items
        design = Design(blueprint, origin.questions, banks, int(issued.seed), number, items)
        notices = additions.check(design, sitting, issued, avoided)
        if bubbles and not origin.bubbles:
            notices.append(
                "Earlier papers ask for answers in their own grid. Tell those students to use the "
                "bubble sheet."
            )
        bubbles = bubbles or origin.bubbles or answer_sheets.has_sheets(sitting)
        del issued
        wanted = (
            additions.resitting(sitting, resit) if resit else additions.belonging(sitting, wanted)
        )
    elif number > 1:
        raise BayesdrillError("For a later sitting, give -o the folder of the issued exam.")
    else:
        seed = secrets.randbits(128)
        chooser = Chooser(load_bank(banks), blueprint.marked_by, seed, avoided)
        slots = plan_blueprint(chooser, blueprint)
        ids, items = tuple(slot.id for slot in slots), tuple(slot.item for slot in slots)
        design = Design(blueprint, ids, banks, seed, items=items)
    design = replace(design, bubbles=bubbles)
    issuing.check(design, Sitting(output, number) if output else None, wanted)
    sitting = Sitting(output or new_folder("exam"), number)
    if not output:
        terminal.notify(f"Writing {sitting.folder}. To add to it later, give -o {sitting.folder}")
    outcome = issuing.issue(design, sitting, wanted, _spread, "docx" in formats)
    if roster and outcome.added:
        first = outcome.added[0]
        terminal.notify(
            f"The first new paper has the ID {first.id}, the name {first.name or '(none)'} and the "
            f"email {first.email or '(none)'}."
        )
    if resit and len(outcome.added) < len(wanted):
        notices.append(
            f"Those who had a paper in sitting {number} keep it. For new numbers again, give "
            f"{sitting.next_option}."
        )
    for notice in [*notices, *outcome.notices]:
        terminal.notify(notice)
    click.echo(printable(_closing(outcome, sitting)))
    if bubbles:
        click.echo(printable(_about_bubbles(sitting)))


def _about_bubbles(sitting: "Sitting") -> str:
    from bayesdrill.exams.answer_sheets import ANSWER_SHEETS

    folder = terminal.quoted(sitting.folder if sitting.number == 1 else sitting.instructor)
    return (
        f"Answer sheets, to print on one side: {sitting.instructor / ANSWER_SHEETS}\n"
        f"To read them: bayesdrill scan {folder} SCANS.pdf -o responses.csv"
    )


def _spread(
    work: Callable[["Candidate"], "Printed"], jobs: Sequence["Candidate"]
) -> Iterable["Printed"]:
    results = parallel.spread(work, jobs, _PAPERS_WORTH_A_PROCESS)
    return parallel.with_progress(results, len(jobs), "Setting papers")


def _closing(outcome: "Outcome", sitting: "Sitting") -> str:
    from bayesdrill.errors import listed
    from bayesdrill.exams.hall_files import PRINT_RUN
    from bayesdrill.render.worksheet_files import RESPONSES

    added = [candidate.id for candidate in outcome.added]
    change = f" New: {listed(added) or 'none'}." * (len(added) < outcome.total)
    key = sitting.folder if sitting.number == 1 else sitting.instructor
    return (
        f"{sitting.students} holds {counted(outcome.total, 'paper')}.{change}\n"
        f"To print on both sides: {sitting.instructor / PRINT_RUN}\n"
        f"To mark: {terminal.grade_command(key, sitting.instructor / RESPONSES)}"
    )
