"""`bayesdrill completion`"""

import click
from click.shell_completion import get_completion_class


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a script for Tab completion.

    It completes commands, options, topics and IDs. Add a line like this to your shell's start-up
    file:

    \b
        eval "$(bayesdrill completion bash)"
    """
    completer = get_completion_class(shell)
    assert completer
    root = context.find_root().command
    click.echo(completer(root, {}, "bayesdrill", "_BAYESDRILL_COMPLETE").source())
