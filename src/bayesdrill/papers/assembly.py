"""A worksheet, from a selection or from a blueprint."""

from bayesdrill.errors import counted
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


def from_blueprint(chooser: Chooser, blueprint: Blueprint) -> Paper:
    variants = draw_variants(plan_blueprint(chooser, blueprint), chooser.scheme, chooser.seed)
    return Paper(blueprint, chooser.seed, tuple(variants))
