"""The `sample` command to suggest for a model that `solve` cannot work out."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager

from bayesdrill.cli.deadline import DeadlineError
from bayesdrill.errors import BayesdrillError


@contextmanager
def advising_sample(argument: str, text: str) -> Iterator[None]:
    """Adds the command to the refusal of a model that is too large or too slow."""
    from bayesdrill.solver.problem import TooHardError

    try:
        yield
    except (TooHardError, DeadlineError) as error:
        raise type(error)(f"{error}\n{sample_advice(argument, text)}".rstrip()) from None


def sample_advice(argument: str, text: str) -> str:
    """The command with its introduction, or nothing if `sample` would refuse the model too.

    `argument` is the model as it was typed, which may name a file, and `text` is the model itself.
    """
    import numpy as np

    from bayesdrill.mcmc.layout import Layout
    from bayesdrill.mcmc.program import Program
    from bayesdrill.mcmc.target import Target

    try:
        with np.errstate(all="ignore"):
            target = Target(Layout(Program(text), None))
    except BayesdrillError:
        return ""
    sampler = " --sampler gibbs" if target.discrete else ""
    return (
        f"To fit this model by simulation, run:\n  bayesdrill sample {_quoted(argument)}{sampler}"
    )


def _quoted(argument: str) -> str:
    """Double quotes where they are safe, since every shell reads those, on Windows too."""
    return shlex.quote(argument) if set(argument) & set('"$`\\!') else f'"{argument}"'
