"""Who gets a paper, and the name of its file."""

from collections.abc import Sequence
from string import ascii_uppercase

from bayesdrill.errors import BayesdrillError, unknown_name
from bayesdrill.folders import folded, safe_name
from bayesdrill.marking.key import plain_id
from bayesdrill.marking.students import ClassList, Student, was_shortened
from bayesdrill.papers.paper import Candidate

MAX_STUDENTS = 5000
_LONGEST_ID, _LONGEST_NAME = 50, 120


def versions(count: int) -> list[Candidate]:
    return [Candidate(version=letter) for letter in ascii_uppercase[:count]]


def students(roster: Sequence[Student]) -> list[Candidate]:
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
    return [Candidate(one.id, None, one.name, one.email) for one in roster]


def among(candidates: Sequence[Candidate], ids: Sequence[str]) -> list[Candidate]:
    by_id = {plain_id(candidate.id): candidate for candidate in candidates}
    if unknown := [one for one in ids if plain_id(one) not in by_id]:
        raise BayesdrillError(unknown_name("paper for", unknown[0], (x.id for x in candidates)))
    return list(dict.fromkeys(by_id[plain_id(one)] for one in ids))


def file_name(candidate: Candidate) -> str:
    return f"{safe_name(candidate.id)}.pdf"


def newcomers(issued: Sequence[Candidate], wanted: Sequence[Candidate]) -> list[Candidate]:
    """Those of `wanted` with no paper yet."""
    if issued and wanted and bool(issued[0].student) != bool(wanted[0].student):
        option = "--roster" if issued[0].student else "--versions"
        raise BayesdrillError(f"This exam was issued with {option}. Use that, or a new folder.")
    known, listed = ({plain_id(x.id) for x in group} for group in (issued, wanted))
    new = [candidate for candidate in wanted if plain_id(candidate.id) not in known]
    if len(issued) + len(new) > MAX_STUDENTS:
        raise BayesdrillError(f"An exam has at most {MAX_STUDENTS} papers. Split the roster.")
    gone = ClassList(Student(x.id) for x in issued if plain_id(x.id) not in listed)
    for candidate in new:
        if earlier := gone.before_a_spreadsheet(candidate.id):
            raise BayesdrillError(
                f"The roster has {candidate.id} where it had {earlier[0].id}, which has a paper. A "
                "spreadsheet may have changed it. Format the column as text, and type it again."
            )
    owners: dict[str, Candidate] = {}
    for candidate in [*issued, *new]:
        first = owners.setdefault(folded(file_name(candidate)), candidate)
        if first is not candidate:
            raise BayesdrillError(
                f"{first.id} and {candidate.id} would share the file {file_name(first)}. "
                "Change one of the IDs."
            )
    return new
