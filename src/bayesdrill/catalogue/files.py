"""Where questions' files are, and how they are classed. Nothing here runs one."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Literal

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.files import decode, read_bytes

BUILT_IN = Path(str(files("bayesdrill.question_bank"))).resolve()
LESSON_FILE = "_lesson.md"
_MOST_BYTES = 1_000_000
BAYESIAN_TOPICS = (
    "bayes-rule", "conjugate", "priors", "intervals", "prediction", "bayes-factors", "decision",
    "shrinkage", "empirical-bayes", "sampling", "diagnostics", "model-checking", "regression",
)  # fmt: skip
TOPICS = (
    *BAYESIAN_TOPICS, "distributions", "joint-distributions", "likelihood", "estimation", "testing",
)  # fmt: skip

Level = Literal[1, 2, 3]
AskedIn = Literal["gate", "iss", "csir"]


def plain_name(typed: str) -> str:
    """An ID or topic, however its case, hyphens and slash were typed."""
    return typed.strip().lower().replace("_", "-").replace("\\", "/")


def question_paths(own: Iterable[Path]) -> dict[str, Path]:
    """Each question's file, by ID. An instructor's file replaces a built-in one with its ID."""
    folders = dict.fromkeys(path.resolve() for path in own)
    return _with_folders(_built_in_paths(), [x for x in folders if x != BUILT_IN])


@cache
def _built_in_paths() -> dict[str, Path]:
    return _with_folders({}, [BUILT_IN])


def _with_folders(earlier: dict[str, Path], folders: Iterable[Path]) -> dict[str, Path]:
    found = dict(earlier)
    for folder in folders:
        paths = question_files(folder)
        if not (paths or lesson_files(folder)):
            raise BayesdrillError(
                f"{folder} holds no question files, such as conjugate/mine.md, and no lessons."
            )
        for path in paths:
            name = plain_name(f"{path.parent.name}/{path.stem}")
            if name in found and (is_built_in(path) or not is_built_in(found[name])):
                raise BayesdrillError(f"{path} and {found[name]} have the same ID. Rename one.")
            found[name] = path
    return found


def question_files(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted([*folder.glob("*.*"), *folder.glob("*/*.*")])
        if path.suffix.lower() == ".md" or path.suffix == ".py"
        if path.stem.lower() != "readme"
        if not any(name.startswith(("_", ".")) for name in path.parts[len(folder.parts) :])
    ]


def lesson_files(folder: Path) -> list[Path]:
    return sorted([*folder.glob(LESSON_FILE), *folder.glob(f"[!_.]*/{LESSON_FILE}")])


def is_built_in(path: Path) -> bool:
    return path.parent.parent == BUILT_IN


def read_source(path: Path) -> str:
    """A question's text, however its editor encoded it and ended its lines."""
    if is_built_in(path):
        return path.read_text("utf-8")
    return "\n".join(decode(read_bytes(path, _MOST_BYTES)).splitlines())
