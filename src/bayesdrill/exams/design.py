"""What all of an exam's papers share, and how each gets its own numbers."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from bayesdrill.catalogue.files import question_paths
from bayesdrill.errors import BayesdrillError
from bayesdrill.exams.shuffling import in_own_order
from bayesdrill.marking.key import Item, Origin, plain_id
from bayesdrill.papers.blueprint import Blueprint
from bayesdrill.papers.paper import Candidate, Paper, draw_variants, titled
from bayesdrill.papers.slots import Slot
from bayesdrill.papers.tolerance import with_tolerance
from bayesdrill.questions.bank import Entry, load_entry
from bayesdrill.questions.proofing import image_digests
from bayesdrill.questions.variants import Variant


@dataclass(frozen=True)
class Design:
    """It holds no question code, so that it can be sent to another process."""

    blueprint: Blueprint
    questions: tuple[str, ...]
    banks: tuple[Path, ...]
    seed: int
    sitting: int = 1
    items: tuple[Item, ...] = ()
    bubbles: bool = False

    @property
    def origin(self) -> Origin:
        paths, sources = question_paths(self.banks), {}
        for name in filter(None, self.questions):
            if name not in paths:
                raise BayesdrillError(f"This exam has {name}, which needs its --bank.")
            # Copying a file to Windows may change its line endings.
            text = paths[name].read_bytes().replace(b"\r\n", b"\n")
            text += "".join(image_digests(paths[name])).encode()
            sources[name] = hashlib.sha256(text).hexdigest()[:16]
        # Without them, a re-sit reads each place's kind from a paper, which must be in order.
        items = self.items if self.blueprint.shuffle or set(self.items) != {Item()} else ()
        return Origin(self.blueprint.digest, self.questions, sources, items, self.bubbles)

    def paper(self, candidate: Candidate) -> Paper:
        """It depends on no other candidate, and its seed says nothing of theirs."""
        sections = (one for one in self.blueprint.section for _ in range(one.size))
        items = self.items or (Item(),) * len(self.questions)
        slots = [
            Slot(section, _entry(self, name) if name else None, item, is_issued=self.sitting > 1)
            for section, name, item in zip(sections, self.questions, items, strict=True)
        ]
        # A re-sit must not repeat numbers whose solutions its candidate may have seen.
        earlier: list[Variant] = []
        for sitting in range(1, self.sitting + 1):
            seed = paper_seed(self.seed, sitting, candidate.id)
            variants = tuple(draw_variants(slots, self.blueprint.marked_by, seed, earlier))
            earlier += variants
        variants = tuple(with_tolerance(x, self.blueprint.tolerance) for x in variants)
        if self.blueprint.shuffle:
            variants = in_own_order(variants, self.blueprint, self.seed, candidate)
        title = titled(self.blueprint, slots).title
        title += f" (sitting {self.sitting})" * (self.sitting > 1)
        return Paper(replace(self.blueprint, title=title), seed, variants, candidate)


def asked_letters(name: str, questions: Sequence[str], items: Sequence[Item]) -> str:
    """The parts of a question that are set alone. None are listed if any place leaves that open."""
    letters = [item.part for one, item in zip(questions, items, strict=False) if one == name]
    return "".join(letters) if all(letters) else ""


def paper_seed(exam_seed: int, sitting: int, candidate: str) -> int:
    keys = f"{exam_seed}/{sitting}/{plain_id(candidate)}"
    return int.from_bytes(hashlib.sha256(keys.encode()).digest()[:16])


@cache
def _entry(design: Design, name: str) -> Entry:
    letters = asked_letters(name, design.questions, design.items)
    return load_entry(name, question_paths(design.banks)[name], letters)
