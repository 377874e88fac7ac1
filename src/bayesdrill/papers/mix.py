"""Filling a section with an exam's mix of topics, forms of item and marks."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from statistics import mean

from msgspec import structs

from bayesdrill.catalogue.files import is_built_in
from bayesdrill.errors import BayesdrillError
from bayesdrill.papers.blueprint import Section
from bayesdrill.papers.choosing import Chooser
from bayesdrill.papers.offers import Offer, offers
from bayesdrill.papers.patterns import BAYESIAN, PATTERNS, Form
from bayesdrill.papers.slots import Slot
from bayesdrill.questions.bank import Entry
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.setting import UnfitForSchemeError

# Coursework is slow to solve, so only a few questions are searched for a form.
_MOST_COURSEWORK_TRIED = 4
_KINDS_IN_ORDER = (None, "choice", "multi", "number")


class Mix:
    """Each place goes to the topic, and then to the form, that is furthest behind its share."""

    def __init__(self, chooser: Chooser, section: Section) -> None:
        self._chooser, self._section = chooser, section
        self._pattern = PATTERNS[chooser.scheme.name]
        self._offers: dict[str, list[Offer]] = {}
        self._topics, self._forms = Counter[str](), Counter[Form]()
        self.chosen: list[tuple[Slot, ...]] = []
        """The slots of each question or linked set."""

    @property
    def size(self) -> int:
        return sum(map(len, self.chosen))

    def add_named(self, entry: Entry, count: int, letter: str = "") -> tuple[Slot, ...]:
        """In its own kind. A linked set is cut to keep within `count` items."""
        for offer in self._within(entry, 1 if letter else count - self.size):
            if not letter or offer.slots[0].item.part in ("", letter):
                self._take(offer, count)
                return self.chosen[-1]
        raise BayesdrillError(self._chooser.unfit[entry.id])

    def add_from(self, pool: Sequence[Entry], count: int) -> None:
        """Until there are `count` items, or each of the pool has been set."""
        left = sorted(pool, key=self._remoteness)
        handicapped: list[Entry] = []
        while left and self.size < count:
            front = self._front(left)
            if offer := self._best_offer(front, count - self.size):
                self._take(offer, count)
                front = [entry for entry in front if entry.id == offer.slots[0].id]
            else:
                handicapped += [entry for entry in front if self.offers(entry)]
            left = [entry for entry in left if entry not in front]
        for entry in handicapped[: count - self.size]:
            self._take(self.offers(entry)[0], count)

    def offers(self, entry: Entry) -> list[Offer]:
        if entry.id not in self._offers:
            try:
                self._offers[entry.id] = offers(self._chooser, self._section, entry)
            except UnfitForSchemeError as error:
                self._offers[entry.id], self._chooser.unfit[entry.id] = [], str(error)
        return self._offers[entry.id]

    def _within(self, entry: Entry, room: int) -> Iterator[Offer]:
        return (x for x in self.offers(entry) if room > 1 or x.form != "linked")

    def _take(self, offer: Offer, count: int) -> None:
        slots = offer.slots[: count - self.size]
        assert slots[0].entry
        self.chosen.append(slots)
        self._topics[self._topic(slots[0].entry)] += len(slots)
        self._forms[offer.form] += len(slots)

    def _remoteness(self, entry: Entry) -> tuple[bool, bool, bool]:
        is_asked = self._pattern.exam in entry.seen_in or not is_built_in(entry.path)
        is_coursework = _is_coursework(entry)
        return is_coursework, not is_asked, is_coursework and entry.level == 3

    def _topic(self, entry: Entry) -> str:
        is_apart = self._section.topics or entry.topic in self._pattern.topics
        return entry.topic if is_apart or not is_built_in(entry.path) else BAYESIAN

    def _front(self, left: Sequence[Entry]) -> list[Entry]:
        """The questions that compete for the next place. Topics that were named share equally."""
        counts = {} if self._section.topics else self._pattern.topics
        if counts and not _is_coursework(left[0]):
            left = [entry for entry in left if not _is_coursework(entry)]
        usual = mean(counts.values()) if counts else 1
        weights = {topic: counts.get(topic, usual) for topic in map(self._topic, left)}

        def turn(topic: str) -> float:
            start = Draw(self._chooser.seed, topic, "turn").integer(1, 1000) / 1000
            return (self._topics[topic] + start) / weights[topic]

        topic = min(weights, key=turn)
        own = [entry for entry in left if self._topic(entry) == topic]
        return [x for x in own if not _is_coursework(x)] or own[:_MOST_COURSEWORK_TRIED]

    def _best_offer(self, front: Sequence[Entry], room: int) -> Offer | None:
        def lead(form: Form) -> float:
            return self._forms[form] - self._pattern.forms[form] * (self.size + 1)

        def found(forms: Sequence[Form], splits: bool) -> Iterator[Offer]:
            for entry in front:
                own = [x for x in self._within(entry, room) if not x.is_handicapped]
                # A linked set is kept whole for as long as other items serve.
                own = own[:1] if own and own[0].form == "linked" and not splits else own
                yield from (offer for offer in own if offer.form in forms)

        wanted = sorted(self._pattern.forms, key=lead)
        # A multi-select carries two marks, and a linked set needs two places.
        barred = {"multi": self._section.marks == 1, "linked": room == 1}
        is_open = self._chooser.scheme.choices_only or not self._section.kind
        for form in (x for x in wanted if is_open and not barred.get(x)):
            if offer := next(found([form], splits=False), None):
                return offer
        return next(found(wanted, splits=True), None)


def laid_out(chooser: Chooser, chosen: Sequence[Sequence[Slot]], named: int = 0) -> list[Slot]:
    """With their marks. After the `named` ones, they go by marks, kind and topic, as in GATE."""
    marks = _marks(chooser, [slots[0] for slots in chosen])
    sets = [
        [replace(x, item=structs.replace(x.item, marks=marks[k])) for x in slots]
        if k in marks
        else slots
        for k, slots in enumerate(chosen)
    ]

    def place(slots: Sequence[Slot]) -> tuple[object, ...]:
        first = slots[0]
        assert first.entry
        return first.marks or 0, _KINDS_IN_ORDER.index(first.kind), first.entry.teaching_order

    return [slot for slots in sets[:named] + sorted(sets[named:], key=place) for slot in slots]


def _marks(chooser: Chooser, slots: Sequence[Slot]) -> Mapping[int, Decimal]:
    """By place, for the slots that have none yet. The easiest get one mark."""
    if not (share := PATTERNS[chooser.scheme.name].one_mark_share):
        return {}

    def hardness(k: int) -> tuple[int, int]:
        entry = slots[k].entry
        assert entry
        return entry.level, Draw(chooser.seed, entry.id, "marks").integer(0, 10**9)

    unmarked = sorted((k for k, slot in enumerate(slots) if not slot.marks), key=hardness)
    wanted = max(0, round(share * len(slots)) - sum(slot.marks == 1 for slot in slots))
    ones = [k for k in unmarked if slots[k].kind != "multi"][:wanted]
    return {k: Decimal(1 if k in ones else 2) for k in unmarked}


def _is_coursework(entry: Entry) -> bool:
    """An instructor's own questions are not put behind the bank's exam items."""
    return not entry.is_exam_item and is_built_in(entry.path)
