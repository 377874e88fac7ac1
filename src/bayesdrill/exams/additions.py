"""What may be added to an exam that is already issued, and for whom."""

from collections.abc import Collection, Sequence

from bayesdrill.catalogue.files import plain_name
from bayesdrill.errors import BayesdrillError, listed
from bayesdrill.exams.candidates import among, newcomers
from bayesdrill.exams.design import Design
from bayesdrill.exams.printing import shape_of
from bayesdrill.exams.sittings import Issued, Sitting
from bayesdrill.marking.key import plain_id
from bayesdrill.papers.blueprint import BLUEPRINT_FILE, split_part
from bayesdrill.papers.paper import Candidate
from bayesdrill.questions.setting import UnfitForSchemeError

_RESTORE = "Restore the bank and the version of bayesdrill of that time, or give -o a new folder."


def resitting(sitting: Sitting, ids: Sequence[str]) -> list[Candidate]:
    return among(_candidates(sitting.all_issued()), ids)


def belonging(sitting: Sitting, wanted: Sequence[Candidate]) -> list[Candidate]:
    """Those who have their paper in this sitting, or have none in any."""
    new = newcomers(_candidates(sitting.all_issued()), wanted)
    ids = {plain_id(candidate.id) for candidate in [*_candidates([sitting]), *new]}
    if not (found := [candidate for candidate in wanted if plain_id(candidate.id) in ids]):
        raise BayesdrillError("Each of these already has a paper. For a second, give --resit ID.")
    return found


def check(design: Design, sitting: Sitting, first: Issued, avoided: Collection[str]) -> list[str]:
    """Refuses what would not be the same exam, and returns what the instructor should be told."""
    if design.blueprint.digest != first.origin.blueprint:
        what = "The blueprint or its logo" if design.blueprint.logo else "The blueprint"
        raise BayesdrillError(
            f"{what} has changed since this exam was issued. The one that it was issued "
            f"from is in instructor/{BLUEPRINT_FILE}. Use that, or give -o a new folder."
        )
    asked = (name for one in design.blueprint.section for name in one.questions)
    named = {plain_name(split_part(name)[0]) for name in asked}
    if seen := [name for name in design.questions if name and name in set(avoided) - named]:
        raise BayesdrillError(
            f"This exam is already issued with {listed(seen)}, which --avoid would leave out. "
            "Drop --avoid, or give -o a new folder."
        )
    if own := first if sitting.number == 1 else sitting.issued():
        if changed := _changed(design, own):
            raise changed_error(sitting, f"The bank's {listed(changed)}")
        return []
    # A new sitting has its own key, so it need only be worth the same as the first.
    changed = _changed(design, first)
    try:
        shape = shape_of(design.paper(first.candidates[0]).key_paper)
    except UnfitForSchemeError as error:
        raise BayesdrillError(f"{error} {_RESTORE}") from None
    if odd := set(shape) ^ set(first.shape):
        raise BayesdrillError(
            f"{min(odd)[0]} no longer has the parts and marks that it was issued with. {_RESTORE}"
        )
    return [
        f"{name} has changed since the first sitting. This one has it as it is now."
        for name in changed
    ]


def changed_error(sitting: Sitting, what: str) -> BayesdrillError:
    return BayesdrillError(
        f"{what} has changed since these papers were issued. Their key still marks them. To give "
        f"new papers the same questions as they are now, give {sitting.next_option}."
    )


def _changed(design: Design, issued: Issued) -> list[str]:
    sources = design.origin.sources
    return [name for name, digest in issued.origin.sources.items() if sources.get(name) != digest]


def _candidates(sittings: Sequence[Sitting]) -> list[Candidate]:
    """Each once, as the earliest of these sittings has them."""
    found: dict[str, Candidate] = {}
    for issued in filter(None, (sitting.issued() for sitting in sittings)):
        for candidate in issued.candidates:
            found.setdefault(plain_id(candidate.id), candidate)
    return list(found.values())
