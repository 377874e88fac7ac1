"""The questions in Aiken text: each has its lettered options, and then a line `ANSWER: B`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from bayesdrill.importing.rows import Row, SourceFile
from bayesdrill.questions.options import refers_to_others

Line = tuple[int, str]

_OPTION = re.compile(r"(\(?)([A-Za-z])(\)|\.(?![A-Za-z]\.))\s*(.*)")
_ANSWER = re.compile(
    r"(?i:(?:correct |right )?(?:answers?|ans))\b(?:\.?\s*(?::-(?= )|[:=.]|[-–](?!\d))\s*(.*)"
    r"|\s+(\(?[A-H]\)?))"
)
_AFTERWORD = re.compile(r"(solution|explanation|feedback|marks?|topic)\s*:\s*(.*)", re.IGNORECASE)
_FIELDS = {"mark": "marks", "marks": "marks", "topic": "topic"}
_NO_ANSWER = "It has no line such as ANSWER: B."
_LONGEST_TITLE = 80


def read_aiken(text: str) -> SourceFile | None:
    """None if no line gives an answer."""
    lines = list(enumerate((line.strip() for line in text.splitlines()), 1))
    if not any(_ANSWER.fullmatch(line) for _, line in lines):
        return None
    source, block = SourceFile(), list[Line]()
    lines = _without_title(lines, source)
    open_field = ""
    for index, (number, line) in enumerate(lines):
        if (answer := _ANSWER.fullmatch(line)) and _ends_block(block, lines[index + 1 : index + 9]):
            *unanswered, last = _questions(block, source) or [Row(f"line {number}", "")]
            source.rows += [
                *_unanswered(unanswered),
                replace(last, answer=answer[1] or answer[2] or ""),
            ]
            block, open_field = [], ""
        elif source.rows and not block and (found := _AFTERWORD.fullmatch(line)):
            open_field = _FIELDS.get(found[1].lower(), "solution")
            source.rows[-1] = _continued(source.rows[-1], open_field, found[2])
        elif line and open_field == "solution" and not _is_before_options(lines, index):
            source.rows[-1] = _continued(source.rows[-1], open_field, line)
        elif line or block:
            block.append((number, line))
            open_field = ""
        else:
            open_field = ""
    source.rows += _unanswered(_questions(block, source))
    return source


def _without_title(lines: list[Line], source: SourceFile) -> list[Line]:
    """A title is one short line at the top, which is no sentence, with a question under it."""
    (number, first), *rest = (x for x in lines if x[1])
    is_apart = bool(rest) and rest[0][0] > number + 1 and not _ANSWER.fullmatch(rest[0][1])
    is_sentence = first.endswith((".", "?", ":", "$")) or len(first) > _LONGEST_TITLE
    if not is_apart or is_sentence or _letter(rest[0][1]) == "A" or re.match(r"Q?\d+[.)]", first):
        return lines
    source.notices.append(f"Line {number} was taken for a title, and left out: {first}")
    return lines[number:]


def _ends_block(block: Sequence[Line], after: Sequence[Line]) -> bool:
    """A line such as "Answer: to two places" may stand in a question, before its options."""
    following = next((line for _, line in after if line), "")
    is_followed = _letter(following) == "A" or bool(_ANSWER.fullmatch(following))
    return bool(_option_lists(block)) or not is_followed


def _is_before_options(lines: Sequence[Line], index: int) -> bool:
    return [_letter(line) for _, line in lines[index + 1 : index + 3]] == ["A", "B"]


def _continued(row: Row, field: str, text: str) -> Row:
    if field == "solution":
        return replace(row, solution=f"{row.solution}\n{text}".strip())
    return replace(row, marks=text) if field == "marks" else replace(row, topic=text)


def _unanswered(rows: Sequence[Row]) -> Iterator[Row]:
    return (replace(row, fault=row.fault or _NO_ANSWER) for row in rows)


def _questions(block: Sequence[Line], source: SourceFile) -> list[Row]:
    """More than one, if the earlier ones have lost their answers."""
    if not any(line for _, line in block):
        return []
    lists, cuts = _option_lists(block), [0]
    for earlier, later in pairwise(lists):
        first, second = (_OPTION.fullmatch(block[x[0]][1]) for x in (earlier, later))
        assert first and second
        # Lettered statements in a question differ from its options, or the options name them.
        is_alike = first.group(1, 2, 3) == second.group(1, 2, 3)
        are_named = any(refers_to_others(block[k][1][3:]) for k in later[:2])
        if is_alike and not are_named:
            cuts.append(earlier[-1] + 1)
    pieces = (block[start:end] for start, end in pairwise([*cuts, len(block)]))
    return [_question(piece, source) for piece in pieces]


def _question(lines: Sequence[Line], source: SourceFile) -> Row:
    starts = (_option_lists(lines) or [[]])[-1]
    stem = lines[: starts[0]] if starts else lines
    place = f"line {next(number for number, line in lines if line)}"
    if sum(is_filled for is_filled, _ in groupby(bool(line) for _, line in stem)) > 1:
        source.notices.append(f"The paragraphs from {place} were read as one question.")
    options, fault = [], ""
    for start, end in pairwise([*starts, len(lines)]):
        first, *more = (line for _, line in lines[start:end] if line)
        options.append(" ".join([_OPTION.sub(r"\4", first, count=1), *more]).strip())
        for line in (x for x in more if "A" <= _letter(x) <= "H"):
            fault = f"Its options are not lettered in order, at {line[:40]!r}."
    question = "\n".join(line for _, line in stem).strip()
    return Row(place, question, tuple(options), fault=fault)


def _option_lists(lines: Sequence[Line]) -> list[list[int]]:
    """For each list that runs A, B, C, ..., the places where its options start."""
    lists: list[list[int]] = []
    for index, (_, line) in enumerate(lines):
        if _letter(line) == "A":
            lists.append([index])
        elif lists and _letter(line) == chr(ord("A") + len(lists[-1])):
            lists[-1].append(index)
    return [starts for starts in lists if len(starts) > 1]


def _letter(line: str) -> str:
    return found[2].upper() if (found := _OPTION.fullmatch(line)) else ""
