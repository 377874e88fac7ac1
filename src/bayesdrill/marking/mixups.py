"""Signs that one script was worked from another version, or from a classmate's paper."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from bayesdrill.marking.key import Key, KeyPaper
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.places import holder_of
from bayesdrill.marking.scripts import Marker, Script, held_back

_LEAST_GAIN = 3


def hold_mixed_up(
    key: Key, scripts: Sequence[Script], marker: Marker, notices: list[str]
) -> Iterator[Script]:
    """It may be copying, or a mistyped version or ID. Only the instructor can tell."""
    rivals = _Rivals(key)
    for script in scripts:
        other = rivals.better_fit(script, marker) if len(key.papers) > 1 else None
        if other is None:
            yield script
            continue
        holder = holder_of(other.paper)
        notices.append(
            f"{script.student.id} has {_right(script)} right, but would have {_right(other)} on "
            f"{holder}. Check which paper the student had. Then correct the sheet, or mark those "
            "answers in review.csv."
        )
        right_there = {mark.part.label for mark in other.marks if mark.verdict == "right"}
        yield script.with_marks(
            {
                place: _held(mark)
                for place, mark in enumerate(script.marks)
                if mark.verdict == "wrong" and mark.part.label in right_there
            }
        )


def _held(mark: Mark) -> Mark:
    # The student reads this note, so it names no classmate.
    return held_back(mark, f"It is right on another paper. On this one it earns {mark.marks}.")


class _Rivals:
    def __init__(self, key: Key) -> None:
        self._papers = key.papers

    def better_fit(self, script: Script, marker: Marker) -> Script | None:
        """The same answers marked on another paper, if far more of them are right there."""
        own, parts = _right(script), len(script.marks)
        if 2 * own >= parts:
            return None
        answers = {mark.part.label: mark.typed for mark in script.marks}
        others = (marker.script(script.student, paper, answers) for paper in self._of(script))
        least = max(own + _LEAST_GAIN, 2 * own, parts / 2)
        return next((other for other in others if _right(other) >= least), None)

    def _of(self, script: Script) -> Sequence[KeyPaper]:
        """The other versions; or the personal paper whose numbers it matches most often."""
        if not script.paper.student:
            return [x for x in self._papers if x is not script.paper and not x.student]
        wrong = (mark for mark in script.marks if mark.verdict == "wrong")
        hits = Counter(k for x in wrong for k in self._holders.get((x.part.label, x.typed), ()))
        return [self._papers[k] for k, count in hits.most_common(1) if count >= _LEAST_GAIN]

    @cached_property
    def _holders(self) -> dict[tuple[str, str], list[int]]:
        holders = defaultdict(list)
        for index, paper in enumerate(self._papers):
            for part in (part for part in paper.parts if part.kind == "number"):
                holders[part.label, part.answer].append(index)
        # A number that many papers share points to none of them.
        return {answer: papers for answer, papers in holders.items() if len(papers) <= 50}


def _right(script: Script) -> int:
    return sum(mark.verdict == "right" for mark in script.marks)
