"""Loading questions: one folder a topic, one Python file a question."""

import ast
import importlib.util
import re
import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import cast

from bayesdrill.bank_files import BUILT_IN, TOPICS, question_paths
from bayesdrill.errors import BayesdrillError
from bayesdrill.questions.authoring import QuestionError, Template, question
from bayesdrill.questions.carets import refuse_carets

_BUILT_IN = BUILT_IN.resolve()
_HEADING = re.compile(r'"""(?P<title>[^\\\n]+?)\.?(?:"""|\n)(?s:.*?)\n@(?P<call>question\(.*\))\n')


@dataclass(frozen=True)
class Entry:
    id: str
    topic: str
    title: str
    template: Template
    path: Path

    @property
    def teaching_order(self) -> tuple[int, str, int, str]:
        place = TOPICS.index(self.topic) if self.topic in TOPICS else len(TOPICS)
        return place, self.topic, self.template.level, self.id


def load_bank(own: Iterable[Path] = ()) -> dict[str, Entry]:
    """The built-in questions and those in an instructor's own folders, by ID, in teaching order."""
    entries = [
        (_listed_entry if path.is_relative_to(_BUILT_IN) else load_entry)(name, path)
        for name, path in question_paths(own).items()
    ]
    return {entry.id: entry for entry in sorted(entries, key=lambda x: x.teaching_order)}


def describe_fault(path: Path, error: Exception) -> str:
    """The file, the line if the fault has one, and what went wrong."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    message = str(error)
    if isinstance(error, SyntaxError):
        lines, message = [error.lineno], error.msg
    kind = "" if isinstance(error, BayesdrillError) else f"{type(error).__name__}: "
    return f"{path}{f', line {lines[-1]}' if lines else ''}: {kind}{message}"


def load_entry(question_id: str, path: Path) -> Entry:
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
    return Entry(question_id, question_id.partition("/")[0], title, templates[0], path)


def _listed_entry(question_id: str, path: Path) -> Entry:
    """A built-in question, which is not run until it is set. A sheet sets few of them."""
    found = _HEADING.match(path.read_text("utf-8"))
    if not found:
        return load_entry(question_id, path)
    loaded = cache(lambda: load_entry(question_id, path).template)
    keywords = cast(ast.Call, ast.parse(found["call"], mode="eval").body).keywords
    marking = question(**{str(x.arg): ast.literal_eval(x.value) for x in keywords})
    template = marking(lambda draw: loaded().make(draw))
    return Entry(question_id, question_id.partition("/")[0], found["title"], template, path)
