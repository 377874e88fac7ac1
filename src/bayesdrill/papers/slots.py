"""One place on a paper: the same question and marks for everyone, with their own numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from string import ascii_lowercase

from msgspec import structs

from bayesdrill.checks import Check
from bayesdrill.marking.key import Item, KeyPart, KeyQuestion
from bayesdrill.marking.schemes import Kind, Scheme
from bayesdrill.papers.blueprint import Section
from bayesdrill.questions.authoring import Question
from bayesdrill.questions.bank import Entry
from bayesdrill.questions.excerpts import (
    NONE_ALONE,
    alone_parts,
    as_written,
    excerpt,
    with_parts,
    with_results_given,
)
from bayesdrill.questions.setting import UnfitForSchemeError
from bayesdrill.questions.variants import Variant, make_variant

_SMALLEST_MARK = Decimal("0.5")


@dataclass(frozen=True)
class Slot:
    section: Section
    entry: Entry | None
    """None for the instructor's own written question."""
    item: Item = field(default_factory=Item)
    """What was settled for this place, where its section left it open."""
    seed: int | None = None
    """An earlier sheet's seed, if the question keeps the numbers that it had there."""
    is_issued: bool = False
    """Whether an earlier sitting had it, so that it is set even if it no longer stands alone."""

    @property
    def id(self) -> str:
        return self.entry.id if self.entry else ""

    @property
    def kind(self) -> Kind | None:
        return self.item.kind or self.section.kind

    @property
    def marks(self) -> Decimal | None:
        return self.item.marks or self.section.marks


def linked_sets(slots: Iterable[Slot], scheme: Scheme) -> list[list[Slot]]:
    """Neighbours that are successive parts of one exam item share a draw. Any other is alone."""
    sets: list[list[Slot]] = []
    for slot in slots:
        last = sets[-1][-1] if sets else None
        if (
            last
            and slot.entry
            and slot.entry.is_exam_item
            and scheme.choices_only
            and (last.id, last.section) == (slot.id, slot.section)
            and "" < last.item.part < slot.item.part
        ):
            sets[-1].append(slot)
        else:
            sets.append([slot])
    return sets


def fill(
    slots: Sequence[Slot], scheme: Scheme, seed: int, number: int = 1, occurrence: int = 0
) -> list[Variant]:
    """One slot, or a linked set of them, numbered from `number`."""
    first, label = slots[0], f"Q{number}"
    if first.entry is None:
        return [_own_question(first.section, label)]
    entry, kind = first.entry, first.kind
    if kind == "written":
        whole = make_variant(entry, Scheme(scheme.name), seed, label, occurrence)
        whole = replace(whole, parts=tuple(map(as_written, whole.parts)))
    else:
        scheme = scheme.keeping(kind) if kind == "choice" else scheme
        whole = make_variant(entry, scheme, seed, label, occurrence)
    is_one_item = kind or scheme.choices_only or (first.marks and scheme.allowed_marks)
    if not first.item.part and (kind == "written" or not is_one_item):
        return [_worth(_within(whole, first), first.marks)]
    items = [_item(whole, slot, f"Q{number + k}") for k, slot in enumerate(slots)]
    return [replace(item, place_in_set=(k, len(items))) for k, item in enumerate(items)]


def _item(whole: Variant, slot: Slot, label: str) -> Variant:
    assert slot.entry
    index = _best_part(whole, slot)
    if index not in alone_parts(slot.entry, whole):
        whole = with_results_given(whole, index)
    return _worth(excerpt(whole, index, label), slot.marks)


def _best_part(variant: Variant, slot: Slot) -> int:
    """The first that fits; or, for over one mark, a second part that builds on the first."""
    assert slot.entry
    letter, alone = slot.item.part, alone_parts(slot.entry, variant)
    fitting = [
        k
        for k, part in enumerate(variant.parts)
        if slot.kind in (None, part.kind) and letter in ("", ascii_lowercase[k])
    ]
    wanted = " ".join(filter(None, [slot.kind, "part", letter and f"({letter})"]))
    if not fitting:
        raise UnfitForSchemeError(f"{slot.id} has no {wanted}.")
    if slot.is_issued and set(fitting).isdisjoint(alone):
        return fitting[0]
    if not alone:
        raise UnfitForSchemeError(f"{slot.id} cannot be set as one item: {NONE_ALONE}.")
    if not (fitting := [k for k in fitting if k in alone]):
        raise UnfitForSchemeError(
            f"{slot.id} has no {wanted} that can stand alone. Its `alone` lists those that can."
        )
    builds = 1 in fitting and variant.parts[1].label in variant.followers
    return 1 if builds and (slot.marks or 2) > 1 else fitting[0]


def _within(variant: Variant, slot: Slot) -> Variant:
    """Cut to the parts that can have half a mark each, but only if those use the whole stem."""
    assert slot.entry
    if slot.marks is None or (most := max(1, int(slot.marks / _SMALLEST_MARK))) >= len(
        variant.parts
    ):
        return variant
    if most == 1 or not any(k < most for k in alone_parts(slot.entry, variant)):
        return excerpt(variant, _best_part(variant, slot))
    return with_parts(variant, range(most))


def _worth(variant: Variant, marks: Decimal | None) -> Variant:
    if marks is None:
        return variant
    shares = _shared_out(marks, [part.marks for part in variant.parts])
    parts = (structs.replace(part, marks=x) for part, x in zip(variant.parts, shares, strict=True))
    return replace(variant, parts=tuple(parts))


def _shared_out(marks: Decimal, weights: Sequence[Decimal]) -> list[Decimal]:
    """In proportion, by half marks. Later parts are the harder, so they win a tie."""
    shares = [Decimal(0) for _ in weights]
    while (left := marks - sum(shares)) > 0:
        neediest = min(
            reversed(range(len(shares))),
            key=lambda k: (shares[k] > 0, (shares[k] + _SMALLEST_MARK / 2) / weights[k]),
        )
        shares[neediest] += min(left, _SMALLEST_MARK)
    return [Decimal(f"{share.normalize():f}") for share in shares]


def _own_question(section: Section, label: str) -> Variant:
    assert section.marks
    part = KeyPart(
        label,
        "written",
        section.marks,
        prompt=section.text,
        check=Check("stated"),
        solution=section.solution,
    )
    source = Question(stem="", values={}, parts=[])
    return Variant("Written question", KeyQuestion(label, "", ""), (part,), source, None)
