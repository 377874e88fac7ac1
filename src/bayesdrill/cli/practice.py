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
    from bayesdrill.pages.bundle import study_page
    from bayesdrill.pages.practice import practice_question, practice_topic
    from bayesdrill.questions.bank import load_bank
    from bayesdrill.questions.working import WORKING_RULE

    refuse_existing(output)
    entries = selection.required(load_bank(banks))
    names, title = [entry.id for entry in entries], title or f"{subject_of(entries)} practice"
    work = partial(practice_question, size=variants, seed=seed, banks=banks)
    results = list(parallel.over_questions(work, names, variants))
    for notice in (one for one in results if isinstance(one, str)):
        terminal.notify(notice)
    if not (questions := [one for one in results if not isinstance(one, str)]):
        raise BayesdrillError("No question could be set.")
    topics = dict.fromkeys(str(question["topic"]) for question in questions)
    data: dict[str, object] = {
        "questions": questions,
        "topics": [practice_topic(topic, banks) for topic in topics],
    }
    page = study_page("practice", data, heading=title, working_rule=WORKING_RULE)
    user_files.save_output(output, page, ".html")
    click.echo(printable(f"Open {output} in a browser, or copy it to your phone."))
