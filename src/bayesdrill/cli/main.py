"""The `bayesdrill` command."""

import atexit
import errno
import gc
import io
import sys

import click

from bayesdrill.cli.audit import audit
from bayesdrill.cli.completion import completion
from bayesdrill.cli.diagnose import diagnose
from bayesdrill.cli.drill import drill
from bayesdrill.cli.exam import exam
from bayesdrill.cli.export import export
from bayesdrill.cli.grade import grade
from bayesdrill.cli.importing import import_file
from bayesdrill.cli.learn import learn
from bayesdrill.cli.listing import list_questions
from bayesdrill.cli.mock import mock
from bayesdrill.cli.new import new
from bayesdrill.cli.parallel import tune_process
from bayesdrill.cli.practice import practice
from bayesdrill.cli.progress import progress
from bayesdrill.cli.sample import sample
from bayesdrill.cli.scan import scan
from bayesdrill.cli.show import show
from bayesdrill.cli.solve import solve
from bayesdrill.cli.worksheet import worksheet
from bayesdrill.errors import BayesdrillError, printable


class _Commands(click.Group):
    """Turns whatever the user can mend into one plain message."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BayesdrillError as error:
            raise click.ClickException(printable(str(error))) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(printable(_file_fault(error))) from None


def _file_fault(error: OSError) -> str:
    name = error.filename2 or error.filename
    if isinstance(error, PermissionError) and name:
        return (
            f"Cannot use {name}. If it is open in Excel or another program, close it and run this "
            "again. Otherwise check that you may read and write there."
        )
    if error.errno == errno.ENOSPC:
        return "The disk is full. Make room, and run this again."
    return f"{f'{name}: ' * bool(name)}{error.strerror or error}."


@click.group(
    cls=_Commands,
    commands=[
        worksheet,
        grade,
        exam,
        scan,
        export,
        learn,
        drill,
        progress,
        practice,
        mock,
        list_questions,
        show,
        solve,
        sample,
        diagnose,
        audit,
        new,
        import_file,
        completion,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="bayesdrill")
def main() -> None:
    """Statistics practice and exams, with checked keys.

    \b
    To study:         bayesdrill learn
    To practise:      bayesdrill drill
    To set a sheet:   bayesdrill worksheet -n 10 -o sheet
    To mark it:       bayesdrill grade sheet sheet/responses.xlsx
    For any command:  bayesdrill COMMAND --help
    """


def run() -> None:
    """The process's entry point. `main` leaves the interpreter's settings alone."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        # On Windows, a redirected stream would otherwise fail on the first Greek letter.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # A last sweep for garbage would only delay the exit.
    atexit.register(gc.freeze)
    tune_process()
    main(prog_name="bayesdrill")
