"""A timed mock, in the style of one exam."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from bayesdrill.catalogue.selection import Selection
from bayesdrill.catalogue.topics import topic_title
from bayesdrill.errors import counted
from bayesdrill.marking.key_file import to_json
from bayesdrill.pages.bundle import study_page
from bayesdrill.pages.content import image_urls, variant_data
from bayesdrill.papers.assembly import pinned, sheet_notices
from bayesdrill.papers.blueprint import Blueprint
from bayesdrill.papers.choosing import Chooser
from bayesdrill.papers.offers import needs_calculator
from bayesdrill.papers.paper import Paper, draw_variants
from bayesdrill.papers.patterns import PATTERNS
from bayesdrill.papers.planning import plan_sheet
from bayesdrill.questions.bank import Entry
from bayesdrill.render.document import build_sheet


def mock_paper(
    chooser: Chooser, selection: Selection, count: int, minutes: int | None
) -> tuple[Paper, list[str]]:
    """The paper, and what its maker should be told."""
    scheme, pattern = chooser.scheme, PATTERNS[chooser.scheme.name]
    slots = sorted(plan_sheet(chooser, selection, count), key=lambda slot: slot.marks or 0)
    variants = tuple(draw_variants(slots, scheme, chooser.seed))
    marks = float(sum(variant.parts[0].marks for variant in variants))
    blueprint = Blueprint(
        f"{scheme.name.upper()}-style mock",
        minutes=minutes or math.ceil(round(marks * pattern.minutes_a_mark, 6)),
        scheme=scheme.name,
        section=pinned(slots),
    )
    paper = Paper(blueprint, chooser.seed, variants)
    notices = sheet_notices(chooser, slots, count)
    if not pattern.has_calculator and (hard := _calculator_items(paper, chooser.bank)):
        notices.append(
            f"The exam allows no calculator, but this selection has {counted(hard, 'item')} that "
            "may need one, so the page has one."
        )
    return paper, notices


def mock_page(paper: Paper, bank: Mapping[str, Entry], banks: Sequence[Path] = ()) -> bytes:
    scheme, sheet = paper.blueprint.marked_by, build_sheet(paper, solved=False)
    data: dict[str, object] = {
        "code": paper.code,
        "minutes": paper.blueprint.minutes,
        "penalties": {kind: float(share) for kind, share in scheme.penalties.items()},
        "questions": [
            variant_data(x)
            | {"images": image_urls([x]), "topic": topic_title(bank[x.question.id].topic, banks)}
            for x in paper.variants
        ],
        "key": to_json(paper.key),
    }
    is_allowed = PATTERNS[scheme.name].has_calculator
    return study_page(
        "mock",
        data,
        heading=sheet.heading,
        sheet=sheet,
        exam_has_calculator=is_allowed,
        has_calculator=is_allowed or _calculator_items(paper, bank),
    )


def _calculator_items(paper: Paper, bank: Mapping[str, Entry]) -> int:
    return sum(needs_calculator(bank[x.question.id], x) for x in paper.variants)
