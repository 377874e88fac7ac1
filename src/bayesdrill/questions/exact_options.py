"""The options of an exam's numeric item: exact where they can be, and each from a real slip."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from sympy import Expr, Function, Number, Rational, count_ops, exp, log

from bayesdrill.errors import BayesdrillError
from bayesdrill.notation.decimals import terminating
from bayesdrill.notation.exam_latex import fraction_latex
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tree import NAMED_CONSTANTS, names_in, substitute
from bayesdrill.questions.authoring import Count
from bayesdrill.questions.distractors import ENOUGH_RANKS, slip_sets, without_complement
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.glance import Glance
from bayesdrill.questions.number_keys import DISTRACTORS, Band, NumberKey
from bayesdrill.questions.options import Option
from bayesdrill.questions.placeholders import Values, number_of
from bayesdrill.solver import Verified
from bayesdrill.solver.symbolic.expressions import rational, to_fraction, to_sympy
from bayesdrill.solver.symbolic.writing import to_node

_LARGEST_TOP, _LARGEST_BOTTOM, _MOST_OPERATIONS = 9_999_999, 9999, 8
_MOST_PLACES = 3


@dataclass(frozen=True)
class NumericOptions:
    options: list[Option]
    """In increasing order, as the exams print them."""
    is_exact: bool


def numeric_options(
    part: Count, key: NumberKey, values: Values, glance: Glance, draw: Draw
) -> NumericOptions:
    right = exact_answer(part, values)
    forms: dict[Band, Expr] = {} if right is None else {key.band: right}
    whys: dict[Expr, list[str]] = defaultdict(list)
    for slip, keyed, band in zip(part.slips, key.slips, key.slip_bands, strict=True):
        if (form := _exact(slip.value, values)) is not None:
            whys[form].append(keyed.why)
            forms.setdefault(band, form)
    exact = [band for band in key.distractors if band in forms]
    is_exact = right is not None and len(exact) >= DISTRACTORS
    bands = sorted(
        [key.band, *_around(key, exact if is_exact else [*key.distractors], glance, draw)]
    )
    if not is_exact:
        options = [Option(f"${x.text}$", key.distractors.get(x, ())) for x in bands]
        return NumericOptions(options, is_exact)
    # Two slips that round alike are still different options, with different reasons.
    chosen = [forms[band] for band in bands]
    printed = zip(chosen, _printed(chosen, values), strict=True)
    return NumericOptions([Option(f"${text}$", tuple(whys[x])) for x, text in printed], is_exact)


def exact_result(part: Count, key: Band, values: Values) -> str:
    """The key as the working ends with it: exactly if it can, and then as a decimal."""
    form, value = exact_answer(part, values), part.answer.as_fraction()
    decimal = f"= {terminating(value)}" if key.value == value else rf"\approx {key.text}"
    return decimal if form is None or form.is_Integer else f"= {_latex(form)} {decimal}"


def exact_answer(part: Count, values: Values) -> Expr | None:
    """The key as a student with no calculator would leave it, if that form is short."""
    forms = (_short(part.answer.exact), part.by_hand and _exact(part.by_hand, values))
    for form in (x for x in forms if isinstance(x, Expr)):
        # A formula that uses a printed table's value is near the key, but is not it.
        if abs(float(form) - part.answer.value) <= 1e-9 * abs(float(form)):
            return form
    return None


def _around(key: NumberKey, slips: Sequence[Band], glance: Glance, draw: Draw) -> list[Band]:
    """Three slips, drawn so that the key has each rank that they allow equally often.

    A rank whose options can be ruled out at a glance is not used, if enough others are left.
    """

    def flaws(bands: Sequence[Band]) -> tuple[bool, int]:
        values = [band.value for band in bands]
        return glance.gives_away(values), sum(not glance.is_possible(x) for x in values)

    usable = without_complement(key, slips)
    usable = draw.shuffle(usable if len(usable) >= DISTRACTORS else slips)
    by_rank = (list(slip_sets(key, usable, rank, DISTRACTORS)) for rank in range(DISTRACTORS + 1))
    sets = sorted((min(own, key=flaws) for own in by_rank if own), key=flaws)
    worst = flaws(sets[:ENOUGH_RANKS][-1])
    return draw.choice([bands for bands in sets if flaws(bands) <= worst])


def _exact(source: object, values: Values) -> Expr | None:
    if isinstance(source, Verified):
        return _short(source.exact)
    if not isinstance(source, str):
        return _short(rational(number_of(source)))
    with suppress(BayesdrillError):
        node = parse_expression(source)
        node = substitute(node, {k: x for k, x in NAMED_CONSTANTS.items() if k not in values})
        meanings = {name: _exact(values[name], values) for name in names_in(node)}
        if None not in meanings.values():
            return _short(to_sympy(node, meanings))
    return _short(rational(values.evaluate(source)))


def _short(form: Expr | None) -> Expr | None:
    if form is None or not form.is_number or form.is_Float or count_ops(form) > _MOST_OPERATIONS:
        return None
    numbers = form.atoms(Number)
    is_plain = all(isinstance(call, exp | log) for call in form.atoms(Function))
    is_small = all(
        isinstance(x, Rational) and abs(x.p) <= _LARGEST_TOP and x.q <= _LARGEST_BOTTOM
        for x in numbers
    )
    return form if is_plain and is_small else None


def _printed(forms: list[Expr], values: Values) -> list[str]:
    """As decimals, if the question's own numbers are decimals and all these are short ones."""
    numbers: list[Fraction] = [to_fraction(x) for x in forms if x.is_Rational]
    decimals = [text for x in numbers if (text := terminating(x, _MOST_PLACES))]
    if len(decimals) == len(forms) and any("." in text for text in values.printed.values()):
        return decimals
    return list(map(_latex, forms))


def _latex(form: Expr) -> str:
    return fraction_latex(to_node(form, ()))
