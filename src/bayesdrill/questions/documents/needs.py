"""Which of a document's parts must be solved, when only some of them are asked."""

import re
from collections.abc import Iterable, Iterator, Mapping
from string import ascii_lowercase

from bayesdrill.questions.documents.models import DocumentModel
from bayesdrill.questions.documents.outline import Outline, Passage
from bayesdrill.questions.documents.syntax import spelt

_NAME = re.compile(r"[A-Za-z]\w*")
_PLACEHOLDER = re.compile(r"<<.*?>>", re.DOTALL)
_ANSWER_NAME = re.compile(r"[A-Za-z]\w*(?= *=(?!=)|$)")


def needed_parts(outline: Outline, asked: str, values: Mapping[str, object]) -> set[int]:
    """The places of the asked parts, and of any part whose answer they or the shared text name."""
    places = range(len(outline.parts))
    needed = {k for k in places if ascii_lowercase[k : k + 1] in set(asked)}
    # Only the author vouches for a ticked option, and only on draws that suit every part.
    if not needed or any(outline.parts[k].options for k in needed):
        return set(places)
    shared = (formula for passage in outline.others.values() for formula in _formulas(passage))
    used = _names([*_PLACEHOLDER.findall(outline.stem), *outline.charts, *shared])
    for value in values.values():
        # Text may be put into a formula, and a model takes its numbers by name.
        if isinstance(value, DocumentModel):
            used.update(value.model.open_names)
        else:
            used |= _names(_texts(value))
    for k in reversed(places):
        if k in needed or used & _names_given(outline.parts[k]):
            needed.add(k)
            used |= _names(_formulas(outline.parts[k]))
    return needed


def _names_given(part: Passage) -> set[str]:
    answer = _ANSWER_NAME.match(spelt(part.fields.get("answer", "")))
    return _names([part.fields.get("parameters", ""), answer[0] if answer else ""])


def _formulas(passage: Passage) -> Iterator[str]:
    items = [*passage.options, *passage.slips]
    yield from passage.fields.values()
    yield from (item.key for item in items)
    for text in (passage.prompt, passage.working, *(x for i in items for x in (i.text, i.reason))):
        yield from _PLACEHOLDER.findall(text)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        yield from (text for item in value for text in _texts(item))


def _names(formulas: Iterable[str]) -> set[str]:
    return set(_NAME.findall(spelt(re.sub('["“”]', " ", " ".join(formulas)))))
