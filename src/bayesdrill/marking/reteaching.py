"""What the class did with each item, and the order of merit."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bayesdrill.marking.counterparts import key_letters, lettered, without_numbers, wording
from bayesdrill.marking.item_analysis import Analysis, ItemStatistics
from bayesdrill.marking.key import KeyPaper, KeyPart, KeyQuestion, KeySlip, question_of
from bayesdrill.marking.marks import FILLER, Mark
from bayesdrill.marking.scripts import Script

OUTCOMES = ("right", "partial", "wrong", "blank", "pending", "dropped")


@dataclass(frozen=True)
class CommonSlip:
    students: int
    paper: KeyPaper
    part: KeyPart
    slip: KeySlip
    """As it was worded for that part."""
    is_shared: bool
    """Whether another slip gives the same answer, so that some may have made that one."""


@dataclass(frozen=True)
class ItemReview:
    item: ItemStatistics
    paper: KeyPaper
    """The paper whose wording is shown."""
    question: KeyQuestion | None
    part: KeyPart
    varies: bool
    """Whether other papers have another label, other numbers or other options."""
    counts: Counter[str]
    """By outcome."""
    chosen: Counter[str] | None
    """How many marked each option, by its text, if every paper has the same options."""
    slips: Sequence[CommonSlip]
    untraced: int
    """The wrong answers that no slip explains."""
    ruling: str
    """The instructor's note, if one holds for the whole class."""

    @property
    def is_dropped(self) -> bool:
        return self.counts["dropped"] == self.counts.total()

    @property
    def options(self) -> list[tuple[str, str, bool]]:
        """Each option's letter and text, and whether the key has it."""
        part = self.part
        also = {x.answer for x in part.also if part.kind == "choice"}
        right = key_letters(part) | also if part.options else set()
        return [(letter, text, letter in right) for letter, text in lettered(part).items()]


def item_reviews(scripts: Sequence[Script], analysis: Analysis) -> list[ItemReview]:
    """The weakest first. Those with no marks come last."""
    reviews = []
    for item in analysis.items:
        marks = analysis.marks[item.question]
        papers = {id(mark.part): (scripts[k].paper, mark.part) for k, mark in marks.items()}
        reviews.append(_review(item, list(marks.values()), list(papers.values())))
    return sorted(reviews, key=lambda x: (x.is_dropped, x.item.facility is None, x.item.facility))


def rank_list(scripts: Sequence[Script]) -> Iterator[tuple[int | None, Script]]:
    """By share of the maximum. Equal shares have one rank, and a provisional total has none."""

    def share(script: Script) -> float:
        return float(script.total / script.out_of) if script.out_of else 0

    ordered = sorted(((share(x), x) for x in scripts), key=lambda pair: -pair[0])
    ranks: dict[float, int] = {}
    for place, (value, script) in enumerate((x for x in ordered if not x[1].is_provisional), 1):
        yield ranks.setdefault(value, place), script
    yield from ((None, script) for _, script in ordered if script.is_provisional)


def _review(
    item: ItemStatistics, marks: Sequence[Mark], papers: Sequence[tuple[KeyPaper, KeyPart]]
) -> ItemReview:
    paper, part = min(papers, key=lambda pair: pair[0].version or "")
    asked, options = wording(paper, part), set(part.options)
    is_alike = all(wording(*x) == asked and set(x[1].options) == options for x in papers)
    counted = [mark for mark in marks if not mark.is_dropped]
    chosen = None
    if is_alike and options and part.kind != "written":
        answered = (x for x in counted if x.read_as)
        chosen = Counter(lettered(x.part)[y] for x in answered for y in x.read_as.split(";"))
        chosen = chosen or None
    notes = {mark.note for mark in marks}
    is_ruled = len(notes) == 1 and (not counted or marks[0].note.startswith(("Set by", "The key")))
    return ItemReview(
        item,
        paper,
        question_of(paper, part),
        part,
        not is_alike or any((x.label, x.options) != (part.label, part.options) for _, x in papers),
        Counter(map(_outcome, marks)),
        chosen,
        _common_slips(counted, part, {id(own): other for other, own in papers}),
        sum(x.verdict == "wrong" and all(y.why == FILLER for y in x.slips) for x in counted),
        notes.pop() if is_ruled else "",
    )


def _outcome(mark: Mark) -> str:
    return "dropped" if mark.is_dropped else "pending" if mark.marks is None else mark.verdict


def _common_slips(
    marks: Sequence[Mark], shown: KeyPart, papers: Mapping[int, KeyPaper]
) -> list[CommonSlip]:
    counts: Counter[object] = Counter()
    examples = {_kind(shown, slip): (papers[id(shown)], shown, slip) for slip in shown.slips}
    shared = set()
    for mark in (mark for mark in marks if mark.slips):
        for slip in (slip for slip in mark.slips if slip.why != FILLER):
            counts[kind := _kind(mark.part, slip)] += 1
            examples.setdefault(kind, (papers[id(mark.part)], mark.part, slip))
            if len(mark.slips) > 1 and mark.part.kind != "multi":
                shared.add(kind)
    return [CommonSlip(count, *examples[x], x in shared) for x, count in counts.most_common()]


def _kind(part: KeyPart, slip: KeySlip) -> object:
    """The same for one mistake on every paper, whatever its letter and its numbers."""
    why = without_numbers(slip.why)
    alike = [x for x in part.slips if without_numbers(x.why) == why]
    if not part.options:
        return why, alike.index(slip)
    text = lettered(part).get(slip.answer, "")
    return why, text if len(alike) > 1 else "", part.kind == "multi" and without_numbers(text)
