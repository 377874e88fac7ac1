"""A row as the text of a question file, which is tried before it is saved."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import TypeVar

from bayesdrill.audit.keys import key_faults
from bayesdrill.audit.text import printing_faults, text_faults
from bayesdrill.errors import BayesdrillError
from bayesdrill.importing.answers import number_lines, number_of_marks, right_options
from bayesdrill.importing.escaping import as_markdown, as_title
from bayesdrill.importing.rows import Row, RowError
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.questions.bank import Entry
from bayesdrill.questions.documents.document import Document
from bayesdrill.questions.documents.parts import MOST_STATEMENTS_SHOWN
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.variants import Variant, set_question

T = TypeVar("T")

_PLAIN = SCHEMES["plain"]
_LONGEST_TITLE = 60
_MOST_OPTIONS = 8
_MOST_CHARACTERS = 20_000


def draft(row: Row) -> tuple[str, Variant]:
    """The file's text, and the question that it gives."""
    _refuse_incomplete(row)
    title = textwrap.shorten(as_title(row.question), _LONGEST_TITLE, placeholder=" ...")
    fields = [f"Marks: {number_of_marks(row)}"] if row.marks else []
    if not row.options:
        fields = [*number_lines(row), *fields]
    pieces = [
        f'---\ntitle: "{title}"\n---',
        as_markdown(row.question),
        "\n".join(_option_lines(row)) if row.options else "",
        "\n".join(fields),
        as_markdown(row.solution),
    ]
    text = "\n\n".join(filter(None, pieces)) + "\n"
    return text, _tried(text, title)


def unprintable(variants: Mapping[T, Variant]) -> Iterator[tuple[T, str]]:
    """Each that no PDF can hold, with the reason. They are tried together, and then by halves."""
    doubtful = [(key, x) for key, x in variants.items() if not _is_plain(x)]

    def search(batch: Sequence[tuple[T, Variant]]) -> Iterator[tuple[T, str]]:
        for fault in printing_faults([variant for _, variant in batch], _PLAIN) if batch else ():
            if len(batch) == 1:
                yield batch[0][0], fault
            else:
                yield from search(batch[: len(batch) // 2])
                yield from search(batch[len(batch) // 2 :])

    return search(doubtful)


def _is_plain(variant: Variant) -> bool:
    return "".join([*variant.as_asked, variant.solution]).isascii()


def _refuse_incomplete(row: Row) -> None:
    if row.fault:
        raise RowError(row.fault)
    if not row.question:
        raise RowError("It has no question.")
    if not row.answer:
        raise RowError("It has no answer.")
    if len("".join([row.question, *row.options, row.answer, row.solution])) > _MOST_CHARACTERS:
        raise RowError(f"It is over {_MOST_CHARACTERS} characters long.")
    if row.options and not 1 < len(row.options) <= _MOST_OPTIONS:
        raise RowError(f"A choice has 2 to {_MOST_OPTIONS} options, and it has {len(row.options)}.")


def _option_lines(row: Row) -> Iterator[str]:
    texts = [as_markdown(option, " ") for option in row.options]
    for letter, text in zip(ascii_uppercase, texts, strict=False):
        if not text:
            raise RowError(f"Option {letter} is empty, and a later one is not.")
        if (first := ascii_uppercase[texts.index(text)]) != letter:
            raise RowError(f"Options {first} and {letter} are the same.")
    right = right_options(row)
    if len(right) > 1 and len(texts) > MOST_STATEMENTS_SHOWN:
        raise RowError(f"With several right options, it may have {MOST_STATEMENTS_SHOWN} at most.")
    return (f"- [{'x' if k in right else ' '}] {text}" for k, text in enumerate(texts))


def _tried(text: str, title: str) -> Variant:
    try:
        entry = Entry("", Path(), title, make=Document(text).make)
        variant = set_question(entry.make(Draw(0)), entry, _PLAIN, "Q1", Draw(0))
    except BayesdrillError as error:
        raise RowError(str(error)) from None
    for fault in [*text_faults(variant), *key_faults(variant.parts[0], _PLAIN)]:
        raise RowError(fault.replace("Q1: the", "The"))
    return variant
