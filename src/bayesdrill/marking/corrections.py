"""A key as the instructor's overrides correct it. The key's own file is never changed."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace

from bayesdrill.errors import BayesdrillError, counted
from bayesdrill.marking.counterparts import (
    OtherNumbersError,
    counterpart,
    key_letters,
    lettered,
)
from bayesdrill.marking.key import Accepted, Key, KeyPaper, KeyPart, question_of
from bayesdrill.marking.key_table import read_accepted
from bayesdrill.marking.overrides import EVERYONE, Correction, Override, located, source_paper
from bayesdrill.marking.places import holder_of, paper_named, places_by_paper, places_on
from bayesdrill.marking.ranges import in_range, key_number
from bayesdrill.notation.decimals import last_place, terminating, trimmed
from bayesdrill.notation.letters import read_letters
from bayesdrill.notation.tokens import NotationError

Place = tuple[int, int]
"""A paper's position in the key, and a part's on that paper."""


def corrected(
    key: Key, overrides: Sequence[Override], recomputed: Mapping[str, Key], is_final: bool = True
) -> tuple[Key, list[str]]:
    """The key after each correction in turn, and what each did. `recomputed` is by file name."""
    if not any(isinstance(one.marks, Correction) for one in overrides):
        return key, []
    corrector, notices = _Corrector(key), []
    for one in overrides:
        if isinstance(change := one.marks, Correction):
            with located(one):
                notices.append(corrector.apply(one, change, recomputed.get(change.file)))
    if is_final and corrector.unsettled:
        settled = covered(key, [one for one in overrides if not isinstance(one.marks, Correction)])
        if waiting := [text for at, text in corrector.unsettled.items() if at not in settled]:
            raise BayesdrillError(waiting[0])
    return replace(key, papers=tuple(corrector.papers), images=corrector.images), notices


def places_of(key: Key, one: Override) -> list[Place]:
    """Every part that a correction is for: on all papers, or on the one that it names."""
    own = None if one.student == EVERYONE else paper_named(key, one.student)
    if one.student != EVERYONE and not own:
        raise BayesdrillError(
            f"A key is corrected for {EVERYONE}, for a version, or for a student who has a paper "
            f"of their own. {one.student} is none of these, so give that student marks instead."
        )
    source = source_paper(key, one) or own
    among = replace(key, papers=(own,)) if own and own is source else key
    places = places_by_paper(among, one.label, source)
    papers = ((k, paper) for k, paper in enumerate(key.papers) if not own or paper is own)
    if not (found := [(k, place) for k, paper in papers for place in places[id(paper)]]):
        raise BayesdrillError(f"{one.student} does not have that question.")
    return found


def covered(key: Key, overrides: Sequence[Override]) -> set[Place]:
    """The parts that these overrides decide for all who had that paper."""
    places = set()
    for one in overrides:
        if one.student == EVERYONE or paper_named(key, one.student):
            with located(one):
                places |= set(places_of(key, one))
    return places


class _Corrector:
    def __init__(self, key: Key) -> None:
        self._key, self.papers, self.images = key, list(key.papers), dict(key.images)
        self._done: set[Place] = set()
        self.unsettled: dict[Place, str] = {}
        """The parts whose keys cannot stand as they are, each with the reason."""

    def apply(self, one: Override, change: Correction, recomputed: Key | None) -> str:
        places = places_of(self._key, one)
        if recomputed:
            self.images |= recomputed.images
            count, what = self._recompute(one, change, places, recomputed), "the recomputed keys"
        else:
            count, what = self._accept(one, change, places)
        papers = len(self.papers)
        scope = f", on {count} of {counted(papers, 'paper')}" * (papers > 1)
        verb = "takes only" if change.replaces else "also takes"
        return f"The key is corrected: {one.label} {verb} {what}{scope}."

    def _accept(self, one: Override, change: Correction, places: list[Place]) -> tuple[int, str]:
        # Letters are followed between the papers as they were issued, whatever was corrected since.
        issued, named = self._key.papers, source_paper(self._key, one)
        source = named or issued[places[0][0]]
        (at, *rest), is_question = places_on(source, one.label)
        if rest and is_question:
            raise BayesdrillError(f"{one.label} has parts. Name the one whose key is corrected.")
        model = source.parts[at]
        answers = _read_answers(model, change.answer)
        changed = set()
        for number, place in places:
            paper = issued[number]
            try:
                own = [counterpart(x.answer, source, at, paper, place) for x in answers]
            except OtherNumbersError:
                raise BayesdrillError(
                    f"{holder_of(paper)} has other numbers or wording in this question than "
                    f"{holder_of(source)}, so {change.answer} may not fit it. Give each paper a "
                    "row, with its version or student in place of everyone; or mend the question, "
                    "and write: only recomputed"
                ) from None
            if not named and own != [x.answer for x in answers]:
                raise BayesdrillError(
                    f"{change.answer} is not the same option on every paper. Add a column headed "
                    "paper, with the version or the student whose letter this is."
                )
            found = [replace(x, answer=text) for x, text in zip(answers, own, strict=True) if text]
            if change.replaces and not found:
                raise BayesdrillError(
                    f"{holder_of(paper)} does not have that option, so it would have no right "
                    "answer. Give each paper a row, or drop the question."
                )
            is_same = model.kind == "multi" and own == [paper.parts[place].answer]
            if found and not (is_same and (number, place) not in self._done):
                self._set((number, place), found, one, change)
                changed.add(number)
        return len(changed), " or ".join(_described(source, model, x) for x in answers)

    def _set(self, at: Place, answers: list[Accepted], one: Override, change: Correction) -> None:
        paper = self.papers[at[0]]
        part, question = paper.parts[at[1]], question_of(paper, paper.parts[at[1]])
        slips = tuple(x for x in part.slips if not any(_clears(y, x.answer, part) for y in answers))
        if not change.replaces:
            known = list(map(_fields, part.accepted))
            also = (*part.also, *(x for x in answers if _fields(x) not in known))
            new = replace(part, also=also, slips=slips)
            self._put(at, _noted(new, one, "The instructor has accepted another answer"))
            return
        first, *others = answers
        # The working, and the rule for following through, led to the wrong key.
        new = replace(part, answer=first.answer, range=first.range, ranges={}, also=tuple(others))
        new = replace(new, slips=slips, solution="", follow_through=None, marks_to_all=False)
        self._put(at, _noted(new, one, "The instructor has corrected this key"))
        questions = (replace(x, solution="") if x is question else x for x in paper.questions)
        self.papers[at[0]] = replace(self.papers[at[0]], questions=tuple(questions))
        for place, later in enumerate(paper.parts):
            sources = later.follow_through.parts.values() if later.follow_through else ()
            if (
                part.label in {x.partition(".")[0] for x in sources}
                and (at[0], place) not in self._done
            ):
                self.unsettled[at[0], place] = (
                    f"{one.where}: on {holder_of(paper)}, the key of {later.label} is worked from "
                    f"that of {part.label}. Add a row for {later.label} too."
                )

    def _recompute(self, one: Override, change: Correction, places: list[Place], keys: Key) -> int:
        fresh = {(x.student, x.version, x.code): x for x in keys.papers}
        changed = set()
        for number in sorted({number for number, _ in places}):
            paper = self.papers[number]
            other = fresh.get((paper.student, paper.version, paper.code))
            parts = {part.label: part for part in other.parts} if other else {}
            new = list(paper.parts)
            for place in (place for k, place in places if k == number):
                old = paper.parts[place]
                if (part := parts.get(old.label)) is None:
                    self.unsettled[number, place] = (
                        f"{one.where}: {change.file} has no key for {old.label} on "
                        f"{holder_of(paper)}. Recompute the keys again, or give that paper a row."
                    )
                    continue
                if not change.replaces and part.kind != "written":
                    also = [Accepted(x.answer, x.range, x.ranges) for x in old.accepted]
                    part = replace(part, also=tuple(x for x in also if _fields(x) != _fields(part)))
                is_new = _fields(part) != _fields(self._key.papers[number].parts[place])
                new[place] = (
                    _noted(part, one, "The instructor has corrected this key") if is_new else part
                )
                self._settle((number, place))
                changed.add(number)
            mended = {x.label: x for x in other.questions} if other else {}
            questions = tuple(mended.get(x.label, x) for x in paper.questions)
            self.papers[number] = replace(paper, parts=tuple(new), questions=questions)
        return len(changed)

    def _put(self, at: Place, part: KeyPart) -> None:
        paper, place = self.papers[at[0]], at[1]
        parts = (*paper.parts[:place], part, *paper.parts[place + 1 :])
        self.papers[at[0]] = replace(paper, parts=parts)
        self._settle(at)

    def _settle(self, at: Place) -> None:
        self._done.add(at)
        self.unsettled.pop(at, None)


def _fields(one: KeyPart | Accepted) -> tuple[object, ...]:
    return one.answer, one.range, one.ranges


def _read_answers(part: KeyPart, text: str) -> list[Accepted]:
    if part.kind == "written":
        raise BayesdrillError(f"{part.label} is marked by hand, so it has no key to correct.")
    texts = re.split(r" or ", text, flags=re.IGNORECASE)
    if part.kind == "number":
        return [_number(part, one) for one in texts]
    if part.kind not in ("choice", "multi"):
        return [Accepted(one) for one in texts]
    sets = [read_letters(one, part.option_count) for one in texts]
    if part.kind == "choice":
        return [Accepted(letter) for letters in sets for letter in letters]
    return [Accepted(";".join(letters)) for letters in sets]


def _number(part: KeyPart, text: str) -> Accepted:
    """A range is taken as it is. One value gets the key's own margin for rounding."""
    given = read_accepted("number", text)
    if given.range != (text, text):
        return given
    low, high = map(key_number, part.range or (part.answer or "0",) * 2)
    value, margin = key_number(text), min(last_place(part.places), (high - low) / 2)
    if not margin and value.denominator != 1:
        raise NotationError(f"Give a range round {text}, as in 0.76 to 0.78.")

    def decimal(number: Fraction) -> str:
        return terminating(number, 15) or trimmed(number, part.places + 6)

    shown = text if re.fullmatch(r"-?\d*\.?\d+", text) else trimmed(value, part.places)
    ends = decimal(value - margin), decimal(value + margin)
    return Accepted(shown if in_range(key_number(shown), shown, ends) else decimal(value), ends)


def _clears(answer: Accepted, slip: str, part: KeyPart) -> bool:
    """Whether what was a slip is a mistake no longer."""
    if part.kind == "multi":
        return slip in set(answer.answer.split(";")) ^ key_letters(part)
    if part.kind == "number":
        return in_range(key_number(slip), answer.answer, answer.range)
    return slip == answer.answer


def _described(paper: KeyPaper, part: KeyPart, one: Accepted) -> str:
    if part.options:
        # A notice is plain text, so an option that holds maths is named by its letter.
        texts = {x: lettered(part)[x] for x in one.answer.split(";")}
        return " with ".join(
            f"option {x} of {holder_of(paper)}" if "$" in text else f"“{text}”"
            for x, text in texts.items()
        )
    low, high = one.range or (one.answer, one.answer)
    return one.answer if low == high else f"{low} to {high}"


def _noted(part: KeyPart, one: Override, what: str) -> KeyPart:
    # The working is Markdown, and the reason is plain text.
    reason = re.sub(r"([\\`*_$<\[\]&!])", r"\\\1", one.reason)
    note = f"{what}: {reason}" if reason else f"{what}."
    return replace(part, solution=f"{note}\n\n{part.solution.removeprefix(note).strip()}".strip())
