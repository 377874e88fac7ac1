"""`bayesdrill new`"""

import re
from pathlib import Path

import click

from bayesdrill.bank_files import plain_name, question_paths
from bayesdrill.cli.terminal import quoted
from bayesdrill.errors import BayesdrillError, printable
from bayesdrill.folders import create_file, make_folder


@click.command()
@click.argument("question_id", metavar="ID")
@click.option(
    "--bank",
    default="my-bank",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of your own questions: my-bank by default.",
)
def new(question_id: str, bank: Path) -> None:
    """Start a question of your own, as a working file to change.

    \b
        bayesdrill new conjugate/weevils --bank my-bank
    """
    from bayesdrill.render.templating import TEMPLATES

    question_id = plain_name(question_id)
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,40}/[a-z0-9][a-z0-9-]{0,60}", question_id):
        raise BayesdrillError(
            "An ID is a topic and a name, in letters, digits and hyphens, as in conjugate/weevils."
        )
    own = [bank] if any(bank.glob("*/*.py")) else []
    if taken := question_paths(own).get(question_id):
        raise BayesdrillError(f"{question_id} is already in {taken}. Choose another name.")
    topic, name = question_id.split("/")
    path = bank / topic / f"{name.replace('-', '_')}.py"
    make_folder(path.parent)
    create_file(path, (TEMPLATES / "new_question.py").read_bytes())
    click.echo(printable(f"Wrote {path}. Change it, and then try it:"))
    for command in (f"show {question_id} --solution", f"audit {question_id}"):
        click.echo(f"  bayesdrill {command} --bank {quoted(bank)}")
