"""The keys that a mended question gives for the very papers that were handed out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from bayesdrill.catalogue.files import question_paths
from bayesdrill.errors import BayesdrillError
from bayesdrill.exams.design import asked_letters, paper_seed
from bayesdrill.marking.counterparts import key_letters, lettered
from bayesdrill.marking.key import Key, KeyPaper, KeyPart, KeyQuestion, question_of
from bayesdrill.marking.ranges import key_number
from bayesdrill.marking.schemes import Scheme
from bayesdrill.notation.decimals import trimmed
from bayesdrill.papers.tolerance import with_tolerance
from bayesdrill.questions.bank import Entry, load_entry
from bayesdrill.questions.draw import UnsuitableNumbersError
from bayesdrill.questions.notes import without_note
from bayesdrill.questions.options import is_about_the_rest
from bayesdrill.questions.setting import UnfitForSchemeError
from bayesdrill.questions.variants import MAX_DRAWS, Variant, draw_attempt

_OTHER_TEXT = "its numbers or its wording would differ from what was printed"
_OTHER_OPTIONS = "its options would differ, and those that were printed do not settle the key"


@dataclass(frozen=True)
class Asked:
    """One question as it stood on one paper, and the draws that it may have come from."""

    paper: KeyPaper
    """With that question alone."""
    scheme: Scheme
    banks: tuple[Path, ...]
    seed: int
    occurrences: int
    tolerance: str
    letters: str


@dataclass(frozen=True)
class Recomputed:
    paper: KeyPaper | None
    images: dict[str, bytes]
    is_changed: bool = False
    why_not: str = ""


def as_asked(key: Key, paper: KeyPaper, place: int, sitting: int, banks: tuple[Path, ...]) -> Asked:
    question = question_of(paper, paper.parts[place])
    if not (question and question.id and key.seed.isdigit()):
        raise BayesdrillError(
            "Only a bank's question, in a key that bayesdrill wrote, can be recomputed."
        )
    seed = int(key.kept_seeds.get(question.label, key.seed))
    if holder := paper.student or paper.version:
        seed = paper_seed(seed, sitting, holder)
    parts = tuple(part for part in paper.parts if question_of(paper, part) is question)
    times = sum(other.id == question.id for other in paper.questions)
    # A draw that repeats an earlier one, on this paper or in an earlier sitting, is passed over.
    occurrences = 1 if times == sitting == 1 else 3 * times * sitting
    alone = replace(paper, parts=parts, questions=(question,), name="", email="")
    letters = (
        asked_letters(question.id, key.origin.questions, key.origin.items) if key.origin else ""
    )
    return Asked(alone, key.marked_by, banks, seed, occurrences, key.tolerance, letters)


def recompute(asked: Asked) -> Recomputed:
    """A new key can change which draw is preferred, so the printed one is looked for among all."""
    (question,), why_not = asked.paper.questions, _OTHER_TEXT
    for variant in _variants(asked, question):
        if (variant.question.stem, variant.question.charts) != (question.stem, question.charts):
            continue
        pairs = [(old, _same_part(old, variant.parts)) for old in asked.paper.parts]
        parts = [_as_printed(old, new, question) for old, new in pairs if new]
        if len(parts) == len(pairs):
            if all(parts):
                kept = tuple(filter(None, parts))
                paper = replace(asked.paper, parts=kept, questions=(variant.question,))
                then, now = (
                    [(x.answer, x.range, x.ranges) for x in y.parts] for y in (asked.paper, paper)
                )
                return Recomputed(paper, dict(variant.images), then != now)
            why_not = _OTHER_OPTIONS
    return Recomputed(None, {}, why_not=why_not)


def _variants(asked: Asked, question: KeyQuestion) -> Iterator[Variant]:
    entry, schemes = _entry(question.id, asked.banks, asked.letters), [asked.scheme]
    if all(x.kind == "choice" for x in asked.paper.parts) and not asked.scheme.choices_only:
        schemes.insert(0, asked.scheme.keeping("choice"))
    for attempt, occurrence, scheme in product(range(MAX_DRAWS), range(asked.occurrences), schemes):
        with suppress(UnsuitableNumbersError, UnfitForSchemeError):
            drawn = draw_attempt(entry, scheme, asked.seed, question.label, occurrence, attempt)
            yield with_tolerance(drawn, asked.tolerance)


@cache
def _entry(name: str, banks: tuple[Path, ...], letters: str) -> Entry:
    if name not in (paths := question_paths(banks)):
        raise BayesdrillError(f"Give --bank, with the folder that holds the mended {name}.")
    return load_entry(name, paths[name], letters)


def _same_part(old: KeyPart, parts: Sequence[KeyPart]) -> KeyPart | None:
    """A part that was set alone has lost its letter. The note on rounding follows the key."""
    if old.kind == "written":
        return old
    alike = [
        new
        for new in parts
        if (new.kind, new.symbols, new.variable) == (old.kind, old.symbols, old.variable)
        and without_note(new.prompt) == without_note(old.prompt)
    ]
    alike = [new for new in alike if new.label == old.label] or alike
    return alike[0] if len(alike) == 1 else None


def _as_printed(old: KeyPart, new: KeyPart, question: KeyQuestion) -> KeyPart | None:
    """The new key, under the label, marks and letters that the student had."""
    rule = None if old.label == question.label else new.follow_through
    new = replace(new, label=old.label, marks=old.marks, prompt=old.prompt, follow_through=rule)
    if new.kind == "number" and new.range:
        # The student may have been told to round to fewer places than the new key has.
        asked = trimmed(key_number(new.answer), old.places)
        kept = old.range if old.range and new.answer == old.answer else ()
        ends = sorted([*new.range, *kept, *[asked] * (new.places > old.places)], key=key_number)
        return replace(new, range=(ends[0], ends[-1]))
    if new.options == old.options:
        return new
    printed = {text: letter for letter, text in lettered(old).items()}
    letters = {x: printed[text] for x, text in lettered(new).items() if text in printed}
    needs_all = new.kind == "multi" or any(map(is_about_the_rest, (*old.options, *new.options)))
    if not key_letters(new) <= letters.keys() or (needs_all and {*new.options} != {*old.options}):
        return None
    answer = ";".join(sorted(letters[x] for x in key_letters(new)))
    if new.kind == "multi":
        # Its working names each statement by a letter that the student's paper did not have.
        return replace(new, answer=answer, options=old.options, slips=(), solution="")
    slips = tuple(replace(x, answer=letters[x.answer]) for x in new.slips if x.answer in letters)
    return replace(new, answer=answer, options=old.options, slips=slips)
