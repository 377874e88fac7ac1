"""The keys of parts whose answer is a distribution, a formula or a kernel."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from bayesdrill.checks import Check
from bayesdrill.errors import counted
from bayesdrill.marking.key import FollowThrough, KeyPart, KeySlip, Range
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.verdicts import mark_part
from bayesdrill.notation.conventions import in_terms_of, law_text
from bayesdrill.notation.decimals import as_fraction, exact_text, places_for, terminating
from bayesdrill.notation.exact import evaluate, value_and_roundings
from bayesdrill.notation.exam_latex import fraction_latex
from bayesdrill.notation.latex import expression_latex, law_latex, names_in_prose, rounded_latex
from bayesdrill.notation.law_parser import parse_law, read_distribution
from bayesdrill.notation.laws import Argument, DistributionSpec
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.simplifying import simplified
from bayesdrill.notation.tree import NAMED_CONSTANTS, Constant, Node, names_in, substitute
from bayesdrill.notation.writing import expression_text
from bayesdrill.questions.authoring import Distribution, Formula, Kernel, QuestionError
from bayesdrill.questions.draw import Draw, UnsuitableNumbersError
from bayesdrill.questions.earlier_formulas import follow_through, written_out
from bayesdrill.questions.law_distractors import law_distractors
from bayesdrill.questions.lines import at_line
from bayesdrill.questions.number_keys import DISTRACTORS, band_of, sources_among
from bayesdrill.questions.options import Option
from bayesdrill.questions.placeholders import EarlierFormula, Values
from bayesdrill.questions.working import Source, Span, working_span
from bayesdrill.solver import DisagreementError
from bayesdrill.solver.named_distributions import NamedDistribution
from bayesdrill.solver.symbolic.writing import notation
from bayesdrill.solver.verified import unchecked

_LAW_NOTE = "Give the family and its parameters. Name any rate, scale, sd or variance."


@dataclass(frozen=True)
class AlgebraKey:
    """`part` is the typed form. `right` and `wrong` are its answer and slips as options."""

    part: KeyPart
    note: str
    right: Option
    wrong: Callable[[Draw], Sequence[Option]]
    sources: Sequence[Source] = ()


@dataclass(frozen=True)
class _Spelling:
    text: str
    ranges: Mapping[str, Range]


def distribution_key(
    part: Distribution, blank: KeyPart, values: Values, earlier: Sequence[Source]
) -> AlgebraKey:
    symbols = tuple(part.symbols.split())

    def read(value: object) -> DistributionSpec:
        text = value.text if isinstance(value, NamedDistribution) else value
        if not (text and isinstance(text, str)):
            raise QuestionError(
                "A distribution is posterior.distribution, posterior.like(...) or text."
            )
        law = parse_law(text, "").map(lambda node: _parameter(node, values, symbols))
        if not (law.arguments or law.vector) or law.family == "Density":
            raise QuestionError(
                f"{text} is no family that a student could type. Use Kernel or Choice."
            )
        return law

    law = read(part.answer)
    key = _law_spelling(law, part.decimals)
    check = part.answer.check if isinstance(part.answer, NamedDistribution) else None
    typed = replace(
        blank,
        kind="distribution",
        answer=key.text,
        ranges=dict(key.ranges),
        symbols=symbols,
        check=check or Check("stated"),
    )
    named = list(zip(part.names.split(), law.parameters.items(), strict=False))
    for name, (parameter, node) in named:
        if parameter == "var" and re.fullmatch(r"(s|sigma)[01n]?|sd\w*", name):
            raise QuestionError(
                f"The parameter that you call {name} is the variance, and its name suggests the "
                "standard deviation. Call it v, and write sqrt(v) for the standard deviation."
            )
        if names_in(node):
            values.add(name, expression_latex(node))
            values.formulas[name] = EarlierFormula(f"{blank.label}.{parameter}", node, symbols)
    named = [(name, one) for name, one in named if name not in values.formulas]
    answers = {name: unchecked(evaluate(node), "formula") for name, (_, node) in named}
    for name, answer in answers.items():
        values.add(name, answer)
    written: dict[str, Span] = {}
    if part.by_hand:
        inputs = {x: values.evaluate(x) for x in sorted(parse_law(part.by_hand, "").names)}
        used = sources_among(inputs, values, earlier)
        hand_text = _law_spelling(read(part.by_hand), 9).text
        _require_right(typed, hand_text, part.by_hand)
        if not symbols:
            written = _written_parameters(part, hand_text, key.text, values, used)
            typed = replace(typed, ranges=_holding(key.ranges, written, part.decimals))
        if used:
            constants = {name: exact_text(x) for name, x in inputs.items() if name not in used}
            labels = {name: source.label for name, source in used.items()}
            rule = FollowThrough(str(part.by_hand), labels, constants)
            typed = replace(typed, follow_through=rule)
    sources = []
    for name, (parameter, _) in named:
        printed = typed.value_of(parameter)
        span = written.get(parameter, Span(printed, printed))
        sources.append(Source(f"{blank.label}.{parameter}", answers[name], printed, span))
    slips = [(read(x.value), x.why) for x in part.slips]
    spellings = [(_law_spelling(slip, part.decimals), why) for slip, why in slips]
    typed, reasons = _with_slips(typed, spellings, values)

    def is_wrong(other: DistributionSpec) -> bool:
        text = _law_spelling(other, part.decimals).text
        return mark_part(typed, text, SCHEMES["plain"]).verdict == "wrong"

    # Said even where every parameter is whole, or its absence would be a clue.
    rounding = f"Keep {counted(part.decimals, 'decimal place')} where needed."
    note = f"{_LAW_NOTE} {f'Write them in {_listed(symbols)}.' if symbols else rounding}"
    wrong = partial(
        law_distractors, law, {slips[k][0]: whys for k, whys in reasons.items()}, is_wrong
    )
    return AlgebraKey(typed, note, Option(f"${law_latex(law, '', rounded_latex)}$"), wrong, sources)


def formula_key(
    part: Formula | Kernel, blank: KeyPart, values: Values, earlier: Sequence[Source]
) -> AlgebraKey:
    symbols = tuple(part.symbols.split())
    domains = {name: (_end(low), _end(high)) for name, (low, high) in part.domains.items()}
    if isinstance(part, Kernel):
        variable = part.posterior.unknown
        symbols = (variable, *(name for name in symbols if name != variable))
        domains[variable] = (_end(part.between[0]), _end(part.between[1]))
        node = _filled(parse_expression(part.written), values, symbols)
        check = part.posterior.check_kernel(node, *part.between, of_prior=part.of_prior)
        fields = {"kind": "kernel", "variable": variable}
        note = f"Give a formula in {_listed(symbols)}. Constant factors do not matter."
    else:
        if isinstance(part.answer, str):
            derived, check = part.answer, Check("stated")
        elif part.answer.exact is None:
            raise QuestionError("The solver has no exact formula for this answer.")
        else:
            derived, check = notation(part.answer.exact), Check(part.answer.check.method)
        node = _filled(parse_expression(part.written or derived), values, symbols)
        fields = {"kind": "formula"}
        note = f"Give an exact formula in {_listed(symbols)}."
    text = expression_text(node)
    typed = replace(blank, answer=text, symbols=symbols, domains=domains, check=check, **fields)
    if isinstance(part, Formula):
        solved = _filled(parse_expression(str(derived)), values, symbols)
        if typed.reference(text).compare(solved) != "same":
            raise DisagreementError(f"The formula is written as {text}, but is {derived}.")
    if part.by_hand:
        with at_line(part.by_hand):
            worked = _filled(parse_expression(part.by_hand), values, symbols)
            _require_right(typed, expression_text(worked), part.by_hand)
            typed = replace(
                typed, follow_through=follow_through(part.by_hand, symbols, values, earlier)
            )
    slips = [(_filled(parse_expression(str(x.value)), values, symbols), x.why) for x in part.slips]
    spellings = [(_Spelling(expression_text(slip), {}), why) for slip, why in slips]
    typed, reasons = _with_slips(typed, spellings, values)

    for name in values.names_of(part.answer) if isinstance(part, Formula) else ():
        values.formulas[name] = EarlierFormula(blank.label, node, symbols)

    def wrong(_: Draw) -> list[Option]:
        return [Option(f"${fraction_latex(slips[k][0])}$", whys) for k, whys in reasons.items()]

    return AlgebraKey(typed, note, Option(f"${fraction_latex(node)}$"), wrong)


def _written_parameters(
    part: Distribution, hand_text: str, key: str, values: Values, used: Mapping[str, Source]
) -> dict[str, Span]:
    """What working `by_hand` by the sheet's rule can give for each of the key's parameters."""
    by_hand, law = read_distribution(hand_text, ()), read_distribution(key, ())
    formulas = parse_law(part.by_hand, "").nodes()

    def written(node: Node) -> Span:
        span = working_span(node, values, used)
        return span.rounded(max(part.decimals, places_for(span.low, 2)))

    def converted(nodes: Iterable[Node]) -> dict[str, Node]:
        arguments = list(map(Argument, by_hand.parameters, nodes))
        return in_terms_of(DistributionSpec.of(by_hand.family, arguments), law)

    ends = {name: [*written(node)] for name, node in converted(formulas).items()}
    if [*by_hand.parameters] != [*law.parameters]:
        # The student may round an sd, for example, where the key gives a variance.
        for side in zip(*map(written, formulas), strict=True):
            for name, node in converted(map(Constant, side)).items():
                ends[name].append(evaluate(node))
    return {name: Span(min(found), max(found)) for name, found in ends.items()}


def _holding(
    ranges: Mapping[str, Range], written: Mapping[str, Span], decimals: int
) -> dict[str, Range]:
    widened = dict(ranges)
    for name in ranges.keys() & written.keys():
        (low, high), span = ranges[name], written[name]
        places = max(decimals, places_for(span.low, 2))
        ends = band_of(span.low, places, 0).holding(span).range
        widened[name] = min(low, ends[0], key=Fraction), max(high, ends[1], key=Fraction)
    return widened


def _with_slips(
    typed: KeyPart, slips: Sequence[tuple[_Spelling, str]], values: Values
) -> tuple[KeyPart, dict[int, tuple[str, ...]]]:
    """The part with its slips; and each different answer's reasons, by its first slip's place."""
    reasons: dict[int, tuple[str, ...]] = {}
    trial, keyed = typed, list[KeySlip]()
    for place, (slip, why) in enumerate(slips):
        own = KeySlip(slip.text, why, ranges=dict(slip.ranges))
        try:
            trial = replace(trial, slips=(*trial.slips, own))
        except ValueError as error:
            reason = str(error).rstrip(".")
            raise UnsuitableNumbersError(f"the slip {why!r} cannot be marked ({reason})") from None
        mark = mark_part(trial, slip.text, SCHEMES["plain"])
        if mark.verdict != "wrong":
            raise UnsuitableNumbersError(f"the slip {why!r} would be marked {mark.verdict}")
        if not mark.slips:
            raise UnsuitableNumbersError(f"the slip {why!r} is the key to fewer places")
        keyed.append(replace(own, why=values.explain(why)))
        first = next((k for k in reasons if trial.slips[k] in mark.slips), place)
        reasons[first] = (*reasons.get(first, ()), keyed[-1].why)
    if len(reasons) < min(DISTRACTORS, len(slips)):
        raise UnsuitableNumbersError("two slips give the same answer")
    return replace(typed, slips=tuple(keyed)), reasons


def _filled(node: Node, values: Values, symbols: Sequence[str]) -> Node:
    """Its symbols stay, and every other name takes this variant's value."""
    node = written_out(node, values, symbols)
    names = names_in(node) - set(symbols)
    constants = {x: NAMED_CONSTANTS[x] for x in names if x in NAMED_CONSTANTS and x not in values}
    numbers = {x: Constant(values.number(x)) for x in names - constants.keys()}
    return simplified(substitute(node, {**constants, **numbers}))


def _parameter(node: Node, values: Values, symbols: Sequence[str]) -> Node:
    if symbols:
        return _filled(node, values, symbols)
    value, roundings = value_and_roundings(node, values.numbers(names_in(node)))
    return _filled(node, values, ()) if roundings else Constant(value)


def _law_spelling(law: DistributionSpec, decimals: int) -> _Spelling:
    """Short decimals are exact. If one parameter is rounded, the working is, so all get a range."""
    values = {} if law.names else {name: evaluate(node) for name, node in law.parameters.items()}
    is_exact = all(terminating(value, decimals) for value in values.values())
    written, ranges = [], {}
    for name, node in law.parameters.items():
        if not values:
            text = expression_text(node)
        else:
            band = band_of(values[name], max(decimals, places_for(values[name], 2)), True)
            text = terminating(values[name], decimals) or band.text
            ranges[name] = (text, text) if is_exact or values[name].denominator == 1 else band.range
        written.append(Argument(name, node, text))
    return _Spelling(law_text(law.family, written), ranges)


def _require_right(typed: KeyPart, text: str, source: str) -> None:
    if mark_part(typed, text, SCHEMES["plain"]).verdict != "right":
        raise QuestionError(f"By hand, {source} gives {text}, but the key is {typed.answer}.")


def _end(value: object) -> float | None:
    return None if value is None else float(as_fraction(value))  # type: ignore[arg-type]


def _listed(symbols: Sequence[str]) -> str:
    return names_in_prose(symbols) if symbols else "numbers"
