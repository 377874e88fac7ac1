"""One paper's answer to a question, as it stands on another paper."""

import re
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_uppercase

from bayesdrill.marking.key import KeyPaper, KeyPart, question_of
from bayesdrill.notation.letters import read_letters


class OtherNumbersError(Exception):
    """The two papers ask different things, so nothing shows which answer corresponds."""


@lru_cache(maxsize=4096)
def without_numbers(text: str) -> str:
    """Without an option's letter and the numbers, which differ from paper to paper."""
    return re.sub(r"^\*\*.*?\*\*|-?[\d.]*\d", "", text)


def lettered(part: KeyPart) -> dict[str, str]:
    return dict(zip(ascii_uppercase, part.options, strict=False))


def key_letters(part: KeyPart) -> set[str]:
    return set(read_letters(part.answer, part.option_count)) if part.answer else set()


def wording(paper: KeyPaper, part: KeyPart) -> tuple[object, ...]:
    """What is asked, apart from the options."""
    question = question_of(paper, part)
    return part.kind, part.prompt, question and (question.stem, question.charts)


def counterpart(answer: str, source: KeyPaper, at: int, paper: KeyPaper, place: int) -> str | None:
    """None if the other paper does not have the option."""
    model, part = source.parts[at], paper.parts[place]
    if paper is source:
        return answer
    is_same = wording(source, model) == wording(paper, part)
    if model.kind not in ("choice", "multi"):
        if not (is_same and model.answer == part.answer and (model.question or model.prompt)):
            raise OtherNumbersError
        return answer
    if model.kind != part.kind or not (model.options and part.options):
        raise OtherNumbersError
    letters = set(answer.split(";"))
    if model.kind == "choice":
        if _texts(model, key_letters(model)) != _texts(part, key_letters(part)):
            raise OtherNumbersError
        return _same_option(answer, model, part, is_same)
    # Papers may draw different statements, so what carries over is each one that is judged anew.
    changed = {_same_option(x, model, part, is_same) for x in letters ^ key_letters(model)}
    if not (found := key_letters(part) ^ set(filter(None, changed))):
        raise OtherNumbersError
    return ";".join(sorted(found))


def _same_option(letter: str, model: KeyPart, part: KeyPart, is_same: bool) -> str | None:
    text, reasons = lettered(model)[letter], _reasons(model, letter)
    same = [x for x, other in lettered(part).items() if other == text]
    if len(same) == 1:
        is_judged_alike = (letter in key_letters(model)) == (same[0] in key_letters(part))
        if is_judged_alike and (is_same or reasons == _reasons(part, same[0])):
            return same[0]
    # With other numbers in it, or in other words, the option may be there after all.
    others = {x: other for x, other in lettered(part).items() if other not in model.options}
    is_alike = any(
        without_numbers(other) == without_numbers(text) or (reasons & _reasons(part, x))
        for x, other in others.items()
    )
    if same or (is_alike and (not is_same or model.kind == "multi")):
        raise OtherNumbersError
    return None


def _texts(part: KeyPart, letters: Iterable[str]) -> set[str]:
    return {lettered(part)[letter] for letter in letters}


def _reasons(part: KeyPart, letter: str) -> set[str]:
    return {without_numbers(x.why).strip() for x in part.slips if x.answer == letter} - {""}
