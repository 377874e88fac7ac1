"""A topic's lesson: Markdown whose numbers come from the same blocks as a question's."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from bayesdrill.catalogue.files import read_source
from bayesdrill.catalogue.headings import read_heading
from bayesdrill.prose.images import Images
from bayesdrill.prose.markdown import SPANS
from bayesdrill.questions.authoring import QuestionError
from bayesdrill.questions.bank import describe_fault
from bayesdrill.questions.documents.document import Document
from bayesdrill.questions.documents.outline import Line, titled_texts
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.lines import Text, at_line
from bayesdrill.questions.placeholders import Values
from bayesdrill.questions.proofing import Proofreader
from bayesdrill.solver import DisagreementError

_OTHER_HEADING = re.compile(r"^(#|#{4,}) .*", re.MULTILINE)


@dataclass(frozen=True)
class Lesson:
    sections: list[tuple[str, str]]
    """Each heading, with its text, both in Markdown. The opening text has an empty heading."""
    images: Images


class _NoDraw(Draw):
    """A lesson's words discuss its numbers, so every reader must see the same ones."""

    def choice(self, options: Sequence[object]) -> NoReturn:
        raise QuestionError("A lesson draws nothing at random. Give a fixed value, as in `n = 10`.")

    def shuffle(self, items: Iterable[object]) -> NoReturn:
        self.choice([])


def read_lesson(path: Path) -> Lesson:
    # For its report of a fault in the front matter.
    read_heading(path.parent.name, path)
    source, proofreader = read_source(path), Proofreader(path.parent)
    try:
        lines, scope = Document(source).run(_NoDraw())
        values = Values(scope.names, scope.interpreter.read)
        sections = [
            (_filled(title, values, proofreader), _filled(text, values, proofreader))
            for title, text in _numbered_sections(lines)
        ]
    except DisagreementError as error:
        raise DisagreementError(f"Stopped at {describe_fault(path, error)}") from error
    except Exception as error:
        raise QuestionError(describe_fault(path, error)) from error
    if not any(text for _, text in sections):
        raise QuestionError(f"{path} has no text. Write the lesson, or remove the file.")
    return Lesson([x for x in sections if any(x)], proofreader.images)


def _numbered_sections(lines: Sequence[Line]) -> Iterable[tuple[Text, Text]]:
    """Empty lines stand in for the blocks, so that the text after one keeps its line numbers."""
    prose = dict(lines)
    padded = [(number, prose.get(number, "")) for number in range(1, max(prose, default=0) + 1)]
    for title, text in titled_texts(padded):
        line = next((k for k, x in lines if x.startswith("##") and x.endswith(title)), 1)
        yield Text(title, line), text


def _filled(text: Text, values: Values, proofreader: Proofreader) -> str:
    if heading := _OTHER_HEADING.search(SPANS.sub("", text)):
        with at_line(text, heading[0][:8]):
            raise QuestionError("Start a heading with ##. The title belongs in the front matter.")
    return re.sub(r"\n{3,}", "\n\n", proofreader.read(values.explain(text), text))
