"""Tokens to an expression tree, by recursive descent."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from bayesdrill.notation.tokens import RAISED_POINT, NotationError, Token, normalise, tokenise
from bayesdrill.notation.tree import Apply, Constant, Name, Node

T = TypeVar("T")

MAX_DEPTH = 100
MAX_EXPONENT = 1000

# How many arguments each function takes; None is two or more.
FUNCTIONS: dict[str, int | None] = {
    "exp": 1, "log": 1, "ln": 1, "sqrt": 1, "abs": 1, "min": None, "max": None,
    "binomial": 2, "factorial": 1, "gamma": 1, "logit": 1, "expit": 1,
}  # fmt: skip


class Parser:
    """Reads expressions. Larger grammars are built from its public methods."""

    def __init__(self, text: str) -> None:
        if not text.isascii() and (dot := re.search(RAISED_POINT, text)):
            reason = "A raised dot may be a decimal point or a product. Write . or * in its place."
            raise NotationError(reason, text, dot.end() - 1)
        self._text = normalise(text)
        self._tokens = tokenise(self._text)
        self._index = 0
        self._depth = 0

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self._index + ahead, len(self._tokens) - 1)]

    def accept(self, *texts: str) -> str | None:
        """Take the next token if it is one of these."""
        return self._take().text if self.peek().text in texts else None

    def expect(self, *texts: str) -> str:
        return self.accept(*texts) or self._missing(" or ".join(map(repr, texts)))

    def name(self) -> str:
        return self._take().text if self.peek().kind == "name" else self._missing("a name")

    def indexed_name(self) -> str:
        """A name with any index, as `p[1]` or `u[site,block]`."""

        def index() -> str:
            return self._take().text if self.peek().kind == "number" else self.name()

        name = self.name()
        return f"{name}[{','.join(self.separated(index, ']'))}]" if self.accept("[") else name

    def finish(self) -> None:
        if self.peek().kind != "end":
            raise self.error(f"Did not expect {self.peek().text!r} here.")

    def error(self, reason: str, token: Token | None = None) -> NotationError:
        return NotationError(reason, self._text, (token or self.peek()).position)

    def separated(self, item: Callable[[], T], closing: str) -> list[T]:
        """Items with commas between them, up to and including the closing bracket."""
        items = [item()]
        while self.expect(closing, ",") == ",":
            items.append(item())
        return items

    def expression(self) -> Node:
        depth = self._depth
        node = self._product()
        while operator := self.accept("+", "-"):
            self._deepen()
            node = Apply(operator, (node, self._product()))
        self._depth = depth
        return node

    def factor(self) -> Node:
        """One factor of a product, with its sign and any power."""
        return self._signed()

    def _product(self) -> Node:
        depth = self._depth
        node, operator = self._signed(), None
        while True:
            if written := self.accept("*", "/"):
                operator = written
            elif self.peek().kind != "name" and self.peek().text not in ("(", "√"):
                break
            elif operator == "/":
                self._deepen()
                node = self._factor_after_quotient(node)
                continue
            else:
                operator = "*"
            self._deepen()
            node = Apply(operator, (node, self._signed()))
        self._depth = depth
        return node

    def _factor_after_quotient(self, quotient: Node) -> Node:
        raise self.error("Add brackets to show where the denominator ends.")

    def _exponent(self) -> Node:
        return self._signed()

    def _signed(self) -> Node:
        depth = self._depth
        self._deepen()
        if sign := self.accept("-", "+", "√"):
            node = self._signed()
            if sign != "+":
                node = Apply("neg" if sign == "-" else "sqrt", (node,))
        else:
            node = self._atom()
            if self.accept("!"):
                node = Apply("factorial", (node,))
            if self.accept("^"):
                node = Apply("^", (node, self._exponent()))
        self._depth = depth
        return node

    def _atom(self) -> Node:
        token = self.peek()
        if token.kind == "number":
            exponent = token.text.lower().partition("e")[2]
            if len(token.text) > MAX_EXPONENT or abs(int(exponent or 0)) > MAX_EXPONENT:
                raise self.error("That number is too large or too small.")
            return Constant(Fraction(self._take().text))
        if token.text.lower() in FUNCTIONS and self.peek(1).text == "(":
            return self._call()
        if token.kind == "name":
            return Name(self.indexed_name())
        if not self.accept("("):
            self._missing("a number, a name or '('")
        node = self.expression()
        self.expect(")")
        return node

    def _call(self) -> Node:
        token = self._take()
        function = token.text.lower()
        self.expect("(")
        arguments = self.separated(self.expression, ")")
        count = FUNCTIONS[function]
        if len(arguments) != (count or max(2, len(arguments))):
            wanted = {1: "one argument", 2: "two arguments", None: "two or more arguments"}[count]
            raise self.error(f"{function} takes {wanted}.", token)
        return Apply("log" if function == "ln" else function, tuple(arguments))

    def _take(self) -> Token:
        self._index += 1
        return self._tokens[self._index - 1]

    def _missing(self, what: str) -> str:
        found = repr(self.peek().text) if self.peek().text else "the end"
        raise self.error(f"Expected {what}, but found {found}.")

    def _deepen(self) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self.error(f"This is more than {MAX_DEPTH} operations deep.")


@lru_cache(maxsize=4096)
def parse_expression(text: str) -> Node:
    parser = Parser(text)
    node = parser.expression()
    parser.finish()
    return node
