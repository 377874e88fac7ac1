"""Where questions' files are, and how they are classed. Nothing here runs one."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Literal

from bayesdrill.errors import BayesdrillError

BUILT_IN = Path(str(files("bayesdrill.question_bank")))
TOPICS = (
    "bayes-rule", "conjugate", "priors", "intervals", "prediction", "bayes-factors", "decision",
    "shrinkage", "empirical-bayes", "sampling", "diagnostics", "model-checking", "regression",
)  # fmt: skip

Level = Literal[1, 2, 3]
AskedIn = Literal["gate", "iss", "csir"]


def plain_name(typed: str) -> str:
    """An ID or topic, however its case, hyphens and slash were typed."""
    return typed.strip().lower().replace("_", "-").replace("\\", "/")


def question_paths(own: Iterable[Path]) -> dict[str, Path]:
    """Each question's file, by ID. Nothing is run."""
    found: dict[str, Path] = {}
    for folder in dict.fromkeys(path.resolve() for path in [BUILT_IN, *own]):
        paths = [
            path
            for path in sorted([*folder.glob("*.py"), *folder.glob("*/*.py")])
            if not any(name.startswith(("_", ".")) for name in path.relative_to(folder).parts)
        ]
        if not paths:
            raise BayesdrillError(f"{folder} holds no question files, such as conjugate/mine.py.")
        for path in paths:
            name = plain_name(f"{path.parent.name}/{path.stem}")
            if found.setdefault(name, path) != path:
                raise BayesdrillError(f"{path}: the ID {name} is taken. Rename the file.")
    return found
