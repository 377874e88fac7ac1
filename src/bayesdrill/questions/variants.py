"""One question with its numbers drawn and its keys checked."""

from dataclasses import dataclass, field, replace
from string import ascii_lowercase

from bayesdrill.catalogue.files import is_built_in
from bayesdrill.marking.key import KeyPart, KeyQuestion
from bayesdrill.marking.schemes import Scheme
from bayesdrill.prose.images import Images
from bayesdrill.questions.authoring import Multi, Question, QuestionError, Unasked, Written
from bayesdrill.questions.bank import Entry, describe_fault
from bayesdrill.questions.draw import Draw, UnsuitableNumbersError
from bayesdrill.questions.figures import Figure
from bayesdrill.questions.lines import line_of
from bayesdrill.questions.placeholders import Values
from bayesdrill.questions.proofing import Proofreader
from bayesdrill.questions.setting import PartSetter, UnfitForSchemeError
from bayesdrill.questions.shortcuts import Shortcut, shortcuts
from bayesdrill.solver import DisagreementError

MAX_DRAWS = 200
# A shortcut that this many draws cannot escape is no coincidence, but the question's design.
_MAX_DRAWS_WITH_SHORTCUTS = 25


@dataclass(frozen=True)
class Variant:
    title: str
    question: KeyQuestion
    parts: tuple[KeyPart, ...]
    source: Question = field(compare=False)
    figure: Figure | None
    followers: frozenset[str] = frozenset()
    """The labels of the parts that are worked from an earlier answer."""
    attempt: int = 0
    """How many unsuitable draws came before it."""
    shortcuts: tuple[Shortcut, ...] = ()
    """The wrong numbers that would earn a part's marks. Other draws are preferred."""
    images: Images = field(default_factory=dict, compare=False)
    place_in_set: tuple[int, int] = (0, 1)
    """Its place, from 0, among the items of a linked set that share its stem, and their number."""

    @property
    def as_asked(self) -> tuple[str, ...]:
        """All the text that a student sees."""
        texts = (text for part in self.parts for text in (part.prompt, *part.options))
        return self.question.stem, *map(repr, self.question.charts), *texts

    @property
    def solution(self) -> str:
        """All the working, as one piece of Markdown."""
        sections = [self.question.solution]
        for part in self.parts:
            letter = part.label.removeprefix(self.question.label)
            sections += [letter and f"**({letter})**", part.solution]
            sections += [f"Answer: `{part.answer}`"] * bool(part.answer)
        return "\n\n".join(filter(None, sections))


def make_variant(
    entry: Entry, scheme: Scheme, seed: int, label: str = "Q1", occurrence: int = 0
) -> Variant:
    """Its numbers depend on the seed, the question and its occurrence on the paper, and no more."""
    usable: list[Variant] = []
    for attempt in range(MAX_DRAWS):
        try:
            variant = draw_attempt(entry, scheme, seed, label, occurrence, attempt)
        except UnsuitableNumbersError as error:
            reason = error
            continue
        usable.append(variant)
        if (
            variant.source.is_fixed
            or not variant.shortcuts
            or len(usable) == _MAX_DRAWS_WITH_SHORTCUTS
        ):
            break
    if usable:
        return min(usable, key=lambda variant: len(variant.shortcuts))
    place = f"{entry.path}, line {line}" if (line := line_of(reason)) else entry.path
    raise QuestionError(
        f"{entry.id} with seed {seed}: {place}: none of {MAX_DRAWS} draws was usable. "
        f"In the last, {reason}."
    )


def draw_attempt(
    entry: Entry, scheme: Scheme, seed: int, label: str, occurrence: int, attempt: int
) -> Variant:
    """One draw of a question's numbers, which may raise UnsuitableNumbersError."""
    where, keys = f"{entry.id} with seed {seed}", (seed, entry.id, occurrence, attempt)
    try:
        question = entry.make(Draw(*keys, "numbers"))
        variant = set_question(question, entry, scheme, label, Draw(*keys, "options"))
    except (UnsuitableNumbersError, UnfitForSchemeError):
        raise
    except DisagreementError as error:
        raise DisagreementError(f"Stopped at {where}. {error}") from error
    except Exception as error:
        raise QuestionError(f"{where}: {describe_fault(entry.path, error)}") from error
    return replace(variant, attempt=attempt)


def distinct_variants(entry: Entry, scheme: Scheme, seed: int, count: int) -> list[Variant]:
    """Fewer, if the question has no more."""
    found: dict[frozenset[str], Variant] = {}
    for occurrence in range(3 * count + 10):
        variant = make_variant(entry, scheme, seed, occurrence=occurrence)
        found.setdefault(frozenset(variant.as_asked), variant)
        # A fixed multi-select that is set as two statements has several pairs of them.
        is_only_one = variant.source.is_fixed and not any(
            isinstance(x, Multi) for x in variant.source.parts
        )
        if len(found) == count or is_only_one:
            break
    return list(found.values())


def set_question(
    question: Question, entry: Entry, scheme: Scheme, label: str, draw: Draw
) -> Variant:
    if not isinstance(question, Question) or not 0 < len(question.parts) <= len(ascii_lowercase):
        raise QuestionError("The function must return a Question with 1 to 26 parts.")
    is_whole = not any(isinstance(x, Unasked) for x in question.parts)
    if is_whole and any(isinstance(x, Written) for x in question.parts) != entry.has_written_part:
        raise QuestionError("Give @question has_written_part=True just when a part is Written.")
    proofreader = Proofreader(entry.path.parent)
    # The audit has read the built-in questions, which include no images.
    checks = () if is_built_in(entry.path) else (proofreader.read,)
    values = Values(question.values, question.interpreter, *checks)
    stem = values.ask(question.stem)
    setter = PartSetter(entry.id, stem, values, scheme, draw, question.is_fixed, entry.is_exam_item)
    letters = ascii_lowercase if len(question.parts) > 1 else [""]
    parts = tuple(
        setter.set(part, label + letter)
        for part, letter in zip(question.parts, letters, strict=False)
    )
    working, hint = values.explain(question.working), values.explain(question.hint)
    shared = KeyQuestion(label, entry.id, stem, values.printed, working, hint, (*question.charts,))
    figure = question.figure
    if figure:
        figure = replace(figure, caption=values.explain(figure.caption))
    followers = frozenset(setter.followers)
    found = tuple(shortcuts(" ".join([stem, *setter.prompts]), setter.answers, values))
    return Variant(
        entry.title,
        shared,
        parts,
        question,
        figure,
        followers,
        shortcuts=found,
        images=proofreader.images,
    )
