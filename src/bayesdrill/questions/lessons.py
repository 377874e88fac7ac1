"""A topic's lesson: Markdown whose numbers come from the same blocks as a question's."""

from dataclasses import dataclass
from pathlib import Path

from bayesdrill.catalogue.files import read_source
from bayesdrill.prose.images import Images
from bayesdrill.questions.authoring import QuestionError
from bayesdrill.questions.bank import describe_fault
from bayesdrill.questions.documents.document import Document
from bayesdrill.questions.documents.outline import titled_texts
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.placeholders import Values
from bayesdrill.questions.proofing import Proofreader
from bayesdrill.solver import DisagreementError


@dataclass(frozen=True)
class Lesson:
    sections: list[tuple[str, str]]
    """Each heading, with its Markdown. The opening text has an empty heading."""
    images: Images


def read_lesson(path: Path) -> Lesson:
    try:
        lines, scope = Document(read_source(path)).run(Draw("lesson"))
        proofreader = Proofreader(path.parent)
        values = Values(scope.names, scope.interpreter.read, proofreader.read)
        sections = [(title, values.explain(text)) for title, text in titled_texts(lines)]
    except DisagreementError as error:
        raise DisagreementError(f"Stopped at {path}. {error}") from error
    except Exception as error:
        raise QuestionError(describe_fault(path, error)) from error
    return Lesson([x for x in sections if any(x)], proofreader.images)
