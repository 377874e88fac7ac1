"""One question's variants, in the kinds that a learning system can mark fairly."""

from dataclasses import dataclass
from pathlib import Path

from bayesdrill.lms.items import QuizItem, build_item
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.questions.authoring import Distribution, Formula, Kernel, Multi
from bayesdrill.questions.bank import find_all
from bayesdrill.questions.excerpts import NONE_ALONE, alone_parts, excerpt
from bayesdrill.questions.setting import UnfitForSchemeError
from bayesdrill.questions.variants import Variant, distinct_variants

_CARRIED = SCHEMES["plain"].keeping("number", "choice", "written")
_CANVAS_PLACES = 4


@dataclass(frozen=True)
class Pool:
    """A student is given one of its items."""

    name: str
    items: tuple[QuizItem, ...]


@dataclass(frozen=True)
class Exported:
    pools: tuple[Pool, ...]
    changes: tuple[str, ...]
    """What was done to it, or why it is missing."""


def export_question(
    name: str, *, system: str, size: int, seed: int, banks: tuple[Path, ...]
) -> Exported:
    (entry,) = find_all([name], banks)
    try:
        variants = distinct_variants(entry, _CARRIED, seed, size)
    except UnfitForSchemeError as error:
        return Exported((), (f"Left out, since {error.why}",))
    first, places = variants[0], _CANVAS_PLACES if system == "canvas" else None
    changes = _conversions(first)
    if len(variants) < size and not first.source.is_fixed:
        changes.append("Fewer different variants exist than you asked for")
    if places and any(part.places > places for x in variants for part in x.parts if part.range):
        changes.append(f"A small answer is scaled up, since Canvas keeps {places} decimal places")
    groups = {name: variants}
    # Canvas cannot link draws, and Moodle's cloze cannot hold an essay.
    if len(first.parts) > 1 and (system == "canvas" or entry.has_written_part):
        if not (alone := alone_parts(entry, first)):
            return Exported((), (f"Left out, since {NONE_ALONE}",))
        changes.append("Each part is its own pool")
        if len(alone) < len(first.parts):
            changes.append("A part that cannot stand alone is left out")
        groups = {
            f"{name} ({first.parts[k].label[-1]})": [excerpt(x, k) for x in variants] for k in alone
        }
    pools = (
        Pool(title, tuple(build_item(x, f"{title} {k}", places) for k, x in enumerate(own, 1)))
        for title, own in groups.items()
    )
    return Exported(tuple(pools), tuple(changes))


def _conversions(variant: Variant) -> list[str]:
    changes = {
        "A distribution or formula is set as a choice": Distribution | Formula | Kernel,
        "A multi-select is two coded statements, since it could not be all or nothing": Multi,
    }
    parts = variant.source.parts
    return [text for text, kind in changes.items() if any(isinstance(x, kind) for x in parts)]
