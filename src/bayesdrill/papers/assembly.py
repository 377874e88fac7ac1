"""A worksheet, from a selection or from a blueprint."""

from collections import defaultdict
from dataclasses import replace

from bayesdrill.errors import counted
from bayesdrill.marking.key import Key
from bayesdrill.papers.blueprint import Blueprint, Section
from bayesdrill.papers.paper import Paper, draw_variants
from bayesdrill.papers.planning import Chooser, plan_blueprint, plan_sheet
from bayesdrill.papers.slots import Slot
from bayesdrill.questions.selection import Selection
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
    if count > (held := len(set(section.questions))):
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
    old_seeds: dict[str, list[int]] = defaultdict(list)
    for question in earlier.papers[0].questions if earlier else ():
        if earlier and question.id:
            old_seeds[question.id].append(int(earlier.kept_seeds.get(question.label, earlier.seed)))
    slots = [
        replace(slot, seed=old_seeds[slot.id].pop(0)) if old_seeds[slot.id] else slot
        for slot in plan_blueprint(chooser, blueprint)
    ]
    is_all_kept = all(slot.seed is not None for slot in slots if slot.entry)
    seed = int(earlier.seed) if earlier and is_all_kept else chooser.seed
    kept = {f"Q{k}": str(x.seed) for k, x in enumerate(slots, 1) if x.seed not in (None, seed)}
    variants = tuple(draw_variants(slots, chooser.scheme, seed))
    return Paper(blueprint, seed, variants, kept_seeds=kept)
