"""The columns of a table that say who a row is about, on which paper, and when."""

import re
from collections.abc import Sequence

from bayesdrill.errors import one_line

SUMMARY_ROW = re.compile(r"(grand |class |overall )?(totals?|sum|average|mean):?", re.IGNORECASE)

_NUMBER = "(id)?(number|num|no|id)(ofthe(student|candidate))?"
# Patterns for headings with all but their letters removed. The first of a role that fits wins.
_ROLES = {
    "student": [
        "student",
        f".*(student|candidate|roll){_NUMBER}",
        f".*(registration|register|regd|regn|enroll?ment|matric|matriculation){_NUMBER}",
        f"(your|univ|university)?reg{_NUMBER}|idnumber|idno|sisuserid|sisid",
        f".*(hallticket|admission|admn|application|scholar|seat|index){_NUMBER}",
        f"(your)?(usn|prn|urn|srn|uid|ht|adm|roll|candidate|hallticket)({_NUMBER})?",
        "externalid|zipgradeid",
        "(your)?id",
    ],
    "email": ["(student|your)?email(address|id)?", "username"],
    "name": ["(students?|full|your|yourfull|candidates?)?name|nameof(the)?(student|candidate)"],
    "first": ["firstname|givenname"],
    "last": ["lastname|surname|familyname"],
    "version": ["(paper|key|test|exam)?version", "(paper|questionpaper)?set"],
    "code": ["(sheet|paper)(code)?"],
    "time": [
        "timestamp|completiontime|completed|(submitted|submission)(at|on|time|date)?",
        "(date|time)submitted|date(and)?time|time|date",
    ],
}
_LONGEST_CELL = 200


def plain_title(title: str) -> str:
    return re.sub(r"\(.*|[^a-z]", "", title[:100].casefold(), flags=re.DOTALL)


def roles_of(titles: Sequence[str]) -> dict[str, int]:
    """The column of each role. A second column of IDs has the role `roll`."""
    plain = list(map(plain_title, titles))
    if {"starttime", "ncorrect", "sisloginid"} & set(plain):
        # Under ID, Microsoft Forms numbers its rows, and Canvas gives a number of its own.
        plain = ["" if title == "id" else title for title in plain]
    roles: dict[str, int] = {}
    for role, patterns in _ROLES.items():
        fitting = [
            k for one in patterns for k, title in enumerate(plain) if re.fullmatch(one, title)
        ]
        if fitting:
            roles[role] = fitting[0]
        if role == "student" and len(fitting) > 1 and plain[fitting[0]] == "student":
            roles["roll"] = fitting[1]
    return roles


def tidy_identities(rows: Sequence[dict[str, str]]) -> list[dict[str, str]]:
    """Each row's cells by role, with the ID under `student` and the whole name under `name`."""
    rows = [{k: one_line(x[:_LONGEST_CELL]).lstrip("'") for k, x in row.items()} for row in rows]
    # Beside a column of roll numbers, a column headed Student may hold the names.
    holds_names = all("roll" in x and not re.search(r"\d", x["student"]) for x in rows)
    for row in rows:
        roll, first, last = (row.pop(role, "") for role in ("roll", "first", "last"))
        if holds_names and not SUMMARY_ROW.fullmatch(row["student"]):
            row["name"], row["student"] = row.get("name") or row["student"], roll
        # Moodle needs a last name, so a student with one name has a full stop there.
        row["name"] = row.get("name") or f"{first} {last.removeprefix('.')}".strip()
    return rows
