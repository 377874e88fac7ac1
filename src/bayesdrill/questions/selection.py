"""Which of a bank's questions the user means."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from bayesdrill.bank_files import TOPICS, plain_name, question_paths
from bayesdrill.errors import BayesdrillError, unknown_name
from bayesdrill.questions.bank import Entry, load_entry

_NEEDS_BANK = " If it is your own, add --bank DIR."
NOTHING_FITS = "No question fits that selection. `bayesdrill list` shows them all."


@dataclass(frozen=True)
class Selection:
    """Topics and questions add up. The other fields then narrow the result."""

    topics: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    levels: tuple[int, ...] = ()
    seen_in: tuple[str, ...] = ()

    def named(self, bank: Mapping[str, Entry]) -> list[Entry]:
        """Those asked for by ID, in the order given."""
        entries = {entry.id: entry for entry in (find(bank, name) for name in self.questions)}
        return [entry for entry in entries.values() if self._passes(entry, bank)]

    def apply(self, bank: Mapping[str, Entry]) -> list[Entry]:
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
            if self._passes(entry, bank) and (everything or entry.topic in topics or entry in named)
        ]

    def required(self, bank: Mapping[str, Entry]) -> list[Entry]:
        if not (entries := self.apply(bank)):
            raise BayesdrillError(NOTHING_FITS)
        return entries

    def _passes(self, entry: Entry, bank: Mapping[str, Entry]) -> bool:
        return (
            entry not in [find(bank, name) for name in self.exclude]
            and (not self.levels or entry.template.level in self.levels)
            and (not self.seen_in or not set(self.seen_in).isdisjoint(entry.template.seen_in))
        )


def find(bank: Mapping[str, Entry], question_id: str) -> Entry:
    if plain_name(question_id) not in bank:
        raise BayesdrillError(unknown_name("question", question_id, bank) + _NEEDS_BANK)
    return bank[plain_name(question_id)]


def find_all(names: Iterable[str], own: Iterable[Path]) -> list[Entry]:
    """By ID or topic. No other question's file is run."""
    paths, ids = question_paths(own), list[str]()
    for name in names:
        if not (found := [x for x in paths if plain_name(name) in (x, x.partition("/")[0])]):
            raise BayesdrillError(unknown_name("question", name, paths) + _NEEDS_BANK)
        ids += found
    return [load_entry(one, paths[one]) for one in dict.fromkeys(ids)]
