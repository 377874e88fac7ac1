"""One candidate's paper as bytes: the work that is spread over the cores."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from bayesdrill.errors import BayesdrillError
from bayesdrill.exams.design import Design
from bayesdrill.marking.key import KeyPaper, item_names
from bayesdrill.marking.key_file import compact_json
from bayesdrill.papers.paper import Candidate
from bayesdrill.render.document import build_sheet
from bayesdrill.render.pdf import UnprintableError, pdf_pages, sheet_pdf

Shape = tuple[tuple[str, str, Decimal], ...]


@dataclass(frozen=True)
class Printed:
    key: bytes
    shape: Shape
    """Each part's item name, kind and marks."""
    files: list[bytes]
    """In the order of `Sitting.files_of`."""
    images: dict[str, bytes]


def shape_of(key: KeyPaper) -> Shape:
    return tuple((part.label, part.kind, part.marks) for part in key.parts)


def item_shape(key: KeyPaper) -> Shape:
    """By each item's name, which holds wherever its question stands."""
    return tuple(
        (name, x.kind, x.marks) for name, x in zip(item_names(key), key.parts, strict=True)
    )


def print_paper(design: Design, candidate: Candidate, with_word: bool = False) -> Printed:
    paper = design.paper(candidate)
    key = paper.key_paper
    sheets = [build_sheet(paper, solved=x, bubbles=design.bubbles) for x in (False, True)]
    files = list(map(sheet_pdf, sheets))
    if with_word:
        from bayesdrill.render.word import sheet_docx

        files += map(sheet_docx, sheets)
    return Printed(compact_json(key), item_shape(key), files, paper.images)


def refuse_unprintable(candidates: Sequence[Candidate]) -> None:
    unusual = [one for one in candidates if not (one.id + one.name).isascii()]
    try:
        pdf_pages("lines", lines=[f"{one.id} {one.name}" for one in unusual])
    except UnprintableError as error:
        first = next(one for one in unusual if set(error.text) <= set(one.id + one.name))
        raise BayesdrillError(
            f"The PDF's fonts cannot print {error.text}, in {first.id} {first.name}. They have "
            "Latin, Greek, Cyrillic, Bengali, Devanagari, Gujarati, Gurmukhi, Kannada, Malayalam, "
            "Odia, Tamil and Telugu letters. Respell that name in the roster, or leave it empty "
            "for the student to write."
        ) from None
