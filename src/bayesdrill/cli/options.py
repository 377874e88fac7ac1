"""Options that several commands share."""

import secrets
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click
from click.core import ParameterSource

from bayesdrill.catalogue.files import TOPICS, AskedIn, Level, question_paths
from bayesdrill.errors import one_line
from bayesdrill.folders import refuse_handout_folder
from bayesdrill.marking.scheme_names import EXAM_SCHEMES, PLAIN

Command = Callable[..., None]

_LONGEST_TITLE = 200
_MOST_QUESTIONS = _MOST_VARIANTS = 200


def completing(names: Callable[[], Iterable[str]]) -> Callable[[object, object, str], list[str]]:
    return lambda _, __, typed: [name for name in names() if name.startswith(typed)]


def _not_handed_out(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path:
        refuse_handout_folder(path)
    return path


complete_id = completing(lambda: question_paths([]))

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

avoid_option = click.option(
    "--avoid",
    multiple=True,
    metavar="DIR",
    type=click.Path(exists=True, path_type=Path),
    help="Skip the questions of this earlier sheet or exam.",
)
own_bank_option = click.option(
    "--bank",
    default="my-bank",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    callback=_not_handed_out,
    help="The folder of your own questions: my-bank by default.",
)
bank_option = click.option(
    "--bank",
    "banks",
    multiple=True,
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Add your own questions and lessons. Any Python files in DIR are run.",
)
history_option = click.option(
    "--history",
    "history_path",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where your answers are kept. By default, in your own data folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
scheme_option = click.option(
    "--scheme",
    default=PLAIN,
    metavar="S",
    shell_complete=completing(lambda: [PLAIN, *EXAM_SCHEMES]),
    help=f"The style and marking: {PLAIN} (the default), or one of {', '.join(EXAM_SCHEMES)}.",
)
_SELECT = [
    click.option(
        "--topic",
        "topics",
        multiple=True,
        metavar="T",
        shell_complete=completing(lambda: TOPICS),
        help="Take questions from this topic.",
    ),
    click.option(
        "--question",
        "questions",
        multiple=True,
        metavar="ID",
        shell_complete=complete_id,
        help="Take this question.",
    ),
    click.option(
        "--exclude",
        multiple=True,
        metavar="ID",
        shell_complete=complete_id,
        help="Leave this question out.",
    ),
    click.option(
        "--level",
        "levels",
        multiple=True,
        type=click.Choice(get_args(Level)),
        help="Keep only this level. 1 is the easiest.",
    ),
    click.option(
        "--seen-in",
        multiple=True,
        type=click.Choice(get_args(AskedIn), case_sensitive=False),
        help="Keep only the skills that this exam has asked.",
    ),
]


def selection_options(command: Command) -> Command:
    """Adds the options that choose questions, and passes them on as one `selection`."""

    @wraps(command)
    def with_selection(**options: Any) -> None:
        from bayesdrill.catalogue.selection import Selection

        fields = {name: options.pop(name) for name in Selection.__dataclass_fields__}
        command(selection=Selection(**fields), **options)

    decorated: Command = with_selection
    for option in reversed(_SELECT):
        decorated = option(decorated)
    return decorated


def seed_option(bits: int) -> Callable[[Command], Command]:
    return click.option(
        "--seed",
        type=int,
        metavar="N",
        default=lambda: secrets.randbits(bits),
        help="The same seed gives the same output. By default it is random.",
    )


def file_option(*names: str, help: str) -> Callable[[Command], Command]:
    """Click would keep only the last of several, and pass over the other files' rows."""

    def only(_: click.Context, __: click.Parameter, paths: tuple[Path, ...]) -> Path | None:
        if len(paths) > 1:
            raise click.BadParameter("it takes one file. Join them, or give one to each run.")
        return paths[0] if paths else None

    return click.option(*names, type=FILE, metavar="FILE", multiple=True, callback=only, help=help)


def output_option(what: str) -> Callable[[Command], Command]:
    return _output(metavar="DIR", type=click.Path(path_type=Path), help=what)


def output_file_option(what: str, required: bool = True) -> Callable[[Command], Command]:
    kind = click.Path(dir_okay=False, path_type=Path)
    return _output(required=required, metavar="FILE", type=kind, help=what)


def _output(**settings: Any) -> Callable[[Command], Command]:
    return click.option("-o", "--output", callback=_not_handed_out, **settings)


def count_option(default: int) -> Callable[[Command], Command]:
    return click.option(
        "-n",
        "count",
        default=default,
        metavar="N",
        type=click.IntRange(1, _MOST_QUESTIONS),
        help=f"How many questions: {default} by default.",
    )


def was_given(name: str) -> bool:
    """Whether the user typed the option with this parameter name."""
    return click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT


def variants_option(default: int) -> Callable[[Command], Command]:
    return click.option(
        "--variants",
        default=default,
        metavar="N",
        type=click.IntRange(1, _MOST_VARIANTS),
        help=f"How many variants of each question: {default} by default.",
    )


def _checked_title(_: click.Context, __: click.Parameter, title: str | None) -> str | None:
    if title and len(title) > _LONGEST_TITLE:
        raise click.BadParameter(f"a title has at most {_LONGEST_TITLE} characters.")
    return title and one_line(title)


title_option = click.option(
    "--title", metavar="T", callback=_checked_title, help="The heading to print."
)
