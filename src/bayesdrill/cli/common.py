"""Options and output that several commands share."""

import os
import secrets
from collections.abc import Callable, Container, Iterable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from bayesdrill.bank_files import TOPICS, question_paths
from bayesdrill.errors import BayesdrillError, one_line, printable
from bayesdrill.folders import create_file, make_folder

if TYPE_CHECKING:
    from rich.console import RenderableType

Command = Callable[..., None]

_WIDEST = 100
_LONGEST_TITLE = 200
_MOST_QUESTIONS = _MOST_VARIANTS = 200
_MOST_CHARACTERS = 100_000


def completing(names: Callable[[], Iterable[str]]) -> Callable[[object, object, str], list[str]]:
    return lambda _, __, typed: [name for name in names() if name.startswith(typed)]


complete_id = completing(lambda: question_paths([]))

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

avoid_option = click.option(
    "--avoid",
    multiple=True,
    metavar="DIR",
    type=click.Path(exists=True, path_type=Path),
    help="Skip the questions of this earlier sheet or exam.",
)
bank_option = click.option(
    "--bank",
    "banks",
    multiple=True,
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Add your own questions. This runs the Python files in DIR.",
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
    default="plain",
    metavar="S",
    shell_complete=completing(lambda: ["plain", "gate", "jam", "iss", "icar"]),
    help="plain (the default), gate, jam, iss or icar.",
)
_SELECT = [
    click.option(
        "--topic",
        "topics",
        multiple=True,
        metavar="T",
        shell_complete=completing(lambda: TOPICS),
        help="Take from this topic.",
    ),
    click.option(
        "--question",
        "questions",
        multiple=True,
        metavar="ID",
        shell_complete=complete_id,
        help="Take this one.",
    ),
    click.option(
        "--exclude",
        multiple=True,
        metavar="ID",
        shell_complete=complete_id,
        help="Leave this one out.",
    ),
    click.option(
        "--level",
        "levels",
        multiple=True,
        type=click.Choice([1, 2, 3]),
        help="Keep only this level. 1 is the easiest.",
    ),
    click.option(
        "--seen-in",
        multiple=True,
        type=click.Choice(["gate", "iss", "csir"], case_sensitive=False),
        help="Keep only the skills that this exam has asked.",
    ),
]


def selection_options(command: Command) -> Command:
    """Adds the options that choose questions, and passes them on as one `selection`."""

    @wraps(command)
    def with_selection(**options: Any) -> None:
        from bayesdrill.questions.selection import Selection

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


def output_option(what: str) -> Callable[[Command], Command]:
    return click.option("-o", "--output", metavar="DIR", type=click.Path(path_type=Path), help=what)


def output_file_option(what: str) -> Callable[[Command], Command]:
    kind = click.Path(dir_okay=False, path_type=Path)
    return click.option("-o", "--output", required=True, metavar="FILE", type=kind, help=what)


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
        help=f"How many of each question: {default} by default.",
    )


def title_option(default: str) -> Callable[[Command], Command]:
    def checked(_: click.Context, __: click.Parameter, title: str) -> str:
        if len(title) > _LONGEST_TITLE:
            raise click.BadParameter(f"a title has at most {_LONGEST_TITLE} characters.")
        return one_line(title)

    return click.option(
        "--title", default=default, metavar="T", callback=checked, help="The heading to print."
    )


def save_output(path: Path, content: bytes, suffix: str) -> None:
    make_folder(path.parent)
    create_file(path, content)
    if path.suffix.lower() != suffix:
        notify(f"Rename {path} to end in {suffix}, or other programs may not open it.")


def again(history: Path | None, banks: Iterable[Path]) -> str:
    """These options, for a command that the user is told to run next."""
    options = [("--history", history)] * bool(history) + [("--bank", bank) for bank in banks]
    return "".join(f" {name} {quoted(path)}" for name, path in options if path)


def note_unloaded(answered: Iterable[str], loaded: Container[str]) -> None:
    if unknown := sorted({name for name in answered if name not in loaded}):
        notify(f"To review {', '.join(unknown[:5])}, add the --bank DIR that holds it.")


def asked_in(folders: Iterable[Path]) -> set[str]:
    from bayesdrill.marking.key_file import find_key, load_key

    keys = (load_key(find_key(folder)) for folder in folders)
    return {part.question for key in keys for paper in key.papers for part in paper.parts}


def model_text(model: str) -> str:
    """The argument itself, or the file that it names."""
    from bayesdrill.marking.files import decode, read_bytes

    # Unlike Path.is_file, this takes a long model for what it is, not for a faulty name.
    if os.path.isfile(model):  # noqa: PTH113
        model = decode(read_bytes(Path(model)))
    elif not set(model) & set("~∼"):
        raise BayesdrillError(
            f"{model[:80]!r} is neither a file nor a model. Put a model in quotation marks, as in "
            '"theta ~ Beta(1, 1); x ~ Binomial(10, theta); x = 7".'
        )
    if len(model) > _MOST_CHARACTERS:
        raise BayesdrillError(f"A model has at most {_MOST_CHARACTERS} characters.")
    return model


def quoted(path: Path) -> str:
    """For a command that the user may paste."""
    return printable(f'"{path}"' if " " in str(path) else str(path))


def notify(text: str) -> None:
    click.echo(printable(text), err=True)


def print_json(value: object) -> None:
    from bayesdrill.marking.key_file import to_json

    click.echo(to_json(value), nl=False)


def print_rich(*renderables: "RenderableType") -> None:
    from rich.console import Console

    console = Console()
    console.width = min(console.width, _WIDEST) if console.is_terminal else _WIDEST
    for renderable in renderables:
        if isinstance(renderable, str):
            click.echo(printable(renderable))
            continue
        with console.capture() as captured:
            console.print(renderable)
        click.echo("\n".join(line.rstrip() for line in captured.get().split("\n")), nl=False)
