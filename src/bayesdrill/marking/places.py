"""Where the question that an override names stands on each paper."""

from bayesdrill.errors import BayesdrillError, unknown_name
from bayesdrill.marking.key import Key, KeyPaper, item_names, plain_id, plain_label, plain_version


def holder_of(paper: KeyPaper) -> str:
    if paper.student:
        return f"{paper.student}'s paper"
    return f"version {paper.version}" if paper.version else "the paper"


def paper_named(key: Key, name: str) -> KeyPaper | None:
    """By its student, its version or its code."""
    for paper in key.papers:
        if paper.student and plain_id(paper.student) == plain_id(name):
            return paper
        if (
            paper.version
            and not paper.student
            and plain_version(paper.version) == plain_version(name)
        ):
            return paper
    return next((paper for paper in key.papers if name and paper.code == name.upper()), None)


def places_on(paper: KeyPaper, label: str) -> tuple[list[int], bool]:
    """The part of that label or item name, or else a question's parts; and whether it is those."""
    wanted = plain_label(label)
    names = list(zip((part.label for part in paper.parts), item_names(paper), strict=True))
    if exact := [k for k, both in enumerate(names) if wanted in map(plain_label, both)]:
        return exact, False
    return [k for k, both in enumerate(names) if wanted in map(_question_of, both)], True


def places_by_paper(key: Key, label: str, source: KeyPaper | None) -> dict[int, list[int]]:
    """By each paper's `id`. The label is read on `source`, or must mean one thing on them all."""
    found = {id(x): places_on(x, label)[0] for x in ([source] if source else key.papers)}
    if not any(found.values()):
        labels = [part.label for part in source.parts] if source else key.labels
        raise BayesdrillError(unknown_name("part", label, labels))
    names = {id(paper): item_names(paper) for paper in key.papers}
    meanings = {tuple(names[k][x] for x in places) for k, places in found.items() if places}
    items = min(meanings)
    places = {k: [own.index(x) for x in items if x in own] for k, own in names.items()}
    if not source and places != found:
        raise BayesdrillError(
            f"{label} is not the same question on every paper. Name the question as the report "
            f"does, such as {items[0]}; or add a column headed paper, with the version or the "
            "student whose label this is."
        )
    parts = [source.parts[x] for x in found[id(source)]] if source and key.papers[1:] else []
    if not all(part.question or part.prompt for part in parts):
        raise BayesdrillError(
            f"The key does not say which question {label} is on the other papers. Give each "
            "version a row, with its name, such as version A, in place of everyone."
        )
    return places


def _question_of(name: str) -> str:
    """Without the letter of its part: `Q3` for `Q3b`, and `t/x #2` for `t/x (b) #2`."""
    head, mark, number = name.partition(" #")
    plain = plain_label(head)
    has_letter = plain[-1].isalpha() and (head.endswith(")") or "/" not in head)
    return plain[:-1] + mark.strip() + number if has_letter else ""
