"""Each paper's own order of questions. Every paper keeps the same labels, for one answer sheet."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from string import ascii_uppercase

from msgspec import structs

from bayesdrill.marking.key import KeyPart, plain_id
from bayesdrill.papers.blueprint import Blueprint
from bayesdrill.papers.paper import Candidate
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.variants import Variant

_Set = list[Variant]
"""A linked set, or a question alone."""


def in_own_order(
    variants: Sequence[Variant], plan: Blueprint, seed: int, candidate: Candidate
) -> tuple[Variant, ...]:
    """The order depends on no other candidate, and is the same in every sitting."""
    draw = Draw(seed, "order", plain_id(candidate.student or ""))
    turn = ascii_uppercase.find(candidate.version or "A")
    ordered: list[Variant] = []
    for sets in _sections(variants, plan):
        sources: dict[int, int] = {}
        for group in _interchangeable(sets, plan):
            # The versions are rows of a Latin square, so no two put a question in the same place.
            places, taken = draw.shuffle(group), draw.shuffle(group)
            sources |= {x: taken[(k + turn) % len(group)] for k, x in enumerate(places)}
        ordered += (variant for place in range(len(sets)) for variant in sets[sources[place]])
    return tuple(_relabelled(variant, f"Q{k}") for k, variant in enumerate(ordered, 1))


def unmoved(variants: Sequence[Variant], plan: Blueprint) -> list[str]:
    """The labels of the questions that have neighbours, but none to change places with."""
    return [
        variant.question.label
        for sets in _sections(variants, plan)
        for group in _interchangeable(sets, plan)
        if len(group) == 1 < len(sets)
        for variant in sets[group[0]]
    ]


def _sections(variants: Sequence[Variant], plan: Blueprint) -> Iterator[list[_Set]]:
    rest = iter(variants)
    for section in plan.section:
        sets: list[_Set] = []
        for variant in islice(rest, section.size):
            if sets and variant.place_in_set[0]:
                sets[-1].append(variant)
            else:
                sets.append([variant])
        yield sets


def _interchangeable(sets: Sequence[_Set], plan: Blueprint) -> list[list[int]]:
    """The places of a section, in groups whose questions have the same lettered parts."""
    times = Counter(first.question.id for first, *_ in sets)
    # Where an exam has one-mark and two-mark items, they keep to their own places.
    marks_matter = bool(plan.marked_by.allowed_marks)
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for place, (first, *_) in enumerate(sets):
        label = first.question.label
        form = tuple((x.label.removeprefix(label), marks_matter and x.marks) for x in first.parts)
        # Marking tells the items of a repeated question apart by their order.
        groups[place if times[first.question.id] > 1 else form].append(place)
    return list(groups.values())


def _relabelled(variant: Variant, label: str) -> Variant:
    def moved(old: str) -> str:
        return label + old.removeprefix(variant.question.label)

    def part(old: KeyPart) -> KeyPart:
        if rule := old.follow_through:
            rule = structs.replace(rule, parts={k: moved(x) for k, x in rule.parts.items()})
        return structs.replace(old, label=moved(old.label), follow_through=rule)

    return replace(
        variant,
        question=structs.replace(variant.question, label=label),
        parts=tuple(map(part, variant.parts)),
        followers=frozenset(map(moved, variant.followers)),
    )
