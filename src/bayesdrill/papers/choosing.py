"""The questions that a paper may draw on, in the order of a seeded lot."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from bayesdrill.catalogue.files import is_built_in
from bayesdrill.catalogue.selection import Selection
from bayesdrill.marking.scheme_names import PLAIN
from bayesdrill.marking.schemes import SCHEMES, Scheme
from bayesdrill.papers.slots import Slot, fill
from bayesdrill.questions.bank import Entry, remembering
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.setting import UnfitForSchemeError
from bayesdrill.questions.variants import make_variant


@dataclass
class Chooser:
    bank: Mapping[str, Entry]
    scheme: Scheme
    seed: int
    avoided: Collection[str] = ()
    """Questions of earlier papers. One that is asked for by name is still set."""
    unfit: dict[str, str] = field(default_factory=dict)
    """Why each question that was tried could not be set under the scheme."""

    def __post_init__(self) -> None:
        # A question that is tried while planning is not solved again for the paper.
        self.bank = {name: remembering(entry) for name, entry in self.bank.items()}

    def ranked(self, selection: Selection) -> list[Entry]:
        """Named questions first. The rest spread over the topics, with hand-marked ones last."""
        named = selection.named(self.bank)
        is_plain = self.scheme.name == PLAIN
        others = (
            selection.bayesian_by_default(self.bank) if is_plain else selection.apply(self.bank)
        )
        others = [x for x in others if x not in named and x.id not in self.avoided]
        others = spread_over_topics(others, self.seed)
        return named + sorted(others, key=lambda entry: entry.has_written_part)

    def why_unfit(self, slot: Slot) -> str:
        try:
            fill([slot], self.scheme, self.seed)
        except UnfitForSchemeError as error:
            return str(error)
        return ""


def is_fixed(entry: Entry) -> bool:
    if is_built_in(entry.path):
        return False
    return make_variant(entry, SCHEMES[PLAIN], 0).source.is_fixed


def spread_over_topics(entries: Sequence[Entry], seed: int) -> list[Entry]:
    """One from each topic in turn, with its coursework before its exam items.

    Each has its own lot, so excluding one moves few others.
    """

    def lot(name: str) -> int:
        return Draw(seed, name, "order").integer(0, 10**9)

    by_topic: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=lambda x: (lot(x.topic), x.is_exam_item, lot(x.id))):
        by_topic.setdefault(entry.topic, []).append(entry)
    return [entry for turn in zip_longest(*by_topic.values()) for entry in turn if entry]
