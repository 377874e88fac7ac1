"""The `sample` command to suggest for a model that `solve` cannot work out."""

import shlex

from bayesdrill.errors import BayesdrillError


def sample_advice(argument: str, text: str) -> str:
    """Lines to add to a refusal, or nothing if `sample` would refuse the model too.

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
        f"\nTo fit this model by simulation, run:\n  bayesdrill sample {_quoted(argument)}{sampler}"
    )


def _quoted(argument: str) -> str:
    """Double quotes where they are safe, since every shell reads those, on Windows too."""
    return shlex.quote(argument) if set(argument) & set('"$`\\!') else f'"{argument}"'
