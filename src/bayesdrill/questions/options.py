"""Parts that are set as lettered options: a choice, a multi-select, or coded statements."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from string import ascii_uppercase

from msgspec.structs import replace

from bayesdrill.marking.key import KeyPart, KeySlip
from bayesdrill.questions.authoring import Multi, QuestionError, Statement
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.placeholders import Values

_STATEMENTS = 4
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


def multi_select(part: Multi, blank: KeyPart, values: Values, draw: Draw) -> KeyPart:
    patterns = [one for one in product((True, False), repeat=_STATEMENTS) if any(one)]
    chosen = _statements(part, patterns, values, draw)
    lettered = dict(zip(ascii_uppercase, chosen, strict=False))
    return replace(
        blank,
        kind="multi",
        prompt=f"{blank.prompt} *(Select all that apply.)*",
        answer=";".join(letter for letter, statement in lettered.items() if statement.true),
        options=tuple(statement.text for statement in chosen),
        slips=tuple(KeySlip(name, _verdict(name, each)) for name, each in lettered.items()),
        solution="\n\n".join(_verdict(name, each) for name, each in lettered.items()),
    )


def coded_statements(part: Multi, blank: KeyPart, values: Values, draw: Draw) -> KeyPart:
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
    if len(part.pool) < _STATEMENTS or not pools[True]:
        raise QuestionError(f"A Multi needs {_STATEMENTS} statements, one or more of them true.")
    possible = [one for one in patterns if all(one.count(x) <= len(pools[x]) for x in pools)]
    return [
        Statement(" ".join(values.ask(each.text).split()), truth, values.explain(each.why))
        for truth in draw.choice(possible)
        for each in [pools[truth].pop()]
    ]


def _verdict(name: str, statement: Statement) -> str:
    return f"**{name} is {'true' if statement.true else 'false'}.** {statement.why}"
