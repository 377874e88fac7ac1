"""A timed mock, in the style of one exam."""

import math
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from bayesdrill.catalogue.selection import NOTHING_FITS, Selection
from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.key_file import to_json
from bayesdrill.pages.bundle import study_page
from bayesdrill.pages.content import image_urls, variant_data
from bayesdrill.papers.blueprint import Blueprint, Section
from bayesdrill.papers.paper import Paper, draw_variants
from bayesdrill.papers.planning import Chooser, with_repeats
from bayesdrill.papers.slots import Slot
from bayesdrill.questions.bank import Entry
from bayesdrill.questions.draw import Draw
from bayesdrill.render.document import build_sheet

# Each exam's own pace: its minutes over its marks.
MINUTES_A_MARK = {"gate": 180 / 100, "jam": 180 / 100, "iss": 120 / 200, "icar": 120 / 480}


def mock_paper(chooser: Chooser, selection: Selection, count: int, minutes: int | None) -> Paper:
    scheme, slots = chooser.scheme, list(islice(_slots(chooser, selection), count))
    if not slots:
        raise BayesdrillError(NOTHING_FITS)
    by_id = {slot.id: slot for slot in slots}
    entries = with_repeats([chooser.bank[name] for name in by_id], count)
    slots = Draw(chooser.seed, "mock").shuffle(by_id[entry.id] for entry in entries)
    slots.sort(key=lambda slot: slot.section.marks or 0)
    variants = tuple(draw_variants(slots, scheme, chooser.seed))
    marks = float(sum(variant.parts[0].marks for variant in variants))
    blueprint = Blueprint(
        f"{scheme.name.upper()}-style mock: Bayesian topics only",
        minutes=minutes or math.ceil(round(marks * MINUTES_A_MARK[scheme.name], 6)),
        scheme=scheme.name,
        section=tuple(slot.section for slot in slots),
    )
    return Paper(blueprint, chooser.seed, variants)


def mock_page(paper: Paper) -> bytes:
    scheme, sheet = paper.blueprint.marked_by, build_sheet(paper, solved=False)
    data: dict[str, object] = {
        "code": paper.code,
        "minutes": paper.blueprint.minutes,
        "penalties": {kind: float(share) for kind, share in scheme.penalties.items()},
        "questions": [variant_data(x) | {"images": image_urls([x])} for x in paper.variants],
        "key": to_json(paper.key),
    }
    return study_page("mock", data, heading=sheet.heading, sheet=sheet)


def _slots(chooser: Chooser, selection: Selection) -> Iterator[Slot]:
    """Drawn by lot, which favours the skills that this exam has asked, and the easier ones."""
    scheme, named = chooser.scheme, selection.named(chooser.bank)

    def remoteness(entry: Entry) -> tuple[bool, int]:
        asked_in, level = entry.seen_in, entry.level
        handicap = 0 if scheme.name in asked_in else 60 if asked_in else 80 + 20 * (level == 3)
        return entry not in named, handicap + Draw(chooser.seed, entry.id, "mock").integer(0, 100)

    for index, entry in enumerate(sorted(chooser.ranked(selection), key=remoteness)):
        marks = scheme.marks_for(Decimal(entry.level))
        section = Section(questions=(entry.id,), marks=marks, kind=None if index % 3 else "choice")
        why = chooser.why_unfit(section, entry)
        if why and entry in named:
            raise BayesdrillError(why)
        if not why:
            yield Slot(section, entry)
