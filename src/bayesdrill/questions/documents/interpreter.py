"""Working out a document's formulas. It can reach only the functions and members listed here."""

import dataclasses
import statistics
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from bayesdrill.errors import BayesdrillError, counted, unknown_name
from bayesdrill.notation.events import parse_proposition
from bayesdrill.notation.exam_latex import fraction_latex
from bayesdrill.notation.queries import QUERIES
from bayesdrill.notation.tree import Constant, names_in, substitute
from bayesdrill.questions.authoring import QuestionError
from bayesdrill.questions.documents import functions
from bayesdrill.questions.documents.functions import FUNCTIONS, RANDOM_FUNCTIONS, is_true, items_of
from bayesdrill.questions.documents.models import DocumentModel
from bayesdrill.questions.documents.syntax import Form, parse_formula
from bayesdrill.questions.draw import Draw, UnsuitableNumbersError
from bayesdrill.questions.placeholders import Values, is_number, number_of
from bayesdrill.solver import Posterior

Names = Mapping[str, object]

MODEL = "the model"
"""The name under which the model with no name of its own is kept."""

_MOST_WORK = 2_000_000
_CONSTANTS = {"true": True, "false": False, "none": None}
_OF_A_LIST: Mapping[str, Callable[..., object]] = {
    "mean": statistics.mean,
    "median": statistics.median,
}
_FROM_R = {
    "c": "Write a list as [1, 2, 4].",
    "rnorm": "Write normal_draws(n, mean, sd).",
    "pnorm": "Write Phi(z).",
    "qnorm": "Write normal_point(p).",
    "seq": "Write a range as 20..60, or draw from one, as in n in 20..60 by 5.",
    "rep": "Write repeat(item, n).",
} | {
    letter + family: f"State the distribution of X in a model block, and write {query}."
    for letter, query in (("d", "density(X = 2)"), ("p", "P(X <= 2)"), ("q", "quantile(X, 0.95)"))
    for family in ("beta", "binom", "chisq", "exp", "gamma", "geom", "pois", "t", "unif")
}
_OF_A_POSTERIOR = {
    "prior": "prior", "posterior": "distribution", "steps": "steps", "precision": "precision",
    "like": "like", "parameter": "parameter", "at_score": "at_score",
}  # fmt: skip


@dataclass(frozen=True)
class OwnFunction:
    """One that the document defines. It sees only earlier names, so it cannot call itself."""

    parameters: Sequence[str]
    body: Form
    names: Names


class Interpreter:
    """One variant's formulas."""

    def __init__(self, draw: Draw) -> None:
        self.draw: Draw | None = draw
        """None once the values are drawn, so that every part sees the same ones."""
        self.has_drawn = False
        self._work = 0

    def read(self, text: str, names: Names) -> Any:
        return self.value(parse_formula(text), names)

    def fill(self, text: str, names: Names) -> str:
        """The text with its placeholders filled in."""
        return Values(names, self.read).ask(text) if "<<" in text else text

    def value(self, form: Form, names: Names) -> Any:
        found = getattr(self, "_" + form.kind)(names, *form.parts)
        self._work += 1 if type(found) is Fraction else _size(found)
        if self._work > _MOST_WORK:
            raise QuestionError("This needs too much computation. Write the question in Python.")
        return found

    def choose(self, source: Form, names: Names) -> Any:
        """One item at random. A range may be far longer than a list."""
        if source.kind != "range":
            return self._drawing().choice(items_of(self.value(source, names)))
        low, step, size = self._steps(names, *source.parts)
        return low + step * self._drawing().choice(range(size))

    def _drawing(self) -> Draw:
        if self.draw is None:
            raise QuestionError("Numbers can be drawn only in a values block.")
        self.has_drawn = True
        return self.draw

    def _value(self, _: Names, value: object) -> object:
        return value

    def _text(self, names: Names, text: str) -> str:
        return self.fill(text, names)

    def _name(self, names: Names, name: str) -> object:
        if name in names:
            return names[name]
        model = names.get(MODEL)
        if isinstance(model, DocumentModel) and (name in model.model.names or name in QUERIES):
            return self._of_model(model, name, names)
        if name in ("pi", "e"):
            return functions.operate(name)
        if name not in _CONSTANTS:
            raise QuestionError(unknown_name("value called", name, filter(str.isidentifier, names)))
        return _CONSTANTS[name]

    def _list(self, names: Names, *items: Form) -> list[object]:
        return [self.value(item, names) for item in items]

    def _range(self, names: Names, *ends: Form) -> list[Fraction]:
        low, step, size = self._steps(names, *ends)
        if size > functions.LONGEST_LIST:
            raise QuestionError(f"A list has at most {functions.LONGEST_LIST} items.")
        return [low + step * k for k in range(size)]

    def _steps(self, names: Names, *ends: Form) -> tuple[Fraction, Fraction, int]:
        low, high, step = (number_of(self.value(end, names)) for end in ends)
        if step <= 0:
            raise QuestionError("The step of a range must be positive.")
        if step == 1 and (high - low).denominator != 1 and low.denominator != 1:
            raise QuestionError("A range of decimals needs its step, as in 0.1..0.9 by 0.1.")
        return low, step, max(0, (high - low) // step + 1)

    def _for(
        self, names: Names, item: Form, own: Sequence[str], source: Form, condition: Form
    ) -> list[object]:
        scopes = (_within(names, unpacked(own, x)) for x in items_of(self.value(source, names)))
        return [self.value(item, x) for x in scopes if is_true(self.value(condition, x))]

    def _operation(self, names: Names, name: str, *operands: Form) -> object:
        return functions.operate(name, *self._list(names, *operands))

    def _connective(self, names: Names, word: str, left: Form, right: Form) -> bool:
        if is_true(self.value(left, names)) == (word == "or"):
            return word == "or"
        return is_true(self.value(right, names))

    def _comparison(self, names: Names, signs: Sequence[str], *sides: Form) -> object:
        values = self._list(names, *sides)
        truths = map(functions.compare, signs, values, values[1:])
        return functions.each(lambda *each: all(each), *truths)

    def _if(self, names: Names, condition: Form, then: Form, otherwise: Form) -> object:
        return self.value(then if is_true(self.value(condition, names)) else otherwise, names)

    def _index(self, names: Names, owner: Form, *indices: Form) -> object:
        found = self.value(owner, names)
        for index in self._list(names, *indices):
            if isinstance(found, dict):
                found = found[functions.comparable(index)]
            else:
                found = functions.each(lambda k, items=found: _item(items_of(items), k), index)
        return found

    def _attribute(self, names: Names, owner: Form, name: str) -> object:
        subject = self.value(owner, names)
        if isinstance(subject, DocumentModel):
            return self._of_model(subject, name, names)
        found = _member(subject, name)
        return found() if callable(found) else found

    def _of_model(self, model: DocumentModel, name: str, names: Names) -> object:
        if name in model.model.names:
            return model.posterior(names).of(name)
        if name not in QUERIES:
            raise QuestionError(unknown_name("name in the model called", name, model.model.names))
        return model.ask(name, "", names)

    def _query(self, names: Names, owner: Form | None, query: str, arguments: str) -> object:
        model, is_list = names.get(MODEL), isinstance(names.get(arguments), list)
        is_in_model = isinstance(model, DocumentModel) and arguments in model.model.names
        if owner is None and is_list and not is_in_model:
            if query not in _OF_A_LIST:
                raise QuestionError(
                    f"{query} asks about a model's unknown, and {arguments} is a list. For a list, "
                    "use mean, median or sample_var."
                )
            return _OF_A_LIST[query](map(number_of, items_of(names[arguments])))
        if owner is None and model is None and query == "bayes_risk":
            # With no model, it is the named result.
            return self._call(names, None, query, parse_formula(f"[{arguments}]").parts, ())
        return self._model(names, owner).ask(query, arguments, names)

    def _model(self, names: Names, owner: Form | None) -> DocumentModel:
        model = self.value(owner, names) if owner else names.get(MODEL)
        if not isinstance(model, DocumentModel):
            raise QuestionError("This needs a model, in a ```model block above the place of use.")
        return model

    def _call(
        self,
        names: Names,
        owner: Form | None,
        name: str,
        unnamed: Sequence[Form],
        named: Sequence[tuple[str, Form]],
    ) -> object:
        arguments = self._list(names, *unnamed)
        keywords = {key: self.value(x, names) for key, x in named}
        if owner is None and isinstance(own := names.get(name), OwnFunction):
            if keywords or len(arguments) != len(own.parameters):
                raise QuestionError(f"Write {name}({', '.join(own.parameters)}).")
            bound = dict(zip(own.parameters, arguments, strict=True))
            return self.value(own.body, _within(own.names, bound))
        function = self._function(names, owner, name)
        try:
            return function(
                *map(functions.for_python, arguments),
                **{key: functions.for_python(x) for key, x in keywords.items()},
            )
        except (BayesdrillError, UnsuitableNumbersError):
            raise
        except (TypeError, ValueError, AttributeError, LookupError, ArithmeticError) as error:
            reason = str(error).rpartition("() ")[2]
            raise QuestionError(f"{name} cannot take these arguments: {reason}.") from None

    def _function(self, names: Names, owner: Form | None, name: str) -> Callable[..., object]:
        if name == "given":
            return self._model(names, owner).given
        if owner:
            method: Callable[..., object] = _member(self.value(owner, names), name)
            return method
        if name in RANDOM_FUNCTIONS:
            return lambda *values: RANDOM_FUNCTIONS[name](self._drawing(), *values)
        if name in FUNCTIONS:
            return FUNCTIONS[name]
        if name in ("join", "listed"):
            return lambda items, separator="": self._joined(items, separator, name == "listed")
        if name == "latex":
            return lambda formula: _with_values(formula, names)
        if name in _FROM_R:
            raise QuestionError(f"There is no function {name!r}. {_FROM_R[name]}")
        # Late, because most questions need none of them, and they import much of SciPy.
        from bayesdrill.solver import results

        if name not in results.__all__:
            known = [*FUNCTIONS, *RANDOM_FUNCTIONS, *QUERIES, *results.__all__, "join", "listed"]
            hint = " For a product, write *." if name in names else ""
            raise QuestionError(unknown_name("function", name, known) + hint)
        result: Callable[..., object] = getattr(results, name)
        return result

    def _joined(self, items: object, separator: str, is_sentence: bool) -> str:
        words = [self.fill("<< item >>", {"item": item}) for item in items_of(items)]
        if is_sentence and len(words) > 1:
            return f"{', '.join(words[:-1])} {separator or 'and'} {words[-1]}"
        return separator.join(words)


def _with_values(formula: object, names: Names) -> str:
    """A formula in LaTeX, in which each name that has a number is replaced by that number."""
    if not isinstance(formula, str):
        raise QuestionError('Write the formula in quotation marks, as in latex("k*x^(k - 1)").')
    node = parse_proposition(formula)
    known = {x: Constant(number_of(names[x])) for x in names_in(node) if is_number(names.get(x))}
    return fraction_latex(substitute(node, known))


def unpacked(names: Sequence[str], value: object) -> dict[str, object]:
    """One value for one name, or a list's items for several."""
    items = items_of(value) if len(names) > 1 else [value]
    if len(items) != len(names):
        raise QuestionError(f"There are {len(names)} names, but {counted(len(items), 'value')}.")
    return dict(zip(names, items, strict=True))


def _within(names: Names, own: dict[str, object]) -> Names:
    return ChainMap(own, names)  # type: ignore[arg-type]


def _size(value: object) -> int:
    if isinstance(value, list):
        return 1 + sum(map(_size, value))
    return 1 + len(value) // 10 if isinstance(value, str) else 1


def _item(items: Sequence[object], index: object) -> object:
    place = functions.whole(index)
    if not 1 <= place <= len(items):
        raise QuestionError(f"This list has no item {place}. Its items are 1 to {len(items)}.")
    return items[place - 1]


def _member(subject: object, name: str) -> Any:
    """A posterior's listed members, or a named result's public ones. Nothing else has any."""
    kind = type(subject)
    if isinstance(subject, Posterior):
        members = _OF_A_POSTERIOR
    elif kind.__module__.startswith("bayesdrill.solver.results."):
        fields = (
            [x.name for x in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
        )
        members = {x: x for x in (*fields, *vars(kind)) if not x.startswith("_")}
    else:
        raise QuestionError(
            f"Only a model, one of its unknowns or a named result has members, so .{name} cannot "
            "be used here."
        )
    if name not in members:
        raise QuestionError(unknown_name("member", name, members))
    return getattr(subject, members[name])
