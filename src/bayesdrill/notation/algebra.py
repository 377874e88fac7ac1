"""A formula as a person types it, in a question's own symbols: (ka+nm)/(k+n) or λ^4 e^(-3λ)."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from bayesdrill.notation.parser import FUNCTIONS, Parser
from bayesdrill.notation.rewriting import LATEX, rewritten
from bayesdrill.notation.tokens import GREEK, NotationError, Token, normalise
from bayesdrill.notation.tree import NAMED_CONSTANTS, Apply, Name, Node, fold, number

_SPELT = str.maketrans({**GREEK, "Γ": "Gamma", "{": "(", "[": "(", "}": ")", "]": ")"})
_OTHER_NAMES = {"C": "binomial", "choose": "binomial", "B": "beta", "Beta": "beta"}


@lru_cache(maxsize=8192)
def read_formula(typed: str, symbols: tuple[str, ...]) -> tuple[Node, ...]:
    """As the rules read it; then, if that differs, with a/bc as a/(bc) and e^-3x as e^(-3x)."""
    text = plain_formula(typed)
    if len(sides := re.split("(?<![<>!])[=∝]", text)) == 2:
        text = sides[1]
    parser = _Algebra(text, symbols, tight=False)
    usual = parser.whole()
    if not parser.could_bind_tighter:
        return (usual,)
    return usual, _Algebra(text, symbols, tight=True).whole()


def plain_formula(typed: str) -> str:
    """With Greek letters spelt, one kind of bracket, and no LaTeX."""
    text = re.sub("(.)[\u0304\u0305]", r"\1bar", typed.replace("ȳ", "ybar"))
    text = " ".join(normalise(text).split()).lstrip("'=≈ ").removesuffix(".")
    if "\\" in text or "{" in text or "$" in text:
        text = rewritten(text, LATEX)
    return re.sub(r"\|([^|]+)\|", r" abs(\1)", text.translate(_SPELT))


class _Algebra(Parser):
    def __init__(self, text: str, symbols: tuple[str, ...], tight: bool) -> None:
        super().__init__(text)
        self._symbols, self._tight, self.could_bind_tighter = symbols, tight, False
        self._tokens = [piece for token in self._tokens for piece in self._pieces(token)]

    def whole(self) -> Node:
        def name(text: str) -> Node:
            if text.startswith("'"):
                return Name(text[1:])
            if text not in NAMED_CONSTANTS:
                raise NotationError(f"Put brackets round what {text} applies to.")
            return NAMED_CONSTANTS[text]

        node = self.expression()
        self.finish()
        return fold(node, number, name, lambda function, parts: Apply(function, tuple(parts)))

    def _pieces(self, token: Token) -> Iterator[Token]:
        """A symbol is marked with ', so that one called gamma is never taken for the function."""
        if token.kind != "name":
            yield token
            return
        position = token.position
        for length, meaning in _split(token.text.replace("_", ""), self._symbols):
            yield Token("name", meaning, position)
            position += length

    def _atom(self) -> Node:
        if self.peek().text != "beta" or self.peek(1).text != "(":
            return super()._atom()
        self.name(), self.expect("(")
        a, _, b, _ = self.expression(), self.expect(","), self.expression(), self.expect(")")
        top = Apply("*", (Apply("gamma", (a,)), Apply("gamma", (b,))))
        return Apply("/", (top, Apply("gamma", (Apply("+", (a, b)),))))

    def _factor_after_quotient(self, quotient: Node) -> Node:
        self.could_bind_tighter = True
        if not self._tight:
            return Apply("*", (quotient, self._signed()))
        assert isinstance(quotient, Apply)
        top, bottom = quotient.arguments
        return Apply("/", (top, Apply("*", (bottom, self._signed()))))

    def _exponent(self) -> Node:
        node = self._signed()
        while self.peek().text.startswith("'") and self.peek(1).text != "^":
            if self._text[self.peek().position - 1] in " )":
                break
            self.could_bind_tighter = True
            if not self._tight:
                break
            self._deepen()
            node = Apply("*", (node, self._atom()))
        return node


@lru_cache(maxsize=8192)
def _split(word: str, symbols: tuple[str, ...]) -> tuple[tuple[int, str], ...]:
    """A run of letters as the fewest known names, each with its length."""
    known = _vocabulary(symbols)
    best: dict[int, list[tuple[tuple[int, str], ...]]] = {0: [()]}
    for start in range(len(word)):
        for spelling, meaning in known.items() if start in best else ():
            if word.startswith(spelling, start):
                end = start + len(spelling)
                longer = [(*one, (len(spelling), meaning)) for one in best[start]]
                best[end] = sorted([*best.get(end, ()), *longer], key=len)[:2]
    found = best.get(len(word), [])
    is_another_letter = len(word) > 3 and word in GREEK.values() and word not in known
    if not found or is_another_letter or (word in _OTHER_NAMES and len(found[0]) > 1):
        allowed = f"Use only {', '.join(symbols)}." if symbols else "Expected a number."
        raise NotationError(f"{word[:30]!r} is not one of this part's symbols. {allowed}")
    if len(found) > 1 and len(found[0]) == len(found[1]):
        raise NotationError(f"{word[:30]!r} can be split in two ways. Write * between symbols.")
    return found[0]


@lru_cache(maxsize=1024)
def _vocabulary(symbols: tuple[str, ...]) -> Mapping[str, str]:
    own = {name.translate(_SPELT).replace("_", ""): f"'{name}" for name in symbols}
    fixed = {name: name for name in (*FUNCTIONS, *NAMED_CONSTANTS)}
    # A phone puts a capital on the first word. Single letters keep their case: N is not n.
    capitals = {name.capitalize(): x for name, x in {**own, **fixed}.items() if len(name) > 1}
    return {**_OTHER_NAMES, **capitals, **fixed, **own}
