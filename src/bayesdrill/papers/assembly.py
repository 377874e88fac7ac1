"""A worksheet, from a selection or from a blueprint."""

from collections import defaultdict
from dataclasses import replace

from bayesdrill.catalogue.selection import Selection
from bayesdrill.errors import counted
from bayesdrill.marking.key import Key, KeyQuestion
from bayesdrill.papers.blueprint import Blueprint, Section
from bayesdrill.papers.paper import Paper, draw_variants
from bayesdrill.papers.planning import Chooser, plan_blueprint, plan_sheet
from bayesdrill.papers.slots import Slot
from bayesdrill.questions.setting import UnfitForSchemeError
from bayesdrill.questions.variants import Variant


def from_selection(
    chooser: Chooser, selection: Selection, count: int, title: str
) -> tuple[Paper, list[str]]:
    """The paper, and what its maker should be told."""
    unfit: dict[str, str] = {}
    while True:
        chosen = plan_sheet(chooser, selection, count, unfit)
        section = Section(questions=tuple(entry.id for entry in chosen))
        slots, variants = [Slot(section, entry) for entry in chosen], list[Variant]()
        try:
            variants.extend(draw_variants(slots, chooser.scheme, chooser.seed))
            break
        except UnfitForSchemeError as error:
            entry = chosen[len(variants)]
            if entry in selection.named(chooser.bank) or chosen.count(entry) == count > 1:
                raise
            unfit[entry.id] = f"{error} It was left out."
    notices = list(unfit.values())
    held = len(set(section.questions))
    if len(chosen) < count:
        notices.append(f"The selection holds only {counted(held, 'fixed question')}.")
    elif count > held:
        notices.append(
            f"The selection holds {counted(held, 'question')}, "
            f"so the sheet repeats {'some' if held > 1 else 'it'} with other numbers."
        )
    blueprint = Blueprint(title, scheme=chooser.scheme.name, section=(section,))
    return Paper(blueprint, chooser.seed, tuple(variants)), notices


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
    variants = tuple(draw_variants(slots, chooser.scheme, seed))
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
