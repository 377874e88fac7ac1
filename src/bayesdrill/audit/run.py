"""Trying one question over many variants."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from string import ascii_lowercase

from bayesdrill.audit.alone import alone_faults
from bayesdrill.audit.givens import constant_faults, hidden_draw_faults
from bayesdrill.audit.guessing import (
    best_typed_guess,
    bounded_guess_faults,
    by_label,
    distinct_count,
    guessing_faults,
    variety_faults,
)
from bayesdrill.audit.keys import key_faults
from bayesdrill.audit.text import printing_faults, text_faults
from bayesdrill.audit.working import working_faults
from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.key import KeyPaper
from bayesdrill.marking.schemes import SCHEMES, Scheme
from bayesdrill.questions.authoring import QuestionError
from bayesdrill.questions.bank import Entry, load_entry
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.excerpts import alone_parts
from bayesdrill.questions.setting import UnfitForSchemeError
from bayesdrill.questions.variants import MAX_DRAWS, Variant, make_variant, set_question

_MOST_FAULTS = 8
_VARIANTS_PER_SLOW_CHECK = 50
_ALL_TYPED, _MIXED, _ALL_CHOICES = SCHEMES["plain"], SCHEMES["gate"], SCHEMES["iss"]


@dataclass(frozen=True)
class Audit:
    id: str
    passed: bool
    faults: Sequence[str]
    variants: int
    distinct: int = 0
    blind_share: float = 0
    """The most that one typed answer passes, in any part."""
    checks: dict[str, int] | None = None
    """How the numeric keys of the first variant were checked."""


def audit(entry: Entry, count: int) -> Audit:
    try:
        variants = [make_variant(entry, _ALL_TYPED, 0)]
        count = 1 if variants[0].source.is_fixed else count
        variants += [make_variant(entry, _ALL_TYPED, seed) for seed in range(1, count)]
        faults = list(dict.fromkeys(_faults(entry, variants)))[:_MOST_FAULTS]
    except BayesdrillError as error:
        return Audit(entry.id, False, [str(error)], count)
    numbers = (x.check for x in variants[0].parts if x.kind == "number")
    return Audit(
        entry.id,
        not faults,
        faults,
        count,
        distinct_count(variants),
        max(best_typed_guess(parts)[1] for parts in by_label(variants).values()),
        dict(Counter(check.method for check in numbers if check)),
    )


def _faults(entry: Entry, variants: list[Variant]) -> Iterator[str]:
    few = 1 + len(variants) // _VARIANTS_PER_SLOW_CHECK
    yield from _scheme_faults(variants, _ALL_TYPED, few)
    yield from alone_faults(entry, variants)
    if variants[0].source.is_fixed:
        return
    yield from _shape_faults(variants)
    yield from _first_faults(variants, working_faults)
    yield from _shortcut_faults(variants)
    yield from _single_item_faults(entry, variants)
    yield from variety_faults(variants)
    yield from constant_faults(variants)
    for seed, variant in enumerate(variants[: min(few, 2)]):
        yield from hidden_draw_faults(entry, variant, seed)
    # One draw in ten must serve, or some seed would find none at all.
    if sum(x.attempt + 1 for x in variants) > MAX_DRAWS / 20 * max(20, len(variants)):
        yield "Over nine draws in ten are unsuitable. Narrow the ranges that are drawn from."
    with suppress(UnfitForSchemeError):
        as_choices = _set_again(entry, variants, _ALL_CHOICES)
        yield from (f"As choices, {x}" for x in _scheme_faults(as_choices, _ALL_CHOICES, few // 2))
        yield from (f"As choices, {x}" for x in bounded_guess_faults(variants, as_choices))
    with suppress(UnfitForSchemeError):
        for variant in (variants[0], *_set_again(entry, variants[:1], _MIXED)):
            try:
                KeyPaper(variant.parts)
            except ValueError as error:
                yield f"Its parts make no key. {error}"


def _shape_faults(variants: list[Variant]) -> Iterator[str]:
    """An exam gives every student the same parts and marks."""
    shapes = [
        ", ".join(f"{part.kind} [{part.marks}]" for part in variant.parts) for variant in variants
    ]
    for seed, shape in enumerate(shapes):
        if shape != shapes[0]:
            yield (
                "Its parts and marks must be the same in every variant, or no exam can set it. "
                f"Seed 0 gives {shapes[0]}, but seed {seed} gives {shape}."
            )
            return


def _shortcut_faults(variants: list[Variant]) -> Iterator[str]:
    """An answer that can be copied in every variant is taken to be meant so."""
    meant = set.intersection(*({x.label for x in one.shortcuts if x.is_copied} for one in variants))

    def faults(variant: Variant) -> Iterator[str]:
        for label, accepts, is_copied in variant.shortcuts:
            if not (is_copied and label in meant):
                yield f"{label} accepts {accepts}. No draw that was tried avoids such a fault."

    return _first_faults(variants, faults)


def _single_item_faults(entry: Entry, variants: list[Variant]) -> Iterator[str]:
    """An exam may set one part alone on a draw that another part refused."""
    seeds = [seed for seed, variant in enumerate(variants) if variant.attempt]
    is_cut = entry.path.suffix != ".py" and len(variants[0].parts) > 1
    for index in alone_parts(entry, variants[0]) if is_cut and entry.alone else ():
        letter = ascii_lowercase[index]
        cut = load_entry(entry.id, entry.path, letter)
        for seed in seeds:
            try:
                variant = make_variant(cut, _ALL_TYPED, seed)
            except QuestionError as error:
                yield f"With ({letter}) set alone, {error}"
                return
            faults = [*key_faults(variant.parts[index], _ALL_TYPED), *working_faults(variant)]
            if faults:
                yield f"With ({letter}) set alone: {faults[0]} (Seed {seed}.)"
                return


def _first_faults(
    variants: list[Variant], check: Callable[[Variant], Iterable[str]]
) -> Iterator[str]:
    """The faults of the first variant that has any."""
    for seed, variant in enumerate(variants):
        if faults := list(check(variant)):
            yield from (f"{fault} (Seed {seed}.)" for fault in faults)
            return


def _set_again(entry: Entry, variants: list[Variant], scheme: Scheme) -> list[Variant]:
    return [
        set_question(x.source, entry, scheme, "Q1", Draw(seed, entry.id, 0, x.attempt, "options"))
        for seed, x in enumerate(variants)
    ]


def _scheme_faults(variants: list[Variant], scheme: Scheme, printed: int) -> Iterator[str]:
    for seed, variant in enumerate(variants):
        faults = [
            *text_faults(variant),
            *(x for part in variant.parts for x in key_faults(part, scheme)),
        ]
        if faults:
            yield from (f"{fault} (Seed {seed}.)" for fault in faults)
            return
    yield from printing_faults(variants[:printed], scheme) if printed else ()
    yield from guessing_faults(variants)
