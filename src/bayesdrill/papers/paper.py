"""A paper with its numbers drawn, and its key."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from msgspec.structs import replace

from bayesdrill.catalogue.headings import subject_of
from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.key import FORMAT, Key, KeyPaper
from bayesdrill.marking.schemes import Scheme
from bayesdrill.papers.blueprint import DEFAULT_TITLE, Blueprint
from bayesdrill.papers.slots import Slot, fill, linked_sets
from bayesdrill.prose.images import all_images
from bayesdrill.questions.variants import Variant

_MAX_REPEATS = 30
# No 0, 1, I or O, which are misread.
_CODE_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"


@dataclass(frozen=True)
class Candidate:
    """Whose paper it is: a student's or a version's."""

    student: str | None = None
    version: str | None = None
    name: str = ""
    email: str = ""

    @property
    def id(self) -> str:
        return self.student or self.version or ""


@dataclass(frozen=True)
class Paper:
    blueprint: Blueprint
    seed: int
    variants: tuple[Variant, ...]
    candidate: Candidate | None = None
    """None on a worksheet."""
    kept_seeds: dict[str, str] = field(default_factory=dict, hash=False)

    @cached_property
    def code(self) -> str:
        """Pairs a paper with its key. It comes from the printed text, so it tells nothing more."""
        texts = chain.from_iterable(variant.as_asked for variant in self.variants)
        printed = "\0".join([*texts, *([self.candidate.id] if self.candidate else [])])
        digest = hashlib.sha256(printed.encode()).digest()
        return "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest[:5])

    @property
    def images(self) -> dict[str, bytes]:
        return all_images(variant.images for variant in self.variants)

    @property
    def key_paper(self) -> KeyPaper:
        return KeyPaper(
            tuple(part for variant in self.variants for part in variant.parts),
            **vars(self.candidate or Candidate()),
            code=self.code,
            questions=tuple(variant.question for variant in self.variants),
        )

    @property
    def key(self) -> Key:
        plan = self.blueprint
        heading = plan.title, str(self.seed), plan.marking
        papers = (self.key_paper,)
        return Key(
            FORMAT,
            plan.marked_by.name,
            papers,
            *heading,
            kept_seeds=self.kept_seeds,
            images=self.images,
            tolerance=str(plan.tolerance),
        )


def titled(blueprint: Blueprint, slots: Sequence[Slot]) -> Blueprint:
    """A blueprint with no title of its own is called Bayesian only if its questions are."""
    if blueprint.title != DEFAULT_TITLE:
        return blueprint
    return replace(blueprint, title=subject_of(slot.entry for slot in slots if slot.entry))


def draw_variants(
    slots: Sequence[Slot], scheme: Scheme, seed: int, earlier: Iterable[Variant] = ()
) -> Iterator[Variant]:
    """A question that comes twice has other numbers the second time.

    So has one that was set `earlier`, if it has any others.
    """
    occurrences: Counter[tuple[str, int]] = Counter()
    seen: set[frozenset[str]] = set()
    stale = {frozenset(variant.as_asked) for variant in earlier}
    number = 1
    for linked in linked_sets(slots, scheme):
        slot, variants = linked[0], None
        own_seed = seed if slot.seed is None else slot.seed
        for _ in range(_MAX_REPEATS):
            drawn = fill(linked, scheme, own_seed, number, occurrences[slot.id, own_seed])
            occurrences[slot.id, own_seed] += 1
            asked = {frozenset(variant.as_asked) for variant in drawn}
            if not slot.entry or seen.isdisjoint(asked):
                variants = drawn
                if not slot.entry or stale.isdisjoint(asked):
                    break
        if variants is None:
            raise BayesdrillError(
                f"{slot.id} has too few different variants for this sheet. "
                "Ask for fewer questions, or widen the selection."
            )
        seen |= {frozenset(variant.as_asked) for variant in variants}
        number += len(variants)
        yield from variants
