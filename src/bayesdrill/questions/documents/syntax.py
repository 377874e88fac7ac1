"""The formulas of a document: the model notation, with lists, text and conditions added."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar

from bayesdrill.notation.parser import MAX_DEPTH, MAX_EXPONENT
from bayesdrill.notation.queries import QUERIES
from bayesdrill.notation.tokens import GREEK, NotationError

T = TypeVar("T")

_TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d{1,4})?)"
    r"|(?P<name>[A-Za-z]\w*)|(?P<text>\"[^\"]*\"|“[^”]*”)"
    r"|(?P<sign>\.\.|<=|>=|!=|==|\*\*|[-+*/^!()\[\]{},.=<>])|(?P<other>\S)|$)",
    re.ASCII,
)
_SPELT = str.maketrans({**GREEK, "−": "-", "–": "-", "×": "*", "≤": "<=", "≥": ">=", "\xa0": " "})
_SAME_SIGNS = {"==": "=", "**": "^", "{": "[", "}": "]"}
_KEYWORDS = {"and", "or", "not", "in", "for", "by"}
_COMPARISONS = ("<", "<=", "=", "!=", ">=", ">", "in")


@dataclass(frozen=True)
class Form:
    """A node of a formula. `kind` says what its `parts` are, as `Interpreter` reads them."""

    kind: str
    parts: tuple[Any, ...]


def form(kind: str, *parts: object) -> Form:
    return Form(kind, parts)


def spelt(text: str) -> str:
    """With Greek letters and typographic signs spelt plainly, except inside quotation marks."""
    pieces = re.split(r'("[^"]*"|“[^”]*”)', text)
    return "".join(x if k % 2 else x.translate(_SPELT) for k, x in enumerate(pieces))


@lru_cache(maxsize=8192)
def parse_formula(text: str) -> Form:
    return _Parser(spelt(text)).whole()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._position, self._depth = text, 0, 0
        self._advance(0)

    def whole(self) -> Form:
        found = self._formula()
        if self._kind in ("name", "number") or self._word == "(":
            raise self._error(f"Did not expect {self._word!r} here. For a product, write *.")
        if self._kind:
            raise self._error(f"Did not expect {self._word!r} here.")
        return found

    def _formula(self) -> Form:
        return self._joined(lambda: self._joined(self._negation, "and"), "or")

    def _negation(self) -> Form:
        if self._accept("not"):
            return form("operation", "not", self._nested(self._negation))
        sides, signs = [self._range()], []
        while sign := self._accept(*_COMPARISONS):
            signs.append(sign)
            sides.append(self._range())
        return form("comparison", tuple(signs), *sides) if signs else sides[0]

    def _range(self) -> Form:
        low = self._sum()
        if not self._accept(".."):
            return low
        high = self._sum()
        step = self._sum() if self._accept("by") else form("value", Fraction(1))
        return form("range", low, high, step)

    def _sum(self) -> Form:
        return self._joined(lambda: self._joined(self._signed, "*", "/"), "+", "-")

    def _joined(self, operand: Callable[[], Form], *signs: str) -> Form:
        found, depth = operand(), self._depth
        while sign := self._accept(*signs):
            kind = "connective" if sign in ("and", "or") else "operation"
            found = form(kind, sign, found, self._nested(operand))
            self._depth += 1
        self._depth = depth
        return found

    def _signed(self) -> Form:
        if sign := self._accept("-", "+"):
            operand = self._nested(self._signed)
            return form("operation", "neg", operand) if sign == "-" else operand
        found = self._postfixed()
        if self._accept("^"):
            return form("operation", "^", found, self._nested(self._signed))
        return found

    def _postfixed(self) -> Form:
        found = self._atom()
        while sign := self._accept(".", "[", "!"):
            if sign == ".":
                found = self._member(found, self._name())
            elif sign == "!":
                found = form("operation", "factorial", found)
            else:
                indices = self._separated(self._formula, "]")
                found = form("index", found, *indices)
        return found

    def _atom(self) -> Form:
        kind, word = self._kind, self._word
        if kind == "number":
            if len(word) > MAX_EXPONENT or abs(int(word.lower().partition("e")[2] or 0)) > 300:
                raise self._error("That number is too large or too small.")
            self._advance(self._end)
            return form("value", Fraction(word))
        if kind == "text":
            self._advance(self._end)
            return form("text", word[1:-1])
        if kind == "name" and word not in _KEYWORDS:
            return self._member(None, self._name())
        if self._accept("["):
            return self._list()
        if not self._accept("("):
            raise self._missing("a number, a name or a bracket")
        found = self._nested(self._formula)
        self._expect(")")
        return found

    def _member(self, owner: Form | None, name: str) -> Form:
        """A name, a call or a query, by itself or after a full stop."""
        if self._word != "(":
            return form("name", name) if owner is None else form("attribute", owner, name)
        if name in QUERIES or name == "sampling":
            return form("query", owner, name, self._raw_arguments())
        self._expect("(")
        arguments = self._separated(self._argument, ")")
        unnamed = tuple(x for key, x in arguments if not key)
        named = tuple((key, x) for key, x in arguments if key)
        if name != "if":
            return form("call", owner, name, unnamed, named)
        if len(unnamed) != 3 or named:
            raise self._error("Write if(CONDITION, VALUE, OTHERWISE).")
        return form("if", *unnamed)

    def _argument(self) -> tuple[str, Form]:
        found = re.compile(r"([A-Za-z]\w*)\s*=(?!=)").match(self._text, self._position)
        # In if(k = 1, ...) and all(xs = 0), the sign is a comparison.
        if not found or re.search(r"\b(if|all|any|sum)\s*\(\s*$", self._text[: self._position]):
            return "", self._formula()
        self._advance(found.end())
        return found[1], self._formula()

    def _raw_arguments(self) -> str:
        """A query's arguments are about the model's unknowns, so the solver reads them."""
        start, depth = self._position, 0
        for end, letter in enumerate(self._text[start:], start):
            depth += (letter == "(") - (letter == ")")
            if not depth:
                self._advance(end + 1)
                return " ".join(self._text[start + 1 : end].split())
        raise self._error("This bracket is never closed.")

    def _list(self) -> Form:
        if self._accept("]"):
            return form("list")
        first = self._nested(self._formula)
        if not self._accept("for"):
            rest = self._separated(self._formula, "]") if self._expect(",", "]") == "," else []
            return form("list", first, *rest)
        names = [self._name()]
        while self._expect(",", "in") == ",":
            names.append(self._name())
        source = self._nested(self._range)
        condition = self._nested(self._formula) if self._accept("if") else form("value", True)
        self._expect("]")
        return form("for", first, tuple(names), source, condition)

    def _separated(self, item: Callable[[], T], closing: str) -> list[T]:
        items = []
        while not self._accept(closing):
            items.append(self._nested(item))
            if self._word != closing:
                self._expect(",", closing)
        return items

    def _nested(self, read: Callable[[], T]) -> T:
        self._depth += 1
        if self._depth > MAX_DEPTH // 2:
            raise self._error(f"This is more than {MAX_DEPTH // 2} operations deep.")
        found = read()
        self._depth -= 1
        return found

    def _name(self) -> str:
        if self._kind != "name":
            raise self._missing("a name")
        word = self._word
        self._advance(self._end)
        return word

    def _accept(self, *words: str) -> str:
        word = self._word
        if self._kind == "text" or word not in words:
            return ""
        self._advance(self._end)
        return word

    def _expect(self, *words: str) -> str:
        if not (word := self._accept(*words)):
            raise self._missing(" or ".join(map(repr, words)))
        return word

    def _advance(self, position: int) -> None:
        found = _TOKEN.match(self._text, position)
        assert found
        self._kind = kind = found.lastgroup or ""
        self._position, self._end = found.start(kind or 0), found.end()
        self._word = _SAME_SIGNS.get(found[kind], found[kind]) if kind else ""

    def _missing(self, what: str) -> NotationError:
        found = repr(self._word) if self._kind else "the end"
        return self._error(f"Expected {what}, but found {found}.")

    def _error(self, reason: str) -> NotationError:
        return NotationError(reason, self._text, self._position)
