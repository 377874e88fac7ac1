"""One place on a paper: the same question and marks for everyone, with their own numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from msgspec import structs

from bayesdrill.checks import Check
from bayesdrill.marking.key import KeyPart, KeyQuestion
from bayesdrill.marking.schemes import Scheme
from bayesdrill.papers.blueprint import Section
from bayesdrill.questions.authoring import Question
from bayesdrill.questions.bank import Entry
from bayesdrill.questions.excerpts import as_written, excerpt, steps_before
from bayesdrill.questions.setting import UnfitForSchemeError
from bayesdrill.questions.variants import Variant, make_variant

_SMALLEST_MARK = Decimal("0.5")


@dataclass(frozen=True)
class Slot:
    section: Section
    entry: Entry | None
    """None for the instructor's own written question."""
    seed: int | None = None
    """An earlier sheet's seed, if the question keeps the numbers that it had there."""

    @property
    def id(self) -> str:
        return self.entry.id if self.entry else ""


def fill(slot: Slot, scheme: Scheme, seed: int, label: str, occurrence: int = 0) -> Variant:
    section, kind = slot.section, slot.section.kind
    if slot.entry is None:
        return _own_question(section, label)
    if kind == "written":
        whole = make_variant(slot.entry, Scheme(scheme.name), seed, label, occurrence)
        return _worth(replace(whole, parts=tuple(map(as_written, whole.parts))), section.marks)
    scheme = scheme.keeping(kind) if kind == "choice" else scheme
    whole = make_variant(slot.entry, scheme, seed, label, occurrence)
    # These exams ask one thing for each number on the paper. Where every part is a choice, one
    # part's options would also hint at another's answer.
    if kind or scheme.choices_only or (section.marks and scheme.allowed_marks):
        return _worth(excerpt(whole, _best_part(whole, section)), section.marks)
    return _worth(whole, section.marks)


def _best_part(variant: Variant, section: Section) -> int:
    """The first that fits; or, for over one mark, a later one that builds on a single step."""
    fitting = [k for k, part in enumerate(variant.parts) if section.kind in (None, part.kind)]
    if not fitting:
        raise UnfitForSchemeError(f"{variant.question.id} has no {section.kind} part.")
    built = [
        k
        for k in fitting
        if variant.parts[k].label in variant.followers and len(steps_before(variant, k)) == 1
    ]
    return built[0] if built and (section.marks or 2) > 1 else fitting[0]


def _worth(variant: Variant, marks: Decimal | None) -> Variant:
    if marks is None:
        return variant
    kept = variant.parts[: max(1, int(marks / _SMALLEST_MARK))]
    if len(kept) == 1:
        variant = excerpt(variant, 0)
        kept = variant.parts
    shares = _shared_out(marks, [part.marks for part in kept])
    parts = (structs.replace(part, marks=x) for part, x in zip(kept, shares, strict=True))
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
