"""Reading and saving the files that several commands are given."""

import os
from collections.abc import Iterable
from pathlib import Path

from bayesdrill.catalogue.files import question_paths
from bayesdrill.catalogue.headings import Heading, in_teaching_order, read_heading
from bayesdrill.cli.terminal import notify
from bayesdrill.errors import BayesdrillError
from bayesdrill.folders import create_file, make_folder

_MOST_CHARACTERS = 100_000


def read_headings(banks: tuple[Path, ...]) -> dict[str, Heading]:
    """The bank's headings. The solver is loaded only for an instructor's Python question."""
    paths = question_paths(banks).items()
    return in_teaching_order(read_heading(*one) or _by_running(*one) for one in paths)


def _by_running(question_id: str, path: Path) -> Heading:
    from bayesdrill.questions.bank import run_python

    return run_python(question_id, path)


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
    elif not set(model) & set("~∼="):
        raise BayesdrillError(
            f"{model[:80]!r} is neither a file nor a model. Put a model in quotation marks, as in "
            '"theta ~ Beta(1, 1); x ~ Binomial(10, theta); x = 7".'
        )
    if len(model) > _MOST_CHARACTERS:
        raise BayesdrillError(f"A model has at most {_MOST_CHARACTERS} characters.")
    return model


def save_output(path: Path, content: bytes, suffix: str) -> None:
    make_folder(path.parent)
    create_file(path, content)
    if path.suffix.lower() != suffix:
        notify(f"Rename {path} to end in {suffix}, or other programs may not open it.")
