"""`bayesdrill grade`"""

from pathlib import Path

import click

from bayesdrill.cli import common
from bayesdrill.errors import printable
from bayesdrill.folders import new_folder, save_beside_earlier


@click.command()
@click.argument("key_path", metavar="KEY", type=click.Path(exists=True, path_type=Path))
@click.argument("responses", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@common.output_option("Where marks.csv goes. By default a new folder, or nowhere with --json.")
@common.json_option
def grade(key_path: Path, responses: Path, output: Path | None, as_json: bool) -> None:
    """Mark a sheet of answers.

    KEY is a key file, or a folder written by `worksheet`. RESPONSES is a CSV file or a workbook,
    with a `student` column and one column for each label:

    \b
        student,Q1a,Q1b,Q2
        007,2/3,0.25,B
    """
    from bayesdrill.marking.key_file import load_key
    from bayesdrill.marking.outputs import marks_csv, marks_record
    from bayesdrill.marking.responses import read_responses
    from bayesdrill.marking.scripts import mark_scripts

    key = load_key(key_path)
    sheet = read_responses(responses, key.labels)
    scripts = mark_scripts(key, sheet.responses)
    saved = None
    if output or not as_json:
        folder = output or new_folder("marks")
        saved = save_beside_earlier(folder / "marks.csv", marks_csv(scripts, key.labels))
    if as_json:
        common.print_json(marks_record(scripts))
    else:
        from bayesdrill.render.terminal_marks import script_terminal

        common.print_rich(*map(script_terminal, scripts))
    for notice in sheet.notices:
        common.notify(notice)
    if saved:
        click.echo(printable(f"The marks are in {saved}"), err=as_json)
