"""Signs that answers were worked from another paper than the one they are marked against."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from bayesdrill.marking.key import Key, KeyPaper
from bayesdrill.marking.scripts import Marker, Script

_LEAST_GAIN = 3
_LEAST_ANSWERS = 6
_LEAST_SHARE_EXPLAINED = 0.1


def signs_of_another_paper(key: Key, scripts: Sequence[Script], marker: Marker) -> Iterator[str]:
    # An honest wrong number is often a known slip. One from another paper hardly ever is.
    typed = [
        mark.verdict == "right" or bool(mark.slips)
        for script in scripts
        for mark in script.marks
        if mark.part.kind not in ("choice", "multi", "written") and mark.verdict != "blank"
    ]
    if len(typed) >= _LEAST_ANSWERS and sum(typed) < _LEAST_SHARE_EXPLAINED * len(typed):
        yield (
            f"Only {sum(typed)} of {len(typed)} typed answers are right or a known slip. "
            "Check that this sheet was not made for another paper."
        )
    rivals = _Rivals(key)
    for script in scripts if len(key.papers) > 1 else ():
        own, parts = _right(script), len(script.marks)
        answers = {mark.part.label: mark.typed for mark in script.marks}
        for paper in rivals.of(script) if 2 * own < parts else ():
            other = _right(marker.script(script.student, paper, answers))
            if other >= max(own + _LEAST_GAIN, 2 * own, parts / 2):
                holder = f"{paper.student}'s paper" if paper.student else f"version {paper.version}"
                yield (
                    f"{script.student.id} has {own} right, but would have {other} on {holder}. "
                    "Check whether they worked another paper."
                )
                break


class _Rivals:
    def __init__(self, key: Key) -> None:
        self._papers = key.papers

    def of(self, script: Script) -> Sequence[KeyPaper]:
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
