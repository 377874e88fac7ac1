"""`bayesdrill practice`"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesdrill.cli import options, parallel, terminal, user_files
from bayesdrill.errors import BayesdrillError, printable
from bayesdrill.folders import refuse_existing

if TYPE_CHECKING:
    from bayesdrill.catalogue.selection import Selection
    from bayesdrill.pages.content import Data


@click.command()
@options.selection_options
@options.variants_option(5)
@options.title_option
@options.seed_option(bits=128)
@options.bank_option
@options.output_file_option("The HTML file to write.")
def practice(
    selection: "Selection",
    variants: int,
    title: str | None,
    seed: int,
    banks: tuple[Path, ...],
    output: Path,
) -> None:
    """Write an offline page of lessons and questions. It marks itself, so it holds its answers.

    \b
        bayesdrill practice --seen-in gate -o practice.html
    """
    from bayesdrill.catalogue.headings import subject_of

    refuse_existing(output)
    entries = selection.required(user_files.read_headings(banks))
    names, title = [entry.id for entry in entries], title or f"{subject_of(entries)} practice"
    topics = list(dict.fromkeys(entry.topic for entry in entries))
    work, jobs = partial(_page_data, size=variants, seed=seed, banks=banks), [*names, *topics]
    done = parallel.over_questions(work, jobs, variants)
    results = list(parallel.with_progress(done, len(jobs), "Solving variants"))
    for notice in (one for one in results if isinstance(one, str)):
        terminal.notify(notice)
    made = {str(one["id"]): one for one in results if not isinstance(one, str)}
    if not (questions := [made[name] for name in names if name in made]):
        raise BayesdrillError("No question could be set.")
    from bayesdrill.pages.bundle import study_page
    from bayesdrill.questions.working import WORKING_RULE

    used = {question["topic"] for question in questions}
    data: Data = {"questions": questions, "topics": [made[x] for x in topics if x in used]}
    page = study_page("practice", data, heading=title, working_rule=WORKING_RULE)
    user_files.save_output(output, page, ".html")
    click.echo(printable(f"Open {output} in a browser, or copy it to your phone."))


def _page_data(name: str, size: int, seed: int, banks: tuple[Path, ...]) -> "Data | str":
    """`name` is a question's ID, or a topic."""
    from bayesdrill.pages.practice import practice_question, practice_topic

    if "/" in name:
        return practice_question(name, size=size, seed=seed, banks=banks)
    return practice_topic(name, banks)
