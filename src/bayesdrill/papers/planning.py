"""Choosing which questions fill a paper's sections."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from bayesdrill.catalogue.selection import NOTHING_FITS, Selection, find
from bayesdrill.errors import BayesdrillError, counted
from bayesdrill.marking.key import Item
from bayesdrill.papers.blueprint import Blueprint, Section, split_part
from bayesdrill.papers.choosing import Chooser, is_fixed, spread_over_topics
from bayesdrill.papers.mix import Mix, laid_out
from bayesdrill.papers.patterns import PATTERNS
from bayesdrill.papers.slots import Slot
from bayesdrill.questions.bank import Entry


def plan_sheet(chooser: Chooser, selection: Selection, count: int) -> list[Slot]:
    """A practice sheet's questions, or a mock's. If there are too few, they repeat."""
    named, ranked = selection.named(chooser.bank)[:count], chooser.ranked(selection)
    section = Section(topics=selection.topics, count=count)
    if chooser.scheme.name not in PATTERNS:
        slots = [Slot(section, x) for x in _in_order(with_repeats(ranked, count), named)]
    else:
        mix = Mix(chooser, section)
        for later, entry in zip(reversed(range(len(named))), named, strict=True):
            mix.add_named(entry, count - later)
        mix.add_from([entry for entry in ranked if entry not in named], count)
        if mix.size < count:
            varying = [entry for entry in ranked if mix.offers(entry) and not is_fixed(entry)]
            while varying and mix.size < count:
                mix.add_from(varying, count)
        slots = laid_out(chooser, mix.chosen, len(named))
    if not slots:
        avoiding = " Those of the earlier sheets are left out." * bool(chooser.avoided)
        raise BayesdrillError(next(iter(chooser.unfit.values()), NOTHING_FITS + avoiding))
    return slots


def with_repeats(entries: Sequence[Entry], count: int) -> list[Entry]:
    """This many, unless they are too few and all fixed. A fixed question is not asked twice."""
    if count <= len(entries):
        return list(entries[:count])
    varying = [entry for entry in entries if not is_fixed(entry)]
    return [*entries, *islice(cycle(varying), count - len(entries))]


def plan_blueprint(chooser: Chooser, blueprint: Blueprint) -> list[Slot]:
    """No question is set twice, unless it is named twice."""
    plans = []
    for index, section in enumerate(blueprint.section):
        try:
            plans.append(_SectionPlan(chooser, section, blueprint))
        except BayesdrillError as error:
            raise BayesdrillError(f"Section {index + 1}: {error}") from None
    matching = _Matching(plans, {slots[0].id for plan in plans for slots in plan.named})
    for index in sorted(range(len(plans)), key=lambda index: len(plans[index].pool)):
        matching.mix(index)
    while short := [k for k, plan in enumerate(plans) if plan.size < plan.section.size]:
        if not matching.grow(short[0], set()):
            plan = plans[short[0]]
            raise BayesdrillError(
                f"Section {short[0] + 1} needs {counted(plan.section.size, 'question')}"
                f", and the bank has only {plan.size} that fit it and are not used or avoided. "
                "Lower its count, or widen its topics, levels or kind."
            )
    return [slot for plan in plans for slot in plan.slots()]


class _SectionPlan:
    """The questions that a section must have, those that it may draw on, and those it has drawn."""

    def __init__(self, chooser: Chooser, section: Section, blueprint: Blueprint) -> None:
        self.chooser, self.section = chooser, section
        self.named: list[tuple[Slot, ...]] = []
        self.pool: list[Entry] = []
        self.drawn: dict[str, tuple[Slot, ...]] = {}
        is_mixed = chooser.scheme.name in PATTERNS and section.kind != "written"
        self.mix = Mix(chooser, section) if is_mixed else None
        self._fits: dict[str, bool] = {}
        if section.text:
            self.named.append((Slot(section, None),))
            return
        if section.kind not in (None, "written", *chooser.scheme.kinds):
            raise BayesdrillError(f"The {chooser.scheme.name} scheme has no {section.kind} items.")
        asked = list(map(split_part, section.questions))
        ids, levels = tuple(name for name, _ in asked), section.levels or blueprint.levels
        selection = Selection(section.topics, ids, section.exclude, levels, section.seen_in)
        self.pool = chooser.ranked(selection)
        if len(asked) > section.size:
            if any(letter for _, letter in asked):
                raise BayesdrillError(
                    "A section that names parts sets everything that it lists, so its count is too "
                    "low. Raise the count, or leave it out."
                )
            pool = [entry for entry in self.pool if selection.passes(entry, chooser.bank)]
            self.pool = spread_over_topics(pool, chooser.seed)
            return
        for later, (name, letter) in zip(reversed(range(len(asked))), asked, strict=True):
            self._add_named(find(chooser.bank, name), letter, section.size - later)

    @property
    def size(self) -> int:
        return sum(map(len, [*self.named, *self.drawn.values()]))

    def one_place(self, entry: Entry) -> tuple[Slot, ...]:
        """Nothing, if the question does not fit this section."""
        if self.mix:
            return next((x.slots for x in self.mix.offers(entry) if len(x.slots) == 1), ())
        if entry.id not in self._fits:
            self._fits[entry.id] = not self.chooser.why_unfit(Slot(self.section, entry))
        return (Slot(self.section, entry),) * self._fits[entry.id]

    def slots(self) -> list[Slot]:
        if self.mix:
            return laid_out(self.chooser, [*self.named, *self.drawn.values()], len(self.named))
        drawn = _in_order([entry for entry in self.pool if entry.id in self.drawn], [])
        return [slot for (slot,) in self.named] + [Slot(self.section, entry) for entry in drawn]

    def _add_named(self, entry: Entry, letter: str, count: int) -> None:
        slot = Slot(self.section, entry, Item(letter))
        if why := self.chooser.why_unfit(slot):
            raise BayesdrillError(why)
        self.named.append(self.mix.add_named(entry, count, letter) if self.mix else (slot,))


@dataclass
class _Matching:
    """A broad section gives way to a narrow one, so that luck never decides whether both fill."""

    plans: Sequence[_SectionPlan]
    reserved: Collection[str]

    def mix(self, index: int) -> None:
        plan, held = self.plans[index], self._holders()
        if plan.mix:
            free = [x for x in plan.pool if x.id not in self.reserved and x.id not in held]
            plan.mix.add_from(free, plan.section.size)
            plan.drawn = {slots[0].id: slots for slots in plan.mix.chosen[len(plan.named) :]}

    def grow(self, index: int, tried: set[str]) -> bool:
        plan, held = self.plans[index], self._holders()
        pool = [x for x in plan.pool if x.id not in self.reserved]
        for entry in sorted(pool, key=lambda entry: entry.id in held):
            holder = held.get(entry.id)
            if holder == index or entry.id in tried or not (slots := plan.one_place(entry)):
                continue
            tried.add(entry.id)
            if holder is None or self.grow(holder, tried):
                if holder is not None:
                    del self.plans[holder].drawn[entry.id]
                plan.drawn[entry.id] = slots
                return True
        return False

    def _holders(self) -> Mapping[str, int]:
        return {name: index for index, plan in enumerate(self.plans) for name in plan.drawn}


def _in_order(entries: Sequence[Entry], named: Sequence[Entry]) -> list[Entry]:
    places = {entry.id: place for place, entry in enumerate(named)}
    return sorted(entries, key=lambda x: (places.get(x.id, len(named)), x.teaching_order))
