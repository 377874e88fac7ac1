"""Issuing papers so that none exists without its key, and an interrupted run can be run again."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import filelock
import msgspec

from bayesdrill.errors import BayesdrillError, listed
from bayesdrill.exams import answer_sheets, hall_files
from bayesdrill.exams.additions import changed_error
from bayesdrill.exams.candidates import newcomers
from bayesdrill.exams.design import Design
from bayesdrill.exams.printing import Printed, item_shape, print_paper, refuse_unprintable
from bayesdrill.exams.shuffling import unmoved
from bayesdrill.exams.sittings import Sitting
from bayesdrill.folders import create_file, drafted, is_taken, make_folder
from bayesdrill.marking.files import MAX_BYTES
from bayesdrill.marking.key import FORMAT, plain_id
from bayesdrill.marking.key_file import compact_json
from bayesdrill.papers.blueprint import BLUEPRINT_FILE, blueprint_text
from bayesdrill.papers.paper import Candidate

Spread = Callable[[Callable[[Candidate], Printed], Sequence[Candidate]], Iterable[Printed]]
"""Like `map`, on as many cores as there are."""


@dataclass(frozen=True)
class Outcome:
    added: Sequence[Candidate]
    total: int
    notices: Sequence[str]


def check(design: Design, sitting: Sitting | None, wanted: Sequence[Candidate]) -> None:
    """All that can be refused before a folder is made."""
    refuse_unprintable(newcomers([], wanted))
    if sitting and sitting.key.exists():
        return
    for folder in (sitting.students, sitting.instructor) if sitting else ():
        if folder.is_dir() and any(not x.name.startswith(".") for x in folder.iterdir()):
            raise BayesdrillError(f"{folder} holds files but has no key. Give -o a new folder.")
    if sitting and (sitting.folder / sitting.key.name).exists():
        raise BayesdrillError(f"{sitting.folder} holds another paper's key. Give -o a new folder.")
    print_paper(design, wanted[0])


def issue(
    design: Design, sitting: Sitting, wanted: Sequence[Candidate], spread: Spread, with_word: bool
) -> Outcome:
    with _alone(sitting.instructor) as staging:
        earlier = sitting.issued()
        candidates = earlier.candidates if earlier else []
        new = newcomers(candidates, wanted)
        lacking = [x for x in candidates if not all(map(is_taken, sitting.files_of(x, with_word)))]
        jobs = [*lacking, *new]
        kept = dict(zip(candidates, earlier.papers, strict=True)) if earlier else {}
        images = _stage(design, sitting, jobs, spread, staging, kept, with_word)
        images |= earlier.images if earlier else {}
        notices = list(_roster_notices(candidates, wanted) if sitting.number == 1 else ())
        notices += _shuffle_notices(design, wanted[0]) if not earlier else ()
        if corrected := _corrected_emails(candidates, wanted):
            kept |= {x: _with_email(kept[x], email) for x, email in corrected.items()}
            notices.append(f"These have a new email: {listed([x.id for x in corrected])}.")
        if new or corrected:
            for name in hall_files.withdraw(sitting, earlier) if earlier else ():
                notices.append(
                    f"{name} was edited, so it stays as it is. Add the new papers or emails to it."
                )
            added = ((staging / f"{k}.json").read_bytes() for k in range(len(lacking), len(jobs)))
            _save_key(design, sitting, chain(kept.values(), added), images)
        del earlier, kept
        for index, candidate in enumerate(jobs):
            for kind, path in enumerate(sitting.files_of(candidate, with_word)):
                make_folder(path.parent)
                if not is_taken(path):
                    (staging / f"{index}.{kind}").replace(path)
        plan = design.blueprint
        for name, data in {
            **plan.logo_files,
            BLUEPRINT_FILE: blueprint_text(plan).encode(),
        }.items():
            if not is_taken(copy := sitting.instructor / name):
                create_file(copy, data)
        issued = sitting.issued()
        assert issued
        hall_files.complete(sitting, issued)
        if design.bubbles:
            answer_sheets.complete(
                sitting, issued, design.paper(issued.candidates[0]).blueprint.title
            )
    return Outcome(new, len(candidates) + len(new), notices)


@contextmanager
def _alone(folder: Path) -> Iterator[Path]:
    """Two runs at once would each write a key without the other's papers."""
    make_folder(folder)
    staging = folder / ".unfinished"
    try:
        with filelock.FileLock(folder / ".lock", blocking=False):
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            try:
                yield staging
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except filelock.Timeout:
        raise BayesdrillError(f"Another run is writing {folder}. Wait for it to end.") from None


def _stage(
    design: Design,
    sitting: Sitting,
    jobs: Sequence[Candidate],
    spread: Spread,
    staging: Path,
    kept: Mapping[Candidate, msgspec.Raw],
    with_word: bool,
) -> dict[str, bytes]:
    """Writes each job's files, and returns the images that they include."""
    images: dict[str, bytes] = {}
    first = next(iter(kept or jobs))
    model = design.paper(first).key_paper
    model_json, shape = compact_json(model), set(item_shape(model))
    _refuse_other_numbers(sitting, model_json, kept.get(first))
    # With room to spare, since papers differ in length.
    if 1.25 * len(model_json) * len({*kept, *jobs}) > MAX_BYTES:
        raise BayesdrillError(
            f"The key would be near the {MAX_BYTES // 10**6} MB that can be marked. Split the "
            "roster between two exams."
        )
    for index, printed in enumerate(
        spread(partial(print_paper, design, with_word=with_word), jobs)
    ):
        _refuse_other_numbers(sitting, printed.key, kept.get(jobs[index]))
        if odd := set(printed.shape) ^ shape:
            raise BayesdrillError(
                f"{min(odd)[0]} does not have the same parts and marks in every variant, so the "
                "papers would differ. Mend that question, or exclude it."
            )
        for kind, content in enumerate(printed.files):
            create_file(staging / f"{index}.{kind}", content)
        (staging / f"{index}.json").write_bytes(printed.key)
        images |= printed.images
    return images


def _refuse_other_numbers(sitting: Sitting, made: bytes, kept: msgspec.Raw | None) -> None:
    """The question files may be the same, and yet what they import may not."""
    if kept is not None and _as_set(made) != _as_set(kept):
        cause = "A paper no longer comes out as its key has it, so the bank or bayesdrill"
        raise changed_error(sitting, cause)


def _as_set(paper: bytes | msgspec.Raw) -> list[str]:
    """The code covers the printed text. A check's last digits may differ between machines."""
    fields = msgspec.json.decode(paper)
    return [fields["code"], *(part.get("answer") for part in fields["parts"])]


def _save_key(
    design: Design,
    sitting: Sitting,
    papers: Iterable[bytes | msgspec.Raw],
    images: Mapping[str, bytes],
) -> None:
    """One paper a line. The papers are already JSON, and are never all decoded at once."""
    plan = design.blueprint
    heading = {
        "format": FORMAT,
        "scheme": plan.marked_by.name,
        "title": plan.title,
        "seed": str(design.seed),
        "marking": plan.marking,
        "origin": design.origin,
        "images": images,
        "tolerance": plan.tolerance,
    }
    with drafted(sitting.key) as file:
        file.write(compact_json({k: x for k, x in heading.items() if x})[:-1] + b',"papers":[')
        for index, paper in enumerate(papers):
            file.write(b"," * (index > 0) + b"\n" + bytes(paper))
        file.write(b"\n]}\n")


def _roster_notices(issued: Sequence[Candidate], wanted: Sequence[Candidate]) -> Iterator[str]:
    now = {plain_id(candidate.id): candidate for candidate in wanted}
    if gone := [x.id for x in issued if plain_id(x.id) not in now]:
        yield f"These are not in this run, but keep their papers: {listed(gone)}."
    if renamed := [x.id for x in issued if now.get(plain_id(x.id), x).name != x.name]:
        yield f"These keep the name that is printed on their papers: {listed(renamed)}."


def _shuffle_notices(design: Design, candidate: Candidate) -> Iterator[str]:
    plan = design.blueprint
    if plan.shuffle and (labels := unmoved(design.paper(candidate).variants, plan)):
        yield (
            f"These are not shuffled: {listed(labels)}. A question changes places only with "
            "another in its section that has as many parts, so that one answer sheet fits all."
        )


def _corrected_emails(
    issued: Sequence[Candidate], wanted: Sequence[Candidate]
) -> dict[Candidate, str]:
    """An email is on no paper, and it decides who is sent one and whose a form's answers are."""
    now = {plain_id(candidate.id): candidate.email for candidate in wanted}
    return {x: email for x in issued if (email := now.get(plain_id(x.id))) and email != x.email}


def _with_email(paper: msgspec.Raw, email: str) -> msgspec.Raw:
    fields = msgspec.json.decode(paper, type=dict[str, msgspec.Raw])
    return msgspec.Raw(compact_json({**fields, "email": email}))
