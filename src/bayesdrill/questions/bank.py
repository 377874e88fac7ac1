"""Loading questions: one folder a topic, and one Markdown or Python file a question."""

import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from bayesdrill.catalogue.files import plain_name, question_paths, read_source
from bayesdrill.catalogue.headings import Heading, in_teaching_order, read_heading
from bayesdrill.catalogue.selection import NEEDS_BANK
from bayesdrill.errors import BayesdrillError, unknown_name
from bayesdrill.questions.authoring import Question, QuestionError, Template
from bayesdrill.questions.carets import refuse_carets
from bayesdrill.questions.documents.document import Document
from bayesdrill.questions.draw import Draw, UnsuitableNumbersError
from bayesdrill.questions.lines import line_of


@dataclass(frozen=True, kw_only=True)
class Entry(Heading):
    make: Callable[[Draw], Question] = field(compare=False)


def load_bank(own: Iterable[Path] = ()) -> dict[str, Entry]:
    """The built-in questions and those in an instructor's own folders, by ID, in teaching order."""
    return in_teaching_order(load_entry(name, path) for name, path in question_paths(own).items())


def find_all(names: Iterable[str], own: Iterable[Path]) -> list[Entry]:
    """The questions with these IDs or topics. No other question's file is read."""
    paths, ids = question_paths(own), list[str]()
    for name in names:
        if not (found := [x for x in paths if plain_name(name) in (x, x.partition("/")[0])]):
            raise BayesdrillError(unknown_name("question", name, paths) + NEEDS_BANK)
        ids += found
    return [load_entry(one, paths[one]) for one in dict.fromkeys(ids)]


def load_entry(question_id: str, path: Path, asked: str = "") -> Entry:
    """Where its heading can be read alone, the rest waits until it is set. A sheet sets few.

    If only the parts with the `asked` letters will be set, each alone, others may go unsolved.
    """
    heading = read_heading(question_id, path)
    if heading is None:
        return run_python(question_id, path)

    @cache
    def maker() -> Callable[[Draw], Question]:
        if path.suffix == ".py":
            return run_python(question_id, path).make
        stand_alone = heading.alone is not None and set(asked) <= set(heading.alone)
        return partial(Document(read_source(path)).make, asked=asked * stand_alone)

    return Entry(**vars(heading), make=lambda draw: maker()(draw))


def remembering(entry: Entry) -> Entry:
    """The same question, which makes each of its draws only once."""

    @cache
    def outcome(*keys: str | int) -> Question | UnsuitableNumbersError:
        try:
            return entry.make(Draw(*keys))
        except UnsuitableNumbersError as error:
            return error.with_traceback(None)

    def make(draw: Draw) -> Question:
        if isinstance(made := outcome(*draw.keys), UnsuitableNumbersError):
            raise made
        return made

    return replace(entry, make=make)


def run_python(question_id: str, path: Path) -> Entry:
    refuse_carets(path)
    spec = importlib.util.spec_from_file_location(f"bayesdrill question {question_id}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise QuestionError(describe_fault(path, error)) from error
    templates = [value for value in vars(module).values() if isinstance(value, Template)]
    if len(templates) != 1:
        raise QuestionError(f"{path} must hold exactly one function marked @question.")
    if not (module.__doc__ or "").strip():
        raise QuestionError(f"{path} must open with a docstring, which is the question's title.")
    title = str(module.__doc__).strip().splitlines()[0].rstrip(".")
    return Entry(question_id, path, title, **vars(templates[0]))


def describe_fault(path: Path, error: Exception) -> str:
    """The file, the line if the fault has one, and what went wrong."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    line, message = lines[-1] if lines else line_of(error), str(error)
    if isinstance(error, SyntaxError):
        line, message = error.lineno, error.msg
    is_plain = isinstance(error, BayesdrillError) or path.suffix != ".py"
    kind = "" if is_plain else f"{type(error).__name__}: "
    return f"{path}{f', line {line}' if line else ''}: {kind}{message}"
