"""Parts that are set as lettered options: a choice, a multi-select, or coded statements."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from string import ascii_uppercase
from typing import TypeVar

from msgspec.structs import replace

from bayesdrill.marking.key import KeyPart, KeySlip
from bayesdrill.questions.authoring import Multi, QuestionError, Statement
from bayesdrill.questions.draw import Draw, UnsuitableNumbersError
from bayesdrill.questions.notes import with_note
from bayesdrill.questions.placeholders import Values

_STATEMENTS = 4
_ABOUT_THE_REST = re.compile(
    r"\b(none|all|any|both|neither|either|each|one)\b.*\b(above|below|these|them|those|foregoing"
    r"|preceding|options|choices|answers)\b|^\W*(none|all|both|neither)\W*$",
    re.IGNORECASE,
)
# An option that is made of letters, or text that names an option by its letter or its place.
_OF_LETTERS = re.compile(
    r"\W*(?:(?i:both|either|neither|only|all of|options?|not)\s+)*\(?[A-Ea-e]\)?"
    r"(?:\W*(?i:and|or|nor|but not|&|,)\W*\(?[A-Ea-e]\)?)*"
    r"(?:\s+(?i:only|both|is|are|true|correct|right|false|above))*\W*"
)
_NAMES_AN_OPTION = re.compile(
    r"(?i:\b(?:options?|choices?|answers?|ans)\b\W+(?:is\W+)?)(?:[A-E]\b|\(?[b-e]\b|\(a\))"
    r"|(?<![\w\\])\([A-E]\)"
    r"|\b[A-E] (?:is|are) (?:the )?(?:right|wrong|correct|incorrect|true|false)"
    r"|(?i:\b(?:first|second|third|fourth|last) (?:two |three )?(?:option|choice))"
)
# A fixed question was written with its letters or numbers in sight, so anything like one counts.
_LABEL = r"\(?(?:[A-Ha-h1-8]|[IiVv]{1,3})\)?"
_OF_LABELS = re.compile(
    rf"(?<![\w.]){_LABEL} *(?i:&|\b(?:and|or|nor|but not)\b) *{_LABEL}(?!\w|\.\d)"
    rf"|(?i:\b(?:only|both|except|same as)) {_LABEL}(?:\W*$|,)|^{_LABEL} only\b"
    r"|(?i:\b(?:previous|former|latter|next|(?:above|first|last) (?:two|three)|two above)\b)"
)
_LIKE_A_LETTER = re.compile(
    r"(?<![\w\\)])\(?[A-Ha-h]\)|\b[B-H]\b(?![(\[]|\\\[)|\bA(?! [a-z]| \d|\w)"
    r"|\b[Aa] (?:is|and|or|has|gives)\b|\b(?:[Oo]ption|[Cc]hoice|[Aa]nswer is) \(?[a1-8]\b(?!\.\d)"
)
_ANY_OF_THE_REST = re.compile(
    r"\b(the|of|all|none) (above|foregoing)\b|^\W*nota\W*$"
    r"|^\W*(all|none|both|neither) (is|are) \w+\W*$"
    r"|^\W*(all|none) of (these|the (following|mentioned|given|others|options))\b",
    re.IGNORECASE,
)
_CODES = {
    (True, False): "1 only",
    (False, True): "2 only",
    (True, True): "Both 1 and 2",
    (False, False): "Neither 1 nor 2",
}


@dataclass(frozen=True)
class Option:
    text: str
    slips: tuple[str, ...] = ()
    """Each mistake that gives this option. The right option has none."""


T = TypeVar("T", bound=Option | Statement)


def refers_to_others(text: str) -> bool:
    """Whether an option is like "None of the above" or "Both A and B"."""
    is_short = len(text.split()) <= 8
    return bool((is_short and _ABOUT_THE_REST.search(text)) or _is_of_letters(text))


def is_about_the_rest(text: str) -> bool:
    """Whether an option may be like "None of the above", and so must keep its place."""
    return refers_to_others(text) or bool(_ANY_OF_THE_REST.search(text))


def names_options(options: Sequence[str], prose: Sequence[str], is_fixed: bool) -> bool:
    """Whether any text names an option by its letter or place, so that their order must stay."""
    texts = [*options, *prose]
    if any(map(_is_of_letters, options)) or any(map(_NAMES_AN_OPTION.search, texts)):
        return True
    return is_fixed and (
        any(_OF_LABELS.search(text.replace("$", "")) for text in options)
        or any(_LIKE_A_LETTER.search(re.sub(r"(?<!\\)\$[^$]*\$", "x", text)) for text in texts)
    )


def shuffled(options: Sequence[T], draw: Draw) -> list[T]:
    """In a new order, as far as the first option that is about the rest."""
    free = next((k for k, x in enumerate(options) if is_about_the_rest(x.text)), len(options))
    return [*draw.shuffle(options[:free]), *options[free:]]


def _is_of_letters(text: str) -> bool:
    return "$" not in text and bool(_OF_LETTERS.fullmatch(text))


def single_choice(options: Sequence[Option], blank: KeyPart) -> KeyPart:
    lettered = dict(zip(ascii_uppercase, options, strict=False))
    (answer,) = (letter for letter, option in lettered.items() if not option.slips)
    slips = (KeySlip(letter, why) for letter, x in lettered.items() for why in x.slips if why)
    return replace(
        blank,
        kind="choice",
        answer=answer,
        options=tuple(option.text for option in options),
        slips=tuple(slips),
    )


def multi_select(
    part: Multi, blank: KeyPart, values: Values, draw: Draw, is_fixed: bool
) -> KeyPart:
    working = values.explain(part.working)
    if part.shows_all:
        written = [_filled(statement, values) for statement in part.pool]
        if not any(statement.true for statement in written):
            raise UnsuitableNumbersError("no statement is true")
        prose = [blank.prompt, working, *(x.why for x in written)]
        keeps_order = names_options([x.text for x in written], prose, is_fixed)
        chosen = written if keeps_order else shuffled(written, draw)
    else:
        patterns = [one for one in product((True, False), repeat=_STATEMENTS) if any(one)]
        chosen = _statements(part, patterns, values, draw)
    lettered = dict(zip(ascii_uppercase, chosen, strict=False))
    return replace(
        blank,
        kind="multi",
        prompt=with_note(blank.prompt, "Select all that apply."),
        answer=";".join(letter for letter, statement in lettered.items() if statement.true),
        options=tuple(statement.text for statement in chosen),
        slips=tuple(KeySlip(name, _verdict(name, each)) for name, each in lettered.items()),
        solution="\n\n".join([*map(_verdict, lettered, chosen), working]).strip(),
    )


def coded_statements(
    part: Multi, blank: KeyPart, values: Values, draw: Draw, has_own_working: bool
) -> KeyPart:
    numbered = dict(zip("12", _statements(part, list(_CODES), values, draw), strict=True))
    options = []
    for claims, text in _CODES.items():
        misjudged = [
            _verdict(f"Statement {number}", statement)
            for (number, statement), claim in zip(numbered.items(), claims, strict=True)
            if claim != statement.true
        ]
        options.append(Option(text, (" ".join(misjudged),) if misjudged else ()))
    listed = "\n".join(f"{number}. {each.text}" for number, each in numbered.items())
    working = "\n\n".join(_verdict(f"Statement {n}", each) for n, each in numbered.items())
    # A fixed question's own solution may be all it has, and an exam item's gives the principle.
    if has_own_working and not names_options([], [part.working], is_fixed=part.shows_all):
        working = f"{working}\n\n{values.explain(part.working)}".strip()
    blank = replace(blank, prompt=f"{blank.prompt}\n\n{listed}", solution=working)
    return single_choice(options, blank)


def _statements(
    part: Multi, patterns: Sequence[tuple[bool, ...]], values: Values, draw: Draw
) -> list[Statement]:
    """The pattern of truths is drawn first, so that a lopsided pool favours no answer."""
    pools = {
        truth: draw.shuffle(x for x in part.pool if bool(x.true) == truth)
        for truth in (True, False)
    }
    if len(part.pool) < (len(patterns[0]) if part.shows_all else _STATEMENTS) or not pools[True]:
        raise QuestionError(f"A Multi needs {_STATEMENTS} statements, one or more of them true.")
    possible = [one for one in patterns if all(one.count(x) <= len(pools[x]) for x in pools)]
    return [_filled(pools[truth].pop(), values) for truth in draw.choice(possible)]


def _filled(statement: Statement, values: Values) -> Statement:
    text = " ".join(values.ask(statement.text).split())
    return Statement(text, bool(statement.true), values.explain(statement.why))


def _verdict(name: str, statement: Statement) -> str:
    return f"**{name} is {'true' if statement.true else 'false'}.** {statement.why}".strip()
