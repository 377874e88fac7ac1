"""The recomputed keys that `grade`'s overrides call for."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bayesdrill.cli import parallel
from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.corrections import covered, places_of
from bayesdrill.marking.key import FORMAT, Key, question_of
from bayesdrill.marking.key_file import compact_json, load_key
from bayesdrill.marking.overrides import EVERYONE, RECOMPUTED, Correction, Override, located
from bayesdrill.marking.places import holder_of

_PAPERS_WORTH_A_PROCESS = 100


def with_recomputed(
    key: Key, key_path: Path, kept: list[Override], new: list[Override], banks: tuple[Path, ...]
) -> tuple[list[Override], dict[str, Key]]:
    """The new overrides, each naming the file for any keys that it recomputes; and those keys."""
    keys, named = dict[str, Key](), list[Override]()
    for number, one in enumerate([*kept, *new]):
        if isinstance(change := one.marks, Correction):
            with located(one):
                if change.answer == RECOMPUTED and number >= len(kept):
                    made = _recomputed(key, key_path, one, [*kept, *new], banks)
                    name = f"{RECOMPUTED}-{hashlib.sha256(compact_json(made)).hexdigest()[:8]}.json"
                    keys[name], one = made, replace(one, marks=replace(change, answer=name))
                elif change.answer == RECOMPUTED:
                    raise BayesdrillError(
                        "Keys are recomputed once, and then kept. Move this row to a file in "
                        "another folder, and give that as --overrides."
                    )
                elif change.file:
                    if not (path := key_path.with_name(change.file)).exists():
                        raise BayesdrillError(f"{path} is missing. Restore it, or delete this row.")
                    keys[change.file] = load_key(path)
        named.append(one)
    return named[len(kept) :], keys


def _recomputed(
    key: Key, key_path: Path, one: Override, overrides: Sequence[Override], banks: tuple[Path, ...]
) -> Key:
    # Late, because it brings the solver with it.
    from bayesdrill.exams.recomputing import as_asked, recompute

    folder = re.fullmatch(r"sitting-(\d+)", key_path.resolve().parent.name)
    settled = covered(key, [x for x in overrides if x.student not in (one.student, EVERYONE)])
    places: dict[int, list[int]] = {}
    for number, place in places_of(key, one):
        places.setdefault(number, []).append(place)
    jobs = [
        as_asked(key, key.papers[number], own[0], int(folder[1]) if folder else 1, banks)
        for number, own in places.items()
    ]
    paper = key.papers[first := next(iter(places))]
    if len(places[first]) < len(jobs[0].paper.parts):
        question = question_of(paper, paper.parts[places[first][0]])
        raise BayesdrillError(
            f"A question is recomputed whole. Name it without a part: {question and question.id}."
        )
    papers, images = [], dict[str, bytes]()
    is_changed = False
    results = parallel.spread(recompute, jobs, _PAPERS_WORTH_A_PROCESS)
    for (number, own), result in zip(
        places.items(), parallel.with_progress(results, len(jobs), "Recomputing keys"), strict=True
    ):
        if result.paper:
            papers.append(result.paper)
            is_changed |= result.is_changed
            images |= result.images
        elif not all((number, place) in settled for place in own):
            raise BayesdrillError(
                f"The keys of {one.label} cannot be recomputed: on {holder_of(key.papers[number])}"
                f", {result.why_not}. Nothing was changed. Mend only the question's answers and "
                "working, or give that paper a row of its own for each part."
            )
    if not is_changed:
        raise BayesdrillError(
            f"{one.label} gives the same keys as before. Mend the question's file, and give its "
            "folder as --bank."
        )
    return Key(FORMAT, key.scheme, tuple(papers), images=images)
