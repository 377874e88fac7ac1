"""A bank's record of its imported questions, by which a row finds the file that it gave before."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path

import msgspec

from bayesdrill.errors import BayesdrillError
from bayesdrill.folders import drafted, is_taken
from bayesdrill.importing.rows import Row
from bayesdrill.marking.key_file import to_json

LEDGER_FILE = "_imported.json"

_FORMAT = 1
_NAME_WORDS, _LONGEST_NAME = 5, 36
_ALIKE = 0.6
_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")


class Imported(msgspec.Struct, frozen=True):
    """A row as it was last imported."""

    source: str
    """The name of the file that held it."""
    question: str
    options: tuple[str, ...]
    answer: str
    digest: str
    """Of the text that was written for it. A file with another digest has been edited."""


class Ledger(msgspec.Struct):
    format: int
    questions: dict[str, Imported]
    """By the name of each one's file, without its folder or suffix."""


def load_ledger(bank: Path) -> Ledger:
    path = bank / LEDGER_FILE
    if not is_taken(path):
        return Ledger(_FORMAT, {})
    try:
        if (ledger := msgspec.json.decode(path.read_bytes(), type=Ledger)).format == _FORMAT:
            return ledger
        why = "it is from a later version"
    except msgspec.DecodeError as error:
        why = str(error)
    raise BayesdrillError(f"Cannot read {path} ({why}). Restore it from a copy, or delete it.")


def save_ledger(bank: Path, ledger: Ledger) -> None:
    with drafted(bank / LEDGER_FILE) as file:
        file.write(to_json(ledger).encode())


def text_digest(text: str) -> str:
    """It ignores line endings, which copying a file may change."""
    return hashlib.sha256("\n".join(text.strip().splitlines()).encode()).hexdigest()[:16]


def identity(row: Row | Imported) -> str:
    """What a row asks, whatever its spacing, style of punctuation or order of options."""
    texts = (" ".join(text.split()) for text in (row.question, *sorted(row.options)))
    return unicodedata.normalize("NFC", "\n".join(texts)).translate(_STRAIGHT)


def new_name(row: Row, taken: Container[str]) -> str:
    """A new question's name: its first words, and a digest that keeps it apart from others."""
    words = unicodedata.normalize("NFKD", row.question).encode("ascii", "ignore").decode().lower()
    opening = "-".join(re.findall("[a-z0-9]+", words)[:_NAME_WORDS])[:_LONGEST_NAME].strip("-")
    name = f"{opening or 'question'}-{text_digest(identity(row))[:6]}"
    # A question that once read like this may since have been corrected.
    while name in taken:
        name += "x"
    return name


def earlier_names(
    rows: Sequence[Row], source: str, known: Mapping[str, Imported]
) -> dict[int, str]:
    """By each row's index, the name under which it was imported, perhaps before a correction."""
    by_identity = {identity(old): name for name, old in known.items()}
    names = {
        k: by_identity[asked] for k, x in enumerate(rows) if (asked := identity(x)) in by_identity
    }
    kept = set(names.values())
    sizes = Counter(old.source for old in known.values())
    shared = Counter(known[name].source for name in kept)
    # A file with most of an earlier one's rows is a later version of it, whatever its name.
    versions = {name for name, count in shared.items() if 2 * count >= sizes[name]}
    gone = {
        name: old
        for name, old in known.items()
        if name not in kept and (old.source in versions or old.source == source)
    }
    pairs = [
        (-likeness, index, name)
        for index, row in enumerate(rows)
        if index not in names
        for name, old in gone.items()
        if (likeness := _likeness(row, old, old.source in versions))
    ]
    for _, index, name in sorted(pairs):
        if index not in names and name not in kept:
            names[index] = name
            kept.add(name)
    return names


def _likeness(row: Row, old: Imported, is_same_file: bool) -> float:
    """Above 0 if the row is the old one, corrected.

    A file that only has the same name may be next week's, with like questions on other numbers.
    There, a correction must leave either the question or its options and answer as they were.
    """
    shared = len(set(row.options) & set(old.options)) / max(len(old.options), 1)
    has_options = bool(row.options and old.options)
    if row.question == old.question:
        return 1 + shared if shared >= 0.5 or not has_options or _is_specific(row) else 0
    is_answered_alike = sorted(row.options) == sorted(old.options) and row.answer == old.answer
    if not (is_answered_alike or (is_same_file and (shared >= 0.5 or not has_options))):
        return 0
    matcher = SequenceMatcher(None, row.question.casefold(), old.question.casefold(), False)
    if matcher.quick_ratio() < _ALIKE or (ratio := matcher.ratio()) < _ALIKE:
        return 0
    return ratio + shared + is_answered_alike


def _is_specific(row: Row) -> bool:
    """Unlike "Which of the following is true?", which many different questions share."""
    return not re.search(r"\b(following|these|statements?|true|false|correct)\b", row.question)
