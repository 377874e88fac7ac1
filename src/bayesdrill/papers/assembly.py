"""A worksheet, from a selection or from a blueprint."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, islice

from msgspec import structs

from bayesdrill.catalogue.headings import subject_of
from bayesdrill.catalogue.selection import Selection
from bayesdrill.errors import counted
from bayesdrill.marking.key import Key, KeyQuestion
from bayesdrill.papers.blueprint import Blueprint, Section
from bayesdrill.papers.choosing import Chooser
from bayesdrill.papers.paper import Paper, draw_variants, titled
from bayesdrill.papers.planning import plan_blueprint, plan_sheet
from bayesdrill.papers.slots import Slot, linked_sets
from bayesdrill.papers.tolerance import with_tolerance


def from_selection(
    chooser: Chooser, selection: Selection, count: int, title: str | None
) -> tuple[Paper, list[str]]:
    """The paper, and what its maker should be told."""
    slots = plan_sheet(chooser, selection, count)
    if title is None:
        title = f"{subject_of(slot.entry for slot in slots if slot.entry)} worksheet"
    blueprint = Blueprint(title, scheme=chooser.scheme.name, section=pinned(slots))
    variants = tuple(draw_variants(slots, chooser.scheme, chooser.seed))
    return Paper(blueprint, chooser.seed, variants), sheet_notices(chooser, slots, count)


def sheet_notices(chooser: Chooser, slots: Sequence[Slot], count: int) -> list[str]:
    notices = [f"{why} It was left out." for why in chooser.unfit.values()]
    held = len({slot.id for slot in slots})
    if len(slots) < count:
        notices.append(f"The selection holds only {counted(held, 'fixed question')}.")
    elif len(linked_sets(slots, chooser.scheme)) > held:
        notices.append(
            f"The selection holds {counted(held, 'question')}, "
            f"so the sheet repeats {'some' if held > 1 else 'it'} with other numbers."
        )
    return notices


def pinned(slots: Sequence[Slot]) -> tuple[Section, ...]:
    """One section's slots, as sections that name their questions, parts, kinds and marks."""
    if slots[0].entry is None:
        return (slots[0].section,)
    sections: list[Section] = []
    for (kind, marks), run in groupby(slots, lambda slot: (slot.kind, slot.marks)):
        names = tuple(":".join(filter(None, [slot.id, slot.item.part])) for slot in run)
        title = "" if sections else slots[0].section.title
        sections.append(Section(title, questions=names, marks=marks, kind=kind))
    return tuple(sections)


def from_blueprint(chooser: Chooser, blueprint: Blueprint, earlier: Key | None = None) -> Paper:
    """The questions of an `earlier` sheet keep their numbers.

    Any other question gets the chooser's seed, since the earlier solutions print the earlier one.
    """
    slots = plan_blueprint(chooser, blueprint)
    seed = chooser.seed
    if earlier:
        slots = _with_earlier_seeds(slots, chooser, earlier)
        if all(slot.seed is not None for slot in slots if slot.entry):
            seed = int(earlier.seed)
    kept = {f"Q{k}": str(x.seed) for k, x in enumerate(slots, 1) if x.seed not in (None, seed)}
    drawn = draw_variants(slots, chooser.scheme, seed)
    variants = tuple(with_tolerance(variant, blueprint.tolerance) for variant in drawn)
    rest = iter(slots)
    sections = [x for one in blueprint.section for x in pinned(list(islice(rest, one.size)))]
    blueprint = structs.replace(titled(blueprint, slots), section=tuple(sections), levels=())
    return Paper(blueprint, seed, variants, kept_seeds=kept)


def _with_earlier_seeds(slots: list[Slot], chooser: Chooser, earlier: Key) -> list[Slot]:
    """An edit or an upgrade may make an old seed give new numbers. That seed is then not used."""
    unused: dict[str, list[KeyQuestion]] = defaultdict(list)
    for question in earlier.papers[0].questions:
        unused[question.id].append(question)
    olds = [unused[x.id].pop(0) if x.entry and unused[x.id] else None for x in slots]
    seeded = [
        replace(slot, seed=int(earlier.kept_seeds.get(old.label, earlier.seed))) if old else slot
        for slot, old in zip(slots, olds, strict=True)
    ]
    drawn = (variant.question for variant in draw_variants(seeded, chooser.scheme, chooser.seed))
    return [
        kept
        if old and (new.stem == old.stem or (new.values and new.values == old.values))
        else slot
        for slot, kept, old, new in zip(slots, seeded, olds, drawn, strict=True)
    ]
