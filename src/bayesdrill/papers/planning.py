"""Choosing which questions fill a paper's sections."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, zip_longest

from bayesdrill.catalogue.files import is_built_in
from bayesdrill.catalogue.selection import NOTHING_FITS, Selection, find
from bayesdrill.errors import BayesdrillError, counted
from bayesdrill.marking.scheme_names import PLAIN
from bayesdrill.marking.schemes import SCHEMES, Scheme
from bayesdrill.papers.blueprint import Blueprint, Section
from bayesdrill.papers.slots import Slot, fill
from bayesdrill.questions.bank import Entry
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.setting import UnfitForSchemeError
from bayesdrill.questions.variants import make_variant


@dataclass(frozen=True)
class Chooser:
    bank: Mapping[str, Entry]
    scheme: Scheme
    seed: int
    avoided: Collection[str] = ()
    """Questions of earlier papers. One that is asked for by name is still set."""

    def ranked(self, selection: Selection) -> list[Entry]:
        """Named questions first. The rest spread over the topics, with hand-marked ones last."""
        named = selection.named(self.bank)
        others = [x for x in selection.apply(self.bank) if x not in named]
        others = _spread_over_topics([x for x in others if x.id not in self.avoided], self.seed)
        return named + sorted(others, key=lambda entry: entry.has_written_part)

    def why_unfit(self, section: Section, entry: Entry) -> str:
        try:
            fill(Slot(section, entry), self.scheme, self.seed, "Q1")
        except UnfitForSchemeError as error:
            return str(error)
        return ""


def plan_sheet(
    chooser: Chooser, selection: Selection, count: int, unfit: Collection[str] = ()
) -> list[Entry]:
    """A practice sheet's questions. If there are too few, they repeat."""
    named = selection.named(chooser.bank)
    ranked = [entry for entry in chooser.ranked(selection) if entry.id not in unfit]
    if not ranked:
        avoiding = " Those of the earlier sheets are left out." * bool(chooser.avoided)
        raise BayesdrillError(NOTHING_FITS + avoiding)
    return _in_order(with_repeats(ranked, count), named)


def with_repeats(entries: Sequence[Entry], count: int) -> list[Entry]:
    """This many, unless they are too few and all fixed. A fixed question is not asked twice."""
    if count <= len(entries):
        return list(entries[:count])
    varying = [entry for entry in entries if not _is_fixed(entry)]
    return [*entries, *islice(cycle(varying), count - len(entries))]


def _is_fixed(entry: Entry) -> bool:
    if is_built_in(entry.path):
        return False
    return make_variant(entry, SCHEMES[PLAIN], 0).source.is_fixed


def plan_blueprint(chooser: Chooser, blueprint: Blueprint) -> list[Slot]:
    """No question is set twice, unless it is named twice."""
    sections, fixed, pools = blueprint.section, {}, {}
    for index, section in enumerate(sections):
        try:
            fixed[index], pools[index] = _candidates(chooser, section, blueprint)
        except BayesdrillError as error:
            raise BayesdrillError(f"Section {index + 1}: {error}") from None
    reserved = {entry.id for entries in fixed.values() for entry in entries}
    matching = _Matching(chooser, sections, pools, reserved)
    slots = []
    for index, section in enumerate(sections):
        for found in range(len(fixed[index]), 0 if section.text else section.size):
            if not matching.grow(index, set()):
                raise BayesdrillError(
                    f"Section {index + 1} needs {counted(section.size, 'question')}"
                    f", and the bank has only {found} that fit it and are not used or avoided. "
                    "Lower its count, or widen its topics, levels or kind."
                )
    for index, section in enumerate(sections):
        drawn = [x for x in pools[index] if matching.section_of.get(x.id) == index]
        entries = [None] if section.text else fixed[index] + _in_order(drawn, [])
        slots += [Slot(section, entry) for entry in entries]
    return slots


def _candidates(
    chooser: Chooser, section: Section, blueprint: Blueprint
) -> tuple[list[Entry], list[Entry]]:
    """The questions that a section must have, and those that it may draw on."""
    if section.text:
        return [], []
    if section.kind not in (None, "written", *chooser.scheme.kinds):
        raise BayesdrillError(f"The {chooser.scheme.name} scheme has no {section.kind} items.")
    levels = section.levels or blueprint.levels
    selection = Selection(
        section.topics, section.questions, section.exclude, levels, section.seen_in
    )
    ranked = chooser.ranked(selection)
    if len(section.questions) > section.size:
        pool = [entry for entry in ranked if selection.passes(entry, chooser.bank)]
        return [], _spread_over_topics(pool, chooser.seed)
    named = [find(chooser.bank, name) for name in section.questions]
    for entry in named:
        if why := chooser.why_unfit(section, entry):
            raise BayesdrillError(why)
    return named, ranked


@dataclass
class _Matching:
    """A broad section gives way to a narrow one, so that luck never decides whether both fill."""

    chooser: Chooser
    sections: Sequence[Section]
    pools: Mapping[int, list[Entry]]
    reserved: Collection[str]

    def __post_init__(self) -> None:
        self.section_of: dict[str, int] = {}
        self._fits: dict[tuple[int, str], bool] = {}

    def grow(self, index: int, tried: set[str]) -> bool:
        pool = [x for x in self.pools[index] if x.id not in self.reserved]
        for entry in sorted(pool, key=lambda entry: entry.id in self.section_of):
            holder = self.section_of.get(entry.id)
            if holder == index or entry.id in tried or not self._fit(index, entry):
                continue
            tried.add(entry.id)
            if holder is None or self.grow(holder, tried):
                self.section_of[entry.id] = index
                return True
        return False

    def _fit(self, index: int, entry: Entry) -> bool:
        if (index, entry.id) not in self._fits:
            self._fits[index, entry.id] = not self.chooser.why_unfit(self.sections[index], entry)
        return self._fits[index, entry.id]


def _in_order(entries: Sequence[Entry], named: Sequence[Entry]) -> list[Entry]:
    places = {entry.id: place for place, entry in enumerate(named)}
    return sorted(entries, key=lambda x: (places.get(x.id, len(named)), x.teaching_order))


def _spread_over_topics(entries: Sequence[Entry], seed: int) -> list[Entry]:
    """One from each topic in turn. Each has its own lot, so excluding one moves few others."""

    def lot(name: str) -> int:
        return Draw(seed, name, "order").integer(0, 10**9)

    by_topic: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: (lot(entry.topic), lot(entry.id))):
        by_topic.setdefault(entry.topic, []).append(entry)
    return [entry for turn in zip_longest(*by_topic.values()) for entry in turn if entry]
