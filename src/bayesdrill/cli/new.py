"""`bayesdrill new`"""

import re
from pathlib import Path

import click

from bayesdrill.catalogue.files import is_built_in, plain_name, question_files, question_paths
from bayesdrill.cli import options
from bayesdrill.cli.terminal import quoted
from bayesdrill.errors import BayesdrillError, printable, unknown_name
from bayesdrill.folders import create_file, make_folder


@click.command()
@click.argument("question_id", metavar="ID")
@options.own_bank_option
@click.option("--python", "as_python", is_flag=True, help="Write it in Python, not in Markdown.")
@click.option("--copy", is_flag=True, help="Copy the built-in question, which yours then replaces.")
def new(question_id: str, bank: Path, as_python: bool, copy: bool) -> None:
    """Start a question of your own, from a working example.

    \b
        bayesdrill new conjugate/weevils --bank my-bank
        bayesdrill new conjugate/germination --copy --bank my-bank
    """
    from bayesdrill.render.templating import TEMPLATES

    question_id = plain_name(question_id)
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,40}/[a-z0-9][a-z0-9-]{0,60}", question_id):
        raise BayesdrillError(
            "An ID is a topic and a name, in letters, digits and hyphens, as in conjugate/weevils."
        )
    paths = question_paths([bank] if question_files(bank) else [])
    taken = paths.get(question_id)
    if taken and not is_built_in(taken):
        raise BayesdrillError(f"{question_id} is already in {taken}. Choose another name.")
    if taken and not copy:
        raise BayesdrillError(
            f"{question_id} is already in the built-in bank. Choose another name, or add --copy to "
            "reword that question."
        )
    if copy and not taken:
        raise BayesdrillError(unknown_name("built-in question", question_id, paths))
    source = taken or TEMPLATES / f"new_question.{'py' if as_python else 'md'}"
    topic, name = question_id.split("/")
    stem = name.replace("-", "_") if source.suffix == ".py" else name
    path = bank / topic / f"{stem}{source.suffix}"
    make_folder(path.parent)
    create_file(path, source.read_bytes())
    click.echo(printable(f"Wrote {path}. Change it, and then try it:"))
    for command in (f"show {question_id} --solution", f"audit {question_id}"):
        click.echo(f"  bayesdrill {command} --bank {quoted(bank)}")
