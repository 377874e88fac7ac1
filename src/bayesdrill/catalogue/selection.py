"""Which of a bank's questions the user means."""

from collections.abc import Mapping
from dataclasses import dataclass

from bayesdrill.catalogue.files import BAYESIAN_TOPICS, TOPICS, is_built_in, plain_name
from bayesdrill.catalogue.headings import H
from bayesdrill.errors import BayesdrillError, unknown_name

NEEDS_BANK = " If it is your own, add --bank DIR."
NOTHING_FITS = "No question fits that selection. `bayesdrill list` shows them all."


@dataclass(frozen=True)
class Selection:
    """Topics and questions add up. The other fields narrow the topics, but not a named question."""

    topics: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    levels: tuple[int, ...] = ()
    seen_in: tuple[str, ...] = ()

    def named(self, bank: Mapping[str, H]) -> list[H]:
        """Those asked for by ID, in the order given."""
        entries = {entry.id: entry for entry in (find(bank, name) for name in self.questions)}
        return [entry for entry in entries.values() if not self._excludes(entry, bank)]

    def apply(self, bank: Mapping[str, H]) -> list[H]:
        known = dict.fromkeys([*TOPICS, *(entry.topic for entry in bank.values())])
        topics = [plain_name(topic) for topic in self.topics]
        for topic, typed in zip(topics, self.topics, strict=True):
            if topic not in known:
                raise BayesdrillError(unknown_name("topic", typed, known))
        named = self.named(bank)
        everything = not (self.topics or self.questions)
        return [
            entry
            for entry in bank.values()
            if entry in named
            or (self.passes(entry, bank) and (everything or entry.topic in topics))
        ]

    def bayesian_by_default(self, bank: Mapping[str, H]) -> list[H]:
        """With no topic, question or exam chosen, only the Bayesian topics and the user's own."""
        entries = self.apply(bank)
        if self.topics or self.questions or self.seen_in:
            return entries
        return [x for x in entries if x.topic in BAYESIAN_TOPICS or not is_built_in(x.path)]

    def required(self, bank: Mapping[str, H]) -> list[H]:
        if not (entries := self.apply(bank)):
            raise BayesdrillError(NOTHING_FITS)
        return entries

    def _excludes(self, entry: H, bank: Mapping[str, H]) -> bool:
        return entry in [find(bank, name) for name in self.exclude]

    def passes(self, entry: H, bank: Mapping[str, H]) -> bool:
        return (
            not self._excludes(entry, bank)
            and (not self.levels or entry.level in self.levels)
            and (not self.seen_in or not set(self.seen_in).isdisjoint(entry.seen_in))
        )


def find(bank: Mapping[str, H], question_id: str) -> H:
    if plain_name(question_id) not in bank:
        raise BayesdrillError(unknown_name("question", question_id, bank) + NEEDS_BANK)
    return bank[plain_name(question_id)]
