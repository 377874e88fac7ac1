"""The items that one question can give to a paper in an exam's style."""

import re
from dataclasses import dataclass
from string import ascii_lowercase

from bayesdrill.catalogue.files import is_built_in
from bayesdrill.marking.key import Item
from bayesdrill.marking.scheme_names import ISS
from bayesdrill.papers.blueprint import Section
from bayesdrill.papers.choosing import Chooser
from bayesdrill.papers.patterns import PATTERNS, Form
from bayesdrill.papers.slots import Slot
from bayesdrill.questions.authoring import Multi
from bayesdrill.questions.bank import Entry
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.excerpts import NONE_ALONE, alone_parts
from bayesdrill.questions.setting import ROUNDED_OPTIONS, UnfitForSchemeError
from bayesdrill.questions.variants import Variant, make_variant

_LONG_DECIMAL = re.compile(r"\d\.\d{3}|\d\d\.\d\d")


@dataclass(frozen=True)
class Offer:
    form: Form
    slots: tuple[Slot, ...]
    """One, or those of a linked set."""
    is_handicapped: bool = False
    """Whether it needs a calculator, in an exam that allows none."""


def offers(chooser: Chooser, section: Section, entry: Entry) -> list[Offer]:
    """A linked set comes first, and then each part in its own kind, in the order of a lot."""
    scheme = chooser.scheme.keeping("choice") if section.kind == "choice" else chooser.scheme
    whole = make_variant(entry, scheme, chooser.seed)
    if not (alone := alone_parts(entry, whole)):
        raise UnfitForSchemeError(f"{entry.id} cannot be set as one item: {NONE_ALONE}.")
    found, converted = list[Offer](), list[Offer]()
    for k in (k for k in alone if section.kind in (None, whole.parts[k].kind)):
        kind, letter = whole.parts[k].kind, ascii_lowercase[k] * (len(whole.parts) > 1)
        # An instructor's own question keeps the marks that they gave it.
        marks = None if is_built_in(entry.path) or section.marks else whole.parts[k].marks
        if chooser.scheme.choices_only:
            form: Form = "coded" if isinstance(whole.source.parts[k], Multi) else "choice"
            is_barred = not PATTERNS[scheme.name].has_calculator
            slot = Slot(section, entry, Item(letter))
            found.append(Offer(form, (slot,), is_barred and needs_calculator(entry, whole, k)))
            continue
        form = "number" if kind == "number" else "multi" if kind == "multi" else "choice"
        found.append(Offer(form, (Slot(section, entry, Item(letter, kind, marks)),)))
        if kind != "choice" and not section.kind and is_built_in(entry.path):
            converted.append(Offer("choice", (Slot(section, entry, Item(letter, "choice")),)))
    easy = [offer.slots[0] for offer in found if not offer.is_handicapped]
    is_linked = entry.is_exam_item and chooser.scheme.choices_only and len(easy) > 1
    found = Draw(chooser.seed, entry.id, "part").shuffle(found)
    found.sort(key=lambda offer: offer.is_handicapped)
    return [Offer("linked", tuple(easy))] * is_linked + found + converted


def needs_calculator(entry: Entry, variant: Variant, index: int = 0) -> bool:
    """Whether a choice is among long decimals. An item that is tagged for ISS needs none."""
    if entry.is_exam_item and ISS in entry.seen_in:
        return False
    part = variant.parts[index]
    return ROUNDED_OPTIONS in part.prompt or (
        not entry.is_exam_item and any(map(_LONG_DECIMAL.search, part.options))
    )
