"""What several commands print."""

from collections.abc import Container, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesdrill.errors import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

_WIDEST = 100


def quoted(path: Path) -> str:
    """For a command that the user may paste."""
    return printable(f'"{path}"' if " " in str(path) else str(path))


def grade_command(key: Path, responses: Path) -> str:
    return f"bayesdrill grade {quoted(key)} {quoted(responses)}"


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


def repeated_options(history: Path | None, banks: Iterable[Path]) -> str:
    """These options, for a command that the user is told to run next."""
    options = [("--history", history), *(("--bank", bank) for bank in banks)]
    return "".join(f" {name} {quoted(path)}" for name, path in options if path)


def note_unloaded(answered: Iterable[str], loaded: Container[str]) -> None:
    if unknown := sorted({name for name in answered if name not in loaded}):
        notify(f"To review {', '.join(unknown[:5])}, add the --bank DIR that holds it.")
