"""One section of a document, as the part that it describes."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from bayesdrill.errors import unknown_name
from bayesdrill.notation.families import FAMILIES
from bayesdrill.questions.authoring import (
    Choice,
    Count,
    Distribution,
    Ends,
    Formula,
    Kernel,
    Multi,
    Number,
    Part,
    QuestionError,
    Slip,
    Statement,
    Written,
    stated,
)
from bayesdrill.questions.documents.blocks import Scope, fill_notation
from bayesdrill.questions.documents.functions import is_true, whole
from bayesdrill.questions.documents.interpreter import MODEL
from bayesdrill.questions.documents.models import DocumentModel
from bayesdrill.questions.documents.outline import ListItem, Passage
from bayesdrill.questions.documents.syntax import spelt
from bayesdrill.questions.lines import Text, at_line
from bayesdrill.questions.placeholders import is_number, number_of
from bayesdrill.solver import Posterior, Verified
from bayesdrill.solver.named_distributions import NamedDistribution

# The fields that each kind of part takes, beside Kind and Marks.
_KINDS = {
    "number": ("answer", "decimals", "by hand"),
    "count": ("answer", "by hand"),
    "distribution": ("answer", "decimals", "by hand", "parameters", "symbols"),
    "formula": ("answer", "symbols", "written as", "by hand"),
    "kernel": ("answer", "symbols", "of", "by hand"),
    "prior kernel": ("answer", "symbols", "of", "by hand"),
    "choice": (),
    "multi": (),
    "written": (),
}
MOST_STATEMENTS_SHOWN = 5
_DECIMAL = r"-?(?:\d+(?:\.\d+)?|\.\d+)"
_TYPED_ANSWER = re.compile(rf"({_DECIMAL})(?: to ({_DECIMAL}))?")
_NAMED_ANSWER = re.compile(r"([A-Za-z]\w*) *=(?!=) *(.*)")
_SYMBOL = re.compile(
    r"(?:(?P<low>[^<]+)<)?\s*(?P<name>[A-Za-z]\w*)\s*(?:<(?P<high>.+)|>(?P<over>.+))?"
)
_PLACEHOLDER = re.compile(r"<<((?:(?!>>).)*)>>")


class PartReader:
    def __init__(self, section: Passage, scope: Scope, is_fixed: bool) -> None:
        self._section, self._fields, self._scope = section, section.fields, scope
        self._is_fixed = is_fixed
        self._domains = self._read("symbols", self._symbols) or {}

    def part(self) -> Part:
        section, fields = self._section, self._fields
        if not section.prompt:
            raise QuestionError("This part has no question. Write it before the answer.")
        kind = self._read("kind", _kind)
        answer = self._read("answer", lambda text: self._answer(text, kind))
        kind = kind or self._kind_of(answer)
        for name in fields.keys() - {"kind", "marks", *_KINDS[kind]}:
            with at_line(fields[name]):
                raise QuestionError(f"A {kind} part takes no {name.capitalize()} line.")
        if answer is None and "answer" in _KINDS[kind]:
            raise QuestionError(f"A {kind} part needs an Answer line.")
        if bool(section.options) != (kind in ("choice", "multi")):
            raise QuestionError("Options, written as `- [x] text`, are for a choice or multi part.")
        common: dict[str, Any] = {"working": section.working}
        for name, read in {"marks": self._marks, "decimals": self._whole}.items():
            if name in fields:
                common[name] = self._read(name, read)
        if kind in ("choice", "multi"):
            if section.slips:
                raise QuestionError(
                    "Give each option's reason under it, on a line starting with >."
                )
            return self._choice(common) if kind == "choice" else self._multi(common)
        if kind == "written":
            return Written(section.prompt, **common)
        if "by hand" in fields:
            common["by_hand"] = self._read("by hand", self._by_hand)
        common["slips"] = [self._slip(item, kind) for item in section.slips]
        with at_line(fields["answer"]):
            if kind in ("number", "count"):
                return self._number(kind, answer, common)
            return self._algebra(kind, answer, common)

    def _kind_of(self, answer: object) -> str:
        ticks = [item.key.lower() for item in self._section.options]
        if ticks:
            return "choice" if sorted(filter(None, ticks)) == ["x"] else "multi"
        if answer is None:
            raise QuestionError(
                "This part has no answer. Give it a line such as `Answer: 0.25`, options such as "
                "`- [x] Gamma`, or the line `Kind: written`."
            )
        if isinstance(answer, NamedDistribution) or (isinstance(answer, str) and _is_law(answer)):
            return "distribution"
        if self._domains:
            return "formula"
        is_whole = re.fullmatch(r"-?\d+", self._fields["answer"])
        return "count" if is_whole and "decimals" not in self._fields else "number"

    def _answer(self, text: str, kind: str | None) -> object:
        if found := _TYPED_ANSWER.fullmatch(spelt(text)):
            return (Fraction(found[1]) + Fraction(found[2] or found[1])) / 2
        if found := _NAMED_ANSWER.fullmatch(spelt(text)):
            value = self._answer(found[2], kind)
            # A later part follows through from this very object.
            value = stated(value) if isinstance(value, int | Fraction) else value
            self._scope.define([found[1]], value)
            return value
        text, held = self._notation(text), self._scope.names.get(spelt(text))
        if isinstance(held, int | Fraction) and not self._scope.is_in_a_model(spelt(text)):
            self._scope.names[spelt(text)] = stated(held)
        is_from_solver = re.match(r"(\w+(\(.*\))?\.)*(\w+)(\(.*\))?(\[.*\])?$", text)
        if _is_law(text) or "kernel" in (kind or "") or (self._domains and not is_from_solver):
            return text
        names = {k: x for k, x in self._scope.names.items() if k not in self._domains}
        try:
            return self._scope.interpreter.read(text, names)
        except QuestionError:
            # Such as sqrt(n) or (a)*(b), which are formulas in the symbols, and no queries.
            if self._domains and MODEL not in names and not re.match(r"\w+\.", text):
                return text
            raise

    def _number(self, kind: str, answer: object, common: dict[str, Any]) -> Count:
        if isinstance(answer, Verified) and answer.is_formula:
            free = ", ".join(sorted(map(str, getattr(answer.exact, "free_symbols", ()))))
            raise QuestionError(
                f"This answer depends on {free}. Give that a value, or list it in a Symbols line."
            )
        if isinstance(answer, list):
            raise QuestionError("This answer is a list. Pick one item, as in interval(0.95)[2].")
        if not is_number(answer):
            raise QuestionError("This answer is no number, distribution or formula.")
        value = answer if isinstance(answer, Verified) else stated(number_of(answer))
        typed = _TYPED_ANSWER.fullmatch(spelt(self._fields["answer"]))
        if kind == "count":
            return Count(self._section.prompt, value, **common)
        if typed and ("decimals" not in common or typed[2]):
            # A typed decimal stands for all that rounds to it.
            places = max(len(end.partition(".")[2]) for end in typed.groups(""))
            low, high = sorted(Fraction(end or typed[1]) for end in typed.groups())
            margin = 0 if typed[2] else Fraction(1, 2 * 10**places)
            common = {"decimals": places, **common, "between": (low - margin, high + margin)}
        return Number(self._section.prompt, value, **common)

    def _algebra(self, kind: str, answer: Any, common: dict[str, Any]) -> Part:
        prompt, symbols = self._section.prompt, " ".join(self._domains)
        if kind == "distribution":
            names = " ".join(re.findall(r"\w+", spelt(self._fields.get("parameters", ""))))
            return Distribution(prompt, answer, names=names, symbols=symbols, **common)
        domains = {name: ends for name, ends in self._domains.items() if ends != (0, None)}
        if kind == "formula":
            if not symbols:
                raise QuestionError("A formula part needs a Symbols line.")
            if not isinstance(answer, str | Verified):
                answer = self._notation(self._fields["answer"])
            written = self._read("written as", self._notation) or ""
            return Formula(
                prompt, answer, symbols=symbols, written=written, domains=domains, **common
            )
        posterior = posterior_in(self._section, self._scope)
        between = domains.pop(posterior.unknown, (0, None))
        common |= {"between": between, "of_prior": kind != "kernel", "domains": domains}
        return Kernel(prompt, posterior, answer, symbols=symbols, **common)

    def _slip(self, item: ListItem, kind: str) -> Slip:
        with at_line(item.key):
            if not item.text:
                raise QuestionError("After a slip's value, say what the mistake is.")
            text = self._notation(item.key)
            if kind == "distribution" and not _is_law(text):
                return Slip(self._value(text), item.text)
            return Slip(text, item.text)

    def _choice(self, common: dict[str, Any]) -> Choice:
        options = self._section.options
        truths = list(map(self._is_ticked, options))
        if sum(truths) != 1:
            raise QuestionError(f"A choice needs one right option, and this has {sum(truths)}.")
        if len(options) < 2:
            raise QuestionError("A choice needs wrong options too, written as `- [ ] text`.")
        place = truths.index(True)
        right, wrong = options[place], options[:place] + options[place + 1 :]
        if right.reason:
            working = f"{right.reason}\n\n{common['working']}".strip()
            common["working"] = Text(working, right.reason.line)
        slips = [Slip(self._option(item), item.reason) for item in wrong]
        place_as_written = place if self._is_fixed else None
        prompt, answer = self._section.prompt, self._option(right)
        return Choice(prompt, answer, slips=slips, place=place_as_written, **common)

    def _multi(self, common: dict[str, Any]) -> Multi:
        pool = [Statement(x.text, self._is_ticked(x), x.reason) for x in self._section.options]
        if not any(item.key for item in self._section.options):
            raise QuestionError("No option is ticked. Write [x] before each right one.")
        shows_all = len(pool) <= MOST_STATEMENTS_SHOWN
        # The sheet adds these words itself.
        prompt = re.sub(r"\s*\*?\(?Select all that apply\.?\)?\*?$", "", self._section.prompt)
        return Multi(Text(prompt, self._section.prompt.line), pool, shows_all=shows_all, **common)

    def _option(self, item: ListItem) -> str | NamedDistribution:
        """An option that is only the solver's distribution keeps the record of its check."""
        found = _PLACEHOLDER.fullmatch(item.text.strip("$"))
        is_alone = found and not re.search(r"\|\s*\w+\s*$|^=", found[1])
        with at_line(item.text):
            value = self._value(found[1]) if found and is_alone and "." in found[1] else None
        return value if isinstance(value, NamedDistribution) else item.text

    def _is_ticked(self, item: ListItem) -> bool:
        with at_line(item.key):
            return is_true(self._value(item.key[3:])) if len(item.key) > 1 else bool(item.key)

    def _symbols(self, text: str) -> dict[str, Ends]:
        """Each symbol with its range, from `n, 0 < p < 1, mu real`. By default it is positive."""
        domains: dict[str, Ends] = {}
        for piece in spelt(self._notation(text)).replace("`", "").split(","):
            found = _SYMBOL.fullmatch(piece.strip().removesuffix(" real"))
            if not found:
                raise QuestionError("Write the symbols with commas, as in `n, 0 < p < 1, mu real`.")
            low, high = (
                number_of(self._value(end)) if end else None
                for end in (found["low"] or found["over"], found["high"])
            )
            is_open = found["high"] or piece.endswith(" real")
            domains[found["name"]] = (0 if low is None and not is_open else low), high
        return domains

    def _by_hand(self, text: str) -> str:
        if re.search(r"\b(Phi|phi|pnorm|normal_cdf|P) *\(", text):
            raise QuestionError(
                "By hand takes plain arithmetic. For a normal probability, name the table's value "
                "in a values block, as `area = phi(z)`, print phi_table(z), and use that name "
                "here. The section 'A normal probability' of the format has an example."
            )
        return self._notation(text)

    def _marks(self, text: str) -> float:
        if not 0 < (marks := number_of(self._value(text))) <= 1000:
            raise QuestionError("Marks must be above 0 and at most 1000.")
        return int(marks) if marks.denominator == 1 else float(marks)

    def _whole(self, text: str) -> int:
        return whole(self._value(text))

    def _notation(self, text: str) -> str:
        filled = fill_notation(text, self._scope.interpreter, self._scope.names)
        return Text(filled, text.line) if isinstance(text, Text) else filled

    def _value(self, text: str) -> Any:
        return self._scope.interpreter.read(text, self._scope.names)

    def _read(self, name: str, read: Callable[[str], Any]) -> Any:
        with at_line(self._fields.get(name)):
            return read(self._fields[name]) if name in self._fields else None


def posterior_in(section: Passage, scope: Scope) -> Posterior:
    """The unknown that its `Of` line names, or else the model's only one."""
    with at_line(section.fields.get("of", section.line)):
        model = scope.names.get(MODEL)
        if "of" in section.fields:
            found = scope.interpreter.read(section.fields["of"], scope.names)
        else:
            found = model.posterior(scope.names) if isinstance(model, DocumentModel) else None
        if not isinstance(found, Posterior):
            raise QuestionError("Name one of a model's unknowns here, as in `Of: theta`.")
    return found


def _kind(text: str) -> str:
    if text.lower() not in _KINDS:
        raise QuestionError(unknown_name("kind of part", text, _KINDS))
    return text.lower()


def _is_law(text: str) -> bool:
    return text.partition("(")[0].strip() in FAMILIES
