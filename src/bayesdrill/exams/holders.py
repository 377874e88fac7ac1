"""Who gets a paper, and the name of its file."""

from collections.abc import Sequence
from string import ascii_uppercase

from bayesdrill.errors import BayesdrillError, unknown_name
from bayesdrill.folders import folded, safe_name
from bayesdrill.marking.key import plain_id
from bayesdrill.marking.students import ClassList, Student, was_shortened
from bayesdrill.papers.paper import Holder

MAX_STUDENTS = 5000
_LONGEST_ID, _LONGEST_NAME = 50, 120


def versions(count: int) -> list[Holder]:
    return [Holder(version=letter) for letter in ascii_uppercase[:count]]


def students(roster: Sequence[Student]) -> list[Holder]:
    for one in roster:
        if was_shortened(one.id):
            raise BayesdrillError(
                f"A spreadsheet has shortened an ID to {one.id}. Format the column as text, and "
                "type the ID again."
            )
        if len(one.id) > _LONGEST_ID or len(one.name) > _LONGEST_NAME:
            raise BayesdrillError(
                f"An ID has at most {_LONGEST_ID} characters, and a name {_LONGEST_NAME}. "
                f"Shorten those of {one.id[:_LONGEST_ID]}."
            )
    return [Holder(one.id, None, one.name, one.email) for one in roster]


def among(holders: Sequence[Holder], ids: Sequence[str]) -> list[Holder]:
    by_id = {plain_id(holder.id): holder for holder in holders}
    if unknown := [one for one in ids if plain_id(one) not in by_id]:
        raise BayesdrillError(unknown_name("paper for", unknown[0], (x.id for x in holders)))
    return list(dict.fromkeys(by_id[plain_id(one)] for one in ids))


def file_name(holder: Holder) -> str:
    return f"{safe_name(holder.id)}.pdf"


def newcomers(issued: Sequence[Holder], wanted: Sequence[Holder]) -> list[Holder]:
    """Those of `wanted` with no paper yet."""
    if issued and wanted and bool(issued[0].student) != bool(wanted[0].student):
        option = "--roster" if issued[0].student else "--versions"
        raise BayesdrillError(f"This exam was issued with {option}. Use that, or a new folder.")
    known, listed = ({plain_id(x.id) for x in group} for group in (issued, wanted))
    new = [holder for holder in wanted if plain_id(holder.id) not in known]
    if len(issued) + len(new) > MAX_STUDENTS:
        raise BayesdrillError(f"An exam has at most {MAX_STUDENTS} papers. Split the roster.")
    gone = ClassList(Student(x.id) for x in issued if plain_id(x.id) not in listed)
    for holder in new:
        if earlier := gone.before_a_spreadsheet(holder.id):
            raise BayesdrillError(
                f"The roster has {holder.id} where it had {earlier[0].id}, which has a paper. A "
                "spreadsheet may have changed it. Format the column as text, and type it again."
            )
    owners: dict[str, Holder] = {}
    for holder in [*issued, *new]:
        first = owners.setdefault(folded(file_name(holder)), holder)
        if first is not holder:
            raise BayesdrillError(
                f"{first.id} and {holder.id} would share the file {file_name(first)}. "
                "Change one of the IDs."
            )
    return new
