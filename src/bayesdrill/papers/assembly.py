"""Choosing a worksheet's questions, and its key."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, cycle, islice, zip_longest

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.key import FORMAT, Key, KeyPaper
from bayesdrill.marking.schemes import Scheme
from bayesdrill.questions.bank import Entry
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.selection import Selection
from bayesdrill.questions.setting import UnfitForSchemeError
from bayesdrill.questions.variants import Variant, make_variant

_MAX_REPEATS = 30
# No 0, 1, I or O, which are misread.
_CODE_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"


@dataclass(frozen=True)
class Paper:
    title: str
    scheme: Scheme
    seed: int
    variants: tuple[Variant, ...]
    notices: tuple[str, ...] = ()

    @property
    def code(self) -> str:
        """Pairs a sheet with its key. It comes from the printed text, so it tells nothing more."""
        text = "\0".join(chain.from_iterable(variant.as_asked for variant in self.variants))
        digest = hashlib.sha256(text.encode()).digest()
        return "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest[:5])

    @property
    def key(self) -> Key:
        paper = KeyPaper(
            tuple(part for variant in self.variants for part in variant.parts),
            code=self.code,
            questions=tuple(variant.question for variant in self.variants),
        )
        return Key(FORMAT, self.scheme.name, (paper,), self.title, str(self.seed))


def assemble(
    bank: Mapping[str, Entry],
    selection: Selection,
    count: int,
    scheme: Scheme,
    seed: int,
    title: str,
) -> Paper:
    """Named questions come first. The rest spread over the topics, and then repeat afresh."""
    named, pool = selection.named(bank), selection.apply(bank)
    if not pool:
        raise BayesdrillError("No question fits that selection. `bayesdrill list` shows them all.")
    others = _spread_over_topics([entry for entry in pool if entry not in named], seed)
    others.sort(key=lambda entry: entry.template.has_written_part)
    notices = []
    while True:
        ranked = named + others
        chosen = list(islice(cycle(ranked), count))
        chosen.sort(key=lambda entry: (_place(entry, named), entry.teaching_order))
        variants: list[Variant] = []
        try:
            for variant in _distinct_variants(chosen, scheme, seed):
                variants.append(variant)
        except UnfitForSchemeError as error:
            unfit = chosen[len(variants)]
            if unfit in named or len(ranked) == 1:
                raise
            others.remove(unfit)
            notices.append(f"{error} It was left out.")
            continue
        if count > len(ranked):
            notices.append(
                f"The selection holds {len(ranked)} question{'s' * (len(ranked) > 1)}, "
                f"so the sheet repeats {'some' if len(ranked) > 1 else 'it'} with other numbers."
            )
        return Paper(title, scheme, seed, tuple(variants), tuple(notices))


def _place(entry: Entry, named: Sequence[Entry]) -> int:
    return named.index(entry) if entry in named else len(named)


def _spread_over_topics(entries: Sequence[Entry], seed: int) -> list[Entry]:
    """One from each topic in turn. Each has its own lot, so excluding one moves few others."""

    def lot(name: str) -> int:
        return Draw(seed, name, "order").integer(0, 10**9)

    by_topic: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: (lot(entry.topic), lot(entry.id))):
        by_topic.setdefault(entry.topic, []).append(entry)
    return [entry for turn in zip_longest(*by_topic.values()) for entry in turn if entry]


def _distinct_variants(entries: Sequence[Entry], scheme: Scheme, seed: int) -> Iterator[Variant]:
    occurrences: Counter[str] = Counter()
    seen: set[frozenset[str]] = set()
    for number, entry in enumerate(entries, 1):
        for _ in range(_MAX_REPEATS):
            variant = make_variant(entry, scheme, seed, f"Q{number}", occurrences[entry.id])
            occurrences[entry.id] += 1
            if frozenset(variant.as_asked) not in seen:
                break
        else:
            raise BayesdrillError(
                f"{entry.id} has too few different variants for this sheet. "
                "Ask for fewer questions, or widen the selection."
            )
        seen.add(frozenset(variant.as_asked))
        yield variant
